//! Chooses where to stand: the view with the most relief and variety, and nothing in the way.

use std::f32::consts::TAU;

use glam::dvec3;
use rayon::prelude::*;
use terrane::{Area, Patch};

use super::camera::{ASPECT, Camera, HALF_WIDTH};

/// Radians. It puts the horizon a third of the way down.
const PITCH: f32 = -0.11;
/// Directions around each place. A view spans `FAN` of them.
const RAYS: usize = 48;
const FAN: usize = 9;
/// Places along each side of the search.
const PLACES: usize = 11;
/// Above the ground, as shares of the relief around.
const HEIGHTS: [f32; 3] = [0.16, 0.36, 0.7];

const KINDS: usize = 10;
const LAYERS: usize = 5;

/// Where the camera may stand.
pub struct Spot {
    pub near: [f64; 2],
    /// Whether it must stand exactly there.
    pub fixed: bool,
    /// Its metres above the ground, and the compass bearing that it faces. By default the best.
    pub eye: Option<f64>,
    pub heading: Option<f64>,
    /// The ground to draw, if not all of an endless world.
    pub limits: Option<Area>,
}

/// What one column of the picture would show, in shares of its height.
#[derive(Clone, Copy, Default)]
struct Column {
    merit: f32,
    skyline: f32,
    /// By the kind of ground: see `kind`.
    kinds: [f32; KINDS],
    /// By distance, each twice as far as the one before.
    layers: [f32; LAYERS],
}

/// `land` holds the ground around the spot, and the view is `reach` metres deep. Its samples are
/// `spacing` apart, and look blurred from too near.
pub fn choose(land: &Patch, spot: &Spot, reach: f32, spacing: f32) -> Camera {
    let mut heights: Vec<f32> =
        (0..land.heights.len()).step_by(7).map(|at| surface(land, at)).collect();
    heights.sort_by(f32::total_cmp);
    let low = heights[heights.len() / 50];
    let relief = heights[heights.len() * 199 / 200] - low;
    let relief = relief.max(0.02 * reach).max(60.0 * spacing).min(0.2 * reach);
    // Low country is seen from nearer, or it would be a line.
    let reach = reach.min(14.0 * relief).max(0.45 * reach);
    let search = Area::around(spot.near, if spot.fixed { 0.0 } else { 0.36 * f64::from(reach) });
    let place = |index: usize| {
        let share = [index % PLACES, index / PLACES].map(|step| step as f64 / (PLACES - 1) as f64);
        [0, 1].map(|i| {
            (search.min[i] + share[i] * search.size()[i]).clamp(land.area.min[i], land.area.max[i])
        })
    };
    let candidates =
        (0..if spot.fixed { 1 } else { PLACES * PLACES }).into_par_iter().flat_map_iter(|index| {
            let [x, z] = place(index);
            let ground = super::texture::Taps::at(land, [x, z]).blend(|at| surface(land, at));
            // Hills look their best from below, and their worst from halfway up one.
            let perch = 0.7 * (ground - low) / relief;
            let heights =
                spot.eye.map_or(HEIGHTS.map(|share| share * relief), |eye| [eye as f32; 3]);
            heights.into_iter().flat_map(move |height| {
                let eye = dvec3(x, f64::from(ground + height), z);
                let heading = |ray: usize| ray as f32 * TAU / RAYS as f32;
                let columns: [Column; RAYS] =
                    std::array::from_fn(|ray| look(land, eye, heading(ray), reach));
                (0..RAYS).map(move |first| {
                    let fan = std::array::from_fn(|ray| columns[(first + ray) % RAYS]);
                    // The picture is a little wider than the fan, and must not show the world's edge.
                    let flanks = [RAYS - 1, FAN].map(|ray| columns[(first + ray) % RAYS]);
                    let void = flanks.iter().filter(|flank| flank.skyline == 0.0).count();
                    (
                        score(&fan) - height / reach - perch - 0.3 * void as f32,
                        eye,
                        heading(first + FAN / 2),
                    )
                })
            })
        });
    let best = candidates.collect::<Vec<_>>().into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
    let (_, eye, heading) = best.unwrap_or_default();
    let heading = spot.heading.map_or(heading, |bearing| (bearing as f32 - 90.0).to_radians());
    // From near the ground, there is little to look down on.
    let pitch = spot.eye.map_or(PITCH, |eye| 0.06 + (PITCH - 0.06) * (eye as f32 / 200.0).min(1.0));
    Camera::new(eye, heading, pitch)
}

