//! Water that is poured, or that flows into what was dug.

use std::collections::BTreeMap;

use terrane::map::{Map, MapSettings};
use terrane::nav::{NavSettings, Navmesh, PathQuery, PathStatus};
use terrane::{Area, Edit, ErrorKind, OpenSettings, Patch, Recipe, World};

use crate::support::{Random, loaded, lod, world};

const FLAT: &str = "[[biome]]\nheight = 10\nnoise = []";
const ROUGH: &str = "noise = [{ wavelength = 40, amplitude = 1.5, octaves = 3 }]";
const COAST: &str = "noise = [{ wavelength = 400, amplitude = 14, octaves = 2 }]
    water = { sea_level = 2, beach = 0 }";
const LAKES: &str = "size = [700, 600]\nnoise = [{ wavelength = 260, amplitude = 25, octaves = 3 }]
    water = { rivers = 1.5, river_width = 30, lakes = 0.1 }";

fn pour(world: &World, at: [f64; 2], volume: f64) {
    world.apply(Edit::Pour { at, volume }).unwrap();
}

/// Says whether anything was seen to change.
fn flow(world: &World, seconds: f64) -> bool {
    world.apply(Edit::Flow { seconds }).unwrap().area.is_some()
}

fn flatten(world: &World, at: [f64; 2], radius: f64, height: f64) {
    world.apply(Edit::Flatten { at, radius, height: Some(height), strength: 1.0 }).unwrap();
}

fn depth(world: &World, at: [f64; 2]) -> f64 {
    world.water_depth(at).unwrap()
}

fn survey(world: &World, at: [f64; 2], reach: f64) -> Patch {
    world.patch(Area::around(at, reach), world.spacing()).unwrap()
}

fn volume(patch: &Patch) -> f64 {
    patch.water_depths.iter().map(|&depth| f64::from(depth)).sum::<f64>() * patch.step * patch.step
}

/// The most that water stands over dry ground beside it.
fn highest_wall(patch: &Patch) -> f32 {
    let (Patch { heights, water_depths: depths, .. }, width) = (patch, patch.size[0]);
    let pairs = (0..heights.len() - width).filter(|at| at % width + 1 < width);
    let pairs =
        pairs.flat_map(|at| [[at, at + 1], [at + 1, at], [at, at + width], [at + width, at]]);
    let shores = pairs.filter(|&[wet, dry]| depths[wet] > 0.0 && depths[dry] == 0.0);
    shores
        .map(|[wet, dry]| depths[wet].min(heights[wet] + depths[wet] - heights[dry]))
        .fold(0.0, f32::max)
}

/// A straight line that leads east from water into ground that would hold it.
struct Bank {
    /// The last wet sample.
    shore: [f64; 2],
    level: f64,
}

impl Bank {
    /// `is_wanted` is given a point in the water.
    fn find(
        world: &World,
        area: Area,
        length: usize,
        is_wanted: impl Fn([f64; 2]) -> bool,
    ) -> Self {
        let patch = world.patch(area, 1.0).unwrap();
        let ([width, rows], depths) = (patch.size, &patch.water_depths);
        let places = (9..rows - 9).flat_map(|z| (9..width - length - 9).map(move |x| [x, z]));
        let mut banks = places.filter_map(|[x, z]| {
            let at = z * width + x;
            let level = patch.heights[at] + depths[at];
            let holds = |east: usize| {
                (z - 6..=z + 6).all(|z| patch.heights[z * width + x + east] > level + 0.4)
            };
            let shore = [patch.area.min[0] + x as f64, patch.area.min[1] + z as f64];
            (depths[at - 2] > 0.0 && depths[at] > 0.0 && depths[at + 1] == 0.0)
                .then_some(Self { shore, level: level.into() })
                .filter(|bank| (12..length + 8).all(holds) && is_wanted(bank.at(-2.0)))
        });
        banks.next().expect("there is such a bank")
    }

    fn at(&self, metres: f64) -> [f64; 2] {
        [self.shore[0] + metres, self.shore[1]]
    }

