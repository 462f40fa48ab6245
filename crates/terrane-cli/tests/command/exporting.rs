//! Each export, decoded by its target's own rule and compared with the world.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use serde_json::Value;
use terrane::{Area, Edit, World};

use crate::support::Folder;

const RECIPE: &str = "
water = { sea_level = -2 }
road = [{ points = [[-30, 20], [150, 40]], width = 6 }]
material = [{ name = 'turf' }, { name = '../=bare rock', slopes = [25, 90] }]
[[biome]]
name = 'hills'
noise = [{ wavelength = 130, amplitude = 22, octaves = 5 }]
scatter = [{ prop = 'tree', density = 30 }, { prop = 'rock', density = 30 }]
";
/// It is not square, and fits no engine's sizes.
pub const AREA: &str = "--area -37,-11,203,139";
pub const HOLE: [f64; 2] = [91.0, 85.0];

/// A save with a crater and a hole.
pub fn scene() -> (Folder, World) {
    let folder = Folder::new();
    folder.write("a.toml", RECIPE);
    let world = World::open(folder.path("a.toml")).unwrap();
    world.apply(Edit::crater([27.0, 53.0], 14.0)).unwrap();
    world.apply(Edit::CutHole { at: HOLE, radius: 5.0 }).unwrap();
    world.save_as(folder.path("a.terrane")).unwrap();
    (folder, world)
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub fn pair(value: &Value) -> DVec2 {
    DVec2::new(number(&value[0]), number(&value[1]))
}

pub fn tiles(manifest: &Value) -> &[Value] {
    manifest["tiles"].as_array().unwrap()
}

pub fn picture(folder: &Folder, name: &Value) -> image::DynamicImage {
    image::open(folder.path("out").join(name.as_str().unwrap())).unwrap()
}

/// A tile's heights in metres, with the north row first.
pub fn decode(folder: &Folder, manifest: &Value, tile: &Value) -> Vec<f64> {
    let setting = |key: &str| number(&manifest["settings"][key]);
    let grey =
        || picture(folder, &tile["file"]).as_luma16().unwrap().to_vec().into_iter().map(f64::from);
    match manifest["target"].as_str().unwrap() {
        "unity" => {
            let bytes = folder.read(&format!("out/{}", tile["file"].as_str().unwrap()));
            let values = bytes
                .chunks(2 * setting("resolution") as usize)
                .rev()
                .flat_map(|row| row.as_chunks().0);
            values
                .map(|&value| {
                    setting("position_y")
                        + f64::from(u16::from_le_bytes(value)) / 65_536.0
                            * setting("terrain_height")
                })
                .collect()
        }
        "unreal" => grey()
            .map(|value| {
                (setting("location_z") + (value - 32_768.0) / 128.0 * setting("scale_z")) / 100.0
            })
            .collect(),
        "png" => {
            let range = pair(&manifest["settings"]["height_range"]);
            grey().map(|value| range.x + value / 65_535.0 * (range.y - range.x)).collect()
        }
        _ => {
            let size = |size: exr::math::Vec2<usize>, _: &_| (size.width(), vec![0.0; size.area()]);
            let set = |(width, heights): &mut (usize, Vec<f64>),
                       at: exr::math::Vec2<usize>,
                       (red, green, blue, _): (f32, f32, f32, f32)| {
                assert!(red == green && green == blue);
                heights[at.y() * *width + at.x()] = red.into();
            };
            let image = exr::prelude::read_first_rgba_layer_from_file(
                folder.path("out").join(tile["file"].as_str().unwrap()),
                size,
                set,
            )
            .unwrap();
            assert!(image.layer_data.channel_data.channels.3.is_none(), "Terrain3D takes no alpha");
            image.layer_data.channel_data.pixels.1
        }
    }
}

/// Each sample's place in the world.
pub fn places(manifest: &Value, tile: &Value) -> Vec<DVec2> {
    let (size, origin) = (pair(&tile["samples"]).as_usizevec2(), pair(&tile["origin"]));
    (0..size.x * size.y)
        .map(|at| {
            origin
                + DVec2::new((at % size.x) as f64, (at / size.x) as f64)
                    * number(&manifest["spacing"])
        })
        .collect()
}

#[test]
fn every_target_decodes_to_the_worlds_heights_and_its_tiles_match() {
    let (folder, world) = scene();
    for (flags, count, side, tolerance) in [
        ("unity", 1, 257.0, 0.001),
        ("unity --tile-size 65", 12, 65.0, 0.001),
        ("unity --size 129", 1, 129.0, 0.001),
        ("unreal", 1, 505.0, 0.001),
        ("unreal --size 505", 1, 505.0, 0.7),
        ("godot", 1, 256.0, 0.0),
        ("godot --size 400 --tile-size 256", 2, 256.0, 0.7),
        ("png --tile-size 100", 6, 100.0, 0.001),
        ("png --size 37", 1, 37.0, 0.001),
        ("exr", 1, 241.0, 0.0),
    ] {
        let manifest =
            folder.json(&format!("export a.terrane -o out {AREA} --no-textures --to {flags}"));
        assert_eq!(
            serde_json::from_slice::<Value>(&folder.read("out/import.json")).unwrap(),
            manifest
        );
        assert_eq!(
            (
                tiles(&manifest).len(),
                number(&tiles(&manifest)[0]["samples"][0]),
                pair(&tiles(&manifest)[0]["origin"])
            ),
            (count, side, DVec2::new(-37.0, -11.0)),
            "{flags}"
        );
        let mut seen = BTreeMap::new();
        for tile in tiles(&manifest) {
            let (heights, places) = (decode(&folder, &manifest, tile), places(&manifest, tile));
            assert_eq!(heights.len(), places.len());
            for (at, (height, place)) in heights.into_iter().zip(places).enumerate() {
                let earlier = seen.insert((place * 100.0).round().as_i64vec2().to_array(), height);
                assert!(
                    earlier.is_none_or(|earlier| earlier == height && !flags.starts_with("godot")),
                    "{flags} at {place}"
                );
                let real = if at % 11 == 0 { world.height(place.into()).unwrap() } else { None };
                assert!(
                    real.is_none_or(|real| (real - height).abs() <= tolerance),
                    "{flags} at {place}: {height} against {real:?}"
                );
            }
        }
        assert!(seen.keys().any(|place| place[0] >= 20_300 && place[1] >= 13_900), "{flags}");
    }
}

#[test]
fn masks_weights_and_normals_lie_where_the_world_has_them() {
    let (folder, world) = scene();
    let manifest =
        folder.json(&format!("export a.terrane -o out {AREA} --to unreal --no-textures"));
    let (tile, mut counts) = (&tiles(&manifest)[0], [0; 3]);
    assert_eq!(
        (&tile["file"], &tile["weights"][0]),
        (&"height.png".into(), &"weight00_____bare_rock.png".into())
    );
    let masks =
        ["holes", "water", "roads"].map(|key| picture(&folder, &tile[key]).into_luma8().into_raw());
    let (weights, colours) = (
        [0, 1].map(|at| picture(&folder, &tile["weights"][at]).into_luma8().into_raw()),
        picture(&folder, &tile["colour"]).into_rgb8(),
    );
    let (patch, road) =
        (world.patch(Area::new([-37.0, -11.0], [467.0, 493.0]), 1.0).unwrap(), &world.roads()[0]);
    for (at, place) in places(&manifest, tile).into_iter().enumerate() {
        let ([is_hole, is_wet, is_paved], to_road) =
            (masks.each_ref().map(|mask| mask[at] == 255), || {
                road.iter()
                    .map(|&point| DVec3::from(point).xz().distance(place))
                    .fold(f64::MAX, f64::min)
            });
        assert_eq!(is_hole, (place + 0.5).distance(HOLE.into()) < 5.0, "{place}");
        assert!(
            is_hole
                || is_wet == (patch.water_depths[at] > 0.0)
                    && colours.as_raw()[3 * at..][..3] == patch.colours[at][..3],
            "{place}"
        );
        assert!(
            weights[0][at] as u32 + weights[1][at] as u32 == 255 && (!is_paved || to_road() < 6.0),
            "{place}"
        );
        counts = [
            counts[0] + u32::from(is_hole),
            counts[1] + u32::from(is_wet),
            counts[2] + u32::from(is_paved),
        ];
    }
    assert!(counts[0] > 50 && counts[1] > 500 && (900..1400).contains(&counts[2]), "{counts:?}");

    let manifest = folder.json("export a.terrane -o out --area -37,-11,467,493 --to png");
    let normals = picture(&folder, &tiles(&manifest)[0]["normal"]).into_rgb8();
    for (pixel, [east, up, south]) in normals.pixels().zip(patch.normals) {
        assert!(
            [east, -south, up].iter().zip(pixel.0).all(|(part, byte)| (f32::from(byte) / 127.5
                - 1.0
                - part)
                .abs()
                < 0.01)
        );
    }
}

#[test]
fn props_are_listed_once_each_in_the_engines_axes() {
    let (folder, world) = scene();
    let to_unity: fn(DVec3) -> DVec3 = |own| DVec3::new(own.x, own.y, -own.z);
    for (flags, to_engine) in [
        ("unity --tile-size 129", to_unity),
        ("unreal", |own| own.xzy() * 100.0),
        ("godot", |own| own),
    ] {
        let manifest =
            folder.json(&format!("export a.terrane -o out {AREA} --no-textures --to {flags}"));
        let (origin, area, mut listed) =
            (pair(&manifest["scene_origin"]), &manifest["area"], BTreeSet::new());
        for tile in tiles(&manifest) {
            for row in
                String::from_utf8(folder.read(&format!("out/{}", tile["props"].as_str().unwrap())))
                    .unwrap()
                    .lines()
                    .skip(1)
            {
                let cells = Vec::from_iter(row.split(','));
                let (prop, cell) =
                    (world.prop(cells[0].parse().unwrap()).unwrap().unwrap(), |at: usize| {
                        cells[at].parse::<f64>().unwrap()
                    });
                let own = DVec3::from(prop.position) - DVec3::new(origin.x, 0.0, origin.y);
                assert!(
                    to_engine(own).distance(DVec3::new(cell(2), cell(3), cell(4))) < 0.001
                        && listed.insert(prop.id),
                    "{row}"
                );
                let (turn, branch) = (
                    DQuat::from_xyzw(cell(6), cell(7), cell(8), cell(9)),
                    DVec3::new(1.0, 2.0, 3.0),
                );
                assert!(
                    (turn * to_engine(branch)).distance(to_engine(
                        DQuat::from_array(prop.rotation.map(f64::from)) * branch
                    )) < 0.001,
                    "{row}"
                );
            }
        }
        let all = world
            .props(Area::new(pair(area).into(), [number(&area[2]), number(&area[3])]), None)
            .unwrap();
        assert!(all.len() > 50 && all.iter().all(|prop| listed.contains(&prop.id)), "{flags}");
    }
}

#[test]
fn a_coarse_bounded_world_is_smoothed_and_extended_but_not_stretched() {
    let folder = Folder::new();
    folder.write("a.toml", "spacing = 30\nsize = [600, 360]\n[[biome]]\nname = 'a'\nnoise = [{ wavelength = 200, amplitude = 60, octaves = 1 }]");
    let (world, manifest) = (
        World::open(folder.path("a.toml")).unwrap(),
        folder.json("export a.toml -o out --to unreal --size 505"),
    );
    let (bounds, tile) = (world.bounds().unwrap(), &tiles(&manifest)[0]);
    let heights = decode(&folder, &manifest, tile);
    for (height, place) in heights.iter().zip(places(&manifest, tile)).step_by(13) {
        assert!(
            (world
                .height(place.clamp(bounds.min.into(), bounds.max.into()).into())
                .unwrap()
                .unwrap()
                - height)
                .abs()
                < 6.0
        );
    }
    // Flat triangles would meet at creases a hundred times as sharp.
    let sharpest = heights
        .chunks(505)
        .flat_map(|row| row.windows(3))
        .map(|three| (three[0] - 2.0 * three[1] + three[2]).abs())
        .fold(0.0, f64::max);
    assert!(sharpest < 0.1, "{sharpest}");
}

/// The triangles of a GLB's nodes whose names start with `prefix`.
fn glb_triangles(bytes: &[u8], prefix: &str) -> Vec<[DVec3; 3]> {
    let (glb, mut triangles) = (gltf::Gltf::from_slice(bytes).unwrap(), Vec::new());
    for node in glb.nodes().filter(|node| node.name().unwrap().starts_with(prefix)) {
        let primitive = node.mesh().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| glb.blob.as_deref());
        let positions = Vec::from_iter(
            reader.read_positions().unwrap().map(|position| DVec3::from(position.map(f64::from))),
        );
        let corners = Vec::from_iter(
            reader.read_indices().unwrap().into_u32().map(|index| positions[index as usize]),
        );
        triangles.extend(corners.as_chunks().0);
    }
    triangles
}

