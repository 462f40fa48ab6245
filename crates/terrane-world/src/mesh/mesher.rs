//! Builds the planes of a chunk, or of the part of one that edits have touched.

use std::sync::{Arc, Mutex};

use terrane_base::Result;
use terrane_base::grid::{Grid, Rect, TILE_CELLS, TILE_SIDE, TileKey, extremes};
use terrane_base::jobs::{lock, pause, vectorised};
use terrane_gen::field::{Samples, Shading, nearest_byte};

use super::chunk::{ChunkMesh, Contents, Source};
use super::coarse::{Coarse, under};
use super::parent::Parent;
use super::planes::{Biomes, Bytes, Ground, Planes, pack_normal};
use super::pool::{Pool, Usage};
use super::stitch::Holes;
use super::volume::ChunkVolumes;
use super::water::Levels;
use crate::ground::{APRON, Edited, PADDED_SIDE, TileSamples};
use crate::sparse::Snapshots;
use crate::world::World;

/// Free buffers of each kind past these are given back to the system.
const MOST_FREE_CHUNKS: usize = 128;
const MOST_FREE_WEIGHTS: usize = 16 * MOST_FREE_CHUNKS;
const MOST_FREE_ARRAYS: usize = 16;

#[derive(Default)]
struct Scratch {
    tile: TileSamples,
    shading: Shading,
    parent: Parent,
}

/// Some of a chunk's vertices. It starts and ends on even columns and rows, which its parent has too.
#[derive(Clone, Copy)]
struct Window {
    first: [usize; 2],
    cells: [usize; 2],
}

impl Window {
    const WHOLE: Self = Self { first: [0; 2], cells: [TILE_CELLS; 2] };

    /// The vertices of a chunk that a change to some samples can alter.
    fn touched_by(changed: &Rect, key: TileKey) -> Self {
        let (near, corner) = (changed.grown(Mesher::reach(key.level)), key.rect().min);
        let line = |step: i64, axis: usize| {
            2 * ((step - corner[axis]) >> (key.level + 1)).clamp(0, TILE_CELLS as i64 / 2) as usize
        };
        let first = [0, 1].map(|i| line(near.min[i], i));
        Self {
            first,
            cells: [0, 1].map(|i| line(near.max[i] + 2 * key.stride() - 1, i) - first[i]),
        }
    }

    /// Each of its rows at a level above the chunk's, 0 or 1: where that starts in a plane of `grid`, and
    /// its part of a stored plane.
    #[inline(always)]
    fn rows<'a, T>(
        self,
        (level, grid): (usize, Grid),
        (plane, side): (&'a mut [T], usize),
    ) -> impl Iterator<Item = (usize, &'a mut [T])> + use<'a, T> {
        let ([west, north], [columns, rows]) =
            (self.first.map(|c| c >> level), self.cells.map(|c| (c >> level) + 1));
        let (apron, pitch) = (APRON >> level, grid.pitch());
        let lines = plane[north * side..][..rows * side].chunks_exact_mut(side).enumerate();
        lines.map(
            #[inline(always)]
            move |(row, line)| ((row + apron) * pitch + apron, &mut line[west..][..columns]),
        )
    }
}

/// Builds chunks of one world, on any thread.
pub struct Mesher {
    world: World,
    source: Arc<Source>,
    pub(crate) usage: Arc<Usage>,
    grounds: Arc<Pool<Ground>>,
    weights: Arc<Pool<Bytes>>,
    scratch: Mutex<Vec<Scratch>>,
}

impl Mesher {
    /// Vertices clamp to `extent`.
    pub fn new(world: &World, extent: Rect) -> Self {
        let (usage, field) = (Arc::default(), world.field());
        let source = Source {
            simd: field.simd,
            spacing: field.spacing,
            extent,
            bounds: field.extent,
            arrays: Pool::new(MOST_FREE_ARRAYS, &usage),
        };
        Self {
            world: world.clone(),
            source: Arc::new(source),
            grounds: Pool::new(MOST_FREE_CHUNKS, &usage),
            weights: Pool::new(MOST_FREE_WEIGHTS, &usage),
            usage,
            scratch: Mutex::default(),
        }
    }

    /// In steps: how far from a changed sample a chunk of `level` changes. That is two samples of apron,
    /// and two more over which the parent's paint is filtered.
    pub(crate) fn reach(level: u8) -> i64 {
        (4 << level) + 1
    }

