//! What the rest of Terrane asks of sites and their roads. Points are in steps.

use std::sync::Arc;

use terrane_base::grid::Rect;
use terrane_base::jobs::Runtime;
use terrane_recipe::Colour;

use super::features::in_blocks;
use super::lots::{self, Lot, Need};
use super::roads::Roads;
use super::sites::Sites;
use crate::kernels::point::Point;
use crate::pipeline::Pipeline;
use crate::settlements::{Site, SiteRoad};

pub(crate) struct Settled {
    sites: Arc<Sites>,
    roads: Option<Arc<Roads>>,
    runtime: Runtime,
}

impl Settled {
    /// `None` if it has no sites.
    pub(super) fn of(ground: &Pipeline, runtime: &Runtime) -> Option<Self> {
        let sites = ground.find().next()?;
        Some(Self { sites, roads: ground.find().next(), runtime: runtime.clone() })
    }

    pub(super) fn warnings(&self) -> &[String] {
        &self.sites.warnings
    }

    pub(super) fn margin(&self) -> i64 {
        self.sites.margin
    }

    pub(super) fn bytes(&self) -> usize {
        self.sites.bytes() + self.roads.as_ref().map_or(0, |roads| roads.bytes())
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

    /// Where the props of the sites that reach into `rect` stand. `needs` gives those of a kind of site.
    pub fn lots<'a>(&self, rect: &Rect, needs: impl Fn(&str) -> &'a [Need]) -> Vec<Lot> {
        lots::near(&self.sites, self.roads.as_deref(), rect, needs)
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
