//! Reads a recipe's `[heightmap]`, as heights, as a picture or as a walkable map.

use terrane_base::grid::{MAX_COORDINATE, Rect};
use terrane_base::{Error, Result};
use terrane_recipe::{Heightmap, NoiseLayer, ReadAs, from_default};

use super::gaps::{self, Gaps, neighbours};
use super::mosaic::{self, Mosaic};
use super::{painted, terraces, voids};
use crate::decode::errors::unreadable;
use crate::decode::metadata::SCALE_FLAG;
use crate::decode::{Context, Values, bands};
use crate::sample::{
    Coverage, DefaultProps, Drape, Elevation, Fit, PaintedProps, RasterInfo, Rasters, Stencil,
};
use crate::{Pixels, Raster, Value, brightness, classify};

/// The mean rise over run that a file without units is scaled to: 14°, as in hill country.
const NATURAL_SLOPE: f64 = 0.25;
/// In metres.
const MAX_HEIGHT: f64 = 100_000.0;
/// In metres. It leaves room for a void that is scaled with the heights.
const MAX_SCALED_HEIGHT: f64 = 1e7;

/// Reads the heightmap into `rasters`, and returns the world's spacing, which is `spacing` if
/// given.
pub(super) fn read(
    context: &mut Context,
    settings: &Heightmap,
    spacing: Option<f64>,
    rasters: &mut Rasters,
) -> Result<f64> {
    let mosaic = mosaic::read(context, settings)?;
    let mut import = || {
        let (size, name) = (mosaic.raster.size, settings.name());
        let true_size = mosaic.placement.map(|placement| placement.cell_in_metres(size[1]));
        let pixel = settings
            .pixel_size
            .map(|side| [side; 2])
            .or(true_size)
            .unwrap_or([spacing.unwrap_or(1.0); 2]);
        let spacing = spacing.unwrap_or(pixel[0].min(pixel[1]).clamp(0.01, 10_000.0));
        let read_as = settings.read_as.unwrap_or_else(|| {
            if classify::is_heightmap(&mosaic.raster) { ReadAs::Heightmap } else { ReadAs::Picture }
        });
        if settings.read_as.is_none()
            && read_as == ReadAs::Picture
            && let Some((doubt, other)) = classify::other_reading(&mosaic.raster)
        {
            context.warn(
                name,
                format_args!("{doubt}; if so, use --as {other} (`as = \"{other}\"` in a recipe)"),
            );
        }
        // A walkable map's pixels are squares of ground. Any other's are samples.
        let steps = size.map(|side| side - usize::from(read_as != ReadAs::Walkable));
        let reach = [0, 1].map(|i| steps[i] as f64 * pixel[i]);
        if !(0..2).all(|i| settings.origin[i].abs() + reach[i] <= MAX_COORDINATE) {
            return Err(Error::limit(
                "it reaches past the limit of 1e10 m; use a smaller --spacing",
            ));
        }
        let min = settings.origin.map(|c| (c / spacing).round() as i64);
        let rect = Rect {
            min,
            max: [0, 1].map(|i| min[i] + ((reach[i] / spacing).round() as i64).max(1)),
        };
        let longest = reach[0].max(reach[1]).max(spacing);
        let blend = settings.endless.then(|| settings.blend.unwrap_or(longest / 3.0) / spacing);
        rasters.coverage = Some(Coverage { rect, blend });
        Ok((spacing, read_as, Extent { rect, pixel, longest }))
    };
    let (spacing, read_as, extent) =
        import().map_err(|error: Error| error.in_file(settings.name()))?;
    let [width, height] = mosaic.raster.size;
    let info = RasterInfo {
        width,
        height,
        min: 0.0,
        max: 0.0,
        nodata: 0,
        read_as,
        painted: false,
        height_range: None,
    };
    let mut import = Import { context, settings, extent, rasters, info };
    match read_as {
        ReadAs::Picture => import.picture(mosaic.raster),
        ReadAs::Walkable => import.walkable(mosaic.raster),
        _ => import.heights(mosaic).map_err(|error| error.in_file(settings.name()))?,
    }
    import.add_detail(spacing);
    import.rasters.info = Some(import.info);
    Ok(spacing)
}

/// Where the heightmap lies.
struct Extent {
    rect: Rect,
    /// Metres between its pixels, along x and z.
    pixel: [f64; 2],
    /// Its longer side, in metres.
    longest: f64,
}

struct Import<'a, 'b> {
    context: &'a mut Context<'b>,
    settings: &'a Heightmap,
    extent: Extent,
    rasters: &'a mut Rasters,
    info: RasterInfo,
}