    /// How many more chunks its free memory would hold.
    pub(crate) fn free_chunks(&self) -> usize {
        self.grounds.free_count()
    }

    /// `key` must overlap the extent.
    pub async fn build(&self, key: TileKey, snapshot: Option<&Snapshots>) -> Result<ChunkMesh> {
        let (field, mut scratch) =
            (self.world.field(), lock(&self.scratch).pop().unwrap_or_default());
        let (sampler, extent) = (self.world.sampler(), &self.source.extent);
        sampler.sample_tile(key, extent, snapshot, &mut scratch.tile).await?;
        field.plan_shading(scratch.tile.axes.grid(), key.stride()).await;
        self.shade(key, Window::WHOLE, snapshot, &mut scratch).await?;

        let TileSamples { axes, samples, .. } = &mut scratch.tile;
        sampler.flood(axes.grid(), key.level, snapshot, samples)?;
        let biomes = Arc::new(vectorised!(field.simd, self.weigh_biomes(axes.grid(), samples)));
        let water = self.levels(key, &scratch.tile);
        let planes = Planes { ground: self.grounds.take(), materials: Vec::new(), biomes };
        Ok(self.write(key, Window::WHOLE, scratch, (planes, [0; TILE_CELLS], water)))
    }

    /// The same bits as `build`, for a chunk whose samples have changed only within `changed` since
    /// `before` was built.
    pub(crate) async fn rebuild(
        &self,
        before: &ChunkMesh,
        changed: &Rect,
        snapshot: &Snapshots,
    ) -> Result<ChunkMesh> {
        let (key, extent) = (before.key(), &self.source.extent);
        let (window, padded) =
            (Window::touched_by(changed, key), key.rect().grown(APRON as i64 * key.stride()));
        // Clamped vertices and the levels of dry ones beside water depend on more than their neighbours.
        if 2 * window.cells[0] * window.cells[1] > TILE_CELLS * TILE_CELLS
            || padded.shared(extent) != Some(padded)
            || before.has_water()
        {
            return self.build(key, Some(snapshot)).await;
        }
        let mut scratch = lock(&self.scratch).pop().unwrap_or_default();
        let count = window.cells.map(|cells| cells + 1 + 2 * APRON);
        self.world
            .sampler()
            .sample_part(key, window.first, count, snapshot, &mut scratch.tile)
            .await?;
        self.world.field().plan_shading(scratch.tile.axes.grid(), key.stride()).await;
        self.shade(key, window, Some(snapshot), &mut scratch).await?;
        let TileSamples { axes, samples, .. } = &mut scratch.tile;
        self.world.sampler().flood(axes.grid(), key.level, Some(snapshot), samples)?;
        if samples
            .water()
            .is_some_and(|levels| levels.iter().zip(&*samples.heights).any(|(a, b)| a > b))
        {
            lock(&self.scratch).push(scratch);
            return self.build(key, Some(snapshot)).await;
        }
        let Contents { planes, holes, .. } = before.contents();
        let holes = holes.as_deref().copied().unwrap_or([0; TILE_CELLS]);
        Ok(self.write(
            key,
            window,
            scratch,
            (planes.copy(&self.grounds, &self.weights), holes, None),
        ))
    }

    /// A chunk whose ground is still that of `before`, with the water of `snapshot`.
    pub(crate) async fn reflood(
        &self,
        before: &ChunkMesh,
        snapshot: &Snapshots,
    ) -> Result<ChunkMesh> {
        let (key, sampler) = (before.key(), self.world.sampler());
        let mut scratch = lock(&self.scratch).pop().unwrap_or_default();
        let tile = &mut scratch.tile;
        sampler.sample_tile(key, &self.source.extent, Some(snapshot), tile).await?;
        sampler.flood(tile.axes.grid(), key.level, Some(snapshot), &mut tile.samples)?;
        let water = self.levels(key, tile).map(Arc::new);
        lock(&self.scratch).push(scratch);
        Ok(ChunkMesh::new(key, &self.source, Contents { water, ..before.contents().clone() }))
    }

    /// `mesh` with the volumes of `snapshot`, in place of any that it has.
    pub(crate) async fn with_volumes(
        &self,
        mesh: ChunkMesh,
        snapshot: &Snapshots,
    ) -> Result<ChunkMesh> {
        let before = mesh.contents().volumes.as_deref();
        let volumes =
            ChunkVolumes::build(&self.world, &mesh, Some(snapshot), before).await?.map(Arc::new);
        Ok(ChunkMesh::new(
            mesh.key(),
            &self.source,
            Contents { volumes, ..mesh.contents().clone() },
        ))
    }

