//! Brings the shown chunks from one revision of the world to the next, all at once.
//!
//! Every mesh is built from one snapshot. After edits a new one is taken, the chunks that differ
//! are built again and handed over hidden, and then they take the old ones' places in one group.
//! Edits that come meanwhile wait for the next round, so a brush that never rests starves nothing.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};
use terrane_base::grid::{Rect, TileKey};
use terrane_base::jobs::lock;

use super::levels::Levels;
use super::tree::{Outbox, State, Tree};
use super::{Change, ChunkId};
use crate::ground::Sampler;
use crate::mesh::{ChunkMesh, Mesher};
use crate::sparse::Snapshots;
use crate::sparse::{Changed, Changes, Subject};
use crate::volume::{LIGHT_REACH, TOP_LEVEL};
use crate::world::World;

/// After this many snapshots in a row have expired, the next may not, or no round would ever end.
const MOST_EXPIRIES: u32 = 2;

/// The chunks that differ between two snapshots.
pub(super) enum Dirty {
    These(FxHashSet<TileKey>),
    All,
}

impl Dirty {
    /// `volumes` is the ground, if the stream shows any.
    fn add(&mut self, edited: &Changes, levels: &Levels, volumes: Option<&Sampler>) {
        let (Self::These(keys), Changes::Known(changes)) = (&mut *self, edited) else {
            return *self = Self::All;
        };
        for changed in changes {
            let (rect, top_level) = match changed.subject {
                Subject::Water(top_level) => (changed.rect, top_level),
                _ if volumes.is_some_and(|own| own.is_buried(changed)) => (changed.rect, TOP_LEVEL),
                // Daylight reaches under the ground from each opening.
                Subject::Volume(_) if volumes.is_some() => {
                    (changed.rect.grown(LIGHT_REACH), TOP_LEVEL)
                }
                _ if volumes.is_some() && changed.top_level.is_some() => {
                    (changed.rect.grown(LIGHT_REACH), TOP_LEVEL)
                }
                _ => continue,
            };
            for level in 0..=top_level.min(levels.top()) {
                keys.extend(TileKey::covering(&rect.grown(Mesher::reach(level)), level));
            }
        }
        for (rect, top_level) in
            changes.iter().filter_map(|changed| Some((changed.rect, changed.top_level?)))
        {
            for level in 0..=levels.top() {
                let reach = Mesher::reach(level);
                // A vertex that is clamped to a border lies between its level's own samples.
                let clamped = |key: &TileKey| {
                    key.rect().grown(reach).shared(&levels.extent) != Some(key.rect().grown(reach))
                };
                let near_border =
                    rect.grown(reach).shared(&levels.extent) != Some(rect.grown(reach));
                if level <= top_level || near_border {
                    keys.extend(
                        TileKey::covering(&rect.grown(reach), level)
                            .filter(|key| level <= top_level || clamped(key)),
                    );
                }
            }
        }
    }

    pub fn contains(&self, key: &TileKey) -> bool {
        match self {
            Self::These(keys) => keys.contains(key),
            Self::All => true,
        }
    }
}

/// What has changed on a chunk, besides its volumes.
#[derive(Clone, Copy, Default)]
pub(super) struct Touched {
    /// Around every sample whose ground has.
    pub ground: Option<Rect>,
    pub water: bool,
}

impl Touched {
    /// With those of `changes` that reach the chunk at `key`.
    fn and(mut self, changes: &[Changed], key: TileKey) -> Self {
        let near = key.rect().grown(Mesher::reach(key.level));
        for (changed, rect) in changes.iter().filter_map(|own| Some((own, own.rect.shared(&near)?)))
        {
            self.water |= matches!(changed.subject, Subject::Water(_));
            if changed.top_level.is_some() {
                self.ground = Some(self.ground.map_or(rect, |own| own.joined(&rect)));
            }
        }
        self
    }
}

/// What new meshes are built from.
pub(super) struct Round {
    pub snapshot: Arc<Snapshots>,
    /// For a dirty chunk: an earlier mesh, and what has changed since.
    pub bases: FxHashMap<TileKey, (ChunkMesh, Touched)>,
}

pub(super) struct Refresh {
    world: World,
    has_volumes: bool,
    pub source: Arc<Mutex<Round>>,
    pub revision: u64,
    previous_revision: u64,
    /// Snapshots in a row that have expired.
    expiries: u32,
    /// Since the snapshot before.
    pub dirty: Dirty,
    /// Whether the shown chunks are still those of the snapshot before.
    pub open: bool,
    /// The dirty chunks that are shown or waiting, each with its successor once that has arrived.
    successors: FxHashMap<TileKey, Option<(Option<ChunkId>, ChunkMesh)>>,
    /// Dirty chunks that were wanted as the round began. It waits for them too, or under constant
    /// edits they would be out of date whenever they arrived. So it does for a few that are overdue.
    pub awaited: FxHashSet<TileKey>,
}

