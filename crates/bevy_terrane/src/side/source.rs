//! Side-view maps as assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, RenderAssetUsages};
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;
use terrane::side::{Recipe, Settings, Sprite, Terrain};

use super::terrain::SideTerrain;
use crate::assets::{is_toml, loaded};
use crate::schedule::TerraneSystems;
use crate::terrain::report_load_errors;

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<SideMap>().register_asset_loader(SideMapLoader).add_systems(
        PostUpdate,
        (follow_asset, report_load_errors::<SideMap>).in_set(TerraneSystems::Edit),
    );
}

/// An untouched map. Load one from a side-view recipe (`.toml`), or from a sprite in a format that
/// Bevy has the feature for.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct SideMap(pub Terrain);

/// Gives its entity a [`SideTerrain`] once the asset has loaded, and a fresh one whenever the file
/// is saved.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct SideSource(pub Handle<SideMap>);

#[derive(TypePath)]
struct SideMapLoader;

impl AssetLoader for SideMapLoader {
    type Asset = SideMap;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<SideMap> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        if is_toml(context) {
            return Ok(SideMap(Terrain::from_recipe(&Recipe::from_bytes(&bytes)?)?));
        }
        let extension = context.path().path().extension().unwrap_or_default().to_string_lossy();
        let image = Image::from_buffer(
            &bytes,
            ImageType::Extension(&extension),
            CompressedImageFormats::NONE,
            true,
            ImageSampler::Default,
            RenderAssetUsages::MAIN_WORLD,
        )?;
        let (size, picture) = (image.size().to_array(), image.try_into_dynamic()?.into_rgba8());
        let sprite = Sprite::new(size, picture.as_raw().as_chunks().0.to_vec())?;
        Ok(SideMap(Terrain::from_sprite(&sprite, Settings::default())?))
    }
}

fn follow_asset(
    sources: Query<(Entity, Ref<SideSource>)>,
    maps: Res<Assets<SideMap>>,
    mut events: MessageReader<AssetEvent<SideMap>>,
    mut commands: Commands,
) {
    let loaded = loaded(&mut events);
    for (entity, source) in &sources {
        let id = source.0.id();
        let is_new = source.is_changed() || loaded.contains(&id);
        if let Some(SideMap(map)) = maps.get(id).filter(|_| is_new) {
            commands.entity(entity).insert(SideTerrain(map.clone()));
        }
    }
}
