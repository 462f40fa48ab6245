//! Grains that have no room where they stop.

use terrane::side::*;

use super::plain::*;
use crate::support::Random;

const POCKET: [f64; 2] = [300.0, 800.0];
const MAX_GRAINS: usize = 1 << 18;

fn step(terrain: &mut Terrain, count: u32) -> u64 {
    terrain.apply(Edit::Step { count }).unwrap().moved
}

/// Rock from row 50 down, in which a pocket of water has been thrown and then filled.
fn filled_pocket(radius: f64, material: u8) -> Terrain {
    let mut terrain = Terrain::empty([600, 1000], settings(Anchoring::Everything)).unwrap();
    fill(&mut terrain, [0, 50], [600, 950], GROUND);
    let pocket = Shape::circle(POCKET, radius);
    for edit in [
        Edit::carve(pocket.clone()),
        Edit::fill(pocket.clone(), WATER),
        Edit::Throw { centre: POCKET, radius: radius + 1.0, speed: 5.0 },
        Edit::fill(pocket, material),
    ] {
        terrain.apply(edit).unwrap();
    }
    terrain
}

fn holds_water(terrain: &Terrain, rows: std::ops::Range<i32>) -> bool {
    let mut pixels = rows.flat_map(|y| (0..terrain.size()[0] as i32).map(move |x| [x, y]));
    pixels.any(|at| terrain.pixel(at).is_some_and(|pixel| pixel.material == WATER))
}

#[test]
fn water_thrown_in_a_pocket_that_is_then_filled_stays_there_until_it_is_dug_out() {
    for material in [GROUND, SAND, WATER] {
        let mut terrain = filled_pocket(150.0, material);
        let (before, thrown) = (inventory(&terrain), terrain.grains().len());
        assert!(thrown > 70_000);
        step(&mut terrain, 1);
        assert!(!terrain.is_at_rest(), "one step does only a share of the looking");
        step(&mut terrain, 200);
        assert!(terrain.is_at_rest() && !holds_water(&terrain, 0..600));
        assert_eq!((inventory(&terrain), terrain.buried_grains().len()), (before.clone(), thrown));

        // What happens far away does not stir them.
        carve(&mut terrain, Shape::circle([300.0, 50.0], 40.0));
        assert!(terrain.is_at_rest());

        carve(&mut terrain, Shape::circle(POCKET, 280.0));
        step(&mut terrain, 20_000);
        assert!(terrain.is_at_rest() && !holds_water(&terrain, 0..480));
        assert_eq!(terrain.material_counts()[usize::from(WATER)], before[usize::from(WATER)]);
    }
}

#[test]
fn buried_grains_are_not_given_to_the_host_to_draw() {
    let mut terrain = filled_pocket(70.0, GROUND);
    let thrown = terrain.grains().len();
    step(&mut terrain, 200);
    assert_eq!((terrain.grains().len(), terrain.buried_grains().len()), (0, thrown));
}

#[test]
fn a_far_pixel_of_sand_wakes_no_buried_grain() {
    for material in [SAND, WATER] {
        let mut terrain = filled_pocket(150.0, material);
        step(&mut terrain, 200);
        let twin = Terrain::from_snapshot(&terrain.snapshot()).unwrap();
        for mut terrain in [terrain, twin] {
            fill(&mut terrain, [550, 49], [1, 1], SAND);
            step(&mut terrain, 1);
            assert!(terrain.is_at_rest() && terrain.grains().len() == 0);
        }
    }
}

