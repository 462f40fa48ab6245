//! Trees beyond their meshes: one mesh of impostors for each tile.

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, MeshTag, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use terrane_look::live::{Stand, Tree, Woods};

use super::layouts::{POSE, TURN};
use super::material::{Impostor, Paint};
use super::models::PropMeshes;
use super::stage::Stage;
use super::uniform::Scene;
use crate::origin::{TerrainOrigin, WorldPosition};
use crate::terrain::Terrain;

/// In a scale of 1.
const SCALE_STEPS: f32 = 1024.0;

/// A tree takes 108 bytes.
fn mesh(trees: &[Tree]) -> Mesh {
    let corners = || trees.iter().flat_map(|tree| (0..4).map(move |corner| (tree, corner)));
    let poses = corners().map(|(tree, corner)| {
        let [across, up] = tree.scale.map(|own| (own * SCALE_STEPS) as u16);
        [across, up, tree.kind as u16 + 1, 4 * u16::from(tree.impostor) + corner]
    });
    let turns = corners().map(|(tree, _)| {
        [tree.heading[0], tree.heading[1], tree.lean[0], tree.lean[1]]
            .map(|own| (own * 127.0).round() as i8)
    });
    let indices =
        (0..trees.len() as u16).flat_map(|tree| [0, 1, 2, 2, 1, 3].map(|corner| 4 * tree + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter(corners().map(|(tree, _)| tree.foot)),
        )
        .with_inserted_attribute(POSE, VertexAttributeValues::Uint16x4(poses.collect()))
        .with_inserted_attribute(TURN, VertexAttributeValues::Snorm8x4(turns.collect()))
        .with_inserted_indices(Indices::U16(indices.collect()))
}

pub(super) fn update(
    (mut stage, mut scene, mut meshes): (ResMut<Stage>, ResMut<Scene>, ResMut<Assets<Mesh>>),
    (origin, paint, models): (Res<TerrainOrigin>, Res<Paint<Impostor>>, Res<PropMeshes>),
    terrain: Option<Single<&mut Terrain>>,
    (mut woods, mut numbering): (Local<Option<Woods<Mesh, Entity>>>, Local<u64>),
    mut commands: Commands,
) {
    let (woods, parent) = (woods.get_or_insert_with(|| Woods::new(mesh)), stage.terrain);
    let has_new_kinds = std::mem::replace(&mut *numbering, models.numbering) != models.numbering;
    let gone =
        woods.update((&mut stage, &mut scene), (&models.art, has_new_kinds), |key, stand| {
            let (Stand { made, bounds: [min, max], .. }, [x, z]) = (stand, key.area().min);
            let corner = [x, 0.0, z];
            let place =
                (WorldPosition(corner), Transform::from_translation(origin.to_local(corner)));
            let look = (Mesh3d(meshes.add(made)), paint.get(true), MeshTag(key.level.into()));
            let mut tile = commands.spawn((
                place,
                look,
                Aabb::from_min_max(min.into(), max.into()),
                NoAutoAabb,
            ));
            if let Some(parent) = parent {
                tile.insert(ChildOf(parent));
            }
            tile.insert_if(NotShadowCaster, || key.level > 0).id()
        });
    gone.into_iter().for_each(|old| commands.entity(old).try_despawn());
    if let Some(mut terrain) = terrain {
        terrain.bypass_change_detection().stats.impostors = woods.tree_count();
    }
}
