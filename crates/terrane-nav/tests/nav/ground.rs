//! What the mesh covers, against the world's own queries.

use terrane::nav::{Obstacle, PathQuery, PathStatus, Walker};
use terrane::{Area, Edit, World};

use super::maze::Maze;
use super::{FLAT, WOODS, distance, navmesh, on_map, to_segment};
use crate::support::{Random, world};

/// From a point to the nearest thing that blocks `walker`, and to the nearest once the corners that
/// outlines may add are counted.
fn clearance(world: &World, walker: Walker, point: [f64; 2]) -> [f64; 2] {
    let (spacing, mut least) = (world.spacing(), f64::INFINITY);
    let (cells, home) =
        ((1.2 * walker.radius / spacing) as i64 + 1, point.map(|c| (c / spacing).floor()));
    for (east, south) in (-cells..=cells)
        .flat_map(|east| (-cells..=cells).map(move |south| (east as f64, south as f64)))
    {
        let at =
            |[x, z]: [f64; 2]| [(home[0] + east + x) * spacing, (home[1] + south + z) * spacing];
        for (corner, inside) in [([0.0; 2], 0.3), ([1.0; 2], 0.7)] {
            if !is_blocked(world, walker, at([inside; 2]), [corner, [1.0, 0.0], [0.0, 1.0]].map(at))
            {
                continue;
            }
            let [a, b, c] = [corner, [1.0, 0.0], [0.0, 1.0]].map(at);
            let is_under = (east, south) == (0.0, 0.0)
                && (distance(point, a) <= distance(point, at(corner.map(|c| 1.0 - c))));
            least = [(a, b), (b, c), (c, a)]
                .iter()
                .map(|&(from, to)| to_segment(point, from, to))
                .fold(least, f64::min);
            least = if is_under { -1.0 } else { least };
        }
    }
    let mut with_corners = least;
    for prop in world.props(Area::around(point, 8.0), None).unwrap() {
        let radius = world.prop_kinds()[prop.kind].footprint * f64::from(prop.scale);
        if radius > 0.0 {
            least = least.min(distance(point, prop.on_map()) - radius);
            with_corners = with_corners.min(distance(point, prop.on_map()) - 1.083 * radius);
        }
    }
    [least, with_corners]
}

fn is_blocked(world: &World, walker: Walker, inside: [f64; 2], corners: [[f64; 2]; 3]) -> bool {
    corners.iter().any(|&corner| world.water_depth(corner).unwrap() > walker.max_depth)
        || world.slope(inside).unwrap().is_none_or(|slope| slope > walker.max_slope + 0.003)
}

#[test]
fn the_mesh_covers_just_the_ground_that_a_walker_can_stand_on() {
    for (top, radius, max_slope) in [
        ("", 0.4, 45.0),
        ("", 0.0, 30.0),
        ("", 2.6, 50.0),
        ("spacing = 0.3", 0.5, 40.0),
        ("spacing = 5", 1.0, 35.0),
        ("water = { sea_level = 0 }", 0.4, 60.0),
        ("size = [150, 131]", 1.0, 45.0),
    ] {
        let (world, mut walker, mut random) =
            (world(&format!("{top}\n{WOODS}"), 0), Walker::with_radius(radius), Random(1));
        walker.max_slope = max_slope;
        let [x, z] = world.bounds().map_or([-20.0; 2], |bounds| bounds.max.map(|c| c - 90.0));
        world.apply(Edit::CutHole { at: [x + 20.0, z + 22.0], radius: 11.0 }).unwrap();
        world.apply(Edit::crater([x + 70.0, z + 60.0], 12.0)).unwrap();
        let (mut nav, mut counts) = (navmesh(&world), [0; 2]);
        for _ in 0..1200 {
            let point = [x, z].map(|c| c + random.between(0.0, 93.0));
            if world.height(point).unwrap().is_none() {
                assert_eq!(
                    nav.nearest_point(walker, point, 0.0)
                        .unwrap()
                        .filter(|&near| on_map(near) == point),
                    None
                );
                continue;
            }
            let ([least, with_corners], is_on) = (
                clearance(&world, walker, point),
                nav.nearest_point(walker, point, 0.0).unwrap().is_some(),
            );
            assert!(
                if is_on { least > radius - 0.003 } else { with_corners < 1.083 * radius + 0.003 },
                "{top} {walker:?} at {point:?}: {least}"
            );
            counts[usize::from(is_on)] += 1;
        }
        assert!(counts[0] > 50 && counts[1] > 200, "{top} {walker:?}: {counts:?}");
    }
}

