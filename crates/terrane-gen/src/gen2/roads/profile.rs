//! Settles a road on the true ground: its bridges, and heights that keep to its grade.

use std::ops::Range;

use terrane_base::grid::{Axes, Rect};
use terrane_base::jobs::{lanes, pause};

use super::line::{STEP, between};
use super::route::Stop;
use super::{HEADROOM, Roads};
use crate::gen2::buffers::Buffers;
use crate::gen2::sites::Placed;
use crate::gen2::stages::waterside::Waterside;
use crate::kernels::corridor::Node;
use crate::kernels::grade::{cut_and_fill, envelope};
use crate::kernels::point::{Point, distance, nearest_on};
use crate::samples::FREEBOARD;

/// Points that are sampled together, on the grid of all their columns and rows.
const GROUP: usize = 16;
/// A leg near water is cut into this many, so that a bridge is little longer than it must be.
const PARTS: usize = 4;
/// In metres. A bridge is built in place of a higher embankment, and no road with a deeper cut.
const HIGHEST_FILL: f32 = 9.0;
pub(super) const DEEPEST_CUT: f32 = 14.0;
/// In metres. Two bridges with less ground between them are one.
const SHORTEST_GAP: f64 = 12.0;
/// In metres: how far from a site's middle its road may end, in height.
const MISS: f32 = 0.01;

/// A finished road.
pub(super) struct Laid {
    pub nodes: Vec<Node>,
    pub rect: Rect,
    pub spans: Vec<Span>,
}

/// A bridge.
pub(super) struct Span {
    /// The nodes at its ends.
    pub ends: [usize; 2],
    /// See `Bridge::height`.
    pub height: f32,
}

/// A point of the road, and what lies under it.
#[derive(Clone, Copy)]
struct Station {
    at: Point,
    level: f32,
    ground: f32,
    /// Metres from a river or a lake, and 0 in the sea.
    to_water: f32,
    /// The least height at which a road is clear of any water.
    floor: f32,
}

impl Roads {
    async fn sample(&self, stops: &[Stop]) -> Vec<Station> {
        let mut stations = Vec::with_capacity(stops.len());
        for group in stops.chunks(GROUP) {
            Buffers::with(|buffers| self.sample_group(group, buffers, &mut stations));
            pause().await;
        }
        stations
    }

    fn sample_group(&self, group: &[Stop], buffers: &mut Buffers, stations: &mut Vec<Station>) {
        let Buffers { scratch, samples, .. } = buffers;
        let line = |axis: usize| {
            let mut line = Vec::from_iter(group.iter().map(|own| own.0[axis].round() as i64));
            line.sort_unstable();
            line
        };
        let axes = Axes::of_lines([line(0), line(1)], lanes(self.ground.simd));
        let grid = axes.grid();
        self.ground.fill(grid, scratch, samples);
        Waterside::with(&self.units, scratch, |water, _| {
            stations.extend(group.iter().map(|&(at, level)| {
                let [column, row] = [(grid.xs, 0), (grid.zs, 1)]
                    .map(|(line, i)| line.partition_point(|&c| c < at[i].round() as i64));
                let index = row * grid.pitch() + column;
                let (ground, flood) = (samples.heights[index], samples.water_level(index));
                let is_sea = flood == self.units.sea.level && ground < flood;
                let (to_water, beside) = if is_sea { (0.0, flood) } else { water.to_water(index) };
                let floor = match to_water < self.bridged_within() {
                    true => beside.max(flood) + HEADROOM,
                    false => flood + FREEBOARD,
                };
                Station { at, level, ground, to_water, floor }
            }));
        });
    }

    /// In metres from water. Nearer ground may not be moved, and so cannot carry a road.
    fn bridged_within(&self) -> f32 {
        Waterside::held(&self.units) + self.units.spacing as f32
    }