/// The height of the ground, or of the water over it.
fn surface(land: &Patch, at: usize) -> f32 {
    land.heights[at] + land.water_depths.get(at).unwrap_or(&0.0)
}

/// Tells deep water, shallows and eight sorts of colour apart.
fn kind(land: &Patch, at: usize) -> usize {
    let [red, green, blue, _] = land.colours[at].map(usize::from);
    match land.water_depths.get(at) {
        Some(&depth) if depth > 0.0 => 8 + usize::from(depth < 5.0),
        _ => (red + green + blue) / 192 * 2 + usize::from(green > red),
    }
}

fn look(land: &Patch, eye: glam::DVec3, heading: f32, reach: f32) -> Column {
    let (mut column, mut distance) = (Column::default(), 0.004 * reach);
    let (south, east) = heading.sin_cos();
    let half_height = HALF_WIDTH * ASPECT;
    // From 0 at the bottom of the picture to 1 at its top.
    let on_screen = |rise: f32| 0.5 + (rise - PITCH) / (2.0 * half_height);
    while distance < 0.8 * reach {
        let point = [eye.x + f64::from(east * distance), eye.z + f64::from(south * distance)];
        if !land.area.contains(point) {
            break;
        }
        let [x, z] = [0, 1].map(|i| {
            (((point[i] - land.area.min[i]) / land.step + 0.5) as usize).min(land.size[i] - 1)
        });
        let at = z * land.size[0] + x;
        let covered = on_screen((surface(land, at) - eye.y as f32) / distance) - column.skyline;
        if covered > 0.0 {
            // Steep ground is worth most in the middle distance; close up it is a wall.
            let (depth, steepness) =
                (distance / reach, (1.0 - land.normals[at][1].powi(2)).max(0.0).sqrt());
            let worth = if depth < 0.025 {
                -1.0
            } else if kind(land, at) >= 8 {
                0.5
            } else {
                (depth / 0.25).min(1.0).powi(2) * (0.3 + 3.0 * steepness.min(0.4))
            };
            column.merit += covered * worth;
            column.kinds[kind(land, at)] += covered;
            column.layers[((depth / 0.027).log2() as usize).min(LAYERS - 1)] += covered;
            column.skyline += covered;
        }
        distance *= 1.045;
    }
    // A skyline under the horizon shows where the world ends; one near the top leaves no sky.
    column.merit -=
        2.0 * (on_screen(0.0) - column.skyline).max(0.0) + 6.0 * (column.skyline - 0.88).max(0.0);
    column
}

fn score(fan: &[Column; FAN]) -> f32 {
    let mean = |value: &dyn Fn(&Column) -> f32| fan.iter().map(value).sum::<f32>() / FAN as f32;
    let entropy = |count: usize, share: &dyn Fn(&Column, usize) -> f32| -> f32 {
        let shares = (0..count).map(|at| mean(&|column| share(column, at).min(1.0)));
        shares.map(|share| -share * share.max(1e-6).ln()).sum()
    };
    // A wall fills the picture from one distance, and a view from many.
    let variety = entropy(KINDS, &|column, kind| column.kinds[kind])
        + entropy(LAYERS, &|column, layer| column.layers[layer]);
    let skyline = mean(&|column| column.skyline);
    mean(&|column| column.merit)
        + 0.6 * variety
        + 3.0 * mean(&|column| (column.skyline - skyline).abs().min(0.07))
}
