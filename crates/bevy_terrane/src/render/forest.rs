//! Trees beyond their meshes: one mesh of impostors for each tile.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, MeshTag, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use bevy::tasks::Task;
use rustc_hash::FxHashMap;
use terrane_look::live::{FOREST_LEVELS, Forest, ForestTile, Tree};

use super::layouts::{POSE, TURN};
use super::material::{Impostor, Paint};
use super::models::PropMeshes;
use super::stage::{Stage, collect, spawn};
use super::uniform::Scene;
use crate::origin::{TerrainOrigin, WorldPosition};
use crate::terrain::Terrain;

/// In a scale of 1.
const SCALE_STEPS: f32 = 1024.0;

/// Past this many, which take 108 bytes each, the farthest tiles are left out.
const MAX_TREES: usize = 1_000_000;
const IN_FLIGHT: usize = 12;
/// In metres. Tiles are chosen again when an eye has moved this far, and are loaded twice as far ahead.
const REPLAN: f64 = 64.0;
/// A level starts to hand over to the next at this share of its reach. `impostor.wgsl` has the same.
const HANDOVER: f64 = 0.72;

struct Tile {
    /// With how many trees it has.
    entity: Option<(Entity, usize)>,
    task: Option<Task<Option<(Mesh, Aabb)>>>,
    /// Whether what it has, or is making, has every edit.
    is_current: bool,
}

#[derive(Default)]
pub(super) struct Woods {
    forest: Option<Arc<Forest>>,
    tiles: FxHashMap<ForestTile, Tile>,
    /// Nearest first.
    order: Vec<ForestTile>,
    planned_for: Vec<[f64; 3]>,
    /// Of the kinds that the tiles name.
    numbering: u64,
}

/// `reach` is how far a tree of scale 1 reaches from its foot, in metres.
fn mesh(trees: &[Tree], reach: f32) -> Option<(Mesh, Aabb)> {
    let largest = trees.iter().flat_map(|tree| tree.scale).reduce(f32::max)?;
    let mut bounds = Aabb::enclosing(trees.iter().map(|tree| Vec3::from(tree.foot)))?;
    bounds.half_extents += largest * reach;
    let corners = || trees.iter().flat_map(|tree| (0..4).map(move |corner| (tree, corner)));
    let poses = corners().map(|(tree, corner)| {
        let [across, up] = tree.scale.map(|own| (own * SCALE_STEPS) as u16);
        [across, up, tree.kind as u16 + 1, 4 * u16::from(tree.impostor) + corner]
    });
    let turns = corners().map(|(tree, _)| {
        [tree.heading[0], tree.heading[1], tree.lean[0], tree.lean[1]]
            .map(|own| (own * 127.0).round() as i8)
    });
    let indices =
        (0..trees.len() as u16).flat_map(|tree| [0, 1, 2, 2, 1, 3].map(|corner| 4 * tree + corner));
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter(corners().map(|(tree, _)| tree.foot)),
        )
        .with_inserted_attribute(POSE, VertexAttributeValues::Uint16x4(poses.collect()))
        .with_inserted_attribute(TURN, VertexAttributeValues::Snorm8x4(turns.collect()))
        .with_inserted_indices(Indices::U16(indices.collect()));
    Some((mesh, bounds))
}

impl Woods {
    /// Chooses the tiles, and gives the entities of those that are no longer wanted.
    fn plan(&mut self, stage: &Stage, range: f64) -> Vec<Entity> {
        let (mut old, first) = (std::mem::take(&mut self.tiles), stage.quality.limits().true_trees);
        for (forest, &[x, _, z]) in
            self.forest.iter().flat_map(|forest| stage.eyes.iter().map(move |eye| (forest, eye)))
        {
            for level in 0..FOREST_LEVELS {
                let far = first * f64::from(1 << level);
                let near = if level == 0 { 0.0 } else { HANDOVER * far / 2.0 };
                let ring = [(near - 2.0 * REPLAN).max(0.0), far.min(range) + 2.0 * REPLAN];
                for key in forest.tiles(level, [x, z], ring).into_iter().filter(|_| near < range) {
                    let new = || {
                        old.remove(&key).unwrap_or(Tile {
                            entity: None,
                            task: None,
                            is_current: false,
                        })
                    };
                    self.tiles.entry(key).or_insert_with(new);
                }
            }
        }
        self.order = self.tiles.keys().copied().collect();
        self.order.sort_by_cached_key(|key| {
            (key.level, stage.distance_to(&key.area()) as u64, key.place)
        });
        self.planned_for.clone_from(&stage.eyes);
        old.into_values().filter_map(|tile| Some(tile.entity?.0)).collect()
    }
}

