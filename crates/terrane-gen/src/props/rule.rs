//! How dense a rule wants its props at a point.

use std::f64::consts::PI;
use std::sync::Arc;

use terrane_base::noise::hash::Seed;
use terrane_base::noise::value_noise;
use terrane_raster::Drape;
use terrane_recipe::{Scatter, from_default};

use super::PropKind;
use crate::habitat::{Conditions, Habitat};

const HECTARE: f64 = 10_000.0;
/// The share of the tightest packing that a rule may ask for. The last few percent would take
/// ever more candidates.
const FULLEST: f64 = 0.95;
/// Props thin out over this many metres below their greatest height, as at a tree line.
const TREE_LINE: f64 = 40.0;
/// Covers the rounding of a logarithm.
const MARGIN: f64 = 1.0 + 1e-9;

/// A scatter rule made ready to use. Densities are per square metre.
pub(super) struct Rule {
    /// `None` for every biome.
    pub biome: Option<usize>,
    pub conditions: Conditions,
    pub spacing: f64,
    pub scale: [f64; 2],
    /// The most that `candidates_for` is anywhere.
    pub most_candidates: f64,
    /// Ranks under this are let in even in a glade.
    fewest_candidates: f64,
    density: f64,
    clumping: f64,
    clump_size: f64,
    /// The least and greatest y of the ground's normal.
    ups: [f64; 2],
    heights: [f64; 2],
    clumps: Seed,
    cover: Option<Cover>,
}

/// A channel of a picture that multiplies a rule's density.
struct Cover {
    picture: Arc<Drape>,
    channel: usize,
    /// Of the lattice, in metres.
    spacing: f64,
}

impl Rule {
    pub fn new(settings: &Scatter, kind: &PropKind, biome: Option<usize>, seed: Seed) -> Self {
        let [gentlest, steepest] = settings.slopes.map(|angle| libm::cos(angle.to_radians()));
        let rule = Self {
            biome,
            conditions: Conditions::default(),
            most_candidates: 0.0,
            fewest_candidates: 0.0,
            spacing: settings.spacing.unwrap_or(kind.spacing),
            scale: settings.scale.unwrap_or(kind.scale),
            density: settings.density / HECTARE,
            clumping: settings.clumping,
            clump_size: settings.clump_size,
            ups: [steepest, gentlest],
            heights: settings.heights.unwrap_or([f64::MIN, f64::MAX]),
            clumps: seed.named("clumps"),
            cover: None,
        };
        let [fewest_candidates, most_candidates] = [-rule.clumping, rule.clumping]
            .map(|clump| rule.candidates_for(rule.density * (1.0 + clump)));
        Self { fewest_candidates, most_candidates, ..rule }
    }

    /// For one channel of a vegetation layer. `density` is per hectare.
    pub fn under(
        picture: &Arc<Drape>,
        channel: usize,
        density: Option<f64>,
        kind: &PropKind,
        spacing: f64,
    ) -> Self {
        let fullest = FULLEST * HECTARE / (PI * kind.spacing * kind.spacing);
        let density = density.unwrap_or(fullest).min(fullest);
        let settings = from_default!(Scatter { density, clumping: 0.0, slopes: [0.0, 90.0] });
        let cover = Some(Cover { picture: Arc::clone(picture), channel, spacing });
        Self { cover, ..Self::new(&settings, kind, None, Seed(0)) }
    }

    /// The ground that one prop keeps clear of others.
    fn territory(&self) -> f64 {
        PI * self.spacing * self.spacing
    }

    /// The density at a point of its biome.
    pub fn density(&self, point: [f64; 2], ground: &Habitat) -> f64 {
        let ([low, high], [least, most], height) = (self.heights, self.ups, ground.height);
        let fit = self.conditions.fit(point, ground);
        if !((low..=high).contains(&height) && (least..=most).contains(&ground.up)) || fit == 0.0 {
            return 0.0;
        }
        let fade = ((high - height) / TREE_LINE.min((high - low) / 8.0)).min(1.0);
        let clump = if self.clumping > 0.0 { self.clump(point) } else { 0.0 };
        let cover = self.cover.as_ref().map_or(1.0, |Cover { picture, channel, spacing }| {
            f64::from(picture.at(point.map(|c| c / spacing), 0.0)[*channel]) / 255.0
        });
        (self.density * cover * fade * fit * (1.0 + self.clumping * clump))
            .min(FULLEST / self.territory())
    }

    /// The density of candidates that leaves `density` once those too close to an earlier one are
    /// dropped: Matérn's second hard-core process ("Spatial Variation", 1960), solved backwards.
    fn candidates_for(&self, density: f64) -> f64 {
        -libm::log1p(-(density * self.territory()).min(FULLEST)) / self.territory()
    }

    /// Whether `rank` is under `candidates_for(density)`. Bounds on the logarithm settle most cases.
    pub fn lets_in(&self, rank: f64, density: f64) -> bool {
        let (own, full) = (rank * self.territory(), (density * self.territory()).min(FULLEST));
        own * MARGIN < full
            || own * (1.0 - full) <= full * MARGIN && rank < self.candidates_for(density)
    }

    /// False only if no ground at `point` would let in a candidate of this rank.
    pub fn may_admit(&self, point: [f64; 2], rank: f64) -> bool {
        let in_clump = || self.density * (1.0 + self.clumping * self.clump(point));
        rank < self.fewest_candidates
            || rank < self.most_candidates && self.lets_in(rank / MARGIN, in_clump())
    }

    /// From -1 in a glade to 1 in a thicket, and 0 on average.
    fn clump(&self, point: [f64; 2]) -> f64 {
        const CONTRAST: f64 = 3.2;
        let [x, z] = point.map(|c| c / self.clump_size);
        // Both octaves are turned, so that no edge follows the axes.
        let broad = value_noise(self.clumps, [0.8 * x + 0.6 * z, 0.8 * z - 0.6 * x]);
        let fine = value_noise(Seed(!self.clumps.0), [2.5 * x - 1.1 * z, 2.5 * z + 1.1 * x]);
        (CONTRAST * (broad + 0.5 * fine)).clamp(-1.0, 1.0)
    }
}
