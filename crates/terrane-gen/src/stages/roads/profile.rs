//! A road's curve on the map, and its height along that curve.

use terrane_base::{Error, Result};
use terrane_recipe::Road;

use super::route::route;
use super::{FREEBOARD, Paved, Paving};
use crate::generator::ON_PAVING;
use crate::kernels::corridor::{Corridor, Node};
use crate::pipeline::Setup;

/// Of all roads together: 750 km, if they are 6 m wide.
const MAX_SEGMENTS: f64 = 250_000.0;
/// The depth of water over a road that crosses a river, in metres.
const FORD: f32 = 0.2;

pub(super) fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    let [x, z] = [b[0] - a[0], b[1] - a[1]];
    (x * x + z * z).sqrt()
}

impl Paved {
    /// It meets earlier roads and pads at their level.
    pub(super) fn road(setup: &Setup, settings: &Road) -> Result<Self> {
        let spacing = setup.spacing();
        let mut points: Vec<_> = settings.points.iter().map(|p| p.map(|c| c / spacing)).collect();
        let step = (0.5 * settings.width / spacing).max(2.0);
        let laid: usize =
            setup.ground.find::<Self>().map(|own| own.corridor.segments().len()).sum();
        let check = |points: &[[f64; 2]]| {
            let pieces = points.windows(2).map(|two| (distance(two[0], two[1]) / step).ceil());
            if pieces.sum::<f64>() + laid as f64 > MAX_SEGMENTS {
                return Err(Error::limit(format!(
                    "the roads are past the limit of {MAX_SEGMENTS} segments, each half as long as \
                     its road is wide; shorten them"
                )));
            }
            Ok(())
        };
        check(&points)?;
        if settings.route {
            points = route(setup, &points, settings);
            check(&points)?;
        }
        let line = spline(&points, step);
        let half_width = 0.5 * settings.width as f32;
        let nodes = line.iter().zip(levels(setup, &line, settings));
        let nodes: Vec<_> = nodes.map(|(&at, level)| Node { at, level, half_width }).collect();
        let segments = nodes.windows(2).map(|two| [two[0], two[1]]).collect();
        Ok(Self {
            corridor: Corridor::new(segments, spacing, half_width + 2.0),
            pad_height: None,
            shoulder: settings.shoulder as f32,
            paving: Paving::new(setup, settings.material.as_deref(), settings.colour),
        })
    }
}

/// Points about `step` apart on a cubic through `points`. Its tangents are as long as each leg, so
/// it does not loop where a short leg meets a long one.
fn spline(points: &[[f64; 2]], step: f64) -> Vec<[f64; 2]> {
    let towards = |from: [f64; 2], to: [f64; 2]| {
        [0, 1].map(|axis| (to[axis] - from[axis]) / distance(from, to).max(1e-9))
    };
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
fn levels(setup: &Setup, line: &[[f64; 2]], settings: &Road) -> Vec<f32> {
    let earlier = Vec::from_iter(setup.ground.find::<Paved>());
    let spots = setup.ground.probe(line);
    let rise =
        |two: &[[f64; 2]]| (distance(two[0], two[1]) * setup.spacing() * settings.max_grade) as f32;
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
        } else if !setup.ground.is_river(line[at]) {
            floors[at] = spot.water + FREEBOARD;
        } else if spot.water > spot.height {
            (floors[at], ceilings[at]) = (spot.water - FORD, spot.water - FORD);
        }
    }
    // Each of these keeps to the grade, and so does any mean, least or greatest of them.
    let [cut, ceilings] = [ground.clone(), ceilings].map(|levels| envelope(levels, &rises, 1.0));
    let [filled, floors] = [ground, floors].map(|levels| envelope(levels, &rises, -1.0));
    (0..line.len())
        .map(|at| (0.5 * (cut[at] + filled[at])).min(ceilings[at]).max(floors[at]))
        .collect()
}

/// The highest line under `levels` that keeps to `rises`; with a `sign` of -1, the lowest over them.
fn envelope(mut levels: Vec<f32>, rises: &[f32], sign: f32) -> Vec<f32> {
    let onward = (0..rises.len()).map(|leg| (leg, leg + 1, rises[leg]));
    for (from, to, rise) in onward.clone().chain(onward.rev().map(|(a, b, rise)| (b, a, rise))) {
        levels[to] = sign * (sign * levels[to]).min(sign * levels[from] + rise);
    }
    levels
}
