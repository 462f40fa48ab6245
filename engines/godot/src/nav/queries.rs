//! Questions for the navmesh that are answered at once. They build the tiles that they need.

use godot::prelude::*;
use terrane::nav::{Navmesh, Path, PathQuery, PathStatus, Walker};

use super::TerraneWalker;
use super::path::{path_points, path_record};
use crate::origin::Origin;
use crate::report::{Outcome, logged};
use crate::terrain::Terrane3D;

/// In metres: how far a drawn navmesh may be from its ground.
const TOLERANCE: f64 = 0.25;

#[godot_api(secondary)]
impl Terrane3D {
    /// The points of the shortest path for [member navigation_walker], along the ground and its floors. It is empty
    /// unless it reaches the goal. The heights of the ends choose their storeys.
    ///
    /// It is found now, however long that takes. [method request_path] keeps to a budget instead.
    #[func]
    fn find_path(&mut self, from: Vector3, to: Vector3) -> PackedVector3Array {
        self.with_path([from, to], None, |navmesh, origin, path| match path.status {
            PathStatus::Found => path_points(navmesh.world(), origin, path),
            _ => Ok(PackedVector3Array::new()),
        })
    }

    /// Like [method find_path], for any walker, and with all that [method TerranePath.get_result] gives.
    #[func]
    fn query_path(
        &mut self,
        from: Vector3,
        to: Vector3,
        walker: Option<Gd<TerraneWalker>>,
    ) -> VarDictionary {
        self.with_path([from, to], walker, |navmesh, origin, path| {
            path_record(navmesh.world(), origin, path)
        })
    }

    /// The walkable point that is nearest to `position`, within `reach` metres. It is [constant Vector3.INF] if there
    /// is none. `walker` may be null.
    #[func]
    fn get_nearest_point(
        &mut self,
        position: Vector3,
        reach: f64,
        walker: Option<Gd<TerraneWalker>>,
    ) -> Vector3 {
        self.find_point(walker, |navmesh, origin, walker| {
            navmesh.nearest_position(walker, origin.to_world(position), reach)
        })
    }

    /// A random point within `reach` metres that can be walked to from `from`. A `seed` always gives the same. It is
    /// [constant Vector3.INF] if `from` is blocked.
    #[func]
    fn get_random_point(
        &mut self,
        from: Vector3,
        reach: f64,
        seed: i64,
        walker: Option<Gd<TerraneWalker>>,
    ) -> Vector3 {
        self.find_point(walker, |navmesh, origin, walker| {
            navmesh.random_point(walker, origin.on_map(from), reach, seed as u64)
        })
    }

    /// Where a straight walk ends: on the ground at `to`, or at the first wall. It is [constant Vector3.INF] if `from`
    /// is blocked.
    #[func]
    fn walk_straight(
        &mut self,
        from: Vector3,
        to: Vector3,
        walker: Option<Gd<TerraneWalker>>,
    ) -> Vector3 {
        self.find_point(walker, |navmesh, origin, walker| {
            let walk = navmesh.walk_straight(walker, origin.on_map(from), origin.on_map(to))?;
            Ok(walk.map(|own| own.end))
        })
    }

    /// The walkable ground of `area` as triangles, as [method Mesh.get_faces] gives them, to draw while you debug.
    #[func]
    fn get_walkable_faces(
        &mut self,
        area: Rect2,
        walker: Option<Gd<TerraneWalker>>,
    ) -> PackedVector3Array {
        self.ask_navmesh(walker, |navmesh, origin, walker| {
            let all = navmesh.polygons_on_ground(walker, origin.area_of(area), TOLERANCE)?;
            let fans =
                all.iter().flat_map(|own| (2..own.len()).map(|at| [own[0], own[at], own[at - 1]]));
            Ok(origin.line_of(fans.flatten()))
        })
    }

    /// The navmesh's `tiles_built` so far, its `cache_bytes`, and how many requested paths are `pending`.
    #[func]
    fn get_navigation_stats(&self) -> VarDictionary {
        let stats = self.navigation.navmesh.as_ref().map(Navmesh::stats).unwrap_or_default();
        crate::api::record! {
            "tiles_built" => (stats.tiles_built as i64),
            "cache_bytes" => (stats.cache_bytes as i64),
            "pending" => (stats.searches as i64),
        }
    }
}

impl Terrane3D {
    fn ask_navmesh<T: Default>(
        &mut self,
        walker: Option<Gd<TerraneWalker>>,
        question: impl FnOnce(&mut Navmesh, Origin, Walker) -> Outcome<T>,
    ) -> T {
        let (origin, profile) = (self.origin(), self.profiles().of(walker.as_ref()));
        let answer = self.navmesh().and_then(|navmesh| {
            let walker = profile.on(navmesh)?;
            question(navmesh, origin, walker)
        });
        logged(answer).unwrap_or_default()
    }

    fn find_point(
        &mut self,
        walker: Option<Gd<TerraneWalker>>,
        find: impl FnOnce(&mut Navmesh, Origin, Walker) -> terrane::Result<Option<[f64; 3]>>,
    ) -> Vector3 {
        let found = self.ask_navmesh(walker, |navmesh, origin, walker| {
            Ok(find(navmesh, origin, walker)?.map(|point| origin.to_local(point)))
        });
        found.unwrap_or(Vector3::INF)
    }

    fn with_path<T: Default>(
        &mut self,
        [from, to]: [Vector3; 2],
        walker: Option<Gd<TerraneWalker>>,
        read: impl FnOnce(&Navmesh, Origin, &Path) -> Outcome<T>,
    ) -> T {
        let snap = self.profiles().of(walker.as_ref()).snap;
        self.ask_navmesh(walker, |navmesh, origin, walker| {
            let mut query = PathQuery::between(origin.to_world(from), origin.to_world(to));
            (query.walker, query.snap) = (walker, Some(snap));
            let path = navmesh.find_path(query)?;
            read(navmesh, origin, &path)
        })
    }
}
