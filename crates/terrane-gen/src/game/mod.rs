//! A game's own stages: finding those that a recipe names, calling them, and catching their faults.
//!
//! A call that fails changes nothing, so that the work around it can finish. The fault is kept, and
//! `Field` then gives it in place of every result.

mod check;
mod fields;
mod painting;
mod stage;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use terrane_base::grid::Grid;
use terrane_base::{Error, ErrorKind, Result};
use terrane_recipe::{Recipe, StagePlace, StageSettings};

use self::stage::Score;

pub(crate) use self::fields::FieldTests;
pub use self::stage::{Candidate, HeightGrid, MaterialGrid, Places, Stage};

/// In metres: the most that a stage may declare, and how far rounding may take it past that.
const FURTHEST_MOVE: f32 = 100_000.0;
pub(crate) const ROUNDING: f32 = 0.01;

pub(crate) struct Game {
    seed: u64,
    spacing: f64,
    /// In the recipe's order.
    stages: Vec<(StagePlace, Stage)>,
    /// The first.
    fault: OnceLock<Error>,
}

/// A grid as a stage sees it: in metres, and without padding.
#[derive(Default)]
pub(crate) struct Unpadded {
    lines: [Vec<f64>; 2],
    pub heights: Vec<f32>,
    /// Distances from water, or the weights of materials.
    pub others: Vec<f32>,
    /// What the stage left of those that it may change.
    pub results: Vec<f32>,
}

impl Unpadded {
    /// `shift` moves every sample, in steps.
    pub fn lay_out(&mut self, grid: Grid, shift: [i64; 2], spacing: f64) {
        for (axis, steps) in [&grid.xs[..grid.width], grid.zs].into_iter().enumerate() {
            self.lines[axis].clear();
            self.lines[axis].extend(steps.iter().map(|step| (step + shift[axis]) as f64 * spacing));
        }
        self.heights.clear();
        self.others.clear();
    }
}

/// Appends the values of a plane, without its padding.
pub(crate) fn unpad(grid: Grid, plane: &[f32], out: &mut Vec<f32>) {
    plane.chunks_exact(grid.pitch()).for_each(|row| out.extend_from_slice(&row[..grid.width]));
}

/// Undoes `unpad`.
pub(crate) fn padded(grid: Grid, values: &[f32]) -> Vec<f32> {
    let mut out = Vec::with_capacity(grid.pitch() * grid.zs.len());
    for row in values.chunks_exact(grid.width) {
        out.extend_from_slice(row);
        out.extend(std::iter::repeat_n(row[grid.width - 1], grid.pitch() - grid.width));
    }
    out
}

fn refusal(problem: String) -> Error {
    Error::new(ErrorKind::Stage, problem)
}

impl Game {
    /// `offered` are the stages that the game has handed over.
    pub fn new(recipe: &Recipe, offered: &[Stage]) -> Result<Self> {
        let stages = recipe.stages.iter().map(|named| Ok((named.after, find(named, offered)?)));
        let game = Self {
            seed: recipe.seed,
            spacing: recipe.spacing,
            stages: stages.collect::<Result<_>>()?,
            fault: OnceLock::new(),
        };
        fields::check_names(&game, recipe)?;
        Ok(game)
    }

    /// Of stages that were handed over, and are not used in any version.
    pub fn warnings(&self, offered: &[Stage]) -> Vec<String> {
        let unused = offered.iter().filter(|own| self.all().all(|used| used.name != own.name));
        let warning = |Stage { name, .. }: &Stage| {
            format!("the stage `{name}` is not used, since no [[stage]] of the recipe names it")
        };
        unused.map(warning).collect()
    }

    fn all(&self) -> impl Iterator<Item = &Stage> {
        self.stages.iter().map(|(_, stage)| stage)
    }

    /// The numbers of the stages at a place that change heights or materials.
    pub fn at(&self, place: StagePlace) -> impl Iterator<Item = usize> {
        let is_there = move |(own, stage): &(StagePlace, Stage)| {
            *own == place && (stage.heights.is_some() || stage.materials.is_some())
        };
        (0..self.stages.len()).filter(move |&number| is_there(&self.stages[number]))
    }

    /// The least and the most that a stage adds to a height; `None` if it changes none.
    pub fn moves(&self, number: usize) -> Option<[f32; 2]> {
        let stage = &self.stages[number].1;
        stage.heights.as_ref().map(|_| stage.moves)
    }

