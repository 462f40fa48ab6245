//! Sites, the roads between them, and the game's own stages.

use terrane_base::grid::{Area, MAX_COORDINATE, check_position};
use terrane_base::{Error, Result};
use terrane_gen::field::{Bridge, Site, SiteRoad};
use terrane_recipe::{SiteKind, suggest};

use super::World;

/// In metres: how far the nearest site is looked for at first, and at most.
const FIRST_REACH: f64 = 1000.0;
const MAX_REACH: f64 = 65_000.0;

impl World {
    /// The sites that touch `area`, loaded or not, of one kind or of all, sorted by id. No ground is
    /// built for them.
    ///
    /// The limit is 131 km square, which takes some seconds, or none for a unique kind.
    pub fn sites(&self, area: Area, kind: Option<&str>) -> Result<Vec<Site>> {
        let is_unique = self.site_kind(kind)?.is_some_and(|own| own.unique);
        self.list_in(area, |area| self.field().sites(area, kind, is_unique))
    }

    /// The site whose middle is nearest to `[x, z]`, within `reach` metres, of one kind or of any. The
    /// reach is at most 65 km, or any at all for a unique kind.
    pub fn nearest_site(
        &self,
        point: [f64; 2],
        reach: f64,
        kind: Option<&str>,
    ) -> Result<Option<Site>> {
        check_position(&point)?;
        let is_unique = self.site_kind(kind)?.is_some_and(|own| own.unique);
        if !(0.0..=if is_unique { f64::INFINITY } else { MAX_REACH }).contains(&reach) {
            return Err(Error::argument(format!("the reach is {reach}; use 0 to {MAX_REACH} m")));
        }
        let distance =
            |site: &Site| Area::around(point, 0.0).distance_squared(site.on_map()).sqrt();
        let (limits, mut within) = (Area::around([0.0; 2], MAX_COORDINATE), FIRST_REACH.min(reach));
        loop {
            let sites =
                self.sites(Area::around(point, within).overlap(&limits).unwrap_or(limits), kind)?;
            let near = sites.into_iter().filter(|site| distance(site) <= within);
            let nearest = near.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            if nearest.is_some() || within == reach {
                return Ok(nearest);
            }
            within = if is_unique { reach } else { (2.0 * within).min(reach) };
        }
    }

    /// The site with this id; `None` if it is not of this world.
    pub fn site(&self, id: &str) -> Result<Option<Site>> {
        self.field().site(id.trim())
    }

    /// The roads between sites that touch `area`, whole and sorted by id, with their bridges. The
    /// limit is 131 km square.
    pub fn site_roads(&self, area: Area) -> Result<Vec<SiteRoad>> {
        self.list_in(area, |area| self.field().site_roads(area))
    }

    /// The bridges of those roads, each once and sorted by id. Edits may have removed some.
    #[doc(hidden)]
    pub fn bridges(&self, area: Area) -> Result<Vec<Bridge>> {
        let mut all =
            Vec::from_iter(self.site_roads(area)?.into_iter().flat_map(|road| road.bridges));
        all.sort_by(|a, b| a.id.cmp(&b.id));
        all.dedup_by(|a, b| a.id == b.id);
        Ok(all)
    }

    /// Tests that the game's stages depend on position alone, over `area` and more closely around its
    /// middle. Call it from a test, on ground that they change. The error names the stage and a place.
    pub fn check_stages(&self, area: Area) -> Result<()> {
        let rect = self.cover(&area)?;
        self.field().check_view(&rect.area(self.spacing()))?;
        let sites = self.recipe().sites.iter().map(|kind| &*kind.name).collect();
        let props = self.prop_kinds().iter().map(|kind| &*kind.name).collect();
        self.field().check_stages(&rect, [sites, props])
    }

    fn site_kind(&self, name: Option<&str>) -> Result<Option<&SiteKind>> {
        let kinds = &self.recipe().sites;
        let find = |name: &str| {
            kinds.iter().find(|kind| kind.name == name).ok_or_else(|| {
                let names = Vec::from_iter(kinds.iter().map(|kind| &*kind.name));
                let hint = if names.is_empty() {
                    "this world has none".into()
                } else {
                    suggest(name, &names)
                };
                Error::argument(format!("there is no kind of site `{name}`; {hint}"))
            })
        };
        name.map(find).transpose()
    }
}
