//! The lines, as seen from above, at which a floor may end: creases and rims of structures, and where a
//! slope or a ceiling comes to block a floor.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::grid::Track;
use terrane_base::jobs::pause;

use crate::build::mask::Mask;
use crate::floors::{Bounds, Face, Floors, Footing, Found, meet, too_complex};
use crate::mesh::around;

/// In metres. Segments that are this near to one line are searched as one.
const IN_LINE: f64 = 0.002;
/// Orders a segment's ends. The skew keeps the usual directions away from where one turns into its opposite.
pub(super) const FORWARD: DVec2 = DVec2::new(1.0, 0.123);
/// In one tile. Slopes that lie over one another make one for each pair.
const MAX_CONTOURS: usize = 100_000;
/// Faces that are quicker to go through than to look up.
const FEW: usize = 128;
/// Faces between two pauses.
const AT_ONCE: usize = 64;

type Segment = [DVec2; 2];

pub(super) struct Line {
    pub start: DVec2,
    /// A unit vector.
    pub along: DVec2,
    /// The metres from `start` at which one of its segments begins or ends, rising.
    pub stops: Vec<f64>,
    /// Whether it is a structure's own edge, and so is known to a millimetre.
    pub is_exact: bool,
}

/// The part of a segment within `limits`.
pub(super) fn clipped([from, to]: Segment, limits: &Bounds) -> Option<Segment> {
    let span = Track::new(from.into(), (to - from).into()).clip(
        limits[0].into(),
        limits[1].into(),
        [0.0, 1.0],
    )?;
    Some(span.map(|share| from.lerp(to, share)))
}

/// All that reach into `limits`.
pub(super) async fn find(floors: &Floors, limits: &Bounds) -> Result<Vec<Line>> {
    let (mut lines, mut contours, mut near) = (Vec::new(), Vec::new(), Found::default());
    join(edges(&floors.faces), limits, true, &mut lines);
    let slopes =
        (0..).zip(&floors.faces).filter(|(_, own)| own.footing.is_some() && !is_level(own));
    let slopes = Vec::from_iter(slopes.map(|own| own.0));
    for faces in floors.faces.chunks(AT_ONCE) {
        for face in faces.iter().filter(|own| own.gradient.is_some()) {
            // Two level faces make no contour.
            let under = match is_level(face) && slopes.len() <= FEW {
                true => &slopes,
                false => &*floors.buckets.near(&face.bounds, &mut near),
            };
            add_contours(floors, face, under, &mut contours);
        }
        if contours.len() > MAX_CONTOURS {
            return Err(too_complex());
        }
        pause().await;
    }

    let terrain = &floors.terrain;
    let mut mask = Mask::filled(terrain.window, 0);
    let [[west, north], [east, south]] = [terrain.window.min, terrain.window.max];
    for z in north..south {
        (west..).zip(mask.row(z, west..east)).for_each(|(x, cell)| *cell = terrain.blocked([x, z]));
    }
    mask.trace(|ring: &[I64Vec2]| {
        contours.extend(around(ring).map(|(from, to)| [from, to].map(|own| terrain.metres(own))))
    });
    join(contours, limits, false, &mut lines);
    Ok(lines)
}

fn is_level(face: &Face) -> bool {
    face.heights[1] - face.heights[0] < 1e-6
}

