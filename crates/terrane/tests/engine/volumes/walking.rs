//! Paths and agents.

use std::time::Duration;

use terrane::nav::{AgentSettings, AgentState, Crowd, NavSettings, Navmesh, PathQuery, PathStatus};

use super::*;
use crate::support::{HILLS, world};

fn standing(world: &World, position: [f64; 3]) -> [f64; 3] {
    [position[0], world.floor(position).unwrap().unwrap(), position[2]]
}

/// Down from the plain, along under it across the border of two tiles, and up again.
fn underpass(world: &World, radius: f64) {
    let corners = [[10.0, 13.0, 3.0], [40.0, 3.0, 3.0], [85.0, 3.0, 3.0], [115.0, 13.0, 3.0]];
    corners.windows(2).for_each(|ends| drop(world.apply(dig(ends[0], ends[1], radius)).unwrap()));
}

#[test]
fn agents_walk_through_a_tunnel_while_others_walk_over_it() {
    let world = world(PLAIN, 0);
    let (mut nav, mut crowd) =
        (Navmesh::new(&world, NavSettings::default()).unwrap(), Crowd::new());
    assert_eq!(nav.find_path(PathQuery::new([0.0, 3.0], [125.0, 3.0])).unwrap().corners.len(), 2);
    underpass(&world, 2.0);
    let [miner, rambler] = [[2.0, 10.0, 3.0], [50.0, 10.0, 3.0]]
        .map(|at| crowd.add_at(&mut nav, at, AgentSettings::default()).unwrap());
    let goals = [standing(&world, [80.0, 3.0, 3.0]), [80.0, 10.0, 3.0]];
    crowd.go_to_position(miner, goals[0]).unwrap();
    crowd.go_to_position(rambler, goals[1]).unwrap();
    for _ in 0..600 {
        crowd.update(&mut nav, 0.1, Duration::MAX).unwrap();
        for [x, y, z] in crowd.agents().iter().map(|own| own.position()) {
            assert!(
                (world.floor([x, y + 0.5, z]).unwrap().unwrap() - y).abs() < 0.02,
                "{:?}",
                [x, y, z]
            );
        }
    }
    for (agent, goal) in crowd.agents().iter().zip(goals) {
        assert!(
            agent.state() == AgentState::Arrived && (agent.position()[1] - goal[1]).abs() < 0.3,
            "{agent:?}"
        );
    }

    // A fall of rock sends a path round by the other end.
    let query = PathQuery::between([2.0, 10.0, 3.0], goals[0]);
    let direct = nav.find_path(query).unwrap();
    assert!(direct.length < 85.0);
    for [x, y, z] in direct.along_ground(&world, 0.01).unwrap() {
        assert!(
            (world.floor([x, y + 0.5, z]).unwrap().unwrap() - y).abs() < 0.02,
            "{:?}",
            [x, y, z]
        );
    }
    world.apply(fill([60.0, 3.0, 3.0], [60.0, 3.0, 3.0], 3.5, "rock")).unwrap();
    let round = nav.find_path(query).unwrap();
    assert!(round.status == PathStatus::Found && round.length > 130.0, "{round:?}");
}

#[test]
fn a_tunnel_that_is_too_low_is_no_way_and_an_arch_is_a_bridge() {
    let world = world(PLAIN, 0);
    let mut nav = Navmesh::new(&world, NavSettings::default()).unwrap();
    let mut status = |from, to| nav.find_path(PathQuery::between(from, to)).unwrap();
    underpass(&world, 0.85);
    world.apply(dig([62.0, 4.0, 3.0], [64.0, 4.0, 3.0], 3.0)).unwrap();
    assert_ne!(
        status([2.0, 10.0, 3.0], standing(&world, [63.0, 4.0, 3.0])).status,
        PathStatus::Found
    );

    let corners = [[0.0, 6.0, 40.0], [25.0, 17.0, 40.0], [50.0, 6.0, 40.0]];
    corners
        .windows(2)
        .for_each(|ends| drop(world.apply(fill(ends[0], ends[1], 3.0, "rock")).unwrap()));
    let over = status([-9.0, 10.0, 40.0], standing(&world, [25.0, 30.0, 40.0]));
    assert!(over.status == PathStatus::Found && over.corners.last().unwrap()[1] > 19.0, "{over:?}");
    assert_eq!(status([25.0, 10.0, 30.0], [25.0, 10.0, 50.0]).corners.len(), 2);
    // Where the arch is low, a walker goes round.
    assert!(status([14.0, 10.0, 30.0], [14.0, 10.0, 50.0]).length > 20.5);
}

#[test]
fn tunnels_in_any_direction_can_be_walked() {
    let mut random = Random(5);
    for (recipe, radius) in
        [(HILLS, 2.0), (CLIFFS, 2.0), (HILLS, 1.7), (&format!("spacing = 8\n{HILLS}"), 2.0)]
    {
        let world = world(recipe, 0);
        let mut nav = Navmesh::new(&world, NavSettings::default()).unwrap();
        let mut corners = vec![DVec3::new(3.0, -120.0, -7.0)];
        for _ in 0..6 {
            let way = random_vector(&mut random, 1.0).xz().normalize() + glam::DVec2::X;
            let next = corners[corners.len() - 1]
                + way.normalize().extend(random.between(-0.25, 0.25)).xzy() * 14.0;
            world.apply(dig(corners[corners.len() - 1].into(), next.into(), radius)).unwrap();
            corners.push(next);
        }
        let [from, to] = [corners[0], corners[6]].map(|own| standing(&world, own.into()));
        let path = nav.find_path(PathQuery::between(from, to)).unwrap();
        assert!(
            path.status == PathStatus::Found
                && (path.corners.last().unwrap()[1] - to[1]).abs() < 0.3,
            "{radius}: {path:?}"
        );
    }
}
