//! The ground at one point, on the triangles of the finest mesh.

use std::cell::RefCell;
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::{Axes, MAX_COORDINATE, Rect, TileKey, check_position, triangle};
use terrane_base::jobs::lanes;
use terrane_gen::field::{Samples, Scratch, Shading, water_corners};

use super::{Edited, Sampler, Surface};
use crate::sparse::kinds::ground::Reader;

/// The ground at a point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// In metres.
    pub height: f64,
    /// The unit normal of the triangle there.
    pub normal: [f64; 3],
    /// Each biome that reaches the point: its place in [`World::biome_names`](crate::world::World::biome_names), and its weight.
    /// The weights sum to one.
    pub biomes: Vec<(usize, f64)>,
    /// The same for each material, by its place in [`World::materials`](crate::world::World::materials).
    pub materials: Vec<(usize, f64)>,
    /// Metres of water over it.
    pub water_depth: f64,
}

impl Ground {
    /// In degrees from level.
    pub fn slope(&self) -> f64 {
        slope(self.normal)
    }
}

/// In degrees from level.
pub(crate) fn slope(normal: [f64; 3]) -> f64 {
    libm::acos(normal[1].min(1.0)).to_degrees()
}

thread_local! {
    static CELL: RefCell<(Axes, Scratch, Samples, Shading)> = RefCell::default();
}

/// The cell around a point.
pub(crate) struct Cell {
    heights: [f32; 4],
    water: [f32; 4],
    /// The point, 0 to 1 along x and z.
    within: [f64; 2],
}

impl Cell {
    pub fn normal(&self, spacing: f64) -> [f64; 3] {
        triangle::normal(self.heights, self.within, spacing)
    }

    pub fn water_level(&self) -> f64 {
        triangle::interpolate(water_corners(self.water, self.heights), self.within)
    }

    pub fn water_depth(&self) -> f64 {
        (self.water_level() - triangle::interpolate(self.heights, self.within)).max(0.0)
    }
}

impl Sampler {
    /// See `World::height`.
    pub(crate) fn height(&self, point: [f64; 2]) -> Result<Option<f64>> {
        Ok(self.cell(point)?.map(|cell| triangle::interpolate(cell.heights, cell.within)))
    }

    /// The height that the ground has, or would have without its holes, nearest to `point`.
    pub fn height_even_in_holes(&self, point: [f64; 2]) -> Result<f64> {
        self.height_after(point, &mut None)
    }

    /// The same, for one who keeps the cell that it last stood in until an edit falls there.
    pub fn height_after(
        &self,
        point: [f64; 2],
        last: &mut Option<([i64; 2], [f32; 4])>,
    ) -> Result<f64> {
        let bounds = self.reachable.area(self.spacing());
        let point = [0, 1].map(|axis| {
            point[axis]
                .clamp(bounds.min[axis], bounds.max[axis])
                .clamp(-MAX_COORDINATE, MAX_COORDINATE)
        });
        let (cell, within) = self.locate(point)?.unwrap_or_default();
        if let Some((_, heights)) = last.filter(|&(known, _)| known == cell) {
            return Ok(triangle::interpolate(heights, within));
        }
        let in_hole = || -> Result<[f32; 4]> {
            let key = TileKey::containing(cell, 0);
            Ok(self
                .surface(key)?
                .heights_around([0, 1].map(|axis| cell[axis] - key.rect().min[axis])))
        };
        let heights = self.cell(point)?.map_or_else(in_hole, |cell| Ok(cell.heights))?;
        Ok(triangle::interpolate(last.insert((cell, heights)).1, within))
    }

    /// Each point with its `height_even_in_holes`. It is quicker for many that lie close together.
    pub fn on_ground(
        &self,
        points: impl ExactSizeIterator<Item = [f64; 2]>,
    ) -> Result<Vec<[f64; 3]>> {
        let (mut all, mut near) = (Vec::with_capacity(points.len()), None::<(Rect, Arc<Surface>)>);
        for [x, z] in points {
            let place = self.reachable.locate([x, z], self.spacing());
            // The apron has the cells just past a tile's far edges.
            let has = |rect: &Rect, cell: [i64; 2]| {
                (0..2).all(|i| (rect.min[i]..=rect.max[i]).contains(&cell[i]))
            };
            if let Some((cell, _)) =
                place.filter(|own| near.as_ref().is_none_or(|near| !has(&near.0, own.0)))
            {
                let key = TileKey::containing(cell, 0);
                near = self.cached_surface(key).map(|surface| (key.rect(), surface));
            }
            let height = match (place, &near) {
                (Some((cell, within)), Some((rect, surface))) => triangle::interpolate(
                    surface.heights_around([0, 1].map(|i| cell[i] - rect.min[i])),
                    within,
                ),
                _ => self.height_even_in_holes([x, z])?,
            };
            all.push([x, height, z]);
        }
        Ok(all)
    }

