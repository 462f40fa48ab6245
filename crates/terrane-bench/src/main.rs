//! Times Terrane and a peer in turn, in one run, and reports the ratio.

mod peers;
mod rows;
mod timing;

use std::io::{ErrorKind, Write};

use anyhow::{Result, bail};
use clap::Parser;
use serde_json::json;
use terrane::Simd;

use crate::rows::{ROWS, Setup};

/// Terrane against its peers. A speed-up is the peer's time over ours.
#[derive(Parser)]
struct Cli {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Terrane's instruction set; peers always choose their own
    #[arg(long, default_value_t)]
    simd: Simd,
    /// The rows to run [default: all]
    #[arg(value_name = "ROW")]
    rows: Vec<String>,
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    if let Some(unknown) = cli.rows.iter().find(|name| ROWS.iter().all(|row| row.name != *name)) {
        let names: Vec<_> = ROWS.iter().map(|row| row.name).collect();
        bail!("there is no row `{unknown}`; use one of: {}", names.join(", "));
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; add --release for figures that mean something");
    }
    let (mut results, mut missed) = (Vec::new(), Vec::new());
    for row in ROWS
        .iter()
        .filter(|row| cli.rows.is_empty() || cli.rows.iter().any(|name| name == row.name))
    {
        let outcome = match (row.run)(&Setup { simd: cli.simd }) {
            Err(error) if cli.rows.is_empty() && error.is::<peers::Unbuilt>() => {
                eprintln!("skipping `{}`: {error}", row.name);
                continue;
            }
            outcome => outcome?,
        };
        let (times, speedup) = (outcome.times, outcome.times.speedup());
        let meets_target = row.target.is_none_or(|target| speedup >= target);
        missed.extend((!meets_target).then_some(row.name));
        if !cli.json {
            let word = if meets_target { "target" } else { "MISSES" };
            let target = row.target.map_or(String::new(), |target| format!("({word} {target})"));
            print(format!("{:<22}{speedup:>8.2}× {target:<13} {times}  {}", row.name, row.peer))?;
            for (key, value) in &outcome.details {
                print(format!("    {key}: {value:.4}"))?;
            }
        }
        let mut result = json!({
            "name": row.name,
            "speedup": speedup,
            "target": row.target,
            "meets_target": meets_target,
            "peer": row.peer,
            "ours_seconds": times.ours,
            "peer_seconds": times.peer,
        });
        outcome.details.into_iter().for_each(|(key, value)| result[key] = value.into());
        results.push(result);
    }
    if cli.json {
        print(json!({ "rows": results }))?;
    } else if !missed.is_empty() {
        print(format!("\nUnder their targets: {}", missed.join(", ")))?;
    }
    Ok(())
}

/// Like `println!`, but it ends the run quietly once a reader such as `head` has all that it wants.
fn print(line: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        outcome => Ok(outcome?),
    }
}
