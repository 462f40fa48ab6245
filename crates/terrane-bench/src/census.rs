//! Counts what the last frame drew.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex};

use bevy::camera::visibility::{CascadesVisibleEntities, VisibleEntities};
use bevy::pbr::RenderMaterialInstances;
use bevy::prelude::*;
use bevy::render::mesh::{RenderMesh, RenderMeshBufferInfo};
use bevy::render::render_asset::RenderAssets;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_terrane::{Terrain, TerrainChunk};

/// What only the render world knows.
#[derive(Default)]
struct Known {
    /// Each mesh's triangles and bytes.
    meshes: HashMap<AssetId<Mesh>, [usize; 2]>,
    materials: HashMap<Entity, bevy::asset::UntypedAssetId>,
    is_wanted: bool,
}

#[derive(Resource, Clone, Default)]
struct Shared(Arc<Mutex<Known>>);

pub fn plugin(app: &mut App) {
    let shared = Shared::default();
    app.insert_resource(shared.clone());
    app.sub_app_mut(RenderApp)
        .insert_resource(shared)
        .add_systems(Render, share.in_set(RenderSystems::Cleanup));
}

fn share(
    shared: Res<Shared>,
    meshes: Res<RenderAssets<RenderMesh>>,
    materials: Res<RenderMaterialInstances>,
) {
    let Some(mut known) = shared.0.lock().ok().filter(|known| known.is_wanted) else { return };
    let size = |mesh: &RenderMesh| {
        let vertices = mesh.vertex_count as usize;
        let (corners, each) = match mesh.buffer_info {
            RenderMeshBufferInfo::Indexed { count, index_format } => {
                (count as usize, index_format.byte_size())
            }
            RenderMeshBufferInfo::NonIndexed => (vertices, 0),
        };
        [corners / 3, vertices * mesh.layout.0.layout().array_stride as usize + corners * each]
    };
    *known = Known {
        meshes: meshes.iter().map(|(id, mesh)| (id, size(mesh))).collect(),
        materials: materials
            .instances
            .iter()
            .map(|(entity, own)| (entity.id(), own.asset_id))
            .collect(),
        is_wanted: false,
    };
}

/// Each pair is for the camera, and for all shadow maps. A draw is one mesh in one material, with all its
/// instances, as it would be with no multi-draw.
pub struct Census {
    draws: [usize; 2],
    triangles: [usize; 2],
    /// Of meshes and of the terrain's textures, without Bevy's targets and shadow maps.
    bytes: usize,
}

impl Census {
    pub fn take(app: &mut App) -> Self {
        let shared = app.world().resource::<Shared>().clone();
        let lock = || shared.0.lock().expect("no thread panics with it");
        lock().is_wanted = true;
        while lock().is_wanted {
            app.update();
        }
        let (known, ecs) = (lock(), app.world_mut());
        let seen = |own: &VisibleEntities| own.get(TypeId::of::<Mesh3d>()).to_vec();
        let cameras = Vec::from_iter(
            ecs.query_filtered::<&VisibleEntities, With<Camera>>().iter(ecs).map(seen),
        );
        let mut lights = ecs.query::<&CascadesVisibleEntities>();
        let cascades = Vec::from_iter(
            lights.iter(ecs).flat_map(|own| own.entities.values().flatten()).map(|own| {
                // Bevy lists chunks there, but their material is not drawn in shadow maps.
                Vec::from_iter(
                    own.entities
                        .iter()
                        .copied()
                        .filter(|&own| ecs.get::<TerrainChunk>(own).is_none()),
                )
            }),
        );
        let textures: usize =
            ecs.query::<&Terrain>().iter(ecs).map(|own| own.stats().texture_bytes).sum();
        let mut census = Self {
            draws: [0; 2],
            triangles: [0; 2],
            bytes: textures + known.meshes.values().map(|own| own[1]).sum::<usize>(),
        };
        for (pass, views) in [cameras, cascades].into_iter().enumerate() {
            for view in views {
                let drawn = Vec::from_iter(view.iter().filter_map(|entity| {
                    Some((ecs.get::<Mesh3d>(*entity)?.id(), known.materials.get(entity)?))
                }));
                census.triangles[pass] += drawn
                    .iter()
                    .filter_map(|(mesh, _)| Some(known.meshes.get(mesh)?[0]))
                    .sum::<usize>();
                census.draws[pass] += HashSet::<_>::from_iter(drawn).len();
            }
        }
        census
    }
}

impl fmt::Display for Census {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { draws, bytes, .. }, [seen, cast]) =
            (self, self.triangles.map(|own| own as f64 / 1e6));
        write!(
            out,
            "{} draws and {} for shadows, {seen:.2} and {cast:.2} million triangles, {} MB",
            draws[0],
            draws[1],
            bytes / 1_000_000
        )
    }
}
