//! Which centres reach a box, and which of their borders cross it.
//!
//! A centre is left out only where its weight is exactly 0, and a border only where its factor is
//! exactly 1. So weights do not depend on how samples are grouped.

use std::ops::Range;

use glam::DVec2;

use super::cells::{Altitude, Cells, Centre};
use crate::generator::NearBiome;

/// Of the blend width. Far more than the rounding of a `Border`, even at the narrowest blend.
const MARGIN: f64 = 0.01;

/// A box, in lattice steps.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub middle: [f64; 2],
    pub half: [f64; 2],
}

impl Span {
    pub fn between([xs, zs]: [[f64; 2]; 2]) -> Self {
        let ends = [xs, zs];
        Self {
            middle: ends.map(|[low, high]| (low + high) / 2.0),
            half: ends.map(|[low, high]| (high - low) / 2.0),
        }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { half: self.half.map(|half| half + margin), ..self }
    }

    pub fn holds(&self, other: &Self) -> bool {
        (0..2).all(|i| (other.middle[i] - self.middle[i]).abs() + other.half[i] <= self.half[i])
    }
}

/// The blend across one bisector: 1 on the centre's side, 0 on the other, linear between.
#[derive(Clone, Copy, Default)]
pub(super) struct Border {
    pub at_site: f32,
    pub fall: [f32; 2],
}

impl Border {
    /// Bounds on its value in a box, before that is clamped.
    #[inline]
    fn range(&self, centre: [f64; 2], &Span { middle, half }: &Span) -> [f64; 2] {
        let [east, south] = [f64::from(self.fall[0]), f64::from(self.fall[1])];
        let at_middle = f64::from(self.at_site)
            - east * (middle[0] - centre[0])
            - south * (middle[1] - centre[1]);
        let swing = east.abs() * half[0] + south.abs() * half[1] + MARGIN;
        [at_middle - swing, at_middle + swing]
    }
}

/// A centre that reaches a box, and the borders that weaken it there.
pub(super) struct Region {
    /// In lattice steps.
    pub centre: [f64; 2],
    pub biome: usize,
    pub borders: Range<usize>,
}

#[derive(Default)]
pub(super) struct Survey {
    /// By biome, and then as `Cells::around` lists them, so that sums are always taken in one order.
    pub regions: Vec<Region>,
    pub borders: Vec<Border>,
    nearby: Vec<Centre>,
    /// Where those lie from the middle of the box, along x and along z.
    offsets: [Vec<f64>; 2],
    /// The least and the greatest value in the box of one centre's border with each.
    ranges: Vec<[f64; 2]>,
}

