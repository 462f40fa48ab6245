//! TIFF, as a picture or as georeferenced elevation.

use std::io::{Read, Seek, SeekFrom};

use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::decoded::{
    Decoded, FOOT, IN_METRES, MapUnit, Place, check_room, check_size, damaged, unreadable,
};
use super::picture::failed_read;
use crate::error::{Error, Result};
use crate::field::{Pixels, Raster, Value, with_values};
use crate::recipe::{Reader, Source};

type Tiff = Decoder<Box<dyn Reader>>;

/// GDAL's own tag, which holds XML.
const GDAL_METADATA: Tag = Tag::Unknown(42112);
const MAX_BANDS: usize = 16;

fn explain(cause: TiffError) -> Error {
    match cause {
        TiffError::UnsupportedError(what) => unreadable(format!(
            "this kind of TIFF cannot be read ({what}); convert it with \
             `gdal_translate -co COMPRESS=DEFLATE`, or save it as a PNG"
        )),
        other => damaged(other),
    }
}

pub(super) fn read(source: &Source) -> Result<Decoded> {
    let mut tiff = open(source.reader().map_err(failed_read)?)?;
    let palette = tiff
        .get_tag_u16_vec(Tag::ColorMap)
        .ok()
        .filter(|_| number(&mut tiff, Tag::PhotometricInterpretation) == Some(3));
    if palette.is_some() {
        tiff = open(Box::new(std::io::Cursor::new(with_indices_as_grey(source, &mut tiff)?)))?;
    }
    let colour = tiff.colortype().map_err(explain)?;
    let nodata = tiff.get_tag_ascii_string(Tag::GdalNodata).ok();
    let nodata = nodata.and_then(|text| text.trim_matches(['\0', ' ']).parse().ok());
    let mut raster = read_pixels(&mut tiff, colour, nodata.unwrap_or(0.0), source.len)?;
    raster = match (palette, colour) {
        (Some(palette), _) => look_up(&raster, &palette, colour.bit_depth()),
        (_, ColorType::CMYK(_) | ColorType::CMYKA(_)) => {
            recolour(&raster, |[c, m, y, k]| [c, m, y].map(|ink| (1.0 - ink) * (1.0 - k)))
        }
        (_, ColorType::YCbCr(_)) => recolour(&raster, |[y, blue, red, _]| {
            let [blue, red] = [blue, red].map(|part| part - 128.0 / 255.0);
            [y + 1.402 * red, y - 0.344_136 * blue - 0.714_136 * red, y + 1.772 * blue]
        }),
        // Bands that are not alpha follow the heights, and mean something else.
        (_, ColorType::Multiband { num_samples, .. })
            if num_samples == 2 && number(&mut tiff, Tag::ExtraSamples).unwrap_or(0) == 0
                || num_samples > 2 && !matches!(raster.pixels, Pixels::U8(_)) =>
        {
            raster.channel(0)
        }
        _ => raster,
    };
    let keys = GeoKeys(tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default());
    let placed = place(&mut tiff, &keys, raster.size);
    let turn = number(&mut tiff, Tag::Orientation).unwrap_or(1);
    let raster = upright(raster, placed.map_or(turn, |(_, turn)| turn));
    let place = placed.map(|(place, _)| place);
    let is_whole = matches!(raster.pixels, Pixels::I16(_))
        || number(&mut tiff, Tag::SampleFormat) != Some(3) && colour.bit_depth() > 16;
    let has_units = raster.channels <= 2 && (place.is_some() || is_whole);
    let metres = if has_units { vertical_units(&mut tiff, &keys) } else { None };
    Ok(Decoded { raster, nodata, metres, place, warning: None })
}

fn open(reader: Box<dyn Reader>) -> Result<Tiff> {
    let mut limits = Limits::default();
    // A whole picture may be one strip. Sizes are checked against the file before any is read.
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (1 << 31, 1 << 31);
    Ok(Decoder::new(reader).map_err(explain)?.with_limits(limits))
}

/// The first value of a tag.
fn number(tiff: &mut Tiff, tag: Tag) -> Option<u16> {
    tiff.find_tag_unsigned_vec(tag).ok()??.first().copied()
}

