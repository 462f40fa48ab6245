//! Time and peak memory at a usual size and at ten times that, on one thread.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use peak_alloc::PeakAlloc;
use terrane::agents::{ForagerSettings, Foragers};
use terrane::nav::{NavSettings, Navmesh};
use terrane::recipe::Biome;
use terrane::{
    Anchor, Edit, Model, NewStructure, Observer, OpenSettings, Recipe, Runtime, Simd, Stream,
    StreamSettings, World,
};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The part that is measured.
type Job = Box<dyn FnOnce() -> Result<()>>;
/// Sets one up for a size.
type Workload = fn(u32) -> Result<Job>;

/// What grows, its usual size, and the job.
const WORKLOADS: [(&str, u32, Workload); 12] = [
    ("cameras", 4, cameras),
    ("bodies", 50, bodies),
    ("edits", 10_000, edits),
    ("agents", 500, agents),
    ("biomes", 8, biomes),
    ("props", 1, props),
    ("megapixels", 16, picture),
    ("sites", 1, sites),
    ("structures", 5000, structures),
    ("digs", 10_000, digs),
    ("water", 100_000, water),
    ("records", 20_000, records),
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
        let position = over_ground(world, on_grid(number, count.isqrt(), apart), 2.0)?;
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

/// Applies `count` edits at points that are `apart` metres from each other, then saves and reopens the world.
fn edit_and_reopen(
    world: World,
    count: u32,
    apart: f64,
    edit: fn(&World, [f64; 2]) -> Result<Edit>,
) -> Result<Job> {
    let folder = tempfile::tempdir()?;
    Ok(Box::new(move || {
        for number in 0..count {
            world.apply(edit(&world, on_grid(number, count.isqrt(), apart))?)?;
        }
        let (path, hash) = (folder.path().join("a.terrane"), world.hash());
        world.save_as(&path)?;
        drop(world);
        ensure!(World::open_with(path, &alone()?)?.hash() == hash, "the save differs");
        Ok(())
    }))
}

fn over_ground(world: &World, [x, z]: [f64; 2], metres: f64) -> Result<[f64; 3]> {
    Ok([x, world.height([x, z])?.unwrap_or_default() + metres, z])
}

fn edits(count: u32) -> Result<Job> {
    edit_and_reopen(highlands(|_| {})?, count, 12.0, |_, at| Ok(Edit::crater(at, 5.0)))
}

fn structures(count: u32) -> Result<Job> {
    let world = highlands(|_| {})?;
    world.apply(Edit::AddModel { name: "house".into(), model: Model::house() })?;
    edit_and_reopen(world, count, 20.0, |world, at| {
        Ok(Edit::AddStructure(NewStructure::new("house", over_ground(world, at, 0.0)?)))
    })
}

fn digs(count: u32) -> Result<Job> {
    edit_and_reopen(highlands(|_| {})?, count, 4.0, |world, at| {
        Ok(Edit::dig(over_ground(world, at, -6.0)?, 2.0))
    })
}

fn records(count: u32) -> Result<Job> {
    edit_and_reopen(highlands(|_| {})?, count, 4.0, |_, at| {
        let data = at.map(f64::to_le_bytes).as_flattened().repeat(16);
        Ok(Edit::Attach { to: Anchor::Ground(at), data: Some(data) })
    })
}

/// A downpour of 10 cm on this many cells, which then runs off for 10 s, with a flow in each frame.
fn water(cells: u32) -> Result<Job> {
    let (world, pours) = (highlands(|_| {})?, cells / 100);
    Ok(Box::new(move || {
        for number in 0..pours {
            world.apply(Edit::Pour { at: on_grid(number, pours.isqrt(), 10.0), volume: 10.0 })?;
        }
        Ok((0..600).try_for_each(|_| world.apply(Edit::Flow { seconds: 1.0 / 60.0 }).map(drop))?)
    }))
}

/// One camera's view of `riverlands`, with this many times as many places for villages and camps.
fn sites(times: u32) -> Result<Job> {
    let mut recipe = Recipe::preset("riverlands")?;
    let kinds = recipe.sites.iter_mut().filter(|kind| !kind.unique);
    kinds.for_each(|kind| kind.spacing /= f64::from(times).sqrt());
    Ok(Box::new(move || {
        observe(&World::from_recipe_with(recipe, &alone()?)?, 1, 0.0, Observer::camera)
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
