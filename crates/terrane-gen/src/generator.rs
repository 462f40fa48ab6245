//! All that the rest of Terrane knows of a generator.

use std::ops::Range;
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::{Grid, Rect};
use terrane_base::jobs::{Progress, Runtime, Steps};
use terrane_raster::Rasters;
use terrane_recipe::{Colour, Recipe};

use crate::features::Features;
use crate::game::Game;
use crate::gen2::Settled;
use crate::kernels::near_lines::Crossings;
use crate::kernels::shading::Shading;
use crate::pipeline::Pipeline;
use crate::samples::{CHANNELS, Samples, Scratch};
use crate::surface::Surface;

/// In metres. A point this near to a road or a pad is on it.
pub(crate) const ON_PAVING: f32 = 0.01;

/// What a generator is made from.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    /// It has passed its generator's checks.
    pub recipe: &'a Recipe,
    pub rasters: &'a Arc<Rasters>,
    pub game: &'a Arc<Game>,
    /// `None` if the world is endless.
    pub extent: Option<Rect>,
    /// Used in place of simulating, if it was simulated on the same ground.
    pub known: Option<&'a Simulated>,
    /// The cap on the memory of plans.
    pub plan_bytes: usize,
    pub runtime: &'a Runtime,
    pub progress: &'a Progress,
}

/// What a generator says of its world, once.
pub struct Facts {
    /// Sorted, so that the order in the recipe moves no bit. Biomes are numbered in this order.
    pub biome_names: Vec<String>,
    /// Sorted by name. Materials are numbered in this order.
    pub materials: Vec<Material>,
    /// Which of the channels its samples have.
    pub channels: [bool; CHANNELS],
    /// In metres, if there is a sea.
    pub sea_level: Option<f64>,
    /// Too slow to work out again, so saves keep it.
    pub simulated: Option<Simulated>,
    /// In metres: the side of the largest square that may be sampled all over, if there is a limit.
    pub widest_view: Option<f64>,
    /// Likewise for a list of features.
    pub widest_list: Option<f64>,
    pub warnings: Vec<String>,
}

/// Every result depends only on the position: never on the grid, the order of calls or the thread.
/// Places are in lattice steps.
pub(crate) trait Generator: Send + Sync {
    fn fill(&self, grid: Grid, scratch: &mut Scratch, out: &mut Samples);

    /// The stages that `fill` runs.
    fn ground(&self) -> &Pipeline;

    /// Makes the plans that filling and shading some samples would, so that those then take little time.
    /// They are nominally `stride` steps apart.
    fn plan<'a>(&'a self, _samples: Crossings<'a>, _stride: i64) -> Steps<'a> {
        Box::pin(async {})
    }

    /// No sample in `rect` is lower than the first or higher than the second.
    fn height_bounds(&self, rect: &Rect, scratch: &mut Scratch) -> [f64; 2];

    /// Every biome that may have weight in `rect`, sorted.
    fn biomes_reaching(&self, rect: &Rect, scratch: &mut Scratch) -> Vec<NearBiome>;

    /// Writes the colours and the materials' weights. `out` holds the normals.
    fn shade(&self, view: &View, scratch: &mut Scratch, out: &mut Shading);

    /// The rivers of a bounded world. Each runs from its source, or from a lake, to where it joins
    /// other water or leaves the world.
    fn rivers(&self) -> Vec<Vec<RiverPoint>>;

    /// The lakes of a bounded world.
    fn lake_count(&self) -> usize;

    /// At least those that touch `rect`, in any order, and some of them twice.
    fn features(&self, rect: &Rect) -> Features;

    /// Joins the lists of the parts of `rect`, each of whose plans fit in memory together.
    fn in_blocks(&self, rect: &Rect, list: &(dyn Fn(&Rect) -> Features + Sync)) -> Features {
        list(rect)
    }

    /// Its sites and their roads, if it has any.
    fn settled(&self) -> Option<&Settled> {
        None
    }

    /// Says that all of `rect` is about to be sampled, which may make that quicker.
    fn prepare(&self, _rect: &Rect) {}

    /// How far a river's water falls in a metre along x and along z; 0 outside rivers.
    fn fall(&self, point: [f64; 2]) -> [f32; 2];

    fn surface(&self) -> &Surface;

    /// The memory that its plans take.
    fn plan_bytes(&self) -> usize {
        0
    }
}

pub(crate) type Opened = Result<(Box<dyn Generator>, Facts)>;

/// Samples to shade.
pub(crate) struct View<'a> {
    pub grid: Grid<'a>,
    /// The nominal steps between samples.
    pub stride: i64,
    /// The rows that need a result.
    pub rows: Range<usize>,
    pub samples: &'a Samples,
}

impl View<'_> {
    /// The samples of `rows`.
    pub fn span(&self) -> Range<usize> {
        self.rows.start * self.grid.pitch()..self.rows.end * self.grid.pitch()
    }
}

/// A point on the middle of a river. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RiverPoint {
    /// On the water's surface.
    pub position: [f64; 3],
    /// From bank to bank.
    pub width: f64,
}

/// What the ground is made of, for a game to give textures, sounds and grip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Unique in its world.
    pub name: String,
    /// Its usual colour. The colours of meshes also have its patches and bands.
    pub colour: Colour,
    /// From 0 (a mirror) to 1 (matte).
    pub roughness: f32,
}

/// What simulated erosion adds to the ground.
#[derive(Clone, Debug)]
pub struct Simulated {
    /// A hash of all that it depends on.
    pub key: u64,
    /// In metres, at each node of the coarse grid.
    pub changes: Arc<[f32]>,
}

/// A biome that may have weight in some area.
pub(crate) struct NearBiome {
    pub biome: usize,
    /// A prop draws its biome with a number from 0 to 1, against the weights summed in order. Nowhere in the
    /// area does a number outside these two draw this one.
    pub draws: [f64; 2],
}

impl NearBiome {
    pub fn anywhere(biome: usize) -> Self {
        Self { biome, draws: [0.0, 1.0] }
    }
}
