//! A 3D world: its scene, camera, brushes and overlays.

mod brushes;
mod camera;
mod overlays;
mod play;
mod scene;
mod viewpoint;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_terrane::prelude::*;

pub use brushes::{Brush, Tool};
pub use camera::{Mode, Rig};
pub use play::{Flock, Route};
pub use scene::Graphics;
pub use viewpoint::Pose;

use crate::Stage;
use crate::document::{Document, Kind, OfDocument, is_open};

pub fn plugin(app: &mut App) {
    let is_land = is_open(Kind::Land);
    app.init_resource::<Graphics>()
        .init_resource::<Brush>()
        .init_resource::<Flock>()
        .add_systems(Startup, overlays::style_lines)
        .add_systems(Update, camera::steer.in_set(Stage::Move).run_if(is_land.clone()))
        .add_systems(
            Update,
            (
                count_recipes,
                brushes::keep_history,
                brushes::choose_stamp,
                brushes::aim,
                brushes::apply,
                play::click,
            )
                .chain()
                .in_set(Stage::Tools)
                .run_if(is_land.clone()),
        )
        .add_systems(
            Update,
            (
                scene::follow_graphics,
                brushes::draw_cursor,
                overlays::tint,
                overlays::colliders,
                play::draw_route,
                play::draw_foragers,
                play::draw_navmesh,
            )
                .in_set(Stage::Draw)
                .run_if(is_land),
        );
}

pub fn spawn(ecs: &mut World, world: terrane::World, pose: Pose) {
    let origin = TerrainOrigin(DVec3::from(pose.position).with_y(0.0).round());
    ecs.insert_resource(origin);
    ecs.insert_resource(brushes::History::default());
    ecs.insert_resource(brushes::Cursor::default());
    ecs.resource_mut::<Brush>().suit(&world);
    let camera =
        (Rig::new(&pose, &world), Transform::from_translation(origin.to_local(pose.position)));
    let settings = scene::spawn(ecs, &world, camera, pose.heading as f32);
    ecs.spawn(Route::default());
    ecs.spawn((overlays::Focus, OfDocument));
    ecs.spawn((Terrain::from_world(world), settings, Recipes(0), OfDocument));
}

/// How many worlds the terrain has had.
#[derive(Component)]
struct Recipes(u32);

/// Each world after the first is of a recipe that the user changed.
fn count_recipes(
    mut opened: MessageReader<TerrainOpened>,
    mut terrains: Query<&mut Recipes>,
    mut document: ResMut<Document>,
) {
    for opened in opened.read() {
        if let Ok(mut recipes) = terrains.get_mut(opened.terrain) {
            document.revision += u64::from(recipes.0 > 0);
            recipes.0 += 1;
        }
    }
}
