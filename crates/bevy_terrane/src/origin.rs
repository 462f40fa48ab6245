//! Where Bevy's `f32` space lies in the world, and moving it as the player travels.

use bevy::math::DVec3;
use bevy::prelude::*;

use crate::schedule::TerraneSystems;
use crate::side::SideTerrain;
use crate::terrain::Terrain;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<TerrainOrigin>().add_message::<OriginShifted>().add_systems(
        PostUpdate,
        (shift, place_at_world_positions.run_if(resource_changed::<TerrainOrigin>))
            .chain()
            .in_set(TerraneSystems::ShiftOrigin),
    );
}

/// The point of the world, in metres, that is Bevy's origin. Edits, saves and the library's calls
/// use the world's coordinates; transforms use Bevy's.
///
/// Setting it moves the ground and nothing else, so it teleports all your entities at once.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct TerrainOrigin(pub DVec3);

impl TerrainOrigin {
    /// From Bevy's coordinates to the world's.
    pub fn to_world(&self, translation: Vec3) -> [f64; 3] {
        (self.0 + translation.as_dvec3()).to_array()
    }

    /// From Bevy's coordinates to the world's `[x, z]`, as edits take it.
    pub fn on_map(&self, translation: Vec3) -> [f64; 2] {
        let [x, _, z] = self.to_world(translation);
        [x, z]
    }

    /// From the world's coordinates to Bevy's.
    pub fn to_local(&self, position: [f64; 3]) -> Vec3 {
        (DVec3::from(position) - self.0).as_vec3()
    }
}

/// Keeps this entity, which must have no parent, near Bevy's origin however far it travels. When it
/// strays, it and every other 3D entity with no parent move back, and [`OriginShifted`] is sent.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct FloatingOrigin {
    /// How far it may stray along x or z, in metres. At 2048, an `f32` is good to 0.2 mm.
    pub threshold: f32,
}

impl FloatingOrigin {
    /// One that may stray by `threshold` metres.
    pub fn new(threshold: f32) -> Self {
        Self { threshold }
    }
}

impl Default for FloatingOrigin {
    fn default() -> Self {
        Self::new(2048.0)
    }
}

/// Leaves an entity where it is when the origin shifts.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NoOriginShift;

/// The origin has moved. Add `by` to any of Bevy's coordinates that you keep outside a `Transform`.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OriginShifted {
    /// What was added to each translation.
    pub by: Vec3,
}

/// The place in the world of an entity that the plugin owns, so that no shift rounds it.
#[derive(Component, Clone, Copy)]
pub(crate) struct WorldPosition(pub [f64; 3]);

type Movable = (
    Without<ChildOf>,
    Without<NoOriginShift>,
    Without<Terrain>,
    Without<SideTerrain>,
    Without<Camera2d>,
);

fn shift(
    mut roots: Query<&mut Transform, Movable>,
    leader: Single<(Entity, &FloatingOrigin)>,
    mut origin: ResMut<TerrainOrigin>,
    mut shifts: MessageWriter<OriginShifted>,
) {
    let Ok(strayed) = roots.get(leader.0).map(|transform| transform.translation.with_y(0.0)) else {
        return;
    };
    if strayed.is_finite() && strayed.abs().max_element() > leader.1.threshold.max(1.0) {
        // Whole metres, so that chunks of the usual spacings keep exact corners.
        let by = -strayed.round();
        origin.0 -= by.as_dvec3();
        roots.iter_mut().for_each(|mut transform| transform.translation += by);
        shifts.write(OriginShifted { by });
    }
}

fn place_at_world_positions(
    origin: Res<TerrainOrigin>,
    mut placed: Query<(&WorldPosition, &mut Transform)>,
) {
    for (position, mut transform) in &mut placed {
        transform.translation = origin.to_local(position.0);
    }
}
