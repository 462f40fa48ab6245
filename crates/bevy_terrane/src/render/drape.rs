//! The pictures that colour a world, as one texture, since far chunks have too few vertices for them.

use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use image::{DynamicImage, RgbaImage};
use terrane::Area;

use super::texture_array::{append_mips, with_mips};

/// In texels: 85 MB with its mip levels.
const MAX_SIDE: f64 = 4096.0;

/// `None` unless the world is bounded, and a picture colours it. It is clear where none does.
pub fn bake(world: &terrane::World) -> Option<(Image, Area)> {
    let (resolution, area) = (world.drape_resolution()?, world.bounds()?);
    let texel = resolution.max(area.size()[0].max(area.size()[1]) / (MAX_SIDE - 1.0));
    let cells = area.size().map(|side| (side / texel).round().max(1.0));
    let [width, height] = cells.map(|cells| cells as u32 + 1);
    let step = [0, 1].map(|axis| area.size()[axis] / cells[axis]);
    let picture = RgbaImage::from_fn(width, height, |column, row| {
        let point =
            [area.min[0] + f64::from(column) * step[0], area.min[1] + f64::from(row) * step[1]];
        let colour = world.drape_colour(point, texel);
        colour.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255]).into()
    });
    // The middles of the corner texels lie on the world's corners.
    let covered = Area {
        min: [0, 1].map(|axis| area.min[axis] - step[axis] / 2.0),
        max: [0, 1].map(|axis| area.max[axis] + step[axis] / 2.0),
    };
    Some((shrink(picture.into()), covered))
}

/// A picture as a texture with mip levels, within the limit on its sides.
pub fn shrink(picture: DynamicImage) -> Image {
    let [width, height] = [picture.width(), picture.height()].map(|own| own.min(MAX_SIDE as u32));
    let mut data = Vec::new();
    append_mips(&picture, [width, height], &mut data);
    with_mips(data, [width, height, 1], TextureFormat::Rgba8UnormSrgb)
}
