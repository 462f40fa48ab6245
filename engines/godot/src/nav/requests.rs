//! Paths that are planned within the budget, and again after edits.

use godot::prelude::*;
use rustc_hash::FxHashSet;
use terrane::nav::{Navmesh, Path, PathId, PathQuery};

use super::path::TerranePath;
use super::walker::Profile;
use super::{Frame, TerraneWalker, emit_later};
use crate::report::{Outcome, logged};
use crate::terrain::Terrane3D;

#[derive(Default)]
pub(super) struct Requests(Vec<Request>);

struct Request {
    /// Of its `TerranePath`, which only scripts keep alive.
    owner: InstanceId,
    query: PathQuery,
    profile: Profile,
    /// `None` until the navmesh has it.
    id: Option<PathId>,
}

#[godot_api(secondary)]
impl Terrane3D {
    /// Asks for a path, which is planned over some physics frames within [member navigation_budget]. Keep what it
    /// gives in a variable, and wait for its [signal TerranePath.changed]. `walker` may be null.
    ///
    /// With `ahead`, only about that many metres of a route of kilometres are found, and the rest roughly.
    #[func]
    fn request_path(
        &mut self,
        from: Vector3,
        to: Vector3,
        walker: Option<Gd<TerraneWalker>>,
        #[opt(default = 0.0)] ahead: f64,
    ) -> Gd<TerranePath> {
        let (origin, profile) = (self.origin(), self.profiles().of(walker.as_ref()));
        let mut query = PathQuery::between(origin.to_world(from), origin.to_world(to));
        (query.snap, query.ahead) = (Some(profile.snap), (ahead != 0.0).then_some(ahead));
        let path = TerranePath::pending(self.base().instance_id());
        let request = Request { owner: path.instance_id(), query, profile, id: None };
        self.navigation.requests.0.push(request);
        path
    }
}

impl Request {
    fn submit(&self, navmesh: &mut Navmesh) -> Outcome<PathId> {
        let walker = self.profile.on(navmesh)?;
        Ok(navmesh.request_path(self.query.walked_by(walker))?)
    }

    fn answer(&self, path: Option<Path>) {
        let Ok(mut owner) = Gd::<TerranePath>::try_from_instance_id(self.owner) else { return };
        let answer = Some(path);
        // A search is run again for any change to its tiles, and mostly finds the same.
        if owner.bind().answer != answer {
            owner.bind_mut().answer = answer;
            emit_later(&owner, "changed", |_| Some(Vec::new()));
        }
    }
}

impl Requests {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// For another navmesh.
    pub fn reset(&mut self) {
        self.0.iter_mut().for_each(|own| own.id = None);
    }

    pub fn update(&mut self, frame: &mut Frame) {
        self.0.retain_mut(|own| {
            if !own.owner.lookup_validity() {
                own.id.into_iter().for_each(|id| _ = logged(frame.navmesh.drop_path(id)));
                return false;
            }
            own.id = own.id.or_else(|| logged(own.submit(frame.navmesh)));
            if own.id.is_none() {
                own.answer(None);
            }
            own.id.is_some()
        });
        let planned = FxHashSet::from_iter(frame.spend(1, Navmesh::update));
        for own in &self.0 {
            if let Some(id) = own.id.filter(|id| planned.contains(id)) {
                own.answer(logged(frame.navmesh.path(id)).flatten().cloned());
            }
        }
    }
}
