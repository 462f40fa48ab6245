//! The land of generator 2: its settings, its guides, and what grows on it.

use image::{ImageFormat, Rgb, RgbImage};
use terrane::{Area, Patch, Recipe, World};

use crate::drainage::{assert_drains, on_map};
use crate::files::{encode, open_recipe};
use crate::support::world;

fn riverlands(keys: &str) -> World {
    world(&format!("preset = 'riverlands'\n{keys}"), 1)
}

fn around(world: &World, centre: [f64; 2], reach: f64, step: f64) -> Patch {
    world.patch(Area::around(centre, reach), step).unwrap()
}

fn extremes(patch: &Patch) -> [f32; 2] {
    [f32::min, f32::max].map(|pick| patch.heights.iter().copied().reduce(pick).unwrap())
}

fn share(values: &[f32], test: impl Fn(f32) -> bool) -> f64 {
    values.iter().filter(|&&value| test(value)).count() as f64 / values.len() as f64
}

/// The share of dry land that lies over 2 m below where it would spill, found by lowering a flood
/// until it rests.
fn hollows(patch: &Patch) -> f64 {
    let (side, ground) = (patch.size[0], &patch.heights);
    let is_outlet = |at: usize| {
        [at % side, at / side].iter().any(|&c| c == 0 || c == side - 1)
            || patch.water_depths.get(at).is_some_and(|&depth| depth > 0.0)
    };
    let dry = Vec::from_iter((0..ground.len()).filter(|&at| !is_outlet(at)));
    let mut flood = ground.clone();
    dry.iter().for_each(|&at| flood[at] = f32::MAX);
    loop {
        let before = flood.clone();
        for &at in dry.iter().chain(dry.iter().rev()) {
            let near = (0..9).map(|way| flood[at + way / 3 * side + way % 3 - side - 1]);
            flood[at] = near.fold(f32::MAX, f32::min).max(ground[at]);
        }
        if flood == before {
            return share(&Vec::from_iter(dry.iter().map(|&at| flood[at] - ground[at])), |own| {
                own > 2.0
            });
        }
    }
}

#[test]
fn valleys_lead_somewhere() {
    let of = |preset| {
        hollows(&around(&world(&format!("preset = '{preset}'"), 1), [0.0; 2], 9000.0, 93.0))
    };
    for preset in ["riverlands", "sierra", "badlands", "fjords"] {
        assert!(of(preset) < 0.03, "{preset}");
    }
    assert!(of("highlands") > 0.1);
}

#[test]
fn the_keys_give_the_peaks_the_sea_and_the_rivers() {
    for peaks in [500.0, 2500.0] {
        let world = riverlands(&format!("land.peak_height = {peaks}"));
        let [_, highest] = extremes(&around(&world, [0.0; 2], 16_000.0, 150.0));
        assert!(highest > 0.8 * peaks && highest < 1.12 * peaks, "{highest} for {peaks}");
    }
    for sea in [0.1, 0.6] {
        let world = riverlands(&format!("spacing = 16\nland.sea = {sea}"));
        let found = share(&around(&world, [3e5; 2], 90_000.0, 2000.0).heights, |own| own < 0.0);
        assert!((found - sea).abs() < 0.1, "{found} for {sea}");
    }
    let reaches = |hectares: u32| {
        let world = riverlands(&format!("water.rivers = {hectares}"));
        world.features(Area::around([0.0; 2], 4000.0)).unwrap().rivers.len()
    };
    assert!(reaches(20) > 5 * reaches(200), "{} {}", reaches(20), reaches(200));
}

#[test]
fn half_the_scale_is_the_same_country_at_half_the_size() {
    let heights = |scale: f64| {
        let world = riverlands(&format!("land.scale = {scale}"));
        around(&world, [0.0; 2], 8000.0 * scale, 200.0 * scale).heights
    };
    let (whole, half) = (heights(1.0), heights(0.5));
    let error: f32 = whole.iter().zip(&half).map(|(a, b)| (a - 2.0 * b).abs()).sum();
    assert!(error < 0.1 * whole.iter().map(|own| own.abs()).sum::<f32>());
}

