//! A team's own textures and meshes, decoded.

use std::collections::BTreeMap;
use std::sync::Arc;

use terrane_base::colour::{LIGHT, srgb_byte};
use terrane_recipe::{Colour, Recipe, Source};

/// Of all kinds of prop together.
pub const MAX_SKINS: usize = 48;

/// All of a recipe's art that could be read.
#[derive(Default)]
pub struct Art {
    /// By the name of a material.
    pub textures: BTreeMap<String, OwnTexture>,
    /// By the name of a kind of prop.
    pub models: BTreeMap<String, Arc<OwnModel>>,
    /// Its files, which go into saves and count in no hash.
    pub sources: Vec<Source>,
    /// Why each of the rest could not be.
    pub problems: Vec<String>,
}

impl Art {
    /// The recipe that the ground is coloured by: a material that has a texture and no colour takes the
    /// texture's mean, and so looks the same from afar and on maps.
    pub fn coloured(&self, recipe: &Recipe) -> Recipe {
        let mut recipe = recipe.clone();
        for (name, texture) in &self.textures {
            let mut rules =
                Vec::from_iter(recipe.materials.iter_mut().filter(|own| own.name == *name));
            if rules.iter().all(|rule| rule.colour.is_none()) {
                rules[0].colour = Some(Colour(texture.colours.mean().map(srgb_byte)));
            }
        }
        recipe
    }
}

/// A square picture whose side is a power of two, row by row from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Texels {
    pub side: usize,
    pub rgba: Vec<[u8; 4]>,
}

impl Texels {
    /// The texel at a place, where 1 is its side. It repeats.
    #[inline]
    pub fn at(&self, uv: [f32; 2]) -> [u8; 4] {
        let [x, y] =
            uv.map(|part| (part * self.side as f32).floor() as i64 as usize & (self.side - 1));
        self.rgba[y * self.side + x]
    }

    /// Of its sRGB colours, in linear light.
    pub fn mean(&self) -> [f32; 3] {
        let light = &*LIGHT;
        [0, 1, 2].map(|channel| {
            let each = self.rgba.iter().map(|texel| f64::from(light[usize::from(texel[channel])]));
            (each.sum::<f64>() / self.rgba.len() as f64) as f32
        })
    }
}

pub struct OwnTexture {
    /// sRGB, and height in alpha.
    pub colours: Texels,
    /// A normal's x and y, and roughness.
    pub details: Texels,
    /// Whether the roughness is from a picture.
    pub has_roughness: bool,
    /// The metres over which it repeats.
    pub size: f64,
    pub shuffle: bool,
}

/// In metres, with its foot at the origin.
#[derive(Debug, Default, PartialEq)]
pub struct OwnModel {
    pub parts: Vec<OwnPart>,
    pub skins: Vec<OwnSkin>,
}

/// Triangles of one material. Each vertex has every attribute.
#[derive(Debug, PartialEq)]
pub struct OwnPart {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    /// Linear. They multiply the skin.
    pub colours: Vec<[f32; 3]>,
    pub triangles: Vec<[u16; 3]>,
    /// A place in the model's skins.
    pub skin: Option<usize>,
}

#[derive(Debug, PartialEq)]
pub struct OwnSkin {
    /// sRGB. It shows where alpha is over a half.
    pub colours: Texels,
    pub normals: Option<Texels>,
    /// Whether any of it is cut away, as leaves are.
    pub is_cut_out: bool,
}

impl OwnModel {
    /// Of its highest vertex.
    pub fn height(&self) -> f32 {
        let heights = self.parts.iter().flat_map(|part| &part.positions).map(|&[_, y, _]| y);
        heights.fold(0.0, f32::max)
    }

    /// Each triangle that is not cut away, with its mean colour in sRGB.
    pub fn facets(&self) -> impl Iterator<Item = ([[f32; 3]; 3], [u8; 3])> {
        /// Each triangle's skin is sampled on a grid of this side.
        const SAMPLES: usize = 6;
        let facet = |part: &OwnPart, corners: [usize; 3]| {
            let (mut sum, mut count) = ([0.0; 3], 0.0);
            for (i, j) in (0..SAMPLES).flat_map(|i| (0..SAMPLES - i).map(move |j| (i, j))) {
                let [b, c] = [i, j].map(|step| (step as f32 + 1.0 / 3.0) / SAMPLES as f32);
                let mix = |[own, to_b, to_c]: [f32; 3]| own * (1.0 - b - c) + to_b * b + to_c * c;
                let uv = [0, 1].map(|axis| mix(corners.map(|at| part.uvs[at][axis])));
                let texel = part.skin.map_or([255; 4], |skin| self.skins[skin].colours.at(uv));
                if texel[3] >= 128 {
                    count += 1.0;
                    for (channel, sum) in sum.iter_mut().enumerate() {
                        let tint = mix(corners.map(|at| part.colours[at][channel]));
                        *sum += tint * LIGHT[usize::from(texel[channel])];
                    }
                }
            }
            let positions = corners.map(|at| part.positions[at]);
            (count > 0.0).then(|| (positions, sum.map(|sum| srgb_byte(sum / count))))
        };
        self.parts.iter().flat_map(move |part| {
            part.triangles.iter().filter_map(move |corners| facet(part, corners.map(usize::from)))
        })
    }
}
