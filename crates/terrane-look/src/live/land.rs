//! The light on the land around an eye, in nested squares that each reach twice as far as the last.
//!
//! Whatever is drawn reads these by its place, so mountains shade ground, trees and water across the
//! whole view.

use glam::{Vec2, Vec3};
use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::grid::Area;
use terrane_recipe::PropModel;
use terrane_world::ground::Square;
use terrane_world::world::World;

use super::Edited;
use super::shade::{Plane, facing, shadow_tops};
use crate::art::{byte, is_tree};
use crate::light::{decode, linear};
use crate::relief::prominence;

pub const MAX_LAND_LEVELS: usize = 8;
/// Samples along the side of a tile. A level moves by whole tiles.
const TILE: usize = 64;
/// In metres: about the finest step between samples.
const FINEST: f64 = 4.0;
/// In metres above the ground: where the second sunlight is taken.
const TREE_TOPS: f32 = 12.0;
/// In radians. The light is worked out again once the sun has moved this far.
const SUN_STEP: f32 = 0.003;

/// One square, as two textures.
pub struct LandLevel {
    pub level: usize,
    /// Where its first sample is, in metres.
    pub corner: [f64; 2],
    /// Out of 255: the sunlight on the ground, the sunlight 12 m above it, how much sky the ground sees
    /// with 204 for a plain, and how much of it trees cover.
    pub light: Vec<[u8; 4]>,
    /// What water mirrors, as the bits of halves: the lit colour, and the height of the ground and its trees.
    pub skyline: Vec<[u16; 4]>,
}

#[derive(Clone, Copy, Default)]
struct Sample {
    /// Of the ground or of the water over it.
    height: f32,
    /// In sRGB, with its trees, and how much of it those cover.
    colour: [u8; 4],
    /// Of its trees, in metres.
    tree_height: u8,
}

#[derive(Default)]
struct Level {
    /// Its first tile, once it has been made.
    first: Option<[i64; 2]>,
    tiles: FxHashMap<[i64; 2], Vec<Sample>>,
    /// The greater of the ground and its shadow, which finer levels start from.
    tops: Plane,
    openness: Plane,
}

struct TreeKind {
    number: usize,
    /// In square metres.
    crown: f32,
    height: f32,
    colour: Vec3,
}

pub struct Land {
    world: World,
    trees: Vec<TreeKind>,
    range: f64,
    /// Tiles along the side of a level.
    tiles: usize,
    /// Of level 0, in spacings.
    stride: i64,
    levels: Vec<Level>,
    sun: Vec3,
}

impl Land {
    /// `side` is a multiple of 128 samples. The ground beyond `range` metres is not looked at.
    pub fn new(world: &World, side: usize, range: f64, has_trees: bool) -> Self {
        let kinds = world.prop_kinds().iter().enumerate();
        let trees = kinds.filter(|&(number, kind)| {
            has_trees && is_tree(kind) && world.prop_index().may_have_props(number)
        });
        let trees = trees.map(|(number, kind)| {
            let height = kind.own_model.as_ref().map_or(kind.height as f32, |own| own.height());
            let radius = match kind.model {
                PropModel::Cactus => 0.08,
                PropModel::Pine => 0.3,
                PropModel::Palm => 0.25,
                _ => 0.48,
            } * height;
            TreeKind {
                number,
                crown: std::f32::consts::PI * radius * radius,
                height,
                colour: linear(kind.colour.0),
            }
        });
        let mut land = Self {
            world: world.clone(),
            trees: trees.collect(),
            range,
            tiles: side / TILE,
            stride: 1 << (FINEST / world.spacing()).log2().round().max(0.0) as u32,
            levels: Vec::new(),
            sun: Vec3::ZERO,
        };
        let wanted = (range / (land.reach() * land.step(0))).log2().ceil().max(0.0) as usize + 1;
        land.stride <<= wanted.saturating_sub(MAX_LAND_LEVELS);
        land.levels.resize_with(wanted.min(MAX_LAND_LEVELS), Level::default);
        land
    }

    pub fn level_count(&self) -> usize {
        self.levels.len()
    }

    /// Metres between the samples of a level.
    pub fn step(&self, level: usize) -> f64 {
        (self.stride << level) as f64 * self.world.spacing()
    }

    /// In samples along x and z: how far from the eye every level reaches, once it is up to date.
    pub fn reach(&self) -> f64 {
        (self.tiles as f64 / 2.0 - 0.7) * TILE as f64
    }

