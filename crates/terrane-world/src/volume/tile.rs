//! The volumes of one finest tile, brought from one revision to another by meshing only what differs.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;
use terrane_base::Result;
use terrane_base::grid::{Rect, TileKey, voxel_shift, voxel_size};
use terrane_base::jobs::pause;

use super::source::places;
use super::{Bits, Block, Cuts, LIGHT_REACH, Openings, REACH, Source, Stack, VolumePart};
use crate::ground::Sampler;
use crate::sparse::kinds::bricks::BrickKey;
use crate::sparse::{Changed, Subject};

/// Bricks that may differ: some stacks, from one layer of voxels to another.
#[derive(Clone, Copy)]
pub(super) struct Dirty {
    stacks: Rect,
    layers: [i64; 2],
}

impl Dirty {
    pub fn all(stacks: Rect) -> Self {
        Self { stacks, layers: [i64::MIN, i64::MAX] }
    }

    /// The part of `stacks` that a change reaches.
    pub fn of(ground: &Sampler, changed: &Changed, stacks: &Rect) -> Option<Self> {
        let (rect, layers) = match changed.subject {
            Subject::Volume(layers) => (changed.rect, layers),
            _ => (changed.top_level.map(|_| changed.rect.grown(2))?, [i64::MIN, i64::MAX]),
        };
        Some(Self { stacks: Source::stacks_of(ground, &rect)?.shared(stacks)?, layers })
    }

    fn has_stack(&self, place: [i64; 2]) -> bool {
        self.stacks.shared(&Rect { min: place, max: place }).is_some()
    }

    fn has(&self, key: BrickKey) -> bool {
        self.has_stack(key.stack())
            && (BrickKey::of(self.layers[0])..=BrickKey::of(self.layers[1])).contains(&key.y)
    }
}

#[derive(Clone)]
pub struct TileVolume {
    pub key: TileKey,
    /// With those of a margin around it.
    pub(crate) openings: Arc<Openings>,
    pub(crate) cuts: Cuts,
    /// In the order of their bricks.
    pub parts: Vec<VolumePart>,
}

impl TileVolume {
    pub(super) fn empty(key: TileKey) -> Self {
        Self { key, openings: Arc::default(), cuts: Cuts::default(), parts: Vec::new() }
    }

    /// The stacks whose openings matter to a tile.
    pub(super) fn surroundings(ground: &Sampler, key: TileKey) -> Option<Rect> {
        let margin = REACH.max((LIGHT_REACH + 1) >> voxel_shift(ground.spacing()));
        Source::stacks_of(ground, &key.rect().grown(margin))
    }

    /// Whether it draws the cell at a column and a row of the tile, or of its apron.
    #[inline]
    pub fn is_cut(&self, cell: [i64; 2]) -> bool {
        self.cuts.has(cell)
    }

    /// Those of the tile itself, in samples of the world.
    pub fn cut_cells(&self) -> impl Iterator<Item = [i64; 2]> {
        self.cuts
            .squares(self.key)
            .flat_map(|Rect { min, .. }| places(Rect { min, max: min.map(|c| c + 1) }))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.openings.0.is_empty()
    }

    pub(crate) fn bytes(&self) -> usize {
        let parts: usize = self.parts.iter().map(VolumePart::bytes).sum();
        size_of::<Self>() + 2 * size_of::<Bits>() * self.openings.0.len() + parts
    }

