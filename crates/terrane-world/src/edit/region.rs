//! The edits of a rectangle as compact bytes, to bring another machine into step.
//!
//! The bytes are `MAGIC`, then `Contents` and the world's identity in postcard's encoding, then the XXH3-64
//! of all that. The first release writes no identity, and ignores one.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use terrane_base::grid::{Area, MAX_COORDINATE, Rect};
use terrane_base::jobs::lock;
use terrane_base::store::{pack, unpack};
use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::props::{PLOT_SIDE, Plot, PlotChanges, PlotEdit};
use xxhash_rust::xxh3::xxh3_64;

use super::layer::State;
use super::tile::SIDE;
use super::{Delta, EditKey, Layer, Tile};

/// Its last byte is the version of the layout.
const MAGIC: &[u8; 4] = b"TRG\x01";
/// How many tiles are unpacked and put in place at a time: 50 MB.
const PART_TILES: usize = 4096;
/// The side of the squares that edited areas are listed by, in tiles.
const SQUARE_TILES: i64 = 32;

/// `Packed` is the bytes of a tile.
#[derive(Serialize, Deserialize)]
struct Contents<'a, Packed> {
    spacing: f64,
    corners: [[f64; 2]; 2],
    tiles: Vec<(EditKey, Packed)>,
    plots: Vec<(Plot, Cow<'a, PlotChanges>)>,
}

type Changes = BTreeMap<Plot, Arc<PlotChanges>>;

/// The tiles and plots that an area touches.
pub(crate) struct Region<'a> {
    layer: &'a Layer,
    area: Area,
}

impl<'a> Region<'a> {
    pub fn new(layer: &'a Layer, area: Area) -> Result<Self> {
        area.check().map(|()| Self { layer, area })
    }

    fn rect(&self) -> Rect {
        Rect::covering(&self.area, self.layer.spacing)
    }

    fn holds(&self, plot: Plot) -> bool {
        let [first, last] = [self.area.min, self.area.max].map(Plot::containing);
        (first.x..=last.x).contains(&plot.x) && (first.z..=last.z).contains(&plot.z)
    }

    fn plots(&self, state: &State) -> Changes {
        let all = &state.plots.changes;
        let changed = |plot: Plot| Some((plot, Arc::clone(all.get(&plot)?)));
        if self.area.size().iter().map(|side| side / PLOT_SIDE + 1.0).product::<f64>()
            < all.len() as f64
        {
            return Plot::covering(&self.area).filter_map(changed).collect();
        }
        all.keys().copied().filter(|&plot| self.holds(plot)).filter_map(changed).collect()
    }

    pub fn hash(&self) -> u64 {
        let mut state = lock(&self.layer.state);
        let plots = self.plots(&state).into_keys();
        let plots = plots.fold(0, |all, plot| all ^ state.plots.hash_of(plot));
        state
            .tiles_in(&self.rect())
            .iter()
            .fold(plots, |all, key| all ^ state.pager.index[key].hash)
    }

    pub fn encode(&self, identity: impl Serialize) -> Result<Vec<u8>> {
        let (keys, plots, snapshot) = {
            let (_unfinished, mut state) = (lock(&self.layer.unfinished), lock(&self.layer.state));
            (state.tiles_in(&self.rect()), self.plots(&state), state.snapshot(false))
        };
        let mut tiles = Vec::new();
        for key in keys {
            let tile = self.layer.tile_once(key, Some(&snapshot))?;
            // A copy has no spare room, of which `pack` leaves as much as the tile itself.
            tiles.extend(tile.map(|tile| (key, Box::<[u8]>::from(&pack(&tile.encode())[..]))));
        }
        let contents = Contents {
            spacing: self.layer.spacing,
            corners: [self.area.min, self.area.max],
            tiles,
            plots: plots.iter().map(|(plot, changes)| (*plot, Cow::Borrowed(&**changes))).collect(),
        };
        let mut bytes = postcard::to_extend(&(contents, identity), MAGIC.to_vec())
            .map_err(|cause| Error::argument(cause.to_string()))?;
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// What would make `layer` match the region in `bytes`, which may come from anywhere. `check`
    /// judges the world that they are of, if they name one.
    pub fn decode<Identity: Deserialize<'a>>(
        layer: &'a Layer,
        bytes: &'a [u8],
        check: impl FnOnce(Identity) -> Result<()>,
    ) -> Result<impl Iterator<Item = Result<Cow<'a, Delta>>>> {
        let (body, _) = bytes
            .split_last_chunk()
            .filter(|(body, sum)| xxh3_64(body).to_le_bytes() == **sum)
            .ok_or_else(damaged)?;
        let (Contents::<&[u8]> { spacing, corners: [min, max], tiles, plots }, rest) = body
            .strip_prefix(MAGIC)
            .and_then(|body| postcard::take_from_bytes(body).ok())
            .ok_or_else(damaged)?;
        check_spacing("the region", spacing, layer)?;
        if !rest.is_empty() {
            check(postcard::from_bytes(rest).map_err(|_| damaged())?)?;
        }
        let region = Self::new(layer, Area { min, max }).map_err(|_| damaged())?;
        let [first, last] =
            [region.rect().min, region.rect().max].map(|corner| EditKey::containing(corner, 0));
        let is_inside = |key: &EditKey| {
            key.level == 0
                && (first.x..=last.x).contains(&key.x)
                && (first.z..=last.z).contains(&key.z)
        };
        if !(tiles.iter().all(|(key, _)| is_inside(key))
            && plots.iter().all(|(plot, changes)| region.holds(*plot) && changes.is_sound(*plot)))
        {
            return Err(damaged());
        }
        let state = lock(&layer.state);
        let (own_tiles, own_plots) = (state.tiles_in(&region.rect()), region.plots(&state));
        drop(state);
        // Whatever the bytes leave out is unedited.
        let mut new_tiles: BTreeMap<_, _> = own_tiles.into_iter().map(|key| (key, None)).collect();
        new_tiles.extend(tiles.into_iter().map(|(key, packed)| (key, Some(packed))));
        // The first part is checked as it is unpacked, which is before anything changes.
        for packed in new_tiles.values().skip(PART_TILES).flatten() {
            unpack_tile(packed)?;
        }
        let plots = plots.into_iter().map(|(plot, new)| (plot, Arc::new(new.into_owned())));
        let tiles = new_tiles
            .into_iter()
            .map(|(key, packed)| Ok((key, packed.map(unpack_tile).transpose()?)));
        Ok(in_parts(tiles, differences(&own_plots, &plots.collect())))
    }
}

