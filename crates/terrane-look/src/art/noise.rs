//! One texture of noise, for all that a shader varies by place.

use super::canvas::byte;
use super::field::Field;
use super::texture::Content;
use super::{Dice, Layers};

const SIDE: usize = 256;

/// Red is the shape of clouds, and green is smoother. Blue and alpha are the slopes of ripples along x and
/// y. All lie around a half, and it repeats.
pub fn noise() -> Layers {
    let dice = &mut Dice::named("noise");
    let (clouds, smooth) =
        (Field::fractal(SIDE, [4, 4], 6, 0.56, dice), Field::fractal(SIDE, [8, 8], 3, 0.5, dice));
    let waves = Field::fractal(SIDE, [7, 11], 4, 0.42, dice);
    let texel = |at: usize| {
        let wave = |x: usize, y: usize| waves[(at / SIDE + y) % SIDE * SIDE + (at + x) % SIDE];
        let [x, y] = [wave(1, 0) - wave(SIDE - 1, 0), wave(0, 1) - wave(0, SIDE - 1)];
        [0.38 * clouds[at], 0.4 * smooth[at], 1.5 * x, 1.5 * y].map(|own| byte(0.5 + own))
    };
    let mut layers = Layers::square(SIDE);
    layers.push((0..SIDE * SIDE).map(texel).collect(), Content::Numbers);
    layers
}
