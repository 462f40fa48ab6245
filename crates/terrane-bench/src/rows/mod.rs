//! The list of benchmarks.

mod building;
mod chunk;
mod csharp;
mod digging;
mod erosion;
mod flow;
mod import;
mod navigation;
mod noise;
mod obstacle_map;
#[cfg(feature = "gpu")]
mod plugin;
mod rivers;
mod side;
mod solid;
mod view;
mod web;

use anyhow::Result;
use terrane::{OpenSettings, Recipe, Runtime, Simd, World};

use crate::timing::Times;

pub struct Setup {
    pub simd: Simd,
}

impl Setup {
    fn runtime(&self, threads: usize) -> Result<Runtime> {
        Ok(Runtime::new(threads - 1, self.simd)?)
    }

    fn world(&self, recipe: Recipe, threads: usize) -> Result<World> {
        let mut settings = OpenSettings::default();
        settings.runtime = Some(self.runtime(threads)?);
        Ok(World::from_recipe_with(recipe, &settings)?)
    }
}

pub struct Outcome {
    pub times: Times,
    /// Further figures, by their JSON keys.
    pub details: Vec<(&'static str, f64)>,
}

impl From<Times> for Outcome {
    fn from(times: Times) -> Self {
        Self { times, details: Vec::new() }
    }
}

pub struct Row {
    pub name: &'static str,
    pub peer: &'static str,
    /// The least speed-up that is good enough.
    pub target: Option<f64>,
    pub run: fn(&Setup) -> Result<Outcome>,
}

const PLAIN_MESHER: &str = "a plain mesher on fastnoise-lite";

pub const ROWS: &[Row] = &[
    Row { name: "noise-grid", peer: "quick-noise", target: Some(1.2), run: noise::grid },
    Row { name: "noise-points", peer: "quick-noise", target: Some(1.3), run: noise::points },
    Row { name: "chunk", peer: PLAIN_MESHER, target: Some(15.0), run: chunk::one_biome },
    Row {
        name: "chunk-simd",
        peer: "a plain mesher on quick-noise",
        target: Some(1.0),
        run: chunk::simd,
    },
    Row { name: "chunk-highlands", peer: PLAIN_MESHER, target: None, run: chunk::highlands::<0> },
    Row {
        name: "chunk-highlands-6",
        peer: PLAIN_MESHER,
        target: Some(1.3),
        run: chunk::highlands::<6>,
    },
    Row { name: "chunk-eroded", peer: PLAIN_MESHER, target: Some(1.0), run: chunk::alpine::<0> },
    Row { name: "chunk-eroded-6", peer: PLAIN_MESHER, target: None, run: chunk::alpine::<6> },
    Row { name: "chunk-rivers", peer: PLAIN_MESHER, target: Some(1.5), run: rivers::chunk },
    Row { name: "chunk-rivers-coarse", peer: "its finest", target: Some(0.4), run: rivers::coarse },
    Row {
        name: "cold-rivers",
        peer: "400 chunks of the plain mesher",
        target: Some(0.25),
        run: rivers::cold,
    },
    Row { name: "far-query", peer: "a cold start", target: Some(5.0), run: rivers::far_query },
    Row { name: "sites", peer: "five cold starts", target: Some(1.0), run: rivers::sites },
    Row { name: "far-pads", peer: "no pads", target: Some(0.9), run: rivers::far_pads },
    Row {
        name: "erosion-scale",
        peer: "a 16th of the cells",
        target: Some(0.6),
        run: erosion::scale,
    },
    Row { name: "import", peer: "decoding alone", target: Some(0.5), run: import::painted },
    Row {
        name: "crater-3d",
        peer: "four chunks of the plain mesher",
        target: Some(5.0),
        run: solid::crater,
    },
    Row {
        name: "crater-3d-history",
        peer: "the same after 10 edits",
        target: Some(0.7),
        run: solid::history,
    },
    Row { name: "volume-mesh", peer: "fast-surface-nets", target: Some(1.0), run: digging::mesh },
    Row { name: "dig", peer: "a chunk of the plain mesher", target: Some(1.0), run: digging::dig },
    Row {
        name: "dig-history",
        peer: "the same after 10 digs",
        target: Some(0.7),
        run: digging::history,
    },
    Row { name: "caves-flight", peer: "no caves", target: Some(0.952), run: digging::flight },
    Row { name: "flow", peer: "the game's time", target: None, run: flow::flood },
    Row { name: "raycast", peer: "parry3d's heightfield", target: Some(1.0), run: solid::raycast },
    Row { name: "navmesh", peer: "C++ Recast", target: Some(20.0), run: navigation::navmesh },
    Row { name: "path", peer: "polyanya", target: Some(0.8), run: navigation::path },
    Row {
        name: "agents-scale",
        peer: "a tenth as many",
        target: Some(0.8),
        run: navigation::agents,
    },
    Row {
        name: "navmesh-structure",
        peer: "Recast, 0.25 m cells",
        target: Some(3.0),
        run: building::structure,
    },
    Row { name: "path-weighted", peer: "Detour", target: Some(1.0), run: building::weighted },
    Row { name: "path-long", peer: "building its tiles", target: Some(10.0), run: building::long },
    Row { name: "paths-kept", peer: "its budget", target: Some(1.0), run: navigation::kept },
    Row { name: "csharp", peer: "the same in Rust", target: Some(0.91), run: csharp::flight },
    Row { name: "web-chunk", peer: "the same with SSE4.2", target: Some(0.4), run: web::chunk },
    Row { name: "web-noise", peer: "simplex-noise", target: Some(10.0), run: web::noise },
    Row { name: "web-flight", peer: "its budget", target: Some(1.0), run: web::flight },
    Row { name: "threads", peer: "one thread", target: Some(1.8), run: view::threads },
    Row { name: "lod-vs-naive", peer: "the full grid", target: None, run: view::lod_vs_naive },
    Row {
        name: "lod-by-distance",
        peer: "the full grid",
        target: None,
        run: view::lod_by_distance,
    },
    Row {
        name: "crater-2d-rebuild",
        peer: "rebuilding the quadtree and mesh",
        target: Some(100.0),
        run: side::against_rebuild,
    },
    Row {
        name: "crater-2d-voxels",
        peer: "parry2d's Voxels",
        target: Some(1.0),
        run: side::against_voxels,
    },
    Row {
        name: "crater-2d-scale",
        peer: "a 16th of the area",
        target: Some(0.7),
        run: side::scale,
    },
    Row { name: "sand-2d", peer: "a plain array of cells", target: None, run: side::sand },
    Row { name: "buried-2d", peer: "a tenth as many grains", target: None, run: side::buried },
    Row { name: "load-2d", peer: "converting the sprite", target: Some(1.0), run: side::load },
    #[cfg(feature = "gpu")]
    Row { name: "bevy-flight", peer: "its budget", target: Some(1.0), run: plugin::flight },
];
