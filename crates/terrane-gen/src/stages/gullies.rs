//! Erosion as a function of position: stripes that run down the slope, cut as gullies.
//!
//! Each octave follows the slope that those before it left, so small gullies branch off the walls
//! of large ones. Where that slope has no direction, on a crest or a floor, an octave repeats the
//! one before it, which keeps those lines unbroken. Sediment then buries the foot of each slope.

use std::f32::consts::TAU;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use terrane_base::Result;
use terrane_base::grid::Plane;
use terrane_base::jobs::vectorised;
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum, StripeScratch, Stripes};
use terrane_recipe::{Erosion, Recipe};

use super::strengths::Strengths;
use crate::kernels::ramp::{greater, lesser, smooth, unit};
use crate::kernels::spline::Spline;
use crate::pipeline::{Pass, Probes, Setup, Stage};
use crate::samples::{Samples, Scratch};

/// Stripes across a cell. With more they run straighter, but smear where the slope turns.
const STRIPES_PER_CELL: f32 = 0.9;
const LACUNARITY: f64 = 2.03;
/// From the mean to a crest at strength 1, as a share of the size.
const DEPTH: f64 = 0.07;
/// How far a summit is drawn up to a point, as a share of the depth.
const PEAK: f32 = 0.5;
/// The most that gullies are lifted, in depths.
const LIFT: f32 = 1.2;
/// The tightest turn of the slope that they follow in full: its radius, as a share of the size.
const TURNING: f32 = 0.3;
/// Weaker waves than this are not stretched to full height, so a fork is blunt and not a spike.
const WEAKEST_WAVE: f32 = 0.45;
/// Samples that an octave works on together. Their planes fit in the first cache.
const BAND: usize = 384;

struct Gullies {
    strengths: Strengths,
    octaves: Vec<Stripes>,
    crags: Option<Noise>,
    size: f32,
    /// In metres.
    depth: f32,
    gain: f32,
    /// Rise over run.
    full_slope: f32,
    sharpness: f32,
    sediment: f32,
    /// In metres, to each side of a crest.
    rounding: f32,
    /// The least and the most that it adds to a sample, in metres.
    changes: [f64; 2],
}

/// Working memory, reused between calls.
#[derive(Default)]
struct GullyScratch {
    stripes: StripeScratch,
    /// Of the first octave, in metres.
    depths: Plane,
    /// How much of the next octave shows.
    masks: Plane,
    /// The last octave, from -1 to 1.
    waves: Plane,
    /// All octaves, in depths.
    sums: Plane,
    /// For one band of rows: the way across the slope, and the cosine and sine of the waves.
    band: [Plane; 4],
}

/// They need the guide.
pub fn add(setup: &mut Setup) -> Result<()> {
    setup.add(settings(setup.inputs.recipe).map(|own| Gullies::new(own, 0.0, setup)))
}

/// With crests that are rounded over a few samples, since a knife edge would turn into teeth.
pub fn add_rounded(setup: &mut Setup, settings: &Erosion) -> Result<()> {
    setup.add([Gullies::new(settings, 5.0 * setup.spacing() as f32, setup)])
}

pub(super) fn settings(recipe: &Recipe) -> Option<&Erosion> {
    recipe.erosion.as_ref().filter(|erosion| erosion.strength > 0.0)
}

impl Stage for Gullies {
    fn apply(&self, pass: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        scratch.with(|guide, scratch| {
            scratch.with(|own, scratch| self.cut(pass, guide, own, scratch, samples))
        });
    }

    fn bounds(&self, _: Probes, _: &mut Scratch, [low, high]: [f64; 2]) -> [f64; 2] {
        [low + self.changes[0], high + self.changes[1]]
    }

    fn uses_channels(&self) -> bool {
        true
    }
}

impl Gullies {
    fn new(settings: &Erosion, rounding: f32, setup: &Setup) -> Self {
        let (seed, spacing) = (setup.seed.named("gullies"), setup.spacing());
        let mut cell = settings.size * f64::from(STRIPES_PER_CELL) / spacing;
        let octave = |index: u32| {
            let stripes = Stripes::new(seed.with(index.into()), cell);
            cell /= LACUNARITY;
            stripes
        };
        let crags = Spectrum {
            wavelength: 9.0 * settings.crags / spacing,
            amplitude: settings.crags,
            octaves: 4,
            lacunarity: 2.3,
            gain: 0.47,
        };
        let depth = DEPTH * settings.size * settings.strength;
        let reach = depth * (1.0 / (1.0 - settings.gain) + 0.15) + 7.0 * settings.crags;
        Self {
            strengths: Strengths::new(setup.biomes, |biome| biome.erosion),
            octaves: (0..settings.octaves).map(octave).collect(),
            crags: (settings.crags >= 0.01).then(|| {
                Noise::new(seed.named("crags"), NoiseKind::Perlin, Fractal::Billow, crags)
            }),
            size: settings.size as f32,
            depth: depth as f32,
            gain: settings.gain as f32,
            full_slope: libm::tan(settings.slope.to_radians()) as f32,
            sharpness: settings.sharpness as f32,
            sediment: settings.sediment as f32,
            rounding,
            changes: [-reach, reach + depth * f64::from(LIFT)],
        }
    }

