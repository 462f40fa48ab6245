//! Worlds from files, and their props, through the command.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::Folder;

fn rows(folder: &Folder) -> Vec<csv::StringRecord> {
    csv::Reader::from_path(folder.path("out/props.csv"))
        .unwrap()
        .records()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn every_prop_of_a_bounded_world_is_in_the_csv_the_report_and_the_glb() {
    let folder = Folder::new();
    let name = "=cmd(\"a\",1)";
    let rules = format!(
        "[[prop]]\nname = '{name}'\n[[scatter]]\nprop = '{name}'\n[[scatter]]\nprop = 'grass'"
    );
    folder.write("a.toml", format!("size = [1100, 90]\nnoise = [{{}}]\n{rules}"));
    let (report, rows) =
        (folder.json("build a.toml -o out --picture-size 64 --eye 2"), rows(&folder));
    let count = |kind: &str| rows.iter().filter(|row| &row[1] == kind).count();
    assert_eq!(
        report["props"],
        json!({ name: count(&format!("'{name}")), "grass": count("grass") })
    );
    let world = terrane::World::open(folder.path("a.toml")).unwrap();
    assert_eq!(rows.len(), world.props(world.bounds().unwrap(), None).unwrap().len());
    for row in &rows {
        let prop = world.prop(row[0].parse().unwrap()).unwrap().unwrap();
        assert_eq!([2, 3, 4].map(|column| row[column].parse::<f64>().unwrap()), prop.position);
    }
    let file = gltf::Gltf::from_slice_without_validation(&folder.read("out/terrain.glb")).unwrap();
    let instances = file.nodes().filter_map(|node| {
        let index = node.extension_value("EXT_mesh_gpu_instancing")?["attributes"]["TRANSLATION"]
            .as_u64()?;
        Some(file.accessors().nth(index as usize)?.count())
    });
    assert_eq!(instances.sum::<usize>(), rows.len());

    let view = folder.read("out/view.png");
    assert_eq!(
        folder.json("build a.toml -o out --picture-size 64 --eye 2 --prop-detail 0")["props"],
        json!({})
    );
    assert!(view != folder.read("out/view.png"));
}

#[test]
fn a_draped_picture_is_the_texture_of_the_glb() {
    let folder = Folder::new();
    let picture =
        image::RgbImage::from_fn(90, 50, |x, y| [(x * y) as u8, (7 * x) as u8, y as u8].into());
    picture.save(folder.path("a.png")).unwrap();
    let output = folder.run("build a.png -o out --picture-size 32");
    assert!(String::from_utf8_lossy(&output.stderr).contains("as a picture"));
    let file = gltf::Gltf::from_slice_without_validation(&folder.read("out/terrain.glb")).unwrap();
    let view = file.views().next().unwrap();
    let png = &file.blob.as_ref().unwrap()[view.offset()..][..view.length()];
    assert!(image::load_from_memory(png).unwrap().into_rgb8() == picture);
}

#[test]
fn flags_for_files_are_checked() {
    let folder = Folder::new();
    folder.write("a.raw", [7; 60]);
    folder.fails("info a.raw", 1, "--raw-size");
    folder.fails("info a.raw --raw-size 7,7", 1, "a.raw: it has 60 bytes");
    folder.fails("info a.raw --raw-size 0,7", 2, "whole numbers");
    folder.fails("info highlands --as picture", 1, "needs a heightmap");
    folder.write("steps.r8", [0, 0, 0, 0, 1, 1, 1, 1]);
    let sample =
        folder.json("sample steps.r8 --raw-size 8,1 --height-range 0,255 --smooth --at 3,0");
    assert!((0.2..0.5).contains(&sample["points"][0]["height"].as_f64().unwrap()));
    let info = folder.json("info a.raw --raw-size 6,5 --raw-order big --as walkable");
    assert_eq!(json!([info["size"], info["max"]]), json!([[6.0, 5.0], 1799.0]));
}

#[test]
fn what_was_assumed_is_printed_until_a_flag_settles_it() {
    let folder = Folder::new();
    let value = |at: i16| 9 * (at % 20) - 7 * (at / 20);
    folder.write(
        "a.raw",
        (0..400).flat_map(|at| [0, value(at)]).flat_map(i16::to_be_bytes).collect::<Vec<_>>(),
    );
    let said = |flags: &str| {
        String::from_utf8(
            folder.run(&format!("info a.raw --raw-type I16 --raw-channels 2 {flags}")).stderr,
        )
        .unwrap()
    };
    assert!(
        ["--raw-order", "--raw-size 20,20", "--channel", "--height-scale"]
            .iter()
            .all(|flag| said("").contains(flag)),
        "{}",
        said("")
    );
    let flags = "--raw-order big --raw-size 20,20 --channel 2 --height-scale 0.5 --nodata -133";
    assert!(!said(flags).contains("note:"), "{}", said(flags));
    let line = format!("a.raw --raw-type i16 --raw-channels 2 {flags}");
    assert_eq!(folder.json(&format!("info {line}"))["nodata"], 1);
    assert_eq!(folder.json(&format!("sample {line} --at 2,10"))["points"][0]["height"], -26.0);
    folder.fails("info highlands --channel red", 1, "needs a heightmap");
}

#[test]
fn a_sprite_with_a_colour_key_is_not_all_ground() {
    let folder = Folder::new();
    let sprite = image::RgbImage::from_fn(30, 20, |_, y| {
        if y < 8 { [255, 0, 255] } else { [90, 60, 30] }.into()
    });
    sprite.save(folder.path("a.png")).unwrap();
    assert!(String::from_utf8(folder.run("carve a.png").stderr).unwrap().contains("--key ff00ff"));
    for key in ["ff00ff", "#F0F", "255,0,255"] {
        assert_eq!(folder.json(&format!("carve a.png --key {key}"))["solid"], 360);
    }
    folder.fails("carve a.png --key pink", 2, "not a colour");
    folder.fails("carve caves --key f0f", 1, "needs a sprite");
}

#[test]
fn an_inland_crop_has_no_ocean_around_it() {
    let folder = Folder::new();
    let view = |height: i32, sea: &str| {
        folder.write(
            "a.toml",
            format!("biome = [{{ height = {height}, noise = [{{ amplitude = 9 }}] }}]\n{sea}"),
        );
        folder.json("build a.toml -o out --area 0,0,300,300 --picture-size 64");
        image::load_from_memory(&folder.read("out/view.png")).unwrap().into_rgb8()
    };
    let differing = |height| {
        let [dry, wet] = ["", "water = { sea_level = 0 }"].map(|sea| view(height, sea));
        dry.as_raw().iter().zip(wet.as_raw()).filter(|(a, b)| a.abs_diff(**b) > 8).count()
    };
    assert!(differing(60) == 0 && differing(-20) > 1000);
}

#[test]
#[ignore = "needs ../shared/data"]
fn files_from_bug_reports_are_read_right_or_name_the_remedy() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/misread");
    let cases: Vec<Value> =
        serde_json::from_slice(&std::fs::read(data.join("cases.json")).unwrap()).unwrap();
    for case in cases {
        let words: Vec<_> =
            case["command"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
        let output = Folder::new().command(&words.join(" ")).current_dir(&data).output().unwrap();
        let (report, said) = (
            serde_json::from_slice(&output.stdout).unwrap_or(Value::Null),
            String::from_utf8_lossy(&output.stderr),
        );
        let is_near = |found: &Value, expected: &Value| match (found.as_f64(), expected.as_f64()) {
            (Some(found), Some(expected)) => {
                (found - expected).abs()
                    <= case["relative_tolerance"].as_f64().unwrap() * expected.abs()
            }
            _ => found == expected,
        };
        let is_right = case["expect"].as_object().unwrap().iter().all(|(key, expected)| {
            let found = report
                .pointer(&format!("/{}", key.replace('[', "/").replace("].", "/")))
                .unwrap_or(&Value::Null);
            match expected.as_array() {
                Some(all) => all.iter().enumerate().all(|(at, own)| is_near(&found[at], own)),
                None => is_near(found, expected),
            }
        });
        assert!(
            is_right || case["or_message"].as_str().is_some_and(|words| said.contains(words)),
            "{case}: {report} {said}"
        );
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn real_files_give_their_published_values() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    let all: serde_json::Map<String, Value> =
        serde_json::from_slice(&std::fs::read(data.join("expected.json")).unwrap()).unwrap();
    let folder = Folder::new();
    for (path, expected) in &all {
        folder.borrow(path);
        let name = path.rsplit('/').next().unwrap();
        let flags = match expected["units"].as_str() {
            _ if name.starts_with("fuji") => "--as terrain-rgb",
            Some("raw 0..65535") => "--height-range 0,65535",
            Some("unitless") => "--height-range 0,1",
            _ => "",
        };
        let info = folder.json(&format!("info {name} {flags}"));
        let close = |found: &Value, key: &str, within: f64| {
            let (found, expected) =
                (found.as_f64().unwrap(), expected.pointer(key).and_then(Value::as_f64));
            assert!(
                expected.is_none_or(|expected| (found - expected).abs() <= within),
                "{name}{key}: {found}"
            );
        };
        for (key, published) in [
            ("width", "/width"),
            ("height", "/height"),
            ("min", "/min"),
            ("max", "/max"),
            ("nodata", "/nodata_count"),
        ] {
            close(&info[key], published, 1e-9);
        }
        if let Some(centre) = expected.get("centre") {
            let [right, bottom] = ["width", "height"].map(|key| info[key].as_u64().unwrap() - 1);
            let peak = &expected["max_at_xy"];
            let at = format!(
                "--at 0,0 --at {right},0 --at 0,{bottom} --at {},{} --at {},{}",
                centre["x"], centre["y"], peak[0], peak[1]
            );
            let points = &folder.json(&format!("sample {name} {flags} --spacing 1 {at}"))["points"];
            for (index, key) in ["/top_left", "/top_right", "/bottom_left", "/centre/value", "/max"]
                .into_iter()
                .enumerate()
            {
                close(&points[index]["height"], key, 1e-3);
            }
        }
        if expected.get("quadrant_mean_rgb").is_some() {
            let world = terrane::World::open(folder.path(name)).unwrap();
            let patch = world.patch(world.bounds().unwrap(), 1.0).unwrap();
            let [width, height] = patch.size;
            for (quadrant, key) in
                ["top_left", "top_right", "bottom_left", "bottom_right"].into_iter().enumerate()
            {
                let inside = (0..width * height).filter(|at| {
                    at % width * 2 / width + 2 * (at / width * 2 / height) == quadrant
                });
                for channel in 0..3 {
                    let sum: f64 =
                        inside.clone().map(|at| f64::from(patch.colours[at][channel])).sum();
                    close(
                        &json!(sum / inside.clone().count() as f64),
                        &format!("/quadrant_mean_rgb/{key}/{channel}"),
                        1.0,
                    );
                }
            }
        }
        if let Some(count) =
            expected["nonzero_alpha"].as_u64().filter(|_| info["width"].as_u64() < Some(500))
        {
            let picture = "picture = { painted = true, level_dots = false, noise = [] }";
            folder.write(
                "alpha.toml",
                format!("[heightmap]\nfile = '{name}'\nas = 'picture'\n{picture}"),
            );
            let world = terrane::World::open(folder.path("alpha.toml")).unwrap();
            let (info, heights) = (
                world.raster_info().unwrap(),
                world.patch(world.bounds().unwrap(), 1.0).unwrap().heights,
            );
            let solid = if info.painted {
                heights.iter().filter(|&&height| height > 0.0).count()
            } else {
                info.width * info.height
            };
            assert_eq!(solid as u64, count, "{name}");
        }
    }
    let warning = String::from_utf8(folder.run("info fuji_terrain_rgb.png").stderr).unwrap();
    assert!(warning.contains("--as terrain-rgb"), "{warning}");
    let size = &folder.json("info N44W072.hgt")["size"];
    assert!(
        (size[0].as_f64().unwrap() - 79_530.0).abs() < 80.0
            && (size[1].as_f64().unwrap() - 111_120.0).abs() < 80.0
    );
}
