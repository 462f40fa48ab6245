//! Foragers, paths and the navmesh.

use std::f32::consts::FRAC_PI_2;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_terrane::prelude::*;
use terrane::Area;
use terrane::nav::{Path, PathStatus, Walker};

use super::brushes::{Brush, Cursor, Tool};
use super::camera::Rig;
use super::overlays::{Focus, thin_lines};
use crate::args::Overlay;
use crate::document::DocumentScoped;
use crate::input::{Keys, Overlays, Pointer};

/// The most foragers that can be placed.
const MAX_FORAGERS: usize = 1000;
/// The navmesh is shown this many tiles each way from the focus.
const NAVMESH_REACH: f64 = 1.4;
/// It is drawn again at most this often, as a brush changes it with every dab.
const NAVMESH_INTERVAL: Duration = Duration::from_millis(250);
const PATH_COLOUR: Color = Color::srgb(1.0, 0.85, 0.1);
const MISSED_COLOUR: Color = Color::srgb(1.0, 0.25, 0.2);

#[derive(Resource)]
pub struct ForagerSpawner {
    /// How many foragers a click places.
    pub per_click: usize,
    mesh: Handle<Mesh>,
    material: Handle<StandardMaterial>,
}

impl FromWorld for ForagerSpawner {
    fn from_world(ecs: &mut World) -> Self {
        let material = StandardMaterial { perceptual_roughness: 1.0, ..default() };
        Self { per_click: 5, mesh: ecs.add_asset(sheep()), material: ecs.add_asset(material) }
    }
}

/// It faces along -z.
fn sheep() -> Mesh {
    let part = |shape: Mesh, at: Vec3, grey: f32| {
        let colours = vec![[grey, grey, grey * 0.92, 1.0]; shape.count_vertices()];
        shape.translated_by(at).with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
    };
    let fleece = Capsule3d::new(0.38, 0.5).mesh().longitudes(10).latitudes(6).build();
    let mut whole = part(fleece.rotated_by(Quat::from_rotation_x(FRAC_PI_2)), Vec3::Y * 0.7, 0.9);
    let head = part(Cuboid::new(0.24, 0.26, 0.38).into(), vec3(0.0, 0.92, -0.68), 0.03);
    let legs = [(-0.2, -0.3), (0.2, -0.3), (-0.2, 0.3), (0.2, 0.3)]
        .map(|(x, z)| part(Cuboid::new(0.1, 0.6, 0.1).into(), vec3(x, 0.2, z), 0.03));
    for other in legs.iter().chain([&head]) {
        whole.merge(other).expect("every part has the same attributes");
    }
    whole
}

/// The path that the user has clicked for, in the world's coordinates.
#[derive(Component, Default)]
#[require(DocumentScoped)]
pub struct Route {
    ends: [Option<[f64; 3]>; 2],
    pub path: Option<Path>,
    /// `path`, with points enough to follow the ground.
    line: Vec<[f64; 3]>,
}

pub fn click(
    (pointer, keys, brush, cursor): (Res<Pointer>, Keys, Res<Brush>, Res<Cursor>),
    (spawner, foragers): (Res<ForagerSpawner>, Query<(), With<Foraging>>),
    (route, ground): (Single<(Entity, &mut Route)>, TerrainQuery),
    mut commands: Commands,
) {
    let (Some(point), Some(world)) = (cursor.point.filter(|_| pointer.has_pressed), ground.world())
    else {
        return;
    };
    let ((asker, mut route), origin) = (route.into_inner(), ground.origin());
    match (brush.tool, route.ends[0].filter(|_| !keys.has_shift())) {
        (Tool::Agent, _) => {
            for at in 0..spawner.per_click.min(MAX_FORAGERS.saturating_sub(foragers.iter().len())) {
                // A sunflower's spiral, which keeps them evenly apart.
                let spot = Vec2::from_angle(at as f32 * 2.4) * 1.5 * (at as f32).sqrt();
                let place = Transform::from_translation(point + vec3(spot.x, 0.0, spot.y));
                let look = (Mesh3d(spawner.mesh.clone()), MeshMaterial3d(spawner.material.clone()));
                commands.spawn((Foraging, place, look, DocumentScoped));
            }
        }
        (Tool::Path, None) => {
            *route = Route { ends: [Some(origin.to_world(point)), None], ..default() };
            commands.write_message(bevy_terrane::ForgetPath(asker));
        }
        (Tool::Path, Some(start)) => {
            *route = Route { ends: [Some(start), Some(origin.to_world(point))], ..default() };
            let mut request = FindPath::new(asker, origin.to_local(start), point);
            request.snap = Some(8.0 * world.spacing());
            commands.write_message(request);
        }
        _ => {}
    }
}