impl Import<'_, '_> {
    fn heights(&mut self, mosaic: Mosaic) -> Result<()> {
        let Mosaic {
            raster, mut gaps, values: Values { mut metres, is_unit_known, white }, ..
        } = mosaic;
        self.mark_clear_pixels(&raster, &mut gaps);
        let mut raster = match self.info.read_as {
            ReadAs::Heightmap => bands::to_grey(raster, self.context, self.settings),
            encoding => {
                metres = Some([0.0, if encoding == ReadAs::TerrainRgb { 0.1 } else { 1.0 }]);
                decode_colours(&raster, encoding, &mut gaps)?
            }
        };
        let tenths = if self.info.read_as == ReadAs::TerrainRgb { 10.0 } else { 1.0 };
        if let Some(nodata) = self.settings.nodata {
            voids::add_named(&raster, &mut gaps, nodata, tenths);
        }
        self.info.nodata = gaps.count();
        let known = (0..raster.len()).find(|&at| !gaps.contains(at));
        let known = raster.pixels.get(known.ok_or_else(|| {
            unreadable("all of its pixels are missing data; use another file or `crop`, or check --raw-type and --nodata")
        })?);
        gaps.iter().for_each(|at| raster.pixels.set(at, known));
        let [mut low, mut high] = raster.range();
        (self.info.min, self.info.max) = (low / tenths, high / tenths);
        let range = self.settings.height_range;
        if let Some(white) = white.filter(|_| range.is_some() || high.max(-low) > MAX_HEIGHT) {
            (0..raster.len()).for_each(|at| raster.pixels.set(at, raster.pixels.get(at) / white));
            (low, high) = (low / white, high / white);
        }

        let is_float = matches!(raster.pixels, Pixels::F32(_) | Pixels::F64(_));
        let is_scaled = matches!(raster.pixels, Pixels::U8(_) | Pixels::U16(_))
            || is_float && low >= -2.0 && high <= 2.0;
        if metres.is_some() && range.is_some() && !is_scaled {
            let warning = "it has its own units, so the height range is not used";
            self.context
                .warn(self.settings.name(), format_args!("{warning}; {SCALE_FLAG} stretches it"));
        } else if range.is_some() {
            metres = None;
        } else if !is_scaled {
            metres = metres.or(Some([0.0, 1.0]));
        }
        if let (Some(metres), ReadAs::Heightmap) = (metres, self.info.read_as) {
            self.check_metres(&raster, metres, [low, high], is_unit_known)?;
        }
        let mut has_sea = false;
        if self.info.nodata > 0 {
            let sea = metres.and_then(|metres| sea_level(&raster, &gaps, metres, [low, high]));
            sea.inspect(|&level| gaps::flood_from_edges(&mut raster, &mut gaps, level));
            has_sea = sea.is_some();
            gaps::fill(&mut raster, &gaps);
        }
        self.rasters.default_props = DefaultProps::OnHeights;
        self.set_elevation(raster, metres, high - low);
        if let (true, Some([zero, step])) = (has_sea, metres) {
            let Heightmap { height_scale, height_offset, .. } = self.settings;
            self.rasters.sea =
                Some(((zero + step * low).max(0.0) * height_scale + height_offset) as f32);
        }
        Ok(())
    }

    fn mark_clear_pixels(&mut self, raster: &Raster, gaps: &mut Gaps) {
        if raster.has_alpha() && classify::is_cut_out(raster, 0.0) {
            let is_clear = |&at: &usize| raster.rgba(at)[3] == 0;
            // Some exporters leave an alpha that they do not use at 0.
            let is_unused = classify::is_clear(raster) && !classify::is_constant(raster, 0..3);
            if self.context.reader.allows(is_unused) {
                self.context.assume(
                    self.settings.name(),
                    "its alpha is 0 everywhere, and is taken as unused, not as missing data",
                );
            } else {
                (0..raster.len()).filter(is_clear).for_each(|at| gaps.insert(at));
            }
        }
    }

    /// Refuses heights that no ground has, and notes doubtful ones.
    fn check_metres(
        &mut self,
        raster: &Raster,
        [zero, step]: [f64; 2],
        [low, high]: [f64; 2],
        is_unit_known: bool,
    ) -> Result<()> {
        let is_ground = |stored: f64| (zero + step * stored).abs() <= MAX_SCALED_HEIGHT;
        if self.context.reader.allows(!(is_ground(low) && is_ground(high))) {
            return Err(unreadable(
                "its scale and offset give heights of over 10,000 km; correct them, or give --height-range",
            ));
        }
        if !is_unit_known && self.settings.height_scale == 1.0 {
            self.context.assume(
                self.settings.name(),
                format_args!("its heights are taken as metres; {SCALE_FLAG} changes that"),
            );
        }
        voids::warn_of_outliers(raster, [low, high], step, self.context, self.settings);
        Ok(())
    }

