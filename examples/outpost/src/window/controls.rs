//! The keyboard and the mouse.

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_terrane::prelude::*;
use outpost::body::SPEED;
use outpost::client::Client;
use outpost::protocol::Action;

pub const HELP: &str = "WASD walks, Shift runs, Space jumps. The mouse or the arrows turn, and Esc frees the pointer.
E or a click gathers or digs.  H house (20 wood, 2 iron ore)  M moat  B bridge (10 wood)  X takes down";

/// In metres.
const ARM: f32 = 6.0;
const SIGHT: f32 = 24.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (turn, walk, act, hold_pointer).chain());
}

/// From -1 to 1 along each axis. The keys are for left, right, up and down.
fn axes(keys: &ButtonInput<KeyCode>, codes: [KeyCode; 4]) -> Vec2 {
    let [left, right, up, down] = codes.map(|code| f32::from(keys.pressed(code)));
    vec2(right - left, down - up)
}

fn turn(
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<AccumulatedMouseMotion>),
    (time, cursor): (Res<Time>, Single<&CursorOptions>),
    mut eye: Single<&mut Transform, With<Camera3d>>,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};
    let by_keys =
        axes(&keys, [ArrowLeft, ArrowRight, ArrowUp, ArrowDown]) * 1.5 * time.delta_secs();
    let by = by_keys + if cursor.visible { Vec2::ZERO } else { mouse.delta * 0.002 };
    let (yaw, pitch, _) = eye.rotation.to_euler(EulerRot::YXZ);
    eye.rotation =
        Quat::from_euler(EulerRot::YXZ, yaw - by.x, (pitch - by.y).clamp(-1.5, 1.5), 0.0);
}

fn walk(
    (keys, time, origin): (Res<ButtonInput<KeyCode>>, Res<Time>, Res<TerrainOrigin>),
    mut client: NonSendMut<Client>,
    mut eye: Single<&mut Transform, With<Camera3d>>,
) -> Result {
    use KeyCode::{KeyA, KeyD, KeyS, KeyW};
    let wish = eye.right().xz().rotate(axes(&keys, [KeyA, KeyD, KeyW, KeyS]).normalize_or_zero());
    let speed = if keys.pressed(KeyCode::ShiftLeft) { 2.0 * SPEED } else { SPEED };
    let Client { world, body, .. } = &mut *client;
    if keys.just_pressed(KeyCode::Space) {
        body.jump();
    }
    // A long frame is cut up, so that slopes and stairs are climbed as in a short one.
    let steps = (time.delta_secs_f64() / 0.03).ceil();
    for _ in 0..steps as u32 {
        body.walk(world, wish.as_dvec2() * speed, time.delta_secs_f64() / steps)?;
    }
    eye.translation = origin.to_local(body.eye().into());
    Ok(())
}

fn act(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (eye, cursor): (Single<&Transform, With<Camera3d>>, Single<&CursorOptions>),
    ground: TerrainQuery,
    mut client: NonSendMut<Client>,
) {
    use KeyCode::{KeyB, KeyE, KeyH, KeyM, KeyX};
    let is_click = buttons.just_pressed(MouseButton::Left) && !cursor.visible;
    let pressed = keys.get_just_pressed().copied().chain(is_click.then_some(KeyE));
    for key in pressed.filter(|key| [KeyB, KeyE, KeyH, KeyM, KeyX].contains(key)) {
        let reach = if key == KeyE { ARM } else { SIGHT };
        let Some(hit) = ground.raycast(Ray3d::new(eye.translation, eye.forward()), reach) else {
            client.answer = Some(Err(format!("Aim at something within {reach} m")));
            continue;
        };
        let at = DVec3::from(hit.in_world);
        let action = match (key, hit.structure) {
            (KeyE, _) => {
                // No ray meets a bush, which has no footprint.
                let bush = || client.world.nearest_prop(hit.on_map, 1.5, Some("bush")).ok()?;
                let bush = || bush().filter(|bush| (bush.position[1] - at.y).abs() < 2.0);
                hit.prop.or_else(|| Some(bush()?.id)).map_or(Action::Dig(at), Action::Gather)
            }
            (KeyH, _) => Action::House(at),
            (KeyB, _) => Action::Bridge(at),
            (KeyM, house) => {
                let house = house.and_then(|id| ground.structure(id));
                Action::Moat(house.map_or(at, |house| house.position.into()).xz())
            }
            (_, Some(structure)) => Action::Dismantle(structure),
            (_, None) => {
                client.answer = Some(Err("Aim at a bridge or a house".into()));
                continue;
            }
        };
        client.act(action);
    }
}

fn hold_pointer(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    mut cursor: Single<&mut CursorOptions>,
) {
    if buttons.just_pressed(MouseButton::Left) {
        (cursor.visible, cursor.grab_mode) = (false, CursorGrabMode::Locked);
    } else if keys.just_pressed(KeyCode::Escape) {
        (cursor.visible, cursor.grab_mode) = (true, CursorGrabMode::None);
    }
}
