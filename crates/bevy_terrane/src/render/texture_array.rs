//! The built-in textures and the game's own, stacked into arrays with mip levels.

use std::sync::LazyLock;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler};
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};
use image::imageops::FilterType;
use image::{DynamicImage, RgbaImage};

use super::detail::{self, Style};

/// In texels. Larger textures are shrunk to this.
const MAX_SIDE: u32 = 2048;
const FLAT: [u8; 4] = [128, 128, 255, 255];

/// Painted once, however often a game changes its own textures.
static BUILT_IN: LazyLock<[[DynamicImage; 2]; 4]> = LazyLock::new(|| Style::ALL.map(Style::paint));

/// The built-in styles come first, then the game's textures in their order.
pub struct TextureArrays {
    pub colours: Image,
    pub normals: Image,
    /// Of each layer's colours, linear.
    pub means: Vec<Vec3>,
}

/// `own` has the colours of each of the game's textures, and its normal map if it has one.
pub fn stack(own: Vec<(DynamicImage, Option<DynamicImage>)>) -> TextureArrays {
    let longest = own.iter().map(|(colours, _)| colours.width().max(colours.height())).max();
    let side = longest.unwrap_or(0).next_power_of_two().clamp(detail::SIDE, MAX_SIDE);
    let flat = || RgbaImage::from_pixel(side, side, FLAT.into()).into();
    let own = own.into_iter().map(|(colours, normals)| [colours, normals.unwrap_or_else(flat)]);
    let (mut colours, mut normals, mut means) = (Vec::new(), Vec::new(), Vec::new());
    for [colour, normal] in BUILT_IN.iter().cloned().chain(own) {
        append_mips(&colour, [side; 2], &mut colours);
        append_mips(&normal, [side; 2], &mut normals);
        let [red, green, blue, _] = colours.last_chunk().copied().unwrap_or_default();
        let mean = LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_vec3();
        means.push(mean.max(Vec3::splat(1e-3)));
    }
    let array = |data, format| {
        let mut image = with_mips(data, [side, side, means.len() as u32], format);
        image.sampler.get_or_init_descriptor().set_address_mode(ImageAddressMode::Repeat);
        let dimension = Some(TextureViewDimension::D2Array);
        image.texture_view_descriptor = Some(TextureViewDescriptor { dimension, ..default() });
        image
    };
    TextureArrays {
        colours: array(colours, TextureFormat::Rgba8UnormSrgb),
        normals: array(normals, TextureFormat::Rgba8Unorm),
        means,
    }
}

fn mip_count([width, height]: [u32; 2]) -> u32 {
    width.max(height).ilog2() + 1
}

/// Appends a picture at `size`, then at each half of it down to one texel.
pub fn append_mips(picture: &DynamicImage, size: [u32; 2], out: &mut Vec<u8>) {
    let mut picture = DynamicImage::from(picture.to_rgba8());
    for level in 0..mip_count(size) {
        let [width, height] = size.map(|side| (side >> level).max(1));
        picture = picture.resize_exact(width, height, FilterType::Triangle);
        out.extend_from_slice(picture.as_bytes());
    }
}

/// `data` is from [`append_mips`], once for each layer.
pub fn with_mips(data: Vec<u8>, [width, height, layers]: [u32; 3], format: TextureFormat) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers: layers };
    let usage = RenderAssetUsages::RENDER_WORLD;
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, usage);
    image.data = Some(data);
    image.texture_descriptor.mip_level_count = mip_count([width, height]);
    image.sampler = ImageSampler::linear();
    image
}
