//! Generator 2's `riverlands`, on one thread.

use anyhow::{Context, Result};
use terrane::internals::ChunkBuilder;
use terrane::{Observer, Recipe, Stream, StreamSettings, World};

use super::chunk::PlainMesher;
use super::{Outcome, Setup};
use crate::timing::{compare, compare_for};

/// A cold start is long, so it gets fewer rounds. Each has another seed.
const COLD_ROUNDS: usize = 9;

fn open(setup: &Setup, seed: usize) -> Result<World> {
    let mut recipe = Recipe::preset("riverlands")?;
    recipe.seed += seed as u64;
    setup.world(recipe, 1)
}

/// From opening to the default view, with props, from eye height at the origin.
fn cold_start(setup: &Setup, seed: usize) -> Result<(World, Stream)> {
    let world = open(setup, seed)?;
    let mut stream = Stream::new(&world, StreamSettings::default())?;
    let ground = world.height([0.0; 2])?.unwrap_or_default();
    stream.add_observer(Observer::camera([0.0, ground + 2.0, 0.0]))?;
    stream.load().for_each(drop);
    Ok((world, stream))
}

/// A world whose view has made its plans.
struct Viewed {
    builder: ChunkBuilder,
    /// The view's coarsest level, and the columns and rows of its chunks of that level.
    level: u8,
    coarsest: Vec<[i64; 2]>,
}

impl Viewed {
    fn new(setup: &Setup) -> Result<Self> {
        let (world, stream) = cold_start(setup, 0)?;
        let meshes = Vec::from_iter(stream.shown().into_iter().map(|chunk| chunk.mesh));
        let level = meshes.iter().map(|mesh| mesh.level()).max().context("nothing is shown")?;
        let coarsest = meshes
            .iter()
            .filter(|mesh| mesh.level() == level)
            .map(|mesh| mesh.area().min.map(|c| (c / mesh.area().size()[0]).round() as i64));
        Ok(Self { builder: ChunkBuilder::new(&world), level, coarsest: coarsest.collect() })
    }

    fn build_finest(&self, run: usize) -> terrane::Result<terrane::ChunkMesh> {
        let [x, z] = scattered(run);
        self.builder.build(0, x, z)
    }
}

/// Over 12 km square, which the view holds: sea, plains, rivers, woods and mountains.
fn scattered(run: usize) -> [i64; 2] {
    [(run * 37 % 191) as i64 - 95, (run * 101 % 181) as i64 - 90]
}

pub fn chunk(setup: &Setup) -> Result<Outcome> {
    let (ours, mut peer) = (Viewed::new(setup)?, PlainMesher::new());
    Ok(compare(|run| ours.build_finest(run), |run| peer.build(scattered(run))).into())
}

pub fn coarse(setup: &Setup) -> Result<Outcome> {
    let view = Viewed::new(setup)?;
    let build = |run: usize| {
        let [x, z] = view.coarsest[run % view.coarsest.len()];
        view.builder.build(view.level, x, z)
    };
    let times = compare(build, |run| view.build_finest(run));
    Ok(Outcome { times, details: vec![("level", view.level.into())] })
}

pub fn cold(setup: &Setup) -> Result<Outcome> {
    let (chunks, mut peer) = (cold_start(setup, 0)?.1.stats().chunks_built, PlainMesher::new());
    let plain = |_| (0..400).for_each(|at| peer.build([at % 20, at / 20]));
    let times = compare_for(COLD_ROUNDS, |run| cold_start(setup, run), plain);
    Ok(Outcome { times, details: vec![("chunks", chunks as f64)] })
}

/// Each query is thousands of kilometres from any other, so it shares no plan with them.
pub fn far_query(setup: &Setup) -> Result<Outcome> {
    let world = open(setup, 0)?;
    let query =
        |run: usize| world.height([3_141_593.0, -2_718_282.0].map(|c| c * (run + 1) as f64));
    Ok(compare_for(COLD_ROUNDS, query, |run| cold_start(setup, run)).into())
}
