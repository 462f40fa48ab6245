//! The pixels of a TIFF.

use std::io::{Read, Seek, SeekFrom};

use terrane_base::{Error, Result};
use terrane_recipe::{Reader, Source};
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use crate::decode::errors::{CONVERT, check_memory, check_size, damaged, read_error, unreadable};
use crate::{Pixels, Raster, Value, with_values};

pub(super) type Tiff = Decoder<Box<dyn Reader>>;

const MAX_BANDS: usize = 16;
/// Overviews and their masks follow a picture, a few of each.
const MAX_PICTURES: usize = 64;
const PALETTE: u16 = 3;

fn explain(cause: TiffError) -> Error {
    match cause {
        TiffError::UnsupportedError(what) => unreadable(format!(
            "this kind of TIFF cannot be read ({what}); {CONVERT}, or save it as a PNG"
        )),
        other => damaged(other),
    }
}

/// How many bands it has, if they are data and not the colours and alpha of a picture.
pub(super) fn data_bands(tiff: &mut Tiff) -> Option<usize> {
    let Ok(ColorType::Multiband { num_samples, bit_depth }) = tiff.colortype() else { return None };
    let is_bytes = bit_depth <= 8 && number(tiff, Tag::SampleFormat).unwrap_or(1) == 1;
    let has_no_alpha = number(tiff, Tag::ExtraSamples).unwrap_or(0) == 0;
    (num_samples == 2 && has_no_alpha || num_samples > 2 && !is_bytes).then_some(num_samples.into())
}

/// One `band`, or else grey or RGB with any alpha. `as_stored` leaves values that are white at 0
/// as they are.
pub(super) fn read(
    source: &Source,
    tiff: &mut Tiff,
    band: Option<usize>,
    blank: f64,
    as_stored: bool,
) -> Result<Raster> {
    let palette = tiff
        .get_tag_u16_vec(Tag::ColorMap)
        .ok()
        .filter(|_| number(tiff, Tag::PhotometricInterpretation) == Some(PALETTE));
    let mut grey = (palette.is_some() || as_stored).then(|| as_grey(source, tiff)).transpose()?;
    let tiff = grey.as_mut().unwrap_or(tiff);
    let (colour, band) = (tiff.colortype().map_err(explain)?, band.or(data_bands(tiff).map(|_| 0)));
    let raster = read_pixels(tiff, band, blank, source.len)?;
    Ok(match (palette, colour) {
        (Some(palette), _) => look_up(&raster, &palette, colour.bit_depth()),
        (_, ColorType::CMYK(_) | ColorType::CMYKA(_)) => {
            recolour(&raster, |[c, m, y, k]| [c, m, y].map(|ink| (1.0 - ink) * (1.0 - k)))
        }
        (_, ColorType::YCbCr(_)) => recolour(&raster, |[y, blue, red, _]| {
            let [blue, red] = [blue, red].map(|part| part - 128.0 / 255.0);
            [y + 1.402 * red, y - 0.344_136 * blue - 0.714_136 * red, y + 1.772 * blue]
        }),
        _ => raster,
    })
}

/// The mask that follows its picture, if there is one of that size.
pub(super) fn read_mask(
    source: &Source,
    tiff: &mut Tiff,
    size: [usize; 2],
) -> Option<Result<Raster>> {
    const FULL_MASK: u16 = 4;
    let index = (1..MAX_PICTURES).find_map(|index| match tiff.next_image() {
        Ok(()) => (number(tiff, Tag::NewSubfileType) == Some(FULL_MASK)).then_some(Some(index)),
        Err(_) => Some(None),
    })??;
    let fits =
        tiff.dimensions().is_ok_and(|(width, height)| [width as usize, height as usize] == size);
    fits.then(|| {
        let mut grey = as_grey(source, tiff)?;
        grey.seek_to_image(index).map_err(explain)?;
        read_pixels(&mut grey, None, 0.0, source.len)
    })
}

pub(super) fn open(reader: Box<dyn Reader>) -> Result<Tiff> {
    let mut limits = Limits::default();
    // A whole picture may be one strip. Sizes are checked against the file before any is read.
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (1 << 31, 1 << 31);
    Ok(Decoder::new(reader).map_err(explain)?.with_limits(limits))
}

/// The first value of a tag.
pub(super) fn number(tiff: &mut Tiff, tag: Tag) -> Option<u16> {
    tiff.find_tag_unsigned_vec(tag).ok()??.first().copied()
}

