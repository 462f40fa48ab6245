//! Finds the pieces that an edit has cut loose.
//!
//! A search starts from each side of the cut, on the graph of parts. The one that has seen the
//! least area always goes next, and searches that meet become one. So the work is bounded by the
//! pieces that fall or by the way round the cut, and never by the ground that stays (Even and
//! Shiloach, "An On-Line Edge-Deletion Problem", 1981).

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};
use terrane_base::grid::DisjointSets;

use crate::ground::{Cells, Cuts, Ground, Node};
use crate::types::Anchoring;

#[derive(Default)]
struct Search {
    frontier: VecDeque<Node>,
    area: u64,
    anchored: bool,
    /// It has seen its whole piece.
    finished: bool,
    /// The searches of one family are in what was one piece before the cut.
    family: usize,
}

#[derive(Clone, Copy, Default)]
struct Family {
    unfinished: usize,
    /// The area of its largest finished search.
    largest: u64,
}

struct CutSearch<'a> {
    ground: &'a Ground,
    rule: Anchoring,
    least_area: u64,
    owners: FxHashMap<Node, usize>,
    searches: Vec<Search>,
    merged: DisjointSets,
    families: Vec<Family>,
    related: DisjointSets,
}

impl Ground {
    /// The pieces that `cuts` left with nothing to hold them. To stay for being the largest, a
    /// piece needs `least_area` pixels.
    pub fn cut_loose(&self, cuts: &Cuts, rule: Anchoring, least_area: u64) -> Vec<Cells> {
        if rule == Anchoring::Everything || cuts.is_empty() {
            return Vec::new();
        }
        let mut search = CutSearch {
            ground: self,
            rule,
            least_area,
            owners: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            searches: Vec::new(),
            merged: DisjointSets::default(),
            families: Vec::new(),
            related: DisjointSets::default(),
        };
        search.start(cuts);
        search.run();
        search.fallen()
    }

    /// The pieces with a pixel in `tiles` that are wholly unsupported. Unsupported pixels that turn
    /// out to touch supported ground lose their mark.
    pub fn unsupported_pieces(&mut self, tiles: impl Iterator<Item = usize>) -> Vec<Cells> {
        let (mut seen, mut pieces, mut held) = (FxHashSet::default(), Vec::new(), Vec::new());
        for index in tiles {
            if self.tile(index).is_none_or(|tile| tile.unsupported.is_empty()) {
                continue;
            }
            for (at, part) in self.parts(index).iter().enumerate() {
                if part.supported {
                    held.push((index, at));
                }
                if part.supported || !seen.insert((index, at)) {
                    continue;
                }
                let (mut nodes, mut next, mut is_held) = (vec![(index, at)], 0, false);
                while let Some(&(index, at)) = nodes.get(next) {
                    next += 1;
                    for link in self.links(index, self.parts(index)[at].edges) {
                        let supported = self.parts(link.0)[link.1].supported;
                        is_held |= supported;
                        if !supported && seen.insert(link) {
                            nodes.push(link);
                        }
                    }
                }
                if is_held { held.extend(nodes) } else { pieces.push(self.cells_of(nodes)) }
            }
        }
        for (index, cells) in self.cells_of(held) {
            if self.tile(index).is_some_and(|tile| tile.unsupported.get().meets(&cells)) {
                self.open(index).unsupported.remove(&cells);
            }
        }
        pieces
    }
}

