//! Pictures in memory.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use terrane_base::grid::bits::BIT_SIDE;
use terrane_base::{Error, Result};
use terrane_recipe::Colour;

/// Past this, an `f32` no longer holds a sixteenth of a pixel.
const MAX_SIDE: u32 = 1 << 20;
/// As many as 16385² pixels need.
const MAX_TILES: u64 = 257 * 257;

pub(crate) fn check_size([width, height]: [u32; 2]) -> Result<()> {
    let tiles = |side: u32| u64::from(side.div_ceil(BIT_SIDE as u32));
    if width == 0 || height == 0 {
        return Err(Error::argument(format!("{width} × {height} is empty; give at least 1 × 1")));
    }
    if width.max(height) > MAX_SIDE || tiles(width) * tiles(height) > MAX_TILES {
        return Err(Error::limit(format!(
            "{width} × {height} pixels are past the limit of 16385² in all and {MAX_SIDE} a side; \
             crop or shrink it"
        )));
    }
    Ok(())
}

/// An RGBA picture, in sRGB with straight alpha. Clones share the pixels.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Runs", into = "Runs")]
pub struct Sprite {
    size: [u32; 2],
    pixels: Arc<Vec<[u8; 4]>>,
}

impl Sprite {
    /// `pixels` run row by row from the top left, and must fill `[width, height]`.
    pub fn new(size: [u32; 2], pixels: Vec<[u8; 4]>) -> Result<Self> {
        check_size(size)?;
        let ([width, height], found) = (size, pixels.len());
        if found != width as usize * height as usize {
            return Err(Error::argument(format!("{found} pixels do not fill {width} × {height}")));
        }
        Ok(Self { size, pixels: Arc::new(pixels) })
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Row by row from the top left.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The same, but clear wherever it has exactly this colour, such as a magenta background.
    #[must_use]
    pub fn without_colour(mut self, key: Colour) -> Self {
        let pixels = Arc::make_mut(&mut self.pixels).iter_mut();
        pixels.filter(|pixel| pixel[..3] == key.0).for_each(|pixel| *pixel = [0; 4]);
        self
    }

    /// Up to one tile's width of a row, from a pixel; nothing below the last row.
    pub(crate) fn tile_row(&self, [x, y]: [usize; 2]) -> &[[u8; 4]] {
        let width = self.size[0] as usize;
        self.pixels.get(y * width + x..y * width + width.min(x + BIT_SIDE)).unwrap_or_default()
    }
}

impl std::fmt::Debug for Sprite {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Sprite").field("size", &self.size).finish_non_exhaustive()
    }
}

/// The serialised form, which keeps a stencil small enough to send.
#[derive(Serialize, Deserialize)]
struct Runs {
    size: [u32; 2],
    runs: Vec<(u32, [u8; 4])>,
}

impl From<Sprite> for Runs {
    fn from(sprite: Sprite) -> Self {
        let runs = sprite.pixels.chunk_by(|a, b| a == b).map(|run| (run.len() as u32, run[0]));
        Self { size: sprite.size, runs: runs.collect() }
    }
}

impl TryFrom<Runs> for Sprite {
    type Error = Error;

    fn try_from(Runs { size, runs }: Runs) -> Result<Self> {
        check_size(size)?;
        let pixels = runs.into_iter().flat_map(|(count, pixel)| (0..count).map(move |_| pixel));
        Self::new(size, pixels.take(size[0] as usize * size[1] as usize + 1).collect())
    }
}
