//! Finds a vacant pixel for a grain that has stopped, with a bound on the work of one step.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use terrane_base::grid::bits::{BitTile, SIDES};

use super::nearby::chebyshev_distance;
use crate::ground::Ground;

/// Searches in one step, for grains that have no room above them. After that, any grain that is
/// not in a vacant pixel waits.
const MAX_SEARCHES: usize = 4096;
/// Once a step has flooded this many tiles, grains in other bodies of loose material wait.
const MAX_FLOODED: usize = 2048;
/// In pixels. A climb this short is not worth caching.
const SHORT_CLIMB: i32 = 8;

pub(crate) enum Landing {
    At([i32; 2]),
    /// It must try again in the next step.
    Later,
    /// There is no room that it can get to.
    Nowhere,
}

/// Caches the searches of one step, during which pixels may be filled, but not emptied.
#[derive(Default)]
pub(crate) struct Landings {
    searches: usize,
    flooded: usize,
    /// Upright runs of loose pixels: by the pixel above each, its last row.
    climbs: BTreeMap<[i32; 2], i32>,
    /// By tile: the cells of each body of loose material that has been flooded, and its number.
    bodies: FxHashMap<usize, Vec<(BitTile, usize)>>,
    /// For each body, pixels beside it that were vacant, in the order to fill them.
    borders: Vec<VecDeque<[i32; 2]>>,
}

impl Landings {
    /// The pixel itself, or the top of the loose material over it, or a vacant pixel within
    /// reach, or one beside the loose material that is there or within reach.
    pub fn find(&mut self, ground: &Ground, [x, y]: [i32; 2]) -> Landing {
        let at = [x, y.max(0)];
        if self.searches == MAX_SEARCHES {
            return if ground.is_vacant(at) { Landing::At(at) } else { Landing::Later };
        }
        if let Some(top) = self.climb(ground, at) {
            return Landing::At(top);
        }
        self.searches += 1;
        if let Some(near) = ground.nearest(at, Ground::vacant_row) {
            return Landing::At(near);
        }
        if ground.is_loose(at) {
            return self.beside_body(ground, at);
        }
        let Some(wet) = ground.nearest(at, Ground::loose_row) else {
            return Landing::Nowhere;
        };
        self.climb(ground, wet).map_or_else(|| self.beside_body(ground, wet), Landing::At)
    }

    /// The first pixel from `at` upwards that is not loose, if it is vacant.
    fn climb(&mut self, ground: &Ground, at: [i32; 2]) -> Option<[i32; 2]> {
        let [x, mut bottom] = at;
        let rise = |from: i32, to: i32| {
            (to + 1..=from).rev().find(|&y| !ground.is_loose([x, y])).unwrap_or(to)
        };
        let mut y = rise(bottom, bottom - SHORT_CLIMB);
        while ground.is_loose([x, y]) {
            let above = self.climbs.range([x, -1]..[x, y]).next_back();
            let (top, last) = above.map_or((-1, -1), |(&[_, top], &last)| (top, last));
            y = rise(y, last.min(y));
            if y <= last {
                self.climbs.remove(&[x, top]);
                (y, bottom) = (top, bottom.max(last));
            }
        }
        if y < at[1] - SHORT_CLIMB {
            self.climbs.insert([x, y], bottom);
        }
        ground.is_vacant([x, y]).then_some([x, y])
    }

    /// A vacant pixel beside the body of loose material that holds `at`. The caller must fill it.
    fn beside_body(&mut self, ground: &Ground, at: [i32; 2]) -> Landing {
        let Some((index, cell)) = ground.locate(at) else { return Landing::Nowhere };
        let known = self.bodies.get(&index).into_iter().flatten().find(|(own, _)| own.get(cell));
        let number = match known {
            Some(&(_, number)) => number,
            None if self.flooded >= MAX_FLOODED => return Landing::Later,
            None => self.flood(ground, index, cell),
        };
        let border = &mut self.borders[number];
        let Some(place) =
            std::iter::from_fn(|| border.pop_front()).find(|&at| ground.is_vacant(at))
        else {
            return Landing::Nowhere;
        };
        let beyond = SIDES.map(|[east, south]| [place[0] + east, place[1] + south]);
        border.extend(beyond.into_iter().filter(|&at| ground.is_vacant(at)));
        Landing::At(place)
    }

    /// Caches the body that holds a cell of a tile, and gives its number.
    fn flood(&mut self, ground: &Ground, index: usize, cell: [usize; 2]) -> usize {
        let (at, body) = (ground.pixel_at(index, cell), ground.loose_body(index, cell));
        let mut border = ground.vacancies_beside(&body);
        border.sort_unstable_by_key(|&other| (chebyshev_distance(at, other), other));
        let number = self.borders.len();
        self.flooded += body.len();
        self.borders.push(border.into());
        for (index, cells) in body {
            self.bodies.entry(index).or_default().push((cells, number));
        }
        number
    }
}
