//! A view's access to the ECS.

use bevy::prelude::*;

use super::pool::{Pool, Pooled};
use crate::origin::{TerrainOrigin, WorldPosition};
use crate::terrain::{TerrainFailed, TerrainSettings};

/// Where a view puts its entities, for one frame.
pub(crate) struct Frame<'a> {
    pub ecs: &'a mut World,
    pub terrain: Entity,
    pub origin: TerrainOrigin,
    pub settings: &'a TerrainSettings,
    pub pool: &'a mut Pool,
}

impl Frame<'_> {
    pub fn fail(&mut self, reason: impl ToString) {
        self.ecs.write_message(TerrainFailed::logged(reason));
    }

    /// What puts an entity at a point of the world.
    pub fn place(&self, position: [f64; 3]) -> (WorldPosition, Transform) {
        (WorldPosition(position), Transform::from_translation(self.origin.to_local(position)))
    }

    /// Changes a component. A game may have despawned the entity, which is no error.
    pub fn set<C>(&mut self, entity: Entity, value: C)
    where
        C: Component<Mutability = bevy::ecs::component::Mutable> + PartialEq,
    {
        if let Some(mut component) = self.ecs.get_mut::<C>(entity) {
            component.set_if_neq(value);
        }
    }

    pub fn despawn(&mut self, entity: Entity) {
        self.ecs.try_despawn(entity).ok();
    }

    /// Makes a chunk entity, from the pool if it has one.
    pub fn take_chunk(&mut self, chunk: impl Bundle) -> Entity {
        while let Some(spare) = self.pool.spare.pop() {
            if let Ok(mut entity) = self.ecs.get_entity_mut(spare) {
                return entity.remove::<Pooled>().insert(chunk).id();
            }
        }
        self.ecs.spawn((chunk, ChildOf(self.terrain))).id()
    }

    /// Hides a chunk, a site or a batch of props now, and frees it when there is time.
    pub fn retire(&mut self, entity: Entity) {
        self.set(entity, Visibility::Hidden);
        self.pool.retired.push(entity);
    }
}

pub fn visibility(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}
