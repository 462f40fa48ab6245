//! Recipes for generated maps. Lengths are in pixels. A depth is a share of the map's height, from
//! 0 at the top to 1 at the bottom.

use serde::{Deserialize, Serialize};
use terrane_recipe::NoiseLayer;
use terrane_recipe::check::{Checked, Scope, check_layers};
use terrane_recipe::generators::select;
use terrane_recipe::parse::Dialect;

use crate::types::Settings;

const MAX_ENTRIES: usize = 32;
const LENGTHS: std::ops::RangeInclusive<f64> = 1.0..=1_000_000.0;

/// Marks a recipe as a side view's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum View {
    /// The only one.
    #[default]
    Side,
}

/// The texture that is painted over a material's colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Pattern {
    /// Fine grain and soft patches.
    #[default]
    Speckled,
    /// Rounded stones with dark joints.
    Stones,
    /// Thin wavy beds.
    Banded,
    /// Bright facets.
    Crystal,
}

/// Everything that decides a generated map. There is ground where the profile and the noise add
/// up to more than zero. [`Recipe::preset`] is the usual place to start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// Tells this recipe from a 3D world's.
    pub view: View,
    /// The version of the recipe's layout.
    pub format: u32,
    /// The version of the arithmetic. A released version always gives the same bits.
    pub generator: u32,
    /// Picks one of the maps that the other settings allow.
    pub seed: u64,
    /// Width and height.
    pub size: [u32; 2],
    /// Pairs of a depth and a value, by rising depth. The value runs straight between them.
    pub profile: Vec<[f64; 2]>,
    /// Added at the left and right borders, fading over an eighth of the width: above zero for
    /// walls, below for shores.
    pub sides: f64,
    /// Added to the profile.
    pub noise: Vec<NoiseLayer>,
    /// How many times wider than high the shapes of noise and tunnels are.
    pub stretch: f64,
    /// Islands and hollows of fewer pixels are left out.
    pub smallest_feature: u32,
    /// Vacant pixels below this depth are filled with the first liquid.
    pub sea_level: Option<f64>,
    /// Islands in the air.
    pub floating: FloatingIslands,
    /// Stalactites and stalagmites.
    pub spikes: Spikes,
    /// Winding passages.
    #[serde(rename = "tunnel")]
    pub tunnels: Vec<Tunnel>,
    /// What the ground is made of, from the top down. Above the first, it is the first material.
    #[serde(rename = "stratum")]
    pub strata: Vec<Stratum>,
    /// Layers on every surface that faces up, outermost first.
    #[serde(rename = "cover")]
    pub covers: Vec<Cover>,
    /// Pockets within the ground. Where two meet, the later one wins.
    #[serde(rename = "vein")]
    pub veins: Vec<Vein>,
    /// Loose material that lies in hollows.
    #[serde(rename = "pool")]
    pub pools: Vec<Pool>,
    /// The materials, the scale and the rules of the terrain.
    pub settings: Settings,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            view: View::Side,
            format: 1,
            generator: 1,
            seed: 1,
            size: [2048, 1024],
            profile: vec![[0.0, -100.0], [1.0, 100.0]],
            sides: 0.0,
            noise: Vec::new(),
            stretch: 1.0,
            smallest_feature: 400,
            sea_level: None,
            floating: FloatingIslands::default(),
            spikes: Spikes::default(),
            tunnels: Vec::new(),
            strata: Vec::new(),
            covers: Vec::new(),
            veins: Vec::new(),
            pools: Vec::new(),
            settings: Settings::default(),
        }
    }
}

/// Declares a table of a recipe with the default of each key.
macro_rules! table {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $key:ident: $type:ty = $default:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$about])* pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }
    };
}

table! {
    /// Islands with a flat top and a hanging keel, in a row across the map.
    FloatingIslands {
        /// From one to the next; 0 for none.
        spacing: f64 = 0.0,
        /// The least and the greatest width.
        widths: [f64; 2] = [140.0, 300.0],
        /// Their tops lie between these depths.
        depths: [f64; 2] = [0.1, 0.3],
    }
}

table! {
    /// Spikes on ceilings, and shorter ones on floors.
    Spikes {
        /// Tries for each million pixels of map.
        frequency: f64 = 0.0,
        /// The greatest length.
        length: f64 = 60.0,
    }
}

table! {
    /// A network of passages, where a noise crosses zero.
    Tunnel {
        /// The size of its loops.
        wavelength: f64 = 500.0,
        /// Its usual width.
        width: f64 = 40.0,
        /// It pinches out beyond these depths.
        depths: [f64; 2] = [0.0, 1.0],
    }
}

table! {
    /// A bed of one material, down to the next.
    Stratum {
        /// Its name.
        material: String = "ground".into(),
        /// Its texture.
        pattern: Pattern = Pattern::Stones,
        /// Where it starts, give or take a wave.
        depth: f64 = 0.0,
    }
}

