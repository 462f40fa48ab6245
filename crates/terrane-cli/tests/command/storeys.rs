//! `path` among structures, links, doors and costs.

use serde_json::{Value, json};

use crate::structures::{flat_with, list, vector};
use crate::support::Folder;

/// From the middle of its base.
fn block(position: [f64; 3], size: [f64; 3]) -> Value {
    json!({ "add_structure": { "model": "box", "position": position, "scale": size } })
}

fn path(folder: &Folder, flags: &str) -> Value {
    folder.json(&format!("path a.terrane {flags}"))["paths"][0].take()
}

fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 0.02 * expected, "{found} for {expected}");
}

/// A deck of 10 m square around 50, 50, with its top 3 m over the ground.
fn deck() -> Value {
    block([50.0, 12.8, 50.0], [10.0, 0.2, 10.0])
}

#[test]
fn a_height_chooses_the_storey_and_a_link_joins_them() {
    let jump = json!({ "add_link": { "from": [54, 13, 50], "to": [58, 10, 50], "kind": "jump" } });
    let (folder, report) = flat_with(&[deck(), jump]);
    folder.write("asked.csv", "From X;From Y;From Z;To X;To Y;To Z\n50;13,1;50;70;10;50\n50;;50;70;;50\n70;10;50;50;13;50\n");
    let paths = folder.json("path a.terrane --queries asked.csv")["paths"].take();
    assert_eq!([0, 1, 2].map(|at| &paths[at]["status"]), ["found", "found", "unreachable"]);
    assert_eq!(paths[0], path(&folder, "--from 50,13.1,50 --to 70,10,50"));
    assert_eq!(
        [&paths[0]["from"], &paths[1]["from"]],
        [&json!([50.0, 13.1, 50.0]), &json!([50.0, 50.0])]
    );
    let link =
        json!({ "id": report["markers_added"][0], "kind": "jump", "corner": 1, "reversed": false });
    assert_eq!([&paths[0]["links"], &paths[1]["links"]], [&json!([link]), &json!([])]);
    // The jump is 4 m across and 3 m down.
    assert_near(&paths[0]["cost"], 4.0 + 5.0 + 12.0);
    assert_near(&paths[0]["points"][0][1], 13.0);
    assert_near(&paths[1]["points"][0][1], 10.0);
    folder.fails("path a.terrane --from 1,2,3,4 --to 1,2", 2, "2 or 3 numbers");

    folder.json("build a.terrane -o out --viewer 50,50 --picture-size 16");
    let obj = terrane::Model::from_file(folder.path("out/navmesh.obj")).unwrap();
    let mut areas = [0.0; 2];
    for corners in obj.triangles() {
        let [a, b, c] = corners.map(|at| glam::Vec3::from(obj.vertices()[at as usize]));
        areas[usize::from(a.y > 12.0)] += (b - a).cross(c - a).y / 2.0;
    }
    // All the ground is there, under the deck too, and the deck less a radius at each edge.
    assert!(areas[0] > 177.0 * 177.0 && (areas[1] - 9.2 * 9.2).abs() < 2.0, "{areas:?}");
}

#[test]
fn the_walkers_height_and_step_decide_where_it_goes() {
    let (folder, _) = flat_with(&[deck(), block([100.0, 10.0, 50.0], [10.0, 0.7, 10.0])]);
    let under =
        |flags: &str| path(&folder, &format!("--from 40,50 --to 60,50 --radius 0.1 {flags}"));
    assert_near(&under("--height 2.5")["length"], 20.0);
    assert_near(&under("--height 3")["length"], 10.0 + 2.0 * 5.1_f64.hypot(5.0));
    assert_near(&under("--height 0.4")["length"], 20.0);
    let onto = |flags: &str| path(&folder, &format!("--from 90,50 --to 100,10.7,50 {flags}"));
    assert_eq!([&onto("")["status"], &onto("--step 0.8")["status"]], ["unreachable", "found"]);
    for command in [
        "path a.terrane --from 1,1 --to 2,2",
        "build a.terrane -o out",
        "agents a.terrane",
        "export a.terrane -o out --to obj",
    ] {
        folder.fails(&format!("{command} --height 1 --step 0.6"), 1, "at most half the height");
    }
}

#[test]
fn a_door_is_passed_by_its_groups() {
    let door = json!({ "position": [100, 10, 50], "size": [210, 3, 1], "open_to": [2], "id": 1 });
    let (folder, _) = flat_with(&[json!({ "add_door": door })]);
    let status =
        |flags: &str| path(&folder, &format!("--from 30,40 --to 30,60 {flags}"))["status"].take();
    assert_eq!(["", "--groups 2", "--groups 3,2"].map(status), ["unreachable", "found", "found"]);
    let edits = [json!({ "set_open": { "marker": "1", "open_to": true } })];
    folder.json(&format!("edit a.terrane {}", list(&folder, &edits)));
    assert_eq!(status(""), "found");
    folder.fails("path a.terrane --from 1,1 --to 2,2 --groups 33", 2, "use 1 to 32");
}

