//! The `terrane` command.

mod args;
mod commands;
mod dug_places;
mod edit_list;
mod examples;
mod navmesh_obj;
mod off_mesh;
mod output;
mod prop_list;
mod side;
mod structure_list;
mod table;
mod walker_args;
mod world_args;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::args::Global;
use crate::commands::{
    agents, build, carve, completions, edit, export, features, fly, info, new, path, sample, schema,
};

/// Builds, inspects and draws game terrain. Lengths are in metres; X is east, Y up, Z south.
#[derive(Parser)]
#[command(name = "terrane", version, after_help = examples::OVERVIEW)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Write a commented recipe
    #[command(after_help = examples::NEW)]
    New(new::Args),
    /// Describe a world
    #[command(after_help = examples::INFO)]
    Info(info::Args),
    /// Write terrain.glb, props.csv, navmesh.obj, map.png and view.png
    #[command(after_help = examples::BUILD)]
    Build(build::Args),
    /// Query the ground at points, or what is at positions under it
    #[command(after_help = examples::SAMPLE)]
    Sample(sample::Args),
    /// List the rivers, lakes, sites, roads, caves, structures and markers of an area
    #[command(after_help = examples::FEATURES)]
    Features(features::Args),
    /// Stream along a flight with no window, and time each update
    #[command(after_help = examples::FLY)]
    Fly(fly::Args),
    /// Dig craters, or apply a list of edits, and save the result
    #[command(after_help = examples::EDIT)]
    Edit(edit::Args),
    /// Find the shortest or cheapest paths over the ground and its structures
    #[command(after_help = examples::PATH)]
    Path(path::Args),
    /// Let agents forage, and draw their trails
    #[command(after_help = examples::AGENTS)]
    Agents(agents::Args),
    /// Write heightmaps or meshes for Unity, Unreal, Godot and other tools
    #[command(after_help = examples::EXPORT)]
    Export(export::Args),
    /// Side view: cut into a sprite, a preset or a save
    #[command(after_help = examples::CARVE)]
    Carve(carve::Args),
    /// Print the JSON Schema of recipes, for an editor
    #[command(after_help = examples::SCHEMA)]
    Schema(schema::Args),
    /// Print completions for a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    let report = match command {
        Command::New(args) => new::run(&args),
        Command::Info(args) => info::run(&args, &global),
        Command::Build(args) => build::run(&args, &global),
        Command::Sample(args) => sample::run(&args, &global),
        Command::Features(args) => features::run(&args, &global),
        Command::Edit(args) => edit::run(&args, &global),
        Command::Fly(args) => fly::run(&args, &global),
        Command::Path(args) => path::run(&args, &global),
        Command::Agents(args) => agents::run(&args, &global),
        Command::Export(args) => export::run(&args, &global),
        Command::Carve(args) => carve::run(&args, &global),
        Command::Schema(args) => schema::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    };
    match report.and_then(|report| report.print(global.json)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
