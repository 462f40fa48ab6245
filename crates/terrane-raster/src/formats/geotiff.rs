//! TIFF, as a picture or as georeferenced elevation.

use terrane_base::Result;
use terrane_recipe::{ReadAs, Sidecar, Source};
use tiff::tags::Tag;

use super::Format;
use super::tiff_pixels::{self, Tiff, number};
use crate::decode::errors::read_error;
use crate::decode::metadata::{Band, Metadata, Reading, SCALE_FLAG};
use crate::decode::orientation::upright;
use crate::decode::reader_1::{self, ReaderVersion};
use crate::decode::{Decoded, Input, bands, gdal_xml};
use crate::georef::{GeoKeys, GeoTransform, MapUnit};
use crate::{Pixels, Raster, classify};

pub(super) const FORMAT: Format = Format {
    names: &["TIFF"],
    extensions: &["tif", "tiff"],
    has_signature: true,
    is_in_reader_1: true,
    recognise: |input| is_tiff(&input.head),
    read,
};

/// GDAL's own tag, which holds XML.
const GDAL_METADATA: Tag = Tag::Unknown(42112);
const MAX_TEXT_BYTES: u64 = 16 << 20;
const WHITE_IS_ZERO: u16 = 0;
const UNSIGNED: u16 = 1;
const FLOAT: u16 = 3;

/// The tags that describe the pixels.
struct Tags {
    keys: GeoKeys,
    /// The pixel scale, the tie points and the transformation.
    model: [Vec<f64>; 3],
    xml: String,
    /// The same, but empty unless it is UTF-8.
    strict_xml: String,
    nodata: Option<f64>,
    orientation: Option<u16>,
    bits: u16,
    sample_format: u16,
}

impl Tags {
    fn read(tiff: &mut Tiff) -> Self {
        let [strict_xml, nodata] = [GDAL_METADATA, Tag::GdalNodata]
            .map(|tag| tiff.get_tag_ascii_string(tag).unwrap_or_default());
        // Only keys and numbers matter, so an older encoding in a name does no harm.
        let [directory_text, xml] = [Tag::GeoAsciiParamsTag, GDAL_METADATA].map(|tag| {
            let mut tags = tiff.image_ifd();
            let mut bytes = vec![
                0;
                tags.find_entry(tag)
                    .map_or(0, |entry| entry.count().min(MAX_TEXT_BYTES) as usize)
            ];
            let _ = tags.find_tag_bytes(tag, &mut bytes, 0);
            String::from_utf8_lossy(&bytes).into_owned()
        });
        let [doubles, model @ ..] = [
            Tag::GeoDoubleParamsTag,
            Tag::ModelPixelScaleTag,
            Tag::ModelTiepointTag,
            Tag::ModelTransformationTag,
        ]
        .map(|tag| tiff.get_tag_f64_vec(tag).unwrap_or_default());
        let directory = tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
        Self {
            keys: GeoKeys { directory, doubles, text: directory_text },
            model,
            xml,
            strict_xml,
            nodata: nodata.trim_matches(['\0', ' ']).parse().ok(),
            orientation: number(tiff, Tag::Orientation),
            bits: number(tiff, Tag::BitsPerSample).unwrap_or(1),
            sample_format: number(tiff, Tag::SampleFormat).unwrap_or(UNSIGNED),
        }
    }

    fn grid(&self) -> Option<GeoTransform> {
        let grid = match self.model.each_ref().map(Vec::as_slice) {
            [&[east, south, ..], ties, _] => {
                let [column, row, _, x, y] = ties.first_chunk().copied().unwrap_or_default();
                GeoTransform {
                    corner: [x - column * east, y + row * south],
                    across: [east, 0.0],
                    down: [0.0, -south],
                }
            }
            [_, _, &[xx, xy, _, x, yx, yy, _, y, ..]] => {
                GeoTransform { corner: [x, y], across: [xx, yx], down: [xy, yy] }
            }
            _ => return None,
        };
        Some(if self.keys.is_pixel_a_point() { grid.with_corner_as_middle() } else { grid })
            .filter(GeoTransform::is_valid)
    }

    /// The scale and offset that the third axis of the model gives. Without a vertical system, many
    /// files fill it with the size of a cell and the height of a corner, which mean nothing.
    fn third_axis(&self, input: &mut Input) -> Band {
        let (scale, offset, cell) = match self.model.each_ref().map(Vec::as_slice) {
            [&[east, south, scale], &[_, _, value, _, _, height, ..], _] => {
                (scale, height - value * scale, [east, south])
            }
            [[], _, &[east, _, _, _, _, south, _, _, _, _, scale, offset, ..]] => {
                (scale, offset, [east, -south])
            }
            _ => return Band::default(),
        };
        if !scale.is_normal() || (scale, offset) == (1.0, 0.0) {
            return Band::default();
        }
        let is_used = self.keys.has_vertical_system() || scale != 1.0 && !cell.contains(&scale);
        let outcome = if is_used {
            "are applied"
        } else {
            "are not applied, since it names no vertical system"
        };
        input.assume(format_args!("its model gives heights a scale of {scale} and an offset of {offset}, which {outcome}; {SCALE_FLAG} and `height_offset` change them"));
        Band {
            scale: is_used.then_some(scale),
            offset: is_used.then_some(offset),
            ..Band::default()
        }
    }

    /// Whether its values are whole numbers of a kind that no picture has.
    fn are_whole_heights(&self, raster: &Raster) -> bool {
        matches!(raster.pixels, Pixels::I16(_)) || self.sample_format != FLOAT && self.bits > 16
    }

