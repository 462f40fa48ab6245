//! Side-view terrain: craters, sand and loading.
//!
//! Every crater is dug in ground that no earlier one touched: each round starts from a fresh copy,
//! which is not timed.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use rapier2d::parry::math::{IVector, Vector};
use rapier2d::parry::shape::Voxels;
use terrane::side::{
    Anchoring, Change, Cursor, Edit, Layer, Mesh, Outline, Recipe, Settings, Shape, Terrain,
};

use super::{Outcome, Setup};
use crate::timing::{Times, compare_for};

const SIZE: [u32; 2] = [4096, 2048];
const RADIUS: i32 = 30;
const CRATERS: usize = 300;
const ROUNDS: usize = 9;
/// As the Rapier adapter simplifies.
const TOLERANCE: f64 = 1.0;

/// The medians of alternating rounds of jobs that time themselves.
fn compare_timed(mut ours: impl FnMut() -> f64, mut peer: impl FnMut() -> f64) -> Times {
    let mut rounds: [Vec<f64>; 2] =
        (0..ROUNDS).map(|_| (ours(), peer())).collect::<(_, _)>().into();
    rounds.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    Times { ours: rounds[0][ROUNDS / 2], peer: rounds[1][ROUNDS / 2] }
}

fn seconds_each<T>(items: &[T], mut job: impl FnMut(&T)) -> f64 {
    let started = Instant::now();
    items.iter().for_each(&mut job);
    started.elapsed().as_secs_f64() / items.len() as f64
}

struct Caves {
    terrain: Terrain,
    /// Points on floors all over the map, well apart.
    sites: Vec<[i32; 2]>,
}

impl Caves {
    fn new(setup: &Setup, size: [u32; 2], anchoring: Anchoring) -> Result<Self> {
        let mut recipe = Recipe::preset("caves")?;
        (recipe.size, recipe.settings.anchoring) = (size, anchoring);
        let terrain = Terrain::from_recipe_with(&recipe, &setup.runtime(2)?)?;
        let mut sites: Vec<[i32; 2]> = Vec::new();
        for attempt in 0..200_000 {
            let shares =
                [0.754_877_666, 0.569_840_291].map(|step: f64| (step * f64::from(attempt)).fract());
            let start = terrain.to_world([0, 1].map(|axis| shares[axis] * f64::from(size[axis])));
            let Some(hit) = terrain.raycast(start, [0.0, -1.0], f64::INFINITY)? else { continue };
            let is_apart = |site: &[i32; 2]| {
                (0..2).any(|axis| (site[axis] - hit.pixel[axis]).abs() > 2 * RADIUS)
            };
            if hit.distance > 0.0 && sites.iter().all(is_apart) {
                sites.push(hit.pixel);
            }
            if sites.len() == CRATERS {
                break;
            }
        }
        ensure!(sites.len() > CRATERS / 2, "the map has only {} places for craters", sites.len());
        Ok(Self { terrain, sites })
    }

    /// Seconds for a crater, until its tiles' meshes and outlines are current.
    fn dig(&self) -> f64 {
        let (mut terrain, mut cursor) = (self.terrain.clone(), Cursor::default());
        let (mut mesh, mut outline) = (Mesh::default(), Outline::default());
        terrain.changes(&mut cursor);
        seconds_each(&self.sites, |site| {
            let crater = Edit::carve(Shape::circle(site.map(f64::from), RADIUS.into()));
            black_box(terrain.apply(&crater).expect("the crater is in range"));
            for change in terrain.changes(&mut cursor) {
                let Change::Tile { tile, mesh: has_new_mesh, outline: has_new_outline, .. } =
                    change
                else {
                    continue;
                };
                if has_new_mesh {
                    terrain.mesh(tile, black_box(&mut mesh));
                }
                if has_new_outline {
                    terrain.outline(tile, TOLERANCE, black_box(&mut outline));
                }
            }
        })
    }

    /// One byte a pixel.
    fn solid(&self) -> Result<Vec<u8>> {
        let mut pixels = Vec::new();
        self.terrain.draw(self.terrain.region(), Layer::Solid, &mut pixels)?;
        Ok(pixels.iter().map(|pixel| u8::from(pixel[3] > 0)).collect())
    }
}

