//! Painting materials, and levelling along lines and inside polygons.

use std::time::Duration;

use serde_json::{Value, json};
use terrane::nav::{Costs, NavSettings, Navmesh, PathQuery, Walker};
use terrane::{Area, ChunkMesh, Edit, ErrorKind, OpenSettings, Recipe, World};

use crate::support::{Random, loaded, lod, world};
use crate::underground::{PLAIN, weight, weights};

const ROUGH: &str = "noise = [{ wavelength = 40, amplitude = 9, octaves = 4, gain = 0.6 }]";
const NAMES: [&str; 4] = ["grass", "clay", "coal", "gold"];

fn paint(at: [f64; 2], radius: f64, material: Option<&str>, strength: f64) -> Edit {
    Edit::PaintMaterial { at, radius, material: material.map(Into::into), strength }
}

fn level(keys: Value) -> Edit {
    serde_json::from_value(json!({ "level": keys })).unwrap()
}

fn height(world: &World, point: [f64; 2]) -> f64 {
    world.height(point).unwrap().unwrap()
}

fn near(random: &mut Random, middle: f64, reach: f64) -> [f64; 2] {
    [(); 2].map(|()| middle + random.between(-reach, reach))
}

fn any_edit(random: &mut Random, reach: f64) -> Edit {
    let (at, radius) = (near(random, 0.0, reach), random.between(0.8, 20.0));
    let material = NAMES.get(random.bits() as usize % 5).copied();
    match random.bits() % 6 {
        0 => Edit::Lower { at, radius, depth: random.between(0.1, 12.0) },
        1 => level(json!({
            "points": [at, near(random, 0.0, reach)], "width": 3, "edge": radius / 4.0, "material": material,
        })),
        _ => paint(at, radius, material, random.between(0.3, 2.0).min(1.0)),
    }
}

fn distance(points: &[[f64; 2]], is_polygon: bool, [x, z]: [f64; 2]) -> f64 {
    let (mut least, mut is_inside) = (f64::MAX, false);
    for at in 0..points.len() - usize::from(!is_polygon) {
        let ([ax, az], [bx, bz]) = (points[at], points[(at + 1) % points.len()]);
        let (dx, dz) = (bx - ax, bz - az);
        let t = (((x - ax) * dx + (z - az) * dz) / (dx * dx + dz * dz)).clamp(0.0, 1.0);
        least = least.min((x - ax - t * dx).hypot(z - az - t * dz));
        is_inside ^= (az > z) != (bz > z) && x - ax < (z - az) / dz * dx;
    }
    if is_polygon && is_inside { 0.0 } else { least }
}

#[test]
fn painted_weights_match_a_dense_twin() {
    let (world, random) = (world(PLAIN, 0), &mut Random(3));
    let points = Vec::from_iter((0..300).map(|_| near(random, 0.0, 40.0).map(f64::round)));
    let mut twin = vec![[1.0, 0.0, 0.0, 0.0]; points.len()];
    for _ in 0..40 {
        let (at, radius) = (near(random, 0.0, 40.0), random.between(3.0, 25.0));
        let (which, strength) = (random.bits() as usize % 5, random.between(0.2, 1.5).min(1.0));
        world.apply(paint(at, radius, NAMES.get(which).copied(), strength)).unwrap();
        for (point, shares) in points.iter().zip(&mut twin) {
            let t = (radius - (point[0] - at[0]).hypot(point[1] - at[1])).clamp(0.0, 1.0);
            let share = strength * t * t * (3.0 - 2.0 * t);
            *shares = shares.map(|own| own * (1.0 - share));
            shares[which % 4] += share;
        }
    }
    for (&point, shares) in points.iter().zip(twin) {
        for (name, share) in NAMES.into_iter().zip(shares) {
            assert!((weight(&world, point, name) - share).abs() < 0.025, "{name} at {point:?}");
        }
    }
    world.apply(paint([0.0; 2], 100.0, None, 1.0)).unwrap();
    assert_eq!(world.hash(), crate::support::world(PLAIN, 0).hash());
}

