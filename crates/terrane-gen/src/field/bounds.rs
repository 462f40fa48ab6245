//! Conservative bounds on the height over a rectangle, far cheaper than sampling all of it.

use terrane_base::grid::{Axes, Rect};
use terrane_base::jobs::lanes;
use terrane_base::noise::Noise;

use super::landforms::Landforms;
use super::{Field, FieldScratch};

/// Samples along each side: one vector on most processors.
const PROBES: usize = 8;

impl Field {
    /// Samples spread over `rect`, and how far along an axis any point of it is from the nearest.
    fn probes(&self, rect: &Rect) -> (Axes, f64) {
        let stride = rect.cells()[0].max(rect.cells()[1]) / PROBES as i64 + 1;
        let (mut axes, first) = (Axes::default(), rect.min.map(|c| c + stride / 2));
        axes.lay_out(first, stride, [PROBES; 2], rect, lanes(self.level));
        (axes, (stride / 2) as f64)
    }

    /// Every biome that may have weight in `rect`, sorted.
    pub fn biomes_reaching(&self, rect: &Rect, scratch: &mut FieldScratch) -> Vec<usize> {
        if !self.rasters.biome_paint.is_empty() {
            return (0..self.biomes.len()).collect();
        }
        let ((axes, reach), altitude) = (self.probes(rect), |point| self.altitude(point));
        self.biome_map.reaching(
            self.level,
            rect,
            axes.grid(),
            reach,
            &altitude,
            &mut scratch.biomes,
        )
    }

    /// No sample in `rect` is lower than the first or higher than the second.
    pub fn height_bounds(&self, rect: &Rect, scratch: &mut FieldScratch) -> [f64; 2] {
        let ((axes, reach), reaching) = (self.probes(rect), self.biomes_reaching(rect, scratch));
        let grid = axes.grid();
        let FieldScratch { noise, layer, .. } = scratch;
        let mut sum = |base: [f64; 2], layers: &[Noise]| {
            layers.iter().fold(base, |[low, high], source| {
                let bounds = source.bounds(self.level, grid, reach, noise, layer.sized(grid.len()));
                [low + bounds[0], high + bounds[1]]
            })
        };
        let shared = sum([0.0; 2], &self.layers);
        let site = self
            .rasters
            .footprint
            .filter(|site| {
                rect.grown(site.blend.unwrap_or(0.0) as i64 + 1).shared(&site.rect).is_some()
            })
            .map(|site| {
                let elevation = self
                    .rasters
                    .elevation
                    .as_ref()
                    .map(|elevation| elevation.height_bounds(rect).map(f64::from));
                (site.blend.is_some(), sum(elevation.unwrap_or_default(), &self.site_layers))
            });
        // A blend lies between its lowest and its highest biome.
        let reliefs = reaching
            .into_iter()
            .map(|index| &self.biomes[index])
            .map(|biome| sum([biome.height.into(); 2], &biome.layers));
        let relief =
            reliefs.fold([f64::MAX, f64::MIN], |all, one| [all[0].min(one[0]), all[1].max(one[1])]);
        let [low, high] = [shared[0] + relief[0], shared[1] + relief[1]];
        let mut bounds = match site {
            Some((false, own)) => [low + own[0], high + own[1]],
            _ => [low, high],
        };
        bounds = self.curve.iter().fold(bounds, |bounds, curve| curve.bounds(bounds));
        bounds = self.continents.iter().fold(bounds, |bounds, own| own.bounds(bounds));
        bounds = self.falloffs.iter().fold(bounds, |bounds, own| own.bounds(rect, bounds));
        let Landforms { gullies, terraces, dunes, sea, .. } = &self.landforms;
        let changes = (self.eroded.iter().map(|changes| changes.bounds(rect)))
            .chain(gullies.iter().map(|gullies| gullies.changes))
            .chain(terraces.iter().map(|own| [-own.step, own.step].map(f64::from)))
            .chain(dunes.iter().map(|own| [0.0, 1.01 * f64::from(own.height)]));
        bounds = changes.fold(bounds, |[low, high], [down, up]| [low + down, high + up]);
        if let Some((true, own)) = site {
            bounds = [bounds[0].min(own[0]), bounds[1].max(own[1])];
        }
        bounds = sea.map_or(bounds, |sea| bounds.map(|end| sea.ease(end as f32).into()));
        bounds = self.drainage.iter().fold(bounds, |bounds, own| own.bounds(rect, bounds));
        let [low, high] = self.works.iter().fold(bounds, |bounds, work| work.bounds(rect, bounds));
        let rounding = 1e-3 + 1e-4 * low.abs().max(high.abs());
        [low - rounding, high + rounding]
    }
}
