//! Squares of blades and flowers around the eyes. They share four meshes, and read the ground from its chunks.

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, MeshTag, PrimitiveTopology};
use bevy::prelude::*;
use terrane_look::live::{COVER_LEVELS, Lawn, Meadow, Task, collect, cover_mesh};

use super::chunks::ChunkTable;
use super::layouts::CORNER;
use super::look::TerrainLook;
use super::material::{Cover, Paint};
use super::stage::Stage;
use super::uniform::Scene;
use crate::origin::{TerrainOrigin, WorldPosition};

#[derive(Default)]
pub(super) struct Blades {
    /// How many the finest mesh was made with.
    count: usize,
    task: Option<Task<[Mesh; COVER_LEVELS]>>,
    meshes: Vec<Handle<Mesh>>,
    meadow: Meadow<Entity>,
}

fn mesh(blades: usize, level: usize) -> Mesh {
    let (vertices, indices) = cover_mesh(blades, level);
    let (places, corners): (Vec<_>, Vec<_>) =
        vertices.into_iter().map(|[x, z, rank, corner]| ([x, rank, z], corner)).unzip();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, places)
        .with_inserted_attribute(CORNER, corners)
        .with_inserted_indices(Indices::U32(indices))
}

pub(super) fn update(
    (mut stage, mut scene, mut meshes): (ResMut<Stage>, ResMut<Scene>, ResMut<Assets<Mesh>>),
    (table, origin, paint): (Res<ChunkTable>, Res<TerrainOrigin>, Res<Paint<Cover>>),
    look: Option<Single<&TerrainLook>>,
    mut own: Local<Blades>,
    mut commands: Commands,
) {
    let (own, count) = (&mut *own, stage.quality.blades);
    let (Some(terrain), Some(look)) = (stage.terrain, look) else { return *own = default() };
    if std::mem::replace(&mut own.count, count) != count {
        let make = move || std::array::from_fn(|level| mesh(count, level));
        own.task = Some(stage.spawner.spawn(make));
    }
    if let Some(made) = collect(&mut own.task) {
        own.meshes = made.into_iter().map(|mesh| meshes.add(mesh)).collect();
        let old = std::mem::take(&mut own.meadow);
        old.drawn().for_each(|&gone| commands.entity(gone).try_despawn());
    }
    stage.awaits_textures |= own.task.is_some();
    let is_wanted =
        look.ground_cover && look.detail > 0.0 && stage.is_natural && !own.meshes.is_empty();
    let draw = |lawn: Lawn<usize>, known: Option<Entity>| {
        let Lawn { chunk, place: [x, z], corner, side, bounds: [min, max], level } = lawn;
        let mesh = Mesh3d(own.meshes[level].clone());
        if let Some(entity) = known {
            return commands.entity(entity).try_insert(mesh).id();
        }
        let transform =
            Transform::from_translation(origin.to_local(corner)).with_scale(Vec3::splat(side));
        let look =
            (mesh, paint.get(true), MeshTag(chunk as u32 | x << 16 | z << 24), NotShadowCaster);
        let bounds = (Aabb::from_min_max(min.into(), max.into()), NoAutoAabb);
        commands.spawn((look, bounds, transform, WorldPosition(corner), ChildOf(terrain))).id()
    };
    let chunks = (table.shown(), table.revision);
    let gone = own.meadow.update((&stage, &mut scene), chunks, is_wanted, draw);
    gone.into_iter().for_each(|gone| commands.entity(gone).try_despawn());
}
