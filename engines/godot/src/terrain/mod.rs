//! The terrain node: its properties and signals.

mod colliding;
mod drawing;
mod frame;
mod nodes;
mod opening;
mod places;
mod shifting;

use godot::classes::notify::Node3DNotification;
use godot::classes::{INode3D, PhysicsMaterial};
use godot::prelude::*;
use terrane::{StreamSettings, World};

use self::drawing::Drawing;
use self::frame::Spent;
use self::nodes::Nodes;
use self::opening::Opening;
use self::places::Places;
use crate::api::{Calls, Copies};
use crate::editor::SceneEdits;
use crate::engine::{free_later, is_editor};
use crate::nav::{Navigation, TerraneWalker};
use crate::origin::Origin;
use crate::physics::{Former, Solid};
use crate::recipe::TerraneRecipe;
use crate::view::{TerraneProp, TerraneSky, TerraneTexture};
use crate::workers::Workers;

/// An endless terrain, with its water, plants, caves and colliders.
///
/// Pick a preset in its [member recipe]. It is drawn around the current camera, and is solid around each moving
/// body. It ignores its own transform, and positions in its methods are global. Only one is drawn at a time.
///
/// A call that fails logs the reason, changes nothing, and gives an empty answer.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct Terrane3D {
    base: Base<Node3D>,

    /// What the world is made from. When it changes the terrain follows in the background, keeps its edits, and emits
    /// [signal opened]. Until then it answers from the old world: see [method apply_recipe].
    #[export]
    #[var(usage_flags = [DEFAULT, EDITOR_INSTANTIATE_OBJECT])]
    pub(crate) recipe: Option<Gd<TerraneRecipe>>,
    /// What the editor's brushes have done. The scene stores it.
    #[var(get = get_scene_edits, set = set_scene_edits, usage_flags = [STORAGE])]
    pub(crate) scene_edits: PackedByteArray,

    /// A sky, a sun and haze for the whole scene. Clear it to use your own [WorldEnvironment] and lights.
    #[export]
    #[var(usage_flags = [DEFAULT, EDITOR_INSTANTIATE_OBJECT])]
    sky: Option<Gd<TerraneSky>>,

    /// How finely it is drawn: one of the `QUALITY_` constants.
    #[export_group(name = "Look")]
    #[export(enum = (Low, Medium, High))]
    #[init(val = Terrane3D::QUALITY_HIGH)]
    quality: i32,
    /// In metres a second along x and z. It moves plants, ripples and clouds.
    #[export]
    #[init(val = Vector2::new(3.0, 1.5))]
    wind: Vector2,
    /// Whether blades and flowers grow on turf.
    #[export]
    #[init(val = true)]
    ground_cover: bool,
    /// The project's own textures. Other materials have a built-in one.
    #[export]
    textures: Array<Option<Gd<TerraneTexture>>>,
    /// The project's own scenes, for kinds of prop and for the models of structures.
    #[export]
    prop_scenes: Array<Option<Gd<TerraneProp>>>,
    /// The render layers of all that it draws.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    render_layers: u32,

    /// The main thread's time for streaming in each frame, in milliseconds. Uploads are part of it.
    #[export_group(name = "Streaming")]
    #[export(range = (0.5, 16.0, or_greater, suffix = "ms"))]
    #[init(val = 2.0)]
    budget: f64,
    /// How far ground is drawn. With 0 it is 8192 spacings or all of a bounded world, up to the camera's `far`.
    #[export(range = (0.0, 32000.0, or_greater, suffix = "m"))]
    view_range: f64,
    /// Multiplies the distance of each level of detail.
    #[export(range = (0.25, 4.0))]
    #[init(val = 1.0)]
    detail: f64,
    /// Multiplies the draw distance of every kind of prop. With 0 none is drawn.
    #[export(range = (0.0, 4.0))]
    #[init(val = 1.0)]
    prop_detail: f64,
    /// Sites, bridges and structures appear within this distance of a camera or a body.
    #[export(range = (0.0, 4000.0, suffix = "m"))]
    #[init(val = 2000.0)]
    site_range: f64,

    /// Which nodes have solid ground around them: one of the `COLLISION_FOLLOWS_` constants.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export(enum = (AllBodies, GroupOnly))]
    collision_follows: i32,
    /// The physics layers of the ground, its props and its structures.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: u32,
    /// Their friction and bounce.
    #[export]
    collision_material: Option<Gd<PhysicsMaterial>>,

    /// When this node is [member origin_distance] from the origin, the origin shifts to it. See
    /// [method shift_origin].
    #[export_group(name = "Origin", prefix = "origin_")]
    #[export]
    #[var(get = get_origin_follows, set = set_origin_follows)]
    origin_follows: PhantomVar<Option<Gd<Node3D>>>,
    /// See [member origin_follows].
    #[export(range = (64.0, 8192.0, or_greater, suffix = "m"))]
    #[init(val = 2048.0)]
    origin_distance: f64,

    /// The water's seconds in each of the game's: see [method flow_water]. With 0 it stands still, as it must on
    /// the clients of a multiplayer game.
    #[export_group(name = "Water", prefix = "water_")]
    #[export(range = (0.0, 10.0, or_greater))]
    pub(crate) water_speed: f64,

    /// Who walks the paths of [method find_path], and stands in for any other walker that is null. By default a
    /// person.
    #[export_group(name = "Navigation", prefix = "navigation_")]
    #[export]
    pub(crate) navigation_walker: Option<Gd<TerraneWalker>>,
    /// The main thread's time for agents and requested paths in each physics frame, in milliseconds. With INF there
    /// is no limit, so nothing waits for a path, and a run is the same on every machine.
    #[export(range = (0.0, 16.0, or_greater, suffix = "ms"))]
    #[init(val = 2.0)]
    pub(crate) navigation_budget: f64,

    /// Unless it is -1, edits also join this player's own history, for [method undo_as].
    #[var]
    #[init(val = -1)]
    pub(crate) editing_player: i64,

    origin: Origin,
    /// Of `origin_follows`, which may be freed at any time.
    followed: Option<InstanceId>,
    /// How many of its signals are being heard.
    emissions: usize,
    pub(crate) edits: SceneEdits,
    pub(crate) calls: Calls,
    pub(crate) navigation: Navigation,
    /// `None` outside the tree.
    nodes: Option<Nodes>,
    solid: Option<(StreamSettings, Solid)>,
    former: Former,
    drawing: Drawing,
    spent: Spent,
    places: Places,
    opening: Opening,
    world: Option<World>,
    /// It is after the world, which may have one of them open.
    pub(crate) copies: Copies,
    /// It is last, since it waits for the rest to let go of its threads.
    workers: Option<Workers>,
}

