//! What only Godot's Terrain3D add-on has: its limits, its control map, and a colour map that tints.

use terrane_base::colour::srgb_byte;
use terrane_world::resample::Block;

use crate::layers::Layer;
use crate::textures::light;
use crate::tiling::{GODOT_REGIONS, Tiling};

/// The control map has five bits for a texture.
const MAX_TEXTURES: usize = 32;
/// In metres.
const SPACINGS: std::ops::RangeInclusive<f64> = 0.25..=100.0;
/// Of the importer's position, which is in metres in version 1.0 and in samples after it.
const MAX_POSITION: f64 = 8192.0;
/// The colour map's alpha that leaves roughness as it is.
const NEUTRAL_ROUGHNESS: u8 = 128;

/// Where an export is past what Terrain3D takes.
pub(super) fn warnings(tiling: &Tiling, spacing: f64, layers: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    if !SPACINGS.contains(&spacing) {
        let (least, most) = (SPACINGS.start(), SPACINGS.end());
        warnings.push(format!("the samples are {spacing} m apart, and Terrain3D clamps that to between {least} and {most} m, so the ground would not fit the props; give another size"));
    }
    let farthest = (tiling.counts[0].max(tiling.counts[1]) - 1) * tiling.sides[0];
    let metres = (farthest as f64 * spacing).round();
    if metres.max(farthest as f64) > MAX_POSITION {
        warnings.push(format!("the last tile starts at {metres} m, or {farthest} samples, and Terrain3D's importer clamps its position to {MAX_POSITION}; give a smaller area or size, or call `import_images` from a script"));
    }
    let (longer, reach) =
        (tiling.samples[0].max(tiling.samples[1]), GODOT_REGIONS * tiling.region_size());
    if longer > reach {
        warnings.push(format!("{longer} samples are past the {reach} that Terrain3D's regions reach from its origin; give a smaller area or size, or larger tiles"));
    }
    if layers > MAX_TEXTURES {
        warnings.push(format!(
            "Terrain3D takes {MAX_TEXTURES} textures, so the control map leaves out the last {}",
            layers - MAX_TEXTURES
        ));
    }
    warnings
}

/// For a texture that repeats over `size` metres. The control map's usual scale halves it, and Terrain3D clamps it.
pub(super) fn uv_scale(size: f64) -> f64 {
    (2.0 / size).clamp(0.001, 2.0)
}

/// The two textures of a sample.
#[derive(Clone, Copy)]
struct Blend {
    base: usize,
    overlay: usize,
    /// The overlay's, out of 255.
    share: u32,
}

impl Blend {
    /// Of its two heaviest weights.
    fn at(block: &Block, at: usize) -> Self {
        let mut heaviest = [(0, 0); 2];
        for (number, weights) in block.weights.iter().filter(|own| own.0 < MAX_TEXTURES) {
            let own = (*number, u32::from(weights[at]));
            if own.1 > heaviest[0].1 {
                heaviest = [own, heaviest[0]];
            } else if own.1 > heaviest[1].1 {
                heaviest[1] = own;
            }
        }
        // These would make the texel a NaN, whose bits a reader may change.
        if heaviest[0].0 % 16 == 15 && heaviest[1].0 >= 30 {
            heaviest.reverse();
        }
        let [(base, under), (overlay, over)] = heaviest;
        let total = (under + over).max(1);
        Self { base, overlay, share: (255 * over + total / 2) / total }
    }
}

/// A texel of the control map, whose bits are stored as a float's. `at` is not on the block's edge.
pub(super) fn control(block: &Block, at: usize) -> u32 {
    let (Blend { base, overlay, share }, pitch) = (Blend::at(block, at), block.size[0]);
    // A hole there takes away all four squares around its sample.
    let is_hole = [0, 1, pitch, pitch + 1].iter().all(|back| block.holes[at - back]);
    let is_navigable = !is_hole && block.water_levels[at] <= block.heights[at];
    (base as u32) << 27
        | (overlay as u32) << 22
        | share << 14
        | u32::from(is_hole) << 2
        | u32::from(is_navigable) << 1
}

/// A texel of the colour map: what the textures are multiplied by to give the ground's colour. It cannot
/// brighten them. With no `layers` it is that colour itself.
pub(super) fn tint(block: &Block, at: usize, layers: &[Layer]) -> [u8; 4] {
    let mut colour = block.colours[at];
    if !layers.is_empty() {
        let Blend { base, overlay, share } = Blend::at(block, at);
        let textured = layers[base].colour.lerp(layers[overlay].colour, share as f32 / 255.0);
        colour = (light(colour) / textured).to_array().map(srgb_byte);
    }
    [colour[0], colour[1], colour[2], NEUTRAL_ROUGHNESS]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_pair_of_textures_makes_a_nan_or_loses_its_shares() {
        for (heavy, slight) in (0..32).flat_map(|a| (0..32).map(move |b| (a, b))) {
            let weights = match heavy == slight {
                true => vec![(heavy, vec![255; 4])],
                false => vec![(slight, vec![55; 4]), (heavy, vec![200; 4])],
            };
            let block = Block {
                size: [2, 2],
                heights: vec![0.0; 4],
                water_levels: vec![-1.0; 4],
                holes: vec![false; 4],
                weights,
                ..Block::default()
            };
            let bits = control(&block, 3) as usize;
            assert!(f32::from_bits(bits as u32).is_finite());
            let mut shares = [0; 32];
            shares[bits >> 27] += 255 - (bits >> 14 & 255);
            shares[bits >> 22 & 31] += bits >> 14 & 255;
            assert!(block.weights.iter().all(|(at, own)| shares[*at] == usize::from(own[3])));
        }
    }
}
