//! Settings of sites, and of the roads that join them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use terrane_base::grid::MAX_COORDINATE;

use crate::check::{Checked, Scope};
use crate::conditions::{FieldRanges, check_defined};
use crate::prop::check_kind_name;
use crate::{Colour, Recipe, kind_tag};

const MAX_KINDS: usize = 16;
/// On one site.
const MAX_PROPS: u32 = 500;
/// In metres. All the ground that a road may cross is searched.
const LONGEST_REACH: f64 = 12_000.0;
/// In spacings of all the joined kinds together. The pairs of sites to try grow as its fourth power.
const MOST_NEIGHBOURS: f64 = 4.5;

/// A kind of place, such as a village or a camp, that is found wherever its conditions hold. Its
/// ground is levelled and cleared of props. It needs generator 2.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SiteKind {
    /// Unique. It seeds the kind's places and ids. Later kinds keep away from earlier ones.
    pub name: String,
    /// The usual distance between two. For a unique one, how far from `near` it may be.
    pub spacing: f64,
    /// Of its levelled ground.
    pub radius: f64,
    /// The share of the places that suit it which get one, 0 to 1.
    pub share: f64,
    /// Whether the world has only one.
    pub unique: bool,
    /// Where a unique one is looked for, as `[x, z]`. By default the middle of the world.
    pub near: Option<[f64; 2]>,
    /// The least distance from its shoulder to that of any other site.
    pub apart: f64,
    /// Whether roads join it to its neighbours.
    pub roads: bool,
    /// The width around it over which it blends into the ground. By default 0.7 of its radius.
    pub shoulder: Option<f64>,
    /// The height of each terrace. Without it, all of the site has one height.
    pub terrace_step: Option<f64>,
    /// A grey picture whose heights are added to it. It spans the site, with its top to the heading.
    pub stamp: Option<PathBuf>,
    /// What the stamp's black and its white add.
    pub stamp_heights: [f64; 2],
    /// The name of the material that it is paved with.
    pub material: Option<String>,
    /// Of its paving. By default its material's, or that of packed earth.
    pub colour: Option<Colour>,
    /// The share of its radius that is paved, 0 to 1.
    pub paved: f64,
    /// How many props of each kind stand on it, at most: `{ house = 12, tower = 1 }`.
    pub props: BTreeMap<String, u32>,
    /// The slopes that it is found on, taken across it.
    pub slopes: [f64; 2],
    /// The heights that it is found at. This and the rest are tested at its middle.
    pub heights: Option<[f64; 2]>,
    /// From -1 (hollows and gullies) to 1 (crests).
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
    /// The depths of water there. Without this, all of the site keeps out of water.
    pub water_depth: Option<[f64; 2]>,
    /// The biomes that it is found in. By default all.
    pub biomes: Vec<String>,
    /// The materials that it is found on. By default all.
    pub materials: Vec<String>,
    /// Ranges of the game's own fields, by name.
    pub fields: FieldRanges,
}

impl Default for SiteKind {
    fn default() -> Self {
        Self {
            name: String::new(),
            spacing: 2000.0,
            radius: 40.0,
            share: 1.0,
            unique: false,
            near: None,
            apart: 50.0,
            roads: false,
            shoulder: None,
            terrace_step: None,
            stamp: None,
            stamp_heights: [0.0, 5.0],
            material: None,
            colour: None,
            paved: 1.0,
            props: BTreeMap::new(),
            slopes: [0.0, 10.0],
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
        }
    }
}

impl SiteKind {
    /// In radii: how far the rim of its levelled ground wanders out.
    #[doc(hidden)]
    pub const RIM: f64 = 1.2;

    #[doc(hidden)]
    pub fn shoulder_width(&self) -> f64 {
        self.shoulder.unwrap_or(0.7 * self.radius)
    }

    /// From its middle to the end of its shoulder.
    #[doc(hidden)]
    pub fn reach(&self) -> f64 {
        Self::RIM * self.radius + self.shoulder_width()
    }

