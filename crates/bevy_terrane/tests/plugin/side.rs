use std::time::Duration;

use bevy::prelude::*;
use bevy_terrane::prelude::*;
use bevy_terrane::side::{SideCollider, SideFragment, SideSettings, SideTile};
use terrane::side::{Edit, Layer, Settings, Shape, Terrain};

use crate::support::Game;

/// A floor, and a pillar with a beam on it.
fn gallows() -> (Game, Entity) {
    let mut map = Terrain::empty([320, 256], Settings::default()).unwrap();
    for (min, size) in [([0, 200], [320, 56]), ([20, 60], [20, 140]), ([20, 60], [200, 16])] {
        map.apply(Edit::fill(Shape::block(min, size), 0)).unwrap();
    }
    let mut game =
        Game::with(|app| _ = app.add_plugins(AssetPlugin::default()).init_asset::<Image>());
    game.listen::<AssetEvent<Image>>();
    game.listen::<SideEdited>();
    let mut settings = SideSettings::default();
    settings.budget = Duration::MAX;
    let terrain = game.spawn((SideTerrain(map), settings));
    game.update();
    (game, terrain)
}

/// Paints each sprite's pixels where its transform puts them.
fn picture_of(game: &mut Game, terrain: Entity, sprites: Vec<Entity>) -> Vec<[u8; 4]> {
    let map = game.get::<SideTerrain>(terrain);
    let [columns, rows] = map.size().map(|side| side as usize);
    let mut picture = vec![[0; 4]; columns * rows];
    for entity in sprites {
        let (sprite, centre) =
            (game.get::<Sprite>(entity), game.get::<GlobalTransform>(entity).translation());
        let image = game.world().resource::<Assets<Image>>().get(&sprite.image).unwrap();
        let corner = centre.truncate() + sprite.custom_size.unwrap() * vec2(-0.5, 0.5);
        let [left, top] =
            map.to_pixels(corner.as_dvec2().to_array()).map(|at| (at + 0.5).round() as usize);
        let (pixels, width) =
            (image.data.as_ref().unwrap().as_chunks::<4>().0, image.width() as usize);
        for (at, &pixel) in pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            picture[(top + at / width) * columns + left + at % width] = pixel;
        }
    }
    picture
}

fn assert_tiles_match(game: &mut Game, terrain: Entity) {
    let (map, mut truth) = (game.get::<SideTerrain>(terrain), Vec::new());
    map.draw(map.region(), Layer::All, &mut truth).unwrap();
    let tiles = game.all::<SideTile>();
    assert!(picture_of(game, terrain, tiles) == truth);
}

#[test]
fn an_edit_uploads_only_the_tiles_that_it_touches() {
    let (mut game, terrain) = gallows();
    assert_tiles_match(&mut game, terrain);
    game.heard::<AssetEvent<Image>>();
    let colliders = game.all::<SideCollider>();
    game.send(EditSide::new(terrain, Edit::carve(Shape::circle([128.0, 205.0], 10.0))));
    (0..5).for_each(|_| game.update());
    assert_eq!(game.heard::<AssetEvent<Image>>().len(), 2);
    let replaced =
        game.all::<SideCollider>().into_iter().filter(|own| !colliders.contains(own)).count();
    assert_eq!(replaced, 2);
    assert_tiles_match(&mut game, terrain);
}

#[test]
fn with_no_time_another_map_comes_a_tile_a_frame_but_is_solid_at_once() {
    let (mut game, terrain) = gallows();
    let (before, mut map) =
        (game.all::<SideTile>().len(), Terrain::empty([200, 100], default()).unwrap());
    map.apply(Edit::fill(Shape::block([0, 70], [200, 30]), 0)).unwrap();
    game.get_mut::<SideSettings>(terrain).budget = Duration::ZERO;
    game.get_mut::<SideTerrain>(terrain).0 = map;
    game.update();
    assert!(game.all::<SideTile>().len() >= before - 1);
    assert_eq!(game.all::<SideCollider>().len(), 4);
    (0..before + 4).for_each(|_| game.update());
    assert_eq!(game.all::<SideTile>().len(), 4);
    assert_tiles_match(&mut game, terrain);
}

