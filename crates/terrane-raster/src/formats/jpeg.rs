//! JPEG, refusing the damaged files that `image` would pad with grey.

use terrane_base::Result;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::decode::errors::damaged;
use crate::{Pixels, Raster};

/// As stored, before any EXIF rotation.
pub(super) fn decode(bytes: &[u8]) -> Result<Raster> {
    if let Some(([width, height], _)) =
        capacity(bytes).filter(|([width, height], most)| width * height > *most)
    {
        return Err(damaged(format!("its data cannot hold {width} × {height} pixels")));
    }
    // Cameras bend the rules for headers in harmless ways. Pixel data must be sound.
    let raster = attempt(bytes, true).or_else(|cause| match cause {
        DecodeErrors::FormatStatic(what) if what.contains("strict") => attempt(bytes, false),
        other => Err(other),
    });
    raster.map_err(|cause| damaged(cause.to_string().trim().trim_matches('"')))
}

fn attempt(bytes: &[u8], strict: bool) -> Result<Raster, DecodeErrors> {
    // Only its scalar code is sure to round the same on every processor.
    let options = DecoderOptions::default().set_use_unsafe(false).set_strict_mode(strict);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    // This makes an early end an error even when it is not strict.
    decoder.set_incremental_mode(true);
    decoder.decode_headers()?;
    let (colours, channels) = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => (ColorSpace::Luma, 1),
        _ => (ColorSpace::RGB, 3),
    };
    decoder.set_options(options.jpeg_set_out_colorspace(colours));
    let size: [usize; 2] = decoder.dimensions().unwrap_or_default().into();
    let mut values = vec![0; size[0] * size[1] * channels];
    decoder.decode_into(&mut values)?;
    Ok(Raster { size, channels, pixels: Pixels::U8(values) })
}

/// The size in its header, and the most pixels that its first scan can hold. Huffman codes spend at
/// least two bits on a block of 64 pixels, or one if the file is progressive.
fn capacity(bytes: &[u8]) -> Option<([u64; 2], u64)> {
    const START_OF_SCAN: u8 = 0xDA;
    let number = |at: usize| Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    let (mut at, mut frame) = (2, None);
    loop {
        let [0xFF, marker] = number(at)?.to_be_bytes() else { return None };
        if let 0xC0..=0xC2 = marker {
            let size = [number(at + 7)?, number(at + 5)?].map(u64::from);
            frame = Some((size, if marker == 0xC2 { 512 } else { 256 }));
        }
        at += 2 + usize::from(number(at + 2)?);
        if marker == START_OF_SCAN {
            let is_data = |pair: &&[u8]| !matches!(pair, [0xFF, 1..=0xCF | 0xD8..=0xFE]);
            let scan = bytes.get(at..)?.windows(2).take_while(is_data).count() as u64;
            return frame.map(|(size, per_byte)| (size, (scan + 1) * per_byte));
        }
    }
}
