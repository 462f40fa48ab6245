//! Meshes, rays and queries against each other, and against the shapes that were asked for.

use std::f64::consts::PI;

use glam::DVec3;
use terrane::{Area, Edit, ErrorKind, NewProp, Ray};

use super::screen::first_hit;
use super::*;
use crate::support::{HILLS, world};

fn check_random_digs(recipe: &str, middle: [f64; 2], seed: u64) {
    let (world, mut random) = (world(recipe, 0), Random(seed));
    let edits = Vec::from_iter((0..25).map(|_| random_edit(&world, &mut random, middle, 18.0)));
    edits.iter().for_each(|edit| drop(world.apply(edit).unwrap()));
    let (_, _, screen) = watch(&world, with_volumes(&[], 60.0), [middle[0], 0.0, middle[1]]);
    assert!(!screen.volumes.is_empty());
    let area = Area::around(middle, 40.0);
    screen.assert_watertight(area);

    let triangles = screen.triangles(area.grown(world.spacing()));
    for _ in 0..120 {
        let origin = near_ground(&world, &mut random, middle, [18.0, 9.0]);
        let direction = random_vector(&mut random, 1.0).normalize();
        let hit = world.raycast(&Ray::new(origin.into(), direction.into(), 20.0)).unwrap();
        let drawn = first_hit(&triangles, origin - screen.origin, direction, 20.0);
        assert_eq!(hit.is_some(), drawn.is_some(), "{origin} {direction}: {hit:?} {drawn:?}");
        if let Some((hit, drawn)) = hit.zip(drawn) {
            assert!((hit.distance - drawn).abs() < 2e-3, "{origin} {direction}: {hit:?} {drawn}");
            let is_inside = DVec3::from(hit.normal).dot(direction) > 0.0;
            // A millimetre under a surface counts as on it.
            let is_on = first_hit(&triangles, origin - screen.origin, DVec3::Y, 2e-3).is_some();
            assert!(
                is_on || world.is_solid(origin.into()).unwrap() == is_inside,
                "{origin} {direction}"
            );
        }
    }

    // A dense grid, but for the points within a voxel of a surface.
    let (mut compared, margin) = ([0, 0], world.spacing().min(1.1));
    for _ in 0..700 {
        let point = near_ground(&world, &mut random, middle, [20.0, 12.0]);
        let step = |at: i32| {
            DVec3::from([at % 3, at / 3 % 3, at / 9].map(|own| f64::from(own - 1) * margin))
        };
        let is_solid = is_truly_solid(&world, &edits, point);
        if (0..27).all(|at| is_truly_solid(&world, &edits, point + step(at)) == is_solid) {
            assert_eq!(world.is_solid(point.into()).unwrap(), is_solid, "{point}");
            compared[usize::from(is_solid)] += 1;
        }
    }
    assert!(compared[0] > 20 && compared[1] > 20, "{compared:?}");
}

#[test]
fn random_digs_across_the_corner_of_four_chunks() {
    (1..4).for_each(|seed| check_random_digs(HILLS, [64.0, -128.0], seed));
}

#[test]
fn random_digs_on_cliffs() {
    (4..7).for_each(|seed| check_random_digs(CLIFFS, [0.0, 64.0], seed));
}

#[test]
fn random_digs_a_million_kilometres_out() {
    check_random_digs(HILLS, [-999_999_872.0, 999_999_936.0 - 64.0], 7);
}

#[test]
fn random_digs_at_other_spacings() {
    for (spacing, seed) in [(0.5, 8), (2.0, 9), (3.0, 10), (30.0, 11)] {
        check_random_digs(&format!("spacing = {spacing}\n{HILLS}"), [0.0; 2], seed);
    }
}

#[test]
fn a_tunnel_has_a_floor_and_leaves_the_top_alone() {
    let world = world(PLAIN, 0);
    let report = world
        .apply(Edit::DigBox { at: [0.0, 2.0, 0.0], size: [30.0, 3.4, 4.0], rotation: None })
        .unwrap();
    assert!((report.volume_removed / (30.0 * 3.4 * 4.0) - 1.0).abs() < 0.03, "{report:?}");
    assert_eq!(report.removed, [("rock".into(), report.volume_removed)]);
    let floor = |y: f64| world.floor([3.0, y, 0.0]).unwrap();
    assert_eq!((floor(50.0), floor(10.0), floor(-3.0)), (Some(10.0), Some(10.0), None));
    assert!(
        [floor(2.0), floor(7.0)].iter().all(|own| (own.unwrap() - 0.3).abs() < 0.02),
        "{:?}",
        floor(2.0)
    );
    assert_eq!(world.height([3.0, 0.0]).unwrap(), Some(10.0));
    let material = |y: f64| world.material_at([3.0, y, 0.0]).unwrap().map(|own| &*own.name);
    assert_eq!(
        [11.0, 9.8, 6.0, 2.0, -9.0].map(material),
        [None, Some("dirt"), Some("rock"), None, Some("rock")]
    );
    assert!(world.line_of_sight([-13.0, 2.0, 0.0], [13.0, 2.0, 0.0]).unwrap());
    assert!(!world.line_of_sight([-13.0, 2.0, 0.0], [19.0, 2.0, 0.0]).unwrap());
    assert_eq!(
        world.apply(dig([0.0, 2.0, 0.0], [5.0, 2.0, 0.0], 0.6)).unwrap().volume_removed,
        0.0
    );
}

