//! Lists what Terrane makes public, one fact to a line. A release's lists are kept in `frozen/`,
//! and every line of them must still be in the lists of today's code.

mod crates;
mod flags;
mod header;
mod outputs;
mod recipes;
mod rust;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

type Facts = BTreeSet<String>;

#[derive(Parser)]
enum List {
    /// The published crates of the workspace here, with their folders, targets and features
    Crates,
    /// The subcommands and flags in a program's help
    Flags { program: PathBuf },
    /// The JSON keys, files and CSV columns that the lines of FOLDER/commands.txt give
    Outputs { terrane: PathBuf, folder: PathBuf },
    /// The keys of a JSON file
    Keys { file: PathBuf },
    /// The keys of recipes, with their types, choices and defaults
    Recipes { terrane: PathBuf },
    /// The constants, types and functions of the C header
    Header { file: PathBuf },
    /// A Rust module that compiles only while a crate's public API holds
    Rust {
        /// The crate to write it for
        name: String,
        /// rustdoc's JSON with no features, then with each in turn, for this crate and for
        /// those of Terrane that it exposes, inner ones too. Each is named CRATE.json or CRATE.FEATURE.json
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
}

fn main() -> Result<()> {
    let facts = match List::parse() {
        List::Crates => crates::list()?,
        List::Flags { program } => flags::list(&program)?,
        List::Outputs { terrane, folder } => outputs::list(&terrane, &folder)?,
        List::Keys { file } => outputs::keys("", &serde_json::from_slice(&std::fs::read(file)?)?),
        List::Recipes { terrane } => recipes::list(&terrane)?,
        List::Header { file } => header::list(&std::fs::read_to_string(file)?),
        List::Rust { name, files } => Facts::from([rust::module(&name, &files)?]),
    };
    facts.iter().for_each(|fact| println!("{fact}"));
    Ok(())
}

/// The standard output of a command that must succeed.
fn run(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {complaint}");
    Ok(String::from_utf8(output.stdout)?)
}

/// The items of a JSON array, or none of anything else.
fn items(value: &serde_json::Value) -> &[serde_json::Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A JSON string without its quotes, or nothing of anything else.
fn text(value: &serde_json::Value) -> &str {
    value.as_str().unwrap_or_default()
}
