//! `terrane agents`

use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;
use terrane::agents::{Forager, ForagerSettings, Foragers};
use terrane::internals::flags::numbers;
use terrane::internals::overlay::{self, Trail};
use terrane::nav::{NavSettings, Navmesh};

use crate::args::{Global, PictureArgs};
use crate::output::{Report, note, progress};
use crate::walker_args::PricedWalkerArgs;
use crate::world_args::WorldArgs;

/// In seconds.
const STEP: f64 = 0.1;
const MAX_AGENTS: u32 = 100_000;
/// Agents times seconds, which takes about ten minutes.
const MAX_WORK: f64 = 3e7;
/// A day.
const MAX_SECONDS: f64 = 86_400.0;
/// Points in all trails together.
const TRAIL_POINTS: f64 = 4e6;
/// Square metres for each agent at the start.
const ROOM: f64 = 2000.0;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// How many agents
    #[arg(long, default_value_t = 100, value_name = "N")]
    count: u32,
    /// How long they live for, in the world's time
    #[arg(long, default_value_t = 120.0, value_name = "S", allow_negative_numbers = true)]
    seconds: f64,
    /// The middle of where they start [default: dry, gentle ground near the middle of the world]
    #[arg(long, value_name = "X,Z", value_parser = numbers::<2>, allow_hyphen_values = true)]
    at: Option<[f64; 2]>,
    #[command(flatten)]
    walker: PricedWalkerArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    let (count, seconds) = (args.count, args.seconds);
    ensure!(
        (0.0..=MAX_SECONDS).contains(&seconds),
        "--seconds is {seconds}; use 0 to {MAX_SECONDS}"
    );
    ensure!(count <= MAX_AGENTS, "--count is {count}, past the limit of {MAX_AGENTS}");
    ensure!(
        f64::from(count) * seconds <= MAX_WORK,
        "--count times --seconds is past the limit of {MAX_WORK}; lower one of them"
    );
    args.picture.check()?;
    let (world, mut settings) = (args.world.open(global)?, ForagerSettings::default());
    let mut nav = Navmesh::new(&world, NavSettings::default())?;
    (settings.seed, settings.agent.walker) = (world.recipe().seed, args.walker.checked(&mut nav)?);
    let mut foragers = Foragers::new(&world, settings)?;
    let centre = args.at.map_or_else(|| world.start(), Ok)?;
    let reach = (f64::from(count) * ROOM / std::f64::consts::PI)
        .sqrt()
        .max(40.0)
        .min(16.0 * nav.tile_size());
    foragers.scatter(&mut nav, centre, reach, count as usize)?;

    let steps = (seconds / STEP).ceil() as u64;
    let every = ((f64::from(count) * steps as f64 / TRAIL_POINTS).ceil() as u64).max(5);
    let (bar, mut trails) =
        (progress("Foraging", Some(steps)), vec![Trail::default(); count as usize]);
    for step in 0..=steps {
        if step > 0 {
            foragers.update(&mut nav, seconds / steps as f64, Duration::MAX)?;
        }
        if args.picture.is_wanted() && (step % every == 0 || step == steps) {
            trails
                .iter_mut()
                .zip(foragers.foragers())
                .for_each(|(trail, forager)| trail.extend(forager));
        }
        bar.set_position(step);
    }
    drop(bar);
    args.picture.write(global, |size| overlay::trails(&world, centre, &trails, size))?;

    let how_many =
        |is: fn(&Forager) -> bool| foragers.foragers().iter().filter(|forager| is(forager)).count();
    let (alive, stuck) = (how_many(Forager::is_alive), how_many(Forager::is_stuck));
    let meals: u64 = foragers.foragers().iter().map(|forager| u64::from(forager.meals())).sum();
    if meals == 0 && count > 0 && seconds >= 60.0 {
        note(
            "warning: nobody found grass, a bush or a tree to eat from; add some to the recipe, or start elsewhere with --at",
        );
    }
    let each = foragers.foragers().iter().filter(|_| global.json).map(|forager| {
        json!({
            "position": forager.position(),
            "alive": forager.is_alive(),
            "stuck": forager.is_stuck(),
            "meals": forager.meals(),
            "goal": forager.goal(),
            "plan": Vec::from_iter(forager.plan()),
        })
    });
    let state_hash = format!("{:016x}", foragers.state_hash());
    let text = format!(
        "After {seconds} s, {alive} of {count} agents are alive and {stuck} stuck. They ate {meals} meals.\nState hash: {state_hash}"
    );
    let json = json!({
        "agents": count,
        "alive": alive,
        "meals": meals,
        "stuck": stuck,
        "state_hash": state_hash,
        "seconds": seconds,
        "foragers": Vec::from_iter(each),
    });
    Ok(Report { json, text })
}
