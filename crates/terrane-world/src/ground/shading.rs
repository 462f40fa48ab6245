//! The colours and materials of the ground, with what edits have painted and laid bare.

use std::ops::Range;

use terrane_base::Result;
use terrane_base::grid::{Axes, Grid};
use terrane_gen::field::{Samples, Scratch, Shading};
use terrane_gen::underground::Overhead;
use terrane_recipe::kind_tag;

use super::{Sampler, Square, lod_of};
use crate::sparse::Snapshots;
use crate::sparse::kinds::cover::Cover;
use crate::sparse::kinds::ground::SampleEdit;

/// In metres. The surface thins out between these depths, and what lies under it shows.
const SKIN: [f32; 2] = [0.1, 0.5];
/// A sample of a pit's wall stands for a span of heights. It takes the materials at these parts of that.
const TAPS: [f32; 3] = [-1.0 / 3.0, 0.0, 1.0 / 3.0];
/// In metres. Over a shorter span one tap will do.
const SHORT_SPAN: f32 = 0.2;
/// In metres. It halves the mottling of a painted material, which suits a wall better than a field.
const PAINT_BLUR: f32 = 2.5;

/// Samples of the ground as edits have left it.
#[derive(Clone, Copy)]
pub(crate) struct Edited<'a> {
    pub grid: Grid<'a>,
    /// The nominal steps between samples.
    pub stride: i64,
    /// Rows at the top and at the bottom that are only read.
    pub apron: usize,
    pub samples: &'a Samples,
    /// One for each sample, or none.
    pub edits: &'a [SampleEdit],
    pub snapshot: Option<&'a Snapshots>,
}

impl Edited<'_> {
    fn rows(&self) -> Range<usize> {
        self.apron..self.grid.zs.len() - self.apron
    }

    /// Each sample that needs a result: where it is in a plane, and on the lattice.
    fn places(&self) -> impl Iterator<Item = (usize, [i64; 2])> {
        let grid = self.grid;
        self.rows().flat_map(move |row| {
            (row * grid.pitch()..)
                .zip(grid.xs[..grid.width].iter().map(move |&x| [x, grid.zs[row]]))
        })
    }
}

/// Materials that are laid over one sample: the number, the share and the colour of each.
type Layers = Vec<(usize, f32, [u8; 3])>;

impl Sampler {
    pub(crate) fn shade(
        &self,
        ground: Edited,
        scratch: &mut Scratch,
        out: &mut Shading,
    ) -> Result<()> {
        let Edited { grid, stride, apron, samples, edits, .. } = ground;
        self.field.shade(grid, stride, apron, samples, scratch, out)?;
        if self.field.underground.is_in_recipe && !edits.is_empty() {
            self.lay_bare(ground, out);
        }
        self.add_cover(ground, scratch, out)?;
        add_paint(edits, &mut out.colours);
        Ok(())
    }

    /// Shows what pits cut into.
    fn lay_bare(&self, ground: Edited, out: &mut Shading) {
        let (underground, mut layers) = (&self.field.underground, Layers::new());
        let blur = (ground.stride as f64 * self.spacing()) as f32;
        for (at, sample) in ground.places() {
            let share = bareness(&ground.edits[at]);
            if share == 0.0 {
                continue;
            }
            let (height, depth) = (ground.samples.heights[at], depth(&ground.edits[at]));
            let biome = ground.samples.weights.strongest(at).unwrap_or_default();
            let (overhead, up) = (Overhead { height: height + depth, biome }, out.normals[1][at]);
            let span = (blur * (1.0 - up * up).max(0.0).sqrt() / up).min(depth);
            let taps = if span < SHORT_SPAN { &[0.0][..] } else { &TAPS };
            let ([x, z], share) =
                (sample.map(|c| c as f64 * self.spacing()), share / taps.len() as f32);
            layers.clear();
            for tap in taps {
                let y = f64::from(height + tap * span);
                let material = underground.material([x, y, z], overhead);
                match layers.last_mut().filter(|last| last.0 == material) {
                    Some(last) => last.1 += share,
                    None => {
                        let colour =
                            underground.blurred_colour(material, [x, y, z], blur.max(span));
                        layers.push((material, share, colour));
                    }
                }
            }
            self.lay_over(&layers, at, ground.rows(), out);
        }
    }

