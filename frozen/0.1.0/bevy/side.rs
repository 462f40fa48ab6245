//! Side view. Click to blast, and hold the right button to pour water. Loose pieces fall in Rapier.
//!
//! `cargo run --release -p bevy_terrane --features rapier2d --example side`

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use bevy_terrane::side::SidePhysics;
use bevy_terrane::terrane::side::{Edit, Scorch, Shape, Terrain};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, TerranePlugin))
        .insert_resource(ClearColor(Color::srgb(0.56, 0.72, 0.88)))
        .add_systems(Startup, setup)
        .add_systems(Update, play)
        .run()
}

fn setup(mut commands: Commands) -> Result {
    let map = Terrain::open("islands")?;
    let [low, high] = map.world_bounds(map.region());
    let scaling_mode = ScalingMode::FixedHorizontal { viewport_width: (high[0] - low[0]) as f32 };
    let lens = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::Orthographic(lens)));
    commands.spawn((SideTerrain(map), SidePhysics::default()));
    Ok(())
}

fn play(
    buttons: Res<ButtonInput<MouseButton>>,
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    terrain: Single<(Entity, &SideTerrain, &mut SidePhysics)>,
    mut edits: MessageWriter<EditSide>,
) {
    let (terrain, map, mut physics) = terrain.into_inner();
    let pointer = window.cursor_position();
    let Some(at) = pointer.and_then(|at| camera.0.viewport_to_world_2d(camera.1, at).ok()) else {
        return;
    };
    let centre = map.to_pixels(at.as_dvec2().to_array());
    if buttons.just_pressed(MouseButton::Left) {
        let (shape, scorch) = (Shape::circle(centre, 50.0), Some(Scorch::new(7)));
        edits.write(EditSide::new(terrain, Edit::Throw { centre, radius: 75.0, speed: 6.0 }));
        edits.write(EditSide::new(terrain, Edit::Carve { shape, scorch, hold: false }));
        physics.throw(at, 1.5, 4.0);
    }
    if let Some(water) =
        map.settings().material("water").filter(|_| buttons.pressed(MouseButton::Right))
    {
        edits.write(EditSide::new(terrain, Edit::fill(Shape::circle(centre, 10.0), water)));
    }
}
