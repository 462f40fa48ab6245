//! Reading recipes, and what a designer is told when one is wrong.

use terrane::{ErrorKind, Recipe, World};

#[test]
fn three_lines_give_highlands_with_another_seed() {
    let mut expected = Recipe::preset("highlands").unwrap();
    expected.seed = 7;
    assert_eq!(Recipe::from_toml("format = 1\ngenerator = 1\nseed = 7").unwrap(), expected);
    assert_eq!((expected.spacing, expected.size, expected.biomes.len()), (1.0, None, 4));
}

#[test]
fn keys_override_a_preset_one_by_one() {
    let mut expected = Recipe::preset("highlands").unwrap();
    expected.biome_map.wander = 0.1;
    assert_eq!(
        Recipe::from_toml("preset = 'highlands'\n[biome_map]\nwander = 0.1").unwrap(),
        expected
    );
}

#[test]
fn a_recipe_survives_being_written() {
    let mut plain = Recipe::default();
    plain.seed = u64::MAX;
    for recipe in
        Recipe::preset_names().into_iter().map(|name| Recipe::preset(name).unwrap()).chain([plain])
    {
        assert_eq!(Recipe::from_toml(&recipe.to_toml().unwrap()).unwrap(), recipe);
    }
}

#[test]
fn mistakes_are_reported_with_their_line_and_a_mend() {
    for (text, line, hint) in [
        ("seed = 1\nspaceing = 2", 2, "did you mean `spacing`?"),
        ("[[biome]]\nname = 'a'\ncolor = '#fff'", 3, "did you mean `colour`?"),
        ("[[biomes]]", 1, "did you mean `biome`?"),
        ("[[noise]]\n\nzzz = 1", 3, "use one of: kind, fractal"),
        ("[[noise]]\nfractal = 'rigid'", 2, "did you mean `ridged`?"),
        ("\npreset = 'higlands'", 2, "did you mean `highlands`?"),
        ("\nspacing = '2 m'", 2, "must be a number"),
        ("seed = -4", 1, "a whole number that is not negative"),
        ("[[noise]]\noctaves = 2.5", 2, "a whole number"),
        ("[biome]\nname = 'a'", 1, "double brackets"),
        ("size = [100]", 1, "two numbers"),
        ("[[biome]]\ncolour = 'green'", 2, "such as \"#74924a\""),
        ("spacing = nan", 1, "from 0.01 to 10000"),
        (
            "[[biome]]\nname = 'a'\n[[biome]]\nname = 'b'\n[[biome.noise]]\noctaves = 99",
            6,
            "from 1 to 16",
        ),
        ("[[biome]]\nname = 'a'\n[[biome]]\nname = 'a'", 4, "two biomes are named `a`"),
        ("[[biome]]\ncliff_slopes = [50, 20]", 2, "write [20, 50]"),
        ("shiny = true\ngenerator = 3", 2, "update Terrane"),
        ("seed = 1\nseed = 2", 2, "duplicate"),
    ] {
        let error = Recipe::from_toml(text).unwrap_err();
        let message = error.to_string();
        assert!(
            message.starts_with(&format!("line {line}: ")) && message.contains(hint),
            "{text:?}: {message}"
        );
        assert_eq!(error.kind(), ErrorKind::Recipe);
    }
}

#[test]
fn a_recipe_made_in_code_is_checked_too() {
    let mut recipe = Recipe::preset("highlands").unwrap();
    recipe.biomes[2].share = f64::NAN;
    assert!(
        World::from_recipe(recipe).unwrap_err().to_string().contains("biome.2: `share` is NaN")
    );
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let (folder, text) = (tempfile::tempdir().unwrap(), Recipe::preset_toml("highlands").unwrap());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    // `echo >> file` appends one byte.
    for bytes in [[&wide[..], b"\n"].concat(), wide, windows.into_bytes()] {
        let path = folder.path().join("WORLD.TOML");
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(World::open(&path).unwrap().recipe(), &Recipe::preset("highlands").unwrap());
    }
}

#[test]
fn a_recipe_in_other_letter_case_or_under_another_extension_reads_the_same() {
    let clean = "seed = 3\n[[biome]]\nname = 'Moor'\n[[biome.noise]]\nfractal = 'ridged'\n";
    let loud = "SEED = 3\r\r[[Biome]]\rName = 'Moor'\r[[Biome.Noise]]\rFractal = 'RIDGED'\r";
    assert_eq!(Recipe::from_toml(loud), Recipe::from_toml(clean));
    assert!(Recipe::from_toml("Seed = 3\nseed = 4").is_err());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("moor.toml.txt");
    std::fs::write(&path, clean).unwrap();
    assert_eq!(terrane::World::open(path).unwrap().recipe(), &Recipe::from_toml(clean).unwrap());
}

#[test]
fn the_manuals_recipes_and_edits_are_read() {
    let mut count = 0;
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let parts = ["guide", "engines", "reference"].map(|part| docs.join(part));
    for page in parts.iter().flat_map(|part| std::fs::read_dir(part).unwrap()) {
        let text = std::fs::read_to_string(page.unwrap().path()).unwrap_or_default();
        for (language, block) in
            text.split("```").skip(1).step_by(2).flat_map(|block| block.split_once('\n'))
        {
            match language {
                "toml" if !block.contains("bevy_terrane") => {
                    drop(Recipe::from_toml(block).expect(block))
                }
                "json" => drop(serde_json::from_str::<terrane::side::Edit>(block).expect(block)),
                _ => continue,
            }
            count += 1;
        }
    }
    assert!(count >= 9);
}
