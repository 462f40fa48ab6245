//! The unedited ground of a recipe, whichever generator makes it.

use std::sync::Arc;

use fearless_simd::Level;
use terrane_base::grid::{Area, Grid, Rect};
use terrane_base::jobs::{Progress, Runtime, is_sliced};
use terrane_base::{Error, ErrorKind, Result};
use terrane_raster::Rasters;
use terrane_recipe::{Colour, Recipe};

use crate::caves::Caves;
use crate::game::{Game, Stage};
use crate::gen2::Settled;
use crate::generator::{Generator, Inputs, NearBiome, ON_PAVING, View};
use crate::kernels::near_lines::Crossings;
use crate::stages::roads::Works;
use crate::underground::Underground;
use crate::{gen1, gen2};

pub use crate::caves::Cave;
pub use crate::features::{Features, Lake, Reach, ReachEnd};
pub use crate::generator::{Facts, Material, RiverPoint, Simulated};
pub use crate::kernels::shading::{Shading, nearest_byte};
pub use crate::no_go::NoGo;
pub use crate::samples::{CHANNELS, Channel, NO_WATER, Samples, Scratch, water_corners};
pub use crate::settlements::{Bridge, Site, SiteRoad};

/// In metres. Props keep this far from a paved edge.
const VERGE: f32 = 1.5;

/// What a field is made with, besides its recipe and its files.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    /// Used in place of simulating erosion, if it was simulated on the same ground.
    pub known: Option<&'a Simulated>,
    /// Those that the game has handed over.
    pub stages: &'a [Stage],
    pub plan_bytes: usize,
    pub runtime: &'a Runtime,
    pub progress: &'a Progress,
}

/// A recipe made ready to sample. A sample depends only on its position, never on the grid it is in.
/// Places are in lattice steps. Once one of the game's stages has failed, so does all that asks for
/// ground.
pub struct Field {
    /// Metres to a step.
    pub spacing: f64,
    /// `None` if the world is endless.
    pub extent: Option<Rect>,
    pub simd: Level,
    pub rasters: Arc<Rasters>,
    pub facts: Facts,
    pub underground: Underground,
    pub(crate) game: Arc<Game>,
    pub(crate) caves: Option<Caves>,
    pub(crate) generator: Box<dyn Generator>,
}

impl Field {
    /// `recipe` must be valid, and `rasters` read from its files.
    pub fn new(recipe: &Recipe, rasters: Rasters, means: Means) -> Result<Self> {
        let Means { known, stages, plan_bytes, runtime, progress } = means;
        let game = Arc::new(Game::new(recipe, stages)?);
        let spacing = recipe.spacing;
        let sized = recipe.size.map(|size| Rect::covering(&Area::new([0.0; 2], size), spacing));
        let extent =
            rasters.coverage.filter(|own| own.blend.is_none()).map(|own| own.rect).or(sized);
        let rasters = Arc::new(rasters);
        let inputs = Inputs {
            recipe,
            rasters: &rasters,
            game: &game,
            extent,
            known,
            plan_bytes,
            runtime,
            progress,
        };
        let (generator, mut facts) = match recipe.generator {
            1 => gen1::open(inputs),
            2 => gen2::open(inputs),
            other => Err(Error::new(ErrorKind::Recipe, format!("there is no generator {other}"))),
        }?;
        game.check()?;
        progress.report(1.0)?;
        facts.warnings.extend(game.warnings(stages));
        let caves = Caves::new(recipe, &rasters, plan_bytes, &mut facts.warnings);
        facts.warnings.splice(..0, rasters.warnings.iter().cloned());
        let underground = Underground::new(recipe, &facts);
        Ok(Self {
            spacing,
            extent,
            simd: runtime.simd_level(),
            rasters,
            facts,
            underground,
            game,
            caves,
            generator,
        })
    }

    /// Fails if one of the game's stages has.
    pub fn check(&self) -> Result<()> {
        self.game.check()
    }

    /// The ground at the samples of `grid`.
    pub fn fill(&self, grid: Grid, scratch: &mut Scratch, out: &mut Samples) -> Result<()> {
        self.generator.fill(grid, scratch, out);
        self.check()
    }

    /// Like `fill`, but it can pause.
    pub async fn fill_in_steps(
        &self,
        grid: Grid<'_>,
        scratch: &mut Scratch,
        out: &mut Samples,
    ) -> Result<()> {
        if !is_sliced() {
            return self.fill(grid, scratch, out);
        }
        self.generator.plan(Crossings::of(grid), 1).await;
        self.generator.ground().fill_in_steps(grid, scratch, out).await;
        self.check()
    }

