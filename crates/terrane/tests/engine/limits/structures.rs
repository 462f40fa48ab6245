//! Models, structures, markers and attached data.

use terrane::nav::{NavSettings, Navmesh, Walker};
use terrane::{Anchor, Door, Edit, Link, Model, NewStructure, Recipe, Simd, World, Zone};

use super::{FLAT, alone, list, refused, sparse_file};
use crate::support::{settings_for, world};

/// One triangle, many times over.
fn repeated(count: usize, side: f32) -> terrane::Result<Model> {
    Model::new(vec![[0.0; 3], [0.0, 0.0, side], [side, 0.0, 0.0]], vec![[0, 1, 2]; count])
}

fn add_model(name: impl ToString, model: &Model) -> Edit {
    Edit::AddModel { name: name.to_string(), model: model.clone() }
}

fn without_undo() -> World {
    let mut settings = settings_for(0, Simd::Auto);
    settings.memory.undo = 0;
    World::from_recipe_with(Recipe::from_toml(FLAT).unwrap(), &settings).unwrap()
}

#[test]
fn of_models_and_their_files() {
    refused(repeated(100_001, 1.0), "100000");
    refused(Model::new(vec![[0.0; 3]; 300_001], vec![[0, 1, 2]]), "300000");
    let flat = world(FLAT, 0);
    flat.apply(add_model("n".repeat(256), &Model::cube())).unwrap();
    refused(flat.apply(add_model("n".repeat(257), &Model::cube())), "256");

    let corners = "v 0 0 0\nv 0 0 1\nv 1 0 0\n";
    let (roots, nodes) = (list(10_001, "#"), list(10_001, "{}"));
    let scene = format!(r#""scenes": [{{"nodes": {roots}}}], "nodes": {nodes}"#);
    for (text, words) in [
        (format!("{corners}{}", "f 1 2 3\n".repeat(100_001)), "100000"),
        (format!("{corners}f{}", " 1 2 3".repeat(683)), "2048"),
        (format!(r#"{{"asset": {{"version": "2.0"}}, {scene}}}"#), "10000 nodes"),
    ] {
        refused(Model::from_bytes("a", text.as_bytes()), words);
    }
    for (name, start, mebibytes) in [("a.obj", corners, 64), ("a.glb", "glTF", 256)] {
        let (_folder, path) = sparse_file(name, start, (mebibytes << 20) + 1);
        refused(Model::from_file(path), &format!("{mebibytes} MiB"));
    }
}

#[test]
fn of_structures_and_markers() {
    let (flat, origin) = (world(FLAT, 0), [0.0; 3]);
    flat.apply(add_model("wide", &repeated(1, 1025.0).unwrap())).unwrap();
    let corners = (0..257).map(f64::from).map(|x| [x, x * x / 256.0]);
    for (edit, words) in [
        (Edit::AddStructure(NewStructure::new("wide", origin)), "1024"),
        (Edit::AddStructure(NewStructure::cuboid(origin, [900.0; 3]).turned(45.0)), "1024"),
        (Edit::AddStructure(NewStructure::cuboid(origin, [1.0, 1001.0, 1.0])), "0.001 to 1000"),
        (Edit::AddStructure(NewStructure::cuboid(origin, [1.0, 0.0009, 1.0])), "0.001 to 1000"),
        (Edit::AddDoor(Door::new(origin, 1025.0, 2.0, 0.0)), "1024"),
        (Edit::AddZone(Zone::new("a", [[0.0; 2], [1025.0, 0.0], [0.0, 9.0]])), "1024"),
        (Edit::AddZone(Zone::new("a", corners)), "256"),
    ] {
        refused(flat.apply(edit), words);
    }
}

#[test]
fn of_the_meshes_in_a_world() {
    let flat = without_undo();
    let add = |at: u16| flat.apply(add_model(at, &repeated(100_000, at.into())?));
    let past = (1..100).find(|&at| add(at).is_err()).unwrap();
    // A triangle counts for 80 to 90 bytes.
    assert!((60..=68).contains(&past), "{past}");
    refused(add(past), "512 MiB");
}

#[test]
fn of_the_count_of_structures_markers_and_models() {
    let (_alone, flat, origin) = (alone(), without_undo(), [0.0; 3]);
    flat.apply(add_model("first", &Model::house())).unwrap();
    let add = |at: u32| {
        let position = [at % 1024, 0, at / 1024].map(|line| 4.0 * f64::from(line));
        flat.apply(Edit::AddStructure(NewStructure::cuboid(position, [1.0; 3])))
    };
    (1..1 << 20).for_each(|at| drop(add(at).unwrap()));
    refused(add(0), "1048576");
    refused(flat.apply(Edit::AddLink(Link::new(origin, [9.0; 3]))), "1048576");
    refused(flat.apply(add_model("more", &Model::cube())), "1048576");
}

#[test]
fn of_attached_data() {
    let flat = world(FLAT, 0);
    let attach = |at: u32, length: usize| {
        let to = Anchor::Ground([at % 32, at / 32].map(f64::from));
        flat.apply(Edit::Attach { to, data: Some(vec![7; length]) })
    };
    refused(attach(0, (64 << 10) + 1), "64 KiB");
    // Each takes 21 bytes besides its own.
    (0..63).for_each(|at| drop(attach(at, 64 << 10).unwrap()));
    let room = (64 << 10) - 64 * 21;
    refused(attach(63, room + 1), "4 MiB");
    attach(63, room).unwrap();
}

#[test]
fn of_structures_on_a_navmesh_tile() {
    let look = |world: &World| {
        Navmesh::new(world, NavSettings::default())?.nearest_point(Walker::default(), [9.0; 2], 1.0)
    };
    let dense = world(FLAT, 0);
    dense.apply(add_model("dense", &repeated(66_667, 0.1).unwrap())).unwrap();
    for x in [10.0, 20.0, 30.0] {
        dense.apply(Edit::AddStructure(NewStructure::new("dense", [x, 1.0, 30.0]))).unwrap();
    }
    refused(look(&dense), "200000");

    let tangled = world(FLAT, 0);
    for at in (0..1000).map(f64::from) {
        let plank = NewStructure::cuboid([32.0, 3.0 * at, 32.0], [60.0, 0.2, 9.0]);
        tangled.apply(Edit::AddStructure(plank.turned(0.18 * at))).unwrap();
    }
    refused(look(&tangled), "one tile of the navmesh");
}
