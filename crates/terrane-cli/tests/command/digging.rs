//! Volumes, strata and flowing water through the command, checked against the triangles that it writes.

use std::collections::HashMap;
use std::f64::consts::PI;

use glam::{DVec3, Vec3, Vec3Swizzles, dvec3};
use serde_json::{Value, json};

use crate::building::{assert_one_sheet, ground_triangles};
use crate::support::Folder;

const PLAIN: &str = "
size = [128, 128]
material = [{ name = 'turf', colour = '#7c9445' }, { name = 'dirt', slopes = [80, 90] }]
biome = [{ name = 'plain', noise = [] }]
scatter = []
";
/// A ramp down from the west, a level stretch with its floor 8 m down, and a ramp up to the east.
const UNDERPASS: &str = r#"{"dig": {"from": [20, 2.5, 64], "to": [44, -5.5, 64], "radius": 2.5}}
{"dig": {"from": [44, -5.5, 64], "to": [84, -5.5, 64], "radius": 2.5}}
{"dig": {"from": [84, -5.5, 64], "to": [108, 2.5, 64], "radius": 2.5}}"#;
const SMALL: &str = "--picture-size 64 --prop-detail 0";

type Triangle = [DVec3; 3];

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn vector(value: &Value) -> DVec3 {
    DVec3::from([0, 1, 2].map(|at| number(&value[at])))
}

fn text(position: DVec3) -> String {
    format!("{},{},{}", position.x, position.y, position.z)
}

/// Saves them as `a.terrane`.
fn edit(folder: &Folder, world: &str, edits: &str) -> Value {
    folder.write("edits.jsonl", edits);
    folder.json(&format!("edit {world} -o a.terrane --edits edits.jsonl"))
}

fn plain(edits: &str) -> (Folder, Value) {
    let folder = Folder::new();
    folder.write("a.toml", PLAIN);
    let report = edit(&folder, "a.toml", edits);
    (folder, report)
}

fn inside(folder: &Folder, world: &str, positions: &[DVec3]) -> Vec<Value> {
    let flags = String::from_iter(positions.iter().map(|&own| format!(" --inside {}", text(own))));
    folder.json(&format!("sample {world}{flags}"))["inside"].as_array().unwrap().clone()
}

fn triangles(folder: &Folder, file: &str) -> Vec<Triangle> {
    let all = ground_triangles(&folder.read(file));
    all.iter().map(|own| own.map(|[position, _]| Vec3::from(position).as_dvec3())).collect()
}

/// Those of every tile, as glTF or OBJ.
fn export(folder: &Folder, world: &str, flags: &str) -> Vec<Triangle> {
    let manifest = folder
        .json(&format!("export {world} -o files --no-props --no-textures --no-navmesh {flags}"));
    let read = |tile: &Value| match format!("files/{}", tile["file"].as_str().unwrap()) {
        file if file.ends_with(".glb") => triangles(folder, &file),
        file => {
            obj_faces(folder, &file, "chunk").iter().map(|own| [own[0], own[1], own[2]]).collect()
        }
    };
    manifest["tiles"].as_array().unwrap().iter().flat_map(read).collect()
}

/// Of the objects whose names start with `prefix`.
fn obj_faces(folder: &Folder, file: &str, prefix: &str) -> Vec<Vec<DVec3>> {
    let (mut vertices, mut faces, mut is_wanted) = (Vec::new(), Vec::new(), false);
    for line in String::from_utf8(folder.read(file)).unwrap().lines() {
        let words = Vec::from_iter(line.split(' '));
        let index = |word: &&str| word.split('/').next().unwrap().parse::<usize>().unwrap() - 1;
        match words[0] {
            "o" => is_wanted = words[1].starts_with(prefix),
            "v" => {
                vertices.push(Vec3::from([1, 2, 3].map(|at| words[at].parse().unwrap())).as_dvec3())
            }
            "f" if is_wanted => {
                faces.push(words[1..].iter().map(|own| vertices[index(own)]).collect())
            }
            _ => {}
        }
    }
    faces
}

/// With vertices welded by their bits, each edge is run as often one way as the other, except within
/// `margin` of the outline.
fn assert_watertight(triangles: &[Triangle], [x0, z0, x1, z1]: [f64; 4], margin: f64) {
    let mut balance = HashMap::<_, (i32, DVec3)>::new();
    for (from, to) in triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        let [a, b] = [from, to].map(|own| (own + 0.0).to_array().map(f64::to_bits));
        balance.entry((a.min(b), a.max(b))).or_insert((0, from.midpoint(to))).0 += a.cmp(&b) as i32;
    }
    for (count, at) in balance.into_values() {
        let room = (at.x - x0).min(x1 - at.x).min(at.z - z0).min(z1 - at.z);
        assert!(count == 0 || room <= margin, "a crack at {at}");
    }
}

