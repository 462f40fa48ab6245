//! A side-view world: its camera and overlays.

mod tools;

use std::time::Duration;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_terrane::Tint;
use bevy_terrane::prelude::*;
use bevy_terrane::side::{SideCollider, SideFragment, SidePhysics, SideSettings};
use terrane::side::Region;

pub use tools::{SideBrush, SideTool};

use crate::args::Overlay;
use crate::document::{DocumentScoped, Kind, WorldCamera, is_open};
use crate::input::{Keys, Overlays, Pointer, WorldView};
use crate::schedule::StudioSet;

const AIR: Color = Color::srgb(0.56, 0.72, 0.88);
/// Leaves of the quadtree that would be smaller than this on screen, in pixels, are not drawn.
const SMALLEST_LEAF: f32 = 3.0;

pub fn plugin(app: &mut App) {
    let is_side = is_open(Kind::Side);
    app.init_resource::<SideBrush>()
        .add_systems(Update, steer.in_set(StudioSet::Move).run_if(is_side.clone()))
        .add_systems(
            Update,
            (tools::keep_history, tools::apply, tools::drop_fallen)
                .chain()
                .in_set(StudioSet::Tools)
                .run_if(is_side.clone()),
        )
        .add_systems(Update, (quadtree, outlines).in_set(StudioSet::Draw).run_if(is_side));
}

/// Until the user moves it, the camera keeps the whole map in view.
#[derive(Component)]
struct Framing {
    map: Rect,
    is_free: bool,
}

fn bounds(map: &terrane::side::Terrain, region: Region) -> Rect {
    let [low, high] = map.world_bounds(region).map(|[x, y]| vec2(x as f32, y as f32));
    Rect::from_corners(low, high)
}

pub fn spawn(ecs: &mut World, map: terrane::side::Terrain) {
    let whole = bounds(&map, map.region());
    let backdrop = Transform::from_translation(whole.center().extend(-1.0));
    ecs.insert_resource(tools::History::default());
    ecs.spawn((Sprite::from_color(AIR, whole.size()), backdrop, DocumentScoped));
    // So that an undo, which brings back a whole map, shows at once.
    let mut settings = SideSettings::default();
    settings.budget = Duration::MAX;
    ecs.spawn((SideTerrain(map), settings, SidePhysics::default(), DocumentScoped));
    ecs.spawn((
        (Camera2d, Msaa::Off, Tonemapping::None, WorldCamera),
        Camera { clear_color: Color::srgb(0.09, 0.1, 0.12).into(), ..default() },
        Framing { map: whole, is_free: false },
    ));
}

fn steer(
    camera: Single<(&Camera, &mut Transform, &mut Projection, &mut Framing)>,
    (keys, pointer, time): (Keys, Res<Pointer>, Res<Time>),
) {
    let (camera, mut transform, mut projection, mut framing) = camera.into_inner();
    let (Projection::Orthographic(lens), Some(view)) =
        (&mut *projection, camera.logical_viewport_rect())
    else {
        return;
    };
    let fitting = (framing.map.size() / view.size()).max_element() * 1.02;
    let pace = time.delta_secs() * if keys.has_shift() { 2000.0 } else { 600.0 };
    let drag = pointer.turn + pointer.pan - keys.movement().xz() * pace;
    framing.is_free = !keys.tapped(KeyCode::KeyF)
        && (framing.is_free || drag != Vec2::ZERO || pointer.zoom != 0.0);
    if !framing.is_free {
        (lens.scale, transform.translation) = (fitting, framing.map.center().extend(0.0));
        return;
    }
    // What is under the pointer stays there.
    let scale = (lens.scale * 0.8_f32.powf(pointer.zoom)).clamp(fitting / 200.0, fitting * 2.0);
    let from_middle = pointer.position.map_or(Vec2::ZERO, |position| position - view.center());
    let step = (from_middle * (lens.scale - scale) - drag * scale) * vec2(1.0, -1.0);
    let centre = (transform.translation.truncate() + step).clamp(framing.map.min, framing.map.max);
    (lens.scale, transform.translation) = (scale, centre.extend(0.0));
}

#[derive(Component)]
struct QuadtreeLines;

/// It is drawn again only when the map's pixels or the view have changed.
fn quadtree(
    (overlays, camera, map): (Res<Overlays>, WorldView, Single<&SideTerrain>),
    drawn: Query<Entity, With<QuadtreeLines>>,
    mut assets: ResMut<Assets<GizmoAsset>>,
    mut drawn_for: Local<Option<(u64, Rect)>>,
    mut commands: Commands,
) {
    let screen = camera.0.logical_viewport_rect().unwrap_or_default();
    let corner = |at: Vec2| camera.0.viewport_to_world_2d(camera.1, at).unwrap_or_default();
    let view = Rect::from_corners(corner(screen.min), corner(screen.max));
    let wanted = overlays.has(Overlay::Quadtree).then(|| (map.hash(), view));
    if std::mem::replace(&mut *drawn_for, wanted) == wanted && wanted.is_some() != drawn.is_empty()
    {
        return;
    }
    drawn.iter().for_each(|entity| commands.entity(entity).despawn());
    if wanted.is_none() {
        return;
    }
    let smallest =
        SMALLEST_LEAF * view.width() / screen.width() * map.settings().pixels_per_unit as f32;
    let mut lines = GizmoAsset::new();
    for leaf in map.leaves().filter(|leaf| leaf.side as f32 >= smallest) {
        let size =
            [0, 1].map(|axis| leaf.side.min(map.size()[axis].saturating_sub(leaf.min[axis])));
        let square = bounds(&map, Region { min: leaf.min, size });
        if !square.intersect(view).is_empty() {
            let colour = Tint::colour(leaf.side.ilog2() as usize);
            lines.rect_2d(
                square.center(),
                square.size(),
                if leaf.solid { colour } else { Srgba::WHITE.with_alpha(0.4) },
            );
        }
    }
    let line_config = GizmoLineConfig { width: 1.0, ..default() };
    commands.spawn((
        Gizmo { handle: assets.add(lines), line_config, ..default() },
        QuadtreeLines,
        DocumentScoped,
    ));
}

fn outlines(
    overlays: Res<Overlays>,
    colliders: Query<&SideCollider>,
    fragments: Query<(&SideFragment, &Transform)>,
    mut gizmos: Gizmos,
) {
    if !overlays.has(Overlay::Colliders) {
        return;
    }
    for polyline in colliders.iter().flat_map(|collider| &collider.polylines) {
        gizmos.linestrip_2d(polyline.iter().copied(), Color::srgb(1.0, 0.25, 0.55));
    }
    for (fragment, transform) in &fragments {
        for part in &fragment.parts {
            let ring = part.iter().chain(part.first());
            let ring = ring.map(|point| transform.transform_point(point.extend(0.0)).truncate());
            gizmos.linestrip_2d(ring, Color::srgb(1.0, 0.9, 0.2));
        }
    }
}
