//! The flat grids that chunks are drawn with.
//!
//! A vertex has its place in cells as its x and z, and as its y the number of its height.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use terrane::{ChunkMesh, Stitch};
use terrane_look::live::SHADOW_STRIDE;

const SIDE: usize = 65;

/// The same for every chunk that is whole.
#[derive(Resource)]
pub(super) struct Grids {
    stitches: Vec<Handle<Mesh>>,
    coarse: Handle<Mesh>,
}

fn grid(places: impl Iterator<Item = [f32; 3]>, indices: Vec<u16>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(places))
        .with_inserted_indices(Indices::U16(indices))
}

fn place(at: usize) -> [f32; 3] {
    [at % SIDE, at, at / SIDE].map(|own| own as f32)
}

impl FromWorld for Grids {
    fn from_world(ecs: &mut World) -> Self {
        let whole = |stitch: Stitch| grid((0..SIDE * SIDE).map(place), stitch.indices().to_vec());
        let stitches = Stitch::all().map(|stitch| ecs.add_asset(whole(stitch))).collect();
        // Its heights are numbered after the chunk's own.
        let side = (SIDE - 1) / SHADOW_STRIDE + 1;
        let places = (0..side * side).map(|at| {
            [at % side * SHADOW_STRIDE, SIDE * SIDE + at, at / side * SHADOW_STRIDE]
                .map(|own| own as f32)
        });
        let cells = (0..side * (side - 1)).filter(|at| at % side != side - 1);
        let indices =
            cells.flat_map(|at| [at, at + side, at + 1, at + 1, at + side, at + side + 1]);
        Self {
            stitches,
            coarse: ecs.add_asset(grid(places, indices.map(|at| at as u16).collect())),
        }
    }
}

/// The part of a chunk that has ground, in cells.
fn bounds(mesh: &ChunkMesh) -> [Vec2; 2] {
    let (area, origin, cell) = (mesh.area(), mesh.origin(), mesh.side() / (SIDE - 1) as f64);
    [area.min, area.max]
        .map(|[x, z]| vec2(((x - origin[0]) / cell) as f32, ((z - origin[2]) / cell) as f32))
}

impl Grids {
    /// The grid of a chunk, and the one that casts its shadows. Only a chunk with holes, or one at the
    /// world's edge, needs a grid of its own.
    pub fn of(ecs: &mut World, mesh: &ChunkMesh, indices: &terrane::Indices) -> [Handle<Mesh>; 2] {
        let [min, max] = bounds(mesh);
        let is_whole = (max - min).min_element() > (SIDE - 1) as f32 - 1e-3;
        if let Some(stitch) = indices.shared().filter(|_| is_whole) {
            let grids = ecs.resource::<Self>();
            let own = &grids.stitches[stitch.number()];
            return [own.clone(), if mesh.level() == 0 { own } else { &grids.coarse }.clone()];
        }
        let places = (0..SIDE * SIDE)
            .map(place)
            .map(|[x, at, z]| [x.clamp(min.x, max.x), at, z.clamp(min.y, max.y)]);
        let mut meshes = ecs.resource_mut::<Assets<Mesh>>();
        let own = if indices.is_empty() {
            meshes.reserve_handle()
        } else {
            meshes.add(grid(places, indices.to_vec()))
        };
        [own.clone(), own]
    }
}
