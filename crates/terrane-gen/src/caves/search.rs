//! Finds a cave in a window: a coarse look for hillsides, a closer one for mouths and the rock behind
//! them, and an exact one at a mouth. Places are in metres from the window's first corner.

use std::sync::Arc;

use glam::Vec2;
use terrane_base::grid::{Area, Rect, voxel_size};
use terrane_base::jobs::pause;
use terrane_base::noise::hash::Seed;

use super::carve::BAND;
use super::layout::Layout;
use super::room::Room;
use super::shape::{Draws, Floor, Piece, ROUGHNESS, Rock, Shape};
use super::survey::{Survey, spread};
use super::{Cave, Caves, Hollow, Planned};
use crate::field::Field;

/// In metres: between the nodes of the coarse look, and of the closer one.
const STEPS: [f64; 2] = [32.0, 5.0];
/// In metres: the side of the closer one, which holds the whole cave.
const SIDE: f64 = 235.0;
/// The most hillsides that are tried in a window, the most mouths in each, and the most that are grown from.
const HILLSIDES: usize = 3;
const MOUTHS: usize = 14;
const LAYOUTS: usize = 4;
/// The least rise over run of a hillside.
const GENTLEST: f32 = 0.09;
/// In metres: the ground outside the sill that must be walkable, and where on it the mouth is.
const APRON: f32 = 5.0;
const DOORSTEP: f32 = 3.0;
/// The cosine of its steepest slope, 34°.
const WALKABLE: f32 = 0.83;

/// A place where a cave may begin.
#[derive(Clone, Copy)]
struct Spot {
    at: Vec2,
    /// A unit vector.
    uphill: Vec2,
    /// Over run, of the ground that way.
    rise: f32,
    score: f32,
}

/// The best few, with the best first, of which no two are within `apart` metres.
fn best(mut spots: Vec<Spot>, count: usize, apart: f32) -> Vec<Spot> {
    let mut chosen = Vec::new();
    while chosen.len() < count
        && let Some(&next) = spots.iter().max_by(|a, b| a.score.total_cmp(&b.score))
    {
        spots.retain(|own| own.at.distance_squared(next.at) > apart * apart);
        chosen.push(next);
    }
    chosen
}

/// From 1 to 1.5, for a place.
fn luck(seed: Seed, at: Vec2) -> f32 {
    1.0 + 0.5 * seed.with(at.x as u64).with(at.y as u64).unit_pair()[0] as f32
}

impl Caves {
    pub(super) async fn search(
        &self,
        field: &Field,
        cell: [i64; 2],
        window: &Rect,
    ) -> Option<Planned> {
        let (seed, anchor) = (self.seed_of(cell), window.min);
        field.plan(window).await;
        pause().await;
        let coarse = Survey::new(field, anchor, window, STEPS[0])?;
        for hillside in best(self.hillsides(&coarse, seed), HILLSIDES, 120.0) {
            pause().await;
            let middle = hillside.at + hillside.uphill * (0.2 * SIDE as f32);
            let rect = square(field, window, middle, SIDE);
            let survey = Survey::new(field, anchor, &rect, STEPS[1])?;
            let room = Room::new(field, anchor, &rect, &survey, self.sea_level);
            let mut layouts = 0;
            pause().await;
            for (mouth, number) in best(self.mouths(&room, seed), MOUTHS, 9.0).into_iter().zip(0..)
            {
                pause().await;
                let mut draws = Draws(seed.named("layout").with(number));
                let Some((floor, outside)) = enter(&room, window, mouth, &mut draws) else {
                    continue;
                };
                let rock = Rock::new(&mut draws);
                if let Some(layout) = Layout::grow(&room, floor, &self.settings, draws) {
                    return Some(finish(cell, &room, layout, rock, outside));
                }
                layouts += 1;
                if layouts == LAYOUTS {
                    break;
                }
            }
        }
        None
    }

    fn is_in_heights(&self, height: f32, slack: f32) -> bool {
        let [least, most] =
            self.settings.heights.map_or([f32::MIN, f32::MAX], |own| own.map(|c| c as f32));
        height > self.sea_level + 4.0 && (least - slack..=most + slack).contains(&height)
    }

    fn hillsides(&self, survey: &Survey, seed: Seed) -> Vec<Spot> {
        let spots = survey.slopes().filter_map(|(at, height, slope)| {
            let rise = slope.length();
            (rise > GENTLEST && self.is_in_heights(height, 0.5 * rise * survey.step))
                .then_some(())?;
            let uphill = slope / rise;
            // A cave needs a hill that goes on rising, and a mouth needs one that is not a cliff.
            let behind = at + uphill * 70.0;
            let bulk = (survey.height(behind) - height).clamp(1.0, 25.0);
            let ease = rise.min(0.3) / (1.0 + 12.0 * (rise - 0.4).max(0.0));
            let is_free = survey.holds(behind, 30.0) && survey.is_dry(behind, 40.0, f32::MIN);
            let score = bulk * ease * luck(seed, at) * if is_free { 1.0 } else { 0.2 };
            Some(Spot { at, uphill, rise, score })
        });
        spots.collect()
    }

