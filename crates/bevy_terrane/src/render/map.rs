//! Maps as images, drawn off the frame, and again when their ground is edited.

use bevy::asset::RenderAssetUsages;
use bevy::platform::time::Instant;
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

/// After a map is drawn for an edit, the next edits wait this many times as long as that took. So water that keeps flowing takes a
/// fifth of a thread, and not all of one.
const REST: u32 = 4;

#[derive(Component, Default)]
struct Drawing {
    /// What the latest task was started for; `None` if the map is out of date. Refused settings are
    /// kept as their error, since those with a NaN would never compare equal.
    started_for: Option<(terrane::Result<MapSettings>, AssetId<Image>)>,
    /// The revision that edits have been looked at up to, and whether the map lacks one of them.
    cursor: u64,
    is_edited: bool,
    rests_until: Option<Instant>,
    /// It gives the end of its rest too.
    task: Option<Task<(terrane::Result<Map>, Instant)>>,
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
        if let Some((map, rests_until)) = drawing.task.as_mut().and_then(check_ready) {
            (drawing.task, drawing.rests_until) = (None, Some(rests_until));
            let shown = map.map_err(|error| error.to_string()).and_then(|map| {
                let message = MapDrawn { map: entity, area: map.area };
                images.insert(image, image_of(map)).map_err(|error| error.to_string())?;
                Ok(drawn.write(message))
            });
            failures.write_batch(shown.err().map(TerrainFailed::logged));
        }
        let Some(world) = terrain.as_ref().and_then(|terrain| terrain.world()) else { continue };
        let (settings, wanted) =
            (*settings, Some((settings.size().map(|_| *settings), image.id())));
        let is_same_map = drawing.started_for == wanted;
        if is_same_map && settings.size().is_ok() {
            let area = settings.source_area(world);
            drawing.is_edited |= world.poll_surface(&mut drawing.cursor, &area);
        }
        let is_due = drawing.is_edited && drawing.rests_until < Some(Instant::now());
        // One task at a time, so that a map still shows under constant change.
        if drawing.task.is_some() || is_same_map && !is_due {
            continue;
        }
        let (world, cursor) = (world.clone(), world.edits().revision());
        let rest = if is_same_map { REST } else { 0 };
        let task = Some(AsyncComputeTaskPool::get().spawn(async move {
            let began = Instant::now();
            (Map::draw(&world, settings), Instant::now() + rest * began.elapsed())
        }));
        *drawing = Drawing { started_for: wanted, cursor, task, ..default() };
    }
}

fn image_of(Map { size: [width, height], rgba, .. }: Map) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    Image::new(size, TextureDimension::D2, rgba, format, RenderAssetUsages::default())
}
