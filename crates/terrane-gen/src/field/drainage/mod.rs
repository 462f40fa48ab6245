//! What needs all of a bounded world at once: simulated erosion, lakes and rivers.

mod lakes;
mod priority_flood;
mod rivers;
mod stream_power;

use fearless_simd::Level;
use terrane_base::Result;
use terrane_base::grid::{Grid, Plane, Rect};
use terrane_base::jobs::vectorised;
use terrane_base::noise::hash::Seed;
use terrane_recipe::Water;

use self::lakes::Lakes;
use self::rivers::{BANK, Basin, DEEPEST, Rivers};
use super::coarse::{Coarse, Frame};
use super::corridor::{Measures, coverage};
use super::ramp::{greater, unit};

pub(super) use self::stream_power::Eroder;

const HECTARE: f64 = 10_000.0;

/// A point on the middle of a river. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RiverPoint {
    /// On the water's surface.
    pub position: [f64; 3],
    /// From bank to bank.
    pub width: f64,
}

/// The lakes and rivers of a world.
pub(super) struct Drainage {
    lakes: Lakes,
    rivers: Option<Rivers>,
    /// From 0 on ridges to about 0.6 where rain gathers.
    damp: Coarse,
}

impl Drainage {
    /// `ground` has a height for each node of `frame`.
    pub fn new(
        settings: &Water,
        frame: Frame,
        ground: &[f32],
        (sea, spacing, seed): (f32, f64, Seed),
    ) -> Result<Self> {
        let cell = frame.cell as f64 * spacing;
        let nodes = |hectares: f64| (hectares * HECTARE / (cell * cell)).ceil();
        let flow = priority_flood::flood(ground, frame.size, sea);
        let fewest = settings.lakes.map_or(usize::MAX, |hectares| nodes(hectares) as usize);
        let lakes = Lakes::find(frame, cell as f32, ground, &flow.filled(ground), fewest);
        let catchments = flow.catchments();
        let basin = Basin {
            frame,
            spacing,
            ground,
            flow: &flow,
            catchments: &catchments,
            lakes: &lakes,
            sea,
        };
        let rivers = settings
            .rivers
            .map(|hectares| {
                basin.rivers((nodes(hectares) as u32).max(4), settings.river_width, seed)
            })
            .transpose()?;
        let damp = |&count: &u32| {
            let hectares = count as f32 * (cell * cell / HECTARE) as f32;
            0.7 * hectares / (hectares + 1.5)
        };
        Ok(Self { damp: Coarse::new(frame, catchments.iter().map(damp).collect()), lakes, rivers })
    }

    pub fn apply(
        &self,
        on: (Level, Grid),
        (near, plane): (&mut Measures, &mut Plane),
        [heights, water, wetness]: [&mut [f32]; 3],
    ) {
        let damp = plane.filled(on.1.len(), 0.0);
        self.damp.add_to(on.1, damp);
        wetness
            .iter_mut()
            .zip(&*damp)
            .for_each(|(wetness, &damp)| *wetness = greater(*wetness, damp));
        self.lakes.flood(on.1, [heights, water, wetness]);
        if let Some(rivers) = &self.rivers
            && rivers.corridor.measure(on, rivers.reach, near)
        {
            vectorised!(on.0, rivers.carve(near, heights, water, wetness));
        }
    }

    /// Colours the ground of rivers that are too narrow for samples `blur` metres apart to show.
    pub fn tint(
        &self,
        on: (Level, Grid),
        blur: f32,
        colour: [u8; 3],
        near: &mut Measures,
        colours: &mut [u32],
    ) {
        if !self.rivers.as_ref().is_some_and(|rivers| rivers.corridor.measure(on, blur, near)) {
            return;
        }
        let inputs = near.edges.iter().zip(&*near.half_widths);
        for (packed, (&edge, &half_width)) in colours.iter_mut().zip(inputs) {
            if edge < blur {
                let share = coverage(edge, half_width, blur) * unit(blur / half_width - 0.7);
                *packed = super::shading::tinted(*packed, colour, share);
            }
        }
    }

    pub fn bounds(&self, rect: &Rect, [low, high]: [f64; 2]) -> [f64; 2] {
        let high = high.max(self.lakes.highest_bank(rect).into());
        let levels = self
            .rivers
            .as_ref()
            .and_then(|rivers| rivers.corridor.level_bounds(rect, rivers.reach));
        levels.map_or([low, high], |levels| {
            [low.min(levels[0] - f64::from(DEEPEST)), high.max(levels[1] + f64::from(BANK))]
        })
    }

    /// Whether a point, given in steps, is in a river or on its banks.
    pub fn is_river(&self, point: [f64; 2]) -> bool {
        self.rivers
            .as_ref()
            .is_some_and(|rivers| rivers.corridor.edge_at(point, rivers.reach) < rivers.reach)
    }

    pub fn lake_count(&self) -> usize {
        self.lakes.count
    }

    /// Each from its source, or from a lake, to where it joins other water or leaves the world.
    pub fn rivers(&self, spacing: f64) -> Vec<Vec<RiverPoint>> {
        let segments = self.rivers.as_ref().map_or(&[][..], |rivers| rivers.corridor.segments());
        let stems = segments.chunk_by(|a, b| a[1] == b[0]).map(|stem| {
            let nodes = [stem[0][0]].into_iter().chain(stem.iter().map(|segment| segment[1]));
            nodes.map(|node| RiverPoint {
                position: [node.at[0] * spacing, node.level.into(), node.at[1] * spacing],
                width: 2.0 * f64::from(node.half_width),
            })
        });
        stems.map(Iterator::collect).collect()
    }
}
