//! `map.png`: shaded relief from above, north up.

use anyhow::Result;
use glam::{Vec3, vec3};
use image::{Rgb, RgbImage};
use rayon::prelude::*;
use terrane::{Area, ShownChunk, World};

use super::canopy::{self, Stipple};
use super::light::{daylight, encode, linear};
use super::relief;
use super::texture::Taps;

/// The tangent of the sun's elevation: about 31°.
const SUN_RISE: f32 = 0.6;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum MapKind {
    /// The ground's own colours
    #[default]
    Relief,
    /// One colour for each biome
    Biomes,
    /// The chunks of terrain.glb, tinted by level
    Quadtree,
    /// Green where an agent can stand, orange where it is too steep, blue too deep, dark blocked
    Walkable,
}

/// Draws exactly `area`, `size` pixels along its longer side.
pub fn map(
    world: &World,
    chunks: &[ShownChunk],
    area: Area,
    kind: MapKind,
    size: u32,
    with_props: bool,
) -> Result<RgbImage> {
    let metres_per_pixel = area.size()[0].max(area.size()[1]) / f64::from(size);
    let patch = world.patch(area, metres_per_pixel)?;
    let (openness, sunlit) =
        (relief::openness(&patch), relief::sunlit_from_north_west(&patch, SUN_RISE));
    let sun = vec3(-1.0, SUN_RISE * std::f32::consts::SQRT_2, -1.0).normalize();
    let pixels = area.size().map(|side| ((side / metres_per_pixel).round() as u32).max(1));
    let with_props = with_props && kind == MapKind::Relief;
    let each_prop = with_props && canopy::shows_each_prop(&area, metres_per_pixel);
    let stipple =
        if with_props && !each_prop { Stipple::new(world, &patch)? } else { Stipple::none() };
    let mut picture = RgbImage::new(pixels[0], pixels[1]);
    picture.par_chunks_mut(pixels[0] as usize * 3).enumerate().for_each(|(row, line)| {
        for (column, pixel) in line.as_chunks_mut().0.iter_mut().enumerate() {
            let share = [
                (column as f64 + 0.5) / f64::from(pixels[0]),
                (row as f64 + 0.5) / f64::from(pixels[1]),
            ];
            let point = [0, 1].map(|i| area.min[i] + share[i] * area.size()[i]);
            let taps = Taps::at(&patch, point);
            let colour = match kind {
                MapKind::Biomes => taps.blend(|at| distinct_colour(patch.biomes[at].into())),
                _ => {
                    let draped = world.drape_colour(point, metres_per_pixel);
                    stipple.over(
                        draped.map_or_else(|| taps.colour(&patch), linear),
                        &taps,
                        [column, row],
                    )
                }
            };
            // Shadows are kept faint, so that what lies in them can be read.
            let sunlit = 0.45 + 0.55 * taps.blend(|at| sunlit[at]);
            *pixel = encode(match taps.water(&patch).filter(|_| kind != MapKind::Biomes) {
                Some((_, depth)) => {
                    super::water::body(colour, linear(world.water_colour().0), depth + 0.5)
                        * daylight(Vec3::Y, sun, 1.0, 1.0)
                }
                None => {
                    colour
                        * daylight(taps.normal(&patch), sun, sunlit, taps.blend(|at| openness[at]))
                }
            });
        }
    });
    if each_prop {
        canopy::draw_each(world, &area, sun, &mut picture)?;
    }
    if kind == MapKind::Quadtree {
        chunks.iter().for_each(|chunk| outline(&mut picture, &area, chunk));
    }
    Ok(picture)
}

/// Hues a golden angle apart, so that any number of them stay easy to tell from their neighbours.
fn distinct_colour(number: usize) -> Vec3 {
    let hue = number as f32 * 2.399_963 + 2.0;
    let channel =
        |third: f32| (165.0 + 70.0 * (hue - third * std::f32::consts::TAU / 3.0).cos()) as u8;
    linear([channel(0.0), channel(1.0), channel(2.0)])
}

fn outline(picture: &mut RgbImage, area: &Area, chunk: &ShownChunk) {
    let pixels = [picture.width(), picture.height()];
    let to_pixel = |corner: [f64; 2]| {
        [0, 1].map(|i| {
            (((corner[i] - area.min[i]) / area.size()[i] * f64::from(pixels[i])).round() as u32)
                .min(pixels[i])
        })
    };
    let ([left, top], [right, bottom]) =
        (to_pixel(chunk.mesh.area().min), to_pixel(chunk.mesh.area().max));
    let tint = distinct_colour(chunk.mesh.level().into());
    for (x, y) in (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))) {
        let Rgb(pixel) = picture.get_pixel_mut(x, y);
        let tinted = linear(*pixel).lerp(tint, 0.25);
        *pixel = encode(if x == left || y == top { tinted * 0.15 } else { tinted });
    }
}