    /// Makes a raster the elevation. `spread` is from its least stored value to its greatest.
    fn set_elevation(&mut self, mut raster: Raster, metres: Option<[f64; 2]>, spread: f64) {
        let full_scale = raster.pixels.full_scale();
        let range = || {
            self.settings
                .height_range
                .unwrap_or_else(|| [0.0, natural_height(&raster, &self.extent, spread)])
        };
        self.info.height_range = metres.is_none().then(range);
        let [zero, step] = metres.unwrap_or_default();
        let ([black, white], mut white_is) =
            self.info.height_range.map_or(([zero, zero + step], 1.0), |range| (range, full_scale));
        if self.settings.smooth && spread >= 1.0 && !(full_scale == 1.0 && metres.is_none()) {
            let (smooth, gain) = terraces::smooth(&raster);
            (raster, white_is) = (smooth, white_is * gain);
        }
        let range = [black, white]
            .map(|height| height * self.settings.height_scale + self.settings.height_offset);
        let fit = Fit::corners(raster.size, &self.extent.rect);
        self.rasters.elevation = Some(Elevation::new(raster, fit, range, white_is));
    }

    fn picture(&mut self, picture: Raster) {
        let settings = &self.settings.picture;
        let painted = picture.has_alpha()
            && settings.painted.unwrap_or_else(|| classify::alpha_is_height(&picture));
        let (fit, marks) =
            (Fit::corners(picture.size, &self.extent.rect), painted::marks(&picture, settings));
        let drape = settings.drape.unwrap_or(!painted);
        self.info.painted = painted;
        if painted {
            let mut heights = picture.channel(picture.channels - 1);
            self.clear_missing_alpha(&mut heights);
            [self.info.min, self.info.max] = heights.range();
            self.rasters.drapes.extend(drape.then(|| Drape::opaque(picture.clone(), fit)));
            if settings.level_dots {
                painted::level_dots(&mut heights, picture, &marks);
            }
            let [low, high] = heights.range();
            self.set_elevation(heights, None, high - low);
        } else {
            [self.info.min, self.info.max] = picture.range();
            self.rasters.default_props = DefaultProps::OnPicture;
            self.set_elevation_from_brightness(&picture);
            self.rasters.drapes.extend(drape.then(|| Drape::new(picture, fit, None, 1.0)));
        }
        let wavelength = (self.extent.longest / 3.5).clamp(40.0, 480.0);
        let hills = from_default!(NoiseLayer {
            wavelength,
            amplitude: 0.085 * wavelength,
            octaves: 7,
            gain: 0.42
        });
        self.rasters.relief =
            settings.noise.clone().unwrap_or(if painted { Vec::new() } else { vec![hills] });
        let stencil = Stencil::new(marks, fit);
        self.rasters.painted_props.push(PaintedProps {
            stencil,
            kinds: settings.kinds.to_vec(),
            thinned: !painted,
        });
    }

    /// An alpha that no height could be is a mark for missing data, so it counts as clear.
    fn clear_missing_alpha(&mut self, alpha: &mut Raster) {
        if let Pixels::F32(_) | Pixels::F64(_) = alpha.pixels {
            for at in 0..alpha.len() {
                let is_missing = !(-MAX_HEIGHT..=MAX_HEIGHT).contains(&alpha.pixels.get(at));
                if self.context.reader.allows(is_missing) {
                    alpha.pixels.set(at, 0.0);
                }
            }
        }
    }

    /// Brush strokes and grain would make spikes, so the picture is first averaged in blocks.
    fn set_elevation_from_brightness(&mut self, picture: &Raster) {
        let Heightmap { picture: settings, height_range, height_scale, height_offset, .. } =
            self.settings;
        let range = height_range.unwrap_or([0.0, settings.brightness]);
        self.info.height_range = (range != [0.0; 2]).then_some(range);
        let range = range.map(|height| height * height_scale + height_offset);
        if range == [0.0; 2] {
            return;
        }
        let block = settings.brightness_blur as usize;
        let size = picture.size.map(|side| side.div_ceil(block));
        let mean = |at: usize| {
            let [columns, rows] = [(at % size[0], 0), (at / size[0], 1)]
                .map(|(index, axis)| index * block..((index + 1) * block).min(picture.size[axis]));
            let count = (columns.len() * rows.len()) as f64;
            let pixels = rows
                .flat_map(|y| columns.clone().map(move |x| picture.rgba(y * picture.size[0] + x)));
            let sum: f64 = pixels.map(|[r, g, b, _]| brightness([r, g, b].map(f64::from))).sum();
            u16::nearest(sum / count * 257.0)
        };
        let raster = Raster::grey(size, Pixels::U16((0..size[0] * size[1]).map(mean).collect()));
        let fit = Fit::corners(picture.size, &self.extent.rect).in_blocks(block);
        self.rasters.elevation = Some(Elevation::new(raster, fit, range, u16::MAX.into()));
    }

