//! The brute-force twin: one `bool` for each pixel, and a flood fill.

use terrane::side::{Anchoring, Edit, EditReport, Outline, Settings, Shape, Sprite, Terrain};

use crate::support::Random;

pub const GROUND: u8 = 0;
pub const BEDROCK: u8 = 1;
pub const SAND: u8 = 2;
pub const WATER: u8 = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Plain {
    pub size: [i32; 2],
    pub solid: Vec<bool>,
}

/// One pixel to the unit, with the origin at the top left: world (x, y) is corner (x, -y).
pub fn settings(anchoring: Anchoring) -> Settings {
    let mut settings = Settings::default();
    (settings.pixels_per_unit, settings.pivot, settings.anchoring) = (1.0, [0.0, 1.0], anchoring);
    settings
}

pub fn colour_at([x, y]: [i32; 2]) -> [u8; 4] {
    [x as u8, y as u8, (x ^ y) as u8, 255]
}

impl Plain {
    pub fn new(size: [i32; 2], mut is_solid: impl FnMut([i32; 2]) -> bool) -> Self {
        Self {
            size,
            solid: (0..size[0] * size[1]).map(|i| is_solid([i % size[0], i / size[0]])).collect(),
        }
    }

    /// `#` is ground.
    pub fn drawn(rows: &[&str]) -> Self {
        let size = [rows[0].len() as i32, rows.len() as i32];
        Self::new(size, |[x, y]| rows[y as usize].as_bytes()[x as usize] == b'#')
    }

    pub fn of(terrain: &Terrain) -> Self {
        let is_solid = |at| terrain.pixel(at).is_some_and(|pixel| pixel.material != WATER);
        Self::new(terrain.size().map(|side| side as i32), is_solid)
    }

    /// Of an awkward size, and blobs, static or solid.
    pub fn random(random: &mut Random) -> Self {
        const SIDES: [i32; 9] = [1, 2, 31, 63, 64, 65, 128, 150, 201];
        let size = [0; 2].map(|_| SIDES[(random.bits() % 9).max(random.bits() % 9) as usize]);
        let waves = [0; 4].map(|_| random.between(0.02, 0.16));
        let (static_share, level) =
            ([0.0, 0.0, 0.03, 0.45][random.bits() as usize % 4], random.between(-2.2, 0.5));
        Self::new(size, |at| {
            let [x, y] = at.map(f64::from);
            let blobs =
                libm::sin(x * waves[0] + y * waves[1]) + libm::sin(x * waves[2] - y * waves[3]);
            (blobs > level) != (random.between(0.0, 1.0) < static_share)
        })
    }

    pub fn pixels(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let [width, height] = self.size;
        (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    pub fn index(&self, [x, y]: [i32; 2]) -> Option<usize> {
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y))
            .then(|| (y * self.size[0] + x) as usize)
    }

    pub fn get(&self, at: [i32; 2]) -> bool {
        self.index(at).is_some_and(|index| self.solid[index])
    }

    pub fn count(&self) -> u64 {
        self.solid.iter().filter(|&&solid| solid).count() as u64
    }

    pub fn sprite(&self) -> Sprite {
        let pixels =
            self.pixels().map(|at| if self.get(at) { colour_at(at) } else { [9, 9, 9, 0] });
        Sprite::new(self.size.map(|side| side as u32), pixels.collect()).unwrap()
    }

    pub fn terrain(&self, anchoring: Anchoring) -> Terrain {
        Terrain::from_sprite(&self.sprite(), settings(anchoring)).unwrap()
    }

