//! A tiling texture for each weight map, in its material's colour, packed as the target reads it.

use std::path::Path;

use glam::Vec3;
use serde_json::{Value, json};
use terrane_base::colour::{LIGHT, srgb_byte};
use terrane_base::{Result, write_whole};
use terrane_look::art::{Texels, Texture};
use terrane_recipe::Source;
use terrane_world::world::World;

use crate::layers::{self, Layer};
use crate::manifest::rounded;
use crate::pictures::encode;
use crate::{Export, ExportSettings, Target, safe_name, terrain3d};

/// In texels, unless the recipe has larger textures of its own.
const USUAL_SIDE: usize = 512;

/// Of every texture of the ground, since Terrain3D takes only one size.
pub(super) fn side(world: &World, settings: &ExportSettings) -> usize {
    let owns = world.field().rasters.art.textures.values().map(|own| own.colours.side);
    settings.texture_size.map_or(owns.fold(USUAL_SIDE, usize::max), |side| side as usize)
}

/// From sRGB.
pub(super) fn light(colour: [u8; 3]) -> Vec3 {
    colour.map(|byte| LIGHT[usize::from(byte)]).into()
}

/// Multiplies each colour by `gain` in linear light.
pub(super) fn tinted(texels: &Texels, gain: Vec3) -> Vec<[u8; 4]> {
    let tint = |&[red, green, blue, alpha]: &[u8; 4]| {
        let [red, green, blue] = (light([red, green, blue]) * gain).to_array().map(srgb_byte);
        [red, green, blue, alpha]
    };
    texels.rgba.iter().map(tint).collect()
}

/// A texel of a normal map with green up, from its x and y.
pub(super) fn whole_normal([x, y, ..]: [u8; 4]) -> [u8; 3] {
    let [right, up] = [x, y].map(|byte| f32::from(byte) / 127.5 - 1.0);
    [x, y, ((1.0 - right * right - up * up).max(0.0).sqrt() * 127.5 + 128.0) as u8]
}

fn roles(target: Target) -> &'static [&'static str] {
    if target == Target::Godot { &["colour", "normal"] } else { &["colour", "normal", "mask"] }
}

fn file(number: usize, layer: &Layer, role: &str, extension: &str) -> String {
    format!("texture{number:02}_{}_{role}.{extension}", safe_name(&layer.name))
}

/// The files that the recipe gave a layer: each one's role, its name in the export, and its source.
fn originals<'a>(
    world: &'a World,
    number: usize,
    layer: &Layer,
) -> Vec<(&'static str, String, &'a Source)> {
    let mut rules = world.recipe().materials.iter().filter(|rule| rule.name == layer.name);
    let Some(set) = rules.find_map(|rule| rule.texture.as_ref()) else { return Vec::new() };
    let roles = [
        ("colour", Some(&set.colour)),
        ("normal", set.normal.as_ref()),
        ("roughness", set.roughness.as_ref()),
        ("height", set.height.as_ref()),
    ];
    let found = roles.into_iter().filter_map(|(role, path)| {
        let source =
            world.sources().iter().find(|own| Some(own.path()) == path.map(|own| &**own))?;
        let extension = safe_name(&source.path().extension().unwrap_or_default().to_string_lossy());
        Some((role, file(number, layer, &format!("original_{role}"), &extension), source))
    });
    found.collect()
}

/// What `import.json` says of each.
pub(super) fn list(export: &Export) -> Vec<Value> {
    let (world, target) = (export.world(), export.settings.target);
    let entry = |(number, layer): (usize, &Layer)| {
        let own = world.field().rasters.art.textures.get(&layer.name);
        let size = own.map_or((f64::from(layer.style.size()) * 1e3).round() / 1e3, |own| own.size);
        let mut entry = json!({ "material": layer.name, "size": size, "built_in": own.is_none() });
        roles(target)
            .iter()
            .for_each(|&role| entry[role] = file(number, layer, role, "png").into());
        if target == Target::Godot {
            entry["uv_scale"] = rounded(terrain3d::uv_scale(size)).into();
        }
        if own.is_some() {
            let files = originals(world, number, layer).into_iter();
            entry["originals"] = files.map(|(role, file, _)| (role, file)).collect();
        }
        entry
    };
    export.layers.iter().enumerate().map(entry).collect()
}