#[test]
fn filling_keeps_what_was_solid_and_gives_back_its_own_material() {
    let world = world(PLAIN, 0);
    let ball = 4.0 / 3.0 * PI * 125.0;
    let report = world.apply(fill([0.0, 10.0, 0.0], [0.0, 10.0, 0.0], 5.0, "dirt")).unwrap();
    assert!((report.volume_added / ball - 0.5).abs() < 0.02 && report.volume_removed == 0.0);
    let material = |y: f64| world.material_at([0.3, y, 0.3]).unwrap().map(|own| &*own.name);
    assert_eq!([16.0, 13.0, 6.0].map(material), [None, Some("dirt"), Some("rock")]);
    assert_eq!(world.apply(dig([0.0, 13.0, 0.0], [0.0, 13.0, 0.0], 1.2)).unwrap().removed.len(), 1);

    world.apply(dig([0.0, -9.0, 0.0], [0.0, -9.0, 0.0], 3.0)).unwrap();
    world.apply(fill([0.0, -9.0, 0.0], [0.0, -9.0, 0.0], 6.0, "dirt")).unwrap();
    assert_eq!([-9.0, -14.0].map(material), [Some("dirt"), Some("rock")]);

    // An arch far above all ground stops a ray of any length.
    world.apply(fill([5e6, 900.0, -9.0], [5e6, 900.0, 9.0], 3.0, "rock")).unwrap();
    let hit = world
        .raycast(&Ray::new([-1e8, 900.0, 0.2], [1.0, 0.0, 0.0], f64::INFINITY))
        .unwrap()
        .unwrap();
    assert!((hit.position[0] - (5e6 - 3.0)).abs() < 0.2, "{hit:?}");
}

#[test]
fn smoothing_rounds_corners_and_leaves_the_heightfield() {
    let world = world(HILLS, 0);
    let (y, before) = (world.height([0.0; 2]).unwrap().unwrap(), world.hash());
    world.apply(Edit::SmoothVolume { at: [0.0, y, 0.0], radius: 9.0, strength: 1.0 }).unwrap();
    assert_eq!(world.hash(), before);

    world
        .apply(Edit::FillBox {
            at: [0.0, y + 20.0, 0.0],
            size: [8.0; 3],
            rotation: None,
            material: None,
        })
        .unwrap();
    let reach = |way: [f64; 3]| {
        world.raycast(&Ray::new([0.0, y + 20.0, 0.0], way, 9.0)).unwrap().unwrap().distance
    };
    let (corner, face) = (reach([1.0, 1.01, 1.02]), reach([1.0, 0.01, 0.02]));
    (0..3).for_each(|_| {
        drop(
            world
                .apply(Edit::SmoothVolume { at: [0.0, y + 20.0, 0.0], radius: 14.0, strength: 1.0 })
                .unwrap(),
        )
    });
    assert!(
        reach([1.0, 1.01, 1.02]) < corner - 0.5 && (reach([1.0, 0.01, 0.02]) - face).abs() < 0.3
    );
}

#[test]
fn props_go_with_their_ground_and_stay_over_a_tunnel() {
    let world = world(&format!("[[scatter]]\nprop = 'tree'\ndensity = 600\n{HILLS}"), 0);
    let (area, mut random) = (Area::around([0.0; 2], 40.0), Random(3));
    let before = world.props(area, None).unwrap();
    assert_eq!(
        world.apply(dig([-30.0, -70.0, 0.0], [30.0, -70.0, 0.0], 4.0)).unwrap().props_removed,
        []
    );
    let edits =
        (0..12).map(|_| world.apply(random_edit(&world, &mut random, [0.0; 2], 20.0)).unwrap());
    let gone: usize = edits.map(|report| report.props_removed.len()).sum();
    assert!(gone > 5 && world.props(area, None).unwrap().len() == before.len() - gone);

    // A pit opens the tunnel, and takes props that no dig reached.
    let (hash, depth) = (world.hash(), world.height([25.0, 0.0]).unwrap().unwrap() + 70.0);
    world
        .apply(Edit::Flatten { at: [25.0, 0.0], radius: 20.0, height: Some(-69.0), strength: 1.0 })
        .unwrap();
    assert!(depth > 20.0 && world.floor([25.0, 0.0, 0.0]).unwrap().unwrap() < -73.0);
    for prop in world.props(area, None).unwrap() {
        let [x, y, z] = prop.position;
        assert!((world.floor([x, y + 0.01, z]).unwrap().unwrap() - y).abs() < 1e-3, "{prop:?}");
    }
    assert!(world.apply(Edit::AddProp(NewProp::new("tree", [25.0, 0.0]))).is_err());
    assert!(world.undo().unwrap() && world.hash() == hash);
    assert_eq!(world.props(area, None).unwrap().len(), before.len() - gone);
}

