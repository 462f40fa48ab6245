//! Materials for the ground and water, and maps as images.

mod detail;
mod drape;
mod look;
mod map;
mod material;
mod texture_array;
mod textures;
mod update;

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::shader::load_shader_library;

pub use look::{Drape, GroundTexture, TerrainLook};
pub use map::{MapDrawn, TerrainMap};

use self::material::{GroundMaterial, Materials, WaterMaterial};
use crate::schedule::TerraneSystems;
use crate::terrain::Terrain;
use crate::view::{TerrainChunk, TerrainWater};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(map::plugin);
    // A server may be built with the same features as its game.
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    load_shader_library!(app, "morph.wgsl");
    embedded_asset!(app, "ground.wgsl");
    embedded_asset!(app, "prepass.wgsl");
    embedded_asset!(app, "water.wgsl");
    app.add_plugins((
        MaterialPlugin::<GroundMaterial>::default(),
        MaterialPlugin::<WaterMaterial>::default(),
    ))
    .init_resource::<Materials>()
    .register_required_components::<Terrain, TerrainLook>()
    .add_systems(PostUpdate, update::update_materials.in_set(TerraneSystems::Dress))
    .add_observer(|add: On<Add, TerrainChunk>, all: Res<Materials>, mut commands: Commands| {
        commands.entity(add.entity).insert_if_new(MeshMaterial3d(all.ground.clone()));
    })
    .add_observer(
        |add: On<Add, TerrainWater>, all: Res<Materials>, mut commands: Commands| {
            commands.entity(add.entity).insert(MeshMaterial3d(all.water.clone()));
        },
    );
}
