//! Tunnels, arches and caves. They have the ground's shader, and the `MeshTag` of their chunk.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::{MeshTag, VertexAttributeValues, VertexFormat};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use terrane::VolumeMesh;
use terrane_look::live::{WallVertices, Walls};

use super::chunks::ChunkTable;
use super::gpu::is_cpu;
use super::layouts::{self, WALL_SURFACES, WALL_WEIGHTS};
use super::material::{Paint, Volume};
use super::stage::Stage;
use crate::parts::TerrainVolume;
use crate::vertices::{COLOUR, PARENT_HEIGHT, VOLUME, with_indices};

pub(crate) fn volume_mesh(mesh: &VolumeMesh, walls: &Walls) -> Mesh {
    let WallVertices { surfaces, weights, traits } = walls.vertices(mesh);
    with_indices(mesh.triangles().as_flattened().to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions().to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals().to_vec())
        .with_inserted_attribute(PARENT_HEIGHT, mesh.parent_heights().to_vec())
        .with_inserted_attribute(COLOUR, VertexAttributeValues::Unorm8x4(mesh.colours().to_vec()))
        .with_inserted_attribute(WALL_SURFACES, vec![u32::from_le_bytes(surfaces); weights.len()])
        .with_inserted_attribute(WALL_WEIGHTS, VertexAttributeValues::Unorm8x4(weights))
        .with_inserted_attribute(VOLUME, VertexAttributeValues::Unorm8x4(traits))
}

/// Keeps each volume as plain as its chunk, and casting shadows if that does.
pub(super) fn update(
    (mut table, paint): (ResMut<ChunkTable>, Res<Paint<Volume>>),
    (volumes, fresh): (Query<&MeshTag, With<TerrainVolume>>, Query<Entity, Added<TerrainVolume>>),
    children: Query<&Children>,
    mut commands: Commands,
) {
    let restyled = std::mem::take(&mut table.restyled);
    for entity in children.iter_many(restyled).flatten().copied().chain(&fresh) {
        let Some(row) = volumes.get(entity).ok().and_then(|tag| table.row(tag)) else { continue };
        let mut volume = commands.entity(entity);
        volume.try_insert(paint.get(row.is_plain == Some(true)));
        if row.casts {
            volume.try_remove::<NotShadowCaster>();
        } else {
            volume.try_insert(NotShadowCaster);
        }
    }
}

/// Draws a triangle with no area in each of their materials. Or the first dig would leave a hole in the ground
/// until a GPU had compiled those. A CPU is spared the work.
pub(super) fn warm_up(
    (stage, paint, adapter): (Res<Stage>, Res<Paint<Volume>>, Option<Res<RenderAdapterInfo>>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut warmed: Local<Option<Entity>>,
    mut commands: Commands,
) {
    let Some(terrain) = stage.terrain else { return };
    if warmed.replace(terrain) == Some(terrain) || adapter.is_none_or(|own| is_cpu(&own)) {
        return;
    }
    let mut speck = with_indices(vec![0; 3]);
    for attribute in layouts::VOLUME {
        let zero = match attribute.format {
            VertexFormat::Float32x3 => vec![[0.0_f32; 3]].into(),
            VertexFormat::Float32 => vec![0.0_f32].into(),
            VertexFormat::Uint32 => vec![0_u32].into(),
            _ => VertexAttributeValues::Unorm8x4(vec![[0; 4]]),
        };
        speck.insert_attribute(attribute, zero);
    }
    let speck = Mesh3d(meshes.add(speck));
    for is_plain in [false, true] {
        commands.spawn((speck.clone(), paint.get(is_plain), NoFrustumCulling, ChildOf(terrain)));
    }
}
