use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_terrane::prelude::*;

use crate::support::{Game, HILLS, recipe};

#[test]
fn a_server_has_colliders_around_its_bodies_and_no_meshes() {
    let mut game = Game::with(|_| {});
    game.spawn(Terrain::from_recipe(recipe(HILLS)));
    let ship = game.spawn(Transform::from_xyz(5000.0, 0.0, 0.0));
    let body =
        game.spawn((CollisionObserver, Transform::from_xyz(0.0, 0.0, -700.0), ChildOf(ship)));
    game.settle();
    assert!(game.ask(|ground| ground.is_solid_at(vec3(5000.0, 0.0, -700.0))));
    assert!(game.world().resource::<Assets<Mesh>>().is_empty());
    let (world, mut cylinders) = (game.ground(), 0);
    let height =
        |point: Vec3| world.height([point.x.into(), point.z.into()]).unwrap().unwrap() as f32;
    for tile in game.all::<GroundCollider>() {
        let (corner, tile) =
            (game.get::<GlobalTransform>(tile).translation(), game.get::<GroundCollider>(tile));
        let feet = tile.cylinders().map(|(centre, shape)| centre - Vec3::Y * shape.half_height);
        for point in tile.trimesh().0.into_iter().step_by(97).chain(feet) {
            assert!((height(corner + point) - point.y).abs() < 1e-3);
        }
        cylinders += tile.cylinders().count();
    }
    assert!(cylinders > 0);

    // At 120 m/s, it should have ground a second ahead.
    game.run_until(|game| {
        game.get_mut::<Transform>(ship).translation.x += 2.0;
        let ahead = game.get::<Transform>(ship).translation + vec3(110.0, 0.0, -700.0);
        game.ask(move |ground| ground.is_solid_at(ahead)).then_some(())
    });
    game.world_mut().despawn(body);
    game.run_until(|game| game.all::<GroundCollider>().is_empty().then_some(()));
}

#[test]
fn a_ball_rests_on_the_ground_in_avian_and_falls_when_it_is_dug_away() {
    let mut game = Game::with(|app| _ = app.add_plugins(crate::avian::plugin));
    let mut settings = TerrainSettings::default();
    settings.stream.collision_reach = 0.02;
    game.spawn((Terrain::from_recipe(recipe("[[biome]]\nheight = 5\nnoise = []")), settings));
    game.settle();
    let place = Transform::from_xyz(96.0, 6.0, 96.0);
    let ball = game.spawn((RigidBody::Dynamic, Collider::sphere(0.5), CollisionObserver, place));
    let rest = |game: &mut Game| {
        game.run_until(|game| {
            let height = game.get::<Transform>(ball).translation.y;
            assert!(height > 0.0, "it fell through");
            game.world().get::<Sleeping>(ball).map(|_| height)
        })
    };
    assert!((rest(&mut game) - 5.5).abs() < 0.02);
    game.send(EditTerrain::from(Edit::Flatten {
        at: [96.0; 2],
        radius: 10.0,
        height: Some(3.0),
        strength: 1.0,
    }));
    game.run_until(|game| game.world().get::<Sleeping>(ball).is_none().then_some(()));
    assert!((rest(&mut game) - 3.5).abs() < 0.02);
}
