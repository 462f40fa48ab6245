//! The blades of one square of ground cover. A shader stands them on the ground and gives them their shape.

use terrane_base::noise::hash::Seed;

use crate::art::Dice;

/// Each level has the first quarter of the blades of the one before.
pub const COVER_LEVELS: usize = 4;

/// Vertices and triangles for `blades` at level 0.
///
/// A vertex is its blade's place in the unit square, its rank among all the blades from 0 to 1, and its
/// corner: the row from 0 (the root) to 3 (the tip), times two, plus one on the right. Any first few blades
/// are evenly spread, so those of a high rank can shrink away with distance.
pub fn cover_mesh(blades: usize, level: usize) -> (Vec<[f32; 4]>, Vec<u32>) {
    /// Steps of these fill a square evenly. They are the inverses of the plastic number and of its square.
    const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for blade in 0..blades >> (2 * level) {
        let stray = (Dice(Seed(blade as u64)).point() - 0.5) * 1.2 / (blade as f32 + 16.0).sqrt();
        let [x, z] = [0, 1]
            .map(|axis| ((blade as f64 * STEPS[axis]).fract() as f32 + stray[axis] + 1.0).fract());
        let first = vertices.len() as u32;
        vertices.extend(
            (0..7_u8).map(|corner| [x, z, (blade as f32 + 0.5) / blades as f32, corner.into()]),
        );
        indices.extend((first..vertices.len() as u32 - 2).flat_map(|at| at..at + 3));
    }
    (vertices, indices)
}
