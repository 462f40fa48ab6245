//! Squares of blades and flowers around the eyes. They share four meshes, and read the ground from its chunks.

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::math::{DVec2, DVec3};
use bevy::mesh::{Indices, MeshTag, PrimitiveTopology};
use bevy::prelude::*;
use bevy::tasks::Task;
use rustc_hash::FxHashMap;
use terrane_look::live::{COVER_LEVELS, cover_mesh};

use super::chunks::ChunkTable;
use super::layouts::CORNER;
use super::look::{Quality, TerrainLook};
use super::material::{Cover, Paint};
use super::stage::{Stage, collect, spawn};
use super::uniform::Scene;
use crate::origin::{TerrainOrigin, WorldPosition};

/// In metres: about the side of a square. It is a chunk's, halved some number of times.
const SIDE: f64 = 8.0;
/// In metres: how far a blade may reach from its root.
const MARGIN: f32 = 1.2;
/// In metres. The squares are chosen again when an eye has moved this far.
const REPLAN: f64 = 1.0;

struct Square {
    /// The least and greatest height under it, unless nothing grows there.
    heights: Option<[f32; 2]>,
    /// With the level of its mesh.
    entity: Option<(Entity, usize)>,
}

#[derive(Default)]
pub(super) struct Meadow {
    meshes_for: Option<Quality>,
    task: Option<Task<[Mesh; COVER_LEVELS]>>,
    meshes: Vec<Handle<Mesh>>,
    /// By their tags, and their chunks' serial numbers.
    squares: FxHashMap<(u32, u64), Square>,
    planned_for: (Vec<[f64; 3]>, u64, bool),
}

fn mesh(blades: usize, level: usize) -> Mesh {
    let (vertices, indices) = cover_mesh(blades, level);
    let (places, corners): (Vec<_>, Vec<_>) =
        vertices.into_iter().map(|[x, z, rank, corner]| ([x, rank, z], corner)).unzip();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, places)
        .with_inserted_attribute(CORNER, corners)
        .with_inserted_indices(Indices::U32(indices))
}

