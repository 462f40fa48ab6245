//! `terrane carve`

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::Folder;

/// 151 × 100: a floor of 20 rows, and on it a stem 10 wide under a cap of 70 × 10.
fn mushroom() -> Folder {
    let folder = Folder::new();
    let sprite = RgbaImage::from_fn(151, 100, |x, y| {
        let is_cap = (40..110).contains(&x) && (20..30).contains(&y);
        let is_ground = y >= 80 || is_cap || ((70..80).contains(&x) && y >= 30);
        Rgba([x as u8, y as u8, 7, if is_ground { 255 } else { 0 }])
    });
    sprite.save(folder.path("map.png")).unwrap();
    folder
}

fn counts(report: &Value) -> [u64; 2] {
    ["solid", "pieces"].map(|key| report[key].as_u64().unwrap())
}

#[test]
fn the_png_the_glb_and_the_svg_show_exactly_what_is_left() {
    let folder = mushroom();
    let report = folder.json(
        "carve map.png --circle 75,50,12 --circle -3,99,9.5 --pixels-per-unit 8 -o out/a.png -o a.glb -o a.svg",
    );
    let [before, after] =
        ["map.png", "out/a.png"].map(|name| image::open(folder.path(name)).unwrap().into_rgba8());
    let mut solid = 0;
    for (x, y, pixel) in before.enumerate_pixels() {
        let within =
            |[cx, cy, radius]: [f64; 3]| (f64::from(x) - cx).hypot(f64::from(y) - cy) < radius;
        let stays = pixel[3] > 0 && !within([75.0, 50.0, 12.0]) && !within([-3.0, 99.0, 9.5]);
        assert_eq!(after[(x, y)], if stays { *pixel } else { Rgba([0; 4]) });
        solid += u64::from(stays);
    }
    assert_eq!(
        (counts(&report), &report["width"], &report["height"]),
        ([solid, 2], &json!(151), &json!(100))
    );

    let glb = gltf::Gltf::from_slice(&folder.read("a.glb")).unwrap();
    let mut areas = Vec::new();
    for primitive in glb.meshes().flat_map(|mesh| mesh.primitives()) {
        let reader = primitive.reader(|_| glb.blob.as_deref());
        let points: Vec<_> = reader.read_positions().unwrap().map(glam::Vec3::from).collect();
        let corners: Vec<_> =
            reader.read_indices().unwrap().into_u32().map(|at| points[at as usize]).collect();
        areas.extend(corners.chunks(3).map(|c| (c[1] - c[0]).cross(c[2] - c[0]).z / 2.0));
        assert!(primitive.material().pbr_metallic_roughness().base_color_texture().is_some());
    }
    assert!(areas.iter().all(|&area| area > 0.0) && report["triangles"] == areas.len());
    assert_eq!(areas.iter().sum::<f32>() * 64.0, solid as f32);
    assert_eq!(String::from_utf8(folder.read("a.svg")).unwrap().matches('Z').count(), 2);
}

#[test]
fn edits_apply_in_the_order_given() {
    let folder = mushroom();
    RgbaImage::from_pixel(4, 3, Rgba([0, 0, 0, 1])).save(folder.path("a@b.png")).unwrap();
    // As Windows PowerShell writes it.
    let list =
        "\u{feff}\r\n{\"carve\":{\"shape\":{\"circle\":{\"centre\":[5,90],\"radius\":1}}}}\r\n";
    folder.write("e.jsonl", Vec::from_iter(list.encode_utf16().flat_map(u16::to_le_bytes)));
    let solid =
        |flags: &str| counts(&folder.json(&format!("carve map.png {flags}")))[0] as i64 - 4220;
    assert_eq!(solid("--fill sand@10,10,3 --rectangle 0,0,20,20"), 0);
    assert_eq!(solid("--rectangle 0,0,20,20 --fill sand@10,10,3"), 25);
    assert_eq!(
        solid("--stencil a@b.png@20,90 --stencil a@b.png@120,90,90,3 --edits e.jsonl"),
        -12 - 108 - 1
    );
}

#[test]
fn nothing_falls_without_settle_and_with_it_all_comes_to_the_same_rest() {
    let folder = mushroom();
    assert_eq!(
        counts(&folder.json("carve map.png --rectangle 70,30,10,50 -o cut.terrane")),
        [3720, 2]
    );
    let settled = folder.json("carve map.png --rectangle 70,30,10,50 --settle -o a.png");
    assert_eq!(counts(&settled), [3720, 1]);
    assert_eq!(
        image::open(folder.path("a.png")).unwrap().into_rgba8()[(40, 70)],
        Rgba([40, 20, 7, 255])
    );
    std::fs::remove_file(folder.path("map.png")).unwrap();
    assert_eq!(
        folder.json("carve cut.terrane --settle --threads 1 -o cut.terrane")["hash"],
        settled["hash"]
    );
    assert_eq!(folder.json("info cut.terrane")["hash"], settled["hash"]);
}

