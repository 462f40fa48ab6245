//! The uniform that every shader reads.

use bevy::prelude::*;

pub(crate) use terrane_look::live::Scene as Uniform;

#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Scene(Box<Uniform>);

impl Default for Scene {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}
