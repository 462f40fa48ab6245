//! Takes back one player's pour, and leaves what has happened since.

use terrane_base::Result;

use super::{FlowingWater, MAX_DEPTH, SAMPLES, Water, WaterTile, tile_of};
use crate::sparse::{Delta, Edits};

/// Adds to `delta` what takes back `done`, which `back` would have undone at the time. Each sample loses
/// as much as `done` gave it, or all that it has; water that has run elsewhere stays.
pub(in crate::sparse) fn revert(
    edits: &Edits,
    [done, back]: [&Delta; 2],
    delta: &mut Delta,
) -> Result<()> {
    let (table, mut tiles) = (edits.table::<FlowingWater>(), Vec::new());
    let left = done.get::<FlowingWater>();
    for (key, before) in back.get::<FlowingWater>() {
        let (Some(place), Ok(at)) = (key.place(), left.binary_search_by_key(key, |own| own.0))
        else {
            continue;
        };
        let (after, now) = (&left[at].1.0, table.water(place, None)?);
        if now.0 == *after {
            tiles.push((place, Water(before.0.clone())));
            continue;
        }
        let (before, after) = (tile_of(&before.0), tile_of(after));
        let mut tile = match (now.tile(), before) {
            (Some(now), _) => Box::new(now.clone()),
            (None, Some(before)) => WaterTile::dry(before.natural),
            (None, None) => continue,
        };
        for at in 0..SAMPLES {
            let [was, became] = [before, after].map(|own| own.map_or(0, |own| own.depths[at]));
            if was != became {
                let bed = before.filter(|_| tile.depths[at] == 0).unwrap_or(&tile).beds[at];
                tile.set(at, (tile.depths[at] + was - became).clamp(0, MAX_DEPTH), bed);
            }
        }
        tiles.push((place, Water::new(Some(tile))));
    }
    delta.set_water(tiles, None);
    Ok(())
}
