//! What a game can choose about the terrain's look.

use bevy::prelude::*;
use terrane::Area;
use terrane_look::live::Limits;

/// The look of a [`Terrain`](crate::Terrain), which has a default one. Change it at any time.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct TerrainLook {
    /// How much is drawn.
    pub quality: Quality,
    /// In metres a second along x and z. It moves plants, ripples and clouds.
    pub wind: Vec2,
    /// Whether blades and flowers grow on turf.
    pub ground_cover: bool,
    /// The game's own textures. Other materials get a built-in one that suits their name.
    pub textures: Vec<GroundTexture>,
    /// A picture to lay over the ground, in place of any that the recipe has.
    pub drape: Option<Drape>,
    /// How much textures show, from 0 (plain colours and no ground cover, which is the fastest) to 1.
    pub detail: f32,
    /// What water mirrors if there is no [`TerrainSky`](crate::TerrainSky): the sky just above the horizon.
    pub sky: Color,
    /// Whether to draw the edges of triangles and chunks.
    pub wireframe: bool,
}

impl Default for TerrainLook {
    fn default() -> Self {
        let sky = Color::srgb(0.66, 0.78, 0.92);
        let (quality, wind) = (Quality::default(), vec2(3.0, 1.5));
        Self {
            quality,
            wind,
            ground_cover: true,
            textures: Vec::new(),
            drape: None,
            detail: 1.0,
            sky,
            wireframe: false,
        }
    }
}

/// How finely the look is drawn. It leaves the stream's own distances as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// For phones, browsers and old laptops.
    Low,
    /// For integrated graphics.
    Medium,
    /// For a graphics card.
    #[default]
    High,
}

impl Quality {
    pub(super) fn limits(self) -> Limits {
        Limits::of(self as usize)
    }
}

/// A repeating texture for one material. Its images must not be compressed for the GPU.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundTexture {
    /// The material's name. A world that has none has `ground` and `cliff`, which keep their colours.
    pub material: String,
    /// In sRGB. Patches, paint and scorch marks tint it.
    pub colours: Handle<Image>,
    /// A normal map, with green up.
    pub normals: Option<Handle<Image>>,
    /// The metres over which it repeats.
    pub size: f32,
}

impl GroundTexture {
    /// One with no normal map.
    pub fn new(material: &str, colours: Handle<Image>, size: f32) -> Self {
        Self { material: material.into(), colours, normals: None, size }
    }

    /// The same with a normal map.
    pub fn with_normals(self, normals: Handle<Image>) -> Self {
        Self { normals: Some(normals), ..self }
    }

    pub(super) fn images(&self) -> impl Iterator<Item = AssetId<Image>> {
        std::iter::once(&self.colours).chain(&self.normals).map(Handle::id)
    }
}

/// A picture stretched over part of the world, with its top to the north. The ground shows where it
/// is clear, and until it has loaded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drape {
    /// In sRGB, and not compressed for the GPU. It is drawn from a copy of at most 4096² texels.
    pub image: Handle<Image>,
    /// What it covers, in the world's coordinates.
    pub area: Area,
}

impl Drape {
    /// `image` over `area`.
    pub fn new(image: Handle<Image>, area: Area) -> Self {
        Self { image, area }
    }
}
