//! Draws the engine's own data over the ground.

use bevy::prelude::*;
use bevy_terrane::Tint;
use bevy_terrane::prelude::*;

use super::camera::Rig;
use super::lines::SeenThrough;
use crate::args::Overlay;
use crate::input::Overlays;

/// Draws lines a little in front of the ground that they lie on.
pub const DEPTH_BIAS: f32 = -0.002;
const COLLIDER_COLOUR: Color = Color::srgb(1.0, 0.6, 0.1);

/// The point of the ground that colliders and the navmesh are shown around.
#[derive(Component)]
#[require(Transform)]
pub struct Focus;

pub fn style_lines(mut configs: ResMut<GizmoConfigStore>) {
    let (config, _) = configs.config_mut::<DefaultGizmoConfigGroup>();
    (config.depth_bias, config.line.width) = (DEPTH_BIAS, 2.5);
    let (config, _) = configs.config_mut::<SeenThrough>();
    (config.depth_bias, config.line.width) = (-1.0, 2.0);
}

/// Lines that are kept from frame to frame.
pub fn thin_lines(handle: Handle<GizmoAsset>) -> Gizmo {
    Gizmo {
        handle,
        line_config: GizmoLineConfig { width: 1.2, ..default() },
        depth_bias: DEPTH_BIAS,
    }
}

pub fn tint(overlays: Res<Overlays>, terrain: Single<(&mut TerrainSettings, &mut TerrainLook)>) {
    let (mut settings, look) = terrain.into_inner();
    settings.tint = match (overlays.has(Overlay::Quadtree), overlays.has(Overlay::Biomes)) {
        (true, _) => Tint::Levels,
        (_, true) => Tint::Biomes,
        _ => Tint::Natural,
    };
    look.map_unchanged(|look| &mut look.wireframe).set_if_neq(overlays.has(Overlay::Wireframe));
}

pub fn colliders(
    (overlays, ground): (Res<Overlays>, TerrainQuery),
    camera: Single<&Transform, With<Rig>>,
    focus: Single<(Entity, &mut Transform, Has<CollisionObserver>), (With<Focus>, Without<Rig>)>,
    fresh: Query<(Entity, &GroundCollider), Without<Gizmo>>,
    fresh_volumes: Query<(Entity, &VolumeCollider), Without<Gizmo>>,
    mut assets: ResMut<Assets<GizmoAsset>>,
    mut commands: Commands,
) {
    let ((entity, mut focus, is_observing), is_on) =
        (focus.into_inner(), overlays.has(Overlay::Colliders));
    if let Some(world) = ground.world().filter(|_| is_on || overlays.has(Overlay::Navmesh)) {
        // Where the view's middle meets the ground, or failing that a little way ahead.
        let (ray, reach) =
            (Ray3d::new(camera.translation, camera.forward()), world.spacing() as f32);
        let hit = ground.raycast_ground(ray, 600.0 * reach);
        let point = hit.map_or(ray.get_point(60.0 * reach), |hit| hit.position);
        focus.translation = point.with_y(ground.height(point).unwrap_or(point.y));
    }
    match (is_on, is_observing) {
        (true, false) => drop(commands.entity(entity).insert(CollisionObserver)),
        (false, true) => drop(commands.entity(entity).remove::<CollisionObserver>()),
        _ => {}
    }
    for (entity, collider) in &fresh {
        commands.entity(entity).try_insert(thin_lines(assets.add(outline(collider))));
    }
    for (entity, part) in &fresh_volumes {
        let (mut lines, (vertices, triangles)) = (GizmoAsset::new(), part.trimesh());
        for corners in triangles {
            lines.lineloop(corners.map(|at| vertices[at as usize]), COLLIDER_COLOUR);
        }
        commands.entity(entity).try_insert(thin_lines(assets.add(lines)));
    }
}

/// Every second row and column of its cells, its props' cylinders and its structures.
fn outline(collider: &GroundCollider) -> GizmoAsset {
    let (mut lines, (vertices, triangles)) = (GizmoAsset::new(), collider.trimesh());
    let columns = collider.size()[0] as u32;
    for [a, b] in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        let is_shared = |line: fn(u32, u32) -> u32| {
            line(a, columns) == line(b, columns) && line(a, columns).is_multiple_of(2)
        };
        if is_shared(|at, columns| at / columns) || is_shared(|at, columns| at % columns) {
            lines.line(vertices[a as usize], vertices[b as usize], COLLIDER_COLOUR);
        }
    }
    for (centre, cylinder) in collider.cylinders() {
        lines.primitive_3d(&cylinder, centre, Color::srgb(1.0, 0.2, 0.2)).resolution(8);
    }
    for (_, vertices, triangles) in collider.structure_meshes() {
        for corners in triangles {
            lines.lineloop(corners.map(|at| vertices[at as usize]), Color::srgb(1.0, 0.9, 0.2));
        }
    }
    lines
}
