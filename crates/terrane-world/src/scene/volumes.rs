//! Volumes as glTF surfaces.

use glam::Vec3;
use terrane_base::colour::LIGHT;
use terrane_base::glb::Surface;
use terrane_base::grid::{voxel_shift, voxel_size};

use crate::mesh::VolumeMesh;
use crate::stream::ShownChunk;

/// The share of its colour that a wall keeps with no daylight, since a viewer may have no lamp.
const GLOOM: f32 = 0.06;

/// The share of its colour that a vertex with this daylight keeps.
pub fn lit_share(daylight: u8) -> f32 {
    let daylight = f32::from(daylight) / 255.0;
    GLOOM + (1.0 - GLOOM) * daylight * daylight
}

/// The volumes of a chunk, in as few surfaces as indices of 16 bits allow, with the darkness in their colours.
/// `origin` is the sample at the file's origin. Positions have the bits that the chunks' own have.
pub(super) fn bake_volumes(chunk: &ShownChunk, origin: [i64; 2], spacing: f64) -> Vec<Surface> {
    let mut surfaces = Vec::<Surface>::new();
    for mesh in &chunk.volumes {
        let is_full =
            |own: &Surface| own.positions.len() + mesh.positions().len() >= u16::MAX.into();
        let mut surface = surfaces.pop_if(|own| !is_full(own)).unwrap_or_default();
        append(chunk, mesh, (origin, spacing), &mut surface);
        surfaces.push(surface);
    }
    surfaces
}

fn append(
    chunk: &ShownChunk,
    mesh: &VolumeMesh,
    (origin, spacing): ([i64; 2], f64),
    out: &mut Surface,
) {
    let first = out.positions.len() as u16;
    out.indices.extend(mesh.triangles().as_flattened().iter().map(|at| first + at));
    let corner = [0, 1]
        .map(|i| ((chunk.mesh.key().rect().min[i] - origin[i]) << voxel_shift(spacing)) as f64);
    for (at, place) in mesh.places().iter().enumerate() {
        let [x, z] =
            [0, 1].map(|i| ((corner[i] + f64::from(place[i])) * voxel_size(spacing)) as f32);
        let share = chunk.mesh.morph_over(mesh.positions()[at], chunk.morph);
        let normal = Vec3::from(mesh.normals()[at]).lerp(mesh.parent_normals()[at].into(), share);
        let [own, parent] = [mesh.colours(), mesh.parent_colours()]
            .map(|all| Vec3::from([0, 1, 2].map(|i| LIGHT[usize::from(all[at][i])])));
        let colour = own.lerp(parent, share) * lit_share(mesh.daylight()[at]);
        out.positions.push([x, mesh.positions()[at][1], z]);
        out.normals.push(normal.normalize_or(Vec3::Y).into());
        out.colours.push(colour.extend(1.0).to_array().map(|part| (part * 65_535.0 + 0.5) as u16));
    }
}
