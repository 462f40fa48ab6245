//! An entity for each chunk of ground, with children for its water and its volumes.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{ChunkId, ChunkMesh, Indices, Stitch, VolumeId, VolumeMesh};

use super::frame::{Frame, visibility};
use super::ground::{Ground, Style};
use crate::parts::{TerrainChunk, TerrainVolume, TerrainWater};
use crate::terrain::Tint;
use crate::vertices;

struct Chunk {
    entity: Entity,
    mesh: ChunkMesh,
    ground: Ground,
    water: Option<(Entity, Handle<Mesh>)>,
    volumes: FxHashMap<VolumeId, (Entity, VolumeMesh)>,
    /// Out of 255.
    morph: [u8; 4],
    /// What it is drawn with.
    indices: Indices,
    is_shown: bool,
}

impl Chunk {
    fn triangles(&self) -> usize {
        if self.is_shown { self.indices.len() / 3 } else { 0 }
    }

    fn restitch(&mut self, tint: Tint, frame: &mut Frame) {
        self.ground.stitch(&self.mesh, &self.indices, tint, frame);
        self.remake_water(frame);
    }

    /// Makes, changes or removes the child that draws its water.
    fn remake_water(&mut self, frame: &mut Frame) {
        let water = vertices::water(&self.mesh, self.indices.stitch());
        let mut assets = frame.ecs.resource_mut::<Assets<Mesh>>();
        match (water, &self.water) {
            (Some(water), Some((entity, handle))) => {
                assets.insert(handle, water).expect("the handle keeps its id alive");
                // Bevy then measures it again.
                if let Ok(mut own) = frame.ecs.get_entity_mut(*entity) {
                    own.remove::<Aabb>();
                }
            }
            (Some(water), None) => {
                let handle = assets.add(water);
                let child = self.spawn_child((TerrainWater, Mesh3d(handle.clone())), frame);
                self.water = child.map(|entity| (entity, handle));
            }
            (None, _) => self.water.take().into_iter().for_each(|(gone, _)| frame.despawn(gone)),
        }
    }

    /// `None` if the game has despawned the chunk.
    fn spawn_child(&self, parts: impl Bundle, frame: &mut Frame) -> Option<Entity> {
        frame.ecs.get_entity(self.entity).ok()?;
        Some(frame.ecs.spawn((parts, Visibility::Inherited, ChildOf(self.entity))).id())
    }

    /// Volumes may have taken every triangle of its own.
    fn set_visible(&self, is_revealed: bool, frame: &mut Frame) {
        let is_visible = is_revealed && (self.is_shown || !self.volumes.is_empty());
        self.ground.show(is_visible, frame);
        frame.set(self.entity, visibility(is_visible));
    }
}

pub(super) struct Chunks {
    chunks: FxHashMap<ChunkId, Chunk>,
    /// The chunk of each volume.
    owners: FxHashMap<VolumeId, ChunkId>,
    is_revealed: bool,
    style: Style,
    /// Chunks whose colours are of an earlier tint.
    stale: Vec<ChunkId>,
    /// Of the shown chunks and their volumes.
    pub triangles: usize,
}

impl Chunks {
    pub fn new(style: Style) -> Self {
        Self {
            chunks: default(),
            owners: default(),
            is_revealed: false,
            style,
            stale: Vec::new(),
            triangles: 0,
        }
    }

    pub fn add(&mut self, id: ChunkId, mesh: ChunkMesh, frame: &mut Frame) {
        let ([low, high], [width, depth]) = (mesh.height_range(), mesh.area().size());
        let [x, z] = [0, 1].map(|axis| mesh.area().min[axis] - mesh.origin()[2 * axis]);
        let corner = Vec3::new(x as f32, low, z as f32);
        let bounds =
            Aabb::from_min_max(corner, corner + Vec3::new(width as f32, high - low, depth as f32));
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
        let (water, volumes, morph) = default();
        let mut chunk =
            Chunk { entity, mesh, ground, water, volumes, morph, indices, is_shown: false };
        chunk.remake_water(frame);
        self.chunks.insert(id, chunk);
    }

    /// `mesh` has the same ground as the chunk's.
    pub fn update_water(&mut self, id: ChunkId, mesh: ChunkMesh, frame: &mut Frame) {
        let Some(chunk) = self.chunks.get_mut(&id) else { return };
        if let Some(mut own) = frame.ecs.get_mut::<TerrainChunk>(chunk.entity) {
            own.0 = mesh.clone();
        }
        chunk.mesh = mesh;
        chunk.ground.update_water(&chunk.mesh, self.style.tint, frame);
        chunk.remake_water(frame);
    }

    pub fn add_volume(
        &mut self,
        id: VolumeId,
        owner: ChunkId,
        mesh: VolumeMesh,
        frame: &mut Frame,
    ) {
        let Some(chunk) = self.chunks.get_mut(&owner) else { return };
        let targets = mesh.positions().iter().zip(mesh.parent_heights());
        let points = targets.flat_map(|(&[x, y, z], &parent)| [vec3(x, y, z), vec3(x, parent, z)]);
        let parts = (
            TerrainVolume(mesh.clone()),
            chunk.ground.volume(&mesh, &chunk.mesh, &self.style, frame),
            chunk.ground.volume_tag(chunk.morph),
            (Aabb::enclosing(points).unwrap_or_default(), NoAutoAabb),
        );
        let Some(entity) = chunk.spawn_child(parts, frame) else { return };
        self.triangles += mesh.triangles().len();
        chunk.volumes.insert(id, (entity, mesh));
        self.owners.insert(id, owner);
        if !chunk.is_shown {
            chunk.set_visible(self.is_revealed, frame);
        }
    }

    pub fn remove_volume(&mut self, id: VolumeId, frame: &mut Frame) {
        let chunk = self.owners.remove(&id).and_then(|owner| self.chunks.get_mut(&owner));
        if let Some((entity, mesh)) = chunk.and_then(|own| own.volumes.remove(&id)) {
            self.triangles -= mesh.triangles().len();
            frame.despawn(entity);
        }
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
        chunk.set_visible(self.is_revealed, frame);
    }

    /// Rounding to bytes keeps equal factors equal, and 0 and 1 exact, so it opens no crack.
    pub fn morph(&mut self, id: ChunkId, factors: [f32; 4], frame: &mut Frame) {
        let Some(chunk) = self.chunks.get_mut(&id) else { return };
        chunk.morph = factors.map(|factor| (factor * 255.0).round() as u8);
        chunk.ground.morph(chunk.morph, chunk.volumes.values().map(|own| own.0), frame);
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
            for (entity, mesh) in chunk.volumes.values() {
                let tinted = chunk.ground.volume(mesh, &chunk.mesh, &self.style, frame);
                frame.set(*entity, tinted);
            }
        }
        true
    }

    pub fn reveal(&mut self, frame: &mut Frame) {
        self.is_revealed = true;
        for chunk in self.chunks.values() {
            chunk.set_visible(true, frame);
        }
    }

    pub fn retire(self, frame: &mut Frame) {
        for chunk in self.chunks.into_values() {
            chunk.set_visible(false, frame);
            frame.retire(chunk.entity);
        }
    }
}
