//! Each limit in `docs/reference/limits.md` is refused. `.ci/run` also runs these with 2 GB and a time limit.

mod earthworks;
mod structures;

use std::fmt::Debug;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use terrane::agents::{Action, Goal, Planner};
use terrane::export::{Export, ExportSettings, Target};
use terrane::map::{Map, MapSettings};
use terrane::nav::{
    AgentSettings, Costs, Crowd, NavSettings, Navmesh, Obstacle, PathQuery, Walker,
};
use terrane::side::{self, Shape, Terrain};
use terrane::stage::Stage;
use terrane::{
    Area, Edit, Files, Observer, OpenSettings, Progress, Ray, Recipe, Result, Runtime, Simd, Stamp,
    Stream, StreamSettings, World,
};

use crate::support::{lod, world};

const FLAT: &str = "noise = []";

#[track_caller]
fn refused<T>(outcome: Result<T>, words: &str) {
    let Err(error) = outcome else { panic!("it was not refused") };
    assert!(error.to_string().contains(words), "{error}");
}

/// Held by the tests that need much of the 2 GB, so that they run one at a time.
fn alone() -> impl Sized {
    static LARGE: Mutex<()> = Mutex::new(());
    LARGE.lock()
}

/// Calls `add` until it fails, which must be just after `limit` times.
#[track_caller]
fn fills_up<T: Debug>(limit: usize, mut add: impl FnMut(usize) -> Result<T>) {
    (0..limit).for_each(|number| drop(add(number).unwrap()));
    refused(add(limit), &limit.to_string());
}

fn list(count: usize, item: &str) -> String {
    let items = (0..count).map(|number| item.replace('#', &number.to_string()));
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn open(recipe: &str, files: &[(&str, Vec<u8>)]) -> Result<World> {
    let mut settings = OpenSettings::default();
    let files = files.iter().map(|(name, bytes)| (name.into(), bytes.as_slice().into()));
    settings.files = Some(Files::from_iter(files));
    World::from_recipe_with(Recipe::from_toml(recipe)?, &settings)
}

/// Zeros follow `start`, and take no room on disk.
fn sparse_file(name: &str, start: &str, length: u64) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let mut file = std::fs::File::create(&path).unwrap();
    file.write_all(start.as_bytes()).and_then(|()| file.set_len(length)).unwrap();
    (folder, path)
}

#[test]
fn of_recipes() {
    let many = |key: &str, limit: usize, item: &str| {
        (format!("{key} = {}", list(limit + 1, item)), limit.to_string())
    };
    let said = |recipe: &str, words: &str| (recipe.to_owned(), words.to_owned());
    let legend = Vec::from_iter((0..256).map(|red| format!("'#{red:02x}0000' = 'tree'")));
    for (recipe, words) in [
        said(&"#".repeat((4 << 20) + 1), "4 MiB"),
        many("biome", 1024, "{ name = 'b#' }"),
        many("noise", 32, "{}"),
        many("curve", 32, "[#, #]"),
        many("falloff", 64, "{}"),
        many("dunes", 4, "{}"),
        many("road", 1024, "{ points = [[0, 0], [9, #]] }"),
        many("pad", 1024, "{ points = [[0, 0], [9, 0], [0, 9]] }"),
        many("material", 64, "{ name = 'm#' }"),
        many("material", 256, "{ name = 'm' }"),
        many("underground.soil", 16, "{ material = 'dirt' }"),
        many("underground.stratum", 16, "{ material = 'dirt' }"),
        many("underground.vein", 16, "{ material = 'dirt' }"),
        many("prop", 256, "{ name = 'p#' }"),
        many("scatter", 256, "{ prop = 'tree' }"),
        many("layer", 32, "{ file = 'a.png' }"),
        many("heightmap.tiles", 4096, "['a.png']"),
        said(&format!("[[falloff]]\npoints = {}", list(65, "[#, 0]")), "64"),
        said(&format!("[[road]]\npoints = {}", list(1025, "[#, 0]")), "1024"),
        said(&format!("[[road]]\nroute = true\npoints = {}", list(258, "[#, 0]")), "256"),
        said("noise = []\nroad = [{ points = [[0, 0], [1e9, 0]] }]", "250000"),
        said("size = [2e10, 9]", "10000000000"),
        said("noise = []\nsize = [1e6, 1e6]\nsimulation.cell = 1", "4097"),
        said("noise = []\nsize = [4000, 4000]\nsimulation = { cell = 1, steps = 1000 }", "2e9"),
        said(
            &format!(
                "size = [9, 9]\n[[layer]]\nfile = 'a.png'\nrole = 'props'\nlegend = {{ {} }}",
                legend.join(", ")
            ),
            "255",
        ),
    ] {
        refused(open(&recipe, &[]), &words);
    }
}

