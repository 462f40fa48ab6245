//! Trees and bushes: limbs that reach out to clumps of leaves, or whorls of boughs around a stem.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use super::builder::{Builder, Fate, Finish, curve, level};
use super::skins::Skin;

/// Turning by this leaves no two limbs in line.
const GOLDEN_ANGLE: f32 = TAU * 0.381_966;
/// How far a stem goes below the foot, so that it shows no gap on a slope.
const ROOT: f32 = -0.07;

/// A species with a rounded crown. Lengths are shares of its height.
pub struct Crowned {
    bark: (Skin, [u8; 3]),
    leaves: Skin,
    /// Multiplies the kind's colour.
    hue: Vec3,
    trunk: f32,
    /// The height of the crown's underside, and its radius.
    crown: [f32; 2],
    /// How many clumps of leaves it has, and the radius and the flatness of each.
    clumps: (usize, f32, f32),
    /// In each clump: how many cards, and half the side of each.
    cards: (usize, f32),
}

pub const OAK: Crowned = Crowned {
    bark: (Skin::Bark, [0x66, 0x56, 0x46]),
    leaves: Skin::OakLeaves,
    hue: vec3(0.8, 0.8, 0.68),
    trunk: 0.036,
    crown: [0.24, 0.54],
    clumps: (28, 0.135, 0.65),
    cards: (21, 0.068),
};
pub const BEECH: Crowned = Crowned {
    bark: (Skin::Bark, [0x78, 0x70, 0x64]),
    leaves: Skin::SmallLeaves,
    hue: vec3(0.88, 0.94, 0.62),
    trunk: 0.029,
    crown: [0.22, 0.46],
    clumps: (30, 0.125, 0.58),
    cards: (21, 0.068),
};
pub const BIRCH: Crowned = Crowned {
    bark: (Skin::BirchBark, [0xcc, 0xc8, 0xbc]),
    leaves: Skin::SmallLeaves,
    hue: vec3(1.25, 1.18, 0.8),
    trunk: 0.018,
    crown: [0.28, 0.27],
    clumps: (16, 0.095, 1.35),
    cards: (15, 0.056),
};
pub const MAPLE: Crowned = Crowned {
    hue: vec3(1.1, 0.95, 0.58),
    crown: [0.27, 0.47],
    clumps: (24, 0.135, 0.75),
    cards: (21, 0.064),
    ..OAK
};
pub const POPLAR: Crowned = Crowned {
    hue: vec3(1.1, 1.12, 0.9),
    crown: [0.1, 0.17],
    clumps: (20, 0.085, 1.6),
    cards: (15, 0.06),
    ..BEECH
};
pub const SCOTS_PINE: Crowned = Crowned {
    bark: (Skin::Bark, [0x84, 0x5e, 0x44]),
    leaves: Skin::Tufts,
    hue: vec3(1.2, 1.05, 0.7),
    trunk: 0.021,
    crown: [0.44, 0.25],
    clumps: (15, 0.1, 0.45),
    cards: (18, 0.058),
};
pub const BUSH: Crowned = Crowned {
    leaves: Skin::SmallLeaves,
    hue: vec3(0.85, 0.88, 0.6),
    trunk: 0.0,
    crown: [-0.35, 0.8],
    clumps: (10, 0.3, 0.85),
    cards: (12, 0.27),
    ..OAK
};

/// Swollen at the foot, where the roots leave it.
fn taper(radius: f32) -> impl Fn(f32) -> f32 {
    move |along| radius * 0.85 * (1.02 - 0.92 * along) * (1.0 + 1.6 * (-along * 19.0).exp())
}

/// The height of each ring of a stem, closer together near the ground.
fn stem(tree: &mut Builder, top: f32, wander: f32) -> Vec<Vec3> {
    let [lean, bow] = [(); 2].map(|()| level(tree.dice.heading()) * wander);
    let point = |y: f32| Vec3::Y * y + lean * y.max(0.0) + bow * (y.max(0.0) * 6.0).sin() * 0.3;
    [ROOT, 0.0, 0.035, 0.1]
        .into_iter()
        .chain([0.27, 0.48, 0.74, 1.0].map(|share| share * top))
        .map(point)
        .collect()
}

/// The point of a stem at a height.
fn on_stem(stem: &[Vec3], y: f32) -> Vec3 {
    let above = stem.partition_point(|point| point.y < y).clamp(1, stem.len() - 1);
    let (low, high) = (stem[above - 1], stem[above]);
    low.lerp(high, ((y - low.y) / (high.y - low.y)).clamp(0.0, 1.0))
}