pub(super) fn update(
    (mut stage, mut scene, mut meshes): (ResMut<Stage>, ResMut<Scene>, ResMut<Assets<Mesh>>),
    (table, origin, paint): (Res<ChunkTable>, Res<TerrainOrigin>, Res<Paint<Cover>>),
    look: Option<Single<&TerrainLook>>,
    mut own: Local<Meadow>,
    mut commands: Commands,
) {
    let (own, limits) = (&mut *own, stage.quality.limits());
    let (Some(_), Some(look)) = (&stage.shown, look) else { return *own = default() };
    if own.meshes_for.replace(stage.quality) != Some(stage.quality) {
        own.task = Some(spawn(move || std::array::from_fn(|level| mesh(limits.blades, level))));
    }
    let made = collect(&mut own.task);
    stage.awaits_textures |= own.task.is_some();
    if let Some(made) = made {
        own.meshes = made.into_iter().map(|mesh| meshes.add(mesh)).collect();
        own.squares
            .drain()
            .filter_map(|(_, square)| square.entity)
            .for_each(|(gone, _)| commands.entity(gone).try_despawn());
        own.planned_for = default();
    }
    let (eyes, revision, was_shown) = &own.planned_for;
    // A chunk has at most 256 squares along its side, and larger squares would have too few blades.
    let fits =
        stage.shown.as_ref().is_some_and(|shown| 64.0 * shown.world.spacing() / 256.0 < 2.0 * SIDE);
    let is_shown = fits
        && look.ground_cover
        && look.detail > 0.0
        && stage.is_natural
        && !own.meshes.is_empty();
    scene.cover = [limits.thick_cover, limits.cover, limits.blades as f32, is_shown.into()];
    let has_moved = eyes.len() != stage.eyes.len()
        || eyes
            .iter()
            .zip(&stage.eyes)
            .any(|(&then, &now)| DVec3::from(then).distance(now.into()) > REPLAN);
    let Some(shown) = stage
        .shown
        .as_ref()
        .filter(|_| has_moved || (*revision, *was_shown) != (table.revision, is_shown))
    else {
        return;
    };
    own.planned_for = (stage.eyes.clone(), table.revision, is_shown);
    let mut old = std::mem::take(&mut own.squares);

    let reach = f64::from(limits.cover) + REPLAN;
    for (slot, row) in
        table.shown().filter(|(_, row)| is_shown && stage.distance_to(&row.area) < reach)
    {
        let count = (row.mesh.side() / SIDE).log2().round().clamp(0.0, 8.0).exp2();
        let (side, corner) = (row.mesh.side() / count, DVec3::from(row.mesh.origin()).xz());
        let near = stage.eyes.iter().flat_map(|&[x, _, z]| {
            let [low, high] = [-reach, reach + side].map(|by| {
                ((DVec2::new(x, z) + by - corner) / side)
                    .clamp(DVec2::ZERO, DVec2::splat(count))
                    .as_uvec2()
            });
            (low.y..high.y).flat_map(move |z| (low.x..high.x).map(move |x| uvec2(x, z)))
        });
        for place in near.filter(|_| side < 2.0 * SIDE) {
            let (min, tag) =
                (corner + place.as_dvec2() * side, slot as u32 | place.x << 16 | place.y << 24);
            let area = terrane::Area { min: min.into(), max: (min + side).into() };
            if own.squares.contains_key(&(tag, row.serial))
                || stage.distance_to(&area) > reach
                || area.overlap(&row.area).is_none()
            {
                continue;
            }
            let cells = [
                (place.as_dvec2() * 64.0 / count).floor(),
                ((place + 1).as_dvec2() * 64.0 / count).ceil(),
            ];
            let new = || Square {
                heights: shown
                    .packer
                    .turf_heights(&row.mesh, cells.map(|own| own.as_usizevec2().into())),
                entity: None,
            };
            let square = own
                .squares
                .entry((tag, row.serial))
                .or_insert(old.remove(&(tag, row.serial)).unwrap_or_else(new));
            let Some([low, high]) = square.heights else { continue };
            let to = |&[x, y, z]: &[f64; 3]| {
                area.distance_squared([x, z]) + (y - y.clamp(low.into(), high.into())).powi(2)
            };
            let distance = stage.eyes.iter().map(to).fold(f64::INFINITY, f64::min).sqrt();
            // Twice as far off, a quarter of the blades are left.
            let thinning = (distance - REPLAN) / f64::from(limits.thick_cover) * SIDE / side;
            let level = (thinning.max(1.0).log2() as usize).min(COVER_LEVELS - 1);
            let mesh = || Mesh3d(own.meshes[level].clone());
            match &mut square.entity {
                entity if distance > reach => entity
                    .take()
                    .into_iter()
                    .for_each(|(gone, _)| commands.entity(gone).try_despawn()),
                Some((_, known)) if *known == level => {}
                Some((entity, known)) => {
                    commands.entity(*entity).try_insert(mesh());
                    *known = level;
                }
                None => {
                    let (position, side) = ([min.x, 0.0, min.y], side as f32);
                    let transform = Transform::from_translation(origin.to_local(position))
                        .with_scale(Vec3::splat(side));
                    let bounds = Aabb::from_min_max(
                        (vec3(0.0, low, 0.0) - MARGIN) / side,
                        (vec3(side, high, side) + MARGIN) / side,
                    );
                    let look = (
                        mesh(),
                        paint.get(true),
                        MeshTag(tag),
                        bounds,
                        NoAutoAabb,
                        NotShadowCaster,
                    );
                    square.entity = Some((
                        commands
                            .spawn((
                                look,
                                transform,
                                WorldPosition(position),
                                ChildOf(shown.terrain),
                            ))
                            .id(),
                        level,
                    ));
                }
            }
        }
    }
    old.into_values()
        .filter_map(|square| square.entity)
        .for_each(|(gone, _)| commands.entity(gone).try_despawn());
}
