//! Curves, continents, falloffs, terraces, dunes, climate, and the presets that use them.

use terrane::{Area, Patch, Recipe, World};

use crate::support::world;

const HILLS: &str = "spacing = 2\nnoise = [{ wavelength = 700, amplitude = 100, octaves = 2 }]\n";

fn around(text: &str, reach: f64, step: f64) -> Patch {
    world(text, 1).patch(Area::around([0.0; 2], reach), step).unwrap()
}

fn share<T>(values: &[T], holds: impl Fn(&T) -> bool) -> f64 {
    values.iter().filter(|value| holds(value)).count() as f64 / values.len() as f64
}

#[test]
fn the_curve_passes_through_its_points_and_never_falls() {
    let curve = "curve = [[-50, -10], [0, 0], [20, 0], [60, 200]]\n";
    for [old, new] in [[-100.0, -20.0], [-50.0, -10.0], [10.0, 0.0], [60.0, 200.0], [70.0, 250.0]] {
        let world = world(&format!("{curve}biome = [{{ height = {old}, noise = [] }}]"), 0);
        assert!((world.height([0.0; 2]).unwrap().unwrap() - new).abs() < 1e-3);
    }
    let [before, after] =
        ["", curve].map(|curve| around(&format!("{curve}{HILLS}"), 900.0, 30.0).heights);
    let mut pairs: Vec<_> = before.into_iter().zip(after).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!(pairs.windows(2).all(|two| two[1].1 > two[0].1 - 1e-3));
    assert!(Recipe::from_toml("curve = [[0, 9], [5, 0]]").is_err());
}

#[test]
fn continents_have_their_share_of_land() {
    for land in [0.2, 0.5, 0.75] {
        let patch = around(
            &format!("noise = []\n[continents]\nsize = 900\nland = {land}"),
            15_000.0,
            200.0,
        );
        let found = share(&patch.heights, |&height| height > 0.0);
        assert!((found - land).abs() < 0.05, "{found} for {land}");
    }
}

#[test]
fn a_falloff_leaves_one_island() {
    let falloff = "[[falloff]]\ndistances = [400, 900]\nheight = -50\nrelief = 0\nwander = 0";
    let (island, hills) = (world(&format!("{HILLS}{falloff}"), 0), world(HILLS, 0));
    assert_eq!(island.height([200.0, -300.0]), hills.height([200.0, -300.0]));
    for far in [[700.0, 700.0], [-1e9, 1e9]] {
        assert!((island.height(far).unwrap().unwrap() + 50.0).abs() < 1e-4);
    }
}

#[test]
fn terraces_turn_a_slope_into_benches_and_cliffs() {
    let [before, after] = ["", "[terraces]\nstep = 15\nvariety = 0\nstrength = 1"]
        .map(|terraces| around(&format!("{HILLS}{terraces}"), 300.0, 2.0));
    let [flat, sheer] = [|n: &[f32; 3]| n[1] > 0.997, |n: &[f32; 3]| n[1] < 0.6];
    assert!(share(&after.normals, flat) > 2.0 * share(&before.normals, flat));
    assert!(share(&after.normals, sheer) > 0.02 && share(&before.normals, sheer) == 0.0);
}

#[test]
fn dunes_have_their_slip_faces_downwind() {
    // Towards the east, and towards the north.
    for (wind, axis, sign) in [(90, 0, 1.0), (0, 2, -1.0)] {
        let patch = around(&format!("noise = []\n[[dunes]]\nwind = {wind}"), 1000.0, 6.0);
        let [lee, back] =
            [sign, -sign].map(|sign| share(&patch.normals, |normal| sign * normal[axis] > 0.3));
        assert!(lee > 0.05 && lee > 4.0 * back, "{lee} and {back}");
        assert!(patch.heights.iter().all(|height| (0.0..=22.0).contains(height)));
    }
}

#[test]
fn a_biome_that_another_hides_gets_a_warning_whose_remedy_works() {
    let text = "biome_map = { size = 300 }\nbiome = [{ name = 'desert', moisture = [0, 0.5] }, { name = 'plain' }]";
    let warnings = |text: &str| {
        terrane::World::from_recipe(terrane::Recipe::from_toml(text).unwrap())
            .unwrap()
            .warnings()
            .concat()
    };
    let has_desert = |text: &str| around(text, 6000.0, 300.0).biomes.contains(&0);
    assert!(
        warnings(text).contains("(`desert`)")
            && warnings(text).contains("`temperature = [0, 1]` to `plain`")
    );
    assert!(!has_desert(text));
    let mended = text.replace("'plain'", "'plain', temperature = [0, 1]");
    assert!(has_desert(&mended) && warnings(&mended).is_empty());
    for name in terrane::Recipe::preset_names() {
        let recipe = terrane::Recipe::preset(name).unwrap();
        if recipe.generator > 1 {
            continue;
        }
        let ranged = recipe
            .biomes
            .iter()
            .filter(|own| own.temperature.or(own.moisture).or(own.altitude).is_some());
        assert!([0, recipe.biomes.len()].contains(&ranged.count()), "{name}");
    }
}

#[test]
fn climate_keeps_snow_from_the_desert_and_on_the_heights() {
    let text = "noise = [{ wavelength = 9000, amplitude = 500, octaves = 1 }]
        biome_map = { size = 300, climate_size = 4000, cooling = 0.3 }
        biome = [
            { name = 'desert', temperature = [0.7, 1], moisture = [0, 0.5], noise = [] },
            { name = 'grass', temperature = [0.3, 0.7], noise = [] },
            { name = 'jungle', temperature = [0.7, 1], moisture = [0.5, 1], noise = [] },
            { name = 'marsh', altitude = [-9000, -250], share = 1000, noise = [] },
            { name = 'snow', temperature = [0, 0.3], noise = [] },
        ]";
    let patch = around(text, 12_000.0, 150.0);
    let heights = |biome: u16| -> Vec<f32> {
        patch
            .biomes
            .iter()
            .zip(&patch.heights)
            .filter(|own| *own.0 == biome)
            .map(|own| *own.1)
            .collect()
    };
    assert!((0..5).all(|biome| heights(biome).len() > 300));
    for row in patch.biomes.chunks(patch.size[0]) {
        assert!(!row.windows(2).any(|two| matches!(two, [0 | 2, 4] | [4, 0 | 2])));
    }
    assert!(heights(3).iter().all(|&height| height < -190.0));
    let mean = |biome| heights(biome).iter().sum::<f32>() / heights(biome).len() as f32;
    assert!(mean(4) > mean(0) + 20.0);
}

#[test]
fn every_preset_starts_on_dry_ground_with_food_nearby() {
    for (name, seed) in Recipe::preset_names().into_iter().flat_map(|name| [(name, 1), (name, 77)])
    {
        let mut recipe = Recipe::preset(name).unwrap();
        recipe.seed = seed;
        let world = World::from_recipe(recipe).unwrap();
        let start = world.start().unwrap();
        let ground = world.ground(start).unwrap().unwrap();
        assert!(ground.slope() < 20.0 && ground.water_depth == 0.0, "{name} {seed}");
        assert!(
            world.nearest_prop(start, 100.0, Some("grass")).unwrap().is_some(),
            "{name} {seed}"
        );
        if name == "valley" {
            assert!(world.lake_count() > 0 && world.rivers().len() > 5, "{seed}");
            let depths = world
                .roads()
                .remove(0)
                .into_iter()
                .step_by(3)
                .map(|[x, _, z]| world.water_depth([x, z]).unwrap());
            assert!(depths.fold(0.0, f64::max) < 0.5, "{seed}");
        }
    }
}
