//! What each edit does to the samples under it. This arithmetic belongs to the generator version.

use terrane_base::Result;
use terrane_base::grid::{Area, Rect};
use terrane_base::noise::hash::Seed;

use super::Edit;
use super::check::{DEPTHS, HEIGHTS, SHARES, check_circle, within};
use super::earthworks::{Manner, sample_count};
use crate::sparse::kinds::ground::{SampleEdit, Window};

/// Either side of a crater's rim, in radii.
const RIM_WIDTH: f64 = 0.3;
const SOOT: [u8; 3] = [0x2e, 0x24, 0x1c];

/// An edit of the ground whose values are in range.
pub(crate) struct Brush<'a> {
    edit: &'a Edit,
    at: [f64; 2],
    /// In metres. For a stamp, half its longer side.
    radius: f64,
    spacing: f64,
}

impl<'a> Brush<'a> {
    /// `None` for an edit that leaves the ground alone.
    pub fn new(edit: &'a Edit, spacing: f64) -> Result<Option<Self>> {
        let (at, radius) = match *edit {
            Edit::Crater { at, radius, depth, rim, scorch } => {
                within("depth", depth.unwrap_or(0.0), DEPTHS)?;
                within("rim", rim.unwrap_or(0.0), DEPTHS)?;
                within("scorch", scorch, SHARES).map(|()| (at, radius))?
            }
            Edit::Raise { at, radius, height } => {
                within("height", height, DEPTHS).map(|()| (at, radius))?
            }
            Edit::Lower { at, radius, depth } => {
                within("depth", depth, DEPTHS).map(|()| (at, radius))?
            }
            Edit::Smooth { at, radius, strength } | Edit::Paint { at, radius, strength, .. } => {
                within("strength", strength, SHARES).map(|()| (at, radius))?
            }
            Edit::Flatten { at, radius, height, strength } => {
                within("height", height.unwrap_or(0.0), HEIGHTS)?;
                within("strength", strength, SHARES).map(|()| (at, radius))?
            }
            Edit::Stamp { at, size, height, angle, ref picture } => {
                picture.check()?;
                within("height", height, HEIGHTS)?;
                within("angle", angle, -1e6..=1e6).map(|()| (at, size / 2.0))?
            }
            Edit::CutHole { at, radius } | Edit::CloseHole { at, radius } => (at, radius),
            _ => return Ok(None),
        };
        check_circle(at, radius, spacing, matches!(edit, Edit::Stamp { .. }))?;
        Ok(Some(Self { edit, at, radius, spacing }))
    }

    /// The samples that it reads or changes.
    pub fn rect(&self) -> Rect {
        let (radii, margin) = match self.edit {
            Edit::Crater { .. } => (1.0 + RIM_WIDTH, 0),
            Edit::Stamp { .. } => (std::f64::consts::SQRT_2, 0),
            Edit::Smooth { .. } => (1.0, 2 * self.blur_reach() as i64),
            _ => (1.0, 0),
        };
        Rect::covering(&Area::around(self.at, radii * self.radius), self.spacing).grown(margin)
    }

    /// For the samples of `rect`.
    pub(super) fn manner(&self, rect: &Rect) -> Manner {
        Manner {
            reads_heights: matches!(self.edit, Edit::Smooth { .. } | Edit::Flatten { .. }),
            may_lower: !matches!(
                self.edit,
                Edit::Raise { .. }
                    | Edit::Paint { .. }
                    | Edit::CutHole { .. }
                    | Edit::CloseHole { .. }
            ),
            digs_paint: !matches!(self.edit, Edit::Smooth { .. }),
            samples: sample_count(rect),
        }
    }

    /// The square around the props that it may remove.
    pub fn blast(&self) -> Option<Area> {
        match self.edit {
            Edit::Crater { .. } => Some(Area::around(self.at, self.radius)),
            Edit::CutHole { .. } => Some(Area::around(self.at, self.radius + self.spacing)),
            _ => None,
        }
    }

    /// Whether it removes a prop that stands at `point`, on `cell`.
    pub fn removes(&self, point: [f64; 2], cell: [i64; 2]) -> bool {
        match self.edit {
            Edit::CutHole { .. } => self.takes_cell(cell),
            _ => self.radii_from_centre(point) < 1.0,
        }
    }

