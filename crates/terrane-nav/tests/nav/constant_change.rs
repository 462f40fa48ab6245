//! Paths, agents and foragers while something changes in every frame.

use std::time::Duration;

use terrane::agents::{ForagerSettings, Foragers};
use terrane::nav::{
    AgentSettings, AgentState, Crowd, Navmesh, Obstacle, ObstacleId, PathQuery, PathStatus, Walker,
};
use terrane::{Area, Edit, NewProp, World};

use super::{FLAT, WOODS, distance, navmesh, on_map, to_segment};
use crate::support::{Random, world};

const STEP: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
enum Source {
    Brush,
    Paint,
    Obstacle,
    Prop,
}

/// A game that changes something at each of its places in every frame.
struct Game {
    world: World,
    nav: Navmesh,
    source: Source,
    workers: usize,
    places: Vec<[f64; 2]>,
    obstacles: Vec<(ObstacleId, Obstacle)>,
    frame: u32,
}

impl Game {
    fn new(recipe: &str, source: Source, workers: usize, places: &[[f64; 2]]) -> Self {
        let (world, places) = (world(recipe, workers), places.to_vec());
        let nav = navmesh(&world);
        Self { world, nav, source, workers, places, obstacles: Vec::new(), frame: 0 }
    }

    /// One for each source of change, with and without workers.
    fn each(recipe: &str, places: &[[f64; 2]]) -> impl Iterator<Item = Self> {
        [Source::Brush, Source::Paint, Source::Obstacle, Source::Prop].into_iter().flat_map(
            move |source| [0, 1].map(|workers| Self::new(recipe, source, workers, places)),
        )
    }

    fn name(&self) -> String {
        format!("{:?} with {} workers", self.source, self.workers)
    }

    fn change(&mut self) {
        self.frame += 1;
        // The rest of the frame, in which workers work.
        std::thread::sleep(Duration::from_micros(200 * self.workers as u64));
        for (id, _) in self.obstacles.drain(..) {
            self.nav.remove_obstacle(id).unwrap();
        }
        let sway = f64::from(self.frame % 40) / 20.0;
        for at in self.places.iter().map(|&[x, z]| [x + sway, z]) {
            let edit = match self.source {
                Source::Brush if self.frame.is_multiple_of(2) => {
                    Edit::Lower { at, radius: 2.0, depth: 0.3 }
                }
                Source::Brush => Edit::Raise { at, radius: 2.0, height: 0.3 },
                Source::Paint => {
                    let colour = Some(terrane::recipe::Colour([(self.frame * 90) as u8, 0, 0]));
                    Edit::Paint { at, radius: 2.0, colour, strength: 1.0 }
                }
                Source::Prop => match self.world.nearest_prop(at, 3.0, Some("rock")).unwrap() {
                    Some(rock) => Edit::RemoveProp(rock.id),
                    None => Edit::AddProp(NewProp::new("rock", at)),
                },
                Source::Obstacle => {
                    let cart = Obstacle::circle(at, 1.0);
                    self.obstacles.push((self.nav.add_obstacle(cart.clone()).unwrap(), cart));
                    continue;
                }
            };
            assert!(self.world.apply(edit).unwrap().area.is_some());
        }
    }

    /// Runs frames until `is_done`, and fails after `most`.
    #[track_caller]
    fn play(&mut self, most: usize, mut is_done: impl FnMut(&mut Navmesh) -> bool) {
        let has_ended = (0..most).any(|_| {
            self.change();
            is_done(&mut self.nav)
        });
        assert!(has_ended, "{}", self.name());
    }
}

#[test]
fn a_request_is_answered_while_its_tiles_change_and_is_right_once_they_rest() {
    let places = [[20.0, 30.0], [100.0, 30.0], [160.0, 30.0]];
    for mut game in Game::each(FLAT, &places) {
        let query = PathQuery::new([5.0, 30.0], [180.0, 30.0]);
        let id = game.nav.request_path(query).unwrap();
        for _ in 0..3 {
            game.play(4000, |nav| nav.update(Duration::ZERO) == [id]);
            assert_eq!(game.nav.path(id).unwrap().unwrap().status, PathStatus::Found);
        }
        game.change();
        while !game.nav.update(Duration::ZERO).is_empty() || game.nav.stats().searches > 0 {
            std::thread::yield_now();
        }
        let mut fresh = navmesh(&game.world);
        for (_, obstacle) in &game.obstacles {
            fresh.add_obstacle(obstacle.clone()).unwrap();
        }
        let right = fresh.find_path(query).unwrap();
        assert_eq!(game.nav.path(id).unwrap(), Some(&right), "{}", game.name());
    }
}

#[test]
fn an_answer_heeds_every_change_from_before_its_request() {
    for mut game in Game::each(FLAT, &[[20.0, 50.0]]) {
        let query = PathQuery::new([5.0, 10.0], [60.0, 10.0]);
        assert_eq!(game.nav.find_path(query).unwrap().length, 55.0);
        game.change();
        game.world.apply(Edit::CutHole { at: [30.0, 10.0], radius: 5.0 }).unwrap();
        let id = game.nav.request_path(query).unwrap();
        game.play(4000, |nav| nav.update(Duration::ZERO) == [id]);
        assert!(game.nav.path(id).unwrap().unwrap().length > 55.5, "{}", game.name());
    }
}

