//! Agents and foragers as bytes. Games store these, so a change to the types here needs a new version.

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use terrane::agents::Foragers;
use terrane::nav::Crowd;

use super::Frame;
use super::agent::{self, Order, TerraneAgent3D};
use super::crowd::{self, Walkers};
use super::forager::{self, TerraneForager3D};
use super::herds::{self, Herd};
use super::pose::{Pose, Step};
use crate::api::convert::named;
use crate::engine::in_tree;
use crate::origin::Origin;
use crate::report::{Outcome, logged};
use crate::terrain::Terrane3D;

/// Its last byte is the version.
const MAGIC: &[u8] = b"TGA\x01";
const DAMAGED: &str = "the agents' bytes are damaged, or are not from `save_agents`";

#[derive(Serialize, Deserialize)]
struct Saved {
    crowd: Vec<u8>,
    /// In the crowd's order, with `None` for one whose node has gone.
    walkers: Vec<Option<(Label, SavedOrder)>>,
    /// Likewise.
    herds: Vec<(Vec<u8>, Vec<Option<Label>>)>,
}

#[derive(Serialize, Deserialize)]
struct Label {
    key: String,
    scene: String,
    /// Its global basis, by columns.
    basis: [[f32; 3]; 3],
}

#[derive(Serialize, Deserialize)]
enum SavedOrder {
    Stop,
    GoTo([f64; 3]),
    /// The leader's key if it is an agent, or else its path.
    Follow(String),
}

/// The nodes in the tree, by their keys.
struct Keyed {
    agents: FxHashMap<String, Gd<TerraneAgent3D>>,
    foragers: FxHashMap<String, Gd<TerraneForager3D>>,
}

#[godot_api(secondary)]
impl Terrane3D {
    /// The places, orders, paths and needs of the agents and foragers, as of the last physics frame. Give the bytes
    /// to [method set_data]. Each is known by its `save_key`, which no other may have. All that was grazed grows back
    /// first, as it does for a save.
    #[func]
    fn save_agents(&mut self) -> PackedByteArray {
        self.navigation.regrow();
        logged(self.pack_agents()).unwrap_or_default().into()
    }

    /// From the key of each agent and forager in `bytes` to the scene that it was instantiated from, which is empty if
    /// it was not the root of one. Add those that you lack before [method restore_agents].
    #[func]
    fn get_saved_agents(&self, bytes: PackedByteArray) -> VarDictionary {
        let Some(Saved { walkers, herds, .. }) = logged(Saved::read(&bytes)) else {
            return VarDictionary::new();
        };
        let foragers = herds.into_iter().flat_map(|own| own.1).flatten();
        let labels = walkers.into_iter().flatten().map(|own| own.0).chain(foragers);
        labels.map(|own| (own.key.to_variant(), own.scene.to_variant())).collect()
    }

    /// Gives what [method save_agents] kept to the nodes with the same keys, which keep their own properties. Call it
    /// after [method open_save]. A saved agent with no node is left out, and any other node is set down afresh.
    #[func]
    fn restore_agents(&mut self, bytes: PackedByteArray) -> bool {
        let Some(moves) = logged(self.unpack_agents(&bytes)) else { return false };
        // Their scripts may call back.
        let _reentrant = self.base_mut();
        for (mut step, basis) in moves {
            if step.node.is_instance_valid() && basis.is_finite() {
                step.node.set_global_basis(basis);
            }
            step.take();
        }
        true
    }
}

impl Saved {
    fn read(bytes: &PackedByteArray) -> Outcome<Self> {
        let saved =
            bytes.as_slice().strip_prefix(MAGIC).and_then(|own| postcard::from_bytes(own).ok());
        Ok(saved.ok_or(DAMAGED)?)
    }
}

fn key_of(node: &Gd<Node3D>) -> String {
    let own = (node.clone().try_cast::<TerraneAgent3D>().map(|own| named(&own.bind().save_key)))
        .or_else(|node| node.try_cast::<TerraneForager3D>().map(|own| named(&own.bind().save_key)));
    own.ok().flatten().unwrap_or_else(|| node.get_path().to_string())
}

impl Label {
    fn of(id: InstanceId) -> Option<Self> {
        let node = in_tree(id)?;
        let basis = node.get_global_basis().to_cols().map(|own| own.to_array());
        Some(Self { key: key_of(&node), scene: node.get_scene_file_path().to_string(), basis })
    }

    fn step(&self, node: Gd<Node3D>, origin: Origin, position: [f64; 3]) -> (Step, Basis) {
        let ([x, y, z], pose) = (self.basis.map(Vector3::from_array), Pose::new(origin, position));
        (
            Step { node, pose, velocity: Vector3::ZERO, turn: 0.0, is_jump: true },
            Basis::from_cols(x, y, z),
        )
    }
}

impl Terrane3D {
    fn nodes_by_key(&self) -> Outcome<Keyed> {
        fn by_key<T: Inherits<Node3D>>(
            nodes: Vec<Gd<T>>,
            taken: &mut FxHashSet<String>,
        ) -> Outcome<FxHashMap<String, Gd<T>>> {
            let keyed = |node: Gd<T>| match key_of(&node.clone().upcast()) {
                key if taken.insert(key.clone()) => Ok((key, node)),
                key => Err(format!("two agents have the `save_key` `{key}`").into()),
            };
            nodes.into_iter().map(keyed).collect()
        }
        let mut taken = FxHashSet::default();
        Ok(Keyed {
            agents: by_key(self.members(agent::GROUP), &mut taken)?,
            foragers: by_key(self.members(forager::GROUP), &mut taken)?,
        })
    }

