//! Paths against brute force, and what searches say when there is none.

use terrane::nav::{NavSettings, Navmesh, Obstacle, Path, PathQuery, PathStatus, Walker};
use terrane::{Area, Edit, ErrorKind, World};

use super::maze::{Graph, Maze};
use super::{FLAT, WOODS, between, distance, navmesh, on_map};
use crate::support::{Random, world};

fn touching(from: [f64; 2], to: [f64; 2]) -> PathQuery {
    PathQuery::new(from, to).walked_by(Walker::with_radius(0.0))
}

fn end(path: &Path) -> [f64; 2] {
    on_map(*path.corners.last().unwrap())
}

fn assert_can_be_walked(nav: &mut Navmesh, walker: Walker, path: &Path) {
    for pair in path.corners.windows(2) {
        for share in [0.0, 0.13, 0.5, 0.81] {
            let point = between(on_map(pair[0]), on_map(pair[1]), share);
            assert!(
                nav.nearest_point(walker, point, 0.002).unwrap().is_some(),
                "{point:?} is off the mesh"
            );
        }
    }
}

/// `TERRANE_MAZES=2000` makes a long run of it.
#[test]
fn paths_are_as_short_as_a_visibility_graphs() {
    let count = std::env::var("TERRANE_MAZES").map_or(120, |count| count.parse().unwrap());
    let mut unreachable = 0;
    for seed in 0..count {
        let mut random = Random(seed);
        // Wide pixels make tiles of 8, 4 and 2 of them, so that paths cross many borders.
        let (pixel, size, most) = [
            (256.0, [27, 21], 0.42),
            (512.0, [17, 24], 0.35),
            (1024.0, [16, 16], 0.3),
            (1.0, [70, 67], 0.03),
        ][seed as usize % 4];
        let (share, longest) = (random.between(0.1, 1.0) * most, 1 + random.bits() % 9);
        let maze = Maze::random(&mut random, size, share, longest);
        let (graph, mut nav) = (maze.visibility_graph(), navmesh(&maze.world(pixel)));
        for _ in 0..25 {
            let [from, to] = [(); 2].map(|()| maze.free_point(&mut random));
            let [start, goal] = [from, to].map(|point| point.map(|c| c * pixel));
            let (path, case) = (
                nav.find_path(touching(start, goal)).unwrap(),
                format!("seed {seed}, {from:?} to {to:?}"),
            );
            let corners: Vec<_> =
                path.corners.iter().map(|&point| on_map(point).map(|c| c / pixel)).collect();
            let shortest = graph.shortest(from, to, |a, b| maze.is_clear(a, b));
            assert!(
                corners.windows(2).all(|pair| maze.is_clear(pair[0], pair[1])),
                "{case}: {corners:?}"
            );
            assert!(!path.approximate && corners[0] == from, "{case}");
            let walk = nav.walk_straight(Walker::with_radius(0.0), start, goal).unwrap().unwrap();
            assert_eq!(walk.reached, maze.is_clear(from, to), "{case}");
            if shortest.is_finite() {
                assert_eq!((path.status, end(&path)), (PathStatus::Found, goal), "{case}");
                assert!(
                    (path.length / pixel - shortest).abs() < 1e-6,
                    "{case}: {corners:?} against {shortest}"
                );
            } else {
                let (gap, least) =
                    (distance(end(&path), goal) / pixel, maze.joined_to(from).distance_from(to));
                assert!(
                    path.status == PathStatus::Unreachable && (gap - least).abs() < 1e-4,
                    "{case}: {gap} against {least}"
                );
                unreachable += 1;
            }
        }
    }
    assert!(unreachable > 20);
}

#[test]
fn paths_among_trees_and_slopes_are_the_shortest_on_the_mesh() {
    let world = world(
        &format!(
            "size = [76, 70]\n{}",
            WOODS
                .replace("120", "70")
                .replace("octaves = 4", "octaves = 2")
                .replace("34", "24")
                .replace("80", "25")
        ),
        0,
    );
    let (mut nav, walker, mut random) = (navmesh(&world), Walker::with_radius(0.7), Random(5));
    let polygons = nav.polygons(walker, world.bounds().unwrap()).unwrap();
    let mut corners: Vec<_> = polygons.concat().into_iter().map(on_map).collect();
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    corners.dedup();
    assert!((100..900).contains(&corners.len()), "{} corners", corners.len());
    let mut judge = navmesh(&world);
    let mut is_clear = |a, b| judge.walk_straight(walker, a, b).unwrap().unwrap().reached;
    let (graph, bounds) = (Graph::new(corners, &mut is_clear), world.bounds().unwrap());
    for _ in 0..40 {
        let [from, to] = [(); 2].map(|()| {
            let point = [0, 1].map(|axis| random.between(bounds.min[axis], bounds.max[axis]));
            on_map(nav.nearest_point(walker, point, 50.0).unwrap().unwrap())
        });
        let (path, shortest) = (
            nav.find_path(PathQuery::new(from, to).walked_by(walker)).unwrap(),
            graph.shortest(from, to, &mut is_clear),
        );
        assert_eq!(path.status == PathStatus::Found, shortest.is_finite());
        assert!(
            shortest.is_infinite() || (path.length - shortest).abs() < 1e-3,
            "{from:?} to {to:?}: {} against {shortest}",
            path.length
        );
    }
}