pub(super) fn write(export: &Export, folder: &Path) -> Result<()> {
    let (world, target) = (export.world(), export.settings.target);
    let (side, colours) = (side(world, &export.settings), layers::colours(export)?);
    let put =
        |name: String, bytes: &[u8]| write_whole(&folder.join(name), |file| file.write_all(bytes));
    let written =
        export.in_parallel(export.layers.iter().enumerate().collect(), |(number, layer)| {
            let (texture, roughness) = match world.field().rasters.art.textures.get(&layer.name) {
                Some(own) => {
                    for (_, name, source) in originals(world, number, layer) {
                        put(name, &source.bytes()?)?;
                    }
                    let texture =
                        Texture { colours: own.colours.clone(), details: own.details.clone() };
                    (texture.resized(side), if own.has_roughness { 1.0 } else { layer.roughness })
                }
                None => (layer.style.paint(side), layer.roughness),
            };
            let pictures = pack(target, &texture, colours[number], roughness)?;
            let mut named = roles(target).iter().zip(pictures);
            named.try_for_each(|(role, png)| put(file(number, layer, role, "png"), &png))
        });
    written.map(drop)
}

/// The parts of one texel.
#[derive(Clone, Copy)]
struct Texel {
    colour: [u8; 3],
    normal: [u8; 3],
    height: u8,
    roughness: u8,
    occlusion: u8,
}

/// A PNG for each of the target's `roles`. Its mean is `colour`, and its roughness is multiplied by `roughness`.
fn pack(target: Target, texture: &Texture, colour: Vec3, roughness: f32) -> Result<Vec<Vec<u8>>> {
    let gain = colour / Vec3::from(texture.colours.mean()).max(Vec3::splat(1e-4));
    let texel = |([red, green, blue, height], &detail): ([u8; 4], &[u8; 4])| Texel {
        colour: [red, green, blue],
        normal: whole_normal(detail),
        height,
        roughness: (f32::from(detail[2]) * roughness + 0.5) as u8,
        // The colours have part of it already.
        occlusion: (102.5 + 0.6 * f32::from(detail[3])) as u8,
    };
    let texels = Vec::from_iter(
        tinted(&texture.colours, gain).into_iter().zip(&texture.details.rgba).map(texel),
    );
    let size = [texture.colours.side; 2];
    let rgb = |pick: fn(&Texel) -> [u8; 3]| encode(size, &Vec::from_iter(texels.iter().map(pick)));
    let rgba = |pick: fn(&Texel) -> ([u8; 3], u8)| {
        let joined =
            texels.iter().map(pick).map(|([red, green, blue], alpha)| [red, green, blue, alpha]);
        encode(size, &Vec::from_iter(joined))
    };
    let usual_mask = || rgba(|own| ([own.occlusion, own.roughness, 0], own.height));
    Ok(match target {
        Target::Unity => vec![
            rgba(|own| (own.colour, 255 - own.roughness))?,
            rgb(|own| own.normal)?,
            rgba(|own| ([0, own.occlusion, own.height], 255 - own.roughness))?,
        ],
        Target::Godot => {
            vec![rgba(|own| (own.colour, own.height))?, rgba(|own| (own.normal, own.roughness))?]
        }
        // Its normal maps have green down.
        Target::Unreal => vec![
            rgb(|own| own.colour)?,
            rgb(|&Texel { normal: [x, y, z], .. }| [x, 255 - y, z])?,
            usual_mask()?,
        ],
        _ => vec![rgb(|own| own.colour)?, rgb(|own| own.normal)?, usual_mask()?],
    })
}
