//! Chunks as planes in one texture, and a table of what changes about them from frame to frame.
//!
//! A chunk's `MeshTag` is its slot in both.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use terrane::{ChunkMesh, Indices};
use terrane_look::live::{CHUNK_TEXELS, LiveChunk, Packer, Page, textured_cell};

use super::atlas::Atlas;
use super::gpu::{Sheet, Uploads};
use super::grids::Grids;
use super::look::TerrainLook;
use super::material::{Caster, Ground, Paint, Water};
use super::stage::Stage;
use crate::parts::{TerrainChunk, TerrainWater};
use crate::terrain::Tint;
use crate::vertices;

/// Texels across the table.
const TABLE_WIDTH: usize = 256;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Grids>()
        .init_resource::<ChunkTable>()
        .add_observer(dress_water)
        .add_observer(free_slot);
}

fn dress_water(add: On<Add, TerrainWater>, paint: Res<Paint<Water>>, mut commands: Commands) {
    commands.entity(add.entity).insert((paint.full(), NotShadowCaster));
}

fn free_slot(gone: On<Remove, TerrainChunk>, mut table: ResMut<ChunkTable>, tags: Query<&MeshTag>) {
    let Ok(tag) = tags.get(gone.entity) else { return };
    if table.row(tag).is_some_and(|row| row.entity == gone.entity) {
        table.rows[tag.0 as usize] = None;
        table.atlas.give_back(tag.0 as usize);
        table.revision += 1;
    }
}

#[derive(Deref, DerefMut)]
pub(super) struct Row {
    #[deref]
    chunk: LiveChunk,
    pub entity: Entity,
    caster: Entity,
    is_shown: bool,
    /// Whether it has the plain material, once it has any, and whether it casts shadows.
    pub is_plain: Option<bool>,
    pub casts: bool,
}

#[derive(Resource)]
pub(crate) struct ChunkTable {
    atlas: Atlas,
    rows: Vec<Option<Row>>,
    /// Rises when a chunk is added, shown, hidden or removed.
    pub(super) revision: u64,
    /// The chunks whose `is_plain` or `casts` has just changed.
    pub(super) restyled: Vec<Entity>,
    /// As the GPU has it.
    texels: Vec<[u32; 4]>,
}

impl Default for ChunkTable {
    fn default() -> Self {
        Self {
            atlas: Atlas::new(Sheet::Planes, CHUNK_TEXELS),
            rows: Vec::new(),
            revision: 0,
            restyled: Vec::new(),
            texels: Vec::new(),
        }
    }
}

impl ChunkTable {
    /// Each with its slot.
    pub(super) fn shown(&self) -> impl Iterator<Item = (usize, &LiveChunk)> {
        let rows = self.rows.iter().enumerate();
        rows.filter_map(|(slot, row)| Some((slot, &row.as_ref().filter(|row| row.is_shown)?.chunk)))
    }

    pub(super) fn shown_mut(&mut self) -> impl Iterator<Item = &mut LiveChunk> {
        self.rows.iter_mut().flatten().filter(|row| row.is_shown).map(|row| &mut row.chunk)
    }

    pub(super) fn row(&self, tag: &MeshTag) -> Option<&Row> {
        self.rows.get(tag.0 as usize)?.as_ref()
    }
}

/// A chunk that is drawn with a grid. Its slot is freed when its entity stops being a chunk.
pub(crate) struct GridChunk {
    slot: usize,
    entity: Entity,
}

impl GridChunk {
    /// `None` if the entity is gone, or there are more chunks than any GPU has room for.
    pub fn new(ecs: &mut World, entity: Entity, mesh: &ChunkMesh, bounds: Aabb) -> Option<Self> {
        ecs.get_entity(entity).ok()?;
        let slot = ecs.resource_scope(|ecs, mut table: Mut<ChunkTable>| {
            table.atlas.take(&mut ecs.resource_mut())
        })?;
        let (tag, paint) = (MeshTag(slot as u32), ecs.resource::<Paint<Caster>>().full());
        let caster = ecs
            .spawn((Mesh3d::default(), paint, tag.clone(), bounds, NoAutoAabb, ChildOf(entity)))
            .id();
        ecs.entity_mut(entity).insert(tag);
        let mut table = ecs.resource_mut::<ChunkTable>();
        let capacity = table.atlas.capacity();
        table.rows.resize_with(capacity, || None);
        table.revision += 1;
        let chunk = LiveChunk::new(mesh, table.revision);
        table.rows[slot] =
            Some(Row { chunk, entity, caster, is_shown: false, is_plain: None, casts: true });
        Some(Self { slot, entity })
    }

