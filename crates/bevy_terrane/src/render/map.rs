//! Maps as images, drawn off the frame, and again when their ground is edited.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use terrane::Area;
use terrane::map::{Map, MapSettings};

use crate::schedule::TerraneSystems;
use crate::terrain::{Terrain, TerrainFailed, TerrainOpened};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<MapDrawn>().add_systems(
        PostUpdate,
        draw_maps.run_if(resource_exists::<Assets<Image>>).in_set(TerraneSystems::Dress),
    );
}

/// Keeps an image filled with a map of the [`Terrain`]. Put it on any entity.
///
/// The map is drawn off the frame: at first, and again when this changes, when another world opens,
/// and after an edit that it could show. The image keeps the last map meanwhile.
#[derive(Component, Clone, Debug)]
#[require(Drawing)]
#[non_exhaustive]
pub struct TerrainMap {
    /// Its area is in the world's coordinates.
    pub settings: MapSettings,
    /// What it is drawn into. It need not exist yet, and takes the map's size.
    pub image: Handle<Image>,
}

impl TerrainMap {
    /// `image` may come from `Assets::reserve_handle`.
    pub fn new(settings: MapSettings, image: Handle<Image>) -> Self {
        Self { settings, image }
    }
}

/// The image of a [`TerrainMap`] has been filled.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapDrawn {
    /// The entity with the [`TerrainMap`].
    pub map: Entity,
    /// What the image now shows, which lags behind settings that keep changing.
    pub area: Area,
}

/// Hashes that were taken before a map was drawn.
#[derive(Clone, Copy)]
struct Hashes {
    world: u64,
    /// Of the edits in the map's source area. `None` if the area is refused.
    edits: Option<u64>,
}

#[derive(Component, Default)]
struct Drawing {
    /// What the latest task was started for; `None` if the map is out of date. Refused settings are
    /// kept as their error, since those with a NaN would never compare equal.
    started_for: Option<(terrane::Result<MapSettings>, AssetId<Image>)>,
    hashes: Option<Hashes>,
    /// It gives no map if the edits were all elsewhere.
    task: Option<Task<(Hashes, Option<terrane::Result<Map>>)>>,
}

fn draw_maps(
    terrain: Option<Single<&Terrain>>,
    mut maps: Query<(Entity, &TerrainMap, &mut Drawing)>,
    mut images: ResMut<Assets<Image>>,
    mut opened: MessageReader<TerrainOpened>,
    (mut drawn, mut failures): (MessageWriter<MapDrawn>, MessageWriter<TerrainFailed>),
) {
    let is_new_world = opened.read().count() > 0;
    for (entity, TerrainMap { settings, image }, mut drawing) in &mut maps {
        drawing.started_for.take_if(|_| is_new_world);
        if let Some((hashes, outcome)) = drawing.task.as_mut().and_then(check_ready) {
            (drawing.task, drawing.hashes) = (None, Some(hashes));
            let shown = outcome.map(|map| {
                let map = map.map_err(|error| error.to_string())?;
                let message = MapDrawn { map: entity, area: map.area };
                images.insert(image, image_of(map)).map_err(|error| error.to_string())?;
                drawn.write(message);
                Ok::<_, String>(())
            });
            failures.write_batch(shown.and_then(Result::err).map(TerrainFailed::logged));
        }
        // One task at a time, so that a map still shows under constant change.
        let world = terrain.as_ref().and_then(|terrain| terrain.world());
        let Some(world) = world.filter(|_| drawing.task.is_none()) else { continue };
        let (settings, wanted) =
            (*settings, Some((settings.size().map(|_| *settings), image.id())));
        let last = drawing.hashes.filter(|_| drawing.started_for == wanted);
        // A world's first hash may read its files, so the first is always taken in the task.
        if last.is_some_and(|last| last.world == world.hash()) {
            continue;
        }
        let world = world.clone();
        drawing.started_for = wanted;
        drawing.task = Some(AsyncComputeTaskPool::get().spawn(async move {
            let whole = world.hash();
            let edits = world.region_hash(settings.source_area(&world)).ok();
            let is_stale = last.is_none_or(|last| last.edits != edits);
            (Hashes { world: whole, edits }, is_stale.then(|| Map::draw(&world, settings)))
        }));
    }
}

fn image_of(Map { size: [width, height], rgba, .. }: Map) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    Image::new(size, TextureDimension::D2, rgba, format, RenderAssetUsages::default())
}
