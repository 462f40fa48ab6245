//! One picture over the ground: the game's, or else those that colour the world, since far chunks have
//! too few vertices for them.

use bevy::prelude::*;
use image::imageops::FilterType;
use image::{DynamicImage, RgbaImage};
use terrane::Area;
use terrane_look::art::Layers;
use terrane_look::live::{Drape, Task, collect};

use super::gpu::{Sheet, Uploads};
use super::look::TerrainLook;
use super::pictures::Pictures;
use super::stage::Stage;
use super::uniform::Scene;
use crate::origin::TerrainOrigin;

#[derive(Default)]
pub(super) struct Draping {
    /// The game's image that the latest task was started for, if it has one; `None` if that is out of date.
    made_for: Option<Option<AssetId<Image>>>,
    task: Option<Task<Option<(Layers, Option<Area>)>>>,
    /// Whether there is a texture, and what it covers if it is the world's.
    shown: Option<Option<Area>>,
}

fn bake(world: &terrane::World) -> Option<(Layers, Option<Area>)> {
    let Drape { size: [width, height], rgba, area } = Drape::of(world)?;
    let picture = RgbaImage::from_raw(width as u32, height as u32, rgba.into_flattened())?;
    Some((shrink(&picture.into()), Some(area)))
}

/// A picture as a texture with mip levels, within the limit on its sides.
fn shrink(picture: &DynamicImage) -> Layers {
    let size = [picture.width(), picture.height()].map(|own| own.min(Drape::MAX_SIDE as u32));
    let (mips, mut picture, mut rgba) =
        (size[0].max(size[1]).ilog2() + 1, DynamicImage::from(picture.to_rgba8()), Vec::new());
    for level in 0..mips {
        let [width, height] = size.map(|side| (side >> level).max(1));
        picture = picture.resize_exact(width, height, FilterType::Triangle);
        rgba.extend_from_slice(picture.as_bytes().as_chunks().0);
    }
    Layers { size: size.map(|side| side as usize), count: 1, mips, rgba }
}

pub(super) fn update(
    (mut stage, mut scene, mut uploads): (ResMut<Stage>, ResMut<Scene>, ResMut<Uploads>),
    (look, origin): (Option<Single<&TerrainLook>>, Res<TerrainOrigin>),
    mut pictures: Pictures,
    mut own: Local<Draping>,
) {
    let (modified, Some(shown), Some(look)) = (pictures.modified(), &stage.shown, look) else {
        if std::mem::take(&mut *own).shown.is_some() {
            uploads.clear(Sheet::Drape);
        }
        return;
    };
    let wanted = look.drape.as_ref().map(|drape| drape.image.id());
    let is_stale = wanted.map_or(stage.is_new_world, |id| modified.contains(&id));
    own.made_for.take_if(|made_for| is_stale || *made_for != wanted);
    if let Some(made) = collect(&mut own.task) {
        match (own.shown.take(), made) {
            (_, Some((layers, area))) => {
                uploads.fill(Sheet::Drape, layers);
                own.shown = Some(area);
            }
            (Some(_), None) => uploads.clear(Sheet::Drape),
            (None, None) => {}
        }
    }
    // One at a time, so that a picture that changes in every frame still shows.
    if own.made_for.is_none()
        && own.task.is_none()
        && !wanted.is_some_and(|id| pictures.is_loading(id))
    {
        let (given, world) = (
            look.drape.as_ref().map(|drape| pictures.read(&drape.image, "the drape")),
            shown.world.clone(),
        );
        own.task = Some(stage.spawner.spawn(move || {
            given.map_or_else(|| bake(&world), |picture| Some((shrink(&picture?), None)))
        }));
        own.made_for = Some(wanted);
    }
    stage.awaits_textures |= own.made_for.is_none() || own.task.is_some();

    let given = look.drape.as_ref().map(|drape| drape.area);
    let area = own.shown.and_then(|baked| baked.or(given)).filter(|_| stage.is_natural);
    scene.set_drape(area, own.shown.flatten().is_some(), origin.0.into());
}
