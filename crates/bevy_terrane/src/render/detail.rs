//! The built-in close-up textures, made from noise that tiles.

use std::f32::consts::TAU;

use bevy::prelude::*;
use image::{DynamicImage, RgbaImage};

/// In texels.
pub const SIDE: u32 = 256;

/// Each is the layer of its own number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Turf,
    Rock,
    Sand,
    Snow,
}

impl Style {
    pub const ALL: [Self; 4] = [Self::Turf, Self::Rock, Self::Sand, Self::Snow];

    /// The one that a material's name suggests.
    pub fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        let words: [(&[&str], Self); 3] = [
            (&["rock", "stone", "cliff", "scree", "strata", "granite", "basalt"], Self::Rock),
            (&["sand", "beach", "dune"], Self::Sand),
            (&["snow", "ice"], Self::Snow),
        ];
        let found = words.iter().find(|(words, _)| words.iter().any(|word| name.contains(word)));
        found.map_or(Self::Turf, |&(_, style)| style)
    }

    /// The metres over which it repeats.
    pub fn size(self) -> f32 {
        match self {
            Self::Turf | Self::Sand => 5.0,
            Self::Rock => 13.0,
            Self::Snow => 11.0,
        }
    }

    /// Its relief, in shares of its size, and its brightness around 1.
    fn at(self, uv: Vec2) -> (f32, f32) {
        match self {
            Self::Turf => {
                let (tufts, blades) = (fractal(uv, 5, 3, 0.75), fractal(uv, 48, 2, 0.9));
                (0.007 * tufts + 0.002 * blades, 1.0 + 0.25 * tufts + 0.42 * blades)
            }
            Self::Rock => {
                let bent = uv + 0.05 * vec2(fractal(uv, 3, 2, 0.5), fractal(uv + 0.5, 3, 2, 0.5));
                let (slab, joint) = slabs(bent, ivec2(4, 7));
                let (grain, gap) = (fractal(uv, 6, 5, 0.62), (1.0 - joint / 0.12).max(0.0));
                // Joints fade in and out, or they would look like paving.
                let crack = gap * gap * (0.5 + noise(uv + 0.25, 4)).clamp(0.0, 1.0);
                let relief = 0.022 * grain + 0.03 * joint.min(0.45) - 0.006 * crack;
                (relief, 1.0 + 0.3 * (slab - 0.5) + 0.42 * grain - 0.5 * crack)
            }
            Self::Sand => {
                let ripple =
                    (TAU * (14.0 * uv.x + 5.0 * uv.y + 1.1 * fractal(uv, 4, 2, 0.5))).sin();
                let height = ripple * (0.6 + noise(uv + 0.3, 3)).max(0.0);
                (0.0016 * height, 1.0 + 0.03 * height + 0.16 * noise(uv, 96))
            }
            Self::Snow => {
                let drift = fractal(uv, 5, 5, 0.5);
                (0.014 * drift, 1.0 + 0.05 * drift)
            }
        }
    }

    /// Its colours, in grey, and its normal map.
    pub fn paint(self) -> [DynamicImage; 2] {
        let side = SIDE as usize;
        let texel = |at: usize| self.at(vec2((at % side) as f32, (at / side) as f32) / SIDE as f32);
        let texels: Vec<(f32, f32)> = (0..side * side).map(texel).collect();
        let at = |x: u32, y: u32| texels[(y % SIDE * SIDE + x % SIDE) as usize];
        let colours = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            Srgba::from(LinearRgba::gray((0.4 * at(x, y).1).clamp(0.0, 1.0))).to_u8_array().into()
        });
        let normals = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            let (left, above) = (at(x + SIDE - 1, y).0, at(x, y + SIDE - 1).0);
            let fall = vec2(left - at(x + 1, y).0, at(x, y + 1).0 - above) * SIDE as f32 / 2.0;
            let [x, y, z] = (fall.extend(1.0).normalize() * 127.5 + 128.0).to_array();
            [x as u8, y as u8, z as u8, 255].into()
        });
        [colours.into(), normals.into()]
    }
}

/// From 0 to 1, for a cell of a grid that repeats every `cells`.
fn random(x: i32, y: i32, cells: IVec2, salt: u32) -> f32 {
    let cell = x.rem_euclid(cells.x) + 1024 * y.rem_euclid(cells.y) + (cells.x << 20);
    let mut bits = (cell as u32 ^ salt << 28).wrapping_mul(0x9E37_79B1);
    bits = (bits ^ bits >> 15).wrapping_mul(0x85EB_CA6B);
    ((bits ^ bits >> 13).wrapping_mul(0xC2B2_AE35) >> 8) as f32 / (1 << 24) as f32
}

/// Gradient noise, within about ±0.7.
fn noise(uv: Vec2, cells: i32) -> f32 {
    let [u, v] = [uv.x * cells as f32, uv.y * cells as f32];
    let (x, y) = (u.floor(), v.floor());
    let corner = |right: f32, down: f32| {
        let turn = random((x + right) as i32, (y + down) as i32, IVec2::splat(cells), 0);
        let (sine, cosine) = (TAU * turn).sin_cos();
        cosine * (u - x - right) + sine * (v - y - down)
    };
    let ease = |share: f32| share * share * (3.0 - 2.0 * share);
    let row = |down: f32| corner(0.0, down).lerp(corner(1.0, down), ease(u - x));
    row(0.0).lerp(row(1.0), ease(v - y))
}

fn fractal(uv: Vec2, cells: i32, octaves: i32, gain: f32) -> f32 {
    (0..octaves).map(|octave| noise(uv, cells << octave) * gain.powi(octave)).sum()
}

/// Cellular noise: the nearest cell's own value, and how much farther the next nearest is.
fn slabs(uv: Vec2, cells: IVec2) -> (f32, f32) {
    let point = uv * cells.as_vec2();
    let (mut nearest, mut second, mut value) = (f32::MAX, f32::MAX, 0.0);
    for around in 0..9 {
        let IVec2 { x, y } = point.floor().as_ivec2() + ivec2(around % 3 - 1, around / 3 - 1);
        let centre = vec2(x as f32 + random(x, y, cells, 1), y as f32 + random(x, y, cells, 2));
        let distance = centre.distance(point);
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, value) = (distance, random(x, y, cells, 3));
        }
    }
    (value, second - nearest)
}
