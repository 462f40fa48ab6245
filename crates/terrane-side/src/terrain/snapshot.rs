//! The whole terrain as bytes, and its hash. Saves are made of the same records.

use serde::{Deserialize, Serialize};
use terrane_base::{Error, ErrorKind, Result};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Terrain;
use crate::edits::MAX_FRAGMENTS;
use crate::flow::Flow;
use crate::flow::grains::to_fixed;
use crate::fragments::Fragment;
use crate::ground::{Ground, read_block, read_u32, write_block};
use crate::types::{FragmentId, Frame, MAX_SPEED, Pose, check_size};

const MAGIC: &[u8; 4] = b"TRN2";
/// The newest layout of records that this release reads.
const VERSION: u8 = 1;

/// Everything but the pixels. Fields are stored in this order, so it belongs to [`VERSION`].
#[derive(Deserialize)]
struct State {
    size: [u32; 2],
    /// As TOML, so that later releases can add settings.
    settings: String,
    flow: Flow,
    next_fragment: u64,
    fragments: Vec<FragmentState>,
}

#[derive(Serialize, Deserialize)]
struct FragmentState {
    id: FragmentId,
    parent: Option<FragmentId>,
    pose: Pose,
    size: [u32; 2],
    origin: [i32; 2],
}

fn damaged() -> Error {
    Error::new(ErrorKind::Format, "the side-view terrain is damaged or cut off; use another copy")
}

