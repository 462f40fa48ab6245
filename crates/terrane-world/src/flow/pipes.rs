//! The water that crosses from each sample to its neighbour in one step.
//!
//! These are the shallow water equations without advection, known as the local inertial or the virtual
//! pipe model. Depths and speeds are integers, so water is conserved exactly. What lies between them is
//! plain `f32` arithmetic, which has the same bits everywhere. Each rounding is towards zero, which lets
//! water come fully to rest.

use crate::sparse::kinds::water::{MAX_SPEED, TICKS_A_SECOND, UNITS};

const GRAVITY: f64 = 9.81;
/// In metres a second.
const FASTEST: f64 = 5.0;
/// The share of its speed that water loses in a second: `DRAG + (CLING + ROUGHNESS * speed) / depth`.
const DRAG: f64 = 0.03;
const CLING: f64 = 0.001;
const ROUGHNESS: f64 = 0.01;
/// Water that runs uphill loses a twentieth of its speed in a step, and this share more for each metre of
/// the rise, up to half. That stops sloshing, and keeps a surge from leaping a dam.
const UPHILL: f32 = 5.0;
/// In units: 2 mm. No thinner water moves.
pub const FILM: i32 = 128;
/// In units. A smaller fall from one sample to the next moves nothing.
const LEVEL: f32 = 2.0;

/// What a sample is to the water. The low two bits say what it gives, and the next two what it takes.
pub mod role {
    /// Past the edge of the world.
    pub const WALL: i32 = 0;
    pub const GROUND: i32 = 0b01_01;
    /// Ground that was dug. Only this takes from a source, so that unedited banks never leak.
    pub const DUG: i32 = 0b11_01;
    /// A river, a lake or the sea.
    pub const SOURCE: i32 = 0b01_10;

    /// `depth` on ground, and 0 in a wall or a source, which hold no water of their own.
    #[inline(always)]
    pub fn held(role: i32, depth: i32) -> i32 {
        depth & -(role & 1)
    }
}

/// The constants of a step, for one spacing.
#[derive(Clone, Copy)]
pub struct Rates {
    pub steps_a_second: u32,
    /// The metres a second of a speed of 1.
    pub metres_a_second: f64,
    /// The share of the depth that a speed of 1 moves.
    carried: f32,
    /// In units. Deeper water moves as this would, or its waves would outrun the step.
    deepest: f32,
    fastest: f32,
    /// The three terms of friction.
    friction: [f32; 3],
}

impl Rates {
    pub fn new(spacing: f64) -> Self {
        let is_enough = |&rate: &u32| f64::from(rate) * spacing >= 16.0;
        let steps_a_second = [5, 10, 20, 40].into_iter().find(is_enough).unwrap_or(80);
        let (step, units) = (1.0 / f64::from(steps_a_second), f64::from(UNITS));
        let metres_a_second = GRAVITY * step / (spacing * units);
        let carried = metres_a_second * step / spacing;
        Self {
            steps_a_second,
            metres_a_second,
            carried: carried as f32,
            deepest: (0.2 / carried).min(64.0 * units) as f32,
            fastest: (FASTEST / metres_a_second).min(0.25 / carried).min(MAX_SPEED.into()) as f32,
            friction: [
                1.0 + DRAG * step,
                CLING * step * units,
                ROUGHNESS * step * units * metres_a_second,
            ]
            .map(|term| term as f32),
        }
    }

    pub fn ticks_a_step(&self) -> u32 {
        TICKS_A_SECOND / self.steps_a_second
    }
}

/// The samples at one end of some pipes.
#[derive(Clone, Copy)]
pub struct Ends<'a> {
    pub grounds: &'a [f32],
    pub depths: &'a [i32],
    pub roles: &'a [i32],
}

/// Brings `speeds` on by a step. `moved` gets the units that cross each pipe, which are at most a quarter of
/// what their sample has. `is_wet` gets 1 where more than a film reaches the pipe.
#[inline(always)]
pub fn run(
    rates: &Rates,
    [from, to]: [Ends; 2],
    speeds: &mut [i32],
    moved: &mut [i32],
    is_wet: &mut [i32],
) {
    let Rates { carried, deepest, fastest, friction: [drag, cling, roughness], .. } = *rates;
    let count = speeds.len();
    let (moved, is_wet) = (&mut moved[..count], &mut is_wet[..count]);
    let (ground_a, depth_a, role_a) =
        (&from.grounds[..count], &from.depths[..count], &from.roles[..count]);
    let (ground_b, depth_b, role_b) =
        (&to.grounds[..count], &to.depths[..count], &to.roles[..count]);
    for at in 0..count {
        let rise = (ground_b[at] - ground_a[at]) * UNITS;
        // The water at each end that is over the higher ground, and may cross.
        let a = over(depth_a[at], rise, role_a[at] & role_b[at] >> 2);
        let b = over(depth_b[at], -rise, role_b[at] & role_a[at] >> 2);
        let fall = shrunk((depth_a[at] - depth_b[at]) as f32 - rise, LEVEL);
        let before = speeds[at] as f32;
        let braked = before * greater(0.95 - fall.abs() * (UPHILL / UNITS), 0.5);
        let pushed = fall + if before * fall < 0.0 { braked } else { before };
        let depth = lesser(if pushed > 0.0 { a } else { b }, deepest);
        let slowed = pushed * depth / (depth * drag + cling + roughness * pushed.abs());
        let speed = whole(within(slowed, fastest));
        // A little diffusion damps ripples, and drains what is too thin to gather speed.
        let spread = within(fall, depth) * lesser(0.016 + depth * (0.1 / UNITS), 0.08);
        let wanted = within(speed as f32 * depth * carried + spread, MAX_SPEED as f32);
        speeds[at] = speed;
        moved[at] = whole(greater(lesser(wanted, 0.25 * a), -0.25 * b));
        is_wet[at] = i32::from(a + b > 0.0);
    }
}

#[inline(always)]
fn over(depth: i32, rise: f32, passage: i32) -> f32 {
    let over = depth as f32 - greater(rise, 0.0);
    if (passage != 0) & (over > FILM as f32) { over } else { 0.0 }
}

#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn within(value: f32, most: f32) -> f32 {
    greater(lesser(value, most), -most)
}

/// Nearer to zero by `amount`.
#[inline(always)]
fn shrunk(value: f32, amount: f32) -> f32 {
    value - within(value, amount)
}

/// A whole number within 1 of `value` and no farther from zero, for one under 2²². A cast does not vectorise.
#[inline(always)]
fn whole(value: f32) -> i32 {
    /// Floats near this are 1 apart.
    const SHIFT: f32 = 12_582_912.0;
    (shrunk(value, 0.5) + SHIFT).to_bits() as i32 - SHIFT.to_bits() as i32
}
