//! The built-in textures of props. Each is grey on average, and a model's vertices give it its colour.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec2, vec3};

use super::canvas::Canvas;
use super::field::Cells;
use super::{Texture, foliage, stone};
use crate::light::smooth_step;

/// Multiplies a built-in skin, to make its mean 1.
pub const SKIN_GAIN: f32 = 3.0;
/// They are the first layers of a world's skins.
pub const BUILT_IN_SKINS: usize = Skin::ALL.len();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skin {
    Plain,
    Bark,
    BirchBark,
    Ribs,
    Rock,
    Tiles,
    Masonry,
    Plaster,
    OakLeaves,
    SmallLeaves,
    Bough,
    Tufts,
    Frond,
}

impl Skin {
    /// In the order of their layers.
    pub const ALL: [Self; 13] = {
        use Skin::*;
        [
            Plain,
            Bark,
            BirchBark,
            Ribs,
            Rock,
            Tiles,
            Masonry,
            Plaster,
            OakLeaves,
            SmallLeaves,
            Bough,
            Tufts,
            Frond,
        ]
    };

    /// Whether any of it is cut away, as between leaves.
    pub fn is_cut_out(self) -> bool {
        use Skin::*;
        matches!(self, OakLeaves | SmallLeaves | Bough | Tufts | Frond)
    }

    pub fn paint(self, side: usize) -> Texture {
        let canvas = &mut Canvas::new(side, &format!("{self:?}"));
        match self {
            Self::Plain => canvas.fill(|_, _| (0.0, Vec3::ONE)),
            Self::Bark => bark(canvas),
            Self::BirchBark => birch_bark(canvas),
            Self::Ribs => ribs(canvas),
            Self::Rock => stone::rock(canvas),
            Self::Tiles => courses(canvas, [14, 12], 0.012),
            Self::Masonry => courses(canvas, [5, 10], 0.0),
            Self::Plaster => {
                let (stains, grain) =
                    (canvas.noise([5, 2], 5, 0.7), canvas.noise([24, 24], 3, 0.7));
                canvas.fill(|at, _| {
                    (0.0007 * grain[at], Vec3::splat(1.0 + 0.1 * stains[at] + 0.04 * grain[at]))
                });
            }
            Self::OakLeaves => foliage::leaves(canvas, 200, 0.125, [0.62, 3.0]),
            Self::SmallLeaves => foliage::leaves(canvas, 374, 0.085, [0.7, 0.0]),
            Self::Bough => foliage::bough(canvas),
            Self::Tufts => foliage::tufts(canvas),
            Self::Frond => foliage::frond(canvas),
        }
        canvas.balance(SKIN_GAIN.recip());
        canvas.cut_out()
    }
}

/// Plates between deep furrows, which run along the trunk.
fn bark(canvas: &mut Canvas) {
    let (bend, grain) = (canvas.noise([6, 5], 4, 0.6), canvas.noise([30, 10], 3, 0.8));
    let (moss, plates) = (canvas.noise([2, 2], 4, 0.6), Cells::new([16, 4], &mut canvas.dice));
    canvas.fill(|at, place| {
        let plate = plates.at(place + vec2(0.016 * bend[at], 0.0));
        let ridge = smooth_step(0.0, 0.42, plate.edge);
        let tone = (0.4 + 0.75 * ridge) * (0.85 + 0.3 * plate.draws[0]) * (1.0 + 0.22 * grain[at]);
        (
            0.013 * ridge + 0.002 * grain[at],
            Vec3::ONE.lerp(vec3(0.9, 1.06, 0.82), smooth_step(0.1, 0.8, moss[at])) * tone,
        )
    });
}

fn birch_bark(canvas: &mut Canvas) {
    let (dashes, scars) = (canvas.noise([5, 44], 2, 0.6), canvas.noise([3, 7], 5, 0.65));
    canvas.fill(|at, _| {
        let dark = smooth_step(0.5, 0.7, dashes[at]).max(smooth_step(0.42, 0.55, scars[at]));
        (0.003 * dark + 0.001 * dashes[at], Vec3::splat(1.0 + 0.08 * scars[at] - 0.92 * dark))
    });
}

/// A cactus's, with spines along each.
fn ribs(canvas: &mut Canvas) {
    let mottle = canvas.noise([4, 4], 4, 0.6);
    canvas.fill(|at, place| {
        let rib = (PI * 14.0 * place.x).sin().abs();
        let spines =
            smooth_step(0.93, 1.0, rib) * smooth_step(0.3, 0.9, (TAU * 20.0 * place.y).sin());
        (
            0.022 * rib,
            Vec3::splat(0.5 + 0.6 * rib + 0.12 * mottle[at]).lerp(vec3(2.6, 1.7, 2.2), spines),
        )
    });
}

/// Rows of blocks, each set half a block along from the last. With an `overlap` they are roof tiles.
fn courses(canvas: &mut Canvas, [columns, rows]: [usize; 2], overlap: f32) {
    let (grain, stains) = (canvas.noise([20, 20], 3, 0.75), canvas.noise([3, 3], 4, 0.6));
    let tones = Vec::from_iter((0..columns * rows).map(|_| canvas.dice.between(0.78, 1.22)));
    canvas.fill(|at, place| {
        let down = place.y * rows as f32;
        let across = place.x * columns as f32 + 0.5 * (down as usize % 2) as f32;
        let inset = |part: f32, count: usize| (0.5 - (part.fract() - 0.5).abs()) / count as f32;
        let face = smooth_step(
            0.0,
            0.009,
            inset(across, columns).min(inset(down, rows)) + 0.002 * grain[at],
        );
        let tone = tones[down as usize * columns + across as usize % columns] * (0.5 + 0.5 * face);
        (
            0.005 * face + overlap * down.fract() + 0.001 * grain[at],
            Vec3::splat(tone * (1.0 + 0.1 * grain[at] + 0.14 * stains[at])),
        )
    });
}
