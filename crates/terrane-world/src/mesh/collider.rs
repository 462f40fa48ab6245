//! One finest tile of ground for a physics engine.

use std::fmt;
use std::sync::Arc;

use glam::DVec3;
use terrane_base::Result;
use terrane_base::grid::triangle::{CELL_TRIANGLES, interpolate};
use terrane_base::grid::{Area, Rect, TileKey, voxel_size};

use crate::ground::Surface;
use crate::props::Footprint;
use crate::structure::{Structure, StructurePart};
use crate::volume::{TileVolume, VolumePart};
use crate::world::World;

struct Inner {
    /// The part of the tile that has ground.
    rect: Rect,
    spacing: f64,
    heights: Vec<f32>,
    holes: Vec<[u16; 2]>,
    footprints: Vec<Footprint>,
    structures: Vec<StructurePart>,
    volume: Option<Arc<TileVolume>>,
    /// For the ground just beyond its edges.
    surroundings: (Arc<Surface>, Rect),
}

/// Up to 64 × 64 cells of ground, as plain data. It has the very triangles of the finest mesh: each
/// cell is cut from its north-east corner to its south-west one.
///
/// This is a cheap handle.
#[derive(Clone)]
pub struct Collider(Arc<Inner>);

impl Collider {
    /// `key` is of the finest level, and overlaps the world.
    pub(crate) async fn build(world: &World, key: TileKey, has_volumes: bool) -> Result<Self> {
        let spacing = world.spacing();
        world.prop_index().plan_footprints(&key.rect().area(spacing).grown(-0.5 * spacing)).await?;
        let mut surface = world.sampler().surface_in_steps(key).await?;
        let mut volume = None;
        if has_volumes && world.volume_index().may_exist() {
            // The two share a rim, so they must be of one revision.
            let snapshot = world.edits().snapshot(false);
            volume = world.volume_index().tile_in_steps(key, Some(&snapshot)).await?;
            surface = world.sampler().surface_as_of(key, Some(&snapshot))?;
        }
        let cut = volume.as_deref().filter(|own| own.cuts.rows().any(|row| row != 0));
        let rect = key.rect().overlap(&world.extent()).unwrap_or(key.rect());
        let [columns, rows] = rect.cells();
        let mut heights = Vec::with_capacity(((columns + 1) * (rows + 1)) as usize);
        (0..=rows).for_each(|row| {
            heights.extend_from_slice(&surface.heights_from([0, row])[..=columns as usize])
        });
        let cells = (0..if surface.has_holes() || cut.is_some() { rows } else { 0 })
            .flat_map(|row| (0..columns).map(move |column| [column, row]));
        let holes = cells
            .filter(|&cell| surface.is_hole(cell) || cut.is_some_and(|own| own.is_cut(cell)))
            .map(|cell| cell.map(|at| at as u16))
            .collect();
        let footprints = world.prop_index().footprints_of(key, &rect.area(spacing))?;
        let (area, index) = (rect.area(spacing), world.structure_index());
        let near = index.within_in_steps(world.prop_index(), &area).await?;
        let part = |own: &Structure| own.part(&area, [area.min[0], 0.0, area.min[1]]);
        let structures = near.iter().filter_map(part).collect();
        Ok(Self(Arc::new(Inner {
            rect,
            spacing,
            heights,
            holes,
            footprints,
            structures,
            volume,
            surroundings: (surface, world.extent()),
        })))
    }

    /// The ground that it covers. Its first height is at the north-west corner.
    pub fn area(&self) -> Area {
        self.0.rect.area(self.0.spacing)
    }

    /// The point of the world that [`Collider::triangle_mesh`] is measured from: its north-west
    /// corner, at a height of 0.
    pub fn origin(&self) -> [f64; 3] {
        let [x, z] = self.area().min;
        [x, 0.0, z]
    }

    /// The height of its triangles at `[x, z]`; `None` beside it or over a hole.
    pub fn height(&self, point: [f64; 2]) -> Option<f64> {
        let (Inner { rect, spacing, heights, .. }, [columns, _]) = (&*self.0, self.size());
        let (cell, within) = rect.locate(point, *spacing)?;
        let [column, row] = [0, 1].map(|axis| (cell[axis] - rect.min[axis]) as usize);
        let corners =
            [0, 1, columns, columns + 1].map(|step| heights[row * columns + column + step]);
        (!self.is_hole([column, row])).then(|| interpolate(corners, within))
    }

    fn is_hole(&self, [column, row]: [usize; 2]) -> bool {
        let place = |hole: &[u16; 2]| (hole[1].into(), hole[0].into());
        self.holes().binary_search_by_key(&(row, column), place).is_ok()
    }

