//! Tunnels, arches and caves as triangles for a view, and the light inside them.

use glam::{DVec3, Vec2, Vec3, vec3};
use terrane_world::mesh::VolumeMesh;
use terrane_world::stream::ShownChunk;

use super::noise::fractal_noise;
use super::rasteriser::Model;
use crate::light::{decode, smooth_step};

/// What is left of the light where no daylight reaches.
const GLOOM: Vec3 = vec3(0.020, 0.022, 0.028);
/// Of the lamp that a camera under the ground carries.
const LAMPLIGHT: Vec3 = vec3(2.6, 2.2, 1.7);
/// In metres: where that has halved.
const LAMP_REACH: f32 = 8.0;

/// One piece of a volume.
pub struct Wall {
    /// A place in the list of chunks.
    pub chunk: usize,
    mesh: VolumeMesh,
    /// In metres from the camera.
    positions: Vec<Vec3>,
}

/// What a wall is like at one point.
#[derive(Clone, Copy)]
pub struct WallPoint {
    pub normal: Vec3,
    /// Linear.
    pub colour: Vec3,
    /// How much of it is the open ground, from 0 to 1.
    pub ground_share: f32,
    /// From 0 to 1.
    pub daylight: f32,
}

/// Those of the chunk that is at `number` in the list.
pub fn models(number: usize, chunk: &ShownChunk, eye: DVec3) -> Vec<(Model, Wall)> {
    let each = chunk.volumes.iter().map(|mesh| {
        let corner = DVec3::from(mesh.origin()) - eye;
        let placed = |(&[x, own, z], parent): (&[f32; 3], &f32)| {
            let y = own + (parent - own) * chunk.mesh.morph_over([x, own, z], chunk.morph);
            (corner + vec3(x, y, z).as_dvec3()).as_vec3()
        };
        let positions =
            Vec::from_iter(mesh.positions().iter().zip(mesh.parent_heights()).map(placed));
        let model = Model::new(positions.clone(), mesh.triangles().to_vec());
        (model, Wall { chunk: number, mesh: mesh.clone(), positions })
    });
    each.collect()
}

impl Wall {
    /// `point` is on that triangle, in metres from the camera.
    pub fn at(&self, triangle: usize, point: Vec3) -> WallPoint {
        let (mesh, corners) = (&self.mesh, self.mesh.triangles()[triangle].map(usize::from));
        let [a, b, c] = corners.map(|at| self.positions[at] - point);
        let areas = vec3(b.cross(c).length(), c.cross(a).length(), a.cross(b).length()) + 1e-12;
        let weights = areas / areas.element_sum();
        let blend = |[a, b, c]: [Vec3; 3]| a * weights.x + b * weights.y + c * weights.z;
        let share =
            |bytes: &[u8]| Vec3::from(corners.map(|at| f32::from(bytes[at]))).dot(weights) / 255.0;
        WallPoint {
            normal: blend(corners.map(|at| mesh.normals()[at].into())).normalize_or(Vec3::Y),
            colour: blend(corners.map(|at| decode(mesh.colours()[at]))),
            ground_share: share(mesh.ground_shares()),
            daylight: share(mesh.daylight()),
        }
    }
}

impl WallPoint {
    /// Dents it and darkens its cracks, as broken rock is. `position` is in the world, and `blur` is the metres
    /// across a pixel.
    pub fn fractured(mut self, position: DVec3, blur: f32) -> Self {
        let facing = (self.normal.abs() - 0.3).max(Vec3::ZERO);
        let facing = facing / facing.element_sum();
        // Squashed, so that it lies in beds.
        let position = position * DVec3::new(1.0, 1.8, 1.0);
        let mut dent = Vec3::ZERO;
        for axis in (0..3).filter(|&axis| facing[axis] > 0.0) {
            let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
            for size in [2.2, 0.6] {
                let strength = facing[axis] * smooth_step(0.3 * size, 0.04 * size, blur);
                let place = glam::dvec2(position[u], position[v]) / f64::from(size);
                let Vec2 { x, y } = fractal_noise(place, 4);
                // The slope changes sides at each crack, which leaves flat faces between them.
                let faces = [x, y].map(|own| (own * 3.0).clamp(-1.0, 1.0));
                dent[u] += 0.17 * strength * faces[0];
                dent[v] += 0.17 * strength * faces[1];
                let crack = smooth_step(0.05, 0.0, x.abs());
                self.colour *= 1.0 + strength * (0.3 * y + 0.14 * faces[0] - 0.35 * crack);
            }
        }
        self.normal = (self.normal + dent).normalize_or(self.normal);
        self
    }
}

/// The light on a wall at `point`, in metres from the camera, that the sun and the sky do not give.
pub fn underground_light(point: Vec3, normal: Vec3, has_lamp: bool) -> Vec3 {
    // It is held to one side, or it would show no relief.
    let to_lamp = vec3(0.6, -0.7, 0.6) - point;
    let facing = 0.15 + 0.85 * normal.dot(to_lamp.normalize_or(Vec3::Y)).max(0.0);
    let lamp = facing / (1.0 + to_lamp.length_squared() / (LAMP_REACH * LAMP_REACH));
    GLOOM * (1.0 + 0.4 * normal.y) + LAMPLIGHT * if has_lamp { lamp } else { 0.0 }
}
