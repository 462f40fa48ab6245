//! The npm package under Node and in Chromium. `engines/web/scripts` has its side of each row.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use terrane::internals::ChunkBuilder;
use terrane::{Recipe, Simd};

use super::{Outcome, Setup, rivers};
use crate::peers::{Program, Unbuilt};
use crate::timing::{ROUNDS, Times, alternate};

const CHUNKS: usize = 150;
/// In seconds.
const BUDGET: f64 = 0.002;

fn node(script: &str, arguments: &[&str]) -> Result<Program> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../engines/web");
    ensure!(
        package.join("dist/terrane-full.wasm").exists(),
        Unbuilt("`npm run build` in engines/web")
    );
    Program::spawn(Command::new("node").arg(package.join("scripts").join(script)).args(arguments))
}

fn ask<const N: usize>(program: &mut Program) -> Result<[f64; N]> {
    let numbers =
        program.ask()?.split(' ').map(str::parse::<f64>).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().ok().context("the script's answer is garbled")
}

/// Of whichever preset compares worse. The first round makes the plans.
pub fn chunk(_: &Setup) -> Result<Outcome> {
    let places = Vec::from_iter((0..CHUNKS).map(rivers::scattered));
    let compare = |preset: &str| -> Result<Times> {
        let world = Setup { simd: Simd::Sse42 }.world(Recipe::preset(preset)?, 1)?;
        let mut script = node("kernels.mjs", &["chunks", preset, &format!("{places:?}")])?;
        let [ours, peer] = alternate(ROUNDS, || {
            let ([seconds, sum], started) = (ask(&mut script)?, Instant::now());
            let builder = ChunkBuilder::new(&world);
            let tops = places.iter().map(|&[x, z]| Ok(builder.build(0, x, z)?.height_range()[1]));
            ensure!(tops.sum::<Result<f32>>()? == sum as f32, "the two built other chunks");
            Ok([seconds, started.elapsed().as_secs_f64()].map(|own| own / CHUNKS as f64))
        })?;
        Ok(Times { ours, peer })
    };
    let (first, second) = (compare("highlands")?, compare("riverlands")?);
    let details = vec![("highlands", first.speedup()), ("riverlands", second.speedup())];
    Ok(Outcome { times: if first.speedup() < second.speedup() { first } else { second }, details })
}

pub fn noise(_: &Setup) -> Result<Outcome> {
    let mut script = node("kernels.mjs", &["noise"])?;
    let [ours, peer] = alternate(ROUNDS, || ask(&mut script))?;
    Ok(Times { ours, peer }.into())
}

/// Our time is the 99th percentile of the main thread's updates.
pub fn flight(_: &Setup) -> Result<Outcome> {
    let [within, median, ours, longest, complete, midway, last] =
        ask(&mut node("flight.mjs", &[])?)?;
    let details = vec![
        ("share_within_budget", within),
        ("median_ms", 1e3 * median),
        ("longest_ms", 1e3 * longest),
        ("share_at_finest_level", complete),
        ("midway_mb", midway),
        ("last_mb", last),
    ];
    Ok(Outcome { times: Times { ours, peer: BUDGET }, details })
}
