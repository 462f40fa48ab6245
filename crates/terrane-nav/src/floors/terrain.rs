//! A copy of the ground in and around one tile.

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use terrane_base::grid::Rect;
use terrane_base::grid::triangle::{CELL_TRIANGLES, interpolate};
use terrane_world::ground::Surface;

use super::buckets::Bounds;

/// Bits of a cell. The first two say which of its triangles are blocked, as in a `Mask`.
const BLOCKED: u8 = 3;
const PRESENT: u8 = 4;
const NEAR_STRUCTURE: u8 = 8;

/// The ground at a point.
pub(crate) struct Underfoot {
    pub height: f64,
    /// Of water.
    pub depth: f64,
    /// Away from structures it always is, since outlines keep walkers off the rest there.
    pub is_walkable: bool,
}

/// Places are in metres from the tile's corner.
pub(crate) struct Terrain {
    pub window: Rect,
    pub spacing: f64,
    /// The tile's corner, in steps.
    origin: I64Vec2,
    /// At each sample of the window, row by row. A cell has the place of its north-west corner.
    pub heights: Vec<f32>,
    pub depths: Vec<f32>,
    cells: Vec<u8>,
    pub pitch: usize,
}

impl Terrain {
    /// With no ground yet.
    pub fn new(window: Rect, origin: [i64; 2], spacing: f64) -> Self {
        let [pitch, rows] = window.cells().map(|cells| cells as usize + 1);
        let (heights, cells) = (vec![0.0; pitch * rows], vec![0; pitch * rows]);
        Self {
            window,
            spacing,
            origin: origin.into(),
            depths: heights.clone(),
            heights,
            cells,
            pitch,
        }
    }

    pub fn index(&self, [x, z]: [i64; 2]) -> usize {
        (z - self.window.min[1]) as usize * self.pitch + (x - self.window.min[0]) as usize
    }

    /// Copies `cells` from the surface whose first sample is `first`.
    pub fn copy(&mut self, surface: &Surface, first: [i64; 2], cells: &Rect) {
        for z in cells.min[1]..=cells.max[1] {
            for x in cells.min[0]..=cells.max[0] {
                let (at, own) = (self.index([x, z]), [x - first[0], z - first[1]]);
                (self.heights[at], self.depths[at]) =
                    (surface.height(own), surface.water_depth(own));
                if x < cells.max[0] && z < cells.max[1] && !surface.is_hole(own) {
                    self.cells[at] |= PRESENT;
                }
            }
        }
    }

    /// Leaves a cell to a volume.
    pub fn cut(&mut self, cell: [i64; 2]) {
        let at = self.index(cell);
        self.cells[at] &= !PRESENT;
    }

    /// The cells that `bounds` meet.
    fn cells_in(&self, bounds: &Bounds) -> impl Iterator<Item = [i64; 2]> + use<> {
        let [first, last] =
            bounds.map(|corner| (corner / self.spacing).floor().as_i64vec2() + self.origin);
        let (first, last) =
            (first.max(self.window.min.into()), last.min(I64Vec2::from(self.window.max) - 1));
        (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| [x, z]))
    }

    /// Takes over the blocked triangles of the cells that `bounds` meet. `take` gives a cell's.
    pub fn mark_near_structure(&mut self, bounds: &Bounds, mut take: impl FnMut([i64; 2]) -> u8) {
        for cell in self.cells_in(bounds) {
            let at = self.index(cell);
            self.cells[at] |= NEAR_STRUCTURE | take(cell);
        }
    }

    pub fn is_near_structure(&self, bounds: &Bounds) -> bool {
        self.cells_in(bounds).any(|cell| self.cells[self.index(cell)] & NEAR_STRUCTURE != 0)
    }

    /// The triangles of a cell that it has taken over.
    pub fn blocked(&self, cell: [i64; 2]) -> u8 {
        self.cells[self.index(cell)] & BLOCKED
    }

    /// In metres. The window reaches as far past the tile on every side.
    pub fn tile_side(&self) -> f64 {
        (self.window.max[0] + self.window.min[0] - 2 * self.origin.x) as f64 * self.spacing
    }

    pub fn metres(&self, sample: I64Vec2) -> DVec2 {
        (sample - self.origin).as_dvec2() * self.spacing
    }

    /// The place of the cell under a point, and where in it that is.
    #[inline]
    fn locate(&self, point: DVec2) -> (usize, DVec2) {
        let steps =
            point / self.spacing + (self.origin - I64Vec2::from(self.window.min)).as_dvec2();
        let cell = steps.as_uvec2().min(I64Vec2::from(self.window.cells()).as_uvec2() - 1);
        (cell.y as usize * self.pitch + cell.x as usize, steps - cell.as_dvec2())
    }

    #[inline]
    fn value(&self, all: &[f32], (at, within): (usize, DVec2)) -> f64 {
        interpolate([0, 1, self.pitch, self.pitch + 1].map(|step| all[at + step]), within.into())
    }

    /// `None` in a hole, or outside the world.
    #[inline]
    pub fn at(&self, point: DVec2) -> Option<Underfoot> {
        let place @ (at, within) = self.locate(point);
        let (flags, half) = (self.cells[at], if within.element_sum() <= 1.0 { 1 } else { 2 });
        (flags & PRESENT != 0 || flags & NEAR_STRUCTURE == 0).then(|| Underfoot {
            height: self.value(&self.heights, place),
            depth: self.value(&self.depths, place),
            is_walkable: flags & half == 0,
        })
    }

    /// The height of the heightfield and the depth of its water, even where it is cut away.
    pub fn sounding(&self, point: DVec2) -> (f64, f64) {
        let place = self.locate(point);
        (self.value(&self.heights, place), self.value(&self.depths, place))
    }

    /// `None` where it is cut away.
    pub fn uncut_height(&self, point: DVec2) -> Option<f64> {
        let place = self.locate(point);
        (self.cells[place.0] & PRESENT != 0).then(|| self.value(&self.heights, place))
    }

    /// The triangles that `bounds` meet, each with the depths at its corners and whether it is walkable.
    pub fn triangles(&self, bounds: &Bounds) -> impl Iterator<Item = ([DVec3; 3], [f64; 3], bool)> {
        let present =
            self.cells_in(bounds).filter(|&cell| self.cells[self.index(cell)] & PRESENT != 0);
        present.flat_map(move |cell| {
            [0, 1].map(|half| {
                let samples = CELL_TRIANGLES[half]
                    .map(|own| [cell[0] + own as i64 % 2, cell[1] + own as i64 / 2]);
                let corner = |sample: [i64; 2]| {
                    self.metres(sample.into()).extend(self.heights[self.index(sample)].into()).xzy()
                };
                let depths = samples.map(|sample| self.depths[self.index(sample)].into());
                (samples.map(corner), depths, self.blocked(cell) >> half & 1 == 0)
            })
        })
    }

    pub fn bytes(&self) -> usize {
        9 * self.cells.len()
    }
}
