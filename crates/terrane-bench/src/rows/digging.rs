//! Volumes in `riverlands`, on one thread.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fast_surface_nets::ndshape::ConstShape3u32;
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use terrane::internals::{Net, brick_distances};
use terrane::{
    Area, Cave, Change, Edit, Observer, ObserverId, Ray, Recipe, Stream, StreamSettings, World,
};

use super::chunk::PlainMesher;
use super::solid::spread;
use super::{Outcome, Setup};
use crate::timing::{Times, alternate, compare, compare_for};

const DIGS: usize = 101;

fn with_volumes() -> StreamSettings {
    let mut settings = StreamSettings::default();
    settings.volumes = true;
    settings
}

/// The world, and the first of the caves near its origin that has the most chambers.
fn open(setup: &Setup) -> Result<(World, Cave)> {
    let world = setup.world(Recipe::preset("riverlands")?, 1)?;
    let caves = world.features(Area::around([0.0; 2], 3000.0))?.caves;
    let cave =
        caves.into_iter().rev().max_by_key(|own| own.chambers.len()).context("there is no cave")?;
    Ok((world, cave))
}

/// Both give positions, gradients and indices. The peer gets floats, which it is made for.
pub fn mesh(setup: &Setup) -> Result<Outcome> {
    type Shape = ConstShape3u32<18, 18, 18>;

    let (world, cave) = open(setup)?;
    let bricks = brick_distances(&world, &Area::around([cave.mouth[0], cave.mouth[2]], 250.0))?;
    let floats = Vec::from_iter(bricks.iter().map(|own| {
        Vec::from_iter(own.as_flattened().iter().map(|&value| f32::from(value) + 0.01))
    }));
    let (mut net, mut buffer) = (Net::default(), SurfaceNetsBuffer::default());
    let mut ours = |_| {
        bricks.iter().fold(0, |triangles, own| {
            net.build(own);
            triangles + net.triangles.len()
        })
    };
    let mut peer = |_| {
        floats.iter().fold(0, |triangles, own| {
            surface_nets(own, &Shape {}, [0; 3], [17; 3], &mut buffer);
            triangles + buffer.indices.len() / 3
        })
    };
    let triangles = ours(0);
    ensure!(triangles > 1000 && triangles == peer(0), "the two disagree on the count of triangles");
    let details = vec![("bricks", bricks.len() as f64), ("triangles", triangles as f64)];
    Ok(Outcome { times: compare(ours, peer), details })
}

/// A camera and a body in a cave.
struct Miner {
    world: World,
    cave: Cave,
    stream: Stream,
    observers: [ObserverId; 2],
    digs: usize,
}

impl Miner {
    /// The earlier digs are winding tunnels of 100 steps, up to 250 m around the cave and 60 m under it.
    fn new(setup: &Setup, earlier_digs: usize) -> Result<Self> {
        let (world, cave) = open(setup)?;
        let (mut at, mut heading) = ([0.0; 3], 0.0);
        for index in 0..earlier_digs {
            if index % 100 == 0 {
                let start = [0, 1, 2].map(|axis| spread(index / 100, axis) * 2.0 - 1.0);
                let offsets = [250.0 * start[0], 30.0 * start[1] - 30.0, 250.0 * start[2]];
                at = [0, 1, 2].map(|axis| cave.chambers[0][axis] + offsets[axis]);
            }
            heading += 0.6 * (spread(index * index % 9973, 3) - 0.5);
            at = [
                at[0] + f64::cos(heading),
                at[1] + 0.2 * f64::sin(3.0 * heading),
                at[2] + f64::sin(heading),
            ];
            world.apply(Edit::Dig { from: at, to: None, radius: 2.0 })?;
        }
        let mut stream = Stream::new(&world, with_volumes())?;
        let observers = [
            stream.add_observer(Observer::camera(cave.mouth))?,
            stream.add_observer(Observer::body(cave.mouth))?,
        ];
        Ok(Self { world, cave, stream, observers, digs: 0 })
    }

