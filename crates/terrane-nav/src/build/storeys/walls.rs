//! The parts of lines at which a floor does end. They are found by probing columns on either side.

use glam::{DVec2, DVec4};

use super::lines::Line;
use crate::floors::{Column, Floors, SPREAD};

/// In metres: the longest stretch between probes, and how far they stand from where a floor would end.
const STRIDE: f64 = 0.5;
const ASIDE: f64 = 0.003;
/// In metres. Floors that end at heights this near are one wall.
pub(super) const ALIKE: f64 = 0.3;

/// Where walkers on one storey must stop.
pub(super) struct Wall {
    start: DVec2,
    along: DVec2,
    /// Metres from `start`, rising, each with the height of the floor there.
    profile: Vec<[f64; 2]>,
}

impl Wall {
    pub fn ends(&self) -> [DVec2; 2] {
        [self.profile[0], self.last()].map(|[place, _]| self.start + self.along * place)
    }

    /// The least and the greatest of its floor.
    pub fn heights(&self) -> [f64; 2] {
        self.profile
            .iter()
            .fold([f64::MAX, f64::MIN], |[low, high], own| [low.min(own[1]), high.max(own[1])])
    }

    fn last(&self) -> [f64; 2] {
        self.profile[self.profile.len() - 1]
    }

    fn extend(&mut self, point: [f64; 2]) {
        // A level stretch needs only its ends.
        if matches!(self.profile[..], [.., a, b] if a[1] == point[1] && b[1] == point[1]) {
            self.profile.pop();
        }
        self.profile.push(point);
    }

    /// Of its floor, at its nearest point to `point`.
    pub fn height_near(&self, point: DVec2) -> f64 {
        if let [[_, first], [_, last]] = self.profile[..]
            && first == last
        {
            return first;
        }
        let place = self.along.dot(point - self.start);
        let after =
            self.profile.partition_point(|own| own[0] < place).clamp(1, self.profile.len() - 1);
        let [[a, low], [b, high]] = [self.profile[after - 1], self.profile[after]];
        if b > a { low + (high - low) * ((place - a) / (b - a)).clamp(0.0, 1.0) } else { low }
    }
}

pub(super) struct Surveyor<'a> {
    floors: &'a Floors,
    /// The most that a floor rises between two probes, for each metre.
    grade: f64,
    near: Vec<(u32, [u32; 2])>,
    columns: [Column; 2],
    pub walls: Vec<Wall>,
}

impl<'a> Surveyor<'a> {
    pub fn new(floors: &'a Floors) -> Self {
        Self {
            floors,
            grade: floors.walker.grade().min(4.0),
            near: Vec::new(),
            columns: Default::default(),
            walls: Vec::new(),
        }
    }

    /// The heights of the floors that end at a place on a line.
    fn ending(&mut self, line: &Line, place: f64, found: &mut Vec<f64>) {
        let (point, across) = (line.start + line.along * place, line.along.perp());
        // An edge spreads this far to either side.
        let wide = SPREAD * across.abs().element_sum();
        let pairs = match line.is_exact {
            true => [[-wide - ASIDE, -wide + ASIDE], [wide - ASIDE, wide + ASIDE]],
            false => [[-2.0 * wide, 0.0], [0.0, 2.0 * wide]],
        };
        found.clear();
        self.floors.gather(point, across, DVec4::from_slice(pairs.as_flattened()), &mut self.near);
        // The first bit of a pair is set if some face touches only one of its points.
        let differs = self.near.iter().fold(0, |all, (_, [bits, _])| all | (bits ^ (bits >> 1)));
        for (pair, first) in pairs.into_iter().zip([1, 4]) {
            if line.is_exact && differs & first == 0 {
                continue;
            }
            for ((aside, bit), column) in
                pair.into_iter().zip([first, 2 * first]).zip(&mut self.columns)
            {
                let touching = self.near.iter().filter(|(_, [touched, _])| touched & bit != 0);
                let faces = touching.map(|&(number, [_, covered])| (number, covered & bit != 0));
                self.floors.probe_among(faces, point + across * aside, column);
            }
            let walker = &self.floors.walker;
            let step = walker.step + (pair[1] - pair[0]) * self.grade + 1e-4;
            for (own, other) in [(0, 1), (1, 0)] {
                for level in &self.columns[own].levels {
                    let is_near = |height: f64, reach: f64| (height - level.height).abs() <= reach;
                    if !self.columns[other].levels.iter().any(|own| is_near(own.height, step))
                        && !found.iter().any(|&known| is_near(known, ALIKE))
                    {
                        found.push(level.height);
                    }
                }
            }
        }
    }

    /// Where, between a place at which a floor ends and one at which it does not, that changes.
    fn change_between(
        &mut self,
        line: &Line,
        [mut ends, mut goes_on]: [f64; 2],
        height: f64,
    ) -> f64 {
        let mut found = Vec::new();
        for _ in 0..5 {
            let middle = ends.midpoint(goes_on);
            self.ending(line, middle, &mut found);
            let is_there =
                found.iter().any(|own| (own - height).abs() <= self.floors.walker.height / 2.0);
            *(if is_there { &mut ends } else { &mut goes_on }) = middle;
        }
        ends
    }

    pub fn survey(&mut self, line: &Line) {
        let (mut open, mut kept, mut heights) = (Vec::<Wall>::new(), Vec::new(), Vec::new());
        let (reach, mut before) = (self.floors.walker.height / 2.0, line.stops[0]);
        for stops in line.stops.windows(2) {
            // Near a stop, whatever begins there has spread.
            let (inset, length) = (3.0 * SPREAD, stops[1] - stops[0]);
            let strides = ((length - 2.0 * inset) / STRIDE).ceil().max(0.0);
            for stride in 0..=strides as u32 {
                let place = match strides > 0.0 {
                    true => stops[0] + inset + (length - 2.0 * inset) * f64::from(stride) / strides,
                    false => stops[0] + length / 2.0,
                };
                self.ending(line, place, &mut heights);
                let change = |own: &mut Self, places, height| match stride {
                    0 => stops[0],
                    _ => own.change_between(line, places, height),
                };
                for &height in &heights {
                    let gap = |&at: &usize| (open[at].last()[1] - height).abs();
                    let same = (0..open.len())
                        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                        .filter(|at| gap(at) <= reach);
                    let mut wall = same.map(|at| open.swap_remove(at)).unwrap_or_else(|| {
                        let profile = vec![[change(self, [place, before], height), height]];
                        Wall { start: line.start, along: line.along, profile }
                    });
                    wall.extend([place, height]);
                    kept.push(wall);
                }
                for mut wall in open.drain(..) {
                    let height = wall.last()[1];
                    wall.extend([change(self, [before, place], height), height]);
                    self.walls.push(wall);
                }
                std::mem::swap(&mut open, &mut kept);
                before = place;
            }
        }
        for mut wall in open {
            wall.extend([line.stops[line.stops.len() - 1], wall.last()[1]]);
            self.walls.push(wall);
        }
    }
}
