//! Chunk entities that wait to be used again, and entities that wait to be freed.

use bevy::prelude::*;

use super::{Stage, TerrainChunk};

/// More than a flight ever has idle. A teleport frees more, and the rest are despawned.
const MOST_SPARE: usize = 256;
/// Props that one chore despawns.
const STEP_ENTITIES: usize = 16;

/// A chunk entity that is in the pool.
#[derive(Component)]
pub(crate) struct Spare;

#[derive(Default)]
pub(crate) struct Pool {
    spare: Vec<Entity>,
    /// Hidden chunks and batches of props.
    retired: Vec<Entity>,
}

impl Stage<'_> {
    /// Makes a chunk entity, from the pool if it has one.
    pub(super) fn take_chunk(&mut self, chunk: impl Bundle) -> Entity {
        while let Some(spare) = self.pool.spare.pop() {
            if let Ok(mut entity) = self.ecs.get_entity_mut(spare) {
                return entity.remove::<Spare>().insert(chunk).id();
            }
        }
        self.ecs.spawn((chunk, ChildOf(self.terrain))).id()
    }

    /// Hides a chunk or a batch of props now, and frees it when there is time.
    pub(super) fn retire(&mut self, entity: Entity) {
        self.set(entity, Visibility::Hidden);
        self.pool.retired.push(entity);
    }
}

impl Pool {
    pub(super) fn give_back(&mut self, chunk: Entity, ecs: &mut World) {
        let Ok(mut entity) = ecs.get_entity_mut(chunk) else { return };
        if self.spare.len() == MOST_SPARE {
            return entity.despawn();
        }
        entity.despawn_related::<Children>().remove::<(TerrainChunk, Mesh3d)>().insert(Spare);
        self.spare.push(chunk);
    }

    pub fn has_chores(&self) -> bool {
        !self.retired.is_empty()
    }

    /// Frees a chunk or a few props, and says whether there were any.
    pub fn do_chore(&mut self, ecs: &mut World) -> bool {
        let Some(entity) = self.retired.pop() else { return false };
        if ecs.get::<TerrainChunk>(entity).is_some() {
            self.give_back(entity, ecs);
            return true;
        }
        let doomed: Vec<Entity> = match ecs.get::<Children>(entity) {
            Some(props) if props.len() > STEP_ENTITIES => {
                self.retired.push(entity);
                // The last children are the cheapest to take from their parent.
                props.iter().rev().take(STEP_ENTITIES).collect()
            }
            _ => vec![entity],
        };
        for entity in doomed {
            if let Ok(entity) = ecs.get_entity_mut(entity) {
                entity.despawn();
            }
        }
        true
    }
}
