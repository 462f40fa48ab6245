//! The project's scenes as nodes, for props and structures.

use std::collections::VecDeque;

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::origin::Origin;

#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub position: [f64; 3],
    pub basis: Basis,
}

impl Placement {
    pub fn new(position: [f64; 3], [x, y, z, w]: [f32; 4], scale: [f32; 3]) -> Self {
        let turn = Basis::from_quaternion(Quaternion::new(x, y, z, w).normalized());
        Self { position, basis: turn * Basis::from_scale(Vector3::from_array(scale)) }
    }

    fn transform(self, origin: Origin) -> Transform3D {
        Transform3D::new(self.basis, origin.to_local(self.position))
    }
}

struct Entry {
    scene: Gd<PackedScene>,
    placement: Placement,
    /// A batch and its successor both hold a prop for a moment, which keeps its node.
    holders: usize,
    node: Option<Gd<Node3D>>,
}

impl Entry {
    fn place(&mut self, origin: Origin) {
        if let Some(node) = self.node.as_mut().filter(|own| own.is_instance_valid()) {
            node.set_transform(self.placement.transform(origin));
        }
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.node
            .take()
            .filter(Gd::is_instance_valid)
            .into_iter()
            .for_each(|mut own| own.queue_free());
    }
}

/// A node that is wanted. Its scripts may call the terrain, so it is made outside the view's update.
pub struct Order {
    id: String,
    scene: Gd<PackedScene>,
    transform: Transform3D,
}

impl Order {
    /// `None` if the scene's root is no `Node3D`, which is logged.
    pub fn make(&self) -> Option<Gd<Node3D>> {
        let refuse = |own: Gd<Node>| {
            crate::report::log(format!(
                "the root of the scene `{}` must be a Node3D",
                self.scene.get_path()
            ));
            own.free();
        };
        let mut node = self.scene.instantiate()?.try_cast::<Node3D>().map_err(refuse).ok()?;
        node.set_as_top_level(true);
        node.set_transform(self.transform);
        node.set_meta("terrane_id", &self.id.to_variant());
        Some(node)
    }
}

#[derive(Default)]
pub struct Scenes {
    origin: Origin,
    entries: FxHashMap<String, Entry>,
    unmade: VecDeque<String>,
}

impl Scenes {
    pub fn hold(&mut self, id: String, scene: Gd<PackedScene>, placement: Placement) {
        let entry = self.entries.entry(id).or_insert_with_key(|id| {
            self.unmade.push_back(id.clone());
            Entry { scene, placement, holders: 0, node: None }
        });
        entry.holders += 1;
        if std::mem::replace(&mut entry.placement, placement) != placement {
            entry.place(self.origin);
        }
    }

    pub fn release(&mut self, id: &str) {
        let left = self.entries.get_mut(id).map(|own| {
            own.holders -= 1;
            own.holders
        });
        if left == Some(0) {
            self.entries.remove(id);
        }
    }

    pub fn set_origin(&mut self, origin: Origin) {
        let before = std::mem::replace(&mut self.origin, origin);
        for Entry { node, placement, .. } in self.entries.values_mut() {
            let Some(node) = node.as_mut().filter(|own| own.is_instance_valid()) else { continue };
            // The game may have moved it.
            let stray = node.get_position() - before.to_local(placement.position);
            node.set_position(origin.to_local(placement.position) + stray);
        }
    }

    /// Takes the nodes that it would otherwise make again, so that their scripts keep their state.
    pub fn take_over(&mut self, old: &mut Self) {
        for (id, entry) in &mut self.entries {
            let same = old.entries.get_mut(id);
            let same =
                same.filter(|own| own.scene == entry.scene && own.placement == entry.placement);
            entry.node = same.and_then(|own| own.node.take());
        }
    }

    pub fn is_complete(&self) -> bool {
        self.unmade.is_empty()
    }

    pub fn next_order(&mut self) -> Option<Order> {
        std::iter::from_fn(|| self.unmade.pop_front()).find_map(|id| {
            let own = self.entries.get(&id).filter(|own| own.node.is_none())?;
            Some(Order {
                id,
                scene: own.scene.clone(),
                transform: own.placement.transform(self.origin),
            })
        })
    }

    /// Takes the node of an order, and gives it back if that is no longer wanted.
    pub fn fill(&mut self, order: &Order, node: Gd<Node3D>) -> Option<Gd<Node3D>> {
        match self.entries.get_mut(&order.id) {
            Some(entry) => entry.node.replace(node),
            None => Some(node),
        }
    }
}
