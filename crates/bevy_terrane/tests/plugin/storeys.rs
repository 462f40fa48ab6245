use std::time::Duration;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use bevy_terrane::{AgentKey, FinishLink, LinkReached, NavigationSettings, RestoreAgents};
use terrane::nav::{AgentSettings, Costs, PathStatus};
use terrane::{Door, Link, MarkerId, Model, NewStructure, Zone};

use crate::support::{Game, recipe};

const PLAIN: &str = "[[biome]]\nheight = 0\nnoise = []";
/// In the sample house, whose origin is the world's.
const UPSTAIRS: Vec3 = vec3(3.0, 3.2, 2.0);
const GARDEN: Vec3 = vec3(0.0, 0.0, 12.0);

/// No search waits for a later frame, so two runs are the same.
fn game_with(edits: impl IntoIterator<Item = Edit>) -> Game {
    let mut game = Game::with(|_| {});
    game.world_mut().resource_mut::<NavigationSettings>().budget = Duration::MAX;
    game.listen::<PathFound>();
    game.spawn(Terrain::from_recipe(recipe(PLAIN)));
    edits.into_iter().for_each(|edit| game.send(EditTerrain::from(edit)));
    game.settle();
    game
}

fn house() -> [Edit; 2] {
    let model = Edit::AddModel { name: "house".into(), model: Model::house() };
    [model, Edit::AddStructure(NewStructure::new("house", [0.0; 3]))]
}

fn runner(waits_on_links: bool) -> NavAgent {
    let mut settings = AgentSettings::default();
    (settings.speed, settings.waits_on_links) = (4.0, waits_on_links);
    NavAgent(settings)
}

fn place(game: &Game, entity: Entity) -> Vec3 {
    game.get::<Transform>(entity).translation
}

/// Gives each place on the way.
#[track_caller]
fn walk(game: &mut Game, agent: Entity, goal: Vec3) -> Vec<Vec3> {
    game.send(MoveAgent::new(agent, Order::GoTo(goal)));
    let mut trail = Vec::new();
    while place(game, agent).distance(goal) > 0.3 {
        assert!(trail.len() < 2000, "it got to {}", place(game, agent));
        game.update();
        trail.push(place(game, agent));
    }
    trail
}

#[test]
fn an_agent_takes_the_stairs_up_and_waits_for_the_game_to_play_its_jump_down() {
    let jump = Link::new([3.0, 3.2, 5.2], [3.0, 0.0, 8.5]);
    let mut game = game_with(house().into_iter().chain([Edit::AddLink(jump)]));
    game.listen::<LinkReached>();
    let agent = game.spawn((runner(true), Transform::from_translation(GARDEN)));
    let trail = walk(&mut game, agent, UPSTAIRS);
    // The stairs run along the north wall.
    let mut climbing = trail.iter().filter(|own| (1.0..2.5).contains(&own.y)).peekable();
    assert!(climbing.peek().is_some() && climbing.all(|own| own.z < -2.0));

    game.send(MoveAgent::new(agent, Order::GoTo(GARDEN)));
    let entered = game.next::<LinkReached>();
    assert!(entered.agent == agent && entered.to.distance(vec3(3.0, 0.0, 8.5)) < 0.1);
    let midair = vec3(3.0, 4.5, 7.0);
    game.get_mut::<Transform>(agent).translation = midair;
    (0..30).for_each(|_| game.update());
    assert_eq!(place(&game, agent), midair);
    game.send(FinishLink(agent));
    assert!(walk(&mut game, agent, GARDEN).iter().all(|own| own.y < 0.1 && own.z > 8.0));
    assert!(game.heard::<LinkReached>().is_empty());
}

#[test]
fn a_path_chooses_its_storey_and_heeds_doors_and_headroom() {
    let mut door = Door::new([0.0, 0.2, 3.9], 2.0, 2.3, 0.0);
    (door.open_to, door.id) = (2, Some(MarkerId(1)));
    let mut game = game_with(house().into_iter().chain([Edit::AddDoor(door)]));
    let asker = game.spawn(());
    let end = |game: &mut Game, goal: Vec3, groups: u32, height: f64| {
        let mut request = FindPath::new(asker, GARDEN, goal);
        (request.walker.groups, request.walker.height) = (groups, height);
        game.send(request);
        let PathFound { path, corners, .. } = game.next();
        corners.last().filter(|_| path.status == PathStatus::Found).copied()
    };
    for goal in [UPSTAIRS, UPSTAIRS.with_y(0.2)] {
        assert!(end(&mut game, goal, 2, 1.8).unwrap().distance(goal) < 0.05);
    }
    // The doorway is 2.3 m high.
    assert_eq!(end(&mut game, UPSTAIRS, 2, 2.5), None);
    assert_eq!(end(&mut game, UPSTAIRS, 1, 1.8), None);
    game.send(EditTerrain::from(Edit::SetOpen { marker: MarkerId(1), open_to: u32::MAX }));
    assert_eq!(game.next::<PathFound>().path.status, PathStatus::Found);
}

