//! Roads and pads. They lie on top of the finished ground and change nothing beneath them.

mod profile;
mod route;

use fearless_simd::Level;
use terrane_base::Result;
use terrane_base::grid::{Grid, Rect};
use terrane_base::jobs::vectorised;
use terrane_recipe::{Colour, Pad};

use crate::kernels::corridor::{Corridor, Measures, Node, coverage};
use crate::kernels::ramp::{smooth, unit};
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// How far a pad or a causeway stands above water, in metres.
const FREEBOARD: f32 = 0.6;
const PACKED_EARTH: Colour = Colour([0xa3, 0x90, 0x70]);

/// What a road or a pad is paved with.
#[derive(Clone, Copy)]
pub(crate) struct Paving {
    pub material: Option<usize>,
    pub colour: Colour,
}

impl Paving {
    fn new(setup: &Setup, material: Option<&str>, colour: Option<Colour>) -> Self {
        let list = setup.materials;
        let material = list.iter().position(|own| Some(own.name.as_str()) == material);
        Self {
            material,
            colour: colour.or(material.map(|at| list[at].colour)).unwrap_or(PACKED_EARTH),
        }
    }
}

/// One road or pad.
pub(crate) struct Paved {
    corridor: Corridor,
    /// Of a pad, whose corridor is its outline.
    pad_height: Option<f32>,
    /// In metres.
    shoulder: f32,
    pub paving: Paving,
}

/// Pads, then roads. Each is laid on the ground that those before it left.
pub fn add(setup: &mut Setup) -> Result<()> {
    for pad in &setup.inputs.recipe.pads {
        setup.add([Paved::pad(setup, pad)])?;
    }
    for road in &setup.inputs.recipe.roads {
        setup.inputs.progress.report(0.98)?;
        setup.add([Paved::road(setup, road)?])?;
    }
    Ok(())
}

impl Stage for Paved {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        if !self.corridor.may_reach(&grid.rect(), self.shoulder) {
            return;
        }
        scratch.with(|near: &mut Measures, _| {
            if self.measure((simd, grid), self.shoulder, near) {
                vectorised!(
                    simd,
                    blend(self.shoulder, &near.edges, &near.levels, &mut samples.heights)
                );
            }
        });
    }

    fn bounds(
        &self,
        Probes { rect, .. }: Probes,
        _: &mut Scratch,
        [low, high]: [f64; 2],
    ) -> [f64; 2] {
        let levels = match self.pad_height {
            Some(height) => {
                self.corridor.may_reach(rect, self.shoulder).then_some([height.into(); 2])
            }
            None => self.corridor.level_bounds(rect, self.shoulder),
        };
        levels.map_or([low, high], |levels| [low.min(levels[0]), high.max(levels[1])])
    }
}

impl Paved {
    fn pad(setup: &Setup, settings: &Pad) -> Self {
        let corners: Vec<_> =
            settings.points.iter().map(|p| p.map(|c| c / setup.spacing())).collect();
        let level = settings.height.map_or_else(
            || {
                let spots = setup.ground.probe(&corners);
                let mean = spots.iter().map(|spot| spot.height).sum::<f32>() / spots.len() as f32;
                spots.iter().fold(mean, |level, spot| level.max(spot.water + FREEBOARD))
            },
            |height| height as f32,
        );
        let node = |at: usize| Node { at: corners[at % corners.len()], level, half_width: 0.0 };
        let sides = (0..corners.len()).map(|at| [node(at), node(at + 1)]).collect();
        Self {
            corridor: Corridor::new(sides, setup.spacing(), 0.0),
            pad_height: Some(level),
            shoulder: settings.shoulder as f32,
            paving: Paving::new(setup, settings.material.as_deref(), settings.colour),
        }
    }

    /// The x at which each side of a pad crosses a row.
    fn crossings(&self, z: f64) -> impl Iterator<Item = f64> {
        let sides = self.corridor.segments().iter().map(|[a, b]| (a.at, b.at));
        let crossing = sides.filter(move |(a, b)| (a[1] <= z) != (b[1] <= z));
        crossing.map(move |(a, b)| a[0] + (z - a[1]) / (b[1] - a[1]) * (b[0] - a[0]))
    }

    /// Like `Corridor::measure`, with the inside of a pad below 0.
    fn measure(&self, on: (Level, Grid), reach: f32, out: &mut Measures) -> bool {
        let grid = on.1;
        if !self.corridor.may_reach(&grid.rect(), reach) {
            return false;
        }
        let is_near = self.corridor.measure(on, reach, out);
        let Some(height) = self.pad_height else { return is_near };
        if !is_near {
            out.edges.filled(grid.len(), reach);
        }
        out.levels.filled(grid.len(), height);
        for (&z, edges) in grid.zs.iter().zip(out.edges.chunks_exact_mut(grid.pitch())) {
            for crossing in self.crossings(z as f64) {
                let west = grid.xs.partition_point(|&x| (x as f64) < crossing);
                edges[..west].iter_mut().for_each(|edge| *edge = -*edge);
            }
        }
        true
    }

    /// How much it paves around each sample, averaged over `blur` metres; `None` if it is far off.
    pub fn cover<'a>(
        &self,
        on: (Level, Grid),
        blur: f32,
        near: &'a mut Measures,
    ) -> Option<&'a [f32]> {
        if !self.measure(on, blur, near) {
            return None;
        }
        match self.pad_height {
            Some(_) => near.edges.iter_mut().for_each(|edge| *edge = unit(0.5 - *edge / blur)),
            None => {
                let edges = near.edges.iter_mut().zip(&*near.half_widths);
                edges.for_each(|(edge, &half_width)| *edge = coverage(*edge, half_width, blur));
            }
        }
        Some(&near.edges)
    }

    /// Whether a point, given in steps, is on it or within `margin` metres.
    pub fn holds(&self, point: [f64; 2], margin: f32) -> bool {
        let is_inside = || self.crossings(point[1]).filter(|&x| point[0] < x).count() % 2 == 1;
        self.corridor.may_reach(&Rect::around(&[point]), margin)
            && (self.corridor.edge_at(point, margin) < margin
                || self.pad_height.is_some() && is_inside())
    }

    pub fn may_reach(&self, rect: &Rect, margin: f32) -> bool {
        self.corridor.may_reach(rect, margin)
    }

    /// The middle of a road's surface, in metres; `None` for a pad.
    pub fn centre_line(&self, spacing: f64) -> Option<Vec<[f64; 3]>> {
        let segments = self.corridor.segments();
        let nodes = segments.iter().map(|ends| ends[0]).chain(segments.last().map(|ends| ends[1]));
        let points =
            nodes.map(|Node { at: [x, z], level, .. }| [x * spacing, level.into(), z * spacing]);
        self.pad_height.is_none().then(|| points.collect())
    }
}

/// Exactly the level within the edge, and exactly the ground beyond the shoulder.
#[inline(always)]
fn blend(shoulder: f32, edges: &[f32], levels: &[f32], heights: &mut [f32]) {
    for ((height, edge), level) in heights.iter_mut().zip(edges).zip(levels) {
        let kept = smooth(edge / shoulder);
        *height = *height * kept + level * (1.0 - kept);
    }
}
