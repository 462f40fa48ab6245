//! Rounds a route's corners. Each depends only on the stops beside it, so roads that share a route
//! share a line.

use super::route::Stop;
use crate::kernels::point::{distance, moved, towards};
use crate::kernels::ramp::mix;

/// In metres: half the width of a hairpin bend, and about the most between two points.
const HAIRPIN: f64 = 7.0;
pub(super) const STEP: f64 = 10.0;
/// The cosine of a turn that is made a hairpin.
const SHARP: f64 = -0.25;

pub(super) fn between(from: Stop, to: Stop, share: f64) -> Stop {
    ([0, 1].map(|i| from.0[i] + (to.0[i] - from.0[i]) * share), mix(from.1, to.1, share as f32))
}

fn cosine(three: &[Stop]) -> f64 {
    let [into, out] = [0, 1].map(|leg| towards(three[leg].0, three[leg + 1].0));
    into[0] * out[0] + into[1] * out[1]
}

/// Makes each sharp corner two, which a cart can get round.
fn widened(stops: &[Stop], spacing: f64) -> Vec<Stop> {
    let mut all = vec![stops[0]];
    for three in stops.windows(3) {
        let (corner, level) = three[1];
        let [back, on] = [0, 2].map(|end| towards(corner, three[end].0));
        match cosine(three) < SHARP {
            true => all.extend(
                [-HAIRPIN, HAIRPIN]
                    .map(|by| (moved(corner, towards(back, on), by / spacing), level)),
            ),
            false => all.push(three[1]),
        }
    }
    all.push(stops[stops.len() - 1]);
    all
}

/// A quadratic B-spline from the first stop to the last.
pub(super) fn rounded(stops: &[Stop], spacing: f64) -> Vec<Stop> {
    let mut corners = widened(stops, spacing);
    corners.insert(0, stops[0]);
    corners.push(stops[stops.len() - 1]);
    let mut line = vec![stops[0]];
    for three in corners.windows(3) {
        let [from, to] = [0, 2].map(|end| between(three[1], three[end], 0.5));
        let lengths = [from, to].map(|end| distance(end.0, three[1].0) * spacing);
        let is_end = lengths.contains(&0.0);
        let turns = if is_end { 0.0 } else { 5.0 * (1.0 - cosine(three)).max(0.0).sqrt() };
        let longest = if is_end { 0.5 } else { 1.0 } * 2.0 * lengths[0].max(lengths[1]);
        let count = (longest / STEP).max(turns).ceil().max(1.0);
        line.extend((1..=count as usize).map(|index| {
            let t = index as f64 / count;
            match is_end {
                true => between(from, to, t),
                false => between(between(from, three[1], t), between(three[1], to, t), t),
            }
        }));
    }
    line
}
