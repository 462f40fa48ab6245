//! A heuristic for weighted searches: the cost to the goal on a coarse grid, whose every cell is as cheap as the
//! cheapest ground in it.
//!
//! A straight line at the price of a road says next to nothing where roads are few. This knows where they are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};
use terrane_base::grid::Area;

use crate::cache::{TileError, TileReader};
use crate::mesh::{CELLS, Layout, TileRect};

/// It is not made for a trip that needs more cells.
const MAX_CELLS: f64 = (1 << 20) as f64;
/// About how much longer a way along the grid is than a straight line: at most 1.082.
const ZIGZAG: f32 = 1.04;
/// It goes on past the start to this share more than the start's cost, since the true cost is higher.
const BEYOND: f32 = 1.1;
/// Cells between two checks of the budget.
const AT_ONCE: usize = 512;
const UNREAD: f32 = -1.0;

pub(super) struct Forecast {
    window: TileRect,
    /// In metres: its first corner, and the side of a cell. Everything else is in cells.
    corner: DVec2,
    side: f64,
    size: IVec2,
    start: IVec2,
    /// No cell is cheaper.
    least: f32,
    prices: Vec<f32>,
    /// Negative once they are final.
    costs: Vec<f32>,
    /// The bits of an estimate, and then the number of a cell.
    open: BinaryHeap<Reverse<u64>>,
    /// No way from the start through a cell that is not final costs less.
    bound: f32,
    /// What the way from the middle of the goal's cell to the goal may save.
    slack: f32,
}

impl Forecast {
    pub fn new(
        layout: &Layout,
        [start, goal]: [DVec2; 2],
        least: f64,
        limits: TileRect,
    ) -> Option<Self> {
        let reach = (start.distance(goal) / layout.metres()) as i64 + 2;
        let [from, to] = [start, goal].map(|end| layout.tile_at(end));
        let (min, max) = (
            (from.min(to) - reach).max(limits.min - 1),
            (from.max(to) + reach).min(limits.max + 1),
        );
        let window = Some(TileRect { min, max })
            .filter(|own| own.count() * f64::from(CELLS * CELLS) <= MAX_CELLS)?;
        let (corner, side) =
            (layout.to_metres(min, IVec2::ZERO), layout.metres() / f64::from(CELLS));
        let size = (max - min + 1).as_ivec2() * CELLS;
        let ([start, goal], count) = (
            [start, goal].map(|end| ((end - corner) / side).as_ivec2()),
            size.element_product() as usize,
        );
        let (mut costs, first) = (vec![f32::INFINITY; count], goal.y * size.x + goal.x);
        *costs.get_mut(first as usize)? = f32::MIN_POSITIVE;
        let (prices, open) = (vec![UNREAD; count], BinaryHeap::from([Reverse(first as u64)]));
        Some(Self {
            window,
            corner,
            side,
            size,
            start,
            least: least as f32,
            prices,
            costs,
            open,
            bound: f32::INFINITY,
            slack: 0.0,
        })
    }

    pub fn area(&self, layout: &Layout) -> Area {
        layout.area(&self.window)
    }

    pub fn bytes(&self) -> usize {
        8 * (self.costs.len() + self.open.capacity())
    }

    fn read(&mut self, reader: &mut TileReader, cell: IVec2) -> Result<(), TileError> {
        let (tile, first) =
            (reader.get(self.window.min + (cell / CELLS).as_i64vec2())?, cell / CELLS * CELLS);
        for row in 0..CELLS {
            let prices = &mut self.prices[((first.y + row) * self.size.x + first.x) as usize..]
                [..CELLS as usize];
            match tile.cheapest.chunks_exact(CELLS as usize).nth(row as usize) {
                Some(own) => prices.copy_from_slice(own),
                None => prices.fill(f32::INFINITY),
            }
        }
        Ok(())
    }

    /// Spreads a little from the goal, and says whether it is ready.
    pub fn step(&mut self, reader: &mut TileReader) -> Result<bool, TileError> {
        let width = self.size.x;
        for _ in 0..AT_ONCE {
            let Some(&Reverse(entry)) = self.open.peek() else { return Ok(true) };
            let (estimate, at) = (f32::from_bits((entry >> 32) as u32), entry as u32 as usize);
            let (cell, cost) = (IVec2::new(at as i32 % width, at as i32 / width), self.costs[at]);
            if cost < 0.0 {
                self.open.pop();
                continue;
            }
            if estimate > self.bound
                || cell.min_element() == 0
                || (self.size - cell).min_element() == 1
            {
                self.bound = estimate;
                return Ok(true);
            }
            for corner in [[-1, -1], [1, -1], [-1, 1], [1, 1]].map(|own| cell + IVec2::from(own)) {
                if self.prices[(corner.y * width + corner.x) as usize] == UNREAD {
                    self.read(reader, corner)?;
                }
            }
            self.open.pop();
            self.costs[at] = -cost;
            if estimate == 0.0 {
                self.slack = 0.7 * self.prices[at];
            }
            if cell == self.start {
                self.bound = BEYOND * cost + 1.0;
            }
            for step in [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]]
                .map(IVec2::from)
            {
                let next = at.wrapping_add_signed((step.y * width + step.x) as isize);
                let half =
                    if step.x == 0 || step.y == 0 { 0.5 } else { std::f32::consts::FRAC_1_SQRT_2 };
                let cost = cost + half * (self.prices[at] + self.prices[next]);
                if cost < self.costs[next] {
                    self.costs[next] = cost;
                    let estimate =
                        cost + self.least * (cell + step - self.start).as_vec2().length();
                    self.open.push(Reverse(u64::from(estimate.to_bits()) << 32 | next as u64));
                }
            }
        }
        Ok(false)
    }

    /// About the least that the way from a point to the goal costs.
    #[inline]
    pub fn left(&self, point: DVec2) -> f64 {
        let place = ((point - self.corner) / self.side - 0.5).as_vec2();
        let cell = place.as_ivec2().clamp(IVec2::ZERO, self.size - 2);
        let (at, within) = ((cell.y * self.size.x + cell.x) as usize, place - cell.as_vec2());
        let costs = [0, 1, self.size.x as usize, self.size.x as usize + 1]
            .map(|step| -self.costs[at + step]);
        let cost = match costs {
            [nw, ne, sw, se] if costs.iter().all(|&own| own > 0.0) => {
                let (north, south) = (nw + (ne - nw) * within.x, sw + (se - sw) * within.x);
                north + (south - north) * within.y
            }
            _ => {
                let unknown =
                    self.bound.min(f32::MAX) - self.least * (place - self.start.as_vec2()).length();
                costs.into_iter().filter(|&own| own > 0.0).reduce(f32::min).unwrap_or(unknown)
            }
        };
        f64::from(cost / ZIGZAG - self.slack) * self.side
    }
}
