//! Subcommands and flags, read from the help that clap prints.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::{Facts, run};

pub fn list(program: &Path) -> Result<Facts> {
    // The short help has each flag on one line, or on two if the flags are long.
    let help = |words: &[&str]| run(Command::new(program).args(words).arg("-h"));
    let overview = help(&[])?;
    let mut facts = flags("", &overview);
    let listed = overview.lines().skip_while(|&line| line != "Commands:").skip(1);
    for name in listed.map_while(|line| line.split_whitespace().next()) {
        if name != "help" {
            facts.extend(flags(name, &help(&[name])?));
        }
    }
    Ok(facts)
}

fn flags(command: &str, help: &str) -> Facts {
    let (mut facts, mut subject, mut position) = (Facts::new(), String::new(), 0);
    let mut add = |fact: String| facts.insert(fact.trim().into());
    for line in help.lines().take_while(|&line| line != "Examples:") {
        let is_entry = line.starts_with("  ") && !line.starts_with("        ");
        let usage = line.trim().split("  ").next().unwrap_or_default();
        if is_entry && usage.starts_with('-') {
            // The name of a value is free to change, but not whether there is one.
            let value = match (usage.contains('['), usage.contains('<')) {
                (true, _) => " [VALUE]",
                (_, true) => " VALUE",
                _ => "",
            };
            for name in usage.split([' ', ',']).filter(|word| word.starts_with('-')) {
                subject = format!("{command} {name}");
                add(format!("{subject}{value}"));
            }
        } else if is_entry && usage.starts_with(['<', '[']) {
            position += 1;
            subject = format!("{command} argument {position}");
            add(subject.clone());
        }
        let note = |label: &str| Some(line.split_once(label)?.1.split_once(']')?.0);
        for choice in note("[possible values: ").into_iter().flat_map(|all| all.split(", ")) {
            add(format!("{subject} takes {choice}"));
        }
        // A default that is described in words is not a value.
        if let Some(default) = note("[default: ").filter(|own| !own.contains(' ')) {
            add(format!("{subject} defaults to {default}"));
        }
    }
    facts
}
