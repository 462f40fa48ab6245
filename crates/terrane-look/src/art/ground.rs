//! The built-in textures of the ground. Each is drawn divided by its mean, so the recipe gives its colour.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};
use terrane_recipe::Colour;

use super::canvas::{Canvas, nib};
use super::field::Cells;
use super::{Texture, stone};
use crate::light::smooth_step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Turf,
    /// Tufts on dry ground.
    Scrub,
    ForestFloor,
    Soil,
    Rock,
    Strata,
    Scree,
    Gravel,
    Mud,
    Sand,
    Snow,
    Road,
}

/// The first that a name holds decides.
const WORDS: [(&[&str], Style); 12] = [
    (&["sandstone", "strata", "limestone", "shale", "slate", "coal"], Style::Strata),
    (&["road", "path", "track", "trail"], Style::Road),
    (&["scree", "talus", "rubble"], Style::Scree),
    (&["gravel", "shingle", "pebble", "cobble", "reef"], Style::Gravel),
    (
        &["rock", "stone", "cliff", "granite", "basalt", "crag", "ore", "marble", "quartz"],
        Style::Rock,
    ),
    (&["sand", "beach", "dune"], Style::Sand),
    (&["snow", "ice", "glacier"], Style::Snow),
    (&["mud", "silt", "clay", "bog", "peat"], Style::Mud),
    (&["forest", "litter", "leaves", "needles"], Style::ForestFloor),
    (&["scrub", "heath", "steppe", "tundra"], Style::Scrub),
    (&["dirt", "dust", "soil", "earth", "ash", "loam"], Style::Soil),
    (&["grass", "turf", "meadow", "moss", "lawn"], Style::Turf),
];

impl Style {
    pub const ALL: [Self; 12] = {
        let (mut all, mut at) = ([Self::Turf; 12], 0);
        while at < all.len() {
            all[at] = WORDS[at].1;
            at += 1;
        }
        all
    };

    /// The one that a material's name suggests, or else turf if it is green, and soil if not.
    pub fn of(name: &str, Colour([red, green, blue]): Colour) -> Self {
        let name = name.to_lowercase();
        // As in `rocky` and `bedrock`. A short word at the end, as in `pumice`, is chance.
        let holds = |word: &&str| {
            name.split(|letter: char| !letter.is_alphabetic())
                .any(|own| own.starts_with(word) || word.len() > 3 && own.ends_with(word))
        };
        let found = WORDS.iter().find(|(words, _)| words.iter().any(holds));
        let by_colour = if green >= red && green > blue { Self::Turf } else { Self::Soil };
        found.map_or(by_colour, |&(_, style)| style)
    }

    /// The metres over which it repeats.
    pub fn size(self) -> f32 {
        match self {
            Self::Turf | Self::ForestFloor | Self::Gravel => 2.5,
            Self::Scrub | Self::Soil | Self::Road | Self::Mud | Self::Sand => 3.2,
            Self::Scree | Self::Rock => 5.0,
            Self::Strata | Self::Snow => 6.4,
        }
    }

    /// How thickly blades grow on it, from 0 to 1.
    pub fn cover(self) -> f32 {
        match self {
            Self::Turf => 1.0,
            Self::Scrub => 0.55,
            Self::ForestFloor => 0.15,
            _ => 0.0,
        }
    }

    /// How much it shows the large faces of bedrock, from 0 to 1.
    pub fn cragginess(self) -> f32 {
        match self {
            Self::Rock | Self::Strata => 1.0,
            Self::Scree => 0.3,
            Self::Snow => 0.15,
            _ => 0.0,
        }
    }

    /// `side` is a power of two.
    pub fn paint(self, side: usize) -> Texture {
        let canvas = &mut Canvas::new(side, &format!("{self:?}"));
        match self {
            Self::Turf => turf(canvas),
            Self::Scrub => scrub(canvas),
            Self::ForestFloor => forest_floor(canvas),
            Self::Soil => soil(canvas),
            Self::Rock => {
                stone::rock(canvas);
                canvas.surface(1.0, 0.4)
            }
            Self::Strata => stone::strata(canvas),
            Self::Scree => stone::scree(canvas),
            Self::Gravel => stone::gravel(canvas),
            Self::Mud => mud(canvas),
            Self::Sand => sand(canvas),
            Self::Snow => snow(canvas),
            Self::Road => road(canvas),
        }
    }
}

const GRIT: [Vec3; 3] = [vec3(0.34, 0.32, 0.29), vec3(0.3, 0.25, 0.19), vec3(0.42, 0.38, 0.33)];

/// Lumpy, grainy earth.
fn earth(canvas: &mut Canvas, colour: Vec3, lumpiness: f32) {
    let (lumps, damp) = (canvas.noise([6, 6], 6, 0.58), canvas.noise([4, 4], 5, 0.7));
    let grain = canvas.noise([64, 64], 3, 0.9);
    canvas.fill(|at, _| {
        (
            lumpiness * lumps[at] + 0.0005 * grain[at],
            colour * (1.0 + 0.12 * damp[at] + 0.13 * grain[at]),
        )
    });
}