    /// Where a level should start. It stays where it is until the eye is well past the middle of a tile.
    fn first_for(&self, level: usize, eye: [f64; 2]) -> [i64; 2] {
        let ideal = eye.map(|own| own / self.step(level) / TILE as f64 - self.tiles as f64 / 2.0);
        let is_near = |first: &[i64; 2]| (0..2).all(|i| (first[i] as f64 - ideal[i]).abs() < 0.6);
        self.levels[level].first.filter(is_near).unwrap_or(ideal.map(|own| own.round() as i64))
    }

    /// Whether `update` would change nothing, if there are no edits. `sun` points at it.
    pub fn is_current(&self, eye: [f64; 2], sun: [f32; 3]) -> bool {
        self.sun.distance(sun.into()) < SUN_STEP && self.is_around(eye)
    }

    /// Whether every level is where it should be for an eye.
    pub fn is_around(&self, eye: [f64; 2]) -> bool {
        (0..self.levels.len())
            .all(|level| self.levels[level].first == Some(self.first_for(level, eye)))
    }

    /// Gives the levels that have changed.
    pub fn update(
        &mut self,
        eye: [f64; 2],
        sun: [f32; 3],
        edits: &[Edited],
    ) -> Result<Vec<LandLevel>> {
        let has_sun_moved = self.sun.distance(sun.into()) >= SUN_STEP;
        if has_sun_moved {
            self.sun = sun.into();
        }
        // A coarser level casts its shadows into all the finer ones.
        let (mut changed, mut is_reshaped) = (Vec::new(), false);
        for level in (0..self.levels.len()).rev() {
            is_reshaped |= self.gather(level, eye, edits)?;
            if is_reshaped || has_sun_moved {
                changed.push(self.light(level, is_reshaped));
            }
        }
        Ok(changed)
    }

    /// Brings a level's tiles up to date, and says whether any changed.
    fn gather(&mut self, level: usize, eye: [f64; 2], edits: &[Edited]) -> Result<bool> {
        let (first, step, count) =
            (self.first_for(level, eye), self.step(level), self.tiles as i64);
        let area = |tile: [i64; 2]| {
            let min = tile.map(|own| own as f64 * step * TILE as f64);
            Area { min, max: min.map(|own| own + step * TILE as f64) }
        };
        let mut old = std::mem::take(&mut self.levels[level].tiles);
        let mut has_changed = self.levels[level].first.replace(first) != Some(first);
        let ground = self.world.reachable().area(self.world.spacing());
        // The eye may cross a tile before the level moves.
        let range = self.range + 1.2 * step * TILE as f64;
        for tile in (0..count * count).map(|at| [first[0] + at % count, first[1] + at / count]) {
            let area = area(tile);
            if area.distance_squared(eye) > range * range || area.overlap(&ground).is_none() {
                continue;
            }
            let known =
                old.remove(&tile).filter(|_| !edits.iter().any(|edit| edit.shows_in(&area, step)));
            has_changed |= known.is_none();
            let samples = known.map_or_else(|| self.survey(level, tile), Ok)?;
            self.levels[level].tiles.insert(tile, samples);
        }
        Ok(has_changed)
    }

    fn survey(&self, level: usize, tile: [i64; 2]) -> Result<Vec<Sample>> {
        let (stride, spacing) = (self.stride << level, self.world.spacing());
        let first = tile.map(|own| own * TILE as i64 * stride);
        let (mut samples, index) = (vec![Sample::default(); TILE * TILE], self.world.prop_index());
        self.world.sampler().survey(Square { first, stride, side: TILE }, |sample| {
            let place = [sample.index % TILE, sample.index / TILE];
            let point = [0, 1].map(|i| (first[i] + place[i] as i64 * stride) as f64 * spacing);
            let (mut crowns, mut height, mut colour) = (1e-6, 0.0, Vec3::ZERO);
            if !self.trees.is_empty() {
                let habitat = sample.habitat();
                for kind in &self.trees {
                    let own = index.density_at(kind.number, point, &habitat) as f32 * kind.crown;
                    (crowns, height, colour) =
                        (crowns + own, height + own * kind.height, colour + own * kind.colour);
                }
            }
            let cover = 1.0 - (-crowns).exp();
            // From the side, trees hide far more of the ground than they stand over.
            let colour =
                decode(sample.colour()).lerp(0.5 * colour / crowns, (3.0 * cover).min(1.0));
            let [red, green, blue] = colour.to_array().map(terrane_base::colour::srgb_byte);
            samples[sample.index] = Sample {
                height: sample.height() + sample.depth().max(0.0),
                colour: [red, green, blue, byte(cover)],
                tree_height: (height / crowns * (2.5 * cover).min(0.85)) as u8,
            };
        })?;
        Ok(samples)
    }