    fn levels(&self, key: TileKey, tile: &TileSamples) -> Option<Levels> {
        let step = (key.stride() as f64 * self.source.spacing) as f32;
        Levels::of(&tile.samples, tile.axes.grid().pitch(), step)
    }

    async fn shade(
        &self,
        key: TileKey,
        window: Window,
        snapshot: Option<&Snapshots>,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let Scratch { tile, shading, parent } = scratch;
        let TileSamples { axes, scratch: work, samples, edits } = tile;
        let (grid, stride) = (axes.grid(), key.stride());
        self.world.sampler().shade(
            Edited { grid, stride, apron: APRON, samples, edits, snapshot },
            work,
            shading,
        )?;
        pause().await;
        let first = [0, 1]
            .map(|i| key.rect().min[i] + (window.first[i] as i64 - APRON as i64) * key.stride());
        parent.derive(&self.world, (key.level, first, &self.source.extent), snapshot, tile)
    }

    /// Writes a window that has been shaded over what the rest of the chunk has.
    fn write(
        &self,
        key: TileKey,
        window: Window,
        scratch: Scratch,
        (mut planes, mut holes, water): (Planes, Holes, Option<Levels>),
    ) -> ChunkMesh {
        let (Scratch { tile, shading, parent }, simd) = (&scratch, self.source.simd);
        let grid = tile.axes.grid();
        let height_range = vectorised!(
            simd,
            write_heights(window, grid, &tile.samples.heights, &mut planes.ground)
        );
        for (level, grid, shading) in [(0, grid, shading), (1, parent.axes.grid(), &parent.shading)]
        {
            vectorised!(simd, write_shading(window, (level, grid), shading, &mut planes.ground));
        }
        let is_clamped = key.rect().shared(&self.source.extent) != Some(key.rect());
        vectorised!(simd, self.write_materials(window, is_clamped, &scratch, &mut planes));
        planes.materials.retain(|(_, weights)| weights.iter().any(|own| has_weight(own)));
        write_holes(window, tile, &mut holes);
        lock(&self.scratch).push(scratch);
        let holes = (holes != [0; TILE_CELLS]).then(|| Box::new(holes));
        let (planes, water) = (Arc::new(planes), water.map(Arc::new));
        ChunkMesh::new(
            key,
            &self.source,
            Contents { planes, height_range, holes, water, volumes: None },
        )
    }

    #[inline(always)]
    fn write_materials(
        &self,
        window: Window,
        is_clamped: bool,
        scratch: &Scratch,
        out: &mut Planes,
    ) {
        let (Scratch { shading, parent, .. }, grid) = (scratch, scratch.tile.axes.grid());
        for (material, ..) in shading.materials.reaches().chain(parent.shading.materials.reaches())
        {
            if let Err(at) = out.materials.binary_search_by_key(&material, |own| own.0.into()) {
                let mut blank = [(); 2].map(|()| self.weights.take());
                blank.iter_mut().for_each(|bytes| bytes.fill(0));
                out.materials.insert(at, (material as u16, blank));
            }
        }
        for (material, [own, above]) in &mut out.materials {
            let rows = window.rows((0, grid), (&mut **own, TILE_SIDE));
            match shading.materials.plane((*material).into()) {
                Some(weights) => write_weights(rows, weights),
                None => rows.for_each(|(_, bytes)| bytes.fill(0)),
            }
            let weights = parent.shading.materials.plane((*material).into());
            let rows = window.rows((0, grid), (&mut **above, TILE_SIDE)).map(|(_, row)| row);
            match weights.map(|own| Coarse::within(parent.axes.grid(), own)) {
                // At a world's border a vertex is not always halfway between two of the parent's.
                Some(weights) if is_clamped => {
                    for (vertex, byte) in rows.flatten().enumerate() {
                        *byte = nearest_byte(
                            255.0 * weights.blend(under(grid, vertex), |own| own) as f32,
                        );
                    }
                }
                Some(weights) => {
                    let mut line = [0.0; TILE_SIDE];
                    for (row, bytes) in rows.enumerate() {
                        weights.double(row, |a, b| (a + b) * 127.5, &mut line[..bytes.len()]);
                        bytes
                            .iter_mut()
                            .zip(&line)
                            .for_each(|(byte, &own)| *byte = nearest_byte(own));
                    }
                }
                None => rows.for_each(|bytes| bytes.fill(0)),
            }
        }
    }

