//! The streamed mesh in perspective, shaded with textures finer than its vertices.

mod camera;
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

use glam::{DVec3, Vec3, dvec3};
use rayon::prelude::*;
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_world::ground::Patch;
use terrane_world::stream::{Change, Observer, ShownChunk, Stream, StreamSettings};
use terrane_world::world::World;

use self::camera::{ASPECT, Camera, HALF_WIDTH};
use self::own_textures::OwnTextures;
use self::rasteriser::{Fragment, Model, rasterise, rasterise_onto};
use self::scene::{SUPERSAMPLING, Scene};
use self::shadow::Shadows;
use self::sky::Sky;
use self::viewpoint::Surroundings;
use self::volumes::Wall;
use crate::light::encode;
use crate::map::within_limits;
use crate::relief::openness;

pub use self::viewpoint::{Viewpoint, ViewpointSearch};

/// A still can afford finer silhouettes than a game.
const DETAIL: f64 = 1.4;

/// What is kept of a chunk once it has a model.
struct Chunk {
    area: Area,
    side: f64,
    level: u8,
}

/// The ground that is drawn.
struct Land {
    chunks: Vec<Chunk>,
    walls: Vec<Wall>,
    /// Of each chunk, and then of each wall.
    models: Vec<Model>,
}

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
    let Land { chunks, walls, mut models } = ground(world, search, (&camera, sun), reach)?;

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
    let DVec3 { x, y, z } = camera.position;
    let scene = Scene {
        world: world.clone(),
        own_textures: OwnTextures::new(world, &textures)?,
        textures,
        walls,
        has_lamp: search.altitude.is_some() && world.height([x, z])?.is_some_and(|top| y < top),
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
    let level = world.recipe().water.as_ref()?.sea_level? as f32;
    let [columns, rows] = land.size;
    let rim = (0..columns * rows).filter(|at| {
        [0, columns - 1].contains(&(at % columns)) || [0, rows - 1].contains(&(at / columns))
    });
    let balance: i64 = rim.map(|at| if land.heights[at] < level { 1 } else { -1 }).sum();
    (search.limits.is_none() || balance > 0).then_some(level)
}

/// The chunks that a camera may see or that may shade those, with their volumes.
fn ground(
    world: &World,
    search: &ViewpointSearch,
    (camera, sun): (&Camera, Vec3),
    reach: f64,
) -> Result<Land> {
    let mut settings = StreamSettings::default();
    (settings.area, settings.view_range) = (search.limits, Some(reach));
    (settings.detail, settings.cache_bytes, settings.prop_detail) = (DETAIL, 0, 0.0);
    settings.volumes = true;
    let mut stream = Stream::new(world, settings)?;
    stream.add_observer(Observer::camera(camera.position.into()))?;
    // Distances are to the top of the ground, so a deep cave would have too coarse a LOD for its own walls.
    let DVec3 { x, y, z } = camera.position;
    if let Some(top) =
        search.altitude.and(world.height([x, z]).ok().flatten()).filter(|&top| y < top)
    {
        stream.add_observer(Observer::camera([x, top, z]))?;
    }
    for change in stream.load() {
        if let Change::Failed { error, .. } = change {
            return Err(error);
        }
    }
    let mut shown = stream.shown();
    drop(stream);
    let lowest = shown.iter().map(|own| own.mesh.height_range()[0]).fold(f32::MAX, f32::min);
    shown.retain(|own| {
        let (Area { min, max }, [low, high]) = (own.mesh.area(), own.mesh.height_range());
        let corners = (0..8).map(|at| {
            let corner = dvec3(
                [min, max][at & 1][0],
                [low, high][at >> 2].into(),
                [min, max][at >> 1 & 1][1],
            );
            (corner - camera.position).as_vec3()
        });
        let shadow = sun * ((lowest - high) / sun.y);
        camera.may_see(corners.flat_map(|corner| [corner, corner + shadow]))
    });
    let volumes =
        shown.iter().enumerate().flat_map(|(at, own)| volumes::models(at, own, camera.position));
    let (wall_models, walls): (Vec<_>, _) = volumes.unzip();
    let each = shown.into_par_iter().map(|own| {
        let chunk = Chunk { area: own.mesh.area(), side: own.mesh.side(), level: own.mesh.level() };
        (chunk, model(&own, camera.position))
    });
    let (chunks, mut models): (_, Vec<_>) = each.unzip();
    models.extend(wall_models);
    Ok(Land { chunks, walls, models })
}

fn model(chunk: &ShownChunk, eye: DVec3) -> Model {
    let (mesh, corner) = (&chunk.mesh, DVec3::from(chunk.mesh.origin()) - eye);
    let vertices = mesh.positions().iter().zip(mesh.parent_heights()).enumerate();
    let positions = vertices.map(|(vertex, (&[x, own, z], parent))| {
        let y = own + (parent - own) * mesh.morph_at(vertex, chunk.morph);
        (corner + Vec3::new(x, y, z).as_dvec3()).as_vec3()
    });
    Model::new(positions.collect(), mesh.triangles(chunk.stitch).collect())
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