#[test]
fn a_path_does_not_kink_where_four_tiles_meet() {
    let mut nav = navmesh(&world(FLAT, 0));
    for (from, to) in [
        ([-100.0, -100.0], [200.0, 200.0]),
        ([64.0, -70.0], [64.0, 300.0]),
        ([0.0, 0.0], [128.0, -64.0]),
        ([-3.0, 131.0], [131.0, -3.001]),
        ([1e9, 1e9], [1e9 + 200.0, 1e9 - 90.0]),
    ] {
        let path = nav.find_path(PathQuery::new(from, to)).unwrap();
        assert_eq!(path.corners, [[from[0], 0.0, from[1]], [to[0], 0.0, to[1]]]);
    }
}

#[test]
fn no_detour_appears_where_large_polygons_meet_small() {
    let mut nav = navmesh(&world(FLAT, 0));
    for post in 0..60 {
        nav.add_obstacle(Obstacle::circle(
            [66.0 + f64::from(post % 20) * 3.0, 2.0 + f64::from(post / 20) * 2.5],
            0.3,
        ))
        .unwrap();
    }
    let path = nav.find_path(PathQuery::new([10.0, 8.0], [190.0, 9.0])).unwrap();
    assert_eq!((path.status, path.corners.len()), (PathStatus::Found, 2));
}

#[test]
fn waypoints_never_lie_underground() {
    let world = world(WOODS, 0);
    world.apply(Edit::CutHole { at: [40.0, 30.0], radius: 9.0 }).unwrap();
    let mut query = touching([0.0, 0.0], [130.0, 100.0]);
    query.snap = Some(20.0);
    let path = navmesh(&world).find_path(query).unwrap();
    let drawn = path.along_ground(&world, 0.05).unwrap();
    assert!(path.corners.len() > 2 && path.corners.iter().all(|corner| drawn.contains(corner)));
    for pair in drawn.windows(2) {
        let middle = between(on_map(pair[0]), on_map(pair[1]), 0.5);
        assert!(world.height(on_map(pair[0])).unwrap().is_none_or(|height| height == pair[0][1]));
        assert!(
            world
                .height(middle)
                .unwrap()
                .is_none_or(|height| (height - (pair[0][1] + pair[1][1]) / 2.0).abs() < 0.1)
        );
    }
}

/// Four walls around a square.
fn pen(nav: &mut Navmesh, [x, z]: [f64; 2], half: f64) {
    for (centre, size) in [
        ([x, z - half], [2.0 * half, 1.0]),
        ([x, z + half], [2.0 * half, 1.0]),
        ([x - half, z], [1.0, 2.0 * half]),
        ([x + half, z], [1.0, 2.0 * half]),
    ] {
        nav.add_obstacle(Obstacle::rectangle(centre, size, 0.0)).unwrap();
    }
}

#[test]
fn an_unreachable_goal_in_an_endless_world_is_rejected_from_its_own_side() {
    for (from, to, nearest) in
        [([0.0, 0.0], [510.0, 8.0], [540.9, 8.0]), ([510.0, 8.0], [-900.0, 8.0], [460.9, 8.0])]
    {
        let mut nav = navmesh(&world(FLAT, 0));
        pen(&mut nav, [500.0, 0.0], 40.0);
        let path = nav.find_path(PathQuery::new(from, to)).unwrap();
        assert_eq!(path.status, PathStatus::Unreachable);
        assert!(
            distance(end(&path), nearest) < 0.01 && nav.stats().tiles_built < 80,
            "{path:?} {nav:?}"
        );
    }
}

