//! Presets and recipes.

use terrane::side::{Edit, Recipe, Terrain};

fn small(preset: &str) -> Recipe {
    Recipe::from_toml(&format!("preset = '{preset}'\nsize = [610, 500]")).unwrap()
}

#[test]
fn generated_maps_differ_by_seed_and_start_at_rest_with_no_specks() {
    let mut hashes = Vec::new();
    for (preset, seed) in [("caves", 2), ("caves", 3), ("islands", 2), ("islands", 3)] {
        let mut recipe = small(preset);
        recipe.seed = seed;
        let mut terrain = Terrain::from_recipe(&recipe).unwrap();
        assert!(!hashes.contains(&terrain.hash()) && terrain.solid_count() > 20_000);
        hashes.push(terrain.hash());
        assert!(terrain.piece_sizes().iter().all(|&size| size >= recipe.smallest_feature.into()));
        assert_eq!(terrain.apply(Edit::Step { count: 5 }).unwrap().moved, 0, "{preset} {seed}");
    }
}

#[test]
fn a_recipe_of_one_line_or_one_pixel_works() {
    let flat = Terrain::from_recipe(&Recipe::from_toml("view = 'side'\nsize = [70, 100]").unwrap())
        .unwrap();
    assert_eq!(flat.solid_count(), 70 * 49);
    for preset in Recipe::preset_names() {
        let mut recipe = small(preset);
        recipe.size = [1, 1];
        assert_eq!(Terrain::from_recipe(&recipe).unwrap().size(), [1, 1]);
    }
}

#[test]
fn a_mistake_in_a_recipe_names_its_line_and_the_fix() {
    for (text, words) in [
        ("preset = 'caves'\nstrech = 2", "line 2: unknown key `strech`; did you mean `stretch`?"),
        (
            "preset = 'caves'\n[[vein]]\nmaterial = 'golf'",
            "line 3: there is no material `golf`; did you mean `gold`?",
        ),
        ("view = 'side'\nsize = [90000, 90000]", "line 2: 90000 × 90000 pixels are past the limit"),
        ("view = 'side'\n[settings]\npixels_per_unit = 0", "line 3: `pixels_per_unit` is 0"),
        ("view = 'side'\ngenerator = 9", "update Terrane"),
        ("preset = 'cave'", "did you mean `caves`?"),
        ("seed = 3", "not a side-view recipe"),
    ] {
        let error = Recipe::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
