//! Bounding boxes for culling. Each is its least corner and its greatest.

use glam::Vec3;
use terrane_world::mesh::VolumeMesh;

pub fn enclosing(points: impl Iterator<Item = [f32; 3]>) -> [[f32; 3]; 2] {
    let grow = |[min, max]: [Vec3; 2], own: Vec3| [min.min(own), max.max(own)];
    points.map(Vec3::from).fold([Vec3::MAX, Vec3::MIN], grow).map(Into::into)
}

/// It holds the piece at every morph factor.
pub fn volume_bounds(mesh: &VolumeMesh) -> [[f32; 3]; 2] {
    let targets = mesh.positions().iter().zip(mesh.parent_heights());
    enclosing(targets.flat_map(|(&[x, y, z], &parent)| [[x, y, z], [x, parent, z]]))
}