#[test]
fn presets_are_known_to_new_info_and_build() {
    let folder = Folder::new();
    folder.json("new my.toml --preset islands");
    let own = folder.json(
        "carve my.toml --size 300,200 --picture view.png --overlay quadtree --overlay outlines",
    );
    assert_eq!(own["hash"], folder.json("carve islands --size 300,200")["hash"]);
    assert_eq!(image::open(folder.path("view.png")).unwrap().width(), 300);
    folder.write("small.toml", "preset = 'caves'\nsize = [90, 70]");
    assert_eq!(folder.json("info small.toml")["width"], 90);
    folder.fails("build caves -o out", 1, "terrane carve");
    folder.fails("build my.toml -o out", 1, "terrane carve");
}

#[test]
fn bad_input_is_refused_with_its_cause_and_spares_the_old_output() {
    let folder = mushroom();
    folder.write("old.png", "old");
    folder.write("cut.png", &folder.read("map.png")[..200]);
    folder.write("e.jsonl", "\"release\"\n{\"carve\":3}");
    folder.write("bad.terrane", "not a save");
    for (line, status, words) in [
        ("map.png --circle 1,2", 2, "give 3 numbers"),
        ("map.png --circle 1,nan,3", 1, "centre is NaN"),
        ("map.png --circle 1,2,-3", 1, "radius is -3"),
        ("map.png --stencil gone.png@1,2", 1, "gone.png"),
        ("map.png --fill lava@1,2,3", 1, "use one of: ground, bedrock, sand, water"),
        ("map.png --edits e.jsonl", 1, "e.jsonl: line 2"),
        ("map.png --pixels-per-unit 0", 1, "`pixels_per_unit` is 0"),
        ("map.png --seed 3", 1, "a seed needs a preset"),
        ("map.png -o a.jpg", 1, ".png, .glb, .svg or .terrane"),
        ("cut.png", 1, "cut.png"),
        ("bad.terrane", 1, "bad.terrane"),
        ("cavs", 1, "did you mean `caves`?"),
        ("caves --size 99999,99999", 1, "past the limit"),
    ] {
        folder.fails(&format!("carve {line} -o old.png"), status, words);
    }
    assert_eq!(folder.read("old.png"), b"old");
}

#[test]
#[ignore = "reads real files from ../shared/data"]
fn real_sprites_give_their_known_counts() {
    let folder = Folder::new();
    folder.borrow("expected.json");
    let expected: serde_json::Map<String, Value> =
        serde_json::from_slice(&folder.read("expected.json")).unwrap();
    let sprites: Vec<_> =
        expected.iter().filter(|(_, known)| known["nonzero_alpha"].is_u64()).collect();
    assert!(sprites.len() >= 30);
    for (file, known) in sprites {
        folder.borrow(file);
        let name = file.rsplit('/').next().unwrap();
        let report = folder.json(&format!("carve {name}"));
        for (ours, theirs) in [
            ("width", "width"),
            ("height", "height"),
            ("solid", "nonzero_alpha"),
            ("pieces", "components_4"),
        ] {
            assert!(
                known[theirs].is_null() || report[ours] == known[theirs],
                "{file}: {ours} is {}",
                report[ours]
            );
        }
        if let Some(solid) = known["alpha_ge_128"].as_u64() {
            assert_eq!(folder.json(&format!("carve {name} --alpha-threshold 127"))["solid"], solid);
        }
    }
}

#[test]
fn info_on_a_side_view_follows_the_seed_and_refuses_flags_for_3d() {
    let folder = Folder::new();
    folder.write("small.toml", "preset = 'caves'\nsize = [200, 200]");
    let hash = |line: &str| folder.json(line)["hash"].clone();
    assert_eq!(hash("info small.toml --seed 5"), hash("carve small.toml --seed 5"));
    assert_ne!(hash("info small.toml --seed 5"), hash("info small.toml"));
    folder.fails("info small.toml --spacing 2", 1, "takes only --seed");
}

#[test]
fn the_opening_flags_read_a_sprite_as_studio_does() {
    let folder = Folder::new();
    let colour = |x: u32, _| image::Rgb(if x < 3 { [255_u8, 0, 255] } else { [90, 60, 30] });
    image::RgbImage::from_fn(8, 4, colour).save(folder.path("keyed.png")).unwrap();
    assert_eq!(folder.json("info keyed.png --as sprite")["solid"], 32);
    assert_eq!(folder.json("info keyed.png --as sprite --key ff00ff")["solid"], 20);
    folder.fails("info keyed.png --key ff00ff", 1, "add --as sprite");
    folder.fails("info keyed.png --as sprite --smooth", 1, "leave the other flags out");
    folder.fails("build keyed.png --as sprite -o out", 1, "terrane carve keyed.png");
}
