//! `view.png`: the streamed mesh in perspective, shaded with textures finer than its vertices.

use anyhow::Result;
use glam::{DVec2, DVec3, Vec3};
use image::RgbImage;
use rayon::prelude::*;
use terrane::{Area, Observer, Patch, ShownChunk, Stream, StreamSettings, World};

use super::camera::{ASPECT, HALF_WIDTH};
use super::light::encode;
use super::props;
use super::rasteriser::{Fragment, Model, rasterise, rasterise_onto};
use super::relief::openness;
use super::scene::{SUPERSAMPLING, Scene};
use super::shadow::Shadows;
use super::sky::Sky;
use super::viewpoint::{Spot, choose};

/// How far one sees, in metres, unless the world is smaller or its samples are far apart.
const USUAL_REACH: f64 = 14_000.0;
/// A still can afford finer silhouettes than a game.
const DETAIL: f64 = 1.4;

/// Draws a picture `width` pixels wide, in 16:9.
pub fn view(world: &World, spot: &Spot, width: u32, with_props: bool) -> Result<RgbImage> {
    let farthest = USUAL_REACH.max(700.0 * world.spacing());
    let diagonal = spot.limits.map_or(f64::INFINITY, |limits| DVec2::from(limits.size()).length());
    let reach = farthest.min(diagonal);
    let land = world.patch(surroundings(spot, reach), reach / 400.0)?;
    let mut camera = choose(&land, spot, reach as f32, world.spacing() as f32);
    if let Some(eye) = spot.eye {
        let point = [camera.position.x, camera.position.z];
        let floor = world.water_level(point)?.or(world.height(point)?);
        camera.position.y = floor.map_or(camera.position.y, |floor| floor + eye);
    }

    let mut settings = StreamSettings::default();
    (settings.area, settings.view_range) = (spot.limits, Some(reach));
    (settings.detail, settings.cache_bytes, settings.prop_detail) = (DETAIL, 0, 0.0);
    let mut stream = Stream::new(world, settings)?;
    stream.add_observer(Observer::camera(camera.position.into()))?;
    crate::commands::finish(stream.load())?;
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
            visibility: if diagonal > farthest { 1.15 } else { 2.4 } * reach as f32,
            end: if diagonal > farthest { 1.0 } else { 2.0 } * reach as f32,
        },
        openness: openness(&land),
        open_sea: open_sea(world, spot, &land),
        land,
        camera,
        pixel_angle,
    };

    let mut picture = RgbImage::new(pixels[0] as u32, pixels[1] as u32);
    picture.par_chunks_mut(pixels[0] * 3).enumerate().for_each(|(row, line)| {
        for (column, pixel) in line.as_chunks_mut().0.iter_mut().enumerate() {
            *pixel = encode(scene.pixel(&fragments, size, [column, row]));
        }
    });
    Ok(picture)
}

/// Ground that has an edge stands in the sea only if most of that edge is under it.
fn open_sea(world: &World, spot: &Spot, land: &Patch) -> Option<f32> {
    let level = world.recipe().water.as_ref()?.sea_level? as f32;
    let [columns, rows] = land.size;
    let rim = (0..columns * rows).filter(|at| {
        [0, columns - 1].contains(&(at % columns)) || [0, rows - 1].contains(&(at / columns))
    });
    let balance: i64 = rim.map(|at| if land.heights[at] < level { 1 } else { -1 }).sum();
    (spot.limits.is_none() || balance > 0).then_some(level)
}

/// All the ground that a camera near the spot could see.
fn surroundings(spot: &Spot, reach: f64) -> Area {
    let everywhere = Area::around([0.0; 2], terrane::MAX_COORDINATE);
    let Area { min, max } = spot.limits.unwrap_or(everywhere);
    let clamp = |point: [f64; 2]| [0, 1].map(|axis| point[axis].clamp(min[axis], max[axis]));
    let around = Area::around(clamp(spot.near), 1.3 * reach);
    Area::new(clamp(around.min), clamp(around.max))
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

/// Normals and colours for each chunk that is seen, with about one texel to a pixel.
fn textures(
    world: &World,
    chunks: &[ShownChunk],
    fragments: &[Fragment],
    pixel_angle: f32,
) -> Result<Vec<Option<Patch>>> {
    const MOST_TEXELS: f64 = 512.0;
    let mut nearness = vec![0.0_f32; chunks.len()];
    for (model, fragment) in
        fragments.iter().filter_map(|fragment| Some((fragment.model()?, fragment)))
    {
        nearness[model] = nearness[model].max(fragment.nearness);
    }
    let texture = |(chunk, nearness): (&ShownChunk, f32)| {
        let wanted = f64::from(1.6 * pixel_angle / nearness).max(chunk.mesh.side() / MOST_TEXELS);
        let step = (wanted / world.spacing()).log2().round().min(chunk.mesh.level().into()).exp2()
            * world.spacing();
        // A chunk at the very edge of the world's limit reaches past it.
        let limit = |corner: [f64; 2]| {
            corner.map(|c| c.clamp(-terrane::MAX_COORDINATE, terrane::MAX_COORDINATE))
        };
        let area = Area::new(limit(chunk.mesh.area().min), limit(chunk.mesh.area().max));
        (nearness > 0.0).then(|| world.patch(area, step)).transpose()
    };
    Ok(chunks.par_iter().zip(nearness).map(texture).collect::<Result<_, _>>()?)
}
