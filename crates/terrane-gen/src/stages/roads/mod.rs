//! A recipe's own roads and pads. They lie on top of the finished ground and change nothing beneath
//! them. Each is laid on what those before it left, and most only when the ground there is first
//! asked for.

mod paved;
mod profile;
mod route;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use terrane_base::grid::Rect;
use terrane_base::{Error, Result};
use terrane_recipe::Road;

use crate::kernels::box_tree::{BoxTree, sort_by_place};
use crate::kernels::point::{Point, distance};
use crate::pipeline::{Pass, Pipeline, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};
use crate::surface::Paving;

pub(crate) use self::paved::Paved;

/// Of all roads together: 750 km, if they are 6 m wide.
const MAX_SEGMENTS: f64 = 250_000.0;
/// A road with more points is laid when the world opens, since that takes too much of a frame.
const MOST_LAID_LATE: usize = 32;

enum Shape {
    Pad { height: Option<f32> },
    Road { half_width: f32, max_grade: f64 },
}

/// A road or a pad, which may not have been laid yet.
struct Work {
    shape: Shape,
    /// In steps: a pad's corners, or points along a road.
    points: Vec<Point>,
    /// Around all the ground that it changes.
    rect: Rect,
    /// In metres.
    shoulder: f32,
    paving: Paving,
    laid: OnceLock<Arc<Paved>>,
}

/// Pads, then roads.
pub(crate) struct Works {
    under: Pipeline,
    spacing: f64,
    list: Vec<Work>,
    /// Over their rectangles, and the place in the list of each.
    tree: BoxTree,
    places: Vec<usize>,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    let (recipe, spacing) = (setup.inputs.recipe, setup.spacing());
    let (under, tree) = (setup.ground.clone(), BoxTree::new(Vec::new()));
    let mut works = Works { under, spacing, list: Vec::new(), tree, places: Vec::new() };
    for pad in &recipe.pads {
        let shape = Shape::Pad { height: pad.height.map(|height| height as f32) };
        let paving = Paving::new(setup, pad.material.as_deref(), pad.colour);
        works.push(shape, in_steps(&pad.points, spacing), pad.shoulder, paving);
    }
    for road in &recipe.roads {
        setup.inputs.progress.report(0.98)?;
        let shape = Shape::Road { half_width: 0.5 * road.width as f32, max_grade: road.max_grade };
        let paving = Paving::new(setup, road.material.as_deref(), road.colour);
        let line = works.line_of(road, setup.inputs.extent)?;
        let is_long = line.len() > MOST_LAID_LATE;
        works.push(shape, line, road.shoulder, paving);
        if is_long {
            works.laid(works.list.len() - 1);
        }
    }
    works.places.extend(0..works.list.len());
    sort_by_place(&mut works.places, &|&at| works.list[at].rect);
    works.tree = BoxTree::new(works.places.iter().map(|&at| works.list[at].rect).collect());
    setup.add((!works.list.is_empty()).then_some(works))
}

fn in_steps(points: &[Point], spacing: f64) -> Vec<Point> {
    points.iter().map(|point| point.map(|c| c / spacing)).collect()
}

impl Works {
    fn push(&mut self, shape: Shape, points: Vec<Point>, shoulder: f64, paving: Paving) {
        let half_width = if let Shape::Road { half_width, .. } = shape { half_width } else { 0.0 };
        let margin = ((f64::from(half_width) + shoulder) / self.spacing) as i64 + 4;
        let (rect, shoulder) = (Rect::around(&points).grown(margin), shoulder as f32);
        self.list.push(Work { shape, points, rect, shoulder, paving, laid: OnceLock::new() });
    }

