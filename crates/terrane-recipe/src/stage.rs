//! Settings that name a game's own stages.

use serde::{Deserialize, Serialize};

use crate::Recipe;
use crate::check::{Checked, Scope};

const MAX_STAGES: usize = 32;

/// Code of the game's own that takes part in generating the world, which does not open without it.
/// It needs generator 2.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StageSettings {
    /// The name under which the game hands it over.
    pub name: String,
    /// Raise it whenever the stage gives other results, so that no save opens on other ground.
    pub version: u32,
    /// Its place in the order. Those at one place run in the recipe's order.
    pub after: StagePlace,
}

impl Default for StageSettings {
    fn default() -> Self {
        Self { name: String::new(), version: 1, after: StagePlace::Land }
    }
}

/// What comes just before a game's stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StagePlace {
    /// The broad shape. The climate, biomes and gullies then follow what the stage makes.
    #[default]
    Land,
    /// Gullies, terraces, dunes and noise. The beds and shores of water are cut after it.
    Detail,
    /// Rivers, lakes and the sea. Pads, sites and roads are laid on what the stage makes.
    Water,
    /// Everything else.
    Roads,
}

impl Recipe {
    pub(super) fn check_stages(&self, top: &Scope) -> Checked {
        top.at_most("stage", self.stages.len(), MAX_STAGES)?;
        for (index, StageSettings { name, .. }) in self.stages.iter().enumerate() {
            let scope = top.inner("stage").inner(index);
            scope.name("stage", name)?;
            scope.require(
                "name",
                self.stages[..index].iter().all(|own| own.name != *name),
                || format!("two stages are named `{name}`; give each its own `name`"),
            )?;
        }
        Ok(())
    }
}
