//! Questions about the ground, in Bevy's coordinates.

use bevy::ecs::system::SystemParam;
use bevy::math::DVec3;
use bevy::prelude::*;
use terrane::{Anchor, Marker, MarkerId, Material, PropId, Ray, Structure, StructureId};

use crate::origin::TerrainOrigin;
use crate::streaming::Streaming;
use crate::terrain::Terrain;

/// Asks about the ground anywhere, loaded or not, in Bevy's coordinates.
///
/// Answers are `None` where there is no ground, and before the terrain has opened. A refused
/// question, such as one with a NaN, is logged and has no answer either.
#[derive(SystemParam)]
pub struct TerrainQuery<'w, 's> {
    terrains: Query<'w, 's, (&'static Terrain, Option<&'static Streaming>)>,
    origin: Res<'w, TerrainOrigin>,
}

/// Where a ray ends, in Bevy's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundHit {
    /// The point.
    pub position: Vec3,
    /// The same as the world's `[x, z]`, as edits take it.
    pub on_map: [f64; 2],
    /// The same as the world's `[x, y, z]`, as [`Edit::Dig`](terrane::Edit::Dig) takes it.
    pub in_world: [f64; 3],
    /// A unit vector out of what was hit.
    pub normal: Vec3,
    /// From the ray's origin, in metres.
    pub distance: f32,
    /// The prop, if it was one.
    pub prop: Option<PropId>,
    /// The structure, if it was one. The recipe's buildings are props too.
    pub structure: Option<StructureId>,
}

impl TerrainQuery<'_, '_> {
    /// The world on screen, for all else that the library can answer.
    pub fn world(&self) -> Option<&terrane::World> {
        self.terrains.single().ok()?.0.world()
    }

    /// Converts between Bevy's coordinates and the world's.
    pub fn origin(&self) -> TerrainOrigin {
        *self.origin
    }

    /// The y of the top of the ground, straight above or below a point.
    pub fn height(&self, point: Vec3) -> Option<f32> {
        let height = ok_or_log(self.world()?.height(self.origin.on_map(point)))??;
        Some((height - self.origin.0.y) as f32)
    }

    /// The y of the first ground at or under a point that faces up: the floor of a tunnel, the top of an
    /// arch, or the open ground.
    pub fn floor(&self, point: Vec3) -> Option<f32> {
        let floor = ok_or_log(self.world()?.floor(self.origin.to_world(point)))??;
        Some((floor - self.origin.0.y) as f32)
    }

    /// Whether a point is inside the ground, with its tunnels, arches and caves.
    pub fn is_solid(&self, point: Vec3) -> bool {
        let is_solid =
            |world: &terrane::World| ok_or_log(world.is_solid(self.origin.to_world(point)));
        self.world().and_then(is_solid).unwrap_or_default()
    }

    /// What the ground at a point is made of; `None` in the air.
    pub fn material_at(&self, point: Vec3) -> Option<&Material> {
        ok_or_log(self.world()?.material_at(self.origin.to_world(point)))?
    }

    /// The unit normal of the ground straight above or below a point.
    pub fn normal(&self, point: Vec3) -> Option<Vec3> {
        let normal = ok_or_log(self.world()?.normal(self.origin.on_map(point)))??;
        Some(DVec3::from(normal).as_vec3())
    }

    /// The metres of water on the ground straight above or below a point; 0 where it is dry.
    pub fn water_depth(&self, point: Vec3) -> f32 {
        let depth =
            |world: &terrane::World| ok_or_log(world.water_depth(self.origin.on_map(point)));
        self.world().and_then(depth).unwrap_or_default() as f32
    }

    /// The current straight above or below a point, in metres a second. It is level, and 0 in
    /// still water and on dry land.
    pub fn flow(&self, point: Vec3) -> Vec3 {
        let flow = |world: &terrane::World| ok_or_log(world.flow(self.origin.on_map(point)));
        let [x, z] = self.world().and_then(flow).unwrap_or_default();
        vec3(x as f32, 0.0, z as f32)
    }

    /// The first ground, prop or structure that a ray meets within `length` metres.
    pub fn raycast(&self, ray: Ray3d, length: f32) -> Option<GroundHit> {
        self.cast(ray, length, |_| {})
    }

    /// Like [`TerrainQuery::raycast`], but it passes through props, and so through the recipe's buildings.
    pub fn raycast_floor(&self, ray: Ray3d, length: f32) -> Option<GroundHit> {
        self.cast(ray, length, |ray| ray.hits_props = false)
    }

    /// Like [`TerrainQuery::raycast`], but it passes through props and structures.
    pub fn raycast_ground(&self, ray: Ray3d, length: f32) -> Option<GroundHit> {
        self.cast(ray, length, |ray| (ray.hits_props, ray.hits_structures) = (false, false))
    }

    fn cast(&self, ray: Ray3d, length: f32, narrow: impl Fn(&mut Ray)) -> Option<GroundHit> {
        let (start, direction) = (self.origin.to_world(ray.origin), ray.direction.as_dvec3());
        let mut ray = Ray::new(start, direction.to_array(), length.into());
        narrow(&mut ray);
        let hit = ok_or_log(self.world()?.raycast(&ray))??;
        Some(GroundHit {
            position: self.origin.to_local(hit.position),
            on_map: [hit.position[0], hit.position[2]],
            in_world: hit.position,
            normal: DVec3::from(hit.normal).as_vec3(),
            distance: hit.distance as f32,
            prop: hit.prop,
            structure: hit.structure,
        })
    }

    /// A structure, in range or not, in the world's coordinates.
    pub fn structure(&self, id: StructureId) -> Option<Structure> {
        ok_or_log(self.world()?.structure(id))?
    }

    /// A link, a door or a zone, in the world's coordinates.
    pub fn marker(&self, id: MarkerId) -> Option<Marker> {
        self.world()?.marker(id)
    }

    /// The bytes that [`Edit::Attach`](terrane::Edit::Attach) left with a prop, a structure or the ground.
    pub fn attached(&self, anchor: Anchor) -> Option<Vec<u8>> {
        ok_or_log(self.world()?.attached(anchor))?
    }

    /// Whether no ground, prop or structure is between two points. They may lie on the ground.
    pub fn line_of_sight(&self, from: Vec3, to: Vec3) -> Option<bool> {
        ok_or_log(self.world()?.line_of_sight(self.origin.to_world(from), self.origin.to_world(to)))
    }

    /// Whether there is a [`GroundCollider`](crate::GroundCollider) straight above or below a
    /// point. Hold a new body still until there is.
    pub fn is_solid_at(&self, point: Vec3) -> bool {
        self.stream().is_some_and(|stream| stream.is_solid_at(self.origin.on_map(point)))
    }

    /// Whether the ground straight above or below a point is shown as finely as it is wanted.
    pub fn is_ready_at(&self, point: Vec3) -> bool {
        self.stream().is_some_and(|stream| stream.is_ready_at(self.origin.on_map(point)))
    }

    fn stream(&self) -> Option<&terrane::Stream> {
        Some(self.terrains.single().ok()?.1?.shown.as_ref()?.stream())
    }
}

pub(crate) fn ok_or_log<T>(outcome: terrane::Result<T>) -> Option<T> {
    outcome.inspect_err(|error| warn!("{error}")).ok()
}
