//! TIFF, as a picture or as georeferenced elevation.

use tiff::tags::Tag;

use super::crs::{GeoKeys, Grid, MapUnit};
use super::decoded::Decoded;
use super::input::Input;
use super::orientation::upright;
use super::picture::failed_read;
use super::released::{self, Reader};
use super::survey::{Band, Meaning, Survey};
use super::tiff_pixels::{self, Tiff, number};
use super::{bands, gdal_xml, recognise};
use crate::error::Result;
use crate::field::{Pixels, Raster};
use crate::recipe::{ReadAs, Sidecar, Source};

/// GDAL's own tag, which holds XML.
const GDAL_METADATA: Tag = Tag::Unknown(42112);
const WHITE_IS_ZERO: u16 = 0;
const UNSIGNED: u16 = 1;
const FLOAT: u16 = 3;

/// All that it says besides its pixels.
struct Tags {
    keys: GeoKeys,
    /// The pixel scale, the tie points and the transformation.
    model: [Vec<f64>; 3],
    xml: String,
    nodata: Option<f64>,
    orientation: Option<u16>,
    bits: u16,
    sample_format: u16,
}

impl Tags {
    fn read(tiff: &mut Tiff) -> Self {
        let [directory_text, xml, nodata] =
            [Tag::GeoAsciiParamsTag, GDAL_METADATA, Tag::GdalNodata]
                .map(|tag| tiff.get_tag_ascii_string(tag).unwrap_or_default());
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
            nodata: nodata.trim_matches(['\0', ' ']).parse().ok(),
            orientation: number(tiff, Tag::Orientation),
            bits: number(tiff, Tag::BitsPerSample).unwrap_or(1),
            sample_format: number(tiff, Tag::SampleFormat).unwrap_or(UNSIGNED),
        }
    }

    fn grid(&self) -> Option<Grid> {
        let grid = match self.model.each_ref().map(Vec::as_slice) {
            [&[east, south, ..], ties, _] => {
                let [column, row, _, x, y] = ties.first_chunk().copied().unwrap_or_default();
                Grid {
                    corner: [x - column * east, y + row * south],
                    across: [east, 0.0],
                    down: [0.0, -south],
                }
            }
            [_, _, &[xx, xy, _, x, yx, yy, _, y, ..]] => {
                Grid { corner: [x, y], across: [xx, yx], down: [xy, yy] }
            }
            _ => return None,
        };
        Some(if self.keys.is_pixel_a_point() { grid.with_corner_as_middle() } else { grid })
            .filter(Grid::is_sound)
    }

    /// The scale and offset that the third axis of the model gives. Most files leave it 0, and some
    /// fill it with the size of a cell.
    fn third_axis(&self, has_vertical_system: bool) -> Band {
        let (scale, offset) = match self.model.each_ref().map(Vec::as_slice) {
            [&[east, _, scale], &[_, _, value, _, _, height, ..], _]
                if scale != east || has_vertical_system =>
            {
                (scale, height - value * scale)
            }
            [[], _, &[_, _, _, _, _, _, _, _, _, _, scale, offset, ..]] => (scale, offset),
            _ => return Band::default(),
        };
        let is_used = scale.is_normal();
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

    /// What reader 1 made of them, for a raster that it read with so many channels.
    fn released(&self, raster: &Raster) -> Meaning {
        let (place, turn) = released::tiff_place(&self.model, &self.keys, raster.size).unzip();
        let has_units = raster.channels <= 2 && (place.is_some() || self.are_whole_heights(raster));
        Meaning {
            place,
            orientation: turn.or(self.orientation).filter(|turn| (2..=8).contains(turn)),
            metres: has_units.then(|| released::tiff_metres(&self.xml, &self.keys)),
            nodata: self.nodata.map(f64::to_bits),
        }
    }
}

fn open(source: &Source) -> Result<(Tiff, Tags)> {
    let mut tiff = tiff_pixels::open(source.reader().map_err(failed_read)?)?;
    let tags = Tags::read(&mut tiff);
    Ok((tiff, tags))
}

/// Its colours, with north at the top.
pub(super) fn read_picture(source: &Source, reader: &mut Reader) -> Result<Raster> {
    let (mut tiff, tags) = open(source)?;
    let raster = tiff_pixels::read(source, &mut tiff, None, tags.nodata.unwrap_or(0.0), false)?;
    let turn =
        tags.grid().map(|grid| grid.place(raster.size, MapUnit::DEGREES).1).or(tags.orientation);
    let turn = reader
        .choose(tags.released(&raster).orientation, turn.filter(|turn| (2..=8).contains(turn)));
    Ok(upright(raster, turn.unwrap_or(1)))
}

pub(super) fn read(input: &mut Input) -> Result<Decoded> {
    let (mut tiff, tags) = open(&input.source)?;
    let count = tiff_pixels::data_bands(&mut tiff);
    let described = gdal_xml::bands(&tags.xml, count.unwrap_or(1).min(256));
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
        own = own.or(tags.third_axis(crs.height_unit.is_some()));
    }
    let is_projected = tags.keys.is_projected();
    let survey = Survey {
        grid: tags.grid(),
        crs,
        band: own,
        is_projected,
        holds_heights: false,
        orientation: tags.orientation,
    };
    let mut survey = survey.completed(input, band.unwrap_or(0));

    // White at 0 says how to show a picture. Heights are the stored values, whatever it says.
    let is_data = tags.sample_format != UNSIGNED
        || tags.bits > 16
        || survey.scales_values()
        || survey.grid.is_some() && tags.bits >= 8;
    let is_inverted = number(&mut tiff, Tag::PhotometricInterpretation) == Some(WHITE_IS_ZERO);
    let as_heights = input.settings.read_as.is_none_or(|kind| kind == ReadAs::Heightmap);
    let as_stored = input.library.reader.allows(is_inverted && is_data && as_heights);
    let mut raster =
        tiff_pixels::read(&input.source, &mut tiff, band, tags.nodata.unwrap_or(0.0), as_stored)?;
    if band.is_none() && !(is_named && raster.channels == 1) {
        raster = bands::chosen_of(raster, input.settings)?;
    }

    // Three like channels of bytes are more often shaded relief than heights.
    let is_one_value = raster.channels <= 2
        || match raster.pixels {
            Pixels::U8(_) => false,
            Pixels::U16(_) => recognise::has_like_channels(&raster),
            _ => true,
        };
    survey.holds_heights =
        is_one_value && (survey.grid.is_some() || tags.are_whole_heights(&raster));
    let mask = read_mask(input, &mut tiff, raster.size)?;
    let released = tags.released(&raster);
    Ok(survey.settle(input, Decoded { mask, ..raster.into() }, released))
}

/// From within the file, or from the `.msk` beside it.
fn read_mask(input: &mut Input, tiff: &mut Tiff, size: [usize; 2]) -> Result<Option<Raster>> {
    let mask = tiff_pixels::read_mask(&input.source, tiff, size).or_else(|| {
        let source = input.beside(Sidecar::Mask)?;
        let mask = open(&source)
            .and_then(|(mut tiff, _)| tiff_pixels::read(&source, &mut tiff, None, 0.0, false));
        let mask = mask.ok().filter(|mask| mask.size == size)?;
        input.keep(&source);
        Some(Ok(mask))
    });
    let is_used = input.library.reader.allows(mask.is_some());
    mask.filter(|_| is_used).transpose()
}
