//! `terrane edit`, and saves under kills, full disks and other writers.

use std::process::Stdio;
use std::time::Duration;

use crate::building::{assert_one_sheet, ground_triangles};
use crate::support::Folder;

const FLAT: &str = "size = [300, 200]\n[[biome]]\nheight = 10\nnoise = []";

fn height(folder: &Folder, world: &str, at: &str) -> Option<f64> {
    folder.json(&format!("sample {world} --at {at}"))["points"][0]["height"].as_f64()
}

fn flat_save() -> Folder {
    let folder = Folder::new();
    folder.write("flat.toml", FLAT);
    folder.json("edit flat.toml -o a.terrane --crater 20,20,10");
    std::fs::remove_file(folder.path("flat.toml")).unwrap();
    folder
}

#[test]
fn a_save_is_changed_in_place_unless_another_is_named() {
    let folder = flat_save();
    assert_eq!(folder.json("edit a.terrane --crater 64,64,5 --crater 64,64,5")["edits"], 2);
    let before = folder.read("a.terrane");
    folder.json("edit a.terrane -o b.terrane --crater 200,100,20");
    assert!(folder.read("a.terrane") == before);
    let heights =
        |world| ["20,20", "64,64", "200,100"].map(|at| height(&folder, world, at).unwrap());
    assert_eq!([heights("a.terrane"), heights("b.terrane")], [[6.0, 6.0, 10.0], [6.0, 6.0, 2.0]]);

    folder.json("build b.terrane -o out --picture-size 32 --detail 0.2");
    let triangles = ground_triangles(&folder.read("out/terrain.glb"));
    assert_one_sheet(&triangles, [0.0, 0.0, 300.0, 200.0]);
    assert!(triangles.iter().flatten().any(|[position, _]| *position == [200.0, 2.0, 100.0]));
}

#[test]
fn info_lists_the_edited_areas() {
    let (folder, areas) = (flat_save(), serde_json::json!([[0.0, 0.0, 64.0, 64.0]]));
    assert_eq!(folder.json("info a.terrane")["edited_areas"], areas);
}

