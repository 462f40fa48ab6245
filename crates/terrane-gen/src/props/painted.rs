//! Where painted pixels put their props.

use terrane_base::grid::Area;
use terrane_base::noise::hash::Seed;
use terrane_raster::{PaintedProps, Stencil};

use super::Plot;
use super::id::Origin;
use super::thin::{Bins, Candidate};
use crate::field::Field;

/// Props per square of their spacing, in a patch that `thin` has filled.
const PACKING: f64 = 0.45;

/// The marks of one layer that stand for one kind.
pub(super) struct Painter {
    layer: usize,
    marks: Vec<u8>,
    /// In metres.
    spacing: f64,
    scale: [f64; 2],
    seed: Seed,
}

impl Painter {
    /// `None` if the layer paints none of this kind.
    pub fn new(
        layer: usize,
        painted: &PaintedProps,
        kind: &super::PropKind,
        seed: Seed,
    ) -> Option<Self> {
        let named = painted.kinds.iter().zip(1..=u8::MAX).filter(|(name, _)| **name == kind.name);
        let marks: Vec<u8> =
            named.map(|(_, mark)| mark).filter(|&mark| painted.stencil.may_hold(mark)).collect();
        // However much of a picture is one colour, there is room to walk between its props.
        let spacing = kind.spacing * if painted.thinned { 3.5 } else { 1.0 };
        let seed = seed.named("painted").with(layer as u64);
        (!marks.is_empty()).then_some(Self { layer, marks, spacing, scale: kind.scale, seed })
    }

    fn stencil<'a>(&self, field: &'a Field) -> &'a Stencil {
        &field.rasters.painted_props[self.layer].stencil
    }

    /// Props per square metre, were a point's pixel part of a patch.
    pub fn density(&self, field: &Field, point: [f64; 2]) -> f64 {
        let mark = self.stencil(field).at(point.map(|c| c / field.spacing));
        if self.marks.contains(&mark) { PACKING / (self.spacing * self.spacing) } else { 0.0 }
    }

    /// The candidates of a plot that is painted all over.
    pub fn most_candidates(&self) -> f64 {
        let across = 2.0 * (super::PLOT_SIDE / self.spacing + 6.0);
        across * across
    }

    /// Appends the places on `plot`.
    pub fn paint(&self, field: &Field, plot: Plot, out: &mut Vec<(Origin, Candidate)>) {
        let canvas = Canvas { painter: self, stencil: self.stencil(field), spacing: field.spacing };
        let keeps_lone = !field.rasters.painted_props[self.layer].thinned;
        let on_plot = |candidate: &Candidate| Plot::containing(candidate.point) == plot;
        if keeps_lone {
            let [columns, rows] = canvas.pixels_of(&plot.area());
            let pixels = rows.flat_map(|row| columns.clone().map(move |column| [column, row]));
            let lone = pixels.filter(|&pixel| canvas.has(pixel) && canvas.is_lone(pixel));
            let placed = lone.map(|pixel| canvas.candidate(pixel, [0.0; 2], canvas.seed(pixel)));
            out.extend(placed.filter(on_plot).map(|candidate| (Origin::Dot, candidate)));
        }
        // Each round of thinning, and the clearing between them, looks one spacing further.
        let area = plot.area().grown(3.0 * self.spacing);
        let mut candidates = canvas.patch_candidates(&area, keeps_lone);
        candidates.retain(|candidate| area.contains(candidate.point));
        let bins = Bins::new(&candidates, area, self.spacing);
        let first: Vec<bool> =
            (0..candidates.len()).map(|at| !bins.is_beaten(at, |_| true)).collect();
        let free: Vec<bool> =
            (0..candidates.len()).map(|at| !bins.is_beaten(at, |other| first[other])).collect();
        let kept = candidates.iter().enumerate().filter(|&(at, candidate)| {
            free[at] && on_plot(candidate) && !bins.is_beaten(at, |other| free[other])
        });
        out.extend(kept.map(|(_, &candidate)| (Origin::Patch, candidate)));
    }
}

struct Canvas<'a> {
    painter: &'a Painter,
    stencil: &'a Stencil,
    /// Of the lattice, in metres.
    spacing: f64,
}

