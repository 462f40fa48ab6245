//! Textures of bedrock and of loose stones.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};

use super::Texture;
use super::canvas::Canvas;
use super::field::Cells;
use crate::light::smooth_step;

/// Broken into tilted faces at three sizes, stained, and spotted with lichen.
pub fn rock(canvas: &mut Canvas) {
    let [across, down] = [(); 2].map(|()| canvas.noise([4, 4], 6, 0.55));
    let (grain, stains) = (canvas.noise([14, 18], 5, 0.72), canvas.noise([3, 3], 6, 0.66));
    let (streaks, joints) = (canvas.noise([22, 2], 4, 0.6), canvas.noise([5, 5], 2, 0.5));
    let lichen = canvas.noise([12, 12], 5, 0.75);
    let sizes = [([3, 5], 0.085, 0.03), ([7, 13], 0.032, 0.07), ([19, 29], 0.0095, 0.16)];
    let sizes = sizes.map(|(counts, rise, gap)| (Cells::new(counts, &mut canvas.dice), rise, gap));
    canvas.fill(|at, place| {
        let bent = place + 0.022 * vec2(across[at], down[at]);
        let (mut height, mut tone) = (0.003 * grain[at] + 0.01 * stains[at], 1.0 + 0.2 * grain[at]);
        for (size, (cells, rise, gap)) in sizes.iter().enumerate() {
            let cell = cells.at(bent);
            let [x, y, own] = cell.draws.map(|draw| 2.0 * draw - 1.0);
            // Each face runs into its neighbours at its edge, so that there is a crease and no step.
            height += rise
                * (cell.offset.dot(vec2(x, y)) + 0.3 * own)
                * smooth_step(0.0, 0.45, cell.edge).sqrt();
            // Joints open and close along their length, or they would look like paving.
            let is_open = smooth_step(0.15, 0.6, joints.at(place + 0.37 * size as f32));
            let crack = (1.0 - cell.edge / gap).max(0.0) * is_open;
            height -= 0.12 * rise * crack;
            tone *= (1.0 + 0.1 * own) * (1.0 - 0.5 * crack);
        }
        let stone =
            vec3(0.3, 0.3, 0.305).lerp(vec3(0.35, 0.315, 0.27), smooth_step(-0.3, 0.8, stains[at]));
        let spots = 0.55 * smooth_step(0.62, 0.8, lichen[at] - 0.4 * stains[at]);
        (height, stone.lerp(vec3(0.46, 0.48, 0.38), spots) * tone * (1.0 + 0.14 * streaks[at]))
    });
}

/// In level beds, of which the harder stand out.
pub fn strata(canvas: &mut Canvas) -> Texture {
    let (bend, beds) = (canvas.noise([3, 3], 5, 0.5), canvas.noise([1, 9], 5, 0.72));
    let (grain, wear) = (canvas.noise([16, 48], 4, 0.8), canvas.noise([6, 5], 4, 0.55));
    let blocks = Cells::new([8, 5], &mut canvas.dice);
    canvas.fill(|at, place| {
        let bent = place + vec2(0.012 * wear[at], 0.01 * bend[at]);
        let (bed, block) = (beds.at(bent + 1.0), blocks.at(bent));
        let ledge =
            smooth_step(-0.25, 0.25, bed) + 0.5 * (TAU * 14.0 * bent.y + 2.0 * bed).sin().abs();
        let crack = (1.0 - block.edge / 0.05).max(0.0) * smooth_step(0.0, 0.5, wear[at]);
        let face = block.offset.x * (block.draws[0] - 0.5) * smooth_step(0.0, 0.2, block.edge);
        let height =
            0.007 * ledge + 0.0012 * grain[at] + 0.012 * wear[at] + 0.04 * face - 0.005 * crack;
        let colour =
            vec3(0.36, 0.27, 0.21).lerp(vec3(0.46, 0.39, 0.32), smooth_step(-0.7, 0.7, bed));
        (height, colour * (1.0 + 0.1 * grain[at]) * (1.0 - 0.45 * crack))
    });
    canvas.surface(1.0, 0.4)
}

/// Strews stones of each count and usual radius in turn, each on what is there.
pub fn strew(canvas: &mut Canvas, sizes: &[(usize, f32)], sharpness: f32, colours: &[Vec3]) {
    for &(count, radius) in sizes {
        for _ in 0..count {
            let (centre, radius) = (canvas.dice.point(), radius * canvas.dice.between(0.6, 1.4));
            let colour = canvas.dice.pick(colours) * canvas.dice.between(0.75, 1.25);
            let feet = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                .map(|way| canvas.height_at(centre + way * radius));
            let floor = feet.into_iter().sum::<f32>() / 4.0 - 0.1 * radius;
            canvas.stone(centre, radius, floor, sharpness, colour);
        }
    }
}

fn speckle(canvas: &mut Canvas) {
    let grain = canvas.noise([48, 48], 3, 0.85);
    canvas.glaze(|at, height, colour| {
        *height += 0.0004 * grain[at];
        *colour *= 1.0 + 0.13 * grain[at];
    });
}

pub fn scree(canvas: &mut Canvas) -> Texture {
    let lumps = canvas.noise([5, 5], 4, 0.5);
    canvas.fill(|at, _| (0.006 * lumps[at], vec3(0.2, 0.185, 0.165)));
    let greys = [
        vec3(0.33, 0.33, 0.33),
        vec3(0.37, 0.35, 0.31),
        vec3(0.29, 0.28, 0.28),
        vec3(0.42, 0.41, 0.39),
    ];
    strew(canvas, &[(5000, 0.006), (1100, 0.014), (170, 0.028), (22, 0.055)], 1.0, &greys);
    speckle(canvas);
    canvas.surface(0.9, 0.75)
}

pub fn gravel(canvas: &mut Canvas) -> Texture {
    let lumps = canvas.noise([4, 4], 4, 0.5);
    canvas.fill(|at, _| (0.004 * lumps[at], vec3(0.24, 0.215, 0.18)));
    let pebbles = [
        vec3(0.32, 0.32, 0.33),
        vec3(0.38, 0.32, 0.25),
        vec3(0.22, 0.22, 0.24),
        vec3(0.46, 0.43, 0.39),
        vec3(0.33, 0.27, 0.23),
    ];
    strew(canvas, &[(5000, 0.0055), (1500, 0.012), (230, 0.023), (16, 0.042)], 0.15, &pebbles);
    speckle(canvas);
    canvas.surface(0.9, 0.7)
}
