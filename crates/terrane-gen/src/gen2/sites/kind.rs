//! A kind of site, and the cells that each hold at most one.

use terrane_base::grid::Rect;
use terrane_base::noise::hash::Seed;
use terrane_raster::Stamp;
use terrane_recipe::{SiteKind, kind_tag};

use crate::habitat::Conditions;
use crate::pipeline::Setup;
use crate::surface::Paving;

/// The least share of the spacing that lies between two windows.
const GAP: f64 = 0.3;
/// In metres. A wider window would need more plans than one site is worth.
pub(super) const WIDEST_WINDOW: f64 = 2400.0;
/// Places that are tried along the side of a window, at most, without roads and with them. A village that
/// is missed leaves a gap in those.
const MOST_TRIED: [f64; 2] = [14.0, 36.0];

pub(in crate::gen2) struct Kind {
    pub settings: SiteKind,
    pub tag: u32,
    pub(super) seed: Seed,
    pub(super) conditions: Conditions,
    pub(super) paving: Paving,
    pub(super) stamp: Option<Stamp>,
    /// In steps, like the rest: the side of a cell, and of the window in it where a site may lie.
    side: f64,
    gap: f64,
    pub(super) window: f64,
    /// Between the places that are tried.
    pub(super) stride: i64,
    /// A site's middle is on a multiple of this, so that roads can start there.
    pub(super) align: i64,
    /// From a site's middle to the end of its shoulder.
    pub reach: i64,
}

impl Kind {
    /// `road_cell` is the steps between the nodes that roads are routed over.
    pub(super) fn new(setup: &Setup, index: usize, road_cell: i64) -> Self {
        let (settings, spacing) = (&setup.inputs.recipe.sites[index], setup.spacing());
        let gap = (2.0 * settings.reach() + settings.apart).max(GAP * settings.spacing);
        let window = if settings.unique { 2.0 * settings.spacing } else { settings.spacing - gap };
        let window = window.min(WIDEST_WINDOW);
        let stride = (window / MOST_TRIED[usize::from(settings.roads)])
            .max(settings.radius.min(0.25 * window))
            / spacing;
        let align = if settings.roads { road_cell } else { 1 };
        let biomes = Vec::from_iter(setup.biomes.iter().map(|own| own.name.clone()));
        Self {
            tag: kind_tag(&settings.name),
            seed: setup.seed.named("site").named(&settings.name),
            conditions: Conditions::new(
                &settings.conditions(),
                &biomes,
                setup.materials,
                setup.inputs.game,
            ),
            paving: Paving::new(setup, settings.material.as_deref(), settings.colour),
            stamp: setup.inputs.rasters.stamps.get(index).cloned().flatten(),
            side: settings.spacing / spacing,
            gap: gap / spacing,
            window: window / spacing,
            stride: ((stride / align as f64).round() as i64).max(1) * align,
            align,
            reach: (settings.reach() / spacing) as i64 + 1,
            settings: settings.clone(),
        }
    }

    /// Odd rows are half a cell further east, so that no square lattice shows.
    fn shift(row: i64) -> [f64; 2] {
        [if row & 1 == 0 { -0.5 } else { 0.0 }, -0.5]
    }

    /// The cells that hold some of `rect`, row by row.
    pub(super) fn cells_over(&self, rect: &Rect) -> impl Iterator<Item = [i64; 2]> + use<> {
        let (side, rect) = (self.side, rect.grown(self.align));
        let lines = move |row: i64, axis: usize| {
            let line = |step: i64| (step as f64 / side - Self::shift(row)[axis]).floor() as i64;
            line(rect.min[axis])..=line(rect.max[axis])
        };
        lines(0, 1).flat_map(move |row| lines(row, 0).map(move |column| [column, row]))
    }

    pub(super) fn seed_of(&self, [column, row]: [i64; 2]) -> Seed {
        self.seed.with(column as u64).with(row as u64)
    }

    /// The places that a cell's site may take; `None` if `share` leaves it without one.
    pub(super) fn window_of(&self, cell: [i64; 2]) -> Option<Rect> {
        let seed = self.seed_of(cell);
        (seed.with(0).unit_pair()[0] < self.settings.share).then(|| {
            let (free, draws) = (self.side - self.gap - self.window, seed.unit_pair());
            self.window_at([0, 1].map(|i| {
                (cell[i] as f64 + Self::shift(cell[1])[i]) * self.side
                    + 0.5 * self.gap
                    + draws[i] * free
            }))
        })
    }

    pub(super) fn window_at(&self, corner: [f64; 2]) -> Rect {
        let min = corner.map(|c| (c / self.align as f64).ceil() as i64 * self.align);
        let strides = |i: usize| ((corner[i] + self.window) as i64 - min[i]).max(0) / self.stride;
        Rect { min, max: [0, 1].map(|i| min[i] + strides(i) * self.stride) }
    }
}
