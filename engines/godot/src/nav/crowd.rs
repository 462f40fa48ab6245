//! Keeps a crowd in step with the agents' nodes.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::nav::{Agent, AgentId, AgentSettings, AgentState, Crowd};

use super::agent::{Order, TerraneAgent3D};
use super::pose::{Arrivals, Pose, Step, velocity_of};
use super::{Frame, emit_later, main_origin};
use crate::api::link_record;
use crate::engine::in_tree;
use crate::origin::Origin;
use crate::report::{Outcome, logged};

#[derive(Default)]
pub(super) struct Walkers {
    pub crowd: Crowd,
    pub members: FxHashMap<InstanceId, Member>,
    pub arrivals: Arrivals,
}

/// A node that is in the crowd.
pub(super) struct Member {
    pub id: AgentId,
    /// `None` until it is first moved, and while a script plays a link out.
    pub pose: Option<Pose>,
    /// The count of the node's orders when the crowd last took one.
    pub orders: Option<u64>,
    /// The ends of the link that the node was last told of.
    link: Option<[[f64; 3]; 2]>,
}

impl Member {
    pub fn new(id: AgentId) -> Self {
        Self { id, pose: None, orders: None, link: None }
    }
}

impl Walkers {
    pub fn agent(&self, node: InstanceId) -> Option<&Agent> {
        self.crowd.agent(self.members.get(&node)?.id).ok()
    }

    pub fn update(&mut self, frame: &mut Frame, mut nodes: Vec<Gd<TerraneAgent3D>>) -> Vec<Step> {
        self.muster(frame, &mut nodes);
        // Also when it is empty, or foragers would go on avoiding its last members.
        let seconds = frame.seconds;
        logged(frame.spend(2, |navmesh, budget| self.crowd.update(navmesh, seconds, budget)));
        nodes.into_iter().filter_map(|node| self.report(frame, node)).collect()
    }

    /// Makes the crowd that of these nodes, with their orders.
    pub fn muster(&mut self, frame: &mut Frame, nodes: &mut [Gd<TerraneAgent3D>]) {
        self.arrivals.begin_frame(frame.seconds);
        let mut old = std::mem::take(&mut self.members);
        for node in nodes {
            let (key, settings) = (node.instance_id(), settings_of(frame, node));
            let stays = old.get(&key).zip(settings.as_ref().ok());
            let member =
                if stays.is_some_and(|(own, new)| self.adapt(own, node, *new, frame.origin)) {
                    old.remove(&key)
                } else {
                    self.arrivals.admit(
                        frame,
                        &node.clone().upcast(),
                        |navmesh, position| -> Outcome<_> {
                            Ok(Member::new(self.crowd.add_at(navmesh, position, settings?)?))
                        },
                    )
                };
            if let Some(mut member) = member {
                logged(self.pass_order(&mut member, node, frame.origin));
                self.members.insert(key, member);
            }
        }
        old.into_values().for_each(|own| _ = logged(self.crowd.remove(own.id)));
    }

    /// Gives an agent its node's speed. False if it must be set down afresh.
    fn adapt(
        &mut self,
        member: &Member,
        node: &Gd<TerraneAgent3D>,
        wanted: AgentSettings,
        origin: Origin,
    ) -> bool {
        !member.pose.is_some_and(|own| own.was_left(node.get_global_position(), origin))
            && self.crowd.set_speed(member.id, wanted.speed).is_ok()
            && self.crowd.agent(member.id).is_ok_and(|own| own.settings() == wanted)
    }

    fn pass_order(
        &mut self,
        member: &mut Member,
        node: &mut Gd<TerraneAgent3D>,
        origin: Origin,
    ) -> terrane::Result<()> {
        let (mut own, id) = (node.bind_mut(), member.id);
        let state = self.crowd.agent(id)?.state();
        if std::mem::take(&mut own.is_finishing_link) && state == AgentState::OnLink {
            self.crowd.finish_link(id)?;
        }
        let is_new = member.orders.replace(own.orders) != Some(own.orders);
        match own.order {
            Order::Follow(leader) => {
                let place = in_tree(leader).map(|own| own.get_global_position());
                match place.filter(|own| own.is_finite()) {
                    Some(place) => self.crowd.go_to_position(id, origin.to_world(place)),
                    None => self.crowd.stop(id),
                }
            }
            Order::GoTo(goal) if is_new => self.crowd.go_to_position(id, goal),
            Order::Stop if is_new => self.crowd.stop(id),
            _ => Ok(()),
        }
    }

    /// Tells a node what its agent has done.
    fn report(&mut self, frame: &Frame, mut node: Gd<TerraneAgent3D>) -> Option<Step> {
        let Some(member) = self.members.get_mut(&node.instance_id()) else {
            if self.arrivals.is_refused(node.instance_id()) {
                node.bind_mut().velocity = Vector3::ZERO;
                TerraneAgent3D::tell(&mut node, AgentState::OffMesh);
            }
            return None;
        };
        let agent = self.crowd.agent(member.id).ok()?;
        let (velocity, crossing) = (velocity_of(agent), agent.crossing());
        node.bind_mut().velocity = velocity;
        TerraneAgent3D::tell(&mut node, agent.state());
        let ends = crossing.map(|own| [own.from, own.to]);
        let is_new_link = std::mem::replace(&mut member.link, ends) != ends;
        if is_new_link && let Some((link, ends)) = crossing.map(|own| own.link.clone()).zip(ends) {
            emit_later(&node, "link_reached", move |_| {
                Some(vec![link_record(main_origin(), &link, ends).to_variant()])
            });
        }
        let is_played =
            agent.settings().waits_on_links && crossing.is_some_and(|own| own.progress < 1.0);
        let pose = Pose::new(frame.origin, agent.position());
        let is_jump = std::mem::replace(&mut member.pose, (!is_played).then_some(pose)).is_none();
        let turn = node.bind().turn_rate * frame.seconds;
        (is_new_link || !is_played).then(|| Step {
            node: node.upcast(),
            pose,
            velocity,
            turn,
            is_jump,
        })
    }
}

fn settings_of(frame: &mut Frame, node: &Gd<TerraneAgent3D>) -> Result<AgentSettings, String> {
    let (own, mut settings) = (node.bind(), AgentSettings::default());
    settings.walker = frame.profiles.walker(own.walker.as_ref(), frame.navmesh)?;
    settings.speed = if node.can_process() { own.speed } else { 0.0 };
    settings.waits_on_links = own.waits_on_links;
    Ok(settings)
}