#[test]
fn an_end_in_a_structure_says_so() {
    let mut wall = block([50.0, 10.0, 50.0], [10.0, 3.0, 10.0]);
    (wall["add_structure"]["walkable"], wall["add_structure"]["id"]) = (false.into(), 4.into());
    let (folder, _) = flat_with(&[wall]);
    let reason = "the goal is in or on the structure 4 (box), with no room to stand";
    assert_eq!(path(&folder, "--from 10,10 --to 50,50")["reason"], reason);
    let beside = path(&folder, "--from 55.1,50 --to 10,10 --snap 0");
    assert_eq!(beside["reason"], "the start is too near the structure 4 (box), or a prop");
}

#[test]
fn costs_are_named_by_biome_and_zone() {
    let points = [[40, 20], [60, 20], [60, 80], [40, 80]];
    let (folder, _) = flat_with(&[json!({ "add_zone": { "name": "bog", "points": points } })]);
    let trip = "--from 10,50 --to 90,50 --radius 0";
    let cost = |flags: &str| path(&folder, &format!("{trip} {flags}"))["cost"].take();
    assert_near(&cost(""), 80.0);
    assert_near(&cost("--cost plain=2"), 160.0);
    assert_near(&cost("--cost bog=1.5 --cost biome:plain=2,slope:10=9"), 180.0);
    assert_near(&cost("--cost zone:bog=inf"), 20.0 + 60.0 * 2.0_f64.sqrt());
    let inside = path(&folder, "--from 10,50 --to 50,50 --cost bog=inf");
    assert_eq!(inside["reason"], "the goal is on ground whose cost is infinite");
    for (flag, status, words) in [
        ("plian=2", 1, "did you mean `plain`?"),
        ("zone:plain=2", 1, "there is no zone `plain`"),
        ("road=0", 1, "use 0.01 to 1000"),
        ("road=nan", 1, "use 0.01 to 1000"),
        ("road", 2, "road=0.3"),
    ] {
        folder.fails(&format!("path a.terrane {trip} --cost {flag}"), status, words);
    }
}

#[test]
fn a_cheap_road_is_followed_even_where_a_material_has_its_name() {
    let folder = Folder::new();
    let ground = "size = [200, 200]\nscatter = []\n[[biome]]\nheight = 10\nnoise = []\n";
    let road = "[[road]]\npoints = [[20, 100], [100, 160], [180, 100]]\nwidth = 4\n";
    let materials =
        "[[material]]\nname = 'turf'\n[[material]]\nname = 'road'\nheights = [500, 600]\n";
    folder.write("a.toml", [ground, road, materials].concat());
    let trip = |flags: &str| {
        folder.json(&format!("path a.toml --from 20,100 --to 180,100 {flags}"))["paths"][0].take()
    };
    let reach = |path: Value| {
        path["points"].as_array().unwrap().iter().map(|own| vector(own).z).fold(0.0, f64::max)
    };
    assert!(reach(trip("--cost road=0.3")) > 140.0);
    assert!(reach(trip("--cost material:road=0.3")) < 101.0);
    assert!(trip("--cost turf=1.1")["cost"].as_f64().unwrap() > 170.0);
}

#[test]
#[ignore = "needs ../shared/data"]
fn recasts_test_level_gives_detours_answers() {
    let folder = Folder::new();
    ["obj", "csv"]
        .iter()
        .for_each(|ending| folder.borrow(&format!("structures/nav_test.{ending}")));
    folder.write("low.toml", "scatter = []\n[[biome]]\nheight = -50\nnoise = []");
    let level = json!({ "add_structure": { "model": "nav_test.obj", "position": [0, 0, 0] } });
    folder.json(&format!("edit low.toml -o a.terrane {}", list(&folder, &[level])));
    let walker = "--radius 0.4 --height 1.8 --step 0.5 --max-slope 45";
    let paths =
        folder.json(&format!("path a.terrane --queries nav_test.csv {walker}"))["paths"].take();
    let table = String::from_utf8(folder.read("nav_test.csv")).unwrap();
    let (rows, mut wrong) = (Vec::from_iter(table.lines().skip(1)), Vec::new());
    for (row, path) in rows.iter().zip(paths.as_array().unwrap()) {
        let [.., reachable, least, most] = Vec::from_iter(row.split(','))[..] else {
            panic!("{row}")
        };
        let (status, length) = (&path["status"], path["length"].as_f64().unwrap());
        let agrees = match reachable {
            "1" => {
                status == "found"
                    && (least.parse().unwrap()..=most.parse().unwrap()).contains(&length)
            }
            _ => status == "unreachable",
        };
        wrong.extend((!agrees).then(|| format!("{row}: {status}, {length:.2} m")));
    }
    assert_eq!(paths.as_array().unwrap().len(), rows.len());
    assert!(wrong.is_empty(), "{} of {} differ:\n{}", wrong.len(), rows.len(), wrong.join("\n"));
}
