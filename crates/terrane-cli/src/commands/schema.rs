//! `terrane schema`

use anyhow::Result;
use terrane::internals::{recipe_schema, side_recipe_schema};

use crate::output::Report;

#[derive(clap::Args)]
pub struct Args {
    /// Of side-view recipes
    #[arg(long)]
    side: bool,
}

pub fn run(args: &Args) -> Result<Report> {
    let json = if args.side { side_recipe_schema() } else { recipe_schema() };
    Ok(Report { text: serde_json::to_string_pretty(&json)?, json })
}
