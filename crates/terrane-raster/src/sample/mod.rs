//! What a generator takes from pictures and elevation data, ready to sample on the lattice.

mod biome_paint;
mod coverage;
mod drape;
mod elevation;
mod fit;
mod stamp;
mod stencil;

use std::sync::Arc;

use terrane_base::grid::Grid;
use terrane_recipe::{NoiseLayer, ReadAs, Source};

pub(crate) use self::biome_paint::BiomePaint;
pub use self::coverage::Coverage;
pub use self::drape::{Drape, lay_over};
pub(crate) use self::elevation::Elevation;
pub(crate) use self::fit::Fit;
pub use self::stamp::Stamp;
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
    /// The heights of 0 and of full scale; `None` if the file has its own units, or gives no
    /// heights.
    pub height_range: Option<[f64; 2]>,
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

/// Every raster of a recipe, ready to sample. Within a list, later ones lie on top.
#[derive(Default)]
pub struct Rasters {
    pub coverage: Option<Coverage>,
    pub elevation: Option<Elevation>,
    /// Noise that is added to the elevation, within the coverage.
    pub relief: Vec<NoiseLayer>,
    pub drapes: Vec<Drape>,
    pub biome_paint: Vec<BiomePaint>,
    /// Red is land rather than sea, green its relief, and blue a plateau.
    pub guides: Vec<Drape>,
    pub painted_props: Vec<PaintedProps>,
    pub vegetation: Vec<Vegetation>,
    /// Blocked wherever one has a mark.
    pub no_go: Vec<Stencil>,
    /// For each kind of site, in the recipe's order.
    pub stamps: Vec<Option<Stamp>>,
    pub default_props: DefaultProps,
    /// The height of the sea, if missing data was filled as one.
    pub sea: Option<f32>,
    pub info: Option<RasterInfo>,
    pub art: crate::art::Art,
    /// The files that shape the world.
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
    #[inline]
    pub fn is_no_go(&self, point: [f64; 2]) -> bool {
        self.no_go.iter().any(|stencil| stencil.at(point) > 0)
    }
}
