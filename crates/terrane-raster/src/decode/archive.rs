//! One raster inside a `.zip` or a `.gz`.

use std::io::Read;
use std::path::{Path, PathBuf};

use terrane_base::{Error, Result};
use terrane_recipe::{Reader, Source, without_gz};
use zip::ZipArchive;
use zip::result::ZipError;

use super::decoded::{check_room, damaged, unreadable};
use super::picture::{failed_read, head};
use super::{ascii_grid, xyz};

const MAX_UNPACKED_BYTES: u64 = 2 << 30;
const GZIP: [u8; 3] = [0x1F, 0x8B, 8];

/// Surveys pack previews, tables and notes with their data. It is the file with one of these
/// extensions, or else the text that holds a grid, or else the picture.
const DATA: &[&str] = &[
    "tif", "tiff", "asc", "hgt", "xyz", "bil", "bip", "bsq", "flt", "dem", "exr", "raw", "r8",
    "r16", "r32", "img", "adf", "dt0", "dt1", "dt2", "las", "laz", "nc", "bt", "ter", "hf2",
    "gpkg", "grd",
];
const TEXTS: &[&str] = &["txt", "csv", "dat"];
const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp", "tga", "bmp", "gif", "pgm", "ppm", "pnm"];
const OTHERS: &[&str] = &["dat", "bin"];

pub(crate) fn is_packed(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(&GZIP)
}

/// The raster, and the zip file if it was one.
pub(crate) fn unpack(source: &Source) -> Result<(Source, Option<Zip>)> {
    let file = source.reader().map_err(failed_read)?;
    if head(source)?.starts_with(&GZIP) {
        return Ok((
            read_all(flate2::bufread::MultiGzDecoder::new(file), &without_gz(source.path()))?,
            None,
        ));
    }
    let mut zip = Zip::open(file)?;
    let index = zip.raster()?;
    Ok((zip.read(index)?, Some(zip)))
}

fn too_large() -> Error {
    Error::limit("it unpacks to more than the limit of 2 GiB; unpack it, and crop or shrink it")
}

fn read_all(packed: impl Read, name: &Path) -> Result<Source> {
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
    check_room(bytes.len() as u64)?;
    Ok(Source::in_memory(name, bytes.into()))
}

fn explain(cause: ZipError) -> Error {
    match cause {
        ZipError::UnsupportedArchive(_)
        | ZipError::CompressionMethodNotSupported(_)
        | ZipError::InvalidPassword => {
            unreadable(format!("this kind of zip file cannot be read ({cause}); unpack it first"))
        }
        ZipError::Io(cause) if cause.kind() == std::io::ErrorKind::Unsupported => {
            unreadable(format!("this kind of zip file cannot be read ({cause}); unpack it first"))
        }
        other => damaged(other),
    }
}

pub(crate) struct Zip {
    archive: ZipArchive<Box<dyn Reader>>,
    /// The index and the name of each file, but for the hidden ones that macOS adds.
    files: Vec<(usize, PathBuf)>,
}

impl Zip {
    fn open(file: Box<dyn Reader>) -> Result<Self> {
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

    fn with(&self, extensions: &[&str]) -> Vec<(usize, PathBuf)> {
        let has = |name: &Path| {
            name.extension()
                .is_some_and(|own| extensions.iter().any(|end| own.eq_ignore_ascii_case(end)))
        };
        self.files.iter().filter(|(_, name)| has(name)).cloned().collect()
    }

    /// Whether more than one of its files might have been meant.
    pub fn has_choice(&self) -> bool {
        self.with(&[DATA, PICTURES, &["csv", "dat"]].concat()).len() > 1
    }

    fn holds_grid(&mut self, index: usize) -> bool {
        let mut head = Vec::new();
        let is_read = self
            .archive
            .by_index(index)
            .is_ok_and(|file| file.take(256).read_to_end(&mut head).is_ok());
        is_read && (ascii_grid::is_ascii_grid(&head) || xyz::is_xyz(&head, ""))
    }

    fn raster(&mut self) -> Result<usize> {
        let grids = self.with(TEXTS).into_iter().filter(|file| self.holds_grid(file.0)).collect();
        let ranks =
            [self.with(DATA), grids, self.with(PICTURES), self.with(OTHERS), self.files.clone()];
        match &ranks.into_iter().find(|files| !files.is_empty()).unwrap_or_default()[..] {
            [] => Err(unreadable("this zip file is empty; download it again")),
            [(index, _)] => Ok(*index),
            several => {
                let names: Vec<_> =
                    several.iter().take(3).map(|file| format!("{:?}", file.1)).collect();
                Err(unreadable(format!(
                    "this zip file holds {} files that could be the ground, such as {}; unpack it, and name one or list them as `tiles` in a recipe",
                    several.len(),
                    names.join(", ")
                )))
            }
        }
    }

    fn read(&mut self, index: usize) -> Result<Source> {
        let name = self.files.iter().find(|file| file.0 == index).map(|file| file.1.clone());
        let file = self.archive.by_index(index).map_err(explain)?;
        let size = file.size();
        if size > MAX_UNPACKED_BYTES {
            return Err(too_large());
        }
        // One byte more reaches the end, where the checksum is compared.
        read_all(file.take(size + 1), &name.unwrap_or_default())
    }

    /// `None` too if it has over `most` bytes.
    pub fn find(&mut self, path: &Path, most: u64) -> Option<Source> {
        let index = self.files.iter().find(|file| file.1 == path)?.0;
        let size = self.archive.by_index_raw(index).ok()?.size();
        (size <= most).then(|| self.read(index).ok())?
    }
}
