//! Headerless data with a `.hdr` beside it: ESRI's `.bil`, `.bip`, `.bsq` and `.flt`, and ENVI's.

use std::collections::BTreeMap;

use terrane_base::Result;
use terrane_recipe::{ByteOrder, RawType, Sidecar, Source};

use super::raw_guess::{guess_type, sample};
use super::{Format, unknown};
use crate::Raster;
use crate::decode::errors::{CONVERT, check_size, damaged, read_error, unreadable};
use crate::decode::metadata::{Band, Metadata, Reading};
use crate::decode::samples::Samples;
use crate::decode::{Decoded, Input, Values, bands};
use crate::georef::{Crs, GeoTransform, units};

pub(super) const FORMAT: Format = Format {
    names: &[],
    extensions: &["bil", "bip", "bsq", "flt", "dem"],
    has_signature: false,
    is_in_reader_1: false,
    recognise: |input| input.extension != "tga" && Header::find(input).is_some(),
    read: |input| {
        let (source, header) = Header::find(input).ok_or_else(unknown)?;
        input.add_source(&source);
        header.read(input)
    },
};

const MAX_BANDS: u64 = 4096;

/// Its keys in lower case, and their values.
struct Header {
    keys: BTreeMap<String, String>,
    is_envi: bool,
}

/// Where the values lie.
struct Layout {
    size: [usize; 2],
    bands: usize,
    samples: Samples,
    /// In bytes: before the first value, from a row to the next, and from a band to the next.
    skip: u64,
    row: u64,
    band: u64,
}

impl Layout {
    /// The bytes up to the end of the last value.
    fn len(&self) -> u64 {
        let last_row = (self.size[0] - 1) as u64 * self.samples.stride as u64
            + self.samples.kind.depth() as u64;
        self.skip
            + (self.bands - 1) as u64 * self.band
            + (self.size[1] - 1) as u64 * self.row
            + last_row
    }
}

impl Header {
    /// `None` if there is none, or it is another file's or a Radiance picture.
    fn find(input: &mut Input) -> Option<(Source, Self)> {
        let (source, text) = input.sidecar_text(Sidecar::Header)?;
        let header = Self::parse(&text);
        header.text(&["ncols", "samples"])?;
        // These formats need none, so a header may belong to another file of the same name.
        let needs_none = ["raw", "r8", "r16", "r32", "hgt", "xyz"].contains(&&*input.extension);
        let is_its_own =
            !needs_none || header.layout(input).is_ok_and(|own| own.len() == input.source.len);
        is_its_own.then_some((source, header))
    }

    fn parse(text: &str) -> Self {
        let (mut keys, mut lines) = (BTreeMap::new(), text.lines());
        let is_envi = text.trim_start().starts_with("ENVI");
        while let Some(line) = lines.next() {
            let Some((key, value)) =
                line.trim().split_once(if is_envi { &['='][..] } else { &[' ', '\t'] })
            else {
                continue;
            };
            let mut value = value.trim_start_matches([' ', '\t', '=']).trim().to_string();
            while value.starts_with('{')
                && !value.ends_with('}')
                && let Some(more) = lines.next()
            {
                value += more.trim();
            }
            keys.insert(key.trim().to_lowercase(), value.trim_matches(['{', '}', ' ']).into());
        }
        Self { keys, is_envi }
    }

