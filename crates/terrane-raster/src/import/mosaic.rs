//! Reads a heightmap's file or tiles, whatever their format, and joins and crops them.

use std::path::Path;

use terrane_base::{Error, ErrorKind, Result};
use terrane_recipe::Heightmap;

use super::gaps::Gaps;
use super::voids;
use crate::decode::errors::{check_memory, check_size, unreadable};
use crate::decode::{Context, Decoded, Values};
use crate::georef::Placement;
use crate::{Pixels, Raster, formats};

fn read_one(context: &mut Context, path: &Path, settings: &Heightmap) -> Result<Mosaic> {
    let source = context.find(path)?;
    let decoded =
        formats::decode(context, source, settings).map_err(|error| error.in_file(path))?;
    let mut gaps = voids::find(&decoded, context);
    let Decoded { mut raster, values, placement, .. } = decoded;
    if let Some(key) = settings.key {
        voids::add_keyed(&mut raster, &mut gaps, key.0);
    }
    Ok(Mosaic { raster, gaps, values, placement })
}

pub(super) fn read(context: &mut Context, settings: &Heightmap) -> Result<Mosaic> {
    let mut whole = if settings.tiles.is_empty() {
        read_one(context, &settings.file, settings)?
    } else {
        let (mut rows, mut pixels) = (Vec::new(), 0);
        for paths in &settings.tiles {
            let mut row = Vec::new();
            for path in paths {
                let tile = read_one(context, path, settings)?;
                pixels += tile.raster.len() as u64;
                // Shared edges are counted twice here, which the margin allows for.
                check_size([pixels - pixels / 50, 1]).map_err(|_| {
                    Error::limit("the tiles are past the limit of 16385² pixels in all; name fewer")
                        .in_file(path)
                })?;
                row.push((path.as_path(), tile));
            }
            rows.push(row);
        }
        join(rows, settings.overlap)?
    };
    if let Some(crop) = settings.crop {
        whole = whole
            .cropped(crop.map(|n| n as usize))
            .map_err(|error| error.in_file(settings.name()))?;
    }
    Ok(whole)
}

/// Pixels, and which of them are missing.
pub(super) struct Mosaic {
    pub raster: Raster,
    pub gaps: Gaps,
    pub values: Values,
    pub placement: Option<Placement>,
}

impl Mosaic {
    /// Like this one, of another size, and all missing.
    fn blank(&self, size: [usize; 2], kind: &Pixels, corner: [i64; 2]) -> Self {
        let (len, channels) = (size[0] * size[1], self.raster.channels);
        let mut gaps = Gaps::none(len);
        (0..len).for_each(|at| gaps.insert(at));
        let moved = |placement: Placement| {
            let steps = [corner[0] as f64, -corner[1] as f64];
            Placement {
                first: [0, 1].map(|i| placement.first[i] + steps[i] * placement.cell[i]),
                ..placement
            }
        };
        let raster = Raster { size, channels, pixels: kind.zeros(len * channels) };
        Self { raster, gaps, values: self.values, placement: self.placement.map(moved) }
    }

    /// Copies the known pixels of `tile`, whose first lands at `corner`.
    fn paste(&mut self, tile: &Self, corner: [i64; 2]) {
        let (own, other, channels) = (self.raster.size, tile.raster.size, self.raster.channels);
        let [columns, rows] =
            [0, 1].map(|i| corner[i].max(0)..(corner[i] + other[i] as i64).min(own[i] as i64));
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let from = (y - corner[1]) as usize * other[0] + (x - corner[0]) as usize;
            let to = y as usize * own[0] + x as usize;
            if !tile.gaps.contains(from) {
                self.gaps.remove(to);
                for channel in 0..channels {
                    self.raster.pixels.set(
                        to * channels + channel,
                        tile.raster.pixels.get(from * channels + channel),
                    );
                }
            }
        }
    }

    fn cropped(&self, [left, top, width, height]: [usize; 4]) -> Result<Self> {
        let [columns, rows] = self.raster.size;
        if left.saturating_add(width) > columns || top.saturating_add(height) > rows {
            let problem = format!(
                "`crop` reaches past its {columns} × {rows} pixels; give [column, row, width, height] within them"
            );
            return Err(Error::new(ErrorKind::Recipe, problem));
        }
        let corner = [left as i64, top as i64];
        let mut part = self.blank([width, height], &self.raster.pixels, corner);
        part.paste(self, corner.map(|c| -c));
        Ok(part)
    }

    /// Whether its last column (`axis` 0) or row is the first of `next`.
    fn shares_edge(&self, next: &Self, axis: usize) -> bool {
        let (own, other) = (&self.raster, &next.raster);
        let line = |raster: &Raster, across: usize, along: usize, channel: usize| {
            let [x, y] = if axis == 0 { [across, along] } else { [along, across] };
            raster.pixels.get((y * raster.size[0] + x) * raster.channels + channel)
        };
        let mut values =
            (0..own.size[1 - axis]).flat_map(|along| (0..own.channels).map(move |c| (along, c)));
        values.all(|(along, c)| {
            line(own, own.size[axis] - 1, along, c).to_bits() == line(other, 0, along, c).to_bits()
        })
    }
}

