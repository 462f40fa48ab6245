//! Recipes as assets, which reload when they or their pictures are saved.

use std::path::Path;
use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use terrane::recipe::Heightmap;
use terrane::{Files, Recipe};

/// A recipe with the files that it names. Load one from a `.toml` file, whose paths are relative to
/// it, or straight from a heightmap or a picture.
#[derive(Asset, TypePath, Clone, Debug)]
#[non_exhaustive]
pub struct WorldRecipe {
    /// The settings.
    pub recipe: Recipe,
    /// The contents of its files. With `None` they are those of the terrain's present world, or
    /// if that lacks any, they are read from disk.
    pub files: Option<Files>,
}

impl From<Recipe> for WorldRecipe {
    fn from(recipe: Recipe) -> Self {
        Self { recipe, files: None }
    }
}

/// It claims no extension, since `.toml` and `.png` have other uses. The asset's type picks it.
#[derive(TypePath)]
pub(crate) struct WorldRecipeLoader;

impl AssetLoader for WorldRecipeLoader {
    type Asset = WorldRecipe;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<WorldRecipe> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        if is_toml(context) {
            with_files(Recipe::from_bytes(&bytes)?, context).await
        } else {
            Ok(of_heightmap(bytes, context).await)
        }
    }
}

async fn of_heightmap(bytes: Vec<u8>, context: &mut LoadContext<'_>) -> WorldRecipe {
    let (mut recipe, mut heightmap, mut files) =
        (Recipe::default(), Heightmap::default(), Files::new());
    heightmap.file = context.path().path().into();
    files.insert(heightmap.file.clone(), bytes.into());
    (recipe.heightmap, recipe.spacing) = (Some(heightmap), 0.0);
    for path in recipe.heightmap.iter().flat_map(Heightmap::sidecars) {
        let name = Path::new(path.file_name().unwrap_or_default());
        if let Ok(bytes) = read_beside(context, name).await {
            files.insert(path, bytes);
        }
    }
    WorldRecipe { recipe, files: Some(files) }
}

async fn with_files(mut recipe: Recipe, context: &mut LoadContext<'_>) -> Result<WorldRecipe> {
    let mut files = Files::new();
    for path in recipe.without_art().paths_mut() {
        files.insert(path.clone(), read_beside(context, path).await?);
    }
    // Art and sidecars may be missing. The world reports such art, and opens without it.
    let mut optional = Vec::from_iter(recipe.paths_mut().map(|path| path.clone()));
    optional.extend(recipe.heightmap.iter().flat_map(Heightmap::sidecars));
    for path in optional {
        if !files.contains_key(&path)
            && let Ok(bytes) = read_beside(context, &path).await
        {
            files.insert(path, bytes);
        }
    }
    Ok(WorldRecipe { recipe, files: Some(files) })
}

/// Reading through the context is what makes a saved picture reload the recipe.
async fn read_beside(context: &mut LoadContext<'_>, path: &Path) -> Result<Arc<[u8]>> {
    let asset = context.path().resolve_embed_str(&path.to_string_lossy().replace('\\', "/"))?;
    Ok(context.read_asset_bytes(asset).await?.into())
}

pub(crate) fn is_toml(context: &LoadContext) -> bool {
    context.path().path().extension().is_some_and(|own| own.eq_ignore_ascii_case("toml"))
}

/// The assets that have loaded or reloaded since the last call.
pub(crate) fn loaded<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> Vec<AssetId<A>> {
    let id = |event: &AssetEvent<A>| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
        _ => None,
    };
    events.read().filter_map(id).collect()
}
