//! Maps, against the world's own answers and against each other.

use terrane::map::{Map, MapColours, MapSettings};
use terrane::{Area, Edit, ErrorKind, MAX_COORDINATE, NewProp, World};

use crate::support::world;

/// Green ground that is steep enough for long shadows, a blue sea, and red trees.
const COAST: &str = "
[water]
sea_level = -4
colour = '#0010c0'
beach = 0
[[prop]]
name = 'tree'
colour = '#e01010'
[[biome]]
colour = '#30a020'
cliff_colour = '#30a020'
noise = [{ wavelength = 5000, amplitude = 30, octaves = 1 }, { wavelength = 160, amplitude = 70, octaves = 4 }]
scatter = [{ prop = 'tree', density = 30, clumping = 0 }]
";

fn draw(world: &World, area: Area, pixels: u32, change: impl FnOnce(&mut MapSettings)) -> Map {
    let mut settings = MapSettings::new(area, pixels);
    change(&mut settings);
    let map = Map::draw(world, settings).unwrap();
    assert_eq!((Ok(map.size), map.area), (settings.size(), area));
    assert_eq!(map.rgba.len() as u32, 4 * map.size[0] * map.size[1]);
    map
}

/// The middle of each pixel, worked out without the map's help, and its colour.
fn pixels(map: &Map) -> impl Iterator<Item = ([f64; 2], [u8; 4])> {
    let (width, Area { min, max }) = (map.size[0] as usize, map.area);
    map.rgba.as_chunks().0.iter().enumerate().map(move |(at, &colour)| {
        let place = [at % width, at / width].map(|place| place as f64 + 0.5);
        ([0, 1].map(|i| min[i] + (max[i] - min[i]) * place[i] / f64::from(map.size[i])), colour)
    })
}

fn colour_at(map: &Map, point: [f64; 2]) -> [u8; 4] {
    let [x, y] = map.to_pixels(point).map(|place| place as usize);
    map.rgba.as_chunks().0[y * map.size[0] as usize + x]
}

fn is_red([red, green, blue, _]: [u8; 4]) -> bool {
    red > green.max(blue)
}

#[test]
fn rounding_does_not_turn_trees_into_a_stipple() {
    let world = world(COAST, 1);
    let [exact, rounded] = [2000.25, 2000.3].map(|x| Area::around([x, 0.0], 512.0));
    assert!(exact.size()[0] == 1024.0 && rounded.size()[0] > 1024.0);
    let [exact, rounded] = [exact, rounded].map(|area| {
        pixels(&draw(&world, area, 256, |_| {})).filter(|&(_, colour)| is_red(colour)).count()
    });
    assert!(exact > 100 && rounded.abs_diff(exact) < exact / 10, "{exact} and {rounded}");
}

#[test]
fn water_is_drawn_where_the_world_has_it() {
    let world = world(COAST, 1);
    for area in [Area::new([-300.0, 40.0], [100.0, 290.0]), Area::around([1e9, -1e9], 300.0)] {
        let [with, without] = [true, false]
            .map(|water| draw(&world, area, 200, |own| (own.water, own.props) = (water, false)));
        let (mut counts, mut wrong) = ([0; 2], 0);
        for ((point, colour), (_, bare)) in pixels(&with).zip(pixels(&without)) {
            let depth = world.water_depth(point).unwrap();
            counts[usize::from(depth > 0.0)] += 1;
            wrong += usize::from((depth > 0.0) != (colour != bare));
            assert!(depth < 10.0 || colour[2] > colour[1].max(bare[2]), "{point:?}");
        }
        // Its samples are 2 or 3 m apart, so a few pixels of the shore differ.
        assert!(counts.iter().all(|&count| count > 2000) && wrong < 300, "{counts:?}, {wrong}");
    }
}

#[test]
fn each_prop_is_drawn_where_it_stands_and_nowhere_else() {
    let world = world(COAST, 0);
    for centre in [[0.0; 2], [-1e9, 1e9]] {
        let area = Area::around(centre, 150.0);
        let map = draw(&world, area, 300, |_| {});
        let trees = world.props(area.grown(20.0), None).unwrap();
        let inside = Vec::from_iter(trees.iter().filter(|tree| area.contains(tree.on_map())));
        assert!(inside.len() > 10);
        assert!(inside.iter().all(|tree| is_red(colour_at(&map, tree.on_map()))));
        for (point, _) in pixels(&map).filter(|&(_, colour)| is_red(colour)) {
            assert!(world.nearest_prop(point, 8.0, None).unwrap().is_some(), "{point:?}");
        }
        assert!(
            !pixels(&draw(&world, area, 300, |own| own.props = false)).any(|own| is_red(own.1))
        );
    }
}

