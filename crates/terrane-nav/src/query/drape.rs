//! Polygons laid on the ground, to be drawn. As built they are flat only as seen from above.

use glam::{DVec3, Vec3Swizzles};
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_world::world::World;

/// Clips polygons to `area`, and cuts them until each is within `tolerance` metres of the ground.
pub(crate) fn drape(
    world: &World,
    polygons: Vec<Vec<[f64; 3]>>,
    area: Area,
    tolerance: f64,
) -> Result<Vec<Vec<[f64; 3]>>> {
    let mut laid = Vec::new();
    for corners in polygons {
        let mut piece = Vec::from_iter(corners.into_iter().map(DVec3::from));
        for (axis, line, kept) in
            [(0, area.min[0], 1), (0, area.max[0], 0), (2, area.min[1], 1), (2, area.max[1], 0)]
        {
            piece = std::mem::take(&mut cut(world, &piece, axis, line)?[kept]);
        }
        let mut pieces = vec![piece];
        while let Some(piece) = pieces.pop() {
            match line_to_cut(world, &piece, tolerance)? {
                Some((axis, line)) => pieces.extend(cut(world, &piece, axis, line)?),
                None if piece.is_empty() => {}
                None => laid.push(piece.iter().map(DVec3::to_array).collect()),
            }
        }
    }
    Ok(laid)
}

/// Across its longer side, if it strays from the ground. It is a line of the lattice, so that
/// neighbours are cut alike.
fn line_to_cut(world: &World, corners: &[DVec3], tolerance: f64) -> Result<Option<(usize, f64)>> {
    let (min, max) = corners
        .iter()
        .fold((DVec3::MAX, DVec3::MIN), |(min, max), &corner| (min.min(corner), max.max(corner)));
    let (axis, spacing) = (if max.x - min.x >= max.z - min.z { 0 } else { 2 }, world.spacing());
    let (width, middle) =
        (max[axis] - min[axis], corners.iter().sum::<DVec3>() / corners.len() as f64);
    // A few probes say little of a wide piece, unless it is much flatter than it need be.
    let tolerance = tolerance * (8.0 * spacing / width).min(1.0);
    for (at, &corner) in corners.iter().enumerate().filter(|_| width > 1.5 * spacing) {
        for probe in [
            corner.midpoint(corners[(at + 1) % corners.len()]),
            corner.midpoint(corners[0]),
            corner.lerp(middle, 0.7),
        ] {
            if (world.sampler().height_even_in_holes(probe.xz().into())? - probe.y).abs()
                > tolerance
            {
                return Ok(Some((
                    axis,
                    ((min[axis] + max[axis]) / 2.0 / spacing).round() * spacing,
                )));
            }
        }
    }
    Ok(None)
}

/// The parts before and after a line. One that has no area is empty.
fn cut(world: &World, corners: &[DVec3], axis: usize, line: f64) -> Result<[Vec<DVec3>; 2]> {
    let beyond = |corner: &DVec3| {
        Some(corner[axis] - line).filter(|away| away.abs() > 1e-3 * world.spacing()).unwrap_or(0.0)
    };
    let mut parts = [Vec::new(), Vec::new()];
    for (at, &from) in corners.iter().enumerate() {
        let to = corners[(at + 1) % corners.len()];
        let [before, after] = [from, to].each_ref().map(beyond);
        parts[0].extend((before <= 0.0).then_some(from));
        parts[1].extend((before >= 0.0).then_some(from));
        if before * after < 0.0 {
            let mut crossing = from.lerp(to, before / (before - after));
            crossing.y = world.sampler().height_even_in_holes(crossing.xz().into())?;
            parts.iter_mut().for_each(|part| part.push(crossing));
        }
    }
    Ok(parts.map(
        |part| if part.iter().all(|corner| beyond(corner) == 0.0) { Vec::new() } else { part },
    ))
}
