//! A save's records as one run of bytes, which needs no SQLite. It carries a world from one WebAssembly instance
//! to another of the same release, and is never stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use terrane_base::store::{Listed, Record, RecordStream, Store, pack, unpack};
use terrane_base::{Error, ErrorKind, Result};
use terrane_recipe::{Recipe, from_default};

use super::Inputs;
use crate::sparse::encode;
use crate::world::{OpenSettings, World};

/// A record, with its body compressed.
#[derive(Serialize, Deserialize)]
struct Entry<'a> {
    shelf: &'a str,
    key: &'a [u8],
    summary: &'a [u8],
    body: &'a [u8],
}

fn damaged() -> Error {
    Error::new(ErrorKind::Format, "the copy of the world is damaged")
}

/// Each with its body still compressed.
fn entries(mut bytes: &[u8]) -> Result<Vec<Record>> {
    let (shelves, mut all) = (super::shelves(), Vec::new());
    while !bytes.is_empty() {
        let (Entry { shelf, key, summary, body }, rest) =
            postcard::take_from_bytes(bytes).map_err(|_| damaged())?;
        let &(shelf, _) = shelves.iter().find(|own| own.0 == shelf).ok_or_else(damaged)?;
        all.push(Record { summary: summary.into(), ..Record::new(shelf, key, Some(body.into())) });
        bytes = rest;
    }
    Ok(all)
}

struct Packed {
    /// In the order that they were written.
    records: Vec<Record>,
    places: BTreeMap<(&'static str, Vec<u8>), usize>,
}

impl Store for Packed {
    fn read(&self, shelf: &'static str, key: &[u8]) -> Result<Option<Vec<u8>>> {
        let body =
            self.places.get(&(shelf, key.into())).and_then(|&at| self.records[at].body.as_ref());
        body.map(|own| unpack(own).ok_or_else(damaged)).transpose()
    }

    fn write(&self, _: RecordStream) -> Result<()> {
        Err(Error::argument("the copy of a world cannot be written to"))
    }
}

impl Listed for Packed {
    fn list(&self, shelf: &str) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let own = self.records.iter().filter(|own| own.shelf == shelf);
        Ok(own.map(|own| (own.key.clone(), own.summary.clone())).collect())
    }

    fn damaged(&self, _: &str) -> Error {
        damaged()
    }
}

fn open(bytes: &[u8], make: impl FnOnce(Inputs) -> Result<World>) -> Result<World> {
    let records = entries(bytes)?;
    let places =
        records.iter().enumerate().map(|(at, own)| ((own.shelf, own.key.clone()), at)).collect();
    let save = Packed { records, places };
    let loaded = super::load(&save, "the world".as_ref(), make)?;
    Ok(loaded.attach(&(Arc::new(save) as Arc<dyn Store>), None))
}

impl World {
    /// All that a whole save would hold.
    #[doc(hidden)]
    pub fn pack(&self) -> Result<Vec<u8>> {
        let (edits, mut bytes) = (self.edits().capture_for_save(true), Vec::new());
        for record in super::records(self, &edits, true).chain(self.slot().records()) {
            if let Record { shelf, key, summary, body: Some(body) } = &record? {
                bytes.extend(encode(&Entry { shelf, key, summary, body: &pack(body) }));
            }
        }
        Ok(bytes)
    }

    #[doc(hidden)]
    pub fn unpack(bytes: &[u8], settings: &OpenSettings) -> Result<Self> {
        open(bytes, |inputs| Self::from_inputs(inputs, settings))
    }

    /// Like [`World::take_over_from`]. The old ground is not made, so it needs neither time nor decoders.
    #[doc(hidden)]
    pub fn take_over_from_packed(&self, bytes: &[u8]) -> Result<()> {
        let bare = |inputs: Inputs| {
            Self::from_recipe(from_default!(Recipe { spacing: inputs.recipe.spacing }))
        };
        self.take_over_from(&open(bytes, bare)?)
    }

    /// The bytes of a `.terrane` file.
    #[cfg(feature = "formats")]
    #[doc(hidden)]
    pub fn packed_to_save(bytes: &[u8]) -> Result<Vec<u8>> {
        let mut records = entries(bytes)?.into_iter().map(|own| {
            let body = own.body.as_deref().and_then(unpack).ok_or_else(damaged)?;
            Ok(Record { body: Some(body), ..own })
        });
        super::file::bytes_of(&mut records)
    }
}