    /// With more of them near water.
    async fn stations(&self, line: &[Stop]) -> Vec<Station> {
        let (coarse, near) = (self.sample(line).await, self.bridged_within() + 0.6 * STEP as f32);
        let is_near = |leg: &usize| coarse[*leg].to_water.min(coarse[leg + 1].to_water) < near;
        let parts = (0..line.len() - 1).filter(is_near).flat_map(|leg| {
            (1..PARTS)
                .map(move |part| between(line[leg], line[leg + 1], part as f64 / PARTS as f64))
        });
        let parts = Vec::from_iter(parts);
        let (mut fine, mut all) = (self.sample(&parts).await.into_iter(), vec![coarse[0]]);
        for leg in 0..line.len() - 1 {
            all.extend(fine.by_ref().take(if is_near(&leg) { PARTS - 1 } else { 0 }));
            all.push(coarse[leg + 1]);
        }
        all
    }

    /// The stations of each bridge, from the last on the ground to the first on it again.
    fn crossings(&self, stations: &[Station]) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        for (at, own) in stations.iter().enumerate().take(stations.len() - 1).skip(1) {
            if own.to_water < self.bridged_within() || own.level - own.ground > HIGHEST_FILL {
                let is_close = |last: &&mut Range<usize>| {
                    let gap = distance(stations[last.end - 1].at, stations[at - 1].at);
                    last.end >= at || gap * self.units.spacing < SHORTEST_GAP && last.end + 8 > at
                };
                match spans.last_mut().filter(is_close) {
                    Some(last) => last.end = at + 2,
                    None => spans.push(at - 1..at + 2),
                }
            }
        }
        spans
    }

    /// From its last stop on a stamped site, at each end that has one.
    fn outside_stamps<'a>(&self, line: &'a [Stop], ends: &[Placed; 2]) -> &'a [Stop] {
        let is_on = |end: &Placed, stop: &Stop| {
            let kind = self.sites.kind(end.key);
            kind.is_stamped()
                && distance(stop.0, end.point()) * self.units.spacing <= kind.settings.radius
        };
        let first = line.iter().rposition(|stop| is_on(&ends[0], stop)).unwrap_or(0);
        let last = line.iter().position(|stop| is_on(&ends[1], stop));
        &line[first..=last.filter(|&last| last > first).unwrap_or(line.len() - 1)]
    }

    /// It fails with the points at which a road along `line` would break a limit, or with none if
    /// no other line is likely to do.
    pub(super) async fn lay(&self, line: &[Stop], ends: &[Placed; 2]) -> Result<Laid, Vec<Point>> {
        let line = self.outside_stamps(line, ends);
        let (mut stations, spacing) = (self.stations(line).await, self.units.spacing);
        let (spans, mut faults) = (self.crossings(&stations), Vec::new());
        for span in &spans {
            let deck = &mut stations[span.clone()];
            let (from, to, last) = (deck[0].at, deck[deck.len() - 1].at, deck.len() as f64 - 1.0);
            let excess = distance(from, to) * spacing - self.settings.longest_bridge;
            if excess > self.settings.longest_bridge.max(100.0) {
                return Err(Vec::new());
            } else if excess > 0.0 {
                faults.extend(deck.iter().map(|own| own.at));
            }
            let floor = deck.iter().map(|own| own.floor).fold(f32::MIN, f32::max);
            for (index, own) in deck.iter_mut().enumerate() {
                (own.at, own.floor) =
                    (between((from, 0.0), (to, 0.0), index as f64 / last).0, floor);
            }
        }
        let mut levels = self.levels(&stations, ends).ok_or_else(Vec::new)?;
        for span in &spans {
            let (from, to) = (levels[span.start], levels[span.end - 1]);
            for (index, level) in levels[span.clone()].iter_mut().enumerate() {
                *level = from + (to - from) * (index as f32 / (span.len() - 1) as f32);
            }
        }
        let keeps_limits = |(own, &level): (&Station, &f32)| {
            own.ground - level < DEEPEST_CUT && level > own.floor - 0.5 * FREEBOARD
        };
        faults.extend(
            stations.iter().zip(&levels).filter(|&own| !keeps_limits(own)).map(|own| own.0.at),
        );
        let half_width = 0.5 * self.settings.width as f32;
        let nodes = stations.iter().zip(&levels);
        let nodes =
            Vec::from_iter(nodes.map(|(own, &level)| Node { at: own.at, level, half_width }));
        faults.extend(self.clashes(&nodes).await);
        if !faults.is_empty() {
            return Err(faults);
        }

        let span = |span: Range<usize>| Span {
            ends: [span.start, span.end - 1],
            height: span.map(|at| levels[at] - stations[at].ground).fold(0.0, f32::max),
        };
        Ok(Laid {
            nodes,
            rect: Rect::around(&Vec::from_iter(stations.iter().map(|own| own.at))),
            spans: spans.into_iter().map(span).collect(),
        })
    }

    /// Where a road runs over itself at another height, as one may that loops to climb.
    async fn clashes(&self, nodes: &[Node]) -> Vec<Point> {
        let (spacing, mut found) = (self.units.spacing, Vec::new());
        for (first, own) in nodes.iter().enumerate() {
            if first % 64 == 0 {
                pause().await;
            }
            let mut at = first + 3;
            while let Some([from, to]) = nodes.get(at..).and_then(|rest| rest.first_chunk()) {
                let gap = distance(nearest_on([from.at, to.at], own.at), own.at) * spacing;
                let rise = (from.level - own.level).abs().min((to.level - own.level).abs());
                if gap < self.settings.width + 1.0
                    && f64::from(rise) > STEP * self.settings.max_grade
                {
                    found.push(own.at);
                }
                // No leg is longer than a step, so those skipped are further off.
                at += 1 + ((gap - self.settings.width - 1.0) / (1.1 * STEP)) as usize;
            }
        }
        found
    }

    /// Near those of the route, above all water, and flush with the sites that it starts and ends on.
    fn levels(&self, stations: &[Station], ends: &[Placed; 2]) -> Option<Vec<f32>> {
        // The margin covers the rounding of heights to `f32`.
        let rise = |two: &[Station]| {
            let rise =
                distance(two[0].at, two[1].at) * self.units.spacing * self.settings.max_grade;
            (0.999 * rise as f32 - 4e-7 * two[0].level.abs()).max(0.0)
        };
        let rises = Vec::from_iter(stations.windows(2).map(rise));
        let last = stations.len() - 1;
        let heights = [0, 1].map(|end| match self.sites.kind(ends[end].key).is_stamped() {
            true => stations[end * last].ground,
            false => self.sites.position(&ends[end])[1] as f32,
        });
        let flush = Vec::from_iter(stations.iter().enumerate().map(|(at, own)| {
            let is_on = |end: usize| {
                let kind = self.sites.kind(ends[end].key);
                let from_middle = distance(own.at, ends[end].point()) * self.units.spacing;
                at == end * last
                    || kind.is_level()
                        && from_middle < kind.settings.radius
                        && own.floor <= heights[end]
            };
            (0..2).find(|&end| is_on(end)).map(|end| heights[end])
        }));
        let limit = |none: f32| {
            envelope(flush.iter().map(|own| own.unwrap_or(none)).collect(), &rises, none.signum())
        };
        let (most, least) = (limit(f32::MAX), limit(f32::MIN));
        let floors = envelope(stations.iter().map(|own| own.floor).collect(), &rises, -1.0);
        let planned = cut_and_fill(stations.iter().map(|own| own.level).collect(), &rises);
        let level = |at: usize| planned[at].max(floors[at]).min(most[at]).max(least[at]);
        let is_flush = (0..2).all(|end| (level(end * last) - heights[end]).abs() < MISS);
        is_flush.then(|| (0..=last).map(level).collect())
    }
}
