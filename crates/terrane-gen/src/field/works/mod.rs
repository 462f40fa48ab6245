//! Roads and pads. They lie on top of the finished ground and change nothing beneath them.

mod profile;
mod route;

use fearless_simd::Level;
use terrane_base::grid::{Grid, Rect};
use terrane_base::jobs::vectorised;
use terrane_recipe::{Colour, Pad};

use super::Field;
use super::corridor::{Corridor, Measures, Node, coverage};
use super::ramp::{smooth, unit};

/// In metres. Props keep this far from a paved edge.
const VERGE: f32 = 1.5;
/// How far a pad or a causeway stands above water, in metres.
const FREEBOARD: f32 = 0.6;
const PACKED_EARTH: Colour = Colour([0xa3, 0x90, 0x70]);

/// What a road or a pad is paved with.
#[derive(Clone, Copy)]
pub(super) struct Paving {
    pub material: Option<usize>,
    pub colour: Colour,
}

impl Paving {
    fn new(field: &Field, material: Option<&str>, colour: Option<Colour>) -> Self {
        let list = &field.materials.list;
        let material = list.iter().position(|own| Some(own.name.as_str()) == material);
        Self {
            material,
            colour: colour.or(material.map(|at| list[at].colour)).unwrap_or(PACKED_EARTH),
        }
    }
}

/// One road or pad.
pub(super) struct Work {
    corridor: Corridor,
    /// Of a pad, whose corridor is its outline.
    pad_height: Option<f32>,
    /// In metres.
    shoulder: f32,
    pub paving: Paving,
}

impl Work {
    pub fn pad(field: &Field, settings: &Pad) -> Self {
        let corners: Vec<_> =
            settings.points.iter().map(|p| p.map(|c| c / field.spacing)).collect();
        let level = settings.height.map_or_else(
            || {
                let spots = field.probe(&corners);
                let mean = spots.iter().map(|spot| spot.height).sum::<f32>() / spots.len() as f32;
                spots.iter().fold(mean, |level, spot| level.max(spot.water + FREEBOARD))
            },
            |height| height as f32,
        );
        let node = |at: usize| Node { at: corners[at % corners.len()], level, half_width: 0.0 };
        let sides = (0..corners.len()).map(|at| [node(at), node(at + 1)]).collect();
        Self {
            corridor: Corridor::new(sides, field.spacing, 0.0),
            pad_height: Some(level),
            shoulder: settings.shoulder as f32,
            paving: Paving::new(field, settings.material.as_deref(), settings.colour),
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

    pub fn level(&self, on: (Level, Grid), near: &mut Measures, heights: &mut [f32]) {
        if self.measure(on, self.shoulder, near) {
            vectorised!(on.0, blend(self.shoulder, &near.edges, &near.levels, heights));
        }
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
    fn holds(&self, point: [f64; 2], margin: f32) -> bool {
        let is_inside = || self.crossings(point[1]).filter(|&x| point[0] < x).count() % 2 == 1;
        self.corridor.may_reach(&Rect::around(&[point]), margin)
            && (self.corridor.edge_at(point, margin) < margin
                || self.pad_height.is_some() && is_inside())
    }

    pub fn bounds(&self, rect: &Rect, [low, high]: [f64; 2]) -> [f64; 2] {
        let levels = match self.pad_height {
            Some(height) => {
                self.corridor.may_reach(rect, self.shoulder).then_some([height.into(); 2])
            }
            None => self.corridor.level_bounds(rect, self.shoulder),
        };
        levels.map_or([low, high], |levels| [low.min(levels[0]), high.max(levels[1])])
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

impl Field {
    /// Whether a road or a pad keeps props off a point, given in steps.
    pub fn is_cleared(&self, point: [f64; 2]) -> bool {
        self.works.iter().any(|work| work.holds(point, VERGE))
    }

    /// Whether a point, given in steps, is on a road or a pad.
    pub fn is_paved(&self, point: [f64; 2]) -> bool {
        self.works.iter().any(|work| work.holds(point, 0.01))
    }

    /// False only if no road or pad reaches into `rect`.
    pub fn has_works_near(&self, rect: &Rect) -> bool {
        self.works.iter().any(|work| work.corridor.may_reach(rect, 0.01))
    }

    /// The middle of each road's surface, in metres.
    pub fn roads(&self) -> Vec<Vec<[f64; 3]>> {
        let roads = self.works.iter().filter(|work| work.pad_height.is_none());
        let lines = roads.map(|road| {
            let segments = road.corridor.segments();
            let nodes =
                segments.iter().map(|ends| ends[0]).chain(segments.last().map(|ends| ends[1]));
            nodes.map(|Node { at: [x, z], level, .. }| {
                [x * self.spacing, level.into(), z * self.spacing]
            })
        });
        lines.map(Iterator::collect).collect()
    }
}
