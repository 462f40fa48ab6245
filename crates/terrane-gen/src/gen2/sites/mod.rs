//! Sites: at most one in each cell of a lattice, at the best place in a window of that cell.
//!
//! A site depends on the ground under its window, and on the sites of earlier kinds near it. So it
//! is the same whatever was asked for first.

mod kind;
mod search;
mod shape;
mod stage;

use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::{MAX_COORDINATE, Rect};
use terrane_base::jobs::{Steps, finish, is_sliced};

use self::kind::WIDEST_WINDOW;
use super::SmoothedSlopes;
use super::plans::cache::{Caps, PlanCache};
use super::stages::land::Land;
use super::units::Units;
use crate::game::Game;
use crate::kernels::near_lines::Crossings;
use crate::kernels::point::Point;
use crate::pipeline::{Pipeline, Setup};
use crate::samples::CHANNELS;
use crate::settlements::Site;
use crate::surface::Surface;

pub(super) use self::kind::Kind;
pub(super) use self::shape::Placed;
pub(super) use self::stage::WIDEST_BLUR;

/// In steps. With its sites any closer, one view would hold too many.
const LEAST_SPACING: f64 = 200.0;

/// Names a cell of a kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Key {
    pub kind: u8,
    pub cell: [i64; 2],
}

pub(super) struct Sites {
    /// The unique ones first.
    pub kinds: Vec<Kind>,
    /// For each of those.
    uniques: Vec<Option<Placed>>,
    pub warnings: Vec<String>,
    /// What they are laid on, with every channel.
    ground: Pipeline,
    surface: Surface,
    game: Arc<Game>,
    rasters: Arc<terrane_raster::Rasters>,
    pub land: Arc<Land>,
    pub units: Units,
    pub extent: Rect,
    /// In steps: that of the kind that reaches furthest.
    reach: i64,
    /// And about how far beyond some ground the plans are that decide its sites and roads.
    pub margin: i64,
    cells: PlanCache<Key, Option<Placed>>,
    /// Those whose middles are in each tile.
    tiles: PlanCache<[i64; 2], Vec<Placed>>,
}

pub(super) fn add(setup: &mut Setup) -> Result<()> {
    let (recipe, land) = (setup.inputs.recipe, setup.ground.find::<Land>().next());
    let Some(land) = land.filter(|_| !recipe.sites.is_empty()) else { return Ok(()) };
    let (units, mut kinds, mut warnings) = (land.plans.units, Vec::new(), Vec::new());
    for (index, own) in recipe.sites.iter().enumerate() {
        match own.unique || own.spacing >= LEAST_SPACING * recipe.spacing {
            true => kinds.push(Kind::new(setup, index, units.road_cell())),
            false => warnings.push(format!(
                "there are no sites of the kind `{}`, since they would be under {LEAST_SPACING} \
                 samples apart; give them a larger `spacing`",
                own.name
            )),
        }
    }
    kinds.sort_by_key(|kind| !kind.settings.unique);
    let (mut ground, cap) = (setup.ground.clone(), Caps::sharing(setup.inputs.plan_bytes).sites);
    ground.kept = [true; CHANNELS];
    let has_roads = kinds.iter().any(|kind| kind.settings.roads);
    let beyond = if has_roads { 1.1 * recipe.road_reach() } else { 0.5 * WIDEST_WINDOW };
    let mut sites = Sites {
        margin: units.steps(beyond as f32) + units.stray(),
        reach: kinds.iter().map(|kind| kind.reach).max().unwrap_or(0),
        kinds,
        uniques: Vec::new(),
        warnings,
        ground,
        surface: Surface::new(setup, Box::new(SmoothedSlopes)),
        game: Arc::clone(setup.inputs.game),
        rasters: Arc::clone(setup.inputs.rasters),
        land,
        units,
        extent: setup.inputs.extent.unwrap_or(Rect::ENDLESS),
        cells: PlanCache::new(cap),
        tiles: PlanCache::new(cap),
    };
    while let Some(kind) = sites.kinds.get(sites.uniques.len()).filter(|own| own.settings.unique) {
        let found = sites.find_unique(sites.uniques.len() as u8);
        if found.is_none() {
            sites.warnings.push(format!(
                "no place suits the unique site `{}`; ease its conditions, or raise its `spacing`",
                kind.settings.name
            ));
        }
        sites.uniques.push(found);
    }
    setup.add([sites])
}

