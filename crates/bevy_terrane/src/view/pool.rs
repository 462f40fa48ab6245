//! Chunk entities that wait to be used again, and entities that wait to be freed.

use bevy::prelude::*;

use crate::parts::TerrainChunk;

/// More than a flight ever has idle. A teleport frees more, and the rest are despawned.
const MAX_SPARE: usize = 256;
/// Props that one deferred step despawns.
const STEP_ENTITIES: usize = 16;

/// A chunk entity that is in the pool.
#[derive(Component)]
pub(crate) struct Pooled;

#[derive(Default)]
pub(crate) struct Pool {
    pub(super) spare: Vec<Entity>,
    /// Hidden chunks, sites and batches of props.
    pub(super) retired: Vec<Entity>,
}

impl Pool {
    pub(super) fn give_back(&mut self, chunk: Entity, ecs: &mut World) {
        let Ok(mut entity) = ecs.get_entity_mut(chunk) else { return };
        if self.spare.len() == MAX_SPARE {
            return entity.despawn();
        }
        entity.despawn_related::<Children>().remove::<(TerrainChunk, Mesh3d)>().insert(Pooled);
        self.spare.push(chunk);
    }

    pub fn has_deferred(&self) -> bool {
        !self.retired.is_empty()
    }

    /// Frees a chunk or a few props, and says whether there were any.
    pub fn step_deferred(&mut self, ecs: &mut World) -> bool {
        let Some(entity) = self.retired.pop() else { return false };
        if ecs.get::<TerrainChunk>(entity).is_some() {
            self.give_back(entity, ecs);
            return true;
        }
        let freed: Vec<Entity> = match ecs.get::<Children>(entity) {
            Some(props) if props.len() > STEP_ENTITIES => {
                self.retired.push(entity);
                // The last children are the cheapest to take from their parent.
                props.iter().rev().take(STEP_ENTITIES).collect()
            }
            _ => vec![entity],
        };
        freed.into_iter().for_each(|entity| _ = ecs.try_despawn(entity));
        true
    }
}
