//! Loose pixels in flight, in fixed point so that every machine agrees.

use serde::{Deserialize, Deserializer, Serialize};
use terrane_base::grid::bits::BIT_SIDE;
use terrane_base::noise::hash::Seed;

use super::Flow;
use super::buried::Buried;
use super::landing::{Landing, Landings};
use crate::ground::{Brush, Ground, Tile};
use crate::types::{MAX_SPEED, Phase, Pixel, Shape, dot, normalised, subtract};

/// Fixed-point units in a pixel.
const ONE: i32 = 256;
/// In 256ths of a pixel a step, each step.
const GRAVITY: i32 = 32;
const MAX_FIXED_SPEED: i32 = MAX_SPEED as i32 * ONE;
/// Past this many, in flight or buried, blasts and gusts lift no more. No more than this are buried.
const MAX_GRAINS: usize = 1 << 18;

pub(crate) fn to_fixed(speed: f64) -> i32 {
    ((speed * f64::from(ONE)).round() as i32).clamp(-MAX_FIXED_SPEED, MAX_FIXED_SPEED)
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grain {
    position: [i32; 2],
    velocity: [i32; 2],
    material: u8,
    colour: [u8; 4],
}

/// Stored as one list, in which `Grain::buried` marks the buried ones.
#[derive(Clone, Default)]
pub(crate) struct Grains {
    pub flying: Vec<Grain>,
    pub buried: Buried,
}

impl Grains {
    pub fn len(&self) -> usize {
        self.flying.len() + self.buried.len()
    }

    /// Those in flight first.
    pub fn iter(&self) -> impl Iterator<Item = &Grain> {
        self.flying.iter().chain(self.buried.iter())
    }
}

impl<'de> Deserialize<'de> for Grains {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut grains = Self::default();
        for grain in Vec::<Grain>::deserialize(deserializer)? {
            match grain == grain.buried() {
                true => grains.buried.add(grain),
                false => grains.flying.push(grain),
            }
        }
        Ok(grains)
    }
}

fn pixel_of(position: [i32; 2]) -> [i32; 2] {
    position.map(|part| part.div_euclid(ONE))
}

impl Grain {
    /// Appends each one's stored form to `out`.
    pub fn encode_all(grains: &[Self], out: Vec<u8>) -> Vec<u8> {
        grains.iter().fold(out, |out, grain| postcard::to_extend(grain, out).unwrap_or_default())
    }

    pub fn corners(&self) -> [f64; 2] {
        self.position.map(|part| f64::from(part) / f64::from(ONE))
    }

    pub fn pixel(&self) -> Pixel {
        Pixel { material: self.material, colour: self.colour }
    }

    /// Moves it to a row of the map.
    pub fn raise_to(&mut self, y: i32) {
        self.position[1] = y.max(0) * ONE + ONE / 2;
    }

    /// The column and row of its tile. Above the map, that is in the first row.
    pub fn tile(&self) -> [i32; 2] {
        pixel_of(self.position).map(|part| part.max(0) / BIT_SIDE as i32)
    }

    /// Its cell in that tile.
    pub fn cell(&self) -> [usize; 2] {
        pixel_of(self.position).map(|part| part.max(0) as usize % BIT_SIDE)
    }

    /// Marks it as buried: off the centre of its pixel, and at top speed upwards. A flying grain
    /// has that velocity only at its launch, which is from the exact centre.
    pub fn buried(self) -> Self {
        let position = pixel_of(self.position).map(|part| part * ONE + ONE / 2 + 1);
        Self { position, velocity: [0, -MAX_FIXED_SPEED], ..self }
    }

    pub fn woken(self) -> Self {
        Self { velocity: [0; 2], ..self }
    }

    /// Whether a grain that was read from bytes is one that this ground could have.
    pub fn fits(&self, ground: &Ground) -> bool {
        let ([x, y], material) = (pixel_of(self.position), usize::from(self.material));
        ground.locate([x, y.max(0)]).is_some()
            && y > -(1 << 20)
            && self.velocity.iter().all(|part| (-MAX_FIXED_SPEED..=MAX_FIXED_SPEED).contains(part))
            && ground.materials.get(material).is_some_and(|known| known.phase != Phase::Rigid)
    }

    /// Returns whether it is still in flight. On the way up it passes through loose material, so
    /// that a blast under water makes a splash.
    fn advance(&mut self, ground: &Ground, wind: i32) -> bool {
        let [across, down] = self.velocity;
        self.velocity = [across + (wind - across) / 48, (down + GRAVITY).min(MAX_FIXED_SPEED)];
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
        self.grains.flying.push(Grain {
            position,
            velocity: velocity.map(to_fixed),
            material,
            colour,
        });
    }

    /// Returns the number of moves. `lost` counts, by material, the grains that have no room and
    /// are past the limit of buried ones.
    pub fn fly(&mut self, ground: &mut Ground, lost: &mut [u64]) -> u64 {
        let (mut moves, mut landings) = (0, Landings::default());
        let Grains { flying, buried } = &mut self.grains;
        flying.retain_mut(|grain| {
            if grain.advance(ground, self.wind) {
                moves += 1;
                return true;
            }
            match landings.find(ground, pixel_of(grain.position)) {
                Landing::At(at) => ground.put(at, grain.pixel()),
                Landing::Later => return true,
                Landing::Nowhere => {
                    match buried.len() < MAX_GRAINS {
                        true => buried.add(*grain),
                        false => lost[usize::from(grain.material)] += 1,
                    }
                    return false;
                }
            }
            moves += 1;
            false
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
