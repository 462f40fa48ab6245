//! Paths, agents and foragers on the terrain's navmesh.

mod agents;
mod paths;

use std::time::{Duration, Instant};

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use terrane::agents::{Forager, ForagerSettings};
use terrane::nav::{Agent, NavSettings, Navmesh, Obstacle, ObstacleId, PathQuery, Walker};

pub use agents::{AgentStateChanged, Foraging, MoveAgent, NavAgent, Order};
pub use paths::{FindPath, ForgetPath, PathFound};

use self::agents::Agents;
use self::paths::Paths;
use crate::query::answer;
use crate::{SaveTerrain, Terrain, TerrainFailed, TerrainOpened, TerrainOrigin, TerraneSystems};

pub(crate) fn plugin(app: &mut App) {
    let systems =
        (follow_world, place_obstacles, agents::enrol, agents::obey, agents::step, paths::plan);
    app.init_resource::<NavigationSettings>()
        .init_resource::<Navigation>()
        .add_message::<FindPath>()
        .add_message::<ForgetPath>()
        .add_message::<PathFound>()
        .add_message::<MoveAgent>()
        .add_message::<AgentStateChanged>()
        .add_systems(PostUpdate, regrow.before(crate::saves::save).in_set(TerraneSystems::Edit))
        .add_systems(PostUpdate, systems.chain().in_set(TerraneSystems::Navigate));
}

/// How paths and agents run. Nothing is built until something asks for it.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct NavigationSettings {
    /// The main thread's time in each frame. Searches get what moving the agents leaves of it.
    pub budget: Duration,
    /// For the next world that opens.
    pub navmesh: NavSettings,
    /// For the first [`Foraging`] entity in a world, and all after it.
    pub foragers: ForagerSettings,
}

impl Default for NavigationSettings {
    fn default() -> Self {
        Self { budget: Duration::from_millis(2), navmesh: default(), foragers: default() }
    }
}

/// Blocks a shape for every walker, in the world's coordinates, until it is changed or removed.
#[derive(Component, Clone, Debug)]
pub struct NavObstacle(pub Obstacle);

/// What has been asked for outlives a change of world, and is then asked of the new navmesh.
#[derive(Resource, Default)]
pub(crate) struct Navigation {
    navmesh: Option<Navmesh>,
    /// `None` for one that was refused.
    obstacles: EntityHashMap<Option<ObstacleId>>,
    agents: Agents,
    paths: Paths,
    deadline: Option<Instant>,
}

fn left_until(deadline: Option<Instant>) -> Duration {
    deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
}

/// Looks at agents, and asks the navmesh questions that are answered at once.
#[derive(SystemParam)]
pub struct Navigator<'w> {
    navigation: ResMut<'w, Navigation>,
    origin: Res<'w, TerrainOrigin>,
}

impl Navigator<'_> {
    /// With all of the library's API, in the world's coordinates; `None` until the terrain has opened.
    pub fn navmesh(&mut self) -> Option<&mut Navmesh> {
        self.navigation.navmesh.as_mut()
    }

    /// The corners of the shortest path, found now however long that takes. [`FindPath`] keeps to
    /// a budget instead. `None` unless it reaches the goal.
    pub fn find_path(&mut self, from: Vec3, to: Vec3, walker: Walker) -> Option<Vec<Vec3>> {
        let origin = *self.origin;
        let query = PathQuery::new(origin.on_map(from), origin.on_map(to)).walked_by(walker);
        let path = answer(self.navmesh()?.find_path(query))?;
        let is_found = path.status == terrane::nav::PathStatus::Found;
        is_found.then(|| path.corners.iter().map(|&point| origin.to_local(point)).collect())
    }

    /// The state, velocity and path of a [`NavAgent`], or of a living [`Foraging`] entity.
    pub fn agent(&self, entity: Entity) -> Option<&Agent> {
        self.navigation.agents.agent(entity)
    }

    /// The needs, goal and plan of a [`Foraging`] entity.
    pub fn forager(&self, entity: Entity) -> Option<&Forager> {
        self.navigation.agents.forager(entity)
    }

    /// Grows back all that foragers have grazed, which a save would otherwise lack for good.
    /// [`SaveTerrain`] and a change of recipe do this by themselves.
    pub fn regrow(&mut self) {
        self.navigation.agents.regrow();
    }
}

fn regrow(mut saves: MessageReader<SaveTerrain>, mut navigator: Navigator) {
    if saves.read().count() > 0 {
        navigator.regrow();
    }
}

fn follow_world(
    terrain: Option<Single<&Terrain>>,
    (navigation, settings): (ResMut<Navigation>, Res<NavigationSettings>),
    mut opened: MessageReader<TerrainOpened>,
    mut failures: MessageWriter<TerrainFailed>,
) {
    let (navigation, world) =
        (navigation.into_inner(), terrain.as_ref().and_then(|own| own.world()));
    navigation.deadline = Instant::now().checked_add(settings.budget);
    if opened.read().count() > 0 || (terrain.is_none() && navigation.navmesh.is_some()) {
        let made = world.map(|world| Navmesh::new(world, settings.navmesh)).transpose();
        navigation.navmesh =
            made.map_err(|error| failures.write(TerrainFailed::logged(error))).unwrap_or_default();
        navigation.obstacles.clear();
        navigation.agents.leave_world();
        navigation.paths.leave_world();
    }
    // The next world takes over this one's edits, and grazing is one.
    navigation.agents.set_grazing(terrain.is_some_and(|terrain| !terrain.is_opening()));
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
            answer(navmesh.remove_obstacle(id));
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
