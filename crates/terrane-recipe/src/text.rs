//! Text files in UTF-8 or UTF-16, with any line ends.

use std::io::Read;
use std::path::Path;

use terrane_base::{Error, ErrorKind, Result};

pub(crate) const MAX_RECIPE_BYTES: usize = 4 << 20;

/// `held` is the file's contents, if they are to be read in place of the disk.
pub fn read_text(path: &Path, held: Option<&[u8]>) -> Result<String> {
    let mut bytes = Vec::new();
    if held.is_none() {
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_RECIPE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::io(path, &cause))?;
    }
    recipe_text(held.unwrap_or(&bytes)).map_err(|error| error.in_file(path))
}

/// Refuses bytes that are too many for a recipe, or are not text.
pub fn recipe_text(bytes: &[u8]) -> Result<String> {
    check_length(bytes.len())?;
    decode_text(bytes).map_err(|_| {
        Error::new(ErrorKind::Recipe, "the recipe is not UTF-8 text; save it as UTF-8")
    })
}

pub(crate) fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_RECIPE_BYTES {
        return Err(Error::limit("the recipe is past the limit of 4 MiB"));
    }
    Ok(())
}

/// UTF-8, or the UTF-16 that Windows tools write, with plain line ends. If it is neither, the
/// error holds what could be read of it.
pub fn decode_text(bytes: &[u8]) -> Result<String, String> {
    let utf16 = |body: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = body.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16(&units).map_err(|_| String::from_utf16_lossy(&units))
    };
    let text = match bytes {
        [0xFF, 0xFE, body @ ..] => utf16(body, u16::from_le_bytes),
        [0xFE, 0xFF, body @ ..] => utf16(body, u16::from_be_bytes),
        _ => String::from_utf8(bytes.into()).map_err(|_| String::from_utf8_lossy(bytes).into()),
    };
    text.map(|text| plain_lines(&text)).map_err(|text| plain_lines(&text))
}

/// Like [`decode_text`], for a file in which only keys and numbers matter, so that an older encoding
/// in a name does no harm.
pub fn decode_text_lossy(bytes: &[u8]) -> String {
    decode_text(bytes).unwrap_or_else(|readable| readable)
}

pub(crate) fn plain_lines(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
