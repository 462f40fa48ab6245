//! Keeps props apart, by a test that looks only at near neighbours.

use terrane_base::grid::Area;
use terrane_base::noise::hash::Seed;

/// A place where a prop may stand.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub point: [f64; 2],
    /// Of two that are too close, the lower stays.
    pub rank: f64,
    pub spacing: f64,
    pub scale: [f64; 2],
    /// Decides its looks.
    pub seed: Seed,
}

/// Candidates sorted into square bins, so that those near one are quickly found.
pub(super) struct Bins<'a> {
    candidates: &'a [Candidate],
    area: Area,
    /// Bins along each side.
    side: usize,
    /// The first candidate in each bin, and the next after each candidate.
    heads: Vec<u32>,
    links: Vec<u32>,
}

impl<'a> Bins<'a> {
    /// The candidates must lie in the square `area`, and none need more room than `reach`.
    pub fn new(candidates: &'a [Candidate], area: Area, reach: f64) -> Self {
        let side = ((area.size()[0] / reach) as usize).clamp(1, candidates.len().isqrt() + 1);
        let mut bins =
            Self { candidates, area, side, heads: vec![u32::MAX; side * side], links: Vec::new() };
        for (index, candidate) in candidates.iter().enumerate() {
            let [x, z] = bins.bin(candidate.point);
            bins.links.push(std::mem::replace(&mut bins.heads[z * side + x], index as u32));
        }
        bins
    }

    fn bin(&self, point: [f64; 2]) -> [usize; 2] {
        let share = |axis: usize| (point[axis] - self.area.min[axis]) / self.area.size()[axis];
        [0, 1].map(|axis| ((share(axis) * self.side as f64) as usize).min(self.side - 1))
    }

    /// Whether a candidate that outranks the one at `index`, and that `counts`, is too close to it.
    pub fn is_beaten(&self, index: usize, counts: impl Fn(usize) -> bool) -> bool {
        let own = &self.candidates[index];
        let [columns, rows] =
            self.bin(own.point).map(|bin| bin.saturating_sub(1)..(bin + 2).min(self.side));
        for row in rows {
            for &head in &self.heads[row * self.side..][columns.clone()] {
                let mut at = head as usize;
                while let Some(other) = self.candidates.get(at) {
                    let [x, z] = [other.point[0] - own.point[0], other.point[1] - own.point[1]];
                    let room = own.spacing.max(other.spacing);
                    if x * x + z * z < room * room
                        && (other.rank, other.seed.0) < (own.rank, own.seed.0)
                        && counts(at)
                    {
                        return true;
                    }
                    at = self.links[at] as usize;
                }
            }
        }
        false
    }
}
