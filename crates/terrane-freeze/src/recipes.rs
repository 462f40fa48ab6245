//! The keys of recipes, read from their JSON Schemas.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use crate::{Facts, items, run, text};

pub fn list(terrane: &Path) -> Result<Facts> {
    let mut facts = Facts::new();
    for (label, arguments) in [("3d ", &["schema"][..]), ("side ", &["schema", "--side"][..])] {
        let root: Value = serde_json::from_str(&run(Command::new(terrane).args(arguments))?)?;
        visit(&root, label, &root, &mut facts);
    }
    Ok(facts)
}

fn visit(root: &Value, path: &str, schema: &Value, facts: &mut Facts) {
    let one_or_many = |key: &str| match &schema[key] {
        Value::Null => &[],
        Value::Array(many) => many.as_slice(),
        one => std::slice::from_ref(one),
    };
    // An array or an object shows in the paths of what it holds.
    let is_plain = |kind: &&str| !["null", "array", "object"].contains(kind);
    let kinds = one_or_many("type").iter().map(text).filter(is_plain);
    facts.extend(kinds.map(|kind| format!("{path} {kind}")));
    let choices = one_or_many("enum").iter().chain(one_or_many("const"));
    facts.extend(choices.map(|choice| format!("{path} takes {choice}")));
    // A table's default grows with its keys, which have defaults of their own.
    let default = schema["default"].to_string();
    if !(default == "null" || default.contains('{')) {
        facts.insert(format!("{path} defaults to {default}"));
    }

    let named = text(&schema["$ref"]).strip_prefix('#').and_then(|at| root.pointer(at));
    let parts = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|key| items(&schema[key]));
    parts.chain(named).for_each(|part| visit(root, path, part, facts));
    for item in one_or_many("items").iter().chain(one_or_many("additionalProperties")) {
        visit(root, &format!("{path}[]"), item, facts);
    }
    for (key, member) in schema["properties"].as_object().into_iter().flatten() {
        visit(root, &format!("{path}.{key}"), member, facts);
    }
}
