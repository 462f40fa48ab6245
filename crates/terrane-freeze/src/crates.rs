//! What a game's `Cargo.toml` can name.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{Facts, items, run, text};

pub fn list() -> Result<Facts> {
    let metadata = run(Command::new("cargo").args(["metadata", "--no-deps", "--format-version=1"]));
    let metadata: Value = serde_json::from_str(&metadata?)?;
    let mut facts = Facts::new();
    for package in items(&metadata["packages"]).iter().filter(|own| own["publish"].is_null()) {
        let mut add = |fact: String| facts.insert(format!("{} {fact}", text(&package["name"])));
        let manifest = Path::new(text(&package["manifest_path"]));
        add(format!("at {}", manifest.strip_prefix(text(&metadata["workspace_root"]))?.display()));
        for target in items(&package["targets"]) {
            for kind in items(&target["kind"]).iter().map(text) {
                if kind == "bin" || kind.ends_with("lib") {
                    add(format!("{kind} {}", text(&target["name"])));
                }
            }
        }
        let features = package["features"].as_object().context("a package lists no features")?;
        for (feature, enables) in features.iter().filter(|(name, _)| *name != "internals") {
            add(format!("feature {feature}"));
            // What it turns on in other crates is private.
            for other in items(enables).iter().map(text).filter(|own| features.contains_key(*own)) {
                add(format!("feature {feature} enables {other}"));
            }
        }
    }
    Ok(facts)
}