    /// All of a level. Where it has no tile, the ground is level with its lowest.
    fn samples(&self, level: usize) -> Vec<Sample> {
        let (own, side) = (&self.levels[level], self.tiles * TILE);
        let lowest =
            own.tiles.values().flatten().map(|own| own.height).reduce(f32::min).unwrap_or_default();
        let mut samples = vec![Sample { height: lowest, ..Sample::default() }; side * side];
        for (tile, rows) in &own.tiles {
            let [x, z] =
                [0, 1].map(|i| (tile[i] - own.first.unwrap_or_default()[i]) as usize * TILE);
            for (row, line) in rows.chunks_exact(TILE).enumerate() {
                samples[(z + row) * side + x..][..TILE].copy_from_slice(line);
            }
        }
        samples
    }

    /// The next coarser level, and where a level's first sample lies in it, in the finer one's samples.
    fn coarser(&self, level: usize) -> Option<(&Level, Vec2)> {
        let (own, coarser) = (&self.levels[level], self.levels.get(level + 1)?);
        let [first, theirs] = [own, coarser].map(|own| own.first.unwrap_or_default());
        let corner = [0, 1].map(|i| ((first[i] - 2 * theirs[i]) * TILE as i64) as f32);
        Some((coarser, corner.into()))
    }

    /// Each level adds the hollows of its own size to those of the coarser ones.
    fn openness(&self, level: usize, heights: &Plane) -> Plane {
        let (side, coarser) = (heights.side, self.coarser(level));
        let mut values = prominence(&heights.values, [side; 2], self.step(level) as f32, 3);
        for (z, row) in (0_u16..).zip(values.chunks_exact_mut(side)) {
            for (x, value) in (0_u16..).zip(row) {
                let place = Vec2::new(x.into(), z.into());
                *value = 0.75 * *value
                    + coarser.map_or(1.0, |(own, corner)| own.openness.at((corner + place) / 2.0));
            }
        }
        Plane { side, values }
    }

    /// `is_reshaped` is false if only the sun has moved, which it does several times a second in a short day.
    fn light(&mut self, level: usize, is_reshaped: bool) -> LandLevel {
        let (samples, side, step) =
            (self.samples(level), self.tiles * TILE, self.step(level) as f32);
        let heights = Plane { side, values: samples.iter().map(|own| own.height).collect() };
        if is_reshaped {
            self.levels[level].openness = self.openness(level, &heights);
        }
        let (coarser, sun, softness) = (self.coarser(level), self.sun, (0.45 * step).max(1.5));
        let beyond =
            |place: Vec2| coarser.map_or(-1e6, |(own, corner)| own.tops.at((corner + place) / 2.0));
        let mut tops = shadow_tops(&heights, step, sun, beyond);

        let (mut light, mut skyline) = (Vec::with_capacity(side * side), vec![[0; 4]; side * side]);
        let (mut facings, mut mirrored) = (vec![0.0; side], Vec::with_capacity(side));
        for row in 0..side {
            let span = row * side..(row + 1) * side;
            facing(&heights, row, step, sun, &mut facings);
            let openness = &self.levels[level].openness.values[span.clone()];
            let samples = samples[span.clone()].iter().zip(&mut tops.values[span.clone()]);
            mirrored.clear();
            for ((sample, top), (openness, facing)) in samples.zip(openness.iter().zip(&facings)) {
                let clearance = Vec2::new(0.0, TREE_TOPS) + (sample.height - *top);
                let sunlight = (1.0 + clearance / softness).clamp(Vec2::ZERO, Vec2::ONE);
                let sky = 0.8 * openness.clamp(0.3, 1.2);
                light.push([byte(sunlight.x), byte(sunlight.y), byte(sky), sample.colour[3]]);
                *top = top.max(sample.height);

                let colour = decode(sample.colour) * (0.16 + 0.84 * facing * sunlight.x);
                let height = sample.height + f32::from(sample.tree_height);
                mirrored.push(colour.extend(height.clamp(-60_000.0, 60_000.0)).to_array());
            }
            let halves = skyline[span].as_flattened_mut().reinterpret_cast_mut::<f16>();
            halves.convert_from_f32_slice(mirrored.as_flattened());
        }
        self.levels[level].tops = tops;
        let first = self.levels[level].first.unwrap_or_default();
        let corner = first.map(|own| own as f64 * TILE as f64 * self.step(level));
        LandLevel { level, corner, light, skyline }
    }
}
