//! The conditions that test a game's own fields.

use std::sync::Arc;

use terrane_base::Result;
use terrane_base::grid::Grid;
use terrane_recipe::conditions::FieldRanges;
use terrane_recipe::{Recipe, suggest};

use super::{Game, refusal, shown};
use crate::kernels::ramp::{greater, unit};

/// Biomes and materials fade out over this much beyond each end of a range.
const FADE: f32 = 0.02;

/// The number of a stage, and of one of its fields.
pub(super) type FieldId = (usize, usize);

/// Ranges that must all hold.
#[derive(Default)]
pub(crate) struct FieldTests {
    /// `None` if there are none.
    game: Option<Arc<Game>>,
    ranges: Vec<(FieldId, [f32; 2])>,
}

impl Game {
    pub(super) fn fields(&self) -> impl Iterator<Item = (FieldId, &str)> {
        self.all().enumerate().flat_map(|(number, stage)| {
            stage.fields.iter().enumerate().map(move |(at, (name, _))| ((number, at), &**name))
        })
    }

    #[inline(always)]
    pub(super) fn value(&self, (number, field): FieldId, point: [f64; 2]) -> Option<f32> {
        let stage = &self.stages[number].1;
        let (name, value) = &stage.fields[field];
        self.call(stage, point, || match value(point, self.seed) {
            value if value.is_finite() => Ok(value),
            other => Err(format!("gave {other} for its field `{name}` at {}", shown(point))),
        })
    }
}

/// Each field that a recipe tests must come from one stage.
pub(super) fn check_names(game: &Game, recipe: &Recipe) -> Result<()> {
    let known = Vec::from_iter(game.fields().map(|(_, name)| name));
    for name in recipe.all_conditions().flat_map(|own| own.fields.keys()) {
        let problem = match known.iter().filter(|own| *own == name).count() {
            1 => continue,
            0 if known.is_empty() => "but its stages have no fields".into(),
            0 => format!("which none of its stages has; {}", suggest(name, &known)),
            _ => "which its stages have more than once; rename one".into(),
        };
        return Err(refusal(format!("the recipe tests the field `{name}`, {problem}")));
    }
    Ok(())
}

impl FieldTests {
    pub fn new(game: &Arc<Game>, named: &FieldRanges) -> Self {
        let range =
            |(id, name): (FieldId, &str)| Some((id, named.get(name)?.map(|end| end as f32)));
        let ranges = Vec::from_iter(game.fields().filter_map(range));
        Self { game: (!ranges.is_empty()).then(|| Arc::clone(game)), ranges }
    }

    pub fn is_empty(&self) -> bool {
        self.game.is_none()
    }

    /// How far the worst field is outside its range at `[x, z]`; 0 or less if all hold.
    #[inline(always)]
    fn excess(&self, game: &Game, point: [f64; 2]) -> f32 {
        let mut worst = 0.0;
        for &(field, [least, most]) in &self.ranges {
            if let Some(value) = game.value(field, point) {
                worst = greater(worst, greater(least - value, value - most));
            }
        }
        worst
    }

    pub fn hold(&self, point: [f64; 2]) -> bool {
        self.game.as_ref().is_none_or(|game| self.excess(game, point) <= 0.0)
    }

    /// Multiplies a plane by how well they hold.
    pub fn weigh(&self, grid: Grid, cover: &mut [f32]) {
        let Some(game) = &self.game else { return };
        for (&z, row) in grid.zs.iter().zip(cover.chunks_exact_mut(grid.pitch())) {
            for (&x, cover) in grid.xs.iter().zip(row).filter(|(_, cover)| **cover > 0.0) {
                let point = [x, z].map(|step| step as f64 * game.spacing);
                *cover *= unit(1.0 - self.excess(game, point) / FADE);
            }
        }
    }
}
