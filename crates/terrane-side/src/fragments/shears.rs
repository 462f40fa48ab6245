//! Rotation by three shears, which give every pixel a pixel of its own, so none is lost or doubled
//! (Paeth, "A Fast Algorithm for General Raster Rotation", 1986).

/// A turn that maps pixels to pixels, one to one. Pixels count from the corner turned about.
#[derive(Clone, Copy)]
pub(crate) struct Shears {
    quarters: u16,
    across: f64,
    down: f64,
}

impl Shears {
    pub fn new(turn: u16) -> Self {
        let quarters = turn.wrapping_add(1 << 13) >> 14;
        let rest =
            f64::from(turn.wrapping_sub(quarters << 14) as i16) * std::f64::consts::TAU / 65_536.0;
        Self { quarters, across: libm::tan(rest / 2.0), down: -libm::sin(rest) }
    }

    #[inline]
    pub fn apply(self, pixel: [i32; 2]) -> [i32; 2] {
        let [mut x, mut y] = (0..self.quarters).fold(pixel, |[x, y], _| [y, -1 - x]);
        let shift = |slope: f64, line: i32| (slope * (f64::from(line) + 0.5) + 0.5).floor() as i32;
        x += shift(self.across, y);
        y += shift(self.down, x);
        x += shift(self.across, y);
        [x, y]
    }
}