    pub fn pieces(&self) -> Vec<Vec<[i32; 2]>> {
        let (mut rest, mut pieces) = (self.clone(), Vec::new());
        for start in self.pixels() {
            let (mut piece, mut pending) = (Vec::new(), vec![start]);
            while let Some([x, y]) = pending.pop() {
                if let Some(index) = rest.index([x, y]).filter(|&index| rest.solid[index]) {
                    rest.solid[index] = false;
                    piece.push([x, y]);
                    pending.extend([[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
                }
            }
            pieces.extend((!piece.is_empty()).then_some(piece));
        }
        pieces
    }

    /// Some reach past the border.
    pub fn random_shape(&self, random: &mut Random) -> Shape {
        let mut point = || self.size.map(|side| random.between(-20.0, f64::from(side) + 20.0));
        let points = [0; 5].map(|_| point());
        let (centre, size, angle) =
            (points[0], random.between(0.0, 40.0), random.between(-4.0, 4.0));
        match random.bits() % 7 {
            0 => Shape::circle(centre.map(f64::round), size.round()),
            1 => Shape::circle(centre, size),
            2 => Shape::Rectangle { centre, size: [size * 4.0, random.between(0.0, 30.0)], angle },
            3 => Shape::Polygon { points: points.into() },
            4 => {
                let sprite = Self::new([9, 6], |_| !random.one_in(3)).sprite();
                Shape::Stencil { sprite, centre, angle, scale: size / 6.0 + 0.3 }
            }
            _ => Shape::capsule(centre, points[1], size / 8.0 + 0.5),
        }
    }
}

pub fn covers(shape: &Shape, pixel: [i32; 2]) -> bool {
    let [x, y] = pixel.map(f64::from);
    // Anticlockwise as drawn is the usual turn once y points up.
    let local = |centre: [f64; 2], angle: f64| {
        let ([right, up], (sin, cos)) = ([x - centre[0], centre[1] - y], libm::sincos(angle));
        [right * cos + up * sin, right * sin - up * cos]
    };
    match *shape {
        Shape::Circle { centre: [cx, cy], radius } => {
            (x - cx) * (x - cx) + (y - cy) * (y - cy) < radius * radius
        }
        Shape::Rectangle { centre, size, angle } => {
            (0..2).all(|i| local(centre, angle)[i].abs() < size[i] / 2.0)
        }
        Shape::Capsule { from, to, radius } => distance_to_segment([x, y], [from, to]) < radius,
        Shape::Polygon { ref points } => {
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            let above = edges.filter(|(a, b)| {
                (a[0] < x) != (b[0] < x) && a[1] + (x - a[0]) / (b[0] - a[0]) * (b[1] - a[1]) < y
            });
            above.count() % 2 == 1
        }
        Shape::Stencil { ref sprite, centre, angle, scale } => {
            let [width, height] = sprite.size().map(i64::from);
            let [u, v] = local(centre, angle).map(|part| (part / scale).round() as i64);
            let [u, v] = [u + width / 2, v + height / 2];
            (0..width).contains(&u)
                && (0..height).contains(&v)
                && sprite.pixels()[(v * width + u) as usize][3] > 0
        }
        _ => unreachable!(),
    }
}

pub fn distance_to_segment(point: [f64; 2], [a, b]: [[f64; 2]; 2]) -> f64 {
    let ([dx, dy], [px, py]) = ([b[0] - a[0], b[1] - a[1]], [point[0] - a[0], point[1] - a[1]]);
    let share = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-300)).clamp(0.0, 1.0);
    libm::hypot(px - share * dx, py - share * dy)
}

/// The shoelace sum of a polyline, which for a closed one is its area, anticlockwise.
pub fn area(chain: &[[f32; 2]]) -> f64 {
    let cross = |ends: &[[f32; 2]]| {
        f64::from(ends[0][0]) * f64::from(ends[1][1])
            - f64::from(ends[0][1]) * f64::from(ends[1][0])
    };
    chain.windows(2).map(cross).sum::<f64>() / 2.0
}

pub fn chains(outline: &Outline) -> Vec<Vec<[f32; 2]>> {
    outline.polylines().map(<[_]>::to_vec).collect()
}

pub fn carve(terrain: &mut Terrain, shape: Shape) -> EditReport {
    terrain.apply(Edit::carve(shape)).unwrap()
}

pub fn fill(terrain: &mut Terrain, min: [i32; 2], size: [u32; 2], material: u8) -> EditReport {
    terrain.apply(Edit::fill(Shape::block(min, size), material)).unwrap()
}

/// The pixels of each material in the map, in fragments, in flight and buried.
pub fn inventory(terrain: &Terrain) -> Vec<u64> {
    let mut counts = terrain.material_counts();
    for fragment in terrain.fragments() {
        counts.iter_mut().zip(fragment.material_counts()).for_each(|(sum, count)| *sum += count);
    }
    terrain
        .grains()
        .chain(terrain.buried_grains())
        .for_each(|(_, pixel)| counts[usize::from(pixel.material)] += 1);
    counts
}

/// A floor from row 180 down, with a mushroom on it: a stem 10 wide under a cap of 100 × 30.
pub fn mushroom() -> Plain {
    Plain::new([260, 200], |[x, y]| {
        y >= 180
            || ((125..135).contains(&x) && y >= 70)
            || ((80..180).contains(&x) && (40..70).contains(&y))
    })
}

/// Takes out the whole stem.
pub fn stem() -> Shape {
    Shape::block([120, 70], [20, 110])
}
