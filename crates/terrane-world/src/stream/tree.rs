//! The quadtree that the host has. Each operation is one atomic group of changes that leaves the
//! surface whole, and chunks that touch, even at a corner, at most one level apart.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use terrane_base::grid::{Area, TileKey};

use super::levels::Levels;
use super::observer::Observers;
use super::volumes::ShownVolumes;
use super::{Change, ChunkId, ShownChunk, StreamSettings};
use crate::mesh::{Block, Borders, ChunkMesh, Stitch};
use crate::volume::TOP_LEVEL;

pub(super) type Outbox = VecDeque<Change>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Hidden until its siblings have arrived.
    Waiting,
    Shown,
    /// Hidden behind its children, and kept so that they can merge at once.
    Split,
}

pub(super) struct Node {
    id: ChunkId,
    pub mesh: ChunkMesh,
    /// Those of its mesh, at hand for the walk over all nodes in every update.
    pub bounds: (Area, [f32; 2]),
    pub state: State,
    /// From the nearest observer, when last planned.
    pub distance: f64,
    /// What is compared with its level's distance. It is `distance`, unless screen error decides.
    pub lod_distance: f64,
    /// Empty unless screen error decides.
    pub blocks: Box<[Block]>,
    /// Whether edits have changed its ground since its mesh was built.
    pub stale: bool,
    /// Whether the last plan wanted it split.
    pub wants_split: bool,
    /// Whether it is to split or merge as soon as there is time.
    is_due: bool,
    /// Children that are waiting.
    pub waiting: u8,
    /// Split nodes one level finer that it anchors. It cannot merge while there are any.
    holds: u8,
    stitch: Stitch,
    volumes: ShownVolumes,
    pub morph: [f32; 4],
}

pub(super) struct Tree {
    pub levels: Levels,
    pub nodes: FxHashMap<TileKey, Node>,
    pub roots: FxHashSet<TileKey>,
    pub morphing: bool,
    /// Whether the host takes new water for a chunk that it has.
    updates_water: bool,
    /// That of the last volume.
    volume_id: u64,
    /// Rises with every change of shape.
    pub revision: u64,
    shown_count: usize,
    /// Nodes that were due, oldest first. A later plan may have changed its mind.
    due: VecDeque<TileKey>,
    /// Shown nodes whose morph factors the host has not been told.
    morphed: Vec<TileKey>,
}

impl Tree {
    pub fn new(levels: Levels, settings: &StreamSettings) -> Self {
        // Room for a usual view, so that no frame pays for growing it.
        let nodes = FxHashMap::with_capacity_and_hasher(768, Default::default());
        Self {
            levels,
            nodes,
            roots: Default::default(),
            morphing: settings.morph,
            updates_water: settings.water_updates,
            volume_id: 0,
            revision: 0,
            shown_count: 0,
            due: VecDeque::new(),
            morphed: Vec::new(),
        }
    }

    pub fn state(&self, key: TileKey) -> Option<State> {
        self.nodes.get(&key).map(|node| node.state)
    }

    /// The children that have ground.
    pub fn children(&self, key: TileKey) -> impl Iterator<Item = TileKey> + use<> {
        self.with_ground(key.children())
    }

    /// The nodes that must be split before `key` can be: its parent, and the three others of that
    /// level that it touches.
    pub fn anchors(&self, key: TileKey) -> impl Iterator<Item = TileKey> + use<> {
        let below_top = key.level < self.levels.top();
        self.with_ground(key.offset(-1, -1).parent().block()).filter(move |_| below_top)
    }

    fn with_ground(&self, keys: [TileKey; 4]) -> impl Iterator<Item = TileKey> + use<> {
        keys.map(|key| self.levels.has_ground(key).then_some(key)).into_iter().flatten()
    }

    /// Whether a mesh for `key` has a place in the tree now.
    pub fn accepts(&self, key: TileKey) -> bool {
        let parent_ready = || {
            self.nodes.get(&key.parent()).is_some_and(|p| p.state == State::Shown && p.wants_split)
        };
        !self.nodes.contains_key(&key) && (key.level == self.levels.top() || parent_ready())
    }

