//! Links and doors.

use std::time::Duration;

use terrane::nav::{AgentSettings, AgentState, Crowd, PathQuery, PathStatus, Walker};
use terrane::{Area, Door, Edit, Link, MarkerId, NewStructure, World};

use crate::support::world;
use crate::{FLAT, build, build_house, navmesh, pass};

const GROUND: [f64; 3] = [10.0, 0.0, 30.0];
const TOP: [f64; 3] = [66.0, 6.0, 30.0];

fn add(world: &World, edit: Edit) -> MarkerId {
    world.apply(edit).unwrap().marker_added.unwrap()
}

/// Its top can be reached only by a link.
fn tower() -> World {
    let world = world(FLAT, 0);
    build(&world, NewStructure::cuboid([68.0, 0.0, 30.0], [8.0, 6.0, 8.0]));
    world
}

fn ladder() -> Link {
    let mut link = Link::new([63.7, 0.0, 30.0], [64.3, 6.0, 30.0]);
    link.kind = "ladder".into();
    link
}

#[test]
fn a_link_is_taken_only_its_own_way_and_by_those_it_is_open_to() {
    let world = tower();
    let mut nav = navmesh(&world);
    let mut statuses = |groups| {
        let mut walker = Walker::default();
        walker.groups = groups;
        [[GROUND, TOP], [TOP, GROUND]].map(|[from, to]| {
            nav.find_path(PathQuery::between(from, to).walked_by(walker)).unwrap().status
                == PathStatus::Found
        })
    };
    assert_eq!(statuses(1), [false, false]);
    let up = add(&world, Edit::AddLink(ladder()));
    assert_eq!(statuses(1), [true, false]);
    world.apply(Edit::RemoveMarker(up)).unwrap();
    let mut both = ladder();
    (both.both_ways, both.open_to) = (true, 2);
    let id = add(&world, Edit::AddLink(both));
    assert_eq!([statuses(1), statuses(3)], [[false; 2], [true; 2]]);
    world.apply(Edit::SetOpen { marker: id, open_to: 1 }).unwrap();

    let path = nav.find_path(PathQuery::between(TOP, GROUND)).unwrap();
    let [taken] = &path.links[..] else { panic!("{path:?}") };
    assert!(taken.reversed && taken.link.id == Some(id) && taken.link.kind == "ladder");
    assert_eq!([taken.corner, taken.corner + 1].map(|at| path.corners[at][1]), [6.0, 0.0]);
    assert!((path.cost - (1.6 + 0.6_f64.hypot(6.0) + 53.6)).abs() < 0.01, "{path:?}");
    assert_eq!(path.along_ground(&world, 0.01).unwrap(), path.corners);
}

#[test]
fn a_link_is_taken_when_it_is_cheaper_even_if_it_lies_behind() {
    let world = world(FLAT, 0);
    build(&world, NewStructure::cuboid([30.0, 0.0, 0.0], [0.5, 1.5, 40.0]));
    let (mut nav, query) = (navmesh(&world), PathQuery::new([20.0, 0.0], [40.0, 0.0]));
    let around = nav.find_path(query).unwrap();
    for (cost, is_taken) in [(40.0, false), (5.0, true)] {
        let mut vault = Link::new([29.0, 0.0, 3.0], [31.0, 0.0, 3.0]);
        vault.cost = Some(cost);
        add(&world, Edit::AddLink(vault));
        let path = nav.find_path(query).unwrap();
        assert_eq!((path.links.len(), path == around), (usize::from(is_taken), !is_taken));
    }

    // Two teleports in a row, to the far end of the world.
    for (from, to) in [([-90.0, 0.0, 0.0], [5e8, 0.0, 0.0]), ([5e8, 0.0, 70.0], [-1e9, 0.0, 0.0])] {
        let mut teleport = Link::new(from, to);
        teleport.cost = Some(1.0);
        add(&world, Edit::AddLink(teleport));
    }
    let path = nav.find_path(PathQuery::new([20.0, 0.0], [-1e9, 100.0])).unwrap();
    assert!(path.status == PathStatus::Found && (path.cost - 282.0).abs() < 0.01, "{path:?}");
    assert!(nav.stats().tiles_built < 80, "{:?}", nav.stats());
}

