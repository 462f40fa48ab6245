//! Puts a fragment back into the map.

use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::grid::bits::BitTile;

use super::Editor;
use crate::fragments::shears::Shears;
use crate::ground::CellMap;
use crate::types::{Anchoring, FragmentId, Placement, stale_id};

/// Simplified outlines leave a body up to this many pixels above the ground that it rests on.
const MAX_GAP: i32 = 2;

impl Editor<'_> {
    pub(super) fn merge(&mut self, id: FragmentId, placement: Placement) -> Result<()> {
        let fragment = self.fragments.remove(&id).ok_or_else(|| stale_id(id))?;
        let shears = Shears::new(placement.turn);
        let placed = |drop: i32| {
            fragment.pixels().map(move |(at, pixel)| {
                let ([x, y], [left, top]) = (shears.apply(at), placement.pixel);
                ([x.saturating_add(left), (y + drop).saturating_add(top)], pixel)
            })
        };
        let floor = self.ground.size[1] as i32;
        let rests = |&drop: &i32| {
            placed(drop + 1).any(|(at, _)| at[1] == floor || self.ground.is_solid(at))
        };
        let drop = (0..=MAX_GAP).find(rests).unwrap_or(0);
        let may_fall_again = self.settings.anchoring != Anchoring::Everything;
        let (mut touched, mut displaced) = (CellMap::new(), Vec::new());
        for (at, pixel) in placed(drop) {
            let Some((index, [x, y])) =
                self.ground.locate(at).filter(|_| !self.ground.is_solid(at))
            else {
                self.drop_pixel(at, pixel);
                continue;
            };
            if let Some(liquid) = self.ground.take(at) {
                displaced.push((self.flow.grains.flying.len(), at));
                self.flow.launch(self.ground, at, liquid, [0.0; 2]);
            }
            self.ground.put(at, pixel);
            touched.entry(index).or_insert(BitTile::EMPTY).0[y] |= 1 << x;
        }
        self.raise_displaced(displaced, placed(drop).map(|(at, _)| at));
        for (&index, cells) in &touched {
            self.report.cover(self.ground.bounds(index, cells));
            if may_fall_again {
                let tile = self.ground.open(index);
                tile.unsupported.add(&(cells & tile.rigid.get()));
            }
        }
        // Shears can break pixels off a thin edge.
        for piece in self.ground.unsupported_pieces(touched.into_keys()) {
            if self.is_debris(&piece) {
                self.detach(&piece);
            }
        }
        Ok(())
    }

    /// Liquid would find no way out from deep inside a merged fragment, so it starts from the top.
    /// `displaced` has the number and the pixel of each grain.
    fn raise_displaced(
        &mut self,
        mut displaced: Vec<(usize, [i32; 2])>,
        fragment: impl Iterator<Item = [i32; 2]>,
    ) {
        displaced.retain(|&(_, at)| self.ground.is_deep_in_rock(at));
        if displaced.is_empty() {
            return;
        }
        let mut tops = FxHashMap::<i32, i32>::default();
        for [x, y] in fragment {
            tops.entry(x).and_modify(|top| *top = y.min(*top)).or_insert(y);
        }
        for (grain, [x, _]) in displaced {
            self.flow.grains.flying[grain].raise_to(tops[&x]);
        }
    }
}
