//! Sand, water and grains.

use terrane::side::*;

use super::plain::*;
use crate::support::Random;

fn empty(size: [u32; 2]) -> Terrain {
    Terrain::empty(size, settings(Anchoring::Everything)).unwrap()
}

fn rest(terrain: &mut Terrain) {
    let before = inventory(terrain);
    terrain.apply(Edit::Step { count: 20_000 }).unwrap();
    assert!(terrain.is_at_rest());
    assert_eq!(terrain.material_counts(), before);
}

/// The row of a column's highest pixel of a material.
fn top(terrain: &Terrain, x: i32, material: u8) -> Option<i32> {
    (0..terrain.size()[1] as i32)
        .find(|&y| terrain.pixel([x, y]).is_some_and(|pixel| pixel.material == material))
}

#[test]
fn sand_piles_up_evenly_and_then_costs_nothing() {
    let mut terrain = empty([257, 200]);
    fill(&mut terrain, [123, 0], [10, 150], SAND);
    assert_eq!(top(&terrain, 128, SAND), Some(0), "nothing moves without a step");
    rest(&mut terrain);
    let heights: Vec<_> = (0..257).map(|x| 200 - top(&terrain, x, SAND).unwrap_or(200)).collect();
    assert!(heights.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= 1));
    assert!(heights[128] > 30 && (heights[108] - heights[147]).abs() <= 6, "{heights:?}");
    let (mut cursor, hash) = (Cursor::default(), terrain.hash());
    terrain.changes(&mut cursor);
    assert_eq!(terrain.apply(Edit::Step { count: 100 }).unwrap().moved, 0);
    assert_eq!((terrain.changes(&mut cursor), terrain.hash()), (vec![], hash));
}

#[test]
fn water_finds_its_level_through_a_pipe() {
    let mut terrain = empty([300, 150]);
    fill(&mut terrain, [100, 0], [50, 144], GROUND);
    fill(&mut terrain, [0, 10], [100, 140], WATER);
    rest(&mut terrain);
    // 14,000 pixels: 300 in the pipe, and 54.8 rows in the 250 open columns.
    assert!((0..100).chain(150..300).all(|x| matches!(top(&terrain, x, WATER), Some(95 | 96))));
}

#[test]
fn sand_sinks_through_water_and_nothing_leaks_through_a_diagonal_wall() {
    let mut terrain =
        Plain::new([129, 100], |[x, y]| y == 70 - (x - 64).abs()).terrain(Anchoring::Everything);
    fill(&mut terrain, [45, 20], [40, 10], WATER);
    fill(&mut terrain, [55, 0], [20, 5], SAND);
    rest(&mut terrain);
    assert!(top(&terrain, 64, WATER) < top(&terrain, 64, SAND));
    assert!(
        (0..129).all(|x: i32| (71 - (x - 64).abs()..100).all(|y| terrain.pixel([x, y]).is_none()))
    );
}

#[test]
fn sleeping_sand_wakes_when_rock_crumbles_under_it() {
    let mut terrain = empty([100, 200]);
    fill(&mut terrain, [0, 64], [100, 4], GROUND);
    fill(&mut terrain, [0, 54], [100, 10], SAND);
    rest(&mut terrain);
    let report = terrain
        .apply(Edit::Crumble { shape: Shape::block([0, 64], [100, 4]), hold: false })
        .unwrap();
    assert_eq!((report.removed[0], report.added[2]), (400, 400));
    rest(&mut terrain);
    assert!((0..100).all(|x| top(&terrain, x, SAND) > Some(175)));
}

#[test]
fn blasts_and_wind_move_loose_material() {
    let mean_x = |terrain: &Terrain| {
        let plain = Plain::of(terrain);
        plain.pixels().filter(|&at| plain.get(at)).map(|at| f64::from(at[0])).sum::<f64>()
            / plain.count() as f64
    };
    let mut falling = empty([300, 120]);
    fill(&mut falling, [100, 0], [20, 20], SAND);
    let mut heap = falling.clone();
    falling.apply(Edit::Wind { speed: 1.0 }).unwrap();
    rest(&mut falling);
    rest(&mut heap);
    assert!(mean_x(&falling) > mean_x(&heap) + 30.0);

    let mut blown = heap.clone();
    blown
        .apply(Edit::Gust { shape: Shape::block([0, 0], [300, 120]), velocity: [4.0, 0.0] })
        .unwrap();
    rest(&mut blown);
    assert!(mean_x(&blown) > mean_x(&heap) + 3.0);

    let thrown =
        heap.apply(Edit::Throw { centre: [110.0, 119.0], radius: 40.0, speed: 5.0 }).unwrap().moved;
    assert_eq!((thrown, heap.grains().len(), heap.solid_count()), (400, 400, 0));
    rest(&mut heap);
    assert!((0..300).filter(|&x| top(&heap, x, SAND).is_some()).count() > 100);
}