#[test]
fn meshes_keep_to_their_error_and_are_watertight_across_tiles() {
    let ((folder, world), mut counts) = (scene(), Vec::new());
    for error in [0.05, 0.3, 2.0] {
        let manifest = folder.json(&format!(
            "export a.terrane -o out {AREA} --to gltf --no-textures --tile-size 140 --max-error {error}"
        ));
        let read = |key: &str, prefix| {
            Vec::from_iter(tiles(&manifest).iter().flat_map(|tile| {
                glb_triangles(&folder.read(&format!("out/{}", tile[key].as_str().unwrap())), prefix)
            }))
        };
        let (ground, mut edges, mut area) = (read("file", "chunk"), BTreeSet::new(), 0.0);
        for (number, &[a, b, c]) in ground.iter().enumerate() {
            area += (b - a).cross(c - a).y / 2.0;
            let steps = ((b - a).length().max((c - a).length()) * 1.3) as usize + 2;
            for (i, j) in (0..=steps)
                .flat_map(|i| (0..=steps - i).map(move |j| (i, j)))
                .filter(|_| number % 3 == 0 || error > 0.1)
            {
                let point = a + ((b - a) * i as f64 + (c - a) * j as f64) / steps as f64;
                assert!(
                    world
                        .height(point.xz().into())
                        .unwrap()
                        .is_none_or(|height| (height - point.y).abs() <= error + 1e-4),
                    "{error} at {point}"
                );
            }
            edges.extend(
                [(a, b), (b, c), (c, a)]
                    .map(|(from, to)| [from, to].map(|end| (end * 1e5).as_i64vec3().to_array())),
            );
        }
        for [from, to] in edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from])) {
            let middle = DVec2::new((from[0] + to[0]) as f64, (from[2] + to[2]) as f64) / 2e5;
            assert!(
                [-37.0, 203.0].contains(&middle.x)
                    || [-11.0, 139.0].contains(&middle.y)
                    || middle.distance(HOLE.into()) < 6.0,
                "a crack at {middle}"
            );
        }
        assert_eq!(area, 240.0 * 150.0 - 80.0);
        let (water, walkable) = (read("file", "water"), read("navmesh", "navmesh"));
        assert!(
            !water.is_empty()
                && water.as_flattened().iter().all(|corner| corner.y == -2.0)
                && !read("file", "prop_tree").is_empty()
        );
        assert!(
            walkable.len() > 100
                && walkable
                    .iter()
                    .all(|&[a, b, c]| world.water_depth(((a + b + c) / 3.0).xz().into()).unwrap()
                        <= 0.501)
        );
        counts.push(ground.len());
    }
    assert!(counts.is_sorted_by(|a, b| a > b) && counts[1] < 72_000 / 8, "{counts:?}");
}

