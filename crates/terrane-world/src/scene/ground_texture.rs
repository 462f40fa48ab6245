//! A draped world's colours as one picture, since a coarse mesh has too few vertices to hold them.

use image::RgbImage;
use image::codecs::png::PngEncoder;
use terrane_base::grid::Area;
use terrane_base::{Error, ErrorKind, Result};

use crate::world::World;

/// In texels. Most GPUs take no more.
const MAX_SIDE: f64 = 8192.0;
/// The ground's own colours change slowly, and need no more samples than this along a side.
const MAX_GROUND_SIDE: f64 = 2048.0;

/// The middles of its corner texels lie on the corners of `area`.
pub(super) struct GroundTexture {
    pub png: Vec<u8>,
    area: Area,
    size: [u32; 2],
}

impl GroundTexture {
    /// `None` unless the world is bounded, and a picture colours it.
    pub fn new(world: &World, area: Area) -> Result<Option<Self>> {
        let (Some(resolution), Some(_)) = (world.drape_resolution(), world.bounds()) else {
            return Ok(None);
        };
        let longest = area.size()[0].max(area.size()[1]);
        let texel = resolution.min(world.spacing()).max(longest / (MAX_SIDE - 1.0));
        let size = area.size().map(|side| (side / texel).round().max(1.0) as u32 + 1);
        let ground = world.patch(area, texel.max(longest / MAX_GROUND_SIDE))?;
        let mut picture = RgbImage::new(size[0], size[1]);
        world.runtime().for_each(
            picture.chunks_mut(3 * size[0] as usize).enumerate(),
            |(row, line)| {
                for (column, texel_colour) in line.as_chunks_mut().0.iter_mut().enumerate() {
                    let along = [0, 1]
                        .map(|i| [column, row][i] as f64 * area.size()[i] / f64::from(size[i] - 1));
                    *texel_colour = world
                        .drape_colour([0, 1].map(|i| area.min[i] + along[i]), texel)
                        .unwrap_or_else(|| {
                            let [x, z] = [0, 1].map(|i| {
                                ((along[i] / ground.step + 0.5) as usize).min(ground.size[i] - 1)
                            });
                            let [red, green, blue, _] = ground.colours[z * ground.size[0] + x];
                            [red, green, blue]
                        });
                }
            },
        );
        let mut png = Vec::new();
        let written = picture.write_with_encoder(PngEncoder::new(&mut png));
        written.map_err(|cause| Error::new(ErrorKind::Format, cause.to_string()))?;
        Ok(Some(Self { png, area, size }))
    }

    /// The texture coordinates of a point of the world.
    pub fn uv(&self, point: [f64; 2]) -> [f32; 2] {
        [0, 1].map(|i| {
            let (share, texels) =
                ((point[i] - self.area.min[i]) / self.area.size()[i], f64::from(self.size[i]));
            ((share * (texels - 1.0) + 0.5) / texels) as f32
        })
    }
}
