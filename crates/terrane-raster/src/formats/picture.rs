//! Pictures of every common format, upright and whole.

use std::io::{Read, Seek, SeekFrom};

use image::metadata::Orientation;
use image::{
    DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits,
};
use terrane_base::Result;
use terrane_recipe::Source;

use super::{Format, geotiff, jpeg, unknown};
use crate::decode::errors::{check_memory, check_size, damaged, read_error, unreadable};
use crate::decode::reader_1::ReaderVersion;
use crate::decode::{Decoded, Input, bands, head, metadata};
use crate::{Pixels, Raster};

pub(super) const FORMAT: Format = Format {
    names: &["PNG", "JPEG", "WebP", "BMP"],
    extensions: &[],
    has_signature: true,
    is_in_reader_1: true,
    recognise: |input| sniff(&input.source, &input.head).is_some_and(|own| own != ImageFormat::Tga),
    read,
};

/// A TGA has no signature, so headerless data can look like one.
pub(super) const TGA: Format = Format {
    names: &["TGA"],
    has_signature: false,
    recognise: |input| {
        let is_headerless = input.settings.has_raw_layout()
            || ["hgt", "raw", "r8", "r16", "r32"].contains(&&*input.extension);
        !is_headerless && sniff(&input.source, &input.head) == Some(ImageFormat::Tga)
    },
    ..FORMAT
};

fn read(input: &mut Input) -> Result<Decoded> {
    let format = sniff(&input.source, &input.head).ok_or_else(unknown)?;
    let raster = into_raster(decode(&input.source, format)?);
    metadata::from_sidecars(input, bands::chosen_of(raster, input.settings)?)
}

/// Decodes a PNG, JPEG, WebP, TGA, BMP, TIFF, GIF or PNM, whatever its extension, and turns it as
/// its EXIF data says. Values keep their depth, and colour is kept under clear pixels.
pub fn decode_picture(source: &Source) -> Result<DynamicImage> {
    decode_picture_by(source, &mut ReaderVersion::default())
}

pub(crate) fn decode_picture_by(
    source: &Source,
    reader: &mut ReaderVersion,
) -> Result<DynamicImage> {
    let picture = head(source).and_then(|head| match sniff(source, &head) {
        Some(format) => decode(source, format),
        None if geotiff::is_tiff(&head) => from_raster(geotiff::read_picture(source, reader)?),
        None => Err(unreadable("this is not a PNG, JPEG, WebP, TGA, BMP or TIFF; save it as one")),
    });
    picture.map_err(|error| error.in_file(source.path()))
}

/// The format of a picture other than a TIFF, from its contents. Short signatures need more than
/// their letters, since a headerless heightmap may start with any.
fn sniff(source: &Source, head: &[u8]) -> Option<ImageFormat> {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Pnm, Tga, WebP};
    match (image::guess_format(head), head) {
        (Ok(format @ (Gif | Jpeg | Png | WebP)), _) => Some(format),
        (Ok(Bmp), _) if head.get(15..18).is_none_or(|high| high == [0; 3]) => Some(Bmp),
        (Ok(Pnm), [_, _, b' ' | b'\n' | b'\r', next, ..]) if next.is_ascii() => Some(Pnm),
        (_, &[_, 0 | 1, 1..=3 | 9..=11, .., _]) if is_tga(source, head) => Some(Tga),
        _ => None,
    }
}

/// TGA has no signature. Under another extension, the rest of its header must make sense.
fn is_tga(source: &Source, head: &[u8]) -> bool {
    let extension = source.path().extension().unwrap_or_default();
    let Some(&[width, width_high, height, height_high, depth, flags]) = head.get(12..18) else {
        return false;
    };
    extension.eq_ignore_ascii_case("tga")
        || (head[1] == 1 || head[3..7] == [0; 4])
            && [8, 15, 16, 24, 32].contains(&depth)
            && flags < 64
            && head[8..10] == [0; 2]
            && (width | width_high) > 0
            && (height | height_high) > 0
}

