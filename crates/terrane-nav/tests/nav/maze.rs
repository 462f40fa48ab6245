//! Maps of free and blocked pixels, and their shortest paths by brute force.

use image::{GrayImage, ImageFormat, Luma};
use terrane::{ReadAs, World};

use super::{between, distance};
use crate::files::{encode, open_file};
use crate::support::Random;

pub struct Maze {
    pub size: [i64; 2],
    free: Vec<bool>,
}

impl Maze {
    pub fn from_fn(size: [i64; 2], mut is_free: impl FnMut(i64, i64) -> bool) -> Self {
        Self {
            size,
            free: (0..size[0] * size[1]).map(|at| is_free(at % size[0], at / size[0])).collect(),
        }
    }

    /// Walls of up to `longest` pixels over about `share` of it.
    pub fn random(random: &mut Random, size: [i64; 2], share: f64, longest: u64) -> Self {
        let mut maze = Self::from_fn(size, |_, _| true);
        while maze.free.iter().filter(|&&free| !free).count() as f64 / (maze.free.len() as f64)
            < share
        {
            let [x, z] = size.map(|side| (random.bits() % side as u64) as i64);
            let [east, south] = [[1, 0], [0, 1], [1, 1], [-1, 1]][random.bits() as usize % 4];
            for step in 0..=(random.bits() % longest) as i64 {
                let [x, z] = [x + east * step, z + south * step];
                if maze.is_free(x, z) {
                    maze.free[(z * size[0] + x) as usize] = false;
                }
            }
        }
        maze
    }

    pub fn is_free(&self, x: i64, z: i64) -> bool {
        (0..self.size[0]).contains(&x)
            && (0..self.size[1]).contains(&z)
            && self.free[(z * self.size[0] + x) as usize]
    }

    pub fn world(&self, pixel: f64) -> World {
        let shade = |x: u32, z: u32| Luma([255 * u8::from(self.is_free(x.into(), z.into()))]);
        let bytes = encode(
            GrayImage::from_fn(self.size[0] as u32, self.size[1] as u32, shade),
            ImageFormat::Png,
        );
        open_file("maze.png", &bytes, |own| {
            (own.read_as, own.spacing) = (Some(ReadAs::Walkable), Some(pixel))
        })
        .unwrap()
    }

    /// The middle or the north-west corner of a free pixel, but never a corner that two walls pinch.
    pub fn free_point(&self, random: &mut Random) -> [f64; 2] {
        loop {
            let [x, z] = self.size.map(|side| (random.bits() % side as u64) as i64);
            if self.is_free(x, z) && !self.is_pinch(x, z) {
                return [x, z].map(|c| c as f64 + if random.one_in(2) { 0.5 } else { 0.0 });
            }
        }
    }

    fn around(&self, x: i64, z: i64) -> [bool; 4] {
        [(x - 1, z - 1), (x, z - 1), (x - 1, z), (x, z)].map(|(x, z)| self.is_free(x, z))
    }

    fn is_pinch(&self, x: i64, z: i64) -> bool {
        matches!(self.around(x, z), [true, false, false, true] | [false, true, true, false])
    }

    /// In pixels. A line may touch walls, but not pass between two that meet at a point.
    pub fn is_clear(&self, from: [f64; 2], to: [f64; 2]) -> bool {
        const SLACK: f64 = 1e-7;
        let mut cuts = vec![0.0, 1.0];
        for axis in (0..2).filter(|&axis| from[axis] != to[axis]) {
            let lines =
                from[axis].min(to[axis]).ceil() as i64..=from[axis].max(to[axis]).floor() as i64;
            cuts.extend(lines.map(|line| (line as f64 - from[axis]) / (to[axis] - from[axis])));
        }
        cuts.sort_by(f64::total_cmp);
        cuts.windows(2).all(|pair| {
            let [x, z] = between(from, to, (pair[0] + pair[1]) / 2.0);
            let nudges = [(-SLACK, -SLACK), (SLACK, -SLACK), (-SLACK, SLACK), (SLACK, SLACK)];
            let is_on_ground = nudges.iter().any(|(east, south)| {
                self.is_free((x + east).floor() as i64, (z + south).floor() as i64)
            });
            let cut = between(from, to, pair[1]);
            let is_on_the_way = distance(cut, from) > SLACK && distance(cut, to) > SLACK;
            let [x, z] = cut.map(|c| c.round() as i64);
            is_on_ground
                && !(is_on_the_way
                    && distance(cut, cut.map(f64::round)) < SLACK
                    && self.is_pinch(x, z))
        })
    }

    /// The corners that jut out, and the lengths of the clear lines between them.
    pub fn visibility_graph(&self) -> Graph {
        let all = (0..=self.size[1]).flat_map(|z| (0..=self.size[0]).map(move |x| (x, z)));
        let corners =
            all.filter(|&(x, z)| self.around(x, z).iter().filter(|&&free| free).count() == 3);
        Graph::new(corners.map(|(x, z)| [x as f64, z as f64]).collect(), |a, b| self.is_clear(a, b))
    }

    /// The free pixels that are joined to the one at `point`.
    pub fn joined_to(&self, point: [f64; 2]) -> Self {
        let (mut joined, mut open) =
            (Self::from_fn(self.size, |_, _| false), vec![(point[0] as i64, point[1] as i64)]);
        while let Some((x, z)) = open.pop() {
            if self.is_free(x, z) && !joined.is_free(x, z) {
                joined.free[(z * self.size[0] + x) as usize] = true;
                open.extend([(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)]);
            }
        }
        joined
    }

    /// To the nearest free pixel.
    pub fn distance_from(&self, [x, z]: [f64; 2]) -> f64 {
        let free = (0..self.free.len() as i64)
            .map(|at| (at % self.size[0], at / self.size[0]))
            .filter(|&(x, z)| self.is_free(x, z));
        let nearest = free.map(|(west, north)| {
            [x.clamp(west as f64, west as f64 + 1.0), z.clamp(north as f64, north as f64 + 1.0)]
        });
        nearest.map(|near| distance(near, [x, z])).fold(f64::INFINITY, f64::min)
    }
}

pub struct Graph {
    corners: Vec<[f64; 2]>,
    sees: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(
        corners: Vec<[f64; 2]>,
        mut is_clear: impl FnMut([f64; 2], [f64; 2]) -> bool,
    ) -> Self {
        let mut sees = vec![Vec::new(); corners.len()];
        for (a, b) in (0..corners.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if is_clear(corners[a], corners[b]) {
                sees[a].push(b);
                sees[b].push(a);
            }
        }
        Self { corners, sees }
    }

    /// By Dijkstra's method; infinite if there is no way.
    pub fn shortest(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        mut is_clear: impl FnMut([f64; 2], [f64; 2]) -> bool,
    ) -> f64 {
        let mut line = |a, b| if is_clear(a, b) { distance(a, b) } else { f64::INFINITY };
        let mut costs: Vec<_> = self.corners.iter().map(|&corner| line(from, corner)).collect();
        let (mut best, mut open) = (line(from, to), Vec::from_iter(0..costs.len()));
        while let Some(place) =
            (0..open.len()).min_by(|&a, &b| costs[open[a]].total_cmp(&costs[open[b]]))
        {
            let at = open.swap_remove(place);
            if costs[at] >= best {
                break;
            }
            best = best.min(costs[at] + line(to, self.corners[at]));
            for &next in &self.sees[at] {
                costs[next] =
                    costs[next].min(costs[at] + distance(self.corners[at], self.corners[next]));
            }
        }
        best
    }
}
