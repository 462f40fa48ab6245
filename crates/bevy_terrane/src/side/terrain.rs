//! The component that stands for a side-view map, its settings and its messages.

use std::time::Duration;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::side::{Cursor, Edit, EditReport, FragmentId, Terrain, TileId};

/// A side-view map, with all of the library's API. Its sprites, colliders and fragments are its
/// children, and follow whatever is done to it.
#[derive(Component, Debug, Deref, DerefMut)]
#[require(SideSettings, Parts, Transform, Visibility)]
pub struct SideTerrain(pub Terrain);

/// The entities of a map's colliders and fragments.
#[derive(Component, Default)]
pub(super) struct Parts {
    pub cursor: Cursor,
    pub colliders: FxHashMap<TileId, Entity>,
    /// Each with the transform that the terrain's pose last agreed with.
    pub fragments: FxHashMap<FragmentId, (Entity, Transform)>,
}

/// How a [`SideTerrain`] runs.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SideSettings {
    /// The time for drawing tiles in each frame, and so a limit on uploads. Those that are left
    /// wait their turn. Colliders never wait.
    pub budget: Duration,
    /// Steps of sand and water in each run of `FixedUpdate`. With 0, they move only when you send
    /// [`Edit::Step`], as a multiplayer client should.
    pub steps: u32,
    /// How far outlines and convex parts may stray from the pixels, in pixels. With
    /// 0, slopes are staircases. It applies to those that are made from then on.
    pub tolerance: f64,
}

impl Default for SideSettings {
    fn default() -> Self {
        Self { budget: Duration::from_millis(2), steps: 3, tolerance: 1.0 }
    }
}

/// Changes a side-view terrain. A carve cuts the fragments in its way too.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct EditSide {
    /// The entity with the [`SideTerrain`].
    pub terrain: Entity,
    /// In pixels; see [`Terrain::to_pixels`].
    pub edit: Edit,
}

impl EditSide {
    /// `edit` for the map on `terrain`.
    pub fn new(terrain: Entity, edit: Edit) -> Self {
        Self { terrain, edit }
    }
}

/// An edit has taken effect: one of yours, a step of sand and water, a cut of a fragment, or a
/// merge by the plugin's physics. Another machine that applies them all has the same map.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct SideEdited {
    /// The entity with the [`SideTerrain`].
    pub terrain: Entity,
    /// What was applied.
    pub edit: Edit,
    /// What it did. It is empty for the merges and discards of the plugin's physics.
    pub report: EditReport,
}
