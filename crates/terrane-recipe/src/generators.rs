//! What a recipe's `generator` selects, besides its arithmetic: presets, defaults and checks.

use toml::de::{DeTable, DeValue};

use crate::check::{Checked, Fault, Scope};
use crate::presets::Preset;

/// The newest layout of recipe that this release reads.
const NEWEST_FORMAT: u32 = 1;

/// The rules of one generator, for recipes of the type `R`.
pub struct Rules<R> {
    pub presets: &'static [Preset],
    /// The preset of a recipe that names none, from the keys that it has.
    pub implied_preset: fn(&DeTable) -> Option<&'static str>,
    /// TOML with the defaults that differ from those of the settings' types, which are generator
    /// 1's. A table in it applies to the recipe's table of that name, or to each in a list of them.
    pub defaults: &'static str,
    /// Checks every range.
    pub check: fn(&R) -> Checked,
}

/// The rules that a recipe's versions select. `all` starts with generator 1's.
pub fn select<R>(all: &[Rules<R>], format: u32, generator: u32) -> Result<&Rules<R>, Fault> {
    for (key, version, newest) in
        [("format", format, NEWEST_FORMAT), ("generator", generator, all.len() as u32)]
    {
        Scope::top().require(key, (1..=newest).contains(&version), || {
            let advice =
                if version == 0 { "versions start at 1" } else { "update Terrane to open it" };
            format!(
                "`{key}` is {version}, but the newest that this release knows is {newest}; {advice}"
            )
        })?;
    }
    Ok(&all[generator as usize - 1])
}

/// Adds the values of `defaults` that `table` lacks. It adds no table, since that would turn a
/// feature on.
pub(crate) fn fill_defaults<'text>(table: &mut DeTable<'text>, defaults: &DeTable<'text>) {
    for (key, default) in defaults {
        let own = table.get_mut(key.get_ref().as_ref()).map(|own| own.get_mut());
        match (own, default.get_ref()) {
            (Some(DeValue::Table(own)), DeValue::Table(inner)) => fill_defaults(own, inner),
            (Some(DeValue::Array(list)), DeValue::Table(inner)) => {
                for member in list.iter_mut() {
                    if let DeValue::Table(own) = member.get_mut() {
                        fill_defaults(own, inner);
                    }
                }
            }
            (Some(_), _) | (None, DeValue::Table(_)) => {}
            (None, _) => drop(table.insert(key.clone(), default.clone())),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;
    use crate::parse::{Dialect, parse, preset_names};

    #[derive(Debug, Default, PartialEq, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Toy {
        generator: u32,
        height: u32,
        part: Vec<Toy>,
    }

    impl Dialect for Toy {
        const GENERATORS: &[Rules<Self>] = &[
            Rules {
                presets: &[("old", "height = 3")],
                implied_preset: |_| Some("old"),
                defaults: "",
                check: |_| Ok(()),
            },
            Rules {
                presets: &[("new", "part = [{}, { height = 1 }]")],
                implied_preset: |_| None,
                defaults: "height = 7\npart = { height = 8 }",
                check: |toy| Scope::top().within("height", toy.height.into(), 0.0..=9.0),
            },
        ];
        const PRESET_NOUN: &str = "preset";

        fn finish(&mut self, generator: u32, _: &DeTable) {
            self.generator = generator;
        }
    }

    #[test]
    fn a_generator_selects_presets_defaults_and_checks() {
        let read = |text| {
            let toy: Toy = parse(text).unwrap();
            (toy.generator, toy.height, toy.part.iter().map(|part| part.height).collect())
        };
        assert_eq!(preset_names::<Toy>(), ["old", "new"]);
        assert_eq!(read(""), (1, 3, vec![]));
        assert_eq!(read("height = 50"), (1, 50, vec![]));
        assert_eq!(read("generator = 2"), (2, 7, vec![]));
        assert_eq!(read("preset = 'New'"), (2, 7, vec![8, 1]));
        for (text, problem) in [
            ("preset = 'new'\nheight = 50", "from 0 to 9"),
            ("preset = 'old'\ngenerator = 2", "is of generator 1"),
            ("generator = 3", "knows is 2"),
        ] {
            assert!(parse::<Toy>(text).unwrap_err().to_string().contains(problem), "{text}");
        }
    }
}