    /// Hands a mesh to the host, hidden, under a new id.
    pub fn announce(&mut self, mesh: &ChunkMesh, changes: &mut Outbox) -> ChunkId {
        self.revision += 1;
        changes.push_back(Change::AddChunk { chunk: ChunkId(self.revision), mesh: mesh.compact() });
        ChunkId(self.revision)
    }

    /// The same for a mesh that is to replace a node's; `None` if the host can keep the chunk that it has.
    pub fn announce_successor(
        &mut self,
        mesh: &ChunkMesh,
        changes: &mut Outbox,
    ) -> Option<ChunkId> {
        let is_alike = |Node { mesh: old, .. }: &Node| {
            mesh.has_ground_of(old) && (self.updates_water || mesh.has_water_of(old))
        };
        (!self.nodes.get(&mesh.key()).is_some_and(is_alike)).then(|| self.announce(mesh, changes))
    }

    /// Gives a node such a mesh in place of its stale one.
    pub fn replace(&mut self, id: Option<ChunkId>, mesh: ChunkMesh, changes: &mut Outbox) {
        self.revision += 1;
        let (key, blocks) = (mesh.key(), self.levels.blocks_of(&mesh));
        let node = self.node(key);
        if let Some(id) = id {
            if node.state == State::Shown {
                node.volumes.hide(changes);
                changes.push_back(Change::HideChunk { chunk: node.id });
                changes.push_back(Change::ShowChunk {
                    chunk: id,
                    indices: mesh.indices(node.stitch),
                    morph: node.morph,
                });
            }
            changes.push_back(Change::RemoveChunk { chunk: std::mem::replace(&mut node.id, id) });
        } else if !mesh.has_water_of(&node.mesh) {
            changes.push_back(Change::UpdateWater { chunk: node.id, mesh: mesh.compact() });
        }
        node.bounds = (mesh.area(), mesh.height_range());
        (node.mesh, node.blocks, node.stale) = (mesh, blocks, false);
        if node.mesh.volumes().is_empty() {
            node.volumes.hide(changes);
        }
        self.show_volumes(key, changes);
    }

    /// Brings the host's volumes for a node up to date, if that is shown.
    fn show_volumes(&mut self, key: TileKey, changes: &mut Outbox) {
        if self
            .nodes
            .get(&key)
            .is_some_and(|own| own.state == State::Shown && !own.mesh.volumes().is_empty())
        {
            let coarser = Borders::of(|[east, south]| self.is_coarser(key.offset(east, south)));
            let Self { nodes, volume_id, .. } = self;
            nodes.entry(key).and_modify(|Node { id, mesh, volumes, .. }| {
                volumes.show((*id, mesh), coarser, volume_id, changes)
            });
        }
    }

    /// Whether `key` could merge, but for its own mesh being stale.
    pub fn waits_to_merge(&self, key: TileKey) -> bool {
        self.nodes.get(&key).is_some_and(|node| node.holds == 0 && node.stale)
    }

    /// Hands over a mesh that the tree accepts. A root is shown at once.
    pub fn add(&mut self, mesh: ChunkMesh, observers: &Observers, changes: &mut Outbox) {
        let (key, id) = (mesh.key(), self.announce(&mesh, changes));
        let mut node = Node {
            id,
            blocks: self.levels.blocks_of(&mesh),
            bounds: (mesh.area(), mesh.height_range()),
            mesh,
            state: State::Waiting,
            distance: 0.0,
            lod_distance: 0.0,
            stale: false,
            wants_split: false,
            is_due: false,
            waiting: 0,
            holds: 0,
            stitch: Stitch::default(),
            volumes: ShownVolumes::default(),
            morph: [0.0; 4],
        };
        [node.distance, node.lod_distance] = self.levels.distances(&node, observers);
        self.nodes.insert(key, node);
        if key.level == self.levels.top() {
            self.roots.insert(key);
            self.show(key, 0.0, changes);
        } else {
            self.node(key.parent()).waiting += 1;
        }
    }

