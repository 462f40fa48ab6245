//! All that it takes to make the ground, its caves and its structures solid in Avian. Copy it into your game.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_terrane::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins(PhysicsPlugins::default())
        .add_observer(ask_for_volumes)
        .add_observer(make_solid)
        .add_observer(make_volume_solid)
        .add_systems(Update, wake_bodies);
}

/// Or the ground would be solid over every tunnel's mouth.
fn ask_for_volumes(add: On<Add, TerrainSettings>, mut settings: Query<&mut TerrainSettings>) {
    settings.get_mut(add.entity).into_iter().for_each(|mut own| own.stream.volumes = true);
}

fn make_volume_solid(
    add: On<Add, VolumeCollider>,
    parts: Query<&VolumeCollider>,
    mut commands: Commands,
) {
    let Ok((vertices, triangles)) = parts.get(add.entity).map(VolumeCollider::trimesh) else {
        return;
    };
    let flags = TrimeshFlags::FIX_INTERNAL_EDGES;
    if let Ok(walls) = Collider::try_trimesh_with_config(vertices, triangles, flags) {
        commands.entity(add.entity).insert((RigidBody::Static, walls));
    }
}

fn make_solid(add: On<Add, GroundCollider>, tiles: Query<&GroundCollider>, mut commands: Commands) {
    let Ok(tile) = tiles.get(add.entity) else { return };
    let (vertices, triangles) = tile.trimesh();
    let mut entity = commands.entity(add.entity);
    entity.insert(RigidBody::Static);
    // It fails for a tile that is all hole.
    let flags = TrimeshFlags::FIX_INTERNAL_EDGES;
    if let Ok(ground) = Collider::try_trimesh_with_config(vertices, triangles, flags) {
        entity.insert(ground);
    }
    for (centre, cylinder) in tile.cylinders() {
        entity.with_child((Collider::from(cylinder), Transform::from_translation(centre)));
    }
    for (_, vertices, triangles) in tile.structure_meshes() {
        entity.with_child((Collider::trimesh(vertices, triangles), Transform::IDENTITY));
    }
}

/// Or a sleeping body would float over a new crater.
fn wake_bodies(
    mut replaced: RemovedComponents<GroundCollider>,
    sleepers: Query<Entity, With<Sleeping>>,
    mut commands: Commands,
) {
    if replaced.read().count() > 0 {
        sleepers.iter().for_each(|body| commands.queue(WakeBody(body)));
    }
}
