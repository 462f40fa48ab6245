//! Volumes at the finest LOD, tile by tile and with no stream, for exports.

use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::{Area, Rect, TILE_CELLS, TileKey, voxel_shift};
use terrane_base::jobs::finish;

use crate::mesh::{Mesher, VolumeMesh};
use crate::resample::Resampler;
use crate::sparse::Snapshots;
use crate::world::World;

/// The volumes of one finest tile.
pub struct VolumeTile {
    pub key: TileKey,
    pub meshes: Vec<VolumeMesh>,
    cuts: [u64; TILE_CELLS],
    shift: u32,
}

impl VolumeTile {
    /// The cells that its meshes draw in place of the heightfield, in samples of the world.
    pub fn cut_cells(&self) -> impl Iterator<Item = [i64; 2]> {
        let [west, north] = self.key.rect().min;
        (north..).zip(self.cuts).flat_map(move |(z, row)| {
            (0..TILE_CELLS as i64).filter(move |x| row >> x & 1 == 1).map(move |x| [west + x, z])
        })
    }

    /// Where the vertices of one of its meshes are, in steps from the world's origin. A vertex that two
    /// tiles share has the same bits in both.
    pub fn steps(&self, mesh: &VolumeMesh) -> Vec<[f64; 2]> {
        let (corner, voxel) = (self.key.rect().min, 1.0 / f64::from(1 << self.shift));
        let steps =
            |place: &[f32; 2]| [0, 1].map(|i| corner[i] as f64 + f64::from(place[i]) * voxel);
        mesh.places().iter().map(steps).collect()
    }
}

/// Makes them for the edits that a resampler keeps to.
pub struct VolumeTiles {
    world: World,
    mesher: Mesher,
    snapshot: Arc<Snapshots>,
}

impl VolumeTiles {
    /// Volumes end at the edge of `extent`.
    pub fn new(ground: &Resampler, extent: Rect) -> Self {
        let (world, snapshot) = (ground.world.clone(), ground.snapshot.clone());
        Self { mesher: Mesher::new(&world, extent), world, snapshot }
    }

    /// `None` if it has no volumes. `key` must overlap the extent.
    pub fn get(&self, key: TileKey) -> Result<Option<VolumeTile>> {
        let (index, snapshot) = (self.world.volume_index(), &*self.snapshot);
        if finish(index.tile_in_steps(key, Some(snapshot)))?.is_none_or(|own| own.parts.is_empty())
        {
            return Ok(None);
        }
        let chunk = finish(self.mesher.build(key, Some(snapshot)))?;
        let chunk = finish(self.mesher.with_volumes(chunk, snapshot))?;
        Ok(Some(VolumeTile {
            key,
            meshes: chunk.volumes().to_vec(),
            cuts: chunk.cuts().copied().unwrap_or([0; TILE_CELLS]),
            shift: voxel_shift(self.world.spacing()),
        }))
    }
}

/// The finest tiles of `area` that may have volumes from edits, which [`has_volumes`] settles.
pub fn dug_tiles(world: &World, area: &Area) -> Vec<TileKey> {
    let rect = Rect::covering(area, world.spacing()).overlap(&world.extent());
    rect.iter().flat_map(|own| world.volume_index().edited_tiles(own)).collect()
}

/// Whether a finest tile has any.
pub fn has_volumes(world: &World, key: TileKey) -> Result<bool> {
    Ok(world.volume_index().tile(key)?.is_some_and(|own| !own.parts.is_empty()))
}
