//! Streams the ground of a view, and turns it into triangles.

use glam::{DVec3, Vec3, dvec3};
use rayon::prelude::*;
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_world::stream::{Change, Observer, ShownChunk, Stream, StreamSettings};
use terrane_world::world::World;

use super::camera::Camera;
use super::rasteriser::Model;
use super::volumes::{self, Wall};

/// A still can afford finer silhouettes than a game.
const DETAIL: f64 = 1.4;

/// What is kept of a chunk once it has a model.
pub struct Chunk {
    pub area: Area,
    pub side: f64,
    pub level: u8,
}

/// The ground that is drawn.
pub struct Ground {
    pub chunks: Vec<Chunk>,
    pub walls: Vec<Wall>,
    /// Of each chunk, and then of each wall.
    pub models: Vec<Model>,
}

/// The chunks that a camera may see or that may shade those, with their volumes. `overhead` is the
/// height of the ground over a camera that is under it.
pub fn load(
    world: &World,
    limits: Option<Area>,
    (camera, sun): (&Camera, Vec3),
    reach: f64,
    overhead: Option<f64>,
) -> Result<Ground> {
    let mut settings = StreamSettings::default();
    (settings.area, settings.view_range) = (limits, Some(reach));
    (settings.detail, settings.cache_bytes, settings.prop_detail) = (DETAIL, 0, 0.0);
    settings.volumes = true;
    let mut stream = Stream::new(world, settings)?;
    stream.add_observer(Observer::camera(camera.position.into()))?;
    // Distances are to the top of the ground, so a deep cave would have too coarse a LOD for its own walls.
    if let Some(top) = overhead {
        let DVec3 { x, z, .. } = camera.position;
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
    Ok(Ground { chunks, walls, models })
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
