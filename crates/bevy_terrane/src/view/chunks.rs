//! An entity for each chunk of ground, with a child for its water.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{ChunkId, ChunkMesh, Indices, Stitch};

use super::frame::{Frame, visibility};
use super::ground::{Ground, Style};
use crate::parts::{TerrainChunk, TerrainWater};
use crate::terrain::Tint;
use crate::vertices;

struct Chunk {
    entity: Entity,
    mesh: ChunkMesh,
    ground: Ground,
    water: Option<Handle<Mesh>>,
    /// What it is drawn with.
    indices: Indices,
    is_shown: bool,
}

impl Chunk {
    fn triangles(&self) -> usize {
        if self.is_shown { self.indices.len() / 3 } else { 0 }
    }

    fn restitch(&self, tint: Tint, frame: &mut Frame) {
        self.ground.stitch(&self.mesh, &self.indices, tint, frame);
        let water = |own| Some((own, vertices::water(&self.mesh, self.indices.stitch())?));
        if let Some((handle, mesh)) = self.water.as_ref().and_then(water) {
            frame
                .ecs
                .resource_mut::<Assets<Mesh>>()
                .insert(handle, mesh)
                .expect("the handle keeps its id alive");
        }
    }

    fn set_visible(&self, is_visible: bool, frame: &mut Frame) {
        self.ground.show(is_visible, frame);
        frame.set(self.entity, visibility(is_visible));
    }
}

pub(super) struct Chunks {
    chunks: FxHashMap<ChunkId, Chunk>,
    is_revealed: bool,
    style: Style,
    /// Chunks whose colours are of an earlier tint.
    stale: Vec<ChunkId>,
    /// Of the shown chunks.
    pub triangles: usize,
}

impl Chunks {
    pub fn new(style: Style) -> Self {
        Self { chunks: default(), is_revealed: false, style, stale: Vec::new(), triangles: 0 }
    }

    pub fn add(&mut self, id: ChunkId, mesh: ChunkMesh, frame: &mut Frame) {
        let ([low, high], [width, depth]) = (mesh.height_range(), mesh.area().size());
        let [x, z] = [0, 1].map(|axis| mesh.area().min[axis] - mesh.origin()[2 * axis]);
        let corner = Vec3::new(x as f32, low, z as f32);
        let bounds =
            Aabb::from_min_max(corner, corner + Vec3::new(width as f32, high - low, depth as f32));
        let mut assets = frame.ecs.resource_mut::<Assets<Mesh>>();
        let water = vertices::water(&mesh, Stitch::default()).map(|water| assets.add(water));
        let entity = frame.take_chunk((
            TerrainChunk(mesh.clone()),
            Mesh3d::default(),
            MeshTag(0),
            // Bevy's own bounds would leave out the morph targets.
            (bounds, NoAutoAabb),
            frame.place(mesh.origin()),
            Visibility::Hidden,
        ));
        let (ground, indices) = (
            Ground::new(entity, &mesh, bounds, &self.style, frame),
            mesh.indices(Stitch::default()),
        );
        ground.upload(&mesh, &indices, self.style.tint, frame);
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
            chunk.restitch(self.style.tint, frame);
        }
        self.triangles += chunk.triangles();
        chunk.set_visible(chunk.is_shown && self.is_revealed, frame);
    }

    pub fn morph(&self, id: ChunkId, factors: [f32; 4], frame: &mut Frame) {
        self.chunks.get(&id).into_iter().for_each(|chunk| chunk.ground.morph(factors, frame));
    }

    pub fn remove(&mut self, id: ChunkId, frame: &mut Frame) {
        if let Some(chunk) = self.chunks.remove(&id) {
            frame.pool.give_back(chunk.entity, frame.ecs);
        }
    }

    pub fn set_tint(&mut self, tint: Tint) {
        if std::mem::replace(&mut self.style.tint, tint) != tint {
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
            chunk.ground.upload(&chunk.mesh, &chunk.indices, self.style.tint, frame);
        }
        true
    }

    pub fn reveal(&mut self, frame: &mut Frame) {
        self.is_revealed = true;
        for chunk in self.chunks.values() {
            chunk.set_visible(chunk.is_shown, frame);
        }
    }

    pub fn retire(self, frame: &mut Frame) {
        for chunk in self.chunks.into_values() {
            chunk.set_visible(false, frame);
            frame.retire(chunk.entity);
        }
    }
}