    /// `field` has the unedited height at each sample of the window, if its manner reads those.
    pub fn apply(&self, window: &mut Window, field: &[f32]) {
        let (samples, radius) = (window.samples(), self.radius);
        let height =
            |at: usize, own: &SampleEdit| f64::from(field[at]) + SampleEdit::metres(own.offset);
        let smoothed = matches!(self.edit, Edit::Smooth { .. }).then(|| {
            let heights =
                window.edits.iter().enumerate().map(|(at, own)| height(at, own)).collect();
            blurred(heights, window.rect.cells()[0] as usize + 1, self.blur_reach())
        });
        let level = match *self.edit {
            Edit::Flatten { height: Some(level), .. } => level,
            Edit::Flatten { height: None, .. } => {
                let Rect { min, max } = window.rect;
                let at =
                    window.index([0, 1].map(|i| {
                        ((self.at[i] / self.spacing).round() as i64).clamp(min[i], max[i])
                    }));
                height(at, &window.edits[at])
            }
            _ => 0.0,
        };
        let turn = if let Edit::Stamp { angle, .. } = self.edit {
            libm::sincos(angle.to_radians())
        } else {
            (0.0, 1.0)
        };
        for (at, (sample, own)) in samples.zip(&mut window.edits).enumerate() {
            let point = sample.map(|c| c as f64 * self.spacing);
            let out = self.radii_from_centre(point);
            match *self.edit {
                Edit::Crater { depth, rim, scorch, .. } => {
                    let inside = (1.0 - out * out).max(0.0);
                    let bowl = depth.unwrap_or(0.4 * radius) * inside * inside.sqrt();
                    own.raise(rim.unwrap_or(0.08 * radius) * bell((out - 1.0) / RIM_WIDTH) - bowl);
                    let fleck = Seed(sample[0] as u64).with(sample[1] as u64).unit_pair()[0];
                    paint(
                        own,
                        Some(SOOT),
                        scorch * fade(0.6, 1.0 + RIM_WIDTH, out * (1.0 + 0.2 * fleck)),
                    );
                }
                Edit::Raise { height, .. } => own.raise(height * bell(out)),
                Edit::Lower { depth, .. } => own.raise(-depth * bell(out)),
                Edit::Smooth { strength, .. } | Edit::Flatten { strength, .. } => {
                    let goal = smoothed.as_ref().map_or(level, |smoothed| smoothed[at]);
                    own.raise((goal - height(at, own)) * strength * fade(0.6, 1.0, out));
                }
                Edit::Stamp { height, ref picture, .. } => {
                    let ([x, z], (sine, cosine)) =
                        ([0, 1].map(|i| (point[i] - self.at[i]) / radius), turn);
                    let [wide, tall] = picture.proportions();
                    let place = [(x * cosine + z * sine) / wide, (z * cosine - x * sine) / tall];
                    let share = fade(0.8, 1.0, place[0].abs()) * fade(0.8, 1.0, place[1].abs());
                    if share > 0.0 {
                        own.raise(
                            height * share * picture.at(place.map(|part| (part + 1.0) / 2.0)),
                        );
                    }
                }
                Edit::Paint { colour, strength, .. } => {
                    paint(own, colour.map(|colour| colour.0), strength * fade(0.6, 1.0, out))
                }
                Edit::CutHole { .. } => own.hole |= self.takes_cell(sample),
                Edit::CloseHole { .. } => own.hole &= !self.takes_cell(sample),
                _ => {}
            }
        }
    }

    fn radii_from_centre(&self, point: [f64; 2]) -> f64 {
        let [x, z] = [point[0] - self.at[0], point[1] - self.at[1]];
        (x * x + z * z).sqrt() / self.radius
    }

    fn takes_cell(&self, cell: [i64; 2]) -> bool {
        self.radii_from_centre(cell.map(|c| (c as f64 + 0.5) * self.spacing)) < 1.0
    }

    /// In samples.
    fn blur_reach(&self) -> usize {
        ((self.radius / self.spacing / 6.0) as usize).max(1)
    }
}

/// 1 at 0, falling smoothly to 0 at ±1.
fn bell(x: f64) -> f64 {
    let inside = (1.0 - x * x).max(0.0);
    inside * inside
}

/// 1 up to `from`, falling smoothly to 0 at `to`.
pub(super) fn fade(from: f64, to: f64, x: f64) -> f64 {
    let t = ((to - x) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn paint(own: &mut SampleEdit, colour: Option<[u8; 3]>, share: f64) {
    let goal = colour.map_or([0; 4], |[red, green, blue]| [red, green, blue, 255]);
    for (byte, goal) in own.paint.iter_mut().zip(goal) {
        *byte = (f64::from(*byte) * (1.0 - share) + f64::from(goal) * share + 0.5) as u8;
    }
}

/// Two box filters along each axis. They narrow at the ends, so that a slope stays a slope.
fn blurred(mut values: Vec<f64>, mut width: usize, reach: usize) -> Vec<f64> {
    let (mut turned, mut sums) = (values.clone(), Vec::new());
    for _ in 0..4 {
        let height = values.len() / width;
        for (row, line) in values.chunks_exact(width).enumerate() {
            sums.clear();
            sums.push(0.0);
            line.iter().enumerate().for_each(|(column, value)| sums.push(sums[column] + value));
            for column in 0..width {
                let reach = reach.min(column).min(width - 1 - column);
                turned[column * height + row] =
                    (sums[column + reach + 1] - sums[column - reach]) / (2 * reach + 1) as f64;
            }
        }
        std::mem::swap(&mut values, &mut turned);
        width = height;
    }
    values
}
