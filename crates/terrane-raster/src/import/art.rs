//! Reads a recipe's textures and meshes. One that cannot be read is noted and left out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::DynamicImage;
use image::imageops::FilterType;
use terrane_base::{Error, ErrorKind, Result};
use terrane_recipe::{Files, Recipe, Source, TextureSet};

use super::model;
use crate::art::{Art, MAX_SKINS, OwnModel, OwnTexture, Texels};
use crate::decode_picture;

/// In texels. Larger textures are shrunk to this.
const MAX_SIDE: u32 = 2048;
/// Files up to this size are held in memory, so a save never has to find them again.
const MAX_BYTES: u64 = 64 << 20;

pub(super) fn read(recipe: &Recipe, files: Option<&Files>) -> Art {
    let (mut art, mut sources) = (Art::default(), Vec::new());
    let mut find = |path: &Path| {
        if files.is_some_and(|files| !files.contains_key(path)) {
            return Err(Error::new(ErrorKind::Io, "the file was not found").in_file(path));
        }
        let source = Source::find(path, files)?;
        if source.len > MAX_BYTES {
            return Err(Error::limit("it is past the limit of 64 MiB for art").in_file(path));
        }
        if !sources.contains(&source) {
            sources.push(source.clone());
        }
        Ok(source)
    };
    for kind in &recipe.props {
        let Some(path) = &kind.mesh else { continue };
        let room = MAX_SKINS - art.models.values().map(|own| own.skins.len()).sum::<usize>();
        let fits = |model: OwnModel| {
            let problem =
                format!("with it, the meshes are past the limit of {MAX_SKINS} textured materials");
            if model.skins.len() <= room {
                Ok(model)
            } else {
                Err(Error::limit(problem).in_file(path))
            }
        };
        match find(path).and_then(|source| model::read(&source, kind.height)).and_then(fits) {
            Ok(model) => drop(art.models.insert(kind.name.clone(), Arc::new(model))),
            Err(error) => {
                art.problems.push(format!("{error}. `{}` keeps its built-in model", kind.name))
            }
        }
    }
    for name in recipe.material_names() {
        let mut rules = recipe.materials.iter().filter(|rule| rule.name == name);
        let Some(set) = rules.find_map(|rule| rule.texture.as_ref()) else { continue };
        match texture(set, &mut find) {
            Ok(texture) => drop(art.textures.insert(name.into(), texture)),
            Err(error) => {
                art.problems.push(format!("{error}. `{name}` keeps its built-in texture"))
            }
        }
    }
    Art { sources, ..art }
}

/// The side of the square that a picture is stretched to.
pub(super) fn side_for(picture: &DynamicImage, most: u32) -> u32 {
    picture.width().max(picture.height()).next_power_of_two().clamp(4, most)
}

pub(super) fn square(picture: &DynamicImage, side: u32) -> Texels {
    let picture = DynamicImage::from(picture.to_rgba8());
    let bytes = picture.resize_exact(side, side, FilterType::Triangle).into_bytes();
    Texels { side: side as usize, rgba: bytes.as_chunks().0.to_vec() }
}

fn texture(set: &TextureSet, find: &mut impl FnMut(&Path) -> Result<Source>) -> Result<OwnTexture> {
    let colours = decode_picture(&find(&set.colour)?)?;
    let side = side_for(&colours, MAX_SIDE);
    let mut read = |path: &Option<PathBuf>| {
        path.as_ref().map(|path| Ok(square(&decode_picture(&find(path)?)?, side))).transpose()
    };
    let [normals, roughness, heights]: [Result<_>; 3] =
        [&set.normal, &set.roughness, &set.height].map(&mut read);
    let (normals, roughness, heights) = (normals?, roughness?, heights?);
    if let (Some(path), Some(normals)) = (&set.normal, &normals) {
        // A true one points out of the surface, and so is blue.
        let [red, green, blue] = normals.mean();
        if blue < 1.3 * red.max(green) {
            let problem =
                "this is no normal map, as it is not mostly blue; a grey one goes under `height`";
            return Err(Error::new(ErrorKind::Format, problem).in_file(path));
        }
    }
    let mut colours = square(&colours, side);
    let mut details = Vec::with_capacity(colours.rgba.len());
    for (at, colour) in colours.rgba.iter_mut().enumerate() {
        let of =
            |map: &Option<Texels>, usual: [u8; 4]| map.as_ref().map_or(usual, |own| own.rgba[at]);
        // Green is the grey of a plain map, and the roughness of a packed one.
        colour[3] = of(&heights, *colour)[1];
        let [x, y, ..] = of(&normals, [128; 4]);
        details.push([x, y, of(&roughness, [255; 4])[1], 255]);
    }
    Ok(OwnTexture {
        details: Texels { side: colours.side, rgba: details },
        colours,
        has_roughness: roughness.is_some(),
        size: set.size,
        shuffle: set.shuffle,
    })
}
