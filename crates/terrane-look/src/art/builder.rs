//! The parts that plants are built from.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};
use terrane_base::noise::hash::Seed;
use terrane_gen::props::PropKind;

use super::canvas::byte;
use super::model::{packed, tint};
use super::skins::Skin;
use super::{Dice, Model, Vertex};
use crate::light::linear;

/// What becomes of a part on the way to the far model.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Stays,
    Shrinks,
    /// By this factor.
    Grows(f32),
}

impl Fate {
    /// For the leaf of this number, when one in `share` is kept.
    pub fn of_leaf(number: usize, share: usize, growth: f32) -> Self {
        if number.is_multiple_of(share) { Self::Grows(growth) } else { Self::Shrinks }
    }
}

/// What a part looks like.
#[derive(Clone, Copy)]
pub struct Finish {
    pub skin: Skin,
    /// Linear.
    pub colour: Vec3,
    pub fate: Fate,
    /// How much it flutters and lets light through, from 0 to 1.
    pub leafiness: f32,
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub position: Vec3,
    /// What it shrinks to, or grows from.
    pub anchor: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// How much of the sky it sees.
    pub openness: f32,
}

/// Works in shares of the prop's height.
pub struct Builder {
    pub model: Model,
    pub dice: Dice,
    /// The kind's, in this variant's hue.
    pub colour: Vec3,
    pub height: f32,
    /// How far the wind bends its top, from 0 to 1.
    pub sway: f32,
}

pub fn level(heading: Vec2) -> Vec3 {
    vec3(heading.x, 0.0, heading.y)
}

/// `count` points of the curve from `from` to `to` that is pulled towards `bend`.
pub fn curve(from: Vec3, bend: Vec3, to: Vec3, count: usize) -> Vec<Vec3> {
    let point = |t: f32| from.lerp(bend, t).lerp(bend.lerp(to, t), t);
    (0..count).map(|at| point(at as f32 / (count - 1) as f32)).collect()
}

impl Builder {
    pub fn new(kind: &PropKind, variant: u32) -> Self {
        let dice = Dice(Seed(kind.tag.into()).with(variant.into()));
        Self {
            model: Model::default(),
            dice,
            colour: linear(kind.colour.0),
            height: kind.height as f32,
            sway: 0.0,
        }
    }

    pub fn wood(skin: Skin, colour: [u8; 3], fate: Fate) -> Finish {
        Finish { skin, colour: linear(colour), fate, leafiness: 0.0 }
    }

    /// Rows of `width` corners, joined by triangles.
    pub fn sheet(&mut self, corners: impl IntoIterator<Item = Corner>, width: u32, finish: Finish) {
        let first = self.model.vertices.len() as u32;
        let growth = match finish.fate {
            Fate::Stays => 1.0,
            Fate::Shrinks => 0.0,
            Fate::Grows(factor) => factor,
        };
        for Corner { position, anchor, normal, uv, openness } in corners {
            let bend = self.sway * anchor.y.max(0.0).powi(2);
            self.model.vertices.push(Vertex {
                position: (position * self.height).into(),
                far_position: ((anchor + (position - anchor) * growth) * self.height).into(),
                uv: uv.into(),
                normal: packed(normal),
                colour: tint(finish.colour, openness),
                traits: [
                    finish.skin as u8,
                    byte(bend),
                    byte(finish.leafiness * (1.0 - uv.y)),
                    byte(finish.leafiness),
                ],
            });
        }
        let cells = (first..self.model.vertices.len() as u32 - width)
            .filter(|at| (at - first) % width != width - 1);
        for at in cells {
            let pair = [[at, at + 1, at + width], [at + 1, at + width + 1, at + width]];
            self.model.near.extend(pair);
            self.model.far.extend(pair.into_iter().filter(|_| finish.fate != Fate::Shrinks));
        }
    }

    /// A trunk or a limb through `points`. `radius` and `openness` take the share of its length.
    pub fn tube(
        &mut self,
        points: &[Vec3],
        sides: u32,
        radius: impl Fn(f32) -> f32,
        openness: impl Fn(f32) -> f32,
        finish: Finish,
    ) {
        let (last, mut run, mut corners) = (points.len() - 1, 0.0, Vec::new());
        let length: f32 = points.windows(2).map(|two| two[0].distance(two[1])).sum();
        let mut across = (points[1] - points[0]).normalize().any_orthonormal_vector();
        for (at, &anchor) in points.iter().enumerate() {
            let along = (points[(at + 1).min(last)] - points[at.saturating_sub(1)]).normalize();
            across = across.reject_from(along).normalize();
            run += anchor.distance(points[at.saturating_sub(1)]);
            for side in 0..=sides {
                let turn = side as f32 / sides as f32;
                let normal = across * (TAU * turn).cos() + along.cross(across) * (TAU * turn).sin();
                let uv = vec2(turn, -run / (TAU * radius(0.3)));
                let position = anchor + normal * radius(run / length);
                corners.push(Corner {
                    position,
                    anchor,
                    normal,
                    uv,
                    openness: openness(run / length),
                });
            }
        }
        self.sheet(corners, sides + 1, finish);
    }

    /// A square spray of leaves around `centre`, whose stalk points away from `up`. `shading` gives the
    /// normal and the openness at a place.
    pub fn card(
        &mut self,
        centre: Vec3,
        [right, up]: [Vec3; 2],
        shading: impl Fn(Vec3) -> (Vec3, f32),
        finish: Finish,
    ) {
        let corners = [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(0.0, 0.0), vec2(1.0, 0.0)].map(|uv| {
            let position = centre + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y);
            let (normal, openness) = shading(centre.lerp(position, 0.7));
            Corner { position, anchor: centre, normal, uv, openness }
        });
        self.sheet(corners, 2, finish);
    }

    /// A bough or a frond along `spine`, whose edges are `aside` from it and hang by `droop`.
    pub fn spray(
        &mut self,
        spine: &[Vec3],
        aside: Vec3,
        droop: f32,
        shading: impl Fn(Vec3) -> (Vec3, f32),
        finish: Finish,
    ) {
        let rows = spine
            .iter()
            .enumerate()
            .flat_map(|(at, &anchor)| [-1.0_f32, 0.0, 1.0].map(|side| (at, anchor, side)));
        let corners = Vec::from_iter(rows.map(|(at, anchor, side)| {
            let position = anchor + aside * side - Vec3::Y * droop * side.abs();
            let (normal, openness) = shading(position);
            let uv = vec2(0.5 + 0.5 * side, 1.0 - at as f32 / (spine.len() - 1) as f32);
            Corner { position, anchor, normal, uv, openness }
        }));
        self.sheet(corners, 3, finish);
    }

    /// Leaves of the kind's colour, a little different each time.
    pub fn leaves(&mut self, skin: Skin, fate: Fate) -> Finish {
        let (warmth, tone) = (self.dice.around(0.12), self.dice.between(0.78, 1.22));
        Finish {
            skin,
            colour: self.colour * vec3(1.0 + warmth, 1.0, 1.0 - warmth) * tone,
            fate,
            leafiness: 1.0,
        }
    }
}
