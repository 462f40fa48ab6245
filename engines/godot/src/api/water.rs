//! Asking about water, pouring it, and keeping it flowing.

use godot::prelude::*;
use terrane::Edit;

use super::convert::vector;
use crate::terrain::Terrane3D;

#[godot_api(secondary)]
impl Terrane3D {
    /// The metres of water on the ground straight above or below `position`. It is 0 where that is dry.
    #[func]
    fn get_water_depth(&self, position: Vector3) -> f64 {
        self.ask(|world, origin| Ok(world.water_depth(origin.on_map(position))?))
    }

    /// The y of the water's surface there, or NAN where it is dry.
    #[func]
    fn get_water_level(&self, position: Vector3) -> f64 {
        self.ask(|world, origin| Ok(world.water_level(origin.on_map(position))?))
            .unwrap_or(f64::NAN)
    }

    /// The current there, in metres a second. It is level, and zero in still water and on dry land.
    #[func]
    fn get_flow(&self, position: Vector3) -> Vector3 {
        let [x, z] = self.ask(|world, origin| Ok(world.flow(origin.on_map(position))?));
        vector([x, 0.0, z])
    }

    /// Heaps `volume` cubic metres of water on the ground. It moves with [member water_speed]. For the report, see
    /// [method apply_edit].
    #[func]
    fn pour(&mut self, at: Vector3, volume: f64) -> VarDictionary {
        self.edit_with(|origin| Ok(Edit::Pour { at: origin.on_map(at), volume }))
    }

    /// Lets poured water run for up to 3600 seconds, and rivers, lakes and the sea flow into what was dug beside
    /// them. It is no step of undo. A steady stream changes the hash even when the report's `changed` is false, so
    /// send all that [signal edited] gives.
    #[func]
    fn flow_water(&mut self, seconds: f64) -> VarDictionary {
        self.edit_with(|_| Ok(Edit::Flow { seconds }))
    }
}

impl Terrane3D {
    /// Called once in each physics frame of a game.
    pub(crate) fn keep_water_flowing(&mut self, seconds: f64) {
        let is_wanted = self.water_speed != 0.0 && seconds > 0.0 && self.world().is_ok();
        // A speed that is refused would fill the log.
        if is_wanted && self.flow_water(self.water_speed * seconds).is_empty() {
            self.water_speed = 0.0;
        }
    }
}