type Tiles<'a> = Vec<Vec<(&'a Path, Mosaic)>>;

/// Georeferenced tiles go where their coordinates say, and others where they are in their rows.
fn join(rows: Tiles, overlap: Option<u32>) -> Result<Mosaic> {
    let first = &rows[0][0].1;
    let tiles = || rows.iter().flatten();
    let same_type = |tile: &Mosaic| {
        std::mem::discriminant(&tile.raster.pixels) == std::mem::discriminant(&first.raster.pixels)
    };
    for (path, tile) in tiles() {
        let same_grid = match (first.placement, tile.placement) {
            (Some(a), Some(b)) => {
                a.unit == b.unit && (0..2).all(|i| (a.cell[i] / b.cell[i] - 1.0).abs() < 1e-5)
            }
            (None, None) => tile.raster.size == first.raster.size,
            _ => false,
        };
        let (own, other) = (tile.values, first.values);
        let same_values = own.metres == other.metres
            && own.white == other.white
            && (own.metres.is_some() || same_type(tile));
        if !(same_grid && same_values && tile.raster.channels == first.raster.channels) {
            let problem = "it differs from the first tile in size, depth, units or coordinates; save all tiles alike, and give each a world file or none";
            return Err(unreadable(problem).in_file(path));
        }
    }
    let overlap = overlap.map(i64::from).unwrap_or_else(|| {
        let mut across =
            rows.iter().flat_map(|row| row.windows(2)).map(|pair| (&pair[0].1, &pair[1].1, 0));
        let mut down = rows
            .windows(2)
            .flat_map(|pair| pair[0].iter().zip(&pair[1]))
            .map(|(a, b)| (&a.1, &b.1, 1));
        let shared = |(a, b, axis): (&Mosaic, &Mosaic, usize)| a.shares_edge(b, axis);
        (first.placement.is_none() && across.all(shared) && down.all(shared)).into()
    });
    let corner = |tile: &Mosaic, cell: [usize; 2]| match (first.placement, tile.placement) {
        (Some(a), Some(b)) => {
            let steps = [b.first[0] - a.first[0], a.first[1] - b.first[1]];
            [0, 1].map(|i| (steps[i] / a.cell[i]).round().clamp(-1e15, 1e15) as i64)
        }
        _ => [0, 1].map(|i| cell[i] as i64 * (first.raster.size[i] as i64 - overlap).max(1)),
    };
    let corner = &corner;
    let placed = rows.iter().enumerate().flat_map(|(y, row)| {
        row.iter().enumerate().map(move |(x, (_, tile))| (tile, corner(tile, [x, y])))
    });
    let (low, high) = placed.clone().fold(([0; 2], [0; 2]), |(low, high), (tile, at)| {
        (
            [0, 1].map(|i| at[i].min(low[i])),
            [0, 1].map(|i| (at[i] + tile.raster.size[i] as i64).max(high[i])),
        )
    });
    let size = check_size([0, 1].map(|i| (high[i] - low[i]) as u64)).map_err(|error| {
        Error::limit(format!("the tiles lie too far apart: {error}")).in_file(rows[0][0].0)
    })?;
    let floats = Pixels::F32(Vec::new());
    let kind =
        if tiles().all(|(_, tile)| same_type(tile)) { &first.raster.pixels } else { &floats };
    check_memory((size[0] * size[1] * first.raster.channels) as u64 * kind.depth())
        .map_err(|error| error.in_file(rows[0][0].0))?;
    let mut whole = first.blank(size, kind, low);
    placed.for_each(|(tile, at)| whole.paste(tile, [0, 1].map(|i| at[i] - low[i])));
    Ok(whole)
}
