//! The rivers of a tile, as pieces that run from one junction, shore or border to the next.

use std::ops::Range;

use terrane_base::grid::Rect;
use terrane_base::jobs::pause;
use terrane_base::noise::hash::Seed;

use super::Plans;
use super::course::{self, Station};
use crate::gen2::network::{Frame, Node, Window, length};
use crate::kernels::corridor;
use crate::kernels::ramp::mix;

/// In cells: how far a river looks for others that it must keep clear of.
const ROOM: usize = 4;
/// The links over which a source widens.
const SPRING: usize = 8;
/// In model metres. A drowned valley deeper than this needs no channel cut.
const DROWNED: f32 = 45.0;

/// The settings of rivers.
pub(in crate::gen2) struct RiverSettings {
    pub seed: Seed,
    /// The catchment of the smallest, in square kilometres.
    pub smallest: f32,
    /// Half the width of one that drains a square kilometre, and the least, in metres.
    pub half_width: f32,
    pub narrowest: f32,
    /// From 0 to 1.
    pub meanders: f32,
}

impl RiverSettings {
    /// In metres, whatever the catchment.
    pub const WIDEST: f32 = 400.0;

    pub fn is_river(&self, node: &Node) -> bool {
        node.catchment >= self.smallest && !node.is_sink()
    }

    fn half_width(&self, catchment: f32) -> f32 {
        (self.half_width * catchment.sqrt()).min(0.5 * Self::WIDEST).max(self.narrowest)
    }
}

/// What a link of a river runs through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::gen2) enum Water {
    River,
    Lake,
    Sea,
    /// It has left the heightmap.
    Edge,
}

pub(in crate::gen2) struct Piece {
    /// The cell of its first node, and that of its last, where the next piece starts.
    pub cells: [[i64; 2]; 2],
    /// The cell before its first, if it only carries on a piece of another tile.
    pub carries_on: Option<[i64; 2]>,
    /// What it runs through, and what it runs into.
    pub waters: [Water; 2],
    pub points: Range<usize>,
    /// Around its full width, in steps.
    pub rect: Rect,
}

pub(in crate::gen2) struct Rivers {
    /// By their first cells, row by row.
    pub pieces: Vec<Piece>,
    pub points: Vec<corridor::Node>,
    /// Around all of them.
    pub rect: Option<Rect>,
}

/// The network around a tile.
struct Basin<'a> {
    plans: &'a Plans,
    window: Window,
}

impl Rivers {
    pub(super) async fn new(plans: &Plans, tile: Frame) -> Self {
        let margin = 2 * ROOM + 2;
        let basin = Basin { plans, window: plans.window(tile.grown(margin)).await };
        let (window, frame) = (&basin.window, basin.window.frame);
        let is_own =
            |at: usize| frame.place(at).iter().all(|c| (margin..margin + tile.side).contains(c));
        let (mut pieces, mut points) = (Vec::new(), Vec::new());
        let mut firsts = Vec::from_iter(frame.inner(margin));
        firsts.retain(|&at| plans.settings.is_river(&window.nodes[at]));
        for first in firsts {
            let above = basin.sole_donor(first);
            if above.is_some_and(is_own) || window.nodes[first].height < -DROWNED {
                continue;
            }
            let (mut nodes, mut last) = (vec![first], first);
            while let Some(next) = window.receiver(last) {
                nodes.push(next);
                last = next;
                if !is_own(next) || basin.sole_donor(next).is_none() {
                    break;
                }
            }
            let (start, cells) = (points.len(), [first, last].map(|at| frame.cell_of(at)));
            let seed = plans.settings.seed.with(cells[0][0] as u64).with(cells[0][1] as u64);
            let origin = frame.origin.map(|c| (2 * c * plans.units.cell) as f64);
            course::lay(plans, &basin.stations(&nodes), seed, origin, &mut points);
            let widest = f64::from(points[points.len() - 1].half_width) / plans.units.spacing;
            let places = Vec::from_iter(points[start..].iter().map(|point| point.at));
            pieces.push(Piece {
                cells,
                carries_on: above.map(|above| frame.cell_of(above)),
                waters: [basin.water(first), basin.water(last)],
                points: start..points.len(),
                rect: Rect::around(&places).grown(widest as i64 + 1),
            });
            pause().await;
        }
        points.shrink_to_fit();
        let rect = pieces.iter().map(|piece| piece.rect).reduce(|a, b| a.joined(&b));
        Self { pieces, points, rect }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Piece>() * self.pieces.capacity() + size_of_val(&*self.points)
    }

    pub fn starting_at(&self, cell: [i64; 2]) -> Option<&Piece> {
        let place = |[column, row]: [i64; 2]| [row, column];
        let found = self.pieces.binary_search_by_key(&place(cell), |piece| place(piece.cells[0]));
        found.ok().map(|at| &self.pieces[at])
    }
}