    /// Cuts the heights, and writes how much sediment covers each. It uses up the guide's gradient.
    fn cut(
        &self,
        pass: Pass,
        guide: &mut Spline,
        own: &mut GullyScratch,
        scratch: &mut Scratch,
        samples: &mut Samples,
    ) {
        let (Pass { simd, grid, .. }, Scratch { noise, planes: [strengths, ..], .. }) =
            (pass, scratch);
        let strengths = self.strengths.weigh(simd, samples, strengths);
        let Samples { heights, channels: [_, sediment, ..], .. } = samples;
        let Some(strengths) = strengths else { return sediment.fill(1.0) };
        let GullyScratch { stripes, depths, masks, waves, sums, band } = own;
        let [depths, masks, waves] = [depths, masks, waves].map(|plane| plane.sized(grid.len()));
        let sums = sums.filled(grid.len(), 0.0);
        let Spline { gradient: [xs, zs], bend, .. } = guide;
        depths.copy_from_slice(strengths);
        vectorised!(simd, self.begin(xs, zs, bend, depths, masks, waves));
        let (mut amplitude, mut width) = (1.0, self.size);
        for octave in &self.octaves {
            octave.lay_out(grid, stripes);
            let planes = [&mut **xs, &mut **zs, &mut *masks, &mut *waves, &mut *sums];
            let cut = Octave {
                amplitude,
                steer: 5.0 * amplitude / width,
                sharpness: self.sharpness,
                per_slope: 1.5 / self.full_slope,
                rounding: lesser(TAU * self.rounding / width, 0.7),
            };
            dispatch!(simd, simd => cut.run(simd, grid.pitch(), stripes, band, depths, planes));
            (amplitude, width) = (amplitude * self.gain, width / LACUNARITY as f32);
        }
        match &self.crags {
            Some(crags) => crags.fill(simd, grid, noise, waves),
            None => waves.fill(0.0),
        }
        vectorised!(simd, self.finish(bend, depths, sums, waves, heights, sediment));
    }

    /// From -1 in a hollow to 1 on a crest.
    #[inline(always)]
    fn convexity(&self, bend: f32) -> f32 {
        let bulge = bend * (-0.7 * self.size);
        bulge / (1.0 + bulge * bulge).sqrt()
    }

    /// Level ground is cut only on crests, so valley floors stay smooth. Turns `bends` into convexity.
    #[inline(always)]
    fn begin(
        &self,
        xs: &[f32],
        zs: &[f32],
        bends: &mut [f32],
        depths: &mut [f32],
        masks: &mut [f32],
        waves: &mut [f32],
    ) {
        let per_slope = 1.0 / self.full_slope;
        let outputs = depths.iter_mut().zip(masks).zip(waves);
        for (((depth, mask), wave), ((x, z), bend)) in outputs.zip(xs.iter().zip(zs).zip(bends)) {
            let slope = (x * x + z * z).sqrt();
            // Where the slope turns within a gully's width, stripes would crowd into fins.
            *mask = smooth(slope / (bend.abs() * (TURNING * self.size) + 1e-6));
            *bend = self.convexity(*bend);
            let (sloping, crest) = (smooth(slope * per_slope), smooth(1.7 * *bend));
            *depth *= self.depth * (sloping + (1.0 - sloping) * crest);
            *wave = PEAK * crest;
        }
    }

    #[inline(always)]
    fn finish(
        &self,
        convexities: &[f32],
        depths: &[f32],
        sums: &[f32],
        crags: &[f32],
        heights: &mut [f32],
        sediment: &mut [f32],
    ) {
        /// In depths: the fillet where sediment meets rock.
        const FILLET: f32 = 0.35;
        let (per_depth, lowest) = (1.0 / greater(self.depth, 1e-6), -1.0 / (1.0 - self.gain));
        let inputs = convexities.iter().zip(depths).zip(sums.iter().zip(crags));
        for ((height, buried), ((convexity, depth), (&sum, crag))) in
            heights.iter_mut().zip(sediment).zip(inputs)
        {
            let floor = lowest * (1.0 - self.sediment * (0.9 - 0.5 * convexity));
            // Lifted until the floors lie on the old slope, or they would end in pits at its foot.
            let lift = lesser(-floor, LIFT) * (1.0 - 0.7 * smooth(*convexity));
            let near = greater(FILLET - (sum - floor).abs(), 0.0);
            let surface = greater(sum, floor) + near * near * (0.25 / FILLET);
            let (rock, cut) = (smooth((sum - floor) * (0.5 / FILLET) + 0.3), depth * per_depth);
            *height += depth * (surface + lift) + crag * (rock * cut);
            *buried = 1.0 - rock * unit(4.0 * cut);
        }
    }
}

