//! OBJ and glTF files as the models of structures.

use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{DVec3, Vec3};
use serde_json::{Value, json};
use terrane::{ErrorKind, Model};

use crate::support::Folder;

/// An L of 3 m² that is 2 m tall. A fan from the first corner of its top would cover the notch.
pub const ELL: &str = "\
mtllib ell.mtl
v 2 0 1\nv 2 0 0\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1
v 2 2 1\nv 2 2 0\nv 0 2 0\nv 0 2 2\nv 1 2 2\nv 1 2 1
usemtl roof
f 7 8 9 10 11 12
usemtl wall
f 6 5 4 3 2 1
f 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 10\nf 5 6 12 11\nf 6 1 7 12
";

fn triangles(model: &Model) -> Vec<[DVec3; 3]> {
    let corner = |at: u32| Vec3::from(model.vertices()[at as usize]).as_dvec3();
    model.triangles().iter().map(|own| own.map(corner)).collect()
}

/// Its area, and its volume, which is positive if it faces outwards.
fn measures(model: &Model) -> [f64; 2] {
    triangles(model).iter().fold([0.0; 2], |[area, volume], &[a, b, c]| {
        [area + (b - a).cross(c - a).length() / 2.0, volume + a.dot(b.cross(c)) / 6.0]
    })
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let message = Model::from_bytes(name, bytes.as_ref()).unwrap_err().to_string();
    assert!(message.starts_with(name), "{message}");
    message
}

#[test]
fn concave_faces_keep_their_shape_and_their_colours() {
    let folder = Folder::new();
    folder.write("ell.obj", ELL);
    let plain = Model::from_file(folder.path("ell.obj")).unwrap();
    let [area, volume] = measures(&plain);
    assert!((area - 22.0).abs() < 1e-9 && (volume - 6.0).abs() < 1e-9, "{area} {volume}");
    assert!(plain.colours().is_empty() && plain.vertices().len() == 12);

    folder
        .write("ell.mtl", "newmtl roof\nKa 1\nKd 1 0 0.2159\nmap_Kd\nnewmtl wall\nKd 0\nKd 1 1\n");
    let coloured = Model::from_file(folder.path("ell.obj")).unwrap();
    for (corners, colour) in triangles(&coloured).iter().zip(coloured.colours()) {
        let is_roof = corners.iter().all(|corner| corner.y == 2.0);
        assert_eq!(*colour, if is_roof { [255, 0, 128] } else { [0; 3] });
    }
    assert_eq!(coloured.colours().len(), 20);
}

#[test]
fn an_obj_as_tools_write_it_is_the_same_model() {
    let clean = Model::from_bytes("a.obj", ELL.as_bytes()).unwrap();
    let faces = |corner: fn(i32) -> String| {
        let line = |line: &str| match line.strip_prefix("f ") {
            Some(list) => {
                let corners = list.split(' ').map(|own| corner(own.parse().unwrap()));
                format!("f {}\n", Vec::from_iter(corners).join(" "))
            }
            None => format!("{line}\n"),
        };
        String::from_iter(ELL.lines().map(line))
    };
    let windows = format!("\u{feff}{}", ELL.replace('\n', "\r\n"));
    for bytes in [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"# caf\xe9\n", ELL.as_bytes()].concat(),
        faces(|at| (at - 13).to_string()).into(),
        format!("vt 0.5\nvn nan 0 -1.#IND\n{}", faces(|at| format!("{at}/9/9"))).into(),
        ELL.replace(' ', " \t ").replace('\n', " # a note\n  ").into(),
        ELL.replace("9 10", "9 \\\n10").replace("v 0 0 0", "v 0 0 0 1 0.5 0.5 1").into(),
        format!("{ELL}g\nusemtl\nl 1 2\np 3\ns off").into(),
    ] {
        let model = Model::from_bytes("a.obj", &bytes).unwrap();
        assert_eq!(model, clean, "{}", String::from_utf8_lossy(&bytes));
    }
}

