//! What the rest of Terrane asks of sites and their roads. Points are in steps.

use std::sync::Arc;

use terrane_base::grid::Rect;
use terrane_base::jobs::Runtime;
use terrane_recipe::Colour;

use super::features::in_blocks;
use super::lots::{self, Lot, Need};
use super::plans::cache::{Caps, PlanCache};
use super::roads::Roads;
use super::sites::{Key, Sites, WIDEST_BLUR};
use crate::kernels::near_lines::Crossings;
use crate::kernels::point::Point;
use crate::pipeline::Pipeline;
use crate::settlements::{Site, SiteRoad};

pub(crate) struct Settled {
    sites: Arc<Sites>,
    roads: Option<Arc<Roads>>,
    lots: PlanCache<Key, Vec<Lot>>,
    runtime: Runtime,
}

impl Settled {
    /// `None` if it has no sites.
    pub(super) fn of(ground: &Pipeline, runtime: &Runtime, plan_bytes: usize) -> Option<Self> {
        let sites = ground.find().next()?;
        let lots = PlanCache::new(Caps::sharing(plan_bytes).sites);
        Some(Self { sites, roads: ground.find().next(), lots, runtime: runtime.clone() })
    }

    pub(super) fn warnings(&self) -> &[String] {
        &self.sites.warnings
    }

    pub(super) fn margin(&self) -> i64 {
        self.sites.margin
    }

    pub(super) fn bytes(&self) -> usize {
        self.sites.bytes()
            + self.lots.bytes()
            + self.roads.as_ref().map_or(0, |roads| roads.bytes())
    }

    /// See `Generator::plan`.
    pub(super) async fn plan(&self, samples: Crossings<'_>, stride: i64) {
        self.sites.plan(samples, stride.min(WIDEST_BLUR) + 2).await;
        if let Some(roads) = &self.roads {
            roads.plan(samples, stride.min(WIDEST_BLUR)).await;
        }
    }

    /// At least those that touch `rect`, of one kind or of all.
    pub fn sites(&self, rect: &Rect, kind: Option<&str>) -> Vec<Site> {
        let kinds = self.sites.kinds.iter().zip(0..);
        let kinds = Vec::from_iter(
            kinds.filter(|(own, _)| kind.is_none_or(|name| own.settings.name == name)),
        );
        let list = |part: &Rect| {
            let each = kinds
                .iter()
                .flat_map(|(kind, number)| self.sites.within(*number, part.grown(kind.reach)));
            each.map(|site| self.sites.describe(&site)).collect()
        };
        // Rare sites need too few of the plans for it to pay to make them all.
        let plans = &self.sites.land.plans;
        let side = plans.tile_side() as f64 * plans.units.spacing;
        match kinds.iter().any(|(own, _)| !own.settings.unique && own.settings.spacing < 1.5 * side)
        {
            true => in_blocks(plans, &self.runtime, rect, list).concat(),
            false => list(rect),
        }
    }

    pub fn site(&self, id: &str) -> Option<Site> {
        Some(self.sites.describe(&self.sites.get(self.sites.key(id)?)?))
    }

    /// At least those that touch `rect`, some of them twice.
    pub fn roads(&self, rect: &Rect) -> Vec<SiteRoad> {
        let Some(roads) = &self.roads else { return Vec::new() };
        in_blocks(&self.sites.land.plans, &self.runtime, rect, |part| roads.list(part)).concat()
    }

    /// Where the props of the sites that reach into `rect` stand, for each kind that is named with its needs.
    pub async fn lots(&self, rect: &Rect, needs: &[(&str, &[Need])]) -> Vec<Lot> {
        let (sites, mut all) = (&*self.sites, Vec::new());
        for (number, kind) in sites.kinds.iter().enumerate() {
            let Some(&(_, needs)) = needs.iter().find(|own| own.0 == kind.settings.name) else {
                continue;
            };
            let near = rect.grown(sites.units.steps(kind.settings.radius as f32));
            for site in Vec::from_iter(sites.within(number as u8, near)) {
                let make = || async {
                    let [xs, zs] = site.middle.map(|c| [c - kind.reach, c, c + kind.reach]);
                    self.plan(Crossings([&xs, &zs]), 1).await;
                    let lots = lots::of(sites, self.roads.as_deref(), site, needs).await;
                    let bytes = size_of::<Lot>() * lots.capacity();
                    (lots, bytes)
                };
                all.extend_from_slice(&self.lots.get_in_steps(site.key, make).await);
            }
        }
        all
    }

    /// False only if `is_cleared` is false all over `rect`.
    pub fn may_clear(&self, rect: &Rect, verge: f32) -> bool {
        // Lines this close miss nothing that reaches further than they are apart.
        let step = self.sites.units.steps(8.0).max(1);
        let ([xs, zs], mut is_any) = (Crossings::lines_over(rect, step), false);
        self.sites.visit(Crossings([&xs, &zs]), step + 2, |_, _| is_any = true);
        let reach = verge + ((step + 1) as f64 * self.sites.units.spacing) as f32;
        self.roads
            .iter()
            .for_each(|roads| roads.visit(Crossings([&xs, &zs]), reach, |_| is_any = true));
        is_any
    }

    pub fn road_colour(&self) -> Option<Colour> {
        self.roads.as_ref().map(|roads| roads.paving.colour)
    }

    fn is_on_road(&self, point: Point, margin: f32) -> bool {
        self.roads.as_ref().is_some_and(|roads| roads.nearest(point, margin).is_some())
    }

    pub fn is_in_site(&self, point: Point) -> bool {
        self.sites.any_at(point, |kind, site, offset| site.outside(kind, offset) < 0.0)
    }

    /// Whether a point is in a site, or within `verge` metres of a road.
    pub fn is_cleared(&self, point: Point, verge: f32) -> bool {
        self.is_in_site(point) || self.is_on_road(point, verge)
    }

    pub fn is_paved(&self, point: Point, margin: f32) -> bool {
        self.sites.any_at(point, |kind, site, offset| site.outside_paving(kind, offset) < 0.0)
            || self.is_on_road(point, margin)
    }

    /// False only if no site or road reaches into `rect`.
    pub fn may_reach(&self, rect: &Rect) -> bool {
        let mut kinds = self.sites.kinds.iter().zip(0..);
        kinds.any(|(kind, number)| {
            self.sites.within(number, rect.grown(kind.reach)).next().is_some()
        }) || self.roads.as_ref().is_some_and(|roads| !roads.list(rect).is_empty())
    }
}
