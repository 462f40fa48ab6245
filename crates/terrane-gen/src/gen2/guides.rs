//! Landforms where a designer drew or painted them.

use std::sync::Arc;

use fearless_simd::Level;
use terrane_base::grid::Rect;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum};
use terrane_raster::{Drape, Rasters};
use terrane_recipe::Landform;

use super::country::Forms;
use super::network::Frame;
use crate::kernels::planes::square;
use crate::kernels::ramp::{mix, smooth, unit};
use crate::pipeline::Setup;

/// In model metres: how far past its outline a guide still bends the coast and the relief.
const FADE: f64 = 1500.0;
/// Bays, headlands and coves, mostly between -0.5 and 0.5.
const WANDERING: Spectrum =
    Spectrum { wavelength: 3400.0, amplitude: 1.0, octaves: 5, lacunarity: 2.13, gain: 0.62 };
/// In model metres. A painter's coast is only roughened.
const PAINTED_WANDER: f64 = 300.0;

/// Lengths are in model metres.
struct Drawn {
    kind: Landform,
    /// At least two. The last of a filled one is its first.
    points: Vec<[f64; 2]>,
    filled: bool,
    half_width: f64,
    wander: f64,
    reach: Rect,
}

pub(super) struct Guides {
    drawn: Vec<Drawn>,
    rasters: Arc<Rasters>,
    /// Steps to a model metre.
    to_steps: f64,
    /// Along x and z.
    wandering: [Noise; 2],
    simd: Level,
}

/// The guides that reach a rectangle.
pub(super) struct Near<'a> {
    drawn: Vec<&'a Drawn>,
    painted: Vec<&'a Drape>,
    all: &'a Guides,
}

impl Guides {
    pub fn new(setup: &Setup, map_scale: f64) -> Self {
        let drawn = setup.inputs.recipe.guides.iter().map(|guide| {
            let mut points = Vec::from_iter(guide.points.iter().map(|p| p.map(|c| c / map_scale)));
            if guide.filled || points.len() == 1 {
                points.push(points[0]);
            }
            let half_width = 0.5 * guide.width / map_scale;
            let wander =
                guide.wander * if guide.filled { 2200.0 } else { (1.1 * half_width).min(2200.0) };
            let reach = Rect::around(&points).grown((half_width + wander + FADE) as i64 + 1);
            Drawn { kind: guide.kind, points, filled: guide.filled, half_width, wander, reach }
        });
        let noise = |axis| {
            let seed = setup.seed.named("guides").named(axis);
            Noise::new(seed, NoiseKind::Perlin, Fractal::Fbm, WANDERING)
        };
        Self {
            drawn: drawn.collect(),
            rasters: Arc::clone(setup.inputs.rasters),
            to_steps: map_scale / setup.spacing(),
            wandering: ["x", "z"].map(noise),
            simd: setup.ground.simd,
        }
    }

    /// Which way outlines stray at each cell, from -1 to 1 along x and z.
    pub fn strays(&self, frame: &Frame) -> [Vec<f32>; 2] {
        self.wandering.each_ref().map(|noise| {
            let (first, cell) = (frame.first_middle(), frame.cell() as i64);
            let strays = square(noise, self.simd, first, cell, frame.side);
            strays.into_iter().map(|stray| stray.clamp(-1.0, 1.0)).collect()
        })
    }

