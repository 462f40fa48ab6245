//! Soil, strata, ore and the floor: in recipes, in pits, and in what edits report.

use std::collections::BTreeMap;

use terrane::{Area, Edit, EditReport, Recipe, World};

use crate::support::{Random, loaded, lod, world};

/// Level ground at a height of 0.
pub const PLAIN: &str = "
biome = [{ name = 'plain', noise = [] }]
material = [
    { name = 'grass' },
    { name = 'clay', colour = '#c08040', share = 0 },
    { name = 'coal', colour = '#202020', share = 0 },
    { name = 'gold', colour = '#e0c020', share = 0 },
]
";

pub fn weights(world: &World, point: [f64; 2]) -> BTreeMap<String, f64> {
    let all = world.ground(point).unwrap().unwrap().materials;
    assert!((all.iter().map(|own| own.1).sum::<f64>() - 1.0).abs() < 1e-4, "{all:?}");
    all.into_iter().map(|(at, weight)| (world.materials()[at].name.clone(), weight)).collect()
}

pub fn weight(world: &World, point: [f64; 2], name: &str) -> f64 {
    weights(world, point).get(name).copied().unwrap_or(0.0)
}

/// Levels a square.
fn quarry(world: &World, [x, z]: [f64; 2], side: f64, height: f64) -> EditReport {
    let points = [[x, z], [x + side, z], [x + side, z + side], [x, z + side]];
    let edit =
        serde_json::json!({ "level": { "points": points, "polygon": true, "height": height } });
    world.apply(serde_json::from_value::<Edit>(edit).unwrap()).unwrap()
}

/// The share that a material has of what was removed.
fn share(report: &EditReport, name: &str) -> f64 {
    let total: f64 = report.removed.iter().map(|own| own.1).sum();
    assert!((total - report.volume_removed).abs() <= 1e-9 * total, "{report:?}");
    assert!(report.removed.is_sorted_by(|a, b| a.0 < b.0));
    report.removed.iter().find(|own| own.0 == name).map_or(0.0, |own| own.1 / total)
}

#[test]
fn a_quarry_passes_through_each_layer_at_its_depth() {
    let layers = "[underground]\nundulation = 0\nsoil = [{ thickness = 2 }]
        stratum = [{ material = 'clay', depths = [0, 8] }, { material = 'coal', heights = [-23, -20] }]";
    let world = world(&format!("{PLAIN}{layers}"), 0);
    let whole = quarry(&world, [0.0; 2], 40.0, -40.0);
    for (name, metres) in
        [("dirt", 2.0), ("clay", 6.0), ("coal", 3.0), ("rock", 29.0), ("grass", 0.0)]
    {
        assert!((40.0 * share(&whole, name) - metres).abs() < 0.05, "{name}: {whole:?}");
    }
    for (depth, name) in
        [(0.05, "grass"), (1.0, "dirt"), (5.0, "clay"), (21.0, "coal"), (200.0, "rock")]
    {
        quarry(&world, [0.0; 2], 40.0, -depth);
        assert_eq!(weights(&world, [20.3, 20.6]), [(name.into(), 1.0)].into(), "at {depth} m");
    }
    assert_eq!(weight(&world, [42.0, 20.0], "grass"), 1.0);
}

#[test]
fn beds_and_veins_take_their_share_of_the_rock_at_any_distance() {
    for (rule, corner, expected) in [
        ("vein = [{ material = 'gold', share = 0.01 }]", 0.0, 0.01),
        ("vein = [{ material = 'gold', share = 0.05, thickness = 4, length = 4 }]", -1e9, 0.05),
        ("vein = [{ material = 'gold', share = 0.4, thickness = 2 }]", 9.9e8, 0.4),
        ("vein = [{ material = 'gold', share = 0.1, depths = [0, 100] }]", 0.0, 0.025),
        ("stratum = [{ material = 'gold', share = 0.2, thickness = 2 }]", 0.0, 0.2),
    ] {
        let world = world(&format!("{PLAIN}[underground]\n{rule}"), 0);
        let found = share(&quarry(&world, [corner; 2], 160.0, -400.0), "gold");
        assert!((found / expected - 1.0).abs() < 0.1, "{rule}: {found}");
    }
}

