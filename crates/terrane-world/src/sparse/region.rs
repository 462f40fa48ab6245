//! The edits of a rectangle as compact bytes, to bring another machine into step.
//!
//! The bytes are `MAGIC` and the format, and then in postcard's encoding: the spacing and the corners,
//! a section for each kind of format 1, and the world's identity. Each later kind that has records
//! there follows, as its shelf's name and its section. Last is the XXH3-64 of all that. The first
//! release writes no identity, and ignores one.

use serde::Serialize;
use serde::de::DeserializeOwned;
use terrane_base::grid::Area;
use terrane_base::{Error, ErrorKind, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::any_table::Selection;
use super::{Delta, Edits, KINDS, encode};

const MAGIC: &[u8; 3] = b"TRG";

impl Edits {
    pub(crate) fn encode_region(&self, area: Area, identity: impl Serialize) -> Result<Vec<u8>> {
        let captured = self.capture(Selection::Region(area));
        let (first, mut later): (Vec<_>, Vec<_>) =
            KINDS.iter().zip(&captured.tables).partition(|(kind, _)| kind.format == 1);
        later.retain(|(_, table)| !table.is_empty());
        let format = later.iter().fold(1, |format, (kind, _)| kind.format.max(format));
        let mut bytes = encode(&(MAGIC, format as u8, self.spacing, [area.min, area.max]));
        first.iter().try_for_each(|(_, table)| table.write_section(&mut bytes))?;
        bytes.extend(encode(&identity));
        for (kind, table) in later {
            bytes.extend(encode(&kind.shelf));
            table.write_section(&mut bytes)?;
        }
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    /// What would make it match the region in `bytes`, which may come from anywhere. `check` judges
    /// the world that they are of, if they name one.
    pub(crate) fn decode_region<
        'a,
        Identity: DeserializeOwned,
        Check: FnOnce(Identity) -> Result<()>,
    >(
        &'a self,
        bytes: &'a [u8],
        check: Check,
    ) -> Result<impl Iterator<Item = Result<Delta>> + use<'a, Identity, Check>> {
        type Header = (u8, f64, [[f64; 2]; 2]);
        let (body, _) = bytes
            .split_last_chunk()
            .filter(|(body, sum)| xxh3_64(body).to_le_bytes() == **sum)
            .ok_or_else(damaged)?;
        let ((format, spacing, [min, max]), mut rest): (Header, _) = body
            .strip_prefix(MAGIC)
            .and_then(|body| postcard::take_from_bytes(body).ok())
            .ok_or_else(damaged)?;
        let (area, mut parts) = (Area { min, max }, Vec::new());
        if area.check().is_err() || !KINDS.iter().any(|kind| kind.format == i64::from(format)) {
            return Err(damaged());
        }
        self.check_spacing("the region", spacing)?;
        let tables = || KINDS.iter().zip(&self.tables);
        for (_, table) in tables().filter(|(kind, _)| kind.format == 1) {
            let (own, after) = table.read_section(&area, rest).ok_or_else(damaged)?;
            parts.push(own);
            rest = after;
        }
        if !rest.is_empty() {
            let (identity, after) = postcard::take_from_bytes(rest).map_err(|_| damaged())?;
            check(identity)?;
            rest = after;
        }
        for (kind, table) in tables().filter(|(kind, _)| kind.format > 1) {
            let section = rest.strip_prefix(&encode(&kind.shelf)[..]);
            // A kind that is left out has a count of 0.
            let (own, after) =
                table.read_section(&area, section.unwrap_or(&[0])).ok_or_else(damaged)?;
            parts.push(own);
            rest = section.map_or(rest, |_| after);
        }
        rest.is_empty().then(|| parts.into_iter().flatten()).ok_or_else(damaged)
    }

    /// What would make it match `other` as that is now, everywhere.
    pub(crate) fn parts_to_match<'a>(
        &'a self,
        other: &'a Self,
    ) -> Result<impl Iterator<Item = Result<Delta>>> {
        if self.spacing != other.spacing && !other.edited_areas().is_empty() {
            self.check_spacing("the edited world", other.spacing)?;
        }
        let (journal, pairs) = (other.journal.lock(), self.tables.iter().zip(&other.tables));
        let parts = pairs.map(|(own, theirs)| own.parts_to_match(&**theirs, journal.revision()));
        Ok(Vec::from_iter(parts).into_iter().flatten())
    }

    fn check_spacing(&self, source: &str, spacing: f64) -> Result<()> {
        if spacing == self.spacing {
            return Ok(());
        }
        Err(Error::argument(format!(
            "{source} has a spacing of {spacing} m, and this world {} m",
            self.spacing
        )))
    }
}

fn damaged() -> Error {
    Error::new(
        ErrorKind::Format,
        "the region's bytes are damaged, cut off, or from a newer release",
    )
}
