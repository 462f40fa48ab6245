//! The sizes that each target takes, and the tiles that cover an area with them.

use std::ops::RangeInclusive;

use terrane_base::{Error, Result};

use crate::settings::MAX_SAMPLES;
use crate::{ExportSettings, Target};

const UNITY_SIDES: [usize; 8] = [33, 65, 129, 257, 513, 1025, 2049, 4097];
const UNREAL_SIDES: [usize; 5] = [505, 1009, 2017, 4033, 8129];
/// Along a component of a landscape of several tiles: two sections of 127.
const UNREAL_QUADS: usize = 254;
const GODOT_SIDES: [usize; 5] = [256, 512, 1024, 2048, 4096];
/// Terrain3D has this many regions on each side of its origin.
pub(super) const GODOT_REGIONS: usize = 16;
const MAX_TILES: f64 = 65_536.0;
/// For one shard: about an hour's work.
const MAX_SHARD_SAMPLES: f64 = 66_000.0 * 66_000.0;
/// A larger tile is chosen if it covers at most this many times the ground of the smallest.
const MAX_WASTE: f64 = 1.35;

pub(super) struct Tiling {
    target: Target,
    /// Of all tiles together, with shared edges counted once.
    pub samples: [usize; 2],
    /// Of a whole tile. Only for Unreal may they differ.
    pub sides: [usize; 2],
    /// 1 if neighbours share their edge, and 0 if not.
    pub shared: usize,
    pub counts: [usize; 2],
}

pub(super) struct Tile {
    /// Its north-west sample.
    pub first: [i64; 2],
    pub size: [usize; 2],
    /// As the target counts them.
    pub index: [usize; 2],
    suffix: String,
}

impl Tile {
    pub fn file(&self, stem: &str, extension: &str) -> String {
        format!("{stem}{}.{extension}", self.suffix)
    }
}

impl Tiling {
    /// Covers at least `wanted` columns and rows.
    pub fn new(settings: &ExportSettings, wanted: [f64; 2]) -> Result<Self> {
        let (target, [width, height]) = (settings.target, wanted);
        if width.max(height) > MAX_SAMPLES {
            return Err(Error::limit(format!(
                "{width} × {height} samples are past the limit of {MAX_SAMPLES} a side; give a smaller area, or a size"
            )));
        }
        let (wanted, mut shared) =
            (wanted.map(|samples| samples as usize), usize::from(target != Target::Godot));
        let side = choose_side(settings, wanted, shared)?;
        let (mut sides, mut counts) = ([side; 2], tiles_for(wanted, side, shared));
        if target == Target::Unreal && counts != [1, 1] {
            let split = wanted.map(|samples| split_for_unreal(samples, side));
            (sides, counts, shared) = (split.map(|own| own.0), split.map(|own| own.1), 0);
        }
        let samples = match target {
            Target::Unity | Target::Unreal => {
                [0, 1].map(|axis| counts[axis] * (sides[axis] - shared) + shared)
            }
            Target::Godot => {
                wanted.map(|samples| samples.next_multiple_of(region_size(wanted).min(side)))
            }
            _ => wanted,
        };
        let tiles = counts[0] as f64 * counts[1] as f64;
        if tiles > MAX_TILES {
            return Err(Error::limit(format!(
                "{tiles} tiles are past the limit of {MAX_TILES}; give a smaller area or size, or larger tiles"
            )));
        }
        if width * height / f64::from(settings.shard[1]) > MAX_SHARD_SAMPLES {
            return Err(Error::limit(format!(
                "{width} × {height} samples are past the limit of 66,000² for one run; give a smaller area or size, or use shards"
            )));
        }
        Ok(Self { target, samples, sides, shared, counts })
    }

