//! A heightmap's pixels, kept in their own type.

use crate::grid::{Grid, Rect};

/// Row by row from the top left.
pub(crate) enum Pixels {
    Bytes(Vec<u8>),
    Words(Vec<u16>),
}

pub(crate) struct Raster {
    /// Columns and rows, each at least one.
    pub size: [usize; 2],
    pixels: Pixels,
    stored_range: [f64; 2],
}

impl Raster {
    #[cfg_attr(not(feature = "formats"), expect(dead_code, reason = "only files hold rasters"))]
    pub fn new(size: [usize; 2], pixels: Pixels) -> Self {
        fn range<T: Copy + Ord + Into<f64>>(values: &[T]) -> [f64; 2] {
            let ends = (values[0], values[0]);
            let (low, high) = values.iter().fold(ends, |(low, high), &v| (low.min(v), high.max(v)));
            [low.into(), high.into()]
        }
        let stored_range = match &pixels {
            Pixels::Bytes(values) => range(values),
            Pixels::Words(values) => range(values),
        };
        Self { size, pixels, stored_range }
    }

    /// The samples that it covers. A side of one pixel is repeated, so that there is a cell.
    pub fn rect(&self) -> Rect {
        Rect { min: [0, 0], max: self.size.map(|side| (side as i64 - 1).max(1)) }
    }

    /// The least and greatest stored value.
    pub fn stored_range(&self) -> [f64; 2] {
        self.stored_range
    }

    /// The stored value of white.
    pub fn full_scale(&self) -> f64 {
        match self.pixels {
            Pixels::Bytes(_) => u8::MAX.into(),
            Pixels::Words(_) => u16::MAX.into(),
        }
    }

    /// Adds each sample's pixel, scaled so that black and white are the two heights.
    pub fn add_heights(&self, grid: Grid, [black, white]: [f64; 2], out: &mut [f32]) {
        let full_scale = self.full_scale();
        let height = |stored: f64| (black + (white - black) * (stored / full_scale)) as f32;
        match &self.pixels {
            Pixels::Bytes(values) => self.add(values, grid, height, out),
            Pixels::Words(values) => self.add(values, grid, height, out),
        }
    }

    fn add<T: Copy + Into<f64>>(
        &self,
        values: &[T],
        grid: Grid,
        height: impl Fn(f64) -> f32,
        out: &mut [f32],
    ) {
        let [columns, rows] = self.size;
        for (&z, out) in grid.zs.iter().zip(out.chunks_exact_mut(grid.pitch())) {
            let row = &values[(z as usize).min(rows - 1) * columns..][..columns];
            for (&x, out) in grid.xs.iter().zip(out) {
                *out += height(row[(x as usize).min(columns - 1)].into());
            }
        }
    }
}