/// The indices of the pixels of a crater.
fn crater_pixels([x, y]: [i32; 2]) -> impl Iterator<Item = usize> {
    let offsets = (-RADIUS..RADIUS).flat_map(|dy| (-RADIUS..RADIUS).map(move |dx| [dx, dy]));
    let inside = offsets.filter(|[dx, dy]| dx * dx + dy * dy < RADIUS * RADIUS);
    let pixels = inside.map(move |[dx, dy]| [(x + dx) as u32, (y + dy) as u32]);
    pixels.filter(|&[x, y]| x < SIZE[0] && y < SIZE[1]).map(|[x, y]| (y * SIZE[0] + x) as usize)
}

/// The usual approach, done well: it compares whole rows, stops at the first that differs, and
/// reuses its buffers. It makes no outlines.
#[derive(Default)]
struct Rebuilder {
    /// 0 for clear, 1 for solid and 2 for a branch, depth first.
    nodes: Vec<u8>,
    vertices: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Rebuilder {
    fn rebuild(&mut self, pixels: &[u8]) {
        self.nodes.clear();
        self.vertices.clear();
        self.indices.clear();
        let side = SIZE[1] as usize;
        (0..SIZE[0] as usize).step_by(side).for_each(|x| self.visit(pixels, [x, 0], side));
    }

    fn visit(&mut self, pixels: &[u8], [x, y]: [usize; 2], side: usize) {
        static UNIFORM: [[u8; SIZE[1] as usize]; 2] = [[0; _], [1; _]];
        let row = |y: usize| &pixels[y * SIZE[0] as usize + x..][..side];
        let first = row(y)[0];
        if side > 1 && (y..y + side).any(|y| *row(y) != UNIFORM[usize::from(first)][..side]) {
            self.nodes.push(2);
            let half = side / 2;
            let children = [[x, y], [x + half, y], [x, y + half], [x + half, y + half]];
            return children.into_iter().for_each(|min| self.visit(pixels, min, half));
        }
        self.nodes.push(first);
        if first == 1 {
            let base = self.vertices.len() as u32;
            let corners = [[x, y], [x, y + side], [x + side, y + side], [x + side, y]]
                .map(|at| at.map(|c| c as f32));
            self.vertices
                .extend(corners.map(|[x, y]| [x, -y, x / SIZE[0] as f32, y / SIZE[1] as f32]));
            self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| base + corner));
        }
    }
}

pub fn against_rebuild(setup: &Setup) -> Result<Outcome> {
    let caves = Caves::new(setup, SIZE, Anchoring::Everything)?;
    let (solid, mut peer) = (caves.solid()?, Rebuilder::default());
    let rebuild = || {
        let mut pixels = solid.clone();
        seconds_each(&caves.sites[..10], |&site| {
            crater_pixels(site).for_each(|index| pixels[index] = 0);
            black_box(&mut peer).rebuild(&pixels);
        })
    };
    let bits = caves.terrain.memory().solidity as f64 * 8.0 / solid.len() as f64;
    let times = compare_timed(|| caves.dig(), rebuild);
    Ok(Outcome { times, details: vec![("solidity_bits_per_pixel", bits)] })
}

/// The peer is handed the list of solid pixels to clear, and makes no mesh.
pub fn against_voxels(setup: &Setup) -> Result<Outcome> {
    let caves = Caves::new(setup, SIZE, Anchoring::Everything)?;
    let solid = caves.solid()?;
    let keys = |indices: &mut dyn Iterator<Item = usize>| -> Vec<IVector> {
        let key = |index: usize| {
            IVector::new(index as i32 % SIZE[0] as i32, index as i32 / SIZE[0] as i32)
        };
        indices.filter(|&index| solid[index] == 1).map(key).collect()
    };
    let whole = Voxels::new(Vector::ONE, &keys(&mut (0..solid.len())));
    let craters: Vec<_> = caves.sites.iter().map(|&site| keys(&mut crater_pixels(site))).collect();
    let clear = || {
        let mut voxels = whole.clone();
        seconds_each(&craters, |crater| {
            crater.iter().for_each(|&key| _ = black_box(voxels.set_voxel(key, false)))
        })
    };
    Ok(compare_timed(|| caves.dig(), clear).into())
}

pub fn scale(setup: &Setup) -> Result<Outcome> {
    let large = Caves::new(setup, SIZE.map(|side| side * 4), Anchoring::Largest)?;
    let usual = Caves::new(setup, SIZE, Anchoring::Largest)?;
    Ok(compare_timed(|| large.dig(), || usual.dig()).into())
}