    /// Whether a shown node's children have all arrived and its anchors are split, or a split
    /// node can merge without unbalancing the tree.
    fn can_swap(&self, key: TileKey) -> bool {
        self.nodes.get(&key).is_some_and(|node| match node.state {
            State::Waiting => false,
            State::Shown => {
                usize::from(node.waiting) == self.children(key).count()
                    && self.anchors(key).all(|anchor| self.state(anchor) == Some(State::Split))
            }
            State::Split => node.holds == 0 && !node.stale,
        })
    }

    /// Says whether a node should change places with its children, and returns whether it will.
    pub fn want_swap(&mut self, key: TileKey, is_wanted: bool) -> bool {
        let is_due = is_wanted && self.can_swap(key);
        if let Some(node) = self.nodes.get_mut(&key)
            && !std::mem::replace(&mut node.is_due, is_due)
            && is_due
        {
            self.due.push_back(key);
        }
        is_due
    }

    pub fn has_swaps(&self) -> bool {
        !self.due.is_empty()
    }

    /// Splits or merges one node that is due, and says whether there was one. Meshes that it frees
    /// go to `retire`.
    pub fn swap(&mut self, changes: &mut Outbox, retire: &mut impl FnMut(ChunkMesh)) -> bool {
        while let Some(key) = self.due.pop_front() {
            let node = self.nodes.get_mut(&key);
            if node.is_some_and(|node| std::mem::take(&mut node.is_due)) && self.can_swap(key) {
                match self.state(key) {
                    Some(State::Split) => self.merge(key, changes, retire),
                    _ => self.split(key, changes),
                }
                return true;
            }
        }
        false
    }

    fn split(&mut self, key: TileKey, changes: &mut Outbox) {
        self.anchors(key).for_each(|anchor| self.node(anchor).holds += 1);
        self.hide(key, State::Split, changes);
        self.node(key).waiting = 0;
        self.children(key).for_each(|child| self.node(child).state = State::Shown);
        self.children(key).for_each(|child| self.show(child, 1.0, changes));
        self.restitch_around(key, changes);
        key.block().into_iter().for_each(|corner| self.set_corner(corner, 0.0));
        self.send_morphs(changes);
    }

    fn merge(&mut self, key: TileKey, changes: &mut Outbox, retire: &mut impl FnMut(ChunkMesh)) {
        self.children(key).for_each(|child| self.remove(child, changes, retire));
        self.anchors(key).for_each(|anchor| self.node(anchor).holds -= 1);
        self.show(key, 0.0, changes);
        self.restitch_around(key, changes);
        let first = key.children()[0];
        (0..9).for_each(|at| self.set_corner(first.offset(at % 3, at / 3), 1.0));
        self.send_morphs(changes);
    }

    /// Takes back the waiting children of a shown node.
    pub fn dismiss_waiting(
        &mut self,
        key: TileKey,
        changes: &mut Outbox,
        retire: &mut impl FnMut(ChunkMesh),
    ) {
        if std::mem::take(&mut self.node(key).waiting) > 0 {
            key.children().into_iter().for_each(|child| self.remove(child, changes, retire));
        }
    }

    /// Takes back a node that is not split, if it is there.
    pub fn remove(
        &mut self,
        key: TileKey,
        changes: &mut Outbox,
        retire: &mut impl FnMut(ChunkMesh),
    ) {
        if self.state(key) == Some(State::Shown) {
            self.dismiss_waiting(key, changes, retire);
            self.hide(key, State::Waiting, changes);
        }
        if let Some(node) = self.nodes.remove(&key) {
            self.revision += 1;
            self.roots.remove(&key);
            changes.push_back(Change::RemoveChunk { chunk: node.id });
            if !node.stale {
                retire(node.mesh);
            }
        }
    }

    pub fn node(&mut self, key: TileKey) -> &mut Node {
        self.nodes.get_mut(&key).expect("the caller has seen this node")
    }

