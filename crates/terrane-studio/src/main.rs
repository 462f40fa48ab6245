//! Terrane Studio: fly over a world, tune its recipe, dig in it and play.

#![allow(clippy::type_complexity, reason = "Bevy's queries are spelled as types")]

mod args;
mod document;
mod files;
mod gpu;
mod input;
mod land;
mod notices;
mod recipe;
mod recovery;
mod schedule;
mod scripting;
mod side;
#[cfg(test)]
mod tests;
mod ui;

use std::process::ExitCode;

use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::WindowResolution;
use bevy_egui::EguiPlugin;
use bevy_terrane::TerranePlugin;
use clap::Parser;

use crate::args::Args;
use crate::schedule::StudioSet;

fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(AppExit::Success) => ExitCode::SUCCESS,
        Ok(AppExit::Error(_)) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> anyhow::Result<AppExit> {
    let adapter = gpu::find()?;
    let [width, height] = args.size;
    let window = Window {
        title: "Terrane Studio".into(),
        resolution: WindowResolution::new(width, height),
        ..default()
    };
    let log = LogPlugin { level: bevy::log::Level::WARN, ..default() };
    // A screenshot must not be taken while shaders are still compiling.
    let synchronous_pipeline_compilation = args.screenshot.is_some() || adapter.is_software;
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(RenderPlugin { synchronous_pipeline_compilation, ..default() })
        .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
        .set(log);
    let sets =
        (StudioSet::Input, StudioSet::Files, StudioSet::Move, StudioSet::Tools, StudioSet::Draw)
            .chain();
    let mut app = App::new();
    app.insert_resource(adapter)
        .insert_resource(args)
        .add_plugins((plugins, EguiPlugin::default(), TerranePlugin))
        .configure_sets(Update, sets)
        .add_plugins((
            notices::plugin,
            input::plugin,
            files::plugin,
            land::plugin,
            side::plugin,
            scripting::plugin,
            ui::plugin,
        ));
    Ok(app.run())
}
