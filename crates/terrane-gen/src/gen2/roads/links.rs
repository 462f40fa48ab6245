//! Which sites are joined: those within reach that have no third site nearer to both. That is
//! Toussaint's relative neighbourhood graph ("The relative neighbourhood graph of a finite planar set",
//! 1980), which holds the shortest tree over them.

use terrane_base::grid::Rect;
use terrane_base::jobs::pause;

use super::Roads;
use crate::gen2::sites::{Key, Placed};
use crate::kernels::point::{Point, distance};

/// In nodes of the lattice: how far even the shortest road may stray, there and back.
const LEEWAY: f64 = 10.0;

/// The ground that a road may cross. Lengths are in steps.
pub(super) struct Ellipse {
    pub foci: [Point; 2],
    /// The most that the distances to them add up to.
    pub span: f64,
}

impl Ellipse {
    pub fn holds(&self, point: Point) -> bool {
        distance(self.foci[0], point) + distance(self.foci[1], point) <= self.span
    }

    pub fn rect(&self) -> Rect {
        let [from, to] = self.foci;
        let corner = |sign: f64| {
            [0, 1].map(|i| {
                let across = to[1 - i] - from[1 - i];
                0.5 * (from[i] + to[i] + sign * (self.span * self.span - across * across).sqrt())
            })
        };
        Rect::around(&[corner(-1.0), corner(1.0)])
    }
}

/// The least distance between two rectangles.
fn gap(a: &Rect, b: &Rect) -> f64 {
    let along = |i: usize| (a.min[i] - b.max[i]).max(b.min[i] - a.max[i]).max(0) as f64;
    distance([0.0; 2], [along(0), along(1)])
}

/// The greatest distance from a point to a rectangle.
fn farthest(point: Point, rect: &Rect) -> f64 {
    let along = |i: usize| (point[i] - rect.min[i] as f64).max(rect.max[i] as f64 - point[i]);
    distance([0.0; 2], [along(0), along(1)])
}

fn spot(site: &Placed) -> Rect {
    Rect::at(site.middle)
}

impl Roads {
    fn span(&self, length: f64) -> f64 {
        (1.0 + self.settings.detour) * length + LEEWAY * self.units.road_cell() as f64
    }

    pub(super) fn ellipse(&self, ends: &[Placed; 2]) -> Ellipse {
        let foci = ends.map(|end| end.point());
        Ellipse { foci, span: self.span(distance(foci[0], foci[1])) }
    }

    /// The cells whose sites have roads, and may lie in `rect`.
    fn windows(&self, rect: Rect) -> impl Iterator<Item = (Key, Rect)> {
        let joined = self.sites.kinds.iter().zip(0..).filter(|(kind, _)| kind.settings.roads);
        joined.flat_map(move |(_, number)| self.sites.windows(number, rect))
    }

    /// At least the pairs of neighbours whose road may cross `rect`, in order.
    ///
    /// Finding a site may take new plans, so each is looked for only once those nearer to `rect` have
    /// failed to rule its roads out.
    pub(super) async fn pairs_near(&self, rect: &Rect) -> Vec<[Placed; 2]> {
        let around = rect.grown((0.5 * (self.span(self.reach) + self.reach)) as i64 + 1);
        let mut cells =
            Vec::from_iter(self.windows(around).map(|(key, own)| (key, own, gap(&own, rect))));
        cells.sort_by(|a, b| a.2.total_cmp(&b.2));
        // For each cell: `None` until its site has been looked for.
        let (mut known, mut pairs) = (vec![None; cells.len()], Vec::new());
        for (far, (_, window, far_gap)) in cells.iter().enumerate() {
            pause().await;
            for near in
                0..cells[..far].partition_point(|own| own.2 + far_gap <= self.span(self.reach))
            {
                if gap(&cells[near].1, window) > self.reach {
                    continue;
                }
                let Some(first) = self.look_up(cells[near].0, &mut known[near]).await else {
                    continue;
                };
                let (from, shortest) = (first.point(), gap(&spot(&first), window));
                let longest = farthest(from, window).min(self.reach);
                let is_between = |own: &Placed| {
                    distance(own.point(), from).max(farthest(own.point(), window)) < shortest
                };
                if shortest > self.reach
                    || gap(&spot(&first), rect) + far_gap > self.span(longest)
                    || known[far].is_none() && known.iter().flatten().flatten().any(is_between)
                {
                    continue;
                }
                let Some(second) = self.look_up(cells[far].0, &mut known[far]).await else { break };
                let length = distance(from, second.point());
                let through = gap(&spot(&first), rect) + gap(&spot(&second), rect);
                if length <= self.reach && through <= self.span(length) {
                    pairs.push(if first.key < second.key {
                        [first, second]
                    } else {
                        [second, first]
                    });
                }
            }
        }
        pairs.sort_by_key(|pair| pair.map(|end| end.key));
        pairs
    }

    async fn look_up(&self, key: Key, known: &mut Option<Option<Placed>>) -> Option<Placed> {
        match *known {
            Some(site) => site,
            None => *known.insert(self.sites.find(key).await),
        }
    }

    /// Whether no third site is nearer to both.
    pub(super) async fn are_neighbours(&self, ends: &[Placed; 2]) -> bool {
        let [from, to] = ends.map(|end| end.point());
        let (length, spots) = (distance(from, to), ends.each_ref().map(spot));
        let is_near = |window: &Rect| spots.iter().all(|end| gap(end, window) < length);
        let mut near = Vec::from_iter(self.windows(spots[0].grown(length as i64)));
        near.retain(|own| is_near(&own.1));
        // The likeliest first, which also needs the fewest plans.
        let middle = Rect::around(&[[0, 1].map(|i| 0.5 * (from[i] + to[i]))]);
        near.sort_by(|a, b| gap(&a.1, &middle).total_cmp(&gap(&b.1, &middle)));
        for (key, _) in near {
            if self.sites.find(key).await.is_some_and(|own| is_near(&spot(&own))) {
                return false;
            }
        }
        true
    }
}
