//! Click to blast a crater. Z undoes it, Y redoes it, and S saves `craters.terrane`.
//!
//! `cargo run --release -p bevy_terrane --example crater`

mod common;

use bevy::prelude::*;
use bevy_terrane::prelude::*;

fn main() -> AppExit {
    App::new().add_plugins(common::scene).add_systems(Update, (blast, keys, report)).run()
}

fn blast(clicks: common::Clicks, mut edits: MessageWriter<EditTerrain>) {
    if let Some(hit) = clicks.on_ground(MouseButton::Left) {
        edits.write(Edit::crater(hit.on_map, 7.0).into());
    }
}

fn keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut edits: MessageWriter<EditTerrain>,
    mut saves: MessageWriter<SaveTerrain>,
) {
    edits.write_batch(keys.just_pressed(KeyCode::KeyZ).then_some(EditTerrain::Undo));
    edits.write_batch(keys.just_pressed(KeyCode::KeyY).then_some(EditTerrain::Redo));
    if keys.just_pressed(KeyCode::KeyS) {
        saves.write(SaveTerrain::To("craters.terrane".into()));
    }
}

fn report(mut edited: MessageReader<TerrainEdited>) {
    for TerrainEdited { report, .. } in edited.read() {
        info!("{:.0} m³ dug, {} props gone", report.volume_removed, report.props_removed.len());
    }
}
