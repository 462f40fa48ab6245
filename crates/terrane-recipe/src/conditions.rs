//! The one set of conditions that biomes, materials, scatter rules and sites are placed by.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::check::{Checked, HEIGHTS, Scope};
use crate::{Biome, MaterialRule, Recipe, Scatter, SiteKind, suggest};

/// The least and greatest value of each of a game's fields, by name.
pub type FieldRanges = BTreeMap<String, [f64; 2]>;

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
    pub fields: &'a FieldRanges,
}

impl<'a> Conditions<'a> {
    fn new(
        ranges: &[(Quantity, Option<[f64; 2]>)],
        biomes: &'a [String],
        materials: &'a [String],
        fields: &'a FieldRanges,
    ) -> Self {
        let given = ranges.iter().filter_map(|&(quantity, range)| Some((quantity, range?)));
        Self { ranges: given.collect(), biomes, materials, fields }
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
        for (name, &ends) in self.fields {
            scope.inner("fields").rising(name, ends, f64::NEG_INFINITY..=f64::INFINITY)?;
            scope.require("fields", !recipe.stages.is_empty(), || {
                format!("the field `{name}` must come from the game; name its code in a [[stage]]")
            })?;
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
        Conditions::new(&ranges, &[], &[], &self.fields)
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
        Conditions::new(&ranges, &self.biomes, &[], &self.fields)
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
        Conditions::new(&ranges, &self.biomes, &self.materials, &self.fields)
    }
}

impl SiteKind {
    #[doc(hidden)]
    pub fn conditions(&self) -> Conditions<'_> {
        let ranges = [
            (Quantity::Slope, Some(self.slopes)),
            (Quantity::Height, self.heights),
            (Quantity::Curvature, self.curvature),
            (Quantity::Wetness, self.wetness),
            (Quantity::Sediment, self.sediment),
            (Quantity::Temperature, self.temperature),
            (Quantity::Moisture, self.moisture),
            (Quantity::WaterDistance, self.water_distance),
            (Quantity::WaterDepth, self.water_depth),
        ];
        Conditions::new(&ranges, &self.biomes, &self.materials, &self.fields)
    }
}

impl Recipe {
    /// Of every biome, material, scatter rule and site.
    #[doc(hidden)]
    pub fn all_conditions(&self) -> impl Iterator<Item = Conditions<'_>> {
        let rules = self.biomes.iter().flat_map(|biome| &biome.scatter);
        (rules.chain(self.scatter.iter().flatten()).map(Scatter::conditions))
            .chain(self.biomes.iter().map(Biome::conditions))
            .chain(self.materials.iter().map(MaterialRule::conditions))
            .chain(self.sites.iter().map(SiteKind::conditions))
    }
}
