//! The textures and models that an export carries.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use image::RgbaImage;
use serde_json::Value;

use crate::export_engines::{light, mean_colour};
use crate::exporting::{AREA, number, picture, scene};
use crate::support::Folder;

/// How well two series agree, from -1 to 1.
fn correlation(pairs: &[[f64; 2]]) -> f64 {
    let mean =
        |of: &dyn Fn(&[f64; 2]) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
    let [x, y] = [0, 1].map(|at| mean(&|own| own[at]));
    let spread = mean(&|own| (own[0] - x).powi(2)) * mean(&|own| (own[1] - y).powi(2));
    mean(&|own| (own[0] - x) * (own[1] - y)) / spread.sqrt()
}

#[test]
fn textures_have_their_materials_colour_and_each_engines_channels() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "material = [{ name = 'sand', colour = '#a08050', roughness = 0.8 }, { name = 'lawn', texture = { colour = 'lawn.png', size = 2 } }]",
    );
    RgbaImage::from_fn(8, 8, |x, _| [40, if x < 4 { 90 } else { 160 }, 20, 255].into())
        .save(folder.path("lawn.png"))
        .unwrap();
    // The picture and the channel of height and of roughness, whether that is smoothness, and whether green is up.
    for (target, height, roughness, is_smoothness, up) in [
        ("unity", ("mask", 2), ("mask", 3), true, 1.0),
        ("unity", ("mask", 2), ("colour", 3), true, 1.0),
        ("unreal", ("mask", 3), ("mask", 1), false, -1.0),
        ("godot", ("colour", 3), ("normal", 3), false, 1.0),
        ("gltf", ("mask", 3), ("mask", 1), false, 1.0),
    ] {
        let manifest = folder.json(&format!(
            "export a.toml -o out --area 0,0,20,20 --no-props --no-navmesh --texture-size 128 --to {target}"
        ));
        let [lawn, sand] = &manifest["textures"].as_array().unwrap()[..] else {
            panic!("{manifest}")
        };
        assert_eq!(
            manifest["materials"],
            Value::from_iter([lawn, sand].map(|own| own["material"].clone()))
        );
        assert_eq!(
            (&lawn["built_in"], &lawn["size"], &sand["built_in"]),
            (&false.into(), &2.0.into(), &true.into())
        );
        let own = picture(&folder, &lawn["colour"]).into_rgb8();
        let is_near = |at: u32, green: u8| {
            own[(at, 9)].0.iter().zip([40, green, 20]).all(|(a, b)| a.abs_diff(b) < 4)
        };
        assert!(own.width() == 128 && is_near(32, 90) && is_near(96, 160), "{target}");

        let ratio =
            mean_colour(&folder, &sand["colour"]) / DVec3::from([0xa0, 0x80, 0x50].map(light));
        assert!(ratio.abs_diff_eq(DVec3::ONE, 0.01), "{target}: {ratio}");
        let channel = |(role, at): (&str, usize)| {
            Vec::from_iter(
                picture(&folder, &sand[role]).into_rgba8().pixels().map(|own| f64::from(own[at])),
            )
        };
        let rough = channel(roughness).iter().sum::<f64>() / (128.0 * 128.0 * 255.0);
        assert!(
            (if is_smoothness { 1.0 - rough } else { rough } - 0.8).abs() < 0.02,
            "{target}: {rough}"
        );
        // Ground that rises towards the bottom of the picture faces its top, and likewise its left.
        let heights = channel(height);
        for (axis, step, sign) in [(0, 1, -1.0), (1, 128, up)] {
            let normals = channel(("normal", axis));
            let pairs = Vec::from_iter(
                (128..127 * 128).map(|at| [heights[at + step] - heights[at - step], normals[at]]),
            );
            assert!(sign * correlation(&pairs) > 0.8, "{target} {axis}: {}", correlation(&pairs));
        }
    }
    let bare = folder.json("export a.toml -o bare --area 0,0,20,20 --no-textures --to unity");
    let mut names =
        std::fs::read_dir(folder.path("bare")).unwrap().map(|own| own.unwrap().file_name());
    assert!(
        bare["textures"].is_null() && names.all(|own| !own.to_string_lossy().contains("texture"))
    );
}

#[test]
fn a_material_with_no_colour_gets_that_of_the_biome_that_is_exported() {
    let folder = Folder::new();
    let biome = |name: &str, colour: &str, share: u8| {
        format!(
            "[[biome]]\nname = '{name}'\nshare = {share}\ncolour = '{colour}'\npatch_colour = '{colour}'\n"
        )
    };
    let biomes = biome("arid", "#c0a040", 0) + &biome("lush", "#3080b0", 1);
    folder.write("a.toml", format!("material = [{{ name = 'soil' }}]\n{biomes}"));
    let shown = |target: &str| {
        let manifest = folder.json(&format!(
            "export a.toml -o out --area 0,0,200,200 --no-props --texture-size 64 --to {target}"
        ));
        [&manifest["textures"][0], &manifest["tiles"][0]]
            .map(|own| mean_colour(&folder, &own["colour"]))
    };
    let ([texture, ground], [bright, tint]) = (shown("unity"), shown("godot"));
    assert!(ground.z > 5.0 * ground.x);
    for colour in [texture, bright * tint] {
        assert!((colour / ground).abs_diff_eq(DVec3::ONE, 0.06), "{colour} against {ground}");
    }
}

