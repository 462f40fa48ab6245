//! What the look keeps of each chunk, whatever draws it.

use terrane_base::grid::Area;
use terrane_world::mesh::ChunkMesh;
use terrane_world::world::World;

use super::Page;

/// In metres. Textures end with the last level whose cells are smaller, and level 0 always has them.
const PLAIN_CELL: f64 = 1.9;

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

pub struct LiveChunk {
    /// No other chunk has had it.
    pub(super) serial: u64,
    pub mesh: ChunkMesh,
    /// The mesh's, kept here because every frame reads them.
    pub area: Area,
    pub(super) key: Key,
    cell: f64,
    /// Out of 255. Rounding to bytes keeps equal factors equal, so it opens no crack.
    pub morph: [u8; 4],
    /// The fine planes that shade it, and its parent's.
    pub pages: [Option<Page>; 2],
    /// Out of 255: how much of its own page shows.
    pub fade: u8,
}

impl LiveChunk {
    pub fn new(mesh: &ChunkMesh, serial: u64) -> Self {
        let (area, key, cell) = (mesh.area(), Key::of(mesh), mesh.side() / 64.0);
        let (mesh, morph, pages) = (mesh.compact(), [0; 4], [None; 2]);
        Self { serial, mesh, area, key, cell, morph, pages, fade: 0 }
    }

    pub fn set_morph(&mut self, factors: [f32; 4]) {
        self.morph = factors.map(|own| (own * 255.0).round() as u8);
    }

    /// Whether it, or its ancestor this many levels up, is too coarse for textures. See [`textured_cell`].
    pub fn is_plain_at(&self, levels_up: u8, textured_cell: f64) -> bool {
        self.key.level + levels_up > 0 && self.cell * f64::from(1 << levels_up) > textured_cell
    }
}

/// In metres: the widest cell that has textures. Larger textures show from farther off. Those that a game
/// gives in code may be of any colour, so they never end.
pub fn textured_cell(world: &World, has_games_textures: bool) -> f64 {
    let owns = world.field().rasters.art.textures.values().map(|own| own.size / 4.0);
    owns.fold(if has_games_textures { f64::MAX } else { PLAIN_CELL }, f64::max)
}

/// Of the water that is drawn at a place in the world. A tunnel under its bed is dry.
pub fn water_level<'a>(
    mut shown: impl Iterator<Item = &'a LiveChunk>,
    [x, y, z]: [f64; 3],
) -> Option<f32> {
    let mesh = &shown.find(|own| own.area.contains([x, z]))?.mesh;
    let [column, row] = [x - mesh.origin()[0], z - mesh.origin()[2]]
        .map(|own| (own / mesh.side() * 64.0).round() as usize);
    let bed = mesh.planes().height([column, row]);
    // The bed may fall this far from its nearest vertex.
    let is_over_bed = y > f64::from(bed) - mesh.side() / 64.0;
    mesh.water_level(row * 65 + column).filter(|&level| level > bed && is_over_bed)
}
