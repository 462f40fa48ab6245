//! [Terrane](terrane) for Bevy: streamed, editable ground with colliders, props, paths and saves.
//!
//! Add [`TerranePlugin`], spawn a [`Terrain`], and give a camera a [`TerrainObserver`].
//! For a game seen from the side, spawn a [`SideTerrain`](side::SideTerrain) instead.

#![warn(missing_docs)]
#![allow(clippy::type_complexity, reason = "Bevy's queries are spelled as types")]

mod assets;
mod edits;
mod inherit;
mod navigation;
mod opening;
mod origin;
mod query;
#[cfg(feature = "render")]
mod render;
mod saves;
pub mod side;
mod streaming;
mod terrain;
mod view;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

pub use assets::WorldRecipe;
pub use edits::{EditTerrain, TerrainEdited};
pub use inherit::InheritFromTerrain;
pub use navigation::{
    AgentStateChanged, FindPath, Foraging, ForgetPath, MoveAgent, NavAgent, NavObstacle,
    NavigationSettings, Navigator, Order, PathFound,
};
pub use origin::{FloatingOrigin, NoOriginShift, OriginShifted, TerrainOrigin};
pub use query::{GroundHit, TerrainQuery};
#[cfg(feature = "render")]
pub use render::{Drape, GroundTexture, PropLook, PropLooks, TerrainLook};
pub use saves::{SaveTerrain, TerrainSaved};
pub use terrain::{Terrain, TerrainFailed, TerrainOpened, TerrainSettings, TerrainStats, Tint};
/// The library that this release is built on.
pub use terrane;
pub use view::{
    CollisionObserver, GroundCollider, TerrainChunk, TerrainObserver, TerrainProp, TerrainWater,
};

/// What most games need. It leaves out `terrane::World`, whose name Bevy has too.
pub mod prelude {
    pub use terrane::Edit;

    pub use crate::side::{EditSide, SideEdited, SideSource, SideTerrain};
    pub use crate::{
        CollisionObserver, EditTerrain, FindPath, FloatingOrigin, Foraging, GroundCollider,
        InheritFromTerrain, MoveAgent, NavAgent, Navigator, Order, PathFound, SaveTerrain, Terrain,
        TerrainChunk, TerrainEdited, TerrainFailed, TerrainObserver, TerrainOpened, TerrainOrigin,
        TerrainProp, TerrainQuery, TerrainSaved, TerrainSettings, TerranePlugin,
    };
    #[cfg(feature = "render")]
    pub use crate::{Drape, GroundTexture, PropLook, PropLooks, TerrainLook};
}

/// Everything that terrain needs. Add it after `DefaultPlugins`, or on a server `MinimalPlugins`.
#[derive(Debug, Default)]
pub struct TerranePlugin;

/// The plugin's systems. They run in this order in `PostUpdate`, before transforms propagate, so
/// what a game asks for in `Update` is drawn in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TerraneSystems {
    /// Moves the origin, and everything with it.
    ShiftOrigin,
    /// Applies edits, and starts and ends saves.
    Edit,
    /// Opens worlds, and brings chunks, props, colliders and side-view tiles up to date.
    Stream,
    /// Finds paths and moves agents.
    Navigate,
    /// Gives new entities their materials and inherited components.
    Dress,
}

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
            assets::plugin,
            edits::plugin,
            navigation::plugin,
            origin::plugin,
            saves::plugin,
            side::plugin,
            streaming::plugin,
        ))
        .inherit_from_terrain::<RenderLayers, Mesh3d>();
        #[cfg(feature = "render")]
        app.add_plugins(render::plugin);
    }
}

/// Compiles the manual's examples.
#[cfg(all(doctest, feature = "render"))]
#[doc = include_str!("../../../docs/engines/bevy.md")]
struct Manual;
