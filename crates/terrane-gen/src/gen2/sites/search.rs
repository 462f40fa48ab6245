//! Finds the best place for a site in a window: a coarse look at all of it, and then a close one at
//! the few places that score highest.

use terrane_base::grid::Rect;
use terrane_base::jobs::{lanes, pause};
use terrane_base::noise::hash::Seed;
use terrane_recipe::SiteKind;

use super::kind::Kind;
use super::shape::Placed;
use super::{Key, Sites};
use crate::gen2::buffers::Buffers;
use crate::gen2::network::length;
use crate::gen2::stages::waterside::Waterside;
use crate::generator::View;
use crate::habitat::Habitat;
use crate::kernels::point::distance;
use crate::samples::{Channel, FREEBOARD};

/// The most places in one window that get a close look.
const TRIES: usize = 8;
/// In metres: the most between the samples of a close look.
const CLOSE: f64 = 14.0;

impl Sites {
    /// Places nearer to `wanted` score higher, and none is further than `farthest`. All are in steps.
    pub(super) async fn search(
        &self,
        key: Key,
        window: &Rect,
        wanted: [f64; 2],
        farthest: f64,
    ) -> Option<Placed> {
        let (kind, mut tried) = (self.kind(key), Vec::new());
        let plans = &self.land.plans;
        if window.shared(&self.extent.grown(-kind.reach)).is_none()
            || !kind.conditions.wades && plans.is_open_sea(window).await
        {
            return None;
        }
        plans.plan_over(&window.grown(kind.stride.max(kind.reach))).await;
        pause().await;
        for middle in Buffers::with(|buffers| {
            self.rank(kind, window, (wanted, kind.seed_of(key.cell)), buffers)
        }) {
            let point = middle.map(|c| c as f64);
            if distance(point, wanted) <= farthest
                && tried.iter().all(|&other| distance(other, point) > 1.5 * kind.stride as f64)
                && self.has_room(key, middle).await
            {
                pause().await;
                tried.push(point);
                let found = Buffers::with(|buffers| self.level(key, middle, buffers));
                if found.is_some() || tried.len() == TRIES {
                    return found;
                }
            }
        }
        None
    }

    /// The places whose middles suit a kind, with the best first.
    fn rank(
        &self,
        kind: &Kind,
        window: &Rect,
        (wanted, seed): ([f64; 2], Seed),
        Buffers { axes, scratch, samples, shading }: &mut Buffers,
    ) -> Vec<[i64; 2]> {
        let (stride, spacing, simd) = (kind.stride, self.units.spacing, self.ground.simd);
        let inside = self.extent.grown(-kind.reach);
        let last = window.cells().map(|steps| steps / stride);
        let count = last.map(|last| last as usize + 3);
        axes.lay_out(window.min.map(|c| c - stride), stride, count, &self.extent, lanes(simd));
        let (grid, rows) = (axes.grid(), 1..count[1] - 1);
        self.ground.fill(grid, scratch, samples);
        shading.find_normals(simd, grid, rows.clone(), spacing, &samples.heights);
        shading.materials.reset(grid.len());
        if !kind.conditions.materials.is_empty() {
            self.surface.shade(&View { grid, stride, rows, samples }, scratch, shading);
        }
        // The distance from water is rough that far out, so a close look has the last word.
        let dry = if kind.conditions.wades { -1.0 } else { kind.settings.radius.min(400.0) as f32 };
        let score = |place: [i64; 2]| {
            let at = (place[1] as usize + 1) * grid.pitch() + place[0] as usize + 1;
            let middle = [0, 1].map(|i| window.min[i] + place[i] * stride);
            let is_open = samples.channels[Channel::WaterDistance as usize][at] > dry
                && inside.contains(middle);
            let (steps, up) = (is_open.then(|| middle.map(|c| c as f64))?, shading.normals[1][at]);
            let (ground, [x, z]) = (
                Habitat::at(samples, &shading.materials, at, up.into()),
                steps.map(|c| c * spacing),
            );
            let fit = Some(kind.conditions.fit([x, z], &ground)).filter(|&fit| fit > 0.0)?;
            let own = f64::from(self.game.score_site(&kind.settings.name, [x, ground.height, z]));
            let (far, [luck, _]) = (
                distance(steps, wanted) / kind.window.max(1.0),
                seed.with(place[0] as u64).with(place[1] as u64).unit_pair(),
            );
            let costs = (1.0 + 12.0 * far * far) * (1.0 + 60.0 * f64::from(1.0 - up));
            (own > 0.0).then_some((fit * own * (1.0 + 0.5 * luck) / costs, middle))
        };
        let mut places = Vec::from_iter(Rect { min: [0; 2], max: last }.points().filter_map(score));
        places.sort_by(|a, b| b.0.total_cmp(&a.0));
        places.into_iter().map(|(_, middle)| middle).collect()
    }

