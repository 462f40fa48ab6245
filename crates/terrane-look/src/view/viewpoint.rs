//! Chooses where to stand: the view with the most relief, variety, river and village, and
//! nothing in the way.

use std::f32::consts::TAU;

use glam::{DVec2, DVec3, dvec3};
use rayon::prelude::*;
use terrane_base::Result;
use terrane_base::grid::{Area, MAX_COORDINATE};
use terrane_world::ground::Patch;
use terrane_world::ray::Ray;
use terrane_world::world::World;

use super::camera::{ASPECT, Camera, HALF_WIDTH};
use crate::bilinear::Bilinear;

/// How far one sees, in metres, unless the world is smaller or its samples are far apart.
const USUAL_REACH: f64 = 14_000.0;
/// Radians. It puts the horizon a third of the way down.
const PITCH: f32 = -0.11;
/// Directions around each place. A view spans `FAN` of them.
const RAYS: usize = 48;
const FAN: usize = 9;
/// Places along each side of the search.
const PLACES: usize = 11;
/// Above the ground, as shares of the relief around.
const HEIGHTS: [f32; 3] = [0.16, 0.36, 0.7];
/// How many of the best views may be tried on the true ground.
const SHORTLIST: usize = 400;
/// Kinds of ground, and bands of distance, that a view is scored by.
const KINDS: usize = 10;
const BANDS: usize = 5;

/// Where the camera may stand.
#[derive(Default)]
pub struct ViewpointSearch {
    pub near: [f64; 2],
    /// Whether it must stand exactly there.
    pub fixed: bool,
    /// Its metres above the ground. By default the best.
    pub eye: Option<f64>,
    /// Its height in the world, in place of that. It may be in a tunnel or a cave.
    pub altitude: Option<f64>,
    /// The compass bearing that it faces, in degrees. By default the best.
    pub heading: Option<f64>,
    /// The ground that can be seen, if not all of an endless world.
    pub limits: Option<Area>,
}

/// Where a camera stands, and which way it faces.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    /// In the world's metres.
    pub position: [f64; 3],
    /// In radians, clockwise from north.
    pub heading: f64,
    /// In radians, up from level.
    pub pitch: f64,
}

impl Viewpoint {
    /// The one that a view is drawn from.
    pub fn choose(world: &World, search: &ViewpointSearch) -> Result<Self> {
        let camera = Surroundings::new(world, search)?.choose_camera(world, search)?;
        let DVec3 { x, y, z } = camera.forward.as_dvec3();
        Ok(Self { position: camera.position.into(), heading: x.atan2(-z), pitch: y.asin() })
    }
}

/// Coarse samples of all the ground that a camera of one search could see.
pub struct Surroundings {
    pub land: Patch,
    /// The depth of the view, in metres.
    pub reach: f64,
    /// Whether that spans all of the search's limits.
    pub sees_all: bool,
}

impl Surroundings {
    pub fn new(world: &World, search: &ViewpointSearch) -> Result<Self> {
        let Area { min, max } = search.limits.unwrap_or(Area::around([0.0; 2], MAX_COORDINATE));
        let diagonal = DVec2::from(max).distance(min.into());
        let reach = USUAL_REACH.max(700.0 * world.spacing()).min(diagonal);
        let clamp = |point: [f64; 2]| [0, 1].map(|axis| point[axis].clamp(min[axis], max[axis]));
        let around = Area::around(clamp(search.near), 1.3 * reach);
        let land = world.patch(Area::new(clamp(around.min), clamp(around.max)), reach / 400.0)?;
        Ok(Self { land, reach, sees_all: reach == diagonal })
    }

