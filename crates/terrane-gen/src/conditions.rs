//! A recipe's conditions as soft edges, which biomes, materials and scatter rules multiply together.

use terrane_recipe::Recipe;
use terrane_recipe::conditions::{Conditions, Quantity};

use crate::kernels::ramp::{greater, unit};
use crate::samples::{CHANNELS, Channel};

/// The widths of edges: in degrees, and in the units of a channel.
const SLOPE_FADE: f64 = 7.0;
const CHANNEL_FADE: f64 = 0.25;
const TEMPERATURE_FADE: f64 = 0.04;
const MOISTURE_FADE: f64 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
    Steepness,
    Height,
    /// Of the water over the ground.
    Depth,
    Channel(Channel),
}

/// A ramp from 0 to 1 over an input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub input: Input,
    /// Where it is a half.
    pub middle: f32,
    /// One over its width, and negative if it falls.
    pub rate: f32,
    /// How far patches move it, in widths.
    pub ragged: f32,
}

impl Edge {
    #[inline(always)]
    pub fn rise(&self, value: f32) -> f32 {
        (value - self.middle) * self.rate
    }

    /// Whether it is 0 for every value in a range, whatever the patches.
    pub fn shuts_out(&self, range: [f32; 2]) -> bool {
        range.iter().all(|&end| self.rise(end) < -0.51 - self.ragged)
    }

    /// Whether it is 1 for every value in a range.
    pub fn lets_in(&self, range: [f32; 2]) -> bool {
        range.iter().all(|&end| self.rise(end) > 0.51 + self.ragged)
    }

    #[inline(always)]
    pub fn apply(&self, values: &[f32], patches: &[f32], cover: &mut [f32]) {
        for ((cover, &value), patch) in cover.iter_mut().zip(values).zip(patches) {
            *cover *= unit(self.rise(value) + 0.5 + patch.clamp(-1.0, 1.0) * self.ragged);
        }
    }
}

impl Input {
    fn of(quantity: Quantity) -> Self {
        match quantity {
            Quantity::Slope => Self::Steepness,
            Quantity::Height => Self::Height,
            Quantity::WaterDepth => Self::Depth,
            Quantity::Curvature => Self::Channel(Channel::Curvature),
            Quantity::Wetness => Self::Channel(Channel::Wetness),
            Quantity::Sediment => Self::Channel(Channel::Sediment),
            Quantity::Temperature => Self::Channel(Channel::Temperature),
            Quantity::Moisture => Self::Channel(Channel::Moisture),
            Quantity::WaterDistance => Self::Channel(Channel::WaterDistance),
        }
    }
}

/// An edge for each closed end of each range. `fade` is the width of those over heights.
pub(crate) fn edges(conditions: &Conditions, fade: Option<f64>, ragged: f64) -> Vec<Edge> {
    let mut edges = Vec::new();
    for &(quantity, ends) in &conditions.ranges {
        let limits: [f64; 2] = quantity.limits().into_inner().into();
        for ((end, limit), sign) in ends.into_iter().zip(limits).zip([1.0, -1.0]) {
            // Near a limit, an edge narrows, or it would let in half of what lies on that limit.
            let room = 2.0 * (end - limits[0]).min(limits[1] - end);
            let width = match quantity {
                Quantity::Slope => SLOPE_FADE.min(end).max(0.1) / 90.0,
                Quantity::Height => fade.unwrap_or((0.1 * end.abs()).max(0.5)),
                Quantity::Temperature => room.clamp(0.01, TEMPERATURE_FADE),
                Quantity::Moisture => room.clamp(0.01, MOISTURE_FADE),
                Quantity::WaterDistance | Quantity::WaterDepth => (0.2 * room).max(0.01),
                _ => room.clamp(0.01, CHANNEL_FADE),
            };
            let middle = if quantity == Quantity::Slope { steepness_of(end) } else { end };
            let (middle, rate, ragged) = (middle as f32, (sign / width) as f32, ragged as f32);
            let input = Input::of(quantity);
            edges.extend((end != limit).then_some(Edge { input, middle, rate, ragged }));
        }
    }
    edges
}

/// The channels that a recipe's materials and scatter rules read. Sites keep their own.
pub(crate) fn channels_read(recipe: &Recipe) -> [bool; CHANNELS] {
    let rules = recipe.biomes.iter().flat_map(|biome| &biome.scatter);
    let rules = rules.chain(recipe.scatter.iter().flatten()).map(|rule| rule.conditions());
    // The first material has no conditions.
    let all = rules.chain(recipe.materials.iter().skip(1).map(|rule| rule.conditions()));
    let mut read = [false; CHANNELS];
    for edge in all.flat_map(|conditions| edges(&conditions, None, 0.0)) {
        if let Input::Channel(channel) = edge.input {
            read[channel as usize] = true;
        }
    }
    read
}

/// Steepness runs from 0 to 1, nearly as the angle does from 0° to 90°, and needs no arc tangent.
pub(crate) fn steepness_of(degrees: f64) -> f64 {
    let (sine, cosine) = libm::sincos(degrees.to_radians());
    sine / (sine + cosine)
}

#[inline(always)]
pub(crate) fn steepness_from_normals(ups: &[f32], out: &mut [f32]) {
    for (out, up) in out.iter_mut().zip(ups) {
        let sine = greater(1.0 - up * up, 0.0).sqrt();
        *out = sine / (sine + up);
    }
}
