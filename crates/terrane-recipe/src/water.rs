//! Settings of the sea, rivers and lakes.

use serde::{Deserialize, Serialize};

use crate::Colour;
use crate::check::{Checked, HEIGHTS, Scope};

/// The water of a world. Rivers and lakes need a bounded one, since they depend on all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Water {
    /// All ground below this height is flooded. By default there is no sea.
    pub sea_level: Option<f64>,
    /// Ground within this height of the sea is eased into beaches and shallows.
    pub beach: f64,
    /// The hectares that must drain through a place for a river to start. By default none does.
    pub rivers: Option<f64>,
    /// The width of a river that drains a square kilometre. It grows with the root of that area.
    pub river_width: f64,
    /// The hectares of the smallest hollow that holds a lake. By default none does.
    pub lakes: Option<f64>,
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
        scope.within("sea_level", self.sea_level.unwrap_or(0.0), HEIGHTS)?;
        scope.within("beach", self.beach, 0.0..=1000.0)?;
        scope.within("rivers", self.rivers.unwrap_or(1.0), 0.01..=1e9)?;
        scope.within("river_width", self.river_width, 0.1..=200.0)?;
        scope.within("lakes", self.lakes.unwrap_or(1.0), 0.01..=1e9)
    }
}