    fn row<'a>(&self, table: &'a mut ChunkTable) -> Option<&'a mut Row> {
        table.rows.get_mut(self.slot)?.as_mut().filter(|row| row.entity == self.entity)
    }

    pub fn tag(&self) -> MeshTag {
        MeshTag(self.slot as u32)
    }

    /// Takes a mesh with the same ground and other water.
    pub fn set_mesh(&self, ecs: &mut World, mesh: &ChunkMesh) {
        if let Some(row) = self.row(&mut ecs.resource_mut()) {
            row.mesh = mesh.compact();
        }
    }

    /// The planes are packed on the render thread.
    pub fn upload(&self, ecs: &mut World, packer: &Arc<Packer>, tint: Tint) {
        ecs.resource_scope(|ecs, mut table: Mut<ChunkTable>| {
            let Some(row) = self.row(&mut table) else { return };
            let (mesh, packer) = (row.mesh.clone(), Arc::clone(packer));
            let pack = move || packer.chunk(&mesh, vertices::tinted(&mesh, tint).as_deref()).0;
            table.atlas.write(self.slot, &mut ecs.resource_mut(), pack);
        });
    }

    pub fn stitch(&self, ecs: &mut World, mesh: &ChunkMesh, indices: &Indices) {
        let Some(caster) = self.row(&mut ecs.resource_mut()).map(|row| row.caster) else { return };
        for (entity, grid) in [self.entity, caster].into_iter().zip(Grids::of(ecs, mesh, indices)) {
            if let Some(mut own) = ecs.get_mut::<Mesh3d>(entity) {
                own.set_if_neq(Mesh3d(grid));
            }
        }
    }

    pub fn show(&self, ecs: &mut World, is_shown: bool) {
        let mut table = ecs.resource_mut::<ChunkTable>();
        table.revision += 1;
        if let Some(row) = self.row(&mut table) {
            row.is_shown = is_shown;
        }
    }

    pub fn morph(&self, ecs: &mut World, factors: [u8; 4]) {
        if let Some(row) = self.row(&mut ecs.resource_mut()) {
            row.morph = factors;
        }
    }
}

/// As `in_page` of ground.wgsl takes it.
fn packed(Page { slot, depth, place: [x, z] }: Page) -> u32 {
    (slot as u32 + 1) | u32::from(depth) << 10 | x << 14 | z << 23
}

/// Gives chunks their materials, and sends the table.
pub(super) fn update(
    (mut table, mut uploads, stage): (ResMut<ChunkTable>, ResMut<Uploads>, Res<Stage>),
    (look, paint): (Option<Single<&TerrainLook>>, Res<Paint<Ground>>),
    shadowless: Query<(), (With<TerrainChunk>, With<NotShadowCaster>)>,
    mut commands: Commands,
) {
    let (table, Some(look)) = (&mut *table, look) else {
        table.atlas.clear(&mut uploads);
        return table.rows.clear();
    };
    let mut texels = vec![[0; 4]; table.rows.len().next_multiple_of(TABLE_WIDTH)];
    let has_textures = look.detail > 0.0 && stage.is_natural;
    let has_own = !look.textures.is_empty();
    let cell = stage.shown.as_ref().map_or(0.0, |shown| textured_cell(&shown.world, has_own));
    for (row, texel) in table.rows.iter_mut().zip(&mut texels) {
        let Some(row) = row.as_mut().filter(|row| row.is_shown) else { continue };
        let [is_plain, is_last] = [0, 1].map(|up| !has_textures || row.is_plain_at(up, cell));
        let [own, parent] = row.pages.map(|page| page.map_or(0, packed));
        let flags = u32::from(row.fade) | u32::from(is_last) << 8;
        *texel = [u32::from_le_bytes(row.morph), own, parent, flags];
        let casts = !shadowless.contains(row.entity);
        if (row.is_plain, row.casts) != (Some(is_plain), casts) {
            table.restyled.push(row.entity);
        }
        if row.is_plain.replace(is_plain) != Some(is_plain) {
            commands.entity(row.entity).try_insert(paint.get(is_plain));
        }
        match (std::mem::replace(&mut row.casts, casts), casts) {
            (true, false) => drop(commands.entity(row.caster).try_insert(NotShadowCaster)),
            (false, true) => drop(commands.entity(row.caster).try_remove::<NotShadowCaster>()),
            _ => {}
        }
    }
    let size = [TABLE_WIDTH, texels.len() / TABLE_WIDTH];
    if texels.len() != table.texels.len() {
        uploads.resize(Sheet::Table, [size[0], size[1].max(1), 1], false);
    }
    if texels != table.texels {
        table.texels.clone_from(&texels);
        uploads.write(Sheet::Table, [0; 3], size, || texels);
    }
}
