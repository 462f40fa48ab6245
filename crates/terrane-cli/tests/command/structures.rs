//! Structures, markers and data in `edit`, `features` and `info`, and in what is exported and drawn.

use glam::{DMat4, DQuat, DVec3, Mat4, Vec3};
use serde_json::{Value, json};
use terrane::Model;

use crate::mesh_files::ELL;
use crate::support::Folder;

/// A folder with `a.terrane`: ground at a height of 10 m, and these edits. Also `edit`'s report.
pub fn flat_with(edits: &[Value]) -> (Folder, Value) {
    let folder = Folder::new();
    folder.write(
        "flat.toml",
        "size = [200, 200]\nscatter = []\n[[biome]]\nname = 'plain'\nheight = 10\nnoise = []",
    );
    folder.write("ell.obj", ELL);
    folder.write("ell.mtl", "newmtl roof\nKd 1 0 0\nnewmtl wall\nKd 0 0 1");
    let report = folder.json(&format!("edit flat.toml -o a.terrane {}", list(&folder, edits)));
    (folder, report)
}

/// Writes a list, and gives the flag that names it.
pub fn list(folder: &Folder, edits: &[Value]) -> &'static str {
    folder.write("list.jsonl", String::from_iter(edits.iter().map(|edit| format!("{edit}\n"))));
    "--edits list.jsonl"
}

pub fn vector(list: &Value) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| list[axis].as_f64().unwrap()))
}

fn listed(folder: &Folder, key: &str) -> Value {
    folder.json(&format!("features a.terrane --area 0,0,200,200 --only {key}"))[key].take()
}

/// The L, made 20 m by 10 m and 4 m tall, and turned so that its own x points south.
fn turned_ell() -> Value {
    json!({ "add_structure": {
        "model": "ell.obj", "position": [100, 10, 50], "angle": 90, "scale": [10, 2, 5], "id": 7,
    } })
}

const TURNED_BOUNDS: [[f64; 3]; 2] = [[90.0, 10.0, 50.0], [100.0, 14.0, 70.0]];

fn assert_bounds(points: impl IntoIterator<Item = DVec3>, expected: [[f64; 3]; 2]) {
    let grow = |[min, max]: [DVec3; 2], point| [min.min(point), max.max(point)];
    let found = points.into_iter().fold([DVec3::MAX, DVec3::MIN], grow);
    assert!((0..2).all(|at| found[at].abs_diff_eq(expected[at].into(), 1e-3)), "{found:?}");
}

#[test]
fn a_save_holds_the_model_that_a_list_names() {
    let (folder, report) = flat_with(&[turned_ell()]);
    assert_eq!(
        [&report["structures_added"], &report["models_added"]],
        [&json!(["7"]), &json!(["ell.obj"])]
    );
    let bounds = &listed(&folder, "structures")[0]["bounds"];
    assert_bounds([vector(&bounds[0]), vector(&bounds[1])], TURNED_BOUNDS);

    std::fs::create_dir(folder.path("kit")).unwrap();
    std::fs::rename(folder.path("ell.obj"), folder.path("kit/other.obj")).unwrap();
    let edits = [
        json!({ "add_structure": { "model": "ell.obj", "position": [20, 20] } }),
        json!({ "add_structure": { "model": "other.obj", "position": [30, 20], "scale": 2 } }),
        json!({ "add_model": { "name": "shed", "model": "other.obj" } }),
        json!({ "add_structure": { "model": "shed", "position": [40, 20] } }),
        json!({ "add_structure": { "model": "house", "position": [60, 20] } }),
        json!({ "add_structure": { "model": "footbridge", "position": [60, 60], "length": 30 } }),
        json!({ "move_structure": { "id": "7", "position": [150, 12, 150], "angle": 0 } }),
    ];
    list(&folder, &edits);
    std::fs::rename(folder.path("list.jsonl"), folder.path("kit/list.jsonl")).unwrap();
    let report = folder.json("edit a.terrane --edits kit/list.jsonl");
    let structures = listed(&folder, "structures");
    let find = |id: &Value| structures.as_array().unwrap().iter().find(|own| own["id"] == *id);
    for (at, expected) in
        [[22.0, 12.0, 22.0], [34.0, 14.0, 24.0], [42.0, 12.0, 22.0]].iter().enumerate()
    {
        assert_eq!(find(&report["structures_added"][at]).unwrap()["bounds"][1], json!(expected));
    }
    assert_eq!(
        find(&json!("7")).unwrap()["bounds"],
        json!([[150.0, 12.0, 150.0], [170.0, 16.0, 160.0]])
    );
    let info = folder.json("info a.terrane");
    assert_eq!(info["models"], json!(["ell.obj", "footbridge_30m", "house", "other.obj", "shed"]));
    assert_eq!([&info["structures"], &report["edits"]], [6, 7]);
}

