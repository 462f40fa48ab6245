//! What scripts read from the command: JSON keys with their types, files, and CSV columns.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{Facts, run};

/// Runs each `LABEL: ARGUMENTS` of `commands.txt`, in order, in a copy of `folder`. What a line
/// writes into a folder named `LABEL` is listed too.
pub fn list(terrane: &Path, folder: &Path) -> Result<Facts> {
    let (terrane, scratch) = (terrane.canonicalize()?, tempfile::tempdir()?);
    for input in fs::read_dir(folder)? {
        let input = input?;
        fs::copy(input.path(), scratch.path().join(input.file_name()))?;
    }
    let mut facts = Facts::new();
    for line in fs::read_to_string(folder.join("commands.txt"))?.lines() {
        let (label, arguments) = line.split_once(": ").context("a command has no label")?;
        let mut command = Command::new(&terrane);
        command.current_dir(&scratch).args(arguments.split(' ')).arg("--json");
        let printed = keys(label, &serde_json::from_str(&run(&mut command)?)?);
        for file in fs::read_dir(scratch.path().join(label)).into_iter().flatten() {
            let (name, path) = file.map(|file| (file.file_name(), file.path()))?;
            let name = format!("{label}/{}", name.display());
            if name.ends_with(".csv") {
                let table = fs::read_to_string(&path)?;
                let columns = table.lines().next().unwrap_or_default().split(',').enumerate();
                facts.extend(columns.map(|(at, title)| format!("{name} column {at} is {title}")));
            } else if name.ends_with(".json") {
                let written: Value = serde_json::from_slice(&fs::read(&path)?)?;
                if keys(label, &written).is_superset(&printed) {
                    facts.insert(format!("{name} has the keys that are printed"));
                } else {
                    facts.extend(keys(&name, &written));
                }
            }
            facts.insert(name);
        }
        facts.extend(printed);
    }
    Ok(facts)
}

/// The path and the type of everything in `value`.
pub fn keys(label: &str, value: &Value) -> Facts {
    let mut facts = Facts::new();
    visit(format!("{label} ").trim_start(), value, &mut facts);
    facts
}

fn visit(path: &str, value: &Value, facts: &mut Facts) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| visit(&format!("{path}[]"), item, facts));
            "array"
        }
        Value::Object(members) => {
            members.iter().for_each(|(key, item)| visit(&format!("{path}.{key}"), item, facts));
            "object"
        }
    };
    if path.contains('.') {
        facts.insert(format!("{path} {kind}"));
    }
}
