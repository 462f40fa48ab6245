//! Draws, picks and moves links, doors and zones, which have no look of their own.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use terrane::{Area, Door, Marker, Zone};

use crate::args::Overlay;
use crate::input::Overlays;
use crate::land::brushes::Brush;
use crate::land::camera::Rig;
use crate::land::tool::Tool;

/// In metres from the camera, and the most that are drawn.
const RANGE: f64 = 400.0;
const MAX_DRAWN: usize = 200;
/// In metres: how near the pointer must be to a link's end, or to a door.
const GRIP: f32 = 0.8;
const LINK_COLOUR: Color = Color::srgb(1.0, 0.45, 0.95);
const OPEN_COLOUR: Color = Color::srgb(0.3, 1.0, 0.4);
const SHUT_COLOUR: Color = Color::srgb(1.0, 0.2, 0.15);
const ZONE_COLOUR: Color = Color::srgb(1.0, 0.5, 0.1);

fn near(point: Vec3, range: f64, ground: &TerrainQuery) -> Vec<Marker> {
    let area = Area::around(ground.origin().on_map(point), range);
    ground.world().and_then(|world| world.markers(area).ok()).unwrap_or_default()
}

/// It makes a cube of 1 m into the door.
fn frame(door: &Door, origin: TerrainOrigin) -> Transform {
    let scale = DVec3::from(door.size).as_vec3();
    let translation = origin.to_local(door.position) + Vec3::Y * scale.y / 2.0;
    Transform {
        translation,
        rotation: Quat::from_rotation_y(-door.angle.to_radians() as f32),
        scale,
    }
}

fn middle(zone: &Zone) -> DVec2 {
    zone.points.iter().copied().map(DVec2::from).sum::<DVec2>() / zone.points.len() as f64
}

/// The one that the pointer is on. `hit` is where its `ray` ends.
pub(super) fn pick(ray: Ray3d, hit: Vec3, ground: &TerrainQuery) -> Option<Marker> {
    let (origin, length) = (ground.origin(), ray.origin.distance(hit));
    let is_picked = |marker: &Marker| match marker {
        Marker::Link(link) => {
            [link.from, link.to].iter().any(|&end| origin.to_local(end).distance(hit) < GRIP)
        }
        Marker::Door(door) => {
            let frame = frame(door, origin);
            let along = ray.intersect_plane(frame.translation, InfinitePlane3d::new(frame.back()));
            let crossing = along.filter(|&along| along < length).map(|own| ray.get_point(own));
            crossing.into_iter().chain([hit]).any(|point| {
                let inside = frame.rotation.inverse() * (point - frame.translation);
                inside.abs().cmple(frame.scale / 2.0 + vec3(0.0, 0.3, GRIP / 2.0)).all()
            })
        }
        Marker::Zone(zone) => {
            let point = DVec3::from(origin.to_world(hit));
            let corners = zone.points.iter().map(|&own| DVec2::from(own) - point.xz());
            let turns = corners.clone().zip(corners.cycle().skip(1)).map(|(a, b)| a.angle_to(b));
            // One on every storey is picked on the ground, so that a house in it can be picked too.
            let [low, high] = zone.heights.unwrap_or_else(|| {
                let floor = f64::from(ground.height(hit).unwrap_or(hit.y)) + origin.0.y;
                [floor - 0.1, floor + 0.1]
            });
            turns.sum::<f64>().abs() > 1.0 && (low..=high).contains(&point.y)
        }
        _ => false,
    };
    let picked = near(hit, 8.0, ground).into_iter().filter(is_picked);
    picked.min_by_key(|marker| matches!(marker, Marker::Zone(_)))
}

