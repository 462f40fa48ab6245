//! What Unity, Unreal and Terrain3D each ask of an export, read by their rules.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::Value;
use terrane::{Area, World};

use crate::exporting::{AREA, HOLE, decode, number, pair, picture, places, scene, tiles};
use crate::support::Folder;

/// Reads a plane of `width` columns between its samples.
fn bilinear(plane: &[f64], width: usize, at: DVec2) -> f64 {
    let last = DVec2::new(width as f64, (plane.len() / width) as f64) - 2.0;
    let cell = at.floor().min(last);
    let (first, within) = (cell.y as usize * width + cell.x as usize, at - cell);
    let along = |first: usize| plane[first] + (plane[first + 1] - plane[first]) * within.x;
    along(first) + (along(first + width) - along(first)) * within.y
}

fn grey(folder: &Folder, name: &Value) -> Vec<f64> {
    picture(folder, name).into_luma8().iter().map(|&byte| byte.into()).collect()
}

pub fn light(byte: u8) -> f64 {
    let encoded = f64::from(byte) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// Of a picture, in linear light.
pub fn mean_colour(folder: &Folder, name: &Value) -> DVec3 {
    let pixels = picture(folder, name).into_rgb8();
    let sum: DVec3 = pixels.pixels().map(|pixel| DVec3::from(pixel.0.map(light))).sum();
    sum / pixels.pixels().len() as f64
}

#[test]
fn unity_gets_holes_by_the_cell_and_splats_from_edge_to_edge() {
    let (folder, _) = scene();
    let export = |flags: &str| {
        folder
            .json(&format!("export a.terrane -o out {AREA} --no-props --no-textures --to {flags}"))
    };
    // Unreal's weights lie on the samples.
    let on_samples = grey(&folder, &tiles(&export("unreal"))[0]["weights"][0]);
    let (manifest, mut hole_count, mut mixed) = (export("unity --tile-size 129"), 0, 0);
    assert_eq!((tiles(&manifest).len(), &manifest["settings"]["map_resolution"]), (4, &128.into()));
    for tile in tiles(&manifest) {
        let (holes, splat) = (
            picture(&folder, &tile["holes"]).into_luma8(),
            picture(&folder, &tile["splats"][0]).into_rgba8(),
        );
        let weights = picture(&folder, &tile["weights"][1]).into_luma8();
        assert_eq!([holes.dimensions(), splat.dimensions(), weights.dimensions()], [(128, 128); 3]);
        for (x, z, pixel) in splat.enumerate_pixels() {
            let (corner, at) = (pair(&tile["origin"]), DVec2::new(x.into(), z.into()));
            let is_hole = (corner + at + 0.5).distance(HOLE.into()) < 5.0;
            assert_eq!(holes[(x, z)].0 == [255], is_hole);
            // Unity's shader puts the middles of the outer pixels on the terrain's edges.
            let place = corner + at * 128.0 / 127.0;
            let wanted = bilinear(&on_samples, 505, place - DVec2::new(-37.0, -11.0));
            assert!(
                (f64::from(pixel[0]) - wanted).abs() < 0.51,
                "{place}: {pixel:?} against {wanted}"
            );
            assert_eq!(pixel.0[1..], [255 - pixel[0], 0, 0]);
            assert_eq!(weights[(x, z)].0, [pixel[1]]);
            hole_count += u32::from(is_hole);
            mixed += u32::from((20..235).contains(&pixel[0]));
        }
    }
    assert!(hole_count == 80 && mixed > 1000, "{hole_count} {mixed}");
}

#[test]
fn unreals_tiles_join_into_whole_components_that_the_props_stand_on() {
    let (folder, world) = scene();
    let line =
        "export a.terrane -o out --area -37,-11,600,139 --to unreal --tile-size 505 --no-textures";
    let manifest = folder.json(line);
    let setting = |key: &str| number(&manifest["settings"][key]) as usize;
    let (size, mut counts) = (pair(&tiles(&manifest)[0]["samples"]).as_usizevec2(), [0; 2]);
    let mut joined = vec![f64::NAN; setting("resolution") * setting("resolution_y")];
    for tile in tiles(&manifest) {
        let name = tile["file"].as_str().unwrap();
        let (x, y) = name["height_x".len()..name.len() - 4].split_once("_y").unwrap();
        let [x, y] = [x, y].map(|own| own.parse::<usize>().unwrap());
        for (row, heights) in decode(&folder, &manifest, tile).chunks(size.x).enumerate() {
            joined[(y * size.y + row) * setting("resolution") + x * size.x..][..size.x]
                .copy_from_slice(heights);
        }
        counts = [counts[0].max(x + 1), counts[1].max(y + 1)];
    }
    let quads = setting("section_size") * setting("sections_per_component");
    let overall = [setting("resolution"), setting("resolution_y")];
    assert_eq!(overall, [counts[0] * size.x, counts[1] * size.y]);
    assert_eq!(overall, ["components_x", "components_y"].map(|key| setting(key) * quads + 1));
    assert!(counts[0] > 1 && size.max_element() <= 505 && joined.iter().all(|own| own.is_finite()));
    let printed = String::from_utf8(folder.run(line).stdout).unwrap();
    assert!(
        printed
            .lines()
            .any(|own| own.contains("Resolution X") && own.ends_with(&overall[0].to_string()))
    );

    let mut feet = Vec::new();
    for tile in tiles(&manifest) {
        let table = folder.read(&format!("out/{}", tile["props"].as_str().unwrap()));
        for row in String::from_utf8(table).unwrap().lines().skip(1) {
            let cells = Vec::from_iter(row.split(','));
            let [x, y, z] = [2, 3, 4].map(|at| cells[at].parse::<f64>().unwrap() / 100.0);
            // The two triangles of a square differ a little from one smooth patch.
            let gap = bilinear(&joined, overall[0], DVec2::new(x, y)) - z;
            assert!(gap.abs() < 0.1, "{row}: {gap}");
            feet.push(cells[0].to_string());
        }
    }
    let area =
        Area::new(pair(&manifest["area"]).into(), [2, 3].map(|at| number(&manifest["area"][at])));
    let mut all =
        Vec::from_iter(world.props(area, None).unwrap().iter().map(|own| own.id.to_string()));
    all.sort();
    feet.sort();
    assert!(all.len() > 200 && all == feet);
}

#[test]
fn terrain3d_gets_a_control_map_and_a_tint_that_give_the_grounds_colour() {
    let (folder, _) = scene();
    let manifest =
        folder.json(&format!("export a.terrane -o out {AREA} --to godot --texture-size 64"));
    let tile = &tiles(&manifest)[0];
    let mut as_heights = tile.clone();
    as_heights["file"] = tile["control"].clone();
    let control = decode(&folder, &manifest, &as_heights);
    let [tint, ground] =
        ["colour", "ground_colour"].map(|key| picture(&folder, &tile[key]).into_rgba8());
    let (first, water) = (grey(&folder, &tile["weights"][0]), grey(&folder, &tile["water"]));
    let means = [0, 1].map(|at| mean_colour(&folder, &manifest["textures"][at]["colour"]));
    let (mut sums, mut holes) = ([DVec3::ZERO; 2], 0);
    for (at, place) in places(&manifest, tile).into_iter().enumerate() {
        let bits = (control[at] as f32).to_bits() as usize;
        let (base, overlay, blend) = (bits >> 27, bits >> 22 & 31, (bits >> 14 & 255) as f64);
        let share = f64::from(base == 0) * (255.0 - blend) + f64::from(overlay == 0) * blend;
        assert_eq!((share, bits & 0x3ff9), (first[at], 0), "{place}");
        // A hole takes away every square that touches its sample.
        let squares = [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]].map(DVec2::from);
        let is_hole = squares.iter().all(|to| (place + to).distance(HOLE.into()) < 5.0);
        assert_eq!(
            [bits & 4 != 0, bits & 2 != 0],
            [is_hole, !is_hole && water[at] == 0.0],
            "{place}"
        );
        holes += u32::from(is_hole);

        let [tint, ground] = [&tint, &ground].map(|own| &own.as_raw()[4 * at..][..4]);
        let linear = |own: &[u8]| DVec3::new(light(own[0]), light(own[1]), light(own[2]));
        let shown = means[base].lerp(means[overlay], blend / 255.0) * linear(tint);
        let is_right =
            |i: usize| tint[i] == 255 || (shown[i] / linear(ground)[i] - 1.0).abs() < 0.04;
        assert!(tint[3] == 128 && (0..3).all(is_right), "{place}: {shown} against {ground:?}");
        sums = [sums[0] + shown, sums[1] + linear(ground)];
    }
    // The road is of no material, and is brighter than the turf that it lies on.
    assert!(holes > 50 && (sums[0] / sums[1]).min_element() > 0.95, "{holes} {sums:?}");
}

