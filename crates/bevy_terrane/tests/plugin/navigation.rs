use bevy::ecs::system::RunSystemOnce;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use bevy_terrane::{AgentStateChanged, ForgetPath, NavObstacle};
use terrane::nav::{AgentState, Obstacle, PathStatus};

use crate::support::{Game, recipe};

fn plain(height: u32) -> terrane::Recipe {
    recipe(&format!("[[biome]]\nheight = {height}\nnoise = []"))
}

#[test]
fn a_path_is_planned_again_round_a_hole_and_an_obstacle() {
    let mut game = Game::with(|_| {});
    game.listen::<PathFound>();
    game.insert_resource(TerrainOrigin(DVec3::new(1e6, 0.0, 0.0)));
    let asker = game.spawn(Terrain::from_recipe(plain(3)));
    let (from, to) = (vec3(0.0, 3.0, 20.0), vec3(60.0, 3.0, 20.0));
    game.send(FindPath::new(asker, from, to));
    let found = game.next::<PathFound>();
    assert_eq!(
        (found.asker, found.path.status, found.corners),
        (asker, PathStatus::Found, vec![from, to])
    );

    game.send(EditTerrain::from(Edit::CutHole { at: [1e6 + 30.0, 20.0], radius: 10.0 }));
    // Two tangents and an arc are 63.4 m.
    let round_hole = game.next::<PathFound>().path.length;
    assert!((63.0..65.0).contains(&round_hole), "{round_hole}");
    let wall = game.spawn(NavObstacle(Obstacle::rectangle([1e6 + 30.0, 20.0], [1.0, 80.0], 0.0)));
    assert!(game.next::<PathFound>().path.length > 100.0);
    game.world_mut().despawn(wall);
    assert!((game.next::<PathFound>().path.length - round_hole).abs() < 1e-6);

    game.send(ForgetPath(asker));
    game.send(EditTerrain::Undo);
    (0..20).for_each(|_| game.update());
    assert!(game.heard::<PathFound>().is_empty());
    let now = move |mut navigator: Navigator| navigator.find_path(from, to, default());
    assert_eq!(game.world_mut().run_system_once(now).unwrap(), Some(vec![from, to]));
}

#[test]
fn agents_arrive_and_follow_across_a_shift_and_a_change_of_recipe() {
    let mut game = Game::with(|_| {});
    game.listen::<AgentStateChanged>();
    let terrain = game.spawn(Terrain::from_recipe(plain(3)));
    let leader = game.spawn((NavAgent::default(), FloatingOrigin::new(4.0)));
    let follower = game.spawn((NavAgent::default(), Transform::from_xyz(-3.0, 0.0, 0.0)));
    game.send(MoveAgent::new(leader, Order::GoTo(vec3(12.0, 0.0, 0.0))));
    game.send(MoveAgent::new(follower, Order::Follow(leader)));
    let place = |game: &Game, agent: Entity| {
        let origin = game.world().resource::<TerrainOrigin>();
        DVec3::from(origin.to_world(game.get::<Transform>(agent).translation))
    };
    game.run_until(|game| (place(game, leader).x > 2.0).then_some(()));
    assert!(game.get::<Transform>(leader).forward().x > 0.9);
    game.get_mut::<Terrain>(terrain).set_recipe(plain(8));
    game.settle();
    game.run_until(|game| {
        let mut changes = game.heard::<AgentStateChanged>().into_iter();
        changes.find(|own| (own.agent, own.state) == (leader, AgentState::Arrived))
    });
    assert!(place(&game, leader).distance(DVec3::new(12.0, 8.0, 0.0)) < 1.0);
    game.run_until(|game| {
        (place(game, follower).distance(place(game, leader)) < 2.0).then_some(())
    });
}

#[test]
fn an_agent_with_nowhere_to_stand_is_reported() {
    let mut game = Game::with(|_| {});
    game.spawn(Terrain::from_recipe(recipe("size = [64, 64]\n[[biome]]\nnoise = []")));
    let lost = game.spawn((NavAgent::default(), Transform::from_xyz(900.0, 0.0, 0.0)));
    assert!(game.next::<TerrainFailed>().reason.contains("cannot be placed"));
    assert!(game.world().get::<NavAgent>(lost).is_none());
}

#[test]
fn a_forager_eats_and_a_save_lacks_none_of_its_grass() {
    let meadow = "[[biome]]\nnoise = []\n[[scatter]]\nprop = 'grass'\ndensity = 300\nclumping = 0";
    let (mut game, folder) = (Game::with(|_| {}), tempfile::tempdir().unwrap());
    game.listen::<TerrainSaved>();
    game.world_mut().resource_mut::<bevy_terrane::NavigationSettings>().foragers.hungers_in = 10.0;
    game.spawn(Terrain::from_recipe(recipe(meadow)));
    game.settle();
    let (untouched, sheep) = (game.ground().hash(), game.spawn(Foraging));
    let meals = move |navigator: Navigator| navigator.forager(sheep).map(|own| own.meals());
    game.run_until(|game| {
        game.world_mut().run_system_once(meals).unwrap().filter(|&meals: &u32| meals > 0)
    });
    assert_ne!(game.ground().hash(), untouched);
    game.send(SaveTerrain::To(folder.path().join("meadow.terrane")));
    let path = game.next::<TerrainSaved>().path;
    assert_eq!(terrane::World::open(path).unwrap().hash(), untouched);
}
