//! A whole view, from a new stream to the last chunk shown.

use anyhow::{Result, ensure};
use terrane::internals::ChunkBuilder;
use terrane::{Observer, Recipe, Stream, StreamSettings, World};

use super::{Outcome, Setup};
use crate::timing::{compare, compare_for};

fn eye(world: &World, [x, z]: [f64; 2]) -> Result<[f64; 3]> {
    Ok([x, world.height([x, z])?.unwrap_or_default() + 2.0, z])
}

fn load(world: &World, eye: [f64; 3], screen_error: Option<f64>) -> Result<Stream> {
    let mut settings = StreamSettings::default();
    (settings.prop_detail, settings.screen_error) = (0.0, screen_error);
    let mut stream = Stream::new(world, settings)?;
    stream.add_observer(Observer::camera(eye))?;
    stream.load().for_each(drop);
    Ok(stream)
}

pub fn threads(setup: &Setup) -> Result<Outcome> {
    let (two, one) = (
        setup.world(Recipe::preset("highlands")?, 2)?,
        setup.world(Recipe::preset("highlands")?, 1)?,
    );
    let eye = eye(&one, [0.0; 2])?;
    let chunks = load(&one, eye, None)?.stats().chunks_built;
    let times = compare(|_| load(&two, eye, None), |_| load(&one, eye, None));
    // Two views that share nothing show the most that this machine's two threads can give.
    let other = setup.world(Recipe::preset("highlands")?, 1)?;
    let both = |_| {
        std::thread::scope(|scope| {
            scope.spawn(|| drop(load(&other, eye, None)));
            load(&one, eye, None)
        })
    };
    let ceiling = 2.0 * compare(both, |_| load(&one, eye, None)).speedup();
    Ok(Outcome { times, details: vec![("chunks", chunks as f64), ("ceiling", ceiling)] })
}

pub fn lod_vs_naive(setup: &Setup) -> Result<Outcome> {
    against_full_grid(setup, Some(1.9))
}

pub fn lod_by_distance(setup: &Setup) -> Result<Outcome> {
    against_full_grid(setup, None)
}

/// `highlands`, 32,768 m square at 4 m, from its middle. The full grid is built by the same mesher,
/// chunk after chunk, and not kept.
fn against_full_grid(setup: &Setup, screen_error: Option<f64>) -> Result<Outcome> {
    const SIDE: f64 = 32_768.0;
    const CHUNKS: i64 = 128;
    let mut recipe = Recipe::preset("highlands")?;
    (recipe.size, recipe.spacing) = (Some([SIDE; 2]), 4.0);
    let world = setup.world(recipe, 1)?;
    let (eye, builder) = (eye(&world, [SIDE / 2.0; 2])?, ChunkBuilder::new(&world));
    let full_grid =
        |_| (0..CHUNKS * CHUNKS).for_each(|at| drop(builder.build(0, at % CHUNKS, at / CHUNKS)));
    let times = compare_for(3, |_| load(&world, eye, screen_error), full_grid);

    let shown = load(&world, eye, screen_error)?.shown();
    let under_viewer = shown.iter().filter(|chunk| chunk.mesh.area().contains([eye[0], eye[2]]));
    ensure!(
        under_viewer.map(|chunk| chunk.mesh.level()).max() == Some(0),
        "the viewer lacks full detail"
    );
    let triangles: usize = shown.iter().map(|chunk| chunk.stitch.indices().len() / 3).sum();
    let full_triangles = (2 * (64 * CHUNKS).pow(2)) as f64;
    let mut errors = Vec::new();
    for chunk in &shown {
        pixel_errors(&world, chunk, eye, &mut errors)?;
    }
    errors.sort_by(f64::total_cmp);
    let quantile = |share: f64| errors[(share * (errors.len() - 1) as f64) as usize];
    let details = vec![
        ("triangles", triangles as f64),
        ("full_triangles", full_triangles),
        ("percent_fewer", 100.0 * (1.0 - triangles as f64 / full_triangles)),
        ("error_pixels_p50", quantile(0.5)),
        ("error_pixels_p99", quantile(0.99)),
        ("error_pixels_max", quantile(1.0)),
    ];
    Ok(Outcome { times, details })
}

/// The gap between the shown and the true height at the middle of every seventh triangle, as it
/// would look side on at 1080 rows and 60° from top to bottom.
fn pixel_errors(
    world: &World,
    chunk: &terrane::ShownChunk,
    eye: [f64; 3],
    errors: &mut Vec<f64>,
) -> Result<()> {
    let pixels_per_radian = 540.0 / 30_f64.to_radians().tan();
    let (origin, positions) = (chunk.mesh.origin(), chunk.mesh.positions());
    for triangle in chunk.mesh.triangles(chunk.stitch).step_by(7) {
        let middle = [0, 1, 2].map(|axis| {
            origin[axis]
                + triangle
                    .iter()
                    .map(|&at| f64::from(positions[usize::from(at)][axis]))
                    .sum::<f64>()
                    / 3.0
        });
        let truth = world.height([middle[0], middle[2]])?.unwrap_or_default();
        let distance = (0..3).map(|axis| (middle[axis] - eye[axis]).powi(2)).sum::<f64>().sqrt();
        errors.push((middle[1] - truth).abs() / distance * pixels_per_radian);
    }
    Ok(())
}