/// The heights at which an upright line crosses them.
fn crossings(triangles: &[Triangle], position: DVec3) -> Vec<f64> {
    let cross = |corners: &Triangle| {
        let [a, b, c] = corners.map(|own| own.xz() - position.xz());
        let shares = dvec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        (shares.min_element() > 0.0 || shares.max_element() < 0.0)
            .then(|| shares.dot(corners.map(|own| own.y).into()) / shares.element_sum())
    };
    triangles.iter().filter_map(cross).collect()
}

/// Scattered evenly through a box.
fn probes(centre: DVec3, half: DVec3) -> Vec<DVec3> {
    let step = dvec3(0.819_172_513, 0.671_043_607, 0.549_700_478);
    (1..=150).map(|at| centre + ((step * f64::from(at)).fract() * 2.0 - 1.0) * half).collect()
}

/// A position is solid if a ray up from it crosses an odd number of triangles. Some must be in the air under
/// a roof.
fn assert_agree(triangles: &[Triangle], answers: &[Value], tolerance: f64) {
    let mut roofed = 0;
    for answer in answers {
        let position = vector(&answer["position"]);
        let heights = crossings(triangles, position);
        if heights.iter().any(|own| (own - position.y).abs() < tolerance) {
            continue;
        }
        let over = heights.iter().filter(|&&own| own > position.y).count();
        assert_eq!(answer["solid"], over % 2 == 1, "{answer}: {heights:?}");
        assert_eq!(answer["material"].is_string(), over % 2 == 1, "{answer}");
        if over % 2 == 0 {
            let floor =
                heights.iter().copied().filter(|&own| own < position.y).fold(f64::MIN, f64::max);
            assert!((number(&answer["floor"]) - floor).abs() < tolerance, "{answer}: {heights:?}");
            roofed += usize::from(over > 0);
        }
    }
    assert!(roofed >= 3, "{roofed}");
}

/// A shaft, a tunnel and an arch at `[x, z]`, in a build and in exports of small tiles.
fn assert_files_follow_digs(folder: &Folder, world: &str, [x, z]: [f64; 2], spacing: f64) {
    let y = number(&folder.json(&format!("sample {world} --at {x},{z}"))["points"][0]["height"]);
    let edits = [
        json!({"dig": {"from": [x - 9.0, y + 9.0, z], "to": [x - 6.0, y - 9.0, z], "radius": 2.5}}),
        json!({"dig": {"from": [x - 6.0, y - 9.0, z], "to": [x + 12.0, y - 11.0, z + 2.0], "radius": 3.5}}),
        json!({"fill": {"from": [x, y - 2.0, z - 6.0], "to": [x + 3.0, y + 8.0, z], "radius": 2}}),
        json!({"dig_box": {"at": [x + 10.0, y - 10.0, z], "size": [8, 4, 6], "angle": 30}}),
        json!({"smooth_volume": {"at": [x + 10.0, y - 10.0, z], "radius": 6}}),
    ];
    let report = edit(folder, world, &edits.map(|own| own.to_string()).join("\n"));
    let removed: f64 = report["removed"].as_object().unwrap().values().map(number).sum();
    assert!(
        removed > 700.0 && (removed / number(&report["volume_removed"]) - 1.0).abs() < 1e-6,
        "{report}"
    );

    let answers =
        inside(folder, "a.terrane", &probes(dvec3(x, y - 3.0, z), dvec3(14.0, 13.0, 6.0)));
    let area = [(x, -41.0), (z, -30.0), (x, 47.0), (z, 33.0)]
        .map(|(c, steps)| ((c / spacing).round() + steps) * spacing);
    let flag = format!("--area {}", area.map(|own| own.to_string()).join(","));
    folder.json(&format!("build a.terrane -o out {flag} {SMALL}"));
    let built = triangles(folder, "out/terrain.glb");
    assert_watertight(&built, area, 0.0);
    assert_agree(&built, &answers, 0.01);
    for target in ["gltf", "obj"] {
        // The tiles' borders run through the tunnel.
        let flags = format!("--to {target} {flag} --tile-size 42 --max-error 0.3");
        let exported = export(folder, "a.terrane", &flags);
        assert_watertight(&exported, area, 0.0);
        assert_agree(&exported, &answers, 0.31);
    }
}

