//! A world's volumes by tile, cached for meshes, colliders, rays and the navmesh.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};

use terrane_base::grid::{Area, Rect, TileKey, round_down, voxel_shift, voxel_size};
use terrane_base::jobs::{finish, lock};
use terrane_base::{Cache, Result};

use super::natural::Natural;
use super::surface_nets::Distances;
use super::tile::Dirty;
use super::{Bits, Block, REACH, Source, TileVolume, has_lost_ground};
use crate::ground::{EditedCache, Sampler};
use crate::sparse::kinds::bricks::{BrickKey, Bricks, Filling, SIDE};
use crate::sparse::{Changed, Changes, Snapshots, Subject, Table};

/// Tiles that stay however large they are, or a ray near a corner would mesh them anew each time.
const LEAST_KEPT: usize = 4;

/// A tile's volumes if it has any, and the revision that they are right for.
type Entry = (Option<Arc<TileVolume>>, u64);

pub struct VolumeIndex {
    pub(super) ground: Arc<Sampler>,
    pub(super) natural: Natural,
    /// An entry that is out of date stays, since most of it is still right.
    tiles: Mutex<Cache<TileKey, Entry>>,
    /// Those that it has dropped, in case a stream still shows them.
    dropped: Mutex<Cache<TileKey, (Weak<TileVolume>, u64)>>,
    /// By stack, for props.
    disturbed: EditedCache<[i64; 2], Bits>,
}

fn invalidate(cache: &mut Cache<[i64; 2], Bits>, changed: &Changed, spacing: f64) {
    if changed.top_level.is_some() || matches!(changed.subject, Subject::Volume(_)) {
        let Rect { min, max } = changed.rect.grown(2);
        let [min, max] = [min, max].map(|own| own.map(|c| BrickKey::of(c << voxel_shift(spacing))));
        match (max[0] - min[0] + 1).saturating_mul(max[1] - min[1] + 1) > cache.len() as i64 {
            true => cache.clear(),
            false => {
                super::source::places(Rect { min, max }).for_each(|place| cache.remove(&place))
            }
        }
    }
}

impl VolumeIndex {
    pub(crate) fn new(ground: Arc<Sampler>, cap_bytes: usize) -> Self {
        let disturbed = EditedCache::new(cap_bytes / 64, invalidate);
        Self {
            ground,
            tiles: Mutex::new(Cache::new(cap_bytes / 64 * 48)),
            natural: Natural::new(cap_bytes / 64 * 14),
            dropped: Mutex::new(Cache::new(cap_bytes / 64)),
            disturbed,
        }
    }

    pub(crate) fn cached_bytes(&self) -> usize {
        let tiles = lock(&self.tiles).bytes;
        let dropped = lock(&self.dropped).bytes;
        tiles + dropped + self.natural.bytes() + self.disturbed.bytes()
    }

    fn bricks(&self) -> &Table<Bricks> {
        self.ground.edits.table()
    }

    /// False only if the world has no volumes at all.
    #[inline]
    pub fn may_exist(&self) -> bool {
        self.ground.field.has_caves() || self.bricks().layers().is_some()
    }

    /// In metres: bounds on the heights of all that has been dug or filled.
    pub(crate) fn edited_heights(&self) -> Option<[f64; 2]> {
        let ([low, high], side) =
            (self.bricks().layers()?, SIDE as f64 * voxel_size(self.ground.spacing()));
        Some([(low - 1) as f64 * side, (high + 2) as f64 * side])
    }

    /// The tiles that hold a cell of `rect`, and may have triangles from edits.
    pub(crate) fn edited_tiles(&self, rect: &Rect) -> BTreeSet<TileKey> {
        let shift = voxel_shift(self.ground.spacing()) as u8;
        let bricks = Source::stacks_of(&self.ground, &rect.grown(REACH + 1))
            .map(|own| self.bricks().ever_on(own));
        let mut stacks = Vec::from_iter(bricks.into_iter().flatten().map(|own| own.rect()));
        stacks.dedup();
        let near =
            stacks.into_iter().filter_map(|own| own.coarser(shift).grown(REACH + 1).overlap(rect));
        near.flat_map(|own| TileKey::covering(&own, 0)).collect()
    }

    /// Those of a tile as it is now.
    pub(crate) fn tile(&self, key: TileKey) -> Result<Option<Arc<TileVolume>>> {
        finish(self.tile_in_steps(key, None))
    }

    /// The same as of a snapshot, or of now. It can pause.
    pub async fn tile_in_steps(
        &self,
        key: TileKey,
        snapshot: Option<&Snapshots>,
    ) -> Result<Option<Arc<TileVolume>>> {
        let (ground, edits) = (&*self.ground, &self.ground.edits);
        let known = lock(&self.tiles).get(&key);
        if let Some((volume, _)) = known
            .as_ref()
            .filter(|own| own.1 == snapshot.map_or(edits.revision(), |own| own.revision))
        {
            return Ok(volume.clone());
        }
        let Some(stacks) = TileVolume::surroundings(ground, key).filter(|_| self.may_exist())
        else {
            return Ok(None);
        };
        Box::pin(self.update(key, stacks, known, snapshot)).await
    }

