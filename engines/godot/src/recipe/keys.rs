//! The keys of a recipe, as the library's schema lists them.

use std::sync::{LazyLock, OnceLock};

use serde_json::{Value as Json, json};
use terrane::Recipe;

/// Versions, what `preset` and `file` stand for, and a game's own stages, which a script cannot give.
const LEFT_OUT: [&str; 6] = ["format", "generator", "reader", "preset", "heightmap_file", "stage"];
/// Tables that come with the generator or with the file, and so have no switch.
pub const LAND: &str = "land";
pub const HEIGHTMAP: &str = "heightmap";
/// The prefix of the lists at the top of a recipe.
pub const LIST: &str = "list";

/// In the inspector's order: plain keys, each table's, and then the lists.
pub static KEYS: LazyLock<Vec<Key>> = LazyLock::new(list_keys);

#[derive(PartialEq)]
pub enum Kind {
    /// Whether a table is there at all.
    Switch,
    Flag,
    Whole,
    Number,
    Word,
    Choice(Vec<String>),
    Colour,
    /// Two numbers.
    Pair,
    /// Two or four whole numbers.
    Wholes(usize),
    /// Any other list, as TOML.
    Text,
}

pub struct Key {
    /// Of its property, such as `land_peak_height`.
    pub name: String,
    /// From the top of the recipe.
    pub path: Vec<String>,
    pub kind: Kind,
    /// Whether it may be left out.
    pub is_optional: bool,
    pub default: Option<toml::Value>,
    pub description: String,
    range: OnceLock<Option<[f64; 2]>>,
    generators: OnceLock<[bool; 2]>,
}

impl Key {
    pub fn named(name: &str) -> Option<&'static Self> {
        KEYS.iter().find(|key| key.name == name)
    }

    /// The table at the top of the recipe that it is in, or that it switches.
    pub fn table(&self) -> Option<&str> {
        (self.path.len() > 1 || self.kind == Kind::Switch).then(|| &*self.path[0])
    }

    /// The prefix of its group in the inspector.
    pub fn group(&self) -> Option<&str> {
        self.table().or((self.kind == Kind::Text).then_some(LIST))
    }

    /// The schema has no ranges, but the library names one when it refuses a value.
    pub fn range(&self) -> Option<[f64; 2]> {
        let too_large = match self.kind {
            Kind::Whole => "4294967295",
            Kind::Number => "1e300",
            _ => return None,
        };
        let named = |generator| {
            let refusal = self.refusal(generator, too_large)?;
            let (_, range) = refusal.lines().next()?.split_once("; use a value from ")?;
            let (least, greatest) = range.split_once(" to ")?;
            Some([least.parse().ok()?, greatest.parse().ok()?])
        };
        *self.range.get_or_init(|| named(2).or_else(|| named(1)))
    }

    /// Whether recipes of a generator can have it.
    pub fn suits(&self, generator: i64) -> bool {
        let suits = |generator| {
            let value = match self.kind {
                Kind::Switch => Some("{}".into()),
                _ => self.range().map(|[_, greatest]| greatest.to_string()),
            };
            let refusal = value.and_then(|value| self.refusal(generator, &value));
            let about = |words| refusal.as_ref().is_some_and(|own| own.contains(words));
            !about("needs generator") && !about("has no `")
        };
        self.generators.get_or_init(|| [1, 2].map(suits))[usize::from(generator > 1)]
    }

    /// What the library says of a bare recipe in which it has this value.
    fn refusal(&self, generator: u32, value: &str) -> Option<String> {
        let bounds = match self.table() {
            Some(HEIGHTMAP) => "heightmap.file = 'any'",
            _ => "size = [1e5, 1e5]",
        };
        let path = self.path.join(".");
        let text = format!("generator = {generator}\nbiome = [{{}}]\n{bounds}\n{path} = {value}");
        Recipe::from_toml(&text).err().map(|error| error.to_string())
    }
}

fn list_keys() -> Vec<Key> {
    let (schema, mut keys) = (terrane::internals::recipe_schema(), Vec::new());
    add_keys(&schema, &schema, &[], &mut keys);
    // The schema is sorted by name. A recipe that is written out has the order of the manual.
    let tables = Json::from_iter(keys.iter().filter_map(Key::table).map(|own| (own, json!({}))));
    let written =
        serde_json::from_value::<Recipe>(tables).and_then(|own| serde_json::to_string(&own));
    let written = written.unwrap_or_default();
    keys.sort_by_cached_key(|key| {
        let offsets = key.path.iter().scan(0, |at, step| {
            *at += written[*at..].find(&format!("\"{step}\":"))?;
            Some(*at)
        });
        (key.group().is_some(), key.group() == Some(LIST), Vec::from_iter(offsets))
    });
    keys
}

fn add_keys(schema: &Json, table: &Json, outer: &[String], keys: &mut Vec<Key>) {
    for (name, entry) in table["properties"].as_object().into_iter().flatten() {
        let path = [outer, std::slice::from_ref(name)].concat();
        let first = ["allOf", "anyOf"].iter().find_map(|list| entry[list].get(0)).unwrap_or(entry);
        let defined = first["$ref"].as_str().and_then(|own| schema.pointer(&own[1..]));
        let shape = defined.unwrap_or(first);
        let is_optional = entry["anyOf"].is_array() || entry["type"].is_array();
        let (kind, joined) = (kind_of(shape), path.join("_"));
        let name = match kind {
            Kind::Switch => format!("{joined}_enabled"),
            Kind::Text if outer.is_empty() => format!("{LIST}_{joined}"),
            _ => joined.clone(),
        };
        if kind == Kind::Switch {
            add_keys(schema, shape, &path, keys);
            if !is_optional || [LAND, HEIGHTMAP].contains(&&*joined) {
                continue;
            }
        }
        if !LEFT_OUT.contains(&&*joined) {
            keys.push(Key {
                name,
                path,
                kind,
                is_optional,
                default: toml::Value::try_from(&entry["default"]).ok(),
                description: entry["description"].as_str().unwrap_or_default().replace('\n', " "),
                range: OnceLock::new(),
                generators: OnceLock::new(),
            });
        }
    }
}

fn kind_of(shape: &Json) -> Kind {
    if let Some(choices) = shape["oneOf"].as_array() {
        return Kind::Choice(
            choices.iter().filter_map(|own| own["const"].as_str()).map(Into::into).collect(),
        );
    }
    let own = shape["type"].get(0).unwrap_or(&shape["type"]);
    match (own.as_str(), shape["items"]["type"].as_str(), shape["maxItems"].as_u64()) {
        (Some("object"), ..) if shape["properties"].is_object() => Kind::Switch,
        (Some("boolean"), ..) => Kind::Flag,
        (Some("integer"), ..) => Kind::Whole,
        (Some("number"), ..) => Kind::Number,
        (Some("string"), ..) if shape["pattern"].is_string() => Kind::Colour,
        (Some("string"), ..) => Kind::Word,
        (_, Some("number"), Some(2)) => Kind::Pair,
        (_, Some("integer"), Some(count @ (2 | 4))) => Kind::Wholes(count as usize),
        _ => Kind::Text,
    }
}
