//! Slopes as materials see them, at every level of detail.
//!
//! Coarse samples miss small cliffs, so distant ground would lose its rock. The world is therefore
//! probed once for each level, and every edge over the slope is widened by as much as that level's
//! slopes stray from the finest, then moved until it covers as much of the probes as it did there.

use std::sync::OnceLock;

use terrane_base::grid::{Axes, Rect};
use terrane_base::jobs::{Steps, finish, is_sliced, lanes};

use crate::conditions::Edge;
use crate::kernels::ramp::unit;
use crate::pipeline::Pipeline;
use crate::samples::{Samples, Scratch};
use crate::surface::{CORRECTED_LODS, SlopeCorrection};

/// Along each side. Their crosses make a grid about the size of a chunk.
const PROBES: i64 = 24;
/// In an endless world they lie within this many metres of the origin.
const REACH: f64 = 12_000.0;

pub(super) struct ProbedSlopes {
    /// Without roads, so that moving one changes no colour elsewhere.
    pub ground: Pipeline,
    pub extent: Option<Rect>,
    pub spacing: f64,
    /// For each LOD, the steepness at the probes.
    pub probed: [OnceLock<Vec<f32>>; CORRECTED_LODS + 1],
}

impl SlopeCorrection for ProbedSlopes {
    fn correct(&self, lod: usize, edges: Vec<&mut Edge>) {
        let [finest, coarse] = [0, lod]
            .map(|lod| self.probed[lod].get_or_init(|| finish(self.probe_steepness(1 << lod))));
        edges.into_iter().for_each(|edge| *edge = matched(*edge, finest, coarse));
    }

    fn plan(&self, lod: usize) -> Steps<'_> {
        Box::pin(async move {
            for lod in [0, lod] {
                if self.probed[lod].get().is_none() {
                    let steepness = self.probe_steepness(1 << lod).await;
                    self.probed[lod].get_or_init(|| steepness);
                }
            }
        })
    }
}

impl ProbedSlopes {
    /// Row by row.
    async fn probe_steepness(&self, stride: i64) -> Vec<f32> {
        let reach = (REACH / self.spacing) as i64;
        let rect = self.extent.unwrap_or(Rect { min: [-reach; 2], max: [reach; 2] });
        let [columns, rows] = [0, 1].map(|axis| {
            let middles = (0..PROBES)
                .map(|at| rect.min[axis] + rect.cells()[axis] / 2 * (2 * at + 1) / PROBES);
            middles.map(|middle| [middle - stride, middle, middle + stride]).collect::<Vec<_>>()
        });
        let (mut scratch, mut samples, mut all) = <(Scratch, Samples, Vec<f32>)>::default();
        let run = (2.0 * stride as f64 * self.spacing) as f32;
        for rows in rows.chunks(if is_sliced() { 1 } else { 4 }) {
            let lines = [&*columns, rows].map(|crosses| {
                let mut lines = crosses.concat();
                lines.sort_unstable();
                lines
            });
            let axes = Axes::of_lines(lines, lanes(self.ground.simd));
            let grid = axes.grid();
            self.ground.fill_in_steps(grid, &mut scratch, &mut samples).await;
            let height = |x: i64, z: i64| {
                let row = grid.zs.partition_point(|&c| c < z);
                samples.heights[row * grid.pitch() + grid.xs.partition_point(|&c| c < x)]
            };
            for &[north, z, south] in rows {
                all.extend(columns.iter().map(|&[west, x, east]| {
                    let [across, down] =
                        [height(east, z) - height(west, z), height(x, south) - height(x, north)];
                    let rise = (across * across + down * down).sqrt();
                    rise / (rise + run)
                }));
            }
        }
        all
    }
}

/// The edge over `coarse` that best stands in for `edge` over `finest`.
fn matched(edge: Edge, finest: &[f32], coarse: &[f32]) -> Edge {
    let width = 1.0 / edge.rate.abs();
    // Only probes near the edge tell how much it blurs.
    let (mut strayed, mut count) = (0.0, 1.0);
    for (fine, coarse) in finest.iter().zip(coarse) {
        let nearness = unit(1.0 - (fine - edge.middle).abs() / (2.0 * width));
        (strayed, count) =
            (strayed + nearness * (fine - coarse) * (fine - coarse), count + nearness);
    }
    let widening = (1.0 + 2.0 * strayed / count / (width * width)).sqrt();
    let mut wider = Edge { rate: edge.rate / widening, ragged: edge.ragged / widening, ..edge };
    let cover = |edge: &Edge, values: &[f32]| -> f32 {
        values.iter().map(|&value| unit(edge.rise(value) + 0.5)).sum()
    };
    let wanted = cover(&edge, finest);
    // With next to no probe on one side, there is nothing to match.
    if wanted < 2.0 || wanted > finest.len() as f32 - 2.0 {
        return edge;
    }
    let [mut low, mut high] = [-1.0, 2.0];
    for _ in 0..14 {
        wider.middle = 0.5 * (low + high);
        if (cover(&wider, coarse) > wanted) == (edge.rate > 0.0) {
            low = wider.middle;
        } else {
            high = wider.middle;
        }
    }
    wider
}
