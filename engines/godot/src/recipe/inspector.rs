//! How the inspector shows a recipe's properties.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use terrane::Recipe;

use super::TerraneRecipe;
use super::compose::{NO_PRESET, countries, is_in_use, is_toml};
use super::keys::{Key, Kind};

/// A range that is wider than this has too coarse a slider.
const WIDEST_SLIDER: f64 = 5000.0;
const FILES: &str = "*.toml,*.png,*.jpg,*.jpeg,*.webp,*.tga,*.bmp,*.exr,*.tif,*.tiff,*.hgt,*.asc,\
                     *.bil,*.flt,*.xyz,*.raw,*.r16,*.r32,*.zip,*.gz";

impl TerraneRecipe {
    pub(super) fn describe(&self, property: &mut PropertyInfo) {
        let (name, file) = (property.property_name.to_string(), self.path());
        let choices = |names: Vec<&str>| hint(PropertyHint::ENUM, &names.join(","));
        let is_shown;
        (property.hint_info, is_shown) = match &*name {
            "preset" => (choices(Recipe::preset_names()), file.is_empty()),
            "file" => (hint(PropertyHint::FILE_PATH, FILES), true),
            "like" if file.is_empty() || is_toml(&file) => (PropertyHintInfo::none(), false),
            "like" => (choices([NO_PRESET].into_iter().chain(countries()).collect()), true),
            _ => {
                return Key::named(&name)
                    .into_iter()
                    .for_each(|key| self.describe_key(key, property));
            }
        };
        property.usage =
            if is_shown { PropertyUsageFlags::DEFAULT } else { PropertyUsageFlags::STORAGE };
    }

    fn describe_key(&self, key: &Key, property: &mut PropertyInfo) {
        let baseline = self.baseline();
        if !(*baseline).as_ref().is_ok_and(|own| is_in_use(key, own, &self.values)) {
            property.usage = PropertyUsageFlags::NONE;
            return;
        }
        let value = self.value_of(key);
        (property.variant_type, property.usage) = (key.variant_type(), PropertyUsageFlags::EDITOR);
        if key.is_nullable() {
            property.usage |= PropertyUsageFlags::CHECKABLE;
            if !value.is_nil() {
                property.usage |= PropertyUsageFlags::CHECKED;
            }
        }
        property.hint_info = match (&key.kind, key.range()) {
            (Kind::Switch, _) => hint(PropertyHint::GROUP_ENABLE, ""),
            (Kind::Choice(words), _) => hint(PropertyHint::ENUM, &words.join(",")),
            (Kind::Colour, _) => hint(PropertyHint::COLOR_NO_ALPHA, ""),
            (Kind::Text, _) => hint(PropertyHint::MULTILINE_TEXT, "monospace,no_wrap"),
            (_, Some(range)) => hint(PropertyHint::RANGE, &slider(key, range, &value)),
            _ => PropertyHintInfo::none(),
        };
    }
}

fn hint(hint: PropertyHint, text: &str) -> PropertyHintInfo {
    PropertyHintInfo { hint, hint_string: text.into() }
}

fn slider(key: &Key, [least, greatest]: [f64; 2], value: &Variant) -> String {
    let step = if key.kind == Kind::Whole { 1.0 } else { 0.001 };
    let mut text = format!("{least},{greatest},{step}");
    if greatest - least > WIDEST_SLIDER {
        text += if least > 0.0 { ",exp" } else { ",hide_control" };
    }
    // Some ranges depend on other keys, and a heightmap allows a spacing of 0.
    let is_outside = value.try_to::<f64>().is_ok_and(|own| !(least..=greatest).contains(&own));
    if is_outside || key.is_optional && greatest > 1.0 {
        text += ",or_less,or_greater";
    }
    text
}