#[test]
fn of_rivers() {
    let slope = "
        spacing = 10
        size = [18000, 18000]
        noise = [{ wavelength = 90000, amplitude = 3000, octaves = 1 }]
        simulation = { cell = 10, steps = 1 }
        water.rivers = 0.01";
    refused(open(slope, &[]), "1048576");
}

#[test]
fn of_generator_2() {
    let with = |keys: &str| open(&format!("preset = 'riverlands'\n{keys}"), &[]);
    for (keys, words) in [
        (format!("guide = {}", list(65, "{}")), "64"),
        (format!("guide = [{{ points = {} }}]", list(65, "[#, 0]")), "64"),
        (format!("scatter = []\nbiome = {}", list(65, "{ name = 'b#' }")), "64"),
        ("land.scale = 0.001".into(), "from 0.1 to 8"),
        ("spacing = 33".into(), "the limit is 32"),
        ("road = [{ points = [[0, 0], [2e5, 0]], route = true }]".into(), "131 km"),
        (
            format!("road = {}", list(5, "{ points = [[0, #], [65000, 0]], route = true }")),
            "or four",
        ),
        (format!("site = {}", list(17, "{ name = 's#' }")), "the limit is 16"),
        ("site = [{ name = 's', props = { house = 300, tree = 201 } }]".into(), "the limit is 500"),
        (format!("stage = {}", list(33, "{ name = 's#' }")), "the limit is 32"),
    ] {
        refused(with(&keys), words);
    }
    let (world, wide) = (with("").unwrap(), Area::around([0.0; 2], 140_000.0));
    refused(world.features(wide), "131 km");
    refused(world.patch(wide, 1000.0), "262 km");
    refused(Stream::new(&world, lod(&[100.0; 11], Some(140_000.0))), "262 km");
    refused(Map::draw(&world, MapSettings::new(wide, 64)), "262 km");
    refused(world.sites(wide, None), "131 km");
    refused(world.site_roads(wide), "131 km");
    refused(world.nearest_site([0.0; 2], 66_000.0, None), "use 0 to 65");
    refused(world.structures(Area::around([0.0; 2], 16_400.0)), "32 km");
    refused(with("spacing = 8").unwrap().patch(Area::around([0.0; 2], 6e5), 4000.0), "1049 km");

    let mut settings = OpenSettings::default();
    settings.stages.push(Stage::new("own", 1).heights([0.0, 100_001.0], |_| {}));
    let recipe = Recipe::from_toml("generator = 2\nstage = [{ name = 'own' }]").unwrap();
    refused(World::from_recipe_with(recipe, &settings), "100000 m");
}

#[test]
fn of_packed_and_listed_elevation() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("a.r16", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&[0; 128]).unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    // Its directory says how long it is when unpacked.
    let entry = bytes.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
    bytes[entry + 24..][..4].copy_from_slice(&((2_u32 << 30) + 1).to_le_bytes());
    refused(open("heightmap.file = 'a.zip'", &[("a.zip", bytes)]), "2 GiB");
    let (_folder, points) = sparse_file("a.xyz", &"1 2 3\n".repeat(99), (1 << 30) + 1);
    refused(World::open(points), "1 GiB");
}

#[test]
fn of_pictures() {
    let grid = b"ncols 16386\nnrows 16385\ncellsize 1\n0".to_vec();
    refused(open("heightmap.file = 'a.asc'", &[("a.asc", grid)]), "16385²");
    let grey = b"P5\n100000 100000\n255\n0".to_vec();
    refused(open("heightmap.file = 'a.pgm'", &[("a.pgm", grey)]), "16385²");
    let raw = "heightmap = { file = 'a.raw', raw_size = [20000, 20000] }";
    refused(open(raw, &[("a.raw", vec![0; 8])]), "16385²");
    let tile =
        |x: u32| format!("ncols 2\nnrows 2\nxllcorner {x}\nyllcorner {x}\ncellsize 1\n1 2 3 4");
    let tiles = [("a.asc", tile(1000).into()), ("b.asc", tile(90_000).into())];
    refused(open("heightmap.tiles = [['a.asc', 'b.asc']]", &tiles), "16385²");
}

