//! Loose pixels in flight, in fixed point so that every machine agrees.

use serde::{Deserialize, Serialize};

use super::brush::Brush;
use super::edit::MAX_SPEED;
use super::flow::Flow;
use super::frame::{dot, normalised, subtract};
use super::ground::Ground;
use super::tile::Tile;
use super::{Phase, Pixel, Shape};
use crate::grid::bits::BIT_SIDE;
use crate::noise::hash::Seed;

/// Fixed-point units in a pixel.
const ONE: i32 = 256;
/// In 256ths of a pixel a step, each step.
const GRAVITY: i32 = 32;
const TOP_SPEED: i32 = MAX_SPEED as i32 * ONE;
/// Past this many in flight, blasts and gusts lift no more.
const MAX_GRAINS: usize = 1 << 18;

pub(super) fn to_fixed(speed: f64) -> i32 {
    ((speed * f64::from(ONE)).round() as i32).clamp(-TOP_SPEED, TOP_SPEED)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Grain {
    position: [i32; 2],
    velocity: [i32; 2],
    material: u8,
    colour: [u8; 4],
}

fn pixel_of(position: [i32; 2]) -> [i32; 2] {
    position.map(|part| part.div_euclid(ONE))
}

impl Grain {
    pub fn corners(&self) -> [f64; 2] {
        self.position.map(|part| f64::from(part) / f64::from(ONE))
    }

    pub fn pixel(&self) -> Pixel {
        Pixel { material: self.material, colour: self.colour }
    }

    /// Whether a grain that was read from bytes is one that this ground could have.
    pub fn fits(&self, ground: &Ground) -> bool {
        let ([x, y], material) = (pixel_of(self.position), usize::from(self.material));
        ground.locate([x, y.max(0)]).is_some()
            && y > -(1 << 20)
            && self.velocity.iter().all(|part| (-TOP_SPEED..=TOP_SPEED).contains(part))
            && ground.materials.get(material).is_some_and(|known| known.phase != Phase::Rigid)
    }

    /// Returns whether it is still in flight. On the way up it passes through loose material, so
    /// that a blast under water makes a splash.
    fn advance(&mut self, ground: &Ground, wind: i32) -> bool {
        let [across, down] = self.velocity;
        self.velocity = [across + (wind - across) / 48, (down + GRAVITY).min(TOP_SPEED)];
        let (start, [across, down]) = (self.position, self.velocity);
        let strides = across.abs().max(down.abs()) / ONE + 1;
        let is_clear = |[x, y]: [i32; 2]| match ground.find([x, y]) {
            Some((tile, cell)) if down < 0 => !tile.rigid.get().get(cell),
            _ => ground.is_vacant([x, y]) || (y < 0 && ground.locate([x, 0]).is_some()),
        };
        let mut has_bounced = false;
        for stride in 1..=strides {
            let mut next =
                [start[0] + across * stride / strides, start[1] + down * stride / strides];
            if has_bounced || !is_clear(pixel_of([next[0], self.position[1]])) {
                // It still falls, or a wind could pin it to a wall for ever.
                (has_bounced, next[0], self.velocity[0]) = (true, self.position[0], -across / 4);
            }
            if !is_clear(pixel_of(next)) {
                return false;
            }
            self.position = next;
        }
        true
    }
}

impl Flow {
    pub fn launch(&mut self, ground: &Ground, at: [i32; 2], pixel: Pixel, velocity: [f64; 2]) {
        let position = [0, 1].map(|i| at[i].clamp(0, ground.size[i] as i32 - 1) * ONE + ONE / 2);
        let Pixel { material, colour } = pixel;
        self.grains.push(Grain { position, velocity: velocity.map(to_fixed), material, colour });
    }

    /// Returns the number of moves.
    pub fn fly(&mut self, ground: &mut Ground) -> u64 {
        let (mut moves, mut is_full) = (0, false);
        self.grains.retain_mut(|grain| {
            if grain.advance(ground, self.wind) {
                moves += 1;
                return true;
            }
            let place = if is_full { None } else { ground.landing(pixel_of(grain.position)) };
            place.inspect(|&at| ground.put(at, grain.pixel()));
            is_full = place.is_none();
            moves += u64::from(!is_full);
            is_full
        });
        moves
    }

    pub fn throw(&mut self, ground: &mut Ground, centre: [f64; 2], radius: f64, speed: f64) -> u64 {
        let shape = Shape::circle(centre, radius);
        self.lift(
            ground,
            &Brush::new(&shape),
            |_, _| true,
            |at| {
                let offset = subtract(at.map(f64::from), centre);
                let strength = speed * (1.0 - 0.6 * dot(offset, offset).sqrt() / radius);
                // What is driven into the ground rebounds.
                let away =
                    normalised([offset[0], -offset[1].abs() - radius / 4.0]).unwrap_or_default();
                away.map(|part| part * strength)
            },
        )
    }

    pub fn gust(&mut self, ground: &mut Ground, brush: &Brush, velocity: [f64; 2]) -> u64 {
        let lift = velocity[1] - velocity[0].abs() / 3.0;
        let is_exposed = |ground: &Ground, [x, y]: [i32; 2]| y == 0 || ground.is_vacant([x, y - 1]);
        self.lift(ground, brush, is_exposed, |_| [velocity[0], lift])
    }

    /// Makes grains of the loose pixels under a brush that `is_taken` picks.
    fn lift(
        &mut self,
        ground: &mut Ground,
        brush: &Brush,
        is_taken: impl Fn(&Ground, [i32; 2]) -> bool,
        velocity: impl Fn([i32; 2]) -> [f64; 2],
    ) -> u64 {
        let (room, mut taken) = (MAX_GRAINS.saturating_sub(self.grains.len()), Vec::new());
        for index in ground.tiles_within(brush.bounds(0.0)) {
            let Some(cells) = ground.under(brush, index, Tile::loose) else { continue };
            let pixels = cells.cells().map(|cell| ground.pixel_at(index, cell));
            taken.extend(pixels.filter(|&at| is_taken(ground, at)).take(room - taken.len()));
        }
        for &at in &taken {
            let Some(pixel) = ground.take(at) else { continue };
            let scatter = Seed(self.clock).with(at[0] as u64).with(at[1] as u64).unit_pair();
            let velocity = velocity(at);
            self.launch(ground, at, pixel, [0, 1].map(|i| velocity[i] * (0.6 + 0.6 * scatter[i])));
        }
        taken.len() as u64
    }
}

impl Ground {
    /// Where a grain that stops at a pixel comes to lie: there, or on the loose material that
    /// buries it, or else at the nearest vacant pixel. `None` if the map is full.
    fn landing(&self, [x, y]: [i32; 2]) -> Option<[i32; 2]> {
        let is_passable =
            |at: &[i32; 2]| self.find(*at).is_none_or(|(tile, cell)| !tile.rigid.get().get(cell));
        let mut upwards = (0..=y.max(0)).rev().map(|y| [x, y]).take_while(is_passable);
        upwards.find(|&at| self.is_vacant(at)).or_else(|| self.nearest_vacant([x, y.max(0)]))
    }

    fn nearest_vacant(&self, at: [i32; 2]) -> Option<[i32; 2]> {
        let distance = |other: [i32; 2]| at[0].abs_diff(other[0]).max(at[1].abs_diff(other[1]));
        let mut reach = 4;
        loop {
            let square =
                [-1.0, 1.0].map(|way| at.map(|part| f64::from(part) + way * f64::from(reach)));
            let mut best = None;
            for index in self.tiles_within(square) {
                let column = (at[0] - self.origin(index)[0]).clamp(0, BIT_SIDE as i32 - 1) as u32;
                for (y, &row) in self.vacant(index).0.iter().enumerate().filter(|pair| *pair.1 != 0)
                {
                    let right = column + (row >> column).trailing_zeros();
                    let left = column.wrapping_sub((row << (63 - column)).leading_zeros());
                    let nearest = [left, right].into_iter().filter(|&x| x < BIT_SIDE as u32);
                    let found = nearest.map(|x| self.pixel_at(index, [x as usize, y]));
                    best = found.map(|other| (distance(other), other)).chain(best).min();
                }
            }
            if best.is_some_and(|(distance, _)| distance <= reach)
                || reach >= self.size[0].max(self.size[1])
            {
                return best.map(|(_, other)| other);
            }
            reach *= 4;
        }
    }
}
