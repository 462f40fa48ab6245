//! The cost of the ground at each sample, and the borders between costs.

use glam::{DVec2, I64Vec2};
use terrane_base::Result;
use terrane_base::jobs::pause;
use terrane_world::ground::Square;
use terrane_world::world::World;

use super::tally::Tally;
use crate::build::mask::{Mask, NORTH_WEST, SOUTH_EAST};
use crate::costs::{Going, Prices};
use crate::floors::Terrain;
use crate::mesh::{NEIGHBOURS, closest_on_segment};

/// In cells: how far a border may stray, and the most that it is then moved into the cheaper side. Paths hug
/// that side of it, and so truly stay on a road.
const TOLERANCE: f64 = 0.52;
const INSET: f64 = 0.48;
/// Samples along the side of a square that is shaded between two pauses.
const AT_ONCE: usize = 72;

/// For each sample of the terrain's window. Triangles that touch an infinite one are added to `mask`.
pub(super) async fn factors(
    world: &World,
    terrain: &Terrain,
    prices: &Prices,
    mask: &mut Mask,
) -> Result<Vec<Tally>> {
    let (window, pitch) = (terrain.window, terrain.pitch);
    let mut covers = vec![1.0; terrain.heights.len()];
    for (row, column) in (0..pitch)
        .step_by(AT_ONCE)
        .flat_map(|row| (0..pitch).step_by(AT_ONCE).map(move |own| (row, own)))
    {
        if prices.reads_cover() {
            let (first, side) =
                ([window.min[0] + column as i64, window.min[1] + row as i64], AT_ONCE.min(pitch));
            world.sampler().survey(Square { first, stride: 1, side }, |sample| {
                let [x, z] = [column + sample.index % side, row + sample.index / side];
                if x < pitch && z < pitch {
                    let habitat = sample.habitat();
                    covers[z * pitch + x] = prices.cover(habitat.material, habitat.biome);
                }
            })?;
            pause().await;
        }
    }
    let (field, mut factors) = (world.field(), Vec::with_capacity(covers.len()));
    let has_roads = prices.road().is_some() && field.may_be_paved(&window);
    for (at, cover) in covers.into_iter().enumerate() {
        let [x, z] = [at % pitch, at / pitch];
        let rise = |place: usize, step: usize| {
            let [back, on] = [place > 0, place + 1 < pitch].map(usize::from);
            f64::from(terrain.heights[at + on * step] - terrain.heights[at - back * step])
                / (back + on) as f64
        };
        let sample = [window.min[0] + x as i64, window.min[1] + z as i64];
        factors.push(prices.factor(Going {
            cover,
            is_road: has_roads && field.is_paved(sample.map(|c| c as f64)),
            is_wet: terrain.depths[at] > 0.0,
            grade: DVec2::new(rise(x, 1), rise(z, pitch)).length() / terrain.spacing,
        }));
        if x == 0 && z % 8 == 0 {
            pause().await;
        }
    }
    for z in window.min[1]..window.max[1] {
        let first = terrain.index([window.min[0], z]);
        for (at, flag) in (first..).zip(mask.row(z, window.min[0]..window.max[0])) {
            let [nw, ne, sw, se] =
                [0, 1, pitch, pitch + 1].map(|step| u8::from(factors[at + step].is_infinite()));
            *flag |= (nw | ne | sw) * NORTH_WEST + (ne | sw | se) * SOUTH_EAST;
        }
    }
    // What blocks takes its neighbour's cost, so that no border runs along it.
    let mut last = (1.0, Tally::default());
    let tally = |factor: f64| {
        last = if factor.is_finite() && factor != last.0 {
            (factor, Tally::of_factor(factor))
        } else {
            last
        };
        last.1
    };
    Ok(factors.into_iter().map(tally).collect())
}

/// A corner between four samples has the place of the one south-east of it.
struct Borders<'a> {
    costs: &'a [Tally],
    side: i64,
    /// For each corner, a bit for each direction in which a border has been followed.
    followed: Vec<u8>,
}

