//! The settings of a side-view terrain, and their ranges.

use serde::{Deserialize, Serialize};
use terrane_recipe::check::{Checked, Scope};
use terrane_recipe::suggest;

use super::material::{Material, Phase};

/// Which pieces stay when an edit cuts the ground apart.
///
/// Under every rule, a piece that no edit has touched stays, and so does one that holds
/// indestructible material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Anchoring {
    /// The largest side of a cut stays.
    #[default]
    Largest,
    /// Pieces that reach the map's last row stay.
    Bottom,
    /// Pieces that reach any border of the map stay.
    Borders,
    /// Nothing falls, and no time is spent looking for loose pieces.
    Everything,
}

/// How a terrain is scaled, what it is made of and how it breaks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Pixels in one world unit, from 0.001 to 100,000.
    pub pixels_per_unit: f64,
    /// The point of the map that is the world's origin: `[0, 0]` is the bottom left corner and
    /// `[1, 1]` the top right.
    pub pivot: [f64; 2],
    /// A sprite's pixel is ground when its alpha is above this.
    pub alpha_threshold: u8,
    /// Which pieces stay after a cut.
    pub anchoring: Anchoring,
    /// A loose piece of fewer pixels is debris, not a fragment.
    pub smallest_fragment: u32,
    /// Whether debris falls as grains of powder. If not, it is only reported.
    pub keep_debris: bool,
    /// From 1 to 256 of them. A sprite is made of the first, which must be rigid. By default
    /// `ground`, `bedrock`, `sand` and `water`.
    #[serde(rename = "material")]
    pub materials: Vec<Material>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            pixels_per_unit: 100.0,
            pivot: [0.5; 2],
            alpha_threshold: 0,
            anchoring: Anchoring::Largest,
            smallest_fragment: 24,
            keep_debris: true,
            materials: Material::standard(),
        }
    }
}

impl Settings {
    /// The number of the material with this name.
    pub fn material(&self, name: &str) -> Option<u8> {
        self.materials.iter().position(|material| material.name == name).map(|number| number as u8)
    }

    pub(crate) fn require_material(&self, scope: &Scope, key: &str, name: &str) -> Checked {
        scope.require(key, self.material(name).is_some(), || {
            let names: Vec<_> = self.materials.iter().map(|known| known.name.as_str()).collect();
            format!("there is no material `{name}`; {}", suggest(name, &names))
        })
    }

    pub(crate) fn check(&self, top: &Scope) -> Checked {
        top.within("pixels_per_unit", self.pixels_per_unit, 0.001..=100_000.0)?;
        self.pivot.iter().try_for_each(|&part| top.within("pivot", part, -100.0..=100.0))?;
        top.at_most("material", self.materials.len(), 256)?;
        let starts_rigid = self.materials.first().is_some_and(|first| first.phase == Phase::Rigid);
        top.require("material", starts_rigid, || "the first material must be rigid".into())?;
        for (index, material) in self.materials.iter().enumerate() {
            let (scope, name) = (top.inner("material").inner(index), &material.name);
            scope.require("name", self.material(name) == Some(index as u8), || {
                format!("two materials are named `{name}`; give each its own `name`")
            })?;
            scope.within("density", material.density, 0.000_001..=1_000_000.0)?;
            let is_valid = !material.indestructible || material.phase == Phase::Rigid;
            scope.require("indestructible", is_valid, || {
                format!("`{name}` is loose, so it cannot be `indestructible`")
            })?;
            let Some(rubble) = &material.crumbles_to else { continue };
            self.require_material(&scope, "crumbles_to", rubble)?;
            let is_loose = |other: &Material| other.name == *rubble && other.phase != Phase::Rigid;
            scope.require("crumbles_to", self.materials.iter().any(is_loose), || {
                format!("`{rubble}` is rigid; `crumbles_to` needs a powder or a liquid")
            })?;
        }
        Ok(())
    }
}
