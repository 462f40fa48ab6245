//! The side-view node: its properties and signals.

mod bodies;
mod colliders;
mod convex;
mod edits;
mod fragments;
mod frame;
mod queries;
mod replication;
mod saves;
mod shape;
mod source;
mod space;
mod view;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{INode2D, PhysicsMaterial, RigidBody2D, Texture2D};
use godot::prelude::*;
use terrane::side::Terrain;

use self::bodies::Bodies;
use self::colliders::Colliders;
use self::frame::Outbox;
use self::saves::Saves;
use self::source::Opening;
use self::view::View;
use crate::engine::free_later;

/// Destructible ground for a game that is seen from the side, with pieces that fall, sand and water.
///
/// Give it a [member texture], a [member preset] or a [member recipe]. The map's top left corner is at the node's
/// origin, and a pixel of the map is one unit of the node. Positions and lengths in its methods are global.
///
/// Changing a property of the Map group makes a new map, with no edits. A call that fails logs the reason, changes
/// nothing, and gives an empty answer.
#[derive(GodotClass)]
#[class(tool, init, base = Node2D)]
pub struct Terrane2D {
    base: Base<Node2D>,

    /// The ground is this picture, wherever it is not transparent. Import it as lossless to keep its exact edges.
    #[export_group(name = "Map")]
    #[export]
    texture: Option<Gd<Texture2D>>,
    /// What each pixel of [member texture] is made of: red is bedrock, yellow is sand, and blue is water.
    #[export]
    material_texture: Option<Gd<Texture2D>>,
    /// A pixel of [member texture] is ground when its alpha is above this.
    #[export(range = (0.0, 254.0))]
    alpha_threshold: i64,
    /// A generated map, for when there is no [member texture] and no [member recipe].
    #[export]
    #[var(hint = ENUM_SUGGESTION, hint_string = "caves,islands")]
    preset: GString,
    /// The text of a side-view recipe, as `terrane new --preset caves` writes it. With a [member texture] only its
    /// settings count, such as its materials.
    #[export(multiline)]
    recipe: GString,
    /// Picks another generated map of the same kind. With -1 it is the recipe's own.
    #[export(range = (-1.0, 1000.0, or_greater))]
    #[init(val = -1)]
    seed: i64,
    /// The width and height of a generated map, in pixels. A 0 leaves the recipe's own.
    #[export]
    map_size: Vector2i,
    /// Which pieces stay when an edit cuts the ground apart. The default is the recipe's rule, or else the largest.
    #[export(enum = (Default, Largest, Bottom, Borders, Everything))]
    anchoring: i32,

    /// Whether this machine moves sand, water and fragments. Turn it off on a multiplayer client.
    #[export_group(name = "Simulation")]
    #[export]
    #[init(val = true)]
    simulate: bool,
    /// Steps of sand and water in each physics frame. They fall about a pixel in each, and 0 pauses them.
    #[export(range = (0.0, 16.0, or_greater))]
    #[init(val = 3)]
    steps: i64,
    /// The time for redrawing tiles in each frame, in milliseconds. The rest wait their turn.
    #[export(range = (0.0, 16.0, 0.1, or_greater, suffix = "ms"))]
    #[init(val = 2.0)]
    budget: f64,

    /// Without it the ground has no colliders, and fragments have no bodies and hang until [method settle].
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export]
    #[init(val = true)]
    collision_enabled: bool,
    /// The physics layers of the ground.
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    collision_layer: u32,
    /// The friction and bounce of the ground and of fragments.
    #[export]
    collision_material: Option<Gd<PhysicsMaterial>>,
    /// How far colliders may stray from the pixels. With 0, slopes are staircases, and with 1 they still have steps
    /// that stop a box. Fragments keep within 1 pixel.
    #[export(range = (0.0, 4.0, 0.1, suffix = "px"))]
    #[init(val = 1.5)]
    collision_tolerance: f64,

    /// The physics layers of fragments.
    #[export_group(name = "Fragments", prefix = "fragment_")]
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    fragment_layer: u32,
    /// The layers that fragments land on, besides [member collision_layer].
    #[export(flags_2d_physics)]
    #[init(val = 1)]
    fragment_mask: u32,
    /// Whether a fragment that has lain on the ground for half a second becomes part of it.
    #[export]
    #[init(val = true)]
    fragment_merging: bool,

    opening: Opening,
    outbox: Outbox,
    view: Option<View>,
    colliders: Colliders,
    bodies: Bodies,
    saves: Saves,
    map: Option<Terrain>,
}

#[godot_api]
impl INode2D for Terrane2D {
    // The internal notifications still come if a script has its own `_process`.
    fn on_notification(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE => self.enter(),
            CanvasItemNotification::EXIT_TREE => self.leave(),
            CanvasItemNotification::INTERNAL_PROCESS => self.process_frame(),
            CanvasItemNotification::INTERNAL_PHYSICS_PROCESS => self.physics_frame(),
            CanvasItemNotification::LOCAL_TRANSFORM_CHANGED => {
                self.base_mut().update_configuration_warnings();
            }
            CanvasItemNotification::PREDELETE if self.outbox.is_emitting => {
                free_later(&mut self.base_mut());
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_stretched = !self.space().is_ok_and(|space| space.keeps_angles());
        let stretched =
            "Give it the same scale along x and y, and no skew, or circles become ovals.";
        let warnings = self.source_warning().into_iter().chain(is_stretched.then_some(stretched));
        warnings.map(GString::from).collect()
    }
}

#[godot_api]
impl Terrane2D {
    /// The recipe's rule, or else [constant ANCHORING_LARGEST].
    #[constant]
    const ANCHORING_DEFAULT: i32 = 0;
    /// The largest side of a cut stays.
    #[constant]
    const ANCHORING_LARGEST: i32 = 1;
    /// Pieces that reach the map's last row stay.
    #[constant]
    const ANCHORING_BOTTOM: i32 = 2;
    /// Pieces that reach any border of the map stay.
    #[constant]
    const ANCHORING_BORDERS: i32 = 3;
    /// Nothing falls.
    #[constant]
    const ANCHORING_EVERYTHING: i32 = 4;

    /// It has another map: from its properties, a save or a snapshot.
    #[signal]
    fn opened();

    /// A map could not be made or opened, or a save could not be written. The log has the same message.
    #[signal]
    fn failed(message: GString);

    /// An edit has taken effect: one of yours, a step of sand and water, a cut of a fragment or a merge. A machine
    /// that gives each `edit`, which is JSON, to [method apply_edit] has the same map. See [method carve] for `report`.
    #[signal]
    fn edited(edit: GString, report: VarDictionary);

    /// A piece has come loose and has a body. Children that you add to that go when it does.
    #[signal]
    fn fragment_added(id: i64, body: Gd<RigidBody2D>);

    /// A fragment's body is gone, as when it was merged, discarded or carved away.
    #[signal]
    fn fragment_removed(id: i64);

    /// A save is whole on disk. One that fails emits [signal failed].
    #[signal]
    fn saved(path: GString);
}