#[test]
fn markers_and_data_are_listed_as_they_were_written() {
    let (folder, report) = flat_with(&[
        turned_ell(),
        json!({ "attach": { "to": { "structure": 7 }, "data": "3 coins" } }),
        json!({ "attach": { "to": { "ground": [5.5, 5.5] }, "data": [255, 0] } }),
        json!({ "add_link": { "from": [1, 10, 1], "to": [9, 10, 9], "open_to": [1, 3], "id": "1" } }),
        json!({ "add_door": { "position": [20, 10, 20], "size": [1, 2, 0.1], "open_to": true } }),
    ]);
    let (markers, door) = (listed(&folder, "markers"), &report["markers_added"][1]);
    let brief = |own: &Value| json!([own["type"], own["id"], own["open_to"]]);
    assert_eq!(
        [brief(&markers[0]), brief(&markers[1])],
        [json!(["link", "1", 5]), json!(["door", door, u32::MAX])]
    );
    let coins = json!({ "to": { "structure": "7" }, "data": "3 coins" });
    let ground = json!({ "to": { "ground": [5.0, 5.0] }, "data": [255, 0] });
    let data = listed(&folder, "data").as_array().unwrap().clone();
    assert!(data.len() == 2 && data.contains(&coins) && data.contains(&ground), "{data:?}");

    let edits = [json!({ "remove_structure": "7" }), json!({ "remove_marker": door })];
    let report = folder.json(&format!("edit a.terrane {}", list(&folder, &edits)));
    assert_eq!(report["data_removed"], json!([coins]));
    assert_eq!(listed(&folder, "data"), json!([ground]));
    let info = folder.json("info a.terrane");
    assert_eq!([&info["structures"], &info["markers"]], [0, 1]);
}

#[test]
fn a_bad_structure_is_refused_and_nothing_is_saved() {
    let (folder, _) = flat_with(&[turned_ell()]);
    folder.write("torn.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 9");
    let before = folder.read("a.terrane");
    for (fields, words) in [
        (json!({ "model": "torn.obj" }), "torn.obj: line 4, `f 1 2 9`, names a vertex"),
        (json!({ "model": "gone.glb" }), "`gone.glb` is neither a file nor a model"),
        (json!({ "model": "huose" }), "did you mean `house`?"),
        (json!({ "id": 7 }), "has the id 7"),
        (json!({ "angle": 5, "rotation": [0, 0, 0, 1] }), "both an `angle` and a `rotation`"),
        (json!({ "length": 5 }), "only `footbridge`"),
        (json!({ "model": "ell.obj", "scale": 900 }), "limit is 1024 m"),
        (json!({ "position": [-50, 0] }), "no ground"),
        (json!({ "colour": 1 }), "unknown field `colour`"),
    ] {
        let good = json!({ "add_structure": { "model": "box", "position": [5, 10, 5] } });
        let mut bad = good.clone();
        bad["add_structure"].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let line = format!("edit a.terrane {}", list(&folder, &[good, bad]));
        ["line 2", words].iter().for_each(|words| folder.fails(&line, 1, words));
    }
    folder.write("old.jsonl", b"{\"attach\": {\"to\": {\"structure\": 7}, \"data\": \"caf\xe9\"}}");
    folder.fails("edit a.terrane --edits old.jsonl", 1, "line 1: it is not UTF-8");
    let flag = list(&folder, &[json!({ "attach": { "to": { "structure": 7 } } })]);
    folder.fails(&format!("edit a.terrane {flag}"), 1, "no `data`");
    assert!(folder.read("a.terrane") == before);
}

/// The vertices of each node whose name starts with `prefix`, in the scene.
fn glb_nodes(bytes: &[u8], prefix: &str) -> Vec<(String, Vec<DVec3>)> {
    let glb = gltf::Gltf::from_slice(bytes).unwrap();
    let nodes = glb.nodes().filter(|node| node.name().unwrap().starts_with(prefix));
    let place = |node: gltf::Node| {
        let (matrix, mut points) = (Mat4::from_cols_array_2d(&node.transform().matrix()), vec![]);
        for primitive in node.mesh().unwrap().primitives() {
            let positions = primitive.reader(|_| glb.blob.as_deref()).read_positions().unwrap();
            points.extend(positions.map(|own| matrix.transform_point3(own.into()).as_dvec3()));
        }
        (node.name().unwrap().into(), points)
    };
    nodes.map(place).collect()
}

