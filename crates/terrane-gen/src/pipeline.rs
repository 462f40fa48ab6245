//! A generator's ground as a list of stages, each of which changes what those before it left.

use std::any::Any;
use std::sync::Arc;

use fearless_simd::Level;
use terrane_base::Result;
use terrane_base::grid::{Axes, Grid, Rect, triangle};
use terrane_base::jobs::{Runtime, lanes, pause};
use terrane_base::noise::hash::Seed;
use terrane_recipe::Biome;

use crate::generator::{Inputs, Material, View};
use crate::kernels::coarse::Frame;
use crate::kernels::shading::Shading;
use crate::samples::{CHANNELS, NO_WATER, Samples, Scratch};

/// Rows of a coarse grid that one task samples.
const BAND: usize = 32;
/// Samples along each side of a rectangle to be bounded: one vector on most processors.
const PROBES: usize = 8;

pub(crate) trait Stage: Any + Send + Sync {
    /// Changes each sample from its position and its own values alone.
    fn apply(&self, pass: Pass, scratch: &mut Scratch, samples: &mut Samples);

    /// Bounds on the heights in a rectangle after this stage, from those before it. Rays skip
    /// ground by them, so they must never be too tight.
    fn bounds(&self, probes: Probes, scratch: &mut Scratch, before: [f64; 2]) -> [f64; 2];

    /// Changes colours and materials, once the recipe's rules have laid them.
    fn paint(&self, _view: &View, _scratch: &mut Scratch, _out: &mut Shading) {}

    /// Whether it needs every channel, even one that the world does not keep.
    fn uses_channels(&self) -> bool {
        false
    }

    /// Whether it has a river or a river's bank at a point, which is given in steps.
    fn is_river(&self, _point: [f64; 2]) -> bool {
        false
    }
}

/// One grid on its way through the stages.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub simd: Level,
    pub grid: Grid<'a>,
    /// Octaves whose wavelength is under this many steps are left out.
    pub shortest: f64,
}

/// A rectangle to be bounded, and some samples spread over it.
#[derive(Clone, Copy)]
pub(crate) struct Probes<'a> {
    pub simd: Level,
    pub rect: &'a Rect,
    pub grid: Grid<'a>,
    /// How far along an axis any point of `rect` is from the nearest sample, in steps.
    pub reach: f64,
}

impl Probes<'_> {
    pub fn over<R>(simd: Level, rect: &Rect, work: impl FnOnce(Probes) -> R) -> R {
        let stride = rect.cells()[0].max(rect.cells()[1]) / PROBES as i64 + 1;
        let (mut axes, first) = (Axes::default(), rect.min.map(|c| c + stride / 2));
        axes.lay_out(first, stride, [PROBES; 2], rect, lanes(simd));
        work(Probes { simd, rect, grid: axes.grid(), reach: (stride / 2) as f64 })
    }
}

/// Adds the stages that a recipe asks for, if any, to the end of `setup.ground`.
pub(crate) type AddStage = fn(&mut Setup) -> Result<()>;

/// What a stage is made from.
pub(crate) struct Setup<'a> {
    pub inputs: Inputs<'a>,
    /// Of the world. Each stage derives its own.
    pub seed: Seed,
    /// In the order of their numbers.
    pub biomes: &'a [Biome],
    pub materials: &'a [Material],
    /// The stages so far.
    pub ground: Pipeline,
}

impl Setup<'_> {
    pub fn spacing(&self) -> f64 {
        self.inputs.recipe.spacing
    }

    pub fn sea_level(&self) -> Option<f64> {
        self.inputs.recipe.water.as_ref()?.sea_level
    }

    pub fn add(&mut self, stages: impl IntoIterator<Item = impl Stage>) -> Result<()> {
        stages.into_iter().for_each(|stage| self.ground.push(Arc::new(stage)));
        Ok(())
    }
}

/// The ground at one point.
pub(crate) struct Spot {
    pub height: f32,
    /// The level of any water, even if it lies under the ground.
    pub water: f32,
}

#[derive(Clone)]
pub(crate) struct Pipeline {
    pub simd: Level,
    stages: Vec<Arc<dyn Stage>>,
    /// The channels that its samples keep.
    pub kept: [bool; CHANNELS],
    uses_channels: bool,
}

impl Pipeline {
    pub fn new(simd: Level, kept: [bool; CHANNELS]) -> Self {
        Self { simd, stages: Vec::new(), kept, uses_channels: kept.contains(&true) }
    }

    pub fn push(&mut self, stage: Arc<dyn Stage>) {
        self.uses_channels |= stage.uses_channels();
        self.stages.push(stage);
    }

    /// Its stages of one type, in order.
    pub fn find<S: Stage>(&self) -> impl Iterator<Item = Arc<S>> {
        let stages = self.stages.iter().cloned();
        stages.filter_map(|stage| (stage as Arc<dyn Any + Send + Sync>).downcast().ok())
    }

    pub fn is_river(&self, point: [f64; 2]) -> bool {
        self.stages.iter().any(|stage| stage.is_river(point))
    }

    /// A copy with no stage of one type.
    pub fn without<S: Stage>(&self) -> Self {
        let mut rest = self.clone();
        rest.stages.retain(|stage| !(&**stage as &dyn Any).is::<S>());
        rest
    }

