//! Side-view terrain: pixel-exact ground with fragments, sand and water.
//!
//! The map lies in its entity's x and y, in world units: by default 100 pixels each.

mod parts;
#[cfg(feature = "rapier2d")]
mod physics;
mod source;
#[cfg(feature = "render")]
mod sprites;
mod terrain;

use bevy::prelude::*;
use terrane::side::Edit;

pub use parts::{SideCollider, SideFragment};
#[cfg(feature = "rapier2d")]
pub use physics::{SideBody, SidePhysics};
/// The release of Rapier that [`SidePhysics`] is made of.
#[cfg(feature = "rapier2d")]
pub use rapier2d;
pub use source::{SideMap, SideSource};
#[cfg(feature = "render")]
pub use sprites::SideTile;
pub use terrain::{EditSide, SideEdited, SideSettings, SideTerrain};

use crate::schedule::TerraneSystems;
use crate::terrain::TerrainFailed;

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<EditSide>()
        .add_message::<SideEdited>()
        .add_plugins(source::plugin)
        .add_systems(FixedUpdate, flow)
        .add_systems(PostUpdate, (parts::report_poses, edit).chain().in_set(TerraneSystems::Edit))
        .add_systems(PostUpdate, parts::follow.in_set(TerraneSystems::Stream));
    #[cfg(feature = "rapier2d")]
    app.add_systems(FixedUpdate, (physics::step, physics::place_bodies).chain().after(flow))
        .add_observer(physics::remove_body);
    #[cfg(feature = "render")]
    app.add_plugins(sprites::plugin);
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