    pub fn choose_camera(&self, world: &World, search: &ViewpointSearch) -> Result<Camera> {
        if let Some(y) = search.altitude {
            let ([x, z], ground) = (search.near, world.height(search.near)?.unwrap_or(y));
            if y < ground {
                return camera_underground(world, dvec3(x, y, z), search.heading);
            }
            let over = ViewpointSearch { eye: Some(y - ground), altitude: None, ..*search };
            return Ok(Camera { position: dvec3(x, y, z), ..self.choose_camera(world, &over)? });
        }
        let (land, spacing) = (&self.land, world.spacing() as f32);
        let near = Area::around(search.near, 0.45 * self.reach.min(USUAL_REACH));
        let sights = match near.overlap(&land.area) {
            Some(near) => sight_cover(world, land, near)?,
            None => vec![0.0; land.heights.len()],
        };
        let mut cameras = best_cameras(land, &sights, search, self.reach as f32, spacing);
        let Some(eye) = search.eye else { return Ok(cameras.swap_remove(0)) };
        for camera in &mut cameras {
            let point = [camera.position.x, camera.position.z];
            let floor = world.water_level(point)?.or(world.height(point)?);
            camera.position.y = floor.map_or(camera.position.y, |floor| floor + eye);
            if is_clear_ahead(world, camera)? {
                return Ok(*camera);
            }
        }
        Ok(cameras.swap_remove(0))
    }
}

