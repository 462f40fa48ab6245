//! `terrane completions`

use anyhow::Result;
use clap_complete::Shell;
use serde_json::json;

use crate::output::Report;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write them for
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> Result<Report> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "terrane", &mut script);
    let text = String::from_utf8(script)?;
    Ok(Report { json: json!({ "shell": args.shell.to_string(), "script": text }), text })
}