pub fn crowned(tree: &mut Builder, species: &Crowned) {
    let &Crowned {
        bark: (bark, bark_colour),
        crown: [underside, width],
        clumps: (clumps, clump, flatness),
        ..
    } = species;
    tree.colour *= species.hue;
    tree.sway = if species.trunk > 0.0 { 0.55 } else { 0.9 };
    let stem = stem(tree, 0.86, 0.05);
    if species.trunk > 0.0 {
        tree.tube(
            &stem,
            8,
            taper(species.trunk),
            |along| 0.75 - 0.5 * along,
            Builder::wood(bark, bark_colour, Fate::Stays),
        );
    }
    let radii = vec3(width, 0.5 * (1.0 - underside), width);
    let middle = on_stem(&stem, 0.6).with_y(1.0 - radii.y);
    // Clumps lie just within the crown, from its top down.
    let (inner, turn) = (
        radii - vec3(clump, clump * flatness + 0.6 * species.cards.1, clump),
        tree.dice.unit() * TAU,
    );
    let lowest = if underside < 0.0 { -0.3 } else { -0.8 };
    for number in 0..clumps {
        let rise = 1.0 + (lowest - 1.0) * (number as f32 / (clumps - 1) as f32);
        let way =
            level(Vec2::from_angle(turn + GOLDEN_ANGLE * number as f32 + tree.dice.around(0.35)));
        let out = way * (1.0 - rise * rise).sqrt() * tree.dice.between(0.6, 1.25);
        let centre = middle + (out + Vec3::Y * rise) * inner;
        let drop = 0.06 + (out * inner).length() * tree.dice.between(0.5, 0.95);
        let fork = on_stem(&stem, (centre.y - drop).max(0.8 * underside).max(0.0));
        let bend = fork.lerp(centre, 0.55) + tree.dice.direction() * 0.07 - Vec3::Y * 0.025;
        let thickness = (0.5 * species.trunk * (1.1 - fork.y)).max(0.005);
        let fate =
            if number % 2 == 0 || species.trunk == 0.0 { Fate::Shrinks } else { Fate::Stays };
        let finish = Builder::wood(bark, bark_colour, fate);
        tree.tube(
            &curve(fork, bend, centre, 4),
            4,
            |along| thickness * (1.0 - 0.75 * along),
            |_| 0.4,
            finish,
        );
        let size = vec3(1.0, flatness, 1.0) * clump * tree.dice.between(0.82, 1.15);
        leaf_clump(tree, species, [centre, size], [middle, radii]);
    }
}

/// Both are a centre and radii.
fn leaf_clump(
    tree: &mut Builder,
    species: &Crowned,
    [centre, size]: [Vec3; 2],
    [middle, radii]: [Vec3; 2],
) {
    let shading = |place: Vec3| {
        let (in_crown, in_clump) = ((place - middle) / radii, (place - centre) / size);
        let normal = 0.7 * in_crown + 0.8 * in_clump + Vec3::Y * 0.3;
        let depth = in_crown.length().min(1.0).powi(2);
        (normal, (0.2 + 0.55 * depth + 0.16 * in_crown.y + 0.2 * in_clump.y).clamp(0.16, 1.0))
    };
    let (tone, outward) = (tree.dice.between(0.86, 1.14), (centre - middle).normalize_or(Vec3::Y));
    for number in 0..species.cards.0 {
        let way = (tree.dice.direction() + 0.45 * outward + Vec3::Y * 0.2).normalize();
        let place = centre + way * size * tree.dice.between(0.5, 0.95);
        let facing = (way + tree.dice.direction() * 0.85 + Vec3::Y * 0.25).normalize();
        let up = (way + tree.dice.direction() * 0.6).reject_from(facing).normalize_or(Vec3::X);
        let half = species.cards.1 * tree.dice.between(0.8, 1.2);
        let finish = tree.leaves(species.leaves, Fate::of_leaf(number, 3, 1.5));
        tree.card(
            place,
            [up.cross(facing) * half, up * half],
            |at| {
                let (normal, openness) = shading(at);
                (normal.normalize() + 0.45 * facing, openness)
            },
            Finish { colour: finish.colour * tone, ..finish },
        );
    }
}

/// A species with a pointed crown. Lengths are shares of its height.
pub struct Conical {
    hue: Vec3,
    /// The height of its lowest boughs, and their length.
    skirt: [f32; 2],
    /// How far they hang, as a share of their length.
    droop: f32,
}

pub const SPRUCE: Conical =
    Conical { hue: vec3(0.95, 0.88, 0.58), skirt: [0.14, 0.25], droop: 0.42 };
