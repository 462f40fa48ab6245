//! `terrane fly`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use terrane::internals::flags::numbers;
use terrane::{Area, Change, Observer, Stream, World};

use crate::args::{DetailArgs, Global};
use crate::output::{Report, note, progress};
use crate::world_args::WorldArgs;

const UPDATES_PER_SECOND: f64 = 60.0;
/// Two days of flight, and 40 MB of timings.
const MAX_UPDATES: f64 = 1e7;
/// Updates before the ground is expected to keep up, from a cold start.
const WARM_UP: usize = 120;
/// In spacings above the ground: low enough to want the finest level.
const ALTITUDE: f64 = 30.0;
/// East-south-east, so that the flight crosses rows and columns of chunks alike.
const HEADING: [f64; 2] = [0.96, 0.28];

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// How far to fly; in a bounded world the flight rebounds from the edges
    #[arg(long, default_value_t = 2000.0, value_name = "M")]
    distance: f64,
    /// How fast
    #[arg(long, default_value_t = 200.0, value_name = "M_PER_S")]
    speed: f64,
    /// Time allowed for each update
    #[arg(long, default_value_t = 2.0, value_name = "MS")]
    budget: f64,
    /// Do not sleep between frames; let the queue drain instead
    #[arg(long)]
    no_wait: bool,
    /// Where to start [default: the middle]
    #[arg(long, value_name = "X,Z", value_parser = numbers::<2>, allow_hyphen_values = true)]
    from: Option<[f64; 2]>,
    /// Keep the ground that is flown over in this new save, or in WORLD if that is one
    #[arg(long, value_name = "SAVE")]
    keep_explored: Option<Option<PathBuf>>,
    /// The most explored ground to keep, compressed
    #[arg(long, default_value_t = 256, value_name = "MIB", requires = "keep_explored", value_parser = clap::value_parser!(u32).range(1..))]
    explored_cap: u32,
    #[command(flatten)]
    detail: DetailArgs,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    ensure!(args.distance >= 0.0, "--distance is {}; use 0 or more metres", args.distance);
    ensure!(
        args.speed > 0.0 && args.speed.is_finite(),
        "--speed is {}; use a finite speed above 0",
        args.speed
    );
    ensure!(
        (0.0..=60_000.0).contains(&args.budget),
        "--budget is {}; use 0 to 60000 ms",
        args.budget
    );
    let updates = (args.distance / args.speed * UPDATES_PER_SECOND).ceil() + 1.0;
    ensure!(
        updates <= MAX_UPDATES,
        "the flight is past the limit of {MAX_UPDATES} updates; fly less far, or faster"
    );
    let (updates, budget) = (updates as usize, Duration::from_secs_f64(args.budget / 1000.0));

    let world = args.world.open(global)?;
    let save = args.keep_explored.clone().map(|named| {
        world.keep_explored((args.explored_cap as usize).saturating_mul(1 << 20));
        named
            .or(world.save_path())
            .context("the world is not a save; write --keep-explored FILE.terrane")
    });
    let save = save.transpose()?;
    if let Some(save) =
        save.as_ref().filter(|save| save.exists() && !super::is_own_save(&world, save))
    {
        bail!(
            "{0} already exists; to add to it, run: terrane fly {0} --keep-explored",
            save.display()
        );
    }
    let start = args.from.or(world.bounds().map(|bounds| bounds.centre())).unwrap_or_default();
    world.height(start)?;
    position(&world, start, args.distance)?;
    let mut stream = Stream::new(&world, args.detail.settings())?;
    let camera = stream.add_observer(Observer::camera(position(&world, start, 0.0)?))?;

    let bar = progress("Flying", Some(updates as u64));
    let (mut times, mut ready, mut first_ready) = (Vec::with_capacity(updates), 0, None);
    let warm_up = WARM_UP.min(updates / 2);
    let mut volumes_added = 0;
    let mut count =
        |own: &Change| volumes_added += u64::from(matches!(own, Change::AddVolume { .. }));
    let started = Instant::now();
    for update in 0..updates {
        let seconds = update as f64 / UPDATES_PER_SECOND;
        if !args.no_wait {
            std::thread::sleep(Duration::from_secs_f64(seconds).saturating_sub(started.elapsed()));
        }
        let at = position(&world, start, (seconds * args.speed).min(args.distance))?;
        let began = Instant::now();
        stream.move_observer(camera, at)?;
        super::finish(stream.update(budget).inspect(&mut count))?;
        times.push(began.elapsed().as_secs_f32() * 1000.0);
        if stream.is_ready_at([at[0], at[2]]) {
            (ready, first_ready) =
                (ready + usize::from(update >= warm_up), first_ready.or(Some(seconds)));
        }
        if args.no_wait && !stream.is_complete() {
            super::finish(stream.load().inspect(&mut count))?;
        }
        bar.inc(1);
    }

    if let Some(save) = &save {
        super::finish(stream.load())?;
        super::save_as(&world, save)?;
        for Area { min, max } in world.lost_areas() {
            note(format_args!(
                "warning: another program overwrote the edits from {min:?} to {max:?}"
            ));
        }
    }
    let ground = world.stats();
    times.sort_unstable_by(f32::total_cmp);
    let [p50, p99, max] =
        [0.5, 0.99, 1.0].map(|share| times[(share * updates as f64).ceil() as usize - 1]);
    let within_budget =
        times.partition_point(|&time| f64::from(time) <= args.budget) as f64 / updates as f64;
    let (ground_ready, stats) = (ready as f64 / (updates - warm_up) as f64, stream.stats());
    let json = json!({
        "updates": updates,
        "update_ms": { "p50": p50, "p99": p99, "max": max },
        "within_budget": within_budget,
        "ground_ready": ground_ready,
        "first_ready_s": first_ready,
        "chunks_built": stats.chunks_built,
        "volumes_added": volumes_added,
        "cache_hits": stats.cache_hits,
        "tiles_computed": ground.tiles_computed,
        "tiles_recalled": ground.tiles_recalled,
        "explored_bytes": ground.explored_bytes,
        "mesh_allocations": stats.mesh_allocations,
        "peak_bytes": stats.peak_mesh_bytes,
    });
    let mut text = format!(
        "{updates} updates: median {p50:.3} ms, 99th percentile {p99:.3} ms, longest {max:.3} ms\n\
         Within the budget of {} ms: {:.1}%\n\
         Ground below at its wanted level, after warm-up: {:.1}%{}\n\
         {} chunks built, {} from the cache; at most {:.0} MB of meshes",
        args.budget,
        within_budget * 100.0,
        ground_ready * 100.0,
        first_ready.map_or(String::new(), |seconds| format!(", first at {seconds:.1} s")),
        stats.chunks_built,
        stats.cache_hits,
        stats.peak_mesh_bytes as f64 / 1e6,
    );
    if ground.explored_bytes > 0 {
        let (recalled, computed, megabytes) =
            (ground.tiles_recalled, ground.tiles_computed, ground.explored_bytes as f64 / 1e6);
        text += &format!(
            "\n{recalled} tiles came from explored ground and {computed} were computed; {megabytes:.1} MB are kept"
        );
    }
    Ok(Report { json, text })
}

/// The camera after `flown` metres.
fn position(world: &World, start: [f64; 2], flown: f64) -> Result<[f64; 3]> {
    let straight = [0, 1].map(|axis| start[axis] + HEADING[axis] * flown);
    let [x, z] = world.bounds().map_or(straight, |bounds| rebound(straight, &bounds));
    Ok([x, world.height([x, z])?.unwrap_or_default() + ALTITUDE * world.spacing(), z])
}

fn rebound(point: [f64; 2], bounds: &Area) -> [f64; 2] {
    [0, 1].map(|axis| {
        let side = bounds.size()[axis];
        bounds.max[axis] - ((point[axis] - bounds.min[axis]).rem_euclid(2.0 * side) - side).abs()
    })
}
