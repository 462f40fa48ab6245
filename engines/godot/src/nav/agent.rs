//! The node of an agent: its settings, its order, and what it was last told.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use terrane::MAX_COORDINATE;
use terrane::nav::AgentState;

use super::{TerraneWalker, emit_later, main_origin, main_terrain};
use crate::report::log;

pub(super) const GROUP: &str = "_terrane_agent";

/// In the world's coordinates, so that no shift of the origin moves it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Order {
    #[default]
    Stop,
    GoTo([f64; 3]),
    Follow(InstanceId),
}

/// Walks over a [Terrane3D] to where it is sent, and around other agents.
///
/// Give it a mesh as a child. It starts on the nearest walkable ground or floor, and from then on moves itself in
/// each physics frame, with its origin at its feet and -Z facing its way. Set its position to put it down elsewhere.
///
/// It keeps its order through edits, a change of recipe and a shift of the origin. Its signals come at the end of
/// the physics frame.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct TerraneAgent3D {
    base: Base<Node3D>,

    /// Its size, and what it prefers. By default [member Terrane3D.navigation_walker].
    #[export]
    pub(super) walker: Option<Gd<TerraneWalker>>,
    /// As seen from above, up to 100. It stands still while its node does not process.
    #[export(range = (0.0, 100.0, 0.1, suffix = "m/s"))]
    #[init(val = 1.5)]
    pub(super) speed: f64,
    /// How quickly it turns to face its way, in shares of the turn a second. With 0 its rotation is yours.
    #[export(range = (0.0, 60.0, 0.1))]
    #[init(val = 10.0)]
    pub(super) turn_rate: f64,
    /// Whether its transform is yours to animate from [signal link_reached] until you call [method finish_link]. If
    /// not, it glides across.
    #[export]
    pub(super) waits_on_links: bool,
    /// Its name in [method Terrane3D.save_agents]. By default that is its node's path.
    #[export]
    pub(super) save_key: GString,

    pub(super) order: Order,
    /// Counts the calls that gave an order.
    pub(super) orders: u64,
    pub(super) is_finishing_link: bool,
    pub(super) velocity: Vector3,
    state: i64,
    /// What `state_changed` last said.
    told: i64,
}

#[godot_api]
impl INode3D for TerraneAgent3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(GROUP);
        }
    }
}

#[godot_api]
impl TerraneAgent3D {
    /// It has nowhere to go, and only steps aside for others.
    #[constant]
    const STATE_IDLE: i64 = 0;
    /// It waits for a path.
    #[constant]
    const STATE_PLANNING: i64 = 1;
    /// It follows a path.
    #[constant]
    const STATE_MOVING: i64 = 2;
    /// It is at its target, or as near as other agents allow.
    #[constant]
    const STATE_ARRIVED: i64 = 3;
    /// It is as near as the ground allows, and sets off again if a way opens.
    #[constant]
    const STATE_BLOCKED: i64 = 4;
    /// No ground near it is walkable, or its settings were refused.
    #[constant]
    const STATE_OFF_MESH: i64 = 5;
    /// It jumps, climbs or teleports.
    #[constant]
    const STATE_ON_LINK: i64 = 6;

    /// It has arrived.
    #[signal]
    fn target_reached();

    /// It has arrived, or has come as near as it can.
    #[signal]
    fn navigation_finished();

    /// `state` is one of the `STATE_` constants.
    #[signal]
    fn state_changed(state: i64);

    /// It has come to a link, which is as [method Terrane3D.get_marker] gives it. Its feet are at `from`, and will be
    /// at `to`. See [member waits_on_links].
    #[signal]
    fn link_reached(link: VarDictionary);

    /// Sends it to a global position, or as near as it can get. The height chooses the storey. You can call this in
    /// every frame: the path is planned again only when the target has strayed.
    #[func]
    fn go_to(&mut self, target: Vector3) {
        let goal = main_origin().to_world(target);
        if !goal.iter().all(|own| own.abs() <= MAX_COORDINATE) {
            return log(format!("an agent cannot go to {target}; use a finite position"));
        }
        self.give(Order::GoTo(goal));
    }

    /// Makes it keep up with any other node. It stops when that is freed.
    #[func]
    fn follow(&mut self, leader: Option<Gd<Node3D>>) {
        match leader.map(|own| own.instance_id()).filter(|&id| id != self.base().instance_id()) {
            Some(id) => self.give(Order::Follow(id)),
            None => log("an agent cannot follow null, or itself"),
        }
    }

    /// Makes it forget its target. If it is on a link, it still crosses that.
    #[func]
    fn stop(&mut self) {
        self.give(Order::Stop);
    }

    /// Puts it at the far end of the link that it is on. It walks on from there.
    #[func]
    fn finish_link(&mut self) {
        self.is_finishing_link = self.state == Self::STATE_ON_LINK;
    }

    /// One of the `STATE_` constants.
    #[func]
    fn get_state(&self) -> i64 {
        self.state
    }

    /// In metres a second. It is level.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.velocity
    }

    /// The corners that it has yet to pass, and the end of its path. They all have the y of its feet.
    #[func]
    fn get_corners(&self) -> PackedVector3Array {
        let Some(terrain) = main_terrain() else { return PackedVector3Array::new() };
        let terrain = terrain.bind();
        let agent = terrain.navigation.walkers.agent(self.base().instance_id());
        let corners =
            agent.iter().flat_map(|own| own.path().iter().map(|&[x, z]| [x, own.position()[1], z]));
        terrain.origin().line_of(corners)
    }
}

impl TerraneAgent3D {
    fn give(&mut self, order: Order) {
        (self.order, self.orders) = (order, self.orders + 1);
        // So that a script which looks at once does not take the last order's end for this one's.
        if order != Order::Stop
            && matches!(self.state, Self::STATE_IDLE | Self::STATE_ARRIVED | Self::STATE_BLOCKED)
        {
            self.state = Self::STATE_PLANNING;
        }
    }

    /// Stores its state, and signals a change.
    pub(super) fn tell(node: &mut Gd<Self>, state: AgentState) {
        let state = match state {
            AgentState::Idle => Self::STATE_IDLE,
            AgentState::Planning => Self::STATE_PLANNING,
            AgentState::Arrived => Self::STATE_ARRIVED,
            AgentState::Blocked => Self::STATE_BLOCKED,
            AgentState::OffMesh => Self::STATE_OFF_MESH,
            AgentState::OnLink => Self::STATE_ON_LINK,
            _ => Self::STATE_MOVING,
        };
        let (was, told, order) = {
            let own = &mut *node.bind_mut();
            (
                std::mem::replace(&mut own.state, state),
                std::mem::replace(&mut own.told, state),
                own.order,
            )
        };
        if state != told {
            emit_later(node, "state_changed", move |_| Some(vec![state.to_variant()]));
        }
        // A script may give another order first, and then wait for the end of that.
        let if_current = move |own: &Gd<Self>| (own.bind().order == order).then(Vec::new);
        if state != was && state == Self::STATE_ARRIVED {
            emit_later(node, "target_reached", if_current);
        }
        if state != was && matches!(state, Self::STATE_ARRIVED | Self::STATE_BLOCKED) {
            emit_later(node, "navigation_finished", if_current);
        }
    }
}
