//! The library's texels as Godot's textures.

use godot::classes::Image;
use godot::classes::image::Format;
use godot::classes::rendering_server::TextureLayeredType;
use godot::prelude::*;
use terrane_look::art::Layers;

use super::canvas::{Handle, server};
use super::mesh::bytes;

pub fn flat(image: Option<Gd<Image>>) -> Handle {
    Handle(server().texture_2d_create(image.as_ref()))
}

pub fn rewrite(texture: &Handle, layer: usize, image: Option<Gd<Image>>) {
    server().texture_2d_update(texture.0, image.as_ref(), layer as i32);
}

pub fn layered(images: impl Iterator<Item = Gd<Image>>) -> Handle {
    let images = Array::from_iter(images);
    Handle(server().texture_2d_layered_create(&images, TextureLayeredType::LAYERED_2D_ARRAY))
}

/// Godot wants every mip level, so those that `layers` lacks are blank.
pub fn images(layers: &Layers) -> impl Iterator<Item = Gd<Image>> {
    let [width, height] = layers.size;
    let mips = 0..=width.max(height).ilog2();
    let whole: usize = mips.map(|mip| (width >> mip).max(1) * (height >> mip).max(1)).sum();
    layers.rgba.chunks_exact(layers.rgba.len() / layers.count).filter_map(move |texels| {
        let mut data = bytes(texels);
        data.resize(4 * whole);
        Image::create_from_data(width as i32, height as i32, true, Format::RGBA8, &data)
    })
}
