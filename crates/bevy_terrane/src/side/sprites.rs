//! A sprite for each tile, fragment and flying grain. Only those that changed are uploaded.

use std::collections::VecDeque;
use std::time::Instant;

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use rustc_hash::{FxHashMap, FxHashSet};
use terrane::side::{Change, Cursor, Layer, TileId};

use super::parts::{self, SideFragment};
use super::terrain::{SideSettings, SideTerrain};
use crate::schedule::TerraneSystems;

/// Any more grains in flight are not drawn.
const MAX_GRAINS: usize = 16_384;

pub(super) fn plugin(app: &mut App) {
    let systems = ((queue_tiles, draw_tiles).chain(), draw_fragments, draw_grains)
        .run_if(resource_exists::<Assets<Image>>)
        .after(parts::follow)
        .in_set(TerraneSystems::Stream);
    app.register_required_components::<SideTerrain, Sprites>().add_systems(PostUpdate, systems);
}

/// The sprite of one tile of a map. A tile that holds nothing has none.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SideTile {
    /// Which.
    pub tile: TileId,
}

#[derive(Component, Default)]
struct Sprites {
    cursor: Cursor,
    tiles: FxHashMap<TileId, (Entity, Handle<Image>)>,
    /// Tiles that wait to be drawn, oldest first, and the same as a set.
    queue: VecDeque<TileId>,
    queued: FxHashSet<TileId>,
    grains: Vec<Entity>,
}

/// The sprite of a fragment, whose child it is.
#[derive(Component)]
struct FragmentSprite(Entity);

fn image([width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Image {
    let mut image = Image::new(
        Extent3d { width, height, depth_or_array_layers: 1 },
        TextureDimension::D2,
        pixels.as_flattened().to_vec(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    image.sampler = ImageSampler::nearest();
    image
}

fn queue_tiles(mut terrains: Query<(&SideTerrain, &mut Sprites), Changed<SideTerrain>>) {
    for (map, sprites) in &mut terrains {
        let Sprites { cursor, tiles, queue, queued, .. } = sprites.into_inner();
        let mut add = |tile: TileId| queue.extend(queued.insert(tile).then_some(tile));
        for change in map.changes(cursor) {
            match change {
                // The old sprites stay until their turn, so the map never blanks.
                Change::Reset => tiles.keys().copied().for_each(&mut add),
                Change::Tile { tile, pixels: true, .. } => add(tile),
                _ => {}
            }
        }
    }
}

fn draw_tiles(
    mut terrains: Query<(Entity, &SideTerrain, &SideSettings, &mut Sprites)>,
    mut drawn: Query<(&mut Sprite, &mut Transform)>,
    mut images: ResMut<Assets<Image>>,
    mut pixels: Local<Vec<[u8; 4]>>,
    mut commands: Commands,
) -> Result {
    for (terrain, map, settings, sprites) in &mut terrains {
        let (Sprites { tiles, queue, queued, .. }, started) =
            (sprites.into_inner(), Instant::now());
        while let Some(tile) = queue.pop_front() {
            queued.remove(&tile);
            let region = map.tile_region(tile);
            pixels.clear();
            // A tile of the map before may lie outside this one.
            if !region.size.contains(&0) {
                map.draw(region, Layer::All, &mut pixels)?;
            }
            if pixels.iter().any(|pixel| pixel[3] > 0) {
                let (entity, handle) = tiles.entry(tile).or_insert_with(|| {
                    (commands.spawn(ChildOf(terrain)).id(), images.reserve_handle())
                });
                images.insert(&*handle, image(region.size, &pixels))?;
                let [low, high] =
                    map.world_bounds(region).map(|at| vec2(at[0] as f32, at[1] as f32));
                let (image, custom_size) = (handle.clone(), Some(high - low));
                let place = Transform::from_translation(low.midpoint(high).extend(0.0));
                if let Ok((mut sprite, mut transform)) = drawn.get_mut(*entity) {
                    // The map before may have had another size or scale.
                    sprite.custom_size = custom_size;
                    transform.translation = place.translation.with_z(transform.translation.z);
                } else {
                    let sprite = Sprite { image, custom_size, ..default() };
                    commands.entity(*entity).try_insert((SideTile { tile }, sprite, place));
                }
            } else if let Some((entity, _)) = tiles.remove(&tile) {
                commands.entity(entity).try_despawn();
            }
            if started.elapsed() >= settings.budget {
                break;
            }
        }
    }
    Ok(())
}

fn draw_fragments(
    fragments: Query<(Entity, &SideFragment, &ChildOf), Changed<SideFragment>>,
    (terrains, drawn): (Query<&SideTerrain>, Query<&FragmentSprite>),
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) -> Result {
    let (mut pixels, mut mesh) = (Vec::new(), terrane::side::Mesh::default());
    for (entity, own, parent) in &fragments {
        let Ok(map) = terrains.get(parent.parent()) else { continue };
        let Ok(fragment) = map.fragment(own.id) else { continue };
        let texture = fragment.draw(&mut pixels);
        fragment.mesh(&mut mesh);
        let (Some(&vertex), Some(&[u, v])) = (mesh.positions.first(), mesh.uvs.first()) else {
            continue;
        };
        // Any one vertex says where the texture lies.
        let size = UVec2::from(texture).as_vec2() / map.settings().pixels_per_unit as f32;
        let centre = Vec2::from(vertex) + vec2(0.5 - u, v - 0.5) * size;
        let image = images.add(image(texture, &pixels));
        let sprite = (
            Sprite { image, custom_size: Some(size), ..default() },
            Transform::from_translation(centre.extend(0.0)),
        );
        if let Ok(&FragmentSprite(child)) = drawn.get(entity) {
            commands.entity(child).try_insert(sprite);
        } else {
            let child = commands.spawn((sprite, ChildOf(entity))).id();
            commands.entity(entity).insert(FragmentSprite(child));
        }
    }
    Ok(())
}

fn draw_grains(
    mut terrains: Query<(Entity, &SideTerrain, &mut Sprites), Changed<SideTerrain>>,
    mut drawn: Query<(&mut Sprite, &mut Transform)>,
    mut commands: Commands,
) {
    for (terrain, map, mut sprites) in &mut terrains {
        let count = map.grains().len().min(MAX_GRAINS).min(sprites.grains.len());
        sprites.grains.drain(count..).rev().for_each(|spent| commands.entity(spent).try_despawn());
        let size = Vec2::splat(map.settings().pixels_per_unit.recip() as f32);
        for (at, ([x, y], pixel)) in map.grains().take(MAX_GRAINS).enumerate() {
            let colour = Color::from(Srgba::from_u8_array(pixel.colour));
            let place = Transform::from_xyz(x as f32, y as f32, 0.2);
            if at >= count {
                let grain = (Sprite::from_color(colour, size), place, ChildOf(terrain));
                sprites.grains.push(commands.spawn(grain).id());
            } else if let Ok((mut sprite, mut transform)) = drawn.get_mut(sprites.grains[at]) {
                (sprite.color, *transform) = (colour, place);
            }
        }
    }
}
