//! `new`, `info`, `sample` and `fly`, and what holds for every command.

use serde_json::json;

use crate::support::Folder;

#[test]
fn a_new_recipe_is_its_preset_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.json("new my.toml");
    let query = |world: &str| folder.json(&format!("sample {world} --at -5,-3 --at 4000.5,1e9"));
    assert_eq!(query("my.toml"), query("highlands"));
    assert_ne!(query("my.toml --seed 2"), query("highlands"));
    folder.write("my.toml", "seed = 5");
    folder.fails("new my.toml", 1, "already exists");
    assert_eq!(folder.read("my.toml"), b"seed = 5");
    assert_eq!(folder.json("info my.toml")["seed"], 5);
}

#[test]
fn a_table_of_points_answers_as_flags_do_on_any_simd_level() {
    let folder = Folder::new();
    folder.write("points.csv", "z,x\n2,-1.5\n-700,9000\n");
    let answer = folder.json("sample highlands --points points.csv --simd scalar --threads 1");
    assert_eq!(answer, folder.json("sample highlands --at -1.5,2 --at 9000,-700"));
    let weights = answer["points"][1]["biomes"].as_object().unwrap().values();
    assert!((weights.map(|weight| weight.as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 1e-5);
}

#[test]
fn there_is_no_ground_outside_a_bounded_world() {
    let folder = Folder::new();
    folder.write("flat.toml", "size = [30, 20]\n[[biome]]\nheight = 4\nnoise = []");
    let points = &folder.json("sample flat.toml --at 30,20 --at 31,0")["points"];
    assert_eq!(
        [&points[0]["height"], &points[0]["normal"]],
        [&json!(4.0), &json!([0.0, 1.0, 0.0])]
    );
    assert!(points[1]["height"].is_null());
    assert_eq!(folder.json("info flat.toml")["size"], json!([30.0, 20.0]));
}

#[test]
fn a_flight_that_rebounds_finds_its_chunks_in_the_cache() {
    let folder = Folder::new();
    folder.write("small.toml", "size = [900, 100]\n[[noise]]");
    let flight = folder.json("fly small.toml --distance 2000 --speed 900 --no-wait");
    let [p50, p99, max] =
        ["p50", "p99", "max"].map(|key| flight["update_ms"][key].as_f64().unwrap());
    assert!(0.0 < p50 && p50 <= p99 && p99 <= max);
    // The whole quadtree has 30 + 8 + 4 + 2 + 1 nodes.
    assert!((30..=45).contains(&flight["chunks_built"].as_u64().unwrap()), "{flight}");
    assert!(
        flight["cache_hits"].as_u64().unwrap() > 10
            && flight["peak_bytes"].as_u64().unwrap() > 1 << 20
    );
}

#[test]
fn bad_input_is_status_1_and_bad_usage_status_2() {
    let folder = Folder::new();
    folder.write("typo.toml", "\nsead = 1");
    folder.write("junk.png", "not a picture");
    folder.write("points.csv", "x,z\n1,2\n3,nan\n");
    for (line, status, words) in [
        ("info hihglands", 1, "did you mean `highlands`?"),
        ("info missing.toml", 1, "missing.toml"),
        ("info typo.toml --json", 1, "typo.toml: line 2"),
        ("info junk.png", 1, "junk.png"),
        ("info highlands --spacing 0", 1, "`spacing` is 0"),
        ("info highlands --threads 99999", 1, "limit"),
        ("sample highlands --at inf,0", 1, "not finite"),
        ("sample highlands --at 0,-1e11", 1, "limit"),
        ("sample highlands --points points.csv", 1, "points.csv: line 3"),
        ("build highlands -o out --viewer nan,0", 1, "not finite"),
        ("build highlands -o out --detail 500", 1, "limit"),
        ("build highlands -o junk.png", 1, "junk.png"),
        ("fly highlands --speed 0", 1, "--speed"),
        ("fly highlands --distance 1e18", 1, "limit"),
        ("sample highlands", 2, "--at"),
        ("sample highlands --at 1,2,3", 2, "2 numbers"),
        ("info highlands --simd mmx", 2, "avx2"),
    ] {
        folder.fails(line, status, words);
    }
}

#[test]
fn completions_know_every_flag_and_schemas_every_key() {
    let folder = Folder::new();
    for shell in ["bash", "fish", "powershell", "zsh"] {
        let script = folder.json(&format!("completions {shell}"))["script"].to_string();
        assert!(script.contains("carve") && script.contains("lod-distances"), "{shell}");
    }
    let schema = folder.json("schema");
    assert_eq!(schema["properties"]["preset"]["enum"][0], "highlands");
    assert_eq!(schema["definitions"]["NoiseLayer"]["properties"]["octaves"]["default"], 8);
    assert!(folder.json("schema --side")["properties"]["stratum"].is_object());
}