    /// The best have level ground before them, a steep face behind, and the most room beyond that.
    fn mouths(&self, room: &Room, seed: Seed) -> Vec<Spot> {
        let survey = room.survey;
        let spots =
            survey.slopes().filter_map(|(at, height, slope)| {
                let steepness = slope.length();
                ((GENTLEST..0.9).contains(&steepness) && self.is_in_heights(height, 0.0))
                    .then_some(())?;
                let uphill = slope / steepness;
                (survey.holds(at, 24.0) && survey.holds(at + uphill * 50.0, 35.0)).then_some(())?;
                let rise = |run: f32| (survey.height(at + uphill * run) - height) / run;
                let (before, face) = (rise(-APRON), rise(14.0));
                (before.abs() < 0.62 && face > GENTLEST).then_some(())?;
                let score = face.min(0.6)
                    * rise(45.0).min(0.35)
                    * (0.65 - before.abs().max(0.15))
                    * luck(seed, at);
                (score > 0.0 && survey.is_dry(at + uphill * 10.0, 24.0, height - 5.0))
                    .then_some(Spot { at, uphill, rise: face, score })
            });
        spots.collect()
    }
}

/// The steps of a square of about `side` metres, as near to `middle` as `window` allows.
fn square(field: &Field, window: &Rect, middle: Vec2, side: f64) -> Rect {
    let sides = window.cells().map(|steps| steps.min((side / field.spacing).ceil() as i64 + 1));
    let min = [0, 1].map(|i| {
        let first = (f64::from(middle[i]) / field.spacing - 0.5 * sides[i] as f64).round() as i64;
        window.min[i] + first.clamp(0, window.cells()[i] - sides[i])
    });
    Rect { min, max: [0, 1].map(|i| min[i] + sides[i]) }
}

/// The floor of a cave, and the position outside it, if a walker can step from the one to the other.
fn enter(room: &Room, window: &Rect, spot: Spot, draws: &mut Draws) -> Option<(Floor, [f64; 3])> {
    let Spot { at: sill, uphill: inward, rise, .. } = spot;
    let rect = square(room.field, window, sill, 2.0 * f64::from(APRON + 1.0));
    let exact = Survey::new(room.field, window.min, &rect, 1.0)?;
    let grade = (0.72 - rise).clamp(0.12, 0.34);
    let floor = Floor {
        sill,
        level: exact.height(sill),
        inward,
        grade,
        // The gentler the hill, the further down a cave must go to have a roof.
        ramp: (18.0 / (grade + rise)).min(40.0),
        tilt: inward * (0.3 * rise + draws.between(-0.14, 0.0)).min(0.12)
            + inward.perp() * draws.between(-0.08, 0.08),
        swells: Floor::swells(draws),
    };
    let is_open = |offset: Vec2| {
        let at = sill + inward * offset.x + inward.perp() * offset.y;
        exact.height(at) > floor.height(at) + 0.1 || exact.flatness(at) > WALKABLE
    };
    let outside = sill - inward * DOORSTEP;
    let is_walkable = spread([Vec2::new(-APRON, -1.6), Vec2::new(APRON, 1.6)], 0.7).all(is_open)
        && exact.height(outside) < floor.height(outside) - 0.2
        && exact.wet.is_empty();
    let [x, z] = room.in_world(outside);
    // A survey skips samples that are under a metre apart.
    let height = if exact.step < 1.5 * room.field.spacing as f32 {
        exact.height(outside)
    } else {
        let rect = square(room.field, window, outside, 2.0 * room.field.spacing);
        Survey::new(room.field, window.min, &rect, 0.0)?.height(outside)
    };
    is_walkable.then_some((floor, [x, height.into(), z]))
}

fn finish(cell: [i64; 2], room: &Room, layout: Layout, rock: Rock, mouth: [f64; 3]) -> Planned {
    /// In metres: the most that the floor, and the ground, may stray between the places that are tried.
    const SLACK: [f32; 2] = [0.4, 2.5];
    let Layout { floor, pieces, chambers, pillars, .. } = layout;
    let (simd, anchor) = (room.field.simd, room.in_world(Vec2::ZERO));
    let shape = Arc::new(Shape { simd, anchor, floor, rock, pillars });
    let voxel = voxel_size(room.field.spacing) as f32;
    let position = |at: Vec2, y: f32| {
        let [x, z] = room.in_world(at);
        [x, y.into(), z]
    };
    let hollow = |&piece: &Piece| {
        let corners = piece.corners(ROUGHNESS + BAND * voxel + 0.01);
        let (mut low, mut high, mut ground) = (f32::MAX, f32::MIN, f32::MAX);
        for at in spread(corners, 4.0) {
            let own = floor.height(at);
            (low, high, ground) = (low.min(own), high.max(own), ground.min(room.survey.height(at)));
        }
        let tallest = piece.ends[0].height.max(piece.ends[1].height) + ROUGHNESS;
        let (low, high) = (low - SLACK[0] - BAND * voxel, high + SLACK[0] + tallest + BAND * voxel);
        Hollow {
            bounds: [position(corners[0], low), position(corners[1], high)],
            is_shallow: high + 3.0 * voxel + SLACK[1] > ground,
            piece,
            shape: Arc::clone(&shape),
        }
    };
    let hollows = Vec::from_iter(pieces.iter().map(hollow));
    let outside = Area::around([mouth[0], mouth[2]], 0.0);
    Planned {
        cave: Cave {
            id: format!("c{}_{}", cell[0], cell[1]),
            mouth,
            chambers: chambers.iter().map(|own| position(own.at, floor.height(own.at))).collect(),
        },
        area: hollows.iter().fold(outside, |area, own| area.joined(&own.area())),
        hollows,
    }
}