impl CutSearch<'_> {
    /// Makes a family of each old part that lost pixels, with a search for all that it touched.
    fn start(&mut self, cuts: &Cuts) {
        let ground = self.ground;
        // The tile and the edges of each family's old part.
        let mut cut_parts: Vec<(usize, [u64; 4])> = Vec::new();
        for (index, before) in cuts.iter().map(|(index, before)| (*index, before)) {
            let removed =
                ground.tile(index).map_or(before.clone(), |tile| before.without(tile.rigid.get()));
            for (_, old) in before.parts().filter(|(_, old)| old.meets(&removed)) {
                let (family, edges) = (self.related.add(), old.edges());
                self.families.push(Family::default());
                // Only the tiles above and to the left have been seen.
                for (side, edge) in edges.into_iter().enumerate().take(2) {
                    let Some(next) = ground.neighbour(index, side) else { continue };
                    let first = cut_parts.partition_point(|(tile, _)| *tile < next);
                    for other in (first..family).take_while(|&other| cut_parts[other].0 == next) {
                        if cut_parts[other].1[side ^ 2] & edge != 0 {
                            self.relate(other, family);
                        }
                    }
                }
                cut_parts.push((index, edges));
                let parts = ground.parts(index).iter().enumerate();
                let remains =
                    parts.filter(|(_, part)| old.get(part.cell())).map(|(at, _)| (index, at));
                let lost_edges = (&old & &removed).edges();
                remains.chain(ground.links(index, lost_edges)).for_each(|at| self.seed(at, family));
            }
        }
    }

    fn seed(&mut self, node: Node, family: usize) {
        if let Some(&owner) = self.owners.get(&node) {
            return self.relate(self.searches[owner].family, family);
        }
        let search = self.merged.add();
        self.searches.push(Search { family, ..Search::default() });
        self.family(search).unfinished += 1;
        self.claim(search, node);
    }

    fn family(&mut self, search: usize) -> &mut Family {
        &mut self.families[self.related.root(self.searches[search].family)]
    }

    fn relate(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|family| self.related.root(family));
        if a != b {
            self.related.join(a, b);
            self.families[a].unfinished += self.families[b].unfinished;
            self.families[a].largest = self.families[a].largest.max(self.families[b].largest);
        }
    }

    fn claim(&mut self, search: usize, node: Node) {
        let anchored = self.is_anchor(node);
        self.owners.insert(node, search);
        let search = &mut self.searches[search];
        search.area += u64::from(self.ground.parts(node.0)[node.1].area);
        search.anchored |= anchored;
        search.frontier.push_back(node);
    }

    fn is_anchor(&self, (index, at): Node) -> bool {
        let (ground, part) = (self.ground, self.ground.parts(index)[at]);
        let sides: &[usize] = match self.rule {
            Anchoring::Bottom => &[2],
            Anchoring::Borders => &[0, 1, 2, 3],
            _ => &[],
        };
        let reaches = |&side: &usize| {
            ground.neighbour(index, side).is_none() && {
                let [width, height] = ground.region(index).size.map(|side| side - 1);
                ground.cells_of(vec![(index, at)]).iter().any(|(_, cells)| match side {
                    2 => cells.0[height as usize] != 0,
                    3 => cells.columns() >> width != 0,
                    _ => part.edges[side] != 0,
                })
            }
        };
        part.indestructible || sides.iter().any(reaches)
    }

    /// Whether the search must go on, to decide if its piece stays or which other one does.
    fn is_needed(&mut self, search: usize) -> bool {
        let Search { area, anchored, .. } = self.searches[search];
        let family = *self.family(search);
        match self.rule {
            Anchoring::Largest => {
                family.unfinished > 1 || area <= family.largest || area < self.least_area
            }
            _ => !anchored,
        }
    }

    fn run(&mut self) {
        let entries =
            self.searches.iter().enumerate().map(|(at, search)| Reverse((search.area, at)));
        let mut queue: BinaryHeap<_> = entries.collect();
        while let Some(Reverse((area, mut search))) = queue.pop() {
            let is_current =
                self.merged.root(search) == search && self.searches[search].area == area;
            if !is_current || !self.is_needed(search) {
                continue;
            }
            let Some((index, at)) = self.searches[search].frontier.pop_front() else {
                self.searches[search].finished = true;
                let family = self.family(search);
                family.unfinished -= 1;
                family.largest = family.largest.max(area);
                continue;
            };
            let ground = self.ground;
            for link in ground.links(index, ground.parts(index)[at].edges) {
                match self.owners.get(&link) {
                    Some(&owner) => search = self.merge(search, owner),
                    None => self.claim(search, link),
                }
            }
            queue.push(Reverse((self.searches[search].area, search)));
        }
    }

    /// Returns the search that stands for both.
    fn merge(&mut self, search: usize, other: usize) -> usize {
        let mut pair = [search, self.merged.root(other)];
        if pair[0] == pair[1] {
            return search;
        }
        pair.sort_by_key(|&at| Reverse(self.searches[at].frontier.len()));
        let [keeper, other] = pair;
        self.merged.join(keeper, other);
        self.relate(self.searches[keeper].family, self.searches[other].family);
        self.family(keeper).unfinished -= 1;
        let frontier = std::mem::take(&mut self.searches[other].frontier);
        let Search { area, anchored, .. } = self.searches[other];
        let search = &mut self.searches[keeper];
        search.frontier.extend(frontier);
        search.area += area;
        search.anchored |= anchored;
        keeper
    }

    fn fallen(mut self) -> Vec<Cells> {
        let mut falls = vec![false; self.searches.len()];
        for search in (0..falls.len()).filter(|&at| self.merged.root(at) == at).collect::<Vec<_>>()
        {
            let Search { area, anchored, finished, .. } = self.searches[search];
            let by_size = self.rule == Anchoring::Largest && area >= self.least_area;
            let family = self.family(search);
            let stays = by_size && family.unfinished == 0 && family.largest == area;
            // Of two largest, the first stays.
            family.unfinished += usize::from(stays);
            falls[search] = finished && !anchored && !stays;
        }
        if !falls.contains(&true) {
            return Vec::new();
        }
        let owned = self.owners.iter().map(|(&node, &owner)| (self.merged.root(owner), node));
        let mut nodes: Vec<_> = owned.filter(|&(search, _)| falls[search]).collect();
        nodes.sort_unstable();
        let pieces = nodes.chunk_by(|a, b| a.0 == b.0);
        pieces
            .map(|piece| self.ground.cells_of(piece.iter().map(|pair| pair.1).collect()))
            .collect()
    }
}
