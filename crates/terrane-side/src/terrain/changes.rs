//! Tells each consumer what has changed since it last asked.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use terrane_base::grid::bits::BIT_SIDE;

use crate::fragments::Fragment;
use crate::ground::Ground;
use crate::types::{FragmentId, Pose};

/// Pixels along each side of a tile.
pub const TILE_SIDE: u32 = BIT_SIDE as u32;

/// A square of the map that has a mesh and an outline of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileId {
    /// From the left.
    pub column: u32,
    /// From the top.
    pub row: u32,
}

/// Something for the host to bring up to date.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// The cursor has moved to another terrain, or this one was restored or rescaled: drop
    /// everything. The changes that follow describe all of it.
    Reset,
    /// A tile is new, has changed, or is now empty.
    #[non_exhaustive]
    Tile {
        /// Which.
        tile: TileId,
        /// Its part of the texture may differ.
        pixels: bool,
        /// Its mesh differs.
        mesh: bool,
        /// Its outline may differ.
        outline: bool,
    },
    /// A fragment has come loose.
    #[non_exhaustive]
    AddFragment {
        /// Which.
        fragment: FragmentId,
    },
    /// A fragment's texture, mesh, convex parts and mass may differ.
    #[non_exhaustive]
    ReshapeFragment {
        /// Which.
        fragment: FragmentId,
    },
    /// A fragment has a new pose.
    #[non_exhaustive]
    MoveFragment {
        /// Which.
        fragment: FragmentId,
        /// Where it is now.
        pose: Pose,
    },
    /// A fragment was merged, discarded or carved away.
    #[non_exhaustive]
    RemoveFragment {
        /// Which.
        fragment: FragmentId,
    },
}

/// Tells terrains apart, clones too.
pub(crate) struct Identity(u64);

impl Identity {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::new()
    }
}

/// What one consumer has seen. The default has seen nothing.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    terrain: Option<u64>,
    revision: u64,
    fragments: BTreeMap<FragmentId, (u64, Pose)>,
}

impl Cursor {
    /// Lists what has changed since it was last advanced.
    pub(crate) fn advance(
        &mut self,
        identity: &Identity,
        ground: &Ground,
        fragments: &BTreeMap<FragmentId, Fragment>,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        if self.terrain.is_some_and(|terrain| terrain != identity.0) {
            *self = Self::default();
            changes.push(Change::Reset);
        }
        self.terrain = Some(identity.0);
        let seen = std::mem::replace(&mut self.revision, ground.revision);
        let tiles = ground.tree.changed_since(seen).into_iter();
        changes.extend(tiles.filter(|&index| seen > 0 || ground.tile(index).is_some()).map(
            |index| {
                let ([column, row], revisions) = (ground.coords(index), ground.revisions[index]);
                let [pixels, mesh, outline] =
                    [revisions.pixels, revisions.mesh, revisions.outline].map(|at| at > seen);
                Change::Tile { tile: TileId { column, row }, pixels, mesh, outline }
            },
        ));
        for (&id, fragment) in fragments {
            match self.fragments.insert(id, (fragment.ground.revision, fragment.pose)) {
                None => changes.push(Change::AddFragment { fragment: id }),
                Some((revision, pose)) => {
                    changes.extend(
                        (revision != fragment.ground.revision)
                            .then_some(Change::ReshapeFragment { fragment: id }),
                    );
                    changes.extend(
                        (pose != fragment.pose)
                            .then_some(Change::MoveFragment { fragment: id, pose: fragment.pose }),
                    );
                }
            }
        }
        // Last, so that a new fragment can take on the motion of a parent that is gone.
        self.fragments.retain(|&id, _| {
            let lives = fragments.contains_key(&id);
            changes.extend((!lives).then_some(Change::RemoveFragment { fragment: id }));
            lives
        });
        changes
    }
}
