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
    ("riverlands", |runtime| country("preset = 'riverlands'", runtime), 0xD524_D055_5B4C_7AD7),
    ("sierra", |runtime| country("preset = 'sierra'", runtime), 0x3AC1_9F04_8BF8_F08E),
    ("badlands", |runtime| country("preset = 'badlands'", runtime), 0x2550_435A_2F04_0569),
    ("fjords", |runtime| country("preset = 'fjords'", runtime), 0xF28A_FEEA_2DEE_F781),
    ("every stage of generator 2", |runtime| country(EVERYTHING, runtime), 0x6661_4002_A762_7980),
];

/// Its meshes, and the water, the sites, the roads and the props around the origin.
fn country(recipe: &str, runtime: &Runtime) -> Result<u64> {
    let (world, mut hash) = (open(recipe, runtime)?, Hash::new());
    meshes(&world)?.into_iter().for_each(|word| hash.feed(word));
    let found = world.features(Area::around([0.0; 2], 1500.0))?;
    let rivers = found.rivers.iter().flat_map(|reach| &reach.points).map(|own| own.position);
    let shores = found.lakes.iter().flat_map(|lake| lake.outline.as_flattened()).copied();
    let mut props = world.props(Area::around([0.0; 2], 60.0), None)?;
    if let Some(capital) = world.nearest_site([0.0; 2], f64::INFINITY, Some("capital"))? {
        let area = Area::around(capital.on_map(), capital.radius);
        props.extend(world.props(area, Some("house"))?);
        let roads = world.site_roads(area)?.into_iter().flat_map(|road| road.points).flatten();
        let heights = world.patch(area.grown(100.0), 5.0)?.heights.into_iter().map(f64::from);
        roads.chain(heights).chain([capital.heading]).for_each(|value| hash.feed(value.to_bits()));
    }
    let values = rivers.chain(props.iter().map(|prop| prop.position)).flatten().chain(shores);
    values.for_each(|value| hash.feed(value.to_bits()));
    Ok(hash.0)
}
