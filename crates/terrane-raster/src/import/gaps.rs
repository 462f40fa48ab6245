//! Fills missing pixels with a smooth sheet stretched from those around them.
//!
//! It is the pull-push of Gortler and others ("The Lumigraph", 1996), relaxed at each level.

use terrane_base::grid::bits::ones;

use crate::{Raster, Value, with_values};

/// Passes of averaging at each level.
const RELAXATIONS: usize = 4;

/// One bit for each pixel, row by row.
pub(super) struct Gaps(Vec<u64>);

impl Gaps {
    pub fn none(len: usize) -> Self {
        Self(vec![0; len.div_ceil(64)])
    }

    pub fn insert(&mut self, at: usize) {
        self.0[at / 64] |= 1 << (at % 64);
    }

    pub fn remove(&mut self, at: usize) {
        self.0[at / 64] &= !(1 << (at % 64));
    }

    #[inline]
    pub fn contains(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 == 1
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        let words = self.0.iter().enumerate().filter(|(_, word)| **word != 0);
        words.flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
    }
}

/// The pixels that share an edge with the one at `at`.
#[inline]
pub(super) fn neighbours(at: usize, [width, height]: [usize; 2]) -> impl Iterator<Item = usize> {
    let (column, row) = (at % width, at / width);
    let sides = [
        (column > 0, at.wrapping_sub(1)),
        (column + 1 < width, at + 1),
        (row > 0, at.wrapping_sub(width)),
        (row + 1 < height, at + width),
    ];
    sides.into_iter().filter_map(|(exists, at)| exists.then_some(at))
}

/// `raster` must have one channel, and a pixel that is not a gap. No fill leaves the range of
/// the known values.
pub(super) fn fill(raster: &mut Raster, gaps: &Gaps) {
    let size = raster.size;
    with_values!(&mut raster.pixels, values => fill_level(values, size, gaps));
}

fn fill_level<T: Value>(values: &mut [T], size: [usize; 2], gaps: &Gaps) {
    // A speck is settled by its neighbours alone, and most painted dots and voids are specks.
    let (mut joined, mut is_wide) = (Gaps::none(values.len()), false);
    for at in gaps.iter() {
        let known = neighbours(at, size).filter(|&near| !gaps.contains(near));
        match mean(known.map(|near| values[near].into())) {
            Some(mean) => values[at] = T::nearest(mean),
            None => is_wide = true,
        }
        if neighbours(at, size).any(|near| gaps.contains(near)) {
            joined.insert(at);
        }
    }
    if is_wide && values.len() > 1 {
        let (mut coarse, half, coarse_gaps) = halve(values, size, gaps);
        fill_level(&mut coarse, half, &coarse_gaps);
        for at in joined.iter() {
            values[at] = T::nearest(enlarge(&coarse, half, [at % size[0], at / size[0]]));
        }
    }
    for _ in 0..RELAXATIONS {
        for at in joined.iter() {
            let around = mean(neighbours(at, size).map(|near| values[near].into()));
            values[at] = around.map_or(values[at], T::nearest);
        }
    }
}

#[inline]
fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    // The usual count needs no slow division.
    (count > 0.0).then(|| if count == 4.0 { sum * 0.25 } else { sum / count })
}

/// The mean of the known pixels in each block of four, and the blocks that have none.
fn halve<T: Value>(
    values: &[T],
    [width, height]: [usize; 2],
    gaps: &Gaps,
) -> (Vec<f32>, [usize; 2], Gaps) {
    let half = [width.div_ceil(2), height.div_ceil(2)];
    let (mut coarse, mut coarse_gaps) =
        (Vec::with_capacity(half[0] * half[1]), Gaps::none(half[0] * half[1]));
    let row = |index: usize| &values[index.min(height - 1) * width..][..width];
    let single = |value: T| value.into() as f32;
    for (top, bottom) in (0..height).step_by(2).map(|index| (row(index), row(index + 1))) {
        let blocks = top.as_chunks().0.iter().zip(bottom.as_chunks().0);
        coarse.extend(
            blocks.map(|(&[a, b], &[c, d])| 0.25 * (single(a) + single(b) + single(c) + single(d))),
        );
        coarse.extend(
            (width % 2 == 1).then(|| 0.5 * (single(top[width - 1]) + single(bottom[width - 1]))),
        );
    }
    // Only the blocks that hold a gap need a closer look.
    for [column, row] in gaps.iter().map(|at| [at % width / 2, at / width / 2]) {
        let [[left, right], [top, bottom]] = [(column, width), (row, height)]
            .map(|(own, end)| [2 * own, (2 * own + 1).min(end - 1)]);
        let block = [
            top * width + left,
            top * width + right,
            bottom * width + left,
            bottom * width + right,
        ];
        match mean(block.into_iter().filter(|&at| !gaps.contains(at)).map(|at| values[at].into())) {
            Some(known) => coarse[row * half[0] + column] = known as f32,
            None => coarse_gaps.insert(row * half[0] + column),
        }
    }
    (coarse, half, coarse_gaps)
}

/// The coarse level at a pixel of the finer one.
fn enlarge(coarse: &[f32], half: [usize; 2], pixel: [usize; 2]) -> f64 {
    let [columns, rows] = [0, 1].map(|axis| {
        let own = pixel[axis] / 2;
        let other = if pixel[axis].is_multiple_of(2) { own.saturating_sub(1) } else { own + 1 };
        [own, other.min(half[axis] - 1)]
    });
    let [own, other] = rows.map(|row| {
        let [own, other] = columns.map(|column| f64::from(coarse[row * half[0] + column]));
        0.75 * own + 0.25 * other
    });
    0.75 * own + 0.25 * other
}

/// Sets the gaps that reach the raster's edge to `level`, as open sea, and removes them from
/// `gaps`.
pub(super) fn flood_from_edges(raster: &mut Raster, gaps: &mut Gaps, level: f64) {
    let [width, height] = raster.size;
    let edges = (0..width).flat_map(|x| [x, (height - 1) * width + x]);
    let edges = edges.chain((0..height).flat_map(|y| [y * width, (y + 1) * width - 1]));
    let mut front = std::collections::VecDeque::from_iter(edges);
    while let Some(at) = front.pop_front() {
        if gaps.contains(at) {
            gaps.remove(at);
            raster.pixels.set(at, level);
            front.extend(neighbours(at, raster.size).filter(|&near| gaps.contains(near)));
        }
    }
}
