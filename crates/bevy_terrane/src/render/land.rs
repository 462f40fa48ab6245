//! Keeps the light on the land in step with the first eye, the sun and edits.

use bevy::prelude::*;
use bevy::tasks::Task;
use terrane_look::live::{Edited, Land, LandLevel};

use super::gpu::{Sheet, Uploads};
use super::stage::{Stage, collect, spawn};
use super::uniform::Scene;
use crate::origin::TerrainOrigin;

/// Past this many edits that wait, they are taken as one.
const MAX_EDITS: usize = 256;
/// In radians. A sun that has moved less since the light was worked out is only creeping.
const LEAP: f32 = 0.1;

#[derive(Default)]
pub(super) struct Lighting {
    /// It goes with the task while there is one.
    land: Option<Land>,
    task: Option<Task<(Land, terrane::Result<Vec<LandLevel>>)>>,
    edits: Vec<Edited>,
    /// What the last task was started for, and whether more has changed than a creeping sun.
    sun: Vec3,
    is_behind: bool,
    /// Of the textures: their side, and each level's first sample and step, in metres.
    side: usize,
    levels: Vec<([f64; 2], f64)>,
}

pub(super) fn update(
    (mut stage, mut scene, mut uploads): (ResMut<Stage>, ResMut<Scene>, ResMut<Uploads>),
    lights: Query<(&DirectionalLight, &GlobalTransform, &InheritedVisibility)>,
    origin: Res<TerrainOrigin>,
    mut own: Local<Lighting>,
) {
    let (own, side) = (&mut *own, stage.quality.limits().land_side);
    if stage.is_new {
        // The old light stays until the new is there.
        own.land = stage
            .shown
            .as_ref()
            .map(|shown| Land::new(&shown.world, side, shown.range, shown.has_props));
        own.task = None;
        if own.land.is_none() {
            *own = default();
            [Sheet::Light, Sheet::Skyline].into_iter().for_each(|sheet| uploads.clear(sheet));
        }
    }
    // After a failure, which the stream reports, the light stays as it is.
    if let Some((land, Ok(levels))) = collect(&mut own.task) {
        if (own.side, own.levels.len()) != (side, land.level_count()) {
            (own.side, own.levels) = (side, vec![default(); land.level_count()]);
            [Sheet::Light, Sheet::Skyline]
                .into_iter()
                .for_each(|sheet| uploads.resize(sheet, [side, side, land.level_count()], false));
        }
        for LandLevel { level, corner, light, skyline } in levels {
            own.levels[level] = (corner, land.step(level));
            uploads.write(Sheet::Light, [0, 0, level], [side; 2], || light);
            uploads.write(Sheet::Skyline, [0, 0, level], [side; 2], || skyline);
            scene.land[1] = (land.reach() * land.step(0)) as f32;
        }
        own.land = Some(land);
    }
    own.edits.extend(stage.edits.iter().filter(|edit| edit.step > 0.0));
    if own.edits.len() > MAX_EDITS {
        let joined = own
            .edits
            .drain(..)
            .reduce(|a, b| Edited { area: a.area.joined(&b.area), step: a.step.max(b.step) });
        own.edits.extend(joined);
    }

    let lit = lights.iter().filter(|(.., visibility)| visibility.get());
    let brightest = lit.max_by(|a, b| a.0.illuminance.total_cmp(&b.0.illuminance));
    let sun = brightest.map_or(Vec3::Y, |(_, transform, _)| {
        transform.affine().matrix3.z_axis.normalize_or(Vec3A::Y).into()
    });
    scene.light = sun.extend(0.0).into();
    if let Some(&[x, _, z]) = stage.eyes.first() {
        let is_stale = |land: &Land| !own.edits.is_empty() || !land.is_current([x, z], sun.into());
        // A sun that creeps along would otherwise keep the view from ever being refined.
        let has_leapt = own.sun.distance(sun) > LEAP;
        let is_behind = |land: &Land| has_leapt || !own.edits.is_empty() || !land.is_around([x, z]);
        own.is_behind =
            own.land.as_ref().map_or(own.task.is_some() && (own.is_behind || has_leapt), is_behind);
        stage.is_refining |= own.is_behind || own.task.is_some() && !own.edits.is_empty();
        if let Some(mut land) = own.land.take_if(|land| stage.has_ground && is_stale(land)) {
            own.sun = sun;
            let edits = std::mem::take(&mut own.edits);
            own.task = Some(spawn(move || {
                let levels = land.update([x, z], sun.into(), &edits);
                (land, levels)
            }));
        }
    }

    scene.land[0] = own.levels.len() as f32;
    for (uniform, &([x, z], step)) in scene.land_levels.iter_mut().zip(&own.levels) {
        let corner = origin.to_local([x - step / 2.0, 0.0, z - step / 2.0]);
        *uniform = [corner.x, corner.z, (step * own.side as f64).recip() as f32, 0.0];
    }
}
