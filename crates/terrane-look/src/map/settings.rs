//! What a map shows, and which ground it reads.

use terrane_base::grid::{Area, MAX_COORDINATE};
use terrane_base::{Error, Result};
use terrane_world::world::World;

use super::props;
use crate::relief::{OPENNESS_RADII, SHADOW_REACH};

/// Along a side.
const MAX_PIXELS: u32 = 4096;
/// In metres: about what an `f64` resolves at the limit on coordinates.
const SMALLEST_PIXEL: f64 = 2e-6;

/// What colours the ground of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapColours {
    /// Its own materials, pictures and paint.
    #[default]
    Natural,
    /// One hue for each biome.
    Biomes,
}

/// The area and size of a [`Map`](super::Map), and what it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapSettings {
    /// The ground to draw. It may reach outside a bounded world.
    pub area: Area,
    /// Pixels along the area's longer side, from 1 to 4096. The other side is in proportion.
    pub pixels: u32,
    /// By default [`MapColours::Natural`].
    pub colours: MapColours,
    /// Whether to shade slopes and hollows, with the sun in the north-west. On by default.
    pub relief: bool,
    /// Whether to draw the sea, lakes and rivers. On by default.
    pub water: bool,
    /// Whether to draw props. On by default.
    ///
    /// Each is drawn if a pixel is at most 4 m, and no side is over 5 km. Otherwise trees are a
    /// stipple of the recipe's density, which shows no added or removed ones.
    pub props: bool,
    /// Whether to read the ground around the area too, so that maps of neighbouring areas at one
    /// scale join with no seam. On by default.
    ///
    /// Without it a map is quicker, and has the very pixels of the command's `map.png`.
    pub seamless: bool,
}

impl MapSettings {
    /// For `area`, with `pixels` along its longer side.
    pub fn new(area: Area, pixels: u32) -> Self {
        let colours = MapColours::Natural;
        Self { area, pixels, colours, relief: true, water: true, props: true, seamless: true }
    }

    /// The map's width and height in pixels, or why these settings are refused.
    pub fn size(&self) -> Result<[u32; 2]> {
        self.area.check()?;
        let (pixels, [width, depth]) = (self.pixels, self.area.size());
        if pixels == 0 {
            return Err(Error::argument(format!(
                "a map of 0 pixels is empty; use 1 to {MAX_PIXELS}"
            )));
        }
        if pixels > MAX_PIXELS {
            return Err(Error::limit(format!(
                "{pixels} pixels are past the limit of {MAX_PIXELS} along a map's side; draw it in tiles"
            )));
        }
        if width == 0.0 || depth == 0.0 {
            return Err(Error::argument("the map's area is empty; give two opposite corners"));
        }
        if self.pixel_size() < SMALLEST_PIXEL {
            return Err(Error::limit(format!(
                "a pixel of {:e} m is under the limit of {SMALLEST_PIXEL:e} m; draw a larger area",
                self.pixel_size()
            )));
        }
        Ok([width, depth].map(|side| ((side / self.pixel_size()).round() as u32).max(1)))
    }

    /// The ground that the map depends on. It needs drawing again only after an edit there.
    pub fn source_area(&self, world: &World) -> Area {
        // A coarse sample averages the edits around it, and its normal reads its neighbours.
        let ground = (SHADOW_REACH + 8) as f64 * self.stride(world) * world.spacing();
        let props = world.prop_kinds().iter().map(|kind| props::margin(kind, self));
        within_limits(self.area.grown(props.fold(ground, f64::max)))
    }

    /// In metres.
    pub(super) fn pixel_size(&self) -> f64 {
        self.area.size()[0].max(self.area.size()[1]) / f64::from(self.pixels)
    }

    /// Steps of the world's lattice between the map's samples.
    fn stride(&self, world: &World) -> f64 {
        (self.pixel_size().min(MAX_COORDINATE / 2.0) / world.spacing()).round().max(1.0)
    }

    /// The area and the step of the patch that the map is drawn from.
    pub(super) fn samples(&self, world: &World) -> (Area, f64) {
        let (stride, spacing) = (self.stride(world), world.spacing());
        let step = stride * spacing;
        if !self.seamless {
            return (self.area, step);
        }
        // Every map at this scale takes its samples from one lattice. Shadows come from the
        // north-west, so that side needs the wider apron.
        let anchor = world.bounds().map_or([0.0; 2], |bounds| bounds.min);
        let steps = |c: f64, axis: usize| (c - anchor[axis]) / step;
        let min = [0, 1].map(|i| {
            let first = steps(self.area.min[i], i).floor() - SHADOW_REACH as f64;
            anchor[i] + first.max(steps(-MAX_COORDINATE, i).ceil()) * step
        });
        let apron = OPENNESS_RADII[2] as f64 + 1.0;
        let max = [0, 1].map(|i| anchor[i] + (steps(self.area.max[i], i).ceil() + apron) * step);
        // A patch is rounded outwards to whole samples, and far from the origin these may be off.
        (within_limits(Area { min, max }.grown(-spacing / 4.0)), step)
    }
}

/// The part of `area` that is within the limit on coordinates.
pub(crate) fn within_limits(area: Area) -> Area {
    let clamp = |corner: [f64; 2]| corner.map(|c| c.clamp(-MAX_COORDINATE, MAX_COORDINATE));
    Area { min: clamp(area.min), max: clamp(area.max) }
}
