//! The course of one piece of river: a smooth line with meanders on plains, and pools between rapids
//! where it is steep. Its ends stay where they are, and it never rises.
//!
//! Meanders are about 11 widths long, after Leopold and Wolman ("River Meanders", 1960).

use std::f32::consts::PI;

use terrane_base::noise::hash::Seed;
use terrane_base::noise::value_noise;

use super::Plans;
use crate::gen2::network::length;
use crate::kernels::corridor::Node;
use crate::kernels::ramp::{greater, mix, smooth, unit};

/// In metres. Shorter meanders would take too many segments.
const SHORTEST_MEANDER: f32 = 80.0;
/// How far a meander swings aside, in radians of its wave.
const SWING: f32 = 1.6;
/// Rise over run. Steeper rivers do not meander, and have rapids.
const STEEP: f32 = 0.035;

/// A node of the network, as a river sees it. Lengths are in metres.
#[derive(Clone, Copy)]
pub(super) struct Station {
    pub position: [f32; 2],
    pub level: f32,
    pub half_width: f32,
    /// How far the river may swing to either side.
    pub room: f32,
    /// How far the water stays level from here, as in a lake or across a larger river.
    pub level_for: f32,
}

/// Appends its points. The first station and the last give only its direction at the ends, and
/// `origin` is where their positions count from, in steps.
pub(super) fn lay(
    plans: &Plans,
    stations: &[Station],
    seed: Seed,
    origin: [f64; 2],
    out: &mut Vec<Node>,
) {
    let (stations, sea) = (smoothed(stations), plans.units.sea.level);
    let legs = || {
        stations
            .windows(4)
            .map(|four| (four, length([0, 1].map(|i| four[2].position[i] - four[1].position[i]))))
    };
    let total: f32 = legs().map(|(_, run)| run).sum();
    let wavelength = (22.0 * stations[stations.len() - 2].half_width).max(SHORTEST_MEANDER);
    let bends = (2.0 * total / wavelength).round().max(1.0);
    let (rate, side) = (PI * bends / total.max(1.0), if seed.0 & 1 == 0 { 1.0 } else { -1.0 });
    let fall = (stations[1].level - stations[stations.len() - 2].level) / total.max(1.0);
    let winding = plans.settings.meanders * (1.0 - 0.8 * smooth(fall / STEEP));
    let step =
        (wavelength / mix(6.0, 10.0, winding)).min(24.0).max(2.0 * plans.units.spacing as f32);

    let point = |four: &[Station], run: f32, t: f32, along: f32| {
        let (from, to, (position, heading)) = (&four[1], &four[2], catmull_rom(four, t));
        // Its features are this many bends long.
        let noise = |bends: f32| {
            value_noise(
                seed.with(bends.to_bits().into()),
                [f64::from(along * rate / (PI * bends)), 0.0],
            ) as f32
        };
        let taper = smooth(along.min(total - along) * rate / 1.2);
        let half_width = mix(from.half_width, to.half_width, t);
        // It leaves its ends at no great angle, or it would cross what joins it there.
        let room = (mix(from.room, to.room, smooth(t)) - half_width)
            .max(0.0)
            .min(mix(0.15, 0.7, winding) * along.min(total - along));
        let swing =
            (SWING / rate * winding * greater(0.8 + 0.55 * noise(1.0) + 0.5 * noise(2.7), 0.1))
                .min(room)
                * taper;
        // Longer, uneven swerves take what room is left.
        let swerve = (SWING / rate * (0.5 + winding)).min(room - swing) * noise(1.9) * taper;
        let phase = along * rate + (0.7 * noise(1.1) + 2.4 * noise(3.3)) * taper;
        // Drawing the crossings back rounds the bends into loops.
        let (aside, ahead) = (
            side * swing * libm::sinf(phase) + swerve,
            -0.2 * swing * (swing * rate).min(1.4) * libm::sinf(2.0 * phase),
        );
        let moved = [
            position[0] + ahead * heading[0] - aside * heading[1],
            position[1] + ahead * heading[1] + aside * heading[0],
        ];
        let [start, end] =
            [from.level_for, to.level_for].map(|level| (level / run.max(1.0)).min(0.75));
        let fallen = unit((t - start) / (1.0 - start - end).max(0.25));
        // A torrent is all rapids already.
        let slope = (from.level - to.level) / run.max(1.0);
        let rapids = 0.9 * smooth(slope / STEEP - 0.5) * (1.0 - smooth(slope / 0.2 - 0.5));
        let level = mix(from.level, to.level, mix(fallen, smooth(smooth(fallen)), rapids));
        let at = [0, 1].map(|axis| origin[axis] + f64::from(moved[axis]) / plans.units.spacing);
        Node { at, level: level.max(to.level).min(from.level).max(sea), half_width }
    };
    let mut along = 0.0;
    for (four, run) in legs() {
        let count = (run / step).ceil().max(1.0);
        for t in (0..count as usize).map(|index| index as f32 / count) {
            let mut node = point(four, run, t, along + t * run);
            if let Some(before) = out.last().filter(|_| along + t > 0.0) {
                node.level = node.level.min(before.level);
            }
            out.push(node);
        }
        along += run;
    }
    let Station { position, level, half_width, .. } = stations[stations.len() - 2];
    let at = [0, 1].map(|axis| origin[axis] + f64::from(position[axis]) / plans.units.spacing);
    out.push(Node { at, level: level.max(sea), half_width });
}

/// A wider river turns less tightly. Each station moves by at most half its room.
fn smoothed(stations: &[Station]) -> Vec<Station> {
    let mut all = stations.to_vec();
    for _ in 0..(0.5 + stations[1].half_width / 4.0).min(6.0) as usize {
        let before = all.clone();
        for at in 2..all.len() - 2 {
            let mean = |i: usize| {
                0.25 * (before[at - 1].position[i] + before[at + 1].position[i])
                    + 0.5 * before[at].position[i]
            };
            let shift = [0, 1].map(|axis| mean(axis) - stations[at].position[axis]);
            let moved = length(shift).min(0.5 * stations[at].room);
            let share = moved / length(shift).max(1e-3);
            all[at].position = [0, 1].map(|axis| stations[at].position[axis] + share * shift[axis]);
            all[at].room = stations[at].room - moved;
        }
    }
    all
}

/// The point and the unit heading, between the middle two of four stations.
fn catmull_rom(four: &[Station], t: f32) -> ([f32; 2], [f32; 2]) {
    let [x, z] = [0, 1].map(|axis| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| four[at].position[axis] - four[1].position[axis]);
        let (square, cube) = (2.0 * a + 4.0 * c - d, 3.0 * (b - c) + d - a);
        let point = four[1].position[axis] + 0.5 * t * (c - a + t * (square + t * cube));
        // The heading turns evenly from end to end, so that a wide meander does not fold.
        [point, mix(c - a, d - b, t)]
    });
    let speed = length([x[1], z[1]]).max(1e-3);
    ([x[0], z[0]], [x[1] / speed, z[1] / speed])
}
