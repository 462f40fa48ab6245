//! The texture of each of a world's materials.

use glam::Vec3;
use terrane_recipe::Colour;
use terrane_world::world::World;

use super::texture::{Content, Painted};
use super::{Layers, Style, Texture};
use crate::light::linear;

/// All layers are as large as the largest texture, up to this many times the built-in ones.
const MAX_GROWTH: usize = 4;
/// Of both arrays without their mip levels. Past it, all layers are made smaller.
const MAX_BYTES: usize = 256 << 20;

/// How one material is textured. Colours are linear.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Surface {
    pub layer: usize,
    /// The metres over which it repeats.
    pub size: f32,
    /// Multiplies its texture, to give what multiplies the ground's colour.
    pub gain: [f32; 3],
    /// The material's usual colour.
    pub colour: [f32; 3],
    /// Multiplies its texture's.
    pub roughness: f32,
    /// Whether it may be shifted about to hide its repeats.
    pub shuffles: bool,
}

/// A texture that a game gives in code. It shows unchanged where the ground has the material's colour.
pub struct GameTexture {
    pub material: String,
    pub texture: Texture,
    pub size: f32,
}

pub struct GroundArt {
    pub colours: Layers,
    pub details: Layers,
    /// One for each material. A world that has none gets two: level ground, and cliffs.
    pub surfaces: Vec<Surface>,
    /// For under trees, and for ground that has been dug or burnt.
    pub forest_floor: Surface,
    pub soil: Surface,
    /// Laid over bedrock at a far larger size, so that cliffs have faces from afar.
    pub crags: Surface,
}

impl Style {
    /// For each of [`GroundArt::surfaces`].
    pub fn all_of(world: &World) -> Vec<Self> {
        let style = |own: &terrane_gen::field::Material| {
            let has_bands =
                |rule: &terrane_recipe::MaterialRule| rule.name == own.name && rule.bands.is_some();
            match Self::of(&own.name, own.colour) {
                Self::Rock if world.recipe().materials.iter().any(has_bands) => Self::Strata,
                style => style,
            }
        };
        match world.materials() {
            [] => vec![Self::Turf, Self::Rock],
            materials => materials.iter().map(style).collect(),
        }
    }
}

impl GroundArt {
    /// `side` is that of the built-in textures, and a power of two.
    pub fn new(world: &World, side: usize, games: &[GameTexture]) -> Self {
        let built_in_side = side;
        let (owns, styles) = (&world.field().rasters.art.textures, Style::all_of(world));
        let sides = owns
            .values()
            .map(|own| own.colours.side)
            .chain(games.iter().map(|own| own.texture.colours.side));
        let mut side = sides.fold(side, usize::max).min(MAX_GROWTH * side);
        let built_in = Style::ALL.iter().filter(|own| styles.contains(own)).count() + 3;
        while 8 * side * side * (built_in + owns.len() + games.len()) > MAX_BYTES {
            side /= 2;
        }
        let mut stack = Stack {
            arrays: [(); 2].map(|()| Layers::square(side)),
            built_in: Vec::new(),
            built_in_side,
        };
        let [forest_floor, soil] =
            [Style::ForestFloor, Style::Soil].map(|style| stack.built_in(style));
        // Beds that lie only underground do not band the cliffs.
        let is_exposed = |name: &str| {
            let mut rules = world.recipe().materials.iter().enumerate();
            rules.any(|(at, rule)| rule.name == name && (at == 0 || rule.share > 0.0))
        };
        let mut each = world.materials().iter().zip(&styles);
        let is_banded = each.any(|(own, &style)| style == Style::Strata && is_exposed(&own.name));
        let crags = if is_banded { Style::Strata } else { Style::Rock };
        let crags = Surface { size: 128.0, ..stack.built_in(crags) };

        let materials =
            world.materials().iter().map(|own| (&*own.name, Some(own.colour), own.roughness));
        let unnamed = [("ground", None, 0.95), ("cliff", None, 0.85)];
        let surface = |((name, colour, roughness), style): ((&str, Option<Colour>, f32), Style)| {
            let colour = colour.map(|own| linear(own.0).max(Vec3::splat(1e-3)));
            let mut surface = if let Some(game) = games.iter().find(|own| own.material == name) {
                let plain = stack.add(&game.texture.colours, &game.texture.details, game.size);
                let gain = colour.map_or(plain.gain, |colour| colour.recip().into());
                Surface { gain, roughness, shuffles: false, ..plain }
            } else if let Some(own) = owns.get(name) {
                let roughness = if own.has_roughness { 1.0 } else { roughness };
                Surface {
                    roughness,
                    shuffles: own.shuffle,
                    ..stack.add(&own.colours, &own.details, own.size as f32)
                }
            } else {
                Surface { roughness, ..stack.built_in(style) }
            };
            // With no materials, nothing is known of the colours of the two.
            surface.colour = colour.unwrap_or(Vec3::splat(0.2)).into();
            surface
        };
        let all = materials.chain(unnamed.into_iter().filter(|_| world.materials().is_empty()));
        let surfaces = all.zip(styles).map(surface).collect();
        let [colours, details] = stack.arrays;
        Self { colours, details, surfaces, forest_floor, soil, crags }
    }
}

struct Stack {
    arrays: [Layers; 2],
    built_in: Vec<(Style, Surface)>,
    built_in_side: usize,
}

impl Stack {
    fn add(&mut self, colours: &super::Texels, details: &super::Texels, size: f32) -> Surface {
        let (layer, colour) = (self.arrays[0].count, colours.mean().map(|own| own.max(1e-3)));
        self.arrays[0].push_square(colours, Content::Colours);
        self.arrays[1].push_square(details, Content::Numbers);
        Surface {
            layer,
            size,
            gain: colour.map(f32::recip),
            colour,
            roughness: 0.95,
            shuffles: true,
        }
    }

    fn built_in(&mut self, style: Style) -> Surface {
        if let Some(&(_, known)) = self.built_in.iter().find(|own| own.0 == style) {
            return known;
        }
        static PAINTED: Painted<Style> = Painted::new();
        let texture = PAINTED.get(style, self.built_in_side, Style::paint);
        let surface = self.add(&texture.colours, &texture.details, style.size());
        self.built_in.push((style, surface));
        surface
    }
}
