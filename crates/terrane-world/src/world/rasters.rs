//! What a world takes from its files.

use terrane_base::Result;
use terrane_base::grid::{Rect, check_position, triangle};
use terrane_raster::{RasterInfo, lay_over};
use terrane_recipe::Source;

use super::World;
use crate::edit::Reader;

impl World {
    /// Facts about its heightmap, if it has one.
    pub fn raster_info(&self) -> Option<RasterInfo> {
        self.field().rasters.info
    }

    /// The files that it was made from, each once. With them and [`World::recipe`], it can be made
    /// again anywhere: see [`OpenSettings::files`](crate::OpenSettings::files).
    pub fn sources(&self) -> &[Source] {
        &self.field().rasters.sources
    }

    /// Its recipe as text. A world that is read as in release 0.1 keeps the hash that it had then,
    /// so it is the other reading of the same files that is marked.
    pub(super) fn recipe_to_hash(&self) -> String {
        let mut recipe = self.recipe().clone();
        recipe.reader = self.field().rasters.differs_from_reader_1.then_some(2);
        recipe.to_toml().unwrap_or_default()
    }

    /// What was odd about its recipe and its files, to show to whoever chose them.
    pub fn warnings(&self) -> &[String] {
        &self.field().facts.warnings
    }

    /// What its files left open, such as a byte order or a unit: how each was taken, and the
    /// setting that changes it. Show these too, since a wrong one gives wrong ground.
    pub fn assumptions(&self) -> &[String] {
        &self.field().rasters.assumptions
    }

    /// Whether `[x, z]` is on a dark pixel of a walkable map or a no-go layer.
    pub fn is_no_go(&self, point: [f64; 2]) -> Result<bool> {
        check_position(&point)?;
        Ok(self.field().rasters.is_no_go(point.map(|c| c / self.spacing())))
    }

    /// The metres between the pixels of the finest picture that colours the ground, if any does.
    pub fn drape_resolution(&self) -> Option<f64> {
        let rates = self.field().rasters.drapes.iter().flat_map(|drape| drape.fit().rate);
        rates.reduce(f64::max).map(|rate| self.spacing() / rate)
    }

    /// The sRGB colour at `[x, z]`, averaged over about `blur` metres, where pictures hide the
    /// ground's own. Unlike the colours of meshes and patches, it can be finer than the spacing.
    pub fn drape_colour(&self, point: [f64; 2], blur: f64) -> Option<[u8; 3]> {
        let (point, blur) = (point.map(|c| c / self.spacing()), blur / self.spacing());
        let layers = self.field().rasters.drapes.iter().map(|drape| drape.at(point, blur));
        let ([red, green, blue, _], showing) = layers
            .fold(([0; 4], 1.0), |(under, showing), over| {
                (lay_over(under, over), showing * (1.0 - over[3]))
            });
        if showing >= 0.002 {
            return None;
        }
        let (cell, within) = self.extent().locate(point, 1.0).unwrap_or_default();
        if self.edits().offset_bounds(&Rect { min: cell, max: cell }.grown(1)).is_none() {
            return Some([red, green, blue]);
        }
        let marks =
            Reader::new(self.edits(), None).corners(cell).ok().filter(|marks| !marks[0].hole)?;
        let painted =
            marks.map(|mark| mark.colour(u32::from_le_bytes([red, green, blue, 0])).to_le_bytes());
        Some([0, 1, 2].map(|channel| {
            triangle::interpolate(painted.map(|colour| colour[channel].into()), within).round()
                as u8
        }))
    }
}
