//! A biome's colour from slope, height and a patchy noise.

use terrane_recipe::{Biome, Colour};

/// Rises from 0 to 1 between two values.
#[derive(Clone, Copy)]
struct Ramp {
    start: f32,
    rate: f32,
}

impl Ramp {
    fn new([start, end]: [f64; 2]) -> Self {
        Self { start: start as f32, rate: (1.0 / (end - start).max(1e-3)) as f32 }
    }

    /// `roughen` shifts the result, so that the ramp's edges follow no contour.
    #[inline(always)]
    fn at(&self, value: f32, roughen: f32) -> f32 {
        (value * self.rate - self.start * self.rate + roughen).clamp(0.0, 1.0)
    }
}

/// Channels are sRGB, 0 to 255.
#[derive(Clone, Copy)]
pub(super) struct Palette {
    ground: [f32; 3],
    patch: [f32; 3],
    cliff: [f32; 3],
    peak: [f32; 3],
    /// Over the normal's `-y`, which rises with the slope.
    steepness: Ramp,
    altitude: Option<Ramp>,
}

impl Palette {
    /// Under materials, a biome colours only level ground: cliffs and peaks are theirs.
    pub fn new(biome: &Biome, has_materials: bool) -> Self {
        let channels = |colour: Colour| colour.0.map(f32::from);
        let ground = channels(biome.colour);
        Self {
            ground,
            patch: biome.patch_colour.map_or(ground.map(|channel| channel * 0.8), channels),
            cliff: channels(biome.cliff_colour),
            peak: biome.peak_colour.map_or(ground, channels),
            steepness: Ramp::new(if has_materials {
                [8.0, 9.0]
            } else {
                biome.cliff_slopes.map(|angle| -libm::cos(angle.to_radians()))
            }),
            altitude: biome
                .peak_colour
                .filter(|_| !has_materials)
                .map(|_| Ramp::new(biome.peak_heights)),
        }
    }

    /// `up` is the normal's y, and `patch` a noise mostly between -1 and 1.
    #[inline(always)]
    pub fn colour(&self, height: f32, up: f32, patch: f32) -> [f32; 3] {
        let colour = mix(self.ground, self.patch, (patch + 0.5).clamp(0.0, 1.0));
        let colour = match self.altitude {
            Some(altitude) => mix(colour, self.peak, altitude.at(height, patch * 0.3)),
            None => colour,
        };
        mix(colour, self.cliff, self.steepness.at(-up, patch * 0.3))
    }
}

#[inline(always)]
fn mix(from: [f32; 3], to: [f32; 3], share: f32) -> [f32; 3] {
    let channel = |index: usize| from[index] + (to[index] - from[index]) * share;
    [channel(0), channel(1), channel(2)]
}