/// Strip by strip or tile by tile, so that little is held twice. Absent tiles are `blank`.
/// It keeps `only` that band, or else the first four.
fn read_pixels(tiff: &mut Tiff, only: Option<usize>, blank: f64, file_len: u64) -> Result<Raster> {
    let colour = tiff.colortype().map_err(explain)?;
    let size = check_size(<[u32; 2]>::from(tiff.dimensions().map_err(explain)?).map(u64::from))?;
    let (bands, bits) = (usize::from(colour.num_samples()), colour.bit_depth());
    if bands > MAX_BANDS || matches!(colour, ColorType::Lab(_)) || bits > 8 && bits % 8 != 0 {
        return Err(unreadable(format!(
            "a TIFF of {bands} × {bits} bits a pixel in these colours cannot be read; {CONVERT}"
        )));
    }
    let lengths = check_chunks(tiff, size[0] * size[1] * bands * usize::from(bits) / 8, file_len)?;
    let (chunk, channels) = (
        <[u32; 2]>::from(tiff.chunk_dimensions()).map(|side| side as usize),
        only.map_or(bands.min(4), |_| 1),
    );
    check_size([chunk[0], chunk[1].min(size[1])].map(|side| side as u64))?;
    let (across, down) = (size[0].div_ceil(chunk[0]), size[1].div_ceil(chunk[1]));
    let planar = number(tiff, Tag::PlanarConfiguration) == Some(2);
    let kind = match (number(tiff, Tag::SampleFormat).unwrap_or(1), bits) {
        (1, ..=8) => Pixels::U8(Vec::new()),
        (1, 16) => Pixels::U16(Vec::new()),
        (2, ..=16) => Pixels::I16(Vec::new()),
        (3, ..=32) => Pixels::F32(Vec::new()),
        _ => Pixels::F64(Vec::new()),
    };
    // One strip or tile may be all of it, and an absent one is filled in as 64-bit values.
    let chunk_values = chunk[0].min(size[0]) as u64 * chunk[1].min(size[1]) as u64 * bands as u64;
    let chunk_depth = if lengths.contains(&0) { 8 } else { kind.depth() };
    check_memory(
        (size[0] * size[1] * channels) as u64 * kind.depth() + chunk_values * chunk_depth,
    )?;
    let mut pixels = kind.zeros(size[0] * size[1] * channels);
    let (first_plane, first_band) =
        if planar { (only.unwrap_or(0), 0) } else { (0, only.unwrap_or(0)) };
    let chunks = lengths.iter().enumerate().skip(across * down * first_plane);
    for (index, &length) in chunks.take(across * down * channels) {
        let (plane, at) = (index / (across * down) - first_plane, index % (across * down));
        let corner = [at % across * chunk[0], at / across * chunk[1]];
        let part = [0, 1].map(|axis| chunk[axis].min(size[axis] - corner[axis]));
        let (stride, taken) = if planar { (1, 1) } else { (bands, channels) };
        let values = if length == 0 {
            Pixels::F64(vec![blank; part[0] * part[1] * stride])
        } else {
            unpack(tiff.read_chunk(index as u32).map_err(explain)?, bits, part[0] * stride)
        };
        if with_values!(&values, values => values.len()) < part[0] * part[1] * stride {
            return Err(damaged("a strip or tile is too short"));
        }
        with_values!(&mut pixels, out => for row in 0..part[1] {
            let line = &mut out[((corner[1] + row) * size[0] + corner[0]) * channels..];
            for (column, pixel) in line.chunks_exact_mut(channels).take(part[0]).enumerate() {
                for (band, out) in pixel[plane..plane + taken].iter_mut().enumerate() {
                    *out = Value::nearest(values.get((row * part[0] + column) * stride + first_band + band));
                }
            }
        });
    }
    Ok(Raster { size, channels, pixels })
}

/// The length of each strip or tile, if the file is long enough to hold them and their pixels.
fn check_chunks(tiff: &mut Tiff, decoded_bytes: usize, file_len: u64) -> Result<Vec<u64>> {
    let tags = match tiff.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let [starts, lengths] = tags.map(|tag| tiff.get_tag_u64_vec(tag).map_err(explain));
    let lengths = lengths?;
    if starts?.iter().zip(&lengths).any(|(start, &length)| start.saturating_add(length) > file_len)
    {
        return Err(damaged("it ends too soon"));
    }
    let tightest = match number(tiff, Tag::Compression).unwrap_or(1) {
        1 => 1,
        32773 => 64,
        5 | 8 | 32946 => 3000,
        _ => 40_000,
    };
    if !lengths.contains(&0) && decoded_bytes as u64 / tightest > file_len {
        return Err(damaged(format!(
            "{file_len} bytes cannot hold the pixels that its header names"
        )));
    }
    Ok(lengths)
}

