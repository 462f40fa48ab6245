//! The edits of a rectangle as compact bytes, to bring another machine into step.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::layer::State;
use super::{Delta, EditKey, Layer, Tile};
use crate::error::{Error, ErrorKind, Result};
use crate::grid::{Area, Rect};
use crate::jobs::lock;
use crate::props::{PLOT_SIDE, Plot, PlotChanges};
use crate::store::{pack, unpack};

/// Its last byte is the version of the layout.
const MAGIC: &[u8; 4] = b"TRG\x01";
/// 16 km² of edited ground at a spacing of 1 m, and 200 MB once unpacked.
const MAX_TILES: usize = 16_384;

#[derive(Serialize, Deserialize)]
struct Contents {
    spacing: f64,
    corners: [[f64; 2]; 2],
    tiles: Vec<(EditKey, Vec<u8>)>,
    plots: Vec<(Plot, PlotChanges)>,
}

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

    fn plots(&self, state: &State) -> BTreeMap<Plot, Arc<PlotChanges>> {
        let changed = |plot: Plot| Some((plot, Arc::clone(state.plots.get(&plot)?)));
        if self.area.size().iter().map(|side| side / PLOT_SIDE + 1.0).product::<f64>()
            < state.plots.len() as f64
        {
            return Plot::covering(&self.area).filter_map(changed).collect();
        }
        state.plots.keys().copied().filter(|&plot| self.holds(plot)).filter_map(changed).collect()
    }

    pub fn hash(&self) -> u64 {
        let state = lock(&self.layer.state);
        let tiles =
            state.tiles_in(&self.rect()).into_iter().map(|key| state.pager.index[&key].hash);
        let plots = self.plots(&state).into_iter().map(|(plot, changes)| changes.hash(plot));
        tiles.chain(plots).fold(0, |all, one| all ^ one)
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut state = lock(&self.layer.state);
        let (keys, plots, snapshot) =
            (state.tiles_in(&self.rect()), self.plots(&state), state.snapshot(false));
        drop(state);
        if keys.len() > MAX_TILES {
            let found = keys.len();
            return Err(Error::limit(format!(
                "the region has {found} edited tiles, past the limit of {MAX_TILES}; send it in parts"
            )));
        }
        let mut tiles = Vec::new();
        for key in keys {
            tiles.extend(
                self.layer.tile(key, Some(&snapshot))?.map(|tile| (key, pack(&tile.encode()))),
            );
        }
        let plots = plots.into_iter().map(|(plot, changes)| (plot, (*changes).clone())).collect();
        let contents = Contents {
            spacing: self.layer.spacing,
            corners: [self.area.min, self.area.max],
            tiles,
            plots,
        };
        let mut bytes = postcard::to_extend(&contents, MAGIC.to_vec())
            .map_err(|cause| Error::argument(cause.to_string()))?;
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// What would make `layer` match the region in `bytes`, which may come from anywhere.
    pub fn decode(layer: &'a Layer, bytes: &[u8]) -> Result<Delta> {
        let damaged = || {
            Error::new(
                ErrorKind::Format,
                "the region's bytes are damaged, cut off, or from a newer release",
            )
        };
        let (body, _) = bytes
            .split_last_chunk()
            .filter(|(body, sum)| xxh3_64(body).to_le_bytes() == **sum)
            .ok_or_else(damaged)?;
        let contents =
            body.strip_prefix(MAGIC).and_then(|body| postcard::from_bytes::<Contents>(body).ok());
        let Contents { spacing, corners: [min, max], tiles, plots } =
            contents.ok_or_else(damaged)?;
        if spacing != layer.spacing {
            return Err(Error::argument(format!(
                "the region has a spacing of {spacing} m, and this world {} m",
                layer.spacing
            )));
        }
        let region = Self::new(layer, Area { min, max })
            .ok()
            .filter(|_| tiles.len() <= MAX_TILES)
            .ok_or_else(damaged)?;
        let state = lock(&layer.state);
        // Whatever the bytes leave out is unedited.
        let mut new_tiles: BTreeMap<_, _> =
            state.tiles_in(&region.rect()).into_iter().map(|key| (key, None)).collect();
        let mut new_plots: BTreeMap<_, _> =
            region.plots(&state).into_keys().map(|plot| (plot, None)).collect();
        drop(state);
        let [first, last] =
            [region.rect().min, region.rect().max].map(|corner| EditKey::containing(corner, 0));
        for (key, packed) in tiles {
            let inside = key.level == 0
                && (first.x..=last.x).contains(&key.x)
                && (first.z..=last.z).contains(&key.z);
            let sized = packed.starts_with(&(Tile::ENCODED_BYTES as u32).to_le_bytes());
            let tile = (inside && sized)
                .then(|| Tile::decode(&unpack(&packed)?))
                .flatten()
                .ok_or_else(damaged)?;
            new_tiles.insert(key, Some(Arc::new(tile)));
        }
        for (plot, changes) in plots {
            if !(region.holds(plot) && changes.is_sound(plot)) {
                return Err(damaged());
            }
            new_plots.insert(plot, changes.unless_blank());
        }
        Ok(Delta { tiles: new_tiles.into_iter().collect(), plots: new_plots.into_iter().collect() })
    }
}