/// Blades that fan out from one root.
fn tuft(canvas: &mut Canvas, root: Vec2, blades: usize, length: f32, lean: Vec2, colour: Vec3) {
    let floor = canvas.height_at(root).min(0.006);
    for _ in 0..blades {
        let dice = &mut canvas.dice;
        let (way, own) = (dice.heading(), length * dice.between(0.5, 1.2));
        let (from, bow) = (root + way * (0.25 * length * dice.unit()), dice.around(0.16));
        let is_dry = dice.unit() < 0.07;
        let colour = if is_dry { vec3(0.34, 0.33, 0.11) } else { colour } * dice.between(0.75, 1.3);
        let tip = nib(
            from + (way + lean) * own,
            0.0007,
            floor + own * dice.between(0.15, 0.45),
            colour * vec3(1.3, 1.2, 1.15),
        );
        canvas.stroke(nib(from, 0.0019, floor, colour * 0.7), tip, bow);
    }
}

fn turf(canvas: &mut Canvas) -> Texture {
    earth(canvas, vec3(0.085, 0.095, 0.03), 0.002);
    let [lush, east, south] = [(); 3].map(|()| canvas.noise([5, 5], 3, 0.6));
    for _ in 0..3600 {
        let root = canvas.dice.point();
        let vigour = smooth_step(-0.9, 0.9, lush.at(root) + canvas.dice.around(0.5));
        let colour = vec3(0.19, 0.24, 0.055).lerp(vec3(0.125, 0.22, 0.05), vigour);
        tuft(
            canvas,
            root,
            7,
            0.017 + 0.015 * vigour,
            0.6 * Vec2::new(east.at(root), south.at(root)),
            colour,
        );
    }
    // Clover.
    for _ in 0..420 {
        let (root, way) = (canvas.dice.point(), canvas.dice.heading());
        if east.at(root) > 0.15 {
            let (height, colour) = (
                canvas.height_at(root) + 0.003,
                vec3(0.12, 0.25, 0.07) * canvas.dice.between(0.8, 1.3),
            );
            for third in [0.0, 1.0, 2.0] {
                canvas.leaf(
                    root,
                    way.rotate(Vec2::from_angle(third * TAU / 3.0)) * 0.009,
                    [0.9, 0.0],
                    height,
                    colour,
                );
            }
        }
    }
    canvas.surface(0.3, 0.5)
}

fn scrub(canvas: &mut Canvas) -> Texture {
    earth(canvas, vec3(0.24, 0.2, 0.11), 0.005);
    stone::strew(canvas, &[(700, 0.004), (40, 0.011)], 0.7, &GRIT.map(|own| own * 0.8));
    let patches = canvas.noise([6, 6], 3, 0.6);
    for _ in 0..2200 {
        let root = canvas.dice.point();
        if patches.at(root) > canvas.dice.between(-0.7, 0.3) {
            let colour = canvas.dice.pick(&[
                vec3(0.2, 0.22, 0.07),
                vec3(0.27, 0.24, 0.09),
                vec3(0.15, 0.18, 0.07),
            ]);
            tuft(canvas, root, 11, 0.02, Vec2::ZERO, colour);
        }
    }
    canvas.surface(0.4, 0.55)
}

fn forest_floor(canvas: &mut Canvas) -> Texture {
    earth(canvas, vec3(0.07, 0.05, 0.03), 0.004);
    let browns = [
        vec3(0.2, 0.115, 0.045),
        vec3(0.27, 0.18, 0.07),
        vec3(0.12, 0.075, 0.04),
        vec3(0.17, 0.13, 0.06),
        vec3(0.14, 0.15, 0.05),
    ];
    for piece in 0..9000 {
        let dice = &mut canvas.dice;
        let (place, way, colour) =
            (dice.point(), dice.heading(), dice.pick(&browns) * dice.between(0.7, 1.25));
        let (length, height, bow) =
            (dice.between(0.02, 0.04), dice.between(0.002, 0.011), dice.around(0.12));
        match piece % 150 {
            0 => {
                let wood = vec3(0.15, 0.115, 0.08);
                canvas.stroke(
                    nib(place, 0.0036, 0.011, wood),
                    nib(place + way * 5.0 * length, 0.0018, 0.012, wood),
                    bow,
                );
            }
            1..60 => canvas.leaf(place, way * length, [0.58, 3.0], height, colour),
            _ => canvas.stroke(
                nib(place, 0.001, height, colour),
                nib(place + way * length, 0.0008, height, colour),
                bow,
            ),
        }
    }
    let (moss, fuzz) = (canvas.noise([4, 4], 5, 0.62), canvas.noise([80, 80], 2, 0.8));
    canvas.glaze(|at, height, colour| {
        let top = 0.017 * moss[at].min(0.7) + 0.001 * fuzz[at];
        if top > *height {
            (*height, *colour) = (top, vec3(0.085, 0.105, 0.028) * (1.0 + 0.35 * fuzz[at]));
        }
    });
    canvas.surface(0.5, 0.6)
}

