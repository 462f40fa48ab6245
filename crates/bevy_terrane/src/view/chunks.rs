//! An entity for each chunk of ground, with a child for its water.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{ChunkId, ChunkMesh, Indices, Stitch};

use super::frame::{Frame, visibility};
use super::pool::TerrainChunk;
use super::vertices;
use crate::terrain::Tint;

/// The water on a chunk, whose child it is.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TerrainWater;

struct Chunk {
    entity: Entity,
    mesh: ChunkMesh,
    ground: Handle<Mesh>,
    water: Option<Handle<Mesh>>,
    /// What `ground` was made with.
    indices: Indices,
    is_shown: bool,
}

impl Chunk {
    fn triangles(&self) -> usize {
        if self.is_shown { self.indices.len() / 3 } else { 0 }
    }

    /// Bevy keeps indices with their vertices, so a new stitch takes a whole new mesh.
    fn upload(&self, tint: Tint, frame: &mut Frame) {
        let mut assets = frame.ecs.resource_mut::<Assets<Mesh>>();
        let ground = (!self.indices.is_empty())
            .then(|| (&self.ground, vertices::ground(&self.mesh, &self.indices, tint)));
        let stitch = self.indices.stitch();
        let water =
            self.water.as_ref().and_then(|own| Some((own, vertices::water(&self.mesh, stitch)?)));
        for (handle, mesh) in ground.into_iter().chain(water) {
            assets.insert(handle, mesh).expect("the handle keeps its id alive");
        }
    }
}

pub(super) struct Chunks {
    chunks: FxHashMap<ChunkId, Chunk>,
    is_revealed: bool,
    tint: Tint,
    /// Chunks whose colours are of an earlier tint.
    stale: Vec<ChunkId>,
    /// Of the shown chunks.
    pub triangles: usize,
}

impl Chunks {
    pub fn new(tint: Tint) -> Self {
        Self { chunks: default(), is_revealed: false, tint, stale: Vec::new(), triangles: 0 }
    }

    pub fn add(&mut self, id: ChunkId, mesh: ChunkMesh, frame: &mut Frame) {
        let ([low, high], [width, depth]) = (mesh.height_range(), mesh.area().size());
        let [x, z] = [0, 1].map(|axis| mesh.area().min[axis] - mesh.origin()[2 * axis]);
        let corner = Vec3::new(x as f32, low, z as f32);
        let bounds =
            Aabb::from_min_max(corner, corner + Vec3::new(width as f32, high - low, depth as f32));
        let mut assets = frame.ecs.resource_mut::<Assets<Mesh>>();
        let indices = mesh.indices(Stitch::default());
        let ground = if indices.is_empty() {
            assets.reserve_handle()
        } else {
            assets.add(vertices::ground(&mesh, &indices, self.tint))
        };
        let water = vertices::water(&mesh, Stitch::default()).map(|water| assets.add(water));
        let entity = frame.take_chunk((
            TerrainChunk(mesh.clone()),
            Mesh3d(ground.clone()),
            MeshTag(0),
            // Bevy's own bounds would leave out the morph targets.
            (bounds, NoAutoAabb),
            frame.place(mesh.origin()),
            Visibility::Hidden,
        ));
        if let Some(water) = water.clone() {
            frame.ecs.spawn((TerrainWater, Mesh3d(water), Visibility::Inherited, ChildOf(entity)));
        }
        self.chunks.insert(id, Chunk { entity, mesh, ground, water, indices, is_shown: false });
    }

    /// Shows a chunk with these indices, or with `None` hides it.
    pub fn show(&mut self, id: ChunkId, indices: Option<Indices>, frame: &mut Frame) {
        let Some(chunk) = self.chunks.get_mut(&id) else { return };
        self.triangles -= chunk.triangles();
        chunk.is_shown = indices.as_ref().is_some_and(|indices| !indices.is_empty());
        if let Some(indices) = indices.filter(|indices| *indices != chunk.indices) {
            chunk.indices = indices;
            chunk.upload(self.tint, frame);
        }
        self.triangles += chunk.triangles();
        frame.set(chunk.entity, visibility(chunk.is_shown && self.is_revealed));
    }

    /// The factors travel as the four bytes of the `MeshTag`, so that all chunks share one
    /// material. Rounding keeps equal factors equal, and 0 and 1 exact, so it opens no crack.
    pub fn morph(&self, id: ChunkId, factors: [f32; 4], frame: &mut Frame) {
        let Some(chunk) = self.chunks.get(&id) else { return };
        let bytes = factors.map(|factor| (factor * 255.0).round() as u8);
        frame.set(chunk.entity, MeshTag(u32::from_le_bytes(bytes)));
    }

    pub fn remove(&mut self, id: ChunkId, frame: &mut Frame) {
        if let Some(chunk) = self.chunks.remove(&id) {
            frame.pool.give_back(chunk.entity, frame.ecs);
        }
    }

    pub fn set_tint(&mut self, tint: Tint) {
        if std::mem::replace(&mut self.tint, tint) != tint {
            self.stale = self.chunks.keys().copied().collect();
            self.stale.sort_by_key(|id| self.chunks[id].is_shown);
        }
    }

    pub fn has_deferred(&self) -> bool {
        !self.stale.is_empty()
    }

    pub fn step_deferred(&mut self, frame: &mut Frame) -> bool {
        let Some(id) = self.stale.pop() else { return false };
        if let Some(chunk) = self.chunks.get(&id) {
            chunk.upload(self.tint, frame);
        }
        true
    }

    pub fn reveal(&mut self, frame: &mut Frame) {
        self.is_revealed = true;
        for chunk in self.chunks.values() {
            frame.set(chunk.entity, visibility(chunk.is_shown));
        }
    }

    pub fn retire(self, frame: &mut Frame) {
        self.chunks.into_values().for_each(|chunk| frame.retire(chunk.entity));
    }
}
