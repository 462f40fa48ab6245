//! The share of each biome at each sample of a grid. Materials use it too.

use std::ops::Range;

use crate::grid::Plane;

struct Reach {
    biome: usize,
    /// The weight is zero outside these rows.
    rows: Range<usize>,
    plane: Plane,
}

/// One plane for each biome that reaches the grid, in the order of their numbers.
#[derive(Default)]
pub struct Weights {
    reaches: Vec<Reach>,
    spare: Vec<Plane>,
    len: usize,
    /// The biome that has all the weight, and the grid's rows. It needs no plane of its own.
    sole: Option<(usize, usize)>,
    ones: Vec<f32>,
}

impl Weights {
    /// Forgets every biome. Planes will have `len` samples.
    #[inline]
    pub fn reset(&mut self, len: usize) {
        self.spare.extend(self.reaches.drain(..).map(|reach| reach.plane));
        (self.len, self.sole) = (len, None);
    }

    /// Gives one biome all the weight, after a `reset`.
    #[inline]
    pub fn set_sole(&mut self, biome: usize, rows: usize) {
        self.ones.resize(self.ones.len().max(self.len), 1.0);
        self.sole = Some((biome, rows));
    }

    /// Gives a sole biome a plane of its own, so that its weight can be shared.
    #[inline]
    pub fn unshare(&mut self) {
        if let Some((biome, rows)) = self.sole.take() {
            self.plane_mut(biome, 0..rows).fill(1.0);
        }
    }

    /// The biome that is known to have all the weight.
    #[inline]
    pub fn sole(&self) -> Option<usize> {
        self.sole.map(|(biome, _)| biome)
    }

    /// The plane of `biome`, to be written within `rows`. A new one is all zeros.
    pub fn plane_mut(&mut self, biome: usize, rows: Range<usize>) -> &mut [f32] {
        let found = self.reaches.binary_search_by_key(&biome, |reach| reach.biome);
        let at = found.unwrap_or_else(|at| {
            let mut plane = self.spare.pop().unwrap_or_default();
            plane.filled(self.len, 0.0);
            self.reaches.insert(at, Reach { biome, rows: rows.clone(), plane });
            at
        });
        let reach = &mut self.reaches[at];
        reach.rows = reach.rows.start.min(rows.start)..reach.rows.end.max(rows.end);
        &mut reach.plane
    }

    /// The planes that there are.
    #[inline]
    pub fn planes_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.reaches.iter_mut().map(|reach| &mut *reach.plane)
    }

    /// The plane of one that has a plane of its own.
    #[inline]
    pub fn plane(&self, biome: usize) -> Option<&[f32]> {
        self.reaches.iter().find(|reach| reach.biome == biome).map(|reach| &*reach.plane)
    }

    /// Each biome's number, the rows that it may reach, and its whole plane.
    #[inline]
    pub fn reaches(&self) -> impl Iterator<Item = (usize, Range<usize>, &[f32])> {
        let sole = self.sole.map(|(biome, rows)| (biome, 0..rows, &self.ones[..self.len]));
        let blended =
            self.reaches.iter().map(|reach| (reach.biome, reach.rows.clone(), &*reach.plane));
        sole.into_iter().chain(blended)
    }

    /// The number with the most weight at a sample, if any has a plane.
    #[inline]
    pub fn strongest(&self, at: usize) -> Option<usize> {
        let each = self.reaches.iter().map(|reach| (reach.plane[at], reach.biome));
        self.sole().or_else(|| each.max_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1))
    }
}
