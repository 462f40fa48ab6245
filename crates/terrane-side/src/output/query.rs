//! Overlap tests, rays and sweeps, in pixels. Each walks down the quadtree, so open air and deep
//! rock cost next to nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::ground::{Ground, Occupancy, Square};
use crate::types::{Frame, add, dot, normalised, subtract};

/// A circle that overlaps by less than this many pixels only touches.
const SKIN: f64 = 1e-6;

/// Where a ray or a moving circle first meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far it travelled; 0 if it started in the ground.
    pub distance: f64,
    /// The point of the ground that it touches.
    pub point: [f64; 2],
    /// Out of the face or corner of the pixel. [`Terrain::normal`](crate::Terrain::normal) gives
    /// the slope around it.
    pub normal: [f64; 2],
    /// The pixel that it touches.
    pub pixel: [i32; 2],
    /// That pixel's material.
    pub material: u8,
}

fn nearest_in([min, max]: [[f64; 2]; 2], point: [f64; 2]) -> [f64; 2] {
    [0, 1].map(|axis| point[axis].clamp(min[axis], max[axis]))
}

fn squared_gap(corners: [[f64; 2]; 2], point: [f64; 2]) -> f64 {
    let gap = subtract(point, nearest_in(corners, point));
    dot(gap, gap)
}

/// A circle, or with no radius a point, that moves along a line, in pixel corners.
struct Sweep {
    start: [f64; 2],
    direction: [f64; 2],
    radius: f64,
}

impl Sweep {
    fn at(&self, distance: f64) -> [f64; 2] {
        add(self.start, self.direction.map(|part| part * distance))
    }

    /// How far to the square grown by the radius, and across which axis.
    fn entry(&self, square: Square) -> Option<(f64, usize)> {
        let [min, max] = square.corners();
        let (mut near, mut far, mut across) = (f64::MIN, f64::MAX, 0);
        for axis in 0..2 {
            let [low, high] =
                [min[axis] - self.radius, max[axis] + self.radius].map(|c| c - self.start[axis]);
            if self.direction[axis] == 0.0 {
                (low <= 0.0 && high > 0.0).then_some(())?;
                continue;
            }
            let [a, b] = [low, high].map(|gap| gap / self.direction[axis]);
            if a.min(b) > near {
                (near, across) = (a.min(b), axis);
            }
            far = far.min(a.max(b));
        }
        (near <= far && far > 0.0).then_some((near.max(0.0), across))
    }

    /// How far until it touches the square, given its `entry` into the grown one.
    fn contact(&self, square: Square, entry: f64) -> Option<f64> {
        let at = self.at(entry);
        let corner = nearest_in(square.corners(), at);
        if self.radius == 0.0 || corner[0] == at[0] || corner[1] == at[1] {
            return Some(entry);
        }
        // Off a corner, the grown square is round.
        let offset = subtract(at, corner);
        let (along, excess) =
            (dot(offset, self.direction), dot(offset, offset) - self.radius * self.radius);
        if excess <= 0.0 {
            return Some(entry);
        }
        (along < 0.0 && along * along >= excess)
            .then(|| entry - along - (along * along - excess).sqrt())
    }

    /// Lowers `best` to the nearest contact with a solid leaf below `square`.
    fn search(
        &self,
        ground: &Ground,
        square: Square,
        entry: f64,
        best: &mut (f64, Option<Square>),
    ) {
        match ground.occupancy(square) {
            Occupancy::Empty => {}
            Occupancy::Full => {
                if let Some(distance) = self.contact(square, entry).filter(|&found| found <= best.0)
                {
                    *best = (distance, Some(square));
                }
            }
            Occupancy::Mixed => {
                let entry = |child| self.entry(child).map_or(f64::INFINITY, |(entry, _)| entry);
                let mut children = square.children().map(|child| (entry(child), child));
                children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                for (entry, child) in children {
                    if entry < best.0 || (entry == best.0 && best.1.is_none()) {
                        self.search(ground, child, entry, best);
                    }
                }
            }
        }
    }
}

impl Ground {
    fn overlaps(&self, square: Square, centre: [f64; 2], radius: f64) -> bool {
        squared_gap(square.corners(), centre) < radius * radius
            && match self.occupancy(square) {
                Occupancy::Mixed => {
                    square.children().iter().any(|&child| self.overlaps(child, centre, radius))
                }
                occupancy => occupancy == Occupancy::Full,
            }
    }

