//! Slopes as materials see them, at every level of detail.
//!
//! Coarse samples miss small cliffs, so distant ground would lose its rock. The world is therefore
//! probed at each level, and every edge over the slope is widened by as much as that level's
//! slopes stray from the finest, then moved until it covers as much of the probes as it did there.

use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use terrane_base::grid::{Axes, Rect};
use terrane_base::jobs::{Steps, finish, is_sliced, lanes, lock};

use crate::conditions::Edge;
use crate::kernels::ramp::unit;
use crate::pipeline::Pipeline;
use crate::samples::{Samples, Scratch};
use crate::surface::{CORRECTED_LODS, SlopeCorrection};

/// Along each side.
const PROBES: i64 = 24;
/// A usual view needs this many levels, and they cost far less together than one by one.
const FIRST_LODS: usize = 8;
/// In an endless world they lie within this many metres of the origin.
const REACH: f64 = 12_000.0;

pub(super) struct ProbedSlopes {
    /// Without roads, so that moving one changes no colour elsewhere.
    pub ground: Pipeline,
    pub extent: Option<Rect>,
    pub spacing: f64,
    /// For each LOD, the steepness at the probes.
    pub probed: [OnceLock<Vec<f32>>; CORRECTED_LODS + 1],
    /// Keeps two workers from making the same probes.
    pub probing: Mutex<()>,
}

impl SlopeCorrection for ProbedSlopes {
    fn correct(&self, lod: usize, edges: Vec<&mut Edge>) {
        let _one_at_a_time = lock(&self.probing);
        let [finest, coarse] = [0, lod].map(|lod| finish(self.steepness(lod)));
        edges.into_iter().for_each(|edge| *edge = matched(*edge, finest, coarse));
    }

    fn plan(&self, lod: usize) -> Steps<'_> {
        Box::pin(async move {
            self.steepness(0).await;
            self.steepness(lod).await;
        })
    }
}

impl ProbedSlopes {
    /// At each probe, row by row.
    async fn steepness(&self, lod: usize) -> &[f32] {
        if self.probed[lod].get().is_none() {
            let lods = if lod < FIRST_LODS { 0..FIRST_LODS } else { lod..lod + 1 };
            let [across, down] = [self.rises(0, &lods).await, self.rises(1, &lods).await];
            for (lod, (across, down)) in lods.zip(across.iter().zip(&down)) {
                let run = (f64::from(2 << lod) * self.spacing) as f32;
                let rises = across.iter().zip(down).map(|(x, z)| (x * x + z * z).sqrt());
                self.probed[lod].get_or_init(|| rises.map(|rise| rise / (rise + run)).collect());
            }
        }
        self.probed[lod].get().expect("it was set above")
    }

    /// For each level, how far the ground rises along an axis from one stride before each probe to one after.
    async fn rises(&self, axis: usize, lods: &Range<usize>) -> Vec<Vec<f32>> {
        let reach = (REACH / self.spacing) as i64;
        let rect = self.extent.unwrap_or(Rect { min: [-reach; 2], max: [reach; 2] });
        let [columns, rows] = [0, 1].map(|i| {
            Vec::from_iter(
                (0..PROBES).map(|at| rect.min[i] + rect.cells()[i] / 2 * (2 * at + 1) / PROBES),
            )
        });
        let (mut scratch, mut samples, mut all) =
            (Scratch::default(), Samples::default(), vec![Vec::new(); lods.len()]);
        for rows in rows.chunks(if is_sliced() { 1 } else { 4 }) {
            let mut lines = [columns.clone(), rows.to_vec()];
            let ends = |&middle: &i64| {
                lods.clone().flat_map(move |lod| [middle - (1 << lod), middle + (1 << lod)])
            };
            lines[axis] = lines[axis].iter().flat_map(ends).collect();
            lines[axis].sort_unstable();
            let axes = Axes::of_lines(lines, lanes(self.ground.simd));
            let grid = axes.grid();
            self.ground.fill_in_steps(grid, &mut scratch, &mut samples).await;
            let height = |mut point: [i64; 2], step: i64| {
                point[axis] += step;
                let row = grid.zs.partition_point(|&c| c < point[1]);
                samples.heights[row * grid.pitch() + grid.xs.partition_point(|&c| c < point[0])]
            };
            for (lod, rises) in lods.clone().zip(&mut all) {
                let probes = rows.iter().flat_map(|&z| columns.iter().map(move |&x| [x, z]));
                rises.extend(
                    probes.map(|probe| height(probe, 1 << lod) - height(probe, -(1 << lod))),
                );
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
