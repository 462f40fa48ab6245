//! A team's own meshes and textures.

use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};
use terrane::export::{Export, ExportSettings, Target};
use terrane::{Area, Edit, OpenSettings, Progress, PropKind, Recipe, World};

use crate::support::Random;

const RECIPE: &str = "
size = [128, 128]
noise = [{ amplitude = 2 }]
prop = [{ name = 'oak', model = 'tree', mesh = 'art/oak.glb' }]
scatter = [{ prop = 'oak', density = 40 }]
material = [{ name = 'grass', texture = { colour = 'art/lawn.png', size = 2 } }]
";

fn png(texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(8, 8, |x, y| texel(x, y).into())
        .write_to(&mut bytes, ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// A square of 2 m under a node that triples it, red where its texture is not cut away.
fn glb(change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let floats =
        [-1.0_f32, 0., 0., 1., 0., 0., -1., 2., 0., 1., 2., 0., 0., 1., 1., 1., 0., 0., 1., 0.];
    let picture = png(|x, _| [200, 0, 0, if x < 6 { 255 } else { 0 }]);
    let mut binary = Vec::from_iter(floats.iter().flat_map(|own| own.to_le_bytes()));
    binary.extend(
        [0_u16, 1, 2, 2, 1, 3]
            .iter()
            .flat_map(|own| own.to_le_bytes())
            .chain(picture.iter().copied()),
    );
    let view = |offset: usize, length: usize| json!({ "buffer": 0, "byteOffset": offset, "byteLength": length });
    let mut root = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "scale": [3, 3, 3], "children": [1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 2, "material": 0 }] }],
        "materials": [{ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 3, "mimeType": "image/png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, 0, 0], "max": [1, 2, 0] },
            { "bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2" },
            { "bufferView": 2, "componentType": 5123, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [view(0, 48), view(48, 32), view(80, 12), view(92, picture.len())],
        "buffers": [{ "byteLength": binary.len() }],
    });
    change(&mut root);
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    binary.resize(binary.len().next_multiple_of(4), 0);
    let word = |length: usize| (length as u32).to_le_bytes();
    let head =
        [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
    [head.as_flattened(), &text, &word(binary.len()), b"BIN\0", &binary].concat()
}

fn lawn() -> Vec<u8> {
    png(|x, _| if x < 4 { [0, 255, 0, 255] } else { [0, 0, 0, 255] })
}

fn open(recipe: &str, files: &[(&str, Vec<u8>)]) -> World {
    let mut settings = OpenSettings::default();
    settings.runtime = Some(terrane::Runtime::new(0, terrane::Simd::available()[0]).unwrap());
    settings.files =
        Some(files.iter().map(|(name, bytes)| (name.into(), bytes.as_slice().into())).collect());
    World::from_recipe_with(Recipe::from_toml(recipe).unwrap(), &settings).unwrap()
}

fn with_art(recipe: &str) -> World {
    open(recipe, &[("art/oak.glb", glb(|_| {})), ("art/lawn.png", lawn())])
}

fn oak(world: &World) -> &PropKind {
    world.prop_kinds().iter().find(|kind| kind.name == "oak").unwrap()
}

fn top(world: &World) -> f32 {
    oak(world).mesh(0).triangles.as_flattened().iter().map(|own| own[1]).fold(0.0, f32::max)
}

#[test]
fn a_mesh_keeps_its_size_unless_it_is_given_a_height_and_a_texture_gives_its_colour() {
    let world = with_art(RECIPE);
    assert_eq!(world.warnings(), [""; 0]);
    assert_eq!((top(&world), oak(&world).mesh(3).colours), (6.0, vec![[200, 0, 0]; 2]));
    assert!(oak(&world).distant_mesh(0).colours.iter().all(|own| own[0] > 150 && own[1] == 0));
    assert_eq!(top(&with_art(&RECIPE.replace("model =", "height = 15, model ="))), 15.0);
    let windy = glb(|root| root["meshes"][0]["primitives"][0]["attributes"]["_WIND"] = json!(1));
    assert_eq!(top(&open(RECIPE, &[("art/oak.glb", windy)])), 6.0);
    // Half of full green is 188 in sRGB.
    assert_eq!(world.materials()[0].colour.0, [0, 188, 0]);
    let tinted = with_art(&RECIPE.replace("texture =", "colour = '#102030', texture ="));
    assert_eq!(tinted.materials()[0].colour.0, [16, 32, 48]);
}

#[test]
fn art_travels_in_a_save_and_a_server_needs_none() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("art")).unwrap();
    std::fs::write(path("art/oak.glb"), glb(|_| {})).unwrap();
    std::fs::write(path("art/lawn.png"), lawn()).unwrap();
    std::fs::write(path("world.toml"), RECIPE).unwrap();
    let world = World::open(path("world.toml")).unwrap();
    world.apply(Edit::crater([40.0, 40.0], 6.0)).unwrap();
    world.save_as(path("world.terrane")).unwrap();
    std::fs::remove_dir_all(path("art")).unwrap();
    let saved = World::open(path("world.terrane")).unwrap();
    assert_eq!(
        (top(&saved), saved.materials(), saved.hash()),
        (6.0, world.materials(), world.hash())
    );

    let server = World::open(path("world.toml")).unwrap();
    assert!(
        matches!(server.warnings(), [mesh, texture] if mesh.contains("oak.glb") && texture.contains("lawn.png"))
    );
    let everywhere = Area::new([0.0; 2], [128.0; 2]);
    server.apply_region(&world.region(everywhere).unwrap()).unwrap();
    assert_eq!(server.hash(), world.hash());
    assert_eq!(server.props(everywhere, None).unwrap(), world.props(everywhere, None).unwrap());
    assert!(oak(&server).mesh(0).triangles.len() > 30, "it should have its built-in model");
}