    fn walkable(&mut self, picture: Raster) {
        let fit = Fit::edges(
            picture.size,
            self.extent.rect.min.map(|c| c as f64),
            self.extent.rect.max.map(|c| c as f64),
        );
        [self.info.min, self.info.max] = picture.range();
        let blocked = super::layer::dark_pixels(&picture);
        let shades = blocked.iter().map(|&blocked| if blocked > 0 { 0x38 } else { 0xC4 });
        self.rasters
            .drapes
            .push(Drape::opaque(Raster::grey(picture.size, Pixels::U8(shades.collect())), fit));
        self.rasters.no_go.push(Stencil::new(blocked, fit));
    }

    /// Noise from the size of two pixels down to that of two samples.
    fn add_detail(&mut self, spacing: f64) {
        if self.settings.detail > 0.0 {
            let wavelength = 2.0 * self.extent.pixel[0].max(self.extent.pixel[1]);
            let octaves = (1.0 + libm::log2(wavelength / (2.0 * spacing))).clamp(1.0, 12.0) as u32;
            let amplitude = self.settings.detail;
            self.rasters.relief.push(from_default!(NoiseLayer {
                wavelength,
                amplitude,
                octaves,
                lacunarity: 2.03
            }));
        }
    }
}

/// Terrain-RGB in tenths of a metre, or Terrarium in metres. Black is missing data in both.
fn decode_colours(picture: &Raster, encoding: ReadAs, gaps: &mut Gaps) -> Result<Raster> {
    if picture.channels < 3 {
        return Err(unreadable(format!(
            "it is grey, so it cannot be {encoding}; use --as heightmap"
        )));
    }
    let height = |at: usize| {
        let [red, green, blue, _] = picture.rgba(at);
        let code = u32::from_be_bytes([0, red, green, blue]) as f32;
        if code == 0.0 {
            gaps.insert(at);
        }
        if encoding == ReadAs::TerrainRgb { code - 100_000.0 } else { code / 256.0 - 32_768.0 }
    };
    Ok(Raster::grey(picture.size, Pixels::F32((0..picture.len()).map(height).collect())))
}

/// The stored value of the sea, if the gaps are mostly bordered by a shore.
fn sea_level(
    raster: &Raster,
    gaps: &Gaps,
    [zero, step]: [f64; 2],
    [low, high]: [f64; 2],
) -> Option<f64> {
    let metres = |stored: f64| zero + stored * step;
    let rim =
        gaps.iter().flat_map(|at| neighbours(at, raster.size)).filter(|&at| !gaps.contains(at));
    let shore = (0.1 * metres(high)).max(5.0);
    let balance: i64 =
        rim.map(|at| if metres(raster.pixels.get(at)).abs() <= shore { 1 } else { -1 }).sum();
    (balance > 0 && metres(low) <= 10.0).then(|| (-zero / step).max(low).min(high))
}

/// The height of full scale that gives natural slopes, to two digits.
fn natural_height(raster: &Raster, extent: &Extent, spread: f64) -> f64 {
    let ([width, height], full_scale) = (raster.size, raster.pixels.full_scale());
    let (mut sum, mut count) = (0.0, 0.0);
    for y in (0..height).step_by(height.div_ceil(300)) {
        for x in (0..width).step_by(width.div_ceil(300)) {
            let [own, east, south] =
                [(x, y), ((x + 1).min(width - 1), y), (x, (y + 1).min(height - 1))]
                    .map(|(x, y)| raster.pixels.get(y * width + x));
            sum += libm::hypot((east - own) / extent.pixel[0], (south - own) / extent.pixel[1]);
            count += 1.0;
        }
    }
    // A few hills on a wide plain have a low mean slope, and must not become needles for it.
    let tallest = if spread > 0.0 {
        extent.longest / 8.0 * full_scale / spread
    } else {
        extent.longest / 8.0
    };
    // Nor must each step of an 8-bit file become a wall.
    let steepest = if full_scale > 1.0 { 0.5 * extent.pixel[0] * full_scale } else { MAX_HEIGHT };
    let height =
        (NATURAL_SLOPE * full_scale * count / sum).min(tallest).min(steepest).min(MAX_HEIGHT);
    format!("{height:.1e}").parse().unwrap_or(height)
}
