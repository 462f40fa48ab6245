//! Makes the tick boxes of a recipe's optional keys work within a terrain's inspector.
//!
//! Godot sets and clears such a property only in the outermost inspector.

use godot::classes::{EditorInspector, EditorInterface, EditorProperty};
use godot::prelude::*;

use crate::recipe::TerraneRecipe;

pub fn needs_help(row: &Gd<EditorProperty>) -> bool {
    let is_of_recipe =
        row.get_edited_object().is_some_and(|own| own.try_cast::<TerraneRecipe>().is_ok());
    let mut ancestors = std::iter::successors(row.get_parent(), |own| own.get_parent());
    let mut inspector = || ancestors.find_map(|own| own.try_cast::<EditorInspector>().ok());
    is_of_recipe
        && row.is_checkable()
        && inspector() != EditorInterface::singleton().get_inspector()
}

pub fn tick(mut row: Gd<EditorProperty>, property: &StringName, is_ticked: bool) {
    let value = if is_ticked { TerraneRecipe::zero_of(property) } else { Variant::nil() };
    row.emit_changed(property, &value);
}