/// One octave.
struct Octave {
    amplitude: f32,
    /// The slope of its walls, per metre of depth.
    steer: f32,
    sharpness: f32,
    /// One over the slope under which stripes fade out.
    per_slope: f32,
    /// In radians of its wave. Within this of a crest or a floor, the next octave fades in smoothly.
    rounding: f32,
}

impl Octave {
    /// Short loops over each band, since one long chain of steps would leave the processor waiting.
    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        pitch: usize,
        stripes: &mut StripeScratch,
        band: &mut [Plane; 4],
        depths: &[f32],
        [xs, zs, masks, waves, sums]: [&mut [f32]; 5],
    ) {
        let (lanes, rows) = (S::f32s::LEN, BAND.div_ceil(pitch));
        let (one, curve) = (
            S::f32s::splat(simd, 1.0),
            if self.rounding > 0.0 { 0.5 / self.rounding } else { 0.0 },
        );
        let two = one * 2.0;
        for (number, depths) in depths.chunks(rows * pitch).enumerate() {
            let (first, len) = (number * rows * pitch, depths.len());
            let (xs, zs, masks) =
                (&mut xs[first..][..len], &mut zs[first..][..len], &mut masks[first..][..len]);
            let (waves, sums) = (&mut waves[first..][..len], &mut sums[first..][..len]);
            let [easts, souths, cosines, sines] = &mut *band;
            let (easts, souths) = (&mut easts.sized(len)[..len], &mut souths.sized(len)[..len]);
            let (cosines, sines) = (&mut cosines.sized(len)[..len], &mut sines.sized(len)[..len]);
            macro_rules! load {
                ($plane:ident[$at:ident]) => {
                    S::f32s::from_slice(simd, &$plane[$at.clone()])
                };
            }
            for vector in 0..len / lanes {
                let at = vector * lanes..vector * lanes + lanes;
                let (x, z) = (load!(xs[at]), load!(zs[at]));
                let slope = (x * x + z * z + 1e-12).sqrt();
                let scale = one * STRIPES_PER_CELL / slope;
                // Where the walls of gullies cancel the slope, its direction spins.
                let steady = (slope * self.per_slope).min(one);
                (load!(masks[at]) * steady * (two - steady)).store_slice(&mut masks[at.clone()]);
                (-z * scale).store_slice(&mut easts[at.clone()]);
                (x * scale).store_slice(&mut souths[at]);
            }
            for row in 0..len / pitch {
                let at = row * pitch..row * pitch + pitch;
                let across = [&easts[at.clone()], &souths[at.clone()]];
                let out = [&mut cosines[at.clone()], &mut sines[at]];
                stripes.waves::<S, false>(simd, number * rows + row, across, out);
            }
            for vector in 0..len / lanes {
                let at = vector * lanes..vector * lanes + lanes;
                let (cosine, sine) = (load!(cosines[at]), load!(sines[at]));
                let length = (cosine * cosine + sine * sine).sqrt();
                let stretch = one / length.max(one * WEAKEST_WAVE);
                // Near enough to a triangle wave, with the same crests.
                let pointed = ((cosine.abs() - sine.abs() + length) * 0.5).copysign(cosine);
                ((cosine + (pointed - cosine) * self.sharpness) * stretch)
                    .store_slice(&mut cosines[at.clone()]);
                (sine * stretch).store_slice(&mut sines[at]);
            }
            for vector in 0..len / lanes {
                let at = vector * lanes..vector * lanes + lanes;
                let (mask, before, sine) = (load!(masks[at]), load!(waves[at]), load!(sines[at]));
                let wave = before + (load!(cosines[at]) - before) * mask;
                let wall = (sine * 4.0).max(-one).min(one) * mask * load!(depths[at]) * self.steer;
                let near = sine.abs().min(one * self.rounding);
                let off_crest = ((sine.abs() - near + near * near * curve) * 1.9).min(one);
                (mask * (two - mask) * off_crest * (two - off_crest))
                    .store_slice(&mut masks[at.clone()]);
                (load!(sums[at]) + wave * self.amplitude).store_slice(&mut sums[at.clone()]);
                (load!(xs[at]) - wall * load!(easts[at])).store_slice(&mut xs[at.clone()]);
                (load!(zs[at]) - wall * load!(souths[at])).store_slice(&mut zs[at.clone()]);
                wave.store_slice(&mut waves[at]);
            }
        }
    }
}
