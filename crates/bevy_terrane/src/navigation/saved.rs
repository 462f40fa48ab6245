//! Agents and foragers as bytes. Games store these, so a change to the types here needs a new version.

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use terrane::agents::Foragers;
use terrane::nav::{Costs, Crowd, Navmesh};

use super::members::{Agents, Foraging, Member, NavAgent, Target, herd_settings};
use super::state::{NavCosts, Navigation, NavigationSettings};
use crate::origin::TerrainOrigin;
use crate::query::ok_or_log;
use crate::terrain::{Terrain, TerrainFailed};

/// Its last byte is the version.
const MAGIC: &[u8] = b"TRB\x01";

/// The game's own number for an entity, which no other may have. Only the agents and foragers that have one
/// are saved. Give one to whatever they follow, too.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AgentKey(pub u64);

/// Puts back what [`Navigator::save_agents`](super::Navigator::save_agents) gave. It waits for a terrain
/// that is opening.
///
/// Each agent goes to the entity with its [`AgentKey`], which is spawned if there is none. Any others are
/// set down afresh where they stand.
#[derive(Message, Clone, Debug)]
pub struct RestoreAgents(pub Vec<u8>);

#[derive(Serialize, Deserialize)]
struct Saved {
    crowd: Vec<u8>,
    /// In the crowd's order, with `None` for one that has no key.
    walkers: Vec<Option<SavedWalker>>,
    /// With their keys, likewise.
    herd: Option<(Vec<u8>, Vec<Option<u64>>)>,
}

#[derive(Serialize, Deserialize)]
struct SavedWalker {
    key: u64,
    costs: Option<Costs>,
    goal: Option<[f64; 3]>,
    leader: Option<u64>,
}

impl Agents {
    pub(super) fn to_bytes(&self) -> Option<Vec<u8>> {
        let key = |entity: &Entity| self.keys.get(entity).copied();
        let mut walkers = FxHashMap::from_iter(self.walkers.iter().filter_map(|(entity, own)| {
            let (goal, leader) = match self.targets.get(entity) {
                Some((Target::GoTo(goal), _)) => (Some(*goal), None),
                Some((Target::Follow(leader), _)) => (None, key(leader)),
                _ => (None, None),
            };
            Some((
                own.id,
                SavedWalker { key: key(entity)?, costs: own.costs.clone(), goal, leader },
            ))
        }));
        let foragers = FxHashMap::from_iter(
            self.forager_ids.iter().filter_map(|(entity, &id)| Some((id, key(entity)?))),
        );
        if walkers.is_empty() && foragers.is_empty() {
            return None;
        }
        let herd = self.foragers.as_ref().map(|herd| {
            let keys = herd.foragers().iter().map(|own| foragers.get(&own.id()).copied());
            (herd.to_bytes(), keys.collect())
        });
        let walkers = self.crowd.agents().iter().map(|own| walkers.remove(&own.id())).collect();
        postcard::to_extend(&Saved { crowd: self.crowd.to_bytes(), walkers, herd }, MAGIC.to_vec())
            .ok()
    }
}

/// Saved agents that have been checked, and are on a navmesh.
struct Unpacked {
    crowd: Crowd,
    walkers: Vec<Option<SavedWalker>>,
    herd: Option<(Foragers, Vec<Option<u64>>)>,
}

impl Unpacked {
    fn new(
        bytes: &[u8],
        navmesh: &mut Navmesh,
        settings: &NavigationSettings,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        const DAMAGED: &str = "the bytes are damaged, or are not from `Navigator::save_agents`";
        let saved = bytes.strip_prefix(MAGIC).and_then(|rest| postcard::from_bytes(rest).ok());
        let Saved { crowd, walkers, herd } = saved.ok_or(DAMAGED)?;
        let crowd = Crowd::from_bytes(navmesh, &crowd)?;
        let herd = herd.map(|(bytes, keys)| {
            let settings = herd_settings(settings, navmesh)?;
            Foragers::from_bytes(navmesh, settings, &bytes).map(|herd| (herd, keys))
        });
        let herd = herd.transpose()?;
        let is_whole = crowd.agents().len() == walkers.len()
            && herd.iter().all(|(herd, keys)| herd.foragers().len() == keys.len());
        Ok(is_whole.then_some(Self { crowd, walkers, herd }).ok_or(DAMAGED)?)
    }

