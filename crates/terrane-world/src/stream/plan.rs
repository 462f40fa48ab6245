//! Decides what to split, merge and build. A plan is one walk over the tree, in short steps, and
//! may span several updates.

use rustc_hash::FxHashMap;
use terrane_base::grid::TileKey;

use super::levels::HYSTERESIS;
use super::loader::Loader;
use super::observer::Observers;
use super::tree::{Outbox, State, Tree};

/// Nodes per step. A step takes a few microseconds.
const STEP_NODES: usize = 16;

#[derive(Default)]
pub(super) struct Planner {
    number: u64,
    /// The revisions of the observers and of the tree when the plan under way began.
    began_at: Option<[u64; 2]>,
    /// The revision of the observers for which the last plan found nothing to do.
    settled_for: Option<u64>,
    next_observer: usize,
    unvisited: Vec<TileKey>,
    /// Missing meshes, each with the distance that ranks it.
    requests: Vec<(TileKey, f64)>,
    /// Nodes that a finer neighbour needs split, each with the last plan that said so, and the distance of the
    /// nearest ground that waits for it.
    needed: FxHashMap<TileKey, (u64, f64)>,
    /// Whether some node is not yet as it should be.
    unfinished: bool,
}

/// All that a plan reads and changes.
pub(super) struct Scene<'a> {
    pub observers: &'a Observers,
    pub tree: &'a mut Tree,
    pub loader: &'a mut Loader,
    pub changes: &'a mut Outbox,
}

impl Planner {
    /// With no observers yet, there is nothing to plan.
    pub fn new() -> Self {
        Self { settled_for: Some(0), ..Self::default() }
    }

    pub fn is_settled(&self, observers: &Observers) -> bool {
        self.settled_for == Some(observers.revision)
    }

    /// Makes it plan again, though no observer has moved.
    pub fn unsettle(&mut self) {
        (self.settled_for, self.unfinished) = (None, true);
    }

    /// Does a little of the plan, and says whether that finished it.
    pub fn step(&mut self, scene: &mut Scene) -> bool {
        let revisions = |scene: &Scene| [scene.observers.revision, scene.tree.revision];
        if self.began_at.is_none() {
            self.began_at = Some(revisions(scene));
            (self.number, self.next_observer, self.unfinished) = (self.number + 1, 0, false);
            self.unvisited.extend(&scene.tree.roots);
        }
        if let Some(observer) = scene.observers.get(self.next_observer) {
            self.next_observer += 1;
            let roots = scene.tree.levels.roots_around(observer.on_map());
            self.requests.extend(roots.filter(|(key, _)| !scene.tree.roots.contains(key)));
            return false;
        }
        // Anything that the host must act on ends the step, so that its time is seen.
        for _ in 0..STEP_NODES {
            let Some(key) = self.unvisited.pop() else { break };
            self.visit(key, scene);
            if !scene.changes.is_empty() {
                break;
            }
        }
        if !self.unvisited.is_empty() {
            return false;
        }
        if self.began_at.take() == Some(revisions(scene))
            && !self.unfinished
            && !scene.loader.refresh.open
            && self.requests.is_empty()
        {
            self.settled_for = Some(scene.observers.revision);
        }
        self.needed.retain(|_, (plan, _)| *plan == self.number);
        scene.loader.order(&mut self.requests, scene.tree, scene.changes);
        true
    }

    fn visit(&mut self, key: TileKey, scene: &mut Scene) {
        let Scene { observers, tree, loader, changes } = scene;
        let retire = &mut |mesh| loader.retire(mesh);
        let split_distance = tree.levels.split_distance(key.level);
        let Some(node) = tree.nodes.get_mut(&key) else { return };
        [node.distance, node.lod_distance] = tree.levels.distances(node, observers);
        let (distance, lod_distance, state) = (node.distance, node.lod_distance, node.state);
        // The neighbour that needs it may be visited before or after it.
        let needed_at = self.needed.get(&key).map(|&(_, distance)| distance);
        let (needed, distance) =
            (needed_at.is_some(), needed_at.map_or(distance, |own| own.min(distance)));
        let in_range = self.is_in_range(key, tree, observers);
        let may_stay_split = needed || (in_range && lod_distance < split_distance * HYSTERESIS);
        let wants_split = needed || (in_range && lod_distance < split_distance);
        tree.node(key).wants_split = wants_split;
        let is_due =
            tree.want_swap(key, if state == State::Split { !may_stay_split } else { wants_split });
        self.unfinished |= needed || is_due;
        if is_due {
            return;
        }

        if state == State::Split {
            if !may_stay_split && tree.waits_to_merge(key) {
                self.requests.push((key, distance));
            }
            self.unvisited.extend(tree.children(key));
        } else if wants_split {
            self.unfinished = true;
            let missing = tree.children(key).filter(|child| !tree.nodes.contains_key(child));
            self.requests.extend(missing.map(|child| (child, distance)));
            for anchor in tree.anchors(key).filter(|&anchor| anchor != key.parent()) {
                self.need_split(anchor, distance, tree);
            }
        } else if !in_range && key.level == tree.levels.top() {
            tree.remove(key, changes, retire);
        } else if !may_stay_split {
            tree.dismiss_waiting(key, changes, retire);
        }
    }

    /// Out of range, even a near chunk is not split: its root is on its way out.
    fn is_in_range(&self, key: TileKey, tree: &Tree, observers: &Observers) -> bool {
        let root = TileKey::containing(key.rect().min, tree.levels.top());
        let reach = tree.levels.view_range * HYSTERESIS;
        let near_enough = tree.nodes[&key].distance <= reach.min(f64::MAX);
        near_enough || observers.distance_on_map(&tree.levels.area(root)) <= reach.min(f64::MAX)
    }

    /// Has `key` split, and loaded first if need be, so that a finer neighbour can split.
    fn need_split(&mut self, mut key: TileKey, distance: f64, tree: &Tree) {
        loop {
            let (plan, nearest) = self.needed.entry(key).or_insert((self.number, distance));
            (*plan, *nearest) =
                (self.number, if *plan == self.number { nearest.min(distance) } else { distance });
            if key.level == tree.levels.top() {
                break;
            }
            key = key.parent();
        }
        if !tree.roots.contains(&key) {
            self.requests.push((key, distance));
        }
    }
}
