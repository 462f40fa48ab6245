//! Paths, agents and foragers on the terrain's navmesh.

mod agents;
mod links;
mod members;
mod paths;
mod saved;
mod state;

use std::time::Instant;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use terrane::agents::Forager;
use terrane::nav::{Agent, Navmesh, Obstacle, PathQuery, Walker};

pub use agents::{AgentStateChanged, MoveAgent, Order};
pub use links::{FinishLink, LinkReached};
pub use members::{Foraging, NavAgent};
pub use paths::{FindPath, ForgetPath, PathFound};
pub use saved::{AgentKey, RestoreAgents};
pub use state::{NavCosts, NavigationSettings};

use self::members::Agents;
use self::paths::Paths;
use self::state::Navigation;
use crate::origin::TerrainOrigin;
use crate::query::ok_or_log;
use crate::saves::SaveTerrain;
use crate::schedule::TerraneSystems;
use crate::terrain::{Terrain, TerrainFailed, TerrainOpened};

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        follow_world,
        place_obstacles,
        saved::note_keys,
        saved::restore,
        members::sync,
        agents::apply_orders,
        links::finish,
        agents::step,
        links::announce,
        paths::plan,
    );
    app.init_resource::<NavigationSettings>()
        .init_resource::<Navigation>()
        .init_resource::<Agents>()
        .init_resource::<Paths>()
        .add_message::<FindPath>()
        .add_message::<ForgetPath>()
        .add_message::<PathFound>()
        .add_message::<MoveAgent>()
        .add_message::<AgentStateChanged>()
        .add_message::<LinkReached>()
        .add_message::<FinishLink>()
        .add_message::<RestoreAgents>()
        .add_systems(PostUpdate, regrow.before(crate::saves::save).in_set(TerraneSystems::Edit))
        .add_systems(PostUpdate, systems.chain().in_set(TerraneSystems::Navigate));
}

/// Blocks a shape for every walker, in the world's coordinates, until it is changed or removed.
#[derive(Component, Clone, Debug)]
pub struct NavObstacle(pub Obstacle);

/// Looks at agents, and asks the navmesh questions that are answered at once.
#[derive(SystemParam)]
pub struct Navigator<'w> {
    navigation: ResMut<'w, Navigation>,
    agents: ResMut<'w, Agents>,
    origin: Res<'w, TerrainOrigin>,
}

impl Navigator<'_> {
    /// With all of the library's API, in the world's coordinates; `None` until the terrain has opened.
    pub fn navmesh(&mut self) -> Option<&mut Navmesh> {
        self.navigation.navmesh.as_mut()
    }

    /// The corners of the shortest path, found now however long that takes. [`FindPath`] keeps to
    /// a budget instead. `None` unless it reaches the goal. The heights of the ends choose their storeys.
    pub fn find_path(&mut self, from: Vec3, to: Vec3, walker: Walker) -> Option<Vec<Vec3>> {
        let origin = *self.origin;
        let query =
            PathQuery::between(origin.to_world(from), origin.to_world(to)).walked_by(walker);
        let path = ok_or_log(self.navmesh()?.find_path(query))?;
        let is_found = path.status == terrane::nav::PathStatus::Found;
        is_found.then(|| path.corners.iter().map(|&point| origin.to_local(point)).collect())
    }

    /// The state, velocity and path of a [`NavAgent`], or of a living [`Foraging`] entity.
    pub fn agent(&self, entity: Entity) -> Option<&Agent> {
        self.agents.agent(entity)
    }

    /// The needs, goal and plan of a [`Foraging`] entity.
    pub fn forager(&self, entity: Entity) -> Option<&Forager> {
        self.agents.forager(entity)
    }

    /// Grows back all that foragers have grazed, which a save would otherwise lack for good.
    /// [`SaveTerrain`] and a change of recipe do this by themselves.
    pub fn regrow(&mut self) {
        self.agents.regrow();
    }

    /// The places, orders, paths and needs of those that have an [`AgentKey`], as of the last frame, for
    /// [`RestoreAgents`]. `None` if there are none. It regrows first, as a save does.
    pub fn save_agents(&mut self) -> Option<Vec<u8>> {
        self.regrow();
        self.agents.to_bytes()
    }
}

fn regrow(mut saves: MessageReader<SaveTerrain>, mut navigator: Navigator) {
    if saves.read().count() > 0 {
        navigator.regrow();
    }
}

/// Orders and requests for paths outlive a change of world, and go to the new navmesh.
fn follow_world(
    terrain: Option<Single<&Terrain>>,
    (navigation, settings): (ResMut<Navigation>, Res<NavigationSettings>),
    (mut agents, mut paths): (ResMut<Agents>, ResMut<Paths>),
    mut opened: MessageReader<TerrainOpened>,
    mut failures: MessageWriter<TerrainFailed>,
) {
    let (navigation, world) =
        (navigation.into_inner(), terrain.as_ref().and_then(|own| own.world()));
    navigation.deadline = Instant::now().checked_add(settings.budget);
    if opened.read().count() > 0 || (world.is_none() && navigation.navmesh.is_some()) {
        let made = world.map(|world| Navmesh::new(world, settings.navmesh)).transpose();
        navigation.navmesh =
            made.map_err(|error| failures.write(TerrainFailed::logged(error))).unwrap_or_default();
        navigation.obstacles.clear();
        agents.reset();
        paths.reset();
    }
    // The next world takes over this one's edits, and grazing is one.
    agents.set_grazing(terrain.is_some_and(|terrain| !terrain.is_opening()));
}

fn place_obstacles(
    navigation: ResMut<Navigation>,
    wanted: Query<(Entity, Ref<NavObstacle>)>,
    mut failures: MessageWriter<TerrainFailed>,
) {
    let Navigation { navmesh: Some(navmesh), obstacles, .. } = navigation.into_inner() else {
        return;
    };
    obstacles.retain(|&entity, id| {
        let stays = wanted.get(entity).is_ok_and(|(_, obstacle)| !obstacle.is_changed());
        if let (false, &mut Some(id)) = (stays, id) {
            ok_or_log(navmesh.remove_obstacle(id));
        }
        stays
    });
    for (entity, obstacle) in &wanted {
        obstacles.entry(entity).or_insert_with(|| {
            let added = navmesh.add_obstacle(obstacle.0.clone());
            added.map_err(|error| failures.write(TerrainFailed::logged(error))).ok()
        });
    }
}
