//! What a game can choose about the terrain's look.

use bevy::prelude::*;
use terrane::Area;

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

/// What a quality stands for. Lengths are in metres, and sides in texels.
pub(super) struct Limits {
    pub texture_side: usize,
    pub skin_side: usize,
    pub impostor_side: usize,
    pub land_side: usize,
    /// Shading has `2^finer` samples along each cell of a chunk.
    pub finer: u8,
    /// In a prop's heights: where its far model takes over, and where its impostor does.
    pub models: [f32; 2],
    /// How far the impostors are those of the true trees.
    pub true_trees: f64,
    /// On a square of 8 m. Beyond `thick_cover` they thin out, and at `cover` they end.
    pub blades: usize,
    pub thick_cover: f32,
    pub cover: f32,
    /// Along a reflection.
    pub mirror_steps: u32,
    /// Of the sky's sun: how many cascades it has, where the first ends, and where the last does.
    pub shadows: (usize, f32, f32),
}

impl Quality {
    pub(super) fn limits(self) -> Limits {
        let at = self as usize;
        Limits {
            texture_side: [256, 512, 512][at],
            skin_side: [128, 256, 256][at],
            impostor_side: [48, 64, 96][at],
            land_side: [256, 384, 512][at],
            finer: [1, 1, 2][at],
            models: [[1.5, 4.5], [3.0, 9.0], [5.0, 15.0]][at],
            true_trees: [500.0, 1000.0, 1700.0][at],
            blades: [1000, 3200, 6400][at],
            thick_cover: [5.0, 6.0, 7.0][at],
            cover: [24.0, 44.0, 64.0][at],
            mirror_steps: [10, 16, 24][at],
            shadows: [(1, 50.0, 60.0), (3, 22.0, 350.0), (4, 18.0, 900.0)][at],
        }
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
