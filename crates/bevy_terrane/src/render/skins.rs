//! Makes the textures and impostors of props off the frame.

use std::sync::Arc;

use bevy::prelude::*;
use terrane_look::art::{Impostors, Skins};
use terrane_look::live::{Limits, Task, collect};

use super::gpu::{Sheet, Uploads};
use super::models::PropMeshes;
use super::stage::Stage;
use super::uniform::Scene;
use crate::parts::TerrainStructure;

#[derive(Default)]
pub(super) struct Baking {
    /// The numbering of the kinds, and their revision.
    made_for: Option<(u64, u64, Limits)>,
    skins: Option<Task<Skins>>,
    impostors: Option<Task<Impostors>>,
}

pub(super) fn update(
    (mut stage, mut scene, mut uploads): (ResMut<Stage>, ResMut<Scene>, ResMut<Uploads>),
    (models, structures): (Res<PropMeshes>, Query<(), With<TerrainStructure>>),
    mut own: Local<Baking>,
) {
    let Some(shown) = stage.shown.as_ref().filter(|shown| {
        shown.has_props || !structures.is_empty() || !shown.world.recipe().sites.is_empty()
    }) else {
        if std::mem::take(&mut *own).made_for.is_some() {
            scene.forest[2..].fill(0.0);
            uploads.clear(Sheet::SkinColours);
            uploads.clear(Sheet::SkinDetails);
            uploads.clear(Sheet::ImpostorColours);
            uploads.clear(Sheet::ImpostorDetails);
        }
        return;
    };
    let (wanted, limits) = ((models.numbering, models.revision, stage.quality), stage.quality);
    let before = own.made_for.replace(wanted);
    if before != Some(wanted) {
        let world = shown.world.clone();
        (own.skins, own.impostors) =
            (Some(stage.spawner.spawn(move || Skins::new(&world, limits.skin_side))), None);
        // The old impostors stay meanwhile, unless they are of other kinds.
        scene.forest[3] *=
            f32::from(before.is_some_and(|(numbering, ..)| numbering == models.numbering));
    }
    if let Some(skins) = collect(&mut own.skins) {
        let art = Arc::clone(&models.art);
        uploads.fill(Sheet::SkinColours, skins.colours.clone());
        uploads.fill(Sheet::SkinDetails, skins.details.clone());
        own.impostors =
            Some(stage.spawner.spawn(move || Impostors::bake(&art, &skins, limits.impostor_side)));
        scene.forest[2] = 1.0;
    }
    if let Some(Impostors { shapes, colours, details }) = collect(&mut own.impostors) {
        uploads.fill(Sheet::ImpostorColours, colours);
        uploads.fill(Sheet::ImpostorDetails, details);
        scene.set_impostors(&shapes);
    }
    stage.awaits_textures |= own.skins.is_some();
    stage.is_refining |= own.impostors.is_some();
}