#[test]
fn obj_holds_the_same_ground_as_gltf() {
    let (folder, _) = scene();
    ["gltf", "obj"].iter().for_each(|target| {
        _ = folder.json(&format!(
            "export a.terrane -o out --area 0,0,140,90 --texture-size 64 --to {target}"
        ))
    });
    let (text, mut vertices, mut triangles) =
        (String::from_utf8(folder.read("out/terrain.obj")).unwrap(), Vec::new(), Vec::new());
    for words in
        text.split("o water").next().unwrap().lines().map(|line| Vec::from_iter(line.split(' ')))
    {
        match words[..] {
            ["v", x, y, z] => vertices
                .push(DVec3::from([x, y, z].map(|word| word.parse::<f32>().unwrap().into()))),
            ["f", a, b, c] => triangles.push([a, b, c].map(|word| {
                vertices[word.split('/').next().unwrap().parse::<usize>().unwrap() - 1]
            })),
            _ => {}
        }
    }
    assert_eq!(triangles, glb_triangles(&folder.read("out/terrain.glb"), "chunk"));
    assert!(
        ["terrain.mtl", "colour.png", "props.obj", "navmesh.obj"]
            .iter()
            .all(|name| folder.read(&format!("out/{name}")).len() > 100)
    );
}

#[test]
fn shards_together_equal_one_run_byte_for_byte() {
    let (folder, _) = scene();
    let files = |name: &str| {
        let entries = std::fs::read_dir(folder.path(name)).unwrap().map(|entry| entry.unwrap());
        BTreeMap::from_iter(
            entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())),
        )
    };
    for (target, first) in [("unity", 1), ("gltf", 0), ("exr", 1)] {
        let line = format!(
            "export a.terrane {AREA} --to {target} --tile-size 65 --size 150 --texture-size 64"
        );
        folder.json(&format!("{line} -o {target} --threads 3"));
        let mut together = BTreeMap::new();
        for shard in first..first + 3 {
            folder.json(&format!("{line} -o {target}{shard} --shard {shard}/3 --threads 1"));
            let part = files(&format!("{target}{shard}"));
            // The first shard also has the files that belong to no tile.
            assert!(shard == 1 || part.len() < files(target).len() / 2);
            assert!(part.into_iter().all(|(name, bytes)| {
                together.insert(name, bytes.clone()).is_none_or(|earlier| earlier == bytes)
            }));
        }
        assert!(together == files(target), "{target}");
    }
}

