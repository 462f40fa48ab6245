//! Settings of roads and pads.

use serde::{Deserialize, Serialize};

use crate::check::{Checked, HEIGHTS, Scope};
use crate::{Colour, Recipe, suggest};

const MAX_WORKS: usize = 1024;
const MAX_POINTS: usize = 1024;
/// Of all roads together. Each takes a search of up to a tenth of a second.
const MAX_ROUTED_LEGS: usize = 256;

/// A spline that levels the ground across it, paints it and clears it of props.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Road {
    /// What it passes through, each as `[x, z]`.
    pub points: Vec<[f64; 2]>,
    /// Whether it finds its own way from each point to the next, around steep ground and water.
    pub route: bool,
    /// Of its level surface.
    pub width: f64,
    /// The width on each side over which it blends into the ground.
    pub shoulder: f64,
    /// Its steepest rise over run: 0.1 is 10%. It cuts and fills to keep to that.
    pub max_grade: f64,
    /// The name of the material that it is paved with.
    pub material: Option<String>,
    /// By default its material's, or that of packed earth.
    pub colour: Option<Colour>,
}

impl Default for Road {
    fn default() -> Self {
        Self {
            points: Vec::new(),
            route: false,
            width: 6.0,
            shoulder: 10.0,
            max_grade: 0.1,
            material: None,
            colour: None,
        }
    }
}

/// A polygon of level ground, as for a building, painted and cleared of props.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Pad {
    /// Its corners, each as `[x, z]`.
    pub points: Vec<[f64; 2]>,
    /// By default the mean of the ground at its corners, or just above any water there.
    pub height: Option<f64>,
    /// The width around it over which it blends into the ground.
    pub shoulder: f64,
    /// The name of the material that it is paved with.
    pub material: Option<String>,
    /// By default its material's, or that of packed earth.
    pub colour: Option<Colour>,
}

impl Default for Pad {
    fn default() -> Self {
        Self { points: Vec::new(), height: None, shoulder: 16.0, material: None, colour: None }
    }
}

impl Recipe {
    pub(super) fn check_roads(&self, top: &Scope) -> Checked {
        let names = self.material_names();
        let check_paving = |scope: &Scope, shoulder: f64, material: &Option<String>| {
            scope.within("shoulder", shoulder, 0.01..=1000.0)?;
            let Some(name) = material else { return Ok(()) };
            scope.require("material", names.contains(&name.as_str()), || {
                let hint = match names.is_empty() {
                    true => "add a [[material]] of that name, or give a `colour`".into(),
                    false => suggest(name, &names),
                };
                format!("there is no material `{name}`; {hint}")
            })
        };
        top.at_most("road", self.roads.len(), MAX_WORKS)?;
        let mut legs = 0;
        for (index, road) in self.roads.iter().enumerate() {
            let scope = top.inner("road").inner(index);
            scope.points(&road.points, 2..=MAX_POINTS)?;
            scope.within("width", road.width, 0.1..=1000.0)?;
            scope.within("max_grade", road.max_grade, 0.0..=2.0)?;
            check_paving(&scope, road.shoulder, &road.material)?;
            legs += if road.route { road.points.len() - 1 } else { 0 };
            scope.require("route", legs <= MAX_ROUTED_LEGS, || {
                format!("roads have more than the limit of {MAX_ROUTED_LEGS} legs to `route`")
            })?;
        }
        top.at_most("pad", self.pads.len(), MAX_WORKS)?;
        for (index, pad) in self.pads.iter().enumerate() {
            let scope = top.inner("pad").inner(index);
            scope.points(&pad.points, 3..=MAX_POINTS)?;
            scope.optional("height", pad.height, HEIGHTS)?;
            check_paving(&scope, pad.shoulder, &pad.material)?;
        }
        Ok(())
    }
}