#[test]
fn paint_has_the_materials_colour_or_the_biomes() {
    let world = world(PLAIN, 0);
    let colours = || world.patch(Area::around([1e9 - 50.0; 2], 3.0), 1.0).unwrap().colours;
    let before = colours();
    world.apply(paint([1e9 - 50.0; 2], 9.0, Some("gold"), 1.0)).unwrap();
    assert!(colours().iter().all(|own| own[0] > 160 && own[2] < 40));
    world.apply(paint([1e9 - 50.0; 2], 9.0, Some("grass"), 1.0)).unwrap();
    assert_eq!(colours(), before);
}

#[test]
fn digging_takes_paint_away_and_paint_covers_a_pit() {
    let (world, at) = (world(&format!("{PLAIN}[underground]"), 0), [5.0; 2]);
    world.apply(paint(at, 9.0, Some("clay"), 1.0)).unwrap();
    world.apply(Edit::Lower { at, radius: 4.0, depth: 20.0 }).unwrap();
    assert_eq!([weight(&world, at, "rock"), weight(&world, [11.0, 5.0], "clay")], [1.0; 2]);
    world.apply(paint(at, 3.0, Some("grass"), 1.0)).unwrap();
    assert_eq!(weight(&world, at, "grass"), 1.0);
    assert!(world.undo().unwrap() && world.undo().unwrap());
    assert_eq!(weight(&world, at, "clay"), 1.0);
}

/// A vertex's colour, and the weight of each material.
fn look(mesh: &ChunkMesh, at: usize, is_parent: bool) -> ([u8; 4], Vec<(usize, u8)>) {
    let pick = |(material, plane): (usize, &[u8])| (plane[at] > 0).then_some((material, plane[at]));
    match is_parent {
        true => {
            (mesh.parent_colours()[at], mesh.parent_material_weights().filter_map(pick).collect())
        }
        false => (mesh.colours()[at], mesh.material_weights().filter_map(pick).collect()),
    }
}

