//! Side-view terrain: pixel-exact ground with fragments, sand and water.
//!
//! The map lies in its entity's x and y, in world units: by default 100 pixels each.

mod parts;
#[cfg(feature = "rapier2d")]
mod physics;
mod source;
#[cfg(feature = "render")]
mod sprites;

use std::time::Duration;

use bevy::prelude::*;
use terrane::side::{Edit, EditReport, Terrain};

pub use parts::{SideCollider, SideFragment};
#[cfg(feature = "rapier2d")]
pub use physics::{SideBody, SidePhysics};
/// The release of Rapier that [`SidePhysics`] is made of.
#[cfg(feature = "rapier2d")]
pub use rapier2d;
pub use source::{SideMap, SideSource};
#[cfg(feature = "render")]
pub use sprites::SideTile;

use crate::{TerrainFailed, TerraneSystems};

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<EditSide>()
        .add_message::<SideEdited>()
        .add_plugins(source::plugin)
        .add_systems(FixedUpdate, flow)
        .add_systems(PostUpdate, (parts::report_poses, edit).chain().in_set(TerraneSystems::Edit))
        .add_systems(PostUpdate, parts::follow.in_set(TerraneSystems::Stream));
    #[cfg(feature = "rapier2d")]
    app.add_plugins(physics::plugin);
    #[cfg(feature = "render")]
    app.add_plugins(sprites::plugin);
}

/// A side-view map, with all of the library's API. Its sprites, colliders and fragments are its
/// children, and follow whatever is done to it.
#[derive(Component, Debug, Deref, DerefMut)]
#[require(SideSettings, parts::Parts, Transform, Visibility)]
pub struct SideTerrain(pub Terrain);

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
    /// How far [`SideCollider`]s and [`SideFragment`]s may stray from the pixels, in pixels. With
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

fn edit(
    mut terrains: Query<&mut SideTerrain>,
    mut messages: MessageReader<EditSide>,
    mut edited: MessageWriter<SideEdited>,
    mut failures: MessageWriter<TerrainFailed>,
) {
    for &EditSide { terrain, ref edit } in messages.read() {
        let Ok(mut map) = terrains.get_mut(terrain) else {
            failures
                .write(TerrainFailed::logged(format!("{terrain} has no `SideTerrain` to edit")));
            continue;
        };
        let cuts = match edit {
            Edit::Carve { shape, scorch, .. } => map.fragment_cuts(shape, *scorch),
            _ => Ok(Vec::new()),
        };
        let outcome = cuts.and_then(|cuts| {
            for edit in cuts.into_iter().chain([edit.clone()]) {
                let report = map.apply(&edit)?;
                edited.write(SideEdited { terrain, edit, report });
            }
            Ok(())
        });
        failures.write_batch(outcome.err().map(TerrainFailed::logged));
    }
}

fn flow(
    mut terrains: Query<(Entity, &mut SideTerrain, &SideSettings)>,
    mut edited: MessageWriter<SideEdited>,
) {
    for (terrain, mut map, settings) in &mut terrains {
        if settings.steps > 0 && !map.is_at_rest() {
            let edit = Edit::Step { count: settings.steps };
            match map.apply(&edit) {
                Ok(report) => drop(edited.write(SideEdited { terrain, edit, report })),
                Err(error) => warn_once!("sand and water cannot move: {error}"),
            }
        }
    }
}