impl Sites {
    pub fn kind(&self, key: Key) -> &Kind {
        &self.kinds[usize::from(key.kind)]
    }

    /// Looks in one window after another, the nearest first.
    fn find_unique(&self, number: u8) -> Option<Placed> {
        let (key, spacing) = (Key { kind: number, cell: [0; 2] }, self.units.spacing);
        let (kind, Rect { min, max }) = (self.kind(key), self.extent);
        let middle = [0, 1].map(|i| 0.5 * (min[i] + max[i]) as f64);
        let near = kind.settings.near.map_or(middle, |near| near.map(|c| c / spacing));
        self.land.plans.prepare(&Rect::around(&[near]).grown(self.margin));
        let rings = (kind.settings.spacing / WIDEST_WINDOW).round() as i64;
        let mut places = Vec::from_iter(Rect { min: [-rings; 2], max: [rings; 2] }.points());
        places.sort_by_key(|[x, z]| x * x + z * z);
        let farthest = (kind.settings.spacing / spacing).max(1.5 * kind.align as f64);
        places.into_iter().find_map(|place| {
            let corner = [0, 1].map(|i| near[i] + (place[i] as f64 - 0.5) * kind.window);
            finish(self.search(key, &kind.window_at(corner), near, farthest))
        })
    }

    /// The cells of a kind whose sites may lie in `rect`, each with the window that its site is in.
    pub fn windows(&self, number: u8, rect: Rect) -> impl Iterator<Item = (Key, Rect)> {
        let (kind, unique) =
            (&self.kinds[usize::from(number)], self.uniques.get(usize::from(number)));
        let only = unique.copied().flatten().map(|own| (own.key, Rect::at(own.middle)));
        let cells = unique.is_none().then(|| kind.cells_over(&rect)).into_iter().flatten();
        let windows =
            cells.filter_map(move |cell| Some((Key { kind: number, cell }, kind.window_of(cell)?)));
        only.into_iter().chain(windows).filter(move |(_, window)| window.shared(&rect).is_some())
    }

    pub fn get(&self, key: Key) -> Option<Placed> {
        if let Some(unique) = self.uniques.get(usize::from(key.kind)) {
            return unique.filter(|own| own.key == key);
        }
        *self.cells.get(key, || finish(self.make(key)))
    }

