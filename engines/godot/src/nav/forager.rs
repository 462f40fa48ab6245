//! The node of a forager.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use terrane::agents::{Food, Forager, ForagerSettings, Harvest};
use terrane::nav::Walker;

use super::{TerraneWalker, main_terrain};
use crate::api::convert::{strings, text};

pub(super) const GROUP: &str = "_terrane_forager";

/// An animal that finds food on a [Terrane3D], eats and rests by itself, and starves if it finds none.
///
/// It moves as a [TerraneAgent3D] does, and the two avoid each other. Those whose properties are equal are one herd,
/// and never go for the same food. Moving one or changing its properties resets its needs. It stops only when
/// the terrain does, whatever its own process mode.
///
/// Grazing is not told by [signal Terrane3D.edited]. In a multiplayer game, give foragers only
/// [member picked_foods], which leaves the world as it is.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct TerraneForager3D {
    base: Base<Node3D>,

    /// Its size, and what it prefers. By default [member Terrane3D.navigation_walker].
    #[export]
    pub(super) walker: Option<Gd<TerraneWalker>>,
    /// As seen from above, up to 100.
    #[export(range = (0.0, 100.0, 0.1, suffix = "m/s"))]
    #[init(val = 1.5)]
    speed: f64,
    /// How quickly it turns to face its way, in shares of the turn a second. With 0 its rotation is yours.
    #[export(range = (0.0, 60.0, 0.1))]
    #[init(val = 10.0)]
    pub(super) turn_rate: f64,
    /// Its name in [method Terrane3D.save_agents]. By default that is its node's path.
    #[export]
    pub(super) save_key: GString,

    /// The kinds of prop that it eats whole, and that grow back after a minute. With no foods of either sort, it
    /// grazes grass and picks from bushes and broadleaf trees.
    #[export_group(name = "Needs")]
    #[export]
    grazed_foods: PackedStringArray,
    /// The kinds of prop that it picks fruit from, and that bear more after 90 seconds.
    #[export]
    picked_foods: PackedStringArray,
    /// How far it finds food.
    #[export(range = (1.0, 1000.0, suffix = "m"))]
    #[init(val = 60.0)]
    sight: f64,
    /// The time from fed to starving.
    #[export(range = (0.1, 3600.0, or_greater, suffix = "s"))]
    #[init(val = 150.0)]
    hungers_in: f64,
    /// The time from starving to dead. With INF it never dies.
    #[export(range = (0.0, 3600.0, or_greater, suffix = "s"))]
    #[init(val = 90.0)]
    starves_in: f64,
    /// The time of walking from rested to exhausted.
    #[export(range = (0.1, 3600.0, or_greater, suffix = "s"))]
    #[init(val = 140.0)]
    tires_in: f64,

    pub(super) velocity: Vector3,
}

#[godot_api]
impl INode3D for TerraneForager3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(GROUP);
        }
    }
}

#[godot_api]
impl TerraneForager3D {
    /// It has had a meal.
    #[signal]
    fn ate();

    /// It has starved. Its transform is yours from now on.
    #[signal]
    fn died();

    /// In metres a second. It is level.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.velocity
    }

    /// From 0 when fed to 1 when starving.
    #[func]
    fn get_hunger(&self) -> f64 {
        self.read(Forager::hunger)
    }

    /// From 0 to 1.
    #[func]
    fn get_tiredness(&self) -> f64 {
        self.read(Forager::tiredness)
    }

    /// How often it has eaten.
    #[func]
    fn get_meals(&self) -> i64 {
        self.read(Forager::meals).into()
    }

    /// False once it has starved.
    #[func]
    fn is_alive(&self) -> bool {
        !self.read(|own| !own.is_alive())
    }

    /// `feed`, `recover` or `roam`, or empty while it has none.
    #[func]
    fn get_goal(&self) -> String {
        self.read(|own| text(own.goal()))
    }

    /// What it is doing and has yet to do for its goal: `explore`, `find food`, `walk to food`, `eat`, `rest` or
    /// `stroll`. The first can choose an animation.
    #[func]
    fn get_plan(&self) -> PackedStringArray {
        self.read(|own| strings(own.plan()))
    }
}

impl TerraneForager3D {
    fn read<T: Default>(&self, read: impl FnOnce(&Forager) -> T) -> T {
        let id = self.base().instance_id();
        main_terrain()
            .and_then(|own| own.bind().navigation.herds.forager(id).map(read))
            .unwrap_or_default()
    }

    pub(super) fn settings(&self, walker: Walker) -> ForagerSettings {
        let mut all = ForagerSettings::default();
        (all.agent.walker, all.agent.speed, all.sight) = (walker, self.speed, self.sight);
        (all.hungers_in, all.starves_in, all.tires_in) =
            (self.hungers_in, self.starves_in, self.tires_in);
        let sorts =
            [(&self.grazed_foods, Harvest::Graze(60.0)), (&self.picked_foods, Harvest::Pick(90.0))];
        let foods = Vec::from_iter(sorts.into_iter().flat_map(|(kinds, harvest)| {
            kinds.as_slice().iter().map(move |kind| Food::new(&kind.to_string(), 0.5, harvest))
        }));
        all.foods = (!foods.is_empty()).then_some(foods);
        all
    }
}