#[test]
fn slopes_that_face_north_west_are_the_brighter() {
    let world = world(
        "[[biome]]\ncolour = '#808080'\ncliff_colour = '#808080'\npatch_colour = '#808080'\nnoise = []",
        0,
    );
    world.apply(Edit::Raise { at: [0.0; 2], radius: 40.0, height: 15.0 }).unwrap();
    let sides = |relief: bool| {
        let map = draw(&world, Area::around([0.0; 2], 128.0), 128, |own| own.relief = relief);
        [[-15.0; 2], [120.0, -120.0], [15.0; 2]].map(|point| colour_at(&map, point)[1])
    };
    let [lit, level, shaded] = sides(true);
    assert!(lit > level + 10 && level > shaded + 10, "{lit}, {level}, {shaded}");
    assert_eq!(sides(false), [level; 3]);
}

#[test]
fn biomes_have_a_colour_each() {
    let world = world(crate::support::HILLS, 0);
    let map = draw(&world, Area::around([0.0; 2], 1000.0), 50, |own| {
        (own.colours, own.relief) = (MapColours::Biomes, false);
    });
    let mut colours = std::collections::BTreeMap::new();
    for (point, colour) in pixels(&map) {
        let sole = |point: [f64; 2]| {
            let biomes = world.ground(point).unwrap().unwrap().biomes;
            biomes.iter().find(|&&(_, weight)| weight > 0.5).map(|&(biome, _)| biome)
        };
        // Each pixel lies midway between four samples.
        let corners = [[-20.0, -20.0], [20.0, -20.0], [-20.0, 20.0], [20.0, 20.0]]
            .map(|[x, z]| sole([point[0] + x, point[1] + z]));
        if corners[0].is_some() && corners == [corners[0]; 4] {
            assert_eq!(*colours.entry(corners[0]).or_insert(colour), colour);
        }
    }
    let colours = Vec::from_iter(colours.into_values());
    assert!(colours.len() == 2 && colours[0] != colours[1]);
}

#[test]
fn it_shows_edits_and_only_those_in_its_source_area() {
    let world = world("[[prop]]\nname = 'tree'\ncolour = '#e01010'\n[[biome]]\nnoise = []", 0);
    let settings = MapSettings::new(Area::around([0.0; 2], 50.0), 100);
    let now = || Map::draw(&world, settings).unwrap();
    let before = now();
    let corner = settings.source_area(&world).min.map(|c| c - 21.0);
    world.apply(Edit::Raise { at: corner, radius: 20.0, height: 900.0 }).unwrap();
    assert!(now() == before);
    world.apply(Edit::Raise { at: [-100.0; 2], radius: 20.0, height: 200.0 }).unwrap();
    assert!(colour_at(&now(), [-45.0; 2])[1] < colour_at(&before, [-45.0; 2])[1]);

    let blue = Some("#0000ff".parse().unwrap());
    world
        .apply(Edit::Paint { at: [30.0, -30.0], radius: 6.0, colour: blue, strength: 1.0 })
        .unwrap();
    world.apply(Edit::CutHole { at: [-30.0, 30.0], radius: 4.0 }).unwrap();
    let mut giant = NewProp::new("tree", [70.0, 30.0]);
    giant.scale = 15.0;
    let giant = world.apply(Edit::AddProp(giant)).unwrap().prop_added.unwrap();
    let after = now();
    assert!(matches!(colour_at(&after, [30.0, -30.0]), [0..40, 0..40, 150..=255, 255]));
    assert_eq!(colour_at(&after, [-30.0, 30.0]), [0, 0, 0, 255]);
    assert!(is_red(colour_at(&after, [49.0, 30.0])));
    world.apply(Edit::RemoveProp(giant)).unwrap();
    assert_eq!(colour_at(&now(), [49.0, 30.0]), colour_at(&before, [49.0, 30.0]));
}

