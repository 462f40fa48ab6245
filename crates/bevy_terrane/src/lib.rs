//! [Terrane](terrane) for Bevy: streamed, editable ground with colliders, props, paths and saves.
//!
//! Add [`TerranePlugin`], spawn a [`Terrain`], and give a camera a [`TerrainObserver`].
//! For a game seen from the side, spawn a [`SideTerrain`](side::SideTerrain) instead.

#![warn(missing_docs)]
#![allow(clippy::type_complexity, reason = "Bevy's queries are spelled as types")]

mod assets;
mod edits;
mod flow;
mod inherit;
mod navigation;
mod observers;
mod opening;
mod origin;
mod parts;
#[cfg(feature = "render")]
mod prop_looks;
mod query;
#[cfg(feature = "render")]
mod render;
mod saves;
mod schedule;
pub mod side;
mod streaming;
mod terrain;
mod vertices;
mod view;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

pub use assets::WorldRecipe;
pub use edits::{EditTerrain, EditUndone, TerrainEdited};
pub use flow::WaterFlow;
pub use inherit::InheritFromTerrain;
pub use navigation::{
    AgentKey, AgentStateChanged, FindPath, FinishLink, Foraging, ForgetPath, LinkReached,
    MoveAgent, NavAgent, NavCosts, NavObstacle, NavigationSettings, Navigator, Order, PathFound,
    RestoreAgents,
};
pub use observers::{CollisionObserver, TerrainObserver};
pub use origin::{FloatingOrigin, NoOriginShift, OriginShifted, TerrainOrigin};
pub use parts::{
    OwnLook, TerrainBridge, TerrainChunk, TerrainProp, TerrainStructure, TerrainVolume,
    TerrainWater,
};
#[cfg(feature = "render")]
pub use prop_looks::{PropLook, PropLooks};
pub use query::{GroundHit, TerrainQuery};
#[cfg(feature = "render")]
pub use render::{
    Drape, GroundTexture, MapDrawn, Quality, TerrainLook, TerrainMap, TerrainSky, TerrainSun,
};
pub use saves::{SaveTerrain, TerrainSaved};
pub use schedule::TerraneSystems;
pub use terrain::{Terrain, TerrainFailed, TerrainOpened, TerrainSettings, TerrainStats, Tint};
/// The library that this release is built on.
pub use terrane;
pub use vertices::mesh_of_model;
pub use view::{GroundCollider, TerrainSite, VolumeCollider};

/// What most games need. It leaves out `terrane::World`, whose name Bevy has too.
pub mod prelude {
    pub use terrane::Edit;

    pub use crate::side::{EditSide, SideEdited, SideSource, SideTerrain};
    pub use crate::{
        CollisionObserver, EditTerrain, FindPath, FloatingOrigin, Foraging, GroundCollider,
        InheritFromTerrain, MoveAgent, NavAgent, NavCosts, Navigator, Order, PathFound,
        SaveTerrain, Terrain, TerrainChunk, TerrainEdited, TerrainFailed, TerrainObserver,
        TerrainOpened, TerrainOrigin, TerrainProp, TerrainQuery, TerrainSaved, TerrainSettings,
        TerrainSite, TerrainStructure, TerranePlugin, VolumeCollider, WaterFlow,
    };
    #[cfg(feature = "render")]
    pub use crate::{Drape, GroundTexture, PropLook, PropLooks, TerrainLook, TerrainSky};
}

/// Everything that terrain needs. Add it after `DefaultPlugins`, or on a server `MinimalPlugins`.
#[derive(Debug, Default)]
pub struct TerranePlugin;

impl Plugin for TerranePlugin {
    fn build(&self, app: &mut App) {
        use TerraneSystems::{Dress, Edit, Navigate, ShiftOrigin, Stream};

        if !app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(AssetPlugin::default());
        }
        if !app.world().contains_resource::<Assets<Mesh>>() {
            app.init_asset::<Mesh>();
        }
        let sets = (ShiftOrigin, Edit, Stream, Navigate, Dress).chain();
        app.configure_sets(
            PostUpdate,
            sets.before(TransformSystems::Propagate).before(AssetEventSystems),
        )
        .add_plugins((
            edits::plugin,
            flow::plugin,
            navigation::plugin,
            opening::plugin,
            origin::plugin,
            saves::plugin,
            side::plugin,
            streaming::plugin,
        ))
        .inherit_from_terrain::<RenderLayers, Mesh3d>();
        #[cfg(feature = "render")]
        app.add_plugins((prop_looks::plugin, render::plugin))
            .inherit_from_terrain::<RenderLayers, Sprite>();
    }
}

/// Compiles the manual's examples.
#[cfg(all(doctest, feature = "render"))]
#[doc = include_str!("../../../docs/engines/bevy.md")]
struct Manual;
