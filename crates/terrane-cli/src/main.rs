//! The `terrane` command.

mod args;
mod commands;
mod draw;
mod navmesh_obj;
mod output;
mod prop_list;
mod side;
mod table;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::args::Global;
use crate::commands::{agents, build, carve, edit, export, fly, info, new, path, sample};

const EXAMPLES: &str = "\
Examples:
  terrane build highlands -o out       A mesh and two pictures of a preset
  terrane build island.png -o out      The same from a heightmap or a picture
  terrane new my.toml                  A recipe to edit
  terrane sample my.toml --at -5,120   The ground at a point
  terrane agents highlands -o map.png  Foragers and their trails
  terrane export dunes --to unity -o u Files for an engine
  terrane carve caves -o caves.png     A side-view map";

/// Builds, inspects and draws game terrain. Lengths are in metres; X is east, Y up, Z south.
#[derive(Parser)]
#[command(name = "terrane", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Write a commented recipe
    New(new::Args),
    /// Describe a world
    Info(info::Args),
    /// Write terrain.glb, props.csv, navmesh.obj, map.png and view.png
    Build(build::Args),
    /// Query the ground at points
    Sample(sample::Args),
    /// Stream along a flight with no window, and time each update
    Fly(fly::Args),
    /// Dig craters or apply a list of edits, and save the result
    Edit(edit::Args),
    /// Find the shortest paths over the ground
    Path(path::Args),
    /// Let agents forage, and draw their trails
    Agents(agents::Args),
    /// Write heightmaps or meshes for Unity, Unreal, Godot and other tools
    Export(export::Args),
    /// Side view: cut into a sprite, a preset or a save
    Carve(carve::Args),
}

fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    let report = match command {
        Command::New(args) => new::run(&args),
        Command::Info(args) => info::run(&args, &global),
        Command::Build(args) => build::run(&args, &global),
        Command::Sample(args) => sample::run(&args, &global),
        Command::Edit(args) => edit::run(&args, &global),
        Command::Fly(args) => fly::run(&args, &global),
        Command::Path(args) => path::run(&args, &global),
        Command::Agents(args) => agents::run(&args, &global),
        Command::Export(args) => export::run(&args, &global),
        Command::Carve(args) => carve::run(&args, &global),
    };
    match report.and_then(|report| report.print(global.json)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