#[test]
fn grains_in_a_sealed_cave_come_out_when_its_far_end_is_opened() {
    let mut terrain = Terrain::empty([700, 300], settings(Anchoring::Everything)).unwrap();
    fill(&mut terrain, [0, 0], [700, 300], GROUND);
    carve(&mut terrain, Shape::block([10, 200], [680, 40]));
    fill(&mut terrain, [10, 200], [680, 40], WATER);
    terrain.apply(Edit::Throw { centre: [60.0, 220.0], radius: 15.0, speed: 0.0 }).unwrap();
    fill(&mut terrain, [10, 200], [680, 40], WATER);
    let before = inventory(&terrain);
    step(&mut terrain, 200);
    assert!(terrain.is_at_rest() && terrain.buried_grains().len() > 600);
    let mut twin = Terrain::from_snapshot(&terrain.snapshot()).unwrap();
    for terrain in [&mut terrain, &mut twin] {
        carve(terrain, Shape::block([660, 20], [30, 180]));
        step(terrain, 2000);
        assert!(terrain.is_at_rest());
        assert_eq!(terrain.material_counts()[usize::from(WATER)], before[usize::from(WATER)]);
    }
    assert_eq!(twin.hash(), terrain.hash());
}

#[test]
fn a_blast_lifts_no_more_than_can_be_buried() {
    let mut terrain = filled_pocket(150.0, WATER);
    let mut water = inventory(&terrain)[usize::from(WATER)];
    for _ in 0..5 {
        step(&mut terrain, 200);
        terrain.apply(Edit::Throw { centre: POCKET, radius: 151.0, speed: 5.0 }).unwrap();
        let report = terrain.apply(Edit::fill(Shape::circle(POCKET, 150.0), WATER)).unwrap();
        water += report.added[usize::from(WATER)];
    }
    assert!(terrain.is_at_rest() && inventory(&terrain)[usize::from(WATER)] == water);
    assert_eq!(terrain.buried_grains().len(), MAX_GRAINS);
}

#[test]
fn debris_past_the_limit_of_buried_grains_is_reported_as_removed() {
    let mut terrain = Terrain::empty([700, 1400], settings(Anchoring::Bottom)).unwrap();
    fill(&mut terrain, [0, 700], [700, 700], GROUND);
    fill(&mut terrain, [340, 600], [10, 100], GROUND);
    fill(&mut terrain, [80, 60], [540, 540], GROUND);
    let boulder = carve(&mut terrain, Shape::block([340, 600], [10, 100])).fragments[0];
    let mut placement = terrain.placement(terrain.fragment(boulder).unwrap().pose());
    placement.pixel[1] += 720;
    terrain.apply(Edit::Merge { fragment: boulder, placement }).unwrap();
    let total = |counts: Vec<u64>| counts.iter().sum::<u64>();
    let before = total(inventory(&terrain));
    let removed = total(terrain.apply(Edit::Step { count: 200 }).unwrap().removed);
    assert!(terrain.is_at_rest());
    assert_eq!((terrain.buried_grains().len(), removed), (MAX_GRAINS, 540 * 540 - (1 << 18)));
    assert_eq!(total(inventory(&terrain)), before - removed);
}

#[test]
fn a_snapshot_keeps_which_grains_are_buried() {
    let mut terrain = filled_pocket(70.0, GROUND);
    let dig = Edit::carve(Shape::circle([360.0, 800.0], 20.0));
    for edit in [Edit::Step { count: 1 }, Edit::Step { count: 9 }, dig, Edit::Step { count: 3 }] {
        let mut twin = Terrain::from_snapshot(&terrain.snapshot()).unwrap();
        assert_eq!(twin.is_at_rest(), terrain.is_at_rest());
        assert_eq!(twin.apply(&edit), terrain.apply(&edit));
        assert_eq!(twin.hash(), terrain.hash());
    }
}

