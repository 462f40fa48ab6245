//! What the ground of a map does not show of sites and roads: bridges, and whatever is under a pixel
//! wide.

use glam::{DVec2, Vec3};
use terrane_base::Result;
use terrane_world::structure::StructureId;
use terrane_world::world::World;

use super::settings::within_limits;
use super::{Map, MapSettings, props};
use crate::light::{decode, encode, linear};

/// In metres. With more than this to a pixel, or along a side, they are left out.
const COARSEST_PIXEL: f64 = 48.0;
const LONGEST_SIDE: f64 = 100_000.0;
/// In pixels: the least width of a road.
const THINNEST: f64 = 1.1;
const ROOFS: [u8; 3] = [0xa0, 0x5c, 0x44];

/// How much of each pixel is covered, so that lines which overlap are laid once.
pub(super) struct Mask(Vec<u8>);

impl Mask {
    pub fn new(map: &Map) -> Self {
        Self(vec![0; map.rgba.len() / 4])
    }

    /// Points are `[x, z]`, and `width` is in pixels.
    pub fn stroke(&mut self, map: &Map, ends: [[f64; 2]; 2], width: f64) {
        let ([from, to], size) =
            (ends.map(|end| DVec2::from(map.to_pixels(end))), map.size.map(f64::from));
        let [low, high] = [from.min(to) - 0.5 * width - 0.5, from.max(to) + 0.5 * width + 1.5]
            .map(|corner| corner.clamp(DVec2::ZERO, size.into()).as_uvec2());
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let (offset, span) = (DVec2::new(x.into(), y.into()) + 0.5 - from, to - from);
            let along = (offset.dot(span) / span.length_squared().max(1e-9)).clamp(0.0, 1.0);
            let cover = (0.5 * width + 0.5 - offset.distance(along * span)).min(1.0);
            let own = &mut self.0[(y * map.size[0] + x) as usize];
            *own = (*own).max((255.0 * cover) as u8);
        }
    }

    /// It is clear again afterwards.
    pub fn lay(&mut self, map: &mut Map, colour: Vec3, opacity: f32) {
        let pixels = map.rgba.as_chunks_mut().0.iter_mut().zip(&mut self.0);
        for (pixel, cover) in pixels.filter(|(pixel, cover)| **cover > 0 && pixel[3] > 0) {
            let share = opacity * f32::from(std::mem::take(cover)) / 255.0;
            *pixel = encode(decode(*pixel).lerp(colour, share));
        }
    }
}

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
