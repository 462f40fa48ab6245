//! Godot's own state, and the lives of its nodes.

use godot::classes::{DisplayServer, Engine};
use godot::prelude::*;

pub fn is_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

pub fn is_headless() -> bool {
    DisplayServer::singleton().get_name() == "headless"
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// `None` if the node has been freed, or has left the tree.
pub fn in_tree(id: InstanceId) -> Option<Gd<Node3D>> {
    Gd::<Node3D>::try_from_instance_id(id).ok().filter(|own| own.is_inside_tree())
}

/// For a node that is freed by a listener to its own signal, while Rust still borrows it. It leaves the tree now.
pub fn free_later(node: &mut Node) {
    node.cancel_free();
    node.queue_free();
}
