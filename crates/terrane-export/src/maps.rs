//! A tile as pictures: heights, weights, masks, colours and normals, a band of rows at a time.

use std::path::Path;

use glam::Vec3;
use terrane_base::Result;
use terrane_world::resample::Block;

use crate::heights::{RawFile, write_exr};
use crate::pictures::{GREY, GREY_16, PngFile, RGB, RGBA};
use crate::settings::HeightFormat;
use crate::tiling::Tile;
use crate::{Export, Target, safe_name, terrain3d};

/// Samples along the side of a block. With its aprons it is a whole number of vectors wide.
const BLOCK: usize = 123;
/// Weight maps that are written. Only a world with no materials and very many biomes has more.
pub(super) const MAX_WEIGHTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Map {
    Height(HeightFormat),
    Normal,
    Colour,
    /// Terrain3D's colour map.
    Tint,
    /// Terrain3D's control map.
    Control,
    Holes,
    Water,
    /// In metres, or NaN on dry ground.
    WaterLevel,
    Roads,
    Weight(usize),
    /// The four weights from `4 × number`, as RGBA.
    Splat(usize),
}

impl Export {
    /// Each map of a tile, with its file.
    pub(super) fn maps(&self, tile: &Tile) -> Vec<(Map, String)> {
        let (target, names) = (self.settings.target, self.world().weight_names());
        let height =
            |format: HeightFormat| (Map::Height(format), tile.file("height", format.extension()));
        let mut maps = Vec::from_iter(target.height_format().map(height));
        if target == Target::Godot {
            maps.push((Map::Control, tile.file("control", "exr")));
        }
        if target == Target::Unity {
            maps.push((Map::WaterLevel, tile.file("water_level", "r32")));
        }
        let mut add = |map, stem: &str| maps.push((map, tile.file(stem, "png")));
        if !target.is_scene() {
            add(Map::Normal, "normal");
        }
        let count = names.len().min(MAX_WEIGHTS);
        if target.is_engine() {
            if target == Target::Godot {
                add(Map::Tint, "colour");
            }
            add(Map::Colour, if target == Target::Godot { "ground_colour" } else { "colour" });
            add(Map::Holes, "holes");
            add(Map::Water, "water");
            add(Map::Roads, "roads");
            for (number, name) in names[..count].iter().enumerate() {
                add(
                    Map::Weight(number),
                    &format!("weight{number:02}_{}", weight_name(name, target)),
                );
            }
        }
        if target == Target::Unity || target.is_mesh() && self.has_textures() {
            (0..count.div_ceil(4))
                .for_each(|number| add(Map::Splat(number), &format!("splat{number}")));
        }
        maps
    }

    /// Unity's maps of holes and weights have a column and a row fewer than its heights.
    fn size_of(&self, map: Map, tile: &Tile) -> [usize; 2] {
        let is_smaller = self.settings.target == Target::Unity
            && matches!(map, Map::Holes | Map::Weight(_) | Map::Splat(_));
        tile.size.map(|side| side - usize::from(is_smaller))
    }
}

/// Unreal takes `u`, `v`, `x` or `y` before a digit for the number of a tile, anywhere in a file's name.
fn weight_name(name: &str, target: Target) -> String {
    let mut safe = String::new();
    for letter in safe_name(name).chars() {
        if target == Target::Unreal
            && letter.is_ascii_digit()
            && safe.ends_with(['u', 'v', 'x', 'y'])
        {
            safe.push('_');
        }
        safe.push(letter);
    }
    safe
}

enum Sink {
    Png(Box<PngFile>),
    Raw(RawFile),
    /// EXR is compressed at the end, on all workers.
    Floats(Vec<u8>),
}

pub(super) fn write(
    export: &Export,
    tile: &Tile,
    folder: &Path,
    report: &dyn Fn(f64) -> Result<()>,
) -> Result<()> {
    let open = |(map, name): (Map, String)| {
        let path = folder.join(name);
        let png = |kind| {
            PngFile::create(path.clone(), export.size_of(map, tile), kind)
                .map(|file| Sink::Png(Box::new(file)))
        };
        let sink = match map {
            Map::Height(HeightFormat::Raw16) => {
                Sink::Raw(RawFile::create(path.clone(), tile.size, 2)?)
            }
            Map::WaterLevel => Sink::Raw(RawFile::create(path.clone(), tile.size, 4)?),
            Map::Height(HeightFormat::Exr) | Map::Control => {
                Sink::Floats(Vec::with_capacity(4 * tile.size[0] * tile.size[1]))
            }
            Map::Height(HeightFormat::Png16) => png(GREY_16)?,
            Map::Normal | Map::Colour => png(RGB)?,
            Map::Splat(_) | Map::Tint => png(RGBA)?,
            _ => png(GREY)?,
        };
        Ok((map, path, sink))
    };
    let mut files = export.maps(tile).into_iter().map(open).collect::<Result<Vec<_>>>()?;
    if files.is_empty() {
        return Ok(());
    }
    // With an apron of one sample, for normals.
    let span = |axis: usize, start: usize| {
        tile.first[axis] + start as i64 - 1
            ..tile.first[axis] + (start + BLOCK).min(tile.size[axis]) as i64 + 1
    };
    for top in (0..tile.size[1]).step_by(BLOCK) {
        report(top as f64 / tile.size[1] as f64)?;
        let lefts = (0..tile.size[0]).step_by(BLOCK).collect();
        let band = export.in_parallel(lefts, |left| {
            let mut block = export.ground.block([span(0, left), span(1, top)])?;
            if export.settings.target == Target::Unity {
                stretch_weights(&mut block, [left, top], tile.size[0] - 1);
            }
            Ok(block)
        })?;
        export.in_parallel(files.iter_mut().collect(), |(map, _, sink)| {
            let [columns, rows] = export.size_of(*map, tile);
            let rows = band_of(export, *map, &band, [columns, (rows - top).min(BLOCK)]);
            match sink {
                Sink::Png(file) => file.append(&rows)?,
                Sink::Raw(file) => file.append(&rows)?,
                Sink::Floats(all) => all.extend(rows),
            }
            Ok(())
        })?;
    }
    files.into_iter().try_for_each(|(_, path, sink)| match sink {
        Sink::Png(file) => file.finish(),
        Sink::Raw(file) => file.finish(),
        Sink::Floats(heights) => write_exr(export, &path, tile.size, &heights),
    })
}

