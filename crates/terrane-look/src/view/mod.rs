//! The streamed mesh in perspective, shaded with textures finer than its vertices.

mod camera;
mod props;
mod rasteriser;
mod scene;
mod shadow;
mod sky;
mod viewpoint;
mod water;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_world::ground::Patch;
use terrane_world::stream::{Change, Observer, ShownChunk, Stream, StreamSettings};
use terrane_world::world::World;

use self::camera::{ASPECT, HALF_WIDTH};
use self::rasteriser::{Fragment, Model, rasterise, rasterise_onto};
use self::scene::{SUPERSAMPLING, Scene};
use self::shadow::Shadows;
use self::sky::Sky;
use self::viewpoint::Surroundings;
use crate::light::encode;
use crate::map::within_limits;
use crate::relief::openness;

pub use self::viewpoint::{Viewpoint, ViewpointSearch};

/// A still can afford finer silhouettes than a game.
const DETAIL: f64 = 1.4;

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
    let mut settings = StreamSettings::default();
    (settings.area, settings.view_range) = (search.limits, Some(reach));
    (settings.detail, settings.cache_bytes, settings.prop_detail) = (DETAIL, 0, 0.0);
    let mut stream = Stream::new(world, settings)?;
    stream.add_observer(Observer::camera(camera.position.into()))?;
    for change in stream.load() {
        if let Change::Failed { error, .. } = change {
            return Err(error);
        }
    }
    let chunks = stream.shown();
    let mut models: Vec<Model> =
        chunks.par_iter().map(|chunk| model(chunk, camera.position)).collect();

    let pixels = [width as usize, (width as f32 * ASPECT).round() as usize];
    let size = pixels.map(|side| side * SUPERSAMPLING);
    let mut fragments = rasterise(&models, camera.projection(), size);
    // Low and from the left, a little behind the camera, where it brings out the most relief.
    let sun = (camera.forward.with_y(0.0) * -0.2 - camera.right + Vec3::Y * 0.47).normalize();
    let pixel_angle = 2.0 * HALF_WIDTH / width as f32;
    let textures = textures(world, &chunks, &fragments, pixel_angle)?;
    let seen = chunks.iter().zip(&textures).filter(|(_, texture)| with_props && texture.is_some());
    let seen: Vec<Area> = seen.map(|(chunk, _)| chunk.mesh.area()).collect();
    let (prop_models, facets) = props::models(world, &seen, &camera, pixel_angle)?;
    models.extend(prop_models);
    rasterise_onto(&mut fragments, &models, chunks.len(), camera.projection(), size);
    let scene = Scene {
        world: world.clone(),
        textures,
        facets,
        shadows: Shadows::new(&models, &camera, sun, reach as f32, (pixels[0] * 3 / 2).min(4096)),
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

fn model(chunk: &ShownChunk, eye: DVec3) -> Model {
    let (mesh, corner) = (chunk.mesh.compact(), DVec3::from(chunk.mesh.origin()) - eye);
    let vertices = mesh.positions().iter().zip(mesh.parent_heights()).enumerate();
    let positions = vertices.map(|(vertex, (&[x, own, z], parent))| {
        let y = own + (parent - own) * mesh.morph_at(vertex, chunk.morph);
        (corner + Vec3::new(x, y, z).as_dvec3()).as_vec3()
    });
    Model::new(positions.collect(), mesh.triangles(chunk.stitch).collect())
}

/// Normals and colours for each chunk that is seen, with about one texel to a pixel.
fn textures(
    world: &World,
    chunks: &[ShownChunk],
    fragments: &[Fragment],
    pixel_angle: f32,
) -> Result<Vec<Option<Patch>>> {
    const MAX_TEXELS: f64 = 512.0;
    let mut nearness = vec![0.0_f32; chunks.len()];
    for (model, fragment) in
        fragments.iter().filter_map(|fragment| Some((fragment.model()?, fragment)))
    {
        nearness[model] = nearness[model].max(fragment.nearness);
    }
    let texture = |(chunk, nearness): (&ShownChunk, f32)| {
        let wanted = f64::from(1.6 * pixel_angle / nearness).max(chunk.mesh.side() / MAX_TEXELS);
        let step = (wanted / world.spacing()).log2().round().min(chunk.mesh.level().into()).exp2()
            * world.spacing();
        // A chunk at the very edge of the world's limit reaches past it.
        let area = within_limits(chunk.mesh.area());
        (nearness > 0.0).then(|| world.patch(area, step)).transpose()
    };
    chunks.par_iter().zip(nearness).map(texture).collect()
}
