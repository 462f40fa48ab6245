//! Keeps the materials in step with the look, the world and the origin.

use bevy::prelude::*;
use terrane::recipe::Colour;

use super::detail::Style;
use super::look::{Drape, TerrainLook};
use super::material::{GroundMaterial, Materials, Surface, WaterMaterial, WaterParameters, flags};
use super::textures::{ImageAssets, LoadedArrays, Textures};
use crate::origin::TerrainOrigin;
use crate::terrain::{Terrain, TerrainOpened, TerrainSettings, Tint};

/// In metres. Every texture repeats a whole number of times in this, also at its broad scale, so
/// the origin can be taken modulo it.
const PERIOD: f64 = 8192.0;
/// `BROAD` in `ground.wgsl`.
const BROAD: f32 = 8.0;

impl LoadedArrays {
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

pub(super) fn update_materials(
    terrain: Single<(&mut Terrain, Ref<TerrainLook>, &TerrainSettings)>,
    (origin, handles): (Res<TerrainOrigin>, Res<Materials>),
    (mut grounds, mut waters): (ResMut<Assets<GroundMaterial>>, ResMut<Assets<WaterMaterial>>),
    mut pictures: ImageAssets,
    mut opened: MessageReader<TerrainOpened>,
    (mut textures, mut tint): (Local<Textures>, Local<Tint>),
) {
    let (mut terrain, look, settings) = terrain.into_inner();
    let is_new_world = opened.read().count() > 0;
    if let Some(world) = terrain.world.clone().filter(|_| is_new_world) {
        textures.set_world(world);
    }
    let has_new_textures = textures.update(&look, &mut pictures);
    terrain.bypass_change_detection().awaits_textures = !textures.is_ready_for(&look);
    let is_retinted = std::mem::replace(&mut *tint, settings.tint) != settings.tint;
    let Some(world) = terrain.world() else { return };
    if !(is_new_world
        || has_new_textures
        || is_retinted
        || look.is_changed()
        || origin.is_changed())
    {
        return;
    }

    let offset = origin.0.rem_euclid(bevy::math::DVec3::splat(PERIOD)).as_vec3();
    if let Some(mut ground) = grounds.get_mut(&handles.ground) {
        *ground = ground_material(world, &look, &textures, *tint, *origin);
        ground.parameters.offset = offset;
    }
    if let Some(mut water) = waters.get_mut(&handles.water) {
        water.normals = textures.arrays.as_ref().map(|arrays| arrays.normals.clone());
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
    textures: &Textures,
    tint: Tint,
    origin: TerrainOrigin,
) -> GroundMaterial {
    let (mut ground, is_natural) = (GroundMaterial::default(), tint == Tint::Natural);
    let parameters = &mut ground.parameters;
    parameters.detail = look.detail.clamp(0.0, 1.0);
    parameters.flags = if look.wireframe { flags::WIREFRAME } else { 0 };
    if let Some(arrays) = textures.arrays.as_ref().filter(|_| is_natural && look.detail > 0.0) {
        parameters.flags |= flags::TEXTURED;
        if world.materials().is_empty() {
            parameters.flags |= flags::BY_SLOPE;
            parameters.surfaces[0] = arrays.surface("ground", None, 0.95);
            parameters.surfaces[1] = arrays.surface("cliff", None, 0.85);
        }
        for (surface, own) in parameters.surfaces.iter_mut().zip(world.materials()) {
            *surface = arrays.surface(&own.name, Some(linear(own.colour)), own.roughness);
        }
        ground.colours = Some(arrays.colours.clone());
        ground.normals = Some(arrays.normals.clone());
    }
    let drape = match &look.drape {
        Some(own) => textures.copy.clone().map(|copy| Drape::new(copy, own.area)),
        None => textures.baked.clone(),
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
