//! Where a site's own props stand: along its roads and around its paving, and then behind those.

use terrane_base::jobs::pause;
use terrane_base::noise::hash::Seed;

use super::network::length;
use super::roads::Roads;
use super::sites::{Kind, Placed, Sites};
use crate::kernels::point::{Point, distance, moved, towards};

/// The places that are tried for each prop. For a building, the first half are on a road or the paving.
const TRIES: u32 = 24;
/// In metres: from a lot to the street, and the most that the ground may differ across one.
const FRONTAGE: f32 = 1.0;
const UNEVEN: f32 = 0.5;

/// The props of one kind that a kind of site has.
pub(crate) struct Need {
    pub prop: usize,
    pub count: u32,
    /// Of the ground that each takes, in metres.
    pub radius: f32,
    /// Whether it belongs on the street, as a house does and a tree does not.
    pub is_fronting: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Lot {
    pub prop: usize,
    /// In steps.
    pub point: Point,
    /// A unit vector, towards the street.
    pub facing: Point,
    pub seed: Seed,
}

pub(super) async fn of(
    sites: &Sites,
    roads: Option<&Roads>,
    site: Placed,
    needs: &[Need],
) -> Vec<Lot> {
    Layout { sites, roads, kind: sites.kind(site.key), site }.lots(needs).await
}

struct Layout<'a> {
    sites: &'a Sites,
    roads: Option<&'a Roads>,
    kind: &'a Kind,
    site: Placed,
}

impl Layout<'_> {
    /// The way to the nearest road or to the paving, and the metres to its edge. Paving that takes
    /// most of the site is built on.
    fn street(&self, point: Point) -> (Point, f32) {
        let (middle, offset) = (self.site.point(), self.sites.offset(&self.site, point));
        let square = match self.kind.settings.paved <= 0.5 {
            true => self.site.outside_paving(self.kind, offset),
            false => length(offset) - 0.25 * self.kind.settings.radius as f32,
        };
        let road = self.roads.and_then(|roads| roads.nearest(point, square.max(0.0)));
        let (target, gap) = road.unwrap_or((middle, square));
        (towards(point, target), gap)
    }

    fn suits(&self, point: Point, radius: f32) -> bool {
        let [x, z] = self.sites.offset(&self.site, point);
        let height = |[east, south]: [f32; 2]| {
            self.site.height(self.kind, [x + 0.6 * radius * east, z + 0.6 * radius * south])
        };
        let is_even = |way: &[f32; 2]| (height(*way) - height([0.0; 2])).abs() < UNEVEN;
        let [east, south] = self.site.facing;
        length([x, z]) + 0.5 * radius <= self.kind.settings.radius as f32
            && [[east, south], [-east, -south], [south, -east], [-south, east]].iter().all(is_even)
            && self.street(point).1 >= radius
    }

    async fn lots(&self, needs: &[Need]) -> Vec<Lot> {
        let (spacing, mut lots) = (self.sites.units.spacing, Vec::<(Lot, f32)>::new());
        // Some sites are smaller than others.
        let fullness = 0.55 + 0.45 * self.site.seed.named("size").unit_pair()[0];
        for (need, order) in needs.iter().zip(0..) {
            for index in 0..(f64::from(need.count) * fullness).ceil() as u64 {
                let found = (0..TRIES).find_map(|attempt| {
                    let seed = self.site.seed.with(order).with(index).with(attempt.into());
                    // The first of a kind keep near the middle.
                    let spread = (0.5 + 0.07 * index as f64 + 0.02 * f64::from(attempt)).min(1.0);
                    let spread = if need.is_fronting { spread } else { 1.0 };
                    let way = seed.unit_pair().map(|share| 2.0 * share - 1.0);
                    let mut point =
                        moved(self.site.point(), way, spread * self.kind.settings.radius / spacing);
                    let (facing, gap) = self.street(point);
                    if need.is_fronting && attempt < TRIES / 2 {
                        point =
                            moved(point, facing, f64::from(gap - need.radius - FRONTAGE) / spacing);
                    }
                    let is_clear = |(other, radius): &(Lot, f32)| {
                        distance(other.point, point) * spacing >= f64::from(radius + need.radius)
                    };
                    (lots.iter().all(is_clear) && self.suits(point, need.radius)).then_some(Lot {
                        prop: need.prop,
                        point,
                        facing,
                        seed,
                    })
                });
                lots.extend(found.map(|lot| (lot, need.radius)));
                pause().await;
            }
        }
        lots.into_iter().map(|(lot, _)| lot).collect()
    }
}