    /// In work that can pause, does in steps what `shade` would otherwise do first, for this stride and for
    /// twice it.
    pub async fn plan_shading(&self, grid: Grid<'_>, stride: i64) {
        if is_sliced() {
            self.generator.plan(Crossings::of(grid), 2 * stride).await;
            self.generator.surface().plan(stride).await;
            self.generator.surface().plan(2 * stride).await;
        }
    }

    /// Likewise for any sample, prop, site or road in `rect`.
    pub async fn plan(&self, rect: &Rect) {
        /// In steps. No plan's tile is narrower.
        const STEP: i64 = 128;
        if is_sliced() {
            let [xs, zs] = Crossings::lines_over(rect, STEP);
            self.generator.plan(Crossings([&xs, &zs]), 1).await;
        }
    }

    /// Says that all of `rect` is about to be filled on one thread, which may make that quicker.
    pub fn prepare(&self, rect: &Rect) {
        self.generator.prepare(rect);
    }

    /// Shades `samples`, which are nominally `stride` steps apart. `apron` rows at the top and at
    /// the bottom, at least one, are only read.
    pub fn shade(
        &self,
        grid: Grid,
        stride: i64,
        apron: usize,
        samples: &Samples,
        scratch: &mut Scratch,
        out: &mut Shading,
    ) -> Result<()> {
        let rows = apron..grid.zs.len() - apron;
        out.find_normals(self.simd, grid, rows.clone(), self.spacing, &samples.heights);
        self.generator.shade(&View { grid, stride, rows, samples }, scratch, out);
        self.rasters.paint(grid, stride, &samples.heights, &mut out.colours);
        self.check()
    }

    /// No sample in `rect` is lower than the first or higher than the second. It is far cheaper
    /// than filling `rect`.
    pub fn height_bounds(&self, rect: &Rect, scratch: &mut Scratch) -> [f64; 2] {
        self.generator.height_bounds(rect, scratch)
    }

    /// Every biome that may have weight in `rect`, sorted.
    pub(crate) fn biomes_reaching(&self, rect: &Rect, scratch: &mut Scratch) -> Vec<NearBiome> {
        self.generator.biomes_reaching(rect, scratch)
    }

    /// Writes the materials' weights at the finest LOD, from the normals that `out` holds.
    pub(crate) fn weigh_materials(
        &self,
        grid: Grid,
        samples: &Samples,
        scratch: &mut Scratch,
        out: &mut Shading,
    ) {
        let view = View { grid, stride: 1, rows: 0..grid.zs.len(), samples };
        self.generator.surface().shade(&view, scratch, out);
    }

    /// Refuses an area, in metres, whose plans would take too long to make.
    pub fn check_view(&self, area: &Area) -> Result<()> {
        check_area(
            area,
            self.facts.widest_view,
            "take a smaller area or view range, or a larger spacing",
        )
    }

    fn check_list(&self, area: &Area) -> Result<()> {
        check_area(area, self.facts.widest_list, "take a smaller area")
    }

    fn can_list_all(&self) -> bool {
        self.extent.is_some_and(|extent| self.check_list(&extent.area(self.spacing)).is_ok())
    }

    /// See `World::rivers`.
    pub fn rivers(&self) -> Vec<Vec<RiverPoint>> {
        if self.can_list_all() { self.generator.rivers() } else { Vec::new() }
    }

    pub fn lake_count(&self) -> usize {
        if self.can_list_all() { self.generator.lake_count() } else { 0 }
    }

    /// See `World::features`. `area` is in metres.
    pub fn features(&self, area: &Area) -> Result<Features> {
        self.check_list(area)?;
        let list = |part: &Rect| Features {
            caves: self.caves_touching(area, part),
            ..self.generator.features(part)
        };
        self.list(area, |rect| self.generator.in_blocks(rect, &list))
    }

    fn list(&self, area: &Area, find: impl FnOnce(&Rect) -> Features) -> Result<Features> {
        let rect = Rect::covering(area, self.spacing);
        let found =
            self.extent.map_or(Some(rect), |extent| extent.shared(&rect)).map(|own| find(&own));
        self.check().map(|()| found.unwrap_or_default().touching(area))
    }

    pub(crate) fn settled(&self) -> Option<&Settled> {
        self.generator.settled()
    }