#[test]
fn props_as_nodes_are_those_of_the_table_with_shared_textured_meshes() {
    let (folder, _) = scene();
    for (line, is_textured) in [
        (format!("export a.terrane -o out {AREA} --to gltf --no-navmesh --texture-size 64"), true),
        (format!("build a.terrane -o out {AREA} --picture-size 16"), false),
    ] {
        folder.json(&format!("{line} --prop-nodes"));
        let glb = gltf::Gltf::from_slice(&folder.read("out/terrain.glb")).unwrap();
        let mut nodes = BTreeMap::new();
        for group in glb.default_scene().unwrap().nodes() {
            assert!(group.mesh().is_some() != group.name().unwrap().starts_with("prop_"));
            nodes.extend(
                group.children().map(|own| (own.name().unwrap(), (group.name().unwrap(), own))),
            );
        }
        let table = String::from_utf8(folder.read("out/props.csv")).unwrap();
        assert!(
            glb.extensions_used().len() == 0
                && nodes.len() > 50
                && nodes.len() == table.lines().count() - 1
        );
        assert!(glb.meshes().len() < nodes.len() / 2);
        for cells in table.lines().skip(1).map(|row| Vec::from_iter(row.split(','))) {
            let ((group, node), cell) =
                (&nodes[cells[0]], |at: usize| cells[at].parse::<f32>().unwrap());
            let (position, rotation, scale) = node.transform().decomposed();
            assert_eq!(*group, format!("prop_{}_{}", cells[1], cells[10]));
            assert!(Vec3::from(position).distance([2, 3, 4].map(cell).into()) < 0.002);
            assert!(glam::Vec4::from(rotation).distance([6, 7, 8, 9].map(cell).into()) < 0.001);
            assert!((scale[1] - cell(5)).abs() < 0.001);
            for part in node.mesh().unwrap().primitives() {
                let texture = part.material().pbr_metallic_roughness().base_color_texture();
                assert_eq!(texture.is_some(), is_textured);
            }
        }
    }
}

/// Each triangle's corners and its first normal, by material, as Unity's importer has them.
fn obj_in_unity(text: &str) -> BTreeMap<&str, Vec<([Vec3; 3], Vec3)>> {
    let (mut positions, mut normals, mut material, mut all) =
        (vec![], vec![], "", BTreeMap::<_, Vec<_>>::new());
    for words in text.lines().map(|line| Vec::from_iter(line.split(' '))) {
        let vector = || {
            Vec3::from([1, 2, 3].map(|at| words[at].parse().unwrap())) * Vec3::new(-1.0, 1.0, 1.0)
        };
        match words[0] {
            "v" => positions.push(vector()),
            "vn" => normals.push(vector()),
            "usemtl" => material = words[1],
            "f" => {
                let corners = [1, 3, 2]
                    .map(|at| words[at].split('/').next().unwrap().parse::<usize>().unwrap() - 1);
                all.entry(material)
                    .or_default()
                    .push((corners.map(|at| positions[at]), normals[corners[0]]));
            }
            _ => {}
        }
    }
    all
}

#[test]
fn unitys_objs_are_the_gltf_models_in_its_axes_with_leaves_that_show_from_both_sides() {
    let (folder, _) = scene();
    let manifest =
        folder.json("export a.terrane -o out --area 0,0,30,30 --to unity --texture-size 256");
    let named = |list: &str, name: &str| {
        manifest[list].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap()
    };
    let read = |file: &Value| {
        String::from_utf8(folder.read(&format!("out/{}", file.as_str().unwrap()))).unwrap()
    };
    let (tree, glb) = (
        named("prop_kinds", "tree"),
        gltf::Gltf::from_slice(&folder.read("out/prop_models.glb")).unwrap(),
    );
    let [near, far] = ["file", "far_file"].map(|key| read(&tree["models"][1][key]));
    let (near, far) = (obj_in_unity(&near), obj_in_unity(&far));
    assert!(
        tree["is_tree"] == true
            && far.values().flatten().count() < near.values().flatten().count() / 2
    );
    let top = near.values().flatten().map(|own| own.0[0].y).fold(0.0, f32::max);
    assert!((0.7..1.4).contains(&(f64::from(top) / number(&tree["height"]))));

    let mesh = glb.nodes().find(|own| own.name() == Some("prop_tree_1")).unwrap().mesh().unwrap();
    assert_eq!((mesh.primitives().len(), near.len()), (2, 2));
    for part in mesh.primitives() {
        let (name, reader) =
            (part.material().name().unwrap(), part.reader(|_| glb.blob.as_deref()));
        let positions = Vec::from_iter(reader.read_positions().unwrap());
        let firsts = Vec::from_iter(reader.read_indices().unwrap().into_u32().step_by(3));
        assert_eq!(firsts.len(), near[name].len());
        let mut facing_out = 0;
        for (first, &([a, b, c], normal)) in firsts.into_iter().zip(&near[name]) {
            let [x, y, z] = positions[first as usize];
            assert!(a.distance(Vec3::new(x, y, -z)) < 0.001);
            facing_out += usize::from((b - a).cross(c - a).dot(normal) > 0.0);
        }
        let (material, share) =
            (named("model_materials", name), facing_out as f64 / near[name].len() as f64);
        let texture = picture(&folder, &material["texture"]).into_rgba8();
        let cover = texture.pixels().filter(|own| own[3] >= 128).count() as f64 / (128.0 * 128.0);
        let colour = mean_colour(&folder, &material["texture"]);
        match material["cut_out"] == true {
            true => assert!(
                (share - 0.5).abs() < 0.01
                    && (0.2..0.9).contains(&cover)
                    && colour.y > 1.2 * colour.x,
                "{share} {cover} {colour}"
            ),
            false => assert!(
                share > 0.95 && cover == 1.0 && material["normal"].is_string(),
                "{share} {cover}"
            ),
        }
    }
}