/// Leaves out an edge across which a floor, or a blocking slope, simply goes on.
fn edges(faces: &[Face]) -> Vec<Segment> {
    let (mut segments, mut shared, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
    for face in faces {
        let sides = [0, 1, 2].map(|at| [face.corners[at], face.corners[(at + 1) % 3]]);
        if face.gradient.is_none() {
            let length = |side: &Segment| side[0].distance_squared(side[1]);
            let sides = sides.map(|side| side.map(DVec3::xz));
            segments.extend(sides.into_iter().max_by(|a, b| length(a).total_cmp(&length(b))));
            continue;
        }
        for side in sides {
            let mut ends = side.map(|end| end.to_array().map(f64::to_bits));
            let hand = if (ends[0] < ends[1]) == face.is_facing_up() { 1 } else { -1 };
            ends.sort_unstable();
            let number = *numbers.entry((ends, face.footing.is_some())).or_insert(shared.len());
            shared.extend((number == shared.len()).then_some((side.map(DVec3::xz), 0)));
            shared[number].1 += hand;
        }
    }
    segments.extend(shared.into_iter().filter(|own| own.1 != 0).map(|own| own.0));
    segments
}

/// Adds where `face`, which is not upright, is a step or a walker's height over a floor or the ground, and
/// where the ground or its water is so over `face`.
fn add_contours(floors: &Floors, face: &Face, near: &[u32], out: &mut Vec<Segment>) {
    let walker = &floors.walker;
    let mut over = |upper: &Face, lower: &Face| {
        let step = upper.footing.is_none().then_some(upper.climb);
        out.extend(
            step.into_iter().chain([walker.height]).filter_map(|gap| contour(upper, lower, gap)),
        );
    };
    let lower = near.iter().map(|&at| &floors.faces[at as usize]);
    lower
        .filter(|own| own.footing.is_some() && meet(&own.bounds, &face.bounds))
        .for_each(|own| over(face, own));
    let mut shores = Vec::new();
    for (corners, depths, is_walkable) in floors.terrain.triangles(&face.bounds) {
        let heights = corners.map(|corner| corner.y);
        let [low, high] =
            [f64::min, f64::max].map(|pick| pick(pick(heights[0], heights[1]), heights[2]));
        if low - walker.height <= face.heights[1] && high + walker.height >= face.heights[0] {
            let mut ground = Face::new(corners, walker.step);
            ground.footing = is_walkable.then_some(Footing::Ground);
            if is_walkable {
                over(face, &ground);
            }
            if face.footing.is_some() {
                over(&ground, face);
            }
        }
        if face.footing.is_some() && depths != [0.0; 3] {
            let water = Face::new([0, 1, 2].map(|at| corners[at] + DVec3::Y * depths[at]), 0.0);
            shores.extend(contour(&water, face, walker.max_depth));
        }
    }
    out.extend(shores);
}

/// Where `upper` is `gap` metres over `lower`.
fn contour(upper: &Face, lower: &Face, gap: f64) -> Option<Segment> {
    (upper.heights[1] > lower.heights[0] + gap && upper.heights[0] < lower.heights[1] + gap)
        .then_some(())?;
    let excess = upper.corners.map(|corner| corner.y - lower.height_at(corner.xz()) - gap);
    let mut crossings = (0..3).filter_map(|at| {
        let ([a, b], next) = ([excess[at], excess[(at + 1) % 3]], upper.corners[(at + 1) % 3]);
        ((a > 0.0) != (b > 0.0)).then(|| upper.corners[at].xz().lerp(next.xz(), a / (a - b)))
    });
    let (from, to, mut span) = (crossings.next()?, crossings.next()?, [0.0_f64, 1.0]);
    let hand = if lower.is_facing_up() { -1.0 } else { 1.0 };
    for at in 0..3 {
        let [a, b] = [at, (at + 1) % 3].map(|at| lower.corners[at].xz());
        let [before, after] = [from, to].map(|end| hand * (b - a).perp_dot(end - a));
        match (before >= 0.0, after >= 0.0) {
            (false, false) => return None,
            (false, true) => span[0] = span[0].max(before / (before - after)),
            (true, false) => span[1] = span[1].min(before / (before - after)),
            (true, true) => {}
        }
    }
    (span[0] < span[1]).then(|| span.map(|share| from.lerp(to, share)))
}

/// Joins the segments that overlap on one line.
fn join(segments: Vec<Segment>, limits: &Bounds, is_exact: bool, lines: &mut Vec<Line>) {
    let mut by_direction = BTreeMap::<[i32; 2], Vec<Segment>>::new();
    for [from, to] in segments.into_iter().filter_map(|own| clipped(own, limits)) {
        if from.distance(to) > IN_LINE {
            let ends = if (to - from).dot(FORWARD) > 0.0 { [from, to] } else { [to, from] };
            let direction = ((ends[1] - ends[0]).normalize() * 500.0).round().as_ivec2();
            by_direction.entry(direction.into()).or_default().push(ends);
        }
    }
    for group in by_direction.into_values() {
        let longer =
            |a: DVec2, b: DVec2| if b.length_squared() > a.length_squared() { b } else { a };
        let along =
            group.iter().map(|[from, to]| *to - *from).fold(DVec2::ZERO, longer).normalize();
        let mut spans = Vec::new();
        for [from, to] in group {
            if along.perp_dot(to - from).abs() <= IN_LINE {
                spans.push([along.perp_dot(from.midpoint(to)), along.dot(from), along.dot(to)]);
            } else {
                let (along, length) = (to - from).normalize_and_length();
                lines.push(Line { start: from, along, stops: vec![0.0, length], is_exact });
            }
        }
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        for spans in spans.chunk_by_mut(|a, b| b[0] - a[0] <= IN_LINE / 2.0) {
            let (start, mut reached) = (along.perp() * spans[spans.len() / 2][0], f64::MIN);
            spans.sort_by(|a, b| a[1].total_cmp(&b[1]));
            for &[_, from, to] in &*spans {
                match lines.last_mut().filter(|_| from <= reached + IN_LINE) {
                    Some(line) => line.stops.extend([from, to]),
                    None => lines.push(Line { start, along, stops: vec![from, to], is_exact }),
                }
                reached = reached.max(to);
            }
        }
    }
    for line in lines.iter_mut().filter(|line| line.stops.len() > 2) {
        line.stops.sort_by(f64::total_cmp);
        line.stops.dedup_by(|late, early| *late - *early < IN_LINE);
    }
}
