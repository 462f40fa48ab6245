//! The navmesh, paths, crowds, the planner and foragers.

mod constant_change;
mod costs;
mod crowds;
#[allow(dead_code, reason = "the engine's tests share it")]
#[path = "../../../terrane/tests/engine/files.rs"]
mod files;
mod foraging;
mod ground;
mod long_routes;
mod markers;
mod maze;
mod paths;
mod planning;
mod refused;
mod restoring;
mod storeys;
#[allow(dead_code, reason = "the engine's tests share it")]
#[path = "../../../terrane/tests/engine/support.rs"]
mod support;
mod updates;

use std::time::Duration;

use terrane::nav::{Crowd, NavSettings, Navmesh};
use terrane::{Edit, Model, NewStructure, StructureId, World};

const FLAT: &str = "[[biome]]\nname = 'plain'\nnoise = []\n";
/// About a tenth of it is too steep.
const WOODS: &str = "
[[biome]]
name = 'hills'
noise = [{ wavelength = 120, amplitude = 34, octaves = 4 }]
scatter = [{ prop = 'tree', density = 80 }, { prop = 'rock', density = 15 }, { prop = 'grass', density = 200 }]
";

fn navmesh(world: &World) -> Navmesh {
    Navmesh::new(world, NavSettings::default()).unwrap()
}

fn build(world: &World, new: NewStructure) -> StructureId {
    world.apply(Edit::AddStructure(new)).unwrap().structure_added.unwrap()
}

fn build_house(world: &World, position: [f64; 3], degrees: f64) -> StructureId {
    world.apply(Edit::AddModel { name: "house".into(), model: Model::house() }).unwrap();
    build(world, NewStructure::new("house", position).turned(degrees))
}

/// In tenths of a second, with no budget.
fn pass(crowd: &mut Crowd, nav: &mut Navmesh, seconds: u32, mut each: impl FnMut(&mut Crowd)) {
    for _ in 0..10 * seconds {
        crowd.update(nav, 0.1, Duration::MAX).unwrap();
        each(crowd);
    }
}

fn on_map([x, _, z]: [f64; 3]) -> [f64; 2] {
    [x, z]
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

fn between(a: [f64; 2], b: [f64; 2], share: f64) -> [f64; 2] {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

fn to_segment(point: [f64; 2], a: [f64; 2], b: [f64; 2]) -> f64 {
    let along: f64 = [0, 1].map(|i| (point[i] - a[i]) * (b[i] - a[i])).iter().sum();
    distance(point, between(a, b, (along / distance(a, b) / distance(a, b)).clamp(0.0, 1.0)))
}
