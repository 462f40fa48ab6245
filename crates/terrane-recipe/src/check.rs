//! The range of every setting.

use std::ops::RangeInclusive;

use terrane_base::grid::MAX_COORDINATE;
use terrane_base::{Error, ErrorKind, Result};

use crate::generators::select;
use crate::parse::Dialect;
use crate::{Biome, NoiseLayer, Recipe};

const MAX_BIOMES: usize = 1024;
const MAX_LAYERS: usize = 32;
pub(super) const HEIGHTS: RangeInclusive<f64> = -100_000.0..=100_000.0;
pub(super) const LENGTHS: RangeInclusive<f64> = 0.01..=10_000_000.0;

/// A setting that is out of range.
pub struct Fault {
    /// Keys and list positions from the top of the recipe, joined by dots: `biome.2.share`.
    pub path: String,
    pub problem: String,
}

pub type Checked = Result<(), Fault>;

/// A table of the recipe, to name its keys in faults.
pub struct Scope(String);

impl Scope {
    pub fn top() -> Self {
        Self(String::new())
    }

    pub fn inner(&self, key: impl std::fmt::Display) -> Self {
        Self(format!("{}{key}.", self.0))
    }

    pub fn require(&self, key: &str, holds: bool, problem: impl FnOnce() -> String) -> Checked {
        if holds {
            Ok(())
        } else {
            Err(Fault { path: format!("{}{key}", self.0), problem: problem() })
        }
    }

    pub fn within(&self, key: &str, value: f64, range: RangeInclusive<f64>) -> Checked {
        self.require(key, range.contains(&value), || {
            let shown = if value.abs() < 1e15 { value.to_string() } else { format!("{value:e}") };
            format!("`{key}` is {shown}; use a value from {} to {}", range.start(), range.end())
        })
    }

    /// Like `within`, for a key that may be left out.
    pub fn optional(&self, key: &str, value: Option<f64>, range: RangeInclusive<f64>) -> Checked {
        value.map_or(Ok(()), |value| self.within(key, value, range))
    }

    pub fn rising(&self, key: &str, [from, to]: [f64; 2], range: RangeInclusive<f64>) -> Checked {
        self.within(key, from, range.clone())?;
        self.within(key, to, range)?;
        self.require(key, from <= to, || format!("`{key}` must rise; write [{to}, {from}]"))
    }

    /// Checks the key `name` of a `[[noun]]`.
    pub fn name(&self, noun: &str, name: &str) -> Checked {
        self.require("name", (1..=200).contains(&name.chars().count()), || {
            format!("a {noun}'s `name` needs 1 to 200 characters")
        })
    }

    /// Checks a key `points`, which holds places on the map.
    pub fn points(&self, points: &[[f64; 2]], counts: RangeInclusive<usize>) -> Checked {
        self.require("points", counts.contains(&points.len()), || {
            format!(
                "`points` has {}; give {} to {}, written like [[0, 0], [100, 50], [0, 90]]",
                points.len(),
                counts.start(),
                counts.end()
            )
        })?;
        let mut coordinates = points.as_flattened().iter();
        coordinates.try_for_each(|&c| self.within("points", c, -MAX_COORDINATE..=MAX_COORDINATE))
    }

    pub fn at_most(&self, key: &str, count: usize, limit: usize) -> Checked {
        self.require(key, count <= limit, || {
            format!("`{key}` has {count} entries; the limit is {limit}")
        })
    }
}