    fn pack_agents(&mut self) -> Outcome<Vec<u8>> {
        self.nodes_by_key()?;
        self.muster()?;
        let Walkers { crowd, members, .. } = &self.navigation.walkers;
        let nodes = FxHashMap::from_iter(members.iter().map(|(&node, own)| (own.id, node)));
        let walkers = crowd.agents().iter().map(|own| {
            let node = *nodes.get(&own.id())?;
            let order = match Gd::<TerraneAgent3D>::try_from_instance_id(node).ok()?.bind().order {
                Order::Stop => None,
                Order::GoTo(goal) => Some(SavedOrder::GoTo(goal)),
                Order::Follow(leader) => {
                    in_tree(leader).map(|own| SavedOrder::Follow(key_of(&own)))
                }
            };
            Some((Label::of(node)?, order.unwrap_or(SavedOrder::Stop)))
        });
        let herds = self.navigation.herds.all.iter().map(|Herd { foragers, members, .. }| {
            let nodes = FxHashMap::from_iter(members.iter().map(|(&node, own)| (own.id, node)));
            let labels = foragers.foragers().iter().map(|own| Label::of(*nodes.get(&own.id())?));
            (foragers.to_bytes(), labels.collect())
        });
        let saved =
            Saved { crowd: crowd.to_bytes(), walkers: walkers.collect(), herds: herds.collect() };
        Ok(postcard::to_extend(&saved, MAGIC.to_vec())?)
    }

    /// A failure changes nothing.
    fn unpack_agents(&mut self, bytes: &PackedByteArray) -> Outcome<Vec<(Step, Basis)>> {
        let (saved, keyed) = (Saved::read(bytes)?, self.nodes_by_key()?);
        let (origin, profiles, root) = (self.origin(), self.profiles(), self.to_gd());
        let mut frame = Frame::unhurried(self.navmesh()?, origin, profiles);
        let (mut moves, mut herds) = (Vec::new(), Vec::<Herd>::new());
        for (bytes, labels) in &saved.herds {
            herds.extend(unpack_herd(&mut frame, bytes, labels, &keyed, &mut moves)?);
        }
        let mut walkers = Walkers {
            crowd: Crowd::from_bytes(frame.navmesh, &saved.crowd)?,
            ..Walkers::default()
        };
        let places =
            Vec::from_iter(walkers.crowd.agents().iter().map(|own| (own.id(), own.position())));
        if places.len() != saved.walkers.len() {
            return Err(DAMAGED.into());
        }
        let leader = |key: &String| {
            (keyed.agents.get(key).map(Gd::instance_id))
                .or_else(|| keyed.foragers.get(key).map(Gd::instance_id))
                .or_else(|| Some(root.get_node_or_null(key)?.instance_id()))
        };
        for ((id, position), own) in places.into_iter().zip(&saved.walkers) {
            let found =
                own.as_ref().and_then(|own| Some((own, keyed.agents.get(&own.0.key)?.clone())));
            let found = found.filter(|own| !walkers.members.contains_key(&own.1.instance_id()));
            let Some(((label, order), mut node)) = found else {
                logged(walkers.crowd.remove(id));
                continue;
            };
            node.bind_mut().order = match order {
                SavedOrder::Stop => Order::Stop,
                &SavedOrder::GoTo(goal) => Order::GoTo(goal),
                SavedOrder::Follow(key) => leader(key).map_or(Order::Stop, Order::Follow),
            };
            // Giving an order again does not lose the path, and covers one that the crowd had yet to take.
            let mut member = crowd::Member::new(id);
            member.pose = Some(Pose::new(origin, position));
            walkers.members.insert(node.instance_id(), member);
            moves.push(label.step(node.upcast(), origin, position));
        }
        self.navigation.regrow();
        (self.navigation.walkers, self.navigation.herds.all) = (walkers, herds);
        Ok(moves)
    }
}

/// `None` if none of its nodes is there. It takes the settings of the first that is.
fn unpack_herd(
    frame: &mut Frame,
    bytes: &[u8],
    labels: &[Option<Label>],
    keyed: &Keyed,
    moves: &mut Vec<(Step, Basis)>,
) -> Outcome<Option<Herd>> {
    let nodes = labels
        .iter()
        .map(|own| own.as_ref().and_then(|own| Some((own, keyed.foragers.get(&own.key)?))));
    let Some((_, first)) = nodes.clone().flatten().next() else { return Ok(None) };
    let settings = herds::settings_of(frame, first)?;
    let mut foragers = Foragers::from_bytes(frame.navmesh, settings.clone(), bytes)?;
    let places = Vec::from_iter(foragers.foragers().iter().map(|own| (own.id(), own.position())));
    if places.len() != labels.len() {
        return Err(DAMAGED.into());
    }
    let mut members = FxHashMap::default();
    for ((id, position), found) in places.into_iter().zip(nodes) {
        match found.filter(|own| !members.contains_key(&own.1.instance_id())) {
            Some((label, node)) => {
                members.insert(node.instance_id(), herds::Member::new(id));
                moves.push(label.step(node.clone().upcast(), frame.origin, position));
            }
            None => foragers.remove(id)?,
        }
    }
    Ok(Some(Herd { settings, foragers, members }))
}
