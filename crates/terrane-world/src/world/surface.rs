//! Finished tiles of the finest level, cached for colliders, rays and height queries.

use std::cell::RefCell;
use std::sync::{Arc, MutexGuard};

use terrane_base::grid::{Area, Rect, TILE_CELLS, TileKey, extremes};
use terrane_base::jobs::lock;
use terrane_base::{Cache, Result};
use terrane_gen::field::NO_WATER;
use terrane_gen::props::{PLOT_SIDE, Plot, PropId};

use super::World;
use super::samples::{APRON, PADDED_SIDE, TileSamples};
use crate::edit::News;

/// Cells along the side of a block, the least that a ray skips.
pub(super) const BLOCK_CELLS: usize = 8;
pub(super) const BLOCKS: usize = TILE_CELLS / BLOCK_CELLS;

/// The upright cylinder with which a prop blocks bodies and rays. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// Whose it is.
    pub prop: PropId,
    /// The middle of its base, on the ground.
    pub foot: [f64; 3],
    /// Above 0.
    pub radius: f64,
    /// From its base to its top.
    pub height: f64,
}

/// One tile of the finest level, edits included.
pub struct Surface {
    /// With the apron, row by row.
    heights: Vec<f32>,
    /// Laid out like `heights`, or empty if there are none.
    holes: Vec<bool>,
    /// The level of the water, laid out like `heights`, or empty if no sample is under any.
    water: Vec<f32>,
    /// The lowest and highest sample of each block, and of the whole.
    pub(super) blocks: [[f32; 2]; BLOCKS * BLOCKS],
    pub(super) range: [f32; 2],
}

impl Surface {
    /// Columns and rows count from the tile's corner, and reach into the apron.
    #[inline]
    fn index([column, row]: [i64; 2]) -> usize {
        ((row + APRON as i64) * PADDED_SIDE as i64 + column + APRON as i64) as usize
    }

    pub fn height(&self, sample: [i64; 2]) -> f32 {
        self.heights[Self::index(sample)]
    }

    /// The heights of a row, from one of its samples eastwards.
    pub fn heights_from(&self, sample: [i64; 2]) -> &[f32] {
        &self.heights[Self::index(sample)..]
    }

    /// Whether any sample is under water, the apron included.
    pub fn has_water(&self) -> bool {
        !self.water.is_empty()
    }

    /// Metres of water over a sample; 0 where it is dry.
    #[inline]
    pub fn water_depth(&self, sample: [i64; 2]) -> f32 {
        let at = Self::index(sample);
        self.water.get(at).map_or(0.0, |level| (level - self.heights[at]).max(0.0))
    }

    /// The water's level at a cell's corners.
    pub(super) fn water_levels(&self, cell: [i64; 2]) -> [f32; 4] {
        let first = Self::index(cell);
        [0, 1, PADDED_SIDE, PADDED_SIDE + 1]
            .map(|step| self.water.get(first + step).copied().unwrap_or(NO_WATER))
    }

    pub fn has_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    #[inline]
    pub fn is_hole(&self, cell: [i64; 2]) -> bool {
        self.holes.get(Self::index(cell)) == Some(&true)
    }

    /// The heights at a cell's corners; `None` if it is a hole.
    #[inline]
    pub fn corners(&self, cell: [i64; 2]) -> Option<[f32; 4]> {
        let heights = &self.heights[Self::index(cell)..][..PADDED_SIDE + 2];
        (!self.is_hole(cell))
            .then(|| [heights[0], heights[1], heights[PADDED_SIDE], heights[PADDED_SIDE + 1]])
    }