#[test]
fn a_build_shows_structures_in_its_scene_its_map_and_its_view() {
    let far =
        json!({ "add_structure": { "model": "ell.obj", "position": [10, 10, 190], "id": 8 } });
    let (folder, _) = flat_with(&[turned_ell(), far]);
    folder.json("build a.terrane -o out --picture-size 200 --viewer 95,100 --heading 0 --eye 12");
    let nodes = glb_nodes(&folder.read("out/terrain.glb"), "structure_");
    assert_eq!(Vec::from_iter(nodes.iter().map(|own| &own.0)), ["structure_7", "structure_8"]);
    assert_bounds(nodes[0].1.clone(), TURNED_BOUNDS);
    assert_bounds(nodes[1].1.clone(), [[10.0, 10.0, 190.0], [12.0, 12.0, 192.0]]);

    let count = |name: &str, channel: usize| {
        let picture = image::open(folder.path(name)).unwrap().into_rgb8();
        let is_pure = |pixel: &&image::Rgb<u8>| {
            (0..3).all(|other| other == channel || pixel[channel] / 2 > pixel[other])
        };
        picture.pixels().filter(is_pure).count()
    };
    // The roofs are red, and a pixel of the map is a square metre.
    assert_eq!(count("out/map.png", 0), 150 + 3);
    assert!(count("out/view.png", 0) > 50 && count("out/view.png", 2) > 50);
}

#[test]
fn each_export_puts_a_structure_in_the_same_place() {
    let (folder, _) = flat_with(&[turned_ell()]);
    let files = |manifest: &Value, key: &str| {
        let tiles = manifest["tiles"].as_array().unwrap().iter();
        Vec::from_iter(tiles.filter_map(|tile| Some(format!("out/{}", tile[key].as_str()?))))
    };
    // It lies across a border between these tiles.
    let export =
        |to: &str| folder.json(&format!("export a.terrane -o out --no-textures --to {to}"));
    let scenes = files(&export("gltf --tile-size 61"), "file");
    let nodes =
        Vec::from_iter(scenes.iter().flat_map(|own| glb_nodes(&folder.read(own), "structure_")));
    assert_eq!(nodes.len(), 1);
    assert_bounds(nodes[0].1.clone(), TURNED_BOUNDS);

    let [baked] = &files(&export("obj --tile-size 61"), "structure_meshes")[..] else { panic!() };
    let model = Model::from_file(folder.path(baked)).unwrap();
    assert_bounds(model.vertices().iter().map(|&own| Vec3::from(own).as_dvec3()), TURNED_BOUNDS);
    assert_eq!(model.colours(), Model::from_file(folder.path("ell.obj")).unwrap().colours());

    // From the world's axes and units to each engine's.
    type Convert = fn(DVec3) -> DVec3;
    let engines: [(&str, Convert); 3] = [
        ("godot", |own| own),
        ("unity", |own| own.with_z(-own.z)),
        ("unreal", |own| 100.0 * DVec3::new(own.x, own.z, own.y)),
    ];
    for (engine, convert) in engines {
        let manifest = export(engine);
        let (entry, origin) = (&manifest["structures"][0], &manifest["scene_origin"]);
        let models =
            folder.read(&format!("out/{}", manifest["structure_models"].as_str().unwrap()));
        let (_, points) = glb_nodes(&models, entry["model"].as_str().unwrap()).remove(0);
        let turn =
            DQuat::from_array([0, 1, 2, 3].map(|at| entry["rotation"][at].as_f64().unwrap()));
        let matrix = DMat4::from_scale_rotation_translation(
            vector(&entry["scale"]),
            turn,
            vector(&entry["position"]),
        );
        let origin = vector(&json!([origin[0], 0, origin[1]]));
        for (point, expected) in points.into_iter().zip(&nodes[0].1) {
            let found = matrix.transform_point3(convert(point));
            assert!(found.distance(convert(expected - origin)) < 0.01, "{engine}: {found}");
        }
    }
}

#[test]
fn a_generated_bridge_is_exported_until_it_is_removed() {
    let folder = Folder::new();
    let roads = folder.json("features riverlands --area -2000,-2000,2000,2000 --only roads");
    let mut bridges = roads["roads"].as_array().unwrap().iter().map(|road| &road["bridges"][0]);
    let bridge = bridges.find(|own| !own.is_null()).unwrap();
    let [from, to] = [0, 1].map(|end| vector(&bridge["ends"][end]));
    let [min, max] = [from.min(to) - 20.0, from.max(to) + 20.0];
    let area = format!("--area {},{},{},{}", min.x, min.z, max.x, max.z);
    let name = format!("structure_{}", bridge["structure"].as_str().unwrap());
    let nodes = |world: &str| {
        folder.json(&format!(
            "export {world} -o e {area} --to gltf --no-props --no-textures --no-navmesh"
        ));
        folder.json(&format!("build {world} -o b {area} --prop-detail 0 --picture-size 32"));
        ["e", "b"].map(|own| glb_nodes(&folder.read(&format!("{own}/terrain.glb")), &name))
    };
    for found in nodes("riverlands") {
        // Its model reaches 1 m past each end.
        for corner in bridge["deck"].as_array().unwrap().iter().map(vector) {
            assert!(found[0].1.iter().any(|point| point.distance(corner) < 1.1), "{corner}");
        }
    }
    let edits = [json!({ "remove_structure": bridge["structure"] })];
    folder.json(&format!("edit riverlands -o a.terrane {}", list(&folder, &edits)));
    assert!(nodes("a.terrane").iter().all(Vec::is_empty));
}
