//! Makes the ground's textures off the frame, and again whenever their pictures change.

use bevy::prelude::*;
use image::DynamicImage;
use image::imageops::FilterType;
use terrane_look::art::{GameTexture, GroundArt, Texels, Texture};
use terrane_look::live::{Task, collect};

use super::gpu::{Sheet, Uploads};
use super::look::{GroundTexture, Quality, TerrainLook};
use super::pictures::Pictures;
use super::stage::Stage;
use super::uniform::Scene;

/// In texels. Larger textures are shrunk to this.
const MAX_SIDE: u32 = 2048;

#[derive(Default)]
pub(super) struct Textures {
    /// What the latest task was started for; `None` if it is out of date.
    made_for: Option<(Vec<GroundTexture>, Quality)>,
    task: Option<Task<GroundArt>>,
    /// Of the world's materials.
    names: Vec<String>,
}

fn texture(colours: &DynamicImage, normals: Option<&DynamicImage>) -> Texture {
    let side = colours.width().max(colours.height()).next_power_of_two().min(MAX_SIDE);
    let square = |picture: &DynamicImage| {
        let bytes = DynamicImage::from(picture.to_rgba8())
            .resize_exact(side, side, FilterType::Triangle)
            .into_bytes();
        Texels { side: side as usize, rgba: bytes.as_chunks().0.to_vec() }
    };
    Texture::of_pictures(square(colours), normals.map(square))
}

pub(super) fn update(
    (mut stage, mut scene, mut uploads): (ResMut<Stage>, ResMut<Scene>, ResMut<Uploads>),
    look: Option<Single<&TerrainLook>>,
    mut pictures: Pictures,
    mut own: Local<Textures>,
) {
    let (modified, Some(shown), Some(look)) = (pictures.modified(), &stage.shown, look) else {
        if stage.is_new_world {
            (*own, scene.look[3]) = default();
            uploads.clear(Sheet::GroundColours);
            uploads.clear(Sheet::GroundDetails);
        }
        return;
    };
    // The old textures stay meanwhile, unless their numbers now mean other materials.
    if stage.is_new_world {
        let names = Vec::from_iter(shown.world.materials().iter().map(|own| own.name.clone()));
        scene.look[3] *= f32::from(std::mem::replace(&mut own.names, names) == own.names);
    }
    let images = || look.textures.iter().flat_map(GroundTexture::images);
    let is_stale = stage.is_new_world || images().any(|id| modified.contains(&id));
    own.made_for.take_if(|(textures, quality)| {
        is_stale || *textures != look.textures || *quality != look.quality
    });
    if own.made_for.is_none() && !images().any(|id| pictures.is_loading(id)) {
        let read = |own: &GroundTexture| {
            let what = format!("a texture of `{}`", own.material);
            let colours = pictures.read(&own.colours, &what)?;
            Some((
                own.material.clone(),
                own.size,
                colours,
                own.normals.as_ref().and_then(|own| pictures.read(own, &what)),
            ))
        };
        let (given, world) =
            (Vec::from_iter(look.textures.iter().filter_map(read)), shown.world.clone());
        let side = look.quality.limits().texture_side;
        own.made_for = Some((look.textures.clone(), look.quality));
        own.task =
            Some(stage.spawner.spawn(move || {
                let games = given.into_iter().map(|(material, size, colours, normals)| {
                    GameTexture { material, size, texture: texture(&colours, normals.as_ref()) }
                });
                GroundArt::new(&world, side, &Vec::from_iter(games))
            }));
    }
    if let Some(art) = collect(&mut own.task) {
        scene.set_surfaces(&art);
        uploads.fill(Sheet::GroundColours, art.colours);
        uploads.fill(Sheet::GroundDetails, art.details);
    }
    stage.awaits_textures |= own.made_for.is_none() || own.task.is_some();
}
