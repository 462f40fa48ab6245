//! Grains that have no room to land. They cost a step nothing, and wake only when they gain room.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use terrane_base::grid::bits::BitTile;

use super::grains::Grain;
use crate::ground::{CellMap, Ground, add_cells};

/// A body with room wakes at least this many grains at a time, so that a narrow way out does not
/// take a flood fill for each.
const MIN_WOKEN: usize = 256;

/// The grains of one tile.
#[derive(Clone, Default)]
struct Pile {
    grains: Vec<Grain>,
    /// Their stored form, so that hashes and saves encode only piles that have changed.
    bytes: OnceLock<Vec<u8>>,
}

#[derive(Clone, Default)]
pub(crate) struct Buried {
    /// By column and row of tiles.
    piles: BTreeMap<[i32; 2], Pile>,
    count: usize,
    /// The tiles of the bodies of loose material that hold grains, while none of those bodies is
    /// known to have changed since it had no room. It only saves work, so it is not stored.
    sealed: Option<BTreeSet<usize>>,
}

impl Buried {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Grain> {
        let mut all = self.piles.values().flat_map(|pile| &pile.grains);
        (0..self.count).map(move |_| all.next().expect("each grain is counted"))
    }

    pub fn add(&mut self, grain: Grain) {
        let pile = self.piles.entry(grain.tile()).or_default();
        pile.grains.push(grain.buried());
        pile.bytes.take();
        (self.count, self.sealed) = (self.count + 1, None);
    }

    /// Appends each grain's stored form.
    pub fn encode(&self, out: &mut Vec<u8>) {
        for Pile { grains, bytes } in self.piles.values() {
            out.extend(bytes.get_or_init(|| Grain::encode_all(grains, Vec::new())));
        }
    }

    /// Wakes grains where changes to these tiles have made room within their reach. Only as many
    /// wake as may fit, and their landing wakes the next.
    pub fn wake_near(&mut self, ground: &Ground, changed: &[usize], flying: &mut Vec<Grain>) {
        if self.count == 0 {
            return;
        }
        let around = || changed.iter().flat_map(|&index| ground.coords_around(index));
        self.sealed.take_if(|sealed| {
            around().filter_map(|tile| ground.index(tile)).any(|index| sealed.contains(&index))
        });
        for tile in BTreeSet::from_iter(around().filter(|tile| self.piles.contains_key(tile))) {
            let (near, room) = ground.near_vacancies(tile);
            self.wake(tile, &near, room, flying);
            self.sealed = None;
        }
    }

    /// Wakes grains that lie in a body of loose material with a vacant pixel beside it.
    pub fn wake_in_open_bodies(&mut self, ground: &Ground, flying: &mut Vec<Grain>) {
        if self.sealed.is_some() {
            return;
        }
        let (mut seen, before) = (CellMap::new(), self.count);
        for (index, cells) in self.cells_in_loose(ground) {
            while let Some(seed) =
                cells.without(seen.get(&index).unwrap_or(&BitTile::EMPTY)).cells().next()
            {
                let body = ground.loose_body(index, seed);
                let mut room = match ground.vacancies_beside(&body).len() {
                    0 => 0,
                    room => room.max(MIN_WOKEN),
                };
                for (index, cells) in body {
                    let tile = ground.coords(index).map(|part| part as i32);
                    room -= self.wake(tile, &cells, room, flying);
                    add_cells(&mut seen, index, cells);
                }
            }
        }
        self.sealed = (self.count == before).then(|| seen.into_keys().collect());
    }

    /// The loose pixels that have a grain buried in them.
    fn cells_in_loose(&self, ground: &Ground) -> CellMap {
        let in_loose = |(&tile, pile): (&[i32; 2], &Pile)| {
            let (index, mut cells) = (ground.index(tile)?, BitTile::EMPTY);
            let loose = ground.tile(index).filter(|tile| tile.has_loose())?.loose();
            pile.grains.iter().map(Grain::cell).for_each(|[x, y]| cells.0[y] |= 1 << x);
            Some((index, &cells & &loose))
        };
        self.piles.iter().filter_map(in_loose).collect()
    }

    /// Wakes up to `most` of the grains in some cells of a tile, and returns how many.
    fn wake(
        &mut self,
        tile: [i32; 2],
        cells: &BitTile,
        most: usize,
        flying: &mut Vec<Grain>,
    ) -> usize {
        let Some(pile) = self.piles.get_mut(&tile) else { return 0 };
        let before = flying.len();
        let taken = pile.grains.extract_if(.., |grain| cells.get(grain.cell())).take(most);
        flying.extend(taken.map(Grain::woken));
        let woken = flying.len() - before;
        if pile.grains.is_empty() {
            self.piles.remove(&tile);
        } else if woken > 0 {
            pile.bytes.take();
            pile.grains.shrink_to(2 * pile.grains.len());
        }
        self.count -= woken;
        woken
    }
}