#[test]
fn tiles_are_the_parts_of_one_larger_map() {
    let [endless, fine, bounded] = ["", "spacing = 0.3", "size = [700, 500]"]
        .map(|keys| world(&format!("{keys}\n{COAST}"), 1));
    let tree = endless.nearest_prop([0.0; 2], 500.0, None).unwrap().unwrap().on_map();
    for (world, corner, pixel) in [
        (&endless, tree.map(|c| c - 2.0), 0.05),
        (&endless, [-33.3, 7.1], 1.0),
        (&endless, [1e9 + 0.5, -1e9], 2.7),
        (&endless, [-777.0, 123.0], 13.0),
        (&endless, [-2e5, 1e5], 3000.0),
        (&endless, [-MAX_COORDINATE, MAX_COORDINATE - 96.0 * 7.0], 7.0),
        (&fine, [9e9, -9e9], 1.0),
        (&bounded, [-180.0, 20.0], 11.0),
    ] {
        let square = |column: usize, row: usize, side: usize| {
            let at = |x: usize, z: usize| [0, 1].map(|i| corner[i] + [x, z][i] as f64 * pixel);
            let area = Area::new(at(column, row), at(column + side, row + side));
            draw(world, area, side as u32, |_| {})
        };
        let whole = square(0, 0, 96);
        assert!(pixels(&whole).any(|(_, colour)| colour != whole.rgba[..4]));
        for (column, row) in [(0, 0), (48, 0), (0, 48), (48, 48)] {
            for (line, own) in square(column, row, 48).rgba.chunks(4 * 48).enumerate() {
                let same = &whole.rgba[4 * ((row + line) * 96 + column)..];
                // A pixel's position is rounded another way in each.
                let worst = own.iter().zip(same).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
                assert!(worst <= 1, "{worst} at {pixel} m, row {line} of {column}, {row}");
            }
        }
    }
}

#[test]
fn it_is_clear_outside_a_bounded_world() {
    let world = world(&format!("size = [200, 100]\n{COAST}"), 0);
    let bounds = world.bounds().unwrap();
    for (area, size) in [
        (Area::new([-50.0, 60.0], [250.0, 160.0]), [150, 50]),
        (Area::new([200.0, 0.0], [210.0, 100.0]), [15, 150]),
        (Area::new([99.0, -1e4], [99.001, 1e4]), [1, 150]),
        (Area::around([5e9; 2], 1.0), [150; 2]),
        (Area::around([0.0; 2], MAX_COORDINATE), [150; 2]),
    ] {
        for seamless in [true, false] {
            let map = draw(&world, area, 150, |own| own.seamless = seamless);
            assert_eq!(map.size, size);
            for (point, colour) in pixels(&map) {
                assert!(if bounds.contains(point) { colour[3] == 255 } else { colour == [0; 4] });
            }
        }
    }
}

#[test]
fn any_number_of_workers_draws_the_same_and_one_pixel_can_hold_everything() {
    let [alone, helped] = [0, 3].map(|workers| world(COAST, workers));
    for (reach, pixels) in [(200.0, 120), (4000.0, 120), (MAX_COORDINATE, 1), (0.001, 3)] {
        let area = Area::around([0.0; 2], reach);
        assert!(draw(&alone, area, pixels, |_| {}) == draw(&helped, area, pixels, |_| {}));
    }
}

#[test]
fn bad_settings_are_refused() {
    let (world, square) = (world(COAST, 0), Area::around([0.0; 2], 10.0));
    for (area, pixels, kind, words) in [
        (square, 0, ErrorKind::Argument, "1 to 4096"),
        (square, u32::MAX, ErrorKind::Limit, "limit of 4096"),
        (Area::new([0.0; 2], [5.0, 0.0]), 9, ErrorKind::Argument, "empty"),
        (Area { min: square.max, max: square.min }, 9, ErrorKind::Argument, "swap"),
        (Area::new([0.0; 2], [f64::NAN, 1.0]), 9, ErrorKind::Argument, "not finite"),
        (Area::around([2e10; 2], 1.0), 9, ErrorKind::Limit, "from the origin"),
        (Area::around([0.0; 2], 1e-9), 9, ErrorKind::Limit, "larger area"),
    ] {
        let error = Map::draw(&world, MapSettings::new(area, pixels)).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    }
}