impl Canvas<'_> {
    fn has(&self, pixel: [i64; 2]) -> bool {
        let mark = self.stencil.pixel(pixel);
        mark > 0 && self.painter.marks.contains(&mark)
    }

    fn is_lone(&self, [x, y]: [i64; 2]) -> bool {
        (0..9).all(|near| near == 4 || !self.has([x + near % 3 - 1, y + near / 3 - 1]))
    }

    fn seed(&self, [x, y]: [i64; 2]) -> Seed {
        self.painter.seed.with(x as u64).with(y as u64)
    }

    fn to_pixels(&self, metres: f64, axis: usize) -> f64 {
        self.stencil.fit.to_pixels(metres / self.spacing, axis)
    }

    /// The columns and rows that may touch `area`.
    fn pixels_of(&self, area: &Area) -> [std::ops::Range<i64>; 2] {
        [0, 1].map(|axis| {
            let [from, to] = [area.min, area.max].map(|end| self.to_pixels(end[axis], axis));
            (from.floor() as i64).max(0)
                ..(to.ceil() as i64 + 1).min(self.stencil.fit.size[axis] as i64)
        })
    }

    /// At `offset` pixels from the middle of a pixel.
    fn candidate(&self, pixel: [i64; 2], offset: [f64; 2], seed: Seed) -> Candidate {
        let point = [0, 1]
            .map(|i| self.stencil.fit.to_steps(pixel[i] as f64 + offset[i], i) * self.spacing);
        let (&Painter { spacing, scale, .. }, [rank, _]) = (self.painter, seed.with(0).unit_pair());
        Candidate { point, rank, spacing, scale, seed }
    }

    /// One candidate to each cell of about half a spacing that holds a painted pixel. A cell is a
    /// block of small pixels, or a part of a large one.
    fn patch_candidates(&self, area: &Area, skip_lone: bool) -> Vec<Candidate> {
        let half =
            self.stencil.fit.rate.map(|rate| self.painter.spacing / 2.0 / self.spacing * rate);
        let (block, parts) =
            (half.map(|pixels| (pixels as i64).max(1)), half.map(|pixels| (1.0 / pixels).ceil()));
        let ranges = self.pixels_of(area);
        let [columns, rows] = [0, 1].map(|i| {
            (ranges[i].start / block[i] * block[i]..ranges[i].end).step_by(block[i] as usize)
        });
        let mut candidates = Vec::new();
        for corner in rows.flat_map(|row| columns.clone().map(move |column| [column, row])) {
            let seed = self.seed(corner);
            let size = [0, 1].map(|i| block[i].min(self.stencil.fit.size[i] as i64 - corner[i]));
            let (len, start) = (size[0] * size[1], (seed.0 >> 33) as i64);
            let pixels = (0..len).map(|at| (start + at) % len);
            let mut pixels = pixels.map(|at| [corner[0] + at % size[0], corner[1] + at / size[0]]);
            let Some(pixel) =
                pixels.find(|&pixel| self.has(pixel) && !(skip_lone && self.is_lone(pixel)))
            else {
                continue;
            };
            let [across, down] = [0, 1].map(|i| {
                let part = |metres: f64| {
                    ((self.to_pixels(metres, i) - pixel[i] as f64 + 0.5) * parts[i]).floor()
                };
                part(area.min[i]).max(0.0) as u64..(part(area.max[i]) + 1.0).min(parts[i]) as u64
            });
            let is_small = parts == [1.0; 2];
            let (across, down) = if is_small { (0..1, 0..1) } else { (across, down) };
            for part in down.flat_map(|y| across.clone().map(move |x| [x, y])) {
                let seed = seed.with(part[0]).with(part[1]);
                let jitter = seed.unit_pair();
                let offset = [0, 1].map(|i| {
                    let offset = (part[i] as f64 + jitter[i]) / parts[i] - 0.5;
                    // Small pixels are samples, so a patch of them ends at its outermost ones.
                    let mut beside = pixel;
                    beside[i] += if offset < 0.0 { -1 } else { 1 };
                    if parts[i] <= 2.0 && !self.has(beside) { 0.0 } else { offset }
                });
                candidates.push(self.candidate(pixel, offset, seed));
            }
        }
        candidates
    }
}
