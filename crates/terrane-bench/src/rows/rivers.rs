//! Generator 2's `riverlands`, on one thread.

use anyhow::{Context, Result};
use terrane::internals::ChunkBuilder;
use terrane::recipe::Pad;
use terrane::{Area, Observer, Recipe, Stream, StreamSettings, World};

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
    view(open(setup, seed)?)
}

fn view(world: World) -> Result<(World, Stream)> {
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
pub fn scattered(run: usize) -> [i64; 2] {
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

/// All of its kinds, from opening the world.
pub fn sites(setup: &Setup) -> Result<Outcome> {
    let list = |run: usize| {
        Ok::<_, anyhow::Error>(open(setup, run)?.sites(Area::around([0.0; 2], 50_000.0), None)?)
    };
    let times =
        compare_for(3, list, |run| (0..5).try_for_each(|at| cold_start(setup, run + at).map(drop)));
    Ok(Outcome { times, details: vec![("sites", list(0)?.len() as f64)] })
}

/// The pads stand in a ring, so that no one box leaves them all out.
pub fn far_pads(setup: &Setup) -> Result<Outcome> {
    let pad = |index: usize| {
        let (z, x) = (index as f64 / 1024.0 * std::f64::consts::TAU).sin_cos();
        let mut pad = Pad::default();
        pad.points = [[0.0, 0.0], [40.0, 0.0], [0.0, 40.0]]
            .map(|[east, south]| [1e5 * x + east, 1e5 * z + south])
            .into();
        pad
    };
    let start = |pads: usize, run: usize| {
        let mut recipe = Recipe::preset(["highlands", "riverlands"][run % 2])?;
        recipe.pads.extend((0..pads).map(pad));
        view(setup.world(recipe, 1)?)
    };
    let both = |pads: usize| (0..2).try_for_each(|run| start(pads, run).map(drop));
    Ok(compare_for(5, |_| both(1024), |_| both(0)).into())
}