#[godot_api]
impl INode3D for Terrane3D {
    // The internal notifications still come if a script has its own `_process`.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.enter(),
            Node3DNotification::EXIT_TREE => self.leave(),
            Node3DNotification::INTERNAL_PROCESS => self.on_process(),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS if !is_editor() => {
                self.on_physics_process()
            }
            Node3DNotification::VISIBILITY_CHANGED if !self.base().is_visible_in_tree() => {
                self.stop_drawing();
            }
            Node3DNotification::PREDELETE if self.emissions > 0 => free_later(&mut self.base_mut()),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let missing =
            self.recipe.is_none().then_some("Give it a recipe, and pick a preset in that.");
        missing.or(self.opening.problem.as_deref()).into_iter().map(GString::from).collect()
    }
}

#[godot_api]
impl Terrane3D {
    /// It suits phones.
    #[constant]
    const QUALITY_LOW: i32 = 0;
    /// It suits integrated graphics.
    #[constant]
    const QUALITY_MEDIUM: i32 = 1;
    /// It suits a graphics card.
    #[constant]
    const QUALITY_HIGH: i32 = 2;

    /// Every [CharacterBody3D] and [RigidBody3D], and the group `terrane_body`.
    #[constant]
    const COLLISION_FOLLOWS_ALL_BODIES: i32 = 0;
    /// Only the group `terrane_body`.
    #[constant]
    const COLLISION_FOLLOWS_GROUP_ONLY: i32 = 1;

    /// Another world is open. The first one opens before any `_ready`, unless the node has no recipe.
    #[signal]
    pub fn opened();

    /// A recipe or a file could not be opened, or ground could not be read. The log has the same message.
    #[signal]
    pub fn failed(message: GString);

    /// All that the cameras see has arrived, for the first time in this world.
    #[signal]
    pub fn view_loaded();

    /// The origin has shifted, and nodes were moved by `offset`. Add it to any position that you keep.
    #[signal]
    pub fn origin_shifted(offset: Vector3);

    /// A village or another site has come within [member site_range].
    #[signal]
    pub fn site_entered(id: GString);

    /// It is out of range again.
    #[signal]
    pub fn site_exited(id: GString);

    /// A structure that an edit placed has come within [member site_range], or has been moved.
    #[signal]
    pub fn structure_entered(id: GString);

    /// It is out of range or gone. One that has been moved may exit before it enters again.
    #[signal]
    pub fn structure_exited(id: GString);

    /// An edit was applied. `edit` is a line of JSON, for [method apply_edit] on other machines, and `report` is
    /// what the edit returned. Edits are told in the order that they were applied.
    #[signal]
    pub fn edited(edit: GString, report: VarDictionary);

    /// An undo, a redo or [method apply_region] has changed `area`. Those are no edits, so other machines follow
    /// by giving `region` to [method apply_region], in order with what [signal edited] gives. While this
    /// is connected, each of them takes time in proportion to the edited ground.
    #[signal]
    pub fn region_changed(region: PackedByteArray, area: Rect2);

    /// A save is whole on disk. One that fails emits [signal failed].
    #[signal]
    pub fn saved(path: GString);

    /// A map from [method request_map] is ready.
    #[signal]
    pub fn map_drawn(image: Gd<godot::classes::Image>, area: Rect2);

    #[func]
    fn get_origin_follows(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.followed?).ok()
    }

    #[func]
    fn set_origin_follows(&mut self, node: Option<Gd<Node3D>>) {
        self.followed = node.map(|own| own.instance_id());
    }

    #[func]
    fn get_scene_edits(&self) -> PackedByteArray {
        self.pack_scene_edits().unwrap_or_else(|| self.scene_edits.clone())
    }

    #[func]
    fn set_scene_edits(&mut self, bytes: PackedByteArray) {
        self.replace_scene_edits(bytes);
    }
}

impl Terrane3D {
    /// No clone of it may outlive the node.
    pub(crate) fn world(&self) -> Result<&World, &'static str> {
        self.world
            .as_ref()
            .ok_or("the terrain has no world; give it a recipe, and add it to the tree")
    }

    pub(crate) fn origin(&self) -> Origin {
        self.origin
    }

    /// Every signal goes through this, since a listener may free the node.
    pub(crate) fn emit(&mut self, signal: impl FnOnce(&mut Self)) {
        self.emissions += 1;
        signal(self);
        self.emissions -= 1;
    }

    /// Logs an error, and tells scripts.
    pub(crate) fn fail(&mut self, error: impl std::fmt::Display) {
        crate::report::log(&error);
        self.emit(|own| own.signals().failed().emit(&error.to_string()));
    }
}
