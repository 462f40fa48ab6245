//! The Build tool: places, moves and removes structures, links, doors and zones.

mod builder;
mod markers;
mod plan;
mod preview;

use bevy::prelude::*;
use bevy_terrane::prelude::*;

pub use builder::{Builder, Piece};
pub use markers::draw as draw_markers;
pub use plan::Plan;
pub use preview::{Ghost, draw as draw_preview};

use super::brushes::Brush;
use super::cursor::Cursor;
use super::preferences::Preferences;
use super::tool::Tool;
use crate::input::{Action, Keys, Pointer, WorldView};
use crate::notices::Notices;

/// In degrees, for each tap of R.
const TURN_STEP: f64 = 15.0;

pub fn import(
    mut actions: MessageReader<Action>,
    (mut builder, mut brush): (ResMut<Builder>, ResMut<Brush>),
    mut notices: ResMut<Notices>,
) {
    for action in actions.read() {
        match action {
            Action::UseModel(path) => match builder.import(path) {
                Ok(()) => brush.tool = Tool::Build,
                Err(error) => notices.problem(error.into()),
            },
            // What it holds may be gone.
            Action::Undo | Action::Redo => builder.cancel(),
            _ => {}
        }
    }
}

pub fn click(
    (pointer, keys, camera): (Res<Pointer>, Keys, WorldView),
    (brush, cursor, ground): (Res<Brush>, Res<Cursor>, TerrainQuery),
    (mut builder, mut plan, mut preferences): (ResMut<Builder>, ResMut<Plan>, ResMut<Preferences>),
    mut notices: ResMut<Notices>,
    mut edits: MessageWriter<EditTerrain>,
) {
    if brush.tool != Tool::Build || keys.tapped(KeyCode::Escape) {
        builder.cancel();
    }
    if brush.tool == Tool::Build && keys.tapped(KeyCode::KeyR) {
        let step = if keys.has_shift() { -TURN_STEP } else { TURN_STEP };
        builder.angle = (builder.angle + step).rem_euclid(360.0);
    }
    let ray = pointer.ray(*camera).filter(|_| brush.tool == Tool::Build && cursor.point.is_some());
    *plan = ray.and_then(|ray| Plan::new(&builder, ray, &ground)).unwrap_or_default();
    let Some(world) = ground.world().filter(|_| pointer.has_pressed && ray.is_some()) else {
        return;
    };
    let plan = std::mem::take(&mut *plan);
    if let Some(problem) = plan.problem {
        return notices.info(problem);
    }
    preferences.avoids_zones |= builder.piece == Piece::Zone;
    edits.write_batch(plan.all_edits(world).into_iter().map(EditTerrain::Apply));
    builder.start = plan.start;
    builder.held = plan.picked.filter(|_| builder.piece == Piece::Move);
    if builder.held.is_some() {
        builder.angle = 0.0;
    }
}
