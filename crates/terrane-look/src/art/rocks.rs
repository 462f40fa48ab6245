//! Boulders.

use glam::{Vec2, Vec3, vec2, vec3};

use super::Vertex;
use super::builder::{Builder, level};
use super::model::{packed, tint};
use super::skins::Skin;
use crate::light::smooth_step;

/// A place as seen along the axis that is nearest to `normal`, with up at the top.
fn box_uv(place: Vec3, normal: Vec3) -> Vec2 {
    match normal.abs().max_position() {
        0 => vec2(place.z, -place.y),
        1 => vec2(place.x, place.z),
        _ => vec2(place.x, -place.y),
    }
}

/// A ball with flat faces split off it, of `cells` squares along each edge of a cube. That is even.
fn boulder(rock: &mut Builder, centre: Vec3, radii: Vec3, cells: u32) {
    let cuts = [(); 16].map(|()| (rock.dice.direction(), rock.dice.between(0.62, 0.95)));
    let surface = |way: Vec3| {
        let way = way.normalize();
        // A soft minimum, which wears the edges.
        let nearness: f32 =
            cuts.iter().map(|&(facing, depth)| (way.dot(facing).max(0.0) / depth).powi(18)).sum();
        centre + way * radii * (0.3 + nearness).powf(-1.0 / 18.0)
    };
    let (colour, side) = (rock.colour * rock.dice.between(0.72, 0.92), cells + 1);
    for face in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
        let right = vec3(face.y, face.z, face.x).abs();
        let (up, first) = (face.cross(right), rock.model.vertices.len() as u32);
        let way = |x: f32, y: f32| {
            face + right * (2.0 * x / cells as f32 - 1.0) + up * (2.0 * y / cells as f32 - 1.0)
        };
        for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
            let at = |x: u32, y: u32| surface(way(x as f32, y as f32));
            let (own, position) = (way(x as f32, y as f32).normalize(), at(x, y));
            // The middle of the far model's edge that it lies on.
            let far = at(x + x % 2, y - y % 2).midpoint(at(x - x % 2, y + y % 2));
            let (across, along) = own.any_orthonormal_pair();
            let slope = |aside: Vec3| surface(own + 0.06 * aside) - surface(own - 0.06 * aside);
            let normal = slope(across).cross(slope(along));
            rock.model.vertices.push(Vertex {
                position: (position * rock.height).into(),
                far_position: (far * rock.height).into(),
                uv: (box_uv(position, face) * 0.3 + centre.x).into(),
                normal: packed(normal * normal.dot(own).signum()),
                colour: tint(colour, 0.4 + 0.6 * smooth_step(-0.1, 0.5, position.y)),
                traits: [Skin::Rock as u8, 0, 0, 0],
            });
        }
        for (triangles, step) in [(&mut rock.model.near, 1), (&mut rock.model.far, 2)] {
            let count = cells / step;
            for at in
                (0..count * count).map(|cell| first + step * (cell / count * side + cell % count))
            {
                let below = at + step * side;
                triangles.extend([[at, at + step, below], [at + step, below + step, below]]);
            }
        }
    }
}

/// A large one that is a third buried, and small ones that have broken from it.
pub fn boulders(rock: &mut Builder) {
    let radii = vec3(rock.dice.between(0.9, 1.15), 0.98, rock.dice.between(0.75, 0.95));
    boulder(rock, Vec3::Y * 0.16, radii, 8);
    for _ in 0..3 {
        let (place, size) = (
            level(rock.dice.heading()) * rock.dice.between(0.75, 1.15),
            rock.dice.between(0.13, 0.34),
        );
        boulder(rock, place, vec3(1.2, 0.9, 1.0) * size, 2);
    }
}