/// A square of 1 m² that faces up, as triangles, a strip and a fan. The last is mirrored in a parent.
fn squares() -> (Value, Vec<u8>) {
    let corners = [[0.0_f32, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]];
    let mut binary = Vec::from_iter(corners.as_flattened().iter().flat_map(|c| c.to_le_bytes()));
    binary.extend([0, 1, 2, 2, 1, 3, 0, 1, 3, 2, 0, 0]);
    let indices = |start: u32, count: u32| json!({ "bufferView": 1, "byteOffset": start, "componentType": 5121, "count": count, "type": "SCALAR" });
    let root = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_texture_basisu"],
        "extensionsRequired": ["KHR_texture_basisu"],
        "scenes": [{ "nodes": [0, 1, 2] }],
        "nodes": [
            { "mesh": 0 },
            { "mesh": 1, "translation": [0, 1, 0] },
            { "children": [3], "scale": [-2, 1, 1], "translation": [0, 2, 0] },
            { "mesh": 2, "translation": [1, 0, 0] },
        ],
        "meshes": [
            { "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] },
            { "primitives": [
                { "attributes": { "POSITION": 0 }, "mode": 5 },
                { "attributes": { "POSITION": 0 }, "mode": 1 },
            ] },
            { "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 2, "mode": 6 }] },
        ],
        "materials": [{ "pbrMetallicRoughness": {
            "baseColorFactor": [0.2159, 0, 1, 1], "baseColorTexture": { "index": 0 },
        } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "missing.ktx2" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1] },
            indices(0, 6),
            indices(6, 4),
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 48 },
            { "buffer": 0, "byteOffset": 48, "byteLength": 12 },
        ],
        "buffers": [{ "byteLength": 60 }],
    });
    (root, binary)
}