pub(super) fn update(
    (mut stage, mut scene, mut meshes): (ResMut<Stage>, ResMut<Scene>, ResMut<Assets<Mesh>>),
    (origin, paint, models): (Res<TerrainOrigin>, Res<Paint<Impostor>>, Res<PropMeshes>),
    terrain: Option<Single<&mut Terrain>>,
    mut own: Local<Woods>,
    mut commands: Commands,
) {
    let own = &mut *own;
    let has_new_kinds = std::mem::replace(&mut own.numbering, models.numbering) != models.numbering;
    if stage.is_new || has_new_kinds {
        let shown = stage.shown.as_ref().filter(|shown| shown.has_props);
        own.forest =
            shown.map(|shown| Arc::new(Forest::new(&shown.world, &models.art, shown.limits)));
        // A tile stays until its successor is there, unless its layers now mean other trees.
        for tile in own.tiles.values_mut() {
            (tile.task, tile.is_current) = (None, false);
            tile.entity
                .take_if(|_| has_new_kinds)
                .into_iter()
                .for_each(|(old, _)| commands.entity(old).try_despawn());
        }
    }
    let has_moved = own.planned_for.len() != stage.eyes.len()
        || own
            .planned_for
            .iter()
            .zip(&stage.eyes)
            .any(|(then, now)| (then[0] - now[0]).hypot(then[2] - now[2]) > REPLAN);
    let range = stage.shown.as_ref().map_or(0.0, |shown| shown.range);
    if stage.is_new || has_new_kinds || has_moved || !stage.edits.is_empty() && own.tiles.is_empty()
    {
        own.plan(&stage, range).into_iter().for_each(|old| commands.entity(old).try_despawn());
    }
    (scene.forest[0], scene.forest[1]) = (stage.quality.limits().true_trees as f32, range as f32);
    let (Some(shown), Some(forest), Some(mut terrain)) = (&stage.shown, &own.forest, terrain)
    else {
        return;
    };

    let reach = models
        .art
        .iter()
        .filter(|own| own.first_impostor.is_some())
        .map(|own| 1.5 * own.height.max(own.radius))
        .fold(0.0, f32::max);
    let (mut busy, mut trees, mut is_refining) =
        (own.tiles.values().filter(|tile| tile.task.is_some()).count(), 0, false);
    for &key in &own.order {
        let Some(tile) = own.tiles.get_mut(&key) else { continue };
        // Stand-ins are no props, so only the ground under them counts.
        let (area, step) =
            (key.area(), if key.level == 0 { 0.0 } else { ForestTile::side(key.level) / 64.0 });
        tile.is_current &= !stage.edits.iter().any(|edit| edit.shows_in(&area, step));
        if let Some(made) = collect(&mut tile.task) {
            tile.entity.take().into_iter().for_each(|(old, _)| commands.entity(old).try_despawn());
            tile.entity = made.map(|(mesh, bounds)| {
                let (corner, count) = ([area.min[0], 0.0, area.min[1]], mesh.count_vertices() / 4);
                let place = (
                    WorldPosition(corner),
                    Transform::from_translation(origin.to_local(corner)),
                    ChildOf(shown.terrain),
                );
                let look = (
                    Mesh3d(meshes.add(mesh)),
                    paint.get(true),
                    MeshTag(key.level.into()),
                    bounds,
                    NoAutoAabb,
                );
                (
                    commands.spawn((place, look)).insert_if(NotShadowCaster, || key.level > 0).id(),
                    count,
                )
            });
        }
        let is_wanted = !tile.is_current && (trees < MAX_TREES || tile.entity.is_some());
        trees += tile.entity.map_or(0, |(_, count)| count);
        is_refining |= is_wanted || tile.task.is_some();
        if is_wanted && tile.task.is_none() && busy < IN_FLIGHT && stage.has_ground {
            let forest = Arc::clone(forest);
            // The stream reports what went wrong.
            tile.task = Some(spawn(move || mesh(&forest.trees(key).ok()?, reach)));
            (tile.is_current, busy) = (true, busy + 1);
        }
    }
    terrain.bypass_change_detection().stats.impostors = trees;
    stage.is_refining |= is_refining;
}
