//! Paths as messages, planned within a budget and again after edits.

use bevy::ecs::entity::{Entities, EntityHashMap};
use bevy::prelude::*;
use terrane::nav::{Path, PathId, PathQuery, Walker};

use super::state::{NavCosts, Navigation, left_until, priced};
use crate::origin::TerrainOrigin;
use crate::terrain::TerrainFailed;

/// Asks for a path. [`PathFound`] answers within some frames, and again whenever an edit or an
/// obstacle changes it, until `asker` asks for another, is despawned, or is in a [`ForgetPath`].
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FindPath {
    /// Any entity. Each has one path at a time, priced by the [`NavCosts`] that it has when it asks.
    pub asker: Entity,
    /// In Bevy's coordinates. Its height chooses the storey.
    pub from: Vec3,
    /// Likewise.
    pub to: Vec3,
    /// Who walks it.
    pub walker: Walker,
    /// An end that is blocked is moved by up to this many metres. By default 1.5 radii.
    pub snap: Option<f64>,
    /// Of a long route, finds only about this many metres, and the rest roughly. See [`PathQuery::ahead`].
    pub ahead: Option<f64>,
}

impl FindPath {
    /// For a walker of the default size.
    pub fn new(asker: Entity, from: Vec3, to: Vec3) -> Self {
        Self { asker, from, to, walker: Walker::default(), snap: None, ahead: None }
    }
}

/// Ends the answers to an entity's [`FindPath`].
#[derive(Message, Clone, Copy, Debug)]
pub struct ForgetPath(pub Entity);

/// An answer to a [`FindPath`].
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct PathFound {
    /// Who asked.
    pub asker: Entity,
    /// Whether it reaches the goal, its length, its links, and its corners in the world's coordinates.
    pub path: Path,
    /// Its corners in Bevy's coordinates, on the ground or a floor.
    pub corners: Vec<Vec3>,
}

/// Each asker's query, with its id once the navmesh has it.
#[derive(Resource, Default)]
pub(super) struct Paths(EntityHashMap<(PathQuery, Option<PathId>)>);

impl Paths {
    pub fn reset(&mut self) {
        self.0.values_mut().for_each(|(_, id)| *id = None);
    }
}

pub(super) fn plan(
    (navigation, origin, entities): (ResMut<Navigation>, Res<TerrainOrigin>, &Entities),
    (mut paths, costs): (ResMut<Paths>, Query<&NavCosts>),
    (mut requests, mut forgotten): (MessageReader<FindPath>, MessageReader<ForgetPath>),
    mut answers: MessageWriter<PathFound>,
    mut failures: MessageWriter<TerrainFailed>,
) {
    let (Navigation { navmesh, deadline, .. }, paths) = (navigation.into_inner(), &mut paths.0);
    let mut ended: Vec<_> = forgotten.read().filter_map(|own| paths.remove(&own.0)).collect();
    for request in requests.read() {
        let mut query =
            PathQuery::between(origin.to_world(request.from), origin.to_world(request.to));
        (query.walker, query.snap, query.ahead) = (request.walker, request.snap, request.ahead);
        ended.extend(paths.insert(request.asker, (query, None)));
    }
    ended.extend(paths.extract_if(|&asker, _| !entities.contains(asker)).map(|(_, path)| path));
    let Some(navmesh) = navmesh else { return };
    let mut refuse = |error: terrane::Error| _ = failures.write(TerrainFailed::logged(error));
    for id in ended.into_iter().filter_map(|(_, id)| id) {
        navmesh.drop_path(id).unwrap_or_else(&mut refuse);
    }
    paths.retain(|&asker, (query, id)| {
        let mut request = || {
            let walker = priced(query.walker, costs.get(asker).ok().map(|own| &own.0), navmesh)?;
            navmesh.request_path(query.walked_by(walker))
        };
        *id = id.or_else(|| request().map_err(&mut refuse).ok());
        id.is_some()
    });
    let planned = navmesh.update(left_until(*deadline));
    for (&asker, id) in paths.iter().filter_map(|(asker, (_, id))| Some((asker, (*id)?))) {
        if planned.contains(&id)
            && let Ok(Some(path)) = navmesh.path(id).map_err(&mut refuse)
        {
            let corners = path.corners.iter().map(|&point| origin.to_local(point)).collect();
            answers.write(PathFound { asker, path: path.clone(), corners });
        }
    }
}