#[test]
fn terrain3ds_limits_are_warned_of() {
    use terrane::export::{Export, ExportSettings, Target};
    let folder = Folder::new();
    let warnings = |spacing: f64, side: f64, tile_size: Option<u32>| {
        folder.write("a.toml", format!("spacing = {spacing}\nscatter = []"));
        let mut settings = ExportSettings::new(Target::Godot);
        (settings.area, settings.tile_size) = (Some(Area::new([0.0; 2], [side, 100.0])), tile_size);
        let export = Export::new(&World::open(folder.path("a.toml")).unwrap(), settings).unwrap();
        let all = export.warnings().join("\n");
        ["m apart", "clamps its position", "regions reach"].map(|words| all.contains(words))
    };
    assert_eq!(warnings(0.25, 100.0, None), [false; 3]);
    assert_eq!(warnings(100.0, 400_000.0, None), [false; 3]);
    assert_eq!(warnings(1.0, 12_000.0, None), [false; 3]);
    assert_eq!(warnings(0.2, 100.0, None), [true, false, false]);
    assert_eq!(warnings(101.0, 1000.0, None), [true, false, false]);
    // The last tile is too far in metres, and then in samples.
    assert_eq!(warnings(4.0, 20_000.0, None), [false, true, false]);
    assert_eq!(warnings(0.5, 7000.0, None), [false, true, false]);
    assert_eq!(warnings(1.0, 40_000.0, None), [false, true, true]);
    assert_eq!(warnings(1.0, 5000.0, Some(256)), [false, false, true]);
}

