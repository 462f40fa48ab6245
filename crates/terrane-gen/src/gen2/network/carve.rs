//! Finds the streams that no coarser level holds.
//!
//! In each pass a node sinks to the least height from which it can drain to a neighbour, at a slope
//! that falls with its catchment. That is the steady state of stream-power erosion, and since streams
//! that gather more cut lower and so gather more again, they branch.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use terrane_base::jobs::{pause, vectorised};
use terrane_base::noise::hash::Seed;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum};

use super::{Frame, Node, Pyramid, SINK, UNREACHED, WAYS, Window};
use crate::gen2::country::Terrain;
use crate::kernels::planes::{RUN, map, padded, square};
use crate::kernels::ramp::{greater, lesser, mix, smooth};

/// The run to a neighbour that no link may join. At the least slope it rises past `UNREACHED`.
const BARRED: f32 = 1e12;
/// In square kilometres: the catchments under which ground is a plain slope, over which a stream
/// flattens into a river, under which a canyon has walls, and over which a floor stops widening.
const HILLSLOPE: f32 = 0.2;
const RIVER: f32 = 0.6;
const CANYON: f32 = 4.0;
const WIDEST_FLOOR: f32 = 200.0;
/// The catchment at which a floor has the width that the terrain gives.
const FLOODPLAIN: f32 = 10.0;
/// The slope beside a link, as a multiple of the steepness.
const SIDES: f32 = 1.35;
/// Rises over runs: the least and the greatest of any stream, and the steepness above a cap.
const LEAST_SLOPE: f32 = 0.0008;
const STEEPEST: f32 = 0.95;
const TABLELAND: f32 = 0.012;
/// Scales the slope that is added for each model metre below the lift.
const LIFT: f32 = 0.0038;
/// The share of its slope that a stream loses on another's floodplain.
const LEVELNESS: f32 = 0.92;
/// The least share of its slope that a held stream keeps.
const GRADE: f32 = 0.7;

/// What each pass changes, for each node.
#[derive(Clone)]
struct State {
    heights: Vec<f32>,
    catchments: Vec<f32>,
    floors: Vec<f32>,
    ways: Vec<f32>,
    /// Along those ways.
    runs: Vec<f32>,
}

/// What stays the same.
struct Fixed<'a> {
    side: usize,
    /// In model metres, along the first four ways. The others are a neighbour's.
    runs: [Vec<f32>; 4],
    /// 0 for a free node, 1 for one whose way is held, and 2 if its height is too.
    held: Vec<f32>,
    /// The least height that a node is carved to. For a free one, that of any river or lake beside it.
    banks: Vec<f32>,
    terrain: &'a Terrain,
    /// The area of a cell, in square kilometres.
    own: f32,
}

/// Each pass leaves out that many cells at the edge.
pub(super) async fn carve(
    pyramid: &Pyramid,
    terrain: &Terrain,
    seed: Seed,
    passes: Range<usize>,
    window: &mut Window,
) {
    let (frame, seed) = (window.frame, seed.named("rock"));
    let nodes = || window.nodes.iter();
    let held = |node: &Node| {
        u8::from(node.is_held) + u8::from(node.is_held & (node.is_sink() | node.is_lake()))
    };
    let ways = padded(nodes().map(|node| node.way.into()));
    let runs = runs(pyramid.simd, window, &ways, seed);
    pause().await;
    let fixed = Fixed {
        side: frame.side,
        runs,
        held: padded(nodes().map(|node| held(node).into())),
        banks: banks(window, pyramid.river),
        terrain,
        own: frame.cell() * frame.cell() * 1e-6,
    };
    pause().await;
    let run = |(at, node): (usize, &Node)| match usize::from(node.way) {
        way @ ..4 => fixed.runs[way][at],
        way => window.receiver(at).map_or(0.0, |owner| fixed.runs[way % 4][owner]),
    };
    let mut state = State {
        heights: padded(nodes().map(|node| node.height)),
        catchments: padded(nodes().map(|node| node.catchment)),
        floors: padded(nodes().map(|node| node.floor)),
        runs: padded(nodes().enumerate().map(run)),
        ways,
    };
    pause().await;
    let (mut next, mut laws) = (state.clone(), state.catchments.clone());
    for margin in passes {
        pause().await;
        dispatch!(pyramid.simd, simd => fixed.pass(simd, margin, &state, &mut laws, &mut next));
        std::mem::swap(&mut state, &mut next);
    }
    for (at, node) in window.nodes.iter_mut().enumerate() {
        (node.height, node.catchment) = (state.heights[at], state.catchments[at]);
        (node.floor, node.way) = (state.floors[at], state.ways[at] as u8);
        // No sea was in reach, as at the edge of a window.
        if node.height >= UNREACHED {
            (node.height, node.way) = (pyramid.mouth, SINK);
        }
        let (steepness, walls, cap) = (terrain.steepness[at], terrain.walls[at], terrain.caps[at]);
        let below_cap = smooth((cap - node.height) / (0.15 * cap));
        node.sides =
            mix(TABLELAND, lesser(SIDES * steepness * (1.0 + walls), 0.75 * STEEPEST), below_cap);
    }
}

