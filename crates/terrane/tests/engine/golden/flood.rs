//! Flowing water is not frozen, but one release must agree with itself on every platform. When a change to
//! it is meant, pin the hash that the failing test prints.

use terrane::{Area, Edit, Result, Runtime};

use super::{Hash, Scene, open};

pub const SCENES: [(&str, Scene, u64); 1] =
    [("a flood (not frozen: see flood.rs)", flood, 0xF7F5_8A34_638D_73EE)];

/// A trench through coasts and hills, and a pour that is large enough to be shared among threads.
fn flood(runtime: &Runtime) -> Result<u64> {
    let recipe = "noise = [{ wavelength = 70, amplitude = 6 }]\nwater.sea_level = -1";
    let (world, mut hash) = (open(recipe, runtime)?, Hash::new());
    for x in -20..20 {
        let at = [3.0 * f64::from(x), 7.0];
        world.apply(Edit::Flatten { at, radius: 4.0, height: Some(-3.0), strength: 1.0 })?;
    }
    world.apply(Edit::Flow { seconds: 4.0 })?;
    world.apply(Edit::Pour { at: [10.0, 120.0], volume: 200_000.0 })?;
    world.apply(Edit::Flow { seconds: 0.72 })?;
    hash.feed_floats(&world.patch(Area::around([0.0, 60.0], 70.0), 1.0)?.water_depths);
    world.flow([10.5, 100.25])?.iter().for_each(|part| hash.feed(part.to_bits()));
    Ok(hash.0 ^ world.hash())
}