#[test]
fn polygons_are_convex_face_up_and_do_not_overlap() {
    let world = world(WOODS, 0);
    let (mut nav, mut random) = (navmesh(&world), Random(2));
    let polygons = nav.polygons(Walker::default(), Area::new([-64.0; 2], [64.0; 2])).unwrap();
    let turn = |a: [f64; 3], b: [f64; 3], [x, z]: [f64; 2]| {
        (b[2] - a[2]) * (x - a[0]) - (b[0] - a[0]) * (z - a[2])
    };
    let holds = |corners: &[[f64; 3]], point| {
        (0..corners.len())
            .all(|at| turn(corners[at], corners[(at + 1) % corners.len()], point) >= -1e-9)
    };
    for corners in &polygons {
        assert!(corners.iter().all(|&corner| holds(corners, on_map(corner))
            && world.height(on_map(corner)) == Ok(Some(corner[1]))));
    }
    for _ in 0..500 {
        let point = [(); 2].map(|()| random.between(-64.0, 64.0));
        let is_on = nav
            .nearest_point(Walker::default(), point, 0.0)
            .unwrap()
            .is_some_and(|near| on_map(near) == point);
        assert_eq!(
            polygons.iter().filter(|corners| holds(corners, point)).count(),
            usize::from(is_on)
        );
    }
}

#[test]
fn margins_are_the_same_on_every_side() {
    // The wall lies across the corner of four tiles.
    let maze = Maze::from_fn([128, 128], |x, z| !(60..68).contains(&x) || !(60..68).contains(&z));
    let mut nav = navmesh(&maze.world(1.0));
    for radius in [0.0, 0.3, 1.0, 7.5] {
        for [east, south] in [
            [1.0, 0.0],
            [-1.0, 0.0],
            [0.0, 1.0],
            [0.0, -1.0],
            [1.0, 1.0],
            [-1.0, 1.0],
            [1.0, -1.0],
            [-1.0, -1.0],
        ] {
            let wall = [64.0 + 4.0 * east, 64.0 + 4.0 * south];
            let walk = nav
                .walk_straight(
                    Walker::with_radius(radius),
                    [64.0 + 40.0 * east, 64.0 + 40.0 * south],
                    [64.0; 2],
                )
                .unwrap()
                .unwrap();
            assert!(
                !walk.reached && (distance(on_map(walk.end), wall) - radius).abs() < 0.002,
                "{radius} at {wall:?}: {walk:?}"
            );
        }
    }
}

#[test]
fn several_sizes_share_a_navmesh_and_its_obstacles() {
    let mut nav = navmesh(&world(FLAT, 0));
    // A wall with a door 2 m wide.
    let halves = [-26.0, 26.0]
        .map(|z| nav.add_obstacle(Obstacle::rectangle([0.0, z], [50.0, 1.0], 90.0)).unwrap());
    let length = |nav: &mut terrane::nav::Navmesh, radius| {
        nav.find_path(
            PathQuery::new([-10.0, 0.0], [10.0, 0.0]).walked_by(Walker::with_radius(radius)),
        )
        .unwrap()
        .length
    };
    assert!(
        length(&mut nav, 0.99) == 20.0
            && length(&mut nav, 1.01) > 100.0
            && length(&mut nav, 0.0) == 20.0
    );
    nav.remove_obstacle(halves[0]).unwrap();
    assert!(length(&mut nav, 1.01) < 20.1 && nav.remove_obstacle(halves[0]).is_err());
}

#[test]
fn a_concave_obstacle_leaves_its_yard_open_and_bad_ones_are_refused() {
    let mut nav = navmesh(&world(FLAT, 0));
    let yard = [
        [0.0, 0.0],
        [0.0, 9.0],
        [9.0, 9.0],
        [9.0, 0.0],
        [7.0, 0.0],
        [7.0, 7.0],
        [2.0, 7.0],
        [2.0, 0.0],
    ];
    nav.add_obstacle(Obstacle::polygon(yard)).unwrap();
    let path = nav
        .find_path(PathQuery::new([4.0, 5.0], [4.0, 13.0]).walked_by(Walker::with_radius(0.0)))
        .unwrap();
    let round = distance([4.0, 5.0], [2.0, 0.0]) + 2.0 + 9.0 + distance([0.0, 9.0], [4.0, 13.0]);
    assert!(path.status == PathStatus::Found && (path.length - round).abs() < 1e-9, "{path:?}");
    for (obstacle, words) in [
        (Obstacle::polygon([[0.0, 0.0], [5.0, 5.0], [5.0, 0.0], [0.0, 7.0]]), "crosses itself"),
        (Obstacle::polygon([]), "no area"),
        (Obstacle::rectangle([0.0; 2], [4.0, 0.0], 0.0), "no area"),
        (Obstacle::rectangle([0.0; 2], [4.0, 1.0], f64::NAN), "not finite"),
        (Obstacle::circle([0.0; 2], -1.0), "radius"),
        (Obstacle::circle([0.0; 2], 1e7), "limit"),
    ] {
        let message = nav.add_obstacle(obstacle).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
