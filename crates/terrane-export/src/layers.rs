//! What each weight map stands for, and the colour that its texture gets.

use glam::{Vec3, Vec4};
use terrane_base::Result;
use terrane_look::art::Style;
use terrane_recipe::{Biome, Colour};
use terrane_world::world::World;

use crate::maps::MAX_WEIGHTS;
use crate::textures::light;
use crate::{Export, Target};

/// Of the biomes' textures in Terrain3D. Its colour map then gives them their colour, which follows
/// cliffs and draped pictures too.
const PALE: Colour = Colour([0xd0; 3]);
const BIOME_ROUGHNESS: f32 = 0.95;
/// In linear light. It keeps ratios of colours finite.
const DARKEST: Vec3 = Vec3::splat(1e-4);

pub(super) struct Layer {
    pub name: String,
    /// The mean of its texture in linear light, unless that `follows_ground`.
    pub colour: Vec3,
    /// Whether it has no one colour in the recipe, and takes that of the exported ground.
    follows_ground: bool,
    pub roughness: f32,
    pub style: Style,
}

/// In the order of the weight maps.
pub(super) fn all(world: &World, target: Target) -> Vec<Layer> {
    let (recipe, is_tinted) = (world.recipe(), target == Target::Godot);
    let of_biome = |name: &String| {
        let biome = recipe.biomes.iter().find(|own| own.name == *name);
        let colour = biome.map_or(Biome::default().colour, |own| own.colour);
        Layer {
            name: name.clone(),
            colour: light(if is_tinted { PALE } else { colour }.0).max(DARKEST),
            follows_ground: !is_tinted,
            roughness: BIOME_ROUGHNESS,
            style: Style::of(name, colour),
        }
    };
    if world.materials().is_empty() {
        return world.biome_names().iter().take(MAX_WEIGHTS).map(of_biome).collect();
    }
    let styled = world.materials().iter().zip(Style::all_of(world)).take(MAX_WEIGHTS);
    let layers = styled.map(|(material, style)| {
        let rules = Vec::from_iter(recipe.materials.iter().filter(|own| own.name == material.name));
        let is_built_in = !world.field().rasters.art.textures.contains_key(&material.name);
        let has_biomes_colours =
            is_built_in && rules.first().is_some_and(|own| own.colour.is_none());
        let mut colour = light(material.colour.0).max(DARKEST);
        // A tint can only darken, so the texture is as bright as the material ever is.
        if is_tinted && is_built_in {
            let biomes = recipe.biomes.iter().filter(|_| has_biomes_colours);
            let pairs = rules.iter().map(|own| [own.colour, own.patch_colour]);
            let all = pairs.chain(biomes.map(|own| [Some(own.colour), own.patch_colour]));
            colour = all.flatten().flatten().fold(colour, |most, own| most.max(light(own.0)));
        }
        let (name, roughness) = (material.name.clone(), material.roughness);
        Layer { name, colour, follows_ground: has_biomes_colours && !is_tinted, roughness, style }
    });
    layers.collect()
}

/// The mean of each layer's texture. The ground's colours are read from a few small squares of the export.
pub(super) fn colours(export: &Export) -> Result<Vec<Vec3>> {
    /// Along each side of the export, and the samples along the side of each.
    const SQUARES: usize = 6;
    const SIDE: i64 = 8;
    let count =
        if export.layers.iter().any(|own| own.follows_ground) { SQUARES * SQUARES } else { 0 };
    let blocks = export.in_parallel((0..count).collect(), |square| {
        export.ground.block([0, 1].map(|axis| {
            let (samples, step) =
                (export.tiling.samples[axis], [square % SQUARES, square / SQUARES][axis]);
            let first = (samples * (2 * step + 1) / (2 * SQUARES)) as i64;
            first..(first + SIDE).min(samples as i64)
        }))
    })?;
    let colour = |(number, layer): (usize, &Layer)| {
        let mut sum = Vec4::ZERO;
        for block in blocks.iter().filter(|_| layer.follows_ground) {
            let weights = block.weights.iter().filter(|own| own.0 == number).flat_map(|own| &own.1);
            // A sample that is shared has another layer's colour in it.
            let pure = weights.zip(&block.colours).filter(|&(&weight, _)| weight > 230);
            sum += pure.map(|(_, &colour)| light(colour).extend(1.0)).sum::<Vec4>();
        }
        if sum.w > 0.0 { sum.truncate() / sum.w } else { layer.colour }
    };
    Ok(export.layers.iter().enumerate().map(colour).collect())
}
