//! Settings of what lies under the surface: soil, strata, veins of ore and a floor.

use serde::{Deserialize, Serialize};
use toml::de::DeTable;

use crate::Recipe;
use crate::check::{Checked, HEIGHTS, Scope};
use crate::conditions::check_defined;

/// In each list. Every voxel that is dug is tested against all of them.
const MAX_RULES: usize = 16;
const DEPTHS: std::ops::RangeInclusive<f64> = 0.0..=100_000.0;

/// What lies under the surface. Depths are under the unedited ground, and materials are the recipe's
/// `[[material]]`s, or `dirt` or `rock`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Underground {
    /// The material of whatever is no soil, stratum or vein.
    pub rock: String,
    /// How far beds and the ends of `depths` and `heights` rise and fall, 0 to 50.
    pub undulation: f64,
    /// Nothing can be dug past this depth.
    pub floor_depth: Option<f64>,
    /// Nothing can be dug below this height.
    pub floor_height: Option<f64>,
    /// What the floor is made of. By default whatever lies there.
    pub floor_material: Option<String>,
    /// The last whose conditions hold is the soil of a place. Where none does, that is 1.5 m of `dirt`.
    pub soil: Vec<Soil>,
    /// Beds under the soil, each in place of those before it.
    #[serde(rename = "stratum")]
    pub strata: Vec<Stratum>,
    /// Lodes and pockets in the strata, each in place of those before it.
    #[serde(rename = "vein")]
    pub veins: Vec<Vein>,
}

impl Default for Underground {
    fn default() -> Self {
        Self {
            rock: "rock".into(),
            undulation: 3.0,
            floor_depth: None,
            floor_height: None,
            floor_material: None,
            soil: Vec::new(),
            strata: Vec::new(),
            veins: Vec::new(),
        }
    }
}

/// The topmost layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Soil {
    /// What it is made of.
    pub material: String,
    /// How deep it is, on average.
    pub thickness: f64,
    /// The heights of the ground that it lies under.
    pub heights: Option<[f64; 2]>,
    /// The biomes that it lies under. By default all.
    pub biomes: Vec<String>,
}

impl Default for Soil {
    fn default() -> Self {
        Self { material: "dirt".into(), thickness: 1.5, heights: None, biomes: Vec::new() }
    }
}

/// A layer that follows the ground, or level beds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Stratum {
    /// What it is made of.
    pub material: String,
    /// The depths that it lies at. By default all.
    pub depths: Option<[f64; 2]>,
    /// The heights that it lies at. By default all.
    pub heights: Option<[f64; 2]>,
    /// The biomes that it lies under. By default all.
    pub biomes: Vec<String>,
    /// The share of that rock which it takes, in level beds, 0 to 1.
    pub share: f64,
    /// Of each bed, on average.
    pub thickness: f64,
}

impl Default for Stratum {
    fn default() -> Self {
        Self {
            material: String::new(),
            depths: None,
            heights: None,
            biomes: Vec::new(),
            share: 1.0,
            thickness: 4.0,
        }
    }
}

/// Winding lodes or pockets, as of an ore.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Vein {
    /// What it is made of.
    pub material: String,
    /// The depths that it lies at. By default all.
    pub depths: Option<[f64; 2]>,
    /// The heights that it lies at. By default all.
    pub heights: Option<[f64; 2]>,
    /// The biomes that it lies under. By default all.
    pub biomes: Vec<String>,
    /// The share of that rock which it takes, 0 to 0.5.
    pub share: f64,
    /// Of a lode at its middle.
    pub thickness: f64,
    /// Of a lode, from 1 to 64 times `thickness`, and by default 12. The least gives round pockets.
    pub length: Option<f64>,
}

impl Default for Vein {
    fn default() -> Self {
        Self {
            material: String::new(),
            depths: None,
            heights: None,
            biomes: Vec::new(),
            share: 0.02,
            thickness: 3.0,
            length: None,
        }
    }
}