table! {
    /// A layer such as grass, soil or snow.
    Cover {
        /// Its name.
        material: String = "ground".into(),
        /// Its texture.
        pattern: Pattern = Pattern::Speckled,
        /// Up to 48. All covers together end 64 pixels down.
        thickness: f64 = 6.0,
        /// It lies only on surfaces between these depths.
        depths: [f64; 2] = [0.0, 1.0],
    }
}

table! {
    /// Pockets of ore, sand or water, sealed in the ground.
    Vein {
        /// Its name.
        material: String = "ground".into(),
        /// Its texture.
        pattern: Pattern = Pattern::Speckled,
        /// The distance between pockets.
        wavelength: f64 = 200.0,
        /// From 0 for none to 1 for half the ground.
        richness: f64 = 0.3,
        /// It thins out beyond these depths.
        depths: [f64; 2] = [0.0, 1.0],
    }
}

table! {
    /// Ponds or drifts, level and at rest.
    Pool {
        /// Its name.
        material: String = "water".into(),
        /// Tries for each million pixels of map.
        frequency: f64 = 4.0,
        /// The deepest, in pixels.
        deepest: f64 = 48.0,
    }
}

impl Recipe {
    pub(crate) fn check(&self) -> Checked {
        (select(Self::GENERATORS, self.format, self.generator)?.check)(self)
    }

    pub(crate) fn check_gen_1(&self) -> Checked {
        let (top, shares) = (Scope::top(), 0.0..=1.0);
        let size = crate::types::check_size(self.size).err();
        top.require("size", size.is_none(), || size.map(|e| e.to_string()).unwrap_or_default())?;
        self.settings.check(&top.inner("settings"))?;
        top.within("profile", self.profile.len() as f64, 1.0..=1000.0)?;
        for &[depth, value] in &self.profile {
            top.within("profile", depth, shares.clone())?;
            top.within("profile", value, -1e6..=1e6)?;
        }
        let rises = self.profile.is_sorted_by(|a, b| a[0] < b[0]);
        top.require("profile", rises, || "the depths in `profile` must rise".into())?;
        top.within("sides", self.sides, -1e6..=1e6)?;
        check_layers(&top, &self.noise)?;
        top.within("stretch", self.stretch, 0.1..=10.0)?;
        top.within("sea_level", self.sea_level.unwrap_or(0.0), shares.clone())?;
        let has_sea = self.sea_level.is_none() || self.first_liquid().is_some();
        top.require("sea_level", has_sea, || "a sea needs a liquid among the materials".into())?;

        let (scope, floating) = (top.inner("floating"), &self.floating);
        scope.rising("widths", floating.widths, 16.0..=4096.0)?;
        scope.rising("depths", floating.depths, shares.clone())?;
        if floating.spacing != 0.0 {
            scope.within("spacing", floating.spacing, floating.widths[1]..=1e6)?;
        }
        top.inner("spikes").within("frequency", self.spikes.frequency, 0.0..=2000.0)?;
        top.inner("spikes").within("length", self.spikes.length, 1.0..=256.0)?;

        let entries = |key: &str, count: usize, check: &dyn Fn(usize, &Scope) -> Checked| {
            top.at_most(key, count, MAX_ENTRIES)?;
            (0..count).try_for_each(|at| check(at, &top.inner(key).inner(at)))
        };
        let known = |scope: &Scope, name| self.settings.require_material(scope, "material", name);
        entries("tunnel", self.tunnels.len(), &|at, scope| {
            let tunnel = &self.tunnels[at];
            scope.within("wavelength", tunnel.wavelength, LENGTHS)?;
            scope.within("width", tunnel.width, 0.0..=tunnel.wavelength)?;
            scope.rising("depths", tunnel.depths, shares.clone())
        })?;
        entries("stratum", self.strata.len(), &|at, scope| {
            known(scope, &self.strata[at].material)?;
            let above = at.checked_sub(1).map_or(0.0, |above| self.strata[above].depth);
            scope.within("depth", self.strata[at].depth, above..=1.0)
        })?;
        entries("cover", self.covers.len(), &|at, scope| {
            known(scope, &self.covers[at].material)?;
            scope.within("thickness", self.covers[at].thickness, 0.0..=48.0)?;
            scope.rising("depths", self.covers[at].depths, shares.clone())
        })?;
        entries("vein", self.veins.len(), &|at, scope| {
            let vein = &self.veins[at];
            known(scope, &vein.material)?;
            scope.within("wavelength", vein.wavelength, LENGTHS)?;
            scope.within("richness", vein.richness, shares.clone())?;
            scope.rising("depths", vein.depths, shares.clone())
        })?;
        entries("pool", self.pools.len(), &|at, scope| {
            known(scope, &self.pools[at].material)?;
            scope.within("frequency", self.pools[at].frequency, 0.0..=200.0)?;
            scope.within("deepest", self.pools[at].deepest, 4.0..=512.0)
        })
    }

    pub(crate) fn first_liquid(&self) -> Option<u8> {
        let mut materials = self.settings.materials.iter();
        materials.position(|material| material.phase == crate::Phase::Liquid).map(|at| at as u8)
    }
}