#[test]
fn files_follow_digs_in_generator_1() {
    assert_files_follow_digs(&Folder::new(), "highlands", [-64.0, -1.0], 1.0);
}

#[test]
fn files_follow_digs_in_generator_2() {
    assert_files_follow_digs(&Folder::new(), "sierra", [130.0, -64.0], 1.0);
}

#[test]
fn files_follow_digs_in_a_coarse_heightmap() {
    let folder = Folder::new();
    let height =
        |at: u32| format!("{:.1} ", 300.0 + 25.0 * f64::from(at % 120).sin() + f64::from(at / 120));
    let heights = String::from_iter((0..120 * 90).map(height));
    folder.write(
        "a.asc",
        format!("ncols 120\nnrows 90\nxllcorner 0\nyllcorner 0\ncellsize 30\n{heights}"),
    );
    assert_files_follow_digs(&folder, "a.asc", [1920.0, 1210.0], 30.0);
}

#[test]
fn a_natural_cave_is_in_builds_and_exports_and_can_be_walked() {
    let folder = Folder::new();
    let world = terrane::World::open("sierra").unwrap();
    let cave = world.features(terrane::Area::around([0.0; 2], 1500.0)).unwrap().caves.remove(0);
    let (mouth, chamber) = (DVec3::from(cave.mouth), DVec3::from(cave.chambers[0]));
    let [min, max] = [mouth.min(chamber).round() - 20.0, mouth.max(chamber).round() + 20.0];
    let (area, eye) = ([min.x, min.z, max.x, max.z], chamber + 1.7 * DVec3::Y);
    let flag = format!("--area {}", area.map(|own| own.to_string()).join(","));
    let answers = inside(&folder, "sierra", &probes(eye, DVec3::splat(9.0)));
    folder.json(&format!("build sierra -o out {flag} --viewer {} {SMALL}", text(eye)));
    for found in [
        triangles(&folder, "out/terrain.glb"),
        export(&folder, "sierra", &format!("--to gltf {flag}")),
    ] {
        // Passages that leave the area end within a voxel or so of its outline.
        assert_watertight(&found, area, 2.0);
        assert_agree(&found, &answers, 0.11);
    }
    let path = &folder.json(&format!("path sierra --from {} --to {}", text(chamber), text(mouth)))
        ["paths"][0];
    assert_eq!(path["status"], "found");
    assert!(vector(path["points"].as_array().unwrap().last().unwrap()).distance(mouth) < 1.0);

    let map = image::open(folder.path("out/map.png")).unwrap().into_rgb8();
    let pixel =
        (mouth - min).xz() / (max - min).xz() * glam::UVec2::from(map.dimensions()).as_dvec2();
    assert!(map.get_pixel(pixel.x as u32, pixel.y as u32).0.iter().all(|&own| own < 32));
}

#[test]
fn a_build_has_a_tunnel_that_is_far_from_its_viewer() {
    let folder = Folder::new();
    folder.write("a.toml", PLAIN.replace("[128, 128]", "[2000, 128]"));
    edit(&folder, "a.toml", UNDERPASS);
    folder.json(&format!("build a.terrane -o out --viewer 1900,64 {SMALL}"));
    let built = triangles(&folder, "out/terrain.glb");
    assert_watertight(&built, [0.0, 0.0, 2000.0, 128.0], 0.0);
    assert_agree(
        &built,
        &inside(&folder, "a.terrane", &probes(dvec3(64.0, -4.0, 64.0), dvec3(20.0, 6.0, 4.0))),
        0.01,
    );
    folder.json(&format!("build a.terrane -o out --viewer 64,64 --no-volumes {SMALL}"));
    assert_one_sheet(&ground_triangles(&folder.read("out/terrain.glb")), [0.0, 0.0, 2000.0, 128.0]);
}

