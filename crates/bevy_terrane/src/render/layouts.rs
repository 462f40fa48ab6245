//! The vertices of what is not drawn with a grid.

use bevy::mesh::{Mesh, MeshVertexAttribute, VertexFormat};

use crate::vertices::{self, attribute};

/// The fields of the library's `Vertex`.
pub(super) const PROP: [MeshVertexAttribute; 6] = [
    Mesh::ATTRIBUTE_POSITION,
    attribute("FarPosition", 13, VertexFormat::Float32x3),
    Mesh::ATTRIBUTE_UV_0,
    attribute("Normal", 14, VertexFormat::Snorm8x4),
    attribute("Colour", 15, VertexFormat::Unorm8x4),
    attribute("Traits", 16, VertexFormat::Unorm8x4),
];

/// An impostor's scales across and up, times 1024. Then its kind's tag, and its layer times four plus its corner.
pub(super) const POSE: MeshVertexAttribute = attribute("Pose", 10, VertexFormat::Uint16x4);
/// Its heading and its lean.
pub(super) const TURN: MeshVertexAttribute = attribute("Turn", 11, VertexFormat::Snorm8x4);
pub(super) const IMPOSTOR: [MeshVertexAttribute; 3] = [Mesh::ATTRIBUTE_POSITION, POSE, TURN];

/// Of a blade. Its position is its place in its square, with its rank as y.
pub(super) const CORNER: MeshVertexAttribute = attribute("Corner", 12, VertexFormat::Float32);

/// The fields of the library's `WallVertices`.
pub(super) const WALL_SURFACES: MeshVertexAttribute =
    attribute("WallSurfaces", 17, VertexFormat::Uint32);
pub(super) const WALL_WEIGHTS: MeshVertexAttribute =
    attribute("WallWeights", 18, VertexFormat::Unorm8x4);
pub(super) const VOLUME: [MeshVertexAttribute; 7] = [
    Mesh::ATTRIBUTE_POSITION,
    Mesh::ATTRIBUTE_NORMAL,
    vertices::PARENT_HEIGHT,
    vertices::COLOUR,
    WALL_SURFACES,
    WALL_WEIGHTS,
    vertices::VOLUME,
];
