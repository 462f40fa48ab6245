//! From a name, a file or a recipe to a world.

use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::jobs::Runtime;
use crate::recipe::{Heightmap, Recipe, suggest};
use crate::world::World;

/// How to open a world. Each value that is set overrides the recipe's.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenSettings {
    /// See [`Recipe::seed`].
    pub seed: Option<u64>,
    /// See [`Recipe::spacing`].
    pub spacing: Option<f64>,
    /// See [`Heightmap::height_range`].
    pub height_range: Option<[f64; 2]>,
    /// The threads and SIMD level to work with. By default, [`Runtime::default`].
    pub runtime: Option<Runtime>,
}

impl World {
    /// Opens a preset by its name, a recipe (`.toml`) or a heightmap.
    pub fn open(name: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(name, &OpenSettings::default())
    }

    /// Like [`World::open`], with settings.
    pub fn open_with(name: impl AsRef<Path>, settings: &OpenSettings) -> Result<Self> {
        Self::from_recipe_with(find_recipe(name.as_ref())?, settings)
    }

    /// Makes the world of a recipe, reading the files that it names.
    pub fn from_recipe(recipe: Recipe) -> Result<Self> {
        Self::from_recipe_with(recipe, &OpenSettings::default())
    }

    /// Like [`World::from_recipe`], with settings.
    pub fn from_recipe_with(mut recipe: Recipe, settings: &OpenSettings) -> Result<Self> {
        recipe.seed = settings.seed.unwrap_or(recipe.seed);
        recipe.spacing = settings.spacing.unwrap_or(recipe.spacing);
        if let Some(range) = settings.height_range {
            let heightmap = recipe.heightmap.as_mut().ok_or_else(|| {
                Error::argument(
                    "a height range needs a heightmap, and this world has none; leave it out",
                )
            })?;
            heightmap.height_range = Some(range);
        }
        recipe.validate()?;
        let raster =
            recipe.heightmap.as_ref().map(|heightmap| read_raster(&heightmap.file)).transpose()?;
        Ok(Self::assemble(recipe, raster, settings.runtime.clone().unwrap_or_default()))
    }
}

fn find_recipe(path: &Path) -> Result<Recipe> {
    let name = path.to_string_lossy();
    if let Ok(text) = Recipe::preset_toml(&name) {
        return Recipe::from_toml(text);
    }
    if path.extension().is_none() && !path.exists() {
        let hint = suggest(&name, &Recipe::preset_names());
        return Err(Error::new(
            ErrorKind::Io,
            format!("`{name}` is neither a file nor a preset; {hint}"),
        ));
    }
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return Recipe::from_file(path);
    }
    Ok(Recipe {
        heightmap: Some(Heightmap { file: path.into(), ..Default::default() }),
        ..Default::default()
    })
}

#[cfg(feature = "formats")]
use crate::formats::read_heightmap as read_raster;

#[cfg(not(feature = "formats"))]
fn read_raster(path: &Path) -> Result<crate::field::Raster> {
    Err(Error::new(ErrorKind::Format, "reading pictures needs the `formats` feature").in_file(path))
}
