//! Queries against a look at every pixel.

use terrane::side::Anchoring;

use super::plain::*;
use crate::support::Random;

/// From a point, in world units, to the nearest solid pixel.
fn clearance(solid: &[[i32; 2]], [x, y]: [f64; 2]) -> f64 {
    let gap = |at: f64, low: i32| (f64::from(low) - at).max(at - f64::from(low + 1)).max(0.0);
    let squares =
        solid.iter().map(|pixel| [gap(x, pixel[0]), gap(-y, pixel[1])]).map(|[a, b]| a * a + b * b);
    squares.fold(f64::INFINITY, f64::min).sqrt()
}

#[test]
fn rays_sweeps_and_overlaps_match_brute_force() {
    let mut hits = 0;
    for seed in 0..24 {
        let mut random = Random(seed);
        let whole = Plain::random(&mut random);
        let plain = Plain::new(whole.size.map(|side| side.min(90)), |at| !whole.get(at));
        let solid: Vec<_> = plain.pixels().filter(|&at| plain.get(at)).collect();
        let terrain = plain.terrain(Anchoring::Largest);
        for _ in 0..16 {
            let start = [random.between(-20.0, 100.0), random.between(-100.0, 20.0)];
            let (sin, cos) = libm::sincos(random.between(0.0, 7.0));
            let way = if random.one_in(4) { [0.0, -1.0] } else { [cos, sin] };
            let radius = if random.one_in(2) { 0.0 } else { random.between(0.1, 7.0) };
            let at = |distance: f64| [0, 1].map(|axis| start[axis] + way[axis] * distance);
            assert_eq!(
                terrain.overlaps_circle(start, radius).unwrap(),
                clearance(&solid, start) <= radius
            );
            // Sphere tracing: each stride is as long as is certainly free.
            let mut expected = 0.0;
            while let gap @ 1e-7.. = clearance(&solid, at(expected)) - radius
                && expected < 80.0
            {
                expected += gap;
            }
            let hit =
                terrain.sweep_circle(start, radius, way.map(|part| part * 3.0), 80.0).unwrap();
            assert_eq!(hit.is_some(), expected < 80.0, "seed {seed}");
            let Some(hit) = hit else { continue };
            assert!(
                (hit.distance - expected).abs() < 1e-3,
                "seed {seed}: {hit:?} against {expected}"
            );
            assert!(plain.get(hit.pixel) && clearance(&[hit.pixel], hit.point) < 1e-9);
            if hit.distance > 0.0 {
                hits += 1;
                assert!(hit.normal[0] * way[0] + hit.normal[1] * way[1] < 0.0);
                assert!(
                    radius == 0.0 || !terrain.overlaps_circle(at(hit.distance), radius).unwrap()
                );
            }
        }
    }
    assert!(hits > 40, "{hits}");
}

#[test]
fn the_nearest_free_spot_matches_brute_force() {
    for seed in 0..20 {
        let mut random = Random(seed);
        let whole = Plain::random(&mut random);
        let plain = Plain::new(whole.size.map(|side| side.min(36)), |at| whole.get(at));
        let solid: Vec<_> = plain.pixels().filter(|&at| plain.get(at)).collect();
        let (start, radius) =
            ([random.between(0.0, 36.0), random.between(-36.0, 0.0)], random.between(0.0, 4.0));
        let away = |[x, y]: [f64; 2]| libm::hypot(x - start[0], y - start[1]);
        let centres =
            plain.pixels().map(|[x, y]| [f64::from(x) + 0.5, -f64::from(y) - 0.5]).chain([start]);
        let free = centres.filter(|&at| away(at) <= 20.0 && clearance(&solid, at) > radius);
        let found = plain.terrain(Anchoring::Largest).nearest_free(start, radius, 20.0).unwrap();
        assert_eq!(found.map(away), free.map(away).min_by(f64::total_cmp), "seed {seed}");
    }
}

#[test]
fn a_circle_that_has_landed_slides_along_the_floor() {
    let terrain = mushroom().terrain(Anchoring::Largest);
    let hit =
        terrain.sweep_circle([10.0, -100.0], 5.0, [0.0, -1.0], f64::INFINITY).unwrap().unwrap();
    assert_eq!((hit.point, hit.normal), ([10.0, -180.0], [0.0, 1.0]));
    let slide = terrain
        .sweep_circle([10.0, -100.0 - hit.distance], 5.0, [1.0, 0.0], 500.0)
        .unwrap()
        .unwrap();
    assert!((slide.distance - 110.0).abs() < 1e-4 && slide.normal == [-1.0, 0.0], "{slide:?}");
}

#[test]
fn the_normal_follows_the_slope_and_not_the_staircase() {
    let terrain = Plain::new([200, 200], |[x, y]| 2 * y > x + 40).terrain(Anchoring::Largest);
    let hit = terrain.raycast([100.3, 0.0], [0.0, -1.0], 500.0).unwrap().unwrap();
    let [x, y] = terrain.normal(hit.point, 8.0).unwrap().unwrap();
    assert!(hit.normal == [0.0, 1.0] && (x / y - 0.5).abs() < 0.05, "{x}, {y}");
    assert_eq!(terrain.normal([40.2, -150.7], 8.0).unwrap(), None);
    assert!(
        terrain.raycast([0.0; 2], [0.0; 2], 1.0).is_err()
            && terrain.normal([f64::NAN; 2], 1.0).is_err()
    );
}
