//! Edits, undo and redo as messages.

use bevy::prelude::*;
use terrane::{Edit, EditReport};

use crate::schedule::TerraneSystems;
use crate::terrain::{Terrain, TerrainFailed};

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<EditTerrain>()
        .add_message::<TerrainEdited>()
        .add_systems(PostUpdate, apply_edits.in_set(TerraneSystems::Edit));
}

/// Changes the terrain. Meshes, colliders, props, paths and the next save all follow.
///
/// Those that are sent while the first world is opening wait for it.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EditTerrain {
    /// Its points are in the world's coordinates; see [`TerrainOrigin`](crate::TerrainOrigin).
    Apply(Edit),
    /// Takes back the last edit, if there is one.
    Undo,
    /// Applies again the last edit that was undone, if there is one.
    Redo,
}

impl From<Edit> for EditTerrain {
    fn from(edit: Edit) -> Self {
        Self::Apply(edit)
    }
}

/// An [`EditTerrain::Apply`] has taken effect. In a multiplayer game, send `edit` to the others.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct TerrainEdited {
    /// What was asked for.
    pub edit: Edit,
    /// What it did.
    pub report: EditReport,
}

pub(crate) fn apply_edits(
    terrain: Option<Single<&Terrain>>,
    mut messages: MessageReader<EditTerrain>,
    mut waiting: Local<Vec<EditTerrain>>,
    mut edited: MessageWriter<TerrainEdited>,
    mut failures: MessageWriter<TerrainFailed>,
) {
    waiting.extend(messages.read().cloned());
    let Some(world) = terrain.as_ref().and_then(|terrain| terrain.world()) else {
        if !waiting.is_empty() && !terrain.is_some_and(|terrain| terrain.is_opening()) {
            waiting.clear();
            failures.write(TerrainFailed::logged("there is no open terrain to edit"));
        }
        return;
    };
    for message in waiting.drain(..) {
        let outcome = match message {
            EditTerrain::Apply(edit) => world.apply(edit.clone()).map(|report| {
                edited.write(TerrainEdited { edit, report });
            }),
            EditTerrain::Undo => world.undo().map(drop),
            EditTerrain::Redo => world.redo().map(drop),
        };
        failures.write_batch(outcome.err().map(TerrainFailed::logged));
    }
}