impl Survey {
    /// `blend` is in lattice steps.
    #[inline(always)]
    pub fn find(
        &mut self,
        cells: &Cells,
        blend: f64,
        Span { middle, half }: Span,
        altitude: Altitude,
    ) {
        let offset =
            |centre: &Centre| [centre.position[0] - middle[0], centre.position[1] - middle[1]];
        let Self { regions, borders, nearby, offsets: [xs, zs], ranges } = self;
        // A centre has weight only within one blend of the nearest, and is weakened only by centres
        // within one more.
        let least = cells
            .around(middle, 0.5 * cells.cell)
            .map(|own| squared(offset(&own)))
            .fold(f64::MAX, f64::min);
        let weight_reach = least.sqrt() + 2.0 * squared(half).sqrt() + 1.02 * blend;
        let reach = weight_reach + 1.02 * blend;
        nearby.clear();
        cells.around(middle, reach).for_each(|centre| {
            nearby.extend((squared(offset(&centre)) <= reach * reach).then_some(centre));
        });
        for (axis, offsets) in [&mut *xs, &mut *zs].into_iter().enumerate() {
            offsets.clear();
            offsets.extend(nearby.iter().map(|centre| offset(centre)[axis]));
        }
        ranges.resize(nearby.len(), [0.0; 2]);
        regions.clear();
        borders.clear();
        let nearest = nearby.iter().map(offset).min_by(|a, b| squared(*a).total_cmp(&squared(*b)));
        for centre in &*nearby {
            let own = offset(centre);
            // With itself it is not a number, which passes no test.
            let range = |other: [f64; 2]| {
                let towards = [other[0] - own[0], other[1] - own[1]];
                let scale = 1.0 / (squared(towards).sqrt() * blend);
                let at_middle = 0.5 + 0.5 * (squared(other) - squared(own)) * scale;
                let swing =
                    (towards[0].abs() * half[0] + towards[1].abs() * half[1]) * scale + MARGIN;
                [at_middle - swing, at_middle + swing]
            };
            // Most that are shut out are shut out by the nearest.
            if squared(own) > weight_reach * weight_reach
                || nearest.is_some_and(|other| range(other)[1] <= 0.0)
            {
                continue;
            }
            let mut is_shut_out = false;
            for (out, (&x, &z)) in ranges.iter_mut().zip(xs.iter().zip(&*zs)) {
                *out = range([x, z]);
                is_shut_out |= out[1] <= 0.0;
            }
            if is_shut_out {
                continue;
            }
            let first = borders.len();
            for (other, _) in nearby.iter().zip(&*ranges).filter(|(_, range)| range[0] < 1.0) {
                let towards = [
                    other.position[0] - centre.position[0],
                    other.position[1] - centre.position[1],
                ];
                let gap = squared(towards).sqrt();
                borders.push(Border {
                    at_site: (0.5 + gap / (2.0 * blend)) as f32,
                    fall: [
                        (towards[0] / (gap * blend)) as f32,
                        (towards[1] / (gap * blend)) as f32,
                    ],
                });
            }
            let biome = cells.biome(centre, altitude);
            regions.push(Region { centre: centre.position, biome, borders: first..borders.len() });
        }
        regions.sort_by_key(|region| region.biome);
    }

    /// The same from the survey of a box around this one, which is far less work.
    pub fn narrow(&mut self, wide: &Self, span: Span) {
        self.regions.clear();
        self.borders.resize(wide.borders.len(), Border::default());
        'regions: for &Region { centre, biome, ref borders } in &wide.regions {
            let (kept, mut count) = (&mut self.borders[borders.clone()], 0);
            for &border in &wide.borders[borders.clone()] {
                let [least, most] = border.range(centre, &span);
                if most <= 0.0 {
                    continue 'regions;
                }
                kept[count] = border;
                count += usize::from(least < 1.0);
            }
            self.regions.push(Region {
                centre,
                biome,
                borders: borders.start..borders.start + count,
            });
        }
    }

    /// The biomes in the box that it was made for, from bounds on each centre's weight.
    pub fn draws(&self, span: Span) -> Vec<NearBiome> {
        /// Covers the rounding of weights.
        const SLACK: f64 = 1e-3;
        let weight = |region: &Region| {
            self.borders[region.borders.clone()].iter().fold(DVec2::ONE, |weight, border| {
                let t =
                    DVec2::from(border.range(region.centre, &span)).clamp(DVec2::ZERO, DVec2::ONE);
                weight * t * t * t * ((t * 6.0 - 15.0) * t + 10.0)
            })
        };
        let groups = self.regions.chunk_by(|a, b| a.biome == b.biome);
        let weights = Vec::from_iter(
            groups.map(|group| (group[0].biome, group.iter().map(weight).sum::<DVec2>())),
        );
        // The least and the greatest share of the weight that lies before a place in the list.
        let share = |place: usize| {
            let [before, after] = [&weights[..place], &weights[place..]]
                .map(|part| part.iter().map(|own| own.1).sum::<DVec2>());
            [before.x / (before.x + after.y + 1e-30), 1.0 - after.x / (after.x + before.y + 1e-30)]
        };
        let near = |(place, &(biome, _)): (usize, &(usize, DVec2))| NearBiome {
            biome,
            draws: [share(place)[0] - SLACK, share(place + 1)[1] + SLACK],
        };
        weights.iter().enumerate().map(near).collect()
    }
}

#[inline(always)]
fn squared([x, z]: [f64; 2]) -> f64 {
    x * x + z * z
}
