//! What has changed in side-view ground, and its pixels, meshes and outlines.

use terrane::side::{Change, FragmentId, Layer, Mesh, Outline, Region, Terrain, TileId};

use super::{Side, TerraneSide};
use crate::axes::{TerraneVec2, reverse_winding};
use crate::call::{TerraneBool, TerraneStatus, call};
use crate::pointers::{List, Out};

/// Drop everything; the changes that follow describe all of it.
pub const TERRANE_SIDE_CHANGE_RESET: u32 = 0;
/// A tile is new, has changed, or is now empty.
pub const TERRANE_SIDE_CHANGE_TILE: u32 = 1;
/// Make a body of `terrane_side_fragment`.
pub const TERRANE_SIDE_CHANGE_ADD_FRAGMENT: u32 = 2;
/// Its texture, mesh, parts and mass may differ.
pub const TERRANE_SIDE_CHANGE_RESHAPE_FRAGMENT: u32 = 3;
/// It has a new pose, which you gave it unless it was restored.
pub const TERRANE_SIDE_CHANGE_MOVE_FRAGMENT: u32 = 4;
pub const TERRANE_SIDE_CHANGE_REMOVE_FRAGMENT: u32 = 5;

/// Pixels, from the top left.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TerraneRegion {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

#[derive(Default)]
#[repr(C)]
pub struct TerraneSideChange {
    /// One of `TERRANE_SIDE_CHANGE`.
    pub kind: u32,
    /// Of a tile: its place, its pixels, and what to fetch again.
    pub column: u32,
    pub row: u32,
    pub region: TerraneRegion,
    pub has_new_pixels: TerraneBool,
    pub has_new_mesh: TerraneBool,
    pub has_new_outline: TerraneBool,
    pub fragment: u64,
}

#[repr(C)]
pub struct TerraneSideChanges {
    pub items: *const TerraneSideChange,
    pub count: u32,
}

#[repr(C)]
pub struct TerraneSideMesh {
    /// Two floats each. UVs run from 0, 0 at the top left of the texture to 1, 1.
    pub positions: *const f32,
    pub uvs: *const f32,
    pub indices: *const u32,
    pub vertex_count: u32,
    pub index_count: u32,
}

/// Lists of points. List `i` runs from point `starts[i]` up to `starts[i + 1]`.
#[repr(C)]
pub struct TerranePolylines {
    /// Two floats each.
    pub points: *const f32,
    pub starts: *const u32,
    pub count: u32,
}

#[repr(C)]
pub struct TerranePixels {
    /// Four bytes each, with the top row first.
    pub rgba: *const u8,
    pub width: u32,
    pub height: u32,
}

/// A loose piece. Its mesh, parts and centre of mass are about its own origin.
#[repr(C)]
pub struct TerraneFragment {
    pub position: TerraneVec2,
    pub angle: f64,
    pub mass: f64,
    pub centre_of_mass: TerraneVec2,
    pub inertia: f64,
    /// The fragment that it broke from, whose motion it should take on, if `has_parent`.
    pub parent: u64,
    pub has_parent: TerraneBool,
    pub texture: TerranePixels,
    pub mesh: TerraneSideMesh,
    /// Convex and anticlockwise, with at most 8 points each.
    pub parts: TerranePolylines,
}

/// A loose pixel in flight.
#[repr(C)]
pub struct TerraneGrain {
    /// In world units.
    pub x: f32,
    pub y: f32,
    pub rgba: [u8; 4],
}

#[derive(Default)]
struct Polylines {
    points: Vec<[f32; 2]>,
    starts: Vec<u32>,
}

impl Polylines {
    fn set<'a>(&mut self, polylines: impl Iterator<Item = &'a [[f32; 2]]>) -> TerranePolylines {
        self.points.clear();
        self.starts.clear();
        self.starts.push(0);
        for polyline in polylines {
            self.points.extend(polyline);
            self.starts.push(self.points.len() as u32);
        }
        TerranePolylines {
            points: self.points.as_ptr().cast(),
            starts: self.starts.as_ptr(),
            count: self.starts.len() as u32 - 1,
        }
    }
}

/// One set for each struct that is given out.
#[derive(Default)]
pub(super) struct Buffers {
    changes: Vec<TerraneSideChange>,
    mesh: Mesh,
    outline: (Outline, Polylines),
    pixels: Vec<[u8; 4]>,
    fragment: (Vec<[u8; 4]>, Mesh, Polylines),
}

fn lend(mesh: &mut Mesh, is_clockwise: bool) -> TerraneSideMesh {
    if is_clockwise {
        reverse_winding(&mut mesh.indices);
    }
    let (vertex_count, index_count) = (mesh.positions.len() as u32, mesh.indices.len() as u32);
    TerraneSideMesh {
        positions: mesh.positions.as_ptr().cast(),
        uvs: mesh.uvs.as_ptr().cast(),
        indices: mesh.indices.as_ptr(),
        vertex_count,
        index_count,
    }
}