    /// At the next piece of wall, from the edit until the host has the vertices of every new mesh and collider.
    fn dig(&mut self) -> Result<f64> {
        let wall = loop {
            self.digs += 1;
            let [x, y, z] = self.cave.chambers[self.digs % self.cave.chambers.len()];
            let (eye, (south, east)) =
                ([x, y + 1.7, z], (spread(self.digs, 0) * std::f64::consts::TAU).sin_cos());
            if let Some(hit) = self.world.raycast(&Ray::new(
                eye,
                [east, 0.4 * spread(self.digs, 1) - 0.1, south],
                40.0,
            ))? {
                break hit.position;
            }
        };
        self.observers
            .iter()
            .try_for_each(|&observer| self.stream.move_observer(observer, wall))?;
        self.stream.load().for_each(drop);
        let (started, mut took, mut arrived) = (Instant::now(), Duration::ZERO, [false; 2]);
        self.world.apply(Edit::Dig { from: wall, to: None, radius: 2.0 })?;
        for change in self.stream.load() {
            match change {
                Change::AddVolume { .. } => arrived[0] = true,
                Change::AddCollider { shape, .. } => arrived[1] |= !shape.volumes().is_empty(),
                _ => continue,
            }
            took = started.elapsed();
        }
        ensure!(arrived == [true; 2], "the dig did not change a mesh and a collider");
        Ok(took.as_secs_f64())
    }
}

pub fn dig(setup: &Setup) -> Result<Outcome> {
    let (mut miner, mut peer) = (Miner::new(setup, 0)?, PlainMesher::new());
    let [ours, peer] = alternate(DIGS, || {
        let (ours, started) = (miner.dig()?, Instant::now());
        peer.build([miner.digs as i64, 0]);
        Ok([ours, started.elapsed().as_secs_f64()])
    })?;
    Ok(Times { ours, peer }.into())
}

pub fn history(setup: &Setup) -> Result<Outcome> {
    let (mut old, mut young) = (Miner::new(setup, 100_000)?, Miner::new(setup, 10)?);
    let [ours, peer] = alternate(DIGS, || Ok([old.dig()?, young.dig()?]))?;
    Ok(Times { ours, peer }.into())
}

/// Six kilometres at 30 m over the ground from a cold start, with all that is in view loaded every 50 m. Each
/// round has another seed.
pub fn flight(setup: &Setup) -> Result<Outcome> {
    let fly = |run: usize, has_caves: bool| -> Result<usize> {
        let mut recipe = Recipe::preset("riverlands")?;
        (recipe.seed, recipe.caves) =
            (recipe.seed + run as u64, recipe.caves.filter(|_| has_caves));
        let world = setup.world(recipe, 1)?;
        let mut settings = StreamSettings::default();
        settings.volumes = has_caves;
        let (mut stream, mut volumes) = (Stream::new(&world, settings)?, 0);
        let camera = stream.add_observer(Observer::camera([0.0; 3]))?;
        for x in (0..=120).map(|step| f64::from(step) * 50.0) {
            stream.move_observer(
                camera,
                [x, world.height([x, 0.0])?.unwrap_or_default() + 30.0, 0.0],
            )?;
            volumes += stream.load().filter(|own| matches!(own, Change::AddVolume { .. })).count();
        }
        Ok(volumes)
    };
    // The seeds differ in cost far more than the two sides do, so these are sums over all of them.
    let all = |has_caves| (0..5).map(|run| fly(run, has_caves)).sum::<Result<usize>>();
    let volumes = all(true)?;
    ensure!(volumes > 0, "the flights passed no cave");
    Ok(Outcome {
        times: compare_for(3, |_| all(true), |_| all(false)),
        details: vec![("volume_meshes", volumes as f64)],
    })
}
