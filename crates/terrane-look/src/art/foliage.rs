//! Sprays of leaves and needles, for the cards that trees are made of. Each grows up from the middle of
//! its bottom edge.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};

use super::canvas::{Canvas, nib};

const TWIG: Vec3 = vec3(0.6, 0.32, 0.5);

fn turned(way: Vec2, angle: f32) -> Vec2 {
    way.rotate(Vec2::from_angle(angle))
}

/// Lighter and yellower where it is higher, and so less shaded by the rest.
fn green(canvas: &mut Canvas, height: f32) -> Vec3 {
    let young = canvas.dice.unit().powi(2);
    Vec3::ONE.lerp(vec3(1.35, 1.15, 0.9), young)
        * (0.35 + 0.95 * height)
        * canvas.dice.between(0.88, 1.12)
}

/// Twigs that fork out to a round outline. `shape` is a leaf's width over its length, and its lobes.
pub fn leaves(canvas: &mut Canvas, count: usize, length: f32, shape: [f32; 2]) {
    const TWIGS: usize = 17;
    let (root, middle) = (vec2(0.5, 0.98), vec2(0.5, 0.5));
    canvas.stroke(nib(root, 0.006, 0.0, TWIG), nib(vec2(0.5, 0.3), 0.003, 0.0, TWIG), 0.03);
    for twig in 0..TWIGS {
        let way = Vec2::from_angle(TAU * (twig as f32 + canvas.dice.around(0.3)) / TWIGS as f32);
        let tip = middle + way * (0.5 - 0.9 * length) * canvas.dice.between(0.74, 1.0);
        let fork = vec2(0.5, (tip.y + 0.24).clamp(0.32, 0.94));
        canvas.stroke(nib(fork, 0.004, 0.0, TWIG), nib(tip, 0.002, 0.0, TWIG), 0.0);
        for _ in 0..count / TWIGS {
            let (along, angle, height) =
                (canvas.dice.unit().powf(0.65), canvas.dice.around(1.7), canvas.dice.unit());
            let way = turned((tip - fork).normalize_or(Vec2::NEG_Y), angle);
            let (length, colour) = (length * canvas.dice.between(0.65, 1.0), green(canvas, height));
            canvas.leaf(fork.lerp(tip, along), way * length, shape, 0.02 + 0.04 * height, colour);
        }
    }
}

/// A shoot with needles on both sides.
fn shoot(canvas: &mut Canvas, from: Vec2, to: Vec2, needle: f32, height: f32) {
    let (way, colour) = ((to - from).normalize(), green(canvas, height));
    canvas.stroke(nib(from, 0.005, 0.0, colour * 0.6), nib(to, 0.004, 0.0, colour), 0.0);
    let count = (from.distance(to) / 0.0055) as usize + 2;
    for at in 0..count {
        let along = at as f32 / count as f32;
        let (root, colour) = (from.lerp(to, along), colour * (0.75 + 0.6 * along * along));
        let angle = if at % 2 == 0 { 1.0 } else { -1.0 } * canvas.dice.between(0.45, 0.95);
        let lift = 0.01 + 0.02 * height;
        canvas.stroke(
            nib(root, 0.004, lift, colour * 0.8),
            nib(root + turned(way, angle) * needle, 0.002, lift + 0.004, colour * 1.15),
            0.0,
        );
    }
}

/// A flat bough that tapers to its tip.
pub fn bough(canvas: &mut Canvas) {
    const PAIRS: usize = 13;
    shoot(canvas, vec2(0.5, 0.97), vec2(0.5, 0.05), 0.032, 0.9);
    for at in 0..2 * PAIRS {
        let along = (at as f32 + canvas.dice.unit()) / (2 * PAIRS) as f32;
        let side = if at % 2 == 0 { 1.0 } else { -1.0 };
        let length = 0.56
            * (along * 4.0 + 0.4).min(1.0)
            * (1.08 - along).powf(0.75)
            * canvas.dice.between(0.72, 1.0);
        let (from, way) = (
            vec2(0.5, 0.95 - 0.82 * along),
            turned(Vec2::NEG_Y, side * canvas.dice.between(0.72, 0.95)),
        );
        let height = canvas.dice.unit();
        shoot(canvas, from, from + way * length, 0.03, height);
        for fork in 1..(length / 0.085) as usize {
            let root = from + way * (0.085 * fork as f32);
            let way = turned(way, if fork % 2 == 0 { 0.65 } else { -0.65 });
            shoot(canvas, root, root + way * (0.3 * length).min(0.09), 0.024, 0.8 * height);
        }
    }
}

/// Bunches of long needles.
pub fn tufts(canvas: &mut Canvas) {
    for _ in 0..42 {
        let centre = 0.5 + canvas.dice.heading() * 0.37 * canvas.dice.unit().sqrt();
        let (fork, height) = (vec2(0.5, (centre.y + 0.25).min(0.97)), canvas.dice.unit());
        canvas.stroke(nib(fork, 0.005, 0.0, TWIG), nib(centre, 0.003, 0.0, TWIG), 0.05);
        let (way, colour) = ((centre - fork).normalize_or(Vec2::NEG_Y), green(canvas, height));
        for _ in 0..44 {
            let tip =
                centre + turned(way, canvas.dice.around(2.1)) * canvas.dice.between(0.06, 0.115);
            let lift = 0.01 + 0.02 * height;
            canvas.stroke(
                nib(centre, 0.0042, lift, colour * 0.65),
                nib(tip, 0.002, lift + 0.01, colour * 1.2),
                0.03,
            );
        }
    }
}

/// A palm's: a rib with a row of leaflets on each side.
pub fn frond(canvas: &mut Canvas) {
    const PAIRS: usize = 34;
    let rib = vec3(1.6, 1.3, 1.1);
    canvas.stroke(
        nib(vec2(0.5, 0.98), 0.016, 0.05, rib),
        nib(vec2(0.5, 0.03), 0.004, 0.05, rib),
        0.0,
    );
    for at in 0..2 * PAIRS {
        let (along, side) = ((at / 2) as f32 / PAIRS as f32, if at % 2 == 0 { 1.0 } else { -1.0 });
        let reach = 0.47 * (0.45 + 3.0 * along).min(1.0) * (1.0 - along * along * along * 0.8);
        let root = vec2(0.5, 0.88 - 0.76 * along);
        let tip = root
            + vec2(
                side * reach * canvas.dice.between(0.86, 1.0),
                -0.08 - canvas.dice.around(0.012),
            );
        let height = canvas.dice.between(0.4, 0.9);
        let colour = green(canvas, height);
        canvas.stroke(
            nib(root, 0.011, 0.01, colour * 0.85),
            nib(tip, 0.003, 0.01, colour * 1.2),
            0.015 * side,
        );
    }
}
