//! Crowds and requested paths beside a tile that is too tangled to build.

use std::time::Duration;

use terrane::ErrorKind;
use terrane::agents::{ForagerSettings, Foragers};
use terrane::nav::{
    AgentSettings, AgentState, Crowd, Navmesh, Obstacle, ObstacleId, PathQuery, PathStatus,
};

use super::{FLAT, WOODS, distance, navmesh};
use crate::support::world;

/// With no workers, an update under the second builds one tile.
const BUDGETS: [Duration; 2] = [Duration::MAX, Duration::ZERO];

/// Tangles the tile from 0 to 64 m.
fn tangle(nav: &mut Navmesh) -> Vec<ObstacleId> {
    let plank = |at| Obstacle::rectangle([32.0; 2], [50.0, 1.0], 0.06 * f64::from(at));
    (0..3000).map(|at| nav.add_obstacle(plank(at)).unwrap()).collect()
}

#[test]
fn a_crowd_walks_on_around_a_refused_tile_and_reports_it_once() {
    for budget in BUDGETS {
        let (mut nav, mut crowd) = (navmesh(&world(FLAT, 0)), Crowd::new());
        let trips =
            [([2.0, 2.0], [3.0, 3.0]), ([-9.0, 30.0], [73.0, 30.0]), ([500.0; 2], [520.0, 500.0])];
        let [on, beside, far] = trips.map(|(from, to)| {
            let id = crowd.add(&mut nav, from, AgentSettings::default()).unwrap();
            crowd.go_to(id, to).unwrap();
            id
        });
        let obstacles = tangle(&mut nav);
        let mut run = |nav: &mut Navmesh| {
            let errors = (0..1500).filter_map(|_| crowd.update(nav, 0.1, budget).err());
            let kinds = Vec::from_iter(errors.map(|error| error.kind()));
            (kinds, [on, beside, far].map(|id| crowd.agent(id).unwrap().state()))
        };
        let states = [AgentState::Blocked, AgentState::Arrived, AgentState::Arrived];
        assert_eq!(run(&mut nav), (vec![ErrorKind::Limit], states));
        let built = nav.stats().tiles_built;
        assert_eq!((run(&mut nav), nav.stats().tiles_built), ((vec![], states), built));

        obstacles.into_iter().for_each(|id| nav.remove_obstacle(id).unwrap());
        assert_eq!(run(&mut nav), (vec![], [AgentState::Arrived; 3]));
        assert!(distance(crowd.agent(on).unwrap().on_map(), [3.0; 2]) < 0.01);
    }
}

#[test]
fn foragers_live_on_beside_a_refused_tile() {
    let world = world(WOODS, 0);
    let mut nav = navmesh(&world);
    let mut herd = Foragers::new(&world, ForagerSettings::default()).unwrap();
    herd.scatter(&mut nav, [0.0; 2], 30.0, 20).unwrap();
    tangle(&mut nav);
    let errors = (0..100).filter(|_| herd.update(&mut nav, 1.0, Duration::MAX).is_err());
    assert_eq!(errors.count(), 1);
    assert!(herd.foragers().iter().any(|forager| forager.meals() > 0));
}

#[test]
fn a_refused_tile_is_not_built_again_until_it_changes() {
    let mut nav = navmesh(&world(FLAT, 0));
    tangle(&mut nav);
    for change in 1..=2 {
        for _ in 0..3 {
            let error = nav.find_path(PathQuery::new([2.0; 2], [3.0; 2])).unwrap_err();
            assert_eq!((error.kind(), nav.stats().tiles_built), (ErrorKind::Limit, change));
        }
        nav.add_obstacle(Obstacle::circle([32.0; 2], 1.0)).unwrap();
    }
}

#[test]
fn a_refused_path_is_planned_again_once_the_obstacles_are_gone() {
    for budget in BUDGETS {
        let mut nav = navmesh(&world(FLAT, 0));
        let obstacles = tangle(&mut nav);
        let id = nav.request_path(PathQuery::new([-20.0, 2.0], [3.0; 2])).unwrap();
        let answers = |nav: &mut Navmesh| Vec::from_iter((0..200).flat_map(|_| nav.update(budget)));
        assert_eq!(answers(&mut nav), [id]);
        assert_eq!(nav.path(id).unwrap_err().kind(), ErrorKind::Limit);

        nav.add_obstacle(Obstacle::circle([900.0; 2], 1.0)).unwrap();
        assert_eq!(answers(&mut nav), []);

        obstacles.into_iter().for_each(|id| nav.remove_obstacle(id).unwrap());
        assert_eq!(answers(&mut nav), [id]);
        assert_eq!(nav.path(id).unwrap().unwrap().status, PathStatus::Found);
    }
}
