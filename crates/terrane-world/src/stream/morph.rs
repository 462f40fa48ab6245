//! Morph factors, one for each corner of each level's grid, shared by the chunks that meet there.
//!
//! The tree pins a corner to 1 where it touches a coarser chunk and to 0 where it touches a finer
//! one, which keeps every seam shut. A free corner reaches 0 as a chunk beside it comes to split,
//! and 1 as a parent beside it comes to merge, so neither is seen to happen.

use terrane_base::grid::TileKey;

use super::tree::{Outbox, State, Tree};

/// The most that a free corner moves in one update. It hides the arrival of late chunks.
const EASING: f32 = 0.1;
/// Factors are multiples of the inverse of this, so that far chunks seldom need a change.
const STEPS: f64 = 128.0;
/// Chunks per step.
const STEP_CHUNKS: usize = 32;

#[derive(Default)]
pub(super) struct Morpher {
    unvisited: Vec<TileKey>,
    /// The revisions of the observers and the tree at which the last sweep began, if it moved nothing.
    at_rest_for: Option<[u64; 2]>,
    sweeping: bool,
}

impl Morpher {
    /// Moves some corners, and says whether that finished a sweep over all of them.
    /// With `snap`, they go straight to their places.
    pub fn step(
        &mut self,
        tree: &mut Tree,
        observers_revision: u64,
        snap: bool,
        changes: &mut Outbox,
    ) -> bool {
        if !self.sweeping {
            let revisions = Some([observers_revision, tree.revision]);
            if !tree.morphing || (self.at_rest_for == revisions && !snap) {
                return true;
            }
            (self.sweeping, self.at_rest_for) = (true, revisions);
            let shown = tree.nodes.iter().filter(|(_, node)| node.state == State::Shown);
            self.unvisited
                .extend(shown.map(|(&key, _)| key).filter(|key| key.level < tree.levels.top()));
        }
        for _ in 0..STEP_CHUNKS {
            let Some(key) = self.unvisited.pop() else { break };
            let Some(node) = tree.nodes.get(&key).filter(|node| node.state == State::Shown) else {
                continue;
            };
            // Away from a border, all but its south-east corner are another's to move.
            let others = if tree.levels.has_ground(key.offset(-1, -1)) { 3 } else { 0 };
            for (corner, factor) in key.block().into_iter().zip(node.morph).skip(others) {
                let Some(target) = target(tree, corner, key) else { continue };
                if target != factor {
                    let eased = target.clamp(factor - EASING, factor + EASING);
                    tree.set_corner(corner, if snap { target } else { eased });
                    self.at_rest_for = None;
                }
            }
        }
        tree.send_morphs(changes);
        self.sweeping = !self.unvisited.is_empty();
        !self.sweeping
    }

    /// Makes the next step begin a whole sweep.
    pub fn restart(&mut self) {
        *self = Self::default();
    }
}

/// Where the north-west corner of `corner` should be. `None` if it is pinned, or if another of
/// the chunks around it than `visitor` is the one to move it.
fn target(tree: &Tree, corner: TileKey, visitor: TileKey) -> Option<f32> {
    let (mut to_split, mut to_merge, mut parent) = (f64::INFINITY, f64::INFINITY, None);
    let (split_at, parent_splits_at) =
        (tree.levels.split_distance(corner.level), tree.levels.split_distance(corner.level + 1));
    for key in corner.offset(-1, -1).block().into_iter().filter(|&key| tree.levels.has_ground(key))
    {
        if parent.is_none() && key != visitor {
            return None;
        }
        let node = tree.nodes.get(&key).filter(|node| node.state == State::Shown)?;
        // The finest level never splits, and is at rest within half its parent's distance.
        to_split = to_split.min(
            node.lod_distance - if key.level == 0 { parent_splits_at / 2.0 } else { split_at },
        );
        if parent.replace(key.parent()) != Some(key.parent()) {
            to_merge = to_merge.min(parent_splits_at - tree.nodes[&key.parent()].lod_distance);
        }
    }
    let share = if to_split <= 0.0 {
        0.0
    } else if to_merge <= 0.0 {
        1.0
    } else {
        to_split / (to_split + to_merge)
    };
    Some((f64::from((share * STEPS + 0.5) as u8) / STEPS) as f32)
}