    /// See `World::ground`.
    pub(crate) fn ground(&self, point: [f64; 2]) -> Result<Option<Ground>> {
        let Some((cell, within)) = self.locate(point)? else { return Ok(None) };
        let mut biomes = Vec::new();
        let corners = self.sample_cell(cell, |biome, weights| {
            biomes.push((biome, triangle::interpolate(weights, within)))
        })?;
        biomes.retain(|&(_, weight)| weight > 0.0);
        let Some([heights, water]) = corners else { return Ok(None) };
        let flooded = if self.may_be_flooded(cell) { self.cell(point)? } else { None };
        Ok(Some(Ground {
            height: triangle::interpolate(heights, within),
            normal: triangle::normal(heights, within, self.spacing()),
            biomes,
            materials: self.materials_in(cell, within)?,
            water_depth: flooded.unwrap_or(Cell { heights, water, within }).water_depth(),
        }))
    }

    /// The weights that the finest mesh has there, which need the slope at each corner of the cell.
    fn materials_in(&self, cell: [i64; 2], within: [f64; 2]) -> Result<Vec<(usize, f64)>> {
        if self.field.facts.materials.is_empty() {
            return Ok(Vec::new());
        }
        CELL.with_borrow_mut(|(axes, scratch, samples, shading)| {
            let (field, mut edits) = (&self.field, Vec::new());
            axes.lay_out(cell.map(|c| c - 1), 1, [4, 4], &self.extent(), lanes(field.simd));
            let (grid, pitch) = (axes.grid(), axes.grid().pitch());
            self.fill_edited(grid, 0, None, scratch, samples, &mut edits)?;
            self.shade(
                Edited { grid, stride: 1, apron: 1, samples, edits: &edits, snapshot: None },
                scratch,
                shading,
            )?;
            let corners = [pitch + 1, pitch + 2, 2 * pitch + 1, 2 * pitch + 2];
            let weights = shading.materials.reaches().map(|(material, _, plane)| {
                (material, triangle::interpolate(corners.map(|at| plane[at]), within))
            });
            Ok(weights.filter(|&(_, weight)| weight > 0.0).collect())
        })
    }

    /// The cell that holds `point`, and the point's place in it from 0 to 1.
    pub(crate) fn locate(&self, point: [f64; 2]) -> Result<Option<([i64; 2], [f64; 2])>> {
        check_position(&point)?;
        Ok(self.extent().locate(point, self.spacing()))
    }

    pub(crate) fn cell(&self, point: [f64; 2]) -> Result<Option<Cell>> {
        let Some((cell, within)) = self.locate(point)? else { return Ok(None) };
        let key = TileKey::containing(cell, 0);
        let surface = match self.cached_surface(key) {
            None if self.may_be_flooded(cell) => Some(self.surface(key)?),
            cached => cached,
        };
        let corners = match surface {
            Some(surface) => {
                let cell = [0, 1].map(|axis| cell[axis] - key.rect().min[axis]);
                surface.corners(cell).map(|heights| [heights, surface.water_levels(cell)])
            }
            None => self.sample_cell(cell, |_, _| {})?,
        };
        Ok(corners.map(|[heights, water]| Cell { heights, water, within }))
    }

    /// The heights and the recipe's water levels at a cell's corners, unless it is a hole. Each biome's
    /// weights go to `weigh`.
    fn sample_cell(
        &self,
        cell: [i64; 2],
        mut weigh: impl FnMut(usize, [f32; 4]),
    ) -> Result<Option<[[f32; 4]; 2]>> {
        // The corners may be on several tiles, which must be read between the same two edits.
        let edits = loop {
            let revision = self.edits.revision();
            let edits = Reader::new(&self.edits, None).corners(cell)?;
            if revision == self.edits.revision() {
                break edits;
            }
        };
        CELL.with_borrow_mut(|(axes, scratch, samples, _)| {
            axes.lay_out(cell, 1, [2, 2], &self.extent(), lanes(self.field.simd));
            self.field.fill(axes.grid(), scratch, samples)?;
            let places = [0, 1, axes.grid().pitch(), axes.grid().pitch() + 1];
            samples
                .weights
                .reaches()
                .for_each(|(biome, _, plane)| weigh(biome, places.map(|at| plane[at])));
            Ok((!edits[0].hole).then(|| {
                let heights = [0, 1, 2, 3]
                    .map(|corner| edits[corner].height(samples.heights[places[corner]]));
                [heights, places.map(|at| samples.water_level(at))]
            }))
        })
    }
}