#[test]
fn an_export_has_the_mesh_with_its_texture_and_the_materials_pictures() {
    let folder = tempfile::tempdir().unwrap();
    Export::new(&with_art(RECIPE), ExportSettings::new(Target::Unity))
        .unwrap()
        .write(folder.path(), &Progress::default())
        .unwrap();
    let read = |name: &Value| {
        std::fs::read(folder.path().join(Path::new(name.as_str().unwrap()))).unwrap()
    };
    let manifest: Value = serde_json::from_slice(&read(&json!("import.json"))).unwrap();
    assert_eq!(
        (
            &manifest["textures"][0]["material"],
            read(&manifest["textures"][0]["originals"]["colour"])
        ),
        (&json!("grass"), lawn())
    );
    // Read back as one mesh, it holds the square once for each variant.
    let again = open(RECIPE, &[("art/oak.glb", read(&manifest["prop_models"]))]);
    assert_eq!(oak(&again).mesh(0).colours.iter().filter(|&&own| own == [200, 0, 0]).count(), 8);
}

#[test]
fn a_broken_file_is_named_with_its_cause_and_the_built_in_look_stays() {
    let whole = glb(|_| {});
    let set = |pointer: &str, value: Value| glb(|root| *root.pointer_mut(pointer).unwrap() = value);
    for (bytes, words) in [
        (Vec::new(), "export the mesh as .glb"),
        (br#"{"asset": {"version": "2.0"}}"#.to_vec(), "export the mesh as .glb"),
        (whole[..whole.len() - 9].to_vec(), "cut short"),
        (
            glb(|root| root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])),
            "KHR_draco",
        ),
        (
            glb(|root| root["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"])),
            "Glossiness",
        ),
        (set("/images/0", json!({ "uri": "bark.png" })), "textures embedded"),
        (set("/accessors/0/count", json!(4_000_000_000_u64)), "damaged"),
        (set("/accessors/0/componentType", json!(5123)), "damaged"),
        (set("/meshes/0/primitives/0/attributes/POSITION", json!(9)), "lacks"),
        (set("/nodes/0/children", json!([0])), "limit of 10000 nodes"),
        (set("/nodes/0/scale", json!([900, 900, 900])), "in metres"),
        (set("/scenes/0/nodes", json!([])), "no triangles"),
    ] {
        let world = open(RECIPE, &[("art/oak.glb", bytes), ("art/lawn.png", lawn())]);
        let warning = world.warnings().join("\n");
        assert!(warning.contains("oak.glb") && warning.contains(words), "{warning}");
        assert!(oak(&world).mesh(0).triangles.len() > 30);
    }
    let bumpy = RECIPE.replace("size = 2", "normal = 'bump.png'");
    let world = open(
        &bumpy,
        &[("art/oak.glb", whole), ("art/lawn.png", lawn()), ("bump.png", png(|_, _| [128; 4]))],
    );
    assert!(world.warnings()[0].contains("no normal map"), "{:?}", world.warnings());
    assert!(
        Recipe::from_toml(&RECIPE.replace("colour = 'art/lawn.png',", ""))
            .unwrap_err()
            .to_string()
            .contains("needs a `colour`")
    );
}

#[test]
fn no_damage_to_a_mesh_makes_it_panic() {
    let (whole, mut random, mut refused) = (glb(|_| {}), Random(21), 0);
    for _ in 0..1500 {
        let mut bytes = whole.clone();
        for _ in 0..=random.bits() % 2 {
            let at = random.bits() as usize % bytes.len();
            // A digit for a digit keeps the JSON readable.
            bytes[at] = if bytes[at].is_ascii_digit() {
                b'0' + (random.bits() % 10) as u8
            } else if random.one_in(4) {
                random.bits() as u8
            } else {
                bytes[at]
            };
        }
        let world = open(RECIPE, &[("art/oak.glb", bytes), ("art/lawn.png", lawn())]);
        refused += world.warnings().len();
        assert!(
            oak(&world)
                .mesh(0)
                .triangles
                .as_flattened()
                .as_flattened()
                .iter()
                .all(|own| own.is_finite())
        );
    }
    assert!((100..1400).contains(&refused), "{refused}");
}
