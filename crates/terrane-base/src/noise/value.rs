//! Value noise at single points, for what is too sparse to sample on a grid.

use super::hash::Seed;

/// From -1 to 1, with features one unit wide.
pub fn value_noise(seed: Seed, point: [f64; 2]) -> f64 {
    let cell = point.map(f64::floor);
    let [east, south] = [0, 1].map(|i| point[i] - cell[i]).map(|t| t * t * (3.0 - 2.0 * t));
    let [north_row, south_row] = [0, 1].map(|down| {
        let row = seed.with((cell[1] as i64 + down) as u64);
        let [west_end, east_end] =
            [0, 1].map(|across| row.with((cell[0] as i64 + across) as u64).unit_pair()[0]);
        west_end + (east_end - west_end) * east
    });
    2.0 * (north_row + (south_row - north_row) * south) - 1.0
}