#[test]
fn a_search_sees_one_version_of_a_tile_whose_regions_keep_changing() {
    // A fence cuts a yard off in every other frame, which renumbers the tile's regions.
    let mut nav = navmesh(&world(FLAT, 0));
    let id = nav.request_path(PathQuery::new([300.0, 40.0], [40.0, 40.0])).unwrap();
    nav.add_obstacle(Obstacle::rectangle([10.0, 32.0], [1.0, 70.0], 0.0)).unwrap();
    let (mut fences, mut answers, mut random) = (Vec::new(), 0, Random(4));
    for _ in 0..3000 {
        fences.drain(..).for_each(|fence| nav.remove_obstacle(fence).unwrap());
        for x in [3.0, 6.0, 20.0, 25.0].into_iter().filter(|_| random.one_in(2)) {
            let fence = Obstacle::rectangle([x, 32.0], [1.0, 70.0], 0.0);
            fences.push(nav.add_obstacle(fence).unwrap());
        }
        // Another caller has the tile built afresh.
        nav.nearest_point(Walker::default(), [40.0; 2], 1.0).unwrap();
        if nav.update(Duration::ZERO) == [id] {
            let path = nav.path(id).unwrap().unwrap();
            assert_eq!((path.status, path.length), (PathStatus::Found, 260.0));
            answers += 1;
        }
    }
    assert!(answers > 20, "{answers}");
}

#[test]
fn agent_walks_while_its_tile_changes() {
    let (start, goal) = ([40.0, 20.0], [140.0, 20.0]);
    for mut game in Game::each(FLAT, &[[30.0, 40.0], [90.0, 20.0], [150.0, 40.0]]) {
        // It must turn corners, and never go back to one that it has passed.
        for (x, z) in [(55.0, 16.0), (70.0, 24.0), (110.0, 17.0)] {
            game.nav.add_obstacle(Obstacle::rectangle([x, z], [1.0, 14.0], 0.0)).unwrap();
        }
        let (mut crowd, mut settings) = (Crowd::new(), AgentSettings::default());
        settings.speed = 6.0;
        let id = crowd.add(&mut game.nav, start, settings).unwrap();
        game.change();
        crowd.go_to(id, goal).unwrap();
        let (mut walked, mut last) = (0.0, start);
        game.play(5000, |nav| {
            crowd.update(nav, STEP, Duration::ZERO).unwrap();
            let agent = crowd.agent(id).unwrap();
            walked += distance(std::mem::replace(&mut last, agent.on_map()), agent.on_map());
            agent.state() == AgentState::Arrived
        });
        assert!(distance(last, goal) < 0.01 && walked < 120.0, "{}: {walked}", game.name());
        for _ in 0..100 {
            game.change();
            crowd.update(&mut game.nav, STEP, Duration::ZERO).unwrap();
            assert_eq!(crowd.agent(id).unwrap().state(), AgentState::Arrived, "{}", game.name());
        }
    }
}

#[test]
fn a_crowd_gathers_at_one_target_while_its_tile_changes() {
    for budget in [Duration::ZERO, Duration::MAX] {
        let mut game = Game::new(FLAT, Source::Obstacle, 0, &[[50.0; 2]]);
        let mut crowd = Crowd::new();
        for at in 0..12 {
            let start = [10.0 + f64::from(at), 10.0];
            let id = crowd.add(&mut game.nav, start, AgentSettings::default()).unwrap();
            crowd.go_to(id, [20.0; 2]).unwrap();
        }
        game.play(2000, |nav| {
            crowd.update(nav, STEP, budget).unwrap();
            crowd.agents().iter().all(|agent| agent.state() == AgentState::Arrived)
        });
        assert!(crowd.agents().iter().all(|agent| distance(agent.on_map(), [20.0; 2]) < 5.0));
    }
}

#[test]
fn an_agent_is_blocked_and_freed_while_its_tile_changes() {
    for mut game in Game::each(&format!("size = [60, 60]\n{FLAT}"), &[[10.0, 50.0]]) {
        let wall = Obstacle::rectangle([30.0; 2], [1.0, 90.0], 0.0);
        let (gate, mut crowd) = (game.nav.add_obstacle(wall).unwrap(), Crowd::new());
        let id = crowd.add(&mut game.nav, [25.0, 9.0], AgentSettings::default()).unwrap();
        crowd.go_to(id, [35.0, 9.0]).unwrap();
        let mut state_after = |nav: &mut Navmesh| {
            crowd.update(nav, STEP, Duration::ZERO).unwrap();
            crowd.agent(id).unwrap().state()
        };
        game.play(4000, |nav| state_after(nav) == AgentState::Blocked);
        for _ in 0..100 {
            game.change();
            assert_eq!(state_after(&mut game.nav), AgentState::Blocked, "{}", game.name());
        }
        game.nav.remove_obstacle(gate).unwrap();
        game.play(4000, |nav| state_after(nav) == AgentState::Arrived);
    }
}

