//! From a shape to the bits that it covers in a tile.

use terrane_base::grid::bits::{BIT_SIDE, BitTile, span};

use crate::types::{Rotation, Shape, Sprite, add, dot, subtract};

/// No pixel of a tile is this far from its middle.
const TILE_REACH: f64 = 46.0;

enum Form<'a> {
    Circle { centre: [f64; 2], radius: f64 },
    Capsule { from: [f64; 2], to: [f64; 2], radius: f64 },
    Polygon(Vec<[f64; 2]>),
    Stencil { sprite: &'a Sprite, centre: [f64; 2], back: Rotation, scale: f64 },
}

/// A shape that is ready to be drawn into tiles.
pub(crate) struct Brush<'a> {
    form: Form<'a>,
    /// The least and greatest pixel that it may cover.
    bounds: [[f64; 2]; 2],
}

/// The corners of the box from `min` to `max`, turned about the origin and moved to `centre`.
fn corners([min, max]: [[f64; 2]; 2], angle: f64, centre: [f64; 2]) -> Vec<[f64; 2]> {
    let rotation = Rotation::new(angle);
    [min, [max[0], min[1]], max, [min[0], max[1]]].map(|at| add(rotation.apply(at), centre)).into()
}

fn bounds_of(points: &[[f64; 2]], margin: f64) -> [[f64; 2]; 2] {
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    [
        [0, 1].map(|axis| (along(axis).fold(f64::MAX, f64::min) - margin).floor()),
        [0, 1].map(|axis| (along(axis).fold(f64::MIN, f64::max) + margin).ceil()),
    ]
}

/// From a stencil's top left corner to the centre of its middle pixel.
fn stencil_middle(sprite: &Sprite) -> [f64; 2] {
    sprite.size().map(|side| f64::from(side / 2) + 0.5)
}

impl<'a> Brush<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        let polygon = |points: Vec<_>| (bounds_of(&points, 0.0), Form::Polygon(points));
        let (bounds, form) = match *shape {
            Shape::Circle { centre, radius } => {
                (bounds_of(&[centre], radius), Form::Circle { centre, radius })
            }
            Shape::Capsule { from, to, radius } => {
                (bounds_of(&[from, to], radius), Form::Capsule { from, to, radius })
            }
            Shape::Rectangle { centre, size, angle } => {
                polygon(corners([-0.5, 0.5].map(|half| size.map(|s| s * half)), angle, centre))
            }
            Shape::Polygon { ref points } => polygon(points.clone()),
            Shape::Stencil { ref sprite, centre, angle, scale } => {
                let frame = [[0.0; 2], sprite.size().map(f64::from)]
                    .map(|corner| subtract(corner, stencil_middle(sprite)).map(|c| c * scale));
                let form = Form::Stencil { sprite, centre, back: Rotation::new(-angle), scale };
                (bounds_of(&corners(frame, angle, centre), 0.0), form)
            }
        };
        Self { form, bounds }
    }

    /// The least and greatest pixel within `margin` of those that it may cover.
    pub fn bounds(&self, margin: f64) -> [[f64; 2]; 2] {
        [subtract(self.bounds[0], [margin; 2]), add(self.bounds[1], [margin; 2])]
    }

    /// The covered pixels of the tile whose top left pixel is `origin`.
    pub fn mask(&self, origin: [i32; 2]) -> BitTile {
        let origin = origin.map(f64::from);
        let [min, max] = self.bounds.map(|corner| subtract(corner, origin).map(|c| c as i64));
        if min[0].max(min[1]) >= BIT_SIDE as i64 || max[0].min(max[1]) < 0 {
            return BitTile::EMPTY;
        }
        let by_pixel = |covers: &dyn Fn([f64; 2]) -> bool| {
            let mut mask = BitTile::EMPTY;
            for [x, y] in BitTile::rectangle(min, max.map(|part| part + 1)).cells() {
                mask.0[y] |= u64::from(covers(add(origin, [x as f64, y as f64]))) << x;
            }
            mask
        };
        match self.form {
            Form::Circle { centre, radius } => BitTile::from_rows(|y| {
                circle_row(centre, radius, [origin[0], origin[1] + y as f64])
            }),
            Form::Capsule { from, to, radius } => {
                let middle = squared_distance(add(origin, [31.5; 2]), from, to).sqrt();
                if (middle - radius).abs() > TILE_REACH {
                    return if middle < radius { BitTile::FULL } else { BitTile::EMPTY };
                }
                by_pixel(&|pixel| squared_distance(pixel, from, to) < radius * radius)
            }
            Form::Polygon(ref points) => polygon_mask(points, origin),
            Form::Stencil { .. } => by_pixel(&|pixel| self.colour(pixel).is_some()),
        }
    }

    /// The colour that a stencil has at a pixel of the map.
    pub fn colour(&self, pixel: [f64; 2]) -> Option<[u8; 4]> {
        let Form::Stencil { sprite, centre, back, scale } = self.form else { return None };
        let from_middle = back.apply(subtract(pixel, centre)).map(|part| part / scale);
        let ([x, y], [width, height]) = (add(from_middle, stencil_middle(sprite)), sprite.size());
        let inside = x >= 0.0 && y >= 0.0 && x < f64::from(width) && y < f64::from(height);
        let colour = inside.then(|| sprite.pixels()[y as usize * width as usize + x as usize]);
        colour.filter(|colour| colour[3] > 0)
    }
}

/// The 64 pixels from `first` rightwards.
#[inline]
fn circle_row(centre: [f64; 2], radius: f64, first: [f64; 2]) -> u64 {
    let (rise, limit) = ((first[1] - centre[1]) * (first[1] - centre[1]), radius * radius);
    if rise >= limit {
        return 0;
    }
    let covers = |column: i64| {
        let run = first[0] + column as f64 - centre[0];
        run * run + rise < limit
    };
    // The root finds the ends to within a pixel or so; the exact rule then trims them.
    let (half, middle) = ((limit - rise).sqrt(), centre[0] - first[0]);
    let (mut start, mut last) =
        (((middle - half) as i64).max(0), ((middle + half) as i64 + 1).min(63));
    while start <= last && !covers(start) {
        start += 1;
    }
    while start < last && !covers(last) {
        last -= 1;
    }
    span(start, last + 1)
}

fn squared_distance(point: [f64; 2], from: [f64; 2], to: [f64; 2]) -> f64 {
    let (line, offset) = (subtract(to, from), subtract(point, from));
    let (along, length) = (dot(offset, line), dot(line, line));
    if along <= 0.0 {
        dot(offset, offset)
    } else if along >= length {
        dot(subtract(point, to), subtract(point, to))
    } else {
        let across = offset[0] * line[1] - offset[1] * line[0];
        across * across / length
    }
}

/// Each edge flips the pixels to its right.
fn polygon_mask(points: &[[f64; 2]], origin: [f64; 2]) -> BitTile {
    let mut mask = BitTile::EMPTY;
    for (&a, &b) in points.iter().zip(points.iter().cycle().skip(1)) {
        let (top, bottom) = if a[1] < b[1] { (a, b) } else { (b, a) };
        let [first, end] =
            [top, bottom].map(|end| (end[1].ceil() - origin[1]).clamp(0.0, 64.0) as usize);
        for y in first..end {
            let drop = origin[1] + y as f64 - top[1];
            let crossing = top[0] + drop * (bottom[0] - top[0]) / (bottom[1] - top[1]);
            mask.0[y] ^= span((crossing.ceil() - origin[0]) as i64, 64);
        }
    }
    mask
}
