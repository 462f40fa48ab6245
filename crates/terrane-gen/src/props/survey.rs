//! The unedited ground at scattered points of a small area.

use std::cell::RefCell;

use terrane_base::Result;
use terrane_base::grid::{Area, Axes, Grid, Rect, triangle};
use terrane_base::jobs::lanes;

use crate::field::{Field, Samples, Scratch, Shading, water_corners};
use crate::generator::NearBiome;
use crate::habitat::Habitat;

/// Sparse points are filled a few at a time, on the grid of all their columns and rows. Each then costs
/// about as much as this many samples of a large grid.
const SAMPLES_PER_POINT: f64 = 45.0;

thread_local! {
    static SCRATCH: RefCell<(Scratch, Samples, Shading)> = RefCell::default();
}

/// The ground at a point, on the triangles of the finest mesh.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// Its biome is one of those there, each as likely as its weight, so that their props mingle.
    pub ground: Habitat,
    pub normal: [f64; 3],
    /// Whether it is under water, or so near the waterline that a prop would stand in it.
    pub is_flooded: bool,
}

/// A point to survey, and a number from 0 to 1 that draws its biome.
pub(super) type Probe = ([f64; 2], f64);

/// The work of surveying `points` in a square of `side` metres, in samples.
pub(super) fn cost(field: &Field, side: f64, points: f64) -> f64 {
    let across = side / field.spacing + 3.0;
    (across * across).min(points * SAMPLES_PER_POINT)
}

/// The biomes that may have weight in `area`, sorted.
pub(super) fn biomes_in(field: &Field, area: &Area) -> Vec<NearBiome> {
    let rect = Rect::covering(&area.grown(field.spacing), field.spacing);
    SCRATCH.with_borrow_mut(|(scratch, ..)| field.biomes_reaching(&rect, scratch))
}

/// The ground at each probe; `None` outside the world. How they are grouped changes no bit.
pub(super) async fn survey(
    field: &Field,
    probes: &[Probe],
    with_materials: bool,
) -> Result<Vec<Option<Spot>>> {
    let (extent, mut spots) = (field.extent.unwrap_or(Rect::ENDLESS), vec![None; probes.len()]);
    let locate = |index: usize| Some((index, extent.locate(probes[index].0, field.spacing)?));
    let mut places: Vec<_> = (0..probes.len()).filter_map(locate).collect();
    let cell = |at: usize| Rect { min: places[at].1.0, max: places[at].1.0.map(|c| c + 1) };
    let Some(all) = (0..places.len()).map(cell).reduce(|a, b| a.joined(&b)) else {
        return Ok(spots);
    };
    let samples: f64 = all.cells().iter().map(|&cells| cells as f64 + 1.0).product();
    let is_dense = samples < places.len() as f64 * SAMPLES_PER_POINT;
    if !is_dense {
        places.sort_unstable_by_key(|&(_, ([_, row], _))| row);
    }
    let mut work = SCRATCH.take();
    let (scratch, samples, shading) = &mut work;
    // More would share the fixed cost of a fill, but waste samples where one's column crosses another's row.
    let at_once = if is_dense { places.len() } else { (lanes(field.simd) / 2).max(4) };
    for group in places.chunks(at_once) {
        let lines = [0, 1].map(|axis| {
            if is_dense {
                return (all.min[axis]..=all.max[axis]).collect();
            }
            let edges = group.iter().flat_map(|(_, (cell, _))| [cell[axis], cell[axis] + 1]);
            let mut lines = Vec::from_iter(edges);
            lines.sort_unstable();
            lines.dedup();
            lines
        });
        let axes = Axes::of_lines(lines, lanes(field.simd));
        let grid = axes.grid();
        field.fill_in_steps(grid, scratch, samples).await?;
        if with_materials {
            weigh_materials(field, grid, samples, scratch, shading);
        }
        for &(index, ([x, z], within)) in group {
            let first = grid.zs.partition_point(|&row| row < z) * grid.pitch()
                + grid.xs.partition_point(|&column| column < x);
            let corners = [0, 1, grid.pitch(), grid.pitch() + 1].map(|step| first + step);
            let mut spot = spot(field, samples, corners, within, probes[index].1);
            spot.ground.material =
                with_materials.then(|| shading.materials.strongest(first)).flatten();
            spots[index] = Some(spot);
        }
    }
    SCRATCH.set(work);
    Ok(spots)
}

/// Right for each sample whose neighbours to the east and the south are one step away.
fn weigh_materials(
    field: &Field,
    grid: Grid,
    samples: &Samples,
    scratch: &mut Scratch,
    shading: &mut Shading,
) {
    let (heights, pitch, per_metre) = (&*samples.heights, grid.pitch(), 1.0 / field.spacing as f32);
    let ups = shading.normals[1].filled(grid.len(), 1.0);
    for (up, ((own, east), south)) in
        ups.iter_mut().zip(heights.iter().zip(&heights[1..]).zip(&heights[pitch..]))
    {
        let [x, z] = [(east - own) * per_metre, (south - own) * per_metre];
        *up = 1.0 / (x * x + z * z + 1.0).sqrt();
    }
    field.weigh_materials(grid, samples, scratch, shading);
}

fn spot(
    field: &Field,
    samples: &Samples,
    corners: [usize; 4],
    within: [f64; 2],
    draw: f64,
) -> Spot {
    /// In metres.
    const DRY_FEET: f64 = 0.15;
    let heights = corners.map(|at| samples.heights[at]);
    let height = triangle::interpolate(heights, within);
    let (mut left, mut drawn) = (draw, 0);
    for (biome, _, plane) in samples.weights.reaches() {
        let weight = triangle::interpolate(corners.map(|at| plane[at]), within);
        if weight > 0.0 && left >= 0.0 {
            (left, drawn) = (left - weight, biome);
        }
    }
    let normal = triangle::normal(heights, within, field.spacing);
    let blend = |plane: &[f32]| triangle::interpolate(corners.map(|at| plane[at]), within) as f32;
    let level = triangle::interpolate(
        water_corners(corners.map(|at| samples.water_level(at)), heights),
        within,
    );
    Spot {
        ground: Habitat {
            depth: (level - height).max(0.0) as f32,
            channels: samples
                .channels
                .each_ref()
                .map(|plane| if plane.is_empty() { 0.0 } else { blend(plane) }),
            ..Habitat::plain(drawn, height, normal[1])
        },
        normal,
        is_flooded: corners
            .iter()
            .any(|&at| f64::from(samples.water_level(at)) > height - DRY_FEET),
    }
}