#[test]
fn tiles_that_always_change_leave_turns_for_the_others() {
    let places = [[-90.0, -90.0], [-30.0, -90.0], [30.0, -90.0]];
    let mut game = Game::new(FLAT, Source::Obstacle, 0, &places);
    let mut crowd = Crowd::new();
    for [x, z] in places {
        crowd.add(&mut game.nav, [x, z + 9.0], AgentSettings::default()).unwrap();
    }
    let far = crowd.add(&mut game.nav, [200.0; 2], AgentSettings::default()).unwrap();
    crowd.go_to(far, [400.0, 200.0]).unwrap();
    let overlay = Area::new([500.0; 2], [600.0; 2]);
    game.play(1000, |nav| {
        crowd.update(nav, STEP, Duration::ZERO).unwrap();
        nav.built_polygons(Walker::default(), overlay).unwrap().len() == 9
            && crowd.agent(far).unwrap().state() == AgentState::Moving
    });
}

#[test]
fn an_overlay_shows_a_tile_that_always_changes() {
    for mut game in Game::each(FLAT, &[[30.0; 2]]) {
        game.play(4000, |nav| {
            let shown = nav.built_polygons(Walker::default(), Area::around([30.0; 2], 9.0));
            nav.update(Duration::ZERO);
            !shown.unwrap().is_empty()
        });
    }
}

#[test]
fn foragers_eat_while_their_tiles_change() {
    let places = [[-20.0, -20.0], [20.0, -20.0], [-20.0, 20.0], [20.0, 20.0]];
    for workers in [0, 1] {
        let mut game = Game::new(WOODS, Source::Obstacle, workers, &places);
        let mut settings = ForagerSettings::default();
        (settings.hungers_in, settings.starves_in) = (20.0, f64::INFINITY);
        let mut herd = Foragers::new(&game.world, settings).unwrap();
        herd.scatter(&mut game.nav, [0.0; 2], 30.0, 4).unwrap();
        game.play(8000, |nav| {
            herd.update(nav, 0.1, Duration::ZERO).unwrap();
            herd.foragers().iter().all(|forager| forager.meals() >= 2)
        });
    }
}

#[test]
fn a_change_among_many_kept_paths_misses_none() {
    let (world, mut random) = (world(FLAT, 0), Random(2));
    let (mut nav, mut paths) = (navmesh(&world), Vec::new());
    for _ in 0..3000 {
        let from = [(); 2].map(|()| random.between(-600.0, 600.0));
        let reach = [5.0, 60.0, 400.0][random.bits() as usize % 3];
        let to = from.map(|c| c + random.between(-reach, reach));
        paths.push((nav.request_path(PathQuery::new(from, to)).unwrap(), from, to));
    }
    assert_eq!(nav.update(Duration::MAX).len(), 3000);
    for _ in 0..6 {
        let at = [(); 2].map(|()| random.between(-500.0, 500.0));
        nav.add_obstacle(Obstacle::circle(at, 9.0)).unwrap();
        let mut answered = nav.update(Duration::ZERO);
        while nav.stats().searches > 0 {
            answered.extend(nav.update(Duration::ZERO));
        }
        assert!(answered.len() < 300);
        for &(id, ..) in &paths {
            let corners = &nav.path(id).unwrap().unwrap().corners;
            let mut legs = corners.windows(2).map(|leg| [leg[0], leg[1]].map(on_map));
            assert!(legs.all(|[from, to]| to_segment(at, from, to) >= 9.0));
        }
    }
}

#[test]
fn a_change_among_20_000_kept_paths_costs_only_those_near_it_and_a_few_in_each_update() {
    let mut nav = navmesh(&world(FLAT, 0));
    let ids = Vec::from_iter((0..20_000).map(|at| {
        let from = [at % 200, at / 200].map(|line| 5.0 + 0.1 * f64::from(line));
        nav.request_path(PathQuery::new(from, [from[0] + 30.0, from[1]])).unwrap()
    }));
    nav.update(Duration::MAX);
    nav.add_obstacle(Obstacle::circle([500.0, -300.0], 5.0)).unwrap();
    assert_eq!((nav.update(Duration::ZERO), nav.stats().searches), (vec![], 0));

    nav.add_obstacle(Obstacle::circle([30.0, 50.0], 5.0)).unwrap();
    assert_eq!(nav.update(Duration::ZERO), []);
    assert!((1..=64).contains(&nav.stats().searches), "{:?}", nav.stats());
    // Some of these are being searched for, some are due, and some are not yet found.
    nav.update(Duration::ZERO);
    ids.iter().step_by(2).for_each(|&id| nav.drop_path(id).unwrap());
    assert_eq!((nav.update(Duration::MAX).len(), nav.stats().searches), (10_000, 0));
}