/// The search's samples are too coarse to show a bank or a wall just before a low camera.
fn is_clear_ahead(world: &World, camera: &Camera) -> Result<bool> {
    /// In metres.
    const NEAR: f64 = 20.0;
    for side in [-0.8, -0.4, 0.0, 0.4, 0.8] {
        let direction = (camera.forward + camera.right * side * HALF_WIDTH).as_dvec3();
        if world.raycast(&Ray::new(camera.position.into(), direction.into(), NEAR))?.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// It looks level, and with no `bearing` along the longest passage.
fn camera_underground(world: &World, position: DVec3, bearing: Option<f64>) -> Result<Camera> {
    /// In metres.
    const FARTHEST: f64 = 200.0;
    if let Some(bearing) = bearing {
        return Ok(Camera::new(position, (bearing as f32 - 90.0).to_radians(), 0.0));
    }
    let facing = |ray: usize| Camera::new(position, ray as f32 * TAU / RAYS as f32, 0.0);
    let mut best = (0.0, facing(0));
    for camera in (0..RAYS).map(facing) {
        let ray = Ray::new(position.into(), camera.forward.as_dvec3().into(), FARTHEST);
        let depth = world.raycast(&ray)?.map_or(FARTHEST, |hit| hit.distance);
        if depth > best.0 {
            best = (depth, camera);
        }
    }
    Ok(best.1)
}

/// What one column of the picture would show, in shares of its height.
#[derive(Clone, Copy, Default)]
struct Column {
    interest: f32,
    skyline: f32,
    sights: f32,
    /// By the kind of ground: see `kind`.
    kinds: [f32; KINDS],
    /// By distance, each twice as far as the one before.
    bands: [f32; BANDS],
}

/// At least one, and the best first. The view is `reach` metres deep. The world's samples are `spacing` apart, and
/// look blurred from too near.
fn best_cameras(
    land: &Patch,
    sights: &[f32],
    search: &ViewpointSearch,
    reach: f32,
    spacing: f32,
) -> Vec<Camera> {
    let mut heights: Vec<f32> =
        (0..land.heights.len()).step_by(7).map(|at| surface(land, at)).collect();
    heights.sort_by(f32::total_cmp);
    let low = heights[heights.len() / 50];
    let relief = heights[heights.len() * 199 / 200] - low;
    let relief = relief.max(0.02 * reach).max(60.0 * spacing).min(0.2 * reach);
    // Low country is seen from nearer, or it would be a line.
    let reach = reach.min(14.0 * relief).max(0.45 * reach);
    let area = Area::around(search.near, if search.fixed { 0.0 } else { 0.36 * f64::from(reach) });
    let place = |index: usize| {
        let share = [index % PLACES, index / PLACES].map(|step| step as f64 / (PLACES - 1) as f64);
        [0, 1].map(|i| {
            (area.min[i] + share[i] * area.size()[i]).clamp(land.area.min[i], land.area.max[i])
        })
    };
    let candidates = (0..if search.fixed { 1 } else { PLACES * PLACES })
        .into_par_iter()
        .flat_map_iter(|index| {
            let [x, z] = place(index);
            let ground = Bilinear::at(land, [x, z]).blend(|at| surface(land, at));
            // Hills look their best from below, and their worst from halfway up one.
            let altitude = 0.7 * (ground - low) / relief;
            let heights =
                search.eye.map_or(HEIGHTS.map(|share| share * relief), |eye| [eye as f32; 3]);
            heights.into_iter().flat_map(move |height| {
                let eye = dvec3(x, f64::from(ground + height), z);
                let heading = |ray: usize| ray as f32 * TAU / RAYS as f32;
                let columns: [Column; RAYS] =
                    std::array::from_fn(|ray| scan(land, sights, eye, heading(ray), reach));
                (0..RAYS).map(move |first| {
                    let fan = std::array::from_fn(|ray| columns[(first + ray) % RAYS]);
                    // The picture is a little wider than the fan, and must not show the world's edge.
                    let flanks = [RAYS - 1, FAN].map(|ray| columns[(first + ray) % RAYS]);
                    let void = flanks.iter().filter(|flank| flank.skyline == 0.0).count();
                    (
                        score(&fan) - height / reach - altitude - 0.3 * void as f32,
                        eye,
                        heading(first + FAN / 2),
                    )
                })
            })
        });
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let asked = search.heading.map(|bearing| (bearing as f32 - 90.0).to_radians());
    // From near the ground, there is little to look down on.
    let pitch =
        search.eye.map_or(PITCH, |eye| 0.06 + (PITCH - 0.06) * (eye as f32 / 200.0).min(1.0));
    let best = candidates.into_iter().rev().take(SHORTLIST);
    best.map(|(_, eye, heading)| Camera::new(eye, asked.unwrap_or(heading), pitch)).collect()
}

/// About what share of the ground around each sample is river or village, within `area`. Most are too
/// narrow for the samples themselves to find.
fn sight_cover(world: &World, land: &Patch, area: Area) -> Result<Vec<f32>> {
    /// In samples, to each side.
    const BLUR: usize = 2;
    let (mut cover, [columns, rows]) = (vec![0.0; land.heights.len()], land.size);
    let spread = ((2 * BLUR + 1) as f64 * land.step).powi(2);
    let found = world.features(area)?;
    let rivers = found.rivers.iter().flat_map(|reach| reach.points.windows(2)).map(|ends| {
        let [from, to] = [ends[0].position, ends[1].position].map(DVec3::from);
        ([from.x, from.z], from.distance(to) * ends[0].width)
    });
    let sites = found.sites.iter().map(|site| (site.on_map(), 6.0 * site.radius * site.radius));
    for (point, square_metres) in rivers.chain(sites) {
        let at = nearest(land, point);
        let lines = |own: usize, count: usize| own.saturating_sub(BLUR)..count.min(own + BLUR + 1);
        for row in lines(at / columns, rows) {
            for share in &mut cover[row * columns..][lines(at % columns, columns)] {
                *share += (square_metres / spread) as f32;
            }
        }
    }
    Ok(cover)
}

/// The index of the sample nearest to a point.
fn nearest(land: &Patch, point: [f64; 2]) -> usize {
    let [x, z] = [0, 1].map(|i| {
        (((point[i] - land.area.min[i]) / land.step + 0.5) as usize).min(land.size[i] - 1)
    });
    z * land.size[0] + x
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

/// Walks out along one direction, and notes what rises above all nearer ground.
fn scan(land: &Patch, sights: &[f32], eye: DVec3, heading: f32, reach: f32) -> Column {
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
        let at = nearest(land, point);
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
            column.interest += covered * worth;
            column.sights += covered * sights[at];
            column.kinds[kind(land, at)] += covered;
            column.bands[((depth / 0.027).log2() as usize).min(BANDS - 1)] += covered;
            column.skyline += covered;
        }
        distance *= 1.045;
    }
    // A skyline under the horizon shows where the world ends; one near the top leaves no sky.
    column.interest -=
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
        + entropy(BANDS, &|column, band| column.bands[band]);
    let skyline = mean(&|column| column.skyline);
    mean(&|column| column.interest)
        + 0.6 * variety
        + 4.5 * mean(&|column| column.sights).sqrt()
        + 3.0 * mean(&|column| (column.skyline - skyline).abs().min(0.07))
}
