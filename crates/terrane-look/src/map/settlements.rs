//! What the ground of a map does not show of sites and roads: bridges, and whatever is under a pixel
//! wide.

use glam::Vec3;
use terrane_base::Result;
use terrane_world::structure::StructureId;
use terrane_world::world::World;

use super::mask::Mask;
use super::settings::within_limits;
use super::{Map, MapSettings, props};
use crate::light::linear;

/// In metres. With more than this to a pixel, or along a side, they are left out.
const COARSEST_PIXEL: f64 = 48.0;
const LONGEST_SIDE: f64 = 100_000.0;
/// In pixels: the least width of a road.
const THINNEST: f64 = 1.1;
const ROOFS: [u8; 3] = [0xa0, 0x5c, 0x44];

/// `light` is what level ground gets.
pub fn draw(world: &World, settings: &MapSettings, light: Vec3, map: &mut Map) -> Result<()> {
    let (pixel, area) = (settings.pixel_size(), map.area);
    if world.recipe().sites.is_empty()
        || pixel > COARSEST_PIXEL
        || area.size().iter().any(|&side| side > LONGEST_SIDE)
    {
        return Ok(());
    }
    let (area, mut mask) = (within_limits(area.grown(2.0 * pixel)), Mask::new(map));
    let flat = |[x, _, z]: [f64; 3]| [x, z];
    for road in world.site_roads(area)? {
        let width = (road.width / pixel).max(THINNEST);
        let legs = road.points.windows(2).filter(|_| road.width < 2.0 * pixel);
        legs.for_each(|two| mask.stroke(map, [two[0], two[1]].map(flat), width));
        for bridge in &road.bridges {
            // An edit may have removed it.
            if world.structure(StructureId::of(bridge))?.is_some() {
                mask.stroke(map, bridge.ends.map(flat), width);
            }
        }
    }
    mask.lay(map, linear(world.field().road_colour().0) * light, 0.9);
    if settings.props && !props::draws_each(settings) {
        let is_built = |name: &str| {
            world.recipe().sites.iter().any(|own| own.name == name && !own.props.is_empty())
        };
        for site in world.sites(area, None)?.iter().filter(|site| is_built(&site.kind)) {
            mask.stroke(map, [site.on_map(); 2], 1.5 * site.radius / pixel);
        }
        mask.lay(map, linear(ROOFS) * light, 0.85);
    }
    Ok(())
}
