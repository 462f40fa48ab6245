//! An entity for each tile of solid ground and each part of its volumes, as plain data for any physics plugin.

use std::collections::BTreeMap;

use bevy::math::DVec3;
use bevy::prelude::*;
use terrane::{Collider, ColliderId, StructureId, VolumePart};

use super::frame::Frame;

/// Solid ground near a [`CollisionObserver`](crate::CollisionObserver), with the very triangles of
/// the finest mesh. The entity stands at the north-west corner, at a height of 0.
///
/// Give it your physics plugin's components in an observer of `On<Add, GroundCollider>`. It never
/// changes: after an edit it is despawned, and another is spawned in the same frame.
#[derive(Component, Clone, Debug, Deref)]
pub struct GroundCollider(Collider);

impl GroundCollider {
    /// Vertices from the entity, and triangles that are counter-clockwise seen from above. There
    /// are none where it has a hole, or where a [`VolumeCollider`] takes its place.
    pub fn trimesh(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let (vertices, triangles) = self.0.triangle_mesh();
        (vertices.into_iter().map(Vec3::from).collect(), triangles)
    }

    /// The props that block bodies, as upright cylinders, each with its centre from the entity.
    pub fn cylinders(&self) -> impl Iterator<Item = (Vec3, Cylinder)> {
        let corner = DVec3::from(corner_of(&self.0));
        self.0.footprints().iter().map(move |prop| {
            let centre = DVec3::from(prop.foot) - corner + DVec3::Y * prop.height / 2.0;
            (centre.as_vec3(), Cylinder::new(prop.radius as f32, prop.height as f32))
        })
    }

    /// For each structure that reaches over it, the vertices from the entity and the triangles of that
    /// part. The recipe's bridges and buildings are among them.
    pub fn structure_meshes(
        &self,
    ) -> impl Iterator<Item = (StructureId, Vec<Vec3>, Vec<[u32; 3]>)> {
        self.0.structures().iter().map(|part| {
            let vertices = part.vertices.iter().copied().map(Vec3::from).collect();
            (part.structure, vertices, part.triangles.clone())
        })
    }
}

/// Walls, floors and ceilings of a tunnel, an arch or a cave, in a cube of 16 voxels a side. There are none
/// unless `volumes` is set in [`TerrainSettings::stream`](crate::TerrainSettings::stream).
///
/// Give it your physics plugin's components in an observer of `On<Add, VolumeCollider>`. It stands where its
/// tile's [`GroundCollider`] does, and outlives that unless an edit changes its own triangles.
#[derive(Component, Clone, Debug, Deref)]
pub struct VolumeCollider(VolumePart);

impl VolumeCollider {
    /// Vertices from the entity, and triangles that are counter-clockwise seen from the air.
    pub fn trimesh(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let triangles = self.0.triangles().iter().map(|own| own.map(u32::from));
        (self.0.vertices().map(Vec3::from).collect(), triangles.collect())
    }
}

fn spawn(solid: impl Component, shape: &Collider, frame: &mut Frame) -> Entity {
    let place = frame.place(corner_of(shape));
    let global = GlobalTransform::from(place.1);
    frame.ecs.spawn((solid, place, global, ChildOf(frame.terrain))).id()
}

fn corner_of(shape: &Collider) -> [f64; 3] {
    let [x, z] = shape.area().min;
    [x, 0.0, z]
}

#[derive(Default)]
pub(super) struct Colliders {
    /// Each with the ids of its parts.
    entities: BTreeMap<ColliderId, (Entity, Vec<u64>)>,
    /// Each with how many tiles have it. For a moment that may be a tile and its successor.
    parts: BTreeMap<u64, (Entity, u32)>,
    /// Parts whose tiles have gone in this update.
    released: Vec<u64>,
    /// A collider cannot be hidden, so those of a hidden view have no entity yet.
    waiting: BTreeMap<ColliderId, Collider>,
    is_revealed: bool,
}

impl Colliders {
    pub fn add(&mut self, id: ColliderId, shape: Collider, frame: &mut Frame) {
        if self.is_revealed {
            for part in shape.volumes() {
                let new = || (spawn(VolumeCollider(part.clone()), &shape, frame), 0);
                self.parts.entry(part.id()).or_insert_with(new).1 += 1;
            }
            let parts = shape.volumes().iter().map(VolumePart::id).collect();
            self.entities.insert(id, (spawn(GroundCollider(shape.clone()), &shape, frame), parts));
        } else {
            self.waiting.insert(id, shape);
        }
    }

    pub fn remove(&mut self, id: ColliderId, frame: &mut Frame) {
        self.waiting.remove(&id);
        if let Some((entity, parts)) = self.entities.remove(&id) {
            frame.despawn(entity);
            self.released.extend(parts);
        }
    }

    /// Despawns the parts that no new tile has taken over.
    pub fn end_update(&mut self, frame: &mut Frame) {
        for id in self.released.drain(..) {
            let Some((entity, count)) = self.parts.get_mut(&id) else { continue };
            *count -= 1;
            if *count == 0 {
                frame.despawn(*entity);
                self.parts.remove(&id);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    pub fn reveal(&mut self, frame: &mut Frame) {
        self.is_revealed = true;
        for (id, shape) in std::mem::take(&mut self.waiting) {
            self.add(id, shape, frame);
        }
    }

    pub fn retire(self, frame: &mut Frame) {
        self.entities.into_values().for_each(|(entity, _)| frame.despawn(entity));
        self.parts.into_values().for_each(|(entity, _)| frame.despawn(entity));
    }
}
