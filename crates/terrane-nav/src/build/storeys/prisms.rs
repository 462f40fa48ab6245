//! Shapes that block or mark only some heights, and the parts of their outlines that walkers can reach.

use glam::DVec2;
use terrane_base::Result;
use terrane_base::jobs::pause;
use terrane_world::structure::MarkerId;

use super::lines::clipped;
use super::walls::{ALIKE, Wall};
use crate::build::outlines::widen_convex;
use crate::floors::{
    Bounds, Buckets, Column, Floors, Footing, Found, Level, bounds_of, meet, too_complex,
};
use crate::mesh::around;

/// In the grid of one tile.
const MAX_ENTRIES: usize = 4_000_000;
/// Of pairs that share a cell of that grid, which is about what an outline takes to find.
const MAX_PAIRS: usize = 2_000_000;
/// Prisms between two pauses.
const AT_ONCE: usize = 32;

pub(super) enum Heights {
    /// Within this many metres of a wall's floor.
    Around(Wall, f64),
    Between([f64; 2]),
    /// Those, and the ground wherever it is.
    GroundOr([f64; 2]),
}

#[derive(Clone, PartialEq)]
pub(super) enum Effect {
    Blocks,
    Door(MarkerId),
    /// A zone's name and its factor.
    Costs(String, f64),
}

pub(super) struct Prism {
    /// In metres from the tile's corner; counter-clockwise if it is convex.
    corners: Vec<DVec2>,
    is_convex: bool,
    bounds: Bounds,
    heights: Heights,
    /// The least and the greatest of its heights, and the least that they span at any one point.
    extent: [f64; 2],
    depth: f64,
    effect: Effect,
}

impl Prism {
    /// Around a point, a segment or a convex polygon.
    pub fn widened(points: &[DVec2], radius: f64, heights: Heights, effect: Effect) -> Self {
        Self { is_convex: true, ..Self::polygon(widen_convex(points, radius), heights, effect) }
    }

    pub fn polygon(corners: Vec<DVec2>, heights: Heights, effect: Effect) -> Self {
        let (extent, depth) = match &heights {
            Heights::Around(wall, reach) => {
                ([wall.heights()[0] - reach, wall.heights()[1] + reach], 2.0 * reach)
            }
            Heights::Between(range) | Heights::GroundOr(range) => (*range, 0.0),
        };
        Self {
            bounds: bounds_of(corners.iter().copied()),
            corners,
            is_convex: false,
            heights,
            extent,
            depth,
            effect,
        }
    }

    fn range_at(&self, point: DVec2) -> [f64; 2] {
        match &self.heights {
            Heights::Around(wall, reach) => {
                [-reach, *reach].map(|own| wall.height_near(point) + own)
            }
            Heights::Between(range) | Heights::GroundOr(range) => *range,
        }
    }

    fn holds(&self, point: DVec2, level: &Level) -> bool {
        let [low, high] = self.range_at(point);
        (low..=high).contains(&level.height)
            || level.footing == Footing::Ground && matches!(self.heights, Heights::GroundOr(_))
    }

    /// By the even-odd rule.
    fn covers(&self, point: DVec2) -> bool {
        let passing = around(&self.corners).filter(|(a, b)| (a.y <= point.y) != (b.y <= point.y));
        meet(&self.bounds, &[point; 2])
            && passing.filter(|&(a, b)| ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)).count()
                % 2
                == 1
    }

    /// The shares of a segment between which it is strictly inside, if this is convex.
    fn span_of(&self, from: DVec2, to: DVec2) -> Option<[f64; 2]> {
        let mut span = [0.0_f64, 1.0];
        for (a, b) in around(&self.corners) {
            let [before, after] = [from, to].map(|end| (b - a).perp_dot(end - a) - 1e-9);
            match (before > 0.0, after > 0.0) {
                (false, false) => return None,
                (false, true) => span[0] = span[0].max(before / (before - after)),
                (true, false) => span[1] = span[1].min(before / (before - after)),
                (true, true) => {}
            }
        }
        (span[0] < span[1]).then_some(span)
    }

    /// False only if their heights are apart everywhere.
    fn may_hide(&self, other: &Self) -> bool {
        self.extent[0] - ALIKE <= other.extent[1] - other.depth
            && self.extent[1] + ALIKE >= other.extent[0] + other.depth
    }

    /// Whether it blocks about all the heights that `other` holds at a point.
    fn hides(&self, other: &Self, point: DVec2) -> bool {
        let ([low, high], [least, most]) = (self.range_at(point), other.range_at(point));
        low - ALIKE <= least
            && high + ALIKE >= most
            && !matches!(other.heights, Heights::GroundOr(_))
    }
}

