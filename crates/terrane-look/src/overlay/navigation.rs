//! Maps of where a walker can go, of paths, and of foragers' trails.

use rayon::prelude::*;
use terrane_base::Result;
use terrane_base::grid::{Area, MAX_COORDINATE};
use terrane_nav::agents::Forager;
use terrane_nav::{Navmesh, Path, PathQuery, PathStatus, Walker};
use terrane_world::world::World;

use super::pen::{Ink, Pen};
use crate::map::{Map, MapSettings};

const WALKABLE: Ink = Ink([0x8f, 0xd0, 0x7a], 0.3);
const TOO_STEEP: Ink = Ink([0xf0, 0x8c, 0x2e], 0.62);
const TOO_DEEP: Ink = Ink([0x2c, 0x5c, 0xa8], 0.8);
const BLOCKED: Ink = Ink([0x4a, 0x1e, 0x30], 0.75);
const SHADOW: Ink = Ink([0x10, 0x14, 0x20], 0.8);
const WHITE: Ink = Ink([0xff; 3], 1.0);
const RED: Ink = Ink([0xe8, 0x30, 0x38], 1.0);
const LINES: [[u8; 3]; 6] = [
    [0x2c, 0xc8, 0xff],
    [0xff, 0xe0, 0x40],
    [0xff, 0x78, 0xd0],
    [0xff, 0xff, 0xff],
    [0xb0, 0x98, 0xff],
    [0xff, 0xa0, 0x50],
];
/// On a wider map a prop is smaller than a pixel, and the ground is judged point by point.
const MAX_TILES: f64 = 24.0 * 24.0;
/// Polygons are outlined where a navmesh tile is at least this many pixels wide.
const OUTLINED_FROM: f64 = 100.0;

/// Tints a map: green where `walker` can stand, orange where it is too steep, blue where it
/// is too deep, and dark where it is blocked.
pub fn walkable(map: &mut Map, nav: &mut Navmesh, walker: Walker) -> Result<()> {
    let (area, width, world) = (map.area, map.size[0] as usize, nav.world().clone());
    let tiles = area.size().map(|side| side / nav.tile_size() + 1.0);
    let has_mesh = tiles[0] * tiles[1] <= MAX_TILES;
    let polygons = if has_mesh { nav.polygons(walker, area)? } else { Vec::new() };
    let polygons: Vec<Vec<_>> =
        polygons.iter().map(|corners| corners.iter().map(|&[x, _, z]| [x, z]).collect()).collect();
    let mut on_mesh = vec![false; map.rgba.len() / 4];
    polygons.iter().for_each(|corners| Pen(map).cover(corners, &mut on_mesh));
    let ink = |(pixel, &is_on_mesh): (usize, &bool)| -> Result<Ink> {
        if is_on_mesh {
            return Ok(WALKABLE);
        }
        let point = map.to_world([pixel % width, pixel / width].map(|place| place as f64 + 0.5));
        Ok(match world.slope(point)? {
            None => BLOCKED,
            _ if world.is_no_go(point)? => BLOCKED,
            _ if world.has_water() && world.water_depth(point)? > walker.max_depth => TOO_DEEP,
            Some(slope) if slope > walker.max_slope => TOO_STEEP,
            _ if !has_mesh => WALKABLE,
            _ if is_beside_a_slope(&world, point, walker)? => Ink(TOO_STEEP.0, 0.35),
            _ => BLOCKED,
        })
    };
    let inks = on_mesh.par_iter().enumerate().map(ink).collect::<Result<Vec<_>>>()?;
    inks.into_iter().enumerate().for_each(|(pixel, ink)| Pen(map).tint(pixel, ink));
    if nav.tile_size() / (area.size()[0] / width as f64) >= OUTLINED_FROM {
        for corners in &polygons {
            Pen(map).line(&[corners, &corners[..1]].concat(), 0.8, Ink(SHADOW.0, 0.1));
        }
    }
    Ok(())
}

