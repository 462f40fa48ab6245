//! A uniform grid that lists the shapes which reach into each of its cells.

use glam::{DVec2, UVec2};

/// In metres, at the least.
const SIDE: f64 = 0.5;
const MAX_CELLS: f64 = 16_384.0;

/// The least and the greatest corner of a rectangle.
pub(crate) type Bounds = [DVec2; 2];

pub(crate) fn bounds_of(points: impl IntoIterator<Item = DVec2>) -> Bounds {
    points
        .into_iter()
        .fold([DVec2::MAX, DVec2::MIN], |[min, max], own| [min.min(own), max.max(own)])
}

pub(crate) fn meet(a: &Bounds, b: &Bounds) -> bool {
    a[0].cmple(b[1]).all() && b[0].cmple(a[1]).all()
}

/// Buffers for searches of one grid.
#[derive(Default)]
pub(crate) struct Found {
    numbers: Vec<u32>,
    /// For each shape, the last search that met it.
    seen_in: Vec<u32>,
    search: u32,
}

#[derive(Default)]
pub(crate) struct Buckets {
    /// Of shapes.
    count: usize,
    corner: DVec2,
    side: f64,
    size: UVec2,
    /// Where each cell's list starts in `members`.
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Buckets {
    /// Covers what lies within `limits`. `touches` is given a shape's number, and the middle and half the
    /// side of a cell that meets its bounds. `None` if there would be over `most` entries.
    pub fn new(
        all: &[Bounds],
        limits: Bounds,
        most: usize,
        touches: impl Fn(usize, DVec2, f64) -> bool,
    ) -> Option<Self> {
        let [min, max] = bounds_of(all.iter().flatten().copied());
        let (min, max) = (min.max(limits[0]), max.min(limits[1]));
        if min.cmpgt(max).any() {
            return Some(Self::default());
        }
        let side = ((max - min).element_product() / MAX_CELLS)
            .sqrt()
            .max((max - min).max_element() / 1024.0);
        // Many small shapes get smaller cells.
        let side = side
            .max(SIDE.min(((max - min).element_product() / all.len() as f64).sqrt() * 2.0))
            .max(0.05);
        let size = ((max - min) / side).as_uvec2() + 1;
        let (mut grid, mut entries) =
            (Self { count: all.len(), corner: min, side, size, ..Self::default() }, Vec::new());
        for (number, bounds) in all.iter().enumerate() {
            let cells =
                grid.cells(bounds).filter(|&cell| touches(number, grid.middle(cell), side / 2.0));
            entries.extend(cells.map(|cell| (cell, number as u32)));
            (entries.len() <= most).then_some(())?;
        }
        grid.starts = vec![0; size.element_product() as usize + 1];
        entries.iter().for_each(|&(cell, _)| grid.starts[cell as usize] += 1);
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        grid.members = vec![0; entries.len()];
        for &(cell, number) in entries.iter().rev() {
            grid.starts[cell as usize] -= 1;
            grid.members[grid.starts[cell as usize] as usize] = number;
        }
        Some(grid)
    }

    fn cells(&self, [min, max]: &Bounds) -> impl Iterator<Item = u32> + use<> {
        let (first, width) = (((*min - self.corner) / self.side).as_uvec2(), self.size.x);
        let end = ((*max - self.corner) / self.side + 1.0).as_uvec2().min(self.size);
        (first.y..end.y)
            .flat_map(move |row| (first.x..end.x).map(move |column| row * width + column))
    }

    fn middle(&self, cell: u32) -> DVec2 {
        self.corner
            + (UVec2::new(cell % self.size.x, cell / self.size.x).as_dvec2() + 0.5) * self.side
    }

    fn list(&self, cell: u32) -> &[u32] {
        &self.members[self.starts[cell as usize] as usize..self.starts[cell as usize + 1] as usize]
    }

    /// In rising order.
    #[inline]
    pub fn at(&self, point: DVec2) -> &[u32] {
        let place = (point - self.corner) / self.side;
        if !(place.cmpge(DVec2::ZERO) & place.cmplt(self.size.as_dvec2())).all() {
            return &[];
        }
        self.list(place.y as u32 * self.size.x + place.x as u32)
    }

    /// Those in the cells that `bounds` meet, each once.
    pub fn near<'a>(&self, bounds: &Bounds, found: &'a mut Found) -> &'a mut Vec<u32> {
        let Found { numbers, seen_in, search } = found;
        *search += 1;
        numbers.clear();
        seen_in.resize(self.count, 0);
        for &number in self.cells(bounds).flat_map(|cell| self.list(cell)) {
            if std::mem::replace(&mut seen_in[number as usize], *search) != *search {
                numbers.push(number);
            }
        }
        numbers
    }

    /// The cells that hold anything.
    pub fn occupied(&self) -> impl Iterator<Item = Bounds> {
        let cells = (0..self.size.element_product()).filter(|&cell| !self.list(cell).is_empty());
        cells.map(|cell| [-0.5, 0.5].map(|half| self.middle(cell) + half * self.side))
    }

    pub fn bytes(&self) -> usize {
        4 * (self.starts.len() + self.members.len())
    }
}