fn soil(canvas: &mut Canvas) -> Texture {
    let colour = vec3(0.27, 0.2, 0.14);
    earth(canvas, colour, 0.01);
    stone::strew(
        canvas,
        &[(3500, 0.004), (900, 0.01), (150, 0.022)],
        0.55,
        &[colour, colour * 1.1],
    );
    stone::strew(canvas, &[(500, 0.004), (90, 0.011), (14, 0.026)], 0.9, &GRIT);
    let crumbs = canvas.noise([40, 40], 3, 0.8);
    canvas.glaze(|at, height, colour| {
        (*height, *colour) = (*height + 0.0008 * crumbs[at], *colour * (1.0 + 0.1 * crumbs[at]))
    });
    canvas.surface(1.0, 0.65)
}

fn road(canvas: &mut Canvas) -> Texture {
    earth(canvas, vec3(0.36, 0.31, 0.23), 0.0035);
    let loose = canvas.noise([4, 4], 3, 0.6);
    for _ in 0..6500 {
        let (place, size) = (canvas.dice.point(), canvas.dice.unit().powi(9));
        if loose.at(place) > canvas.dice.between(-0.9, 0.5) {
            let (radius, colour) =
                (0.003 + 0.013 * size, canvas.dice.pick(&GRIT) * canvas.dice.between(0.8, 1.35));
            canvas.stone(place, radius, canvas.height_at(place) - 0.15 * radius, 0.5, colour);
        }
    }
    canvas.surface(0.8, 0.35)
}

fn mud(canvas: &mut Canvas) -> Texture {
    const PUDDLES: f32 = -0.0035;
    let colour = vec3(0.17, 0.135, 0.09);
    earth(canvas, colour, 0.009);
    stone::strew(canvas, &[(350, 0.007), (50, 0.018)], 0.0, &[colour]);
    let mut roughness = Vec::new();
    canvas.glaze(|_, height, colour| {
        let dry = smooth_step(PUDDLES, PUDDLES + 0.004, *height);
        roughness.push(0.3 + 0.45 * dry);
        (*height, *colour) = (height.max(PUDDLES), *colour * (0.65 + 0.35 * dry));
    });
    canvas.roughness = roughness;
    canvas.surface(0.8, 0.3)
}

fn sand(canvas: &mut Canvas) -> Texture {
    let (bend, strength) = (canvas.noise([4, 3], 3, 0.42), canvas.noise([3, 3], 2, 0.5));
    let grain = canvas.noise([128, 128], 2, 1.0);
    canvas.fill(|at, place| {
        // The wind leaves the far side of each ripple the steeper.
        let phase = TAU * (5.0 * place.x + 17.0 * place.y + 1.15 * bend[at]);
        let ripple = (phase + 0.55 * phase.sin()).sin() * (0.65 + 0.6 * strength[at]).max(0.1);
        let height = 0.0024 * ripple + 0.005 * bend[at] + 0.000_16 * grain[at];
        (height, vec3(0.5, 0.42, 0.3) * (1.0 + 0.035 * ripple + 0.08 * grain[at]))
    });
    stone::strew(
        canvas,
        &[(130, 0.0028), (6, 0.006)],
        0.2,
        &[vec3(0.36, 0.31, 0.25), vec3(0.62, 0.56, 0.48)],
    );
    canvas.surface(1.0, 0.1)
}

fn snow(canvas: &mut Canvas) -> Texture {
    let (drifts, crests) = (canvas.noise([3, 4], 3, 0.45), canvas.noise([4, 11], 4, 0.5));
    let (crust, grain) = (canvas.noise([3, 3], 2, 0.5), canvas.noise([64, 64], 3, 0.9));
    let cups = Cells::new([26, 30], &mut canvas.dice);
    canvas.fill(|at, place| {
        let carved = smooth_step(-0.4, 0.4, crust[at]);
        let ledges = smooth_step(-0.12, 0.12, crests[at]) * 0.006 + 0.008 * crests[at];
        let cup = 0.006 * cups.at(place).offset.length_squared();
        let height =
            0.018 * drifts[at] + ledges * carved + cup * (1.0 - carved) + 0.000_25 * grain[at];
        (height, vec3(0.8, 0.81, 0.83) * (1.0 + 0.025 * grain[at] + 0.03 * crests[at]))
    });
    canvas.roughness = grain.values.iter().map(|&own| if own > 1.0 { 0.3 } else { 0.75 }).collect();
    canvas.surface(1.2, 0.14)
}
