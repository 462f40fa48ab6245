//! The mouths of natural caves, which the heights of a map do not show.

use terrane_base::grid::Rect;
use terrane_world::world::World;

use super::mask::Mask;
use super::settings::within_limits;
use super::{Map, MapSettings};
use crate::light::linear;

/// In metres. With more than this to a pixel, or along a side, they are left out.
const COARSEST_PIXEL: f64 = 4.0;
const LONGEST_SIDE: f64 = 8192.0;
/// In metres, and in pixels if that is more.
const WIDTH: f64 = 5.0;

/// Each is a dark spot in a pale ring, which tells it from a tree.
pub fn draw(world: &World, settings: &MapSettings, map: &mut Map) {
    let pixel = settings.pixel_size();
    if !world.field().has_caves()
        || pixel > COARSEST_PIXEL
        || map.area.size().iter().any(|&side| side > LONGEST_SIDE)
    {
        return;
    }
    // A mouth lies just outside its cave.
    let area = within_limits(map.area.grown(WIDTH * (4.0 + pixel)));
    let caves = world.field().caves_touching(&area, &Rect::covering(&area, world.spacing()));
    let (mut mask, width) = (Mask::new(map), (WIDTH / pixel).max(WIDTH));
    for (colour, width) in [([0xc8, 0xc0, 0xb0], 1.5 * width), ([0x14, 0x10, 0x0e], width)] {
        for [x, _, z] in caves.iter().map(|own| own.mouth) {
            mask.stroke(map, [[x, z]; 2], width);
        }
        mask.lay(map, linear(colour), 1.0);
    }
}