impl Recipe {
    /// Sorted.
    fn underground_names(&self) -> Vec<&str> {
        let mut names = self.material_names();
        if names.is_empty() {
            names.extend(["dirt", "rock"]);
        }
        names
    }

    /// Leaves out the preset's rules that name a biome or a material which the recipe's own lists replaced.
    pub(super) fn drop_orphaned_strata(&mut self, written: &DeTable) {
        let Some(mut own) = self.underground.clone() else { return };
        let table = written.get("underground").and_then(|own| own.get_ref().as_table());
        let is_written = |key: &str| table.is_some_and(|table| table.contains_key(key));
        let (materials, biomes) = (self.underground_names(), self.biome_names());
        let stays = |key: &str, material: &str, named: &[String]| {
            is_written(key)
                || materials.contains(&material) && named.iter().all(|own| biomes.contains(&&**own))
        };
        own.soil.retain(|rule| stays("soil", &rule.material, &rule.biomes));
        own.strata.retain(|rule| stays("stratum", &rule.material, &rule.biomes));
        own.veins.retain(|rule| stays("vein", &rule.material, &rule.biomes));
        self.underground = Some(own);
    }

    pub(super) fn check_underground(&self, top: &Scope) -> Checked {
        let Some(own) = &self.underground else { return Ok(()) };
        let (top, materials, biomes) =
            (top.inner("underground"), self.underground_names(), self.biome_names());
        let material = |scope: &Scope, key: &str, name: &str| {
            scope.require(key, !name.is_empty(), || {
                format!("`{key}` must name a [[material]]; use one of: {}", materials.join(", "))
            })?;
            check_defined(scope, key, "material", name, &materials).map_err(|mut fault| {
                fault.problem += "\n    A [[material]] with share = 0 lies only underground";
                fault
            })
        };
        let place = |scope: &Scope, [depths, heights]: [Option<[f64; 2]>; 2], named: &[String]| {
            scope.rising("depths", depths.unwrap_or_default(), DEPTHS)?;
            scope.rising("heights", heights.unwrap_or_default(), HEIGHTS)?;
            named.iter().try_for_each(|name| check_defined(scope, "biomes", "biome", name, &biomes))
        };
        material(&top, "rock", &own.rock)?;
        top.within("undulation", own.undulation, 0.0..=50.0)?;
        top.optional("floor_depth", own.floor_depth, DEPTHS)?;
        top.optional("floor_height", own.floor_height, HEIGHTS)?;
        if let Some(name) = &own.floor_material {
            material(&top, "floor_material", name)?;
            top.require("floor_material", own.floor_depth.or(own.floor_height).is_some(), || {
                "there is no floor; give it a `floor_depth` or a `floor_height`".into()
            })?;
        }
        top.at_most("soil", own.soil.len(), MAX_RULES)?;
        for (index, rule) in own.soil.iter().enumerate() {
            let scope = top.inner("soil").inner(index);
            material(&scope, "material", &rule.material)?;
            place(&scope, [None, rule.heights], &rule.biomes)?;
            scope.within("thickness", rule.thickness, DEPTHS)?;
        }
        top.at_most("stratum", own.strata.len(), MAX_RULES)?;
        for (index, rule) in own.strata.iter().enumerate() {
            let scope = top.inner("stratum").inner(index);
            material(&scope, "material", &rule.material)?;
            place(&scope, [rule.depths, rule.heights], &rule.biomes)?;
            scope.within("share", rule.share, 0.0..=1.0)?;
            scope.within("thickness", rule.thickness, 0.1..=1000.0)?;
        }
        top.at_most("vein", own.veins.len(), MAX_RULES)?;
        for (index, rule) in own.veins.iter().enumerate() {
            let (scope, thickness) = (top.inner("vein").inner(index), rule.thickness);
            material(&scope, "material", &rule.material)?;
            place(&scope, [rule.depths, rule.heights], &rule.biomes)?;
            scope.within("share", rule.share, 0.0..=0.5)?;
            scope.within("thickness", thickness, 0.1..=100.0)?;
            scope.optional("length", rule.length, thickness..=64.0 * thickness)?;
        }
        Ok(())
    }
}
