//! Chooses the tiles of impostors around the eyes, and keeps them in step with edits.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{FOREST_LEVELS, Forest, ForestTile, Scene, Stage, Task, Tree, collect};
use crate::art::KindArt;

/// Past this many, the farthest tiles are left out.
const MAX_TREES: usize = 1_000_000;
const IN_FLIGHT: usize = 12;
/// In metres. Tiles are chosen again when an eye has moved this far, and are loaded twice as far ahead.
const REPLAN: f64 = 64.0;
/// A level starts to hand over to the next at this share of its reach. The shaders have the same.
const HANDOVER: f64 = 0.72;

/// A tile's trees in a host's own layout.
pub struct Stand<M> {
    pub made: M,
    /// In metres from the tile's corner.
    pub bounds: [[f32; 3]; 2],
    count: usize,
}

struct Tile<M, D> {
    /// With how many trees it has.
    drawn: Option<(D, usize)>,
    task: Option<Task<Option<Stand<M>>>>,
    /// Whether what it has, or is making, has every edit.
    is_current: bool,
}

/// `M` is what a host makes of a tile's trees off the frame, and `D` is what draws them.
pub struct Woods<M, D> {
    make: fn(&[Tree]) -> M,
    forest: Option<Arc<Forest>>,
    tiles: FxHashMap<ForestTile, Tile<M, D>>,
    /// Nearest first.
    order: Vec<ForestTile>,
    planned_for: Vec<[f64; 3]>,
    has_begun: bool,
}

impl<M: Send + 'static, D> Woods<M, D> {
    pub fn new(make: fn(&[Tree]) -> M) -> Self {
        let (forest, tiles, order, planned_for) = Default::default();
        Self { make, forest, tiles, order, planned_for, has_begun: false }
    }

    pub fn drawn(&self) -> impl Iterator<Item = &D> {
        self.tiles.values().filter_map(|tile| Some(&tile.drawn.as_ref()?.0))
    }

    pub fn tree_count(&self) -> usize {
        self.tiles.values().filter_map(|tile| Some(tile.drawn.as_ref()?.1)).sum()
    }

    /// Gives what is no longer to be drawn. `has_new_kinds` says that the numbers in `art` now mean other trees,
    /// as they always do in the first call.
    pub fn update(
        &mut self,
        (stage, scene): (&mut Stage, &mut Scene),
        (art, has_new_kinds): (&[KindArt], bool),
        mut draw: impl FnMut(ForestTile, Stand<M>) -> D,
    ) -> Vec<D> {
        let has_new_kinds = !std::mem::replace(&mut self.has_begun, true) || has_new_kinds;
        let mut gone = Vec::new();
        if stage.is_new || has_new_kinds {
            let shown = stage.shown.as_ref().filter(|shown| shown.has_props);
            self.forest = shown.map(|shown| Arc::new(Forest::new(&shown.world, art, shown.limits)));
            // A tile stays until its successor is there, unless its layers now mean other trees.
            for tile in self.tiles.values_mut() {
                (tile.task, tile.is_current) = (None, false);
                gone.extend(tile.drawn.take_if(|_| has_new_kinds).map(|own| own.0));
            }
        }
        let has_moved = self.planned_for.len() != stage.eyes.len()
            || (self.planned_for.iter().zip(&stage.eyes))
                .any(|(then, now)| (then[0] - now[0]).hypot(then[2] - now[2]) > REPLAN);
        let range = stage.shown.as_ref().map_or(0.0, |shown| shown.range);
        if stage.is_new
            || has_new_kinds
            || has_moved
            || !stage.edits.is_empty() && self.tiles.is_empty()
        {
            gone.extend(self.plan(stage, range));
        }
        (scene.forest[0], scene.forest[1]) = (stage.quality.true_trees as f32, range as f32);
        let Some(forest) = &self.forest else { return gone };

        let impostors = art.iter().filter(|own| own.first_impostor.is_some());
        let reach = impostors.map(|own| 1.5 * own.height.max(own.radius)).fold(0.0, f32::max);
        let (mut busy, mut trees) =
            (self.tiles.values().filter(|own| own.task.is_some()).count(), 0);
        for &key in &self.order {
            let Some(tile) = self.tiles.get_mut(&key) else { continue };
            // Stand-ins are no props, so only the ground under them counts.
            let step = if key.level == 0 { 0.0 } else { ForestTile::side(key.level) / 64.0 };
            tile.is_current &= !stage.edits.iter().any(|edit| edit.shows_in(&key.area(), step));
            if tile.task.is_some()
                && stage.may_upload()
                && let Some(stand) = collect(&mut tile.task)
            {
                gone.extend(tile.drawn.take().map(|own| own.0));
                tile.drawn =
                    stand.map(|own| (own.count, own)).map(|(count, own)| (draw(key, own), count));
            }
            let is_wanted = !tile.is_current && (trees < MAX_TREES || tile.drawn.is_some());
            trees += tile.drawn.as_ref().map_or(0, |own| own.1);
            stage.is_refining |= is_wanted || tile.task.is_some();
            if is_wanted && tile.task.is_none() && busy < IN_FLIGHT && stage.has_ground {
                let (forest, make) = (Arc::clone(forest), self.make);
                // The stream reports what went wrong.
                let work = move || stand(&forest.trees(key).ok()?, reach, make);
                (tile.task, tile.is_current) = (Some(stage.spawner.spawn(work)), true);
                busy += 1;
            }
        }
        gone
    }

    /// Chooses the tiles, and gives what drew those that are no longer wanted.
    fn plan(&mut self, stage: &Stage, range: f64) -> Vec<D> {
        let mut old = std::mem::take(&mut self.tiles);
        for (forest, &[x, _, z]) in
            self.forest.iter().flat_map(|forest| stage.eyes.iter().map(move |eye| (forest, eye)))
        {
            for level in 0..FOREST_LEVELS {
                let far = stage.quality.true_trees * f64::from(1 << level);
                let near = if level == 0 { 0.0 } else { HANDOVER * far / 2.0 };
                let ring = [(near - 2.0 * REPLAN).max(0.0), far.min(range) + 2.0 * REPLAN];
                for key in forest.tiles(level, [x, z], ring).into_iter().filter(|_| near < range) {
                    let blank = Tile { drawn: None, task: None, is_current: false };
                    self.tiles.entry(key).or_insert_with(|| old.remove(&key).unwrap_or(blank));
                }
            }
        }
        self.order = self.tiles.keys().copied().collect();
        self.order.sort_by_cached_key(|key| {
            (key.level, stage.distance_to(&key.area()) as u64, key.place)
        });
        self.planned_for.clone_from(&stage.eyes);
        old.into_values().filter_map(|tile| Some(tile.drawn?.0)).collect()
    }
}

/// `reach` is how far a tree of scale 1 reaches from its foot, in metres.
fn stand<M>(trees: &[Tree], reach: f32, make: fn(&[Tree]) -> M) -> Option<Stand<M>> {
    let margin = reach * trees.iter().flat_map(|tree| tree.scale).reduce(f32::max)?;
    let feet = || trees.iter().map(|tree| Vec3::from(tree.foot));
    let bounds = [feet().reduce(Vec3::min)? - margin, feet().reduce(Vec3::max)? + margin];
    Some(Stand { made: make(trees), bounds: bounds.map(Into::into), count: trees.len() })
}
