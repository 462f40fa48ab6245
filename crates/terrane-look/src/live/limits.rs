//! How finely the look is drawn.

use terrane_gen::props::PropKind;
use terrane_world::stream::StreamSettings;

use crate::art::KindArt;

/// In metres. A prop that is lower keeps its near model as far as one of this height.
const LOWEST: f32 = 5.0;

/// What a quality stands for. Lengths are in metres, and sides in texels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    pub texture_side: usize,
    pub skin_side: usize,
    pub impostor_side: usize,
    pub land_side: usize,
    /// Shading has `2^finer` samples along each cell of a chunk.
    pub finer: u8,
    /// In a prop's heights: where its far model takes over, and where its impostor does.
    pub models: [f32; 2],
    /// How far the impostors are those of the true trees.
    pub true_trees: f64,
    /// On a square of 8 m. Beyond `thick_cover` they thin out, and at `cover` they end.
    pub blades: usize,
    pub thick_cover: f32,
    pub cover: f32,
    /// Along a reflection.
    pub mirror_steps: u32,
    /// Of the sky's sun: how many cascades it has, where the first ends, and where the last does.
    pub shadows: (usize, f32, f32),
}

impl Limits {
    /// From 0, which is low, to 2.
    pub fn of(quality: usize) -> Self {
        let at = quality.min(2);
        Self {
            texture_side: [256, 512, 512][at],
            skin_side: [128, 256, 256][at],
            impostor_side: [48, 64, 96][at],
            land_side: [256, 384, 512][at],
            finer: [1, 1, 2][at],
            models: [[1.5, 4.5], [3.0, 9.0], [5.0, 15.0]][at],
            true_trees: [500.0, 1000.0, 1700.0][at],
            blades: [1000, 3200, 6400][at],
            thick_cover: [5.0, 6.0, 7.0][at],
            cover: [24.0, 44.0, 64.0][at],
            mirror_steps: [10, 16, 24][at],
            shadows: [(1, 50.0, 60.0), (3, 22.0, 350.0), (4, 18.0, 900.0)][at],
        }
    }

    /// In metres: where a kind's far model takes over, and where that ends. `scale` multiplies both.
    pub fn model_ranges(
        &self,
        (kind, art): (&PropKind, &KindArt),
        stream: &StreamSettings,
        scale: f32,
    ) -> [f32; 2] {
        let [near, impostor] = self.models;
        let streamed = (kind.draw_distance * stream.prop_detail)
            .min(stream.view_range.unwrap_or(f64::MAX)) as f32;
        let height = (art.height.max(LOWEST) * scale).max(0.1);
        // The margin is for a batch that is still on its way.
        let end = if art.first_impostor.is_some() {
            (impostor * height).min(0.8 * streamed)
        } else {
            streamed
        };
        [(near * height).min(0.8 * end), end].map(|own| own.max(0.1))
    }
}