#[test]
fn of_queries_and_edits() {
    let dense = world("noise = []\nscatter = [{ prop = 'grass', density = 2000 }]", 1);
    refused(dense.props(Area::around([0.0; 2], 16_000.0), None), "8 million");
    refused(dense.props(Area::around([0.0; 2], 17_000.0), None), "32 km");
    refused(dense.nearest_prop([0.0; 2], 10_001.0, None), "10000");
    let flat = world(FLAT, 1);
    refused(flat.height([0.0, 1.1e10]), "1e10");
    refused(flat.patch(Area::around([0.0; 2], 4097.0), 1.0), "8193²");
    refused(flat.raycast(&Ray::new([0.0, 1e-4, 0.0], [1.0, 0.0, 0.0], 1e7)), "8192");
    refused(flat.apply(Edit::crater([0.0; 2], 1025.0)), "1024");
    refused(flat.apply(Edit::Raise { at: [0.0; 2], radius: 5.0, height: 100_001.0 }), "100000");
    refused(flat.set_data(&"k".repeat(1025), None), "1024");
    refused(flat.set_data("k", Some(&vec![0; (256 << 20) + 1])), "256 MiB");
    refused(Stamp::new([257, 1], vec![0; 257]), "256");
    let coarse = world("spacing = 10\nnoise = []\nscatter = [{ prop = 'tree' }]", 0);
    refused(coarse.apply(Edit::crater([0.0; 2], 2100.0)), "4096");
    let painted = world(&format!("noise = []\nmaterial = {}", list(64, "{ name = 'm#' }")), 0);
    refused(painted.splat_maps(Area::around([0.0; 2], 4000.0), 1.0), "2 GiB");
    refused(Runtime::new(1025, Simd::Auto), "1024");
}

#[test]
fn of_crowded_tiles() {
    let lawn =
        world("noise = []\nscatter = [{ prop = 'grass', density = 30000, spacing = 0.2 }]", 1);
    let (mut settings, folder) = (ExportSettings::new(Target::Gltf), tempfile::tempdir().unwrap());
    (settings.area, settings.size) = (Some(Area::around([0.0; 2], 400.0)), Some(65));
    let export = Export::new(&lawn, settings).unwrap();
    refused(export.write(folder.path(), &Progress::default()), "a million props");

    let look = |world: &World| {
        Navmesh::new(world, NavSettings::default())?.nearest_point(Walker::default(), [9.0; 2], 1.0)
    };
    let woods =
        "spacing = 1000\nnoise = []\nscatter = [{ prop = 'tree', density = 1000, spacing = 1 }]";
    refused(look(&world(woods, 0)), "50000");
    let white = [b"P5\n4200 4200\n255\n".to_vec(), vec![255; 4200 * 4200]].concat();
    let fenced = "size = [40, 40]\nnoise = []\nlayer = [{ file = 'a.pgm', role = 'no-go' }]";
    refused(look(&open(fenced, &[("a.pgm", white)]).unwrap()), "16 million");
}

#[test]
fn of_shapes_that_overlap_in_a_tile() {
    let look =
        |nav: &mut Navmesh, radius| nav.nearest_point(Walker::with_radius(radius), [9.0; 2], 1.0);
    let among = |footprint: f64, density: f64| {
        let kind = format!("prop = [{{ name = 'p', footprint = {footprint}, spacing = 1 }}]");
        let recipe =
            format!("noise = []\n{kind}\nscatter = [{{ prop = 'p', density = {density} }}]");
        Navmesh::new(&world(&recipe, 0), NavSettings::default()).unwrap()
    };
    assert_eq!(look(&mut among(32.0, 200.0), 0.4), Ok(None));
    refused(look(&mut among(32.0, 2000.0), 0.4), "cross over 2000000 times");
    refused(look(&mut among(0.1, 2000.0), 40.0), "cross over 2000000 times");

    let mut nav = among(0.0, 0.0);
    for at in 0..3000 {
        nav.add_obstacle(Obstacle::rectangle([30.0; 2], [60.0, 1.0], 0.06 * f64::from(at)))
            .unwrap();
    }
    refused(look(&mut nav, 0.4), "cross over 2000000 times");
    // A request hears of it too, though its tile changes in every frame.
    let id = nav.request_path(PathQuery::new([1.0; 2], [9.0; 2])).unwrap();
    assert!((0..20).any(|_| {
        nav.add_obstacle(Obstacle::circle([50.0; 2], 1.0)).unwrap();
        nav.update(Duration::ZERO) == [id]
    }));
    refused(nav.path(id), "cross over 2000000 times");

    let mut nav = among(0.0, 0.0);
    for at in 0..510 * 510 {
        let centre = [at % 510, at / 510].map(|line| 0.1 * f64::from(line));
        nav.add_obstacle(Obstacle::circle(centre, 0.01)).unwrap();
    }
    refused(look(&mut nav, 0.0), "over 2000000 edges");
}

