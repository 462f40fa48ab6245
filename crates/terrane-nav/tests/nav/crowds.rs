//! Agents with no planner.

use std::time::Duration;

use terrane::nav::{AgentId, AgentSettings, AgentState, Crowd, Navmesh, Obstacle, Walker};
use terrane::{Edit, ErrorKind, World};

use super::maze::Maze;
use super::{FLAT, WOODS, distance, navmesh, on_map};
use crate::support::{Random, world};

struct Scene {
    nav: Navmesh,
    crowd: Crowd,
    budget: Duration,
    /// The least distance that two agents have had, as a share of their radii together.
    tightest: f64,
}

impl Scene {
    fn new(world: &World) -> Self {
        Self {
            nav: navmesh(world),
            crowd: Crowd::new(),
            budget: Duration::MAX,
            tightest: f64::INFINITY,
        }
    }

    fn send(&mut self, from: [f64; 2], to: [f64; 2]) -> AgentId {
        let id = self.crowd.add(&mut self.nav, from, AgentSettings::default()).unwrap();
        self.crowd.go_to(id, to).unwrap();
        id
    }

    /// Checks after each step that everyone is on the mesh and on the ground.
    fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds * 20.0) as usize {
            self.crowd.update(&mut self.nav, 0.05, self.budget).unwrap();
            let agents = self.crowd.agents();
            for (number, agent) in agents.iter().enumerate() {
                let walker = agent.settings().walker;
                if self.budget == Duration::MAX && agent.state() != AgentState::OffMesh {
                    let under = self.nav.nearest_point(walker, agent.on_map(), 0.0).unwrap();
                    assert!(
                        under.is_some_and(|under| (under[1] - agent.position()[1]).abs() < 0.01),
                        "{agent:?}"
                    );
                }
                let gaps = agents[..number].iter().map(|other| {
                    distance(agent.on_map(), other.on_map())
                        / (walker.radius + other.settings().walker.radius)
                });
                self.tightest = gaps.fold(self.tightest, f64::min);
            }
        }
    }

    #[track_caller]
    fn assert_all_arrived(&self) {
        let late: Vec<_> = self
            .crowd
            .agents()
            .iter()
            .filter(|agent| agent.state() != AgentState::Arrived)
            .collect();
        assert!(late.is_empty(), "{late:?}");
    }

    fn place(&self, id: AgentId) -> [f64; 2] {
        self.crowd.agent(id).unwrap().on_map()
    }
}

#[test]
fn an_agent_walks_its_path_at_its_speed() {
    let mut scene = Scene::new(&world(WOODS, 0));
    let [from, to] = [[0.0, 0.0], [110.0, 70.0]].map(|point| {
        on_map(scene.nav.nearest_point(Walker::default(), point, 30.0).unwrap().unwrap())
    });
    let seconds = scene.nav.find_path(terrane::nav::PathQuery::new(from, to)).unwrap().length / 1.5;
    let id = scene.send(from, to);
    scene.run(seconds - 0.5);
    assert_eq!(scene.crowd.agent(id).unwrap().state(), AgentState::Moving);
    scene.run(1.0);
    scene.assert_all_arrived();
    assert!(distance(scene.place(id), to) < 0.01);
}

#[test]
fn a_ring_of_agents_swaps_sides_without_walking_through_each_other() {
    let mut scene = Scene::new(&world(FLAT, 0));
    for number in 0..24 {
        let (south, east) = libm::sincos(f64::from(number) * std::f64::consts::TAU / 24.0);
        scene.send([12.0 * east, 12.0 * south], [-12.0 * east, -12.0 * south]);
    }
    scene.run(45.0);
    scene.assert_all_arrived();
    assert!(scene.tightest > 0.6, "{}", scene.tightest);
}

#[test]
fn two_that_meet_head_on_pass_without_touching() {
    let mut scene = Scene::new(&world(FLAT, 0));
    scene.send([-5.0, 0.0], [5.0, 0.0]);
    scene.send([5.0, 0.0], [-5.0, 0.0]);
    scene.run(8.5);
    scene.assert_all_arrived();
    assert!(scene.tightest > 0.99, "{}", scene.tightest);
}

#[test]
fn two_agents_on_one_spot_do_not_stay_stuck() {
    let mut scene = Scene::new(&world(FLAT, 0));
    let idle = [(); 2]
        .map(|()| scene.crowd.add(&mut scene.nav, [3.0; 2], AgentSettings::default()).unwrap());
    let bound = [(); 2].map(|()| scene.send([-9.0; 2], [-9.0, 0.0]));
    scene.run(12.0);
    assert!(
        [idle, bound]
            .iter()
            .all(|pair| distance(scene.place(pair[0]), scene.place(pair[1])) > 0.79)
    );
    assert!(bound.iter().all(|&id| distance(scene.place(id), [-9.0, 0.0]) < 1.3));
}