/// The longest step after the water in a deep pocket is thrown, and the pocket filled with rock:
/// 70,000 grains against 7000.
pub fn buried(_: &Setup) -> Result<Outcome> {
    let filled = |radius: f64| -> Result<Terrain> {
        let (mut terrain, centre) =
            (Terrain::empty([2048, 1536], Settings::default())?, [1000.0; 2]);
        for edit in [
            Edit::fill(Shape::circle(centre, radius), 3),
            Edit::Throw { centre, radius: radius + 1.0, speed: 5.0 },
            Edit::fill(Shape::block([0, 200], [2048, 1336]), 0),
        ] {
            terrain.apply(edit)?;
        }
        Ok(terrain)
    };
    let longest_step = |start: &Terrain| {
        let (mut terrain, mut longest) = (start.clone(), 0.0_f64);
        while !terrain.is_at_rest() {
            let step = [Edit::Step { count: 1 }];
            longest = longest.max(seconds_each(&step, |step| drop(terrain.apply(step))));
        }
        longest
    };
    let (many, few) = (filled(150.0)?, filled(47.4)?);
    Ok(compare_timed(|| longest_step(&many), || longest_step(&few)).into())
}

/// A slab of speckled sand that falls on a row of wedges. Times are for a million moves.
pub fn sand(_: &Setup) -> Result<Outcome> {
    const STEPS: u32 = 300;
    const SIDE: usize = 1024;
    let mut start = Terrain::empty([SIDE as u32; 2], Settings::default())?;
    for x in [128.0, 384.0, 640.0, 896.0] {
        let points = vec![[x, 330.0], [x + 90.0, 450.0], [x - 90.0, 450.0]];
        start.apply(Edit::fill(Shape::Polygon { points }, 0))?;
    }
    start.apply(Edit::fill(Shape::block([0, 0], [SIDE as u32, 256]), 2))?;
    let ours = || {
        let (mut terrain, mut moves) = (start.clone(), 0);
        let step = Edit::Step { count: STEPS };
        seconds_each(&[step], |step| moves = terrain.apply(step).map_or(0, |report| report.moved))
            * 1e6
            / moves as f64
    };
    // A cell is a colour whose alpha is 0 for air, 1 for rock and 2 for sand.
    let cell = |index: usize| {
        let pixel = start.pixel([(index % SIDE) as i32, (index / SIDE) as i32]);
        pixel.map_or([0; 4], |own| {
            [own.colour[0], own.colour[1], own.colour[2], own.material.max(1)]
        })
    };
    let plain = || {
        let (mut cells, mut moves): (Vec<_>, u64) = ((0..SIDE * SIDE).map(cell).collect(), 0);
        let step = |&step: &u32| {
            for (y, x) in (0..SIDE - 1).rev().flat_map(|y| (0..SIDE).map(move |x| (y, x))) {
                let side = if (y ^ step as usize) & 1 == 0 { 1 } else { -1 };
                if cells[y * SIDE + x][3] != 2 {
                    continue;
                }
                let mut columns = [0, side, -side].map(|dx| x.wrapping_add_signed(dx)).into_iter();
                if let Some(to) =
                    columns.find(|&to| to < SIDE && cells[(y + 1) * SIDE + to][3] == 0)
                {
                    cells.swap(y * SIDE + x, (y + 1) * SIDE + to);
                    moves += 1;
                }
            }
        };
        seconds_each(&Vec::from_iter(0..STEPS), step) * f64::from(STEPS) * 1e6 / moves as f64
    };
    let times = compare_timed(ours, plain);
    Ok(Outcome { times, details: vec![("million_pixels_per_second", 1.0 / times.ours)] })
}

pub fn load(setup: &Setup) -> Result<Outcome> {
    let (caves, folder) = (Caves::new(setup, SIZE, Anchoring::Largest)?, tempfile::tempdir()?);
    let [save, sprite] = ["map.terrane", "map.png"].map(|name| folder.path().join(name));
    let mut pixels = Vec::new();
    caves.terrain.draw(caves.terrain.region(), Layer::Solid, &mut pixels)?;
    image::save_buffer(&sprite, pixels.as_flattened(), SIZE[0], SIZE[1], image::ColorType::Rgba8)?;
    Terrain::open(&sprite)?.save_as(&save)?;
    let open = |path| Terrain::open(path).expect("it was just written");
    Ok(compare_for(ROUNDS, |_| open(&save), |_| open(&sprite)).into())
}
