//! What a stream tells its host.

use terrane_base::Error;
use terrane_gen::field::{Bridge, Site};

use super::{BatchId, PropBatch};
use crate::mesh::{ChunkMesh, Collider, Indices, Stitch, VolumeMesh};
use crate::structure::{Structure, StructureId};

/// Names a chunk from when it is added until it is removed. A stream never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChunkId(#[doc(hidden)] pub u64);

/// Names a collider from when it is added until it is removed. A stream never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ColliderId(#[doc(hidden)] pub u64);

/// Names a piece of a volume from when it is added until it is removed. A stream never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VolumeId(#[doc(hidden)] pub u64);

/// One thing for the host to do. Apply them in order, and draw only after the last of an update.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Change {
    /// Upload this mesh, and keep it hidden.
    #[non_exhaustive]
    AddChunk {
        /// Its id from now on.
        chunk: ChunkId,
        /// Its vertices.
        mesh: ChunkMesh,
    },
    /// Start drawing a chunk that was added.
    #[non_exhaustive]
    ShowChunk {
        /// Which.
        chunk: ChunkId,
        /// What to draw it with.
        indices: Indices,
        /// Its morph factors, as in [`Change::Morph`].
        morph: [f32; 4],
    },
    /// Stop drawing a chunk, and keep it: it may be shown again.
    #[non_exhaustive]
    HideChunk {
        /// Which.
        chunk: ChunkId,
    },
    /// Free a hidden chunk.
    #[non_exhaustive]
    RemoveChunk {
        /// Which.
        chunk: ChunkId,
    },
    /// Draw a shown chunk with other indices.
    #[non_exhaustive]
    Restitch {
        /// Which.
        chunk: ChunkId,
        /// What to draw it with.
        indices: Indices,
    },
    /// Blend a shown chunk towards its parent's values. A host that does not morph ignores these.
    #[non_exhaustive]
    Morph {
        /// Which.
        chunk: ChunkId,
        /// From 0 (its own values) to 1 (its parent's), at its north-west, north-east, south-west
        /// and south-east corners. See [`ChunkMesh::morph_at`].
        morph: [f32; 4],
    },
    /// Start drawing some props of one kind.
    #[non_exhaustive]
    AddProps {
        /// Their id from now on.
        batch: BatchId,
        /// Their instances; never empty.
        props: PropBatch,
    },
    /// Stop drawing a batch of props, and free it. If some of them remain, a new batch follows.
    #[non_exhaustive]
    RemoveProps {
        /// Which.
        batch: BatchId,
    },
    /// Make some ground solid.
    #[non_exhaustive]
    AddCollider {
        /// Its id from now on.
        collider: ColliderId,
        /// Its heights, holes, props and structures.
        shape: Collider,
    },
    /// Drop a collider. If its ground was edited, the very next change adds its successor.
    #[non_exhaustive]
    RemoveCollider {
        /// Which.
        collider: ColliderId,
    },
    /// Edited ground could not be read from the save, or a stage of the game's has failed. This ends
    /// the update; what is shown stays whole, and the next update tries again.
    #[non_exhaustive]
    Failed {
        /// Why.
        error: Error,
    },
    /// A site has come within [`StreamSettings::site_range`](super::StreamSettings::site_range) of an
    /// observer: build on it.
    #[non_exhaustive]
    AddSite {
        /// Which.
        site: Site,
    },
    /// A site that was added is out of range again.
    #[non_exhaustive]
    RemoveSite {
        /// Which.
        site: Site,
    },
    /// A bridge has come within the same range. [`Bridge::mesh`] is a model for it.
    #[non_exhaustive]
    AddBridge {
        /// Which.
        bridge: Bridge,
    },
    /// A bridge that was added is out of range again, or an edit has removed it.
    #[non_exhaustive]
    RemoveBridge {
        /// Which.
        bridge: Bridge,
    },
    /// A structure that an edit placed has its origin within about
    /// [`StreamSettings::structure_range`](super::StreamSettings::structure_range) of an observer: draw it.
    #[non_exhaustive]
    AddStructure {
        /// Which, with its model and its place.
        structure: Structure,
    },
    /// A structure that was added is out of range, or gone. If it has moved, it is added again.
    #[non_exhaustive]
    RemoveStructure {
        /// Which.
        structure: StructureId,
    },
    /// Start drawing a piece of a tunnel, an arch or a cave. It is removed before its chunk is hidden.
    #[non_exhaustive]
    AddVolume {
        /// Its id from now on.
        volume: VolumeId,
        /// The shown chunk that it belongs to, and morphs with.
        chunk: ChunkId,
        /// Its triangles.
        mesh: VolumeMesh,
    },
    /// Stop drawing such a piece, and free it.
    #[non_exhaustive]
    RemoveVolume {
        /// Which.
        volume: VolumeId,
    },
    /// The water on a chunk has moved. The chunk may be hidden.
    #[non_exhaustive]
    UpdateWater {
        /// Which.
        chunk: ChunkId,
        /// Keep this in place of the one that was added. Only its water differs.
        mesh: ChunkMesh,
    },
}

/// A chunk that is on screen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShownChunk {
    /// Its id.
    pub chunk: ChunkId,
    /// Its vertices.
    pub mesh: ChunkMesh,
    /// Its edges that meet coarser chunks; see [`ChunkMesh::indices`].
    pub stitch: Stitch,
    /// Its volumes, if the stream has asked for them.
    pub volumes: Vec<VolumeMesh>,
    /// Its morph factors, as in [`Change::Morph`].
    pub morph: [f32; 4],
}