    fn new(tile: &TileSamples) -> Self {
        let pitch = tile.axes.grid().pitch();
        let packed = |plane: &[f32]| {
            plane.chunks_exact(pitch).map(|row| &row[..PADDED_SIDE]).collect::<Vec<_>>().concat()
        };
        let heights = packed(&tile.samples.heights);
        let is_wet =
            |levels: &Vec<f32>| levels.iter().zip(&heights).any(|(level, height)| level > height);
        let water = tile.samples.water().map(packed).filter(is_wet).unwrap_or_default();
        let marks = tile.marks.chunks_exact(pitch).flat_map(|row| &row[..PADDED_SIDE]);
        let holes = if tile.marks.iter().any(|mark| mark.hole) {
            marks.map(|mark| mark.hole).collect()
        } else {
            Vec::new()
        };
        let blocks: [[f32; 2]; BLOCKS * BLOCKS] = std::array::from_fn(|block| {
            let first =
                Self::index([block % BLOCKS, block / BLOCKS].map(|at| (at * BLOCK_CELLS) as i64));
            extremes(
                (0..=BLOCK_CELLS).map(|row| &heights[first + row * PADDED_SIDE..][..=BLOCK_CELLS]),
            )
        });
        Self { range: extremes([blocks.as_flattened()].into_iter()), heights, holes, water, blocks }
    }
}

/// What is derived from edited ground, and is dropped wherever an edit falls.
pub(super) struct Derived {
    cursor: u64,
    surfaces: Cache<TileKey, Arc<Surface>>,
    footprints: Cache<Plot, Arc<[Footprint]>>,
}

impl Derived {
    pub fn new(bytes: usize) -> Self {
        Self { cursor: 0, surfaces: Cache::new(bytes / 4 * 3), footprints: Cache::new(bytes / 4) }
    }

    pub fn bytes(&self) -> usize {
        self.surfaces.bytes + self.footprints.bytes
    }

    #[cold]
    fn forget(&mut self, news: News, spacing: f64) {
        /// Past this many plots, finding them costs more than starting afresh.
        const MOST_PLOTS: f64 = 4096.0;
        let News::These(changes) = news else {
            self.surfaces.clear();
            return self.footprints.clear();
        };
        for changed in changes {
            if changed.top_level.is_some() {
                TileKey::covering(&changed.rect.grown(APRON as i64 + 1), 0)
                    .for_each(|key| self.surfaces.remove(&key));
            }
            let area = changed.rect.grown(1).area(spacing);
            if area.size().iter().map(|side| side / PLOT_SIDE).product::<f64>() > MOST_PLOTS {
                self.footprints.clear();
            } else {
                Plot::covering(&area).for_each(|plot| self.footprints.remove(&plot));
            }
        }
    }
}

thread_local! {
    static WORK: RefCell<TileSamples> = RefCell::default();
}