#[test]
fn sand_and_water_flow_until_they_rest_and_the_messages_replay() {
    let (mut game, terrain) = gallows();
    let mut twin = game.get::<SideTerrain>(terrain).0.clone();
    for (x, material) in [(250.0, 2), (290.0, 3)] {
        game.send(EditSide::new(terrain, Edit::fill(Shape::circle([x, 150.0], 8.0), material)));
    }
    game.send(EditSide::new(
        terrain,
        Edit::Throw { centre: [250.0, 155.0], radius: 20.0, speed: 3.0 },
    ));
    game.update();
    let grains = game.get::<SideTerrain>(terrain).grains().len();
    assert!(grains > 0 && game.all::<Sprite>().len() == game.all::<SideTile>().len() + grains);
    game.run_until(|game| game.get::<SideTerrain>(terrain).is_at_rest().then_some(()));
    assert_tiles_match(&mut game, terrain);
    assert_eq!(game.all::<Sprite>().len(), game.all::<SideTile>().len());
    game.heard::<SideEdited>().iter().for_each(|edited| drop(twin.apply(&edited.edit).unwrap()));
    assert_eq!(twin.hash(), game.get::<SideTerrain>(terrain).hash());
}

#[test]
fn a_loose_piece_is_drawn_in_place_and_follows_the_games_physics() {
    let (mut game, terrain) = gallows();
    game.send(EditSide::new(terrain, Edit::carve(Shape::block([100, 50], [10, 40]))));
    game.update();
    let [piece] = game.all::<SideFragment>()[..] else { panic!("the beam's end should be loose") };
    let sprite = game.get::<Children>(piece).to_vec();
    let picture = picture_of(&mut game, terrain, sprite);
    let is_beam = |at: usize| (110..220).contains(&(at % 320)) && (60..76).contains(&(at / 320));
    assert!(picture.iter().enumerate().all(|(at, pixel)| (pixel[3] > 0) == is_beam(at)));

    // Where it has been moved to, a carve splits it.
    game.get_mut::<Transform>(piece).translation.y -= 0.5;
    game.send(EditSide::new(terrain, Edit::carve(Shape::block([160, 100], [4, 40]))));
    game.update();
    assert_eq!(game.all::<SideFragment>().len(), 2);
}

#[cfg(feature = "rapier2d")]
#[test]
fn with_rapier_a_loose_piece_falls_and_becomes_ground_again() {
    use bevy_terrane::side::SidePhysics;
    use rapier2d::prelude::{ColliderBuilder, RigidBodyBuilder, Vector};

    let (mut game, terrain) = gallows();
    let mut physics = SidePhysics::default();
    let body = RigidBodyBuilder::dynamic().translation(Vector::new(1.3, 0.0));
    let ball = game.spawn((physics.add_body(body, ColliderBuilder::ball(0.1)), ChildOf(terrain)));
    game.world_mut().entity_mut(terrain).insert(physics);
    let solid = game.get::<SideTerrain>(terrain).solid_count();
    game.send(EditSide::new(terrain, Edit::carve(Shape::block([100, 50], [10, 40]))));
    game.run_until(|game| game.all::<SideFragment>().pop());
    game.run_until(|game| game.all::<SideFragment>().is_empty().then_some(()));
    game.run_until(|game| game.get::<SideTerrain>(terrain).is_at_rest().then_some(()));
    let map = game.get::<SideTerrain>(terrain);
    assert!(map.pixel([160, 192]).is_some() && map.solid_count() == solid - 160);
    assert_tiles_match(&mut game, terrain);
    assert!((game.get::<Transform>(ball).translation.y + 0.62).abs() < 0.02);
    game.world_mut().despawn(ball);
    assert!(
        game.get::<SidePhysics>(terrain).world.bodies.iter().all(|(_, body)| !body.is_dynamic())
    );
}
