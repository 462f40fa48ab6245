//! Settings of props: what each kind is, and the rules that scatter it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use terrane_base::noise::hash::Seed;

use crate::check::{Checked, HEIGHTS, Scope};
use crate::conditions::FieldRanges;
use crate::{Colour, Recipe, suggest};

const MAX_KINDS: usize = 256;
const MAX_RULES: usize = 256;

/// A built-in model. The first five are also kinds of the same names, which every world has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PropModel {
    /// A low shrub.
    Bush,
    /// A tuft of blades.
    Grass,
    /// A conifer.
    Pine,
    /// A boulder.
    Rock,
    /// A broadleaf tree.
    Tree,
    /// A columnar cactus.
    Cactus,
    /// A palm.
    Palm,
    /// A clump of tall, straight stems.
    Reed,
    /// A cottage with a gabled roof. This and the next two are also kinds, if a site names them.
    House,
    /// A square tower with a spire.
    Tower,
    /// A ridge tent.
    Tent,
}

impl PropModel {
    #[doc(hidden)]
    pub const NAMED: [(&str, Self); 5] = [
        ("bush", Self::Bush),
        ("grass", Self::Grass),
        ("pine", Self::Pine),
        ("rock", Self::Rock),
        ("tree", Self::Tree),
    ];

    #[doc(hidden)]
    pub const BUILDINGS: [(&str, Self); 3] =
        [("house", Self::House), ("tent", Self::Tent), ("tower", Self::Tower)];

    #[doc(hidden)]
    pub fn is_building(self) -> bool {
        Self::BUILDINGS.iter().any(|&(_, model)| model == self)
    }
}

/// Adds a kind of prop, or changes a built-in one. What is left out comes from its model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PropSettings {
    /// Unique. It seeds the kind's places and ids, so order in the list changes nothing.
    pub name: String,
    /// What stands for it in pictures and glTF. By default the model of its name, or a bush.
    pub model: Option<PropModel>,
    /// A binary glTF file to draw in place of the model, which still gives the defaults.
    pub mesh: Option<PathBuf>,
    /// Of its leaves, its stone or its roof.
    pub colour: Option<Colour>,
    /// From its foot to its top, at scale 1.
    pub height: Option<f64>,
    /// The radius that blocks bodies and paths, at scale 1. With 0, they pass through.
    pub footprint: Option<f64>,
    /// The least distance between two of this kind.
    pub spacing: Option<f64>,
    /// The least and greatest scale.
    pub scale: Option<[f64; 2]>,
    /// How many different shapes it has, 1 to 64.
    pub variants: Option<u32>,
    /// How much it follows the slope, from 0 (upright) to 1.
    pub lean: Option<f64>,
    /// The greatest random tilt.
    pub tilt: Option<f64>,
    /// It is streamed within this distance of an observer.
    pub draw_distance: Option<f64>,
}

/// A rule that strews one kind of prop. Where several rules for a kind apply, the densest holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scatter {
    /// The kind's name.
    pub prop: String,
    /// Props per hectare (100 × 100 m), on average. At most about 3000 / spacing² fit.
    pub density: f64,
    /// The least distance between two. By default the kind's.
    pub spacing: Option<f64>,
    /// From 0 (even) to 1 (thickets and empty glades).
    pub clumping: f64,
    /// The usual width of a thicket or a glade.
    pub clump_size: f64,
    /// The slopes that it stands on.
    pub slopes: [f64; 2],
    /// The heights that it stands at. By default all.
    pub heights: Option<[f64; 2]>,
    /// From -1 (hollows and gullies) to 1 (crests). This and the next eight need generator 2.
    pub curvature: Option<[f64; 2]>,
    /// From 0 (dry) through 0.5 (where rain gathers) to 1 (at and under water).
    pub wetness: Option<[f64; 2]>,
    /// From 0 (bedrock) to 1 (scree, silt and dunes).
    pub sediment: Option<[f64; 2]>,
    /// From 0 (coldest) to 1.
    pub temperature: Option<[f64; 2]>,
    /// Of the climate, from 0 (driest) to 1.
    pub moisture: Option<[f64; 2]>,
    /// Its distances from a river, a lake or the sea, up to 500, which means any further too.
    pub water_distance: Option<[f64; 2]>,
    /// The depths of water over it. Without this, it keeps out of water.
    pub water_depth: Option<[f64; 2]>,
    /// The biomes that it stands in. By default all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub biomes: Vec<String>,
    /// The materials that it stands on. By default all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub materials: Vec<String>,
    /// Ranges of the game's own fields, by name. They need generator 2.
    #[serde(skip_serializing_if = "FieldRanges::is_empty")]
    pub fields: FieldRanges,
    /// The least and greatest scale. By default the kind's.
    pub scale: Option<[f64; 2]>,
}