#[test]
fn veins_are_connected_bodies_and_not_speckles() {
    let world = world(&format!("{PLAIN}[[underground.vein]]\nmaterial = 'gold'\nshare = 0.05"), 0);
    quarry(&world, [-5.0; 2], 210.0, -30.0);
    let maps = world.splat_maps(Area::new([0.0; 2], [200.0; 2]), 1.0).unwrap();
    let gold = world.materials().iter().position(|own| own.name == "gold").unwrap();
    let is_gold = |at: usize| maps.layers[gold / 4][at][gold % 4] > 127;
    let all = Vec::from_iter((201..200 * 201).filter(|&at| is_gold(at)));
    let joined = all.iter().map(|at| [at - 1, at + 1, at - 201, at + 201].map(is_gold));
    let mean = joined.flatten().filter(|&own| own).count() as f64 / all.len() as f64;
    // Speckles of this share would have 0.2.
    assert!(all.len() > 800 && mean > 2.0, "{} samples with {mean} neighbours", all.len());
}

#[test]
fn soil_follows_the_biome_overhead() {
    let world = world(
        "biome_map = { size = 200, blend = 5 }
        biome = [{ name = 'a', noise = [] }, { name = 'b', noise = [] }]
        material = [{ name = 'grass' }, { name = 'sand', share = 0 }]
        underground.soil = [{ material = 'sand', thickness = 9, biomes = ['b'] }]",
        0,
    );
    let (random, mut counts) = (&mut Random(1), [0; 2]);
    for at in (0..60).map(|_| [(); 2].map(|()| random.between(-2000.0, 2000.0).round())) {
        let &[(biome, _)] = &world.ground(at).unwrap().unwrap().biomes[..] else { continue };
        let report = world.apply(Edit::Lower { at, radius: 0.9, depth: 4.0 }).unwrap();
        assert_eq!(weight(&world, at, ["rock", "sand"][biome]), 1.0);
        assert_eq!(share(&report, "sand"), biome as f64);
        counts[biome] += 1;
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn no_edit_and_no_players_undo_passes_the_floor() {
    let hills = "noise = [{ wavelength = 60, amplitude = 12 }]";
    let floor = "[underground]\nfloor_depth = 9\nfloor_height = -6\nfloor_material = 'coal'";
    let [world, unedited] = [(); 2].map(|()| world(&format!("{hills}{PLAIN}{floor}"), 0));
    let (random, area) = (&mut Random(4), Area::around([0.0; 2], 60.0));
    let (tops, mut on_floor) = (unedited.patch(area, 1.0).unwrap().heights, 0);
    for _ in 0..120 {
        let (at, radius) =
            ([(); 2].map(|()| random.between(-40.0, 40.0)), random.between(3.0, 20.0));
        let player = random.bits() as u32 % 3;
        let edit = match random.bits() % 6 {
            0 => Edit::Raise { at, radius, height: 20.0 },
            1 => Edit::Lower { at, radius, depth: 30.0 },
            2 => Edit::Flatten { at, radius, height: Some(-50.0), strength: 1.0 },
            3 => Edit::Smooth { at, radius, strength: 1.0 },
            _ => Edit::crater(at, radius),
        };
        world.apply_as(player, edit).unwrap();
        if random.one_in(3) {
            world.undo_as(random.bits() as u32 % 3).unwrap();
        }
        for (height, top) in world.patch(area, 1.0).unwrap().heights.into_iter().zip(&tops) {
            let floor = (top - 9.0).max(-6.0).min(*top);
            assert!(height > floor - 1e-4, "{height} under {floor}");
            on_floor += usize::from(height < floor + 0.002 && *top > floor);
        }
    }
    assert!(on_floor > 10_000);

    let world = crate::support::world(&format!("{PLAIN}{floor}"), 0);
    assert_eq!(quarry(&world, [0.0; 2], 9.0, -100.0).volume_removed, 600.0);
    assert_eq!(weight(&world, [4.0; 2], "coal"), 1.0);
    assert_eq!(quarry(&world, [0.0; 2], 9.0, -100.0), EditReport::default());
}

#[test]
fn a_deep_pit_in_each_country_is_bare_at_every_level_and_yields_ore() {
    for name in ["riverlands", "sierra", "badlands", "fjords"] {
        let mut recipe = Recipe::preset(name).unwrap();
        assert_eq!(Recipe::from_toml(&recipe.to_toml().unwrap()).unwrap(), recipe);
        (recipe.sites, recipe.road_network, recipe.caves) = (Vec::new(), None, None);
        let world = World::from_recipe(recipe).unwrap();
        let report = world.apply(Edit::Lower { at: [0.0; 2], radius: 90.0, depth: 200.0 }).unwrap();
        let ores = report.removed.iter().filter(|own| own.0.ends_with("_ore"));
        assert!(ores.count() >= 2 && share(&report, "rock") > 0.1, "{name}: {:?}", report.removed);
        let is_surface =
            |at: usize| ["grass", "dirt", "snow"].contains(&&*world.materials()[at].name);
        for step in [1.0, 4.0, 16.0] {
            let maps = world.splat_maps(Area::around([0.0; 2], 32.0), step).unwrap();
            for at in (0..world.materials().len()).filter(|&at| is_surface(at)) {
                assert!(maps.layers[at / 4].iter().all(|texel| texel[at % 4] == 0), "{name}");
            }
        }
    }
}

#[test]
fn without_an_underground_pits_look_as_before_and_yield_dirt_and_rock() {
    let world = world(PLAIN, 0);
    let report = quarry(&world, [0.0; 2], 300.0, -6.0);
    assert!((share(&report, "dirt") - 0.25).abs() < 0.01 && share(&report, "rock") > 0.74);
    assert_eq!(weight(&world, [9.0; 2], "grass"), 1.0);
    assert!(
        world.materials().len() == 4 && !world.recipe().to_toml().unwrap().contains("underground")
    );
    assert_eq!(
        world.apply(Edit::Raise { at: [0.0; 2], radius: 4.0, height: 1.0 }).unwrap().removed,
        []
    );
}

#[test]
fn a_world_with_no_materials_shows_its_underground_in_colour() {
    let world = world("biome = [{ noise = [] }]\n[underground]", 0);
    quarry(&world, [0.0; 2], 9.0, -20.0);
    let patch = world.patch(Area::new([4.0; 2], [24.0, 5.0]), 1.0).unwrap();
    let is_green = |at: usize| patch.colours[at][1] > patch.colours[at][0];
    assert!(
        !is_green(0)
            && is_green(20)
            && world.ground([4.0; 2]).unwrap().unwrap().materials.is_empty()
    );
}

#[test]
fn reports_do_not_depend_on_what_is_loaded() {
    let text = format!(
        "{}{}",
        crate::support::HILLS,
        "[[underground.soil]]\nthickness = 4\nbiomes = ['low']"
    );
    let ([cold, warm], random) = ([0, 2].map(|workers| world(&text, workers)), &mut Random(8));
    let (mut stream, _) = loaded(&warm, lod(&[], Some(300.0)), [0.0; 3]);
    for _ in 0..60 {
        let at = [(); 2].map(|()| random.between(-200.0, 200.0).round());
        let edit = Edit::Lower { at, radius: random.between(1.0, 40.0), depth: 9.0 };
        assert_eq!(cold.apply(&edit).unwrap(), warm.apply(&edit).unwrap());
        stream.load().for_each(drop);
    }
}

#[test]
fn mistakes_are_named_and_a_presets_strata_yield_to_own_lists() {
    for (keys, words) in [
        ("vein = [{ material = 'golf' }]", "did you mean `gold`?"),
        ("vein = [{ share = 0.1 }]", "must name a [[material]]"),
        ("vein = [{ material = 'gold', share = 0.9 }]", "from 0 to 0.5"),
        ("vein = [{ material = 'gold', length = 1 }]", "from 3 to 192"),
        ("stratum = [{ material = 'clay', depths = [9, 2] }]", "write [2, 9]"),
        ("stratum = [{ material = 'clay', thickness = nan }]", "`thickness` is NaN"),
        ("soil = [{ biomes = ['plane'] }]", "did you mean `plain`?"),
        ("floor_material = 'coal'", "there is no floor"),
        ("floor_depth = -1", "`floor_depth` is -1"),
    ] {
        let message =
            Recipe::from_toml(&format!("{PLAIN}[underground]\n{keys}")).unwrap_err().to_string();
        assert!(message.contains(words) && message.contains("line 10"), "{message}");
    }
    let own = "preset = 'sierra'\nsite = []\nmaterial = [{ name = 'grass' }, { name = 'road' }, { name = 'shale' }]";
    let underground = Recipe::from_toml(own).unwrap().underground.unwrap();
    assert!(underground.veins.is_empty() && underground.strata.len() == 1);
}