    /// Row by row from the north-west.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        (0..self.counts[0] * self.counts[1]).map(|number| {
            let [column, row] = [number % self.counts[0], number / self.counts[0]];
            let first = [0, 1].map(|axis| [column, row][axis] * (self.sides[axis] - self.shared));
            // Unity's z points north.
            let [x, z] =
                [column, if self.target == Target::Unity { self.counts[1] - 1 - row } else { row }];
            let suffix = match self.target {
                Target::Unity => format!("_{x}_{z}"),
                _ if self.counts == [1, 1] => String::new(),
                Target::Unreal => format!("_x{x}_y{z}"),
                _ => format!("_{x}_{z}"),
            };
            let size = [0, 1].map(|axis| self.sides[axis].min(self.samples[axis] - first[axis]));
            Tile { first: first.map(|first| first as i64), size, index: [x, z], suffix }
        })
    }

    /// The south-east sample of all.
    pub fn last(&self) -> [i64; 2] {
        self.samples.map(|samples| samples as i64 - 1)
    }

    /// Whether no other tile follows this one along an axis.
    pub fn is_last(&self, tile: &Tile, axis: usize) -> bool {
        tile.first[axis] as usize + tile.size[axis] == self.samples[axis]
    }

    /// For Terrain3D.
    pub fn region_size(&self) -> usize {
        region_size(self.samples).min(self.sides[0])
    }

    /// For Unreal: the quads along a section, and the sections along a component.
    pub fn components(&self) -> (usize, usize) {
        let fits = |&(quads, sections): &(usize, usize)| {
            self.samples != [505; 2]
                && self.samples.iter().all(|own| (own - 1) % (quads * sections) == 0)
        };
        [(127, 2), (63, 2)].into_iter().find(fits).unwrap_or((63, 1))
    }
}

/// The side and the count of the fewest tiles of at most `most` samples that cover `wanted`. Unreal joins
/// them with no shared edge, and would centre the whole in a larger landscape unless it filled its
/// components exactly. `most` is over [`UNREAL_QUADS`], so some count always fits.
fn split_for_unreal(wanted: usize, most: usize) -> (usize, usize) {
    let mut count = wanted.div_ceil(most);
    loop {
        let mut sides = (wanted.div_ceil(count).max(2)..=most).take(UNREAL_QUADS);
        match sides.find(|side| side * count % UNREAL_QUADS == 1) {
            Some(side) => return (side, count),
            None => count += 1,
        }
    }
}

fn region_size(samples: [usize; 2]) -> usize {
    samples[0].max(samples[1]).div_ceil(GODOT_REGIONS).next_power_of_two().clamp(256, 2048)
}

fn tiles_for(wanted: [usize; 2], side: usize, shared: usize) -> [usize; 2] {
    wanted.map(|samples| (samples - shared).div_ceil(side - shared))
}

fn choose_side(settings: &ExportSettings, wanted: [usize; 2], shared: usize) -> Result<usize> {
    let (target, longer) = (settings.target, wanted[0].max(wanted[1]));
    let given = settings.tile_size.map(|side| side as usize);
    let any_side = |usual: usize, range: RangeInclusive<usize>| match given {
        Some(side) if !range.contains(&side) => Err(Error::argument(format!(
            "the tile size is {side}; for {target} use {} to {}",
            range.start(),
            range.end()
        ))),
        _ => Ok(given.unwrap_or(usual)),
    };
    // The legal sides, the longest area that is always one tile, and the smallest tile of several.
    let (legal, single, least): (&[usize], _, _) = match target {
        Target::Unity => (&UNITY_SIDES, 1025, 1025),
        Target::Unreal => (&UNREAL_SIDES, 8129, 4033),
        Target::Godot => (&GODOT_SIDES, 4096, 4096),
        Target::Png | Target::Exr => return any_side(4097, 2..=8193),
        Target::Gltf | Target::Obj => return any_side(1025, 2..=2049),
    };
    if let Some(side) = given.filter(|side| !legal.contains(side)) {
        return Err(Error::argument(format!("the tile size is {side}; {target} takes {legal:?}")));
    }
    let asked = settings.size.map(|size| size as usize).filter(|size| legal.contains(size));
    let covered = |side: usize| {
        tiles_for(wanted, side, shared)
            .iter()
            .map(|&count| (count * (side - shared)) as f64)
            .product::<f64>()
    };
    let whole = legal.iter().copied().find(|&side| side >= longer).filter(|_| longer <= single);
    let largest = legal
        .iter()
        .copied()
        .rfind(|&side| side >= least && covered(side) <= MAX_WASTE * covered(least));
    Ok(given.or(asked).or(whole).or(largest).unwrap_or(least))
}
