//! A side-view map as a game would show it: against a backdrop, with its water.

use anyhow::Result;
use glam::Vec3;
use image::{Rgb, RgbImage};
use terrane::side::{Layer, Terrain};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Overlay {
    /// The leaves of the quadtree
    Quadtree,
    /// The collision outlines
    Outlines,
}

const ZENITH: Vec3 = Vec3::new(92.0, 158.0, 224.0);
const HORIZON: Vec3 = Vec3::new(218.0, 232.0, 238.0);
const CAVE: [Vec3; 2] = [Vec3::new(62.0, 54.0, 62.0), Vec3::new(22.0, 26.0, 44.0)];
/// Daylight fades over this many rows.
const DUSK: f32 = 110.0;
const DEEP_WATER: Vec3 = Vec3::new(14.0, 50.0, 104.0);
/// The ground's shadow falls this many pixels right of and below it, on the wall behind.
const SHADOW: [usize; 2] = [5, 9];

fn colour([red, green, blue, _]: [u8; 4]) -> Vec3 {
    Vec3::new(red.into(), green.into(), blue.into())
}

/// For each column, the row at which the backdrop turns from sky to a cave's wall: a little under
/// the skyline, with shafts bridged. A map that is mostly open to the sky has no wall.
fn skyline(ground: &[[u8; 4]], [width, height]: [usize; 2]) -> Vec<f32> {
    let top = |x: usize| (0..height).find(|&y| ground[y * width + x][3] > 0).unwrap_or(height);
    let tops: Vec<usize> = (0..width).map(top).collect();
    if tops.iter().filter(|&&top| top > height * 2 / 5).count() > width / 4 {
        return vec![f32::INFINITY; width];
    }
    let reach = (height / 8).min(128);
    let around = |x: usize| x.saturating_sub(reach)..(x + reach + 1).min(width);
    let highest: Vec<_> =
        (0..width).map(|x| tops[around(x)].iter().min().map_or(0, |&y| y)).collect();
    let lowest: Vec<_> =
        (0..width).map(|x| highest[around(x)].iter().max().map_or(0, |&y| y)).collect();
    (0..width)
        .map(|x| lowest[around(x)].iter().sum::<usize>() as f32 / around(x).len() as f32)
        .collect()
}

/// Updates, for each column, the highest row of the water that leads down to row `y`.
fn follow_surface(liquid: &[[u8; 4]], y: usize, surface: &mut [usize]) {
    let (width, mut x) = (surface.len(), 0);
    for run in liquid[y * width..][..width].chunk_by(|a, b| (a[3] > 0) == (b[3] > 0)) {
        let columns = &mut surface[x..][..run.len()];
        let top = columns.iter().fold(y, |top, &row| top.min(row));
        columns.fill(if run[0][3] > 0 { top } else { usize::MAX });
        x += run.len();
    }
}

pub fn draw(terrain: &Terrain, overlays: &[Overlay], tolerance: f64) -> Result<RgbImage> {
    let (mut ground, mut liquid) = (Vec::new(), Vec::new());
    terrain.draw(terrain.region(), Layer::Solid, &mut ground)?;
    terrain.draw(terrain.region(), Layer::Liquid, &mut liquid)?;
    let [width, height] = terrain.size().map(|side| side as usize);
    let skyline = skyline(&ground, [width, height]);
    let mut surface = vec![0; width];
    let mut picture = RgbImage::new(width as u32, height as u32);
    for (x, y, out) in picture.enumerate_pixels_mut() {
        let (x, y) = (x as usize, y as usize);
        if x == 0 {
            follow_surface(&liquid, y, &mut surface);
        }
        let (at, depth) = (y * width + x, y as f32 / height as f32);
        let mut shown = ZENITH.lerp(HORIZON, (depth * 1.25).min(1.0));
        let gloom = ((y as f32 - skyline[x] - 10.0) / DUSK).clamp(0.0, 1.0);
        if gloom > 0.0 {
            let is_shaded = x >= SHADOW[0]
                && y >= SHADOW[1]
                && ground[at - SHADOW[1] * width - SHADOW[0]][3] > 0;
            let wall = CAVE[0].lerp(CAVE[1], depth) * if is_shaded { 0.7 } else { 1.0 };
            shown = shown.lerp(wall, gloom * gloom * (3.0 - 2.0 * gloom));
        }
        if liquid[at][3] > 0 {
            let is_open = y > 0 && liquid[at - width][3] == 0 && ground[at - width][3] == 0;
            let water =
                colour(liquid[at]).lerp(DEEP_WATER, ((y - surface[x]) as f32 / 260.0).min(0.8));
            shown = if is_open {
                water.lerp(Vec3::splat(255.0), 0.55)
            } else {
                shown.lerp(water, 0.85)
            };
        }
        shown = shown.lerp(colour(ground[at]), f32::from(ground[at][3]) / 255.0);
        *out = Rgb(shown.to_array().map(|channel| channel as u8));
    }
    if overlays.contains(&Overlay::Quadtree) {
        for leaf in terrain.leaves().filter(|leaf| leaf.side > 2) {
            let ([x, y], side) = (leaf.min.map(|part| part as i32), leaf.side as i32);
            let ink = if leaf.solid { [255, 240, 160] } else { [40, 90, 170] };
            line(&mut picture, [x, y], [x + side - 1, y], ink);
            line(&mut picture, [x, y], [x, y + side - 1], ink);
        }
    }
    if overlays.contains(&Overlay::Outlines) {
        for ring in super::svg::loops(terrain, tolerance) {
            ring.windows(2).for_each(|ends| line(&mut picture, ends[0], ends[1], [255, 40, 130]));
        }
    }
    Ok(picture)
}

fn line(picture: &mut RgbImage, from: [i32; 2], to: [i32; 2], ink: [u8; 3]) {
    let [from, to] = [from, to].map(|point| glam::IVec2::from(point).as_dvec2());
    let steps = (to - from).abs().max_element().max(1.0);
    for step in 0..=steps as u32 {
        let at = from.lerp(to, f64::from(step) / steps).round().as_uvec2();
        if let Some(pixel) = picture.get_pixel_mut_checked(at.x, at.y) {
            *pixel = Rgb(ink);
        }
    }
}
