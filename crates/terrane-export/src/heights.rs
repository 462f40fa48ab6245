//! Heights as each target stores them.

use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use exr::block::UncompressedBlock;
use exr::block::writer::ChunksWriter;
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::Header;
use terrane_base::{Error, ErrorKind, Result};

use crate::{Export, Target};

/// From heights to 16 bits. Its numbers are round, since people type them in.
#[derive(Clone, Copy)]
pub(super) struct HeightScale {
    /// The height of 0, in metres.
    pub low: f64,
    /// From there to the height of `full`.
    pub span: f64,
    full: f64,
}

impl HeightScale {
    pub fn new(target: Target, [low, high]: [f64; 2]) -> Self {
        match target {
            Target::Unreal => {
                // A Z scale of 1 spans 512 cm.
                let middle = ((low + high) * 50.0).round() / 100.0;
                let span = (((high - low) * 1.001 + 0.02) / 0.0512).ceil() * 0.0512;
                Self { low: middle - span / 2.0, span, full: 65_536.0 }
            }
            // The highest value is a step short of the span.
            Target::Unity => Self {
                low: low.floor(),
                span: ((high - low.floor()) * 1.0001).floor() + 1.0,
                full: 65_536.0,
            },
            _ => Self {
                low: low.floor(),
                span: (high - low.floor()).ceil().max(1.0),
                full: 65_535.0,
            },
        }
    }

    pub fn encode(&self, height: f32) -> u16 {
        ((f64::from(height) - self.low) / self.span * self.full + 0.5) as u16
    }
}

/// Headerless and little-endian, with the south edge first. It is given rows from the north.
pub(super) struct RawFile {
    path: PathBuf,
    file: AtomicWriteFile,
    row_bytes: usize,
    rows_left: usize,
}

impl RawFile {
    /// A sample has `bytes`.
    pub fn create(path: PathBuf, [columns, rows]: [usize; 2], bytes: usize) -> Result<Self> {
        let file = AtomicWriteFile::open(&path).map_err(|cause| Error::io(&path, &cause))?;
        Ok(Self { path, file, row_bytes: bytes * columns, rows_left: rows })
    }

    pub fn append(&mut self, rows: &[u8]) -> Result<()> {
        self.rows_left -= rows.len() / self.row_bytes;
        let reversed = Vec::from_iter(rows.chunks_exact(self.row_bytes).rev()).concat();
        let sought = self.file.seek(SeekFrom::Start((self.rows_left * self.row_bytes) as u64));
        sought
            .and_then(|_| self.file.write_all(&reversed))
            .map_err(|cause| Error::io(&self.path, &cause))
    }

    pub fn finish(self) -> Result<()> {
        self.file.commit().map_err(|cause| Error::io(&self.path, &cause))
    }
}

/// Red, green and blue all hold the value, bit for bit. `heights` are in this machine's byte order.
pub(super) fn write_exr(
    export: &Export,
    path: &Path,
    [columns, rows]: [usize; 2],
    heights: &[u8],
) -> Result<()> {
    /// Blocks of 16 rows that are compressed side by side.
    const BATCH: usize = 32;
    let channels = ["B", "G", "R"].map(|name| ChannelDescription::named(name, SampleType::F32));
    let mut header = Header::new("height".into(), (columns, rows), channels.into_iter().collect());
    header.own_attributes.layer_name = None;
    let header = header.with_encoding(
        exr::compression::Compression::ZIP16,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    let failed =
        |cause: exr::error::Error| Error::new(ErrorKind::Io, cause.to_string()).in_file(path);
    let mut file = AtomicWriteFile::open(path).map_err(|cause| Error::io(path, &cause))?;
    let written = exr::block::write(
        std::io::BufWriter::new(&mut file),
        [header].into_iter().collect(),
        true,
        |meta, writer| {
            let blocks =
                Vec::from_iter(exr::block::enumerate_ordered_header_block_indices(&meta.headers));
            for batch in blocks.chunks(BATCH) {
                let chunks = export.in_parallel(batch.to_vec(), |(number, index)| {
                    let lines = heights
                        .chunks_exact(4 * columns)
                        .skip(index.pixel_position.y())
                        .take(index.pixel_size.height());
                    let data = Vec::from_iter(lines.flat_map(|line| [line; 3])).concat();
                    Ok((number, UncompressedBlock { index, data }.compress_to_chunk(&meta.headers)))
                });
                chunks
                    .into_iter()
                    .flatten()
                    .try_for_each(|(number, chunk)| writer.write_chunk(number, chunk?))?;
            }
            Ok(())
        },
    );
    written.map_err(failed)?;
    file.commit().map_err(|cause| Error::io(path, &cause))
}
