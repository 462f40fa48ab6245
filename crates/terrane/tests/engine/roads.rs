//! Roads and pads.

use terrane::{Area, World};

use crate::support::world;

const HILLS: &str = "
noise = [{ wavelength = 260, amplitude = 30, octaves = 5 }]
scatter = [{ prop = 'bush', density = 400, clumping = 0, slopes = [0, 90] }]
material = [{ name = 'grass', colour = '#00ff00' }, { name = 'tar', colour = '#000000', share = 0 }]
";
const ROAD: &str = "
[[road]]
points = [[-300, -40], [-60, 30], [90, -50], [300, 0]]
width = 8
shoulder = 12
max_grade = 0.08
material = 'tar'
";

fn height(world: &World, point: [f64; 2]) -> f64 {
    world.height(point).unwrap().unwrap()
}

fn length(a: [f64; 3], b: [f64; 3]) -> f64 {
    libm::hypot(b[0] - a[0], b[2] - a[2])
}

fn distance(line: &[[f64; 3]], [x, z]: [f64; 2]) -> f64 {
    line.iter().map(|&point| length(point, [x, 0.0, z])).fold(f64::MAX, f64::min)
}

#[test]
fn a_road_is_level_across_keeps_its_grade_and_is_paved() {
    let (world, bare) = (world(&format!("{HILLS}{ROAD}"), 0), world(HILLS, 0));
    let (line, mut steepest_before) = (&world.roads()[0], 0.0_f64);
    assert!(distance(line, [90.0, -50.0]) < 1e-9);
    for two in line.windows(2) {
        let (run, [a, b]) = (length(two[0], two[1]), [two[0], two[1]].map(|[x, _, z]| [x, z]));
        let grade = |world| (height(world, b) - height(world, a)).abs() / run;
        assert!(grade(&world) < 0.085, "{} at {a:?}", grade(&world));
        steepest_before = steepest_before.max(grade(&bare));
        for side in [-2.0 / run, 2.0 / run] {
            let aside = [a[0] - (b[1] - a[1]) * side, a[1] + (b[0] - a[0]) * side];
            let ground = world.ground(aside).unwrap().unwrap();
            assert!((ground.height - two[0][1]).abs() < 0.06, "{} by {:?}", ground.height, two[0]);
            assert!(
                ground.materials.iter().any(|&(material, weight)| material == 1 && weight > 0.99)
            );
        }
    }
    assert!(steepest_before > 0.25);
}

#[test]
fn moving_a_road_restores_the_ground_and_its_props() {
    let moved = ROAD.replace("[-60, 30], [90, -50]", "[0, -140]");
    let (bare, area) = (world(HILLS, 0), Area::new([-150.0, -80.0], [150.0, 80.0]));
    let (before, props) = (bare.patch(area, 3.0).unwrap(), bare.props(area, None).unwrap());
    for road in [ROAD, &moved] {
        let world = world(&format!("{HILLS}{road}"), 0);
        let (after, line) = (world.patch(area, 3.0).unwrap(), &world.roads()[0]);
        for at in 0..before.heights.len() {
            let place = [at % before.size[0], at / before.size[0]];
            let point = [0, 1].map(|i| (area.min[i] + 3.0 * place[i] as f64).min(area.max[i]));
            if distance(line, point) > 16.2 {
                assert_eq!(
                    (after.heights[at], after.colours[at]),
                    (before.heights[at], before.colours[at])
                );
            }
        }
        let kept = world.props(area, None).unwrap();
        assert!(kept.iter().all(|prop| distance(line, prop.on_map()) > 5.0));
        assert!(
            kept.iter().all(|prop| (prop.position[1] - height(&world, prop.on_map())).abs() < 1e-4)
        );
        assert!(
            props.iter().all(|prop| distance(line, prop.on_map()) < 18.0 || kept.contains(prop))
        );
    }
}

#[test]
fn a_pad_is_flat_and_clear_even_if_concave_and_a_road_meets_it_at_its_level() {
    let pad = "[[pad]]\npoints = [[0, 0], [200, 0], [200, 200], [140, 200], [140, 60], [0, 60]]
        height = 7\ncolour = '#ff0000'\n[[road]]\npoints = [[20, 30], [-200, 90]]";
    let (world, bare) = (world(&format!("{HILLS}{pad}"), 0), world(HILLS, 0));
    for inside in [Area::new([30.0, 1.0], [199.0, 59.0]), Area::new([141.0, 1.0], [199.0, 199.0])] {
        let patch = world.patch(inside, 1.0).unwrap();
        assert!(patch.heights.iter().all(|&height| (height - 7.0).abs() < 1e-5));
        assert!(patch.colours.iter().all(|&colour| colour == [255, 0, 0, 255]));
        assert!(world.props(inside, None).unwrap().is_empty());
    }
    assert_eq!(height(&world, [60.0, 150.0]), height(&bare, [60.0, 150.0]));
    assert!((height(&world, [5.0, 34.0]) - 7.0).abs() < 0.01);
}

#[test]
fn a_routed_road_moves_less_earth_than_a_straight_one() {
    let bare = world(HILLS, 0);
    let [routed, straight] = [true, false].map(|route| {
        let road = format!("[[road]]\npoints = [[-500, 0], [500, 100]]\nroute = {route}");
        let line = world(&format!("{HILLS}{road}"), 0).roads().remove(0);
        line.iter().map(|&[x, y, z]| (y - height(&bare, [x, z])).abs()).sum::<f64>()
    });
    assert!(routed < 0.5 * straight, "{routed} against {straight}");
}

#[test]
fn a_road_crosses_the_sea_dry() {
    let world = world(&format!("{HILLS}[water]\nsea_level = 5{ROAD}"), 0);
    assert!(world.roads()[0].iter().all(|&[x, _, z]| world.water_depth([x, z]).unwrap() == 0.0));
}

#[test]
fn a_row_of_pads_that_overlap_is_the_same_from_either_end_and_unchanged_by_far_ones() {
    let pad = |x: i32, z: i32| {
        format!("[[pad]]\npoints = [[{x}, {z}], [{}, {z}], [{x}, {}]]\n", x + 30, z + 30)
    };
    let row = String::from_iter((0..500).map(|at| pad(20 * at, 0)));
    let far = String::from_iter((0..500).map(|at| pad(20 * at, 100_000)));
    let points = Vec::from_iter((0..500).map(|at| [f64::from(20 * at) + 5.0, 5.0]));
    let heights = |pads: &str, points: &mut dyn Iterator<Item = &[f64; 2]>| {
        let world = world(&format!("{HILLS}{pads}"), 0);
        Vec::from_iter(points.map(|&point| height(&world, point)))
    };
    let forwards = heights(&row, &mut points.iter());
    let mut backwards = heights(&format!("{far}{row}"), &mut points.iter().rev());
    backwards.reverse();
    assert_eq!(forwards, backwards);
    assert_ne!(forwards, heights("", &mut points.iter()));
}

#[test]
fn a_far_pad_changes_no_distant_colour() {
    let colours = |pad: &str| {
        let world = world(&format!("preset = 'alpine'\n{pad}"), 0);
        world.patch(Area::around([50_000.0; 2], 1000.0), 32.0).unwrap().colours
    };
    assert!(colours("") == colours("pad = [{ points = [[-9e3, -9e3], [9e3, -9e3], [0, 9e3]] }]"));
}
