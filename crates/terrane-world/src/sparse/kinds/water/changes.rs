//! What new records of water tell the journal.

use std::collections::BTreeMap;

use terrane_base::grid::Rect;

use super::{FlowingWater, Place, SIDE, WaterTile, tile_of};
use crate::ground::MAX_LOD;
use crate::sparse::{Changed, Planned, Subject};

/// One change for each square of 4 × 4 tiles in which the water looks different, so that a flood does not
/// fill the journal.
pub(super) fn of(plan: &[Planned<FlowingWater>]) -> Vec<Changed> {
    let (mut squares, mut unseen) = (BTreeMap::<[i64; 2], Seen>::new(), None);
    for Planned { key, record, diff } in plan.iter().filter(|own| own.record != own.diff.0) {
        let place = key.place().unwrap_or(Place { z: 0, x: 0 });
        unseen = Some(Changed::of(Subject::Data, place.rect()));
        if let Some(seen) = difference(place, [record, &diff.0].map(tile_of)) {
            let square = squares.entry([place.z >> 2, place.x >> 2]);
            square.and_modify(|all| *all = all.joined(seen)).or_insert(seen);
        }
    }
    let shown = squares.values().map(|seen| Changed::of(Subject::Water(seen.top_lod), seen.rect));
    // The revision must rise even if nothing shows, since saves go by it.
    shown.chain(unseen.filter(|_| squares.is_empty())).collect()
}

/// Some samples, and the coarsest LOD that has one of them.
#[derive(Clone, Copy)]
struct Seen {
    rect: Rect,
    top_lod: u8,
}

impl Seen {
    fn sample(sample: [i64; 2]) -> Self {
        let top_lod = ((sample[0] | sample[1]).trailing_zeros() as u8).min(MAX_LOD);
        Self { rect: Rect { min: sample, max: sample }, top_lod }
    }

    fn joined(self, other: Self) -> Self {
        Self { rect: self.rect.joined(&other.rect), top_lod: self.top_lod.max(other.top_lod) }
    }
}

fn difference(place: Place, versions: [Option<&WaterTile>; 2]) -> Option<Seen> {
    let rect = place.rect();
    let (old, new) = match versions {
        [None, None] => return None,
        [Some(old), Some(new)] if old.natural == new.natural => (old, new),
        // A record also hides the recipe's water from dug ground, anywhere in the tile.
        _ => return Some(Seen { rect, ..Seen::sample(rect.min) }),
    };
    let rows = (0..SIDE).filter_map(|row| {
        let differs = |at: usize| {
            (old.shown[at] != new.shown[at])
                | ((new.shown[at] > 0) & (old.beds[at] != new.beds[at]))
        };
        let bits = (0..SIDE)
            .fold(0_u32, |bits, column| bits | u32::from(differs(row * SIDE + column)) << column);
        // The bits of the columns that are multiples of 32, 16, 8, 4 and 2.
        let coarsest = [1, 0x1_0001, 0x101_0101, 0x1111_1111, 0x5555_5555, u32::MAX]
            .into_iter()
            .find(|columns| bits & columns != 0)?;
        [bits.trailing_zeros(), bits.ilog2(), (bits & coarsest).trailing_zeros()]
            .map(|column| Seen::sample([rect.min[0] + i64::from(column), rect.min[1] + row as i64]))
            .into_iter()
            .reduce(Seen::joined)
    });
    rows.reduce(Seen::joined)
}