/// Each square of four nodes allows one of its diagonals, so that no links cross: the one that a
/// link already takes, or else the shorter.
///
/// The rock has a grain, which turns from place to place and is easier to cut along. So streams
/// curve with that, and not with the lattice.
fn runs(simd: Level, window: &Window, ways: &[f32], seed: Seed) -> [Vec<f32>; 4] {
    /// Two thirds of the links are sides, so diagonals are made easier until neither shows.
    const DIAGONAL: f32 = 0.87;
    let (Frame { level, origin, side }, cell) = (window.frame, window.frame.cell());
    let noise = |which: u64, wavelength: f64, amplitude: f64| {
        let spectrum = Spectrum { wavelength, amplitude, octaves: 1, lacunarity: 2.0, gain: 0.5 };
        square(
            &Noise::new(seed.with(which), NoiseKind::Perlin, Fractal::Fbm, spectrum),
            simd,
            origin,
            1,
            side,
        )
    };
    // The cosine and the sine of twice its bearing, times its strength.
    let [cosines, sines] = [0, 1].map(|which| noise(which, 4.3, 1.3 / f64::from(level.max(1) + 1)));
    let hardness = noise(2, 1.37, 0.2);
    let [xs, zs] = [0, 1].map(|axis| padded(window.nodes.iter().map(|node| node.at[axis])));
    let corners = [0, 1, side, side + 1];
    let [[xa, xb, xc, xd], [za, zb, zc, zd], [wa, wb, wc, wd]] =
        [&xs, &zs, ways].map(|plane| corners.map(|at| &plane[at..]));
    let inputs = [xa, xb, xc, xd, za, zb, zc, zd, wa, wb, wc, wd, &cosines, &sines, &hardness];
    let mut runs = vectorised!(
        simd,
        map(
            side * side - side - 1,
            inputs,
            #[inline(always)]
            |values| {
                let [xa, xb, xc, xd, za, zb, zc, zd, wa, wb, wc, wd, cosine, sine, hardness] =
                    values;
                let run = |x: f32, z: f32| {
                    let square = x * x + z * z;
                    let across =
                        ((x * x - z * z) * cosine + 2.0 * x * z * sine) / square + hardness;
                    cell * square.sqrt() * (1.0 + lesser(greater(across, -0.5), 0.7))
                };
                let (falling, rising) =
                    (run(1.0 + xd - xa, 1.0 + zd - za), run(xc - xb - 1.0, 1.0 + zc - zb));
                let is_falling =
                    (wa == 1.0) | (wd == 5.0) | (wb != 3.0) & (wc != 7.0) & (falling < rising);
                [
                    run(1.0 + xb - xa, zb - za),
                    if is_falling { DIAGONAL * falling } else { BARRED },
                    run(xc - xa, 1.0 + zc - za),
                    if is_falling { BARRED } else { DIAGONAL * rising },
                ]
            }
        )
    );
    // The rising diagonal belongs to the square's north-east corner.
    runs[3].insert(0, BARRED);
    runs.iter_mut().for_each(|plane| plane.resize(side * side + RUN, BARRED));
    runs
}

