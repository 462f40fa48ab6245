//! The entities that ground is loaded around.

use bevy::math::DVec3;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{Observer, ObserverId, Stream};

use crate::origin::TerrainOrigin;

/// In metres a second. Anything faster has teleported, and needs no ground along its way.
const FASTEST_BODY: f64 = 2000.0;

/// Ground and props are shown around this entity, finer the nearer they are. Put it on a camera.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct TerrainObserver;

/// There are [`GroundCollider`](crate::GroundCollider)s around this entity and ahead of it,
/// however far it is from a camera. Put it on whatever may touch the ground.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct CollisionObserver;

/// Where an observer is in this frame.
#[derive(Clone, Copy)]
pub(crate) struct ObserverState {
    pub entity: Entity,
    pub is_body: bool,
    pub position: [f64; 3],
}

#[derive(FromWorld)]
pub(crate) struct ObserverQueries {
    cameras: QueryState<Entity, With<TerrainObserver>>,
    bodies: QueryState<Entity, With<CollisionObserver>>,
}

impl ObserverQueries {
    pub fn locate(&mut self, ecs: &World, origin: TerrainOrigin) -> Vec<ObserverState> {
        let cameras = self.cameras.iter(ecs).map(|entity| (entity, false));
        let all = cameras.chain(self.bodies.iter(ecs).map(|entity| (entity, true)));
        let locate = |(entity, is_body)| ObserverState {
            entity,
            is_body,
            position: origin.to_world(translation_of(ecs, entity)),
        };
        all.map(locate).collect()
    }
}

/// Its `GlobalTransform` would be a frame late, and at the origin if it is new.
fn translation_of(ecs: &World, entity: Entity) -> Vec3 {
    let ancestry =
        std::iter::successors(Some(entity), |&own| Some(ecs.get::<ChildOf>(own)?.parent()));
    ancestry
        .filter_map(|entity| ecs.get::<Transform>(entity))
        .fold(Vec3::ZERO, |point, transform| transform.transform_point(point))
}

struct Tracked {
    id: ObserverId,
    position: [f64; 3],
    is_present: bool,
}

/// The observers of one stream.
#[derive(Default)]
pub(crate) struct Observers(FxHashMap<(Entity, bool), Tracked>);

impl Observers {
    /// `seconds` have passed since the last call.
    pub fn follow(&mut self, stream: &mut Stream, located: &[ObserverState], seconds: f64) {
        for observer in located {
            if let Err(error) = self.update(stream, observer, seconds) {
                warn_once!("the terrain ignores the observer {}: {error}", observer.entity);
            }
        }
        self.0.retain(|_, tracked| {
            std::mem::take(&mut tracked.is_present) || stream.remove_observer(tracked.id).is_err()
        });
    }

    fn update(
        &mut self,
        stream: &mut Stream,
        &ObserverState { entity, is_body, position }: &ObserverState,
        seconds: f64,
    ) -> terrane::Result<()> {
        let Some(tracked) = self.0.get_mut(&(entity, is_body)) else {
            let observer = if is_body { Observer::body } else { Observer::camera };
            let id = stream.add_observer(observer(position))?;
            self.0.insert((entity, is_body), Tracked { id, position, is_present: true });
            return Ok(());
        };
        tracked.is_present = true;
        stream.move_observer(tracked.id, position)?;
        let step = DVec3::from(position) - DVec3::from(tracked.position);
        tracked.position = position;
        if is_body && seconds > 0.0 {
            let has_jumped = step.length() > FASTEST_BODY * seconds;
            let velocity = if has_jumped { DVec3::ZERO } else { step / seconds };
            stream.set_velocity(tracked.id, velocity.to_array())?;
        }
        Ok(())
    }
}