/// Values of under 8 bits are stretched to a byte each. Each row of `width` starts a new byte.
fn unpack(chunk: DecodingResult, bits: u8, width: usize) -> Pixels {
    match chunk {
        DecodingResult::U8(bytes) if bits < 8 => {
            let (bits, most) = (usize::from(bits), (1 << bits) - 1);
            let rows = bytes.chunks_exact((width * bits).div_ceil(8)).flat_map(|row| {
                (0..width).map(move |at| {
                    let pair =
                        [0, 1].map(|next| row.get(at * bits / 8 + next).copied().unwrap_or(0));
                    ((u16::from_be_bytes(pair) >> (16 - bits - at * bits % 8) & most) * 255 / most)
                        as u8
                })
            });
            Pixels::U8(rows.collect())
        }
        DecodingResult::U8(values) => Pixels::U8(values),
        DecodingResult::U16(values) => Pixels::U16(values),
        DecodingResult::I16(values) => Pixels::I16(values),
        DecodingResult::F32(values) => Pixels::F32(values),
        DecodingResult::F64(values) => Pixels::F64(values),
        DecodingResult::I8(values) => Pixels::I16(values.into_iter().map(i16::from).collect()),
        DecodingResult::F16(values) => Pixels::F32(values.into_iter().map(f32::from).collect()),
        DecodingResult::U32(values) => Pixels::F64(values.into_iter().map(f64::from).collect()),
        DecodingResult::I32(values) => Pixels::F64(values.into_iter().map(f64::from).collect()),
        DecodingResult::U64(values) => Pixels::F64(values.into_iter().map(|v| v as f64).collect()),
        DecodingResult::I64(values) => Pixels::F64(values.into_iter().map(|v| v as f64).collect()),
    }
}

/// A copy of the file that calls the present picture grey. `tiff` decodes no palettes or masks, and
/// inverts what is white at 0.
fn as_grey(source: &Source, tiff: &mut Tiff) -> Result<Tiff> {
    let directory = tiff.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
    check_memory(source.len)?;
    let mut bytes = Vec::new();
    let file = tiff.inner();
    file.seek(SeekFrom::Start(0))
        .and_then(|_| file.take(source.len).read_to_end(&mut bytes))
        .map_err(read_error)?;
    let (little, big_tiff) = (bytes[0] == b'I', bytes[2..4].contains(&43));
    let (first, entry_len, value) = if big_tiff { (8, 20, 12) } else { (2, 12, 8) };
    let encode = |number: u16| if little { number.to_le_bytes() } else { number.to_be_bytes() };
    let mut entries =
        bytes.get_mut(directory + first..).unwrap_or_default().chunks_exact_mut(entry_len);
    let tag = encode(Tag::PhotometricInterpretation.to_u16());
    if let Some(entry) = entries.find(|entry| entry[..2] == tag) {
        entry[value..value + 2].copy_from_slice(&encode(1));
    }
    open(Box::new(std::io::Cursor::new(bytes)))
}

/// A palette holds all its reds, then its greens, then its blues.
fn look_up(indices: &Raster, palette: &[u16], bits: u8) -> Raster {
    let (entries, most) = (palette.len() / 3, ((1_u64 << bits.min(16)) - 1) as f64);
    let colours = (0..indices.len()).flat_map(|at| {
        let share = indices.pixels.get(at * indices.channels) / indices.pixels.full_scale();
        let index = (share * most).round() as usize;
        [0, 1, 2]
            .map(|band| palette.get(band * entries + index).map_or(0, |&level| (level >> 8) as u8))
    });
    Raster { size: indices.size, channels: 3, pixels: Pixels::U8(colours.collect()) }
}

fn recolour(raster: &Raster, to_rgb: impl Fn([f64; 4]) -> [f64; 3]) -> Raster {
    let colours = (0..raster.len())
        .flat_map(|at| to_rgb(raster.rgba(at).map(|byte| f64::from(byte) / 255.0)));
    let pixels = Pixels::U8(colours.map(|share| u8::nearest(share * 255.0)).collect());
    Raster { size: raster.size, channels: 3, pixels }
}