#[test]
fn two_crowds_get_through_a_door_that_fits_one() {
    let mut scene =
        Scene::new(&Maze::from_fn([40, 20], |x, z| !(18..22).contains(&x) || z == 10).world(1.0));
    for number in 0..12 {
        let [west, east] =
            [5.0, 33.0].map(|x| [x + f64::from(number % 2) * 2.0, 3.0 + f64::from(number)]);
        scene.send(west, east);
        scene.send(east, west);
    }
    scene.run(100.0);
    scene.assert_all_arrived();
}

#[test]
fn many_with_one_target_gather_around_it() {
    let (mut scene, mut random) = (Scene::new(&world(FLAT, 0)), Random(4));
    let ids = Vec::from_iter(
        (0..40).map(|_| scene.send([(); 2].map(|()| random.between(-20.0, 20.0)), [1.0; 2])),
    );
    scene.run(45.0);
    scene.assert_all_arrived();
    scene.tightest = f64::INFINITY;
    scene.run(0.1);
    assert!(
        ids.iter().all(|&id| distance(scene.place(id), [1.0; 2]) < 6.0) && scene.tightest > 0.85,
        "{}",
        scene.tightest
    );
}

#[test]
fn agents_keep_up_with_moving_targets() {
    let mut scene = Scene::new(&world(FLAT, 0));
    scene.nav.add_obstacle(Obstacle::rectangle([10.0, 0.0], [1.0, 30.0], 0.0)).unwrap();
    let leader = scene.send([20.0, 0.0], [70.0, 30.0]);
    let [follower, chaser] = [0.0, 5.0].map(|z| scene.send([0.0, z], [0.0, z]));
    scene.crowd.follow(follower, leader).unwrap();
    for id in [follower, chaser] {
        scene.crowd.set_speed(id, 4.0).unwrap();
    }
    for step in 0..600 {
        scene.crowd.go_to(chaser, [20.0 + 0.05 * f64::from(step), -20.0]).unwrap();
        scene.run(0.05);
    }
    assert!(
        distance(scene.place(follower), scene.place(leader)) < 2.0
            && distance(scene.place(chaser), [50.0, -20.0]) < 0.5
    );
    scene.crowd.remove(leader).unwrap();
    scene.run(0.1);
    assert_eq!(scene.crowd.agent(follower).unwrap().state(), AgentState::Idle);
    assert_eq!(scene.crowd.go_to(leader, [0.0; 2]).unwrap_err().kind(), ErrorKind::StaleId);
}

#[test]
fn agents_cope_with_the_ground_changing_under_and_before_them() {
    for (workers, budget) in [(0, Duration::MAX), (0, Duration::ZERO)] {
        let world = world(FLAT, workers);
        let mut scene = Scene { budget, ..Scene::new(&world) };
        let id = scene.send([0.0; 2], [60.0, 0.0]);
        scene.run(6.0);
        world.apply(Edit::CutHole { at: scene.place(id), radius: 4.0 }).unwrap();
        world.apply(Edit::Raise { at: [35.0, 0.0], radius: 8.0, height: 30.0 }).unwrap();
        scene.run(60.0);
        scene.assert_all_arrived();
        assert!(distance(scene.place(id), [60.0, 0.0]) < 0.01);
    }
}

#[test]
fn a_blocked_agent_sets_off_again_when_a_way_opens() {
    let mut scene = Scene::new(&Maze::from_fn([40, 10], |_, _| true).world(1.0));
    let gate = scene.nav.add_obstacle(Obstacle::rectangle([20.0, 5.0], [1.0, 20.0], 0.0)).unwrap();
    let id = scene.send([5.0; 2], [35.0, 5.0]);
    scene.run(15.0);
    assert_eq!(scene.crowd.agent(id).unwrap().state(), AgentState::Blocked);
    assert!(distance(scene.place(id), [19.1, 5.0]) < 0.01);
    let lid = scene.nav.add_obstacle(Obstacle::circle([20.0, 5.0], 30.0)).unwrap();
    scene.run(1.0);
    assert_eq!(scene.crowd.agent(id).unwrap().state(), AgentState::OffMesh);
    [gate, lid].into_iter().for_each(|obstacle| scene.nav.remove_obstacle(obstacle).unwrap());
    scene.run(15.0);
    scene.assert_all_arrived();
}

#[test]
fn bad_calls_are_refused() {
    let mut scene = Scene::new(&Maze::from_fn([9, 9], |_, _| true).world(1.0));
    let id = scene.send([4.0; 2], [5.0; 2]);
    let Scene { nav, crowd, .. } = &mut scene;
    for (outcome, words) in [
        (crowd.add(nav, [500.0; 2], AgentSettings::default()).map(drop), "walkable"),
        (crowd.go_to(id, [f64::NAN; 2]), "not finite"),
        (crowd.follow(id, id), "itself"),
        (crowd.set_speed(id, -1.0), "speed"),
        (crowd.update(nav, f64::NAN, Duration::MAX), "time step"),
        (crowd.update(&mut navmesh(nav.world()), 0.1, Duration::MAX), "another navmesh"),
    ] {
        assert!(outcome.clone().unwrap_err().to_string().contains(words), "{outcome:?}");
    }
}