impl Borders<'_> {
    fn cost(&self, sample: I64Vec2) -> Tally {
        let is_inside = sample.min_element() >= 0 && sample.max_element() < self.side;
        if is_inside {
            self.costs[(sample.y * self.side + sample.x) as usize]
        } else {
            Tally::default()
        }
    }

    /// To the left and to the right of the way north, east, south or west from a corner.
    fn sides(&self, corner: I64Vec2, way: usize) -> [Tally; 2] {
        const LEFT: [[i64; 2]; 4] = [[0, -1], [0, 0], [-1, 0], [-1, -1]];
        [way, (way + 3) % 4].map(|own| self.cost(corner + I64Vec2::from(LEFT[own])))
    }

    fn ways(&self, corner: I64Vec2) -> u8 {
        let is_border = |way| {
            let [left, right] = self.sides(corner, way);
            u8::from(left != right)
        };
        (0..4).fold(0, |ways, way| ways | is_border(way) << way)
    }

    /// A junction, moved towards its cheapest samples.
    fn moved(&self, corner: I64Vec2) -> DVec2 {
        let around = [[-1, -1], [0, -1], [-1, 0], [0, 0]]
            .map(|own| (I64Vec2::from(own), self.cost(corner + I64Vec2::from(own))));
        let pick = |is_dearest: bool| {
            around.iter().fold(around[0].1, |best, own| {
                if own.1.is_dearer_than(best) == is_dearest { own.1 } else { best }
            })
        };
        let cheapest =
            around.iter().filter(|own| own.1 == pick(false)).map(|own| own.0.as_dvec2() + 0.5);
        let way = (2.0 * cheapest.sum::<DVec2>()).clamp(DVec2::NEG_ONE, DVec2::ONE);
        corner.as_dvec2() + way * shift(pick(false), pick(true))
    }

    fn mark(&mut self, corner: I64Vec2, way: usize) -> bool {
        let followed = &mut self.followed[(corner.y * (self.side + 1) + corner.x) as usize];
        std::mem::replace(followed, *followed | 1 << way) >> way & 1 == 0
    }

    /// Through the middle of each side that it passes, up to a junction or back to its start.
    fn follow(&mut self, start: I64Vec2, mut way: usize) -> Vec<DVec2> {
        let (mut corner, mut points) = (start, vec![start.as_dvec2()]);
        loop {
            points.push(corner.as_dvec2() + NEIGHBOURS[way].as_dvec2() / 2.0);
            corner += NEIGHBOURS[way];
            self.mark(corner, (way + 2) % 4);
            let onward = self.ways(corner) & !(1 << ((way + 2) % 4));
            if corner == start || onward.count_ones() != 1 {
                points.push(corner.as_dvec2());
                return points;
            }
            way = onward.trailing_zeros() as usize;
            self.mark(corner, way);
        }
    }
}

/// Gives each border's corners, in cells from the first sample, and how much dearer its left is. Together
/// they close, so the winding number of a point is its cost.
pub(super) fn trace(costs: &[Tally], side: usize, mut each: impl FnMut(&[DVec2], Tally)) {
    if costs.iter().all(|&own| own == Tally::default()) {
        return;
    }
    let mut borders =
        Borders { costs, side: side as i64, followed: vec![0; (side + 1) * (side + 1)] };
    let all = (0..=side as i64).flat_map(|z| (0..=side as i64).map(move |x| I64Vec2::new(x, z)));
    let mut starts =
        Vec::from_iter(all.map(|corner| (corner, borders.ways(corner))).filter(|own| own.1 != 0));
    // Junctions come first, so that what is left are rings.
    starts.sort_by_key(|(_, ways)| ways.count_ones() == 2);
    for (corner, ways) in starts {
        for way in (0..4).filter(|way| ways >> way & 1 == 1) {
            if borders.mark(corner, way) {
                let ([left, right], points) =
                    (borders.sides(corner, way), borders.follow(corner, way));
                let points = simplified(&points);
                let ends = [points[0], points[points.len() - 1]]
                    .map(|end| borders.moved(end.as_i64vec2()));
                each(&inset(&points, ends, shift(left, right) - shift(right, left)), left + -right);
            }
        }
    }
}

/// Douglas and Peucker, 1973.
fn simplified(points: &[DVec2]) -> Vec<DVec2> {
    let (mut kept, mut ends, mut first) = (vec![points[0]], vec![points.len() - 1], 0);
    while let Some(&last) = ends.last() {
        let gap = |at: usize| {
            closest_on_segment(points[first], points[last], points[at]).distance(points[at])
        };
        match (first + 1..last)
            .max_by(|&a, &b| gap(a).total_cmp(&gap(b)))
            .filter(|&at| gap(at) > TOLERANCE)
        {
            Some(worst) => ends.push(worst),
            None => {
                kept.push(points[last]);
                (first, _) = (last, ends.pop());
            }
        }
    }
    kept
}

/// How far a border is moved into one side, in cells. The more there is to lose beyond it, the farther.
fn shift(own: Tally, other: Tally) -> f64 {
    INSET * (1.5 * (1.0 - own.factor() / other.factor())).clamp(0.0, 1.0)
}

/// With other ends, the rest moved to the left, and from corners to samples.
fn inset(points: &[DVec2], ends: [DVec2; 2], by: f64) -> Vec<DVec2> {
    if points.len() <= 3 && ends[0] == ends[1] {
        return Vec::new();
    }
    let inner = points.windows(3).map(|own| {
        let heading = (own[1] - own[0]).normalize_or_zero() + (own[2] - own[1]).normalize_or_zero();
        own[1] + heading.normalize_or_zero().perp() * by
    });
    [ends[0]].into_iter().chain(inner).chain([ends[1]]).map(|point| point - 0.5).collect()
}
