//! The components of the entities that a terrain spawns, and that its look dresses.

use bevy::prelude::*;
use terrane::{Bridge, ChunkMesh, PropId, Structure, VolumeMesh};

/// A chunk of ground. Hidden ones wait for the view to coarsen, or for their siblings.
///
/// The entities are pooled: one loses this component and its children when its chunk goes, and
/// gains it again for another.
#[derive(Component, Clone, Debug)]
pub struct TerrainChunk(pub(crate) ChunkMesh);

impl TerrainChunk {
    /// Its LOD, area and planes. Its `Mesh3d` is a flat grid that many chunks share. Read arrays of vertices from
    /// `mesh().compact()`, or they stay in memory as long as the chunk.
    pub fn mesh(&self) -> &ChunkMesh {
        &self.0
    }
}

/// The water on a chunk, whose child it is.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TerrainWater;

/// A piece of a tunnel, an arch or a cave. It is a child of its chunk, and morphs with that.
#[derive(Component, Clone, Debug)]
pub struct TerrainVolume(pub(crate) VolumeMesh);

impl TerrainVolume {
    /// Its vertices, with their materials and daylight.
    pub fn mesh(&self) -> &VolumeMesh {
        &self.0
    }
}

/// A tree, a rock or a tuft. It keeps its entity while it is in range, also when its ground moves.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TerrainProp {
    /// Its permanent id, as [`Edit::RemoveProp`](terrane::Edit::RemoveProp) takes it.
    pub id: PropId,
    /// Its place in [`terrane::World::prop_kinds`].
    pub kind: usize,
    /// Which of its kind's shapes it has, from 0.
    pub variant: u32,
}

/// A bridge within the stream's `site_range`, with a built-in mesh. It stands at the first of its `ends`.
#[derive(Component, Clone, Debug, Deref)]
pub struct TerrainBridge(pub(crate) Bridge);

/// A structure that an edit placed, within the stream's `structure_range`. It has the structure's position,
/// rotation and scale, and keeps its entity when it is moved.
#[derive(Component, Clone, Debug, Deref)]
pub struct TerrainStructure(pub(crate) Structure);

/// Keeps the plugin from drawing a structure, so that you can give it a scene. Insert it in an observer of
/// `On<Add, TerrainStructure>`. A `Mesh3d` that you insert there does the same.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct OwnLook;
