//! Reads the files in a zip into memory, within a limit.

use std::io::Read;
use std::path::{Path, PathBuf};

use terrane_base::{Error, Result};
use terrane_recipe::{Reader, Source};
use zip::ZipArchive;
use zip::result::ZipError;

use super::errors::{check_memory, damaged, unreadable};

/// How much of a file's start is read to recognise its format.
pub(super) const HEAD_BYTES: u64 = 256;
const MAX_UNPACKED_BYTES: u64 = 2 << 30;

fn too_large() -> Error {
    Error::limit("it unpacks to more than the limit of 2 GiB; unpack it, and crop or shrink it")
}

/// Unpacks a stream into a source called `name`.
pub(crate) fn read_all(packed: impl Read, name: &Path) -> Result<Source> {
    let mut bytes = Vec::new();
    packed.take(MAX_UNPACKED_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| {
        match cause.kind() {
            std::io::ErrorKind::OutOfMemory => Error::limit(
                "it unpacks to more than the memory that is available; unpack it first",
            ),
            std::io::ErrorKind::Unsupported => unreadable(format!(
                "it is packed in a way that cannot be read ({cause}); unpack it first"
            )),
            _ => damaged(cause),
        }
    })?;
    if bytes.len() as u64 > MAX_UNPACKED_BYTES {
        return Err(too_large());
    }
    check_memory(bytes.len() as u64)?;
    Ok(Source::in_memory(name, bytes.into()))
}

fn explain(cause: ZipError) -> Error {
    let unsupported = |cause: &dyn std::fmt::Display| {
        unreadable(format!("this kind of zip file cannot be read ({cause}); unpack it first"))
    };
    match cause {
        ZipError::UnsupportedArchive(_)
        | ZipError::CompressionMethodNotSupported(_)
        | ZipError::InvalidPassword => unsupported(&cause),
        ZipError::Io(cause) if cause.kind() == std::io::ErrorKind::Unsupported => {
            unsupported(&cause)
        }
        other => damaged(other),
    }
}

pub(crate) struct Zip {
    archive: ZipArchive<Box<dyn Reader>>,
    /// The index and the name of each file, except the hidden ones that macOS adds.
    pub files: Vec<(usize, PathBuf)>,
}

impl Zip {
    pub fn open(file: Box<dyn Reader>) -> Result<Self> {
        let archive = ZipArchive::new(file).map_err(explain)?;
        let names = archive
            .file_names()
            .enumerate()
            .filter_map(|(index, name)| Some((index, name.ok()?.replace('\\', "/"))));
        let is_shown = |name: &str| {
            name.rsplit('/').next().is_some_and(|own| !own.is_empty() && !own.starts_with('.'))
        };
        let files = names
            .filter(|(_, name)| is_shown(name))
            .map(|(index, name)| (index, name.into()))
            .collect();
        Ok(Self { archive, files })
    }

    /// The first bytes of a file; `None` if it cannot be read.
    pub fn head(&mut self, index: usize) -> Option<Vec<u8>> {
        let mut head = Vec::new();
        self.archive.by_index(index).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
        Some(head)
    }

    pub fn with_extensions(&self, extensions: &[&str]) -> Vec<(usize, PathBuf)> {
        let has = |name: &Path| {
            name.extension()
                .is_some_and(|own| extensions.iter().any(|end| own.eq_ignore_ascii_case(end)))
        };
        self.files.iter().filter(|(_, name)| has(name)).cloned().collect()
    }

    pub fn read(&mut self, index: usize) -> Result<Source> {
        let name = self.files.iter().find(|file| file.0 == index).map(|file| file.1.clone());
        let file = self.archive.by_index(index).map_err(explain)?;
        let size = file.size();
        if size > MAX_UNPACKED_BYTES {
            return Err(too_large());
        }
        // One byte more reaches the end, where the checksum is compared.
        read_all(file.take(size + 1), &name.unwrap_or_default())
    }

    /// `None` if it is missing, damaged or longer than `most` bytes.
    pub fn find(&mut self, path: &Path, most: u64) -> Option<Source> {
        let index = self.files.iter().find(|file| file.1 == path)?.0;
        let size = self.archive.by_index_raw(index).ok()?.size();
        (size <= most).then(|| self.read(index).ok())?
    }
}