#[test]
fn ends_off_the_mesh_and_limits_have_their_own_statuses() {
    let mut nav = navmesh(&world(&format!("size = [2000, 100]\n{FLAT}"), 0));
    let [x, z] = nav.world().bounds().unwrap().min.map(|c| c + 50.0);
    nav.add_obstacle(Obstacle::circle([x, z], 5.0)).unwrap();
    let mut status = |from, to, change: fn(&mut PathQuery)| {
        let mut query = PathQuery::new(from, to);
        change(&mut query);
        nav.find_path(query)
            .map(|path| (path.status, path.length > 0.0))
            .map_err(|error| error.to_string())
    };
    let (free, far) = ([x + 20.0, z], [x + 1900.0, z]);
    assert_eq!(status([x, z], free, |_| {}), Ok((PathStatus::StartOffMesh, false)));
    assert_eq!(status(free, [x, z + 500.0], |_| {}), Ok((PathStatus::GoalOffMesh, false)));
    assert_eq!(status(free, [x + 5.1, z], |_| {}), Ok((PathStatus::Found, true)));
    assert_eq!(status([x, z], free, |query| query.snap = Some(6.0)), Ok((PathStatus::Found, true)));
    assert_eq!(status(free, free, |_| {}), Ok((PathStatus::Found, false)));
    assert_eq!(
        status(free, far, |query| query.max_tiles = 10),
        Ok((PathStatus::LimitReached, true))
    );
    assert!(status([f64::NAN, 0.0], free, |_| {}).unwrap_err().contains("not finite"));
    assert!(status(free, [1e11, 0.0], |_| {}).unwrap_err().contains("limit"));
    assert!(status(free, far, |query| query.walker.radius = -1.0).unwrap_err().contains("radius"));
    assert!(
        status(free, far, |query| query.walker.max_slope = f64::NAN).unwrap_err().contains("slope")
    );
    assert!(status(free, far, |query| query.snap = Some(1e9)).unwrap_err().contains("snap"));
    assert_eq!(
        navmesh(&world(FLAT, 0))
            .polygons(Walker::default(), Area::around([0.0; 2], 1e6))
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
}

fn far_path(world: &World, settings: NavSettings, to: [f64; 2]) -> (Navmesh, Path) {
    let (mut nav, mut query) =
        (Navmesh::new(world, settings).unwrap(), PathQuery::new([0.0; 2], to));
    query.snap = Some(30.0);
    let path = nav.find_path(query).unwrap();
    (nav, path)
}

#[test]
fn ten_kilometres_of_unloaded_ground_take_bounded_memory() {
    let mut settings = NavSettings::default();
    (settings.cache_bytes, settings.search_bytes) = (1 << 20, 4 << 20);
    let (mut nav, path) = far_path(&world(WOODS, 1), settings, [9000.0, 4400.0]);
    assert!(
        path.status == PathStatus::Found && path.approximate && path.length < 11_500.0,
        "{}",
        path.length
    );
    assert!(nav.stats().cache_bytes <= 1 << 20 && nav.stats().tiles_built < 3000, "{nav:?}");
    assert_can_be_walked(&mut nav, Walker::default(), &path);
}

#[test]
fn an_approximate_path_is_close_to_the_shortest() {
    let (world, mut settings) = (world(WOODS, 1), NavSettings::default());
    let (_, exact) = far_path(&world, settings, [900.0, -500.0]);
    settings.exact_range = Some(100.0);
    let (_, rough) = far_path(&world, settings, [900.0, -500.0]);
    assert!(!exact.approximate && rough.approximate && end(&exact) == end(&rough));
    assert!(
        (1.0 - 1e-9..1.05).contains(&(rough.length / exact.length)),
        "{} against {}",
        rough.length,
        exact.length
    );
}

#[test]
fn random_points_are_reachable_and_evenly_spread() {
    // A room with a closed cell in it, and an annexe a third of its size behind a door.
    let maze = Maze::from_fn([81, 60], |x, z| {
        (x != 60 || z == 30) && (x - 20).abs().max((z - 20).abs()) != 5
    });
    let (mut nav, walker) = (navmesh(&maze.world(1.0)), Walker::with_radius(0.0));
    let mut draw =
        |from, reach, seed| on_map(nav.random_point(walker, from, reach, seed).unwrap().unwrap());
    let (points, joined) = (
        Vec::from_iter((0..1500).map(|seed| draw([40.0, 30.0], 500.0, seed))),
        maze.joined_to([40.0, 30.0]),
    );
    assert!(points.iter().all(|point| joined.is_free(point[0] as i64, point[1] as i64)));
    assert!((320..450).contains(&points.iter().filter(|point| point[0] > 61.0).count()));
    assert_eq!(draw([40.0, 30.0], 500.0, 7), points[7]);
    assert!(
        (0..100)
            .all(|seed| draw([20.0, 20.0], 30.0, seed).iter().all(|c| (16.0..=25.0).contains(c)))
    );
    assert!((0..100).all(|seed| distance(draw([40.0, 30.0], 2.0, seed), [40.0, 30.0]) <= 2.001));
}
