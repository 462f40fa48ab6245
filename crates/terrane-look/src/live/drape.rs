//! The pictures that colour a world, as one. Far chunks have too few vertices for them.

use terrane_base::grid::Area;
use terrane_world::world::World;

/// In sRGB, with its top to the north. It is clear where no picture colours the world.
pub struct Drape {
    pub size: [usize; 2],
    pub rgba: Vec<[u8; 4]>,
    pub area: Area,
}

impl Drape {
    /// In texels: 85 MB with its mip levels.
    pub const MAX_SIDE: usize = 4096;

    /// Whether the world is bounded, and a picture colours it.
    pub fn exists(world: &World) -> bool {
        world.drape_resolution().is_some() && world.bounds().is_some()
    }

    /// `None` unless one [exists](Self::exists).
    pub fn of(world: &World) -> Option<Self> {
        let (resolution, bounds) = (world.drape_resolution()?, world.bounds()?);
        let longest = bounds.size()[0].max(bounds.size()[1]);
        let texel = resolution.max(longest / (Self::MAX_SIDE - 1) as f64);
        let cells = bounds.size().map(|side| (side / texel).round().max(1.0));
        let size = cells.map(|cells| cells as usize + 1);
        let step = [0, 1].map(|axis| bounds.size()[axis] / cells[axis]);
        let colour = |at: usize| {
            let place = [at % size[0], at / size[0]];
            let point = [0, 1].map(|axis| bounds.min[axis] + place[axis] as f64 * step[axis]);
            let colour = world.drape_colour(point, texel);
            colour.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255])
        };
        // The middles of the corner texels lie on the world's corners.
        let area = Area {
            min: [0, 1].map(|axis| bounds.min[axis] - step[axis] / 2.0),
            max: [0, 1].map(|axis| bounds.max[axis] + step[axis] / 2.0),
        };
        Some(Self { size, rgba: (0..size[0] * size[1]).map(colour).collect(), area })
    }
}