    fn dig(&self, world: &World, metres: std::ops::RangeInclusive<i32>) {
        metres.step_by(2).for_each(|x| flatten(world, self.at(x.into()), 3.5, self.level - 2.0));
    }
}

fn coast(length: usize) -> (World, Bank) {
    let world = world(COAST, 0);
    let bank = Bank::find(&world, Area::around([0.0; 2], 300.0), length, |_| true);
    (world, bank)
}

#[test]
fn water_in_a_closed_basin_is_conserved_and_ends_level() {
    for (spacing, x) in [(1.0, 0.0), (0.5, -32.0), (4.0, 64.0), (1.0, -999_999_900.0)] {
        let (world, at) = (world(&format!("spacing = {spacing}\n{ROUGH}"), 0), [x, 0.0]);
        world.apply(Edit::Lower { at, radius: 20.0, depth: 9.0 }).unwrap();
        assert!(!world.has_water());
        pour(&world, [x + 6.0, 3.0], 900.0);
        assert!(world.has_water() && (volume(&survey(&world, at, 30.0)) - 900.0).abs() < 0.01);
        flow(&world, 120.0);
        let pond = survey(&world, at, 30.0);
        assert!((880.0..900.01).contains(&volume(&pond)), "{} at {spacing}", volume(&pond));
        let level = world.water_level(at).unwrap().unwrap();
        for (&ground, &depth) in pond.heights.iter().zip(&pond.water_depths) {
            assert!(depth == 0.0 || (f64::from(ground + depth) - level).abs() < 0.005);
        }
        assert!(highest_wall(&pond) < 0.01);

        // It has come to rest: no bit changes.
        let hash = world.hash();
        assert!(!flow(&world, 0.01) && !flow(&world, 3600.0) && world.hash() == hash);
        assert_eq!(world.flow(at).unwrap(), [0.0; 2]);
        let mut random = Random(1);
        for _ in 0..500 {
            let point = at.map(|c| c + random.between(-9.0, 9.0));
            let ground = world.ground(point).unwrap().unwrap();
            assert_eq!(ground.water_depth, depth(&world, point));
            assert!((ground.water_depth - (level - ground.height).max(0.0)).abs() < 0.01);
        }
    }
}

#[test]
fn poured_water_runs_downhill_with_a_current_and_pools() {
    let world = world(FLAT, 0);
    world.apply(Edit::Lower { at: [0.0; 2], radius: 60.0, depth: 12.0 }).unwrap();
    pour(&world, [35.0, 0.0], 40.0);
    flow(&world, 3.0);
    let [east, south] = world.flow([29.0, 0.0]).unwrap();
    assert!((-5.0..-0.5).contains(&east) && south.abs() < 0.05, "{east} {south}");
    flow(&world, 57.0);
    assert!(depth(&world, [35.0, 0.0]) == 0.0 && depth(&world, [0.0; 2]) > 0.3);
    let left = volume(&survey(&world, [0.0; 2], 60.0));
    assert!((32.0..40.0).contains(&left), "{left}");
}

#[test]
fn a_pour_stays_within_walls_and_the_edge_of_the_world_holds_it() {
    let pit = world(FLAT, 0);
    flatten(&pit, [0.0; 2], 3.0, -10.0);
    pour(&pit, [0.0; 2], 100.0);
    assert!((volume(&survey(&pit, [0.0; 2], 2.0)) - 100.0).abs() < 0.01);

    let tray = world(&format!("size = [39, 19]\n{FLAT}"), 0);
    pour(&tray, [0.0; 2], 800.0);
    flow(&tray, 200.0);
    let depths = tray.patch(tray.bounds().unwrap(), 1.0).unwrap().water_depths;
    assert!(depths.iter().all(|depth| (depth - 1.0).abs() < 0.01));
}

