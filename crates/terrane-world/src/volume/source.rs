//! What volumes are made from in one place: the ground, the caves and the bricks, as of one revision.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::{Rect, round_down, voxel_shift, voxel_size};
use terrane_gen::caves::Hollow;

use super::natural::Natural;
use super::surface_nets::Distances;
use super::{Stack, VolumeIndex};
use crate::ground::Sampler;
use crate::sparse::Snapshots;
use crate::sparse::kinds::bricks::{Brick, BrickKey, Bricks, SIDE};

/// Bricks that an edit is about to put in place.
pub(crate) type Draft = BTreeMap<BrickKey, Option<Arc<Brick>>>;

pub(crate) struct Source<'a> {
    pub ground: &'a Sampler,
    /// With none, it reads the world as it is.
    pub snapshot: Option<&'a Snapshots>,
    natural: &'a Natural,
    hollows: Vec<Hollow>,
    pub draft: Draft,
}

impl<'a> Source<'a> {
    /// For the blocks of some stacks.
    pub fn new(index: &'a VolumeIndex, snapshot: Option<&'a Snapshots>, stacks: Rect) -> Self {
        let (ground, natural) = (&*index.ground, &index.natural);
        let hollows = ground.field.hollows(&Self::area(ground, stacks));
        Self { ground, snapshot, natural, hollows, draft: Draft::new() }
    }

    /// What the blocks of some stacks cover.
    pub fn area(ground: &Sampler, Rect { min, max }: Rect) -> terrane_base::grid::Area {
        let corners =
            Rect { min: min.map(|c| c * SIDE as i64), max: max.map(|c| (c + 1) * SIDE as i64) };
        corners.grown(1).area(voxel_size(ground.spacing()))
    }

    /// The stacks that hold the cells of `rect`; `None` if none of those has ground.
    pub fn stacks_of(ground: &Sampler, rect: &Rect) -> Option<Rect> {
        let (Rect { min, max }, shift) =
            (rect.overlap(&ground.extent())?, voxel_shift(ground.spacing()));
        Some(Rect {
            min: min.map(|c| BrickKey::of(c << shift)),
            max: max.map(|c| BrickKey::of((c << shift) - 1)),
        })
    }

    pub fn has_ground(ground: &Sampler, place: [i64; 2]) -> bool {
        let all = Self::stacks_of(ground, &ground.extent());
        all.and_then(|all| all.shared(&Rect { min: place, max: place })).is_some()
    }

    pub fn brick(&self, key: BrickKey) -> Result<Option<Arc<Brick>>> {
        let stored = || self.ground.edits.table().get(key, self.snapshot.map(|own| &*own.bricks));
        self.draft.get(&key).cloned().map_or_else(stored, Ok)
    }

    /// How far each sample of a block is inside a natural cave, if any reaches it.
    pub fn caves(&self, key: BrickKey) -> Option<Arc<Distances>> {
        self.natural.caves(key, &self.hollows, voxel_size(self.ground.spacing()))
    }

    /// One that has ground.
    pub fn stack(&self, place: [i64; 2]) -> Result<Arc<Stack>> {
        let spacing = self.ground.spacing();
        let tile = Stack::tile_of(place, voxel_shift(spacing));
        let surface = self.ground.surface_as_of(tile, self.snapshot)?;
        Ok(self.natural.stack(self.ground, place, surface))
    }

    /// Every brick of some stacks whose block may differ from the heightfield, but for its far apron. With
    /// `only_shallow`, some that are deep under the ground are left out.
    pub fn candidates(&self, stacks: Rect, only_shallow: bool) -> BTreeSet<BrickKey> {
        let before = Rect { min: stacks.min.map(|c| c - 1), ..stacks };
        let stored = self.ground.edits.table::<Bricks>().ever_on(before);
        let first = |stack: [i64; 2]| Rect { min: stack, max: stack.map(|c| c + 1) };
        let edited = stored
            .iter()
            .chain(self.draft.keys())
            .map(|own| (first(own.stack()), [own.y, own.y + 1]));

        let (spacing, area) = (self.ground.spacing(), Self::area(self.ground, stacks));
        let is_moved = || {
            self.ground.tiles().offset_bounds(&Rect::covering(&area, spacing).grown(2)).is_some()
        };
        let only_shallow = only_shallow && !self.hollows.is_empty() && !is_moved();
        let natural =
            self.hollows.iter().filter(|own| own.is_shallow || !only_shallow).map(|own| {
                let brick = |c: f64| BrickKey::of(round_down(c / voxel_size(spacing) + 0.5));
                let [[west, low, north], [east, high, south]] =
                    own.bounds.map(|corner| corner.map(brick));
                (Rect { min: [west, north], max: [east, south] }, [low, high])
            });

        let mut all = Vec::new();
        for (rect, [low, high]) in edited.chain(natural) {
            for place in rect.shared(&stacks).into_iter().flat_map(places) {
                all.extend((low..=high).map(|y| BrickKey::new(place, y)));
            }
        }
        all.into_iter().collect()
    }
}

/// Each place of a rectangle, row by row.
pub(super) fn places(Rect { min, max }: Rect) -> impl Iterator<Item = [i64; 2]> {
    (min[1]..=max[1]).flat_map(move |z| (min[0]..=max[0]).map(move |x| [x, z]))
}
