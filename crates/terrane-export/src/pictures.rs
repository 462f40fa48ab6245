//! PNG files that are written a band of rows at a time.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use atomic_write_file::AtomicWriteFile;
use png::{BitDepth, ColorType, Compression, Encoder, StreamWriter};
use terrane_base::{Error, ErrorKind, Result};

pub(super) const GREY: (ColorType, BitDepth) = (ColorType::Grayscale, BitDepth::Eight);
pub(super) const GREY_16: (ColorType, BitDepth) = (ColorType::Grayscale, BitDepth::Sixteen);
pub(super) const RGB: (ColorType, BitDepth) = (ColorType::Rgb, BitDepth::Eight);
pub(super) const RGBA: (ColorType, BitDepth) = (ColorType::Rgba, BitDepth::Eight);

fn encoder<W: Write>(
    out: W,
    [width, height]: [usize; 2],
    (colour, depth): (ColorType, BitDepth),
) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(out, width as u32, height as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_compression(Compression::Fast);
    encoder
}

/// A whole PNG, of RGB or RGBA pixels.
pub(super) fn encode<const N: usize>(size: [usize; 2], pixels: &[[u8; N]]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let written = encoder(&mut bytes, size, if N == 3 { RGB } else { RGBA })
        .write_header()
        .and_then(|mut writer| writer.write_image_data(pixels.as_flattened()));
    written.map_err(|cause| Error::new(ErrorKind::Format, cause.to_string()))?;
    Ok(bytes)
}

pub(super) struct PngFile {
    path: PathBuf,
    rows: StreamWriter<'static, BufWriter<File>>,
    file: AtomicWriteFile,
}

impl PngFile {
    pub fn create(path: PathBuf, size: [usize; 2], kind: (ColorType, BitDepth)) -> Result<Self> {
        let open = || {
            let file = AtomicWriteFile::options().read(true).open(&path)?;
            let writer =
                encoder(BufWriter::new(file.as_file().try_clone()?), size, kind).write_header()?;
            std::io::Result::Ok((writer.into_stream_writer_with_size(1 << 16)?, file))
        };
        let (rows, file) = open().map_err(|cause| Error::io(&path, &cause))?;
        Ok(Self { path, rows, file })
    }

    pub fn append(&mut self, rows: &[u8]) -> Result<()> {
        self.rows.write_all(rows).map_err(|cause| Error::io(&self.path, &cause))
    }

    pub fn finish(self) -> Result<()> {
        const END: &[u8] = b"\0\0\0\0IEND\xAE\x42\x60\x82";
        let Self { path, rows, mut file } = self;
        let close = || {
            rows.finish()?;
            // The encoder writes its last bytes as it is dropped, and cannot say if that failed.
            let mut end = [0; END.len()];
            std::io::Seek::seek(&mut file, std::io::SeekFrom::End(-(END.len() as i64)))?;
            std::io::Read::read_exact(&mut file, &mut end)?;
            if end != END {
                return Err(std::io::Error::other("the file was cut short; is the disk full?"));
            }
            file.commit()
        };
        close().map_err(|cause| Error::io(&path, &cause))
    }
}
