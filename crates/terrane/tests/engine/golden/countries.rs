//! Pinned hashes of generator 2. They never change once it is released.

use terrane::{Area, Result, Runtime};

use super::{Hash, Scene, meshes, open};

const EVERYTHING: &str = "
preset = 'riverlands'
spacing = 2
land = { scale = 0.6, plateaus = 0.4, start = 'anywhere', sea = 0 }
water = { sea_level = 20, lake_density = 30, rivers = 20 }
guide = [{ kind = 'sea', points = [[900, 0], [2000, 900]], width = 700 }]
terraces = { step = 9 }
dunes = [{ wavelength = 50, height = 4 }]
pad = [{ points = [[5, 5], [30, 9], [9, 30]] }]
road = [{ points = [[-90, -50], [90, 40]], route = true }]
";

pub const SCENES: [(&str, Scene, u64); 5] = [
    ("riverlands", |runtime| country("preset = 'riverlands'", runtime), 0x6281_2782_E806_EE7D),
    ("sierra", |runtime| country("preset = 'sierra'", runtime), 0xDC68_E206_CEB6_996F),
    ("badlands", |runtime| country("preset = 'badlands'", runtime), 0x09BF_1A98_6490_21CB),
    ("fjords", |runtime| country("preset = 'fjords'", runtime), 0x5007_3A53_F0F8_7E4F),
    ("every stage of generator 2", |runtime| country(EVERYTHING, runtime), 0xD2AE_B4BA_152F_DCAB),
];

/// Its meshes, and the water and the props around the origin.
fn country(recipe: &str, runtime: &Runtime) -> Result<u64> {
    let (world, mut hash) = (open(recipe, runtime)?, Hash::new());
    meshes(&world)?.into_iter().for_each(|word| hash.feed(word));
    let found = world.features(Area::around([0.0; 2], 1500.0))?;
    let rivers = found.rivers.iter().flat_map(|reach| &reach.points).map(|own| own.position);
    let shores = found.lakes.iter().flat_map(|lake| lake.outline.as_flattened()).copied();
    let props = world.props(Area::around([0.0; 2], 60.0), None)?;
    let values = rivers.chain(props.iter().map(|prop| prop.position)).flatten().chain(shores);
    values.for_each(|value| hash.feed(value.to_bits()));
    Ok(hash.0)
}