impl World {
    fn derived(&self) -> MutexGuard<'_, Derived> {
        let mut derived = lock(&self.0.derived);
        if let Some(news) = self.0.edits.poll(&mut derived.cursor) {
            derived.forget(news, self.spacing());
        }
        derived
    }

    /// The caches, unless an edit since `revision` fell near `rect`, and spoilt what was made of it.
    fn derived_unless_spoilt(&self, revision: u64, rect: &Rect) -> Option<MutexGuard<'_, Derived>> {
        let derived = self.derived();
        (!self.0.edits.news(revision, derived.cursor.max(revision)).touches(rect, APRON as i64 + 1))
            .then_some(derived)
    }

    pub(super) fn cached_surface(&self, key: TileKey) -> Option<Arc<Surface>> {
        self.derived().surfaces.get(&key)
    }

    /// A tile of the finest level that overlaps the world.
    #[doc(hidden)]
    pub fn surface(&self, key: TileKey) -> Result<Arc<Surface>> {
        if let Some(surface) = self.cached_surface(key) {
            return Ok(surface);
        }
        let snapshot = self.0.edits.snapshot(false);
        let surface = WORK.with_borrow_mut(|work| {
            self.sample_tile(key, &self.extent(), Some(&snapshot), true, work)
                .map(|()| Arc::new(Surface::new(work)))
        })?;
        if let Some(mut derived) = self.derived_unless_spoilt(snapshot.revision, &key.rect()) {
            let bytes = size_of::<Surface>()
                + 4 * (surface.heights.len() + surface.water.len())
                + surface.holes.len();
            derived.surfaces.put(key, Arc::clone(&surface), bytes);
        }
        Ok(surface)
    }

    /// The footprints of the props that stand on a plot.
    #[doc(hidden)]
    pub fn footprints_on(&self, plot: Plot) -> Result<Arc<[Footprint]>> {
        if let Some(footprints) = self.derived().footprints.get(&plot) {
            return Ok(footprints);
        }
        let (revision, kinds, mut props) = (self.0.edits.revision(), self.prop_kinds(), Vec::new());
        for kind in (0..kinds.len()).filter(|&kind| kinds[kind].footprint > 0.0) {
            self.props_on(plot, kind, &mut props)?;
        }
        let footprints: Arc<[Footprint]> = props
            .iter()
            .map(|prop| {
                let (kind, scale) = (&kinds[prop.kind], f64::from(prop.scale));
                Footprint {
                    prop: prop.id,
                    foot: prop.position,
                    radius: kind.footprint * scale,
                    height: kind.height * scale,
                }
            })
            .collect();
        if let Some(mut derived) =
            self.derived_unless_spoilt(revision, &Rect::covering(&plot.area(), self.spacing()))
        {
            derived.footprints.put(plot, Arc::clone(&footprints), size_of_val(&*footprints));
        }
        Ok(footprints)
    }

    /// The footprints that stand on a finest tile. Each prop belongs to exactly one.
    pub(crate) fn footprints_of(&self, key: TileKey, area: &Area) -> Result<Vec<Footprint>> {
        let mut found = Vec::new();
        if self.largest_footprint().is_none() {
            return Ok(found);
        }
        let (extent, spacing) = (self.extent(), self.spacing());
        // A plot that only touches the tile's far edge holds its props only at the world's edge.
        let inner = [0, 1].map(|i| {
            if key.rect().max[i] >= extent.max[i] { area.max[i] } else { area.max[i].next_down() }
        });
        for plot in Plot::covering(&Area { min: area.min, max: inner }) {
            let stands_here = |footprint: &&Footprint| {
                let cell = extent.locate([footprint.foot[0], footprint.foot[2]], spacing);
                cell.is_some_and(|(cell, _)| TileKey::containing(cell, 0) == key)
            };
            found.extend(self.footprints_on(plot)?.iter().filter(stands_here));
        }
        Ok(found)
    }

    /// The greatest radius and height that a footprint can have; `None` if there can be none.
    #[doc(hidden)]
    pub fn largest_footprint(&self) -> Option<[f64; 2]> {
        let solid = self.prop_kinds().iter().enumerate().filter(|(_, kind)| kind.footprint > 0.0);
        let sizes = solid.filter_map(|(number, kind)| {
            let placed =
                self.0.props.places(number).then(|| self.0.props.largest_scale(number).max(1.0));
            let scale = placed
                .into_iter()
                .chain(self.0.edits.largest_added(kind.tag).map(f64::from))
                .reduce(f64::max)?;
            // The margin covers the rounding of a scale to `f32`.
            Some([kind.footprint, kind.height].map(|length| length * scale * 1.001))
        });
        sizes.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])])
    }

    /// Conservative bounds on the height in a tile of any level, without sampling all of it.
    pub(super) fn height_bounds(&self, key: TileKey) -> [f64; 2] {
        let cached = lock(&self.0.bounds).get(&key);
        let rect = key.rect().shared(&self.extent()).unwrap_or(key.rect());
        let [low, high] = cached.unwrap_or_else(|| {
            let bounds =
                WORK.with_borrow_mut(|work| self.field().height_bounds(&rect, &mut work.scratch));
            lock(&self.0.bounds).put(key, bounds, 0);
            bounds
        });
        // The margin covers the rounding of an edited height to `f32`.
        self.0
            .edits
            .offset_bounds(&rect)
            .map_or([low, high], |[down, up]| [low + down - 0.02, high + up + 0.02])
    }
}
