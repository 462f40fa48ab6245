//! Natural caves: at most one in each cell of a lattice, wholly inside a window of that cell.
//!
//! `search` finds a mouth on a `survey` of the ground, `layout` grows passages and chambers where
//! there is `room`, and `carve` turns their `shape` into voxels. A cave reads only the ground, water,
//! sites and roads of its window, and no other cave. So it is the same whatever was asked for first.

mod carve;
mod layout;
mod room;
mod search;
mod shape;
mod survey;

use std::sync::Arc;

use terrane_base::grid::{Area, Rect, voxel_size};
use terrane_base::jobs::{finish, is_sliced};
use terrane_base::noise::hash::Seed;
use terrane_raster::Rasters;
use terrane_recipe::Recipe;

use self::shape::{Piece, Shape};
use crate::field::Field;
use crate::gen2::{Caps, PlanCache, sea_level};

pub use self::carve::carve;

/// In metres: the side of a window, where its cell has the room.
const WINDOW: f64 = 480.0;
/// In metres. A window that is narrower holds no cave.
const NARROWEST_WINDOW: f64 = 120.0;
/// In metres. Coarser voxels would close the passages.
const COARSEST_VOXEL: f64 = 1.25;

/// In metres: how far the footprints of generated props keep from a mouth.
pub const MOUTH_CLEARING: f64 = 4.5;

/// A natural cave, as it was before any edit. Positions are `[x, y, z]`, in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cave {
    /// The same from any area.
    pub id: String,
    /// On walkable ground just outside, which generated props keep clear of.
    pub mouth: [f64; 3],
    /// On the floor, in the middle of each. There is at least one.
    pub chambers: Vec<[f64; 3]>,
}

/// A piece of a cave: a short stretch of a passage, or a chamber.
#[derive(Clone, Debug)]
pub struct Hollow {
    /// The least and the greatest corner, in metres, of all that `carve` may change for it.
    pub bounds: [[f64; 3]; 2],
    /// False only if its bounds are all more than three voxels under the unedited ground.
    pub is_shallow: bool,
    piece: Piece,
    shape: Arc<Shape>,
}

impl Hollow {
    fn area(&self) -> Area {
        let [min, max] = self.bounds.map(|[x, _, z]| [x, z]);
        Area { min, max }
    }
}

/// A box of the lattice of voxels. Sample `[i, j, k]` is at `(first + [i, j, k] + 0.5) * voxel`, and is value
/// `(k * size[0] + i) * size[1] + j`: y runs fastest, then x.
#[derive(Clone, Copy, Debug)]
pub struct Voxels {
    pub first: [i64; 3],
    pub size: [usize; 3],
    /// In metres.
    pub voxel: f64,
}

/// A cave that has been found.
struct Planned {
    cave: Cave,
    hollows: Vec<Hollow>,
    /// Around its hollows.
    area: Area,
}

impl Planned {
    fn hollows_in(&self, area: &Area) -> impl Iterator<Item = &Hollow> {
        let near = if self.area.overlap(area).is_some() { &self.hollows[..] } else { &[] };
        near.iter().filter(|own| own.area().overlap(area).is_some())
    }

    fn bytes(&self) -> usize {
        let shape = self.hollows.first().map_or(0, |own| own.shape.bytes());
        size_of::<Hollow>() * self.hollows.capacity() + size_of_val(&*self.cave.chambers) + shape
    }
}

pub(crate) struct Caves {
    settings: terrane_recipe::Caves,
    seed: Seed,
    sea_level: f32,
    /// In steps: the side of a cell.
    side: i64,
    cells: PlanCache<[i64; 2], Option<Planned>>,
}

impl Caves {
    /// `None` if the recipe has none, or can have none, which adds to `warnings`.
    pub fn new(
        recipe: &Recipe,
        rasters: &Rasters,
        plan_bytes: usize,
        warnings: &mut Vec<String>,
    ) -> Option<Self> {
        let settings = recipe.caves.clone()?;
        if voxel_size(recipe.spacing) > COARSEST_VOXEL {
            warnings.push("there are no caves, since they need a `spacing` of at most 80".into());
            return None;
        }
        Some(Self {
            side: (settings.spacing / recipe.spacing).round() as i64,
            settings,
            seed: Seed(0).with(recipe.seed).named("caves"),
            sea_level: sea_level(recipe, rasters) as f32,
            cells: PlanCache::new(Caps::sharing(plan_bytes).caves),
        })
    }

