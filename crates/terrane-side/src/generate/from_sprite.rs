//! From a sprite to tiles.

use std::collections::BTreeMap;

use terrane_base::grid::bits::{BIT_SIDE, BitTile, span};

use crate::ground::Tile;
use crate::types::{Settings, Sprite, keyed_by};

/// The tile whose top left pixel is given. `key_picture` gives its materials.
pub(crate) fn convert_tile(
    sprite: &Sprite,
    key_picture: Option<&Sprite>,
    [left, top]: [usize; 2],
    settings: &Settings,
) -> Option<Box<Tile>> {
    let is_ground = |pixel: &[u8; 4]| u64::from(pixel[3] > settings.alpha_threshold);
    let cells = BitTile::from_rows(|y| {
        sprite
            .tile_row([left, top + y])
            .iter()
            .rev()
            .fold(0, |row, pixel| row << 1 | is_ground(pixel))
    });
    if cells.is_empty() {
        return None;
    }
    let mut tile = Tile::default();
    for (y, row) in tile.colours.rows_mut().iter_mut().enumerate() {
        let source = sprite.tile_row([left, top + y]);
        row[..source.len()].copy_from_slice(source);
    }
    let Some(key_picture) = key_picture else {
        tile.add(&cells, 0, &settings.materials);
        return tile.finished();
    };
    let mut by_material = BTreeMap::<u8, BitTile>::new();
    for y in 0..BIT_SIDE {
        let mut x = 0;
        for run in key_picture.tile_row([left, top + y]).chunk_by(|a, b| a == b) {
            let layer =
                by_material.entry(keyed_by(&settings.materials, run[0])).or_insert(BitTile::EMPTY);
            layer.0[y] |= cells.0[y] & span(x, x + run.len() as i64);
            x += run.len() as i64;
        }
    }
    by_material
        .iter()
        .for_each(|(&material, cells)| tile.add(cells, material, &settings.materials));
    tile.finished()
}
