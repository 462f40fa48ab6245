//! The look: ground, volumes, water, props, forest, ground cover and sky. And maps as images.

mod atlas;
mod chunks;
mod cover;
mod drape;
mod fine;
mod forest;
mod gpu;
mod grids;
mod land;
mod layouts;
mod look;
mod map;
mod material;
mod models;
mod pictures;
mod scene;
mod skins;
mod sky;
mod stage;
mod structures;
mod textures;
mod uniform;
mod volumes;

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::shader::load_shader_library;

pub(crate) use chunks::{ChunkTable, GridChunk};
pub use look::{Drape, GroundTexture, Quality, TerrainLook};
pub use map::{MapDrawn, TerrainMap};
pub(crate) use models::{KindMeshes, PropMeshes, Styled};
pub use sky::{TerrainSky, TerrainSun};
pub(crate) use structures::{structure_mesh, structure_style, styled_bridge};
pub(crate) use volumes::volume_mesh;

use crate::schedule::{Drawing, TerraneSystems};
use crate::terrain::Terrain;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(map::plugin);
    // A server may be built with the same features as its game.
    if !app.is_plugin_added::<bevy::pbr::PbrPlugin>() {
        return;
    }
    load_shader_library!(app, "shaders/scene.wgsl");
    load_shader_library!(app, "shaders/air.wgsl");
    load_shader_library!(app, "shaders/light.wgsl");
    load_shader_library!(app, "shaders/passes.wgsl");
    load_shader_library!(app, "shaders/planes.wgsl");
    load_shader_library!(app, "shaders/surfaces.wgsl");
    embedded_asset!(app, "shaders/caster.wgsl");
    embedded_asset!(app, "shaders/cover.wgsl");
    embedded_asset!(app, "shaders/ground.wgsl");
    embedded_asset!(app, "shaders/impostor.wgsl");
    embedded_asset!(app, "shaders/prop.wgsl");
    embedded_asset!(app, "shaders/sky.wgsl");
    embedded_asset!(app, "shaders/water.wgsl");
    let systems = (
        stage::follow,
        sky::follow,
        textures::update,
        drape::update,
        skins::update,
        land::update,
        fine::update,
        forest::update,
        cover::update,
        chunks::update,
        volumes::update,
        volumes::warm_up,
        scene::update,
        material::rebind,
        stage::report,
    );
    app.add_plugins((gpu::plugin, material::plugin, chunks::plugin, models::plugin, sky::plugin))
        .init_resource::<uniform::Scene>()
        .init_resource::<stage::Stage>()
        .register_required_components::<Terrain, TerrainLook>()
        .add_systems(PostUpdate, systems.chain().in_set(TerraneSystems::Dress).in_set(Drawing));
}

#[cfg(test)]
mod tests {
    use terrane_look::art::{BUILT_IN_SKINS, IMPOSTOR_VIEWS, MAX_IMPOSTORS, SKIN_GAIN};
    use terrane_look::live::CHUNK_TEXELS;

    use super::atlas::Atlas;
    use super::gpu::Sheet;

    #[test]
    fn shaders_have_the_constants_of_the_library() {
        let shaders = [
            include_str!("shaders/impostor.wgsl"),
            include_str!("shaders/planes.wgsl"),
            include_str!("shaders/prop.wgsl"),
            include_str!("shaders/scene.wgsl"),
        ];
        let ([columns, rows], [width, height]) = (IMPOSTOR_VIEWS, CHUNK_TEXELS);
        let [across, down] = Atlas::new(Sheet::Planes, CHUNK_TEXELS).counts();
        for line in [
            format!("const BUILT_IN_SKINS: u32 = {BUILT_IN_SKINS}u;"),
            format!("const SKIN_GAIN: f32 = {SKIN_GAIN:?};"),
            format!("const VIEWS: vec2<f32> = vec2({columns}.0, {rows}.0);"),
            format!("const SLOT: vec2<u32> = vec2({width}u, {height}u);"),
            format!("const SLOTS: vec2<u32> = vec2({across}u, {down}u);"),
            format!("impostors: array<vec4<f32>, {MAX_IMPOSTORS}>,"),
        ] {
            assert!(shaders.iter().any(|shader| shader.contains(&line)), "no shader has `{line}`");
        }
    }
}
