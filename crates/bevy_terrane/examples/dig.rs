//! Click to dig, and right-click to fill. Middle-click to cut a moat and pour water into it. Z undoes.
//!
//! `cargo run --release -p bevy_terrane --example dig`

mod common;

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_terrane::prelude::*;
use bevy_terrane::terrane::Level;

fn main() -> AppExit {
    let keep_flowing = |added: On<Add, Terrain>, mut commands: Commands| {
        commands.entity(added.entity).insert(WaterFlow::new(3.0));
    };
    App::new()
        .add_plugins(common::scene)
        .add_observer(keep_flowing)
        .add_systems(Update, (dig, flood, report))
        .run()
}

fn dig(
    clicks: common::Clicks,
    keys: Res<ButtonInput<KeyCode>>,
    mut edits: MessageWriter<EditTerrain>,
) {
    if let Some(hit) = clicks.on_ground(MouseButton::Left) {
        edits.write(Edit::dig(hit.in_world, 3.0).into());
    }
    if let Some(hit) = clicks.on_ground(MouseButton::Right) {
        edits
            .write(Edit::Fill { from: hit.in_world, to: None, radius: 2.0, material: None }.into());
    }
    edits.write_batch(keys.just_pressed(KeyCode::KeyZ).then_some(EditTerrain::Undo));
}

fn flood(clicks: common::Clicks, mut edits: MessageWriter<EditTerrain>) {
    let Some(hit) = clicks.on_ground(MouseButton::Middle) else { return };
    let [x, y, z] = hit.in_world;
    let ring = (0..=24_u8).map(|at| Vec2::from_angle(f32::from(at) * TAU / 24.0).as_dvec2() * 12.0);
    let points = Vec::from_iter(ring.map(|own| [x + own.x, z + own.y]));
    let pour = Edit::Pour { at: points[0], volume: 500.0 };
    let moat =
        Edit::Level(Level { points, width: 3.0, height: Some(y - 3.0), edge: 2.0, ..default() });
    edits.write_batch([moat, pour].map(EditTerrain::Apply));
}

fn report(mut edited: MessageReader<TerrainEdited>) {
    for (material, volume) in edited.read().flat_map(|own| &own.report.removed) {
        info!("{volume:.1} m³ of {material}");
    }
}
