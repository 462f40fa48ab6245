//! Shaded relief from above, north up.

#![warn(missing_docs)]

mod caves;
mod mask;
mod props;
mod settings;
mod settlements;
mod structures;

use std::f32::consts::{SQRT_2, TAU};
use std::fmt;

use glam::{Vec3, vec3};
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_world::ground::Patch;
use terrane_world::world::World;

use self::props::Stipple;
use crate::bilinear::Bilinear;
use crate::light::{daylight, encode, linear, under_water};
use crate::relief;

#[cfg(feature = "tools")]
pub(crate) use self::settings::within_limits;
pub use self::settings::{MapColours, MapSettings};

/// The tangent of the sun's elevation: about 31°.
const SUN_RISE: f32 = 0.6;

/// A picture of the ground from above, with north at the top.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// The ground between its outer edges.
    pub area: Area,
    /// Its width and height, in pixels.
    pub size: [u32; 2],
    /// Four bytes for each pixel, sRGB and alpha, row by row from the north-west corner. Pixels
    /// outside a bounded world are clear, and the rest opaque. Holes are black.
    pub rgba: Vec<u8>,
}

impl Map {
    /// Draws the world with its edits, loaded or not, on its workers and the calling thread.
    ///
    /// It blocks for longer than a frame has, so a game calls it from another thread.
    pub fn draw(world: &World, settings: MapSettings) -> Result<Self> {
        let (area, size) = (settings.area, settings.size()?);
        let mut map = Self { area, size, rgba: vec![0; 4 * size[0] as usize * size[1] as usize] };
        let ground = world.bounds().map_or(Some(area), |bounds| bounds.overlap(&area));
        let Some(ground) = ground.filter(|ground| ground.size().iter().all(|&side| side > 0.0))
        else {
            return Ok(map);
        };
        let shader = Shader::new(world, &settings)?;
        let mut rgba = std::mem::take(&mut map.rgba);
        let rows = rgba.as_chunks_mut().0.chunks_mut(size[0] as usize);
        world.runtime().for_each(rows.enumerate(), |(row, line)| {
            for (column, pixel) in line.iter_mut().enumerate() {
                let point = map.to_world([column as f64 + 0.5, row as f64 + 0.5]);
                if ground.contains(point) {
                    *pixel = encode(shader.shade(point, [column, row]));
                }
            }
        });
        map.rgba = rgba;
        if settings.colours == MapColours::Natural {
            settlements::draw(world, &settings, daylight(Vec3::Y, shader.sun, 1.0, 1.0), &mut map)?;
        }
        if settings.props && props::draws_each(&settings) {
            props::draw_each(world, &settings, shader.sun, &mut map)?;
        }
        if settings.colours == MapColours::Natural {
            structures::draw(world, &settings, shader.sun, &mut map)?;
            caves::draw(world, &settings, &mut map);
        }
        Ok(map)
    }

    /// From the world's `[x, z]` to pixels right of and below the map's top left corner.
    pub fn to_pixels(&self, point: [f64; 2]) -> [f64; 2] {
        let Self { area, size, .. } = self;
        [0, 1].map(|i| (point[i] - area.min[i]) / area.size()[i] * f64::from(size[i]))
    }

    /// The reverse of [`Map::to_pixels`]. The middle of the first pixel is `[0.5, 0.5]`.
    pub fn to_world(&self, pixels: [f64; 2]) -> [f64; 2] {
        let Self { area, size, .. } = self;
        [0, 1].map(|i| area.min[i] + pixels[i] / f64::from(size[i]) * area.size()[i])
    }

    pub(crate) fn pixel_mut(&mut self, x: u32, y: u32) -> &mut [u8; 4] {
        &mut self.rgba.as_chunks_mut().0[(y * self.size[0] + x) as usize]
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { area, size, .. } = self;
        out.debug_struct("Map").field("area", area).field("size", size).finish_non_exhaustive()
    }
}

/// Colours the ground and water of one map.
struct Shader<'a> {
    world: &'a World,
    settings: &'a MapSettings,
    /// A unit vector towards the sun.
    sun: Vec3,
    patch: Patch,
    /// For each sample of `patch`, the shares of the sun and of the sky that it sees.
    relief: Option<[Vec<f32>; 2]>,
    stipple: Option<Stipple>,
}

impl<'a> Shader<'a> {
    fn new(world: &'a World, settings: &'a MapSettings) -> Result<Self> {
        let (area, step) = settings.samples(world);
        let patch = world.patch(area, step)?;
        let relief = settings.relief.then(|| {
            [relief::sunlit(&patch, SUN_RISE, settings.seamless), relief::openness(&patch)]
        });
        let has_stipple = settings.props && !props::draws_each(settings);
        let stipple = has_stipple.then(|| Stipple::new(world, settings, &patch)).transpose()?;
        let sun = vec3(-1.0, SUN_RISE * SQRT_2, -1.0).normalize();
        Ok(Self { world, settings, sun, patch, relief, stipple })
    }

    /// The linear light of `pixel`, whose middle is at `point`.
    fn shade(&self, point: [f64; 2], pixel: [usize; 2]) -> Vec3 {
        let &Self { world, settings, sun, ref patch, .. } = self;
        let here = Bilinear::at(patch, point);
        let mut colour = match settings.colours {
            MapColours::Biomes => here.blend(|at| distinct_colour(patch.biomes[at].into())),
            MapColours::Natural => world
                .drape_colour(point, settings.pixel_size())
                .map_or_else(|| here.colour(patch), linear),
        };
        if let Some(stipple) = &self.stipple {
            colour = stipple.over(colour, &here, pixel);
        }
        let level_light = daylight(Vec3::Y, sun, 1.0, 1.0);
        match (here.water(patch).filter(|_| settings.water), &self.relief) {
            (Some((_, depth)), _) => {
                under_water(colour, linear(world.water_colour().0), depth + 0.5) * level_light
            }
            (None, Some([sunlit, openness])) => {
                // Shadows are kept faint, so that what lies in them can be read.
                let sunlit = 0.45 + 0.55 * here.blend(|at| sunlit[at]);
                colour * daylight(here.normal(patch), sun, sunlit, here.blend(|at| openness[at]))
            }
            (None, None) => colour * level_light,
        }
    }
}

/// Hues a golden angle apart, so that any number of them stay easy to tell from their neighbours.
pub(crate) fn distinct_colour(number: usize) -> Vec3 {
    let hue = number as f32 * 2.399_963 + 2.0;
    let channel = |third: f32| (165.0 + 70.0 * (hue - third * TAU / 3.0).cos()) as u8;
    linear([channel(0.0), channel(1.0), channel(2.0)])
}