    /// The value of the first of these keys that it has.
    fn text(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|&key| self.keys.get(key)).map(String::as_str)
    }

    /// In lower case. ESRI's format lets a comment follow it.
    fn word(&self, keys: &[&str]) -> Option<String> {
        self.text(keys)?.split_whitespace().next().map(str::to_lowercase)
    }

    fn number(&self, keys: &[&str]) -> Result<Option<f64>> {
        let parse = |word: String| {
            word.replace(',', ".").parse().map_err(|_| {
                unreadable(format!(
                    "`{}` in its .hdr is not a number; correct it",
                    keys.iter().find(|&&key| self.keys.contains_key(key)).unwrap_or(&keys[0])
                ))
            })
        };
        self.word(keys).map(parse).transpose()
    }

    /// At most 2³² - 1, so that sums of products cannot overflow.
    fn count(&self, keys: &[&str]) -> Result<Option<u64>> {
        Ok(self.number(keys)?.map(|number| u64::from(number as u32)))
    }

    fn list(&self, key: &str) -> Vec<&str> {
        self.text(&[key]).map_or(Vec::new(), |text| text.split(',').map(str::trim).collect())
    }

    fn nodata(&self) -> Result<Option<f64>> {
        self.number(&["nodata", "nodata_value", "data ignore value"])
    }

    fn order(&self) -> Option<ByteOrder> {
        let word = self.word(&["byteorder", "byte order"])?;
        Some(if word.starts_with(['m', '1']) { ByteOrder::Big } else { ByteOrder::Little })
    }

    /// `values` is their count in all. The flag is `false` if part of the type was guessed.
    fn kind(&self, input: &Input, values: u64) -> Result<(RawType, bool)> {
        use RawType::*;
        let refuse =
            || unreadable(format!("its .hdr names a type of value that cannot be read; {CONVERT}"));
        if self.is_envi {
            let kinds = [(1, U8), (2, I16), (3, I32), (4, F32), (5, F64), (12, U16), (13, U32)];
            let code = self.count(&["data type"])?;
            return kinds
                .into_iter()
                .find(|kind| Some(kind.0) == code)
                .map(|kind| (kind.1, true))
                .ok_or_else(refuse);
        }
        let (named, bits) = (self.word(&["pixeltype"]), self.count(&["nbits"])?);
        let is_flt = input.extension == "flt";
        let bits = bits.unwrap_or(if is_flt { 32 } else { 8 * input.source.len / values });
        let is_grid_of_floats = is_flt
            || bits == 32
                && named.is_none()
                && (self.keys.contains_key("cellsize")
                    || guess_type(&sample(&input.source, 1)?, input.source.len) == RawType::F32);
        // GTOPO30 and similar data show their sign only by a value for missing data.
        let is_signed = self.nodata()?.is_some_and(|nodata| nodata < 0.0);
        let usual = if is_grid_of_floats {
            'f'
        } else if is_signed && bits > 8 {
            's'
        } else {
            'u'
        };
        let kind =
            match (named.as_ref().and_then(|word| word.chars().next()).unwrap_or(usual), bits) {
                ('u', 8) => U8,
                ('u', 16) => U16,
                ('s', 16) => I16,
                ('u', 32) => U32,
                ('s', 32) => I32,
                ('f', 32) => F32,
                ('f', 64) => F64,
                _ if !self.keys.contains_key("nbits") => {
                    return Err(damaged(
                        "its length suits no type of value, and its .hdr names none",
                    ));
                }
                _ => return Err(refuse()),
            };
        Ok((kind, named.is_some() || is_flt || kind == U8))
    }

    /// The settings override it.
    fn layout(&self, input: &Input) -> Result<Layout> {
        let settings = input.settings;
        let own = [self.count(&["ncols", "samples"])?, self.count(&["nrows", "lines"])?];
        let size = match (settings.raw_size, own) {
            (Some(size), _) => check_size(size.map(u64::from))?,
            (_, [Some(columns), Some(rows)]) => check_size([columns, rows])?,
            _ => return Err(unreadable("its .hdr lacks the number of rows; add it")),
        };
        let bands =
            settings.raw_channels.map(u64::from).or(self.count(&["nbands", "bands"])?).unwrap_or(1);
        if !(1..=MAX_BANDS).contains(&bands) {
            return Err(unreadable(format!(
                "its .hdr names {bands} bands, and the limit is {MAX_BANDS}; correct it"
            )));
        }
        let [columns, rows] = size.map(|side| side as u64);
        let kind = settings
            .raw_type
            .map_or_else(|| self.kind(input, columns * rows * bands).map(|own| own.0), Ok)?;
        let depth = kind.depth() as u64;
        let at_least = |key, least: u64| Ok(self.count(&[key])?.unwrap_or(0).max(least));
        let line = at_least("bandrowbytes", columns * depth)?;
        let layout =
            self.word(&["layout", "interleave"]).unwrap_or_else(|| input.extension.clone());
        let (stride, row, band) = match &*layout {
            "bsq" if bands > 1 => {
                (depth, line, (rows * line).min(1 << 48) + at_least("bandgapbytes", 0)?)
            }
            "bip" => (depth * bands, at_least("totalrowbytes", columns * depth * bands)?, depth),
            _ => (depth, at_least("totalrowbytes", line * bands)?.min(1 << 34), line),
        };
        let order = settings.raw_order.or(self.order()).unwrap_or(ByteOrder::Little);
        let skip = self.count(&["skipbytes", "header offset"])?.unwrap_or(0);
        Ok(Layout {
            size,
            bands: bands as usize,
            samples: Samples { kind, order, stride: stride as usize },
            skip,
            row,
            band,
        })
    }

    fn read(&self, input: &mut Input) -> Result<Decoded> {
        let layout = self.layout(input)?;
        let (Layout { size, samples, .. }, len, settings) =
            (&layout, input.source.len, input.settings);
        if len < layout.len() {
            return Err(damaged(format!(
                "its .hdr names {} bytes, and it has {len}",
                layout.len()
            )));
        }
        if len - layout.len() >= layout.row {
            input.warn(format_args!(
                "its .hdr names {} bytes, and it has {len}; the rest is not read",
                layout.len()
            ));
        }
        let values = (size[0] * size[1]) as u64 * layout.bands as u64;
        if settings.raw_type.is_none() && !self.kind(input, values)?.1 {
            input.assume(format_args!("its .hdr names no type, so its values are taken as --raw-type {} (`raw_type` in a recipe)", samples.kind));
        }
        if settings.raw_order.or(self.order()).is_none() && samples.kind != RawType::U8 {
            input.assume("its .hdr names no byte order, so it is taken as --raw-order little (`raw_order` in a recipe)");
        }
        let given = self.list("band names");
        let names: Vec<_> = (0..layout.bands)
            .map(|at| given.get(at).map_or_else(|| (at + 1).to_string(), |&name| name.into()))
            .collect();
        let band = bands::of_heights(input, &names)?;
        let first = layout.skip + band as u64 * layout.band;
        let runs = (0..size[1] as u64).map(|row| (first + row * layout.row, size[0]));
        let pixels = samples.read_runs(
            &mut input.source.reader().map_err(read_error)?,
            runs,
            size[0] * size[1],
        )?;

        let mut metadata = self.metadata(size[1], band)?.with_sidecars(input, band);
        metadata.holds_heights = metadata.grid.is_some();
        let values = Values { white: samples.kind.white(), ..Values::default() };
        Ok(metadata.apply(
            input,
            Decoded { values, ..Raster::grey(*size, pixels).into() },
            Reading::default(),
        ))
    }

    fn metadata(&self, rows: usize, band: usize) -> Result<Metadata> {
        let of_band = |key| self.list(key).get(band).and_then(|text| text.parse().ok());
        let band = Band {
            unit: self
                .text(&["zunits"])
                .filter(|name| units::length(name).is_some())
                .map(Into::into),
            offset: of_band("data offset values"),
            scale: of_band("data gain values"),
            nodata: self.nodata()?,
        };
        let (grid, crs) =
            if self.is_envi { self.envi_map().unzip() } else { (self.esri_grid(rows)?, None) };
        let sized = || {
            let sides = self.list("pixel size");
            Some(GeoTransform::north_up(
                [0.0; 2],
                [sides.first()?.parse().ok()?, sides.get(1)?.parse().ok()?],
            ))
        };
        let grid = grid.or_else(sized);
        let defined = self.text(&["coordinate system string"]).and_then(Crs::from_text);
        Ok(Metadata { grid, crs: defined.or(crs).unwrap_or_default(), band, ..Metadata::default() })
    }

    fn esri_grid(&self, rows: usize) -> Result<Option<GeoTransform>> {
        let (Some(dx), Some(dy)) =
            (self.number(&["xdim", "cellsize"])?, self.number(&["ydim", "cellsize"])?)
        else {
            return Ok(None);
        };
        let x = self
            .number(&["ulxmap", "xllcenter"])?
            .or(self.number(&["xllcorner"])?.map(|west| west + dx / 2.0));
        let last_y = self
            .number(&["yllcenter"])?
            .or(self.number(&["yllcorner"])?.map(|south| south + dy / 2.0));
        let y = self
            .number(&["ulymap"])?
            .unwrap_or(last_y.unwrap_or(dy / 2.0) + (rows - 1) as f64 * dy);
        Ok(Some(GeoTransform::north_up([x.unwrap_or(dx / 2.0), y], [dx, dy])))
    }

    /// `map info` is a projection, a pixel's corner counted from 1, its coordinates, the size of a
    /// cell, and then words and named values.
    fn envi_map(&self) -> Option<(GeoTransform, Crs)> {
        let parts = self.list("map info");
        let numbers: Option<Vec<f64>> =
            parts.get(1..7)?.iter().map(|part| part.parse().ok()).collect();
        let [column, row, x, y, dx, dy] = numbers?.try_into().ok()?;
        let named = |key: &str| {
            parts
                .iter()
                .filter_map(|part| part.split_once('='))
                .find(|pair| pair.0.trim().eq_ignore_ascii_case(key))
                .map(|pair| pair.1.trim())
        };
        let (sin, cos) = libm::sincos(
            named("rotation").and_then(|text| text.parse::<f64>().ok()).unwrap_or(0.0).to_radians(),
        );
        let corner = [x - (column - 1.0) * dx, y + (row - 1.0) * dy];
        let is_geographic = parts[0].to_lowercase().starts_with("geographic");
        let unit =
            named("units").and_then(if is_geographic { units::angle } else { units::length });
        let crs =
            Crs { unit: unit.or(is_geographic.then_some(1.0)), is_geographic, ..Crs::default() };
        Some((
            GeoTransform { corner, across: [dx * cos, dx * sin], down: [dy * sin, -dy * cos] },
            crs,
        ))
    }
}
