//! Paths and foragers are not frozen, but one release must agree with itself on every platform.
//! When a change to them is meant, pin the hash that the failing test prints.

use std::time::Duration;

use terrane::agents::{ForagerSettings, Foragers};
use terrane::nav::{Costs, NavSettings, Navmesh, PathQuery, Walker};
use terrane::{Edit, Model, NewStructure, Result, Runtime};

use super::{Hash, Scene, open};

pub const SCENES: [(&str, Scene, u64); 2] = [
    ("paths and foragers (not frozen: see navigation.rs)", foragers, 0xFB20_D43F_DE26_ECE9),
    ("storeys and costs (not frozen: see navigation.rs)", storeys, 0x68DB_6171_B2F6_5F3F),
];

fn foragers(runtime: &Runtime) -> Result<u64> {
    let recipe = "size = [120, 120]\nscatter = [{ prop = 'tree', density = 90 }]\n[[noise]]";
    let (world, mut hash) = (open(recipe, runtime)?, Hash::new());
    let mut nav = Navmesh::new(&world, NavSettings::default())?;
    let path = nav.find_path(PathQuery::new([3.0, 5.0], [115.0, 110.0]))?;
    path.corners.as_flattened().iter().for_each(|part| hash.feed(part.to_bits()));
    let mut herd = Foragers::new(&world, ForagerSettings::default())?;
    herd.scatter(&mut nav, [60.0; 2], 20.0, 12)?;
    (0..200).try_for_each(|_| herd.update(&mut nav, 0.2, Duration::MAX))?;
    Ok(hash.0 ^ herd.state_hash())
}

fn storeys(runtime: &Runtime) -> Result<u64> {
    let recipe = "size = [120, 120]\nnoise = [{ wavelength = 90, amplitude = 3 }]";
    let (world, mut hash) = (open(recipe, runtime)?, Hash::new());
    world.apply(Edit::Flatten { at: [60.0; 2], radius: 20.0, height: Some(0.0), strength: 1.0 })?;
    world.apply(Edit::AddModel { name: "house".into(), model: Model::house() })?;
    world.apply(Edit::AddStructure(NewStructure::new("house", [60.0, 0.0, 60.0]).turned(25.0)))?;
    let (mut nav, mut weary) = (Navmesh::new(&world, NavSettings::default())?, Walker::default());
    weary.costs = Some(nav.add_costs(&Costs::new().slope(30.0, 3.0))?);
    for walker in [Walker::default(), weary] {
        let upstairs = PathQuery::between([5.0, 0.0, 9.0], [57.0, 3.2, 59.6]).walked_by(walker);
        let path = nav.find_path(upstairs)?;
        path.corners.as_flattened().iter().for_each(|part| hash.feed(part.to_bits()));
    }
    Ok(hash.0 ^ world.hash())
}