    pub fn near(&self, rect: &Rect) -> Near<'_> {
        let drawn = self.drawn.iter().filter(|own| own.reach.shared(rect).is_some());
        let painted = self.rasters.guides.iter().filter(|picture| {
            let fit = picture.fit();
            let corners = [[0; 2], fit.size.map(|pixels| pixels - 1)].map(|corner| {
                [0, 1].map(|axis| fit.to_steps(corner[axis] as f64, axis) / self.to_steps)
            });
            Rect::around(&corners).grown((FADE + PAINTED_WANDER) as i64 + 1).shared(rect).is_some()
        });
        Near { drawn: drawn.collect(), painted: painted.collect(), all: self }
    }

    /// Past its edges a picture carries on, and fades out.
    fn paint(&self, picture: &Drape, point: [f64; 2], cell: f64, forms: &mut Forms) {
        let (fit, steps) = (picture.fit(), point.map(|c| c * self.to_steps));
        let ends =
            |axis: usize| [0, fit.size[axis] - 1].map(|pixel| fit.to_steps(pixel as f64, axis));
        let nearest = [0, 1].map(|axis| steps[axis].clamp(ends(axis)[0], ends(axis)[1]));
        let beyond = libm::hypot(steps[0] - nearest[0], steps[1] - nearest[1]) / self.to_steps;
        let presence = smooth((1.0 - beyond / FADE) as f32);
        if presence == 0.0 {
            return;
        }
        let read = |blur: f64| {
            let [land, relief, plateau, cover] = picture.at(nearest, blur * self.to_steps);
            let [land, relief, plateau] =
                [land, relief, plateau].map(|c| c / (255.0 * cover.max(1e-6)));
            ([2.0 * land - 1.0, relief, plateau], cover * presence)
        };
        // Hard edges of paint become slopes, and the sea deepens away from its shore.
        let (([shore, ..], cover), ([_, relief, plateau], soft), ([open, ..], _)) =
            (read(0.5 * cell), read(500.0), read(2000.0));
        let inland = shore * (200.0 + 2000.0 * unit(shore * open));
        forms.inland = mix(forms.inland.clamp(-2200.0, 2200.0), inland, cover);
        set_relief(forms, relief, plateau, soft);
    }
}

impl Near<'_> {
    pub fn is_empty(&self) -> bool {
        self.drawn.is_empty() && self.painted.is_empty()
    }

    pub fn has_sea(&self) -> bool {
        !self.painted.is_empty() || self.drawn.iter().any(|own| own.kind == Landform::Sea)
    }

    /// Pictures first, and drawn guides over them.
    #[inline]
    pub fn apply(&self, point: [f64; 2], cell: f64, stray: [f32; 2], forms: &mut Forms) {
        let moved = |wander: f64| [0, 1].map(|i| point[i] + wander * f64::from(stray[i]));
        for picture in &self.painted {
            self.all.paint(picture, moved(PAINTED_WANDER), cell, forms);
        }
        let here = Rect::around(&[point]);
        for guide in self.drawn.iter().filter(|guide| guide.reach.shared(&here).is_some()) {
            guide.draw(moved(guide.wander), forms);
        }
    }
}

impl Drawn {
    fn draw(&self, [x, z]: [f64; 2], forms: &mut Forms) {
        let (mut square, mut is_inside) = (f64::MAX, false);
        for ends in self.points.windows(2) {
            let ([east, south], from) = ([0, 1].map(|i| ends[1][i] - ends[0][i]), ends[0]);
            let (x, z) = (x - from[0], z - from[1]);
            let t =
                ((x * east + z * south) / (east * east + south * south).max(1e-9)).clamp(0.0, 1.0);
            square =
                square.min((x - t * east) * (x - t * east) + (z - t * south) * (z - t * south));
            is_inside ^= self.filled && (z < 0.0) != (z < south) && x < z / south * east;
        }
        let distance = if is_inside { -square.sqrt() } else { square.sqrt() };
        let within = (self.half_width - distance) as f32;
        let presence = smooth(1.0 + within / FADE as f32);
        if presence == 0.0 {
            return;
        }
        if self.kind == Landform::Sea {
            forms.inland = mix(forms.inland, forms.inland.min(-within), presence);
            return;
        }
        forms.inland = mix(forms.inland, forms.inland.max(within), presence);
        if self.kind != Landform::Land {
            // A range rises to its middle, and the others have edges.
            let widest: f64 = if self.kind == Landform::Range { 2000.0 } else { 600.0 };
            let slope = if self.filled { widest } else { widest.min(self.half_width) } as f32;
            let plateau = f32::from(self.kind == Landform::Plateau);
            set_relief(forms, self.kind.relief(), plateau, smooth(0.25 + within / slope));
        }
    }
}

/// `relief` is as `Landform::relief` gives it.
fn set_relief(forms: &mut Forms, relief: f32, plateau: f32, share: f32) {
    forms.hills = mix(forms.hills, unit(4.0 * relief), share);
    forms.range = mix(forms.range, unit((relief - 0.25) / 0.75), share);
    forms.stature = mix(forms.stature, 1.0, 0.7 * share);
    forms.plateau = mix(forms.plateau, plateau, share);
}
