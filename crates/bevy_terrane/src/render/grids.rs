//! The meshes of the grids that chunks are drawn with.

use bevy::prelude::*;
use terrane::{ChunkMesh, Stitch};
use terrane_look::live::Grid;

use crate::vertices::with_indices;

/// The same for every chunk that is whole.
#[derive(Resource)]
pub(super) struct Grids {
    stitches: Vec<Handle<Mesh>>,
    coarse: Handle<Mesh>,
}

fn add(ecs: &mut World, Grid { places, indices }: Grid) -> Handle<Mesh> {
    if indices.is_empty() {
        return ecs.resource::<Assets<Mesh>>().reserve_handle();
    }
    ecs.add_asset(with_indices(indices).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, places))
}

impl FromWorld for Grids {
    fn from_world(ecs: &mut World) -> Self {
        let stitches = Stitch::all().map(|stitch| add(ecs, Grid::whole(stitch))).collect();
        Self { stitches, coarse: add(ecs, Grid::coarse()) }
    }
}

impl Grids {
    /// The grid of a chunk, and the one that casts its shadows.
    pub fn of(ecs: &mut World, mesh: &ChunkMesh, indices: &terrane::Indices) -> [Handle<Mesh>; 2] {
        match Grid::of(mesh, indices) {
            Ok(stitch) => {
                let grids = ecs.resource::<Self>();
                let own = &grids.stitches[stitch.number()];
                [own.clone(), if mesh.level() == 0 { own } else { &grids.coarse }.clone()]
            }
            Err(grid) => {
                let own = add(ecs, grid);
                [own.clone(), own]
            }
        }
    }
}
