//! The ground of one site. Offsets are in metres from its middle.

use terrane_base::noise::hash::Seed;
use terrane_recipe::SiteKind;

use super::Key;
use super::kind::Kind;
use crate::gen2::network::length;
use crate::kernels::ramp::{greater, lesser, mix, smooth, whole};

/// The run of a terrace's bank for each metre of its height.
const BATTER: f32 = 1.4;
/// In metres: the least width of a terrace with its bank, on all but small sites.
const TREAD: f64 = 20.0;

/// A site that has been found.
#[derive(Clone, Copy)]
pub(in crate::gen2) struct Placed {
    pub key: Key,
    /// In steps.
    pub middle: [i64; 2],
    /// Of its middle, before any stamp.
    pub level: f32,
    /// No terrace or stamp is lower than this, so that none is flooded.
    pub floor: f32,
    /// The mean rise over run of its terraces, and the unit vector down the ground that it replaces.
    pub slope: f32,
    pub facing: [f32; 2],
    pub seed: Seed,
    /// The weights of the waves in its outline.
    pub waves: [f32; 4],
}

impl Placed {
    pub fn point(&self) -> [f64; 2] {
        self.middle.map(|c| c as f64)
    }

    /// From -1 to 1: how far its outline wanders out towards an offset.
    #[inline]
    fn wander(&self, offset: [f32; 2]) -> f32 {
        let [x, z] = offset.map(|c| c / greater(length(offset), 1e-3));
        let twice = [x * x - z * z, 2.0 * x * z];
        let thrice = [twice[0] * x - twice[1] * z, twice[0] * z + twice[1] * x];
        let [a, b, c, d] = self.waves;
        let sum = a * twice[0] + b * twice[1] + c * thrice[0] + d * thrice[1];
        sum / (1.0 + sum * sum).sqrt()
    }

    /// How far an offset is outside its levelled ground, which is at least its radius wide.
    #[inline]
    pub fn outside(&self, kind: &Kind, offset: [f32; 2]) -> f32 {
        let rim = mix(1.0, SiteKind::RIM as f32, 0.5 + 0.5 * self.wander(offset));
        length(offset) - rim * kind.settings.radius as f32
    }

    /// The same for its paving.
    #[inline]
    pub fn outside_paving(&self, kind: &Kind, offset: [f32; 2]) -> f32 {
        let paved = kind.settings.paved as f32;
        length(offset) - paved * (length(offset) - self.outside(kind, offset))
    }

    /// Ahead, and to the right.
    #[inline]
    fn turned(&self, [x, z]: [f32; 2]) -> [f32; 2] {
        let [east, south] = self.facing;
        [x * east + z * south, z * east - x * south]
    }

    /// Without its stamp. Terraces curve around the slope, as a theatre's seats do.
    #[inline]
    pub fn terrace(&self, kind: &Kind, offset: [f32; 2]) -> f32 {
        let Some(step) = kind.settings.terrace_step.map(|own| own as f32) else {
            return self.level;
        };
        let ([ahead, aside], radius) = (self.turned(offset), kind.settings.radius as f32);
        let steps = (0.2 * lesser(aside * aside / radius, radius) - ahead) * self.slope / step;
        let (under, bank) = (whole(steps - 0.5), (BATTER * self.slope).clamp(1e-3, 0.6));
        greater(
            self.level + step * (under + smooth((steps - under - 0.5) / bank + 0.5)),
            self.floor,
        )
    }

    #[inline]
    pub fn height(&self, kind: &Kind, offset: [f32; 2]) -> f32 {
        let stamped = kind.stamp.as_ref().map_or(0.0, |stamp| {
            let ([ahead, aside], sides) = (self.turned(offset), stamp.proportions());
            let place = |metres: f32, axis: usize| {
                (0.5 + f64::from(metres) / (2.0 * kind.settings.radius * sides[axis]))
                    .clamp(0.0, 1.0)
            };
            let [black, white] = kind.settings.stamp_heights;
            (black + (white - black) * stamp.at([place(aside, 0), place(-ahead, 1)])) as f32
        });
        greater(self.terrace(kind, offset) + stamped, self.floor)
    }

    /// No height of its own lies outside these.
    pub fn height_range(&self, kind: &Kind) -> [f64; 2] {
        kind.departures(self.slope).map(|own| (f64::from(self.level) + own).max(self.floor.into()))
    }
}

impl Kind {
    /// As a rise over run. Steeper ground is levelled to this, or its terraces would hold no house.
    pub(super) fn steepest_terraces(&self) -> f32 {
        self.settings
            .terrace_step
            .map_or(0.0, |step| (step / TREAD.min(0.5 * self.settings.radius)) as f32)
    }

    /// The least and the most that terraces and a stamp add to the level of a site on a slope.
    pub(super) fn departures(&self, slope: f32) -> [f64; 2] {
        let SiteKind { terrace_step, radius, stamp_heights: [black, white], .. } = self.settings;
        let run = self.settings.reach() + 0.2 * radius;
        let terraced = terrace_step.map_or(0.0, |step| step + f64::from(slope) * run);
        let [least, most] =
            if self.stamp.is_some() { [black.min(white), black.max(white)] } else { [0.0; 2] };
        [least - terraced, most + terraced]
    }

    /// Its roads stop at its radius, and leave the stamp whole.
    pub fn is_stamped(&self) -> bool {
        self.stamp.is_some()
    }

    /// Whether all of a site has one height.
    pub fn is_level(&self) -> bool {
        self.settings.terrace_step.is_none() && self.stamp.is_none()
    }
}
