//! Turns rustdoc's JSON into Rust that uses every public item by its public path. The compiler is
//! then the check, so an item may move to another module or crate if it is re-exported.

mod checks;
mod paths;
mod syntax;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustdoc_types::{Crate, FORMAT_VERSION};

use self::paths::{PublicPaths, is_inner};
use self::syntax::Syntax;

struct Documented {
    name: String,
    feature: Option<String>,
    docs: Crate,
}

fn read(file: &Path) -> Result<Documented> {
    let stem = file.file_stem().context("a file has no name")?.to_string_lossy();
    let (name, feature) = stem.split_once('.').map_or((&*stem, None), |(a, b)| (a, Some(b)));
    let docs: Crate = serde_json::from_slice(&std::fs::read(file)?)
        .with_context(|| format!("{} is not in format {FORMAT_VERSION}", file.display()))?;
    Ok(Documented { name: name.into(), feature: feature.map(Into::into), docs })
}

pub fn module(name: &str, files: &[PathBuf]) -> Result<String> {
    let all: Vec<Documented> = files.iter().map(|file| read(file)).collect::<Result<_>>()?;
    let (inner, all): (Vec<_>, Vec<_>) = all.into_iter().partition(|own| is_inner(&own.name));
    let paths = PublicPaths::of(all.iter().map(|own| &own.docs));
    let mut module = format!(
        "// FROZEN: the public API of `{name}`, written by terrane-freeze. Never edit this file.\n\
         // An error here means that a change breaks released programs; see frozen/README.md.\n"
    );
    // Each check goes under the first feature that has it.
    let mut seen = BTreeSet::new();
    for Documented { feature, docs, .. } in all.iter().filter(|own| own.name == name) {
        let inner = inner.iter().filter(|own| own.feature == *feature);
        let inner = Vec::from_iter(inner.map(|own| Syntax { docs: &own.docs, paths: &paths }));
        let mut lines = checks::of(&Syntax { docs, paths: &paths }, &inner)?;
        lines.retain(|line| seen.insert(line.clone()));
        if let Some(feature) = feature {
            write!(module, "\n#[cfg(feature = \"{feature}\")]")?;
        }
        let function = feature.as_deref().unwrap_or("always");
        writeln!(module, "\nfn {function}() {{\n{}\n}}", lines.join("\n"))?;
    }
    ensure!(!seen.is_empty(), "no file documents {name}");
    Ok(module.trim_end().into())
}
