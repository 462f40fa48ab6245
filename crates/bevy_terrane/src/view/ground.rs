//! How a chunk's ground reaches the screen: under a shared grid, or where the plugin has no renderer, as a
//! mesh of its own for the game's.

#[cfg(feature = "render")]
use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use terrane::{ChunkMesh, Indices, VolumeMesh};
#[cfg(feature = "render")]
use terrane_look::live::{Packer, Walls};

use super::frame::Frame;
#[cfg(feature = "render")]
use crate::render::{ChunkTable, GridChunk, volume_mesh};
use crate::terrain::Tint;
use crate::vertices;

/// What the chunks of one view share.
pub(super) struct Style {
    pub tint: Tint,
    #[cfg(feature = "render")]
    packer: Option<Arc<Packer>>,
    #[cfg(feature = "render")]
    walls: Walls,
}

impl Style {
    #[cfg_attr(
        not(feature = "render"),
        expect(unused_variables, reason = "only the renderer reads it")
    )]
    pub fn new(world: &terrane::World, frame: &Frame) -> Self {
        Self {
            tint: frame.settings.tint,
            #[cfg(feature = "render")]
            packer: frame
                .ecs
                .contains_resource::<ChunkTable>()
                .then(|| Arc::new(Packer::new(world))),
            #[cfg(feature = "render")]
            walls: Walls::new(world),
        }
    }
}

pub(super) enum Ground {
    Mesh(Entity, Handle<Mesh>),
    #[cfg(feature = "render")]
    Grid(Option<GridChunk>, Arc<Packer>),
}

#[cfg_attr(
    not(feature = "render"),
    expect(unused_variables, reason = "only the renderer reads some")
)]
impl Ground {
    pub fn new(
        entity: Entity,
        mesh: &ChunkMesh,
        bounds: Aabb,
        style: &Style,
        frame: &mut Frame,
    ) -> Self {
        #[cfg(feature = "render")]
        if let Some(packer) = &style.packer {
            return Self::Grid(GridChunk::new(frame.ecs, entity, mesh, bounds), Arc::clone(packer));
        }
        let handle = frame.ecs.resource::<Assets<Mesh>>().reserve_handle();
        frame.set(entity, Mesh3d(handle.clone()));
        Self::Mesh(entity, handle)
    }

    /// Sends all of it.
    pub fn upload(&self, mesh: &ChunkMesh, indices: &Indices, tint: Tint, frame: &mut Frame) {
        #[cfg(feature = "render")]
        if let Self::Grid(Some(grid), packer) = self {
            grid.upload(frame.ecs, packer, tint);
        }
        self.stitch(mesh, indices, tint, frame);
    }

    pub fn stitch(&self, mesh: &ChunkMesh, indices: &Indices, tint: Tint, frame: &mut Frame) {
        match self {
            Self::Mesh(..) if indices.is_empty() => {}
            // Bevy keeps indices with their vertices, so a new stitch takes a whole new mesh.
            Self::Mesh(_, handle) => {
                let mut assets = frame.ecs.resource_mut::<Assets<Mesh>>();
                assets
                    .insert(handle, vertices::ground(mesh, indices, tint))
                    .expect("the handle keeps its id alive");
            }
            #[cfg(feature = "render")]
            Self::Grid(grid, _) => {
                grid.iter().for_each(|grid| grid.stitch(frame.ecs, mesh, indices))
            }
        }
    }

    /// Takes a mesh whose water has moved. The look's planes say how wet the ground is.
    pub fn update_water(&self, mesh: &ChunkMesh, tint: Tint, frame: &mut Frame) {
        #[cfg(feature = "render")]
        if let Self::Grid(Some(grid), packer) = self {
            grid.set_mesh(frame.ecs, mesh);
            grid.upload(frame.ecs, packer, tint);
        }
    }

    /// The mesh of one of the chunk's volumes.
    pub fn volume(
        &self,
        mesh: &VolumeMesh,
        chunk: &ChunkMesh,
        style: &Style,
        frame: &mut Frame,
    ) -> Mesh3d {
        Mesh3d(frame.ecs.add_asset(match self {
            Self::Mesh(..) => vertices::volume(mesh, chunk, style.tint),
            #[cfg(feature = "render")]
            Self::Grid(..) => volume_mesh(mesh, &style.walls),
        }))
    }

    /// That of the chunk, while it has these morph factors.
    pub fn volume_tag(&self, morph: [u8; 4]) -> MeshTag {
        match self {
            Self::Mesh(..) => MeshTag(u32::from_le_bytes(morph)),
            #[cfg(feature = "render")]
            Self::Grid(grid, _) => grid.as_ref().map_or(MeshTag(u32::MAX), GridChunk::tag),
        }
    }

    pub fn show(&self, is_shown: bool, frame: &mut Frame) {
        #[cfg(feature = "render")]
        if let Self::Grid(Some(grid), _) = self {
            grid.show(frame.ecs, is_shown);
        }
    }

    pub fn morph(&self, bytes: [u8; 4], volumes: impl Iterator<Item = Entity>, frame: &mut Frame) {
        match self {
            Self::Mesh(entity, _) => {
                volumes.chain([*entity]).for_each(|own| frame.set(own, self.volume_tag(bytes)))
            }
            #[cfg(feature = "render")]
            Self::Grid(grid, _) => grid.iter().for_each(|grid| grid.morph(frame.ecs, bytes)),
        }
    }
}
