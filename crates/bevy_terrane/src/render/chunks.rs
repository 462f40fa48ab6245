//! Chunks as planes in one texture, and a table of what changes about them from frame to frame.
//!
//! A chunk's `MeshTag` is its slot in both.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use terrane::{Area, ChunkMesh, Indices};
use terrane_look::live::{CHUNK_TEXELS, Packer};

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
/// In metres. Textures end with the last level whose cells are smaller, and level 0 always has them.
const PLAIN_CELL: f64 = 1.9;

pub(super) fn plugin(app: &mut App) {
    let dress_water =
        |add: On<Add, TerrainWater>, paint: Res<Paint<Water>>, mut commands: Commands| {
            commands.entity(add.entity).insert((paint.full(), NotShadowCaster));
        };
    let free =
        |gone: On<Remove, TerrainChunk>, mut table: ResMut<ChunkTable>, chunks: Query<&MeshTag>| {
            let slot = chunks.get(gone.entity).map_or(usize::MAX, |tag| tag.0 as usize);
            if table
                .rows
                .get_mut(slot)
                .and_then(|row| row.take_if(|row| row.entity == gone.entity))
                .is_some()
            {
                table.atlas.give_back(slot);
                table.revision += 1;
            }
        };
    app.init_resource::<Grids>()
        .init_resource::<ChunkTable>()
        .add_observer(dress_water)
        .add_observer(free);
}

/// A square of the quadtree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub level: u8,
    pub place: [i64; 2],
}

impl Key {
    fn of(mesh: &ChunkMesh) -> Self {
        let ([x, _, z], side) = (mesh.origin(), mesh.side());
        Self { level: mesh.level(), place: [x, z].map(|own| (own / side).round() as i64) }
    }

    pub fn up(self, levels: u8) -> Self {
        Self { level: self.level + levels, place: self.place.map(|own| own >> levels) }
    }

    pub fn area(self, spacing: f64) -> Area {
        let side = 64.0 * spacing * (1_u64 << self.level) as f64;
        let min = self.place.map(|own| own as f64 * side);
        Area { min, max: min.map(|own| own + side) }
    }
}

pub(super) struct Row {
    pub entity: Entity,
    caster: Entity,
    /// No other chunk has had it.
    pub serial: u64,
    pub mesh: ChunkMesh,
    /// The mesh's, kept here because every frame reads them.
    pub area: Area,
    pub key: Key,
    cell: f64,
    pub is_shown: bool,
    /// Out of 255.
    pub morph: [u8; 4],
    /// The fine planes that shade it, its parent's, and how much of its own has faded in.
    pub pages: [u32; 3],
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
    pub(super) fn shown(&self) -> impl Iterator<Item = (usize, &Row)> {
        self.rows
            .iter()
            .enumerate()
            .filter_map(|(slot, row)| Some((slot, row.as_ref().filter(|row| row.is_shown)?)))
    }

    pub(super) fn shown_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.rows.iter_mut().flatten().filter(|row| row.is_shown)
    }

    pub(super) fn row(&self, tag: &MeshTag) -> Option<&Row> {
        self.rows.get(tag.0 as usize)?.as_ref()
    }

    /// Of the water that is drawn at a place in the world. A tunnel under its bed is dry.
    pub(super) fn water_level(&self, [x, y, z]: [f64; 3]) -> Option<f32> {
        let mesh = &self.shown().find(|(_, row)| row.area.contains([x, z]))?.1.mesh;
        let [column, row] = [x - mesh.origin()[0], z - mesh.origin()[2]]
            .map(|own| (own / mesh.side() * 64.0).round() as usize);
        let bed = mesh.planes().height([column, row]);
        // The bed may fall this far from its nearest vertex.
        let is_over_bed = y > f64::from(bed) - mesh.side() / 64.0;
        mesh.water_level(row * 65 + column).filter(|&level| level > bed && is_over_bed)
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
        let (mesh, morph, pages) = (mesh.compact(), [0; 4], [0; 3]);
        table.revision += 1;
        let serial = table.revision;
        table.rows[slot] = Some(Row {
            entity,
            caster,
            serial,
            area: mesh.area(),
            key: Key::of(&mesh),
            cell: mesh.side() / 64.0,
            mesh,
            is_shown: false,
            morph,
            pages,
            is_plain: None,
            casts: true,
        });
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
        self.row(&mut ecs.resource_mut()).into_iter().for_each(|row| row.mesh = mesh.compact());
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
            ecs.get_mut::<Mesh3d>(entity).map(|mut own| own.set_if_neq(Mesh3d(grid)));
        }
    }

    pub fn show(&self, ecs: &mut World, is_shown: bool) {
        let mut table = ecs.resource_mut::<ChunkTable>();
        table.revision += 1;
        self.row(&mut table).into_iter().for_each(|row| row.is_shown = is_shown);
    }

    pub fn morph(&self, ecs: &mut World, factors: [u8; 4]) {
        self.row(&mut ecs.resource_mut()).into_iter().for_each(|row| row.morph = factors);
    }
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
    // Larger textures show from farther off. Those given in code may be of any colour, so they never end.
    let owns =
        stage.shown.iter().flat_map(|shown| shown.world.field().rasters.art.textures.values());
    let plain_cell = owns
        .map(|own| own.size / 4.0)
        .fold(if look.textures.is_empty() { PLAIN_CELL } else { f64::MAX }, f64::max);
    for (row, texel) in table.rows.iter_mut().zip(&mut texels) {
        let Some(row) = row.as_mut().filter(|row| row.is_shown) else { continue };
        let is_plain = |levels_up: u8| {
            let cell = row.cell * f64::from(1 << levels_up);
            !has_textures || row.key.level + levels_up > 0 && cell > plain_cell
        };
        let (is_plain, is_last) = (is_plain(0), is_plain(1));
        let [own, parent, fade] = row.pages;
        *texel = [u32::from_le_bytes(row.morph), own, parent, fade | u32::from(is_last) << 8];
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