    pub fn bytes(&self) -> usize {
        self.cells.bytes()
    }

    fn seed_of(&self, [column, row]: [i64; 2]) -> Seed {
        self.seed.with(column as u64).with(row as u64)
    }

    /// The cells whose windows reach into `area`, each with its window.
    fn windows(&self, field: &Field, area: &Area) -> impl Iterator<Item = ([i64; 2], Rect)> {
        let (spacing, extent) = (field.spacing, field.extent.unwrap_or(Rect::ENDLESS));
        let rect = Rect::covering(area, spacing);
        let cells = extent.shared(&rect).map(|own| own.divided(self.side));
        cells.into_iter().flat_map(Rect::points).filter_map(move |cell| {
            let min = cell.map(|c| c * self.side);
            let room = Rect { min, max: min.map(|c| c + self.side) }.overlap(&extent)?;
            let sides = room.cells().map(|steps| steps.min((WINDOW / spacing) as i64));
            let draws = self.seed_of(cell).unit_pair();
            let min = [0, 1]
                .map(|i| room.min[i] + (draws[i] * (room.cells()[i] - sides[i]) as f64) as i64);
            let window = Rect { min, max: [0, 1].map(|i| min[i] + sides[i]) };
            let is_wide = sides.iter().all(|&steps| steps as f64 * spacing >= NARROWEST_WINDOW);
            (is_wide && window.shared(&rect).is_some()).then_some((cell, window))
        })
    }

    async fn make(&self, field: &Field, cell: [i64; 2], window: Rect) -> (Option<Planned>, usize) {
        let found = self.search(field, cell, &window).await;
        let bytes = size_of::<Option<Planned>>() + found.as_ref().map_or(0, Planned::bytes);
        (found, bytes)
    }

    /// Visits at least those that reach into `area`, row by row.
    fn visit(&self, field: &Field, area: &Area, mut visit: impl FnMut(&Planned)) {
        for (cell, window) in self.windows(field, area) {
            self.cells
                .get(cell, || finish(self.make(field, cell, window)))
                .iter()
                .for_each(&mut visit);
        }
    }
}

impl Field {
    pub fn has_caves(&self) -> bool {
        self.caves.is_some()
    }

    /// Those whose bounds reach into `area`, which is in metres.
    pub fn hollows(&self, area: &Area) -> Vec<Hollow> {
        let mut all = Vec::new();
        if let Some(caves) = &self.caves {
            caves.visit(self, area, |own| all.extend(own.hollows_in(area).cloned()));
        }
        all
    }

    /// In work that can pause, does in steps what `hollows` would do first.
    pub async fn plan_caves(&self, area: &Area) {
        let Some(caves) = self.caves.as_ref().filter(|_| is_sliced()) else { return };
        for (cell, window) in Vec::from_iter(caves.windows(self, area)) {
            caves.cells.get_in_steps(cell, || caves.make(self, cell, window)).await;
        }
    }

    /// At least the mouths, as `[x, z]`, that are within 20 m of `area`. None is that near the edge of its window.
    pub fn cave_mouths(&self, area: &Area) -> Vec<[f64; 2]> {
        let mut all = Vec::new();
        if let Some(caves) = &self.caves {
            caves.visit(self, area, |own| all.push([own.cave.mouth[0], own.cave.mouth[2]]));
        }
        all
    }

    /// Those that touch `area`, of at least the ones that reach into `part`.
    pub fn caves_touching(&self, area: &Area, part: &Rect) -> Vec<Cave> {
        let mut all = Vec::new();
        if let Some(caves) = &self.caves {
            caves.visit(self, &part.area(self.spacing), |own| {
                all.extend(own.hollows_in(area).next().map(|_| own.cave.clone()));
            });
        }
        all
    }
}