    /// Metres between heights.
    pub fn spacing(&self) -> f64 {
        self.0.spacing
    }

    /// Columns (along x) and rows (along z) of heights: 65, or fewer at a world's border.
    pub fn size(&self) -> [usize; 2] {
        self.0.rect.cells().map(|cells| cells as usize + 1)
    }

    /// In metres, row by row.
    pub fn heights(&self) -> &[f32] {
        &self.0.heights
    }

    /// The cells that have no ground, or whose ground is in [`Collider::volumes`], each as the column and row of
    /// its north-west corner.
    pub fn holes(&self) -> &[[u16; 2]] {
        &self.0.holes
    }

    /// The props that stand on it and block bodies, in world coordinates.
    pub fn footprints(&self) -> &[Footprint] {
        &self.0.footprints
    }

    /// The triangles of structures that reach over it. One that crosses its edge is in its neighbour too.
    pub fn structures(&self) -> &[StructurePart] {
        &self.0.structures
    }

    /// Its tunnels, arches and caves, if [`StreamSettings::volumes`](crate::stream::StreamSettings::volumes)
    /// is set.
    pub fn volumes(&self) -> &[VolumePart] {
        self.0.volume.as_ref().map_or(&[], |own| &own.parts)
    }

    /// If `[x, y, z]` is inside its ground, the height of the surface over that. A collider has no inside, so
    /// lift a body that an edit has buried.
    pub fn surface_over(&self, position: [f64; 3]) -> Option<f64> {
        self.first_surface(position, 1.0)
    }

    /// The height of its first surface under `[x, y, z]`, if that faces up.
    ///
    /// Within half a voxel of its edge a volume's triangles may be its neighbour's, so this and
    /// [`Collider::surface_over`] measure that far in.
    pub fn floor(&self, position: [f64; 3]) -> Option<f64> {
        self.first_surface(position, -1.0)
    }

    /// Straight up, or with a `way` of -1 down, if it faces up.
    fn first_surface(&self, [x, y, z]: [f64; 3], way: f64) -> Option<f64> {
        self.area().contains([x, z]).then_some(())?;
        let margin = if self.volumes().is_empty() { 0.0 } else { voxel_size(self.0.spacing) / 2.0 };
        let Area { min, max } = self.area().grown(-margin);
        let position = [x.max(min[0]).min(max[0]), y, z.max(min[1]).min(max[1])];
        let ground =
            self.height([position[0], position[2]]).filter(|own| (own - position[1]) * way > 0.0);
        let length = ground.map_or(f64::MAX, |own| (own - position[1]).abs());
        let hit = self
            .0
            .volume
            .as_ref()
            .and_then(|own| own.hit(position.into(), DVec3::Y * way, length, self.0.spacing));
        hit.map_or(ground, |(distance, normal)| {
            (normal.y > 0.0).then_some(position[1] + distance * way)
        })
    }

    pub(super) fn may_lack_cells(&self) -> bool {
        self.0.surroundings.0.has_holes() || self.0.volume.is_some()
    }

    /// Whether a cell of its tile or its apron is left out of the heightfield.
    pub(super) fn lacks(&self, cell: [i64; 2]) -> bool {
        self.0.surroundings.0.is_hole(cell)
            || self.0.volume.as_ref().is_some_and(|own| own.is_cut(cell))
    }

    /// Its heightfield as vertices, in metres from [`Collider::origin`], and
    /// triangles, counter-clockwise seen from above.
    pub fn triangle_mesh(&self) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
        let [columns, rows] = self.size();
        let metres = |steps: usize| (steps as f64 * self.0.spacing) as f32;
        let vertices = self
            .heights()
            .iter()
            .enumerate()
            .map(|(at, &y)| [metres(at % columns), y, metres(at / columns)]);
        let cells = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| [column, row]));
        let triangles = cells.filter(|&cell| !self.is_hole(cell)).flat_map(|[column, row]| {
            CELL_TRIANGLES.map(|corners| {
                corners.map(|corner| ((row + corner / 2) * columns + column + corner % 2) as u32)
            })
        });
        (vertices.collect(), triangles.collect())
    }

    /// Its tile with the apron, and the samples of that which have ground, from its own corner.
    pub(super) fn with_apron(&self) -> (&Surface, Rect) {
        let ((surface, extent), rect) = (&self.0.surroundings, self.0.rect);
        let padded = rect.grown(crate::ground::APRON as i64).shared(extent).unwrap_or(rect);
        let [min, max] = [padded.min, padded.max]
            .map(|corner| [corner[0] - rect.min[0], corner[1] - rect.min[1]]);
        (surface, Rect { min, max })
    }
}

impl fmt::Debug for Collider {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Collider").field("area", &self.area()).finish_non_exhaustive()
    }
}