pub const FIR: Conical = Conical { hue: vec3(0.85, 0.9, 0.75), skirt: [0.1, 0.2], droop: 0.2 };
pub const LARCH: Conical = Conical { hue: vec3(1.65, 1.42, 0.85), skirt: [0.22, 0.24], droop: 0.3 };

pub fn conical(tree: &mut Builder, &Conical { hue, skirt: [skirt, width], droop }: &Conical) {
    const BOUGHS: usize = 120;
    (tree.colour, tree.sway) = (tree.colour * hue, 0.4);
    let stem = stem(tree, 0.97, 0.012);
    let bark = Builder::wood(Skin::Bark, [0x60, 0x4c, 0x3c], Fate::Stays);
    tree.tube(
        &stem,
        7,
        |along| taper(0.019)(along) * (1.05 - along * along),
        |along| 0.65 - 0.4 * along,
        bark,
    );
    let reach = |y: f32| 0.028 + width * ((1.0 - y) / (1.0 - skirt)).clamp(0.0, 1.0).powf(0.9);
    let shading = |place: Vec3| {
        let out = place.with_y(0.0) / reach(place.y);
        (out + Vec3::Y * 0.6, (0.12 + 0.62 * out.length().powi(2) + 0.28 * place.y).min(1.0))
    };
    for number in 0..BOUGHS {
        let share = (number as f32 / BOUGHS as f32).powf(0.92);
        let y = skirt + 0.04 + (0.935 - skirt) * share + tree.dice.around(0.008);
        let way = level(Vec2::from_angle(GOLDEN_ANGLE * number as f32 + tree.dice.around(0.3)));
        let (from, length) = (on_stem(&stem, y), reach(y) * tree.dice.between(0.74, 1.15));
        // The highest point upwards, and the rest hang and then turn up at their tips.
        let fall = Vec3::Y
            * length
            * (droop * (1.15 - share) - 0.9 * share.powi(8) + tree.dice.around(0.08));
        let spine =
            curve(from, from + way * 0.55 * length - 0.9 * fall, from + way * length - fall, 3);
        let aside =
            (way.cross(Vec3::Y) + Vec3::Y * tree.dice.around(0.3)) * (0.36 * length + 0.008);
        let finish = tree.leaves(Skin::Bough, Fate::of_leaf(number, 2, 1.4));
        tree.spray(&spine, aside, 0.26 * length, shading, Finish { leafiness: 0.45, ..finish });
    }
    for way in [Vec3::X, Vec3::Z] {
        let finish = tree.leaves(Skin::Bough, Fate::Stays);
        tree.card(
            on_stem(&stem, 0.94),
            [way * 0.03, Vec3::Y * 0.065],
            shading,
            Finish { leafiness: 0.45, ..finish },
        );
    }
}

pub fn palm(tree: &mut Builder) {
    const FRONDS: usize = 22;
    tree.sway = 0.9;
    let lean = level(tree.dice.heading()) * tree.dice.between(0.04, 0.16);
    let top = lean + Vec3::Y * 0.84;
    let bark = Builder::wood(Skin::BirchBark, [0x84, 0x72, 0x5a], Fate::Stays);
    let trunk = curve(Vec3::Y * ROOT, -0.15 * lean + Vec3::Y * 0.4, top, 9);
    tree.tube(
        &trunk,
        7,
        |along| 0.015 + 0.017 * (-along * 5.0).exp(),
        |along| 0.9 - 0.4 * along,
        bark,
    );
    let shading = |place: Vec3| {
        let out = (place - top) / 0.34;
        (out * 0.7 + Vec3::Y * 0.8, (0.45 + 0.45 * out.length() + 0.3 * out.y).clamp(0.3, 1.0))
    };
    for number in 0..FRONDS {
        let age = number as f32 / (FRONDS - 1) as f32;
        let way = level(Vec2::from_angle(GOLDEN_ANGLE * number as f32));
        let (pitch, length) = (Vec2::from_angle(1.3 - 1.6 * age), tree.dice.between(0.33, 0.41));
        let bend = top + (way * pitch.x + Vec3::Y * pitch.y) * 0.58 * length;
        let tip = bend + (way * (0.95 - 0.45 * age) - Vec3::Y * (0.15 + 0.75 * age)) * 0.5 * length;
        let mut finish = tree.leaves(Skin::Frond, Fate::Stays);
        finish.colour *= Vec3::ONE.lerp(vec3(2.0, 1.0, 0.9), age.powi(7));
        tree.spray(&curve(top, bend, tip, 5), way.cross(Vec3::Y) * 0.068, 0.036, shading, finish);
    }
}
