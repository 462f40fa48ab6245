//! One picture over the ground: the game's, or else those that colour the world, since far chunks have
//! too few vertices for them.

use bevy::prelude::*;
use bevy::tasks::Task;
use image::imageops::FilterType;
use image::{DynamicImage, RgbaImage};
use terrane::Area;
use terrane_look::art::Layers;

use super::gpu::{Sheet, Uploads};
use super::look::TerrainLook;
use super::pictures::Pictures;
use super::stage::{Stage, collect, spawn};
use super::uniform::Scene;
use crate::origin::TerrainOrigin;

/// In texels: 85 MB with its mip levels.
const MAX_SIDE: f64 = 4096.0;

#[derive(Default)]
pub(super) struct Draping {
    /// The game's image that the latest task was started for, if it has one; `None` if that is out of date.
    made_for: Option<Option<AssetId<Image>>>,
    task: Option<Task<Option<(Layers, Option<Area>)>>>,
    /// Whether there is a texture, and what it covers if it is the world's.
    shown: Option<Option<Area>>,
}

/// `None` unless the world is bounded, and a picture colours it. It is clear where none does.
fn bake(world: &terrane::World) -> Option<(Layers, Option<Area>)> {
    let (resolution, area) = (world.drape_resolution()?, world.bounds()?);
    let texel = resolution.max(area.size()[0].max(area.size()[1]) / (MAX_SIDE - 1.0));
    let cells = area.size().map(|side| (side / texel).round().max(1.0));
    let [width, height] = cells.map(|cells| cells as u32 + 1);
    let step = [0, 1].map(|axis| area.size()[axis] / cells[axis]);
    let picture = RgbaImage::from_fn(width, height, |column, row| {
        let point =
            [area.min[0] + f64::from(column) * step[0], area.min[1] + f64::from(row) * step[1]];
        let colour = world.drape_colour(point, texel);
        colour.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255]).into()
    });
    // The middles of the corner texels lie on the world's corners.
    let covered = Area {
        min: [0, 1].map(|axis| area.min[axis] - step[axis] / 2.0),
        max: [0, 1].map(|axis| area.max[axis] + step[axis] / 2.0),
    };
    Some((shrink(&picture.into()), Some(covered)))
}

/// A picture as a texture with mip levels, within the limit on its sides.
fn shrink(picture: &DynamicImage) -> Layers {
    let size = [picture.width(), picture.height()].map(|own| own.min(MAX_SIDE as u32));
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
        own.task = Some(spawn(move || {
            given.map_or_else(|| bake(&world), |picture| Some((shrink(&picture?), None)))
        }));
        own.made_for = Some(wanted);
    }
    stage.awaits_textures |= own.made_for.is_none() || own.task.is_some();

    let given = look.drape.as_ref().map(|drape| drape.area);
    let area = own.shown.and_then(|baked| baked.or(given)).filter(|_| stage.is_natural);
    scene.drape_kind = [area.is_some().into(), own.shown.flatten().is_some().into(), 0.0, 0.0];
    if let Some(area) = area {
        let (corner, [width, depth]) =
            (origin.to_local([area.min[0], 0.0, area.min[1]]), area.size());
        scene.drape = [corner.x, corner.z, width.recip() as f32, depth.recip() as f32];
    }
}
