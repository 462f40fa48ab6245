//! Rasters of small whole numbers: where props are painted, and where nothing may walk.

use super::Fit;

/// A mark for each pixel, row by row, with 0 for none.
pub struct Stencil {
    marks: Vec<u8>,
    pub fit: Fit,
    /// All its marks, joined by `|`.
    any: u8,
}

impl Stencil {
    pub(crate) fn new(marks: Vec<u8>, fit: Fit) -> Self {
        Self { any: marks.iter().fold(0, |any, mark| any | mark), marks, fit }
    }

    /// False only if no pixel has this mark.
    #[inline]
    pub fn may_hold(&self, mark: u8) -> bool {
        self.any & mark == mark
    }

    /// The mark at `[column, row]`, and 0 outside.
    #[inline]
    pub fn pixel(&self, [column, row]: [i64; 2]) -> u8 {
        let [width, height] = self.fit.size.map(|side| side as i64);
        let is_inside = (0..width).contains(&column) && (0..height).contains(&row);
        if is_inside { self.marks[(row * width + column) as usize] } else { 0 }
    }

    /// The mark at a point given in steps, and 0 outside.
    #[inline]
    pub fn at(&self, point: [f64; 2]) -> u8 {
        match [0, 1].map(|axis| self.fit.line_at(point[axis], axis)) {
            [Some(column), Some(row)] => self.marks[row * self.fit.size[0] + column],
            _ => 0,
        }
    }
}

/// Props that were painted as dots of colour.
pub struct PaintedProps {
    pub stencil: Stencil,
    /// The kind of each mark, from 1.
    pub kinds: Vec<String>,
    /// Whether they come from an ordinary picture, not a painted map, and must be kept sparse.
    pub thinned: bool,
}
