//! Rings of pixels at each distance from an area, for scorched rims and shaded edges.

use terrane_base::grid::bits::{BIT_SIDE, BitTile};

use crate::types::MAX_SCORCH;

/// The window is 128 bits wide, so this is also its limit.
const MAX_RINGS: usize = MAX_SCORCH;

const WINDOW: usize = BIT_SIDE + 2 * MAX_RINGS;

/// The pixels of a tile at distance 1, 2, … from the area, up to `width`.
///
/// `area` gives its bits in the tile that is so many columns and rows away, from -1 to 1.
pub(crate) fn rings(
    area: impl Fn([i32; 2]) -> BitTile,
    width: usize,
) -> impl Iterator<Item = BitTile> {
    let mut window = [0u128; WINDOW];
    for row in -1..=1 {
        let [left, middle, right] = [-1, 0, 1].map(|column| area([column, row]));
        for y in 0..BIT_SIDE {
            let at = (row * BIT_SIDE as i32 + (y + MAX_RINGS) as i32) as usize;
            if let Some(line) = window.get_mut(at) {
                let [left, middle, right] = [&left, &middle, &right].map(|t| u128::from(t.0[y]));
                *line = left >> MAX_RINGS | middle << MAX_RINGS | right << (BIT_SIDE + MAX_RINGS);
            }
        }
    }
    let is_uniform = [0, u128::MAX].iter().any(|all| window.iter().all(|line| line == all));
    (0..if is_uniform { 0 } else { width.min(MAX_RINGS) }).map(move |distance| {
        let before = window;
        for y in 1..WINDOW - 1 {
            let column = before[y - 1] | before[y] | before[y + 1];
            // Growing by a square two times in five, else by a diamond, is nearly round.
            let wide = if distance % 5 % 2 == 1 { column } else { before[y] };
            window[y] = column | wide << 1 | wide >> 1;
        }
        BitTile::from_rows(|y| {
            ((window[y + MAX_RINGS] & !before[y + MAX_RINGS]) >> MAX_RINGS) as u64
        })
    })
}
