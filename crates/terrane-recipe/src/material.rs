//! Settings of materials: what the ground is made of, and where.

use serde::{Deserialize, Serialize};

use crate::check::{Checked, LENGTHS, Scope};
use crate::conditions::FieldRanges;
use crate::{Colour, Recipe, TextureSet};

const MAX_MATERIALS: usize = 64;
const MAX_RULES: usize = 256;

/// Lays a material over those before it, wherever all of its conditions hold. The first covers
/// whatever the others leave. Several rules may name one material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MaterialRule {
    /// Of the material.
    pub name: String,
    /// By default that of an earlier rule of the same name, or else the biome's own colours.
    pub colour: Option<Colour>,
    /// Mixed into `colour` in patches or bands. By default a darker shade of it.
    pub patch_colour: Option<Colour>,
    /// For the game's shader, from 0 (a mirror) to 1. By default 0.9.
    pub roughness: Option<f64>,
    /// Pictures to draw it with, in place of a built-in texture.
    pub texture: Option<TextureSet>,
    /// The slopes that it lies on.
    pub slopes: Option<[f64; 2]>,
    /// The heights that it lies at.
    pub heights: Option<[f64; 2]>,
    /// From -1 (hollows and gullies) to 1 (crests).
    pub curvature: Option<[f64; 2]>,
    /// From 0 (dry) through 0.5 (where rain gathers) to 1 (at and under water).
    pub wetness: Option<[f64; 2]>,
    /// From 0 (bedrock) to 1 (scree, silt and dunes).
    pub sediment: Option<[f64; 2]>,
    /// From 0 (coldest) to 1. This and the next three need generator 2.
    pub temperature: Option<[f64; 2]>,
    /// Of the climate, from 0 (driest) to 1.
    pub moisture: Option<[f64; 2]>,
    /// Its distances from a river, a lake or the sea, up to 500, which means any further too.
    pub water_distance: Option<[f64; 2]>,
    /// The depths of water over it.
    pub water_depth: Option<[f64; 2]>,
    /// The biomes that it lies in. By default all.
    pub biomes: Vec<String>,
    /// Ranges of the game's own fields, by name. They need generator 2.
    #[serde(skip_serializing_if = "FieldRanges::is_empty")]
    pub fields: FieldRanges,
    /// The share of such ground that it takes, in patches, 0 to 1. With 0, only roads, paint and the
    /// underground have it.
    pub share: f64,
    /// How much it hides of what is beneath, 0 to 1.
    pub opacity: f64,
    /// The width of the largest patches.
    pub patch_size: f64,
    /// Lays `patch_colour` in level bands about this thick, like strata.
    pub bands: Option<f64>,
    /// The height over which it fades at the ends of `heights`. By default a tenth of each.
    pub fade: Option<f64>,
    /// How far its edges stray from their conditions, from 0 (not at all) to 4.
    pub ragged: f64,
}

impl Default for MaterialRule {
    fn default() -> Self {
        Self {
            name: String::new(),
            colour: None,
            patch_colour: None,
            roughness: None,
            texture: None,
            slopes: None,
            heights: None,
            curvature: None,
            wetness: None,
            sediment: None,
            temperature: None,
            moisture: None,
            water_distance: None,
            water_depth: None,
            biomes: Vec::new(),
            fields: FieldRanges::new(),
            share: 1.0,
            opacity: 1.0,
            patch_size: 150.0,
            bands: None,
            fade: None,
            ragged: 1.0,
        }
    }
}

impl Recipe {
    /// Sorted, as a field numbers them.
    #[doc(hidden)]
    pub fn material_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.materials.iter().map(|rule| rule.name.as_str()).collect();
        if self.underground.is_some() && !names.is_empty() {
            names.extend(["dirt", "rock"]);
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    pub(super) fn check_materials(&self, top: &Scope) -> Checked {
        top.at_most("material", self.materials.len(), MAX_RULES)?;
        let count = self.material_names().len();
        top.require("material", count <= MAX_MATERIALS, || {
            format!("there are {count} materials; the limit is {MAX_MATERIALS}")
        })?;
        for (index, rule) in self.materials.iter().enumerate() {
            let scope = top.inner("material").inner(index);
            scope.name("material", &rule.name)?;
            rule.conditions().check(&scope, self)?;
            rule.texture.as_ref().map_or(Ok(()), |own| own.check(&scope.inner("texture")))?;
            scope.optional("roughness", rule.roughness, 0.0..=1.0)?;
            scope.within("share", rule.share, 0.0..=1.0)?;
            scope.within("opacity", rule.opacity, 0.0..=1.0)?;
            scope.within("patch_size", rule.patch_size, LENGTHS)?;
            scope.optional("bands", rule.bands, 0.1..=10_000.0)?;
            scope.optional("fade", rule.fade, LENGTHS)?;
            scope.within("ragged", rule.ragged, 0.0..=4.0)?;
        }
        Ok(())
    }
}
