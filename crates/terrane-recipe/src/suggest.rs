//! "Did you mean" hints.

/// A hint that names the choice most like `word`, or lists them all if none is close.
pub fn suggest(word: &str, choices: &[&str]) -> String {
    let word = word.to_lowercase();
    let likeness = |choice: &str| {
        let part = word.len() >= 4 && (choice.contains(&word) || word.contains(choice));
        strsim::normalized_damerau_levenshtein(&word, choice).max(if part { 0.55 } else { 0.0 })
    };
    match choices.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if likeness(best) >= 0.55 => format!("did you mean `{best}`?"),
        _ => format!("use one of: {}", choices.join(", ")),
    }
}