impl Recipe {
    /// Checks that every setting is in range.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        let rules = select(Self::GENERATORS, self.format, self.generator);
        rules.and_then(|rules| (rules.check)(self)).map_err(|Fault { path, problem }| {
            let place = path.rsplit_once('.').map(|(table, _)| format!("in {table}: "));
            Error::new(ErrorKind::Recipe, place.unwrap_or_default() + &problem)
        })
    }

    pub(super) fn check_ranges(&self, top: &Scope) -> Checked {
        if self.spacing != 0.0 || self.heightmap.is_none() {
            top.within("spacing", self.spacing, 0.01..=10_000.0)?;
        }
        for side in self.size.into_iter().flatten() {
            top.within("size", side, self.spacing..=MAX_COORDINATE)?;
        }
        check_layers(top, &self.noise)?;
        let (scope, map) = (top.inner("biome_map"), &self.biome_map);
        // Regions finer than the lattice cannot be told apart, which only matters with several.
        let smallest = if self.biomes.len() > 1 { self.spacing } else { *LENGTHS.start() };
        scope.within("size", map.size, smallest..=*LENGTHS.end())?;
        scope.within("blend", map.blend_width(), map.size / 1000.0..=map.size)?;
        scope.within("wander", map.wander, 0.0..=1.0)?;
        scope.optional("climate_size", map.climate_size, LENGTHS)?;
        scope.within("cooling", map.cooling, 0.0..=100.0)?;
        top.at_most("biome", self.biomes.len(), MAX_BIOMES)?;
        for (index, biome) in self.biomes.iter().enumerate() {
            let scope = top.inner("biome").inner(index);
            let unique = self.biomes[..index].iter().all(|earlier| earlier.name != biome.name);
            scope.require("name", unique, || {
                format!("two biomes are named `{}`; give each its own `name`", biome.name)
            })?;
            check_biome(&scope, biome)?;
            biome.conditions().check(&scope, self)?;
        }
        self.check_shaping(top)?;
        self.erosion.iter().try_for_each(|own| own.check(&top.inner("erosion")))?;
        self.simulation.iter().try_for_each(|own| own.check(&top.inner("simulation")))?;
        self.water.iter().try_for_each(|own| own.check(&top.inner("water")))?;
        self.check_materials(top)?;
        self.check_underground(top)?;
        self.check_caves(top)?;
        self.check_roads(top)?;
        self.check_props(top)?;
        self.check_rasters(top)
    }
}

fn check_biome(scope: &Scope, biome: &Biome) -> Checked {
    scope.name("biome", &biome.name)?;
    scope.within("share", biome.share, 0.0..=1_000_000.0)?;
    scope.within("height", biome.height, HEIGHTS)?;
    scope.rising("altitude", biome.altitude.unwrap_or_default(), HEIGHTS)?;
    scope.within("erosion", biome.erosion, 0.0..=1.0)?;
    scope.within("terraces", biome.terraces, 0.0..=1.0)?;
    scope.within("dunes", biome.dunes, 0.0..=1.0)?;
    scope.rising("cliff_slopes", biome.cliff_slopes, 0.0..=90.0)?;
    scope.rising("peak_heights", biome.peak_heights, HEIGHTS)?;
    check_layers(scope, biome.noise.as_deref().unwrap_or_default())
}

pub fn check_layers(owner: &Scope, layers: &[NoiseLayer]) -> Checked {
    owner.at_most("noise", layers.len(), MAX_LAYERS)?;
    for (index, layer) in layers.iter().enumerate() {
        let scope = owner.inner("noise").inner(index);
        scope.within("wavelength", layer.wavelength, LENGTHS)?;
        scope.within("amplitude", layer.amplitude, HEIGHTS)?;
        scope.within("octaves", layer.octaves.into(), 1.0..=16.0)?;
        scope.within("lacunarity", layer.lacunarity, 1.0..=8.0)?;
        scope.within("gain", layer.gain, 0.0..=1.0)?;
        scope.within("warp", layer.warp, 0.0..=4.0 * layer.wavelength)?;
        scope.optional("warp_wavelength", layer.warp_wavelength, LENGTHS)?;
        let finest =
            (1..layer.octaves).fold(layer.wavelength, |length, _| length / layer.lacunarity);
        // Past this, cell numbers under a warp would overflow, and differently on each platform.
        scope.require("octaves", layer.wavelength / finest <= 1e7, || {
            "the last octave is over 10 million times finer than the first; \
             lower `octaves` or `lacunarity`"
                .into()
        })?;
    }
    Ok(())
}
