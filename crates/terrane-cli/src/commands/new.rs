//! `terrane new`

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use terrane::Recipe;

use crate::output::{Report, has_extension};

#[derive(clap::Args)]
pub struct Args {
    /// Where to write it; an existing file is never overwritten
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// The preset to start from
    #[arg(long, default_value = "highlands", value_name = "NAME")]
    preset: String,
}

pub fn run(args: &Args) -> Result<Report> {
    let (text, next) = match terrane::side::Recipe::preset_toml(&args.preset) {
        Ok(text) => (text, ["carve", "--picture map.png"]),
        Err(_) => (Recipe::preset_toml(&args.preset)?, ["build", "-o out"]),
    };
    let file = args.file.display();
    ensure!(has_extension(&args.file, "toml"), "a recipe's name ends in .toml; try {file}.toml");
    let folder = args.file.parent().filter(|folder| !folder.as_os_str().is_empty());
    let write = || {
        let folder = folder.unwrap_or(".".as_ref());
        std::fs::create_dir_all(folder)?;
        let mut draft =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        draft.write_all(text.as_bytes())?;
        draft.persist_noclobber(&args.file).map_err(|failure| failure.error)
    };
    match write() {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists && args.file.exists() => {
            bail!("{file} already exists; choose another name, or remove it first")
        }
        outcome => outcome.with_context(|| format!("cannot write {file}"))?,
    };
    Ok(Report {
        json: json!({ "file": file.to_string(), "preset": args.preset }),
        text: format!("Wrote {file}. Edit it, then: terrane {} {file} {}", next[0], next[1]),
    })
}
