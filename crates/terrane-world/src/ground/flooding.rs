//! Puts flowing water into samples.

use std::ops::Range;

use terrane_base::Result;
use terrane_base::grid::{Grid, Rect, TileKey};
use terrane_gen::field::{Channel, NO_WATER, Samples};

use super::{APRON, Sampler};
use crate::flow::Rates;
use crate::sparse::kinds::water::{FlowingWater, Place, SIDE, WaterTile};
use crate::sparse::{Snapshots, Table};

/// In metres a second. Slower water counts as still.
const STILL: f64 = 0.02;

/// The flowing water, as it is now or as it was for a snapshot. Every LOD has exact samples of the finest.
pub(crate) struct Flood<'a> {
    table: &'a Table<FlowingWater>,
    snapshot: Option<&'a Snapshots>,
    /// If the samples are a chunk's, whose edges must match those of other LODs.
    chunk_lod: Option<u8>,
}

impl Flood<'_> {
    /// Sets the water's levels in `samples`, which have their edited heights.
    pub fn cover(&self, grid: Grid, samples: &mut Samples) -> Result<()> {
        let Samples { heights, channels, .. } = samples;
        let levels = &mut channels[Channel::Water as usize];
        if self.table.may_have(&grid.rect()) {
            if levels.is_empty() {
                levels.filled(grid.len(), NO_WATER);
            }
            self.cover_planes([grid.xs, grid.zs], heights, levels)?;
        }
        Ok(())
    }

    /// The same for planes of these columns and rows. `levels` come in as the recipe's.
    pub fn cover_planes(
        &self,
        [xs, zs]: [&[i64]; 2],
        heights: &[f32],
        levels: &mut [f32],
    ) -> Result<()> {
        let (across, mut flowing) = (runs(xs), Vec::new());
        for rows in runs(zs) {
            for columns in &across {
                let place = Place::containing([xs[columns.start], zs[rows.start]]);
                let water = self.table.water(place, self.snapshot)?;
                let Some(tile) = water.tile() else { continue };
                flowing.resize(levels.len(), NO_WATER);
                for (row, column) in rows.clone().flat_map(|z| columns.clone().map(move |x| (z, x)))
                {
                    let (from, at) =
                        (WaterTile::index([xs[column], zs[row]]), row * xs.len() + column);
                    let is_sunken = levels[at] > heights[at];
                    if is_sunken && tile.is_natural(from) {
                        continue;
                    }
                    match tile.level(from, heights[at]) {
                        Some(level) => (levels[at], flowing[at]) = (level, level),
                        None if is_sunken => levels[at] = NO_WATER,
                        None => {}
                    }
                }
            }
        }

        // A dry sample carries on the level of the nearest water, up to its own ground, so that the ground
        // draws the shoreline. A stitch joins samples that are two apart.
        let near = spread(xs.len(), &flowing);
        for (at, (&near, far)) in near.iter().zip(spread(xs.len(), &near)).enumerate() {
            if far > NO_WATER && levels[at] <= heights[at] {
                let on_edge = self.level_beside_edge([xs[at % xs.len()], zs[at / xs.len()]])?;
                let beside = on_edge.unwrap_or(if near > NO_WATER { near } else { far });
                levels[at] = levels[at].max(beside.min(heights[at]));
            }
        }
        Ok(())
    }

    /// For a sample on a chunk's edge, the level beside it at the finest LOD that has one. The chunk over
    /// the edge finds the same whatever its LOD, so running water has no crack there.
    fn level_beside_edge(&self, [x, z]: [i64; 2]) -> Result<Option<f32>> {
        let is_on_edge = |&lod: &u8| [x, z].iter().any(|c| c % TileKey::span_at(lod) == 0);
        for stride in self
            .chunk_lod
            .filter(is_on_edge)
            .into_iter()
            .flat_map(|lod| 0..=lod + 1)
            .map(|lod| 1_i64 << lod)
        {
            let mut highest = NO_WATER;
            for sample in (0..9).map(|at| [x + (at % 3 - 1) * stride, z + (at / 3 - 1) * stride]) {
                let water = self.table.water(Place::containing(sample), self.snapshot)?;
                let at = WaterTile::index(sample);
                let level = water.tile().and_then(|tile| tile.level(at, tile.beds[at]));
                highest = highest.max(level.unwrap_or(NO_WATER));
            }
            if highest > NO_WATER {
                return Ok(Some(highest));
            }
        }
        Ok(None)
    }
}

