//! Adds the files that recipes name to an exported game.
//!
//! Godot leaves out what is no resource, and of a picture it keeps only a texture of 8 bits.

use std::collections::HashSet;

use godot::classes::{
    ConfigFile, EditorExportPlugin, FileAccess, IEditorExportPlugin, PackedScene, ResourceLoader,
};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::recipe::TerraneRecipe;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct TerraneExportPlugin {
    base: Base<EditorExportPlugin>,
    /// The files that are in the game as they are.
    packed: HashSet<String>,
}

#[godot_api]
impl IEditorExportPlugin for TerraneExportPlugin {
    fn get_name(&self) -> GString {
        "Terrane".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        self.packed.clear();
    }

    fn export_file(&mut self, path: GString, _: GString, _: PackedStringArray) {
        if !is_imported(&path) && !self.packed.insert(path.to_string()) {
            self.base_mut().skip();
        }
        let mut recipes = Vec::new();
        match &*path.get_extension().to_lower().to_string() {
            "tscn" | "tres" if !FileAccess::get_file_as_string(&path).contains("TerraneRecipe") => {
            }
            "tscn" | "tres" | "scn" | "res" => {
                let resource = ResourceLoader::singleton().load(&path);
                resource.into_iter().for_each(|own| search(own, &mut recipes, &mut HashSet::new()));
            }
            // The export's filter has named it, and it may be anything.
            "toml" => recipes.extend(
                Some(TerraneRecipe::of_file(&path)).filter(|own| own.bind().files().is_ok()),
            ),
            _ => {}
        }
        for recipe in recipes {
            let recipe = recipe.bind();
            if let Err(error) = recipe.opener() {
                godot_error!("Terrane: a recipe in {path} will not open in the game: {error}");
            }
            recipe.files().into_iter().flatten().for_each(|file| self.add(file));
        }
    }

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl TerraneExportPlugin {
    fn add(&mut self, file: String) {
        if !FileAccess::file_exists(&file) || !self.packed.insert(file.clone()) {
            return;
        }
        if file.starts_with("res://") {
            self.base_mut().add_file(&file, &FileAccess::get_file_as_bytes(&file), false);
        } else {
            godot_warn!("Terrane: {file} is outside the project, so it is not exported");
        }
    }
}

/// Whether Godot exports something else in its place.
fn is_imported(path: &GString) -> bool {
    let (mut settings, name) = (ConfigFile::new_gd(), format!("{path}.import"));
    FileAccess::file_exists(&name)
        && settings.load(&name) == Error::OK
        && settings.get_value("remap", "importer").to_string() != "keep"
}

/// Finds the recipes in a resource. Those in other files are found when these are exported.
fn search(
    resource: Gd<Resource>,
    found: &mut Vec<Gd<TerraneRecipe>>,
    seen: &mut HashSet<InstanceId>,
) {
    if !seen.insert(resource.instance_id()) {
        return;
    }
    let mut values = match resource.try_cast::<TerraneRecipe>() {
        Ok(recipe) => return found.push(recipe),
        Err(other) => stored_values(other),
    };
    while let Some(value) = values.pop() {
        if let Ok(list) = value.try_to::<AnyArray>() {
            values.extend(list.iter_shared());
        } else if let Ok(entries) = value.try_to::<AnyDictionary>() {
            values.extend(entries.iter_shared().map(|(_, own)| own));
        } else if let Some(inner) =
            value.try_to::<Gd<Resource>>().ok().filter(|own| own.is_built_in())
        {
            search(inner, found, seen);
        }
    }
}

fn stored_values(resource: Gd<Resource>) -> Vec<Variant> {
    if let Some(state) =
        resource.clone().try_cast::<PackedScene>().ok().and_then(|own| own.get_state())
    {
        let of_node = |node| (0..state.get_node_property_count(node)).map(move |own| (node, own));
        let all = (0..state.get_node_count()).flat_map(of_node);
        return all.map(|(node, own)| state.get_node_property_value(node, own)).collect();
    }
    let stored = |property: VarDictionary| {
        let usage =
            PropertyUsageFlags::from_ord(property.get("usage")?.try_to::<i64>().ok()? as u64);
        let name = property.get("name")?.to_string();
        usage.is_set(PropertyUsageFlags::STORAGE).then(|| resource.get(&name))
    };
    resource.get_property_list().iter_shared().filter_map(stored).collect()
}