    async fn update(
        &self,
        key: TileKey,
        stacks: Rect,
        known: Option<Entry>,
        snapshot: Option<&Snapshots>,
    ) -> Result<Option<Arc<TileVolume>>> {
        let (ground, edits) = (&*self.ground, &self.ground.edits);
        let known = known.or_else(|| {
            let (volume, revision) = lock(&self.dropped).take(&key)?;
            Some((Some(volume.upgrade()?), revision))
        });
        if known.is_none() {
            ground.field.plan_caves(&Source::area(ground, stacks)).await;
        }
        let now = snapshot.is_none().then(|| edits.snapshot(false));
        let snapshot = snapshot.or(now.as_deref());
        let revision = snapshot.map_or(0, |own| own.revision);
        let since =
            known.as_ref().map(|own| edits.changes(own.1.min(revision), own.1.max(revision)));
        let (mut volume, dirty) = match (known, since) {
            (Some((volume, _)), Some(Changes::Known(changes))) => (
                volume,
                Vec::from_iter(changes.iter().filter_map(|own| Dirty::of(ground, own, &stacks))),
            ),
            (known, _) => (known.and_then(|own| own.0), vec![Dirty::all(stacks)]),
        };
        if !dirty.is_empty() {
            let mut new = volume.map_or_else(|| TileVolume::empty(key), Arc::unwrap_or_clone);
            new.update(&Source::new(self, snapshot, stacks), dirty).await?;
            volume = (!new.is_empty()).then(|| Arc::new(new));
        }
        ground.field.check()?;

        let mut tiles = lock(&self.tiles);
        if tiles.peek(&key).is_none_or(|own| own.1 <= revision) {
            let bytes = volume.as_ref().map_or(0, |own| own.bytes());
            tiles.put_past_cap(key, (volume.clone(), revision), bytes);
            while let Some((key, (volume, revision))) = tiles.evict(LEAST_KEPT) {
                if let Some(volume) = volume {
                    lock(&self.dropped).put(
                        key,
                        (Arc::downgrade(&volume), revision),
                        size_of::<TileVolume>(),
                    );
                }
            }
        }
        Ok(volume)
    }

    /// Of each brick in `area` that a volume reaches.
    pub fn distances_in(&self, area: &Area) -> Result<Vec<Distances>> {
        let Some(stacks) = Source::stacks_of(&self.ground, &self.ground.cover(area)?) else {
            return Ok(Vec::new());
        };
        let source = Source::new(self, None, stacks);
        let read = |key: BrickKey| {
            Ok(Block::read(&source, &*source.stack(key.stack())?, key.y)?.distances)
        };
        source.candidates(stacks, false).into_iter().map(read).collect()
    }

    /// False only if no point of `area` has lost its ground.
    pub(crate) fn may_open(&self, area: &Area) -> bool {
        let rect = Rect::covering(area, self.ground.spacing()).grown(2);
        let Some(stacks) = Source::stacks_of(&self.ground, &rect).filter(|_| self.may_exist())
        else {
            return false;
        };
        let hollows = self.ground.field.hollows(&rect.area(self.ground.spacing()));
        hollows.iter().any(|own| own.is_shallow)
            || !hollows.is_empty() && self.ground.tiles().offset_bounds(&rect).is_some()
            || !self.bricks().ever_on(stacks).is_empty()
    }

    /// Whether a volume has taken away or buried the heightfield at `[x, z]`.
    pub(crate) fn has_lost_ground(&self, point: [f64; 2]) -> Result<bool> {
        let (ground, spacing) = (&*self.ground, self.ground.spacing());
        has_lost_ground(point.map(|c| c / voxel_size(spacing)), |place| {
            if let Some(bits) = self.disturbed.get(&ground.edits, &place) {
                return Ok(bits);
            }
            let cells = BrickKey::new(place, 0).rect().coarser(voxel_shift(spacing) as u8);
            let (snapshot, stacks) =
                (ground.edits.snapshot(false), Rect { min: place, max: place });

            let bits = Source::new(self, Some(&snapshot), stacks).disturbed_at(place)?;
            self.disturbed.put(&ground.edits, (snapshot.revision, cells.grown(1)), place, bits, 0);
            Ok(bits)
        })
    }

    /// What the solid ground at a position in the world was filled with, if anything.
    pub(crate) fn filling(&self, position: [f64; 3]) -> Result<Option<Filling>> {
        let (ground, voxel) = (&*self.ground, voxel_size(self.ground.spacing()));
        let [x, y, z] = position.map(|c| BrickKey::of(round_down(c / voxel)));
        let (key, stacks) = (BrickKey { z, x, y }, Rect { min: [x, z], max: [x, z] });
        if !Source::has_ground(ground, [x, z]) || self.bricks().ever_on(stacks.grown(1)).is_empty()
        {
            return Ok(None);
        }
        let source = Source::new(self, None, stacks);
        let block = Block::read(&source, &*source.stack([x, z])?, y)?;
        Ok(block
            .filling_near([0, 1, 2].map(|i| (position[i] / voxel - key.first()[i] as f64) as f32)))
    }
}
