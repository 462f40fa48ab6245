//! Turns and mirrors a raster.

use crate::Raster;

/// Undoes an orientation, numbered from 1 to 8 as in EXIF.
pub(crate) fn upright(raster: Raster, orientation: u16) -> Raster {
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
