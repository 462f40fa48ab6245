//! The heights under a straight walk, from the world's own triangles.

use glam::{DVec2, DVec3, Vec3Swizzles};
use terrane_base::Result;
use terrane_base::grid::{Area, voxel_size};
use terrane_base::jobs::finish;
use terrane_world::world::World;

use crate::floors::Volumes;

/// In metres: the length for which structures are listed at a time, and the longest stride among them.
const STRETCH: f64 = 64.0;
const STRIDE: f64 = 0.1;

/// From `from` to `to`, both included, at most half a spacing apart. The line must cross no wall. `tall` is
/// the walker's height.
pub(crate) fn tread(world: &World, from: DVec3, to: DVec2, tall: f64) -> Result<Vec<DVec3>> {
    let (mut points, mut is_on_ground) = (vec![from], false);
    let stretches = (from.xz().distance(to) / STRETCH).ceil().max(1.0);
    for stretch in 0..stretches as usize {
        let [start, end] =
            [stretch, stretch + 1].map(|own| from.xz().lerp(to, own as f64 / stretches));
        let mut near = world
            .structure_index()
            .within(world.prop_index(), &Area::new(start.into(), end.into()))?;
        near.retain(|own| own.walkable);
        let has_volumes =
            !finish(Volumes::around(world, Area::new(start.into(), end.into())))?.is_empty();
        // Under a walker whose feet were last at a height.
        let ground = |point: DVec2, feet: f64| {
            let floor =
                has_volumes.then(|| world.floor(point.extend(feet + 0.6 * tall).xzy().into()));
            floor
                .transpose()?
                .flatten()
                .map_or_else(|| world.sampler().height_even_in_holes(point.into()), Ok)
        };
        is_on_ground |= stretch == 0 && (ground(start, from.y)? - from.y).abs() < 1e-3;
        let cell = if has_volumes { voxel_size(world.spacing()) } else { world.spacing() };
        let stride = (cell / 2.0).min(if near.is_empty() { f64::MAX } else { STRIDE });
        let strides = (start.distance(end) / stride).ceil().max(1.0);
        for point in (1..=strides as usize).map(|own| start.lerp(end, own as f64 / strides)) {
            let before = points[points.len() - 1].y;
            let under = ground(point, before)?;
            // Nothing is between a step over the feet and the head.
            let (top, depth) = (point.extend(before + 0.6 * tall).xzy(), 1.2 * tall);
            let over = near.iter().filter(|own| own.area().contains(point.into()));
            let floor = over
                .filter_map(|own| Some(top.y - own.hit(top, DVec3::NEG_Y, depth)?.0))
                .reduce(f64::max);
            let is_in_reach =
                is_on_ground || near.is_empty() || (top.y - depth..=top.y).contains(&under);
            let is_solid = || floor.is_none() || matches!(world.height(point.into()), Ok(Some(_)));
            is_on_ground = is_in_reach && floor.is_none_or(|floor| under >= floor) && is_solid();
            // It strides over a crack.
            points.push(
                point.extend(if is_on_ground { under } else { floor.unwrap_or(before) }).xzy(),
            );
        }
    }
    Ok(points)
}