fn export(terrain: &Terrain, change: Change) -> Option<TerraneSideChange> {
    let mut out = TerraneSideChange::default();
    (out.kind, FragmentId(out.fragment)) = match change {
        Change::Reset => (TERRANE_SIDE_CHANGE_RESET, FragmentId(0)),
        Change::Tile { tile, pixels, mesh, outline, .. } => {
            let Region { min: [left, top], size: [width, height] } = terrain.tile_region(tile);
            (out.column, out.row) = (tile.column, tile.row);
            out.region = TerraneRegion { left, top, width, height };
            [out.has_new_pixels, out.has_new_mesh, out.has_new_outline] =
                [pixels, mesh, outline].map(Into::into);
            (TERRANE_SIDE_CHANGE_TILE, FragmentId(0))
        }
        Change::AddFragment { fragment, .. } => (TERRANE_SIDE_CHANGE_ADD_FRAGMENT, fragment),
        Change::ReshapeFragment { fragment, .. } => {
            (TERRANE_SIDE_CHANGE_RESHAPE_FRAGMENT, fragment)
        }
        Change::MoveFragment { fragment, .. } => (TERRANE_SIDE_CHANGE_MOVE_FRAGMENT, fragment),
        Change::RemoveFragment { fragment, .. } => (TERRANE_SIDE_CHANGE_REMOVE_FRAGMENT, fragment),
        _ => return None,
    };
    Some(out)
}

/// What has changed since the last call; the first names every tile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_changes(
    side: TerraneSide,
    changes: *mut TerraneSideChanges,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(changes, "changes") }?;
        side.with(|Side { terrain, cursor, buffers: Buffers { changes, .. }, .. }| {
            changes.clear();
            changes
                .extend(terrain.changes(cursor).into_iter().filter_map(|own| export(terrain, own)));
            out.set(TerraneSideChanges { items: changes.as_ptr(), count: changes.len() as u32 })
        })
    })
}

/// Triangles that cover a tile's solid pixels exactly. The UVs span the whole map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_mesh(
    side: TerraneSide,
    column: u32,
    row: u32,
    mesh: *mut TerraneSideMesh,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(mesh, "mesh") }?;
        side.with(|side| {
            side.terrain.mesh(TileId { column, row }, &mut side.buffers.mesh);
            out.set(lend(&mut side.buffers.mesh, side.is_clockwise))
        })
    })
}

/// A tile's outlines, with the ground on their left. An open one ends where a neighbour's starts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_outline(
    side: TerraneSide,
    column: u32,
    row: u32,
    polylines: *mut TerranePolylines,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(polylines, "polylines") }?;
        side.with(|side| {
            let (outline, polylines) = &mut side.buffers.outline;
            side.terrain.outline(TileId { column, row }, side.tolerance, outline);
            out.set(polylines.set(outline.polylines()))
        })
    })
}

/// A region's colours, for a texture: its solids, and its liquids too if `with_liquids`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_draw(
    side: TerraneSide,
    region: TerraneRegion,
    with_liquids: TerraneBool,
    pixels: *mut TerranePixels,
) -> TerraneStatus {
    call(|| {
        let (out, TerraneRegion { left, top, width, height }) =
            (unsafe { Out::new(pixels, "pixels") }?, region);
        side.with(|Side { terrain, buffers, .. }| {
            terrain.draw(
                Region { min: [left, top], size: [width, height] },
                if with_liquids != 0 { Layer::All } else { Layer::Solid },
                &mut buffers.pixels,
            )?;
            out.set(TerranePixels { rgba: buffers.pixels.as_ptr().cast(), width, height })
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_fragment(
    side: TerraneSide,
    id: u64,
    fragment: *mut TerraneFragment,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(fragment, "fragment") }?;
        side.with(|Side { terrain, tolerance, is_clockwise, buffers, .. }| {
            let (pixels, mesh, parts) = &mut buffers.fragment;
            let fragment = terrain.fragment(FragmentId(id))?;
            let ([width, height], mass) = (fragment.draw(pixels), fragment.mass());
            fragment.mesh(mesh);
            out.set(TerraneFragment {
                position: fragment.pose().position.into(),
                angle: fragment.pose().angle,
                mass: mass.mass,
                centre_of_mass: mass.centre.into(),
                inertia: mass.inertia,
                parent: fragment.parent().map_or(0, |parent| parent.0),
                has_parent: fragment.parent().is_some().into(),
                texture: TerranePixels { rgba: pixels.as_ptr().cast(), width, height },
                mesh: lend(mesh, *is_clockwise),
                parts: parts.set(fragment.convex_parts(*tolerance).iter().map(Vec::as_slice)),
            })
        })
    })
}

/// The loose pixels in flight, to draw as particles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_grains(
    side: TerraneSide,
    buffer: *mut TerraneGrain,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { List::new(buffer, capacity, count) }?;
        side.with(|side| {
            out.fill(side.terrain.grains().map(|([x, y], pixel)| TerraneGrain {
                x: x as f32,
                y: y as f32,
                rgba: pixel.colour,
            }))
        })
    })
}
