//! The sea, lakes and rivers, and the roads that cross them.

use terrane_base::Result;
use terrane_gen::field::RiverPoint;
use terrane_recipe::{Colour, Water};

use super::World;

impl World {
    /// Whether its recipe has a sea, rivers or lakes.
    pub fn has_water(&self) -> bool {
        self.field().has_water()
    }

    /// Metres of water over `[x, z]`, edits included; 0 where it is dry, or there is no ground.
    pub fn water_depth(&self, point: [f64; 2]) -> Result<f64> {
        Ok(self.cell(point)?.map_or(0.0, |cell| cell.water_depth()))
    }

    /// The height of the water's surface at `[x, z]`; `None` where it is dry, or there is no ground.
    pub fn water_level(&self, point: [f64; 2]) -> Result<Option<f64>> {
        Ok(self.cell(point)?.filter(|cell| cell.water_depth() > 0.0).map(|cell| cell.water_level()))
    }

    /// Of deep water.
    pub fn water_colour(&self) -> Colour {
        self.recipe().water.as_ref().map_or(Water::default().colour, |water| water.colour)
    }

    /// The middle of each river, from its source or a lake down to where it joins another river,
    /// a lake or the sea, or leaves the world.
    pub fn rivers(&self) -> Vec<Vec<RiverPoint>> {
        self.field().features(&self.extent()).rivers
    }

    /// How many lakes its drainage has filled.
    pub fn lake_count(&self) -> usize {
        self.field().features(&self.extent()).lake_count
    }

    /// The middle of each road's surface as it was laid, in the recipe's order.
    pub fn roads(&self) -> Vec<Vec<[f64; 3]>> {
        self.field().features(&self.extent()).roads
    }
}