    fn check(&self, scope: &Scope, recipe: &Recipe) -> Checked {
        let spacings = match (self.unique, self.roads) {
            (true, _) => 0.0..=16_000.0,
            (false, true) => 500.0..=1e7,
            (false, false) => 200.0..=1e7,
        };
        scope.within("spacing", self.spacing, spacings)?;
        scope.within("radius", self.radius, 1.0..=500.0)?;
        scope.within("share", self.share, 0.0..=1.0)?;
        scope.within("apart", self.apart, 0.0..=5000.0)?;
        scope.optional("shoulder", self.shoulder, 0.1..=500.0)?;
        scope.optional("terrace_step", self.terrace_step, 0.2..=50.0)?;
        scope.within("paved", self.paved, 0.0..=1.0)?;
        let least = 2.0 * self.reach() + self.apart;
        scope.require("spacing", self.unique || self.spacing >= least, || {
            format!(
                "`spacing` is {}; with this `radius`, `shoulder` and `apart`, use {} or more",
                self.spacing,
                least.ceil()
            )
        })?;
        scope.require("near", self.unique || self.near.is_none(), || {
            "`near` is for a site with unique = true".into()
        })?;
        scope.require("share", !self.unique || self.share == 1.0, || {
            "a site with unique = true has no `share`".into()
        })?;
        for coordinate in self.near.into_iter().flatten() {
            scope.within("near", coordinate, -MAX_COORDINATE..=MAX_COORDINATE)?;
        }
        for height in self.stamp_heights {
            scope.within("stamp_heights", height, -1000.0..=1000.0)?;
        }
        check_material(scope, &self.material, recipe)?;
        let names = recipe.prop_names();
        self.props.keys().try_for_each(|name| check_kind_name(scope, "props", name, &names))?;
        let count: u64 = self.props.values().map(|&count| u64::from(count)).sum();
        scope.require("props", count <= MAX_PROPS.into(), || {
            format!("`props` adds up to {count}; the limit is {MAX_PROPS}")
        })?;
        self.conditions().check(scope, recipe)
    }
}

/// The roads between sites that have `roads = true`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RoadNetwork {
    /// Of a road's level surface.
    pub width: f64,
    /// The steepest rise over run: 0.1 is 10%.
    pub max_grade: f64,
    /// The furthest that two joined sites are apart. By default 1.8 times the least spacing.
    pub reach: Option<f64>,
    /// How far a road may stray from the straight line, 0 to 1.
    pub detour: f64,
    /// No road is built that would need a longer bridge.
    pub longest_bridge: f64,
    /// The name of the material that roads are paved with.
    pub material: Option<String>,
    /// By default its material's, or that of packed earth.
    pub colour: Option<Colour>,
}

impl Default for RoadNetwork {
    fn default() -> Self {
        Self {
            width: 5.0,
            max_grade: 0.1,
            reach: None,
            detour: 0.25,
            longest_bridge: 200.0,
            material: None,
            colour: None,
        }
    }
}

fn check_material(scope: &Scope, name: &Option<String>, recipe: &Recipe) -> Checked {
    let check = |name: &String| {
        check_defined(scope, "material", "material", name, &recipe.material_names())
    };
    name.iter().try_for_each(check)
}

impl Recipe {
    /// Of the kinds of site that roads join, other than unique ones.
    fn road_spacings(&self) -> impl Iterator<Item = f64> {
        self.sites.iter().filter(|kind| kind.roads && !kind.unique).map(|kind| kind.spacing)
    }

    fn longest_road_reach(&self) -> f64 {
        let density: f64 = self.road_spacings().map(|spacing| 1.0 / (spacing * spacing)).sum();
        (MOST_NEIGHBOURS / density.abs().sqrt()).round().min(LONGEST_REACH)
    }

    /// See [`RoadNetwork::reach`].
    #[doc(hidden)]
    pub fn road_reach(&self) -> f64 {
        let own = self.road_network.as_ref().and_then(|network| network.reach);
        let least = self.road_spacings().fold(f64::INFINITY, f64::min);
        own.unwrap_or((1.8 * least).min(self.longest_road_reach()))
    }

    pub(super) fn check_sites(&self, top: &Scope) -> Checked {
        top.at_most("site", self.sites.len(), MAX_KINDS)?;
        for (index, kind) in self.sites.iter().enumerate() {
            let (scope, name) = (top.inner("site").inner(index), &kind.name);
            scope.name("site", name)?;
            let is_new =
                self.sites[..index].iter().all(|own| kind_tag(&own.name) != kind_tag(name));
            scope.require("name", is_new, || {
                format!("`{name}` would share its ids with another site; give it its own `name`")
            })?;
            kind.check(&scope, self)?;
        }
        let Some(network) = &self.road_network else { return Ok(()) };
        let scope = top.inner("road_network");
        scope.within("width", network.width, 1.0..=30.0)?;
        scope.within("max_grade", network.max_grade, 0.02..=1.0)?;
        scope.within("reach", self.road_reach(), 0.0..=self.longest_road_reach())?;
        scope.within("detour", network.detour, 0.0..=1.0)?;
        scope.within("longest_bridge", network.longest_bridge, 0.0..=1000.0)?;
        check_material(&scope, &network.material, self)
    }
}