#[test]
fn an_edit_reports_what_it_removed_and_a_fill_keeps_its_material() {
    let (folder, report) = plain(
        r#"{"dig": {"from": [30, -20, 30], "radius": 6}}
           {"fill": {"from": [90, 20, 30], "radius": 6, "material": "turf"}}
           {"dig_box": {"at": [90, 20, 30], "size": [4, 4, 4]}}"#,
    );
    let (ball, removed) = (4.0 / 3.0 * PI * 216.0, &report["removed"]);
    assert_eq!(Vec::from_iter(removed.as_object().unwrap().keys()), ["rock", "turf"]);
    assert!((number(&removed["rock"]) / ball - 1.0).abs() < 0.05, "{report}");
    assert!((number(&removed["turf"]) / 64.0 - 1.0).abs() < 0.15, "{report}");
    let positions =
        [[30.0, -20.0, 30.0], [30.0, -30.0, 30.0], [94.0, 20.0, 30.0], [-5.0, -5.0, -5.0]];
    let answers = inside(&folder, "a.terrane", &positions.map(DVec3::from));
    let materials = json!(Vec::from_iter(answers.iter().map(|own| &own["material"])));
    assert_eq!(materials, json!([null, "rock", "turf", null]));
    assert!((number(&answers[0]["floor"]) + 26.0).abs() < 0.2 && answers[1]["floor"].is_null());
    let both = folder.json("sample a.terrane --at 30,30 --inside 30,5,30");
    assert!(both["points"][0]["height"] == 0.0 && number(&both["inside"][0]["floor"]).abs() < 1e-9);
    assert_eq!(edit(&folder, "a.toml", r#"{"flow": {"seconds": 1}}"#)["removed"], json!({}));
}

#[test]
fn a_bad_edit_names_its_line_and_saves_nothing() {
    let (folder, _) = plain(UNDERPASS);
    let before = folder.read("a.terrane");
    for (line, words) in [
        (r#"{"dig": {"from": [0, 0], "radius": 2}}"#, "dig.from"),
        (r#"{"dig": {"from": [9, 0, 9], "radius": 1e6}}"#, "radius"),
        (r#"{"fill": {"from": [9, 0, 9], "radius": 2, "material": "rok"}}"#, "rock"),
        (r#"{"level": {"points": [], "width": 4}}"#, "point"),
        (r#"{"paint_material": {"at": [5, 5], "radius": 3, "material": "dirk"}}"#, "dirt"),
        (r#"{"pour": {"at": [5, 5], "volume": -1}}"#, "volume"),
        (r#"{"flow": {"seconds": 1e9}}"#, "3600"),
    ] {
        folder.write(
            "bad.jsonl",
            format!("{}\n\n{line}", r#"{"dig": {"from": [9, 0, 9], "radius": 2}}"#),
        );
        for words in ["line 3", words] {
            folder.fails("edit a.terrane --edits bad.jsonl", 1, words);
        }
    }
    assert_eq!(folder.read("a.terrane"), before);
    folder.fails("sample a.terrane --inside 1,2", 2, "3");
    folder.fails("build a.terrane -o out --viewer 9,-9,9", 1, "in solid ground");
}

#[test]
fn one_path_goes_through_a_tunnel_and_another_over_it() {
    let (folder, _) = plain(UNDERPASS);
    let path = |ends: &str| folder.json(&format!("path a.terrane {ends}"))["paths"][0].clone();
    let points =
        |path: Value| Vec::from_iter(path["points"].as_array().unwrap().iter().map(vector));
    let over = path("--from 64,50 --to 64,78");
    assert!(
        (number(&over["length"]) - 28.0).abs() < 1e-3
            && points(over).iter().all(|own| own.y == 0.0)
    );
    let under = path("--from 64,0,64 --to 64,-8,64");
    assert!(under["status"] == "found" && number(&under["length"]) > 60.0, "{under}");
    let heads = Vec::from_iter(points(under).iter().map(|own| own + DVec3::Y));
    for (answer, head) in inside(&folder, "a.terrane", &heads).iter().zip(&heads) {
        assert!(
            answer["solid"] == false && (head.y - 1.0 - number(&answer["floor"])).abs() < 0.3,
            "{answer}"
        );
    }

    folder.json(&format!("build a.terrane -o out {SMALL}"));
    let faces = obj_faces(&folder, "out/navmesh.obj", "navmesh");
    let fans =
        faces.iter().flat_map(|own| (2..own.len()).map(|end| [own[0], own[end - 1], own[end]]));
    let mut storeys = crossings(&Vec::from_iter(fans), dvec3(60.37, 0.0, 64.11));
    storeys.sort_by(f64::total_cmp);
    assert!(
        storeys.len() == 2 && (storeys[0] + 8.0).abs() < 0.4 && storeys[1] == 0.0,
        "{storeys:?}"
    );
}

#[test]
fn a_view_shows_a_dark_mouth_and_the_lit_walls_of_a_tunnel() {
    let (folder, _) = plain(UNDERPASS);
    let view = |world: &str, viewer: &str| {
        folder.json(&format!(
            "build {world} -o out --viewer {viewer} --heading 90 --picture-size 160"
        ));
        image::open(folder.path("out/view.png")).unwrap().into_rgb8()
    };
    let dark = |picture: &image::RgbImage| {
        picture.pixels().filter(|own| own.0.iter().all(|&byte| byte < 40)).count()
    };
    assert_eq!(dark(&view("a.toml", "24,0.5,64")), 0);
    assert!(dark(&view("a.terrane", "24,0.5,64")) > 100);
    let within = view("a.terrane", "50,-6,64");
    assert!(within.pixels().all(|&image::Rgb([_, _, blue])| blue < 160), "it sees the sky");
    assert!(within.get_pixel(5, 45).0[0] > 2 * within.get_pixel(68, 45).0[0].min(100));
}

#[test]
fn heightmaps_keep_the_top_of_the_ground_and_say_so() {
    let (folder, _) = plain(UNDERPASS);
    let warns = |flags: &str| {
        let output =
            folder.run(&format!("export a.terrane -o files --no-textures --no-navmesh {flags}"));
        assert!(output.status.success());
        String::from_utf8_lossy(&output.stderr).contains("volumes")
    };
    assert!(warns("--to gltf --size 50") && warns("--to unity") && warns("--to png"));
    assert!(
        !warns("--to png --area 0,0,40,40")
            && !warns("--to gltf")
            && !warns("--to exr --no-volumes")
    );
    for flags in ["--size 50", "--no-volumes"] {
        let found = export(&folder, "a.terrane", &format!("--to gltf {flags}"));
        assert!(found.as_flattened().iter().all(|own| own.y == 0.0));
        assert_watertight(&found, [0.0, 0.0, 128.0, 128.0], 1e-3);
    }
}

#[test]
fn a_moat_fills_in_queries_and_in_files() {
    let (folder, _) = plain(
        r#"{"level": {"points": [[30, 30], [60, 30], [60, 60], [30, 60], [30, 30]], "width": 4, "height": -2}}
           {"paint_material": {"at": [45, 45], "radius": 3, "material": "dirt"}}
           {"pour": {"at": [30, 30], "volume": 150}}
           {"flow": {"seconds": 60}}
           {"pour": {"at": [30, 30], "volume": 150}}
           {"flow": {"seconds": 60}}
           {"pour": {"at": [30, 30], "volume": 80}}
           {"flow": {"seconds": 240}}"#,
    );
    let points = &folder.json("sample a.terrane --at 30,30 --at 60,60 --at 45,45")["points"];
    let [near, far, keep] = [0, 1, 2].map(|at| number(&points[at]["water_depth"]));
    assert!((0.55..0.85).contains(&far) && (near - far).abs() < 0.05 && keep == 0.0, "{points}");
    assert_eq!(points[2]["materials"]["dirt"], 1.0);
    assert_eq!(
        folder.json("path a.terrane --from 45,45 --to 90,90")["paths"][0]["status"],
        "unreachable"
    );

    folder.json(&format!("build a.terrane -o out {SMALL}"));
    let manifest = folder.json("export a.terrane --to gltf -o files --no-navmesh");
    for name in [
        "out/terrain.glb".into(),
        format!("files/{}", manifest["tiles"][0]["file"].as_str().unwrap()),
    ] {
        let (file, mut water) =
            (gltf::Gltf::from_slice_without_validation(&folder.read(&name)).unwrap(), Vec::new());
        for node in
            file.nodes().filter(|own| own.name().is_some_and(|own| own.starts_with("water")))
        {
            let primitive = node.mesh().unwrap().primitives().next().unwrap();
            let reader = primitive.reader(|_| file.blob.as_deref());
            let positions = Vec::from_iter(
                reader.read_positions().unwrap().map(|own| Vec3::from(own).as_dvec3()),
            );
            water
                .extend(reader.read_indices().unwrap().into_u32().map(|at| positions[at as usize]));
        }
        let levels = crossings(water.as_chunks().0, dvec3(60.13, 0.0, 45.37));
        assert!(levels.len() == 1 && (levels[0] + 2.0 - far).abs() < 0.11, "{name}: {levels:?}");
        assert!(crossings(water.as_chunks().0, dvec3(45.13, 0.0, 45.37)).is_empty());
    }
}

#[test]
fn a_flight_streams_volumes_unless_it_is_told_not_to() {
    let (folder, _) = plain(UNDERPASS);
    let volumes = |flags: &str| {
        number(
            &folder.json(&format!("fly a.terrane --distance 20 --no-wait {flags}"))["volumes_added"],
        )
    };
    assert!(volumes("") >= 6.0 && volumes("--no-volumes") == 0.0);
}
