//! What the command draws over a map: chunks, walkable ground, paths and trails.

mod navigation;
mod pen;

use terrane_world::stream::ShownChunk;

use crate::light::{decode, encode};
use crate::map::{Map, distinct_colour};

pub use navigation::{Trail, paths, trails, walkable};

/// Tints each chunk by its LOD, and outlines it.
pub fn quadtree(map: &mut Map, chunks: &[ShownChunk]) {
    for ShownChunk { mesh, .. } in chunks {
        let [[left, top], [right, bottom]] = [mesh.area().min, mesh.area().max].map(|corner| {
            [0, 1].map(|i| (map.to_pixels(corner)[i].round() as u32).min(map.size[i]))
        });
        let tint = distinct_colour(mesh.level().into());
        for (x, y) in (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))) {
            let pixel = map.pixel_mut(x, y);
            let tinted = decode(*pixel).lerp(tint, 0.25);
            *pixel = encode(if x == left || y == top { tinted * 0.15 } else { tinted });
        }
    }
}