    /// A copy that ends with the first stage of one type.
    pub fn up_to<S: Stage>(&self) -> Self {
        let last = self.stages.iter().position(|stage| (&**stage as &dyn Any).is::<S>());
        Self { stages: self.stages[..last.map_or(0, |at| at + 1)].to_vec(), ..*self }
    }

    /// A copy that keeps no channel, for when only heights are read.
    pub fn heights_only(&self) -> Self {
        let mut plain = Self::new(self.simd, [false; CHANNELS]);
        self.stages.iter().for_each(|stage| plain.push(Arc::clone(stage)));
        plain
    }

    pub fn fill(&self, grid: Grid, scratch: &mut Scratch, out: &mut Samples) {
        self.fill_down_to(0.0, grid, scratch, out);
    }

    /// Without the octaves whose wavelength is under `shortest` steps.
    pub fn fill_down_to(
        &self,
        shortest: f64,
        grid: Grid,
        scratch: &mut Scratch,
        out: &mut Samples,
    ) {
        self.begin(grid, out);
        for stage in &self.stages {
            stage.apply(Pass { simd: self.simd, grid, shortest }, scratch, out);
        }
        self.end(out);
    }

    /// Like `fill`, with a pause after each stage.
    pub async fn fill_in_steps(&self, grid: Grid<'_>, scratch: &mut Scratch, out: &mut Samples) {
        self.begin(grid, out);
        for stage in &self.stages {
            stage.apply(Pass { simd: self.simd, grid, shortest: 0.0 }, scratch, out);
            pause().await;
        }
        self.end(out);
    }

    fn begin(&self, grid: Grid, out: &mut Samples) {
        out.heights.filled(grid.len(), 0.0);
        // The stage that makes each of the other channels gives it its size.
        for (plane, blank) in out.channels.iter_mut().zip([0.0, 0.0, 0.0, NO_WATER]) {
            plane.filled(if self.uses_channels { grid.len() } else { 0 }, blank);
        }
    }

    fn end(&self, out: &mut Samples) {
        for (plane, _) in out.channels.iter_mut().zip(self.kept).filter(|(_, is_kept)| !is_kept) {
            plane.sized(0);
        }
    }

    pub fn paint(&self, view: &View, scratch: &mut Scratch, out: &mut Shading) {
        self.stages.iter().for_each(|stage| stage.paint(view, scratch, out));
    }

    pub fn height_bounds(&self, rect: &Rect, scratch: &mut Scratch) -> [f64; 2] {
        let [low, high] = Probes::over(self.simd, rect, |probes| {
            self.stages.iter().fold([0.0; 2], |before, stage| stage.bounds(probes, scratch, before))
        });
        let rounding = 1e-3 + 1e-4 * low.abs().max(high.abs());
        [low - rounding, high + rounding]
    }

    /// The heights at each node, down to a wavelength of `shortest` steps, on all workers.
    pub fn heights_on(&self, frame: Frame, runtime: &Runtime, shortest: f64) -> Vec<f32> {
        let (mut heights, width) = (vec![0.0; frame.len()], frame.size[0]);
        runtime.for_each(heights.chunks_mut(BAND * width).enumerate(), |(band, out)| {
            let (mut axes, mut samples) = (Axes::default(), Samples::default());
            let first = [frame.origin[0], frame.origin[1] + (band * BAND) as i64 * frame.cell];
            axes.lay_out(
                first,
                frame.cell,
                [width, out.len() / width],
                &Rect::ENDLESS,
                lanes(self.simd),
            );
            self.fill_down_to(shortest, axes.grid(), &mut Scratch::default(), &mut samples);
            for (out, row) in
                out.chunks_exact_mut(width).zip(samples.heights.chunks(axes.grid().pitch()))
            {
                out.copy_from_slice(&row[..width]);
            }
        });
        heights
    }

    /// The ground at each node of a small frame.
    pub fn survey(&self, frame: &Frame) -> Vec<Spot> {
        let (mut axes, mut samples) = (Axes::default(), Samples::default());
        axes.lay_out(frame.origin, frame.cell, frame.size, &Rect::ENDLESS, lanes(self.simd));
        self.fill(axes.grid(), &mut Scratch::default(), &mut samples);
        let places = (0..frame.len())
            .map(|node| node / frame.size[0] * axes.grid().pitch() + node % frame.size[0]);
        places
            .map(|at| Spot { height: samples.heights[at], water: samples.water_level(at) })
            .collect()
    }

    /// The ground at points that are given in steps.
    pub fn probe(&self, points: &[[f64; 2]]) -> Vec<Spot> {
        let (mut axes, mut scratch, mut samples) = <(Axes, Scratch, Samples)>::default();
        let spot = |&point: &[f64; 2]| {
            let (cell, within) = Rect::ENDLESS.locate(point, 1.0).unwrap_or_default();
            axes.lay_out(cell, 1, [2, 2], &Rect::ENDLESS, lanes(self.simd));
            self.fill(axes.grid(), &mut scratch, &mut samples);
            let corners = [0, 1, axes.grid().pitch(), axes.grid().pitch() + 1];
            Spot {
                height: triangle::interpolate(corners.map(|at| samples.heights[at]), within) as f32,
                water: corners
                    .map(|at| samples.water_level(at))
                    .into_iter()
                    .fold(NO_WATER, f32::max),
            }
        };
        points.iter().map(spot).collect()
    }
}