/// The same with its start or its middle at `to`, and turned clockwise about that.
pub(super) fn moved(marker: &Marker, to: [f64; 3], degrees: f64) -> Marker {
    let (mut marker, turn) = (marker.clone(), DVec2::from_angle(degrees.to_radians()));
    let place = |offset: DVec2| DVec3::from(to).xz() + turn.rotate(offset);
    match &mut marker {
        Marker::Link(link) => {
            let span = DVec3::from(link.to) - DVec3::from(link.from);
            (link.from, link.to) = (to, place(span.xz()).extend(to[1] + span.y).xzy().into());
        }
        Marker::Door(door) => (door.position, door.angle) = (to, door.angle + degrees),
        Marker::Zone(zone) => {
            let middle = middle(zone);
            zone.points.iter_mut().for_each(|own| *own = place(DVec2::from(*own) - middle).into());
            zone.heights = (zone.heights)
                .map(|[low, high]| [-0.5, 0.5].map(|side| to[1] + side * (high - low)));
        }
        _ => {}
    }
    marker
}

/// In its own colour, unless it is given another.
pub(super) fn outline(
    marker: &Marker,
    colour: Option<Color>,
    ground: &TerrainQuery,
    gizmos: &mut Gizmos,
) {
    let origin = ground.origin();
    match marker {
        Marker::Link(link) => {
            let colour =
                colour.unwrap_or(if link.open_to == 0 { SHUT_COLOUR } else { LINK_COLOUR });
            let [from, to] = [link.from, link.to].map(|end| origin.to_local(end) + Vec3::Y * 0.1);
            let rise = from.distance(to).min(8.0);
            let arc = |share: f32| from.lerp(to, share) + Vec3::Y * rise * share * (1.0 - share);
            gizmos.linestrip((0..=16_u8).map(|at| arc(f32::from(at) / 16.0)), colour);
            for (end, before, is_exit) in [(from, arc(0.1), link.both_ways), (to, arc(0.9), true)] {
                gizmos.circle(
                    Isometry3d::new(end, Quat::from_rotation_arc(Vec3::Z, Vec3::Y)),
                    0.5,
                    colour,
                );
                if is_exit {
                    gizmos.arrow(before, end, colour).with_tip_length(0.6);
                }
            }
        }
        Marker::Door(door) => {
            let (frame, is_shut) = (frame(door, origin), door.open_to == 0);
            let colour = colour.unwrap_or(if is_shut { SHUT_COLOUR } else { OPEN_COLOUR });
            gizmos.cube(frame, colour);
            for side in [-0.5, 0.5].into_iter().filter(|_| is_shut) {
                gizmos.line(frame * vec3(side, -0.5, 0.0), frame * vec3(-side, 0.5, 0.0), colour);
            }
        }
        Marker::Zone(zone) => {
            let colour = colour.unwrap_or(ZONE_COLOUR);
            let floor = |&[x, z]: &[f64; 2]| match zone.heights {
                Some([low, high]) => origin.to_local([x, low.midpoint(high), z]),
                None => {
                    let point = origin.to_local([x, 0.0, z]);
                    point.with_y(ground.height(point).unwrap_or_default())
                }
            };
            // A fence of two rails.
            let posts = Vec::from_iter(zone.points.iter().map(floor));
            posts.iter().for_each(|&post| gizmos.line(post, post + Vec3::Y * 0.9, colour));
            for rail in [0.45, 0.9] {
                gizmos.lineloop(posts.iter().map(|&post| post + Vec3::Y * rail), colour);
            }
        }
        _ => {}
    }
}

pub fn draw(
    (brush, overlays, ground): (Res<Brush>, Res<Overlays>, TerrainQuery),
    camera: Single<&Transform, With<Rig>>,
    mut gizmos: Gizmos,
) {
    if overlays.has(Overlay::Navmesh)
        || matches!(brush.tool, Tool::Build | Tool::Walkers | Tool::Path)
    {
        for marker in near(camera.translation, RANGE, &ground).iter().take(MAX_DRAWN) {
            outline(marker, None, &ground, &mut gizmos);
        }
    }
}
