use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use terrane::Area;

use crate::support::{Game, small_view};

#[test]
fn a_river_is_drawn_in_its_bed_and_carries_a_raft_downstream() {
    let world = terrane::World::open("riverlands").unwrap();
    let rivers = world.features(Area::around([0.0; 2], 1500.0)).unwrap().rivers;
    let points = &rivers.iter().max_by_key(|reach| reach.points.len()).unwrap().points;
    let [from, to] = [0, 1].map(|step| DVec3::from(points[points.len() / 2 + step].position));
    let mut game = Game::with(|app| _ = app.insert_resource(TerrainOrigin(from.with_y(0.0))));
    game.spawn((Terrain::from_world(world), small_view()));
    game.spawn((TerrainObserver, Transform::from_xyz(0.0, from.y as f32, 0.0)));
    game.settle();

    let (flow, depth) =
        game.ask(|ground| (ground.flow(Vec3::ZERO), ground.water_depth(Vec3::ZERO)));
    assert!(flow.normalize().dot((to - from).normalize().as_vec3()) > 0.8, "{flow}");
    let bed = game.drawn_heights(vec2(0.01, 0.02))[0];
    assert!(depth > 0.2 && (bed + depth - from.y as f32).abs() < 0.2, "{bed} and {depth}");
}

#[test]
fn a_heightmap_that_is_like_a_preset_can_be_tuned() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slope.png");
    image::GrayImage::from_fn(33, 33, |x, _| [100 + x as u8].into()).save(&path).unwrap();
    let (mut game, mut settings) = (Game::with(|_| {}), small_view());
    (settings.open.like, settings.open.spacing) = (Some("sierra".into()), Some(10.0));
    game.listen::<TerrainOpened>();
    let terrain = game.spawn((Terrain::open(path), settings));
    game.next::<TerrainOpened>();
    let mut recipe = game.ground().recipe().clone();
    recipe.seed += 1;
    game.get_mut::<Terrain>(terrain).set_recipe(recipe);
    game.next::<TerrainOpened>();
    let world = game.ground();
    assert_eq!((world.spacing(), world.bounds().unwrap().size()), (1.0, [320.0; 2]));
}