#[test]
fn any_mix_keeps_every_pixel_and_colour_and_comes_to_a_true_rest() {
    let loose_pixels = |terrain: &Terrain| {
        let all = Plain::of(terrain)
            .pixels()
            .filter_map(|at| terrain.pixel(at))
            .chain(terrain.grains().chain(terrain.buried_grains()).map(|grain| grain.1));
        let mut pixels: Vec<_> = all.map(|pixel| (pixel.material, pixel.colour)).collect();
        pixels.sort_unstable();
        pixels
    };
    for seed in 0..24 {
        let mut random = Random(seed);
        let whole = Plain::random(&mut random);
        let plain = Plain::new(whole.size, |at| !whole.get(at));
        let mut terrain = plain.terrain(Anchoring::Everything);
        for material in [SAND, WATER, WATER, SAND] {
            terrain.apply(Edit::fill(plain.random_shape(&mut random), material)).unwrap();
        }
        let before = loose_pixels(&terrain);
        let centre = plain.size.map(|side| random.between(0.0, side.into()));
        for edit in [
            Edit::Step { count: 9 },
            Edit::Throw { centre, radius: 50.0, speed: 9.0 },
            Edit::Wind { speed: -0.6 },
        ] {
            terrain.apply(&edit).unwrap();
        }
        rest(&mut terrain);
        assert!(loose_pixels(&terrain) == before, "seed {seed}");
        let material = |at| {
            plain.index(at).map_or(Some(GROUND), |_| terrain.pixel(at).map(|pixel| pixel.material))
        };
        for [x, y] in plain.pixels() {
            let Some(own @ (SAND | WATER)) = material([x, y]) else { continue };
            let is_open = |at| material(at).is_none_or(|other| own == SAND && other == WATER);
            let can_slide = |side| is_open([side, y]) && is_open([side, y + 1]);
            assert!(
                !is_open([x, y + 1]) && !can_slide(x - 1) && !can_slide(x + 1),
                "seed {seed}: {x}, {y}"
            );
        }
    }
}

#[test]
fn grains_wait_when_the_map_has_no_room_left() {
    let mut terrain = empty([20, 20]);
    fill(&mut terrain, [0, 10], [20, 10], WATER);
    terrain.apply(Edit::Throw { centre: [10.0, 15.0], radius: 3.0, speed: 0.0 }).unwrap();
    fill(&mut terrain, [0, 0], [20, 20], GROUND);
    terrain.settle().unwrap();
    assert_eq!(terrain.buried_grains().len(), 25);
    carve(&mut terrain, Shape::block([0, 0], [6, 6]));
    rest(&mut terrain);
}

#[test]
fn a_gale_does_not_pin_grains_to_a_wall() {
    let mut terrain = empty([30, 300]);
    fill(&mut terrain, [10, 0], [10, 10], SAND);
    terrain.apply(Edit::Wind { speed: 32.0 }).unwrap();
    terrain.apply(Edit::Throw { centre: [15.0, 5.0], radius: 20.0, speed: 1.0 }).unwrap();
    rest(&mut terrain);
    assert!(top(&terrain, 29, SAND) > Some(280));
}

#[test]
fn water_on_a_pillar_pours_off_and_does_not_stand_like_jelly() {
    let mut terrain = empty([400, 300]);
    fill(&mut terrain, [160, 100], [80, 200], GROUND);
    fill(&mut terrain, [160, 20], [80, 80], WATER);
    terrain.apply(Edit::Step { count: 400 }).unwrap();
    assert!(top(&terrain, 200, WATER) > Some(90), "{:?}", top(&terrain, 200, WATER));
}
