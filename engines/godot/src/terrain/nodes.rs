//! Finds the cameras, bodies and suns that share the terrain's 3D world.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::light_3d::Param;
use godot::classes::{Camera3D, CharacterBody3D, DirectionalLight3D, EditorInterface, RigidBody3D};
use godot::prelude::*;

use super::is_editor;

/// Nodes in these groups have ground drawn around them, and solid around them.
const CAMERAS: &str = "terrane_camera";
const BODIES: &str = "terrane_body";

pub struct Nodes {
    terrain: Gd<Node3D>,
    /// The bodies and directional lights that have entered the tree.
    found: Rc<RefCell<BTreeSet<InstanceId>>>,
    watcher: (Gd<SceneTree>, Callable),
}

fn is_of_interest(node: &Gd<Node>) -> bool {
    ["CharacterBody3D", "RigidBody3D", "DirectionalLight3D"]
        .into_iter()
        .any(|class| node.is_class(class))
}

impl Nodes {
    /// The terrain is in the tree.
    pub fn new(terrain: Gd<Node3D>) -> Self {
        let (mut tree, found) = (terrain.get_tree(), Rc::<RefCell<BTreeSet<_>>>::default());
        let all = tree
            .get_root()
            .map(|own| own.find_children_ex("*").type_("Node3D").owned(false).done());
        let known = all.iter().flat_map(Array::iter_shared).filter(is_of_interest);
        found.borrow_mut().extend(known.map(|own| own.instance_id()));
        let list = Rc::clone(&found);
        let watcher = Callable::from_fn("terrane_node_added", move |arguments| {
            let node = arguments.first().and_then(|own| own.try_to::<Gd<Node>>().ok());
            list.borrow_mut().extend(node.filter(is_of_interest).map(|own| own.instance_id()));
        });
        tree.connect("node_added", &watcher);
        Self { terrain, found, watcher: (tree, watcher) }
    }

    /// Those that were found and are of a class.
    fn of_class<T: Inherits<Node3D>>(&self) -> Vec<Gd<T>> {
        let (mut all, world) = (Vec::new(), self.terrain.get_world_3d());
        self.found.borrow_mut().retain(|&id| {
            let node = Gd::<Node3D>::try_from_instance_id(id).ok();
            let Some(node) = node.filter(|own| own.is_inside_tree() && own.get_world_3d() == world)
            else {
                return false;
            };
            all.extend(node.try_cast::<T>());
            true
        });
        all
    }

    fn in_group(&self, group: &str) -> Vec<Gd<Node3D>> {
        let all = self.watcher.0.get_nodes_in_group(group);
        all.iter_shared().filter_map(|own| own.try_cast().ok()).collect()
    }

    /// The one that the terrain is seen through, if any.
    pub fn main_camera(&self) -> Option<Gd<Camera3D>> {
        match is_editor() {
            true => EditorInterface::singleton().get_editor_viewport_3d()?.get_camera_3d(),
            false => self.terrain.get_viewport()?.get_camera_3d(),
        }
    }

    pub fn cameras(&self) -> Vec<Gd<Node3D>> {
        let main = self.main_camera().map(Gd::upcast::<Node3D>);
        let others = self.in_group(CAMERAS).into_iter().filter(|own| Some(own) != main.as_ref());
        main.clone().into_iter().chain(others).collect()
    }

    pub fn bodies(&self, takes_all: bool) -> Vec<Gd<Node3D>> {
        let mut all = self.in_group(BODIES);
        if takes_all {
            let moves = |own: &Gd<Node3D>| {
                own.clone().try_cast::<CharacterBody3D>().is_ok()
                    || own.clone().try_cast::<RigidBody3D>().is_ok()
            };
            all.extend(self.of_class::<Node3D>().into_iter().filter(moves));
        }
        all.sort_by_key(Gd::instance_id);
        all.dedup();
        all
    }

    pub fn brightest_sun(&self) -> Option<Gd<DirectionalLight3D>> {
        let lit = self
            .of_class::<DirectionalLight3D>()
            .into_iter()
            .filter(|own| own.is_visible_in_tree());
        lit.max_by(|a, b| a.get_param(Param::ENERGY).total_cmp(&b.get_param(Param::ENERGY)))
    }
}

impl Drop for Nodes {
    fn drop(&mut self) {
        let (tree, watcher) = &mut self.watcher;
        if tree.is_instance_valid() {
            tree.disconnect("node_added", watcher);
        }
    }
}