#[test]
fn a_moat_fills_from_the_sea_and_can_be_dammed() {
    let (world, bank) = coast(115);
    bank.dig(&world, -4..=100);
    flow(&world, 2.0);
    assert!(depth(&world, bank.at(5.0)) > 0.1 && depth(&world, bank.at(90.0)) == 0.0);
    flow(&world, 88.0);
    assert!((depth(&world, bank.at(98.0)) - 2.0).abs() < 0.05);

    flatten(&world, bank.at(50.0), 8.0, 5.0);
    assert_eq!(depth(&world, bank.at(50.0)), 0.0);
    flow(&world, 60.0);
    let behind = || volume(&survey(&world, bank.at(85.0), 33.0));
    assert!((depth(&world, bank.at(80.0)) - 2.0).abs() < 0.05);

    // A pit by itself stays dry, and a longer trench has only the water that it had.
    let held = behind();
    flatten(&world, bank.at(110.0), 3.0, -1.0);
    flow(&world, 10.0);
    assert_eq!(depth(&world, bank.at(110.0)), 0.0);
    bank.dig(&world, 100..=112);
    flow(&world, 90.0);
    assert!((behind() - held).abs() < 0.01 * held && depth(&world, bank.at(80.0)) < 1.7);
    assert!((depth(&world, bank.at(30.0)) - 2.0).abs() < 0.01);

    bank.dig(&world, 40..=60);
    flow(&world, 120.0);
    assert!((depth(&world, bank.at(110.0)) - 2.0).abs() < 0.02);
}

#[test]
fn a_trench_fills_from_a_river_or_a_lake_and_leaves_no_wall_of_water() {
    let (old, new) = (world(LAKES, 1), World::open("riverlands").unwrap());
    let near =
        |world: &World| world.features(Area::around(world.start().unwrap(), 3000.0)).unwrap();
    let features = near(&new);
    let [x, _, z] =
        features.rivers.iter().max_by_key(|own| own.points.len()).unwrap().points[3].position;
    let scenes = [
        (&old, old.bounds().unwrap(), true),
        (&old, old.bounds().unwrap(), false),
        (&new, Area::around([x, z], 300.0), true),
        (&new, Area::around(features.lakes[0].outline[0], 300.0), false),
    ];
    for (scene, (world, area, is_river)) in scenes.into_iter().enumerate() {
        let is_wanted = |point| {
            let speed = world.flow(point).unwrap().map(f64::abs).iter().sum::<f64>();
            speed < 1.0 && (speed > 0.0) == is_river
        };
        let (bank, unedited) = (Bank::find(world, area, 30, is_wanted), world.hash());
        let walls = || highest_wall(&survey(world, bank.at(15.0), 22.0));
        let natural = walls();
        bank.dig(world, -2..=30);
        assert!(walls() > 1.5 && depth(world, bank.at(28.0)) == 0.0, "scene {scene}");
        flow(world, 60.0);
        let level = world.water_level(bank.at(28.0)).unwrap().unwrap();
        assert!((level - bank.level).abs() < 0.05, "scene {scene}: {level} by {}", bank.level);
        assert!(walls() < natural + 0.05, "scene {scene}: {}", walls());
        // A river may run through its mouth for ever, but nothing is built again for that.
        flow(world, 60.0);
        assert!(!flow(world, 20.0), "scene {scene}");
        while world.undo().unwrap() {}
        assert_eq!(world.hash(), unedited);
    }
}

