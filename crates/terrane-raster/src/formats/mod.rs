//! File formats. To add one, write a module with a [`Format`], and list it in [`FORMATS`].

mod archive;
mod ascii_grid;
mod foreign;
mod geotiff;
mod hdr;
mod jpeg;
mod openexr;
pub(crate) mod picture;
mod raw;
mod raw_guess;
mod srtm;
mod tiff_pixels;
mod xyz;

use terrane_base::{Error, Result};
use terrane_recipe::{Heightmap, Source};

use crate::decode::errors::{CONVERT, unreadable};
use crate::decode::{Context, Decoded, Input};

/// The first that recognises a file reads it. Those with a signature come first, since an extension
/// may be wrong. Saves decode their files again, so a new entry must not take files from an old
/// one.
const FORMATS: &[Format] = &[
    picture::FORMAT,
    geotiff::FORMAT,
    openexr::FORMAT,
    ascii_grid::FORMAT,
    hdr::FORMAT,
    picture::TGA,
    archive::FORMAT,
    foreign::GIT_LFS,
    srtm::FORMAT,
    foreign::FORMAT,
    xyz::FORMAT,
    raw::FORMAT,
];

/// A kind of file that heights are read from, or that is refused with advice.
struct Format {
    /// How the error for an unknown file lists it.
    names: &'static [&'static str],
    /// Extensions that mark a file in a zip as elevation data. Pictures, often previews, list none.
    extensions: &'static [&'static str],
    /// Whether its first bytes identify it, even if the settings give a raw layout.
    has_signature: bool,
    /// Whether release 0.1.0 knew it. If not, it is skipped for the worlds that release saved.
    is_in_reader_1: bool,
    recognise: fn(&mut Input) -> bool,
    read: fn(&mut Input) -> Result<Decoded>,
}

impl Format {
    /// The defaults of an entry that no message names.
    const UNLISTED: Self = Self {
        names: &[],
        extensions: &[],
        has_signature: false,
        is_in_reader_1: false,
        recognise: |_| false,
        read: |_| Err(unknown()),
    };
}

/// Decodes one file of a heightmap, whatever its format.
pub(crate) fn decode(
    context: &mut Context,
    source: Source,
    settings: &Heightmap,
) -> Result<Decoded> {
    let input = &mut archive::open(context, source, settings)?;
    let format = FORMATS.iter().find(|format| {
        (format.recognise)(input) && (format.is_in_reader_1 || input.context.reader.allows(true))
    });
    let format = format.ok_or_else(unknown)?;
    if format.has_signature && settings.has_raw_layout() {
        input.warn("it has a header, so the raw layout that was given is not used");
    }
    (format.read)(input)
}

fn unknown() -> Error {
    let names: Vec<_> = FORMATS.iter().flat_map(|format| format.names).copied().collect();
    unreadable(format!(
        "not a recipe (.toml), a picture or elevation data that can be read; use {}, or {CONVERT}. \
         For headerless data, put its .hdr beside it, or give --raw-size W,H and --raw-type \
         (`raw_size` and `raw_type` in a recipe)",
        names.join(", ")
    ))
}
