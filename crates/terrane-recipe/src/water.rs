//! Settings of the sea, rivers and lakes.

use serde::{Deserialize, Serialize};

use crate::Colour;
use crate::check::{Checked, HEIGHTS, Scope};

/// The water of a world. In generator 1, rivers and lakes need a bounded one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Water {
    /// All ground below this height is flooded. By default generator 1 has no sea, and generator 2
    /// has it at 0.
    pub sea_level: Option<f64>,
    /// Ground within this height of the sea is eased into beaches and shallows.
    pub beach: f64,
    /// The hectares that must drain through a place for a river to start. By default none does.
    pub rivers: Option<f64>,
    /// The width of a river that drains a square kilometre. It grows with the root of that area.
    pub river_width: f64,
    /// The hectares of the smallest hollow that holds a lake. By default none does.
    pub lakes: Option<f64>,
    /// In generator 2: about how many lakes lie on 100 km² of land. By default 4.
    pub lake_density: Option<f64>,
    /// In generator 2: how much rivers wind on plains, 0 to 1. By default 0.8.
    pub meanders: Option<f64>,
    /// Of deep water.
    pub colour: Colour,
}

impl Default for Water {
    fn default() -> Self {
        Self {
            sea_level: None,
            beach: 6.0,
            rivers: None,
            river_width: 5.0,
            lakes: None,
            lake_density: None,
            meanders: None,
            colour: Colour([0x1f, 0x52, 0x6b]),
        }
    }
}

impl Water {
    #[doc(hidden)]
    pub fn drains(&self) -> bool {
        self.rivers.is_some() || self.lakes.is_some()
    }

    pub(super) fn check(&self, scope: &Scope) -> Checked {
        scope.optional("sea_level", self.sea_level, HEIGHTS)?;
        scope.within("beach", self.beach, 0.0..=1000.0)?;
        scope.optional("rivers", self.rivers, 0.01..=1e9)?;
        scope.within("river_width", self.river_width, 0.1..=200.0)?;
        scope.optional("lake_density", self.lake_density, 0.0..=50.0)?;
        scope.optional("meanders", self.meanders, 0.0..=1.0)?;
        scope.optional("lakes", self.lakes, 0.01..=1e9)
    }
}