#[test]
fn of_craters_in_dense_grass() {
    for (clumping, radius) in [(0.0, 1000.0), (0.5, 1000.0), (0.5, 900.0)] {
        let rule = format!("prop = 'grass', density = 40000, spacing = 0.2, clumping = {clumping}");
        let lawn = world(&format!("noise = []\nscatter = [{{ {rule} }}]"), 1);
        let before = lawn.hash();
        refused(lawn.apply(Edit::crater([0.0; 2], radius)), "8 million props");
        assert_eq!(lawn.hash(), before);
    }
}

#[test]
fn of_streams_and_exports() {
    let flat = world(FLAT, 0);
    refused(Stream::new(&flat, lod(&[], Some(1e5))), "16384");
    let mut stream = Stream::new(&flat, StreamSettings::default()).unwrap();
    fills_up(4096, |_| stream.add_observer(Observer::camera([0.0; 3])));
    fills_up(4096, |_| stream.add_observer(Observer::body([0.0; 3])));
    for (reach, tile_size, words) in
        [(6e5, None, "1048577"), (2e4, Some(65), "65536"), (4e4, None, "66,000²")]
    {
        let mut settings = ExportSettings::new(Target::Png);
        (settings.area, settings.tile_size) = (Some(Area::around([0.0; 2], reach)), tile_size);
        refused(Export::new(&flat, settings), words);
    }
}

#[test]
fn of_navigation() {
    let (flat, walker, origin) = (world(FLAT, 0), Walker::default(), [0.0; 2]);
    let fresh = || Navmesh::new(&flat, NavSettings::default()).unwrap();
    let mut nav = fresh();
    refused(nav.nearest_point(Walker::with_radius(65.0), origin, 1.0), "64");
    refused(nav.nearest_point(walker, origin, 2049.0), "2048");
    refused(nav.random_point(walker, origin, 1025.0, 1), "1024");
    refused(nav.walk_straight(walker, origin, [16_385.0, 0.0]), "16384");
    refused(nav.polygons(walker, Area::around(origin, 2200.0)), "4096");
    refused(nav.add_obstacle(Obstacle::circle(origin, 1100.0)), "2048");
    let corners = (0..257).map(f64::from).map(|x| [x, x * x / 256.0]);
    refused(nav.add_obstacle(Obstacle::polygon(corners)), "256");

    let (mut crowd, mut settings) = (Crowd::new(), AgentSettings::default());
    refused(crowd.update(&mut nav, 11.0, Duration::MAX), "10");
    settings.speed = 101.0;
    refused(crowd.add(&mut nav, origin, settings), "100");
    let mut nav = fresh();
    fills_up(64, |at| nav.nearest_point(Walker::with_radius(at as f64 / 64.0), origin, 1.0));
    fills_up(64, |at| nav.add_costs(&Costs::new().water(2.0 + at as f64)));
    let zones =
        |count| (0..count).fold(Costs::new(), |all, at: u32| all.zone(&at.to_string(), 2.0));
    fresh().add_costs(&zones(256)).unwrap();
    refused(fresh().add_costs(&zones(257)), "256");

    let actions = |count| (0..count).map(|at: usize| Action::new(&at.to_string(), 1.0));
    let goals = |count| (0..count).map(|at: usize| Goal::new(&at.to_string(), 1));
    refused(Planner::new(actions(4097), goals(1)), "4096");
    refused(Planner::new(actions(1), goals(4097)), "4096");
    refused(Planner::new(actions(1), goals(1)).unwrap().set_limit(5_000_000), "4194304");
}

