//! The height curve: a monotone cubic through the recipe's points (Fritsch and Butland, 1984).

use terrane_base::Result;
use terrane_base::jobs::vectorised;

use crate::kernels::ramp::{greater, lesser, unit};
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// What one span adds, as a cubic in the share of it that lies below a height.
struct Span {
    start: f32,
    rate: f32,
    terms: [f32; 3],
}

struct Curve {
    first: [f32; 2],
    last: f32,
    /// It carries straight on below its first point and above its last.
    end_slopes: [f32; 2],
    spans: Vec<Span>,
}

pub fn add(setup: &mut Setup) -> Result<()> {
    setup.add(Curve::new(&setup.inputs.recipe.curve))
}

impl Stage for Curve {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let before = scratch.planes[0].sized(grid.len());
        vectorised!(simd, self.bend(&mut samples.heights, before));
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, [low, high]: [f64; 2]) -> [f64; 2] {
        let mut ends = [low as f32, high as f32];
        self.bend(&mut ends, &mut [0.0; 2]);
        ends.map(f64::from)
    }
}

impl Curve {
    /// `None` for fewer than two points.
    fn new(points: &[[f64; 2]]) -> Option<Self> {
        let chords: Vec<f64> = points
            .windows(2)
            .map(|two| (two[1][1] - two[0][1]) / (two[1][0] - two[0][0]))
            .collect();
        let end_slopes = [*chords.first()? as f32, *chords.last()? as f32];
        let slope = |point: usize| {
            let (a, b) = (chords[point.saturating_sub(1)], chords[point.min(chords.len() - 1)]);
            if a * b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 }
        };
        let span = |at: usize| {
            let [run, rise] = [0, 1].map(|i| points[at + 1][i] - points[at][i]);
            let [from, to] = [slope(at) * run, slope(at + 1) * run];
            let terms = [from, 3.0 * rise - 2.0 * from - to, from + to - 2.0 * rise];
            Span {
                start: points[at][0] as f32,
                rate: (1.0 / run) as f32,
                terms: terms.map(|term| term as f32),
            }
        };
        Some(Self {
            first: points[0].map(|c| c as f32),
            last: points[chords.len()][0] as f32,
            end_slopes,
            spans: (0..chords.len()).map(span).collect(),
        })
    }

    /// `before` is working memory of the same length.
    #[inline(always)]
    fn bend(&self, heights: &mut [f32], before: &mut [f32]) {
        for (height, before) in heights.iter_mut().zip(&mut *before) {
            *before = *height;
            *height = self.first[1]
                + lesser(*before - self.first[0], 0.0) * self.end_slopes[0]
                + greater(*before - self.last, 0.0) * self.end_slopes[1];
        }
        for &Span { start, rate, terms: [a, b, c] } in &self.spans {
            for (height, before) in heights.iter_mut().zip(&*before) {
                let t = unit((before - start) * rate);
                *height += t * (a + t * (b + t * c));
            }
        }
    }
}