    fn show(&mut self, key: TileKey, factor: f32, changes: &mut Outbox) {
        let (stitch, morph) = (self.stitch_for(key), [if self.morphing { factor } else { 0.0 }; 4]);
        let node = self.node(key);
        (node.state, node.stitch, node.morph) = (State::Shown, stitch, morph);
        changes.push_back(Change::ShowChunk {
            chunk: node.id,
            indices: node.mesh.indices(stitch),
            morph,
        });
        self.show_volumes(key, changes);
        self.shown_count += 1;
        self.revision += 1;
    }

    fn hide(&mut self, key: TileKey, state: State, changes: &mut Outbox) {
        let node = self.node(key);
        node.state = state;
        node.volumes.hide(changes);
        changes.push_back(Change::HideChunk { chunk: node.id });
        self.shown_count -= 1;
    }

    /// Whether the ground of `key` is drawn, if at all, by a coarser chunk.
    pub fn is_coarser(&self, key: TileKey) -> bool {
        matches!(self.state(key), None | Some(State::Waiting))
            && key.level < self.levels.top()
            && self.levels.has_ground(key)
    }

    fn stitch_for(&self, key: TileKey) -> Stitch {
        Stitch::from_edges(
            Stitch::EDGES.map(|[east, south]| self.is_coarser(key.offset(east, south))),
        )
    }

    /// Updates the chunks that border the children of `key`.
    fn restitch_around(&mut self, key: TileKey, changes: &mut Outbox) {
        let first = key.children()[0];
        for [east, south] in [[0, -1], [1, -1], [2, 0], [2, 1], [0, 2], [1, 2], [-1, 0], [-1, 1]] {
            let neighbour = first.offset(east, south);
            if self.state(neighbour) == Some(State::Shown) {
                let stitch = self.stitch_for(neighbour);
                let node = self.node(neighbour);
                if std::mem::replace(&mut node.stitch, stitch) != stitch {
                    changes.push_back(Change::Restitch {
                        chunk: node.id,
                        indices: node.mesh.indices(stitch),
                    });
                }
            }
        }
        // Volumes also depend on what touches their corners.
        if first.level <= TOP_LEVEL {
            let ring = (0..16)
                .map(|at| [at % 4 - 1, at / 4 - 1])
                .filter(|own| own.contains(&-1) || own.contains(&2));
            ring.for_each(|[east, south]| self.show_volumes(first.offset(east, south), changes));
        }
    }

    /// Sets the morph factor at the north-west corner of `corner`, in every shown chunk of that
    /// level that has it. Follow with `send_morphs`.
    pub fn set_corner(&mut self, corner: TileKey, factor: f32) {
        if !self.morphing {
            return;
        }
        for (place, key) in corner.offset(-1, -1).block().into_iter().enumerate() {
            if let Some(node) = self.nodes.get_mut(&key).filter(|node| node.state == State::Shown)
                && std::mem::replace(&mut node.morph[3 - place], factor) != factor
            {
                self.morphed.push(key);
            }
        }
    }

    pub fn send_morphs(&mut self, changes: &mut Outbox) {
        self.morphed.sort_unstable();
        self.morphed.dedup();
        for key in self.morphed.drain(..) {
            let node = &self.nodes[&key];
            changes.push_back(Change::Morph { chunk: node.id, morph: node.morph });
        }
    }

    pub fn shown_at(&self, cell: [i64; 2]) -> Option<(TileKey, &Node)> {
        (0..=self.levels.top()).find_map(|level| {
            let key = TileKey::containing(cell, level);
            self.nodes.get(&key).filter(|node| node.state == State::Shown).map(|node| (key, node))
        })
    }

    pub fn shown_count(&self) -> usize {
        self.shown_count
    }

    pub fn shown(&self) -> Vec<ShownChunk> {
        let shown = self.nodes.values().filter(|node| node.state == State::Shown);
        let mut chunks: Vec<_> = shown
            .map(|node| ShownChunk {
                chunk: node.id,
                mesh: node.mesh.compact(),
                stitch: node.stitch,
                volumes: node.volumes.meshes(),
                morph: node.morph,
            })
            .collect();
        chunks.sort_unstable_by_key(|chunk| chunk.mesh.key());
        chunks
    }
}