    pub fn is_blocked(&self, centre: [f64; 2], radius: f64) -> bool {
        self.is_solid(centre.map(|part| part.floor() as i32))
            || (radius > SKIN && self.overlaps(self.tree.root(), centre, radius - SKIN))
    }

    /// Where a moving circle first touches. `length` and the hit are in the world units of `frame`.
    pub fn sweep(
        &self,
        frame: Frame,
        start: [f64; 2],
        radius: f64,
        direction: [f64; 2],
        length: f64,
    ) -> Option<Hit> {
        let root = self.tree.root();
        let sweep = Sweep { start, direction, radius: (radius - SKIN).max(0.0) };
        let mut best = ((length * frame.pixels_per_unit).min(f64::MAX), None);
        if let Some((entry, _)) = sweep.entry(root) {
            sweep.search(self, root, entry, &mut best);
        }
        let (distance, Some(square)) = best else { return None };
        let (centre, [min, max]) = (sweep.at(distance), square.corners());
        let point = nearest_in([min, max], centre);
        let normal = match (normalised(subtract(centre, point)), sweep.entry(square)) {
            (Some(away), _) if sweep.radius > 0.0 => away,
            (_, Some((_, across))) if distance > 0.0 => {
                [0, 1].map(|axis| if axis == across { -direction[axis].signum() } else { 0.0 })
            }
            _ => direction.map(|part| -part),
        };
        let pixel = [0, 1].map(|axis| point[axis].min(max[axis] - 1.0) as i32);
        let short = if sweep.radius > 0.0 { SKIN } else { 0.0 };
        Some(Hit {
            distance: (distance - short).max(0.0) / frame.pixels_per_unit,
            point: frame.to_world(point),
            normal: [normal[0], 0.0 - normal[1]],
            pixel,
            material: self.pixel(pixel).map_or(0, |pixel| pixel.material),
        })
    }

    /// The direction out of the ground, with y up.
    pub fn normal(&self, centre: [f64; 2], radius: f64) -> Option<[f64; 2]> {
        // About a whole corner the disc is symmetric, so uniform ground sums to nothing.
        let [left, top] = centre.map(|part| part.round().clamp(-2e9, 2e9) as i32);
        let (reach, mut sum) = (radius.ceil().max(1.0) as i64, [0i64; 2]);
        for (x, y) in (-reach..reach).flat_map(|y| (-reach..reach).map(move |x| (x, y))) {
            let offset = [2 * x + 1, 2 * y + 1];
            let weight = 4 * reach * reach - offset[0] * offset[0] - offset[1] * offset[1];
            if weight > 0 && self.is_solid([left + x as i32, top + y as i32]) {
                sum = [sum[0] - offset[0] * weight, sum[1] + offset[1] * weight];
            }
        }
        normalised(sum.map(|part| part as f64))
    }

    /// The nearest pixel centre within `reach` at which a circle is clear.
    pub fn nearest_free(&self, start: [f64; 2], radius: f64, reach: f64) -> Option<[f64; 2]> {
        let centres = |square: Square| {
            let [min, max] = square.corners();
            [add(min, [0.5; 2]), add(max, [-0.5; 2])]
        };
        let mut queue = BinaryHeap::from([Reverse((0, self.tree.root()))]);
        while let Some(Reverse((_, square))) = queue.pop() {
            let middle = square.min.map(|part| f64::from(part) + f64::from(square.side) / 2.0);
            // Every centre in the square is within this of its middle.
            let spread = f64::from(square.side - 1) * std::f64::consts::FRAC_1_SQRT_2;
            if (0..2).any(|axis| square.min[axis] >= self.size[axis])
                || self.occupancy(square) == Occupancy::Full
                || (radius > spread
                    && self.is_blocked(middle, radius - spread)
                    && radius - spread > SKIN)
            {
                continue;
            }
            if square.side == 1 {
                return Some(middle);
            }
            let children =
                square.children().map(|child| (squared_gap(centres(child), start), child));
            let near = children.into_iter().filter(|(gap, _)| *gap <= reach * reach);
            // Floats that are not negative sort as their bits do.
            queue.extend(near.map(|(gap, child)| Reverse((gap.to_bits(), child))));
        }
        None
    }
}