impl Refresh {
    pub fn new(world: &World, has_volumes: bool) -> Self {
        let snapshot = world.edits().snapshot(true);
        Self {
            world: world.clone(),
            has_volumes,
            revision: snapshot.revision,
            previous_revision: snapshot.revision,
            expiries: 0,
            source: Arc::new(Mutex::new(Round { snapshot, bases: FxHashMap::default() })),
            dirty: Dirty::These(FxHashSet::default()),
            open: false,
            successors: FxHashMap::default(),
            awaited: FxHashSet::default(),
        }
    }

    pub fn is_behind(&self) -> bool {
        self.revision != self.world.edits().revision()
    }

    pub fn has_expired(&self) -> bool {
        lock(&self.source).snapshot.has_expired()
    }

    /// Begins a round. One that is open is folded into it.
    pub fn begin(&mut self, tree: &mut Tree, changes: &mut Outbox) {
        self.expiries = if self.has_expired() { self.expiries + 1 } else { 0 };
        let snapshot = self.world.edits().snapshot(self.expiries < MOST_EXPIRIES);
        if !self.open {
            self.dirty = Dirty::These(FxHashSet::default());
        }
        let edited = self.world.edits().changes(self.revision, snapshot.revision);
        let has_volumes = self.has_volumes && self.world.volume_index().may_exist();
        self.dirty.add(&edited, &tree.levels, has_volumes.then(|| self.world.sampler()));
        (self.previous_revision, self.revision, self.open) =
            (self.revision, snapshot.revision, true);
        let (mut earlier, mut bases) =
            (std::mem::take(&mut lock(&self.source).bases), FxHashMap::default());
        changes.extend(
            self.successors
                .drain()
                .filter_map(|(_, staged)| Some(Change::RemoveChunk { chunk: staged?.0? })),
        );
        for (key, node) in tree.nodes.iter_mut().filter(|(key, _)| self.dirty.contains(key)) {
            let earlier = earlier.remove(key).filter(|_| node.stale).map(|(_, touched)| touched);
            if let (Changes::Known(edited), true) = (&edited, earlier.is_some() || !node.stale) {
                bases.insert(
                    *key,
                    (node.mesh.clone(), earlier.unwrap_or_default().and(edited, *key)),
                );
            }
            node.stale = true;
            // A hidden parent is built again only when its children come to merge.
            if node.state != State::Split {
                self.successors.insert(*key, None);
            }
        }
        *lock(&self.source) = Round { snapshot, bases };
    }

    /// Whether a mesh that was built at `revision` is right for the newest snapshot.
    pub fn is_valid(&self, key: &TileKey, revision: u64) -> bool {
        revision == self.revision
            || (revision == self.previous_revision && !self.dirty.contains(key))
    }

    /// Whether a mesh for the newest snapshot would not yet fit the shown ones.
    pub fn holds_back(&self, key: &TileKey) -> bool {
        self.open && self.dirty.contains(key) && !self.wants(key)
    }

    pub fn wants(&self, key: &TileKey) -> bool {
        matches!(self.successors.get(key), Some(None))
    }

    /// The chunks whose successors have not arrived. Those that have left the tree are forgotten.
    pub fn missing(&mut self, tree: &Tree, changes: &mut Outbox) -> impl Iterator<Item = TileKey> {
        let gone = self.successors.extract_if(|key, _| !tree.nodes.contains_key(key));
        changes
            .extend(gone.filter_map(|(_, staged)| Some(Change::RemoveChunk { chunk: staged?.0? })));
        self.successors.iter().filter(|(_, staged)| staged.is_none()).map(|(key, _)| *key)
    }

    /// Hands over a successor that it `wants`, hidden.
    pub fn stage(&mut self, mesh: ChunkMesh, tree: &mut Tree, changes: &mut Outbox) {
        self.successors.insert(mesh.key(), Some((tree.announce_successor(&mesh, changes), mesh)));
    }

    /// Swaps in every successor. None may be `missing`.
    pub fn commit(&mut self, tree: &mut Tree, changes: &mut Outbox) {
        for (id, mesh) in self.successors.drain().filter_map(|(_, staged)| staged) {
            tree.replace(id, mesh, changes);
        }
        lock(&self.source).bases.clear();
        self.open = false;
    }
}
