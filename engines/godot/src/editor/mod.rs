//! Brushes in the editor, and the edits that a scene keeps.

use godot::prelude::*;

use crate::terrain::Terrane3D;

impl Terrane3D {
    /// What the scene stores of the open world's edits. `None` leaves it as it was.
    pub(crate) fn pack_scene_edits(&self) -> Option<PackedByteArray> {
        None
    }

    /// Gives a world that was just made from the recipe the edits that the scene stored.
    pub(crate) fn unpack_scene_edits(_world: &terrane::World, _bytes: &[u8]) -> Result<(), String> {
        Ok(())
    }
}
