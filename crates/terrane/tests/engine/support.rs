//! Worlds and random numbers that several tests share.

use terrane::stage::Stage;
use terrane::{
    Observer, ObserverId, OpenSettings, Recipe, Runtime, Simd, Stream, StreamSettings, World,
};

/// SplitMix64, so that a failing flight can be flown again.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn one_in(&mut self, times: u64) -> bool {
        self.bits().is_multiple_of(times)
    }
}

/// Rough enough that any wrong vertex shows, with two biomes, and quick to build.
pub const HILLS: &str = "
[biome_map]
size = 500
[[biome]]
name = 'low'
noise = [{ wavelength = 90, amplitude = 12, octaves = 4, gain = 0.6 }]
[[biome]]
name = 'high'
height = 30
colour = '#a08050'
noise = [{ wavelength = 150, amplitude = 25, octaves = 4, gain = 0.6 }]
";

/// A game's stage with every kind of function: long ridges, bare of props and with dirt along their crests.
/// `fixtures/format-2.toml` names it, so it must keep its results.
pub fn swell() -> Stage {
    let crest = |[x, z]: [f64; 2]| (((x + 0.5 * z) / 90.0).rem_euclid(2.0) - 1.0).abs() as f32;
    Stage::new("swell", 1)
        .heights([0.0, 3.0], move |grid| {
            let samples = grid.places.points().zip(&mut *grid.heights);
            samples.for_each(|(point, height)| *height += 3.0 * crest(point));
        })
        .materials(move |grid| {
            let dirt = grid.material("dirt").unwrap();
            for (at, point) in grid.places.points().enumerate() {
                grid.paint(at, dirt, (10.0 * crest(point) - 9.0).max(0.0));
            }
        })
        .field("crest", move |point, _| crest(point))
        .sites(move |site| 1.0 + crest([site.position[0], site.position[2]]))
        .props(move |prop| f32::from(crest([prop.position[0], prop.position[2]]) < 0.9))
}

pub fn settings_for(workers: usize, simd: Simd) -> OpenSettings {
    let mut settings = OpenSettings::default();
    settings.runtime = Some(Runtime::new(workers, simd).unwrap());
    settings
}

pub fn world(recipe: &str, workers: usize) -> World {
    World::from_recipe_with(Recipe::from_toml(recipe).unwrap(), &settings_for(workers, Simd::Auto))
        .unwrap()
}

pub fn lod(distances: &[f64], view_range: Option<f64>) -> StreamSettings {
    let mut settings = StreamSettings::default();
    (settings.lod_distances, settings.view_range) = (Some(distances.to_vec()), view_range);
    settings
}

/// A stream that has loaded all that a camera wants.
pub fn loaded(world: &World, settings: StreamSettings, camera: [f64; 3]) -> (Stream, ObserverId) {
    let mut stream = Stream::new(world, settings).unwrap();
    let camera = stream.add_observer(Observer::camera(camera)).unwrap();
    stream.load().for_each(drop);
    (stream, camera)
}