/// Moves the weights of a block whose first sample is `corner` of its tile to the pixels of a map of `side`.
/// Unity puts the first and the last of those on the tile's edges, so each is a little further from its
/// sample than the one before.
fn stretch_weights(block: &mut Block, corner: [usize; 2], side: usize) {
    let pitch = block.size[0];
    let [easts, souths] = [0, 1].map(|axis| {
        let pixels = corner[axis]..corner[axis] + block.size[axis] - 2;
        Vec::from_iter(pixels.map(|pixel| (pixel as f32 / (side - 1) as f32).min(1.0)))
    });
    let mix = |from: f32, to: f32, share: f32| from * (1.0 - share) + to * share;
    // Rounding the running total keeps the sum exact.
    let mut totals = vec![0.5_f32; block.heights.len()];
    for (_, weights) in &mut block.weights {
        for (row, &south) in souths.iter().enumerate() {
            // Each reads only its own place and later ones.
            for (at, &east) in ((row + 1) * pitch + 1..).zip(&easts) {
                let along = |at: usize| mix(weights[at].into(), weights[at + 1].into(), east);
                let (given, weight) = (totals[at] as u8, mix(along(at), along(at + pitch), south));
                totals[at] += weight;
                weights[at] = totals[at] as u8 - given;
            }
        }
    }
}

/// The bytes of one map for the first `columns` and `rows` of a row of blocks.
fn band_of(export: &Export, map: Map, band: &[Block], [columns, rows]: [usize; 2]) -> Vec<u8> {
    let (mut bytes, scale, spacing) = (Vec::new(), export.scale, export.ground.spacing() as f32);
    for (row, (number, block)) in
        (1..=rows).flat_map(|row| band.iter().enumerate().map(move |block| (row, block)))
    {
        let (pitch, heights) = (block.size[0], &block.heights);
        let places = row * pitch + 1..row * pitch + 1 + (columns - number * BLOCK).min(BLOCK);
        let weights = |number: usize| {
            block.weights.iter().find(|&&(own, _)| own == number).map(|(_, weights)| weights)
        };
        let mut mask = |is_set: &dyn Fn(usize) -> bool| {
            bytes.extend(places.clone().map(|at| 255 * u8::from(is_set(at))))
        };
        match map {
            Map::Holes => mask(&|at| block.holes[at]),
            Map::Roads => mask(&|at| block.paved[at]),
            Map::Water => mask(&|at| block.water_levels[at] > heights[at]),
            Map::WaterLevel => bytes.extend(places.flat_map(|at| {
                let level = block.water_levels[at];
                if level > heights[at] { level } else { f32::NAN }.to_le_bytes()
            })),
            Map::Height(HeightFormat::Raw16) => {
                bytes.extend(places.flat_map(|at| scale.encode(heights[at]).to_le_bytes()))
            }
            Map::Height(HeightFormat::Exr) => {
                bytes.extend(places.flat_map(|at| heights[at].to_ne_bytes()))
            }
            Map::Height(HeightFormat::Png16) => {
                bytes.extend(places.flat_map(|at| scale.encode(heights[at]).to_be_bytes()))
            }
            Map::Colour => bytes.extend(block.colours[places].as_flattened()),
            Map::Tint => {
                bytes.extend(places.flat_map(|at| terrain3d::tint(block, at, &export.layers)))
            }
            Map::Control => {
                bytes.extend(places.flat_map(|at| terrain3d::control(block, at).to_ne_bytes()))
            }
            // Red is east, green north and blue up, as OpenGL has it.
            Map::Normal => bytes.extend(places.flat_map(|at| {
                let [east, up, south] = normal(heights, pitch, at, spacing);
                [east, -south, up].map(|part| (part * 127.5 + 128.0) as u8)
            })),
            Map::Weight(number) => match weights(number) {
                Some(weights) => bytes.extend(&weights[places]),
                None => bytes.resize(bytes.len() + places.len(), 0),
            },
            Map::Splat(number) => {
                let channels = [0, 1, 2, 3].map(|channel| weights(4 * number + channel));
                bytes.extend(places.flat_map(|at| {
                    channels.map(|weights| weights.map_or(0, |weights| weights[at]))
                }));
            }
        }
    }
    bytes
}

/// From the four samples around one.
pub(super) fn normal(heights: &[f32], pitch: usize, at: usize, spacing: f32) -> [f32; 3] {
    Vec3::new(
        heights[at - 1] - heights[at + 1],
        2.0 * spacing,
        heights[at - pitch] - heights[at + pitch],
    )
    .normalize_or(Vec3::Y)
    .into()
}