    fn reader_1(&self, raster: &Raster) -> Reading {
        let Self { keys, model, strict_xml: xml, nodata, orientation, bits, sample_format, .. } =
            self;
        reader_1::TiffTags {
            keys,
            model,
            xml,
            nodata: *nodata,
            orientation: *orientation,
            bits: *bits,
            sample_format: *sample_format,
        }
        .reading(raster)
    }
}

/// Classic TIFF or BigTIFF, in either byte order.
pub(super) fn is_tiff(head: &[u8]) -> bool {
    matches!(head, [b'I', b'I', 43, 0, 8, 0, ..] | [b'M', b'M', 0, 43, 0, 8, ..])
        || image::guess_format(head).is_ok_and(|format| format == image::ImageFormat::Tiff)
}

fn open(source: &Source) -> Result<(Tiff, Tags)> {
    let mut tiff = tiff_pixels::open(source.reader().map_err(read_error)?)?;
    let tags = Tags::read(&mut tiff);
    Ok((tiff, tags))
}

/// Its colours, with north at the top.
pub(super) fn read_picture(source: &Source, reader: &mut ReaderVersion) -> Result<Raster> {
    let (mut tiff, tags) = open(source)?;
    let raster = tiff_pixels::read(source, &mut tiff, None, tags.nodata.unwrap_or(0.0), false)?;
    let turn = tags
        .grid()
        .map(|grid| grid.placement(raster.size, MapUnit::DEGREES).1)
        .or(tags.orientation);
    let turn = reader
        .choose(tags.reader_1(&raster).orientation, turn.filter(|turn| (2..=8).contains(turn)));
    Ok(upright(raster, turn.unwrap_or(1)))
}

fn read(input: &mut Input) -> Result<Decoded> {
    let (mut tiff, tags) = open(&input.source)?;
    let count = tiff_pixels::data_bands(&mut tiff);
    let described = gdal_xml::bands(&tags.xml, count.unwrap_or(1).min(256)).unwrap_or_else(|| {
        input.warn(format_args!("its GDAL metadata is not XML, so any scale or unit there is lost; {SCALE_FLAG} gives one"));
        vec![Default::default(); count.unwrap_or(1).min(256)]
    });
    let names: Vec<_> = described
        .iter()
        .zip(1..)
        .map(|((name, _), number)| name.clone().unwrap_or_else(|| format!("{number}")))
        .collect();
    let is_named =
        input.settings.channel.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&names[0]));
    let band = count.map(|_| bands::of_heights(input, &names)).transpose()?;

    let crs = tags.keys.crs();
    let mut own = Band { nodata: tags.nodata, ..described[band.unwrap_or(0)].1.clone() };
    if own.scale.is_none() && own.offset.is_none() {
        own = own.or(tags.third_axis(input));
    }
    let is_projected = tags.keys.is_projected();
    let metadata = Metadata {
        grid: tags.grid(),
        crs,
        band: own,
        is_projected,
        holds_heights: false,
        orientation: tags.orientation,
    };
    let mut metadata = metadata.with_sidecars(input, band.unwrap_or(0));

    if metadata.grid.is_none() && !tags.model[1].is_empty() {
        input.warn("it is placed by control points, which give no size; `gdalwarp FILE placed.tif` makes a grid of them");
    }

    // White at 0 says how to show a picture. Heights are the stored values, whatever it says.
    let is_data = tags.sample_format != UNSIGNED
        || tags.bits > 16
        || metadata.scales_values()
        || metadata.grid.is_some() && tags.bits >= 8;
    let is_inverted = number(&mut tiff, Tag::PhotometricInterpretation) == Some(WHITE_IS_ZERO);
    let as_heights = input.settings.read_as.is_none_or(|kind| kind == ReadAs::Heightmap);
    let as_stored = input.context.reader.allows(is_inverted && is_data && as_heights);
    let mut raster =
        tiff_pixels::read(&input.source, &mut tiff, band, tags.nodata.unwrap_or(0.0), as_stored)?;
    let mut clear = None;
    if band.is_none() && !(is_named && raster.channels == 1) {
        Decoded { raster, mask: clear, .. } = bands::chosen_of(raster, input.settings)?;
    }

    // Three equal channels of bytes are more often shaded relief than heights.
    let is_one_value = raster.channels <= 2
        || match raster.pixels {
            Pixels::U8(_) => false,
            Pixels::U16(_) => classify::has_equal_channels(&raster),
            _ => true,
        };
    metadata.holds_heights =
        is_one_value && (metadata.grid.is_some() || tags.are_whole_heights(&raster));
    let mask = read_mask(input, &mut tiff, raster.size)?.or(clear);
    let reader_1 = tags.reader_1(&raster);
    Ok(metadata.apply(input, Decoded { mask, ..raster.into() }, reader_1))
}

/// From within the file, or from the `.msk` beside it.
fn read_mask(input: &mut Input, tiff: &mut Tiff, size: [usize; 2]) -> Result<Option<Raster>> {
    let mask = tiff_pixels::read_mask(&input.source, tiff, size).or_else(|| {
        let source = input.sidecar(Sidecar::Mask)?;
        let mask = open(&source)
            .and_then(|(mut tiff, _)| tiff_pixels::read(&source, &mut tiff, None, 0.0, false));
        let mask = mask.ok().filter(|mask| mask.size == size)?;
        input.add_source(&source);
        Some(Ok(mask))
    });
    let is_used = input.context.reader.allows(mask.is_some());
    mask.filter(|_| is_used).transpose()
}
