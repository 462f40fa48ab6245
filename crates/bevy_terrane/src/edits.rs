//! Edits, undo and redo as messages.

use bevy::prelude::*;
use terrane::{Edit, EditReport};

use crate::schedule::TerraneSystems;
use crate::terrain::{Terrain, TerrainFailed};

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<EditTerrain>()
        .add_message::<TerrainEdited>()
        .add_message::<EditUndone>()
        .add_systems(PostUpdate, apply_edits.in_set(TerraneSystems::Edit));
}

/// Changes the terrain. Meshes, colliders, props, structures, paths and the next save all follow.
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
    /// Like `Apply`, and the edit also joins the history of the player with this number.
    ApplyAs(u32, Edit),
    /// Takes back a player's last edit, and leaves what others have done since.
    UndoAs(u32),
    /// Does again what `UndoAs` last took back for a player.
    RedoAs(u32),
}

impl From<Edit> for EditTerrain {
    fn from(edit: Edit) -> Self {
        Self::Apply(edit)
    }
}

/// An [`EditTerrain::Apply`] or `ApplyAs` has taken effect. In a multiplayer game, send `edit` to the others.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct TerrainEdited {
    /// What was asked for.
    pub edit: Edit,
    /// What it did.
    pub report: EditReport,
    /// Whose it was, if it was an [`EditTerrain::ApplyAs`].
    pub player: Option<u32>,
}

/// An [`EditTerrain::UndoAs`] or `RedoAs` has taken effect.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct EditUndone {
    /// Whose edit it was.
    pub player: u32,
    /// Whether it was done again.
    pub is_redo: bool,
    /// With the area that changed.
    pub report: EditReport,
}

pub(crate) fn apply_edits(
    terrain: Option<Single<&Terrain>>,
    mut messages: MessageReader<EditTerrain>,
    mut waiting: Local<Vec<EditTerrain>>,
    (mut edited, mut undone): (MessageWriter<TerrainEdited>, MessageWriter<EditUndone>),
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
    let mut tell = |player: u32, is_redo: bool, report: Option<EditReport>| {
        undone.write_batch(report.map(|report| EditUndone { player, is_redo, report }));
    };
    for message in waiting.drain(..) {
        let outcome = match message {
            EditTerrain::Apply(edit) => world.apply(edit.clone()).map(|report| {
                edited.write(TerrainEdited { edit, report, player: None });
            }),
            EditTerrain::ApplyAs(player, edit) => world.apply_as(player, &edit).map(|report| {
                edited.write(TerrainEdited { edit, report, player: Some(player) });
            }),
            EditTerrain::UndoAs(player) => {
                world.undo_as(player).map(|own| tell(player, false, own))
            }
            EditTerrain::RedoAs(player) => world.redo_as(player).map(|own| tell(player, true, own)),
            EditTerrain::Undo => world.undo().map(drop),
            EditTerrain::Redo => world.redo().map(drop),
        };
        failures.write_batch(outcome.err().map(TerrainFailed::logged));
    }
}