pub(super) struct Prisms {
    all: Vec<Prism>,
    buckets: Buckets,
}

impl Prisms {
    pub fn new(all: Vec<Prism>, limits: Bounds) -> Result<Self> {
        let touches = |at: usize, middle: DVec2, half: f64| {
            let is_near = |(a, b): (DVec2, DVec2)| {
                (b - a).perp_dot(middle - a) >= -half * (b - a).abs().element_sum()
            };
            !all[at].is_convex || around(&all[at].corners).all(is_near)
        };
        let bounds = Vec::from_iter(all.iter().map(|own| own.bounds));
        let buckets =
            Buckets::new(&bounds, limits, MAX_ENTRIES, touches).ok_or_else(too_complex)?;
        let pairs: usize =
            bounds.iter().map(|&[min, max]| buckets.at(min.midpoint(max)).len()).sum();

        (pairs <= MAX_PAIRS).then_some(Self { all, buckets }).ok_or_else(too_complex)
    }

    /// Of those that hold a level at a point.
    pub fn effects(&self, point: DVec2, level: Level) -> impl Iterator<Item = &Effect> {
        let near = self.buckets.at(point).iter().map(|&at| &self.all[at as usize]);
        near.filter(move |own| own.covers(point) && own.holds(point, &level)).map(|own| &own.effect)
    }

    /// The parts of their edges within `limits` that bound some floor's free part. One that goes into another
    /// prism runs on for `overrun` metres, so that the two still cross when they are rounded. Otherwise a
    /// sliver of a triangle could slip between them, from one storey to another.
    pub async fn outline(&self, floors: &Floors, limits: &Bounds, overrun: f64) -> Vec<[DVec2; 2]> {
        let (mut pieces, mut found, mut hidden) = (Vec::new(), Found::default(), Vec::new());
        let mut column = Column::default();
        for (number, prism) in self.all.iter().enumerate() {
            let near = self.buckets.near(&prism.bounds, &mut found);
            near.retain(|&at| {
                let other = &self.all[at as usize];
                at as usize != number
                    && other.is_convex
                    && (other.effect == Effect::Blocks || other.effect == prism.effect)
                    && meet(&other.bounds, &prism.bounds)
                    && other.may_hide(prism)
            });
            for [from, to] in around(&prism.corners).filter_map(|(a, b)| clipped([a, b], limits)) {
                let bounds = bounds_of([from, to]);
                let others = near
                    .iter()
                    .map(|&at| &self.all[at as usize])
                    .filter(|own| meet(&own.bounds, &bounds));
                hidden.clear();
                for other in others {
                    let is_hidden = |span: &[f64; 2]| {
                        [span[0], span[0].midpoint(span[1]), span[1]]
                            .iter()
                            .all(|&share| other.hides(prism, from.lerp(to, share)))
                    };
                    hidden.extend(other.span_of(from, to).filter(is_hidden));
                    if hidden.last() == Some(&[0.0, 1.0]) {
                        break;
                    }
                }
                hidden.sort_by(|a, b| a[0].total_cmp(&b[0]));
                let mut reached = 0.0;
                for &[start, end] in hidden.iter().chain(&[[1.0; 2]]) {
                    let piece = [reached, start].map(|share| from.lerp(to, share));
                    if start > reached && is_on_a_floor(prism, piece, floors, &mut column) {
                        let more = |is_cut: bool| {
                            (to - from).normalize_or_zero() * if is_cut { overrun } else { 0.0 }
                        };
                        pieces.push([piece[0] - more(reached > 0.0), piece[1] + more(start < 1.0)]);
                    }
                    reached = end.max(reached);
                }
            }
            if number % AT_ONCE == 0 {
                pause().await;
            }
        }
        pieces
    }
}

/// Of a wall's outline, half is inside what blocks or over the drop.
fn is_on_a_floor(
    prism: &Prism,
    [from, to]: [DVec2; 2],
    floors: &Floors,
    column: &mut Column,
) -> bool {
    let probes = (from.distance(to) / floors.walker.clearance().max(0.2)).ceil().max(1.0);
    !matches!(prism.heights, Heights::Around(..))
        || (0..probes as u32).any(|probe| {
            let point = from.lerp(to, (f64::from(probe) + 0.5) / probes);
            floors.probe(point, column);
            column.levels.iter().any(|level| prism.holds(point, level))
        })
}
