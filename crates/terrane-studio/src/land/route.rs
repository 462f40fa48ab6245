//! The Path tool.

use bevy::prelude::*;
use bevy_terrane::ForgetPath;
use bevy_terrane::prelude::*;
use terrane::nav::{Path, PathStatus};

use super::brushes::Brush;
use super::camera::Rig;
use super::cursor::Cursor;
use super::preferences::Preferences;
use super::tool::Tool;
use crate::document::DocumentScoped;
use crate::input::{Keys, Pointer};

const PATH_COLOUR: Color = Color::srgb(1.0, 0.85, 0.1);
const MISSED_COLOUR: Color = Color::srgb(1.0, 0.25, 0.2);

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
    (route, ground, preferences): (Single<(Entity, &mut Route)>, TerrainQuery, Res<Preferences>),
    mut commands: Commands,
) {
    let Some(world) = ground.world() else { return };
    let ((asker, mut route), origin) = (route.into_inner(), ground.origin());
    let clicked = cursor.point.filter(|_| pointer.has_pressed && brush.tool == Tool::Path);
    if let Some(point) = clicked.map(|point| origin.to_world(point)) {
        let ends = match route.ends[0].filter(|_| !keys.has_shift()) {
            Some(start) => [Some(start), Some(point)],
            None => {
                commands.write_message(ForgetPath(asker));
                [Some(point), None]
            }
        };
        *route = Route { ends, ..default() };
    }
    if let [Some(start), Some(goal)] = route.ends
        && (clicked.is_some() || preferences.is_changed())
    {
        let mut request = FindPath::new(asker, origin.to_local(start), origin.to_local(goal));
        request.snap = Some(8.0 * world.spacing());
        preferences.give_to(commands.entity(asker));
        commands.write_message(request);
    }
}

pub fn draw(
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
