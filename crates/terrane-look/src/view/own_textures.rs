//! The recipe's own textures on the ground of a view.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use terrane_base::Result;
use terrane_world::ground::{Patch, SplatMaps};
use terrane_world::world::World;

use crate::art::Layers;
use crate::light::decode;

struct Own {
    material: usize,
    colours: Layers,
    /// The inverse of its mean.
    gain: Vec3,
    /// In metres.
    size: f64,
}

pub struct OwnTextures {
    textures: Vec<Own>,
    /// For each chunk that is near enough to show any.
    weights: Vec<Option<SplatMaps>>,
}

impl OwnTextures {
    /// `patches` are what shades each chunk.
    pub fn new(world: &World, patches: &[Option<Patch>]) -> Result<Self> {
        let textures = world.materials().iter().enumerate().filter_map(|(material, own)| {
            let own = world.field().rasters.art.textures.get(&own.name)?;
            let gain = Vec3::from(own.colours.mean()).max(Vec3::splat(1e-3)).recip();
            Some(Own { material, colours: Layers::of_colours(&own.colours), gain, size: own.size })
        });
        let textures = Vec::from_iter(textures);
        let shows = |patch: &&Patch| {
            textures.iter().any(|own| patch.step < own.size.max(2.0 * world.spacing()))
        };
        let weights = patches.iter().map(|patch| {
            patch.as_ref().filter(shows).map(|own| world.splat_maps(own.area, own.step)).transpose()
        });
        Ok(Self { weights: weights.collect::<Result<_>>()?, textures })
    }

    /// What multiplies the ground's colour at a place of a chunk, where a pixel spans `blur` metres.
    pub fn at(&self, chunk: usize, place: DVec3, normal: Vec3, blur: f32) -> Vec3 {
        let Some(maps) = &self.weights[chunk] else { return Vec3::ONE };
        let sample = ((place.xz() - DVec2::from(maps.area.min)) / maps.step + 0.5).as_usizevec2();
        let at = sample.y.min(maps.size[1] - 1) * maps.size[0] + sample.x.min(maps.size[0] - 1);
        let flat = [DVec2::new(place.z, -place.y), place.xz(), DVec2::new(place.x, -place.y)]
            [normal.abs().max_position()];
        let change = |own: &Own| {
            let texel = own.colours.level(0, 1.5 * blur / own.size as f32)(
                (flat / own.size).fract_gl().as_vec2(),
            );
            (decode(texel) * own.gain - 1.0)
                * f32::from(maps.layers[own.material / 4][at][own.material % 4])
                / 255.0
        };
        1.0 + self.textures.iter().map(change).sum::<Vec3>()
    }
}