    /// The points along the next road.
    fn line_of(&self, road: &Road, extent: Option<Rect>) -> Result<Vec<Point>> {
        let mut points = in_steps(&road.points, self.spacing);
        let step = (0.5 * road.width / self.spacing).max(2.0);
        let is_road = |own: &Work| usize::from(matches!(own.shape, Shape::Road { .. }));
        let earlier: usize = self.list.iter().map(|own| own.points.len() - is_road(own)).sum();
        let check = |points: &[Point]| {
            let pieces = points.windows(2).map(|two| (distance(two[0], two[1]) / step).ceil());
            if pieces.sum::<f64>() + earlier as f64 > MAX_SEGMENTS {
                return Err(Error::limit(format!(
                    "the roads are past the limit of {MAX_SEGMENTS} segments, each half as long as \
                     its road is wide; shorten them"
                )));
            }
            Ok(())
        };
        check(&points)?;
        if road.route {
            let longest = points.windows(2).map(|two| distance(two[0], two[1])).fold(0.0, f64::max);
            let searched = Rect::around(&points).grown((longest + 16.0 * step) as i64);
            let ground = self.ground_before(self.list.len(), &searched);
            points =
                route::route(&route::Map { ground, spacing: self.spacing, extent }, &points, road);
            check(&points)?;
        }
        Ok(profile::spline(&points, step))
    }

    /// Those before `end` that reach into `rect`.
    fn before(&self, end: usize, rect: &Rect) -> impl Iterator<Item = usize> {
        (0..end).filter(|&at| self.list[at].rect.shared(rect).is_some())
    }

    /// The ground in `rect`, as those before `end` leave it.
    fn ground_before(&self, end: usize, rect: &Rect) -> Pipeline {
        let mut ground = self.under.clone();
        self.before(end, rect).for_each(|at| ground.push(self.laid(at).clone()));
        ground
    }

    fn laid(&self, at: usize) -> &Arc<Paved> {
        if let Some(paved) = self.list[at].laid.get() {
            return paved;
        }
        // Recursion along a row of pads that overlap would run out of stack.
        let (mut needed, mut next) = (BTreeSet::new(), vec![at]);
        while let Some(own) = next.pop() {
            let under = self.before(own, &self.list[own].rect);
            next.extend(
                under.filter(|&at| self.list[at].laid.get().is_none() && needed.insert(at)),
            );
        }
        let lay = |at: usize| {
            let work = &self.list[at];
            work.laid.get_or_init(|| {
                Arc::new(Paved::lay(work, &self.ground_before(at, &work.rect), self.spacing))
            })
        };
        for earlier in needed {
            lay(earlier);
        }
        lay(at)
    }

    /// In order, those that may come within `reach` metres of `rect`.
    pub fn near(
        &self,
        rect: &Rect,
        reach: f32,
    ) -> impl DoubleEndedIterator<Item = &Paved> + use<'_> {
        let (rect, mut found) =
            (rect.grown((f64::from(reach) / self.spacing) as i64 + 1), Vec::new());
        self.tree.touching(&rect, &mut |at| found.push(self.places[at]));
        found.sort_unstable();
        found.into_iter().map(|at| &**self.laid(at))
    }

    /// Whether a point, given in steps, is on one or within `margin` metres.
    pub fn hold(&self, point: Point, margin: f32) -> bool {
        self.near(&Rect::around(&[point]), margin).any(|own| own.holds(point, margin))
    }

    /// The middle of each road's surface, in metres.
    pub fn centre_lines(&self) -> Vec<Vec<[f64; 3]>> {
        let roads =
            (0..self.list.len()).filter(|&at| matches!(self.list[at].shape, Shape::Road { .. }));
        roads.map(|at| self.laid(at).centre_line(self.spacing)).collect()
    }
}

impl Stage for Works {
    fn apply(&self, pass: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        self.near(&pass.grid.rect(), 0.0).for_each(|paved| paved.apply(pass, scratch, samples));
    }

    fn bounds(&self, probes: Probes, scratch: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        self.near(probes.rect, 0.0).fold(before, |before, own| own.bounds(probes, scratch, before))
    }
}