#[test]
fn a_grain_in_a_flooded_cave_leaves_by_its_shaft_and_not_through_its_wall() {
    let mut terrain = Terrain::empty([700, 300], settings(Anchoring::Everything)).unwrap();
    fill(&mut terrain, [0, 0], [700, 300], GROUND);
    // A dry cave 50 pixels above the flooded one, and a shaft at the far end of that.
    for (corner, size) in [([10, 130], [200, 20]), ([10, 200], [680, 40]), ([660, 20], [30, 200])] {
        carve(&mut terrain, Shape::block(corner, size));
    }
    fill(&mut terrain, [10, 200], [680, 40], WATER);
    terrain.apply(Edit::Throw { centre: [60.0, 220.0], radius: 15.0, speed: 0.0 }).unwrap();
    fill(&mut terrain, [10, 200], [680, 40], WATER);
    let before = inventory(&terrain);
    step(&mut terrain, 2000);
    assert!(terrain.is_at_rest());
    assert_eq!(terrain.material_counts(), before);
    assert!((10..210).all(|x| terrain.pixel([x, 149]).is_none()));
    assert!(terrain.pixel([675, 185]).is_some());
}

#[test]
fn a_boulder_that_is_merged_in_a_lake_pushes_all_of_its_water_out() {
    let mut terrain = Terrain::empty([400, 500], settings(Anchoring::Bottom)).unwrap();
    fill(&mut terrain, [195, 0], [10, 500], GROUND);
    fill(&mut terrain, [100, 0], [200, 150], GROUND);
    let boulder = carve(&mut terrain, Shape::block([195, 150], [10, 350])).fragments[0];
    fill(&mut terrain, [0, 300], [400, 200], WATER);
    let mut placement = terrain.placement(terrain.fragment(boulder).unwrap().pose());
    placement.pixel[1] += 350;
    terrain.apply(Edit::Merge { fragment: boulder, placement }).unwrap();
    step(&mut terrain, 20_000);
    assert_eq!(
        (
            terrain.grains().chain(terrain.buried_grains()).count(),
            terrain.material_counts()[usize::from(WATER)]
        ),
        (0, 80_000)
    );
}

#[test]
fn mixed_play_keeps_every_pixel_agrees_with_its_snapshots_and_comes_to_rest() {
    let mut buried = 0;
    for seed in 0..4 {
        let mut random = Random(seed);
        let mut terrain = Terrain::empty([300, 260], settings(Anchoring::Largest)).unwrap();
        fill(&mut terrain, [0, 30], [300, 230], GROUND);
        let (mut counts, mut centre) = (inventory(&terrain), [150.0; 2]);
        let mut twin = terrain.clone();
        for turn in 0..150 {
            if random.one_in(4) {
                centre = [random.between(0.0, 300.0), random.between(0.0, 260.0)];
            }
            let radius = random.between(5.0, 60.0);
            let (shape, fragment) = (Shape::circle(centre, radius), terrain.fragments().next());
            let edit = match (random.bits() % 9, fragment) {
                (0, _) => Edit::carve(shape),
                (1, _) => Edit::crumble(shape),
                (2 | 3, _) => Edit::fill(shape, [GROUND, SAND, WATER][turn % 3]),
                (4 | 5, _) => Edit::Throw { centre, radius, speed: random.between(0.0, 32.0) },
                (6, Some(fragment)) => {
                    let mut placement = terrain.placement(fragment.pose());
                    placement.pixel = centre.map(|part| part as i32);
                    Edit::Merge { fragment: fragment.id(), placement }
                }
                _ => Edit::Step { count: 2 },
            };
            let report = terrain.apply(&edit).unwrap();
            for (material, count) in counts.iter_mut().enumerate() {
                *count = *count + report.added[material] - report.removed[material];
            }
            twin.apply(&edit).unwrap();
            assert_eq!((inventory(&terrain), twin.hash()), (counts.clone(), terrain.hash()));
            if turn % 10 == 0 {
                twin = Terrain::from_snapshot(&terrain.snapshot()).unwrap();
            }
        }
        step(&mut terrain, 20_000);
        assert!(terrain.is_at_rest() && inventory(&terrain) == counts, "seed {seed}");
        buried += terrain.buried_grains().len();
    }
    assert!(buried > 0);
}