#[test]
fn a_tunnel_ends_in_a_wall_at_the_edge_of_the_world() {
    let world = world(&format!("size = [71, 64]\n{PLAIN}"), 0);
    world.apply(dig([-20.0, 3.0, 30.0], [90.0, 3.0, 30.0], 3.0)).unwrap();
    world.apply(dig([30.0, 10.0, -20.0], [30.0, 10.0, 90.0], 3.0)).unwrap();
    for distances in [&[][..], &[0.0]] {
        watch(&world, with_volumes(distances, 500.0), [30.0, 500.0, 30.0])
            .2
            .assert_watertight(Area::new([0.1; 2], [70.9, 63.9]));
    }
    for way in [-1.0, 1.0] {
        assert!(
            world.raycast(&Ray::new([20.0, 3.0, 30.0], [way, 0.0, 0.0], 99.0)).unwrap().is_some()
        );
    }
}

#[test]
fn edits_that_are_out_of_range_are_refused_and_change_nothing() {
    let world = world(&format!("size = [5000, 5000]\n{PLAIN}"), 0);
    let (at, hash) = ([900.0, 0.0, 900.0], world.hash());
    let cuboid = |size, rotation| Edit::DigBox { at, size, rotation };
    for (edit, kind, word) in [
        (dig(at, at, 0.0), ErrorKind::Argument, "radius"),
        (dig(at, at, f64::NAN), ErrorKind::Argument, "radius"),
        (dig(at, at, 65.0), ErrorKind::Limit, "radius"),
        (dig(at, [4000.0, 0.0, 0.0], 2.0), ErrorKind::Limit, "length"),
        (dig(at, [1500.0, 500.0, 1500.0], 64.0), ErrorKind::Limit, "bricks"),
        (dig([9.0, 1e6, 9.0], [9.0, 1e6, 9.0], 2.0), ErrorKind::Argument, "height"),
        (dig([-90.0; 3], [-90.0; 3], 2.0), ErrorKind::Argument, "outside"),
        (fill(at, at, 2.0, "rok"), ErrorKind::Argument, "`rock`"),
        (cuboid([1.0, -1.0, 1.0], None), ErrorKind::Argument, "size"),
        (cuboid([1000.0; 3], None), ErrorKind::Limit, "bricks"),
        (cuboid([1.0; 3], Some([0.0; 4])), ErrorKind::Argument, "quaternion"),
        (Edit::SmoothVolume { at, radius: 3.0, strength: 2.0 }, ErrorKind::Argument, "strength"),
    ] {
        let error = world.apply(&edit).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(word), "{edit:?}: {error}");
    }
    assert!(
        world.apply(dig([f64::INFINITY; 3], at, 1.0)).is_err()
            && world.is_solid([f64::NAN; 3]).is_err()
    );
    assert!(world.hash() == hash && world.stats().undo_steps == 0);
}

#[test]
fn shapes_whose_faces_lie_on_samples_leave_no_slit_or_void() {
    let world = world(PLAIN, 0);
    let fill =
        |at, size| world.apply(Edit::FillBox { at, size, rotation: None, material: None }).unwrap();
    [-5.0, 0.0, 5.0].into_iter().for_each(|z| drop(fill([6.0, 12.0, z], [4.0, 4.0, 5.0])));
    assert!(!world.line_of_sight([0.0, 12.2, 2.5], [12.0, 12.2, 2.5]).unwrap());
    fill([32.0, 12.0, 0.0], [1.0, 4.0, 1.0]);
    assert!(world.is_solid([32.0, 12.0, 0.0]).unwrap());

    let (at, size) = ([0.0, -20.0, 0.0], [7.0, 3.0, 5.0]);
    world.apply(Edit::DigBox { at, size, rotation: None }).unwrap();
    fill(at, size);
    assert_eq!(world.floor([0.2, -10.0, 0.2]).unwrap(), None);
}