#[test]
fn bad_exports_are_refused_before_anything_is_written() {
    let folder = Folder::new();
    folder.fails("export highlands -o out --to blender", 2, "unity, unreal");
    folder.fails("export highlands -o out --to png --shard 3/2", 2, "1/N to N/N");
    folder.fails("export highlands -o out --to png --size 1", 1, "the size is 1");
    folder.fails("export highlands -o out --to unity --tile-size 1000", 1, "1025");
    folder.fails("export highlands -o out --to obj --max-error -1", 1, "error is -1");
    folder.fails("export highlands -o out --to exr --area 0,0,1e9,1e9", 1, "past the limit");
    folder.fails("export highlands -o out --to exr --area 0,0,1e5,1e5", 1, "use shards");
    folder.fails("export highlands -o out --to unity --texture-size 100", 1, "power of two");
    folder.fails("export highlands -o out --to unity --prop-nodes", 1, "is for gltf");
    assert!(!folder.path("out").exists());
}

#[test]
fn stale_tiles_empty_shards_and_huge_tiles_get_warnings() {
    let folder = Folder::new();
    let warnings = |flags: &str| {
        let output = folder.run(&format!("export dunes --no-props --no-textures {flags}"));
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    for _ in 0..2 {
        assert!(!warnings("-o a --to unity --area 0,0,64,32 --tile-size 33").contains("warning"));
    }
    assert!(warnings("-o a --to unity --area 0,0,32,32").contains("such as height_1_0.raw"));
    assert!(warnings("-o b --to unity --area 0,0,32,32 --shard 2/2").contains("has no tile"));
    assert!(warnings("-o c --to unity --area 0,0,2e5,2e5 --size 33").contains("m wide"));
}

#[test]
fn generator_2_exports_its_sea() {
    let folder = Folder::new();
    let line = "export fjords -o out --to unity --area 0,0,32,32 --no-props --no-textures";
    assert_eq!(folder.json(line)["sea_level"], 0.0);
    assert_eq!(folder.read("out/water_level_0_0.r32"), [0; 4 * 33 * 33]);
}
