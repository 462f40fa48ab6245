//! The one set of conditions that biomes, materials and scatter rules are placed by.

use std::ops::RangeInclusive;

use crate::check::{Checked, HEIGHTS, Scope};
use crate::{Biome, MaterialRule, Recipe, Scatter, suggest};

/// Something about the ground that a condition gives a range of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Slope,
    Height,
    Curvature,
    Wetness,
    Sediment,
    Temperature,
    Moisture,
    WaterDistance,
    WaterDepth,
}

impl Quantity {
    fn key(self) -> &'static str {
        match self {
            Self::Slope => "slopes",
            Self::Height => "heights",
            Self::Curvature => "curvature",
            Self::Wetness => "wetness",
            Self::Sediment => "sediment",
            Self::Temperature => "temperature",
            Self::Moisture => "moisture",
            Self::WaterDistance => "water_distance",
            Self::WaterDepth => "water_depth",
        }
    }

    /// A range that ends on one of these is open at that end.
    pub fn limits(self) -> RangeInclusive<f64> {
        match self {
            Self::Slope => 0.0..=90.0,
            Self::Height => HEIGHTS,
            Self::Curvature => -1.0..=1.0,
            Self::Wetness | Self::Sediment | Self::Temperature | Self::Moisture => 0.0..=1.0,
            Self::WaterDistance => 0.0..=500.0,
            Self::WaterDepth => 0.0..=100_000.0,
        }
    }
}

/// All of which must hold.
pub struct Conditions<'a> {
    /// In the order of `Quantity`. Generator 1's bits depend on that.
    pub ranges: Vec<(Quantity, [f64; 2])>,
    /// Any one of these. With none, any at all.
    pub biomes: &'a [String],
    pub materials: &'a [String],
}

impl<'a> Conditions<'a> {
    fn new(
        ranges: &[(Quantity, Option<[f64; 2]>)],
        biomes: &'a [String],
        materials: &'a [String],
    ) -> Self {
        let given = ranges.iter().filter_map(|&(quantity, range)| Some((quantity, range?)));
        Self { ranges: given.collect(), biomes, materials }
    }

    pub(super) fn check(&self, scope: &Scope, recipe: &Recipe) -> Checked {
        for &(quantity, ends) in &self.ranges {
            scope.rising(quantity.key(), ends, quantity.limits())?;
        }
        for (key, noun, named, known) in [
            ("biomes", "biome", self.biomes, Recipe::biome_names as fn(_) -> _),
            ("materials", "material", self.materials, Recipe::material_names),
        ] {
            let known = if named.is_empty() { continue } else { known(recipe) };
            named.iter().try_for_each(|name| check_defined(scope, key, noun, name, &known))?;
        }
        Ok(())
    }

    /// The key of its first range that is not of one of `known`.
    pub(super) fn key_besides(&self, known: &[Quantity]) -> Option<&'static str> {
        self.ranges.iter().find(|(own, _)| !known.contains(own)).map(|(own, _)| own.key())
    }
}

/// `name` must be among the `known` tables of `[[noun]]`.
pub(super) fn check_defined(
    scope: &Scope,
    key: &str,
    noun: &str,
    name: &str,
    known: &[&str],
) -> Checked {
    scope.require(key, known.contains(&name), || {
        let hint = match known.is_empty() {
            true => format!("add a [[{noun}]] of that name"),
            false => suggest(name, known),
        };
        format!("there is no {noun} `{name}`; {hint}")
    })
}

impl Biome {
    #[doc(hidden)]
    pub fn conditions(&self) -> Conditions<'_> {
        let ranges = [
            (Quantity::Slope, self.slopes),
            (Quantity::Height, self.heights.or(self.altitude)),
            (Quantity::Wetness, self.wetness),
            (Quantity::Temperature, self.temperature),
            (Quantity::Moisture, self.moisture),
            (Quantity::WaterDistance, self.water_distance),
        ];
        Conditions::new(&ranges, &[], &[])
    }
}

impl MaterialRule {
    #[doc(hidden)]
    pub fn conditions(&self) -> Conditions<'_> {
        let ranges = [
            (Quantity::Slope, self.slopes),
            (Quantity::Height, self.heights),
            (Quantity::Curvature, self.curvature),
            (Quantity::Wetness, self.wetness),
            (Quantity::Sediment, self.sediment),
            (Quantity::Temperature, self.temperature),
            (Quantity::Moisture, self.moisture),
            (Quantity::WaterDistance, self.water_distance),
            (Quantity::WaterDepth, self.water_depth),
        ];
        Conditions::new(&ranges, &self.biomes, &[])
    }
}

impl Scatter {
    /// Besides `slopes` and `heights`, which every rule tests on the triangle that it stands on.
    #[doc(hidden)]
    pub fn conditions(&self) -> Conditions<'_> {
        let ranges = [
            (Quantity::Curvature, self.curvature),
            (Quantity::Wetness, self.wetness),
            (Quantity::Sediment, self.sediment),
            (Quantity::Temperature, self.temperature),
            (Quantity::Moisture, self.moisture),
            (Quantity::WaterDistance, self.water_distance),
            (Quantity::WaterDepth, self.water_depth),
        ];
        Conditions::new(&ranges, &self.biomes, &self.materials)
    }
}