#[test]
fn a_breach_wets_a_bounded_area_though_the_slope_goes_on() {
    // A reservoir at the top of a slope of 800 m.
    let mut grid = "ncols 160\nnrows 7\nxllcorner 0\nyllcorner 0\ncellsize 5\n".to_owned();
    for (z, x) in (0..7).flat_map(|z| (0..160).map(move |x| (z, x))) {
        let is_hollow = (2..10).contains(&x) && (2..5).contains(&z);
        let dam = if is_hollow { 30.0 } else { 40.0 };
        grid += &format!("{} ", if x < 12 { dam } else { 34.0 - 0.2 * f64::from(x) });
    }
    let (folder, recipe) =
        (tempfile::tempdir().unwrap(), "spacing = 1\nheightmap.file = 'dam.asc'");
    std::fs::write(folder.path().join("dam.asc"), grid).unwrap();
    std::fs::write(folder.path().join("dam.toml"), format!("{recipe}\nwater.lakes = 0.02"))
        .unwrap();
    let world = World::open(folder.path().join("dam.toml").to_str().unwrap()).unwrap();
    let lake = world.water_level([30.0, 15.0]).unwrap().unwrap();
    (18..33).for_each(|x| {
        flatten(
            &world,
            [2.0 * f64::from(x), 15.0],
            4.0,
            (lake - 2.0).min(104.0 - 2.2 * f64::from(x)),
        )
    });
    let extent = || {
        flow(&world, 130.0);
        let patch = world.patch(world.bounds().unwrap(), 1.0).unwrap();
        let wet = (0..patch.heights.len()).filter(|&at| patch.water_depths[at] > 0.0);
        (wet.map(|at| at % patch.size[0]).max().unwrap(), volume(&patch))
    };
    let [(reach, held), (later_reach, later_held)] = [extent(), extent()];
    assert!((150..96 + 256).contains(&reach) && later_reach <= reach + 2, "{reach} {later_reach}");
    assert!((later_held - held).abs() < 0.005 * held, "{held} {later_held}");
    assert_eq!(world.water_level([25.0, 15.0]).unwrap(), Some(lake));

    // Once it is stopped, all that ran out soaks away.
    world.apply(Edit::Raise { at: [56.0, 15.0], radius: 9.0, height: 9.0 }).unwrap();
    flow(&world, 200.0);
    let below = world.patch(Area { min: [80.0, 0.0], max: [790.0, 30.0] }, 1.0).unwrap();
    assert!(volume(&below) < 0.01, "{}", volume(&below));
}

/// Near a point on the shore.
fn random_edit(random: &mut Random, [x, z]: [f64; 2]) -> Edit {
    let at = [x + random.between(-10.0, 60.0), z + random.between(-25.0, 25.0)];
    let (radius, size) = (random.between(3.0, 14.0), random.between(0.5, 5.0));
    match random.bits() % 8 {
        0 | 1 => Edit::Lower { at, radius, depth: size },
        2 => Edit::Raise { at, radius, height: size },
        3 => Edit::Pour { at, volume: 30.0 * size },
        4 => Edit::Flow { seconds: random.between(0.0, 0.1) },
        _ => Edit::Flow { seconds: size },
    }
}

/// A newcomer has every tile awake, so it also shows that sleep changes no bit.
fn join(server: &World) -> World {
    let joiner = world(COAST, 0);
    for area in server.edited_areas() {
        joiner.apply_region(&server.region(area).unwrap()).unwrap();
    }
    joiner
}

#[test]
fn replicas_agree_whenever_they_join() {
    let (folder, mut small) = (tempfile::tempdir().unwrap(), OpenSettings::default());
    (small.memory.edits, small.memory.undo, small.memory.ground) = (50_000, 100_000, 0);
    for seed in 0..2 {
        let ((server, bank), mut random) = (coast(20), Random(seed));
        let fresh = || World::from_recipe_with(Recipe::from_toml(COAST).unwrap(), &small).unwrap();
        let (path, mut paged) = (folder.path().join(format!("{seed}.terrane")), fresh());
        for turn in 0..60 {
            let joiner = join(&server);
            if turn % 20 == 10 {
                paged.save_as(&path).unwrap();
                paged = World::open_with(&path, &small).unwrap();
            }
            let edit = random_edit(&mut random, bank.shore);
            for world in [&server, &joiner, &paged] {
                world.apply(&edit).unwrap();
                assert_eq!(world.hash(), server.hash(), "seed {seed}, turn {turn}: {edit:?}");
            }
            // Cached ground follows too.
            let point = bank.at(random.between(0.0, 40.0));
            assert_eq!(depth(&server, point), depth(&joiner, point));
        }
        assert_eq!(survey(&paged, bank.shore, 90.0), survey(&server, bank.shore, 90.0));
        let far = Area::around([5000.0; 2], 100.0);
        assert_eq!(server.region_hash(far), paged.region_hash(far));
    }
}

#[test]
fn frames_add_up_to_one_long_flow() {
    let hashes = [1, 20, 120, 288, 2000].map(|frames| {
        let world = world(ROUGH, 0);
        pour(&world, [5.0; 2], 40.0);
        let poured = world.hash();
        (0..frames).for_each(|_| _ = flow(&world, 2.0 / f64::from(frames)));
        assert_ne!(world.hash(), poured);
        world.hash()
    });
    assert_eq!(hashes, [hashes[0]; 5]);
}