#[test]
fn a_list_of_edits_is_applied_whole_or_not_at_all() {
    let folder = flat_save();
    image::GrayImage::from_pixel(600, 300, [255].into()).save(folder.path("block.png")).unwrap();
    let list = [
        r#"{"stamp": {"at": [200, 100], "size": 40, "height": 3, "picture": "block.png"}}"#,
        "",
        r#"{"cut_hole": {"at": [128, 128], "radius": 100}}"#,
        r#"{"close_hole": {"at": [200, 100], "radius": 30}}"#,
        r#"{"add_prop": {"kind": "rock", "at": [290, 10]}}"#,
    ];
    let before = folder.read("a.terrane");
    for (bad, words) in [
        (r#"{"crater": {"at": [1, 1], "radius": -1}}"#, "line 6"),
        (r#"{"drill": {}}"#, "line 6: unknown variant"),
    ] {
        folder.write("list.jsonl", format!("{}\n{bad}", list.join("\n")));
        folder.fails("edit a.terrane --edits list.jsonl", 1, words);
    }
    folder.fails("edit a.terrane --crater 1,1,nan", 1, "radius");
    folder.fails("edit a.terrane --crater 1,1,1e9", 1, "limit");
    folder.fails("edit a.terrane --crater 1,1,1 --seed 9", 1, "seed");
    folder.fails("edit highlands --crater 1,1,1", 1, "-o");
    folder.fails("edit a.terrane --crater 1,1,1 -o block.png", 1, "not a Terrane save");
    assert!(folder.read("a.terrane") == before);

    folder.write("list.jsonl", format!("\u{feff}{}", list.join("\r\n")));
    let report = folder.json("edit a.terrane --edits list.jsonl");
    assert_eq!(
        ["210,100", "200,115", "128,128"].map(|at| height(&folder, "a.terrane", at)),
        [Some(13.0), Some(10.0), None]
    );
    folder.json("build a.terrane -o out --picture-size 32");
    let props = String::from_utf8(folder.read("out/props.csv")).unwrap();
    assert!(props.contains(report["props_added"][0].as_str().unwrap()));
}

#[test]
fn a_kill_at_any_moment_leaves_the_save_before_or_after() {
    let folder = flat_save();
    let line = "edit a.terrane --crater 100,100,90 --crater 200,100,90";
    let started = std::time::Instant::now();
    folder.json(line);
    let (usual, mut depth) = (started.elapsed(), height(&folder, "a.terrane", "100,100").unwrap());
    for attempt in 0..24 {
        let mut child = folder.command(line).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(usual.min(Duration::from_millis(200)) * (8 + attempt) / 28);
        child.kill().unwrap();
        let acknowledged = child.wait().unwrap().success();
        let points = &folder.json("sample a.terrane --at 100,100 --at 200,100")["points"];
        let now = points[0]["height"].as_f64().unwrap();
        assert_eq!(points[1]["height"], now, "one crater without the other");
        assert!(now < depth - 30.0 || (now == depth && !acknowledged));
        depth = now;
    }
}

#[test]
fn writers_that_race_all_get_their_edits_in() {
    let folder = flat_save();
    let start = |x| {
        folder
            .command(&format!("edit a.terrane --crater {x},150,5"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut writer in [20, 35, 50, 65, 80].map(start) {
        assert!(writer.wait().unwrap().success());
    }
    assert_eq!(
        [20, 35, 50, 65, 80].map(|x| height(&folder, "a.terrane", &format!("{x},150"))),
        [Some(8.0); 5]
    );
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_and_keeps_the_save() {
    let folder = flat_save();
    let script =
        r#"trap '' XFSZ; ulimit -f 100; exec "$0" edit a.terrane --crater 150,100,120 "$@""#;
    for more in [&[][..], &["-o", "b.terrane"]] {
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .current_dir(folder.path(""))
            .args(["-c", script, env!("CARGO_BIN_EXE_terrane")])
            .args(more)
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains("disk"),
            "{output:?}"
        );
        assert_eq!(
            ["20,20", "150,100"].map(|at| height(&folder, "a.terrane", at)),
            [Some(6.0), Some(10.0)]
        );
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_second_flight_over_kept_ground_computes_none_of_it() {
    let (folder, flight) = (
        Folder::new(),
        "--distance 300 --speed 900 --no-wait --detail 0.3 --view-range 300 --prop-detail 0",
    );
    let first = folder.json(&format!("fly highlands {flight} --keep-explored a.terrane"));
    let second = folder.json(&format!("fly a.terrane {flight}"));
    assert!(first["tiles_computed"].as_u64().unwrap() > 20);
    assert_eq!(
        [&second["tiles_computed"], &second["tiles_recalled"]],
        [&0.into(), &second["chunks_built"]]
    );
}

#[test]
fn no_command_writes_over_a_save_by_accident() {
    let folder = flat_save();
    folder.json("carve caves --size 100,80 -o side.terrane");
    let before = ["a.terrane", "side.terrane"].map(|name| folder.read(name));
    folder.fails("fly highlands --distance 1 --keep-explored a.terrane", 1, "already exists");
    folder.fails("edit a.terrane -o side.terrane --crater 1,1,4", 1, "`side` save");
    folder.fails("edit a.terrane -o new.png --crater 1,1,4", 1, ".terrane");
    assert!(["a.terrane", "side.terrane"].map(|name| folder.read(name)) == before);

    folder.write("all.jsonl", r#"{"cut_hole": {"at": [150, 100], "radius": 200}}"#);
    folder.json("edit a.terrane -o new/folder/b.terrane --edits all.jsonl");
    folder.fails("build new/folder/b.terrane -o out --picture-size 32", 1, "cut away");
}
