//! Polygons laid on the ground, to be drawn. As built they are flat only as seen from above.

use glam::{DVec2, DVec3, Vec3Swizzles};
use terrane_base::Result;
use terrane_base::grid::Area;

/// The height of a polygon's floor or ground at a point.
pub(crate) type Heights<'a> = &'a dyn Fn(DVec2) -> Result<f64>;

/// Clips a polygon to `area`, and cuts it until each piece is within `tolerance` metres of its floor.
pub(crate) fn drape(
    corners: Vec<[f64; 3]>,
    heights: Heights,
    area: Area,
    [tolerance, spacing]: [f64; 2],
    laid: &mut Vec<Vec<[f64; 3]>>,
) -> Result<()> {
    let mut piece = Vec::from_iter(corners.into_iter().map(DVec3::from));
    for (axis, line, kept) in
        [(0, area.min[0], 1), (0, area.max[0], 0), (2, area.min[1], 1), (2, area.max[1], 0)]
    {
        piece = std::mem::take(&mut cut(heights, spacing, &piece, axis, line)?[kept]);
    }
    let mut pieces = vec![piece];
    while let Some(piece) = pieces.pop() {
        match line_to_cut(heights, spacing, &piece, tolerance)? {
            Some((axis, line)) => pieces.extend(cut(heights, spacing, &piece, axis, line)?),
            None if piece.is_empty() => {}
            None => laid.push(piece.iter().map(DVec3::to_array).collect()),
        }
    }
    Ok(())
}

/// Across its longer side, if it strays from the ground. It is a line of the lattice, so that
/// neighbours are cut alike.
fn line_to_cut(
    heights: Heights,
    spacing: f64,
    corners: &[DVec3],
    tolerance: f64,
) -> Result<Option<(usize, f64)>> {
    let (min, max) = corners
        .iter()
        .fold((DVec3::MAX, DVec3::MIN), |(min, max), &corner| (min.min(corner), max.max(corner)));
    let axis = if max.x - min.x >= max.z - min.z { 0 } else { 2 };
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
            if (heights(probe.xz())? - probe.y).abs() > tolerance {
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
fn cut(
    heights: Heights,
    spacing: f64,
    corners: &[DVec3],
    axis: usize,
    line: f64,
) -> Result<[Vec<DVec3>; 2]> {
    let beyond = |corner: &DVec3| {
        Some(corner[axis] - line).filter(|away| away.abs() > 1e-3 * spacing).unwrap_or(0.0)
    };
    let mut parts = [Vec::new(), Vec::new()];
    for (at, &from) in corners.iter().enumerate() {
        let to = corners[(at + 1) % corners.len()];
        let [before, after] = [from, to].each_ref().map(beyond);
        parts[0].extend((before <= 0.0).then_some(from));
        parts[1].extend((before >= 0.0).then_some(from));
        if before * after < 0.0 {
            let mut crossing = from.lerp(to, before / (before - after));
            crossing.y = heights(crossing.xz())?;
            parts.iter_mut().for_each(|part| part.push(crossing));
        }
    }
    Ok(parts.map(
        |part| if part.iter().all(|corner| beyond(corner) == 0.0) { Vec::new() } else { part },
    ))
}
