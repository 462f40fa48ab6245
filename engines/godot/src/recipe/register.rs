//! Gives `TerraneRecipe` a property for each key, with its help. The `godot` crate can do so only for fields.

#![expect(unsafe_code, reason = "Godot's registration calls are a foreign interface")]

use godot::init::InitStage;
use godot::prelude::*;
use godot::register::info::{PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use godot::register::private::register_group;
use godot::sys;

use super::TerraneRecipe;
use super::keys::{KEYS, Key, Kind, LIST};
use crate::engine::is_editor;

// GDScript takes a property's type from its getter.
#[godot_api(secondary)]
impl TerraneRecipe {
    #[func]
    fn _get_key(&self, index: i64) -> Variant {
        KEYS.get(index as usize).map(|key| self.value_of(key)).unwrap_or_default()
    }

    #[func]
    fn _get_bool(&self, index: i64) -> bool {
        self._get_key(index).try_to_relaxed().unwrap_or_default()
    }

    #[func]
    fn _get_int(&self, index: i64) -> i64 {
        self._get_key(index).try_to_relaxed().unwrap_or_default()
    }

    #[func]
    fn _get_float(&self, index: i64) -> f64 {
        self._get_key(index).try_to_relaxed().unwrap_or_default()
    }

    #[func]
    fn _get_string(&self, index: i64) -> GString {
        self._get_key(index).try_to_relaxed().unwrap_or_default()
    }

    #[func]
    fn _get_color(&self, index: i64) -> Color {
        self._get_key(index).try_to_relaxed().unwrap_or_default()
    }

    #[func]
    fn _get_vector2(&self, index: i64) -> Vector2 {
        self._get_key(index).try_to_relaxed().unwrap_or_default()
    }
}

/// Call it at each stage of the extension's start.
pub fn register(stage: InitStage) {
    match stage {
        InitStage::Scene => add_properties(),
        InitStage::Editor if is_editor() => add_help(),
        _ => {}
    }
}

fn add_properties() {
    let class = TerraneRecipe::class_id().to_string_name();
    let setter = StringName::from("_set_key");
    let mut group = None;
    for (index, key) in (0..).zip(KEYS.iter()) {
        if let Some(prefix) = key.group().filter(|_| key.group() != group) {
            let title = GString::from(if prefix == LIST { "lists" } else { prefix }).capitalize();
            register_group::<TerraneRecipe>(&title.to_string(), &format!("{prefix}_"));
            group = key.group();
        }
        // None is stored by itself, since Godot would leave out any that matched the default preset.
        let (variant_type, usage) = match key.is_nullable() {
            true => {
                (VariantType::NIL, PropertyUsageFlags::EDITOR | PropertyUsageFlags::NIL_IS_VARIANT)
            }
            false => (key.variant_type(), PropertyUsageFlags::EDITOR),
        };
        let getter = StringName::from(match variant_type {
            VariantType::BOOL => "_get_bool",
            VariantType::INT => "_get_int",
            VariantType::FLOAT => "_get_float",
            VariantType::STRING => "_get_string",
            VariantType::COLOR => "_get_color",
            VariantType::VECTOR2 => "_get_vector2",
            _ => "_get_key",
        });
        let info = PropertyInfo {
            variant_type,
            class_name: StringName::default(),
            property_name: StringName::from(&key.name),
            hint_info: PropertyHintInfo::none(),
            usage,
        };
        // SAFETY: this is the main thread, the class is registered, and Godot copies what is pointed to.
        unsafe {
            sys::interface_fn!(classdb_register_extension_class_property_indexed)(
                sys::get_library(),
                class.string_sys(),
                &info.property_sys(),
                setter.string_sys(),
                getter.string_sys(),
                index,
            );
        }
    }
}

/// Loads the class's help again, with more members.
fn add_help() {
    let start = format!("<class name=\"{}\"", TerraneRecipe::class_id());
    let Some(xml) = godot::docs::__gather_xml_docs().find(|own| own.contains(&start)) else {
        return;
    };
    let members = String::from_iter(KEYS.iter().map(member));
    let xml = xml.replace("</members>", &(members + "</members>"));
    // SAFETY: this is the main thread, the editor is starting, and the text is UTF-8 of that length.
    unsafe {
        sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(
            xml.as_ptr().cast(),
            xml.len() as i64,
        );
    }
}

fn member(key: &Key) -> String {
    let mut text = key.description.clone();
    if let Some([least, greatest]) = key.range().filter(|_| !text.contains(" to 1")) {
        text += &format!(" Its range is {least} to {greatest}.");
    }
    if key.kind == Kind::Text {
        text += &format!(" This is the TOML of `{}`, as in a recipe file.", key.path.join("."));
    } else if key.is_nullable() {
        text += " It is `null` while it is left out.";
    }
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;");
    let parts = escaped.split('`').zip([false, true].into_iter().cycle());
    let text = String::from_iter(parts.map(|(part, is_code)| match is_code {
        true => format!("[code]{part}[/code]"),
        false => part.replace('[', "[lb]"),
    }));
    let kind = match key.is_nullable() {
        true => "Variant".into(),
        false => godot::global::type_string(key.variant_type().ord().into()),
    };
    format!("<member name=\"{}\" type=\"{kind}\">{text}</member>", key.name)
}