    fn install(self, agents: &mut Agents, origin: TerrainOrigin, commands: &mut Commands) {
        let Self { mut crowd, walkers, herd } = self;
        agents.reset();
        let mut known = FxHashMap::from_iter(agents.keys.iter().map(|(&own, &key)| (key, own)));
        let mut entity_at = |key: u64, position: [f64; 3], commands: &mut Commands| {
            let (place, entity) = (origin.to_local(position), known.get(&key).copied());
            let entity = entity.unwrap_or_else(|| commands.spawn(AgentKey(key)).id());
            let mut own = commands.entity(entity);
            own.entry::<Transform>().or_default().and_modify(move |mut at| at.translation = place);
            known.insert(key, entity);
            entity
        };
        let mut followers = Vec::new();
        let all = crowd.agents().iter().map(|own| (own.id(), own.position(), own.settings()));
        for ((id, position, settings), saved) in Vec::from_iter(all).into_iter().zip(walkers) {
            let Some(SavedWalker { key, costs, goal, leader }) = saved else {
                ok_or_log(crowd.remove(id));
                continue;
            };
            let (entity, mut agent) = (entity_at(key, position, commands), NavAgent(settings));
            let mut own = commands.entity(entity);
            own.remove::<(Foraging, NavCosts)>();
            if let Some(costs) = &costs {
                agent.0.walker.costs = None;
                own.insert(NavCosts(costs.clone()));
            }
            own.insert(agent);
            let member = Member { is_restored: true, ..Member::new(id, costs) };
            if let Some(twin) = agents.walkers.insert(entity, member) {
                ok_or_log(crowd.remove(twin.id));
            }
            agents.targets.insert(entity, (goal.map_or(Target::Stop, Target::GoTo), true));
            followers.extend(leader.map(|leader| (entity, leader)));
        }
        agents.crowd = crowd;
        if let Some((mut herd, keys)) = herd {
            let all = Vec::from_iter(herd.foragers().iter().map(|own| (own.id(), own.position())));
            for ((id, position), key) in all.into_iter().zip(keys) {
                let entity = key.map(|key| entity_at(key, position, commands));
                let unwanted = entity.map_or(Some(id), |entity| {
                    commands.entity(entity).remove::<NavAgent>().insert(Foraging);
                    agents.forager_ids.insert(entity, id)
                });
                if let Some(id) = unwanted {
                    ok_or_log(herd.remove(id));
                }
            }
            agents.foragers = Some(herd);
        }
        for (follower, key) in followers {
            if let Some(&leader) = known.get(&key) {
                agents.targets.insert(follower, (Target::Follow(leader), true));
            }
        }
    }
}

pub(super) fn note_keys(
    mut agents: ResMut<Agents>,
    changed: Query<(Entity, &AgentKey), Changed<AgentKey>>,
    mut removed: RemovedComponents<AgentKey>,
) {
    removed.read().for_each(|entity| _ = agents.keys.remove(&entity));
    agents.keys.extend(changed.iter().map(|(entity, key)| (entity, key.0)));
}

pub(super) fn restore(
    (mut navigation, mut agents): (ResMut<Navigation>, ResMut<Agents>),
    (settings, origin): (Res<NavigationSettings>, Res<TerrainOrigin>),
    terrain: Option<Single<&Terrain>>,
    (mut requests, mut waiting): (MessageReader<RestoreAgents>, Local<Option<Vec<u8>>>),
    mut failures: MessageWriter<TerrainFailed>,
    mut commands: Commands,
) {
    if let Some(RestoreAgents(bytes)) = requests.read().last() {
        *waiting = Some(bytes.clone());
    }
    let Some(bytes) = waiting.take_if(|_| !terrain.is_some_and(|own| own.is_opening())) else {
        return;
    };
    let navmesh = navigation.navmesh.as_mut().ok_or_else(|| "there is no open terrain".into());
    match navmesh.and_then(|navmesh| Unpacked::new(&bytes, navmesh, &settings)) {
        Ok(unpacked) => unpacked.install(&mut agents, *origin, &mut commands),
        Err(error) => {
            failures.write(TerrainFailed::logged(format!("agents cannot be restored: {error}")));
        }
    }
}