#[test]
fn sites_roads_and_rivers_are_listed_in_the_engines_axes() {
    let (folder, world) = scene();
    let features = |line: &str| {
        let flags = "-o out --no-props --no-textures --size 33 --tile-size";
        let manifest = folder.json(&format!("export {}", line.replace("FLAGS", flags)));
        let file = folder.read(&format!("out/{}", manifest["features"].as_str().unwrap()));
        (serde_json::from_slice::<Value>(&file).unwrap(), manifest)
    };
    let point = |own: &Value| DVec3::from(["x", "y", "z"].map(|key| number(&own[key])));
    let (listed, _) = features(&format!("a.terrane {AREA} --to unreal FLAGS 505"));
    let road = &listed["roads"][0];
    let wanted = (DVec3::from(world.roads()[0][0]) - DVec3::new(-37.0, 0.0, -11.0)).xzy() * 100.0;
    assert!(point(&road["points"][0]).distance(wanted) < 0.01 && road["width"] == 600.0, "{road}");
    assert_eq!(
        features("a.terrane --area 0,300,99,399 --to unity FLAGS 33").0["roads"],
        Value::Array(vec![])
    );

    let (listed, manifest) =
        features("riverlands --area -1500,-1500,1500,1500 --to unity FLAGS 33");
    let found =
        World::open("riverlands").unwrap().features(Area::around([0.0; 2], 1500.0)).unwrap();
    let origin = pair(&manifest["scene_origin"]);
    let in_unity = |[x, y, z]: [f64; 3]| DVec3::new(x - origin.x, y, origin.y - z);
    let list = |key: &str, count: usize| {
        assert!(count > 0 && listed[key].as_array().unwrap().len() == count, "{key}");
        listed[key].as_array().unwrap()
    };
    for (site, own) in found.sites.iter().zip(list("sites", found.sites.len())) {
        let position = DVec3::from([0, 1, 2].map(|at| number(&own["position"][at])));
        assert!(own["kind"] == *site.kind && position.distance(in_unity(site.position)) < 0.01);
        // Unity's forward is north, and turns clockwise.
        let turn = glam::DQuat::from_array([0, 1, 2, 3].map(|at| number(&own["rotation"][at])));
        let (east, north) = site.heading.to_radians().sin_cos();
        assert!((turn * DVec3::Z).distance(DVec3::new(east, 0.0, north)) < 1e-4);
    }
    for (road, own) in found.roads.iter().zip(list("roads", found.roads.len())) {
        assert!(
            own["to"] == *road.to
                && point(&own["points"][1]).distance(in_unity(road.points[1])) < 0.01
        );
    }
    for (river, own) in found.rivers.iter().zip(list("rivers", found.rivers.len())) {
        assert!(point(&own["points"][1]).distance(in_unity(river.points[1].position)) < 0.01);
        assert!((number(&own["widths"][1]) - river.points[1].width).abs() < 0.01);
    }
}
