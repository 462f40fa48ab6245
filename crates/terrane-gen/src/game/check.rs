//! Tests that a game's stages depend on position alone, by asking each for the same samples in other
//! company, in another order and on another thread.

use terrane_base::Result;
use terrane_base::grid::{Axes, Grid, Rect};
use terrane_base::jobs::lanes;

use super::{Candidate, Game, Unpadded, shown};
use crate::field::{Channel, Field, Samples, Scratch, Shading};

/// Samples along the side of each grid that is tried.
const SIDE: usize = 48;

/// Real ground to give the stages.
struct Trial<'a> {
    game: &'a Game,
    grid: Grid<'a>,
    samples: &'a Samples,
    shading: &'a Shading,
    materials: &'a [String],
    /// The names of the kinds of site, and of prop.
    kinds: &'a [Vec<&'a str>; 2],
}

/// What a stage gave: what it was asked for, the sample, and the bits of its answer.
type Answers = Vec<(&'static str, [usize; 2], u32)>;

impl Trial<'_> {
    /// For the samples in some of the grid's columns and rows.
    fn ask(&self, number: usize, [columns, rows]: &[Vec<usize>; 2]) -> Answers {
        let (game, stage) = (self.game, &self.game.stages[number].1);
        let places =
            Vec::from_iter(rows.iter().flat_map(|&z| columns.iter().map(move |&x| [x, z])));
        let pick = |plane: &[f32]| {
            Vec::from_iter(places.iter().map(|[x, z]| plane[z * self.grid.pitch() + x]))
        };
        let lines = [(columns, self.grid.xs), (rows, self.grid.zs)]
            .map(|(own, steps)| own.iter().map(|&at| steps[at] as f64 * game.spacing).collect());
        let others = pick(&self.samples.channels[Channel::WaterDistance as usize]);
        let mut grid =
            Unpadded { lines, heights: pick(&self.samples.heights), others, results: Vec::new() };
        let mut answers = Answers::new();
        let mut record = |what: &'static str, values: &[f32]| {
            let each = places.iter().cycle().zip(values);
            answers.extend(each.map(|(&place, value)| (what, place, (value + 0.0).to_bits())));
        };

        game.shape(number, &mut grid);
        record("height", &grid.results);
        let weights = (0..self.materials.len()).map(|own| self.shading.materials.plane(own));
        grid.others = weights.flat_map(|own| own.map_or(vec![0.0; places.len()], pick)).collect();
        game.weigh(number, self.materials, &mut grid);
        record("weight of a material", &grid.results);
        let points = || game.places(&grid.lines).points();
        for (field, _) in game.fields().filter(|(field, _)| field.0 == number) {
            let values = points().map(|point| game.value(field, point).unwrap_or_default());
            record("value of a field", &Vec::from_iter(values));
        }
        for (score, kinds) in [&stage.sites, &stage.props].into_iter().zip(self.kinds) {
            for (score, kind) in score.iter().flat_map(|own| kinds.iter().map(move |k| (own, k))) {
                let scores = points().zip(&grid.heights).map(|([x, z], &y)| {
                    let candidate = Candidate { kind, position: [x, y.into(), z], seed: game.seed };
                    game.score_by(stage, score, &candidate).unwrap_or_default()
                });
                record("score", &Vec::from_iter(scores));
            }
        }
        answers.sort_by_key(|answer| answer.1);
        answers
    }

    fn run(&self, number: usize) -> Result<()> {
        // The outermost rows and columns have no materials.
        let inner = || 1..SIDE - 1;
        let whole = self.ask(number, &[(); 2].map(|()| inner().collect()));
        let alone = inner().rev().flat_map(|z| inner().rev().map(move |x| [vec![x], vec![z]]));
        let uneven = Vec::from_iter(inner().filter(|at| at * at % 7 < 2).flat_map(|at| [at; 2]));
        // These are wider and taller than a chunk, for a stage with a fixed buffer or a path for long rows.
        let repeated =
            |times: usize| Vec::from_iter(inner().flat_map(|at| std::iter::repeat_n(at, times)));
        let parts = alone.chain([
            [uneven.clone(), uneven],
            [inner().collect(), vec![SIDE / 2]],
            [repeated(6), repeated(2)],
        ]);
        let differs = |part: [Vec<usize>; 2]| {
            let answers = self.ask(number, &part);
            answers.chunk_by(|a, b| a.1 == b.1).find_map(|own| {
                let first = whole.partition_point(|answer| answer.1 < own[0].1);
                let expected = whole[first..].iter().take_while(|answer| answer.1 == own[0].1);
                // A sample that was there several times has each answer that often.
                let times = own.len() / expected.clone().count();
                let expected = expected.flat_map(|answer| std::iter::repeat_n(answer, times));
                own.iter().zip(expected).find(|(a, b)| a != b).map(|(a, b)| (*a, b.2))
            })
        };
        let search = || parts.clone().find_map(differs);
        let elsewhere = || {
            std::thread::scope(|scope| {
                std::thread::Builder::new().spawn_scoped(scope, search).ok()?.join().ok()?
            })
        };
        let found = search().or_else(elsewhere);
        self.game.check()?;
        let Some(((what, [x, z], second), first)) = found else { return Ok(()) };
        let point = [self.grid.xs[x], self.grid.zs[z]].map(|step| step as f64 * self.game.spacing);
        let [first, second] = [first, second].map(f32::from_bits);
        Err(self.game.stages[number].1.fault(&format!(
            "does not depend on position alone: at {} the {what} was {first}, and then {second}; it \
             must not use other samples, its place in a grid, the thread, or anything that changes",
            shown(point)
        )))
    }
}

impl Field {
    /// See `World::check_stages`. `kinds` are the names of the kinds of site, and of prop.
    pub fn check_stages(&self, rect: &Rect, kinds: [Vec<&str>; 2]) -> Result<()> {
        let materials = Vec::from_iter(self.facts.materials.iter().map(|own| own.name.clone()));
        let widest = rect.cells()[0].max(rect.cells()[1]) / SIDE as i64;
        // All of it, and then ever less around its middle.
        for stride in std::iter::successors(Some(widest.max(1)), |own| {
            (*own > 1).then(|| own / 4 + i64::from(*own < 4))
        }) {
            let (mut axes, mut scratch, mut samples, mut shading) =
                <(Axes, Scratch, Samples, Shading)>::default();
            let first = [0, 1].map(|i| (rect.min[i] + rect.max[i] - stride * SIDE as i64) / 2);
            axes.lay_out(first, stride, [SIDE; 2], rect, lanes(self.simd));
            let (game, grid) = (&*self.game, axes.grid());
            self.fill(grid, &mut scratch, &mut samples)?;
            self.shade(grid, stride, 1, &samples, &mut scratch, &mut shading)?;
            let (samples, shading, materials, kinds) = (&samples, &shading, &*materials, &kinds);
            let trial = Trial { game, grid, samples, shading, materials, kinds };
            (0..game.stages.len()).try_for_each(|number| trial.run(number))?;
        }
        Ok(())
    }
}
