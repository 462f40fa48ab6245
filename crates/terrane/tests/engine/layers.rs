//! Each folder of the library imports only from those before it, as `docs/architecture.md` says.

use std::path::Path;

const ORDER: [&str; 17] = [
    "error", "grid", "jobs", "store", "noise", "recipe", "field", "props", "edit", "world", "mesh",
    "stream", "nav", "agents", "side", "formats", "physics",
];

fn code_in(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code_in(&entry.unwrap().path())).collect(),
        Err(_) if path.ends_with("tests.rs") => String::new(),
        Err(_) => {
            let text = std::fs::read_to_string(path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {").map(str::trim);
            // A public module may offer what a later folder adds to it.
            let is_code = |line: &&str| !line.starts_with("//") && !line.starts_with("pub use ");
            lines.filter(is_code).flat_map(|line| [line, "\n"]).collect()
        }
    }
}

#[test]
fn imports_run_one_way() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (place, folder) in ORDER.iter().enumerate().skip(1) {
        for rest in code_in(&source.join(folder)).split("crate::").skip(1) {
            let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            assert!(ORDER[..=place].contains(&name), "`{folder}` uses `crate::{name}`");
        }
    }
}
