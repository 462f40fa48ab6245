//! Which regions of neighbouring tiles are joined.

use glam::I64Vec2;

use crate::cache::{TileError, TileReader};
use crate::mesh::{NEIGHBOURS, Portal, Region};

/// A way out of a region.
pub(crate) struct BorderCrossing {
    pub side: usize,
    /// With the polygon beyond it.
    pub portal: Portal,
    pub region: Region,
}

/// Lists the ways from a region into the tiles that are `allowed`.
pub(crate) fn crossings(
    reader: &mut TileReader,
    (at, region): Region,
    allowed: impl Fn(I64Vec2) -> bool,
    out: &mut Vec<BorderCrossing>,
) -> Result<(), TileError> {
    let tile = reader.get(at)?;
    let own = |side: usize| {
        tile.portals[side].iter().filter(|portal| tile.region(portal.polygon) == region)
    };
    let sides =
        || (0..4).filter(|&side| allowed(at + NEIGHBOURS[side]) && own(side).next().is_some());
    reader.prefetch(sides().map(|side| at + NEIGHBOURS[side]));
    out.clear();
    for side in sides() {
        let (next, beyond) = (at + NEIGHBOURS[side], reader.get(at + NEIGHBOURS[side])?);
        let portals = own(side).flat_map(|portal| tile.portals_across(side, *portal, &beyond));
        out.extend(portals.map(|portal| BorderCrossing {
            side,
            portal,
            region: (next, beyond.region(portal.polygon)),
        }));
    }
    Ok(())
}
