//! What a game can choose about the ground's look, and keeping the materials in step with it.

use bevy::prelude::*;
use terrane::Area;
use terrane::recipe::Colour;

use super::Materials;
use super::detail::Style;
use super::material::{GroundMaterial, Surface, WaterMaterial, WaterParameters, flags};
use super::wardrobe::{Pictures, Stacked, Wardrobe};
use crate::{Terrain, TerrainOpened, TerrainOrigin, TerrainSettings, Tint};

/// In metres. Every texture repeats a whole number of times in this, also at its broad scale, so
/// the origin can be taken modulo it.
const PERIOD: f64 = 8192.0;
/// `BROAD` in `ground.wgsl`.
const BROAD: f32 = 8.0;

/// The look of a [`Terrain`], which has a default one. Change it at any time.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct TerrainLook {
    /// The game's own textures. Other materials get a built-in one that suits their name.
    pub textures: Vec<GroundTexture>,
    /// A picture to lay over the ground, in place of any that the recipe has.
    pub drape: Option<Drape>,
    /// How much textures show, from 0 (plain colours, and the fastest) to 1.
    pub detail: f32,
    /// What water mirrors: the colour of the sky just above the horizon.
    pub sky: Color,
    /// Whether to draw the edges of triangles and chunks.
    pub wireframe: bool,
}

impl Default for TerrainLook {
    fn default() -> Self {
        let sky = Color::srgb(0.66, 0.78, 0.92);
        Self { textures: Vec::new(), drape: None, detail: 1.0, sky, wireframe: false }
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

impl Stacked {
    /// `colour` is the material's own, if the world has materials.
    fn surface(&self, name: &str, colour: Option<Vec3>, roughness: f32) -> Surface {
        let style = Style::of(name);
        let own = self.own.iter().enumerate().find(|(_, texture)| texture.material == name);
        let (layer, size) = own.map_or((style as usize, style.size()), |(at, texture)| {
            (Style::ALL.len() + at, texture.size)
        });
        let mean = self.means[layer];
        let reference = colour.unwrap_or(mean).max(Vec3::splat(1e-3));
        let stretch = PERIOD as f32 / BROAD;
        Surface {
            gain: if own.is_some() { Vec3::ONE } else { reference / mean },
            frequency: (stretch / size.max(0.01)).round().max(1.0) / stretch,
            reference,
            roughness,
            mean,
            layer: layer as u32,
        }
    }
}

pub(super) fn follow_look(
    terrain: Single<(&mut Terrain, Ref<TerrainLook>, &TerrainSettings)>,
    (origin, handles): (Res<TerrainOrigin>, Res<Materials>),
    (mut grounds, mut waters): (ResMut<Assets<GroundMaterial>>, ResMut<Assets<WaterMaterial>>),
    mut pictures: Pictures,
    mut opened: MessageReader<TerrainOpened>,
    (mut wardrobe, mut tint): (Local<Wardrobe>, Local<Tint>),
) {
    let (mut terrain, look, settings) = terrain.into_inner();
    let is_new_world = opened.read().count() > 0;
    if let Some(world) = terrain.world.clone().filter(|_| is_new_world) {
        wardrobe.enter(world);
    }
    let has_arrived = wardrobe.restock(&look, &mut pictures);
    terrain.bypass_change_detection().awaits_textures = !wardrobe.is_ready_for(&look);
    let is_retinted = std::mem::replace(&mut *tint, settings.tint) != settings.tint;
    let Some(world) = terrain.world() else { return };
    if !(is_new_world || has_arrived || is_retinted || look.is_changed() || origin.is_changed()) {
        return;
    }

    let offset = origin.0.rem_euclid(bevy::math::DVec3::splat(PERIOD)).as_vec3();
    if let Some(mut ground) = grounds.get_mut(&handles.ground) {
        *ground = ground_material(world, &look, &wardrobe, *tint, *origin);
        ground.parameters.offset = offset;
    }
    if let Some(mut water) = waters.get_mut(&handles.water) {
        water.normals = wardrobe.stacked.as_ref().map(|stacked| stacked.normals.clone());
        water.parameters = WaterParameters {
            colour: linear(world.water_colour()),
            layer: Style::Snow as u32,
            sky: look.sky.to_linear().to_vec3(),
            ripples: if water.normals.is_some() { 0.6 } else { 0.0 },
            offset: offset.xz(),
        };
    }
}

fn ground_material(
    world: &terrane::World,
    look: &TerrainLook,
    wardrobe: &Wardrobe,
    tint: Tint,
    origin: TerrainOrigin,
) -> GroundMaterial {
    let (mut ground, is_natural) = (GroundMaterial::default(), tint == Tint::Natural);
    let parameters = &mut ground.parameters;
    parameters.detail = look.detail.clamp(0.0, 1.0);
    parameters.flags = if look.wireframe { flags::WIREFRAME } else { 0 };
    if let Some(stacked) = wardrobe.stacked.as_ref().filter(|_| is_natural && look.detail > 0.0) {
        parameters.flags |= flags::TEXTURED;
        if world.materials().is_empty() {
            parameters.flags |= flags::BY_SLOPE;
            parameters.surfaces[0] = stacked.surface("ground", None, 0.95);
            parameters.surfaces[1] = stacked.surface("cliff", None, 0.85);
        }
        for (surface, own) in parameters.surfaces.iter_mut().zip(world.materials()) {
            *surface = stacked.surface(&own.name, Some(linear(own.colour)), own.roughness);
        }
        ground.colours = Some(stacked.colours.clone());
        ground.normals = Some(stacked.normals.clone());
    }
    let drape = match &look.drape {
        Some(own) => wardrobe.copy.clone().map(|copy| Drape::new(copy, own.area)),
        None => wardrobe.baked.clone(),
    };
    if let Some(drape) = drape.filter(|_| is_natural) {
        let ([x, z], [width, depth]) = (drape.area.min, drape.area.size());
        let corner = origin.to_local([x, 0.0, z]);
        parameters.drape = vec4(corner.x, corner.z, width.recip() as f32, depth.recip() as f32);
        parameters.flags |=
            flags::DRAPED | if look.drape.is_none() { flags::DRAPE_YIELDS } else { 0 };
        ground.drape = Some(drape.image);
    }
    ground
}

fn linear(Colour([red, green, blue]): Colour) -> Vec3 {
    LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_vec3()
}
