//! What each kind of walker pays for a metre of ground.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use terrane_base::{Error, Result};
use terrane_recipe::suggest;
use terrane_world::world::World;
use xxhash_rust::xxh3::xxh3_64;

const MAX_ENTRIES: usize = 256;

/// Factors on the length of a path, each from 0.01 to 1000, or infinite where a walker never goes.
///
/// A metre of ground costs the product of the factors that apply, so 1 where none does. A structure's
/// floors are priced only by zones, and the recipe's bridges as roads too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Costs {
    materials: BTreeMap<String, f64>,
    biomes: BTreeMap<String, f64>,
    zones: BTreeMap<String, f64>,
    /// Each with its angle in degrees.
    slopes: Vec<[f64; 2]>,
    road: Option<f64>,
    water: Option<f64>,
}

impl Costs {
    /// With no factor yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where a material is the strongest.
    pub fn material(mut self, name: &str, factor: f64) -> Self {
        self.materials.insert(name.into(), factor);
        self
    }

    /// Where a biome is the strongest.
    pub fn biome(mut self, name: &str, factor: f64) -> Self {
        self.biomes.insert(name.into(), factor);
        self
    }

    /// In any [`Zone`](terrane_world::structure::Zone) of this name.
    pub fn zone(mut self, name: &str, factor: f64) -> Self {
        self.zones.insert(name.into(), factor);
        self
    }

    /// On ground that is steeper than `degrees`, up or down. Of several, only the steepest applies.
    pub fn slope(mut self, degrees: f64, factor: f64) -> Self {
        self.slopes.retain(|own| own[0] != degrees);
        self.slopes.push([degrees, factor]);
        self.slopes.sort_by(|a, b| a[0].total_cmp(&b[0]));
        self
    }

    /// On roads, pads and sites' paving, in place of the factors of the material and the biome.
    pub fn road(self, factor: f64) -> Self {
        Self { road: Some(factor), ..self }
    }

    /// In water of any depth.
    pub fn water(self, factor: f64) -> Self {
        Self { water: Some(factor), ..self }
    }
}

/// Names some [`Costs`]. Equal ones have the same id, on every navmesh that they were added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CostsId(pub(crate) u64);

impl CostsId {
    /// As a number that is never 0, for hosts that cannot hold this type.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`CostsId::to_bits`].
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// Costs that have been checked, by the numbers that a world gives its materials and biomes.
pub(crate) struct Prices {
    pub id: CostsId,
    pub given: Costs,
    /// Each is empty if none is priced.
    materials: Vec<f64>,
    biomes: Vec<f64>,
    /// Each with its rise over run, gentlest first.
    slopes: Vec<[f64; 2]>,
    /// No metre costs less.
    pub least: f64,
}

/// The ground at one sample, as far as prices tell.
#[derive(Clone, Copy)]
pub(crate) struct Going {
    /// The product of the material's factor and the biome's.
    pub cover: f64,
    pub is_road: bool,
    pub is_wet: bool,
    /// Rise over run.
    pub grade: f64,
}

fn by_number(what: &str, given: &BTreeMap<String, f64>, names: &[&str]) -> Result<Vec<f64>> {
    if let Some(name) = given.keys().find(|name| !names.contains(&name.as_str())) {
        let hint =
            if names.is_empty() { "this world has none".into() } else { suggest(name, names) };
        return Err(Error::argument(format!("there is no {what} `{name}`; {hint}")));
    }
    let names = names.iter().filter(|_| !given.is_empty());
    Ok(names.map(|&name| given.get(name).copied().unwrap_or(1.0)).collect())
}

impl Prices {
    pub fn new(given: &Costs, world: &World) -> Result<Self> {
        let named = [&given.materials, &given.biomes, &given.zones].into_iter().flatten();
        let all = named
            .map(|(name, &factor)| (name.as_str(), factor))
            .chain(given.slopes.iter().map(|own| ("slope", own[1])))
            .chain(given.road.map(|factor| ("road", factor)))
            .chain(given.water.map(|factor| ("water", factor)));
        for (count, (name, factor)) in all.enumerate() {
            if count == MAX_ENTRIES {
                return Err(Error::limit(format!("costs take at most {MAX_ENTRIES} factors")));
            }
            if !(0.01..=1000.0).contains(&factor) && factor != f64::INFINITY {
                return Err(Error::argument(format!(
                    "the cost of `{name}` is {factor}; use 0.01 to 1000, or infinity for never"
                )));
            }
        }
        if let Some([degrees, _]) = given.slopes.iter().find(|own| !(0.0..90.0).contains(&own[0])) {
            return Err(Error::argument(format!(
                "a cost's slope is {degrees}; use 0 to 90 degrees"
            )));
        }
        let names = Vec::from_iter(world.materials().iter().map(|own| &*own.name));
        let materials = by_number("material", &given.materials, &names)?;
        let names = Vec::from_iter(world.biome_names().iter().map(String::as_str));
        let biomes = by_number("biome", &given.biomes, &names)?;
        let slopes =
            given.slopes.iter().map(|&[degrees, factor]| [libm::tan(degrees.to_radians()), factor]);

        let cheapest = |factors: &[f64]| factors.iter().copied().fold(1.0, f64::min);
        let least = (cheapest(&materials) * cheapest(&biomes)).min(given.road.unwrap_or(1.0))
            * given.water.unwrap_or(1.0).min(1.0)
            * given.slopes.iter().map(|own| own[1]).fold(1.0, f64::min)
            * given.zones.values().map(|factor| factor.min(1.0)).product::<f64>();
        let id = CostsId(xxh3_64(&postcard::to_stdvec(given).unwrap_or_default()) | 1);
        Ok(Self { id, given: given.clone(), materials, biomes, slopes: slopes.collect(), least })
    }

    pub fn reads_cover(&self) -> bool {
        !self.materials.is_empty() || !self.biomes.is_empty()
    }

    pub fn cover(&self, material: Option<usize>, biome: usize) -> f64 {
        let factor =
            |all: &[f64], at: Option<usize>| at.and_then(|at| all.get(at).copied()).unwrap_or(1.0);
        factor(&self.materials, material) * factor(&self.biomes, Some(biome))
    }

    pub fn road(&self) -> Option<f64> {
        self.given.road
    }

    pub fn zone(&self, name: &str) -> Option<f64> {
        self.given.zones.get(name).copied()
    }

    pub fn factor(&self, going: Going) -> f64 {
        let slope = self.slopes.iter().rev().find(|own| going.grade > own[0]);
        self.given.road.filter(|_| going.is_road).unwrap_or(going.cover)
            * self.given.water.filter(|_| going.is_wet).unwrap_or(1.0)
            * slope.map_or(1.0, |own| own[1])
    }
}