/// A range in the west, a plain in the middle and the sea in the east, for any seed.
fn assert_follows_the_guide(world: &World, [x, z]: [f64; 2]) {
    let [range, plain, sea] =
        [-4000.0, 1000.0, 5000.0].map(|east| extremes(&around(world, [x + east, z], 700.0, 50.0)));
    assert!(range[1] > 500.0 && plain[1] < 150.0 && sea[1] < 0.0, "{range:?} {plain:?} {sea:?}");
    assert!(share(&around(world, [x, z], 700.0, 50.0).heights, |own| own > 0.0) > 0.6);
    assert_drains(world, Area::around([x + 1500.0, z], 1500.0));
    let rivers = world.features(Area::around([x, z], 1500.0)).unwrap().rivers;
    let eastward =
        rivers.iter().map(|own| on_map(own.points.last().unwrap())[0] - on_map(&own.points[0])[0]);
    assert!(eastward.sum::<f64>() > 1000.0);
}

#[test]
fn a_drawn_guide_places_the_land_and_the_rivers_follow() {
    for (seed, x) in [(1, 0.0), (2, 1e9)] {
        let guide = |kind: &str, east: f64, width: f64| {
            let x = x + east;
            format!(
                "[[guide]]\nkind = '{kind}'\npoints = [[{x}, -9000], [{x}, 9000]]\nwidth = {width}\n"
            )
        };
        let guides = [("plain", 0.0, 9000.0), ("range", -4000.0, 5000.0), ("sea", 6000.0, 6000.0)]
            .map(|(kind, east, width)| guide(kind, east, width));
        assert_follows_the_guide(
            &riverlands(&format!("seed = {seed}\n{}", guides.concat())),
            [x, 0.0],
        );
    }
}

#[test]
fn rivers_still_find_a_sea_under_a_guide_of_endless_land() {
    let world = riverlands("land.scale = 0.25\nguide = [{ kind = 'hills', width = 1e6 }]");
    let rivers = world.features(Area::around([0.0; 2], 3000.0)).unwrap().rivers;
    assert!(rivers.len() > 20 && rivers.iter().all(|own| own.ends != terrane::ReachEnd::Sea));
}

#[test]
fn no_river_or_ridge_crosses_a_drawn_strait() {
    let world = world(
        "preset = 'sierra'\nseed = 2
        guide = [{ kind = 'sea', points = [[-6000, -2000], [6000, 2000]], width = 900, wander = 0 }]",
        1,
    );
    for x in (-60..=60).map(|step| 100.0 * f64::from(step)) {
        assert_eq!(world.water_level([x, x / 3.0]), Ok(Some(0.0)), "{x}");
    }
}

#[test]
fn a_painted_guide_places_the_land_in_greys_or_with_a_legend() {
    let legend = "legend = { '#800000' = 'range', '#00ff00' = 'plain', '#ffff00' = 'sea' }";
    for (seed, colours, legend) in [
        (3, [[255; 3], [0; 3], [40, 90, 200]], ""),
        (4, [[128, 0, 0], [0, 255, 0], [255, 255, 0]], legend),
    ] {
        let band = |x| [65, 110].into_iter().filter(|&start| x >= start).count();
        let picture =
            encode(RgbImage::from_fn(161, 161, |x, _| Rgb(colours[band(x)])), ImageFormat::Png);
        let recipe = format!(
            "preset = 'riverlands'\nseed = {seed}\nsize = [16000, 16000]
            [[layer]]\nfile = 'a.png'\nrole = 'guide'\n{legend}"
        );
        assert_follows_the_guide(
            &open_recipe(&recipe, &[("a.png", &picture)]).unwrap(),
            [8000.0; 2],
        );
    }
}

