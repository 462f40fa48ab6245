//! Tufts, reeds and cacti.

use glam::{Vec3, vec2, vec3};

use super::builder::{Builder, Corner, Fate, Finish, curve, level};
use super::skins::Skin;

/// Arching blades. `spread` is how far they lean, as a share of their height.
fn blades(plant: &mut Builder, count: usize, width: f32, spread: f32) {
    plant.sway = 1.0;
    for number in 0..count {
        let (way, out) = (level(plant.dice.heading()), plant.dice.unit());
        let root = level(plant.dice.heading()) * 0.1 * plant.dice.unit() + way * 0.16 * out
            - Vec3::Y * 0.06;
        let height = plant.dice.between(0.6, 1.05) * (1.0 - 0.3 * out * out);
        let tip = root + way * spread * (0.15 + out) + Vec3::Y * height;
        let aside = (way.cross(Vec3::Y) + way * plant.dice.around(0.8)) * width;
        let spine = curve(root, root + way * 0.1 * spread + Vec3::Y * 0.8 * height, tip, 4);
        let corners = spine.into_iter().zip([1.0, 0.95, 0.65, 0.05]).enumerate().flat_map(
            |(at, (anchor, share))| {
                let along = at as f32 / 3.0;
                [-share, share].map(|side| Corner {
                    position: anchor + aside * side,
                    anchor,
                    normal: way * 0.45 + Vec3::Y,
                    uv: vec2(0.5, 1.0 - 0.3 * along),
                    openness: 0.35 + 0.65 * along,
                })
            },
        );
        let mut finish = plant.leaves(Skin::Plain, Fate::of_leaf(number, 4, 3.0));
        if plant.dice.unit() < 0.15 {
            finish.colour *= vec3(1.5, 1.1, 1.4);
        }
        plant.sheet(corners, 2, finish);
    }
}

pub fn tuft(plant: &mut Builder) {
    plant.colour *= vec3(0.62, 0.68, 0.55);
    blades(plant, 44, 0.013, 0.55);
}

pub fn reeds(plant: &mut Builder) {
    blades(plant, 28, 0.007, 0.2);
    for _ in 0..4 {
        let (way, top) = (
            level(plant.dice.heading()) * plant.dice.between(0.03, 0.17),
            plant.dice.between(0.8, 1.0),
        );
        let [foot, neck, tip] = [0.0, top - 0.11, top].map(|y| way * (1.0 + 0.5 * y) + Vec3::Y * y);
        let stem = Finish { leafiness: 0.0, ..plant.leaves(Skin::Plain, Fate::Shrinks) };
        plant.tube(&[foot, neck], 3, |_| 0.003, |along| 0.4 + 0.6 * along, stem);
        plant.tube(
            &[neck, tip],
            4,
            |_| 0.01,
            |_| 1.0,
            Builder::wood(Skin::Plain, [0x58, 0x3a, 0x24], Fate::Shrinks),
        );
    }
}

pub fn cactus(plant: &mut Builder) {
    let finish =
        Finish { skin: Skin::Ribs, colour: plant.colour, fate: Fate::Stays, leafiness: 0.0 };
    let column = |plant: &mut Builder, mut points: Vec<Vec3>, radius: f32| {
        let top = points[points.len() - 1];
        points.extend([0.5, 0.85, 1.0].map(|share| top + Vec3::Y * radius * share));
        let length: f32 = points.windows(2).map(|two| two[0].distance(two[1])).sum();
        // It ends in half a ball.
        let rounded = |along: f32| {
            radius
                * (1.0 - (1.0 - (1.0 - along) * length / radius).max(0.0).powi(2)).max(1e-4).sqrt()
        };
        plant.tube(&points, 9, rounded, |along| 0.7 + 0.3 * along, finish);
    };
    column(plant, vec![Vec3::Y * -0.08, Vec3::Y * 0.4, Vec3::Y * 0.94], 0.056);
    let mut way = plant.dice.heading();
    for _ in 0..plant.dice.pick(&[2, 2, 3, 4]) {
        way = way.rotate(glam::Vec2::from_angle(plant.dice.between(2.0, 2.9)));
        let (fork, out) =
            (Vec3::Y * plant.dice.between(0.28, 0.52), level(way) * plant.dice.between(0.15, 0.21));
        let mut arm = curve(fork, fork + out, fork + out + Vec3::Y * 0.14, 5);
        arm.push(fork + out + Vec3::Y * plant.dice.between(0.2, 0.38));
        column(plant, arm, 0.04);
    }
}
