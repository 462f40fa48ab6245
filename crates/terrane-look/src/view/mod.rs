//! The streamed mesh in perspective, shaded with textures finer than its vertices.

mod camera;
mod ground;
mod noise;
mod own_textures;
mod props;
mod rasteriser;
mod scene;
mod shadow;
mod sky;
mod structures;
mod viewpoint;
mod volumes;
mod water;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_world::ground::Patch;
use terrane_world::world::World;

use self::camera::{ASPECT, HALF_WIDTH};
use self::ground::{Chunk, Ground};
use self::own_textures::OwnTextures;
use self::rasteriser::{Fragment, rasterise, rasterise_onto};
use self::scene::{SUPERSAMPLING, Scene};
use self::shadow::Shadows;
use self::sky::Sky;
use self::viewpoint::Surroundings;
use self::volumes::Wall;
use crate::light::encode;
use crate::map::within_limits;
use crate::relief::openness;

pub use self::viewpoint::{Viewpoint, ViewpointSearch};

/// Draws a picture `width` pixels wide, in 16:9. Gives its size and its RGBA bytes.
pub fn draw(
    world: &World,
    search: &ViewpointSearch,
    width: u32,
    with_props: bool,
) -> Result<([u32; 2], Vec<u8>)> {
    let surroundings = Surroundings::new(world, search)?;
    let camera = surroundings.choose_camera(world, search)?;
    let Surroundings { land, reach, sees_all } = surroundings;
    // Low and from the left, a little behind the camera, where it brings out the most relief.
    let sun = (camera.forward.with_y(0.0) * -0.2 - camera.right + Vec3::Y * 0.47).normalize();
    let DVec3 { x, y, z } = camera.position;
    let overhead = match search.altitude {
        Some(_) => world.height([x, z])?.filter(|&top| y < top),
        None => None,
    };
    let Ground { chunks, walls, mut models } =
        ground::load(world, search.limits, (&camera, sun), reach, overhead)?;

    let pixels = [width as usize, (width as f32 * ASPECT).round() as usize];
    let size = pixels.map(|side| side * SUPERSAMPLING);
    let mut fragments = rasterise(&models, camera.projection(), size);
    let pixel_angle = 2.0 * HALF_WIDTH / width as f32;
    let nearness = nearest_fragments(&fragments, chunks.len(), &walls);
    let seen = chunks.iter().zip(&nearness).filter(|&(_, &nearness)| with_props && nearness > 0.0);
    let seen: Vec<Area> = seen.map(|(chunk, _)| chunk.area).collect();
    let props = props::models(world, &seen, &camera, pixel_angle)?;
    let structures = structures::models(world, chunks.iter().map(|own| own.area), &camera)?;
    let (standing, facets): (Vec<_>, _) = props.into_iter().chain(structures).unzip();
    models.extend(standing);
    rasterise_onto(&mut fragments, &models, chunks.len() + walls.len(), camera.projection(), size);
    let shadows = Shadows::new(&models, &camera, sun, reach as f32, (pixels[0] * 3 / 2).min(4096));
    drop(models);
    let nearness = nearest_fragments(&fragments, chunks.len(), &walls);
    let textures = textures(world, &chunks, nearness, pixel_angle)?;
    let scene = Scene {
        world: world.clone(),
        own_textures: OwnTextures::new(world, &textures)?,
        textures,
        walls,
        has_lamp: overhead.is_some(),
        facets,
        shadows,
        sky: Sky {
            sun,
            visibility: if sees_all { 2.4 } else { 1.15 } * reach as f32,
            end: if sees_all { 2.0 } else { 1.0 } * reach as f32,
        },
        openness: openness(&land),
        open_sea: open_sea(world, search, &land),
        land,
        camera,
        pixel_angle,
    };

    let mut rgba = vec![0; 4 * pixels[0] * pixels[1]];
    rgba.par_chunks_mut(4 * pixels[0]).enumerate().for_each(|(row, line)| {
        for (column, pixel) in line.as_chunks_mut().0.iter_mut().enumerate() {
            *pixel = encode(scene.pixel(&fragments, size, [column, row]));
        }
    });
    Ok((pixels.map(|side| side as u32), rgba))
}

/// The level of the sea beyond the ground, if the world is endless or most of its edge is flooded.
fn open_sea(world: &World, search: &ViewpointSearch, land: &Patch) -> Option<f32> {
    let level = world.sea_level()? as f32;
    let [columns, rows] = land.size;
    let rim = (0..columns * rows).filter(|at| {
        [0, columns - 1].contains(&(at % columns)) || [0, rows - 1].contains(&(at / columns))
    });
    let balance: i64 = rim.map(|at| if land.heights[at] < level { 1 } else { -1 }).sum();
    (search.limits.is_none() || balance > 0).then_some(level)
}

/// For each of `count` chunks, the nearness of its nearest fragment, or its walls'; 0 if it has none.
fn nearest_fragments(fragments: &[Fragment], count: usize, walls: &[Wall]) -> Vec<f32> {
    let mut nearness = vec![0.0_f32; count + walls.len()];
    for fragment in fragments {
        if let Some(most) = fragment
            .model()
            .and_then(|model| nearness.get_mut(model))
            .filter(|most| fragment.nearness > **most)
        {
            *most = fragment.nearness;
        }
    }
    for (wall, own) in walls.iter().zip(nearness.split_off(count)) {
        nearness[wall.chunk] = own.max(nearness[wall.chunk]);
    }
    nearness
}

/// Normals and colours for each chunk that is seen, with about one texel to a pixel.
fn textures(
    world: &World,
    chunks: &[Chunk],
    nearness: Vec<f32>,
    pixel_angle: f32,
) -> Result<Vec<Option<Patch>>> {
    const MAX_TEXELS: f64 = 512.0;
    let texture = |(chunk, nearness): (&Chunk, f32)| {
        let wanted = f64::from(1.6 * pixel_angle / nearness).max(chunk.side / MAX_TEXELS);
        let step = (wanted / world.spacing()).log2().round().min(chunk.level.into()).exp2()
            * world.spacing();
        // A chunk at the very edge of the world's limit reaches past it.
        (nearness > 0.0).then(|| world.patch(within_limits(chunk.area), step)).transpose()
    };
    chunks.par_iter().zip(nearness).map(texture).collect()
}