impl Sampler {
    pub(crate) fn water(&self) -> &Table<FlowingWater> {
        self.edits.table()
    }

    pub(crate) fn has_water(&self) -> bool {
        self.field.has_water() || self.water().count() > 0
    }

    /// False only if flowing water has no part in the levels at a cell's corners.
    pub(super) fn may_be_flooded(&self, cell: [i64; 2]) -> bool {
        self.water().may_have(&Rect { min: cell, max: cell }.grown(APRON as i64 + 1))
    }

    /// Sets the water's levels in the `samples` of a chunk, which have their edited heights and are of the
    /// LOD `level`. Call it after shading, so that water which moves changes no material.
    pub(crate) fn flood(
        &self,
        grid: Grid,
        level: u8,
        snapshot: Option<&Snapshots>,
        samples: &mut Samples,
    ) -> Result<()> {
        Flood { chunk_lod: Some(level), ..self.flooding(snapshot) }.cover(grid, samples)
    }

    pub(crate) fn flooding<'a>(&'a self, snapshot: Option<&'a Snapshots>) -> Flood<'a> {
        Flood { table: self.water(), snapshot, chunk_lod: None }
    }

    /// The current of the flowing water in a cell, in metres a second; `None` if no corner has any.
    pub(crate) fn current_in(&self, cell: [i64; 2], within: [f64; 2]) -> Result<Option<[f64; 2]>> {
        if !self.may_be_flooded(cell) {
            return Ok(None);
        }
        let snapshot = self.edits.snapshot(false);
        let read = |sample: [i64; 2]| -> Result<(bool, [i32; 2])> {
            let (water, at) = (
                self.water().water(Place::containing(sample), Some(&snapshot))?,
                WaterTile::index(sample),
            );
            let of = |tile: &WaterTile| (tile.shown[at] > 0, [0, 1].map(|i| tile.speeds[i][at]));
            Ok(water.tile().map(of).unwrap_or_default())
        };
        let (mut sums, mut total) = ([0.0; 2], 0.0);
        for corner in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let [x, z] = [0, 1].map(|i| cell[i] + corner[i]);
            let (true, onward) = read([x, z])? else { continue };
            let inward = [read([x - 1, z])?.1[0], read([x, z - 1])?.1[1]];
            let [east, south] = [0, 1].map(|i| 1.0 - (within[i] - corner[i] as f64).abs());
            total += east * south;
            (0..2).for_each(|i| sums[i] += east * south * 0.5 * f64::from(onward[i] + inward[i]));
        }
        let [x, z] = sums.map(|sum| sum / total * Rates::new(self.spacing()).metres_a_second);
        Ok((total > 0.0).then_some(if x * x + z * z < STILL * STILL { [0.0; 2] } else { [x, z] }))
    }
}

/// The runs of a grid's columns or rows that lie in one tile.
fn runs(line: &[i64]) -> Vec<Range<usize>> {
    let (tile, mut end) = (|c: &i64| c.div_euclid(SIDE as i64), 0);
    let lengths = line.chunk_by(|a, b| tile(a) == tile(b)).map(<[i64]>::len);
    let run = |length| {
        end += length;
        end - length..end
    };
    lengths.map(run).collect()
}

/// The greatest of each value and its eight neighbours.
fn spread(pitch: usize, plane: &[f32]) -> Vec<f32> {
    let raise = |to: &mut [f32], from: &[f32]| {
        to.iter_mut().zip(from).for_each(|(to, &from)| *to = if from > *to { from } else { *to });
    };
    let mut across = plane.to_vec();
    for (to, from) in across.chunks_exact_mut(pitch).zip(plane.chunks_exact(pitch)) {
        raise(to, &from[1..]);
        raise(&mut to[1..], from);
    }
    let mut all = across.clone();
    raise(&mut all, across.get(pitch..).unwrap_or_default());
    raise(all.get_mut(pitch..).unwrap_or_default(), &across);
    all
}
