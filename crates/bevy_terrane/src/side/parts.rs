//! Outlines and fragments as entities, with plain data for any physics plugin.

use bevy::prelude::*;
use terrane::side::{Change, Fragment, FragmentId, Mass, Outline, Pose, Terrain, TileId};

use super::terrain::{Parts, SideSettings, SideTerrain};

/// The borders of one tile's solid ground. It never changes: after an edit the entity is despawned,
/// and another is spawned.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct SideCollider {
    /// Which.
    pub tile: TileId,
    /// Polylines in the terrain's space, with the ground on their left. A closed one ends on its
    /// first point, and an open one where a neighbour's starts.
    pub polylines: Vec<Vec<Vec2>>,
}

/// A loose piece. It is inserted again whenever the piece is carved.
///
/// Move its `Transform`, and the terrain takes that as its pose. When it rests, send
/// [`Edit::Merge`](terrane::side::Edit::Merge). With nothing to move it, it hangs in the air.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct SideFragment {
    /// Its name in the terrain.
    pub id: FragmentId,
    /// Convex polygons that together fill it, each anticlockwise and of at most 8 points.
    pub parts: Vec<Vec<Vec2>>,
    /// Its mass, centre of mass and inertia.
    pub mass: Mass,
}

pub(super) fn transform_of(pose: Pose) -> Transform {
    // In front of the map, whose water it may pass through.
    Transform::from_xyz(pose.position[0] as f32, pose.position[1] as f32, 0.1)
        .with_rotation(Quat::from_rotation_z(pose.angle as f32))
}

fn points(line: &[[f32; 2]]) -> Vec<Vec2> {
    line.iter().copied().map(Vec2::from).collect()
}

fn describe(fragment: &Fragment, tolerance: f64) -> SideFragment {
    let parts = fragment.convex_parts(tolerance).iter().map(|part| points(part)).collect();
    SideFragment { id: fragment.id(), parts, mass: fragment.mass() }
}

pub(super) fn report_poses(
    mut terrains: Query<(&mut SideTerrain, &mut Parts)>,
    transforms: Query<&Transform, With<SideFragment>>,
) {
    for (mut map, mut parts) in &mut terrains {
        for (&id, (entity, agreed)) in &mut parts.fragments {
            let Some(moved) = transforms.get(*entity).ok().filter(|&own| own != agreed) else {
                continue;
            };
            let pose = Pose {
                position: moved.translation.truncate().as_dvec2().to_array(),
                angle: (moved.rotation * Vec3::X).truncate().to_angle().into(),
            };
            *agreed = *moved;
            // It fails for a fragment that was merged in this frame, which is about to be despawned.
            map.move_fragment(id, pose).ok();
        }
    }
}

pub(super) fn follow(
    mut terrains: Query<(Entity, &SideTerrain, &SideSettings, &mut Parts), Changed<SideTerrain>>,
    mut commands: Commands,
) {
    for (terrain, map, settings, mut parts) in &mut terrains {
        for change in map.changes(&mut parts.cursor) {
            parts.apply(change, (terrain, map), settings.tolerance, &mut commands);
        }
    }
}

impl Parts {
    fn apply(
        &mut self,
        change: Change,
        (terrain, map): (Entity, &Terrain),
        tolerance: f64,
        commands: &mut Commands,
    ) {
        let mut despawn = |entity: Entity| commands.entity(entity).try_despawn();
        match change {
            Change::Reset => {
                self.colliders.drain().for_each(|(_, entity)| despawn(entity));
                self.fragments.drain().for_each(|(_, (entity, _))| despawn(entity));
            }
            Change::Tile { tile, outline: true, .. } => {
                self.colliders.remove(&tile).into_iter().for_each(despawn);
                let mut outline = Outline::default();
                map.outline(tile, tolerance, &mut outline);
                if !outline.is_empty() {
                    let collider =
                        SideCollider { tile, polylines: outline.polylines().map(points).collect() };
                    let entity = commands.spawn((collider, Transform::IDENTITY, ChildOf(terrain)));
                    self.colliders.insert(tile, entity.id());
                }
            }
            Change::AddFragment { fragment: id, .. } => {
                let Ok(fragment) = map.fragment(id) else { return };
                let transform = transform_of(fragment.pose());
                let body = (describe(fragment, tolerance), transform, Visibility::Inherited);
                self.fragments
                    .insert(id, (commands.spawn((body, ChildOf(terrain))).id(), transform));
            }
            Change::ReshapeFragment { fragment: id, .. } => {
                if let (Ok(fragment), Some(&(entity, _))) =
                    (map.fragment(id), self.fragments.get(&id))
                {
                    commands.entity(entity).try_insert(describe(fragment, tolerance));
                }
            }
            Change::MoveFragment { fragment: id, pose, .. } => {
                let Some((entity, agreed)) = self.fragments.get_mut(&id) else { return };
                let moved = transform_of(pose);
                // A pose that came from the entity itself is not sent back to it.
                let is_echo = moved.translation.truncate() == agreed.translation.truncate()
                    && (moved.rotation * Vec3::X).abs_diff_eq(agreed.rotation * Vec3::X, 1e-5);
                if !is_echo {
                    *agreed = moved;
                    commands.entity(*entity).try_insert(moved);
                }
            }
            Change::RemoveFragment { fragment: id, .. } => {
                self.fragments.remove(&id).into_iter().for_each(|(entity, _)| despawn(entity));
            }
            _ => {}
        }
    }
}
