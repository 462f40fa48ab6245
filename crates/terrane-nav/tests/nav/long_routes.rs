//! Routes that are planned roughly, and refined as they are walked.

use std::time::Duration;

use terrane::nav::{
    AgentSettings, AgentState, Crowd, NavSettings, Navmesh, Obstacle, PathQuery, PathStatus,
};

use crate::support::world;
use crate::{FLAT, WOODS, distance, navmesh, on_map};

#[test]
fn the_start_of_a_long_route_costs_a_few_tiles() {
    let world = world(WOODS, 0);
    let (mut nav, mut query) = (navmesh(&world), PathQuery::new([0.0, 0.0], [8000.0, 6000.0]));
    (query.snap, query.ahead) = (Some(30.0), Some(200.0));
    let path = nav.find_path(query).unwrap();
    assert!(
        path.status == PathStatus::Partial && (150.0..400.0).contains(&path.length),
        "{path:?}"
    );
    assert!(nav.stats().tiles_built < 25, "{:?}", nav.stats());
    let ends =
        [path.corners[path.corners.len() - 1], path.onward[0], path.onward[path.onward.len() - 1]]
            .map(on_map);
    assert!(distance(ends[0], ends[1]) < 130.0 && distance(ends[2], query.to) < 30.0, "{ends:?}");
}

#[test]
fn an_agent_backs_out_of_a_dead_end_that_the_rough_route_missed() {
    for budget in [Duration::MAX, Duration::from_micros(500)] {
        let (world, mut settings) = (world(FLAT, 0), NavSettings::default());
        settings.exact_range = Some(300.0);
        let (mut nav, mut crowd, mut runner) =
            (Navmesh::new(&world, settings).unwrap(), Crowd::new(), AgentSettings::default());
        for (centre, size) in [
            ([700.0, 150.0], [800.0, 2.0]),
            ([700.0, -150.0], [800.0, 2.0]),
            ([1100.0, 0.0], [2.0, 302.0]),
        ] {
            nav.add_obstacle(Obstacle::rectangle(centre, size, 0.0)).unwrap();
        }
        runner.speed = 10.0;
        let id = crowd.add(&mut nav, [0.0, 0.0], runner).unwrap();
        crowd.go_to(id, [2000.0, 0.0]).unwrap();
        let (mut walked, mut longest) = (0.0, 0.0_f64);
        for _ in 0..200_000 {
            let before = crowd.agents()[0].on_map();
            crowd.update(&mut nav, 0.1, budget).unwrap();
            let agent = &crowd.agents()[0];
            walked += distance(before, agent.on_map());
            if walked < 400.0 {
                longest = longest
                    .max(agent.path().last().map_or(0.0, |&end| distance(end, agent.on_map())));
            }
            if matches!(agent.state(), AgentState::Arrived | AgentState::Blocked) {
                break;
            }
        }
        assert!(
            crowd.agents()[0].on_map() == [2000.0, 0.0] && walked < 4000.0 && longest < 400.0,
            "{walked}, {longest}"
        );
    }
}
