//! The state of agents as bytes: three letters, a version, the state in postcard's encoding, and the XXH3-64 of all that.

use serde::Serialize;
use serde::de::DeserializeOwned;
use terrane_base::{Error, ErrorKind, Result};
use xxhash_rust::xxh3::xxh3_64;

const VERSION: u8 = 1;

/// What some bytes hold.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub magic: [u8; 3],
    pub noun: &'static str,
}

impl Format {
    pub fn pack<T: Serialize>(self, state: &T) -> Vec<u8> {
        // Writing plain values to a vector cannot fail.
        let mut bytes = postcard::to_stdvec(&(self.magic, VERSION, state)).unwrap_or_default();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    pub fn unpack<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T> {
        let body =
            bytes.split_last_chunk().filter(|(body, sum)| xxh3_64(body).to_le_bytes() == **sum);
        let state =
            body.and_then(|(body, _)| body.strip_prefix(&self.magic)?.strip_prefix(&[VERSION]));
        state.and_then(|state| postcard::from_bytes(state).ok()).ok_or_else(|| self.damaged())
    }

    pub fn damaged(self) -> Error {
        let problem = format!(
            "the bytes are not those of {}, or are damaged, or from a newer release",
            self.noun
        );
        Error::new(ErrorKind::Format, problem)
    }
}