#[test]
fn of_obstacles_paths_and_agents() {
    const MANY: usize = 1 << 20;
    let _alone = alone();
    let flat = world(FLAT, 0);
    let fresh = || Navmesh::new(&flat, NavSettings::default()).unwrap();
    let place = |at: usize| [at % 1024, at / 1024].map(|c| c as f64);
    let mut nav = fresh();
    fills_up(MANY, |at| nav.add_obstacle(Obstacle::circle(place(at), 0.1)));
    nav = fresh();
    fills_up(MANY, |at| nav.request_path(PathQuery::new(place(at), [0.0; 2])));
    nav = fresh();
    let mut crowd = Crowd::new();
    fills_up(MANY, |at| crowd.add(&mut nav, place(at), AgentSettings::default()));
}

#[test]
fn of_side_views() {
    let empty = |size| Terrain::empty(size, side::Settings::default());
    refused(empty([16_449, 16_449]), "16385²");
    refused(empty([(1 << 20) + 1, 1]), "1048576");
    let materials = list(257, "{ name = 'm#' }");
    refused(
        side::Recipe::from_toml(&format!("view = 'side'\nsettings.material = {materials}")),
        "256",
    );
    let (mut terrain, dot) = (empty([64, 64]).unwrap(), Shape::circle([0.0; 2], 1.0));
    for (edit, words) in [
        (side::Edit::carve(Shape::circle([2e9, 0.0], 1.0)), "1000000000"),
        (side::Edit::carve(Shape::Polygon { points: vec![[0.0; 2]; 4097] }), "4096"),
        (side::Edit::Carve { shape: dot, scorch: Some(side::Scorch::new(33)), hold: false }, "32"),
        (side::Edit::Step { count: 100_001 }, "100000"),
    ] {
        refused(terrain.apply(edit), words);
    }
    refused(terrain.set_data(&"k".repeat(1025), None), "1024");
}

#[test]
fn past_those_of_fragments_and_grains_the_ground_stays() {
    let mut settings = side::Settings::default();
    settings.anchoring = side::Anchoring::Bottom;
    let mut terrain = Terrain::empty([700, 700], settings.clone()).unwrap();
    terrain.apply(side::Edit::fill(Shape::block([0, 0], [700, 700]), 0)).unwrap();
    for line in (0..70).map(|line| 10 * line) {
        for shape in [Shape::block([line, 0], [2, 700]), Shape::block([0, line], [700, 2])] {
            terrain.apply(side::Edit::Carve { shape, scorch: None, hold: true }).unwrap();
        }
    }
    terrain.apply(side::Edit::Release).unwrap();
    assert_eq!((terrain.fragments().len(), terrain.solid_count()), (4096, (4900 - 4096) * 64));

    let sand = settings.material("sand").unwrap();
    let mut terrain = Terrain::empty([700, 700], settings).unwrap();
    terrain.apply(side::Edit::fill(Shape::block([0, 0], [700, 700]), sand)).unwrap();
    terrain.apply(side::Edit::Throw { centre: [350.0; 2], radius: 600.0, speed: 5.0 }).unwrap();
    assert_eq!((terrain.grains().len(), terrain.solid_count()), (1 << 18, 700 * 700 - (1 << 18)));
}

#[test]
fn past_that_of_buried_grains_they_are_reported_as_removed() {
    let mut settings = side::Settings::default();
    settings.anchoring = side::Anchoring::Bottom;
    let mut terrain = Terrain::empty([700, 1400], settings).unwrap();
    let stalk = || Shape::block([340, 600], [10, 100]);
    for shape in [Shape::block([0, 700], [700, 700]), stalk(), Shape::block([80, 60], [540, 540])] {
        terrain.apply(side::Edit::fill(shape, 0)).unwrap();
    }
    // The boulder is merged deep inside the ground.
    let fragment = terrain.apply(side::Edit::carve(stalk())).unwrap().fragments[0];
    let mut placement = terrain.placement(terrain.fragment(fragment).unwrap().pose());
    placement.pixel[1] += 720;
    terrain.apply(side::Edit::Merge { fragment, placement }).unwrap();
    let removed: u64 = terrain.apply(side::Edit::Step { count: 200 }).unwrap().removed.iter().sum();
    assert_eq!((terrain.buried_grains().len(), removed), (1 << 18, 540 * 540 - (1 << 18)));
}