fn glb((root, binary): &(Value, Vec<u8>)) -> Vec<u8> {
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let head =
        [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
    [head.as_flattened(), &text, &word(binary.len()), b"BIN\0", binary].concat()
}

fn gltf_naming(uri: &str) -> String {
    let (mut root, _) = squares();
    root["buffers"][0]["uri"] = uri.into();
    root.to_string()
}

fn embedded() -> String {
    gltf_naming(&format!("data:application/octet-stream;base64,{}", STANDARD.encode(squares().1)))
}

#[test]
fn gltf_in_each_form_gives_its_scene_in_place() {
    let model = Model::from_bytes("a.glb", &glb(&squares())).unwrap();
    assert_eq!(model.bounds(), [[-4.0, 0.0, 0.0], [1.0, 2.0, 1.0]]);
    let mut areas = [0.0; 3];
    for (&[a, b, c], colour) in triangles(&model).iter().zip(model.colours()) {
        areas[a.y as usize] += (b - a).cross(c - a).y / 2.0;
        assert_eq!(*colour == [128, 0, 255], a.y == 0.0);
    }
    assert_eq!(areas, [1.0, 1.0, 2.0]);

    let folder = Folder::new();
    folder.write("a.gltf", format!("\u{feff}{}", gltf_naming("the%20data.bin")));
    let message = Model::from_file(folder.path("a.gltf")).unwrap_err().to_string();
    assert!(message.contains("a.gltf") && message.contains("the data.bin"), "{message}");
    folder.write("the data.bin", squares().1);
    assert_eq!(Model::from_file(folder.path("a.gltf")).unwrap(), model);
    assert_eq!(Model::from_bytes("a.gltf", embedded().as_bytes()).unwrap(), model);

    std::fs::create_dir(folder.path("inner")).unwrap();
    folder.write("inner/b.gltf", gltf_naming("../the data.bin"));
    let message = Model::from_file(folder.path("inner/b.gltf")).unwrap_err().to_string();
    assert!(message.contains("not beside it"), "{message}");
}

#[test]
fn broken_meshes_name_their_file_and_their_flaw() {
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 0 1\n";
    for (text, words) in [
        (String::new(), "no triangles"),
        ("solid a\nfacet normal 0 0 1".into(), "no triangles"),
        (format!("{triangle}f 1 2 4"), "a vertex that the file lacks"),
        (format!("{triangle}f 0 1 2"), "a vertex that the file lacks"),
        (format!("{triangle}f 1 2 -4"), "a vertex that the file lacks"),
        (format!("{triangle}f 1 2 3\nf 1 2"), "line 5 has a face of under 3 corners"),
        (format!("{triangle}\nf 1 2 x\nf 1 2 3"), "line 5, `f 1 2 x`, is not a face"),
        (format!("{triangle}v 1,5 0 0\nf 1 2 3"), "line 4, `v 1,5 0 0`, is not a vertex"),
        (format!("{triangle}v nan 0 0\nf 1 2 3 4"), "use finite ones"),
        (format!("{triangle}f 1 2 2"), "no triangle with any area"),
        (gltf_naming("a.bin"), "it needs a.bin"),
        (gltf_naming("data:application/octet-stream;base64,AAAA"), "damaged"),
    ] {
        let message = refusal("a.obj", &text);
        assert!(message.contains(words), "{text}: {message}");
    }
    let whole = glb(&squares());
    assert!(refusal("a.glb", &whole[..whole.len() - 9]).contains("cut short"));
    let (mut ring, mut packed) = (squares(), squares());
    ring.0["nodes"][3]["children"] = json!([2]);
    packed.0["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert!(refusal("a.glb", glb(&ring)).contains("limit of 10000 nodes"));
    assert!(refusal("a.glb", glb(&packed)).contains("KHR_draco_mesh_compression"));
}

#[test]
fn meshes_past_a_limit_are_refused_before_they_are_read() {
    let faces = |count| format!("v 0 0 0\nv 1 0 0\nv 0 0 1\n{}", "f 1 2 3\n".repeat(count));
    let most = Model::from_bytes("a.obj", faces(100_000).as_bytes()).unwrap();
    assert_eq!(most.triangles().len(), 100_000);
    assert!(refusal("a.obj", faces(100_001)).contains("limit of 100000 triangles"));
    assert!(refusal("a.obj", faces(1) + "f" + &" 1".repeat(3000)).contains("2048 corners"));

    let (folder, start) = (Folder::new(), Instant::now());
    std::fs::File::create(folder.path("huge.glb")).unwrap().set_len(300 << 20).unwrap();
    let error = Model::from_file(folder.path("huge.glb")).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("256 MiB"), "{error}");
    assert!(start.elapsed() < Duration::from_secs(5));
}

#[test]
fn mutated_meshes_are_refused_or_sound() {
    let mut state = 22_u64;
    let mut below = |count: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % count
    };
    for clean in [ELL.into(), embedded().into_bytes(), glb(&squares())] {
        let digits = Vec::from_iter((0..clean.len()).filter(|&at| clean[at].is_ascii_digit()));
        let mut outcomes = [0; 2];
        for _ in 0..3000 {
            let mut bytes = clean.clone();
            for _ in 0..=below(3) {
                // Most changes are to numbers, so that they get past the syntax.
                match below(4) {
                    0 => bytes[below(clean.len())] = below(256) as u8,
                    _ => bytes[digits[below(digits.len())]] = b"0123456789-"[below(11)],
                }
            }
            bytes.truncate(if below(20) == 0 { below(clean.len()) } else { clean.len() });
            let model = Model::from_bytes("a", &bytes);
            outcomes[usize::from(model.is_ok())] += 1;
            match model {
                Ok(model) => assert!(measures(&model)[0] > 0.0 && measures(&model)[1].is_finite()),
                Err(error) => assert!(error.to_string().starts_with("a: "), "{error}"),
            }
        }
        assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
    }
}
