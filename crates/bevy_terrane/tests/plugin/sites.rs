use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_terrane::TerrainBridge;
use bevy_terrane::prelude::*;
use terrane::stage::Stage;
use terrane::{Area, Recipe};

use crate::support::{Game, small_view};

#[derive(Component)]
struct Inn;

#[test]
fn a_game_builds_on_sites_as_they_come_and_its_buildings_go_with_them() {
    let world = terrane::World::open("riverlands").unwrap();
    let roads = world.site_roads(Area::around([0.0; 2], 1500.0)).unwrap();
    let road = roads.iter().find(|road| !road.bridges.is_empty()).unwrap();
    let (site, bridge) = (world.site(&road.from).unwrap().unwrap(), &road.bridges[0]);
    let mut game = Game::with(|app| {
        app.add_observer(|added: On<Add, TerrainSite>, mut commands: Commands| {
            commands.spawn((Inn, Transform::from_xyz(0.0, 0.0, -10.0), ChildOf(added.entity)));
        });
    });
    let mut settings = small_view();
    settings.stream.site_range = 100.0;
    game.spawn((Terrain::from_world(world), settings));
    let place = |position: [f64; 3]| Transform::from_translation(DVec3::from(position).as_vec3());
    let camera = game.spawn((TerrainObserver, place(site.position)));
    game.settle();
    let inns = |game: &mut Game| {
        game.0.update();
        let ecs = game.0.world_mut();
        let mut query = ecs.query_filtered::<&GlobalTransform, With<Inn>>();
        Vec::from_iter(query.iter(ecs).map(GlobalTransform::translation))
    };
    let (east, north) = site.heading.to_radians().sin_cos();
    let ahead = DVec3::from(site.position) + 10.0 * DVec3::new(east, 0.0, -north);
    assert!(inns(&mut game)[0].distance(ahead.as_vec3()) < 0.01);

    *game.get_mut::<Transform>(camera) = place(bridge.ends[0]);
    game.0.update();
    game.settle();
    let ecs = game.0.world_mut();
    let mut drawn = ecs.query_filtered::<&TerrainBridge, With<Mesh3d>>();
    assert!(drawn.iter(ecs).any(|own| **own == *bridge));
    assert!(inns(&mut game).iter().all(|inn| inn.distance(ahead.as_vec3()) > 1.0));
}

#[test]
fn a_recipe_gets_its_stages_from_the_settings() {
    let text = "preset = 'riverlands'\nsite = []\nstage = [{ name = 'mesa', after = 'roads' }]";
    let mesa = Stage::new("mesa", 1).heights([-5000.0, 5000.0], |grid| grid.heights.fill(321.0));
    let (mut game, mut settings) = (Game::with(|_| {}), small_view());
    settings.open.stages.push(mesa);
    game.spawn((Terrain::from_recipe(Recipe::from_toml(text).unwrap()), settings));
    game.spawn((TerrainObserver, Transform::from_xyz(0.0, 330.0, 0.0)));
    game.settle();
    assert!((game.drawn_heights(vec2(0.01, 0.02))[0] - 321.0).abs() < 0.01);
}
