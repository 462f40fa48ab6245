//! Lines that lie on the ground and on floors.

use bevy::prelude::*;
use bevy_terrane::prelude::*;

/// In metres: the stride on floors, how far above them lines are, and how far a stride may rise or fall.
const STRIDE: f32 = 0.5;
const LIFT: f32 = 0.15;
const CLIMB: f32 = 1.0;
/// Of one line.
const MAX_STRIDES: usize = 300;

/// Lines that nothing hides.
#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
pub struct SeenThrough;

/// A line from `from` to `to` that follows the ground, a little above it.
pub fn draped(from: Vec3, to: Vec3, ground: &TerrainQuery) -> impl Iterator<Item = Vec3> {
    let step = 2.0 * ground.world().map_or(1.0, terrane::World::spacing) as f32;
    let steps = (from.xz().distance(to.xz()) / step).ceil().clamp(1.0, 64.0) as u8;
    (0..=steps).map(move |at| {
        let point = from.lerp(to, f32::from(at) / f32::from(steps));
        point.with_y(ground.height(point).unwrap_or(point.y) + 0.1 * step)
    })
}

/// A walk from `from` through the world's points `corners`, up and down whatever is underfoot. Only its
/// first 150 m are given.
pub fn along_floors(from: Vec3, corners: &[[f64; 2]], ground: &TerrainQuery) -> Vec<Vec3> {
    let mut line = vec![from];
    for &[x, z] in corners {
        let (start, end) = (line[line.len() - 1], ground.origin().to_local([x, 0.0, z]));
        let strides = (start.xz().distance(end.xz()) / STRIDE).ceil();
        for stride in (1..=strides as usize).take(MAX_STRIDES.saturating_sub(line.len())) {
            let point = start.lerp(end, stride as f32 / strides).with_y(line[line.len() - 1].y);
            let down = Ray3d::new(point + Vec3::Y * CLIMB, Dir3::NEG_Y);
            let floor = ground.raycast_floor(down, 2.0 * CLIMB).map(|hit| hit.position.y);
            line.push(point.with_y(floor.or_else(|| ground.height(point)).unwrap_or(point.y)));
        }
    }
    line.iter().map(|&point| point + Vec3::Y * LIFT).collect()
}