pub fn draw_route(
    (mut route, ground): (Single<&mut Route>, TerrainQuery),
    camera: Single<&Transform, With<Rig>>,
    mut answers: MessageReader<PathFound>,
    mut gizmos: Gizmos,
) {
    if let (Some(PathFound { path, .. }), Some(world)) = (answers.read().last(), ground.world()) {
        route.line = path.along_ground(world, 0.1 * world.spacing()).unwrap_or_default();
        route.path = Some(path.clone());
    }
    let is_missed = route.path.as_ref().is_some_and(|path| path.status != PathStatus::Found);
    let colour = if is_missed { MISSED_COLOUR } else { PATH_COLOUR };
    let lifted = |&point: &[f64; 3]| {
        let point = ground.origin().to_local(point);
        // Far ground is drawn more coarsely, and would hide it.
        point + Vec3::Y * (0.25 + 0.002 * point.distance(camera.translation))
    };
    gizmos.linestrip(route.line.iter().map(lifted), colour);
    for end in route.ends.iter().flatten().map(lifted) {
        gizmos.arrow(end + Vec3::Y * 0.05 * end.distance(camera.translation), end, colour);
    }
}

/// A line from `from` to `to` that follows the ground, a little above it.
fn draped(from: Vec3, to: Vec3, ground: &TerrainQuery) -> impl Iterator<Item = Vec3> {
    let step = 2.0 * ground.world().map_or(1.0, terrane::World::spacing) as f32;
    let steps = (from.xz().distance(to.xz()) / step).ceil().clamp(1.0, 64.0) as u8;
    (0..=steps).map(move |at| {
        let point = from.lerp(to, f32::from(at) / f32::from(steps));
        point.with_y(ground.height(point).unwrap_or(point.y) + 0.1 * step)
    })
}

pub fn draw_foragers(
    mut foragers: Query<(Entity, &mut Transform), With<Foraging>>,
    (navigator, ground): (Navigator, TerrainQuery),
    mut gizmos: Gizmos,
) {
    /// Drawing a path takes a query for every step of it.
    const MAX_PATHS: usize = 50;
    for (number, (entity, mut transform)) in foragers.iter_mut().enumerate() {
        if navigator.forager(entity).is_some_and(|forager| !forager.is_alive()) {
            transform.rotation = Quat::from_rotation_z(FRAC_PI_2);
        }
        let agent = navigator.agent(entity).filter(|_| number < MAX_PATHS);
        let mut from = transform.translation;
        for &[x, z] in agent.into_iter().flat_map(|agent| agent.path()) {
            let to = ground.origin().to_local([x, 0.0, z]).with_y(from.y);
            gizmos.linestrip(draped(from, to, &ground), Color::WHITE.with_alpha(0.55));
            from = to;
        }
    }
}

#[derive(Component)]
pub struct NavmeshLines {
    /// The navmesh's revision, the area and the origin that they are of.
    drawn_for: (u64, Area, TerrainOrigin),
    since: Instant,
}

pub fn draw_navmesh(
    (overlays, focus): (Res<Overlays>, Single<&Transform, With<Focus>>),
    (mut navigator, ground): (Navigator, TerrainQuery),
    (drawn, mut opened): (Query<(Entity, &NavmeshLines)>, MessageReader<TerrainOpened>),
    mut assets: ResMut<Assets<GizmoAsset>>,
    mut commands: Commands,
) {
    let (origin, is_new_world) = (ground.origin(), opened.read().count() > 0);
    let Some(navmesh) =
        navigator.navmesh().filter(|_| overlays.has(Overlay::Navmesh) && !is_new_world)
    else {
        return drawn.iter().for_each(|(entity, _)| commands.entity(entity).despawn());
    };
    let tile = navmesh.tile_size();
    let middle = origin.on_map(focus.translation).map(|at| ((at / tile).floor() + 0.5) * tile);
    let area = Area::around(middle, NAVMESH_REACH * tile);
    let is_good = |own: &NavmeshLines| {
        own.drawn_for == (navmesh.revision(), area, origin)
            || own.since.elapsed() < NAVMESH_INTERVAL
    };
    if drawn.iter().any(|(_, own)| is_good(own)) {
        return;
    }
    let mut lines = GizmoAsset::new();
    for polygon in navmesh.polygons(Walker::default(), area).unwrap_or_default() {
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let edge = draped(origin.to_local(from), origin.to_local(to), &ground);
            lines.linestrip(edge, Color::srgb(0.1, 0.9, 1.0));
        }
    }
    drawn.iter().for_each(|(entity, _)| commands.entity(entity).despawn());
    let own = NavmeshLines { drawn_for: (navmesh.revision(), area, origin), since: Instant::now() };
    commands.spawn((thin_lines(assets.add(lines)), own, DocumentScoped));
}