    /// See `World::sites`. There is no limit on the area of a kind that `is_unique`.
    pub fn sites(&self, area: &Area, kind: Option<&str>, is_unique: bool) -> Result<Vec<Site>> {
        let Some(settled) = self.settled() else { return Ok(Vec::new()) };
        if !is_unique {
            self.check_list(area)?;
        }
        let find =
            |rect: &Rect| Features { sites: settled.sites(rect, kind), ..Features::default() };
        Ok(self.list(area, find)?.sites)
    }

    pub fn site(&self, id: &str) -> Result<Option<Site>> {
        let found = self.settled().and_then(|settled| settled.site(id));
        self.check().map(|()| found)
    }

    pub fn site_roads(&self, area: &Area) -> Result<Vec<SiteRoad>> {
        let Some(settled) = self.settled() else { return Ok(Vec::new()) };
        self.check_list(area)?;
        let find = |rect: &Rect| Features { roads: settled.roads(rect), ..Features::default() };
        Ok(self.list(area, find)?.roads)
    }

    /// How far a river's water falls in a metre along x and along z; 0 outside rivers.
    pub fn fall(&self, point: [f64; 2]) -> [f32; 2] {
        self.generator.fall(point)
    }

    pub fn plan_bytes(&self) -> usize {
        self.generator.plan_bytes() + self.caves.as_ref().map_or(0, Caves::bytes)
    }

    fn works(&self) -> Option<&Works> {
        self.generator.surface().works.as_deref()
    }

    /// The middle of the surface of each of the recipe's own roads, in metres.
    pub fn roads(&self) -> Vec<Vec<[f64; 3]>> {
        self.works().map(Works::centre_lines).unwrap_or_default()
    }

    /// Whether a road, a pad or a site keeps scattered props off a point.
    pub(crate) fn is_cleared(&self, point: [f64; 2]) -> bool {
        self.works().is_some_and(|works| works.hold(point, VERGE))
            || self.settled().is_some_and(|settled| settled.is_cleared(point, VERGE))
    }

    /// False only if that is false all over `rect`.
    pub(crate) fn may_be_cleared(&self, rect: &Rect) -> bool {
        self.works().is_some_and(|works| works.near(rect, VERGE).next().is_some())
            || self.settled().is_some_and(|settled| settled.may_clear(rect, VERGE))
    }

    /// False only if no road, pad or site is within `reach` metres of a point.
    pub(crate) fn may_be_built_near(&self, point: [f64; 2], reach: f32) -> bool {
        let rect = Rect::around(&[point]).grown((f64::from(reach) / self.spacing) as i64);
        self.works().is_some_and(|works| works.hold(point, reach))
            || self.settled().is_some_and(|settled| settled.may_clear(&rect, 0.0))
    }

    /// Of the roads between sites.
    pub fn road_colour(&self) -> Colour {
        self.settled().and_then(Settled::road_colour).unwrap_or(Colour([0; 3]))
    }

    pub fn is_in_site(&self, point: [f64; 2]) -> bool {
        self.settled().is_some_and(|settled| settled.is_in_site(point))
    }

    /// Whether a point is on a road, a pad or a site's paving.
    pub fn is_paved(&self, point: [f64; 2]) -> bool {
        self.works().is_some_and(|works| works.hold(point, ON_PAVING))
            || self.settled().is_some_and(|settled| settled.is_paved(point, ON_PAVING))
    }

    /// False only if none of those reaches into `rect`.
    pub fn may_be_paved(&self, rect: &Rect) -> bool {
        self.works()
            .is_some_and(|own| own.near(rect, 0.0).any(|own| own.may_reach(rect, ON_PAVING)))
            || self.settled().is_some_and(|settled| settled.may_reach(rect))
    }

    /// The grids that block some of `area`, which is in metres.
    pub fn no_go(&self, area: Area) -> impl Iterator<Item = NoGo<'_>> {
        self.rasters.no_go.iter().map(move |stencil| NoGo::new(stencil, &area, self.spacing))
    }

    pub fn has_water(&self) -> bool {
        self.facts.channels[Channel::Water as usize]
    }
}

/// Refuses more than the area of a square of `side` metres, or a strip over eight times as long.
fn check_area(area: &Area, side: Option<f64>, advice: &str) -> Result<()> {
    let [width, depth] = area.size();
    match side {
        Some(side) if width * depth > side * side || width.max(depth) > 8.0 * side => {
            Err(Error::limit(format!(
                "{:.0} × {:.0} km is past the limit of {:.0} km square, since every river in it \
                 must be worked out; {advice}",
                width / 1000.0,
                depth / 1000.0,
                side / 1000.0
            )))
        }
        _ => Ok(()),
    }
}