fn decode(source: &Source, format: ImageFormat) -> Result<DynamicImage> {
    let explain = |cause: ImageError| match cause {
        ImageError::Unsupported(_) => unreadable(format!("{cause}; save it as a PNG")),
        ImageError::IoError(cause) => read_error(cause),
        other => damaged(other),
    };
    let mut reader = ImageReader::with_format(source.reader().map_err(read_error)?, format);
    reader.limits(Limits::no_limits());
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let size = <[u32; 2]>::from(decoder.dimensions()).map(u64::from);
    check_size(size)?;
    let bits = u64::from(decoder.original_color_type().bits_per_pixel());
    // The most pixels that a byte can hold. WebP, GIF and run-length BMP have no such bound, and
    // JPEG has a closer one of its own.
    let tightest = match format {
        ImageFormat::Png => 1032 * 8 / bits.min(png_bits(source)?),
        ImageFormat::Tga => 64,
        ImageFormat::Pnm => 8,
        ImageFormat::Bmp if head(source)?.get(30).is_some_and(|&packing| packing % 3 == 0) => 8,
        _ => u64::MAX,
    };
    if size[0] * size[1] / tightest > source.len {
        let [width, height] = size;
        return Err(damaged(format!("{} bytes cannot hold {width} × {height} pixels", source.len)));
    }
    check_memory(decoder.total_bytes())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    check_ending(source, format)?;
    let mut picture = if format == ImageFormat::Jpeg {
        drop(decoder);
        from_raster(jpeg::decode(&source.bytes()?)?)?
    } else {
        DynamicImage::from_decoder(decoder).map_err(explain)?
    };
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// Stored bits to a pixel. A palette's are fewer than the decoder reports.
fn png_bits(source: &Source) -> Result<u64> {
    let bits = match head(source)?.get(24..26) {
        Some(&[depth, 2]) => 3 * u64::from(depth),
        Some(&[depth, 6]) => 4 * u64::from(depth),
        Some(&[depth, _]) => depth.into(),
        _ => 1,
    };
    Ok(bits.max(1))
}

/// A lossy WebP that is cut off would decode, to nonsense.
fn check_ending(source: &Source, format: ImageFormat) -> Result<()> {
    if format == ImageFormat::WebP {
        let (mut file, mut length) = (source.reader().map_err(read_error)?, [0; 4]);
        file.seek(SeekFrom::Start(4))
            .and_then(|_| file.read_exact(&mut length))
            .map_err(read_error)?;
        if u64::from(u32::from_le_bytes(length)) + 7 > source.len {
            return Err(damaged("it ends too soon"));
        }
    }
    Ok(())
}

pub(crate) fn into_raster(picture: DynamicImage) -> Raster {
    let size = [picture.width() as usize, picture.height() as usize];
    let (channels, pixels) = match picture {
        DynamicImage::ImageLuma8(own) => (1, Pixels::U8(own.into_raw())),
        DynamicImage::ImageLumaA8(own) => (2, Pixels::U8(own.into_raw())),
        DynamicImage::ImageRgb8(own) => (3, Pixels::U8(own.into_raw())),
        DynamicImage::ImageRgba8(own) => (4, Pixels::U8(own.into_raw())),
        DynamicImage::ImageLuma16(own) => (1, Pixels::U16(own.into_raw())),
        DynamicImage::ImageLumaA16(own) => (2, Pixels::U16(own.into_raw())),
        DynamicImage::ImageRgb16(own) => (3, Pixels::U16(own.into_raw())),
        DynamicImage::ImageRgba16(own) => (4, Pixels::U16(own.into_raw())),
        other => (4, Pixels::F32(other.into_rgba32f().into_raw())),
    };
    Raster { size, channels, pixels }
}

fn from_raster(raster: Raster) -> Result<DynamicImage> {
    use DynamicImage::*;
    let [width, height] = raster.size.map(|side| side as u32);
    let picture = match (raster.pixels, raster.channels) {
        (Pixels::U8(values), 1) => ImageBuffer::from_raw(width, height, values).map(ImageLuma8),
        (Pixels::U8(values), 2) => ImageBuffer::from_raw(width, height, values).map(ImageLumaA8),
        (Pixels::U8(values), 3) => ImageBuffer::from_raw(width, height, values).map(ImageRgb8),
        (Pixels::U8(values), _) => ImageBuffer::from_raw(width, height, values).map(ImageRgba8),
        (Pixels::U16(values), 1) => ImageBuffer::from_raw(width, height, values).map(ImageLuma16),
        (Pixels::U16(values), 2) => ImageBuffer::from_raw(width, height, values).map(ImageLumaA16),
        (Pixels::U16(values), 3) => ImageBuffer::from_raw(width, height, values).map(ImageRgb16),
        (Pixels::U16(values), _) => ImageBuffer::from_raw(width, height, values).map(ImageRgba16),
        (Pixels::F32(values), 3) => ImageBuffer::from_raw(width, height, values).map(ImageRgb32F),
        (Pixels::F32(values), 4) => ImageBuffer::from_raw(width, height, values).map(ImageRgba32F),
        _ => None,
    };
    picture.ok_or_else(|| unreadable("it holds elevation data, not a picture; save it as a PNG"))
}
