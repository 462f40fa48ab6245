//! The shape of one cave. Lengths are in metres, and places are measured from the cave's anchor.
//!
//! All its pieces stand on one smooth floor, so there is no ledge wherever they join or cross.

use fearless_simd::Level;
use glam::Vec2;
use terrane_base::noise::hash::Seed;

use crate::kernels::ramp::{greater, lesser, mix, smooth, unit, whole};

/// The most that the rock's unevenness moves a wall or a ceiling. It never moves one inwards.
pub(super) const ROUGHNESS: f32 = 2.0;
/// The height over the floor under which walls curve in.
pub(super) const UNDERCUT: f32 = 1.0;

/// A stream of numbers from 0 to 1.
pub(super) struct Draws(pub Seed);

impl Draws {
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.with(1);
        self.0.unit_pair()[0] as f32
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        mix(least, most, self.unit())
    }

    /// A unit vector.
    pub fn way(&mut self) -> Vec2 {
        turned(Vec2::X, self.between(0.0, std::f32::consts::TAU))
    }
}

/// `angle` is in radians.
pub(super) fn turned(way: Vec2, angle: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(angle);
    way * cosine + way.perp() * sine
}

/// Goes from 0 to 1 and back in each unit, in straight lines.
#[inline(always)]
fn zigzag(phase: f32) -> f32 {
    2.0 * (phase - whole(phase)).abs()
}

/// The section of a hollow at one place: a rounded arch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub at: Vec2,
    pub half_width: f32,
    /// Over the floor.
    pub height: f32,
}

/// A section that is swept from one node to another. Both are the same for a dome.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub ends: [Node; 2],
    /// The span over the square of its length.
    along: Vec2,
}

impl Piece {
    pub fn new(from: Node, to: Node) -> Self {
        let span = to.at - from.at;
        Self { ends: [from, to], along: span / span.length_squared().max(1e-6) }
    }

    /// The section that is nearest to a place.
    #[inline(always)]
    pub fn nearest(&self, at: Vec2) -> Node {
        let [from, to] = self.ends;
        let share = unit((at - from.at).dot(self.along));
        Node {
            at: from.at + (to.at - from.at) * share,
            half_width: mix(from.half_width, to.half_width, share),
            height: mix(from.height, to.height, share),
        }
    }

    /// The corners of the rectangle around it and a margin.
    pub fn corners(&self, margin: f32) -> [Vec2; 2] {
        let [(a, near), (b, far)] = self.ends.map(|end| (end.at, end.half_width + margin));
        [(a - near).min(b - far), (a + near).max(b + far)]
    }
}

/// It falls from the sill of the mouth, levels out, and then tilts and rolls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    pub sill: Vec2,
    pub level: f32,
    /// A unit vector, into the hill.
    pub inward: Vec2,
    /// The fall over run of the ramp, and its length.
    pub grade: f32,
    pub ramp: f32,
    /// The rise over run beyond that.
    pub tilt: Vec2,
    /// The turns to a metre along x and z, the phase and the height of each swell.
    pub swells: [(Vec2, f32, f32); 4],
}

impl Floor {
    /// The length over which the ramp levels out.
    const EASING: f32 = 14.0;

    pub fn swells(draws: &mut Draws) -> [(Vec2, f32, f32); 4] {
        [(110.0, 5.0), (61.0, 2.4), (23.0, 0.5), (7.3, 0.12)]
            .map(|(wavelength, height)| (draws.way() / wavelength, draws.unit(), height))
    }

    #[inline(always)]
    pub fn height(&self, at: Vec2) -> f32 {
        let offset = at - self.sill;
        let depth = offset.dot(self.inward);
        let eased = lesser(greater(depth - self.ramp, 0.0), Self::EASING);
        let run = lesser(depth, self.ramp) + eased - eased * eased * (0.5 / Self::EASING);
        let beyond = greater(depth - self.ramp, 0.0);
        let mut rolling = self.tilt.dot(offset - self.inward * self.ramp);
        for (turns, phase, height) in self.swells {
            rolling += height * (smooth(zigzag(turns.dot(offset) + phase)) - 0.5);
        }
        self.level - self.grade * run + rolling * smooth(beyond * (1.0 / 40.0))
    }

    /// Rise over run.
    pub fn steepness(&self, at: Vec2) -> f32 {
        let rise = |way: Vec2| self.height(at + way) - self.height(at - way);
        0.5 * Vec2::new(rise(Vec2::X), rise(Vec2::Y)).length()
    }
}

/// The unevenness of walls: zigzags across one another's phases, which gives facets and ledges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rock {
    /// The turns to a metre along x and z, the phase, and the turns to a metre along y.
    waves: [(Vec2, f32, f32); 6],
}

impl Rock {
    pub fn new(draws: &mut Draws) -> Self {
        // The first three bend the others. The last is the beds, which lie nearly level.
        let lengths =
            [(13.0, 17.0), (9.0, -11.0), (6.1, 23.0), (11.0, 19.0), (5.3, -9.0), (40.0, 3.1)];
        let mut way = draws.way();
        let waves = lengths.map(|(across, up)| {
            way = turned(way, draws.between(1.0, 1.4));
            (way / across, draws.unit(), 1.0 / up)
        });
        Self { waves }
    }

    /// For `depth`, in one column.
    #[inline(always)]
    pub fn phases(&self, at: Vec2) -> [f32; 6] {
        let mut phases = [0.0; 6];
        for (phase, (turns, first, _)) in phases.iter_mut().zip(&self.waves) {
            *phase = turns.dot(at) + first;
        }
        phases
    }

    /// How far the rock is worn back, from 0 to `ROUGHNESS`.
    #[inline(always)]
    pub fn depth(&self, phases: &[f32; 6], y: f32) -> f32 {
        let (w, p) = (&self.waves, phases);
        let (a, b, c) =
            (zigzag(p[0] + w[0].2 * y), zigzag(p[1] + w[1].2 * y), zigzag(p[2] + w[2].2 * y));
        let broad = zigzag(p[3] + w[3].2 * y + 0.45 * a + 0.25 * b);
        let fine = zigzag(p[4] + w[4].2 * y + 0.5 * b - 0.3 * c);
        let beds = zigzag(p[5] + w[5].2 * y + 0.2 * c);
        ROUGHNESS * (0.47 * broad + 0.27 * fine + 0.26 * beds * (0.3 + 0.7 * a))
    }
}

/// Rock that is left standing in a chamber, and widens towards the floor and the ceiling.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pillar {
    pub at: Vec2,
    /// Its radius at the waist. Below 0, it is a stalagmite under a stalactite.
    pub waist: f32,
    /// And at the floor.
    pub foot: f32,
    /// Of the waist, over the floor.
    pub height: f32,
}

impl Pillar {
    /// How much wider than its foot it grows under the ceiling.
    pub const SPREAD: f32 = 0.8;

    /// At a height over the floor.
    #[inline(always)]
    pub fn radius(&self, height: f32) -> f32 {
        let share = height * (1.0 / self.height) - 1.0;
        lesser(mix(self.waist, self.foot, share * share), self.foot + Self::SPREAD)
    }
}

/// What the pieces of a cave share.
#[derive(Debug)]
pub(super) struct Shape {
    pub simd: Level,
    /// In the world, as `[x, z]`.
    pub anchor: [f64; 2],
    pub floor: Floor,
    pub rock: Rock,
    pub pillars: Vec<Pillar>,
}

impl Shape {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.pillars)
    }
}
