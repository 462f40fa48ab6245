//! Settings that reshape the ground: continents, falloffs, terraces and dunes.

use serde::{Deserialize, Serialize};

use crate::Recipe;
use crate::check::{Checked, HEIGHTS, LENGTHS, Scope};

const MAX_CURVE_POINTS: usize = 32;
const MAX_FALLOFFS: usize = 64;
const MAX_FALLOFF_POINTS: usize = 64;
const MAX_DUNES: usize = 4;

/// Splits the world into land and sea. The relief fades out towards each coast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Continents {
    /// The usual width of a land mass or of a sea.
    pub size: f64,
    /// About how much of the world is land, 0.01 to 0.99.
    pub land: f64,
    /// About how far inland the relief reaches its full height. By default a third of `size`.
    pub coast: Option<f64>,
    /// Of the open sea, below the sea level.
    pub depth: f64,
}

impl Default for Continents {
    fn default() -> Self {
        Self { size: 8000.0, land: 0.5, coast: None, depth: 60.0 }
    }
}

/// Draws the ground towards a height, outside a circle (an island) or inside one (a clearing).
/// Around a line it makes a valley or a long island.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Falloff {
    /// The centre, or the corners of a line, each as `[x, z]`.
    pub points: Vec<[f64; 2]>,
    /// The distances from it between which the ground changes.
    pub distances: [f64; 2],
    /// Whether it holds within the first distance, rather than beyond the second.
    pub inside: bool,
    /// What the ground is drawn towards.
    pub height: f64,
    /// The same at the last point, for a valley that slopes. By default `height`.
    pub end_height: Option<f64>,
    /// The share of the ground's own height that is kept and added, 0 to 1.
    pub relief: f64,
    /// How much its outline wanders, 0 to 1.
    pub wander: f64,
}

impl Default for Falloff {
    fn default() -> Self {
        Self {
            points: vec![[0.0; 2]],
            distances: [500.0, 2000.0],
            inside: false,
            height: -40.0,
            end_height: None,
            relief: 0.05,
            wander: 0.5,
        }
    }
}

/// Level beds of rock that weather into benches, cliffs and the scree below them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Terraces {
    /// The thickness of one bed.
    pub step: f64,
    /// From 0 (none) to 1 (flat benches and sheer cliffs).
    pub strength: f64,
    /// From 0 (all beds alike and level, as in paddy fields) to 1.
    pub variety: f64,
    /// The heights that have beds. By default all.
    pub heights: Option<[f64; 2]>,
}

impl Default for Terraces {
    fn default() -> Self {
        Self { step: 40.0, strength: 0.9, variety: 0.7, heights: None }
    }
}

/// One field of sand dunes, with long slopes into the wind and slip faces behind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Dunes {
    /// From one crest to the next.
    pub wavelength: f64,
    /// Of the tallest. At an eighth of the wavelength, slip faces are as steep as sand can lie.
    pub height: f64,
    /// The compass bearing that the wind blows towards: 0 is north, 90 east.
    pub wind: f64,
    /// How much the crests wind, 0 to 1.
    pub wander: f64,
    /// The heights of the ground that they lie on. By default all.
    pub heights: Option<[f64; 2]>,
}

impl Default for Dunes {
    fn default() -> Self {
        Self { wavelength: 200.0, height: 22.0, wind: 70.0, wander: 0.6, heights: None }
    }
}

impl Recipe {
    pub(super) fn check_shaping(&self, top: &Scope) -> Checked {
        top.at_most("curve", self.curve.len(), MAX_CURVE_POINTS)?;
        self.curve.as_flattened().iter().try_for_each(|&c| top.within("curve", c, HEIGHTS))?;
        let rises = |pair: &[[f64; 2]]| pair[1][0] - pair[0][0] >= 0.01 && pair[1][1] >= pair[0][1];
        top.require("curve", self.curve.len() != 1 && self.curve.windows(2).all(rises), || {
            "`curve` needs two or more pairs of [old height, new height], from the lowest up".into()
        })?;
        if let Some(continents) = &self.continents {
            let scope = top.inner("continents");
            scope.within("size", continents.size, 1.0..=*LENGTHS.end())?;
            scope.within("land", continents.land, 0.01..=0.99)?;
            scope.optional("coast", continents.coast, LENGTHS)?;
            scope.within("depth", continents.depth, 0.0..=*HEIGHTS.end())?;
        }
        top.at_most("falloff", self.falloffs.len(), MAX_FALLOFFS)?;
        for (index, falloff) in self.falloffs.iter().enumerate() {
            let scope = top.inner("falloff").inner(index);
            scope.points(&falloff.points, 1..=MAX_FALLOFF_POINTS)?;
            scope.rising("distances", falloff.distances, 0.0..=*LENGTHS.end())?;
            scope.within("height", falloff.height, HEIGHTS)?;
            scope.optional("end_height", falloff.end_height, HEIGHTS)?;
            scope.within("relief", falloff.relief, 0.0..=1.0)?;
            scope.within("wander", falloff.wander, 0.0..=1.0)?;
        }
        if let Some(terraces) = &self.terraces {
            let scope = top.inner("terraces");
            scope.within("step", terraces.step, 0.1..=10_000.0)?;
            scope.within("strength", terraces.strength, 0.0..=1.0)?;
            scope.within("variety", terraces.variety, 0.0..=1.0)?;
            scope.rising("heights", terraces.heights.unwrap_or_default(), HEIGHTS)?;
        }
        top.at_most("dunes", self.dunes.len(), MAX_DUNES)?;
        for (index, dunes) in self.dunes.iter().enumerate() {
            let scope = top.inner("dunes").inner(index);
            scope.within("wavelength", dunes.wavelength, 0.1..=100_000.0)?;
            scope.within("height", dunes.height, 0.0..=10_000.0)?;
            scope.within("wind", dunes.wind, -360.0..=360.0)?;
            scope.within("wander", dunes.wander, 0.0..=1.0)?;
            scope.rising("heights", dunes.heights.unwrap_or_default(), HEIGHTS)?;
        }
        Ok(())
    }
}
