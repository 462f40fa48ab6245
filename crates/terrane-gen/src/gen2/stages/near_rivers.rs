//! The rivers that are near some samples.

use crate::gen2::plans::Plans;
use crate::gen2::plans::rivers::Water;
use crate::kernels::corridor::Node;
use crate::kernels::near_lines::{Crossings, NearLines};

/// Their edges are their banks.
#[derive(Default)]
pub(super) struct NearRivers(pub NearLines);

/// Visits the pieces whose banks may come within the reach of rivers. Their order is the same for any
/// samples.
pub(super) fn visit(plans: &Plans, samples: Crossings, mut visit: impl FnMut(Water, &[Node])) {
    let units = plans.units;
    let reach = units.steps(units.river_reach());
    for tile in samples.tiles(plans.tile_side(), plans.river_margin()) {
        let rivers = plans.rivers(tile);
        if rivers.rect.is_some_and(|rect| samples.is_near(&rect, reach)) {
            let near = rivers.pieces.iter().filter(|own| samples.is_near(&own.rect, reach));
            near.for_each(|piece| visit(piece.waters[0], &rivers.points[piece.points.clone()]));
        }
    }
}
