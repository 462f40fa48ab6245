//! The structures that edits placed, as they look from above.

use glam::{DVec2, DVec3, Vec3};
use terrane_base::Result;
use terrane_world::world::World;

use super::settings::within_limits;
use super::{Map, MapSettings};
use crate::light::{daylight, encode};
use crate::structures::triangles;

/// In metres. With more than this to a pixel they are left out.
const COARSEST_PIXEL: f64 = 16.0;

/// A pixel shows the highest triangle over its middle, unless that is under the ground.
pub fn draw(world: &World, settings: &MapSettings, sun: Vec3, map: &mut Map) -> Result<()> {
    if settings.pixel_size() > COARSEST_PIXEL {
        return Ok(());
    }
    let structures = world.placed_structures(&within_limits(map.area));
    if structures.is_empty() {
        return Ok(());
    }
    let (size, width) = (DVec2::from(map.size.map(f64::from)), map.size[0] as usize);
    // A height and a colour for each pixel. One that no triangle covers is clear.
    let mut tops = vec![(f32::MIN, [0; 4]); map.rgba.len() / 4];
    for (corners, colour) in structures.iter().flat_map(|own| triangles(own, DVec3::ZERO)) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
        let upper = (normal * normal.y.signum()).as_vec3();
        let lit = encode(colour * daylight(upper, sun, 1.0, 1.0));
        let [a, b, c] = corners.map(|own| DVec2::from(map.to_pixels([own.x, own.z])) - 0.5);
        let [low, high] = [a.min(b).min(c).ceil(), a.max(b).max(c).floor() + 1.0]
            .map(|corner| corner.clamp(DVec2::ZERO, size).as_uvec2());
        let area = (b - a).perp_dot(c - a);
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let at = DVec2::new(x.into(), y.into());
            let weights = [[b, c], [c, a], [a, b]].map(|[p, q]| (p - at).perp_dot(q - at) / area);
            let height = DVec3::from(weights).dot(corners.map(|own| own.y).into()) as f32;
            let top = &mut tops[y as usize * width + x as usize];
            if area.abs() > 1e-9 && weights.iter().all(|&own| own >= -1e-9) && height > top.0 {
                *top = (height, lit);
            }
        }
    }
    for (pixel, (height, colour)) in tops.into_iter().enumerate().filter(|own| own.1.1[3] > 0) {
        let [x, y] = [pixel % width, pixel / width].map(|place| place as u32);
        let ground = world.height(map.to_world([x, y].map(|place| f64::from(place) + 0.5)))?;
        let under = map.pixel_mut(x, y);
        if under[3] > 0 && ground.is_none_or(|ground| f64::from(height) > ground - 0.01) {
            *under = colour;
        }
    }
    Ok(())
}