    /// Like `get`, but it can pause.
    pub fn find(&self, key: Key) -> Steps<'_, Option<Placed>> {
        Box::pin(async move {
            match self.kind(key).settings.unique {
                true => self.get(key),
                false => *self.cells.get_in_steps(key, || self.make(key)).await,
            }
        })
    }

    async fn make(&self, key: Key) -> (Option<Placed>, usize) {
        let (kind, bytes) = (self.kind(key), size_of::<Option<Placed>>());
        let Some(window) = kind.window_of(key.cell) else { return (None, bytes) };
        let draws = kind.seed_of(key.cell).with(1).unit_pair();
        let wanted = [0, 1].map(|i| window.min[i] as f64 + draws[i] * window.cells()[i] as f64);
        (self.search(key, &window, wanted, f64::MAX).await, bytes)
    }

    /// In work that can pause, finds those that `within` would.
    async fn plan_within(&self, number: u8, rect: Rect) {
        if is_sliced() {
            for (key, _) in Vec::from_iter(self.windows(number, rect)) {
                self.find(key).await;
            }
        }
    }

    /// And those that `visit` would.
    pub async fn plan(&self, samples: Crossings<'_>, margin: i64) {
        if !is_sliced() {
            return;
        }
        for tile in Vec::from_iter(samples.tiles(self.units.index_side(), self.reach + margin)) {
            for number in 0..if self.tiles.has(tile) { 0 } else { self.kinds.len() as u8 } {
                self.plan_within(number, self.units.index_rect(tile)).await;
            }
        }
    }

    /// Those of a kind whose middles are in `rect`.
    pub fn within(&self, number: u8, rect: Rect) -> impl Iterator<Item = Placed> {
        let found = self.windows(number, rect).filter_map(|(key, _)| self.get(key));
        found.filter(move |own| rect.contains(own.middle))
    }

    /// Visits those whose shoulders may come within `margin` steps of some samples. Their order is
    /// the same for any samples.
    pub fn visit(&self, samples: Crossings, margin: i64, mut visit: impl FnMut(&Kind, &Placed)) {
        for tile in samples.tiles(self.units.index_side(), self.reach + margin) {
            let sites = self.tiles.get(tile, || {
                let (rect, kinds) = (self.units.index_rect(tile), 0..self.kinds.len() as u8);
                let sites = Vec::from_iter(kinds.flat_map(|number| self.within(number, rect)));
                let bytes = size_of::<Placed>() * sites.capacity();
                (sites, bytes)
            });
            for site in &*sites {
                let kind = self.kind(site.key);
                if samples.is_near(&Rect::at(site.middle), kind.reach + margin) {
                    visit(kind, site);
                }
            }
        }
    }

    /// From a site's middle to a point that is given in steps, in metres.
    #[inline]
    pub fn offset(&self, site: &Placed, point: Point) -> [f32; 2] {
        [0, 1].map(|i| ((point[i] - site.middle[i] as f64) * self.units.spacing) as f32)
    }

    /// Whether `holds` is true of some site that reaches a point, and of the offset from it.
    pub fn any_at(&self, point: Point, holds: impl Fn(&Kind, &Placed, [f32; 2]) -> bool) -> bool {
        let ([x, z], mut is_any) = (point.map(|c| [c as i64]), false);
        self.visit(Crossings([&x, &z]), 2, |kind, site| {
            is_any |= holds(kind, site, self.offset(site, point));
        });
        is_any
    }

    /// Whether a point is in a no-go area, or within `margin` metres of the recipe's own pads and
    /// roads.
    pub fn is_taken(&self, point: Point, margin: f32) -> bool {
        self.rasters.is_no_go(point)
            || self.surface.works.as_ref().is_some_and(|works| works.hold(point, margin))
    }

    pub fn id(&self, key: Key) -> String {
        format!("s{:08x}_{}_{}", self.kind(key).tag, key.cell[0], key.cell[1])
    }

    /// Undoes `id`.
    pub fn key(&self, id: &str) -> Option<Key> {
        let (tag, cell) = id.strip_prefix('s')?.split_once('_')?;
        let (tag, (column, row)) = (u32::from_str_radix(tag, 16).ok()?, cell.split_once('_')?);
        let cell = [column.parse::<i32>().ok()?.into(), row.parse::<i32>().ok()?.into()];
        let key = Key { kind: self.kinds.iter().position(|own| own.tag == tag)? as u8, cell };
        let last = MAX_COORDINATE / self.kind(key).settings.spacing + 1.0;
        cell.iter().all(|&line| line.abs() as f64 <= last).then_some(key)
    }

    /// In metres.
    pub fn position(&self, site: &Placed) -> [f64; 3] {
        let [x, z] = site.point().map(|c| c * self.units.spacing);
        [x, site.height(self.kind(site.key), [0.0; 2]).into(), z]
    }

    pub fn describe(&self, site: &Placed) -> Site {
        let ([east, south], settings) = (site.facing.map(f64::from), &self.kind(site.key).settings);
        Site {
            id: self.id(site.key),
            kind: settings.name.clone(),
            position: self.position(site),
            radius: settings.radius,
            heading: (libm::atan2(east, -south).to_degrees() + 360.0) % 360.0,
            seed: (site.seed.0 >> 32) as u32,
        }
    }

    pub fn bytes(&self) -> usize {
        self.cells.bytes() + self.tiles.bytes()
    }
}
