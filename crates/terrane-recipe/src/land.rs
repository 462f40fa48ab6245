//! Settings of generator 2's country: its seas, ranges and plateaus, and the guides that place them.

use serde::{Deserialize, Serialize};

use crate::check::{Checked, Scope};

/// The country that rivers carve. Its lengths and heights are those at a `scale` of 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Land {
    /// Multiplies every width and height of the country, 0.1 to 8. At 1, a range is about 6 km wide.
    pub scale: f64,
    /// About the height of the highest summits, above the sea.
    pub peak_height: f64,
    /// About how far hills rise above their valleys.
    pub hill_height: f64,
    /// About how much of the world is sea, 0 to 1.
    pub sea: f64,
    /// About how much of the land is mountains, 0 to 1.
    pub mountains: f64,
    /// About how much of the other land is plateaus, 0 to 1.
    pub plateaus: f64,
    /// The height of plateaus above the sea.
    pub plateau_height: f64,
    /// The width of the level ground along a lowland river that drains 10 km².
    pub floodplain_width: f64,
    /// How far below the sea the largest valleys end. A few metres give estuaries, 200 fjords.
    pub inlet_depth: f64,
    /// Of the open sea.
    pub sea_depth: f64,
    /// How far the temperature strays from its mean between regions, 0 to 1.
    pub climate: f64,
    /// What lies around the origin, whatever the seed.
    pub start: Start,
}

impl Default for Land {
    fn default() -> Self {
        Self {
            scale: 1.0,
            peak_height: 1200.0,
            hill_height: 120.0,
            sea: 0.25,
            mountains: 0.3,
            plateaus: 0.1,
            plateau_height: 260.0,
            floodplain_width: 280.0,
            inlet_depth: 3.0,
            sea_depth: 60.0,
            climate: 0.1,
            start: Start::Land,
        }
    }
}

/// What lies around a world's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Start {
    /// Land, where any mountains or plateaus are lower.
    #[default]
    Land,
    /// The sea on one side and a range on the other.
    Coast,
    /// Whatever the seed puts there.
    Anywhere,
}

/// What a guide places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Landform {
    /// The sea.
    Sea,
    /// Land, with whatever relief the seed gives it.
    Land,
    /// Nearly level land.
    Plain,
    /// Hills.
    Hills,
    /// A plateau.
    Plateau,
    /// Mountains.
    #[default]
    Range,
}

impl Landform {
    /// Those that a picture's legend may name.
    #[doc(hidden)]
    pub const PAINTED: [(&str, Self); 5] = [
        ("sea", Self::Sea),
        ("plain", Self::Plain),
        ("hills", Self::Hills),
        ("plateau", Self::Plateau),
        ("range", Self::Range),
    ];

    /// From 0 on a plain to 1 in a range, as the greys of a painted guide run.
    #[doc(hidden)]
    pub fn relief(self) -> f32 {
        match self {
            Self::Sea | Self::Plain => 0.0,
            Self::Land | Self::Hills | Self::Plateau => 0.25,
            Self::Range => 1.0,
        }
    }
}

/// Places a landform along a line, over the guides before it. Rivers follow from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Guide {
    /// What it places.
    pub kind: Landform,
    /// A centre, or the corners of a line, each as `[x, z]`. `scale` does not move them.
    pub points: Vec<[f64; 2]>,
    /// From one side to the other.
    pub width: f64,
    /// Whether the points outline an area, all of which it covers.
    pub filled: bool,
    /// How much its outline wanders, 0 to 1.
    pub wander: f64,
}

impl Default for Guide {
    fn default() -> Self {
        Self {
            kind: Landform::Range,
            points: vec![[0.0; 2]],
            width: 4000.0,
            filled: false,
            wander: 0.5,
        }
    }
}

impl Land {
    pub(super) fn check(&self, scope: &Scope) -> Checked {
        scope.within("scale", self.scale, 0.1..=8.0)?;
        scope.within("peak_height", self.peak_height, 10.0..=5000.0)?;
        scope.within("hill_height", self.hill_height, 1.0..=1000.0)?;
        scope.within("sea", self.sea, 0.0..=1.0)?;
        scope.within("mountains", self.mountains, 0.0..=1.0)?;
        scope.within("plateaus", self.plateaus, 0.0..=1.0)?;
        scope.within("plateau_height", self.plateau_height, 10.0..=3000.0)?;
        scope.within("floodplain_width", self.floodplain_width, 0.0..=2000.0)?;
        scope.within("inlet_depth", self.inlet_depth, 0.0..=1000.0)?;
        scope.within("sea_depth", self.sea_depth, 0.0..=2000.0)?;
        scope.within("climate", self.climate, 0.0..=1.0)
    }
}

impl Guide {
    pub(super) fn check(&self, scope: &Scope) -> Checked {
        scope.points(&self.points, if self.filled { 3..=64 } else { 1..=64 })?;
        scope.within("width", self.width, if self.filled { 0.0..=1e7 } else { 10.0..=1e7 })?;
        scope.within("wander", self.wander, 0.0..=1.0)
    }
}