/// Without them, a lower stream would cut away the side of a river's valley, and leave it on a dyke.
fn banks(window: &Window, river: f32) -> Vec<f32> {
    let frame = window.frame;
    let mut banks = vec![-UNREACHED; frame.len() + RUN];
    for at in frame.inner(1) {
        let node = &window.nodes[at];
        if node.is_held && !node.is_sink() && (node.catchment >= river || node.is_lake()) {
            for way in 0..8 {
                let bank = &mut banks[at.wrapping_add_signed(frame.offset(way))];
                *bank = greater(*bank, node.height + 0.05);
            }
        }
    }
    // A held stream cuts only so far at each level, or it would leave a sheer drop upstream.
    for (bank, node) in banks.iter_mut().zip(&window.nodes).filter(|(_, node)| node.is_held) {
        *bank = node.height - 0.25 * frame.cell();
    }
    // Nor does it undercut a lake's outlet.
    for at in frame.inner(1).filter(|&at| window.nodes[at].is_lake()) {
        window.receiver(at).into_iter().for_each(|below| banks[below] = window.nodes[below].height);
    }
    banks
}

/// A vector of a plane's values.
macro_rules! load {
    ($simd:ident, $plane:expr, $at:expr) => {
        S::f32s::from_slice($simd, &$plane[$at..][..S::f32s::LEN])
    };
}

/// Repeats `$body` for each way, as a constant.
macro_rules! for_each_way {
    ($way:ident, $body:block) => {
        for_each_way!(@ $way, $body, 0, 1, 2, 3, 4, 5, 6, 7)
    };
    (@ $way:ident, $body:block, $($number:literal),*) => {
        $({ const $way: usize = $number; $body })*
    };
}

