//! Mistakes in a recipe, with their line and in a designer's words.

use terrane_base::{Error, ErrorKind};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::suggest;

/// Where the value at `path` starts, or failing that the nearest table around it.
pub(super) fn offset_of(table: &DeTable, path: &str) -> Option<usize> {
    let mut steps = path.split('.');
    let mut value: &Spanned<DeValue> = table.get(steps.next()?)?;
    for step in steps {
        let inner = match step.parse::<usize>() {
            Ok(index) => value.get_ref().get(index),
            Err(_) => value.get_ref().get(step),
        };
        let Some(inner) = inner else { break };
        value = inner;
    }
    Some(value.span().start)
}

pub(super) fn at_offset(text: &str, offset: Option<usize>, problem: &str) -> Error {
    let Some(before) = offset.and_then(|offset| text.get(..offset)) else {
        return Error::new(ErrorKind::Recipe, problem);
    };
    let line = before.matches('\n').count();
    let quoted: String =
        text.lines().nth(line).unwrap_or_default().trim().chars().take(100).collect();
    Error::new(ErrorKind::Recipe, format!("line {}: {problem}\n    {quoted}", line + 1))
}

/// Turns serde's words for programmers into a designer's.
pub(super) fn reword(message: &str) -> String {
    for (start, noun) in [("unknown field ", "key"), ("unknown variant ", "choice")] {
        let Some((word, rest)) =
            message.strip_prefix(start).and_then(|m| m.split_once(", expected"))
        else {
            continue;
        };
        let mut choices: Vec<&str> = rest.split('`').skip(1).step_by(2).collect();
        if choices.contains(&"generator") {
            choices.push("preset");
        }
        return format!("unknown {noun} {word}; {}", suggest(word.trim_matches('`'), &choices));
    }
    let Some((found, wanted)) =
        message.strip_prefix("invalid ").and_then(|m| m.rsplit_once(", expected "))
    else {
        return message.to_owned();
    };
    let found = match found.split_once(": ") {
        Some((_, "map")) => "a table".into(),
        Some((_, "sequence")) => "a list".into(),
        Some((_, what)) => {
            what.replace("floating point", "the number").replace("string", "the text")
        }
        None => found.replace("length", "a list of"),
    };
    let wanted = match wanted {
        "f64" => "a number, with no quotes or unit",
        "u8" | "u16" | "u32" | "u64" | "usize" => {
            "a whole number that is not negative, with no quotes"
        }
        "a string" | "path string" => "text in quotes",
        "a boolean" => "true or false",
        "a sequence" if found == "a table" => "a list; use double brackets, as in [[biome]]",
        "an array of length 3" => "three values, for red, green and blue",
        "an array of length 4" => "four numbers in brackets",
        "a sequence" => "a list in brackets",
        "an array of length 2" => "two numbers, such as [0, 100]",
        other if other.starts_with("struct ") => "a table of keys",
        other => other,
    };
    format!("found {found}, but this must be {wanted}")
}
