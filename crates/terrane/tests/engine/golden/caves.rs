//! Pinned hashes of natural caves. They never change once those are released.

use terrane::{Area, Result, Runtime};

use super::{Hash, Scene, open};

pub const SCENES: [(&str, Scene, u64); 1] = [("caves", caves, 0x5DD3_1700_E92E_9DF7)];

/// The mouths and chambers near the origin, and the rock around one chamber.
fn caves(runtime: &Runtime) -> Result<u64> {
    let (world, mut hash) = (open("generator = 2\ncaves.spacing = 400", runtime)?, Hash::new());
    let caves = world.features(Area::around([0.0; 2], 600.0))?.caves;
    let positions = caves.iter().flat_map(|cave| cave.chambers.iter().chain([&cave.mouth]));
    positions.flatten().for_each(|value| hash.feed(value.to_bits()));
    let [x, y, z] = caves[0].chambers[0];
    for at in 0..20 * 20 * 3 {
        let [east, south, up] = [at % 20 - 10, at / 20 % 20 - 10, at / 400].map(f64::from);
        hash.feed(world.is_solid([x + east, y + 1.0 + 2.0 * up, z + south])?.into());
    }
    Ok(hash.0)
}