    /// Shows painted materials. Those that the recipe no longer has are left out.
    fn add_cover(&self, ground: Edited, scratch: &mut Scratch, out: &mut Shading) -> Result<()> {
        let (Edited { grid, stride, samples, .. }, field) = (ground, &self.field);
        let planes = self.painted(grid, stride, ground.snapshot)?;
        if planes.is_empty() {
            return Ok(());
        }
        let shows_biomes = Vec::from_iter(planes.iter().map(|own| field.shows_biomes(own.0)));
        let biome_colours = match shows_biomes.contains(&true) {
            true => field.biome_colours(grid, stride, ground.rows(), samples, scratch, out),
            false => Vec::new(),
        };
        let blur = ((stride as f64 * self.spacing()) as f32).max(PAINT_BLUR);
        let mut layers = Layers::new();
        for (at, sample) in ground.places() {
            layers.clear();
            for ((material, plane), &shows_biomes) in planes.iter().zip(&shows_biomes) {
                if plane[at] == 0 {
                    continue;
                }
                let colour = if shows_biomes {
                    let [red, green, blue, _] = biome_colours[at].to_le_bytes();
                    [red, green, blue]
                } else {
                    let [x, z] = sample.map(|c| c as f64 * self.spacing());
                    field.underground.blurred_colour(
                        *material,
                        [x, samples.heights[at].into(), z],
                        blur,
                    )
                };
                layers.push((*material, f32::from(plane[at]) / 255.0, colour));
            }
            if !layers.is_empty() {
                self.lay_over(&layers, at, ground.rows(), out);
            }
        }
        Ok(())
    }

    /// The number of each material that was painted on a grid, and its weights out of 255.
    fn painted(
        &self,
        grid: Grid,
        stride: i64,
        snapshot: Option<&Snapshots>,
    ) -> Result<Vec<(usize, Vec<u8>)>> {
        let planes = self.edits.table::<Cover>().gather(grid, lod_of(stride), snapshot)?;
        let number =
            |tag| self.field.facts.materials.iter().position(|own| kind_tag(&own.name) == tag);
        Ok(planes.into_iter().filter_map(|(tag, plane)| Some((number(tag)?, plane))).collect())
    }

    /// How much of each sample is painted with materials, out of 255, row by row. Empty if none is.
    pub fn painted_shares(&self, Square { first, stride, side }: Square) -> Result<Vec<u8>> {
        if !self.edits.table::<Cover>().is_used() {
            return Ok(Vec::new());
        }
        let mut axes = Axes::default();
        axes.lay_out(first, stride, [side; 2], &self.extent(), 1);
        let planes = self.painted(axes.grid(), stride, None)?.into_iter().map(|own| own.1);
        let sum =
            |a: Vec<u8>, b: Vec<u8>| a.iter().zip(b).map(|(a, b)| a.saturating_add(b)).collect();
        Ok(planes.reduce(sum).unwrap_or_default())
    }

    /// Whether a pit or a painted material shows at a corner of a cell, which has these edits.
    pub(super) fn is_resurfaced(&self, first: [i64; 2], corners: &[SampleEdit; 4]) -> bool {
        self.field.underground.is_in_recipe && corners.iter().any(|own| bareness(own) > 0.0)
            || self
                .painted_shares(Square { first, stride: 1, side: 2 })
                .is_ok_and(|own| !own.is_empty())
    }

    fn lay_over(&self, layers: &Layers, at: usize, rows: Range<usize>, out: &mut Shading) {
        let left = 1.0 - layers.iter().map(|own| own.1).sum::<f32>();
        // Rounding must leave no trace of what is hidden.
        let left = if left < 1e-4 { 0.0 } else { left };
        let mut bytes = out.colours[at].to_le_bytes();
        for (channel, byte) in bytes[..3].iter_mut().enumerate() {
            let laid = layers.iter().map(|own| own.1 * f32::from(own.2[channel]));
            *byte = (f32::from(*byte) * left + laid.sum::<f32>() + 0.5) as u8;
        }
        out.colours[at] = u32::from_le_bytes(bytes);
        if !self.field.facts.materials.is_empty() {
            out.materials.planes_mut().for_each(|plane| plane[at] *= left);
            for &(material, share, _) in layers {
                out.materials.plane_mut(material, rows.clone())[at] += share;
            }
        }
    }
}

/// In metres under the unedited ground.
fn depth(edit: &SampleEdit) -> f32 {
    -SampleEdit::metres(edit.offset) as f32
}

/// How much of the surface has been dug away, from 0 to 1.
fn bareness(edit: &SampleEdit) -> f32 {
    let t = ((depth(edit) - SKIN[0]) / (SKIN[1] - SKIN[0])).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn add_paint(edits: &[SampleEdit], colours: &mut [u32]) {
    let painted = colours.iter_mut().zip(edits).filter(|(_, edit)| edit.paint != [0; 4]);
    painted.for_each(|(colour, edit)| *colour = edit.colour(*colour));
}
