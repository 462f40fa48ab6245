//! A flight through the C API from C#, against the same flight in Rust.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use terrane::{Change, Observer, Recipe, Stream, StreamSettings};

use super::{Outcome, Setup};
use crate::peers::{Program, Unbuilt};
use crate::timing::{Times, alternate};

const ROUNDS: usize = 7;

/// C# uses Unity's axes, so it also pays for converting every buffer.
pub fn flight(setup: &Setup) -> Result<Outcome> {
    // The `Example` program of `crates/terrane-ffi/csharp` has the other flight.
    let program = std::env::var_os("TERRANE_CSHARP_EXAMPLE")
        .context(Unbuilt("TERRANE_CSHARP_EXAMPLE to name the built C# example"))?;
    let mut csharp = Program::spawn(Command::new(program).arg("fly"))?;
    let [ours, peer] = alternate(ROUNDS, || {
        let answer = csharp.ask()?;
        let (seconds, things) =
            answer.split_once(' ').context("the example's answer is garbled")?;
        let started = Instant::now();
        ensure!(things.parse() == Ok(fly(setup)?), "the two flights differ");
        Ok([seconds.parse()?, started.elapsed().as_secs_f64()])
    })?;
    Ok(Times { ours, peer }.into())
}

/// A kilometre at 200 m/s from a cold start, on one thread. Gives the items that the host was handed.
fn fly(setup: &Setup) -> Result<usize> {
    let (world, mut settings) = (
        setup.world(Recipe::from_toml(Recipe::preset_toml("highlands")?)?, 1)?,
        StreamSettings::default(),
    );
    settings.view_range = Some(2000.0);
    let (mut stream, mut things) = (Stream::new(&world, settings)?, 0);
    let observers = [
        stream.add_observer(Observer::camera([0.0; 3]))?,
        stream.add_observer(Observer::body([0.0; 3]))?,
    ];
    for frame in 0..300 {
        let x = f64::from(frame) * 200.0 / 60.0;
        let eye = [x, world.height([x, 0.0])?.unwrap_or(0.0) + 30.0, 0.0];
        observers.iter().try_for_each(|&observer| stream.move_observer(observer, eye))?;
        let size = |change| match change {
            Change::AddChunk { mesh, .. } => mesh.positions().len(),
            Change::AddCollider { shape, .. } => shape.heights().len(),
            Change::AddProps { props, .. } => props.instances().len(),
            Change::ShowChunk { indices, .. } | Change::Restitch { indices, .. } => indices.len(),
            _ => 0,
        };
        things += stream.load().map(size).sum::<usize>();
    }
    Ok(things)
}