/// A pass is three short loops, since one long one would wait on its roots and run out of registers.
impl Fixed<'_> {
    /// Nodes within `margin` of the edge are left out, since they are wrong already.
    #[inline(always)]
    fn pass<S: Simd>(
        &self,
        simd: S,
        margin: usize,
        state: &State,
        laws: &mut [f32],
        next: &mut State,
    ) {
        for row in margin..self.side - margin {
            let starts =
                (row * self.side + margin..(row + 1) * self.side - margin).step_by(S::f32s::LEN);
            for at in starts.clone() {
                // The catchment to the power of -3/8, and less again for a river.
                let catchment = load!(simd, state.catchments, at);
                let root = (catchment + HILLSLOPE).sqrt().sqrt();
                let law = S::f32s::splat(simd, 1.0)
                    / (root * (root * (catchment * (1.0 / RIVER) + 1.0)).sqrt());
                law.store_slice(&mut laws[at..][..S::f32s::LEN]);
            }
            for at in starts.clone() {
                self.gather(simd, at, state, next);
            }
            for at in starts {
                self.cut(simd, at, state, laws, next);
            }
        }
    }

    /// The three rows of a plane around a vector of nodes, so that few bounds are checked.
    #[inline(always)]
    fn rows<'a, S: Simd>(&self, plane: &'a [f32], at: usize) -> [&'a [f32]; 3] {
        let width = S::f32s::LEN + 2;
        [
            &plane[at - self.side - 1..][..width],
            &plane[at - 1..][..width],
            &plane[at + self.side - 1..][..width],
        ]
    }

    /// Takes catchments one link down, and floors one link up. It leaves the height of each node's
    /// receiver in `next.heights`.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, at: usize, state: &State, next: &mut State) {
        let (splat, out) = (|value: f32| S::f32s::splat(simd, value), at..at + S::f32s::LEN);
        let (heights, floors) =
            (self.rows::<S>(&state.heights, at), self.rows::<S>(&state.floors, at));
        let (ways, catchments) =
            (self.rows::<S>(&state.ways, at), self.rows::<S>(&state.catchments, at));
        let (way, catchment, zero) =
            (load!(simd, ways[1], 1), load!(simd, catchments[1], 1), splat(0.0));
        let (mut gathered, mut floor, mut below) = (splat(self.own), zero, zero);
        for_each_way!(WAY, {
            let (row, column) = ((WAYS[WAY][1] + 1) as usize, (WAYS[WAY][0] + 1) as usize);
            let is_receiver = way.simd_eq(splat(WAY as f32));
            floor = is_receiver.select(load!(simd, floors[row], column), floor);
            below = is_receiver.select(load!(simd, heights[row], column), below);
            let is_donor = load!(simd, ways[row], column).simd_eq(splat((WAY ^ 4) as f32));
            gathered += is_donor.select(load!(simd, catchments[row], column), zero);
        });
        let size = catchment.min(splat(WIDEST_FLOOR));
        let own_floor =
            load!(simd, self.terrain.floors, at) * size * (3.6 / FLOODPLAIN) / (size + 3.0).sqrt();
        let floor = (floor - load!(simd, state.runs, at)).max(own_floor);
        way.simd_lt(splat(SINK.into()))
            .select(floor, zero)
            .store_slice(&mut next.floors[out.clone()]);
        let is_held = load!(simd, self.held, at).simd_gt(zero);
        is_held.select(catchment, gathered).store_slice(&mut next.catchments[out.clone()]);
        below.store_slice(&mut next.heights[out]);
    }

    /// Lowers each node, and chooses its way.
    #[inline(always)]
    fn cut<S: Simd>(&self, simd: S, at: usize, state: &State, laws: &[f32], next: &mut State) {
        let (splat, out) = (|value: f32| S::f32s::splat(simd, value), at..at + S::f32s::LEN);
        let (heights, floors) =
            (self.rows::<S>(&state.heights, at), self.rows::<S>(&state.floors, at));
        let (terrain, law, zero) = (self.terrain, load!(simd, laws, at), splat(0.0));
        let catchment = load!(simd, state.catchments, at);
        let walls = load!(simd, terrain.walls, at) / (catchment * (1.0 / CANYON) + 1.0);
        let slope = (load!(simd, terrain.steepness, at) * law * (walls + 1.0) + LEAST_SLOPE)
            .min(splat(STEEPEST));
        let (cap, gentle) =
            (load!(simd, terrain.caps, at), slope.min(law * TABLELAND + LEAST_SLOPE));
        // Only rivers are lifted, and the largest hardly, so streams stay concave and gaps stay low.
        let (lift, square) = (load!(simd, terrain.lifts, at), catchment * catchment);
        let lift_rate = square * LIFT / ((square + 9.0) * (catchment + 8.0));
        let (height, way) = (load!(simd, heights[1], 1), load!(simd, state.ways, at));
        let old_run = load!(simd, state.runs, at);
        let (mut lowest, mut best, mut best_run) = (splat(UNREACHED), way, old_run);
        for_each_way!(WAY, {
            let (row, column) = ((WAYS[WAY][1] + 1) as usize, (WAYS[WAY][0] + 1) as usize);
            let owner = if WAY < 4 { at } else { at + row * self.side + column - self.side - 1 };
            let (run, below) =
                (load!(simd, self.runs[WAY % 4], owner), load!(simd, heights[row], column));
            let sloping = run - load!(simd, floors[row], column).min(run) * LEVELNESS;
            let steep = below + (slope + (lift - below).max(zero) * lift_rate) * sloping;
            let from = steep.min(cap.max(below + gentle * run));
            let is_best = from.simd_lt(lowest) & below.simd_lt(height);
            lowest = is_best.select(from, lowest);
            (best, best_run) =
                (is_best.select(splat(WAY as f32), best), is_best.select(run, best_run));
        });
        // A held stream cuts down too, as far as its own way lets it, or it would be left on a dyke.
        let (held, graded) =
            (load!(simd, self.held, at), load!(simd, next.heights, at) + slope * old_run * GRADE);
        let is_held = held.simd_gt(zero);
        let carved = height.min(
            (lowest + 0.002).max(is_held.select(graded, lowest)).max(load!(simd, self.banks, at)),
        );
        let sheerest = load!(simd, next.heights, at) + old_run * STEEPEST;
        let carved = is_held.select(carved.min(sheerest), carved);
        held.simd_gt(splat(1.0)).select(height, carved).store_slice(&mut next.heights[out.clone()]);
        is_held.select(way, best).store_slice(&mut next.ways[out.clone()]);
        is_held.select(old_run, best_run).store_slice(&mut next.runs[out]);
    }
}
