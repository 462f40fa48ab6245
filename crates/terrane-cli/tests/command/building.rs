//! `terrane build`, read back with another glTF library.

use std::collections::HashMap;

use serde_json::json;

use crate::support::Folder;

/// The triangles of the nodes whose names start with `chunk`, each corner with its normal.
pub fn ground_triangles(glb: &[u8]) -> Vec<[[[f32; 3]; 2]; 3]> {
    let file = gltf::Gltf::from_slice_without_validation(glb).unwrap();
    let mut triangles = Vec::new();
    for node in
        file.nodes().filter(|node| node.name().is_some_and(|name| name.starts_with("chunk")))
    {
        assert_eq!(node.transform().decomposed().0, [0.0; 3]);
        let primitive = node.mesh().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| file.blob.as_deref());
        let vertices: Vec<[_; 2]> = reader
            .read_positions()
            .unwrap()
            .zip(reader.read_normals().unwrap())
            .map(Into::into)
            .collect();
        let indices: Vec<u32> = reader.read_indices().unwrap().into_u32().collect();
        triangles.extend(
            indices.chunks(3).map(|corners| [0, 1, 2].map(|at| vertices[corners[at] as usize])),
        );
    }
    triangles
}

/// Checks that the triangles are one sheet, facing up, that covers exactly `[x0, z0, x1, z1]`.
pub fn assert_one_sheet(triangles: &[[[[f32; 3]; 2]; 3]], [x0, z0, x1, z1]: [f32; 4]) {
    let (mut area, mut open, mut normals) = (0.0, HashMap::new(), HashMap::new());
    for triangle in triangles {
        let [a, b, c] = triangle.map(|[position, _]| position.map(f64::from));
        let facing_up = (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
        assert!(facing_up > 0.0);
        area += facing_up / 2.0;
        for (at, [position, normal]) in triangle.iter().enumerate() {
            let [from, to] =
                [*position, triangle[(at + 1) % 3][0]].map(|point| point.map(f32::to_bits));
            let seen: &[f32; 3] = normals.entry(from).or_insert(*normal);
            assert!(
                (0..3).all(|i| (seen[i] - normal[i]).abs() < 1e-5),
                "normals differ at {position:?}"
            );
            if open.remove(&[to, from]).is_none() {
                open.insert([from, to], *position);
            }
        }
    }
    assert!((area / f64::from((x1 - x0) * (z1 - z0)) - 1.0).abs() < 1e-6, "{area}");
    assert!(open.values().all(|&[x, _, z]| x == x0 || x == x1 || z == z0 || z == z1), "a crack");
}

#[test]
fn an_area_is_covered_by_one_sheet_with_full_detail_at_the_viewer() {
    let folder = Folder::new();
    let flags =
        "--area -901,-333,1207,450 --viewer -3,7 --detail 0.4 --view-range 10 --picture-size 96";
    let report = folder.json(&format!("build highlands -o out {flags}"));
    let triangles = ground_triangles(&folder.read("out/terrain.glb"));
    assert_one_sheet(&triangles, [-901.0, -333.0, 1207.0, 450.0]);
    assert_eq!(
        [&report["triangles"], &report["full_triangles"]],
        [triangles.len(), 2 * 2108 * 783]
    );
    let vertex =
        triangles.iter().flatten().find(|[position, _]| [position[0], position[2]] == [-3.0, 7.0]);
    assert_eq!(
        folder.json("sample highlands --at -3,7")["points"][0]["height"],
        f64::from(vertex.unwrap()[0][1])
    );

    let view = image::open(folder.path("out/view.png")).unwrap().into_rgb8();
    let [[sky_red, _, sky_blue], [_, ground_green, ground_blue]] =
        [0, 53].map(|row| view.get_pixel(48, row).0);
    assert!(sky_blue >= sky_red && ground_green > ground_blue);
    assert_eq!(image::image_dimensions(folder.path("out/map.png")).unwrap(), (96, 36));

    folder.json(&format!("build highlands -o again {flags} --threads 1 --simd scalar"));
    for file in ["terrain.glb", "map.png", "view.png"] {
        assert!(
            folder.read(&format!("out/{file}")) == folder.read(&format!("again/{file}")),
            "{file}"
        );
    }
}

#[test]
fn a_far_scene_is_moved_to_the_origin() {
    let folder = Folder::new();
    let report = folder.json("build highlands -o out --area 1e9,-1000000100,1000000200,-1e9 --picture-size 32 --map quadtree");
    let [x, z] = [0, 1].map(|axis| report["origin"][axis].as_f64().unwrap());
    let triangles = ground_triangles(&folder.read("out/terrain.glb"));
    assert_one_sheet(
        &triangles,
        [1e9 - x, -1e9 - 100.0 - z, 1e9 + 200.0 - x, -1e9 - z].map(|c| c as f32),
    );
    let [east, height, south] = triangles[777][0][0].map(f64::from);
    let sampled = folder.json(&format!("sample highlands --at {},{}", x + east, z + south));
    assert_eq!(sampled["points"][0]["height"], height);
}

#[test]
fn the_smallest_and_thinnest_heightmaps_build() {
    let folder = Folder::new();
    for [width, height] in [[1, 1], [2, 2], [1, 300], [700, 3]] {
        image::GrayImage::from_fn(width, height, |x, y| [(x + y) as u8].into())
            .save(folder.path("tiny.png"))
            .unwrap();
        folder.json("build tiny.png -o out --picture-size 32 --map biomes");
        let [x, z] = [width, height].map(|side| (side - 1).max(1) as f32);
        assert_one_sheet(&ground_triangles(&folder.read("out/terrain.glb")), [0.0, 0.0, x, z]);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_real_heightmap_builds_with_its_own_values() {
    let (folder, world) =
        (Folder::new(), "aizuwakamatsu_gray16.png --spacing 30 --height-range 0,65535");
    folder.borrow("heightmaps/aizuwakamatsu_gray16.png");
    let info = folder.json(&format!("info {world}"));
    assert_eq!(
        json!([info["width"], info["min"], info["max"], info["size"]]),
        json!([512, 0.0, 65311.0, [15330.0, 15330.0]])
    );
    let points = &folder
        .json(&format!("sample {world} --at 0,0 --at 15330,0 --at 0,15330 --at 7680,7680"))["points"];
    assert_eq!(
        [0, 1, 2, 3].map(|at| points[at]["height"].as_f64().unwrap()),
        [6922.0, 23702.0, 30332.0, 4516.0]
    );
    folder.json("build aizuwakamatsu_gray16.png -o out --picture-size 64");
    assert_one_sheet(&ground_triangles(&folder.read("out/terrain.glb")), [0.0, 0.0, 511.0, 511.0]);
}

#[test]
fn water_and_materials_reach_the_glb_the_splat_maps_and_queries() {
    let folder = Folder::new();
    let recipe = "size = [200, 200]
        noise = [{ wavelength = 90, amplitude = 12, octaves = 3 }]
        water = { sea_level = 1.5 }
        material = [{ name = 'turf' }, { name = 'mud', heights = [-99, 1.5], ragged = 0 }]";
    folder.write("marsh.toml", recipe);
    folder.json("build marsh.toml -o out --splat --picture-size 100 --eye 2 --heading -45");
    let file = gltf::Gltf::from_slice_without_validation(&folder.read("out/terrain.glb")).unwrap();
    let water =
        file.nodes().filter(|node| node.name().is_some_and(|name| name.starts_with("water")));
    let boxes = water.map(|node| node.mesh().unwrap().primitives().next().unwrap().bounding_box());
    let levels: Vec<f32> = boxes.flat_map(|ends| [ends.min[1], ends.max[1]]).collect();
    assert!(!levels.is_empty() && levels.iter().all(|&level| level == 1.5));

    assert_eq!(folder.json("info marsh.toml")["materials"], json!(["mud", "turf"]));
    let splat = image::open(folder.path("out/splat_0.png")).unwrap().into_rgba8();
    let (x, z, _) = splat.enumerate_pixels().find(|texel| texel.2.0 == [255, 0, 0, 0]).unwrap();
    let point = &folder.json(&format!("sample marsh.toml --at {},{}", 2 * x, 2 * z))["points"][0];
    assert!(
        point["materials"]["mud"].as_f64() > Some(0.99)
            && point["water_depth"].as_f64() > Some(0.0)
    );
    folder.write("bare.toml", "[[noise]]");
    folder.fails("build bare.toml -o out --splat", 1, "needs materials");
}

#[test]
fn a_game_draws_the_same_map() {
    use terrane::map::{Map, MapSettings};

    let folder = Folder::new();
    let world = terrane::World::open("archipelago").unwrap();
    // Props one by one, and then as a stipple.
    for reach in [150.0, 900.0] {
        let area = terrane::Area::around(world.start().unwrap(), reach);
        let ([x0, z0], [x1, z1]) = (area.min, area.max);
        folder.json(&format!(
            "build archipelago -o out --area {x0},{z0},{x1},{z1} --picture-size 100 --detail 0.2"
        ));
        let written = image::open(folder.path("out/map.png")).unwrap().into_rgba8().into_raw();
        let mut settings = MapSettings::new(area, 100);
        let tile = Map::draw(&world, settings).unwrap().rgba;
        let difference = tile.iter().zip(&written).map(|(a, b)| usize::from(a.abs_diff(*b)));
        assert!(difference.sum::<usize>() < 3 * written.len());
        settings.seamless = false;
        assert!(Map::draw(&world, settings).unwrap().rgba == written);
    }
}
