//! Reads a recipe's `[[layer]]` pictures.

use terrane_base::grid::{Area, Rect};
use terrane_base::{Error, Result};
use terrane_recipe::{Layer, LayerRole, Picture, Recipe};

use super::{guide, painted};
use crate::decode::Context;
use crate::formats::picture::{decode_picture_by, into_raster};
use crate::sample::{BiomePaint, Drape, Fit, PaintedProps, Rasters, Stencil, Vegetation};
use crate::{Pixels, Raster, brightness};

pub(super) fn read(
    context: &mut Context,
    recipe: &Recipe,
    layer: &Layer,
    rasters: &mut Rasters,
) -> Result<()> {
    let mut read =
        |path| Ok(into_raster(decode_picture_by(&context.find(path)?, &mut context.reader)?));
    let picture: Raster = read(&layer.file)?;
    let mask = layer
        .mask
        .as_ref()
        .map(|path| read(path).map(|mask| stretch_mask(&mask, picture.size)))
        .transpose()?;
    let fit = fit(picture.size, recipe, layer, rasters);
    let masked = |mut marks: Vec<u8>| {
        let pairs = marks.iter_mut().zip(mask.iter().flatten());
        pairs.filter(|(_, shown)| **shown < 128).for_each(|(mark, _)| *mark = 0);
        marks
    };
    let names = || layer.legend.values().cloned().collect::<Vec<_>>();
    let mut legend_marks = || {
        let marks = masked(match_legend(&picture, layer));
        if marks.iter().all(|&mark| mark == 0) {
            context.warn(
                &layer.file,
                "no pixel has a colour of its `legend`; check them, or raise `tolerance`",
            );
        }
        marks
    };
    match layer.role {
        LayerRole::Colour => {
            rasters.drapes.push(Drape::new(picture, fit, mask.as_deref(), layer.opacity))
        }
        LayerRole::NoGo => rasters.no_go.push(Stencil::new(masked(dark_pixels(&picture)), fit)),
        LayerRole::Props => {
            let (marks, kinds) = if layer.legend.is_empty() {
                let is_shown = picture.map_to_bytes(|[.., alpha]| u8::from(alpha > 0));
                let marks = painted::marks(&picture, &Picture::default()).into_iter().zip(is_shown);
                (masked(marks.map(|(mark, shown)| mark * shown).collect()), layer.kinds().to_vec())
            } else {
                (legend_marks(), names())
            };
            rasters.painted_props.push(PaintedProps {
                stencil: Stencil::new(marks, fit),
                kinds,
                thinned: false,
            });
        }
        LayerRole::Biomes => {
            let blend = layer.blend.map(|metres| metres / recipe.spacing);
            rasters.biome_paint.push(BiomePaint::new(
                &legend_marks(),
                fit,
                &names(),
                &recipe.biome_names(),
                blend,
            ));
        }
        LayerRole::Vegetation => {
            let cover = Drape::new(picture, fit, mask.as_deref(), 1.0);
            rasters.vegetation.push(Vegetation {
                cover: cover.into(),
                kinds: layer.kinds(),
                density: layer.density,
            });
        }
        LayerRole::Guide => {
            let marks = (!layer.legend.is_empty()).then(legend_marks);
            let landforms = guide::landforms(&picture, marks.as_deref(), &names());
            rasters.guides.push(Drape::new(landforms, fit, mask.as_deref(), layer.opacity));
        }
        role => return Err(Error::argument(format!("a layer cannot have the role {role:?}"))),
    }
    Ok(())
}

/// A layer with the heightmap's own size has its pixels on the heightmap's. Any other is stretched
/// from edge to edge, as `map.png` is.
fn fit(size: [usize; 2], recipe: &Recipe, layer: &Layer, rasters: &Rasters) -> Fit {
    if let Some([x0, z0, x1, z1]) = layer.area.map(|area| area.map(|c| c / recipe.spacing)) {
        let Area { min, max } = Area::new([x0, z0], [x1, z1]);
        return Fit::edges(size, min, max);
    }
    let sized = recipe.size.map(|size| Rect::covering(&Area::new([0.0; 2], size), recipe.spacing));
    let own = Rect { min: [0; 2], max: size.map(|side| (side as i64 - 1).max(1)) };
    let rect = rasters.coverage.map(|coverage| coverage.rect).or(sized).unwrap_or(own);
    let has_samples = rasters.info.filter(|info| info.read_as != terrane_recipe::ReadAs::Walkable);
    if rect.cells() == own.cells()
        || has_samples.is_some_and(|info| [info.width, info.height] == size)
    {
        Fit::corners(size, &rect)
    } else {
        Fit::edges(size, rect.min.map(|c| c as f64), rect.max.map(|c| c as f64))
    }
}

/// How much of each pixel of a layer of `size` is shown: all where the mask is white and opaque.
fn stretch_mask(mask: &Raster, size: [usize; 2]) -> Vec<u8> {
    let shown = mask.map_to_bytes(|[red, green, blue, alpha]| {
        (brightness([red, green, blue].map(f64::from)) * f64::from(alpha) / 255.0).round() as u8
    });
    let nearest = |index: usize, axis: usize| {
        ((2 * index + 1) as u64 * mask.size[axis] as u64 / (2 * size[axis]) as u64) as usize
    };
    let columns: Vec<usize> = (0..size[0]).map(|column| nearest(column, 0)).collect();
    let rows = (0..size[1]).map(|row| &shown[nearest(row, 1) * mask.size[0]..]);
    rows.flat_map(|row| columns.iter().map(|&column| row[column])).collect()
}

/// 1 where a pixel would be dark on white paper, and otherwise 0.
pub(super) fn dark_pixels(picture: &Raster) -> Vec<u8> {
    // A mask of zeros and ones, as GIS tools write, has its ones as white.
    let is_binary =
        matches!(&picture.pixels, Pixels::U8(values) if values.iter().max() == Some(&1));
    picture.map_to_bytes(|[red, green, blue, alpha]| {
        let light =
            brightness([red, green, blue].map(f64::from)) * if is_binary { 255.0 } else { 1.0 };
        u8::from((255.0 - light) * f64::from(alpha) / 255.0 > 127.5)
    })
}

/// For each pixel: the nearest entry of the legend within the tolerance, from 1, and otherwise 0.
fn match_legend(picture: &Raster, layer: &Layer) -> Vec<u8> {
    let (colours, tolerance): (Vec<_>, _) =
        (layer.legend.keys().map(|colour| colour.0).collect(), layer.tolerance * 255.0);
    picture.map_to_bytes(|[red, green, blue, alpha]| {
        let gaps = colours
            .iter()
            .map(|[r, g, b]| r.abs_diff(red).max(g.abs_diff(green)).max(b.abs_diff(blue)));
        let nearest = gaps.zip(1..=u8::MAX).min();
        nearest
            .filter(|&(gap, _)| alpha >= 128 && f64::from(gap) <= tolerance)
            .map_or(0, |(_, entry)| entry)
    })
}
