//! A 3D world: its scene, camera, brushes and overlays.

mod agents;
mod aiming;
mod brushes;
mod build;
mod camera;
mod caves;
mod cursor;
mod digging;
mod foragers;
mod history;
mod lamp;
mod levelling;
mod lines;
mod navmesh;
mod overlays;
mod pose;
mod preferences;
mod route;
mod scene;
mod tool;
mod walkers;
mod walking;
mod water;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_terrane::prelude::*;

pub use brushes::Brush;
pub use build::{Builder, Piece};
pub use camera::Rig;
pub use caves::CaveSearch;
pub use foragers::ForagerSpawner;
pub use history::History;
pub use lamp::Lamp;
pub use levelling::Leveller;
pub use pose::{CameraStart, Mode, Pose};
pub use preferences::Preferences;
pub use route::Route;
pub use scene::Graphics;
pub use tool::Tool;
pub use water::Water;

use crate::document::{Document, DocumentScoped, Kind, is_open};
use crate::schedule::StudioSet;

pub fn plugin(app: &mut App) {
    let is_land = is_open(Kind::Land);
    app.init_resource::<Graphics>()
        .init_resource::<Brush>()
        .init_resource::<ForagerSpawner>()
        .init_resource::<Builder>()
        .init_resource::<build::Plan>()
        .init_resource::<Preferences>()
        .init_resource::<Lamp>()
        .init_resource::<Leveller>()
        .init_resource::<Water>()
        .init_resource::<walkers::WalkerLooks>()
        .init_gizmo_group::<lines::SeenThrough>()
        .add_observer(foragers::dress)
        .add_observer(walkers::dress)
        .add_systems(Startup, overlays::style_lines)
        .add_systems(
            Update,
            (caves::visit, camera::steer, lamp::follow)
                .chain()
                .in_set(StudioSet::Move)
                .run_if(is_land.clone()),
        )
        .add_systems(
            Update,
            (
                count_recipes,
                history::keep,
                brushes::choose_stamp,
                build::import,
                brushes::follow_keys,
                aiming::aim,
                brushes::apply,
                levelling::click,
                water::follow,
                build::click,
                foragers::click,
                route::click,
                walkers::click,
            )
                .chain()
                .in_set(StudioSet::Tools)
                .run_if(is_land.clone()),
        )
        .add_systems(
            Update,
            (
                scene::follow_graphics,
                aiming::draw,
                levelling::draw,
                overlays::tint,
                overlays::colliders,
                route::draw,
                foragers::draw,
                walkers::draw,
                build::draw_markers,
                build::draw_preview,
                navmesh::draw,
            )
                .in_set(StudioSet::Draw)
                .run_if(is_land),
        );
}

pub fn spawn(ecs: &mut World, world: terrane::World, pose: Pose) {
    let origin = TerrainOrigin(DVec3::from(pose.position).with_y(0.0).round());
    ecs.insert_resource(origin);
    ecs.insert_resource(History::default());
    ecs.insert_resource(cursor::Cursor::default());
    ecs.insert_resource(CaveSearch::default());
    ecs.resource_mut::<Brush>().fit_to(&world);
    ecs.resource_mut::<Leveller>().corners.clear();
    let camera =
        (Rig::new(&pose, &world), Transform::from_translation(origin.to_local(pose.position)));
    let settings = scene::spawn(ecs, &world, camera, pose.heading as f32);
    ecs.resource_mut::<Builder>().cancel();
    ecs.spawn(build::Ghost::default());
    ecs.spawn(Route::default());
    ecs.spawn((overlays::Focus, DocumentScoped));
    ecs.spawn((
        Terrain::from_world(world),
        settings,
        WaterFlow::new(0.0),
        WorldCount(0),
        DocumentScoped,
    ));
}

/// How many worlds the terrain has had.
#[derive(Component)]
struct WorldCount(u32);

/// Each world after the first comes from a changed recipe, which is unsaved work.
fn count_recipes(
    mut opened: MessageReader<TerrainOpened>,
    mut terrains: Query<&mut WorldCount>,
    mut document: ResMut<Document>,
) {
    for opened in opened.read() {
        if let Ok(mut count) = terrains.get_mut(opened.terrain) {
            document.revision += u64::from(count.0 > 0);
            count.0 += 1;
        }
    }
}