#[test]
fn a_bounded_world_is_a_piece_of_the_endless_one_with_its_pads_and_roads() {
    let bounded = riverlands(
        "size = [3000, 3000]
        site = []
        pad = [{ points = [[600, 400], [700, 400], [700, 500], [600, 500]] }]
        road = [{ points = [[200, 900], [1400, 1100]], route = true }]",
    );
    let (endless, corner) = (riverlands("site = []"), [2500.0; 2]);
    assert_eq!(
        around(&bounded, corner, 400.0, 8.0).heights,
        around(&endless, corner, 400.0, 8.0).heights
    );
    assert!(bounded.height([-5.0, 9.0]) == Ok(None) && bounded.rivers().len() > 1);
    let [low, high] = extremes(&around(&bounded, [650.0, 450.0], 45.0, 1.0));
    assert!(high - low < 1e-3, "{low} {high}");
    let road = bounded.roads().remove(0);
    let error = |&[x, y, z]: &[f64; 3]| (bounded.height([x, z]).unwrap().unwrap() - y).abs();
    assert!(road.len() > 20 && road.iter().map(error).all(|error| error < 0.3));
}

#[test]
fn reeds_stand_in_shallows_and_no_tree_on_a_beach() {
    let world = riverlands("water.lake_density = 20");
    let found = world.features(Area::around([0.0; 2], 6000.0)).unwrap();
    let mouths = found.rivers.iter().filter(|own| own.ends == terrane::ReachEnd::Sea);
    let mouths = mouths.map(|own| on_map(own.points.last().unwrap())).take(5);
    let sand = world.materials().iter().position(|own| own.name == "sand").unwrap();
    let sandiness = |at| {
        let materials = world.ground(at).unwrap().unwrap().materials;
        materials.iter().find(|own| own.0 == sand).map_or(0.0, |own| own.1)
    };
    let (mut reeds, mut trees, mut beaches) = (0, 0, 0);
    for at in mouths.chain(found.lakes.iter().map(|lake| lake.outline[0]).take(5)) {
        let props = |kind| world.props(Area::around(at, 150.0), Some(kind)).unwrap();
        for reed in props("reed") {
            let depth = world.water_depth(reed.on_map()).unwrap();
            assert!(depth < 0.7, "{depth} at {reed:?}");
            reeds += usize::from(depth > 0.0);
        }
        for tree in props("tree").iter().map(|tree| tree.on_map()) {
            assert!(world.water_depth(tree) == Ok(0.0) && sandiness(tree) < 0.7, "{tree:?}");
            trees += 1;
        }
        beaches += (-50..50)
            .filter(|&step| sandiness([at[0] + 3.0 * f64::from(step), at[1]]) > 0.7)
            .count();
    }
    assert!(reeds > 50 && trees > 50 && beaches > 20, "{reeds} {trees} {beaches}");
}

#[test]
fn biomes_follow_the_land_and_swamps_stand_above_the_sea() {
    let world = riverlands("");
    let patch = around(&world, [0.0; 2], 8000.0, 40.0);
    let of = |name: &str, values: &[f32]| {
        let biome = world.biome_names().iter().position(|own| own == name).unwrap() as u16;
        let on_land =
            (0..values.len()).filter(|&at| patch.biomes[at] == biome && patch.heights[at] > 1.0);
        Vec::from_iter(on_land.map(|at| values[at]))
    };
    let mean = |values: Vec<f32>| values.iter().sum::<f32>() / values.len() as f32;
    let heights =
        ["marsh", "woods", "pinewood", "alpine"].map(|name| mean(of(name, &patch.heights)));
    assert!(heights.is_sorted() && heights[3] > 500.0, "{heights:?}");
    let flooded = |name| share(&of(name, &patch.water_depths), |depth| depth > 0.0 && depth < 0.8);
    assert!(flooded("marsh") > 0.1 && flooded("woods") < 0.02, "{}", flooded("marsh"));
}

#[test]
fn a_key_of_the_other_generator_names_the_remedy() {
    for (text, words) in [
        ("land.peak_height = 900", "needs generator 2"),
        ("preset = 'highlands'\nguide = [{}]", "needs generator 2"),
        ("noise = []\nscatter = [{ prop = 'tree', water_depth = [0, 1] }]", "needs generator 2"),
        ("preset = 'sierra'\ncontinents = {}", "use `sea` under [land]"),
        ("generator = 2\nbiome = [{ name = 'a', height = 9 }]", "shape the land under [land]"),
        ("preset = 'riverlands'\nbiome = [{ name = 'a' }]", "comes from the preset"),
        ("generator = 2\nscatter = [{ prop = 'tree', materials = ['gras'] }]", "`grass`"),
    ] {
        let error = Recipe::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}
