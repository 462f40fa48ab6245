//! The mesh and its paths as the world changes, and searches spread over frames.

use std::time::Duration;

use terrane::nav::{NavSettings, Navmesh, Obstacle, PathQuery, PathStatus, Walker};
use terrane::{Area, Edit, ErrorKind, NewProp};

use super::{FLAT, WOODS, navmesh};
use crate::support::{Random, world};

#[test]
fn tiles_that_follow_edits_equal_a_fresh_build() {
    let (world, mut random, area) = (world(WOODS, 2), Random(9), Area::around([0.0; 2], 64.0));
    let (mut nav, mut obstacles, walkers) =
        (navmesh(&world), Vec::new(), [0.4, 3.0].map(Walker::with_radius));
    for round in 0..36 {
        // Near the borders of tiles, inside and outside the area.
        let at =
            [(); 2].map(|()| 64.0 * (random.bits() % 3) as f64 - 64.0 + random.between(-9.0, 9.0));
        let radius = random.between(1.0, 7.0);
        // Workers are left building tiles that the next change invalidates.
        nav.built_polygons(walkers[0], area).unwrap();
        match random.bits() % 7 {
            0 => drop(world.apply(Edit::crater(at, radius)).unwrap()),
            1 => drop(world.apply(Edit::CutHole { at, radius }).unwrap()),
            2 => drop(
                world
                    .apply(Edit::RemoveProp(
                        world.nearest_prop(at, 99.0, Some("tree")).unwrap().unwrap().id,
                    ))
                    .unwrap(),
            ),
            3 => drop(world.apply(Edit::AddProp(NewProp::new("rock", at)))),
            4 => drop(world.undo().unwrap()),
            5 if !obstacles.is_empty() => {
                let (id, _) = obstacles.swap_remove(0);
                nav.remove_obstacle(id).unwrap();
            }
            _ => {
                let obstacle = Obstacle::rectangle(at, [radius, 2.0], 40.0 * radius);
                obstacles.push((nav.add_obstacle(obstacle.clone()).unwrap(), obstacle));
            }
        }
        if round % 2 == 1 {
            let mut fresh = navmesh(&world);
            for (_, obstacle) in &obstacles {
                fresh.add_obstacle(obstacle.clone()).unwrap();
            }
            for walker in walkers {
                assert!(
                    nav.polygons(walker, area) == fresh.polygons(walker, area),
                    "round {round}"
                );
            }
        }
    }
}

#[test]
fn an_edit_or_a_felled_tree_rebuilds_only_its_tiles() {
    let (world, area) = (world(WOODS, 0), Area::around([0.0; 2], 128.0));
    let mut nav = navmesh(&world);
    let mut rebuilt = |edit: Option<Edit>| {
        let before = nav.stats().tiles_built;
        edit.map(|edit| world.apply(edit).unwrap());
        nav.polygons(Walker::default(), area).unwrap();
        nav.stats().tiles_built - before
    };
    let removal = |kind| {
        Some(Edit::RemoveProp(world.nearest_prop([32.0; 2], 28.0, Some(kind)).unwrap().unwrap().id))
    };
    assert_eq!(rebuilt(None), 16);
    assert_eq!(rebuilt(Some(Edit::crater([-32.0, 30.0], 8.0))), 1);
    assert_eq!(rebuilt(Some(Edit::crater([64.0, -30.0], 8.0))), 2);
    assert_eq!(rebuilt(removal("tree")), 1);
    assert_eq!(rebuilt(removal("grass")), 0);
}

#[test]
fn a_prop_that_its_rule_scales_up_blocks_every_tile_that_it_reaches() {
    let giants = "scatter = [{ prop = 'rock', density = 1, scale = [19, 20] }]";
    let world = world(&format!("{FLAT}{giants}"), 0);
    let (mut nav, rocks) =
        (navmesh(&world), world.props(Area::around([0.0; 2], 300.0), None).unwrap());
    assert!(rocks.len() > 10);
    for [x, z] in rocks.iter().map(|rock| rock.on_map()) {
        for point in [[x - 14.0, z], [x + 14.0, z], [x, z - 14.0], [x, z + 14.0]] {
            assert_eq!(nav.nearest_point(Walker::default(), point, 0.0), Ok(None));
        }
    }
}

#[test]
fn only_paths_that_cross_a_change_are_planned_again() {
    let world = world(FLAT, 1);
    let mut nav = navmesh(&world);
    let ids =
        [30.0, 160.0].map(|z| nav.request_path(PathQuery::new([0.0, z], [300.0, z])).unwrap());
    assert_eq!((nav.path(ids[0]), nav.stats().searches), (Ok(None), 2));
    assert_eq!((nav.update(Duration::MAX), nav.update(Duration::MAX)), (ids.to_vec(), vec![]));
    world.apply(Edit::CutHole { at: [150.0, 95.0], radius: 10.0 }).unwrap();
    assert_eq!(nav.update(Duration::MAX), []);
    world.apply(Edit::CutHole { at: [150.0, 160.0], radius: 10.0 }).unwrap();
    assert_eq!(nav.update(Duration::MAX), [ids[1]]);
    assert!(nav.path(ids[1]).unwrap().unwrap().length > 300.5);

    let lid = nav.add_obstacle(Obstacle::circle([300.0, 30.0], 4.0)).unwrap();
    assert_eq!(nav.update(Duration::MAX), [ids[0]]);
    assert_eq!(nav.path(ids[0]).unwrap().unwrap().status, PathStatus::GoalOffMesh);
    nav.remove_obstacle(lid).unwrap();
    assert_eq!(nav.update(Duration::MAX), [ids[0]]);
    assert_eq!(nav.path(ids[0]).unwrap().unwrap().length, 300.0);
    nav.drop_path(ids[0]).unwrap();
    assert_eq!(nav.path(ids[0]).unwrap_err().kind(), ErrorKind::StaleId);
}

#[test]
fn a_search_spread_over_frames_finds_the_same_path_and_never_stalls_one() {
    for workers in [0, 2] {
        let (world, mut settings) = (world(WOODS, workers), NavSettings::default());
        settings.cache_bytes = 1 << 19;
        let (mut nav, mut query) =
            (Navmesh::new(&world, settings).unwrap(), PathQuery::new([0.0; 2], [300.0, 200.0]));
        query.snap = Some(30.0);
        let (id, mut frames) = (nav.request_path(query).unwrap(), 0);
        loop {
            let before = nav.stats().tiles_built;
            if !nav.update(Duration::ZERO).is_empty() {
                break;
            }
            assert!(workers > 0 || nav.stats().tiles_built <= before + 1);
            frames += 1;
            std::thread::yield_now();
        }
        assert!(frames > 20);
        assert_eq!(nav.path(id).unwrap(), Some(&navmesh(&world).find_path(query).unwrap()));
    }
}

#[test]
fn steady_edits_do_not_keep_a_search_from_ending() {
    let world = world(FLAT, 0);
    let mut nav = navmesh(&world);
    let id = nav.request_path(PathQuery::new([0.0; 2], [900.0, 0.0])).unwrap();
    let frames = (0..20_000).position(|frame| {
        if frame % 40 == 0 {
            world.apply(Edit::crater([20.0, 20.0], 2.0)).unwrap();
        }
        nav.update(Duration::ZERO) == [id]
    });
    assert!(frames.is_some_and(|frames| frames > 80));
}
