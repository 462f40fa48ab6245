//! Finds where the pointer meets the ground, and draws the brush there.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_terrane::prelude::*;

use super::brushes::Brush;
use super::camera::{Rig, reach};
use super::cursor::Cursor;
use super::tool::Tool;
use crate::input::{Pointer, WorldView};

pub fn aim(
    (pointer, camera, brush): (Res<Pointer>, WorldView, Res<Brush>),
    ground: TerrainQuery,
    mut cursor: ResMut<Cursor>,
) {
    let (ray, world) = (pointer.ray(*camera).filter(|_| brush.tool != Tool::Look), ground.world());
    cursor.point = ray.zip(world).and_then(|(ray, world)| {
        let reach = reach(world);
        let hit = if brush.tool.reaches_floors() {
            ground.raycast_floor(ray, reach)
        } else {
            ground.raycast_ground(ray, reach)
        };
        let from_above = hit.filter(|hit| hit.normal.dot(*ray.direction) < 0.0);
        // A hole has no ground to hit, so over one the cursor stays at the height that it had.
        let over_hole =
            || ray.plane_intersection_point(Vec3::Y * cursor.height?, InfinitePlane3d::default());
        let is_about_holes = matches!(brush.tool, Tool::CutHole | Tool::CloseHole);
        from_above.map(|hit| hit.position).or_else(|| over_hole().filter(|_| is_about_holes))
    });
    cursor.height = cursor.point.map(|point| point.y).or(cursor.height);
}

pub fn draw(
    (brush, cursor, camera): (Res<Brush>, Res<Cursor>, Single<(&Rig, &Transform)>),
    ground: TerrainQuery,
    mut gizmos: Gizmos,
) {
    const SIDES: u8 = 48;
    let Some(centre) = cursor.point else { return };
    let size = centre.distance(camera.1.translation) * 0.012;
    if brush.tool.has_ball() {
        let middle = brush.aim_at(centre, *camera).centre();
        let facing = Isometry3d::new(middle, camera.1.rotation);
        gizmos.circle(facing, brush.ball as f32, Color::WHITE).resolution(SIDES.into());
        gizmos.sphere(centre, size, Color::WHITE);
        return;
    }
    let radius = if brush.tool.has_radius() { brush.radius as f32 } else { size };
    let rim = (0..=SIDES).map(|side| {
        let Vec2 { x, y } = Vec2::from_angle(f32::from(side) * TAU / f32::from(SIDES)) * radius;
        let point = centre + vec3(x, 0.0, y);
        let height = ground.height(point).filter(|_| !brush.tool.reaches_floors());
        point.with_y(height.unwrap_or(centre.y) + 0.1 * size)
    });
    gizmos.linestrip(rim, Color::WHITE);
    gizmos.line(centre, centre + Vec3::Y * 2.0 * size, Color::WHITE);
}
