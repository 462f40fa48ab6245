//! Value noise at single points, for what is too sparse to sample on a grid.

use super::hash::Seed;
use crate::grid::round_down;

/// From -1 to 1, with features one unit wide.
#[inline]
pub fn value_noise(seed: Seed, [x, z]: [f64; 2]) -> f64 {
    let (column, row, ease) = (round_down(x), round_down(z), |t: f64| t * t * (3.0 - 2.0 * t));
    let (east, south) = (ease(x - column as f64), ease(z - row as f64));
    let along = |row: Seed| {
        let end = |column: i64| row.with(column as u64).unit_pair()[0];
        end(column) + (end(column + 1) - end(column)) * east
    };
    let (north_row, south_row) = (along(seed.with(row as u64)), along(seed.with((row + 1) as u64)));
    2.0 * (north_row + (south_row - north_row) * south) - 1.0
}
