//! Cuts a face of a mesh into triangles.

use glam::{DVec2, DVec3, Vec3};

/// The numbers of each triangle's corners, which run the same way round as the face's.
pub(super) fn triangulate(face: &[[f32; 3]]) -> Vec<[usize; 3]> {
    let count = face.len();
    let fan = || (2..count).map(|at| [0, at - 1, at]).collect();
    if count <= 3 {
        return fan();
    }
    let point =
        |at: usize| Vec3::from(face[at % count]).as_dvec3() - Vec3::from(face[0]).as_dvec3();
    let normal: DVec3 = (0..count).map(|at| point(at).cross(point(at + 1))).sum();
    let Some(normal) = normal.try_normalize() else { return fan() };
    // Dropping an axis is exact, so corners that are in line stay so. The face is then counter-clockwise.
    let axis = normal.abs().max_position();
    let (across, up, sign) = ((axis + 1) % 3, (axis + 2) % 3, normal[axis].signum());
    let flat = |at: usize| DVec2::new(sign * point(at)[across], point(at)[up]);
    let area = |[a, b, c]: [usize; 3]| (flat(b) - flat(a)).perp_dot(flat(c) - flat(a));
    if (0..count).all(|at| area([at, at + 1, at + 2]) > 0.0) {
        return fan();
    }
    let mut corners = Vec::<usize>::new();
    earcut::Earcut::new().earcut((0..count).map(|at| flat(at).to_array()), &[], &mut corners);
    let turned =
        |&[a, b, c]: &[usize; 3]| if area([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] };
    corners.as_chunks().0.iter().map(turned).collect()
}