    #[inline(always)]
    fn weigh_biomes(&self, grid: Grid, samples: &Samples) -> Biomes {
        if let Some(biome) = samples.weights.sole() {
            return Biomes::Sole(biome as u16);
        }
        let mut all = Vec::new();
        for (biome, _, weights) in samples.weights.reaches() {
            let mut planes = self.weights.take();
            write_weights(Window::WHOLE.rows((0, grid), (&mut *planes, TILE_SIDE)), weights);
            all.extend(has_weight(&planes).then_some((biome as u16, planes)));
        }
        Biomes::Blended(all)
    }
}

fn has_weight(bytes: &Bytes) -> bool {
    bytes.chunks(256).any(|run| run.iter().fold(0, |any, byte| any | byte) > 0)
}

/// Calls `write` with runs of 16 that cover a row. The last overlaps the one before, since a row is one
/// longer than a whole number of vectors.
#[inline(always)]
fn in_runs<T>(row: &mut [T], write: impl Fn(usize, &mut [T])) {
    const RUN: usize = 16;
    let Some(last) = row.len().checked_sub(RUN) else { return write(0, row) };
    for start in (0..last).step_by(RUN) {
        write(start, &mut row[start..][..RUN]);
    }
    write(last, &mut row[last..][..RUN]);
}

/// A row is too short to pay for a call to `memcpy`.
#[inline(always)]
fn copy_row<T: Copy>(from: &[T], row: &mut [T]) {
    in_runs(
        row,
        #[inline(always)]
        |start, out| out.copy_from_slice(&from[start..][..out.len()]),
    );
}

/// With its apron. It gives the range of all the chunk's vertices.
#[inline(always)]
fn write_heights(window: Window, grid: Grid, heights: &[f32], out: &mut Ground) -> [f32; 2] {
    let lines = &mut out.heights.as_chunks_mut::<PADDED_SIDE>().0[window.first[1]..];
    for (line, from) in lines.iter_mut().zip(heights.chunks_exact(grid.pitch())) {
        copy_row(from, &mut line[window.first[0]..][..grid.width]);
    }
    let rows = &out.heights.as_chunks::<PADDED_SIDE>().0[APRON..][..TILE_SIDE];
    extremes(rows.iter().map(|row| &row[APRON..][..TILE_SIDE]))
}

#[inline(always)]
fn write_shading(window: Window, on: (usize, Grid), shading: &Shading, out: &mut Ground) {
    let [xs, ys, zs] = shading.normals.each_ref().map(|plane| &**plane);
    for (first, row) in window.rows(on, out.normals.level(on.0)) {
        in_runs(
            row,
            #[inline(always)]
            |start, out| {
                let run = first + start..first + start + out.len();
                let (xs, ys, zs) = (&xs[run.clone()], &ys[run.clone()], &zs[run]);
                for at in 0..out.len() {
                    out[at] = pack_normal(xs[at], ys[at], zs[at]);
                }
            },
        );
    }
    for (first, row) in window.rows(on, out.colours.level(on.0)) {
        copy_row(&shading.colours[first..], row);
    }
}

#[inline(always)]
fn write_weights<'a>(rows: impl Iterator<Item = (usize, &'a mut [u8])>, weights: &[f32]) {
    for (first, row) in rows {
        in_runs(
            row,
            #[inline(always)]
            |start, out| {
                let weights = &weights[first + start..][..out.len()];
                out.iter_mut()
                    .zip(weights)
                    .for_each(|(byte, weight)| *byte = nearest_byte(weight * 255.0));
            },
        );
    }
}

fn write_holes(window: Window, tile: &TileSamples, holes: &mut Holes) {
    if *holes == [0; TILE_CELLS] && !tile.edits.iter().any(|edit| edit.hole) {
        return;
    }
    let ([west, north], pitch) = (window.first, tile.axes.grid().pitch());
    for (row, bits) in holes[north..][..window.cells[1]].iter_mut().enumerate() {
        for column in 0..window.cells[0] {
            let edit = tile.edits.get((row + APRON) * pitch + column + APRON);
            let is_hole = u64::from(edit.is_some_and(|edit| edit.hole));
            *bits = *bits & !(1 << (west + column)) | is_hole << (west + column);
        }
    }
}
