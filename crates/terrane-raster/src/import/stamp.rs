//! Stamps from pictures.

use std::path::Path;

use image::imageops::{FilterType, resize};
use image::{ImageBuffer, Luma};
use terrane_base::Result;
use terrane_recipe::Source;

use crate::{Stamp, decode_picture};

impl Stamp {
    /// Reads a picture, whose brightness times its alpha is height. A large one is shrunk to fit.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Source::on_disk(path.as_ref())?)
    }

    pub(super) fn read(source: &Source) -> Result<Self> {
        let picture = decode_picture(source)?.into_luma_alpha16();
        let (width, height) = picture.dimensions();
        let heights = ImageBuffer::from_fn(width, height, |x, y| {
            let [grey, alpha] = picture.get_pixel(x, y).0.map(u32::from);
            Luma([(grey * alpha / 65_535) as u16])
        });
        let longest = width.max(height).max(Self::MAX_SIDE as u32);
        let size =
            [width, height].map(|side| (side as usize * Self::MAX_SIDE).div_ceil(longest as usize));
        Self::new(
            size,
            resize(&heights, size[0] as u32, size[1] as u32, FilterType::Triangle).into_raw(),
        )
    }
}
