//! One file of a heightmap while it is read, and its sidecars: the files beside it that describe
//! it.

use std::fmt::Display;
use std::io::Read;
use std::path::PathBuf;

use terrane_base::Result;
use terrane_recipe::parse::decode_text_lossy;
use terrane_recipe::{Heightmap, Sidecar, Source};

use super::Context;
use super::errors::{damaged, read_error};
use super::zip::{HEAD_BYTES, Zip};

/// A longer file is not taken as a text sidecar.
const MAX_TEXT_BYTES: u64 = 1 << 20;

pub(crate) struct Input<'a, 'b> {
    /// After unpacking, under its own name.
    pub source: Source,
    /// The first bytes of `source`.
    pub head: Vec<u8>,
    /// That of `source`, in lower case.
    pub extension: String,
    pub settings: &'a Heightmap,
    pub context: &'a mut Context<'b>,
    /// As the recipe gives it.
    name: PathBuf,
    /// The zip that it came from, which also holds its sidecars.
    zip: Option<Zip>,
}

impl<'a, 'b> Input<'a, 'b> {
    pub fn new(
        context: &'a mut Context<'b>,
        name: PathBuf,
        source: Source,
        zip: Option<Zip>,
        settings: &'a Heightmap,
    ) -> Result<Self> {
        let extension =
            source.path().extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(Self { head: head(&source)?, extension, source, settings, context, name, zip })
    }

    pub fn warn(&mut self, warning: impl Display) {
        self.context.warn_once(&self.name, warning);
    }

    pub fn assume(&mut self, assumption: impl Display) {
        self.context.assume(&self.name, assumption);
    }

    /// A sidecar becomes a source only through `add_source`, so that one which says nothing new
    /// leaves the world's hash alone.
    pub fn sidecar(&mut self, kind: Sidecar) -> Option<Source> {
        kind.paths(self.source.path()).iter().find_map(|path| match &mut self.zip {
            Some(zip) => zip
                .find(path, if matches!(kind, Sidecar::Mask) { u64::MAX } else { MAX_TEXT_BYTES }),
            None => Source::find(path, self.context.files).ok(),
        })
    }

    pub fn sidecar_text(&mut self, kind: Sidecar) -> Option<(Source, String)> {
        let source = self.sidecar(kind).filter(|source| source.len <= MAX_TEXT_BYTES)?;
        let text = decode_text_lossy(&source.bytes().ok()?);
        Some((source, text))
    }

    /// Reader 1 adds no sidecar this way.
    pub fn add_source(&mut self, sidecar: &Source) {
        let is_new = !self.context.sources.contains(sidecar);
        if self.context.reader.allows(is_new) {
            self.add_source_in_any_reader(sidecar);
        }
    }

    pub fn add_source_in_any_reader(&mut self, sidecar: &Source) {
        if self.zip.is_none() {
            self.context.add_source(sidecar);
        }
    }
}

/// The first bytes of a file.
pub(crate) fn head(source: &Source) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    source
        .reader()
        .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
        .map_err(read_error)?;
    if head.is_empty() {
        return Err(damaged("it is empty"));
    }
    Ok(head)
}
