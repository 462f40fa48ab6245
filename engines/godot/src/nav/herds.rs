//! Keeps herds in step with the foragers' nodes.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::agents::{Claims, Forager, ForagerSettings, Foragers};
use terrane::nav::{AgentId, Navmesh};

use super::forager::TerraneForager3D;
use super::pose::{Arrivals, Pose, Step, velocity_of};
use super::{Frame, emit_later};
use crate::report::{Outcome, logged};

#[derive(Default)]
pub(super) struct Herds {
    pub all: Vec<Herd>,
    arrivals: Arrivals,
}

/// The foragers that have the same settings.
pub(super) struct Herd {
    pub settings: ForagerSettings,
    pub foragers: Foragers,
    pub members: FxHashMap<InstanceId, Member>,
}

pub(super) struct Member {
    pub id: AgentId,
    /// `None` until it is first moved.
    pose: Option<Pose>,
    /// Its meals and whether it lived, when the node was last told.
    told: Option<(u32, bool)>,
    is_present: bool,
}

impl Member {
    pub fn new(id: AgentId) -> Self {
        Self { id, pose: None, told: None, is_present: true }
    }
}

impl Herds {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn forager(&self, node: InstanceId) -> Option<&Forager> {
        self.all.iter().find_map(|herd| herd.foragers.forager(herd.members.get(&node)?.id).ok())
    }

    pub fn regrow(&mut self) {
        self.all.iter_mut().for_each(Herd::regrow);
    }

    /// For a world that has taken over the edits of this one's, and so lacks what was grazed.
    pub fn carry_to(self, navmesh: &mut Navmesh) -> Self {
        let carry = |Herd { settings, foragers, members }: Herd| {
            match Foragers::from_bytes(navmesh, settings.clone(), &foragers.to_bytes()) {
                Ok(foragers) => Some(Herd { settings, foragers, members }),
                // Their food or their costs are not of this recipe. Setting them down afresh logs that.
                Err(_) => {
                    let claims = Claims::from_bytes(navmesh.world(), &foragers.claims().to_bytes());
                    logged(claims.and_then(|mut own| own.regrow_all()));
                    None
                }
            }
        };
        Self { all: self.all.into_iter().filter_map(carry).collect(), ..Self::default() }
    }

    pub fn update(&mut self, frame: &mut Frame, nodes: Vec<Gd<TerraneForager3D>>) -> Vec<Step> {
        self.muster(frame, &nodes);
        // A share is left for the requested paths.
        for (others, herd) in (1..=self.all.len() as u32).rev().zip(&mut self.all) {
            let seconds = frame.seconds;
            logged(frame.spend(others + 1, |navmesh, budget| {
                herd.foragers.update(navmesh, seconds, budget)
            }));
        }
        let report = |node| self.all.iter_mut().find_map(|herd| herd.report(frame, node));
        nodes.iter().filter_map(report).collect()
    }

    /// Makes the herds those of these nodes.
    pub fn muster(&mut self, frame: &mut Frame, nodes: &[Gd<TerraneForager3D>]) {
        self.arrivals.begin_frame(frame.seconds);
        self.all
            .iter_mut()
            .flat_map(|own| own.members.values_mut())
            .for_each(|own| own.is_present = false);
        nodes.iter().for_each(|node| self.enrol(frame, node));
        for herd in &mut self.all {
            for (_, member) in herd.members.extract_if(|_, own| !own.is_present) {
                logged(herd.foragers.remove(member.id));
            }
        }
        self.all.extract_if(.., |own| own.members.is_empty()).for_each(|mut own| own.regrow());
    }

    /// Keeps a node in its herd, or sets it down in the one that has its settings.
    fn enrol(&mut self, frame: &mut Frame, node: &Gd<TerraneForager3D>) {
        let (key, settings) = (node.instance_id(), settings_of(frame, node));
        let place = self.all.iter().position(|own| Ok(&own.settings) == settings.as_ref());
        // The dead stay in their herd, whatever becomes of their nodes.
        let stays = |at: usize, member: &Member| {
            let was_left = |own: Pose| own.was_left(node.get_global_position(), frame.origin);
            member.told.is_some_and(|(_, is_alive)| !is_alive)
                || place == Some(at) && !member.pose.is_some_and(was_left)
        };
        let mut herds = self.all.iter_mut().enumerate();
        if let Some(member) =
            herds.find_map(|(at, herd)| herd.members.get_mut(&key).filter(|own| stays(at, own)))
        {
            member.is_present = true;
            return;
        }
        self.arrivals.admit(frame, &node.clone().upcast(), |navmesh, position| -> Outcome<()> {
            let settings = settings?;
            if place.is_none() {
                let mut seeded = settings.clone();
                // Or each herd would wander alike.
                seeded.seed = self.all.len() as u64;
                let foragers = Foragers::new(navmesh.world(), seeded)?;
                self.all.push(Herd { settings, foragers, members: FxHashMap::default() });
            }
            let at = place.unwrap_or(self.all.len() - 1);
            let Herd { foragers, members, .. } = &mut self.all[at];
            let old = members.insert(key, Member::new(foragers.add_at(navmesh, position)?));
            Ok(old.map_or(Ok(()), |own| foragers.remove(own.id))?)
        });
    }
}

impl Herd {
    fn regrow(&mut self) {
        logged(self.foragers.claims_mut().regrow_all());
    }

    /// Tells a node what its forager has done. `None` if it is not of this herd, or is not to move.
    fn report(&mut self, frame: &Frame, node: &Gd<TerraneForager3D>) -> Option<Step> {
        let member = self.members.get_mut(&node.instance_id())?;
        let forager = self.foragers.forager(member.id).ok()?;
        if let Some((meals, was_alive)) = member.told.replace((forager.meals(), forager.is_alive()))
        {
            let signals =
                [("ate", forager.meals() > meals), ("died", was_alive && !forager.is_alive())];
            for (signal, _) in signals.into_iter().filter(|own| own.1) {
                emit_later(node, signal, |_| Some(Vec::new()));
            }
        }
        let velocity = self.foragers.crowd().agent(member.id).map(velocity_of).unwrap_or_default();
        let pose = Pose::new(frame.origin, forager.position());
        let (mut node, is_jump) = (node.clone(), member.pose.replace(pose).is_none());
        node.bind_mut().velocity = velocity;
        let turn = node.bind().turn_rate * frame.seconds;
        // The dead are the game's to move, and that does not bring them back.
        (forager.is_alive() || is_jump).then(|| Step {
            node: node.upcast(),
            pose,
            velocity,
            turn,
            is_jump,
        })
    }
}

pub(super) fn settings_of(
    frame: &mut Frame,
    node: &Gd<TerraneForager3D>,
) -> Result<ForagerSettings, String> {
    let own = node.bind();
    Ok(own.settings(frame.profiles.walker(own.walker.as_ref(), frame.navmesh)?))
}
