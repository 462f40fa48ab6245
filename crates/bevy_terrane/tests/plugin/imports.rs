//! The modules of the plugin and of Studio import one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type Module = Vec<String>;

/// The code of each file under `folder`, without comments and tests.
fn read(folder: &Path, parent: &Module, files: &mut BTreeMap<Module, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.clone();
        module.extend((!["lib", "main", "mod"].contains(&name)).then(|| name.into()));
        if path.is_dir() {
            read(&path, &module, files);
        } else if path.extension().is_some_and(|own| own == "rs") && name != "tests" {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            files.insert(module, lines.map(|line| line.split("//").next().unwrap()).collect());
        }
    }
}

/// The modules that a path leads to from `base`: several, if it has a list in braces.
fn resolve(base: Module, path: &str, files: &BTreeMap<Module, String>) -> Vec<Module> {
    if let Some(list) = path.strip_prefix('{') {
        let list = list.split(';').next().unwrap();
        return list
            .split(',')
            .flat_map(|item| resolve(base.clone(), item.trim(), files))
            .collect();
    }
    let name = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let child = [&base[..], &[name.into()]].concat();
    match files.contains_key(&child) {
        true => resolve(child, path[name.len()..].strip_prefix("::").unwrap_or(""), files),
        false => vec![base],
    }
}

/// Those in a circle, or that import one. A module counts as importing its children, so none may
/// take anything from its parent.
fn tangled(files: &BTreeMap<Module, String>) -> Vec<String> {
    let mut imports = BTreeMap::<&Module, BTreeSet<Module>>::new();
    for (module, code) in files {
        let mut own =
            BTreeSet::from_iter(files.keys().filter(|key| key.starts_with(module)).cloned());
        for (prefix, depth) in [("crate::", 0), ("super::", module.len().saturating_sub(1))] {
            let paths = code.split(prefix).skip(1);
            own.extend(paths.flat_map(|path| resolve(module[..depth].into(), path, files)));
        }
        own.remove(module);
        imports.insert(module, own);
    }
    while let Some(&leaf) =
        imports.keys().find(|&&key| imports[key].iter().all(|other| !imports.contains_key(other)))
    {
        imports.remove(leaf);
    }
    imports.keys().map(|module| module.join("::")).collect()
}

#[test]
fn modules_import_one_way() {
    for name in ["bevy_terrane", "terrane-studio"] {
        let mut files = BTreeMap::new();
        let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        read(&crates.join(name).join("src"), &Vec::new(), &mut files);
        assert_eq!(tangled(&files), [""; 0], "in {name}");

        // The check itself: both crates' `side` imports `schedule`.
        *files.get_mut(&vec!["schedule".into()]).unwrap() += "use crate::{side::Thing};";
        assert!(tangled(&files).contains(&"schedule".into()));
    }
}
