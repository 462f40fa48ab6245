use toml::{Value, toml};

use super::*;

/// Opens `text` from a file, changes it, and writes it back.
fn rewritten(text: &str, change: impl FnOnce(&mut Table)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.toml");
    std::fs::write(&path, text).unwrap();
    let recipe = Recipe::from_file(&path).unwrap();
    let mut draft = Draft::new(&recipe, read_text(&path).ok(), Some(path.clone())).unwrap();
    change(&mut draft.table);
    let wanted = draft.accept().unwrap();
    draft.write(&path).unwrap();
    assert_eq!(Recipe::from_file(&path).unwrap(), wanted);
    std::fs::read_to_string(path).unwrap()
}

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.split_once("# ")).map(|(_, comment)| comment).collect()
}

const TWO_BIOMES: &str = r#"# My world.
SEED = 4 # Lucky.

# The low one.
[[biome]]
name = "fen"

[[biome.noise]]
amplitude = 3 # Nearly flat.

# The high one.
[[biome]]
name = "fell"
height = 90 # Above the fen.
"#;

fn biomes(table: &mut Table) -> &mut Vec<Value> {
    table["biome"].as_array_mut().unwrap()
}

#[test]
fn a_changed_value_is_the_only_change_to_the_text() {
    let text = rewritten(TWO_BIOMES, |table| {
        table["seed"] = 5.into();
        table["biome"][0]["noise"][0]["amplitude"] = 7.5.into();
    });
    assert_eq!(text, TWO_BIOMES.replace("= 4", "= 5").replace("= 3", "= 7.5"));
}

#[test]
fn every_preset_keeps_its_comments() {
    for name in Recipe::preset_names() {
        let preset = Recipe::preset_toml(name).unwrap();
        assert_eq!(rewritten(preset, |_| {}), preset);
        let text = rewritten(preset, |table| {
            biomes(table).push(toml! { name = "new" scatter = [{ prop = "rock" }] }.into());
            biomes(table)[0].as_table_mut().unwrap().insert("erosion".into(), 0.5.into());
        });
        assert_eq!(comments(&text), comments(preset), "{name}");
    }
}

#[test]
fn a_removed_biome_takes_only_its_own_comments() {
    let text = rewritten(TWO_BIOMES, |table| {
        biomes(table).remove(0);
        table["biome"][0]["height"] = 70.0.into();
    });
    assert_eq!(comments(&text), ["My world.", "Lucky.", "The high one.", "Above the fen."]);
}

#[test]
fn keys_that_come_from_a_preset_can_be_changed_and_removed() {
    let short = "# Mine.\npreset = \"highlands\"\nseed = 2 # Two.\n";
    let text = rewritten(short, |table| table["biome_map"]["wander"] = 0.25.into());
    assert_eq!(text, format!("{short}\n[biome_map]\nwander = 0.25\n"));
    let text =
        rewritten(short, |table| drop(table["biome_map"].as_table_mut().unwrap().remove("blend")));
    assert_eq!(comments(&text), ["Mine.", "Two."]);
    // With no ground of its own, a recipe starts from a preset that it does not name.
    let text = rewritten("seed = 2 # Two.\n", |table| drop(biomes(table).pop()));
    assert_eq!(comments(&text), ["Two."]);
}

#[test]
fn changes_made_to_the_file_meanwhile_stay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.toml");
    let recipe = Recipe::from_toml(TWO_BIOMES).unwrap();
    let mut draft = Draft::new(&recipe, Some(TWO_BIOMES.into()), Some(path.clone())).unwrap();
    std::fs::write(&path, TWO_BIOMES.replace("90", "95")).unwrap();
    draft.table["seed"] = 5.into();
    draft.write(&path).unwrap();
    assert_eq!(read_text(&path).unwrap(), TWO_BIOMES.replace("90", "95").replace("= 4", "= 5"));
}

#[test]
fn pictures_are_named_from_wherever_the_recipe_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let (text, inner) = ("[heightmap]\nfile = \"map.png\" # Mine.\n", folder.path().join("maps"));
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(inner.join("a.toml"), text).unwrap();
    let recipe = Recipe::from_file(inner.join("a.toml")).unwrap();
    let mut draft = Draft::new(&recipe, Some(text.into()), Some(inner.join("a.toml"))).unwrap();
    draft.write(&folder.path().join("b.toml")).unwrap();
    assert_eq!(Recipe::from_file(folder.path().join("b.toml")).unwrap(), recipe);
    assert_eq!(comments(draft.text()), ["Mine."]);
}

#[test]
fn a_value_out_of_range_is_explained_and_not_written() {
    let mut draft = Draft::new(&Recipe::from_toml(TWO_BIOMES).unwrap(), None, None).unwrap();
    draft.table["biome"][0]["noise"][0]["octaves"] = 99.into();
    assert!(draft.accept().is_none());
    let problem = draft.problem.clone().unwrap();
    assert!(problem.contains("octaves") && !problem.contains("line"), "{problem}");
    let folder = tempfile::tempdir().unwrap();
    assert!(draft.write(&folder.path().join("a.toml")).is_err());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
