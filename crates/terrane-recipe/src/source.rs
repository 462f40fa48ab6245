//! The one way to the files that a recipe names, whether they are on disk or in memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use terrane_base::{Error, ErrorKind, Result};

/// The contents of files, by the paths that a recipe gives for them.
pub type Files = BTreeMap<PathBuf, Arc<[u8]>>;

const MOST_HELD_BYTES: u64 = 64 << 20;

/// An open file, or bytes in memory.
pub trait Reader: BufRead + Seek {}
impl<T: BufRead + Seek> Reader for T {}

#[derive(Clone, Debug, PartialEq)]
enum Backing {
    /// With the time that it was last changed.
    Disk(Option<SystemTime>),
    Memory(Arc<[u8]>),
}

/// A file that a world is made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    path: PathBuf,
    /// In bytes.
    #[doc(hidden)]
    pub len: u64,
    backing: Backing,
}

impl Source {
    /// Looks in `files` if there are any, and otherwise on disk.
    #[doc(hidden)]
    pub fn find(path: &Path, files: Option<&Files>) -> Result<Self> {
        let Some(files) = files else { return Self::on_disk(path)?.held() };
        let bytes = files.get(path).ok_or_else(|| {
            Error::new(ErrorKind::Io, "it is not among the files that were given").in_file(path)
        })?;
        Ok(Self::in_memory(path, bytes.clone()))
    }

    #[doc(hidden)]
    pub fn in_memory(path: &Path, bytes: Arc<[u8]>) -> Self {
        Self { path: path.into(), len: bytes.len() as u64, backing: Backing::Memory(bytes) }
    }

    /// Reads it now if it is small, so that the world can be saved whatever becomes of the file.
    fn held(self) -> Result<Self> {
        if self.len > MOST_HELD_BYTES {
            return Ok(self);
        }
        Ok(Self { backing: Backing::Memory(self.bytes()?), ..self })
    }

    #[doc(hidden)]
    pub fn on_disk(path: &Path) -> Result<Self> {
        let facts = std::fs::metadata(path).map_err(|cause| Error::io(path, &cause))?;
        if !facts.is_file() {
            return Err(Error::new(ErrorKind::Io, "this is a folder or a device; name a file")
                .in_file(path));
        }
        Ok(Self {
            path: path.into(),
            len: facts.len(),
            backing: Backing::Disk(facts.modified().ok()),
        })
    }

    /// As the world's recipe gives it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its contents. A file of over 64 MiB is read again, which fails if it has changed since.
    pub fn bytes(&self) -> Result<Arc<[u8]>> {
        if let Backing::Memory(bytes) = &self.backing {
            return Ok(bytes.clone());
        }
        let bytes = std::fs::read(&self.path).map_err(|cause| Error::io(&self.path, &cause))?;
        if Self::on_disk(&self.path)? != *self {
            let problem = "the file has changed since the world was opened; open the world again";
            return Err(Error::new(ErrorKind::Io, problem).in_file(&self.path));
        }
        Ok(bytes.into())
    }

    #[doc(hidden)]
    pub fn reader(&self) -> std::io::Result<Box<dyn Reader>> {
        Ok(match &self.backing {
            Backing::Disk(_) => {
                Box::new(BufReader::with_capacity(1 << 16, File::open(&self.path)?))
            }
            Backing::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }
}