#[test]
fn chunks_under_constant_painting_agree_with_fresh_ones_their_neighbours_and_their_parents() {
    let layers = "[underground]\nvein = [{ material = 'gold', share = 0.2 }]";
    let (world, random) = (world(&format!("{ROUGH}{PLAIN}{layers}"), 1), &mut Random(6));
    let settings = lod(&[40.0, 90.0, 200.0], Some(300.0));
    let (mut stream, _) = loaded(&world, settings.clone(), [0.0; 3]);
    for _ in 0..250 {
        world.apply(any_edit(random, 250.0)).unwrap();
        if random.one_in(6) {
            world.undo().unwrap();
        }
        stream
            .update(Duration::from_micros([0, 500, 50_000][random.bits() as usize % 3]))
            .for_each(drop);
    }
    stream.load().for_each(drop);
    // By level and place: what the chunks of that level have there, and what finer ones morph to.
    let (mut looks, mut compared) = (std::collections::BTreeMap::new(), 0);
    let mut streams = vec![stream, loaded(&world, settings, [0.0; 3]).0];
    streams.push(loaded(&world, lod(&[40.0, 90.0, 200.0], Some(300.0)), [0.0, 120.0, 0.0]).0);
    for mesh in streams.iter().flat_map(|own| own.shown()).map(|own| own.mesh) {
        for at in 0..65 * 65 {
            let ([x, _, z], [west, _, north]) = (mesh.positions()[at], mesh.origin());
            let place = [west + f64::from(x), north + f64::from(z)].map(|c| c as i64);
            for is_parent in [false, true].into_iter().take(2 - ((at % 65) | (at / 65)) % 2) {
                let (key, own) =
                    ((mesh.level() + u8::from(is_parent), place), look(&mesh, at, is_parent));
                let known = looks.entry(key).or_insert_with(|| (is_parent, own.clone()));
                assert_eq!(known.1, own, "{key:?}");
                compared += usize::from(known.0 != is_parent && own.1.len() > 1);
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn paint_pages_saves_replicates_and_undoes() {
    let (text, random) = (format!("{ROUGH}{PLAIN}[underground]"), &mut Random(7));
    let mut small = OpenSettings::default();
    small.memory.edits = 100_000;
    let paged = World::from_recipe_with(Recipe::from_toml(&text).unwrap(), &small).unwrap();
    let (roomy, folder) = (world(&text, 0), tempfile::tempdir().unwrap());
    let (path, blank) = (folder.path().join("farm.terrane"), roomy.hash());
    for round in 0..60 {
        let edit = any_edit(random, 150.0);
        assert_eq!(paged.apply(&edit).unwrap(), roomy.apply(&edit).unwrap());
        if round % 20 == 19 {
            paged.save_as(&path).unwrap();
        }
    }
    let (opened, joiner) = (World::open_with(&path, &small).unwrap(), world(&text, 0));
    joiner.apply(paint([0.0; 2], 50.0, Some("coal"), 1.0)).unwrap();
    joiner.apply_region(&paged.region(Area::around([0.0; 2], 300.0)).unwrap()).unwrap();
    let maps = |world: &World| {
        [1.0, 4.0, 32.0]
            .map(|step| world.splat_maps(Area::around([0.0; 2], 128.0), step).unwrap().layers)
    };
    for other in [&paged, &opened, &joiner] {
        assert!(other.hash() == roomy.hash() && maps(other) == maps(&roomy));
    }
    while paged.undo().unwrap() {}
    assert!(paged.hash() == blank && maps(&paged) == maps(&world(&text, 0)));
}

#[test]
fn a_players_undo_leaves_what_others_painted_since() {
    let world = world(PLAIN, 0);
    world.apply(paint([0.0; 2], 30.0, Some("clay"), 1.0)).unwrap();
    world.apply_as(1, paint([0.0; 2], 9.0, Some("coal"), 1.0)).unwrap();
    world.apply_as(2, paint([8.0, 0.0], 5.0, Some("gold"), 1.0)).unwrap();
    let all = world.hash();
    assert!(world.undo_as(1).unwrap().unwrap().area.is_some());
    assert_eq!([weight(&world, [0.0; 2], "clay"), weight(&world, [6.0, 0.0], "gold")], [1.0; 2]);
    world.redo_as(1).unwrap();
    assert_eq!(world.hash(), all);
}

#[test]
fn paint_keeps_its_name_when_the_recipe_changes() {
    let old = world(PLAIN, 0);
    old.apply(paint([0.0; 2], 5.0, Some("coal"), 1.0)).unwrap();
    old.apply(paint([20.0; 2], 5.0, Some("gold"), 1.0)).unwrap();
    let new = world(&PLAIN.replace("gold", "amber"), 0);
    new.take_over_from(&old).unwrap();
    assert_eq!([weight(&new, [0.0; 2], "coal"), weight(&new, [20.0; 2], "grass")], [1.0; 2]);
    let again = world(PLAIN, 0);
    again.take_over_from(&new).unwrap();
    assert_eq!(weights(&again, [20.0; 2]), weights(&old, [20.0; 2]));
}

#[test]
fn paths_follow_a_painted_track_and_a_dug_one() {
    let world = world(&format!("{PLAIN}[underground]"), 0);
    let mut nav = Navmesh::new(&world, NavSettings::default()).unwrap();
    let mut walker = Walker::default();
    walker.costs = Some(nav.add_costs(&Costs::new().material("grass", 10.0)).unwrap());
    let query = PathQuery::new([0.0; 2], [40.0, 0.0]).walked_by(walker);
    let bend = [[0, 0], [20, 20], [40, 0]];
    for keys in [
        json!({ "points": bend, "width": 4, "material": "clay" }),
        json!({ "points": bend, "width": 4, "height": -0.6 }),
    ] {
        assert!(nav.find_path(query).unwrap().length < 40.1);
        world.apply(level(keys)).unwrap();
        assert!(nav.find_path(query).unwrap().length > 48.0);
        world.undo().unwrap();
    }
}

#[test]
fn every_point_of_a_crisp_shape_is_level_and_the_ground_beyond_is_untouched() {
    let random = &mut Random(9);
    for round in 0..40 {
        let (spacing, middle) = ([1.0_f64, 0.3, 2.5][round % 3], [0.0, 1e9 - 999.0][round / 20]);
        let [world, before] = [(); 2].map(|()| world(&format!("spacing = {spacing}\n{ROUGH}"), 0));
        let is_polygon = round % 2 == 1;
        let points = Vec::from_iter((0..3 + round % 4).map(|_| near(random, middle, 60.0)));
        let width = if round % 4 == 1 { 0.0 } else { random.between(0.1, 9.0) };
        let edge: f64 = if round % 5 == 0 { 6.0 } else { 0.0 };
        let keys = json!({ "points": points, "width": width, "height": 2.5, "polygon": is_polygon, "edge": edge });
        world.apply(level(keys)).unwrap();
        let mut counts = [0; 2];
        for _ in 0..1500 {
            let ([from, to], t) = (
                [0, 1].map(|_| points[random.bits() as usize % points.len()]),
                random.between(0.0, 1.0),
            );
            let reach = if random.one_in(2) { width / 2.0 } else { 20.0 };
            let stray = near(random, 0.0, reach);
            let point = [0, 1].map(|i| from[i] + t * (to[i] - from[i]) + stray[i]);
            let outside = distance(&points, is_polygon, point) - width / 2.0;
            if outside <= 0.0 {
                assert!((height(&world, point) - 2.5).abs() < 1e-3, "round {round} at {point:?}");
                counts[0] += 1;
            } else if outside > edge.max(1.42 * spacing) + 1.42 * spacing {
                assert_eq!(height(&world, point), height(&before, point));
                counts[1] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count > 50), "round {round}: {counts:?}");
    }
}

#[test]
fn a_strip_along_the_lattice_has_exactly_its_width() {
    let world = world(PLAIN, 0);
    world
        .apply(level(json!({ "points": [[0, 0], [40, 0], [40, 30]], "width": 4, "height": 2.5 })))
        .unwrap();
    let across = [-3.0, -2.0, 2.0, 3.0];
    assert_eq!(across.map(|z| height(&world, [20.0, z])), [0.0, 2.5, 2.5, 0.0]);
    assert_eq!(across.map(|x| height(&world, [40.0 + x, 15.0])), [0.0, 2.5, 2.5, 0.0]);
}

#[test]
fn ramps_climb_evenly_and_soft_edges_have_no_step() {
    let world = world(PLAIN, 0);
    let line = [[0, 0], [15, 0], [40, 0], [40, 60]];
    world
        .apply(level(json!({ "points": line, "width": 6, "end_height": 10, "edge": 12 })))
        .unwrap();
    for (point, along) in [
        ([7.3, 2.0], 7.3),
        ([15.5, -2.9], 15.5),
        ([38.0, 0.0], 38.0),
        ([42.5, 35.5], 75.5),
        ([40.0, 60.0], 100.0),
    ] {
        assert!((height(&world, point) - along / 10.0).abs() < 1e-3, "{point:?}");
    }
    let patch = world.patch(Area::new([-20.0; 2], [80.0; 2]), 1.0).unwrap();
    let steepest = |step: usize| {
        patch
            .heights
            .iter()
            .zip(&patch.heights[step..])
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f32::max)
    };
    assert!(steepest(1).max(steepest(101)) < 1.5);

    let yard = [[200, 0], [230, 0], [230, 40], [200, 40]];
    world
        .apply(level(json!({ "points": yard, "polygon": true, "height": 1, "end_height": 6 })))
        .unwrap();
    for [x, z] in [[0.0, 0.0], [30.0, 0.0], [11.1, 22.2], [30.0, 40.0]] {
        assert!((height(&world, [200.0 + x, z]) - (1.0 + (0.6 * x + 0.8 * z) / 10.0)).abs() < 1e-3);
    }
}

#[test]
fn levelling_clears_and_reports_just_the_props_on_it() {
    let world = world(&format!("scatter = [{{ prop = 'bush', density = 900 }}]{PLAIN}"), 0);
    let ids = || {
        Vec::from_iter(
            world
                .props(Area::around([0.0; 2], 150.0), None)
                .unwrap()
                .iter()
                .map(|own| (own.id, own.on_map())),
        )
    };
    let (before, points) = (ids(), [[-100.0, -90.0], [110.0, -70.0], [20.0, 100.0]]);
    for is_polygon in [false, true] {
        let mut keys =
            json!({ "points": points, "width": 7, "edge": 4, "height": 1, "polygon": is_polygon });
        let report = world.apply(level(keys.clone())).unwrap();
        let (gone, left): (Vec<_>, Vec<_>) = before
            .iter()
            .copied()
            .partition(|own| distance(&points, is_polygon, own.1) <= 3.5 + 2.0_f64.sqrt());
        assert!(gone.len() > 100 && ids() == left && report.props_removed.len() == gone.len());
        world.undo().unwrap();
        keys["keep_props"] = true.into();
        assert!(world.apply(level(keys)).unwrap().props_removed.is_empty() && ids() == before);
        world.undo().unwrap();
    }
}

#[test]
fn a_long_diagonal_moat_takes_memory_for_its_length_and_not_its_bounds() {
    let world = world(PLAIN, 0);
    let moat =
        json!({ "points": [[0, 0], [9000, 9000]], "width": 4, "height": -3, "material": "clay" });
    let report = world.apply(level(moat)).unwrap();
    // Its bounds hold 79,000 edit tiles of 12 kB.
    assert!(world.stats().edit_bytes < 2000 * 12_400, "{}", world.stats().edit_bytes);
    assert!((4.0..7.0).contains(&(report.volume_removed / 3.0 / 12_728.0)));
    assert_eq!((height(&world, [4567.8; 2]), weight(&world, [4567.8; 2], "clay")), (-3.0, 1.0));
}

#[test]
fn a_shape_may_leave_a_bounded_world() {
    let world = world(&format!("size = [64, 50]{PLAIN}"), 0);
    let all = json!({ "points": [[-1e9, -1e9], [1e9, -1e9], [0, 1e9]], "polygon": true, "height": -2, "material": "clay" });
    assert_eq!(world.apply(level(all)).unwrap().volume_removed, 64.0 * 50.0 * 2.0);
    assert_eq!(weight(&world, [64.0, 50.0], "clay"), 1.0);
    assert_eq!(world.apply(paint([-50.0; 2], 3.0, Some("coal"), 1.0)).unwrap().area, None);
}

#[test]
fn bad_edits_are_refused_and_change_nothing() {
    use ErrorKind::{Argument, Limit};
    let (world, line) = (world(PLAIN, 0), [[0, 0], [9, 0]]);
    let mut lost = level(json!({ "points": line, "width": 2 }));
    if let Edit::Level(terrane::Level { points, .. }) = &mut lost {
        points[1][0] = f64::NAN;
    }
    let zigzag = Vec::from_iter((0..1000).map(|at| [at % 2 * 900, at]));
    for (edit, kind, words) in [
        (paint([0.0; 2], 3.0, Some("caly"), 1.0), Argument, "did you mean `clay`?"),
        (paint([0.0; 2], f64::NAN, Some("clay"), 1.0), Argument, "radius is NaN"),
        (paint([0.0; 2], 2000.0, Some("clay"), 1.0), Limit, "1024 spacings"),
        (paint([0.0; 2], 3.0, None, 2.0), Argument, "strength is 2"),
        (lost, Argument, "NaN"),
        (level(json!({ "points": [], "width": 2 })), Argument, "has 0 points"),
        (level(json!({ "points": line, "polygon": true })), Argument, "give 3 to 1024"),
        (level(json!({ "points": line })), Argument, "width is 0"),
        (level(json!({ "points": line, "width": 2, "edge": -1 })), Argument, "edge is -1"),
        (level(json!({ "points": line, "width": 2, "height": 1e9 })), Argument, "height is"),
        (level(json!({ "points": line, "width": 2, "material": "golf" })), Argument, "`gold`?"),
        (
            level(json!({ "points": [[1, 1], [1, 1]], "width": 2, "end_height": 3 })),
            Argument,
            "no length",
        ),
        (level(json!({ "points": [[0, 0], [1e9, 1e9]], "width": 2 })), Limit, "8192 squares"),
        (level(json!({ "points": zigzag, "width": 200 })), Limit, "too many points"),
    ] {
        let error = world.apply(edit).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{words}: {error}");
    }
    assert!(world.edited_areas().is_empty());
}
