//! rustdoc names an item by where it is defined, which is often private. These are the paths that
//! a game can write.

use std::collections::BTreeMap;

use rustdoc_types::{Crate, Id, ItemEnum};

/// Every public path of a crate, with its item, sorted.
pub fn exports(docs: &Crate) -> Vec<(String, Id)> {
    fn visit(docs: &Crate, path: String, id: Id, found: &mut Vec<(String, Id)>) {
        if let Some(ItemEnum::Module(module)) = docs.index.get(&id).map(|item| &item.inner) {
            for member in module.items.iter().map(|id| &docs.index[id]) {
                let (name, id) = match &member.inner {
                    ItemEnum::Use(used) => {
                        assert!(!used.is_glob, "{path} re-exports a glob; name its items");
                        (Some(&used.name), used.id.unwrap_or(member.id))
                    }
                    ItemEnum::ExternCrate { name, .. } => (Some(name), member.id),
                    _ => (member.name.as_ref(), member.id),
                };
                name.inspect(|name| visit(docs, format!("{path}::{name}"), id, found));
            }
        }
        found.push((path, id));
    }
    let mut found = Vec::new();
    visit(docs, docs.paths[&docs.root].path.join("::"), docs.root, &mut found);
    found.sort();
    found
}

/// Whether a crate is one of those that `terrane` re-exports from.
pub fn is_inner(name: &str) -> bool {
    name.starts_with("terrane_")
}

/// The public path of each of Terrane's items, by where it is defined.
pub struct PublicPaths(BTreeMap<Vec<String>, String>);

impl PublicPaths {
    pub fn of<'a>(crates: impl Iterator<Item = &'a Crate>) -> Self {
        let mut paths = BTreeMap::new();
        for docs in crates {
            let mut exports = exports(docs);
            exports.sort_by_key(|(path, _)| (path.contains("::prelude::"), path.len()));
            for (path, id) in exports {
                if let Some(summary) =
                    docs.paths.get(&id).filter(|own| own.crate_id == 0 || is_inner(&own.path[0]))
                {
                    paths.entry(summary.path.clone()).or_insert(path);
                }
            }
        }
        Self(paths)
    }

    /// `None` for an item of Terrane's that a game cannot name.
    pub fn get(&self, defined: &[String]) -> Option<String> {
        self.0.get(defined).cloned().or_else(|| foreign(defined))
    }
}

const PRELUDE: &str = "AsRef Box Clone Copy Default Drop Eq ExactSizeIterator Fn FnMut FnOnce From \
    FromIterator Into IntoIterator Iterator Option Ord PartialEq PartialOrd Send Sized String Sync \
    Unpin Vec";

/// Where other crates export their items, by rule of thumb. A wrong guess does not compile.
fn foreign(defined: &[String]) -> Option<String> {
    let [origin, .., name] = defined else { return defined.first().cloned() };
    let module = &defined[1];
    Some(match (origin.as_str(), name.as_str()) {
        ("core" | "alloc", _) if PRELUDE.split(' ').any(|own| own == name) => name.clone(),
        ("core" | "alloc" | "std", _) => format!("std::{module}::{name}"),
        ("bytemuck", _) => format!("bytemuck::{name}"),
        ("serde_core", _) => format!("serde::{name}"),
        (own, _) if own.contains("terrane") => return None,
        (own, _) if own.starts_with("rapier") => format!("{own}::prelude::{name}"),
        (own, _) if own.starts_with("parry") => {
            format!("rapier{}::parry::{module}::{name}", &own[5..])
        }
        ("glam", _) => format!("bevy::math::{name}"),
        ("bevy_math", _) if module == "primitives" => format!("bevy::prelude::{name}"),
        ("bevy_ecs", _) => format!("bevy::ecs::{module}::{name}"),
        (own, _) if own.starts_with("bevy_") => format!("bevy::{}::{name}", &own[5..]),
        _ => defined.join("::"),
    })
}
