//! Outlines: holes, corners, seams and simplification.

use terrane::side::{Anchoring, Outline, Shape, Terrain};

use super::plain::*;
use crate::support::Random;

fn loops(terrain: &Terrain, tolerance: f64) -> Vec<Vec<[f32; 2]>> {
    let mut outline = Outline::default();
    terrain.whole_outline(tolerance, &mut outline);
    chains(&outline)
}

fn areas(terrain: &Terrain, tolerance: f64) -> Vec<f64> {
    let mut areas: Vec<_> = loops(terrain, tolerance).iter().map(|ring| area(ring)).collect();
    areas.sort_by(f64::total_cmp);
    areas
}

fn segments(chains: &[Vec<[f32; 2]>]) -> Vec<[[f64; 2]; 2]> {
    chains
        .iter()
        .flat_map(|chain| chain.windows(2))
        .map(|ends| [0, 1].map(|i| ends[i].map(f64::from)))
        .collect()
}

/// Whether two segments share anything but an end of both.
fn clash(a: [[f64; 2]; 2], b: [[f64; 2]; 2]) -> bool {
    let side = |[p, q]: [[f64; 2]; 2], r: [f64; 2]| {
        (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
    };
    let straddles = |line, [p, q]: [[f64; 2]; 2]| side(line, p) * side(line, q) < 0.0;
    let pokes = |line: [[f64; 2]; 2], ends: [[f64; 2]; 2]| {
        ends.iter().any(|&end| {
            !line.contains(&end) && side(line, end) == 0.0 && distance_to_segment(end, line) < 1e-9
        })
    };
    (straddles(a, b) && straddles(b, a))
        || pokes(a, b)
        || pokes(b, a)
        || a == b
        || a == [b[1], b[0]]
}

#[test]
fn a_cut_wholly_inside_makes_a_hole() {
    for centre in [[30.0, 30.0], [64.0, 64.0]] {
        let mut terrain = Plain::new([130, 100], |_| true).terrain(Anchoring::Largest);
        let removed = carve(&mut terrain, Shape::circle(centre, 9.0)).removed[0];
        assert_eq!(areas(&terrain, 0.0), [-(removed as f64), 13_000.0]);
    }
}

#[test]
fn an_island_inside_a_hole_has_its_own_outline() {
    let rings = |[x, y]: [i32; 2]| !(3..20).contains(&((x - 64).abs().max((y - 64).abs()) - 10));
    let terrain = Plain::new([128, 128], rings).terrain(Anchoring::Largest);
    for tolerance in [0.0, 2.0] {
        assert_eq!(areas(&terrain, tolerance), [-59.0 * 59.0, 25.0 * 25.0, 128.0 * 128.0]);
    }
}

#[test]
fn pixels_that_touch_diagonally_do_not_break_the_tracer() {
    // Every corner is such a touch, on tile seams and where four tiles meet too.
    let board = Plain::new([70, 70], |[x, y]| (x + y) % 2 == 0).terrain(Anchoring::Largest);
    assert_eq!(areas(&board, 0.0), vec![1.0; 2450]);
    let ring = Plain::drawn(&["##.", "#.#", "###"]).terrain(Anchoring::Largest);
    assert_eq!(areas(&ring, 0.0), [7.0]);
}

#[test]
fn simplifying_never_makes_outlines_cross_part_or_stray() {
    let (mut before, mut after) = (0, 0);
    for seed in 0..36 {
        let mut random = Random(seed);
        let whole = Plain::random(&mut random);
        // A window over the meeting of four tiles keeps the pairs few.
        let plain =
            Plain::new(whole.size, |at| whole.get(at) && at.iter().all(|c| (44..90).contains(c)));
        let (terrain, tolerance) =
            (plain.terrain(Anchoring::Largest), [0.8, 1.5, 4.0, 50.0][seed as usize % 4]);
        let (mut outline, mut all) = (Outline::default(), Vec::new());
        for tile in terrain.tiles() {
            terrain.outline(tile, tolerance, &mut outline);
            all.extend(chains(&outline));
        }
        let ends = |pick: fn(&Vec<[f32; 2]>) -> [f32; 2]| {
            let mut points: Vec<_> =
                all.iter().map(|chain| pick(chain).map(f32::to_bits)).collect();
            points.sort_unstable();
            points
        };
        assert_eq!(ends(|chain| chain[0]), ends(|chain| chain[chain.len() - 1]), "seed {seed}");
        let (simple, exact) = (segments(&all), segments(&loops(&terrain, 0.0)));
        for (at, &a) in simple.iter().enumerate() {
            assert!(!simple[..at].iter().any(|&b| clash(a, b)), "seed {seed}: {a:?}");
        }
        for [corner, _] in &exact {
            assert!(
                simple.iter().any(|&line| distance_to_segment(*corner, line) <= tolerance + 1e-9)
            );
        }
        let signs = |tolerance| {
            areas(&terrain, tolerance).iter().map(|area| area.partial_cmp(&0.0)).collect::<Vec<_>>()
        };
        assert_eq!(signs(tolerance), signs(0.0), "seed {seed}");
        (before, after) = (before + exact.len(), after + simple.len());
    }
    assert!(after * 4 < before * 3, "{before} to {after}");
}