#[test]
fn a_link_does_not_land_beyond_a_wall() {
    let world = world(FLAT, 0);
    build(&world, NewStructure::cuboid([0.0, 0.0, 0.0], [0.05, 3.0, 40.0]));
    build(&world, NewStructure::cuboid([-1.5, 0.0, 0.0], [2.9, 2.5, 4.0]));
    let mut teleport = Link::new([-20.0, 0.0, 0.0], [-0.3, 0.0, 0.0]);
    teleport.cost = Some(1.0);
    add(&world, Edit::AddLink(teleport));
    let path = navmesh(&world).find_path(PathQuery::new([-21.0, 0.0], [5.0, 0.0])).unwrap();
    assert!(path.status == PathStatus::Found && path.links.is_empty(), "{path:?}");
}

#[test]
fn agents_glide_over_links_or_wait_for_the_game() {
    let world = tower();
    add(&world, Edit::AddLink(ladder()));
    let (mut nav, mut crowd, mut waiting) =
        (navmesh(&world), Crowd::new(), AgentSettings::default());
    waiting.waits_on_links = true;
    let waiter = crowd.add(&mut nav, [58.0, 33.0], waiting).unwrap();
    crowd.go_to_position(waiter, [70.0, 6.0, 33.0]).unwrap();
    assert!(crowd.finish_link(waiter).is_err());
    for z in 0..5 {
        let id =
            crowd.add(&mut nav, [58.0, 28.0 + f64::from(z)], AgentSettings::default()).unwrap();
        crowd.go_to_position(id, [70.0, 6.0, 27.0 + f64::from(z)]).unwrap();
    }
    let mut halfway = 0;
    pass(&mut crowd, &mut nav, 30, |crowd| {
        halfway +=
            crowd.agents().iter().filter(|own| (2.0..4.0).contains(&own.position()[1])).count();
    });
    assert!((60..75).contains(&halfway), "{halfway}");
    let agent = crowd.agent(waiter).unwrap();
    assert!(agent.state() == AgentState::OnLink && agent.crossing().unwrap().link.kind == "ladder");
    crowd.finish_link(waiter).unwrap();
    pass(&mut crowd, &mut nav, 8, |_| {});
    for agent in crowd.agents() {
        assert!(agent.state() == AgentState::Arrived && agent.position()[1] == 6.0, "{agent:?}");
    }
}

#[test]
fn a_door_opens_for_some_and_builds_no_tile() {
    let world = world(FLAT, 0);
    build_house(&world, [64.0, 0.0, 60.0], 0.0);
    let door = add(&world, Edit::AddDoor(Door::new([64.0, 0.2, 63.9], 1.6, 2.3, 0.0)));
    let (mut nav, mut keyholder) = (navmesh(&world), Walker::default());
    keyholder.groups = 1 | 4;
    let ends = PathQuery::between([64.0, 0.0, 75.0], [64.0, 3.2, 65.0]);
    let ids = [Walker::default(), keyholder]
        .map(|walker| nav.request_path(ends.walked_by(walker)).unwrap());
    let mut crowd = Crowd::new();
    let agent = crowd.add(&mut nav, [64.0, 75.0], AgentSettings::default()).unwrap();
    crowd.go_to_position(agent, [64.0, 0.2, 60.0]).unwrap();
    for walker in [Walker::default(), keyholder] {
        nav.polygons(walker, Area::around([64.0; 2], 192.0)).unwrap();
    }
    let built = nav.stats().tiles_built;
    for (open_to, expected) in
        [(0, [false; 2]), (4, [false, true]), (0, [false; 2]), (u32::MAX, [true; 2])]
    {
        world.apply(Edit::SetOpen { marker: door, open_to }).unwrap();
        nav.update(Duration::MAX);
        assert_eq!(
            ids.map(|id| nav.path(id).unwrap().unwrap().status == PathStatus::Found),
            expected
        );
        pass(&mut crowd, &mut nav, 15, |_| {});
        assert_eq!(
            crowd.agents()[0].state() == AgentState::Arrived,
            expected[0],
            "{:?}",
            crowd.agents()
        );
        // The door upstairs is right over it, and is always open.
        let upstairs = PathQuery::between([64.0, 3.2, 61.0], [64.0, 3.2, 65.0]);
        assert_eq!(nav.find_path(upstairs).unwrap().length, 4.0);
        assert_eq!(built, nav.stats().tiles_built);
    }
}