impl Default for Scatter {
    fn default() -> Self {
        Self {
            prop: String::new(),
            density: 50.0,
            spacing: None,
            clumping: 0.5,
            clump_size: 80.0,
            slopes: [0.0, 35.0],
            heights: None,
            curvature: None,
            wetness: None,
            sediment: None,
            temperature: None,
            moisture: None,
            water_distance: None,
            water_depth: None,
            biomes: Vec::new(),
            materials: Vec::new(),
            fields: FieldRanges::new(),
            scale: None,
        }
    }
}

/// What a prop's id holds of its kind's name.
pub fn kind_tag(name: &str) -> u32 {
    Seed(0).named(name).0 as u32
}

impl Recipe {
    /// The built-in kinds and the recipe's own, sorted.
    #[doc(hidden)]
    pub fn prop_names(&self) -> Vec<&str> {
        let own = self.props.iter().map(|kind| kind.name.as_str());
        let is_built = |name: &&str| self.sites.iter().any(|site| site.props.contains_key(*name));
        let buildings = PropModel::BUILDINGS.map(|(name, _)| name).into_iter().filter(is_built);
        let mut names: Vec<_> =
            own.chain(PropModel::NAMED.map(|(name, _)| name)).chain(buildings).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub(super) fn check_props(&self, top: &Scope) -> Checked {
        top.at_most("prop", self.props.len(), MAX_KINDS)?;
        let names = self.prop_names();
        for (index, kind) in self.props.iter().enumerate() {
            let (scope, name) = (top.inner("prop").inner(index), &kind.name);
            let unique = self.props[..index].iter().all(|earlier| earlier.name != *name);
            scope.require("name", unique, || {
                format!("two props are named `{name}`; give each its own `name`")
            })?;
            let twin = names.iter().any(|other| other != name && kind_tag(other) == kind_tag(name));
            scope.require("name", !twin, || {
                format!("`{name}` would share its ids with another kind; change a letter of it")
            })?;
            check_kind(&scope, kind)?;
        }
        check_rules(self, top, self.scatter.as_deref().unwrap_or_default(), &names)?;
        for (index, biome) in self.biomes.iter().enumerate() {
            check_rules(self, &top.inner("biome").inner(index), &biome.scatter, &names)?;
        }
        Ok(())
    }
}

fn check_kind(scope: &Scope, kind: &PropSettings) -> Checked {
    scope.name("prop", &kind.name)?;
    scope.optional("height", kind.height, 0.01..=500.0)?;
    scope.optional("footprint", kind.footprint, 0.0..=32.0)?;
    scope.optional("variants", kind.variants.map(f64::from), 1.0..=64.0)?;
    scope.optional("lean", kind.lean, 0.0..=1.0)?;
    scope.optional("tilt", kind.tilt, 0.0..=80.0)?;
    scope.optional("draw_distance", kind.draw_distance, 0.0..=10_000.0)?;
    check_sizes(scope, kind.spacing, kind.scale)
}

fn check_sizes(scope: &Scope, spacing: Option<f64>, scale: Option<[f64; 2]>) -> Checked {
    scope.optional("spacing", spacing, 0.2..=500.0)?;
    scale.map_or(Ok(()), |scale| scope.rising("scale", scale, 0.01..=20.0))
}

pub(super) fn check_kind_name(scope: &Scope, key: &str, name: &str, names: &[&str]) -> Checked {
    scope.require(key, names.contains(&name), || {
        format!(
            "there is no prop `{name}`; {} (a [[prop]] table adds a kind)",
            suggest(name, names)
        )
    })
}

fn check_rules(recipe: &Recipe, owner: &Scope, rules: &[Scatter], names: &[&str]) -> Checked {
    owner.at_most("scatter", rules.len(), MAX_RULES)?;
    for (index, rule) in rules.iter().enumerate() {
        let scope = owner.inner("scatter").inner(index);
        check_kind_name(&scope, "prop", &rule.prop, names)?;
        scope.within("density", rule.density, 0.0..=40_000.0)?;
        scope.within("clumping", rule.clumping, 0.0..=1.0)?;
        scope.within("clump_size", rule.clump_size, 1.0..=100_000.0)?;
        scope.rising("slopes", rule.slopes, 0.0..=90.0)?;
        scope.rising("heights", rule.heights.unwrap_or_default(), HEIGHTS)?;
        rule.conditions().check(&scope, recipe)?;
        check_sizes(&scope, rule.spacing, rule.scale)?;
    }
    Ok(())
}
