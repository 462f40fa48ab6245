//! What a host draws and collides with, and how it learns of changes.

use super::Terrain;
use super::changes::{Change, Cursor, TileId};
use crate::output::{Mesh, Outline};
use crate::types::Region;

impl Terrain {
    /// What has changed since the last call with `cursor`, each thing once. It takes time for the
    /// changed tiles and the fragments, not for the map. Each consumer keeps its own cursor.
    pub fn changes(&self, cursor: &mut Cursor) -> Vec<Change> {
        cursor.advance(&self.identity, &self.ground, &self.fragments)
    }

    /// The tiles that hold anything, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = TileId> + '_ {
        self.ground
            .tiles()
            .map(|(index, _)| self.ground.coords(index))
            .map(|[column, row]| TileId { column, row })
    }

    /// A tile's pixels: fewer than [`TILE_SIDE`](crate::TILE_SIDE) at the map's border, and none
    /// past it.
    pub fn tile_region(&self, tile: TileId) -> Region {
        self.tile_index(tile).map_or_else(Region::default, |index| self.ground.region(index))
    }

    pub(crate) fn tile_index(&self, tile: TileId) -> Option<usize> {
        self.ground.index([tile.column as i32, tile.row as i32])
    }

    /// Replaces `out` with a tile's mesh, whose UVs span one texture of the whole map.
    pub fn mesh(&self, tile: TileId, out: &mut Mesh) {
        self.mesh_for(tile, self.region(), out);
    }

    /// Like [`Terrain::mesh`], with UVs that span a texture of just `texture`. Use it for maps
    /// that are too large for one texture.
    pub fn mesh_for(&self, tile: TileId, texture: Region, out: &mut Mesh) {
        out.clear();
        if let Some(index) = self.tile_index(tile) {
            out.cover(self.ground.solid(index), self.ground.origin(index), self.frame(), texture);
        }
    }

    /// Replaces `out` with the borders of a tile's solid pixels, within `tolerance` pixels of
    /// exact. 0 follows every pixel; 1 turns staircases into slopes, which bodies slide on.
    pub fn outline(&self, tile: TileId, tolerance: f64, out: &mut Outline) {
        out.set_tile(&self.ground, self.tile_index(tile), tolerance, self.frame());
    }

    /// Replaces `out` with the outlines of all tiles, joined into closed loops.
    pub fn whole_outline(&self, tolerance: f64, out: &mut Outline) {
        out.set(&self.ground.loops(tolerance), [0; 2], self.frame());
    }
}
