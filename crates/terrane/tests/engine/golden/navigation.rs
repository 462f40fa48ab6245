//! Paths and foragers are not frozen, but one release must agree with itself on every platform.
//! When a change to them is meant, pin the hash that the failing test prints.

use std::time::Duration;

use terrane::agents::{ForagerSettings, Foragers};
use terrane::nav::{NavSettings, Navmesh, PathQuery};
use terrane::{Result, Runtime};

use super::{Hash, Scene, open};

pub const SCENES: [(&str, Scene, u64); 1] =
    [("paths and foragers (not frozen: see navigation.rs)", foragers, 0xFB20_D43F_DE26_ECE9)];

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
