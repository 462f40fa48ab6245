//! What each generator asks of a recipe, beyond the ranges of its settings.

use crate::check::{Checked, Scope};
use crate::conditions::Quantity;
use crate::{Biome, LayerRole, Recipe, Scatter, Water};

const MAX_GUIDES: usize = 64;
/// Each is tested at every sample.
const MAX_BIOMES: usize = 64;
/// In metres, at a scale of 1. Coarser samples would miss whole valleys.
const COARSEST_SPACING: f64 = 32.0;

impl Recipe {
    pub(super) fn check_gen_1(&self) -> Checked {
        let top = Scope::top();
        self.check_ranges(&top)?;
        let is_bounded = self.heightmap.as_ref().map_or(self.size.is_some(), |map| !map.endless);
        top.require("simulation", is_bounded || self.simulation.is_none(), || {
            "[simulation] needs a bounded world; give it a `size`, or use [erosion]".into()
        })?;
        top.require(
            "water",
            is_bounded || !self.water.as_ref().is_some_and(Water::drains),
            || {
                "in generator 1, `rivers` and `lakes` need a bounded world; give it a `size`, or \
                 start from preset = \"riverlands\""
                    .into()
            },
        )?;
        self.refuse_keys_of_gen_2(&top)
    }

    fn has_guide(&self) -> bool {
        !self.guides.is_empty() || self.layers.iter().any(|own| own.role == LayerRole::Guide)
    }

    fn refuse_keys_of_gen_2(&self, top: &Scope) -> Checked {
        let refuse = |scope: &Scope, key: Option<&str>| {
            scope.require(key.unwrap_or_default(), key.is_none(), || {
                let key = key.unwrap_or_default();
                format!(
                    "`{key}` needs generator 2; write generator = 2, or start from preset = \"riverlands\""
                )
            })
        };
        let first = |keys: &[(&'static str, bool)]| keys.iter().find(|key| key.1).map(|key| key.0);
        let tables = [
            ("land", self.land.is_some()),
            ("guide", self.has_guide()),
            ("site", !self.sites.is_empty()),
            ("road_network", self.road_network.is_some()),
            ("caves", self.caves.is_some()),
            ("stage", !self.stages.is_empty()),
        ];
        refuse(top, first(&tables))?;
        if let Some(Water { lake_density, meanders, .. }) = &self.water {
            let keys = [("lake_density", lake_density.is_some()), ("meanders", meanders.is_some())];
            refuse(&top.inner("water"), first(&keys))?;
        }
        let refuse_in_rules = |owner: &Scope, rules: &[Scatter]| {
            rules.iter().enumerate().try_for_each(|(index, rule)| {
                let names = [
                    ("biomes", !rule.biomes.is_empty()),
                    ("materials", !rule.materials.is_empty()),
                ];
                let key = rule.conditions().key_besides(&[]).or(first(&names));
                refuse(&owner.inner("scatter").inner(index), key)
            })
        };
        refuse_in_rules(top, self.scatter.as_deref().unwrap_or_default())?;
        for (index, biome) in self.biomes.iter().enumerate() {
            let scope = top.inner("biome").inner(index);
            let known = [Quantity::Height, Quantity::Temperature, Quantity::Moisture];
            let others = [("heights", biome.heights.is_some()), ("pools", biome.pools.is_some())];
            refuse(&scope, biome.conditions().key_besides(&known).or(first(&others)))?;
            refuse_in_rules(&scope, &biome.scatter)?;
        }
        for (index, rule) in self.materials.iter().enumerate() {
            use Quantity::*;
            let key = rule.conditions().key_besides(&[Slope, Height, Curvature, Wetness, Sediment]);
            refuse(&top.inner("material").inner(index), key)?;
        }
        Ok(())
    }

    pub(super) fn check_gen_2(&self) -> Checked {
        let top = Scope::top();
        top.at_most("biome", self.biomes.len(), MAX_BIOMES)?;
        self.check_ranges(&top)?;
        self.check_stages(&top)?;
        self.check_sites(&top)?;
        let land = self.land.clone().unwrap_or_default();
        land.check(&top.inner("land"))?;
        let coarsest = COARSEST_SPACING * land.scale;
        top.require("spacing", self.heightmap.is_some() || self.spacing <= coarsest, || {
            format!(
                "`spacing` is {}; at a `scale` of {} the limit is {coarsest}",
                self.spacing, land.scale
            )
        })?;
        top.at_most("guide", self.guides.len(), MAX_GUIDES)?;
        for (index, guide) in self.guides.iter().enumerate() {
            guide.check(&top.inner("guide").inner(index))?;
        }
        top.require("heightmap", self.heightmap.is_none() || !self.has_guide(), || {
            "a heightmap gives the whole shape of the land, so no guide can; remove one".into()
        })?;
        let is_endless = self.heightmap.as_ref().is_some_and(|map| map.endless);
        for (scope, key, is_used, advice) in [
            (
                &top,
                "curve",
                !self.curve.is_empty(),
                "use `peak_height` and `plateaus` under [land]",
            ),
            (&top, "continents", self.continents.is_some(), "use `sea` under [land]"),
            (&top, "falloff", !self.falloffs.is_empty(), "use a [[guide]]"),
            (&top, "simulation", self.simulation.is_some(), "rivers carve its land already"),
            (&top.inner("heightmap"), "endless", is_endless, "use a layer with role = \"guide\""),
        ] {
            scope.require(key, !is_used, || format!("generator 2 has no `{key}`; {advice}"))?;
        }
        let mut biomes = self.biomes.iter().enumerate();
        biomes.try_for_each(|(index, biome)| check_biome(&top.inner("biome").inner(index), biome))
    }
}

fn check_biome(scope: &Scope, biome: &Biome) -> Checked {
    scope.within("share", biome.share, 0.0..=1.0)?;
    scope.optional("pools", biome.pools, 0.0..=1.0)?;
    scope.require("altitude", biome.altitude.is_none() || biome.heights.is_none(), || {
        "`altitude` and `heights` mean the same; keep `heights`".into()
    })?;
    let key = if biome.height != 0.0 { "height" } else { "noise" };
    scope.require(key, biome.height == 0.0 && biome.noise.as_ref().is_none_or(Vec::is_empty), || {
        format!(
            "in generator 2 a biome follows the land and has no `{key}`; shape the land under [land]"
        )
    })
}
