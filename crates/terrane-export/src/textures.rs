//! The recipe's own textures, copied beside an export.

use std::path::Path;

use serde_json::{Value, json};
use terrane_base::{Result, write_whole};
use terrane_recipe::{Source, TextureSet};
use terrane_world::world::World;

use crate::safe_name;

/// A material whose texture could be read.
struct Textured<'a> {
    name: &'a str,
    set: &'a TextureSet,
    /// Each picture's role, its name in the export, and where it is from.
    pictures: Vec<(&'static str, String, &'a Source)>,
}

fn textured(world: &World) -> impl Iterator<Item = Textured<'_>> {
    world.materials().iter().enumerate().filter_map(|(number, material)| {
        let name = material.name.as_str();
        world.field().rasters.art.textures.get(name)?;
        let mut rules = world.recipe().materials.iter().filter(|rule| rule.name == name);
        let set = rules.find_map(|rule| rule.texture.as_ref())?;
        let roles = [
            ("colour", Some(&set.colour)),
            ("normal", set.normal.as_ref()),
            ("roughness", set.roughness.as_ref()),
            ("height", set.height.as_ref()),
        ];
        let pictures = roles.into_iter().filter_map(|(role, path)| {
            let source =
                world.sources().iter().find(|own| Some(own.path()) == path.map(|own| &**own))?;
            let extension =
                safe_name(&source.path().extension().unwrap_or_default().to_string_lossy());
            Some((role, format!("texture_{number}_{}_{role}.{extension}", safe_name(name)), source))
        });
        Some(Textured { name, set, pictures: pictures.collect() })
    })
}

/// What `import.json` says of each.
pub(super) fn list(world: &World) -> Vec<Value> {
    let entry = |Textured { name, set, pictures }| {
        let mut entry = json!({ "material": name, "size": set.size });
        pictures.into_iter().for_each(|(role, file, _)| entry[role] = file.into());
        entry
    };
    textured(world).map(entry).collect()
}

pub(super) fn write(world: &World, folder: &Path) -> Result<()> {
    textured(world).flat_map(|own| own.pictures).try_for_each(|(_, file, source)| {
        let bytes = source.bytes()?;
        write_whole(&folder.join(file), |file| file.write_all(&bytes))
    })
}