impl Terrain {
    /// Equal on two machines exactly when their pixels, fragments and loose material are, but for
    /// a chance of one in 2⁶⁴. Fragments' poses and the settings are left out. Only tiles that
    /// changed since the last call are read again.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.ground.hash_into(&mut hasher);
        let flow = self.flow.encode(Vec::new());
        hasher.update(&postcard::to_extend(&self.next_fragment, flow).unwrap_or_default());
        for fragment in self.fragments() {
            let [x, y] = fragment.frame.origin.map(|part| part as u64);
            hasher.update([fragment.id.0, x, y].map(u64::to_le_bytes).as_flattened());
            fragment.ground.hash_into(&mut hasher);
        }
        hasher.digest()
    }

    /// The whole terrain as compressed bytes, for [`Terrain::from_snapshot`].
    pub fn snapshot(&self) -> Vec<u8> {
        self.pack(None)
    }

    /// Only what differs from `base`, such as a clone taken when the match began. A player who
    /// joins late makes the same base and calls [`Terrain::restore`] on it.
    pub fn snapshot_since(&self, base: &Self) -> Vec<u8> {
        let is_comparable =
            base.size() == self.size() && base.settings.materials == self.settings.materials;
        self.pack(is_comparable.then_some(base))
    }

    /// The terrain that [`Terrain::snapshot`] was called on.
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self> {
        Self::unpack(bytes, None)
    }

    /// Becomes the terrain of a snapshot. For one from [`Terrain::snapshot_since`], this must equal
    /// its base. The game's data and the save stay. A failure changes nothing.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let restored = Self::unpack(bytes, Some(self))?;
        *self = Self { save: std::mem::take(&mut self.save), ..restored };
        Ok(())
    }

    fn pack(&self, base: Option<&Self>) -> Vec<u8> {
        let mut body = Vec::new();
        write_block(
            base.map(|base| base.hash().to_le_bytes()).as_slice().as_flattened(),
            &mut body,
        );
        write_block(&self.state_record(), &mut body);
        write_block(&self.ground.encode(base.map(|base| &base.ground)), &mut body);
        self.fragments().for_each(|fragment| write_block(&fragment.ground.encode(None), &mut body));
        let packed = lz4_flex::compress_prepend_size(&body);
        [MAGIC, &xxh3_64(&packed).to_le_bytes()[..], &packed].concat()
    }

    fn unpack(bytes: &[u8], base: Option<&Self>) -> Result<Self> {
        let bytes = bytes.strip_prefix(MAGIC).ok_or_else(|| {
            Error::new(ErrorKind::Format, "these bytes are not a snapshot of a side-view terrain")
        })?;
        let (checksum, packed) = bytes.split_first_chunk().ok_or_else(damaged)?;
        let length = read_u32(&mut &*packed).ok_or_else(damaged)?;
        // LZ4 packs by less than 256 to 1.
        if u64::from_le_bytes(*checksum) != xxh3_64(packed) || length as usize / 256 > packed.len()
        {
            return Err(damaged());
        }
        let body = lz4_flex::decompress_size_prepended(packed).map_err(|_| damaged())?;
        let mut rest = &body[..];
        let mut next = || read_block(&mut rest).ok_or_else(damaged);
        let (base_hash, state, tiles) = (next()?, next()?, next()?);
        let base =
            base.filter(|base| !base_hash.is_empty() && base_hash == base.hash().to_le_bytes());
        if base.is_none() && !base_hash.is_empty() {
            return Err(Error::argument(
                "the snapshot holds only changes to another terrain; restore it onto a fresh copy of that one",
            ));
        }
        let mut terrain = Self::from_records(state, |_| next().map(<[u8]>::to_vec))?;
        if let Some(base) = base.map(|base| &base.ground) {
            if (base.size, &base.materials) != (terrain.ground.size, &terrain.ground.materials) {
                return Err(Error::argument(
                    "the snapshot's base has other materials; use the same settings",
                ));
            }
            terrain.ground = base.clone();
        }
        terrain.ground.decode(tiles, base.map(|base| &base.ground)).ok_or_else(damaged)?;
        Ok(terrain)
    }

    /// Everything but the pixels of the map and of the fragments: [`VERSION`], then a [`State`].
    pub(crate) fn state_record(&self) -> Vec<u8> {
        let describe = |fragment: &Fragment| FragmentState {
            id: fragment.id,
            parent: fragment.parent,
            pose: fragment.pose,
            size: fragment.ground.size,
            origin: fragment.frame.origin.map(|part| part as i32),
        };
        let head = (VERSION, self.size(), toml::to_string(&self.settings).unwrap_or_default());
        let bytes = self.flow.encode(postcard::to_stdvec(&head).unwrap_or_default());
        let tail = (self.next_fragment, Vec::from_iter(self.fragments().map(describe)));
        postcard::to_extend(&tail, bytes).unwrap_or_default()
    }

    /// A terrain with its fragments, and an empty map for `load_tile` to fill.
    pub(crate) fn from_records(
        state: &[u8],
        mut fragment_record: impl FnMut(FragmentId) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let (&version, state) = state.split_first().ok_or_else(damaged)?;
        if version > VERSION {
            let problem =
                "the side-view terrain is from a newer release; update Terrane to open it";
            return Err(Error::new(ErrorKind::Format, problem));
        }
        let state: State = postcard::from_bytes(state).map_err(|_| damaged())?;
        let mut terrain =
            Self::empty(state.size, toml::from_str(&state.settings).map_err(|_| damaged())?)?;
        let (flow, ground) = (&state.flow, &terrain.ground);
        let is_valid = flow.awake.last().is_none_or(|&index| index < ground.tile_count())
            && flow.grains.iter().all(|grain| grain.fits(ground))
            && flow.wind.unsigned_abs() <= to_fixed(MAX_SPEED).unsigned_abs()
            && state.next_fragment < 1 << 63
            && state.fragments.len() <= MAX_FRAGMENTS;
        if !is_valid {
            return Err(damaged());
        }
        for FragmentState { id, parent, pose, size, origin } in state.fragments {
            check_size(size)?;
            let fits =
                |axis: usize| size[axis] <= state.size[axis] && origin[axis] as u32 <= size[axis];
            (fits(0) && fits(1) && id.0 < state.next_fragment).then_some(()).ok_or_else(damaged)?;
            let mut ground = Ground::new(size, terrain.ground.materials.clone());
            ground.decode(&fragment_record(id)?, None).ok_or_else(damaged)?;
            let frame = Frame { origin: origin.map(f64::from), ..terrain.frame() };
            let fragment = Fragment::new(id, ground, frame).ok_or_else(damaged)?;
            terrain.fragments.insert(id, Fragment { parent, ..fragment });
            terrain.move_fragment(id, pose)?;
        }
        (terrain.flow, terrain.next_fragment) = (state.flow, state.next_fragment);
        Ok(terrain)
    }
}

#[cfg(feature = "formats")]
impl Terrain {
    /// No bytes for an empty tile.
    pub(crate) fn tile_record(&self, tile: crate::TileId) -> Vec<u8> {
        let mut bytes = Vec::new();
        if let Some(tile) = self.tile_index(tile).and_then(|index| self.ground.tile(index)) {
            tile.encode(None, &mut bytes);
        }
        bytes
    }

    pub(crate) fn load_tile(&mut self, tile: crate::TileId, record: &[u8]) -> Result<()> {
        let index = self.tile_index(tile).ok_or_else(damaged)?;
        self.ground.decode_tile(index, record, None).ok_or_else(damaged)
    }
}
