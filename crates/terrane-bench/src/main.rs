//! Times Terrane and a peer in turn, in one run, and reports the ratio.

mod peers;
mod rows;
mod timing;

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
        if row.name == "csharp"
            && cli.rows.is_empty()
            && std::env::var_os(rows::csharp::PROGRAM).is_none()
        {
            eprintln!("skipping `csharp`, since {} is not set", rows::csharp::PROGRAM);
            continue;
        }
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
            println!("{:<22}{speedup:>8.2}× {target:<13} {times}  {}", row.name, row.peer);
            outcome.details.iter().for_each(|(key, value)| println!("    {key}: {value:.4}"));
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
        println!("{}", json!({ "rows": results }));
    } else if !missed.is_empty() {
        println!("\nUnder their targets: {}", missed.join(", "));
    }
    Ok(())
}
