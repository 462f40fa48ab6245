//! A collider as Rapier takes it, in Rust or in JavaScript.

use terrane_base::grid::{Rect, triangle};

use super::Collider;

/// How far each ring of a heightfield's apron lies under its neighbour, in metres.
///
/// Rapier treats a heightfield's outer edge as a ledge, which trips a body that slides over a seam.
/// So each goes on under the next, and its edge ends deeper than Rapier looks for contacts.
const APRON_DEPTHS: [f32; 3] = [0.0, 0.006, 0.025];
/// parry's rounding leaves cracks of a few micrometres between cells, and a ball that is exactly over one on level
/// ground falls through. A heightfield is this much wider, so that they are not at round coordinates.
const STRETCH: f64 = 1.0 + 1e-5;

/// A collider's ground with its apron, around [`Collider::heightfield_centre`].
pub struct Heightfield {
    /// Columns, which run along x, and rows.
    pub cells: [usize; 2],
    /// In metres.
    pub size: [f32; 2],
    /// Column by column.
    pub heights: Vec<f32>,
    /// The column and row of each cell that is left out.
    pub lacking: Vec<[usize; 2]>,
}

impl Collider {
    #[doc(hidden)]
    pub fn heightfield(&self) -> Heightfield {
        let ((surface, padded), own) = (self.with_apron(), self.size().map(|side| side as i64 - 1));
        let [columns, rows] = padded.cells().map(|cells| cells as usize);
        let sample =
            |[column, row]: [usize; 2]| [padded.min[0] + column as i64, padded.min[1] + row as i64];
        let places = |columns: usize, rows: usize| {
            (0..columns).flat_map(move |column| (0..rows).map(move |row| [column, row]))
        };
        let heights = places(columns + 1, rows + 1).map(sample).map(|[x, z]| {
            let ring = (-x).max(x - own[0]).max(-z).max(z - own[1]).max(0);
            surface.height([x, z]) - APRON_DEPTHS[ring as usize]
        });
        let cells = places(if self.may_lack_cells() { columns } else { 0 }, rows);
        Heightfield {
            cells: [columns, rows],
            size: padded.area(self.spacing()).size().map(|side| (side * STRETCH) as f32),
            heights: heights.collect(),
            lacking: cells.filter(|&cell| self.lacks(sample(cell))).collect(),
        }
    }

    /// In the world.
    #[doc(hidden)]
    pub fn heightfield_centre(&self) -> [f64; 3] {
        let ([x, z], corner) = (self.with_apron().1.area(self.spacing()).centre(), self.area().min);
        [corner[0] + x, 0.0, corner[1] + z]
    }

    /// How far to lift a body at `position` as this takes the place of `before`.
    #[doc(hidden)]
    pub fn rise_from(&self, before: &Self, position @ [x, y, z]: [f64; 3]) -> f64 {
        if before.volumes().is_empty() && self.volumes().is_empty() {
            let heights = self.own_height([x, z]).zip(before.own_height([x, z]));
            return heights.map_or(0.0, |(now, then)| now - then);
        }
        // It keeps its height over the floor that it had.
        let floor = before.floor(position);
        floor
            .and_then(|floor| Some(self.surface_over([x, floor.midpoint(y), z])? - floor))
            .unwrap_or(0.0)
    }

    /// `None` unless the point is on the tile, and not on the edges that belong to the next.
    fn own_height(&self, point: [f64; 2]) -> Option<f64> {
        let (area, cells) =
            (self.area(), Rect { min: [0; 2], max: self.size().map(|side| side as i64 - 1) });
        (0..2).all(|axis| (area.min[axis]..area.max[axis]).contains(&point[axis])).then_some(())?;
        let (cell, within) =
            cells.locate([0, 1].map(|axis| point[axis] - area.min[axis]), self.spacing())?;
        Some(triangle::interpolate(self.with_apron().0.corners(cell)?, within))
    }
}