    /// Makes it right for `source`, from which it differs only in what is `dirty`.
    pub(super) async fn update(
        &mut self,
        source: &Source<'_>,
        mut dirty: Vec<Dirty>,
    ) -> Result<()> {
        let (ground, shift) = (source.ground, voxel_shift(source.ground.spacing()));
        let opened = self.find_openings(source, &dirty).await?;
        if !opened.is_empty() {
            self.cuts = Cuts::new(&self.openings, self.key, shift);
        }
        for place in opened {
            let cells = BrickKey::new(place, 0).rect().coarser(shift as u8).grown(REACH);
            dirty.extend(Source::stacks_of(ground, &cells).map(Dirty::all));
        }
        let Some(own) = Source::stacks_of(ground, &self.key.rect()) else { return Ok(()) };
        let all =
            dirty.iter().filter_map(|dirty| dirty.stacks.shared(&own)).reduce(|a, b| a.joined(&b));
        let Some(all) = all else { return Ok(()) };
        let is_dirty = |key: BrickKey| dirty.iter().any(|own| own.has(key));

        // Cut cells need their undisturbed ground too, at whatever height that is.
        let squares = self
            .cuts
            .squares(self.key)
            .filter_map(|own| Source::stacks_of(ground, &own)?.shared(&all));
        let cut = BTreeSet::from_iter(squares.flat_map(places));
        let mut keys = source.candidates(all, false);
        keys.retain(|&key| is_dirty(key));
        let stacks = keys.iter().map(BrickKey::stack).chain(cut.iter().copied());
        let stacks = BTreeSet::from_iter(
            stacks.filter(|&place| dirty.iter().any(|own| own.has_stack(place))),
        );

        let mut made = Vec::new();
        for place in stacks {
            ground.surface_in_steps(self.key).await?;
            let (stack, openings) = (source.stack(place)?, Box::new(self.openings.around(place)));
            let mut layers = BTreeSet::from_iter(layers_of(&keys, place));
            if cut.contains(&place) {
                layers.extend(stack.ground_layers().filter(|&y| is_dirty(BrickKey::new(place, y))));
            }
            for y in layers {
                let block = Block::read(source, &stack, y)?;
                made.extend(VolumePart::build(
                    &block,
                    &stack,
                    (&openings, &self.cuts),
                    self.part(block.key),
                ));
                pause().await;
            }
        }
        // Reading a part's key is a miss of the cache, so only the rows that may be dirty are looked at.
        let [first, last] = [all.min[1], all.max[1] + 1]
            .map(|row| self.parts.partition_point(|own| own.key().z < row));
        made.extend(self.parts[first..last].iter().filter(|own| !is_dirty(own.key())).cloned());
        made.sort_by_key(VolumePart::key);
        self.parts.splice(first..last, made);
        Ok(())
    }

    /// Gives the stacks whose openings have changed.
    async fn find_openings(
        &mut self,
        source: &Source<'_>,
        dirty: &[Dirty],
    ) -> Result<Vec<[i64; 2]>> {
        let Some(all) = dirty.iter().map(|own| own.stacks).reduce(|a, b| a.joined(&b)) else {
            return Ok(Vec::new());
        };
        let (keys, mut changed) = (source.candidates(all, true), Vec::new());
        let stacks = keys.iter().map(BrickKey::stack).chain(self.openings.0.keys().copied());
        for place in BTreeSet::from_iter(stacks) {
            let mut reaching =
                dirty.iter().filter(|own| own.has_stack(place)).map(|own| own.layers);
            let Some(first) = reaching.next() else { continue };
            let [low, high] =
                reaching.fold(first, |all, own| [all[0].min(own[0]), all[1].max(own[1])]);
            let tile = Stack::tile_of(place, voxel_shift(source.ground.spacing()));
            source.ground.surface_in_steps(tile).await?;
            let stack = source.stack(place)?;
            if !stack.is_shallow([low, high]) {
                continue;
            }
            let bits = source.disturbed(&stack, layers_of(&keys, place))?;
            if bits != self.openings.0.get(&place).copied().unwrap_or_default() {
                let openings = &mut Arc::make_mut(&mut self.openings).0;
                openings.remove(&place);
                openings.extend((bits != Bits::default()).then_some((place, bits)));
                changed.push(place);
            }
            pause().await;
        }
        Ok(changed)
    }

    fn part(&self, key: BrickKey) -> Option<&VolumePart> {
        self.parts.binary_search_by_key(&key, VolumePart::key).ok().map(|at| &self.parts[at])
    }

    /// The first triangle within `length` metres along a unit vector: its distance, and its unit normal,
    /// which points into the air.
    pub fn hit(
        &self,
        origin: DVec3,
        direction: DVec3,
        mut length: f64,
        spacing: f64,
    ) -> Option<(f64, DVec3)> {
        let (voxel, [x, z]) =
            (voxel_size(spacing), self.key.rect().min.map(|c| (c << voxel_shift(spacing)) as f64));
        let (scale, mut nearest) = (DVec3::new(voxel, 1.0, voxel), None);
        let (origin, direction) = (origin / scale - DVec3::new(x, 0.0, z), direction / scale);
        for part in &self.parts {
            if let Some((distance, normal)) = part.hit(origin, direction, length) {
                (length, nearest) = (distance, Some((distance, (normal / scale).normalize())));
            }
        }
        nearest
    }
}

fn layers_of(keys: &BTreeSet<BrickKey>, place: [i64; 2]) -> impl Iterator<Item = i64> {
    keys.range(BrickKey::new(place, i64::MIN)..=BrickKey::new(place, i64::MAX)).map(|own| own.y)
}
