//! The overlay of the navmesh, with a colour for each storey.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_terrane::prelude::*;
use terrane::Area;
use terrane::nav::Walker;

use super::lines::{along_floors, draped};
use super::overlays::{Focus, thin_lines};
use crate::args::Overlay;
use crate::document::DocumentScoped;
use crate::input::Overlays;

/// The navmesh is shown this many tiles each way from the focus.
const NAVMESH_REACH: f64 = 1.4;
/// It is drawn again at most this often, as a brush changes it with every dab.
const NAVMESH_INTERVAL: Duration = Duration::from_millis(250);
const GROUND_COLOUR: Color = Color::srgb(0.1, 0.9, 1.0);
/// Of floors, in turn for each [`STOREY`] metres over the ground.
const STOREY_COLOURS: [Color; 3] =
    [Color::srgb(1.0, 0.95, 0.2), Color::srgb(0.3, 1.0, 0.45), Color::srgb(0.75, 0.6, 1.0)];
const STOREY: f32 = 2.8;

#[derive(Component)]
pub struct NavmeshLines {
    /// The navmesh's revision, the area and the origin that they are of.
    drawn_for: (u64, Area, TerrainOrigin),
    since: Instant,
}

pub fn draw(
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
        let lift = |&corner: &[f64; 3]| {
            let corner = origin.to_local(corner);
            ground.height(corner).map_or(0.0, |height| corner.y - height)
        };
        let highest = polygon.iter().map(lift).fold(0.0, f32::max);
        let colour = STOREY_COLOURS[(highest / STOREY) as usize % STOREY_COLOURS.len()];
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let from = origin.to_local(from);
            if highest < 0.02 {
                lines.linestrip(draped(from, origin.to_local(to), &ground), GROUND_COLOUR);
            } else {
                lines.linestrip(along_floors(from, &[[to[0], to[2]]], &ground), colour);
            }
        }
    }
    drawn.iter().for_each(|(entity, _)| commands.entity(entity).despawn());
    let own = NavmeshLines { drawn_for: (navmesh.revision(), area, origin), since: Instant::now() };
    commands.spawn((thin_lines(assets.add(lines)), own, DocumentScoped));
}
