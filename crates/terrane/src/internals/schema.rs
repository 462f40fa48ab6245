//! JSON Schemas of recipes, for editors to complete and check them with.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use terrane_recipe::parse::{Dialect, preset_names};

/// Of a 3D recipe.
pub fn recipe_schema() -> Value {
    schema::<terrane_recipe::Recipe>("Terrane recipe")
}

/// Of a side-view recipe.
pub fn side_recipe_schema() -> Value {
    schema::<terrane_side::Recipe>("Terrane side-view recipe")
}

/// Draft 7 is the newest that TOML editors know.
fn schema<R: Dialect + JsonSchema>(title: &str) -> Value {
    let mut schema =
        SchemaSettings::draft07().into_generator().into_root_schema_for::<R>().to_value();
    schema["title"] = title.into();
    schema["properties"]["preset"] = json!({ "description": "Supplies the keys that are left out.", "enum": preset_names::<R>() });
    drop_nulls(&mut schema);
    schema
}

/// TOML has no null, so an editor must not offer one as a default.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            entries.retain(|_, entry| !entry.is_null());
            entries.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
