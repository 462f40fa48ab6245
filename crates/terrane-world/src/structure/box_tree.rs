//! A bounding volume hierarchy over a mesh's triangles, split at medians, for rays.

use glam::{DVec3, Vec3};

const LEAF_TRIANGLES: usize = 4;
/// In shares of a triangle's sides. A ray this near to an edge hits, so none slips between two.
const TOUCH: f64 = 1e-9;

/// Node `n` has the children `2n + 1` and `2n + 2`, each with half of its triangles.
pub(crate) struct BoxTree {
    boxes: Vec<[Vec3; 2]>,
    triangles: Vec<[Vec3; 3]>,
}

impl BoxTree {
    pub fn new(mut triangles: Vec<[Vec3; 3]>) -> Self {
        let (mut boxes, mut open) = (Vec::new(), vec![(0, &mut triangles[..])]);
        while let Some((node, own)) = open.pop() {
            let [min, max] = bounds(own.as_flattened().iter().copied());
            boxes.resize(boxes.len().max(node + 1), [Vec3::ZERO; 2]);
            boxes[node] = [min, max];
            if own.len() > LEAF_TRIANGLES {
                let (axis, half) = ((max - min).max_position(), own.len() / 2);
                let middle = |corners: &[Vec3; 3]| corners.iter().sum::<Vec3>()[axis];
                own.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
                let (first, second) = own.split_at_mut(half);
                open.extend([(2 * node + 1, first), (2 * node + 2, second)]);
            }
        }
        Self { boxes, triangles }
    }

    /// Whether a ray meets a box within `length` times `direction`.
    pub fn meets([min, max]: [Vec3; 2], origin: DVec3, direction: DVec3, length: f64) -> bool {
        let (min, max) = (min.as_dvec3() - 1e-6 - origin, max.as_dvec3() + 1e-6 - origin);
        let (a, b) = (min / direction, max / direction);
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(length)
    }

    /// The first triangle on either side that is within `length` times `direction`: that multiple, and
    /// a normal of any length.
    pub fn hit(&self, origin: DVec3, direction: DVec3, length: f64) -> Option<(f64, DVec3)> {
        let (mut nearest, mut open) = (None, vec![(0, &self.triangles[..])]);
        while let Some((node, own)) = open.pop() {
            let mut reach = nearest.map_or(length, |(distance, _)| distance);
            if !Self::meets(self.boxes[node], origin, direction, reach) {
                continue;
            }
            if own.len() > LEAF_TRIANGLES {
                let (first, second) = own.split_at(own.len() / 2);
                open.extend([(2 * node + 1, first), (2 * node + 2, second)]);
                continue;
            }
            for hit in own.iter().filter_map(|corners| hit_triangle(corners, origin, direction)) {
                if (0.0..=reach).contains(&hit.0) {
                    (nearest, reach) = (Some(hit), hit.0);
                }
            }
        }
        nearest
    }
}

pub(crate) fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

/// Möller and Trumbore, 1997.
fn hit_triangle(corners: &[Vec3; 3], origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let (normal, across) = ((b - a).cross(c - a), (origin - a).cross(direction));
    let facing = -direction.dot(normal);
    let (u, v) = ((c - a).dot(across) / facing, (a - b).dot(across) / facing);
    (u >= -TOUCH && v >= -TOUCH && u + v <= 1.0 + TOUCH)
        .then(|| ((origin - a).dot(normal) / facing, normal))
}