impl Layer {
    /// What would make it match `other` as that is now, everywhere.
    pub fn parts_to_match<'a>(
        &self,
        other: &'a Self,
    ) -> Result<impl Iterator<Item = Result<Cow<'a, Delta>>> + use<'a>> {
        let [(own_tiles, own_plots, _), (tiles, plots, snapshot)] = [self, other].map(|layer| {
            let mut state = lock(&layer.state);
            let finest = state.pager.index.iter().filter(|(key, _)| key.level == 0);
            let tiles: BTreeMap<_, _> = finest.map(|(key, summary)| (*key, *summary)).collect();
            let plots: Changes = state.plots.changes.clone().into_iter().collect();
            (tiles, plots, state.snapshot(false))
        });
        if !(tiles.is_empty() && plots.is_empty()) {
            check_spacing("the edited world", other.spacing, self)?;
        }
        let mut keys: Vec<EditKey> = own_tiles.keys().chain(tiles.keys()).copied().collect();
        keys.retain(|key| own_tiles.get(key) != tiles.get(key));
        keys.sort_unstable();
        keys.dedup();
        let tiles =
            keys.into_iter().map(move |key| Ok((key, other.tile_once(key, Some(&snapshot))?)));
        Ok(in_parts(tiles, differences(&own_plots, &plots)))
    }

    /// For each square of `SQUARE_TILES` with edits, row by row, an area that holds them.
    pub fn edited_areas(&self) -> Vec<Area> {
        let side = (SQUARE_TILES * SIDE) as f64 * self.spacing;
        let state = lock(&self.state);
        let tiles = state.pager.index.keys().filter(|key| key.level == 0).map(|key| {
            ([key.z, key.x].map(|c| c.div_euclid(SQUARE_TILES)), key.area(self.spacing))
        });
        let plots = state
            .plots
            .changes
            .keys()
            .map(Plot::area)
            .map(|area| ([area.min[1], area.min[0]].map(|c| (c / side).floor() as i64), area));
        let mut squares = BTreeMap::<[i64; 2], Area>::new();
        for (square, area) in tiles.chain(plots) {
            squares.entry(square).and_modify(|all| *all = all.joined(&area)).or_insert(area);
        }
        let limit = |corner: [f64; 2]| corner.map(|c| c.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        squares.values().map(|area| Area { min: limit(area.min), max: limit(area.max) }).collect()
    }
}

fn damaged() -> Error {
    Error::new(
        ErrorKind::Format,
        "the region's bytes are damaged, cut off, or from a newer release",
    )
}

fn check_spacing(source: &str, spacing: f64, layer: &Layer) -> Result<()> {
    if spacing == layer.spacing {
        return Ok(());
    }
    Err(Error::argument(format!(
        "{source} has a spacing of {spacing} m, and this world {} m",
        layer.spacing
    )))
}

fn unpack_tile(packed: &[u8]) -> Result<Arc<Tile>> {
    let sized = packed.starts_with(&(Tile::ENCODED_BYTES as u32).to_le_bytes());
    sized.then(|| Tile::decode(&unpack(packed)?)).flatten().map(Arc::new).ok_or_else(damaged)
}

/// The edits that turn `old` into `new`. A plot that either lacks is as the recipe has it there.
fn differences(old: &Changes, new: &Changes) -> Vec<(Plot, PlotEdit)> {
    let blank = Arc::default();
    let plots = old.keys().chain(new.keys().filter(|plot| !old.contains_key(plot)));
    let edit = |plot: &Plot| {
        let [old, new] = [old, new].map(|all| all.get(plot).unwrap_or(&blank));
        (old != new).then(|| (*plot, PlotEdit::between(old, new)))
    };
    plots.filter_map(edit).collect()
}

/// Takes `PART_TILES` of `tiles` at a time. The first part has the plots.
fn in_parts<'a>(
    tiles: impl Iterator<Item = Result<(EditKey, Option<Arc<Tile>>)>>,
    mut plots: Vec<(Plot, PlotEdit)>,
) -> impl Iterator<Item = Result<Cow<'a, Delta>>> {
    let mut tiles = tiles.peekable();
    std::iter::from_fn(move || {
        (tiles.peek().is_some() || !plots.is_empty()).then(|| {
            let tiles = tiles.by_ref().take(PART_TILES).collect::<Result<_>>()?;
            Ok(Cow::Owned(Delta { tiles, plots: std::mem::take(&mut plots) }))
        })
    })
}
