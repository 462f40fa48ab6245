//! Time and peak memory at a usual size and at ten times that, on one thread.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use peak_alloc::PeakAlloc;
use terrane::agents::{ForagerSettings, Foragers};
use terrane::nav::{NavSettings, Navmesh};
use terrane::recipe::Biome;
use terrane::{Edit, Observer, OpenSettings, Recipe, Runtime, Simd, Stream, StreamSettings, World};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The part that is measured.
type Job = Box<dyn FnOnce() -> Result<()>>;
/// Sets one up for a size.
type Workload = fn(u32) -> Result<Job>;

/// What grows, its usual size, and the job.
const WORKLOADS: [(&str, u32, Workload); 7] = [
    ("cameras", 4, cameras),
    ("bodies", 50, bodies),
    ("edits", 10_000, edits),
    ("agents", 500, agents),
    ("biomes", 8, biomes),
    ("props", 1, props),
    ("megapixels", 16, picture),
];

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|own| own == name);
    for (name, usual, workload) in WORKLOADS.into_iter().filter(|(name, ..)| is_wanted(name)) {
        for size in [usual, 10 * usual] {
            let job = workload(size)?;
            HEAP.reset_peak_usage();
            let started = Instant::now();
            job()?;
            let (seconds, megabytes) =
                (started.elapsed().as_secs_f64(), HEAP.peak_usage() / 1_000_000);
            println!("{name:<11}{size:>7}{seconds:>9.2} s{megabytes:>7} MB");
        }
    }
    Ok(())
}

fn alone() -> Result<OpenSettings> {
    let mut settings = OpenSettings::default();
    settings.runtime = Some(Runtime::new(0, Simd::Auto)?);
    Ok(settings)
}

fn highlands(change: impl FnOnce(&mut Recipe)) -> Result<World> {
    let mut recipe = Recipe::preset("highlands")?;
    change(&mut recipe);
    Ok(World::from_recipe_with(recipe, &alone()?)?)
}

/// The `number`th point of a grid that is `columns` wide.
fn on_grid(number: u32, columns: u32, step: f64) -> [f64; 2] {
    [number % columns, number / columns].map(|line| f64::from(line) * step)
}

/// Loads around `count` observers, `apart` metres from each other, and moves them for a second.
fn observe(
    world: &World,
    count: u32,
    apart: f64,
    observer: fn([f64; 3]) -> Observer,
) -> Result<()> {
    let (mut stream, mut observers) = (Stream::new(world, StreamSettings::default())?, Vec::new());
    for number in 0..count {
        let [x, z] = on_grid(number, count.isqrt(), apart);
        let position = [x, world.height([x, z])?.unwrap_or_default() + 2.0, z];
        observers.push((stream.add_observer(observer(position))?, position));
    }
    for frame in 0..60 {
        for &(id, [x, y, z]) in &observers {
            stream.move_observer(id, [x + 0.1 * f64::from(frame), y, z])?;
        }
        stream.load().for_each(drop);
    }
    Ok(())
}

fn cameras(count: u32) -> Result<Job> {
    let world = highlands(|_| {})?;
    Ok(Box::new(move || observe(&world, count, 1000.0, Observer::camera)))
}

fn bodies(count: u32) -> Result<Job> {
    let world = highlands(|_| {})?;
    Ok(Box::new(move || observe(&world, count, 300.0, Observer::body)))
}

/// Craters of radius 5 m, 12 m apart, then a save and a reopening.
fn edits(count: u32) -> Result<Job> {
    let (world, folder) = (highlands(|_| {})?, tempfile::tempdir()?);
    Ok(Box::new(move || {
        for number in 0..count {
            world.apply(Edit::crater(on_grid(number, count.isqrt(), 12.0), 5.0))?;
        }
        let (path, hash) = (folder.path().join("a.terrane"), world.hash());
        world.save_as(&path)?;
        drop(world);
        ensure!(World::open_with(path, &alone()?)?.hash() == hash, "the save differs");
        Ok(())
    }))
}

/// Foragers with 500 m² each, for 30 s.
fn agents(count: u32) -> Result<Job> {
    let world = highlands(|_| {})?;
    Ok(Box::new(move || {
        let mut nav = Navmesh::new(&world, NavSettings::default())?;
        let mut herd = Foragers::new(&world, ForagerSettings::default())?;
        let reach = (f64::from(count) * 500.0 / std::f64::consts::PI).sqrt();
        herd.scatter(&mut nav, world.start()?, reach, count as usize)?;
        Ok((0..300).try_for_each(|_| herd.update(&mut nav, 0.1, Duration::MAX))?)
    }))
}

/// One camera's view, with copies of the preset's biomes.
fn biomes(count: u32) -> Result<Job> {
    let world = highlands(|recipe| {
        let copy = |(number, biome): (u32, &Biome)| {
            let mut copy = biome.clone();
            copy.name += &number.to_string();
            copy
        };
        recipe.biomes = (0..count).zip(recipe.biomes.iter().cycle()).map(copy).collect();
    })?;
    Ok(Box::new(move || observe(&world, 1, 0.0, Observer::camera)))
}

/// One camera's view, with this many times the density of props.
fn props(times: u32) -> Result<Job> {
    let world = highlands(|recipe| {
        let local = recipe.biomes.iter_mut().flat_map(|biome| &mut biome.scatter);
        let rules = local.chain(recipe.scatter.iter_mut().flatten());
        rules.for_each(|rule| rule.density *= f64::from(times));
    })?;
    Ok(Box::new(move || observe(&world, 1, 0.0, Observer::camera)))
}

/// From a 16-bit PNG on disk to one camera's view.
fn picture(megapixels: u32) -> Result<Job> {
    let (side, folder) = ((megapixels * 1_000_000).isqrt(), tempfile::tempdir()?);
    let waves = Vec::from_iter((0..side).map(|at| (at as f32 / 300.0).sin()));
    let height = |x: u32, y: u32| (30_000.0 * (1.0 + waves[x as usize] * waves[y as usize])) as u16;
    image::ImageBuffer::from_fn(side, side, |x, y| image::Luma([height(x, y)]))
        .save(folder.path().join("a.png"))?;
    Ok(Box::new(move || {
        let world = World::open_with(folder.path().join("a.png"), &alone()?)?;
        observe(&world, 1, 0.0, Observer::camera)
    }))
}
