//! A road's curve on the map, and its height along that curve.

use super::Paved;
use crate::generator::ON_PAVING;
use crate::kernels::grade::{cut_and_fill, envelope};
use crate::kernels::point::{distance, towards};
use crate::pipeline::Pipeline;
use crate::samples::FREEBOARD;

/// The depth of water over a road that crosses a river, in metres.
const FORD: f32 = 0.2;

/// Points about `step` apart on a cubic through `points`. Its tangents are as long as each leg, so
/// it does not loop where a short leg meets a long one.
pub(super) fn spline(points: &[[f64; 2]], step: f64) -> Vec<[f64; 2]> {
    let tangent = |at: usize| {
        let legs = [at.max(1) - 1, at.min(points.len() - 2)];
        let [a, b] = legs.map(|leg| towards(points[leg], points[leg + 1]));
        [0, 1].map(|axis| 0.5 * (a[axis] + b[axis]))
    };
    let mut line = vec![points[0]];
    for (leg, ends) in points.windows(2).enumerate() {
        let (length, [from, to]) = (distance(ends[0], ends[1]), [tangent(leg), tangent(leg + 1)]);
        let pieces = (length / step).ceil() as usize;
        line.extend((1..=pieces).map(|piece| {
            let t = piece as f64 / pieces as f64;
            [0, 1].map(|axis| {
                let bulge = length * t * (1.0 - t) * (from[axis] * (1.0 - t) - to[axis] * t);
                ends[0][axis] + (ends[1][axis] - ends[0][axis]) * t * t * (3.0 - 2.0 * t) + bulge
            })
        }));
    }
    line
}

/// The ground, with cut and fill in balance wherever it is too steep. The road fords rivers, and
/// crosses still water on a causeway.
pub(super) fn levels(
    under: &Pipeline,
    line: &[[f64; 2]],
    spacing: f64,
    max_grade: f64,
) -> Vec<f32> {
    let earlier = Vec::from_iter(under.find::<Paved>());
    let spots = under.probe(line);
    let rise = |two: &[[f64; 2]]| (distance(two[0], two[1]) * spacing * max_grade) as f32;
    let rises: Vec<f32> = line.windows(2).map(rise).collect();
    let mut ground: Vec<f32> = spots.iter().map(|spot| spot.height).collect();
    for _ in 0..24 {
        let before = ground.clone();
        for (level, three) in ground[1..].iter_mut().zip(before.windows(3)) {
            *level = 0.25 * (three[0] + three[2]) + 0.5 * three[1];
        }
    }
    let (mut floors, mut ceilings) = (vec![f32::MIN; line.len()], vec![f32::MAX; line.len()]);
    for (at, spot) in spots.iter().enumerate() {
        if earlier.iter().any(|own| own.holds(line[at], ON_PAVING)) {
            (floors[at], ceilings[at]) = (spot.height, spot.height);
        } else if !under.is_river(line[at]) {
            floors[at] = spot.water + FREEBOARD;
        } else if spot.water > spot.height {
            (floors[at], ceilings[at]) = (spot.water - FORD, spot.water - FORD);
        }
    }
    let (ceilings, floors) = (envelope(ceilings, &rises, 1.0), envelope(floors, &rises, -1.0));
    let balanced = cut_and_fill(ground, &rises);
    (0..line.len()).map(|at| balanced[at].min(ceilings[at]).max(floors[at])).collect()
}
