//! Tiles as bytes. Equal pixels give equal bytes, so these are also what is hashed.
//!
//! A tile is a count of materials less one; the number and the bits of each; the unsupported bits;
//! and the colours. Bits are 0 for none, 1 for all, or 2 and 64 little-endian rows. Colours are
//! `SAME` and one RGBA; `EACH` and one for every pixel; or `SOME`, bits, and one for each of those,
//! the rest being as in the base tile. An empty tile has no bytes.

use terrane_base::grid::bits::{BitTile, runs};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Ground;
use super::tile::{Colours, Tile};

const SAME: u8 = 0;
const EACH: u8 = 1;
const SOME: u8 = 2;

fn write_bits(bits: &BitTile, out: &mut Vec<u8>) {
    if bits.is_empty() || bits.is_full() {
        return out.push(bits.is_full().into());
    }
    out.push(2);
    out.extend_from_slice(bits.0.map(u64::to_le_bytes).as_flattened());
}

fn read_bits(bytes: &mut &[u8]) -> Option<BitTile> {
    match bytes.split_off_first()? {
        0 => Some(BitTile::EMPTY),
        1 => Some(BitTile::FULL),
        2 => {
            let rows = bytes.split_off(..size_of::<BitTile>())?.as_chunks().0;
            Some(BitTile::from_rows(|y| u64::from_le_bytes(rows[y])))
        }
        _ => None,
    }
}

pub(crate) fn write_block(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
}

pub(crate) fn read_u32(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}

pub(crate) fn read_block<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = read_u32(bytes)?;
    bytes.split_off(..length as usize)
}

impl Tile {
    /// Appends its bytes, leaving out the colours that `base` has too.
    pub fn encode(&self, base: Option<&Self>, out: &mut Vec<u8>) {
        out.push((self.by_material.len() - 1) as u8);
        for (material, bits) in &self.by_material {
            out.push(*material);
            write_bits(bits.get(), out);
        }
        write_bits(self.unsupported.get(), out);
        let mut cells = self.occupied();
        let shared = self.colours.shared_by(&cells);
        let (None, Colours::Varied(rows)) = (shared, &self.colours) else {
            out.push(SAME);
            return out.extend(shared.unwrap_or_default());
        };
        out.push(if base.is_some() { SOME } else { EACH });
        if let Some(base) = base {
            let alike = BitTile::from_cells(|x, y| base.colours.get([x, y]) == rows[y][x]);
            cells = cells.without(&(&alike & &base.occupied()));
            write_bits(&cells, out);
        }
        for (row, &cells) in rows.iter().zip(&cells.0) {
            runs(cells).for_each(|run| out.extend_from_slice(row[run].as_flattened()));
        }
    }

    pub fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            let mut bytes = Vec::new();
            self.encode(None, &mut bytes);
            xxh3_64(&bytes)
        })
    }
}

impl Ground {
    /// The index and the block of each tile that differs from that of `base`.
    pub fn encode(&self, base: Option<&Self>) -> Vec<u8> {
        let (mut out, mut bytes) = (Vec::new(), Vec::new());
        for index in 0..self.tile_count() {
            let (own, other) = (self.tile(index), base.and_then(|base| base.tile(index)));
            if own.zip(other).map_or(own.or(other).is_some(), |(a, b)| a.hash() != b.hash()) {
                bytes.clear();
                own.inspect(|tile| tile.encode(other, &mut bytes));
                out.extend((index as u32).to_le_bytes());
                write_block(&bytes, &mut out);
            }
        }
        out
    }

    pub fn decode(&mut self, mut bytes: &[u8], base: Option<&Self>) -> Option<()> {
        while !bytes.is_empty() {
            let index = read_u32(&mut bytes)? as usize;
            let other =
                base.filter(|base| index < base.tile_count()).and_then(|base| base.tile(index));
            self.decode_tile(index, read_block(&mut bytes)?, other)?;
        }
        Some(())
    }

    pub fn hash_into(&self, hasher: &mut Xxh3) {
        hasher.update(self.size.map(u32::to_le_bytes).as_flattened());
        for (index, tile) in self.tiles() {
            hasher.update([index as u64, tile.hash()].map(u64::to_le_bytes).as_flattened());
        }
    }

    /// Installs a tile from its bytes. `None` if they are not a tile that fits there.
    pub fn decode_tile(
        &mut self,
        index: usize,
        mut bytes: &[u8],
        base: Option<&Tile>,
    ) -> Option<()> {
        (index < self.tile_count()).then_some(())?;
        let Some(&last) = bytes.split_off_first() else {
            self.install(index, None);
            return Some(());
        };
        let (mut tile, mut room) = (Tile::default(), self.inside(index));
        for _ in 0..=last {
            let (material, cells) = (*bytes.split_off_first()?, read_bits(&mut bytes)?);
            (usize::from(material) < self.materials.len() && cells.without(&room).is_empty())
                .then_some(())?;
            room = room.without(&cells);
            tile.add(&cells, material, &self.materials);
        }
        tile.unsupported.add(&(&read_bits(&mut bytes)? & tile.rigid.get()));
        let cells = match *bytes.split_off_first()? {
            SAME => {
                tile.colours = Colours::Same(bytes.split_off(..4)?.try_into().ok()?);
                BitTile::EMPTY
            }
            EACH => tile.occupied(),
            SOME => {
                tile.colours = base?.colours.clone();
                read_bits(&mut bytes)?
            }
            _ => return None,
        };
        for (y, &cells) in cells.0.iter().enumerate() {
            for run in runs(cells) {
                let colours = bytes.split_off(..4 * run.len())?;
                tile.colours.rows_mut()[y][run].as_flattened_mut().copy_from_slice(colours);
            }
        }
        bytes.is_empty().then(|| self.install(index, tile.finished()))
    }
}