#[test]
fn undo_takes_back_an_edit_with_all_that_has_flowed_since() {
    for cap in [32 << 20, 150_000] {
        let ((_, bank), mut random, mut settings) = (coast(20), Random(7), OpenSettings::default());
        settings.memory.undo = cap;
        let world = World::from_recipe_with(Recipe::from_toml(COAST).unwrap(), &settings).unwrap();
        let mut hashes = Vec::new();
        bank.dig(&world, 0..=0);
        for _ in 0..50 {
            let edit = random_edit(&mut random, bank.shore);
            hashes.extend((!matches!(edit, Edit::Flow { .. })).then(|| world.hash()));
            world.apply(edit).unwrap();
            assert!(world.stats().undo_bytes <= cap);
        }
        let steps = world.stats().undo_steps.min(hashes.len());
        assert!(steps == hashes.len() || cap < 1 << 20 && steps > 1, "{steps}");
        let mut later = Vec::new();
        for hash in hashes.iter().rev().take(steps) {
            later.push(world.hash());
            assert!(world.undo().unwrap() && world.hash() == *hash);
            // The game goes on, and that leaves what can be redone.
            if cap > 1 << 20 {
                let joiner = join(&world);
                assert_eq!(flow(&world, 0.3), flow(&joiner, 0.3));
                assert_eq!(world.hash(), joiner.hash());
            }
        }
        for hash in later.iter().rev().take(world.stats().redo_steps) {
            assert!(world.redo().unwrap() && world.hash() == *hash);
        }
        assert!(cap < 1 << 20 || world.stats().undo_steps == steps + 1);
    }
}

#[test]
fn a_player_takes_back_a_pour_or_a_pit_and_leaves_the_rest() {
    let world = world(FLAT, 0);
    let (bare, water) = (world.hash(), || volume(&survey(&world, [0.0; 2], 40.0)));
    world.apply_as(1, Edit::Pour { at: [0.0; 2], volume: 30.0 }).unwrap();
    world.undo_as(1).unwrap().unwrap();
    assert!(world.hash() == bare && !world.has_water());
    world.redo_as(1).unwrap().unwrap();
    world.apply_as(2, Edit::Pour { at: [2.0, 1.0], volume: 20.0 }).unwrap();
    world.undo_as(1).unwrap().unwrap();
    assert!((water() - 20.0).abs() < 0.01);
    world.redo_as(1).unwrap().unwrap();
    assert!((water() - 50.0).abs() < 0.01);

    // Ground that comes back buries the water, and does not lift it.
    world.apply_as(3, Edit::Lower { at: [0.0; 2], radius: 15.0, depth: 4.0 }).unwrap();
    flow(&world, 60.0);
    assert!(water() > 49.0);
    world.undo_as(3).unwrap().unwrap();
    assert_eq!(water(), 0.0);
    flow(&world, 0.1);
    assert_eq!(world.hash(), bare);
}

#[test]
fn a_flow_with_nothing_to_move_leaves_no_record() {
    let world = world(LAKES, 0);
    let bank = Bank::find(&world, world.bounds().unwrap(), 20, |_| true);
    world.apply(Edit::Raise { at: bank.shore, radius: 9.0, height: 3.0 }).unwrap();
    world.apply(Edit::Lower { at: bank.at(20.0), radius: 3.0, depth: 0.2 }).unwrap();
    let state =
        || (world.hash(), world.region(world.bounds().unwrap()).unwrap(), world.stats().undo_steps);
    let before = state();
    assert!(!flow(&world, 0.01) && !flow(&world, 600.0) && state() == before);
}