    /// Whether a place is clear of the sites of earlier kinds.
    async fn has_room(&self, key: Key, middle: [i64; 2]) -> bool {
        let (kind, spot) = (self.kind(key), Rect::at(middle));
        for number in 0..key.kind {
            let other = &self.kinds[usize::from(number)];
            let apart = kind.settings.apart.max(other.settings.apart) / self.units.spacing;
            let least = kind.reach + other.reach + apart as i64;
            self.plan_within(number, spot.grown(least)).await;
            let mut near = self.within(number, spot.grown(least));
            if near.any(|own| distance(own.point(), middle.map(|c| c as f64)) < least as f64) {
                return false;
            }
        }
        true
    }

    /// The site at a place, unless its ground is wet, rough or taken.
    fn level(&self, key: Key, middle: [i64; 2], buffers: &mut Buffers) -> Option<Placed> {
        let (kind, Buffers { axes, scratch, samples, .. }) = (self.kind(key), buffers);
        let (spacing, rim) = (self.units.spacing, SiteKind::RIM * kind.settings.radius);
        let stride = (((0.25 * rim).min(CLOSE) / spacing) as i64).max(1);
        let (metres, half) = (stride as f64 * spacing, (rim / spacing) as i64 / stride + 1);
        let (first, count) = (middle.map(|c| c - half * stride), 2 * half as usize + 1);
        axes.lay_out(first, stride, [count; 2], &self.extent, lanes(self.ground.simd));
        self.ground.fill(axes.grid(), scratch, samples);
        let index =
            |[x, z]: [i64; 2]| (z + half) as usize * axes.grid().pitch() + (x + half) as usize;
        let disc = Rect { min: [-half; 2], max: [half; 2] }.points();
        let disc = Vec::from_iter(disc.filter(|[x, z]| x * x + z * z <= half * half));
        let offset = |place: [i64; 2]| place.map(|c| (c as f64 * metres) as f32);

        // Water between the samples is at most this far from one.
        let (between, mut floor) = (0.75 * metres as f32, f32::MIN);
        let is_clear = Waterside::with(&self.units, scratch, |water, _| {
            let bank = Waterside::held(&self.units) + between;
            water.to_river(index([0; 2])) > bank.max(0.3 * rim as f32).min(self.units.river_reach())
                && disc.iter().all(|&place| {
                    let (at, (gap, beside)) = (index(place), water.to_water(index(place)));
                    let (height, level) = (samples.heights[at], samples.water_level(at));
                    let level = if kind.conditions.wades && gap < 0.0 { beside } else { level };
                    floor = floor.max(level + FREEBOARD);
                    let point = [0, 1].map(|i| (middle[i] + place[i] * stride) as f64);
                    (kind.conditions.wades || gap > bank && height > level)
                        && !self.is_taken(point, between)
                })
        });
        is_clear.then_some(())?;

        // The plane of least squares.
        let (mut total, mut moments, mut squares) = (0.0, [0.0; 2], 0.0);
        let base = samples.heights[index([0; 2])];
        for &place in &disc {
            let ([x, z], height) = (offset(place), samples.heights[index(place)] - base);
            (total, squares) = (total + height, squares + x * x);
            moments = [moments[0] + x * height, moments[1] + z * height];
        }
        let (mean, falls) = (base + total / disc.len() as f32, moments.map(|own| -own / squares));
        let seed = kind.seed_of(key.cell);
        let draws = |number: u64| {
            seed.named("outline").with(number).unit_pair().map(|c| 2.0 * c as f32 - 1.0)
        };
        let ([a, b], [c, d]) = (draws(0), draws(1));
        let way = if length(falls) > 0.003 { falls } else { draws(2) };
        let site = Placed {
            key,
            middle,
            level: mean.max(floor),
            floor,
            slope: length(falls).min(kind.steepest_terraces()),
            facing: way.map(|c| c / length(way)),
            seed,
            waves: [a, b, c, d],
        };
        let steepest = libm::tan(kind.settings.slopes[1].min(89.0).to_radians()) as f32;
        let deepest = 2.0 + 1.2 * steepest * rim as f32;
        let is_near = |&place: &[i64; 2]| {
            let ground = samples.heights[index(place)].max(floor);
            (ground - site.terrace(kind, offset(place))).abs() < deepest
        };
        (length(falls) <= steepest && disc.iter().all(is_near)).then_some(site)
    }
}