/// Strip by strip or tile by tile, so that little is held twice. Absent tiles are `blank`.
fn read_pixels(tiff: &mut Tiff, colour: ColorType, blank: f64, file_len: u64) -> Result<Raster> {
    let size = check_size(<[u32; 2]>::from(tiff.dimensions().map_err(explain)?).map(u64::from))?;
    let (bands, bits) = (usize::from(colour.num_samples()), colour.bit_depth());
    if bands > MAX_BANDS || matches!(colour, ColorType::Lab(_)) || bits > 8 && bits % 8 != 0 {
        return Err(unreadable(format!(
            "TIFF of {colour:?} cannot be read; save it as grey or RGB"
        )));
    }
    let lengths = check_chunks(tiff, size[0] * size[1] * bands * usize::from(bits) / 8, file_len)?;
    let (chunk, channels) =
        (<[u32; 2]>::from(tiff.chunk_dimensions()).map(|side| side as usize), bands.min(4));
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
    check_room((size[0] * size[1] * channels) as u64 * kind.depth() + chunk_values * chunk_depth)?;
    let mut pixels = kind.zeros(size[0] * size[1] * channels);
    for (index, &length) in lengths.iter().enumerate().take(across * down * channels) {
        let (plane, at) = (index / (across * down), index % (across * down));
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
                    *out = Value::nearest(values.get((row * part[0] + column) * stride + band));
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

/// A copy of the file that calls its palette's indices grey, since `tiff` decodes no palettes.
fn with_indices_as_grey(source: &Source, tiff: &mut Tiff) -> Result<Vec<u8>> {
    let directory = tiff.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
    let mut bytes = Vec::new();
    let file = tiff.inner();
    file.seek(SeekFrom::Start(0))
        .and_then(|_| file.take(source.len).read_to_end(&mut bytes))
        .map_err(failed_read)?;
    let (little, big_tiff) = (bytes[0] == b'I', bytes[2..4].contains(&43));
    let (first, entry_len, value) = if big_tiff { (8, 20, 12) } else { (2, 12, 8) };
    let encode = |number: u16| if little { number.to_le_bytes() } else { number.to_be_bytes() };
    let mut entries =
        bytes.get_mut(directory + first..).unwrap_or_default().chunks_exact_mut(entry_len);
    let tag = encode(Tag::PhotometricInterpretation.to_u16());
    if let Some(entry) = entries.find(|entry| entry[..2] == tag) {
        entry[value..value + 2].copy_from_slice(&encode(1));
    }
    Ok(bytes)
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

/// Undoes an orientation, numbered from 1 to 8 as in EXIF.
fn upright(raster: Raster, orientation: u16) -> Raster {
    if !(2..=8).contains(&orientation) {
        return raster;
    }
    let ([width, height], channels, swap) = (raster.size, raster.channels, orientation > 4);
    let flips = [[2, 3, 7, 8], [3, 4, 6, 7]].map(|turns| turns.contains(&orientation));
    let size = if swap { [height, width] } else { [width, height] };
    let mut pixels = raster.pixels.zeros(raster.len() * channels);
    for at in 0..raster.len() {
        let (column, row) =
            if swap { (at / size[0], at % size[0]) } else { (at % size[0], at / size[0]) };
        let column = if flips[0] { width - 1 - column } else { column };
        let from = if flips[1] { height - 1 - row } else { row } * width + column;
        for channel in 0..channels {
            pixels.set(at * channels + channel, raster.pixels.get(from * channels + channel));
        }
    }
    Raster { size, channels, pixels }
}

struct GeoKeys(Vec<u16>);

impl GeoKeys {
    const MODEL: u16 = 1024;
    const RASTER_TYPE: u16 = 1025;
    const PROJECTION: u16 = 3072;
    const LINEAR_UNITS: u16 = 3076;
    const VERTICAL_SYSTEM: u16 = 4096;
    const VERTICAL_UNITS: u16 = 4099;

    fn get(&self, key: u16) -> Option<u16> {
        let mut entries = self.0.as_chunks::<4>().0.iter().skip(1);
        entries.find(|entry| entry[..2] == [key, 0]).map(|entry| entry[3])
    }

    /// In metres.
    fn length(&self, key: u16) -> Option<f64> {
        match self.get(key)? {
            9002 => Some(FOOT),
            9003 => Some(1200.0 / 3937.0),
            9036 => Some(1000.0),
            _ => Some(1.0),
        }
    }
}

/// Its place, and the orientation that puts north at the top.
fn place(tiff: &mut Tiff, keys: &GeoKeys, size: [usize; 2]) -> Option<(Place, u16)> {
    let mut numbers = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
    let tags = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
        .map(&mut numbers);
    let (corner, step) = match tags.each_ref().map(Vec::as_slice) {
        [&[east, south, ..], &[column, row, _, x, y, ..], _] => {
            ([x - column * east, y + row * south], [east, -south])
        }
        [&[east, south, ..], ..] => ([0.0; 2], [east, -south]),
        [_, _, &[xx, xy, _, x, yx, yy, _, y, ..]] => {
            ([x, y], [libm::hypot(xx, yx).copysign(xx), libm::hypot(xy, yy).copysign(yy)])
        }
        _ => return None,
    };
    if !(step.iter().all(|step| step.is_normal()) && corner.iter().all(|c| c.is_finite())) {
        return None;
    }
    let (cell, flips) = (step.map(f64::abs), [step[0] < 0.0, step[1] > 0.0]);
    let to_middle = if keys.get(GeoKeys::RASTER_TYPE) == Some(2) { 0.0 } else { 0.5 };
    let first = [0, 1].map(|i| {
        corner[i] + step[i] * (to_middle + if flips[i] { size[i] as f64 - 1.0 } else { 0.0 })
    });
    let unit = match (keys.get(GeoKeys::MODEL), keys.get(GeoKeys::PROJECTION)) {
        (Some(2), _) => MapUnit::Degrees,
        (_, Some(3857 | 3785 | 3395)) => MapUnit::Mercator,
        (Some(_), _) => MapUnit::Length(keys.length(GeoKeys::LINEAR_UNITS).unwrap_or(1.0)),
        (None, _) => Place::guess_unit(corner, cell),
    };
    Some((
        Place { first, cell, unit },
        [[1, 4], [2, 3]][usize::from(flips[0])][usize::from(flips[1])],
    ))
}

/// Metres, unless the file says otherwise.
fn vertical_units(tiff: &mut Tiff, keys: &GeoKeys) -> Option<[f64; 2]> {
    let xml = tiff.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default().to_lowercase();
    let item = |role: &str| xml.split_once(&format!("role=\"{role}\">"))?.1.split('<').next();
    let in_feet = item("unittype")
        .is_some_and(|unit| ["ft", "foot", "feet"].iter().any(|word| unit.contains(word)))
        || matches!(keys.get(GeoKeys::VERTICAL_SYSTEM), Some(5702 | 6360 | 8228));
    let unit = keys.length(GeoKeys::VERTICAL_UNITS).unwrap_or(if in_feet { FOOT } else { 1.0 });
    let given =
        ["offset", "scale"].map(|role| item(role)?.parse::<f64>().ok().filter(|n| n.is_finite()));
    IN_METRES.map(|usual| [0, 1].map(|i| given[i].unwrap_or(usual[i]) * unit))
}