fn is_beside_a_slope(world: &World, [x, z]: [f64; 2], walker: Walker) -> Result<bool> {
    for eighth in 0..8 {
        let (south, east) = (f64::from(eighth) * std::f64::consts::FRAC_PI_4).sin_cos();
        let point = [x + 1.2 * walker.radius * east, z + 1.2 * walker.radius * south]
            .map(|c| c.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        if world.slope(point)?.is_some_and(|slope| slope > walker.max_slope) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A map of the world around `points`, with a margin, and no thinner than 2 to 1.
fn map_around(world: &World, points: impl Iterator<Item = [f64; 2]>, pixels: u32) -> Result<Map> {
    let limits = world.bounds().unwrap_or(Area::around([0.0; 2], MAX_COORDINATE));
    let inside = points.map(|point| {
        Area::around([0, 1].map(|axis| point[axis].clamp(limits.min[axis], limits.max[axis])), 0.0)
    });
    let used = inside.reduce(|a, b| a.joined(&b)).unwrap_or(Area::around(limits.centre(), 0.0));
    let longer = used.size()[0].max(used.size()[1]).max(32.0);
    let (centre, half) = (
        used.centre(),
        used.size().map(|side| side.max(longer / 2.0) / 2.0 + longer / 12.0 + world.spacing()),
    );
    let [min, max] = [-1.0, 1.0].map(|sign| [0, 1].map(|axis| centre[axis] + sign * half[axis]));
    let area = Area { min, max }.overlap(&limits).unwrap_or(limits);
    Map::draw(world, MapSettings { seamless: false, ..MapSettings::new(area, pixels) })
}

/// Each path on the walkable ground, from a white dot to a coloured one, which is red if the goal
/// was not reached.
pub fn paths(
    nav: &mut Navmesh,
    walker: Walker,
    answers: &[(PathQuery, Path)],
    size: u32,
) -> Result<Map> {
    let corners = |path: &Path| Vec::from_iter(path.corners.iter().map(|&[x, _, z]| [x, z]));
    let points = answers
        .iter()
        .flat_map(|(query, path)| corners(path).into_iter().chain([query.from, query.to]));
    let mut map = map_around(nav.world(), points, size)?;
    walkable(&mut map, nav, walker)?;
    let mut pen = Pen(&mut map);
    let width = if answers.len() > 10 { 2.0 } else { 4.5 };
    for ((query, path), colour) in answers.iter().zip(LINES.into_iter().cycle()) {
        pen.line(&corners(path), 1.7 * width, SHADOW);
        pen.line(&corners(path), width, Ink(colour, 1.0));
        for (end, ink) in [
            (query.from, WHITE),
            (query.to, if path.status == PathStatus::Found { Ink(colour, 1.0) } else { RED }),
        ] {
            pen.line(&[end], 4.4 * width, SHADOW);
            pen.line(&[end], 3.3 * width, ink);
        }
    }
    Ok(map)
}

/// Where one forager has been.
#[derive(Clone, Default)]
pub struct Trail {
    points: Vec<[f64; 2]>,
    meals: Vec<[f64; 2]>,
    is_dead: bool,
}

impl Trail {
    pub fn extend(&mut self, forager: &Forager) {
        let [x, _, z] = forager.position();
        // It has moved on a little since it ate.
        self.meals.resize(forager.meals() as usize, self.points.last().copied().unwrap_or([x, z]));
        self.points.push([x, z]);
        self.is_dead = !forager.is_alive();
    }
}

/// A line for each forager, with a small dot at each meal and a large one where it is: red if dead.
pub fn trails(world: &World, centre: [f64; 2], trails: &[Trail], size: u32) -> Result<Map> {
    let points = trails.iter().flat_map(|trail| trail.points.iter().copied());
    let mut map = map_around(world, points.chain([centre]), size)?;
    let mut pen = Pen(&mut map);
    (0..pen.0.rgba.len() / 4).for_each(|pixel| pen.tint(pixel, Ink(SHADOW.0, 0.3)));
    let coloured = || trails.iter().zip(LINES.into_iter().cycle());
    coloured().for_each(|(trail, colour)| pen.line(&trail.points, 1.6, Ink(colour, 0.6)));
    for (trail, colour) in coloured() {
        trail.meals.iter().for_each(|&meal| pen.line(&[meal], 5.5, Ink([0xb4, 0xff, 0x5a], 1.0)));
        let end = &trail.points[trail.points.len().saturating_sub(1)..];
        pen.line(end, 12.0, SHADOW);
        pen.line(end, 8.5, if trail.is_dead { RED } else { Ink(colour, 1.0) });
    }
    Ok(map)
}
