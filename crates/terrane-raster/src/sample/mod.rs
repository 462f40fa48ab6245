//! What a field takes from pictures and elevation data.

mod biome_paint;
mod drape;
mod elevation;
mod fit;
mod stencil;

use std::sync::Arc;

use terrane_base::grid::{Grid, Rect};
use terrane_recipe::{NoiseLayer, ReadAs, Source};

pub(crate) use self::biome_paint::BiomePaint;
pub use self::drape::{Drape, lay_over};
pub(crate) use self::elevation::Elevation;
pub(crate) use self::fit::Fit;
pub use self::stencil::{PaintedProps, Stencil};

/// Facts about the file that a world's ground comes from, after joining and cropping.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RasterInfo {
    /// Columns of pixels.
    pub width: usize,
    /// Rows of pixels.
    pub height: usize,
    /// The least stored value, in the file's own units. Of a painted map, the least alpha.
    pub min: f64,
    /// The greatest stored value, in the file's own units.
    pub max: f64,
    /// Pixels that hold no value, and were filled in.
    pub nodata: usize,
    /// How it was read, whether that was asked for or chosen.
    pub read_as: ReadAs,
    /// Whether it is a picture whose alpha is height.
    pub painted: bool,
    /// The heights of 0 and of full scale; `None` if the file has its own units, or gives no heights.
    pub height_range: Option<[f64; 2]>,
}

/// The samples that a heightmap covers.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub rect: Rect,
    /// In an endless world, the steps over which it fades out around that. Otherwise it is the world.
    pub blend: Option<f64>,
}

impl Footprint {
    /// The steps from its edge to a column (`axis` 0) or row outside it.
    fn beyond(&self, step: i64, axis: usize) -> f64 {
        (self.rect.min[axis] - step).max(step - self.rect.max[axis]).max(0) as f64
    }

    /// Whether it may shape a sample of `grid`.
    pub fn reaches(&self, grid: Grid) -> bool {
        let is_near = |steps: &[i64], axis| {
            steps.iter().any(|&step| self.blend.is_none_or(|blend| self.beyond(step, axis) < blend))
        };
        is_near(grid.xs, 0) && is_near(grid.zs, 1)
    }

    /// Puts its `own` heights in place of the endless world's, or adds them to a bounded one's.
    pub fn merge(&self, grid: Grid, own: &[f32], heights: &mut [f32]) {
        let Some(blend) = self.blend else {
            return heights.iter_mut().zip(own).for_each(|(height, own)| *height += own);
        };
        let points = grid.zs.iter().flat_map(|&z| grid.xs.iter().map(move |&x| (x, z)));
        for ((height, &own), (x, z)) in heights.iter_mut().zip(own).zip(points) {
            let [x, z] = [self.beyond(x, 0), self.beyond(z, 1)];
            let t = ((x * x + z * z).sqrt() / blend) as f32;
            if t < 1.0 {
                *height = own + (*height - own) * (t * t * (3.0 - 2.0 * t));
            }
        }
    }
}

/// Plants whose density a picture gives: its red, green and blue, each times its alpha.
pub struct Vegetation {
    pub cover: Arc<Drape>,
    pub kinds: [String; 3],
    /// Per hectare, at full strength. By default as many as fit.
    pub density: Option<[f64; 3]>,
}

/// What grows on a heightmap whose recipe says nothing of props.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum DefaultProps {
    #[default]
    Bare,
    OnHeights,
    OnPicture,
}

/// Every raster of a recipe, ready to sample. Of several that are alike, later ones lie on top.
#[derive(Default)]
pub struct Rasters {
    pub footprint: Option<Footprint>,
    pub elevation: Option<Elevation>,
    /// Noise that belongs to the site, and is added to the elevation.
    pub relief: Vec<NoiseLayer>,
    pub drapes: Vec<Drape>,
    pub biome_paint: Vec<BiomePaint>,
    pub painted_props: Vec<PaintedProps>,
    pub vegetation: Vec<Vegetation>,
    /// Blocked wherever one has a mark.
    pub no_go: Vec<Stencil>,
    pub default_props: DefaultProps,
    /// The height of the sea, if missing data was filled as one.
    pub sea: Option<f32>,
    pub info: Option<RasterInfo>,
    pub sources: Vec<Source>,
    pub warnings: Vec<String>,
    pub assumptions: Vec<String>,
    /// Whether reader 1 would have made other ground of the same files.
    pub differs_from_reader_1: bool,
}

impl Rasters {
    /// Lays the sea and the pictures over the colours of a grid, nominally `stride` steps apart.
    pub fn paint(&self, grid: Grid, stride: i64, heights: &[f32], colours: &mut [u32]) {
        const SEA: u32 = u32::from_le_bytes([0x3c, 0x68, 0x8c, 0xFF]);
        if let Some(level) = self.sea {
            let flooded = colours.iter_mut().zip(heights).filter(|(_, height)| **height == level);
            flooded.for_each(|(colour, _)| *colour = SEA);
        }
        self.drapes.iter().for_each(|drape| drape.paint(grid, stride, colours));
    }

    /// Whether a point given in steps is in a no-go area.
    pub fn is_no_go(&self, point: [f64; 2]) -> bool {
        self.no_go.iter().any(|stencil| stencil.at(point) > 0)
    }
}