    /// Fails if any stage has.
    #[inline]
    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(fault.clone()))
    }

    /// Runs a stage's code, which gives its result or what is wrong with it. `None` after any fault.
    #[inline]
    fn call<T>(
        &self,
        stage: &Stage,
        near: [f64; 2],
        work: impl FnOnce() -> Result<T, String>,
    ) -> Option<T> {
        if self.fault.get().is_some() {
            return None;
        }
        let problem = match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(value)) => return Some(value),
            Ok(Err(problem)) => problem,
            Err(panic) => failed_near(near, &*panic),
        };
        self.fail(stage, &problem);
        None
    }

    #[cold]
    fn fail(&self, stage: &Stage, problem: &str) {
        self.fault.get_or_init(|| stage.fault(problem));
    }

    fn places<'a>(&self, [xs, zs]: &'a [Vec<f64>; 2]) -> Places<'a> {
        Places { xs, zs, seed: self.seed }
    }

    /// Writes what a stage makes of the heights to `grid.results`.
    pub fn shape(&self, number: usize, grid: &mut Unpadded) {
        let Unpadded { lines, heights, others: water_distances, results } = grid;
        let (stage, places) = (&self.stages[number].1, self.places(lines));
        results.clone_from(heights);
        let Some(change) = &stage.heights else { return };
        let outcome = self.call(stage, places.point(0), || {
            change(&mut HeightGrid { places, heights: results, water_distances });
            let [least, most] = stage.moves;
            let moves = results.iter().zip(&*heights).map(|(after, before)| after - before);
            let allowed = least - ROUNDING..=most + ROUNDING;
            let Some((at, moved)) = moves.enumerate().find(|own| !allowed.contains(&own.1)) else {
                return Ok(());
            };
            let place = shown(places.point(at));
            Err(match moved.is_finite() {
                true => format!(
                    "moved the ground at {place} by {moved:.2} m, but declares {least} to {most} m; \
                     widen those"
                ),
                false => format!("gave a height of {} at {place}", results[at]),
            })
        });
        if outcome.is_none() {
            results.clone_from(heights);
        }
    }

    /// The product of the stages' scores for a site.
    pub fn score_site(&self, kind: &str, position: [f64; 3]) -> f32 {
        self.score(|stage| &stage.sites, kind, position)
    }

    pub fn score_prop(&self, kind: &str, position: [f64; 3]) -> f32 {
        self.score(|stage| &stage.props, kind, position)
    }

    #[inline]
    fn score(&self, hook: fn(&Stage) -> &Option<Score>, kind: &str, position: [f64; 3]) -> f32 {
        let candidate = Candidate { kind, position, seed: self.seed };
        let scores =
            self.all().filter_map(|own| self.score_by(own, hook(own).as_ref()?, &candidate));
        scores.product()
    }

    fn score_by(&self, stage: &Stage, score: &Score, candidate: &Candidate) -> Option<f32> {
        let (kind, [x, _, z]) = (candidate.kind, candidate.position);
        self.call(stage, [x, z], || match score(candidate) {
            score @ 0.0..=f32::MAX => Ok(score),
            other => Err(format!(
                "gave a score of {other} to a `{kind}` at {}; use 0 or more",
                shown([x, z])
            )),
        })
    }
}

impl Stage {
    fn fault(&self, problem: &str) -> Error {
        refusal(format!("the stage `{}` {problem}", self.name))
    }
}

#[cold]
fn failed_near(point: [f64; 2], panic: &(dyn Any + Send)) -> String {
    let said = panic.downcast_ref::<String>().map(String::as_str);
    let said = said.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked");
    format!("failed near {}: {said}", shown(point))
}

fn shown([x, z]: [f64; 2]) -> String {
    format!("[{x:.1}, {z:.1}]")
}

fn find(StageSettings { name, version, .. }: &StageSettings, offered: &[Stage]) -> Result<Stage> {
    let namesakes = || offered.iter().filter(|own| own.name == *name);
    let mut found = namesakes().filter(|own| own.version == *version);
    let Some(stage) = found.next() else {
        let versions = Vec::from_iter(namesakes().map(|own| own.version.to_string()));
        let advice = match versions.is_empty() {
            true => "only a game that has its code can open it".into(),
            false => format!("the game has version {}", versions.join(" and ")),
        };
        return Err(refusal(format!(
            "this world needs version {version} of the stage `{name}`; {advice}"
        )));
    };
    let [least, most] = stage.moves;
    if found.next().is_some() {
        Err(stage.fault(&format!("was handed over twice as version {version}; make it one stage")))
    } else if !(-FURTHEST_MOVE <= least && least <= most && most <= FURTHEST_MOVE) {
        Err(stage.fault(&format!(
            "declares that it adds {least} to {most} m; give the least and then the most, within \
             {FURTHEST_MOVE} m"
        )))
    } else {
        Ok(stage.clone())
    }
}
