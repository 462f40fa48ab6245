//! Between texels and Godot's images.

use bytemuck::Pod;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::global::Error;
use godot::prelude::*;

/// `None` if the texels do not fill it, which Godot logs.
pub fn from_texels(
    [width, height]: [usize; 2],
    format: Format,
    texels: &[impl Pod],
) -> Option<Gd<Image>> {
    let bytes = PackedByteArray::from(bytemuck::cast_slice::<_, u8>(texels));
    Image::create_from_data(width as i32, height as i32, false, format, &bytes)
}

/// A copy with no mip levels, since a texture may hand out the image that it keeps. `None` if it cannot be
/// decompressed.
pub fn converted(image: &Gd<Image>, format: Format) -> Option<Gd<Image>> {
    let mut copy = Image::new_gd();
    copy.copy_from(image);
    if copy.is_compressed() && copy.decompress() != Error::OK {
        return None;
    }
    copy.clear_mipmaps();
    copy.convert(format);
    Some(copy)
}