impl Basin<'_> {
    /// Of the link that leaves a node.
    fn water(&self, at: usize) -> Water {
        let node = &self.window.nodes[at];
        match self.window.receiver(at) {
            _ if node.height <= 0.0 => Water::Sea,
            None => Water::Edge,
            Some(below)
                if node.is_lake()
                    && self.window.nodes[below].is_lake()
                    && self.window.nodes[below].height == node.height =>
            {
                Water::Lake
            }
            Some(_) => Water::River,
        }
    }

    fn donors(&self, at: usize) -> impl Iterator<Item = usize> {
        let all = self
            .window
            .donors(at)
            .map(move |way| at.wrapping_add_signed(self.window.frame.offset(way)));
        all.filter(|&donor| self.plans.settings.is_river(&self.window.nodes[donor]))
    }

    /// The node before, if this one is only a point along a reach.
    fn sole_donor(&self, at: usize) -> Option<usize> {
        let mut donors = self.donors(at);
        let first = donors
            .next()
            .filter(|_| donors.next().is_none() && !self.window.nodes[at].is_sink())?;
        let is_lake = |at: usize| self.window.nodes[at].is_lake();
        // A river that only touches a lake still ends in it.
        (self.water(first) == self.water(at) && (is_lake(first) || !is_lake(at))).then_some(first)
    }

    fn main_donor(&self, at: usize) -> Option<usize> {
        let size = |at: usize| self.window.nodes[at].catchment;
        self.donors(at).max_by(|&a, &b| size(a).total_cmp(&size(b)))
    }

    /// In metres, and below the sea where the valley is. A river is down to a lake's level one link
    /// before it, since the shore lies along that link.
    fn level(&self, at: usize) -> f32 {
        let (nodes, units) = (&self.window.nodes, self.plans.units);
        let lake = self
            .window
            .receiver(at)
            .filter(|&below| nodes[below].is_lake() && !nodes[at].is_lake());
        units.sea.ease(units.height(nodes[lake.unwrap_or(at)].height))
    }

    /// In metres from the window's corner.
    fn position(&self, at: usize) -> [f32; 2] {
        let (place, node) = (self.window.frame.place(at), &self.window.nodes[at]);
        [0, 1].map(|i| (place[i] as f32 + node.at[i]) * 2.0 * self.plans.units.cell_metres())
    }

    /// For a piece's nodes, with one more at each end that gives its direction there.
    fn stations(&self, nodes: &[usize]) -> Vec<Station> {
        let (window, Plans { units, settings, .. }) = (&self.window, self.plans);
        let (first, last, before_last) = (nodes[0], nodes[nodes.len() - 1], nodes[nodes.len() - 2]);
        let is_main = self.main_donor(last) == Some(before_last);
        let above = Vec::from_iter(
            std::iter::successors(self.main_donor(first), |&at| self.main_donor(at)).take(ROOM),
        );
        let below = std::iter::successors(window.receiver(last), |&at| window.receiver(at));
        let below = Vec::from_iter(below.take(if is_main { ROOM } else { 0 }));
        let cell = 2.0 * units.cell_metres();
        let station = |&at: &usize| {
            let (node, position, side) = (&window.nodes[at], self.position(at), window.frame.side);
            let rows = (0..=2 * ROOM).map(|row| at + row * side - ROOM * side);
            let others = rows.flat_map(|middle| middle - ROOM..=middle + ROOM).filter(|other| {
                let node = &window.nodes[*other];
                (settings.is_river(node) || node.is_lake())
                    && ![nodes, &above, &below].iter().any(|own| own.contains(other))
            });
            let gaps = others.map(|other| {
                let gap = length([0, 1].map(|axis| self.position(other)[axis] - position[axis]));
                // The smaller of two rivers gives way.
                let share =
                    if window.nodes[other].catchment < 0.25 * node.catchment { 0.62 } else { 0.3 };
                share * gap
            });
            // The last node has the catchment of all that joins there.
            let catchment = if at == last && self.sole_donor(at).is_none() {
                window.nodes[before_last].catchment
            } else {
                node.catchment
            };
            let catchment =
                if node.is_sink() { window.nodes[before_last].catchment } else { catchment };
            Station {
                position,
                level: self.level(at),
                half_width: settings.half_width(catchment),
                room: gaps.fold(
                    (0.9 * node.floor * units.scale).max(0.15 * cell).min(0.5 * ROOM as f32 * cell),
                    f32::min,
                ),
                level_for: match at {
                    _ if node.is_lake() && at == first => 0.8 * cell,
                    _ if at == last && (!is_main || node.height <= 0.0) => {
                        settings.half_width(node.catchment) + 2.0 * units.bank_width()
                    }
                    _ => 0.0,
                },
            }
        };
        let mut stations = Vec::from_iter(nodes.iter().map(station));
        if above.is_empty() && !window.nodes[first].is_lake() {
            // A source starts as a trickle.
            let count = (stations.len() - 1).min(SPRING);
            for (station, index) in stations.iter_mut().zip(0..count) {
                station.half_width =
                    mix(settings.narrowest, station.half_width, index as f32 / count as f32);
            }
        }
        let beyond = |own: [Station; 2], other: Option<&usize>| {
            let carried = [0, 1].map(|axis| 2.0 * own[0].position[axis] - own[1].position[axis]);
            Station { position: other.map_or(carried, |&at| self.position(at)), ..own[0] }
        };
        let mut end = beyond([stations[nodes.len() - 1], stations[nodes.len() - 2]], below.first());
        if let Some(main) = self.main_donor(last).filter(|_| !is_main) {
            // It turns to meet the larger river nearly square on, or it would run beside it at
            // another height.
            let [from, joint, upstream] = [before_last, last, main].map(|at| self.position(at));
            let [leg, [east, south]] =
                [from, upstream].map(|own| [joint[0] - own[0], joint[1] - own[1]]);
            let side = if east * leg[1] > south * leg[0] { 1.0 } else { -1.0 };
            let scale = 2.5 * length(leg) / length([east, south]).max(1.0);
            end.position = [
                from[0] + scale * (0.2 * east - side * south),
                from[1] + scale * (0.2 * south + side * east),
            ];
        }
        stations.push(end);
        stations.insert(0, beyond([stations[0], stations[1]], above.first()));
        stations
    }
}