#[test]
fn a_flooded_moat_blocks_paths_and_still_water_rebuilds_nothing() {
    let world = world(&format!("size = [120, 40]\n{FLAT}"), 0);
    (0..=10).for_each(|z| flatten(&world, [60.0, 4.0 * f64::from(z)], 25.0, 8.0));
    let mut nav = Navmesh::new(&world, NavSettings::default()).unwrap();
    let mut cross = || {
        let path = nav.find_path(PathQuery::new([5.0, 20.0], [115.0, 20.0])).unwrap();
        (path.status, nav.stats().tiles_built)
    };
    assert_eq!(cross().0, PathStatus::Found);
    pour(&world, [60.0, 20.0], 2500.0);
    flow(&world, 200.0);
    let flooded = cross();
    assert_eq!(flooded.0, PathStatus::Unreachable);
    for _ in 0..20 {
        flow(&world, 0.1);
        assert_eq!(cross(), flooded);
    }
    world.undo().unwrap();
    assert_eq!(cross().0, PathStatus::Found);
}

#[test]
fn a_kept_path_follows_a_flood_without_a_tile_being_built_in_every_update() {
    let world = world(&format!("size = [120, 40]\n{FLAT}"), 0);
    (0..=10).for_each(|z| flatten(&world, [60.0, 4.0 * f64::from(z)], 25.0, 8.0));
    let mut nav = Navmesh::new(&world, NavSettings::default()).unwrap();
    let query = PathQuery::new([5.0, 20.0], [115.0, 20.0]);
    let path = nav.request_path(query).unwrap();
    // A budget, but one that is never spent.
    let update = |nav: &mut Navmesh| _ = nav.update(std::time::Duration::from_secs(600));
    update(&mut nav);
    assert_eq!(nav.path(path).unwrap().unwrap().status, PathStatus::Found);
    let mut eager = Navmesh::new(&world, NavSettings::default()).unwrap();

    pour(&world, [60.0, 20.0], 2500.0);
    for _ in 0..100 {
        assert!(flow(&world, 0.1));
        update(&mut nav);
        eager.find_path(query).unwrap();
    }
    let built = [&nav, &eager].map(|own| own.stats().tiles_built);
    assert!(10 * built[0] < built[1], "{built:?}");
    flow(&world, 200.0);
    update(&mut nav);
    while nav.stats().searches > 0 {
        update(&mut nav);
    }
    assert_eq!(nav.path(path).unwrap().unwrap().status, PathStatus::Unreachable);
}

/// Checks the water's meshes from several distances, and gives the heights of all their vertices.
fn check_meshes(world: &World) -> Vec<f64> {
    let (mut heights, mut lods, mut joins) = (Vec::new(), 0_u32, 0);
    for away in [0.0, 150.0, 210.0, 260.0, 400.0, 800.0] {
        let (stream, _) = loaded(world, lod(&[100.0, 200.0, 400.0], Some(900.0)), [away, 0.0, 9.0]);
        // For each edge with a wet end, in millimetres, the LODs of the triangles along it.
        let mut edges = BTreeMap::<_, Vec<u8>>::new();
        for chunk in stream.shown() {
            let Some(water) = chunk.mesh.water(chunk.stitch) else { continue };
            lods |= 1 << chunk.mesh.level();
            let place = |vertex: usize| {
                [0, 1, 2].map(|axis| {
                    f64::from(water.positions[vertex][axis]) + chunk.mesh.origin()[axis]
                })
            };
            for (vertex, &own) in water.depths.iter().enumerate() {
                let [x, y, z] = place(vertex);
                assert!((f64::from(own.max(0.0)) - depth(world, [x, z])).abs() < 1e-4);
                heights.push(y);
            }
            for &[a, b, c] in water.indices.as_chunks().0 {
                let sides = [[a, b], [b, c], [c, a]].map(|ends| ends.map(usize::from));
                for ends in
                    sides.iter().filter(|ends| ends.iter().any(|&end| water.depths[end] > 0.0))
                {
                    let mut ends = ends.map(|end| place(end).map(|c| (c * 1000.0).round() as i64));
                    ends.sort_unstable();
                    edges.entry(ends).or_default().push(chunk.mesh.level());
                }
            }
        }
        assert_eq!(edges.iter().find(|(_, sides)| sides.len() != 2), None, "from {away} m");
        joins += edges.values().filter(|sides| sides[0] != sides[1]).count();
    }
    assert!(lods == 0b1111 && joins > 0, "{lods:b} {joins}");
    heights
}

