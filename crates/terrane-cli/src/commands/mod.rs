//! One file for each command.

pub mod agents;
pub mod build;
pub mod carve;
pub mod completions;
pub mod edit;
pub mod export;
pub mod features;
pub mod fly;
pub mod info;
pub mod new;
pub mod path;
pub mod sample;
pub mod schema;

use std::path::Path;

use anyhow::{Result, bail};
use terrane::{Change, World};

use crate::output::{has_extension, make_parent};

/// Takes all of an update's changes, and fails if ground could not be read.
pub fn finish(mut changes: impl Iterator<Item = Change>) -> terrane::Result<()> {
    changes.try_for_each(|change| {
        if let Change::Failed { error, .. } = change { Err(error) } else { Ok(()) }
    })
}

/// Whether `path` is the save that `world` belongs to.
fn is_own_save(world: &World, path: &Path) -> bool {
    world.save_path().is_some_and(|own| terrane::internals::is_same_file(&own, path))
}

/// Saves to `path`, making its folder if need be.
fn save_as(world: &World, path: &Path) -> Result<()> {
    let mut others = ["png", "jpg", "tif", "glb", "toml"].into_iter();
    if let Some(extension) = others.find(|other| has_extension(path, other) && !path.exists()) {
        bail!(
            "{} would be a save, not a .{extension} file; end its name in .terrane",
            path.display()
        );
    }
    make_parent(path)?;
    Ok(world.save_as(path)?)
}
