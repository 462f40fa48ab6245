//! Fragments and bodies in Rapier.

use bevy::prelude::*;
use rapier2d::prelude::{Collider, PhysicsWorld, RigidBody, RigidBodyHandle};
use terrane::physics::rapier2d::TerrainBodies;
use terrane::side::{EditReport, Pose};

use super::parts::transform_of;
use super::terrain::{SideEdited, SideTerrain};

/// A Rapier world beside a [`SideTerrain`], stepped in `FixedUpdate`. Fragments fall in it, and
/// become ground again when they rest.
#[derive(Component, Default)]
pub struct SidePhysics {
    /// In the terrain's space.
    pub world: PhysicsWorld,
    /// The ground's colliders and the fragments' bodies.
    pub ground: TerrainBodies,
    /// Each blast's centre, radius and speed.
    throws: Vec<(Vec2, f32, f32)>,
}

impl SidePhysics {
    /// Adds a body. Put the result on a child of the terrain, whose `Transform` then follows it.
    pub fn add_body(&mut self, body: impl Into<RigidBody>, shape: impl Into<Collider>) -> SideBody {
        SideBody(self.world.insert(body, shape).0)
    }

    /// Pushes bodies within `radius` away from `centre` in the next step, with the fragments that
    /// this frame's edits cut loose. `speed` is at the centre, and fades to nothing.
    pub fn throw(&mut self, centre: Vec2, radius: f32, speed: f32) {
        self.throws.push((centre, radius, speed));
    }
}

impl std::fmt::Debug for SidePhysics {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("SidePhysics").field("ground", &self.ground).finish_non_exhaustive()
    }
}

/// A body in the [`SidePhysics`] of this entity's parent. It leaves that with the entity.
#[derive(Component, Clone, Copy, Debug, Deref)]
#[require(Transform)]
pub struct SideBody(RigidBodyHandle);

pub(super) fn step(
    mut terrains: Query<(Entity, &mut SideTerrain, &mut SidePhysics)>,
    time: Res<Time>,
    mut edited: MessageWriter<SideEdited>,
) {
    for (terrain, mut map, physics) in &mut terrains {
        let SidePhysics { world, ground, throws } = physics.into_inner();
        let outcome = ground.sync(&mut map, world).and_then(|edits| {
            edited.write_batch(edits.into_iter().map(|edit| SideEdited {
                terrain,
                edit,
                report: EditReport::default(),
            }));
            throws.drain(..).try_for_each(|(centre, radius, speed)| {
                ground.throw(world, centre.as_dvec2().to_array(), radius.into(), speed.into())
            })
        });
        if let Err(error) = outcome {
            warn!("{error}");
        }
        world.integration_parameters.dt = time.delta_secs();
        world.step();
    }
}

pub(super) fn place_bodies(
    worlds: Query<&SidePhysics>,
    mut bodies: Query<(&SideBody, &ChildOf, &mut Transform)>,
) {
    for (body, parent, mut transform) in &mut bodies {
        let Ok(physics) = worlds.get(parent.parent()) else { continue };
        let Some(body) = physics.world.bodies.get(body.0) else { continue };
        let position = [body.translation().x.into(), body.translation().y.into()];
        let placed = transform_of(Pose { position, angle: body.rotation().angle().into() });
        transform.set_if_neq(placed.with_scale(transform.scale));
    }
}

pub(super) fn remove_body(
    removal: On<Remove, SideBody>,
    bodies: Query<(&SideBody, &ChildOf)>,
    mut worlds: Query<&mut SidePhysics>,
) {
    if let Ok((body, parent)) = bodies.get(removal.entity)
        && let Ok(mut physics) = worlds.get_mut(parent.parent())
    {
        physics.world.remove_body(body.0);
    }
}