#[test]
fn meshes_show_running_and_still_water_at_every_lod_with_no_crack() {
    let world = world(ROUGH, 1);
    world.apply(Edit::Lower { at: [0.0; 2], radius: 50.0, depth: 9.0 }).unwrap();
    pour(&world, [8.0, 13.0], 9000.0);
    flow(&world, 3.0);
    check_meshes(&world);
    flow(&world, 100.0);
    let level = world.water_level([0.0; 2]).unwrap().unwrap();
    assert!(check_meshes(&world).iter().all(|height| (height - level).abs() < 0.01));
}

#[test]
fn maps_and_gltf_show_poured_water() {
    let (world, folder) =
        (world(&format!("size = [60, 60]\n{FLAT}"), 0), tempfile::tempdir().unwrap());
    world.apply(Edit::Lower { at: [30.0; 2], radius: 20.0, depth: 6.0 }).unwrap();
    let look = || {
        let map = Map::draw(&world, MapSettings::new(world.bounds().unwrap(), 60)).unwrap();
        let (path, [red, _, blue, _]) =
            (folder.path().join("a.glb"), map.rgba.as_chunks().0[30 * 61]);
        loaded(&world, lod(&[], Some(100.0)), [30.0; 3]).0.write_glb(&path).unwrap();
        [blue > red, std::fs::read(path).unwrap().windows(5).any(|word| word == b"water")]
    };
    assert_eq!(look(), [false; 2]);
    pour(&world, [30.0; 2], 1200.0);
    flow(&world, 30.0);
    assert_eq!(look(), [true; 2]);
}

#[test]
fn bad_pours_and_flows_are_refused_and_change_nothing() {
    let world = world(&format!("size = [2000, 2000]\n{FLAT}"), 1);
    world.apply(Edit::CutHole { at: [768.0; 2], radius: 3.0 }).unwrap();
    // Each wets the corners of four tiles.
    for place in 0..900 {
        pour(&world, [place % 30, place / 30].map(|c| 64.0 * f64::from(c) + 32.0), 20.0);
    }
    let (hash, at) = (world.hash(), [5.0; 2]);
    for (edit, kind, words) in [
        (Edit::Pour { at, volume: f64::NAN }, ErrorKind::Argument, "volume"),
        (Edit::Pour { at, volume: -1.0 }, ErrorKind::Argument, "volume"),
        (Edit::Pour { at, volume: f64::INFINITY }, ErrorKind::Limit, "100 spacings"),
        (Edit::Pour { at: [-5.0, 5.0], volume: 1.0 }, ErrorKind::Argument, "no ground"),
        (Edit::Pour { at: [768.0; 2], volume: 1.0 }, ErrorKind::Argument, "no ground"),
        (Edit::Flow { seconds: f64::NAN }, ErrorKind::Argument, "seconds"),
        (Edit::Flow { seconds: -0.1 }, ErrorKind::Argument, "seconds"),
        (Edit::Flow { seconds: 1e12 }, ErrorKind::Limit, "3600"),
        (Edit::Flow { seconds: 100.0 }, ErrorKind::Limit, "summed over its steps"),
    ] {
        let error = world.apply(&edit).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{edit:?}: {error}");
    }
    assert!(world.apply(Edit::Pour { at: [f64::NAN, 0.0], volume: 1.0 }).is_err());
    assert!(!flow(&world, 0.0) && world.hash() == hash);
}

#[test]
fn a_region_that_takes_away_a_pool_leaves_other_water_in_step() {
    let [server, client] = [0; 2].map(|_| world(FLAT, 0));
    for own in [&server, &client] {
        pour(own, [0.0; 2], 40.0);
        flow(own, 0.02);
        own.apply_as(1, Edit::Pour { at: [1000.0, 0.0], volume: 4.0 }).unwrap();
    }
    let area = server.undo_as(1).unwrap().unwrap().area.unwrap();
    client.apply_region(&server.region(area).unwrap()).unwrap();
    assert_eq!(client.hash(), server.hash());
}
