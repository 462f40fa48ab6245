//! Finds the cameras, bodies and suns that share the terrain's 3D world.

use std::collections::BTreeSet;

use godot::classes::light_3d::Param;
use godot::classes::{Camera3D, CharacterBody3D, DirectionalLight3D, EditorInterface, RigidBody3D};
use godot::prelude::*;

use crate::engine::{in_tree, is_editor};

/// Nodes in these groups have ground drawn around them, and solid around them.
const CAMERAS: &str = "terrane_camera";
const BODIES: &str = "terrane_body";

pub struct Nodes {
    terrain: Gd<Node3D>,
    tree: Gd<SceneTree>,
    found: Gd<TerraneFinder>,
}

/// The bodies and directional lights that have entered the tree.
// It is an object of its own, since nodes are added while the terrain is borrowed. Godot disconnects it as it is freed.
#[derive(GodotClass)]
#[class(tool, init, internal)]
struct TerraneFinder {
    ids: BTreeSet<InstanceId>,
}

#[godot_api]
impl TerraneFinder {
    #[func]
    fn consider(&mut self, node: Gd<Node>) {
        let classes = ["CharacterBody3D", "RigidBody3D", "DirectionalLight3D"];
        if classes.into_iter().any(|class| node.is_class(class)) {
            self.ids.insert(node.instance_id());
        }
    }
}

impl Nodes {
    /// The terrain is in the tree.
    pub fn new(terrain: Gd<Node3D>) -> Self {
        let (mut tree, mut found) = (terrain.get_tree(), TerraneFinder::new_gd());
        let all = tree
            .get_root()
            .map(|own| own.find_children_ex("*").type_("Node3D").owned(false).done());
        all.iter().flat_map(Array::iter_shared).for_each(|own| found.bind_mut().consider(own));
        tree.connect("node_added", &found.callable("consider"));
        Self { terrain, tree, found }
    }

    /// Those that were found and are of a class.
    fn of_class<T: Inherits<Node3D>>(&self) -> Vec<Gd<T>> {
        let (mut all, world) = (Vec::new(), self.terrain.get_world_3d());
        self.found.clone().bind_mut().ids.retain(|&id| {
            let Some(node) = in_tree(id).filter(|own| own.get_world_3d() == world) else {
                return false;
            };
            all.extend(node.try_cast::<T>());
            true
        });
        all
    }

    fn in_group(&self, group: &str) -> Vec<Gd<Node3D>> {
        let all = self.tree.get_nodes_in_group(group);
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
