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
        let (own, mut bytes, mut files) = (context.path().clone(), Vec::new(), Files::new());
        reader.read_to_end(&mut bytes).await?;
        if !is_toml(context) {
            let (mut recipe, mut heightmap) = (Recipe::default(), Heightmap::default());
            heightmap.file = own.path().into();
            (recipe.heightmap, recipe.spacing) = (Some(heightmap), 0.0);
            files.insert(own.path().into(), bytes.into());
            for path in recipe.heightmap.iter().flat_map(Heightmap::sidecars) {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                files.extend(
                    read_beside(context, name.as_ref()).await.ok().map(|bytes| (path, bytes)),
                );
            }
            return Ok(WorldRecipe { recipe, files: Some(files) });
        }
        let mut recipe = Recipe::from_bytes(&bytes)?;
        for path in recipe.without_art().paths_mut() {
            files.insert(path.clone(), read_beside(context, path).await?);
        }
        // The world reports art that is missing, and opens without it.
        for path in recipe.paths_mut() {
            if !files.contains_key(path) {
                files.extend(
                    read_beside(context, path).await.ok().map(|bytes| (path.clone(), bytes)),
                );
            }
        }
        for path in recipe.heightmap.iter().flat_map(Heightmap::sidecars) {
            files.extend(read_beside(context, &path).await.ok().map(|bytes| (path, bytes)));
        }
        Ok(WorldRecipe { recipe, files: Some(files) })
    }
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
