//! The colour that pictures give the ground, finer than its samples.

use terrane_base::grid::{Rect, triangle};
use terrane_raster::lay_over;

use super::Sampler;
use crate::sparse::kinds::ground::Reader;

impl Sampler {
    /// See `World::drape_colour`.
    pub(crate) fn drape_colour(&self, point: [f64; 2], blur: f64) -> Option<[u8; 3]> {
        let (point, blur) = (point.map(|c| c / self.spacing()), blur / self.spacing());
        let layers = self.field.rasters.drapes.iter().map(|drape| drape.at(point, blur));
        let ([red, green, blue, _], showing) = layers
            .fold(([0; 4], 1.0), |(under, showing), over| {
                (lay_over(under, over), showing * (1.0 - over[3]))
            });
        if showing >= 0.002 {
            return None;
        }
        let (cell, within) = self.extent().locate(point, 1.0).unwrap_or_default();
        if self.tiles().offset_bounds(&Rect { min: cell, max: cell }.grown(1)).is_none() {
            return (!self.is_resurfaced(cell, &Default::default())).then_some([red, green, blue]);
        }
        let edits = Reader::new(&self.edits, None)
            .corners(cell)
            .ok()
            .filter(|edits| !edits[0].hole && !self.is_resurfaced(cell, edits))?;
        let painted =
            edits.map(|edit| edit.colour(u32::from_le_bytes([red, green, blue, 0])).to_le_bytes());
        Some([0, 1, 2].map(|channel| {
            triangle::interpolate(painted.map(|colour| colour[channel].into()), within).round()
                as u8
        }))
    }
}
