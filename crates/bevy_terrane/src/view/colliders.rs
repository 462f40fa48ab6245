//! An entity for each tile of solid ground, as plain data for any physics plugin.

use std::collections::BTreeMap;

use bevy::math::DVec3;
use bevy::prelude::*;
use terrane::{Collider, ColliderId, StructureId};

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
    /// are no triangles if it is all hole.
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

fn corner_of(shape: &Collider) -> [f64; 3] {
    let [x, z] = shape.area().min;
    [x, 0.0, z]
}

#[derive(Default)]
pub(super) struct Colliders {
    entities: BTreeMap<ColliderId, Entity>,
    /// A collider cannot be hidden, so those of a hidden view have no entity yet.
    waiting: BTreeMap<ColliderId, Collider>,
    is_revealed: bool,
}

impl Colliders {
    pub fn add(&mut self, id: ColliderId, shape: Collider, frame: &mut Frame) {
        if self.is_revealed {
            let place = frame.place(corner_of(&shape));
            let global = GlobalTransform::from(place.1);
            let entity =
                frame.ecs.spawn((GroundCollider(shape), place, global, ChildOf(frame.terrain)));
            self.entities.insert(id, entity.id());
        } else {
            self.waiting.insert(id, shape);
        }
    }

    pub fn remove(&mut self, id: ColliderId, frame: &mut Frame) {
        self.waiting.remove(&id);
        if let Some(entity) = self.entities.remove(&id) {
            frame.despawn(entity);
        }
    }

    pub fn reveal(&mut self, frame: &mut Frame) {
        self.is_revealed = true;
        for (id, shape) in std::mem::take(&mut self.waiting) {
            self.add(id, shape, frame);
        }
    }

    pub fn retire(self, frame: &mut Frame) {
        self.entities.into_values().for_each(|entity| frame.despawn(entity));
    }
}