#[test]
fn costs_keep_an_agent_and_a_path_out_of_a_zone_also_in_a_new_world() {
    let fire = Zone::new("fire", [[-3.0, 2.0], [3.0, 2.0], [3.0, 10.0], [-3.0, 10.0]]);
    let mut game = game_with([Edit::AddZone(fire)]);
    let agent = game.spawn((runner(false), NavCosts(Costs::new().zone("fire", 50.0))));
    let widest = |trail: Vec<Vec3>| trail.iter().map(|own| own.x.abs()).fold(0.0, f32::max);
    assert!(widest(walk(&mut game, agent, GARDEN)) > 2.8);
    let terrain = game.all::<Terrain>()[0];
    game.get_mut::<Terrain>(terrain).set_recipe(recipe(&format!("seed = 2\n{PLAIN}")));
    game.settle();
    game.send(FindPath::new(agent, GARDEN, Vec3::ZERO));
    // Round two corners of the zone.
    let shortest = 8.0 + 2.0 * 13.0_f64.sqrt();
    assert!((game.next::<PathFound>().path.length / shortest - 1.0).abs() < 0.1);
    assert!(widest(walk(&mut game, agent, Vec3::ZERO)) > 2.8);
    game.world_mut().entity_mut(agent).remove::<NavCosts>();
    assert!(widest(walk(&mut game, agent, GARDEN)) < 0.5);
}

#[test]
fn an_agent_walks_round_a_forager() {
    let mut game = game_with([]);
    game.world_mut().resource_mut::<NavigationSettings>().foragers.agent.speed = 0.0;
    let sheep = game.spawn((Foraging, Transform::from_xyz(0.05, 0.0, 6.0)));
    let agent = game.spawn(runner(false));
    let trail = walk(&mut game, agent, GARDEN);
    let gap = trail.iter().map(|own| own.distance(place(&game, sheep))).fold(f32::MAX, f32::min);
    // Each has a radius of 0.4 m.
    assert!(gap > 0.6, "{gap}");
}

#[test]
fn restored_agents_go_on_as_the_saved_ones_do() {
    let mut first = game_with(house());
    let costs = NavCosts(Costs::new().zone("fire", 9.0));
    let at = |x: f32| Transform::from_translation(GARDEN.with_x(x));
    let leader = first.spawn((runner(false), AgentKey(1), costs.clone(), at(0.0)));
    let follower = first.spawn((runner(false), AgentKey(2), at(6.0)));
    let sheep = first.spawn((Foraging, AgentKey(3), at(-30.0)));
    first.spawn((runner(false), at(50.0)));
    first.send(MoveAgent::new(leader, Order::GoTo(UPSTAIRS)));
    first.send(MoveAgent::new(follower, Order::Follow(leader)));
    (0..60).for_each(|_| first.update());
    let save = |mut navigator: Navigator| navigator.save_agents();
    let bytes: Option<Vec<u8>> = first.world_mut().run_system_once(save).unwrap();
    let bytes = bytes.unwrap();

    let mut second = game_with(house());
    let waiting = second.spawn(AgentKey(1));
    second.send(RestoreAgents(bytes[..bytes.len() / 2].into()));
    assert!(second.next::<TerrainFailed>().reason.contains("damaged"));
    second.send(RestoreAgents(bytes));
    for _ in 0..600 {
        first.update();
        second.update();
    }
    assert_eq!((second.all::<NavAgent>().len(), second.get::<NavCosts>(waiting)), (2, &costs));
    assert!(place(&second, waiting).distance(UPSTAIRS) < 1.0, "{}", place(&second, waiting));
    let restored = second.all::<AgentKey>();
    for saved in [leader, follower, sheep] {
        let is_twin = |&&own: &&Entity| second.get::<AgentKey>(own) == first.get::<AgentKey>(saved);
        let twin = *restored.iter().find(is_twin).unwrap();
        assert!(place(&second, twin).distance(place(&first, saved)) < 0.01);
    }
}
