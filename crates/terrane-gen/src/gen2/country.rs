//! Where the seas, ranges and plateaus are. They set how steep the land is, and never its height,
//! which comes from the rivers up.

use fearless_simd::Level;
use rustc_hash::FxHashMap;
use terrane_base::grid::Rect;
use terrane_base::jobs::{pause, vectorised};
use terrane_base::noise::{Fractal, Noise, NoiseKind, Spectrum};
use terrane_recipe::{Land, Start};

use super::guides::Guides;
use super::network::{Frame, length};
use super::units::TOP_CELL;
use super::warp::{self, Warp};
use crate::kernels::planes::{self, RUN, square};
use crate::kernels::ramp::{greater, lesser, mix, smooth, unit};
use crate::pipeline::Setup;

/// In model metres. Each square of this side holds some sea, so that no river is longer than the
/// top level can follow.
pub(super) const BASIN: i64 = 32_768;
/// The radius of that sea.
const OUTLET: f32 = 1900.0;
/// About how far inland a unit of the coast's noise lies.
const INLAND: f32 = 7000.0;
/// These were fitted, so that the land reaches the heights that the recipe gives. The steepness for
/// each metre of hills and of a plateau, and that of the tallest range.
const HILL_STEEPNESS: f32 = 0.00095;
const TABLE_STEEPNESS: f32 = 0.0004;
const RANGE_STEEPNESS: f32 = 0.54;
/// How far a range rises above its rivers for each unit of steepness, in model metres.
const RANGE_RELIEF: f32 = 1500.0;
/// In model metres. Slopes can only be so steep, so ranges with higher peaks than this are wider.
const NARROW_PEAKS: f64 = 1100.0;
/// The steepness of a plain, as a share of that of hills.
const PLAIN: f32 = 0.15;
/// So steep that only rivers cut into a plateau.
const WALLS: f32 = 70.0;

/// The landforms at a point.
#[derive(Clone, Copy)]
pub(super) struct Forms {
    /// About how far the sea is, in model metres. It is below 0 at sea.
    pub inland: f32,
    /// Each from 0 to 1.
    pub hills: f32,
    pub range: f32,
    pub plateau: f32,
    /// Some massifs stand far above the rest of their range.
    pub stature: f32,
}

/// What the network needs to know of each cell of a frame, row by row.
pub(super) struct Terrain {
    pub inland: Vec<f32>,
    /// The rise over run of a stream that drains a square kilometre.
    pub steepness: Vec<f32>,
    /// How many times steeper again its smallest streams are, as in a canyon.
    pub walls: Vec<f32>,
    /// In model metres. Above it, the land is nearly level.
    pub caps: Vec<f32>,
    /// In model metres. Below it, streams are steeper, which raises the valleys of a high range.
    pub lifts: Vec<f32>,
    /// Half the width of a floodplain where 10 km² drain, in model metres.
    pub floors: Vec<f32>,
}

pub(super) struct Country {
    simd: Level,
    land: Land,
    /// Multiplies the width of ranges, and the distance between them.
    breadth: f32,
    /// By the constants below.
    broad: [Noise; 5],
    detail: Noise,
    /// The values of their noises at the coast, and at the feet of ranges and plateaus.
    thresholds: [f32; 3],
    /// Where the origin lies in the coast's noise.
    home: [i64; 2],
    /// From the origin towards its coast.
    seaward: [f32; 2],
    guides: Guides,
    pub warp: Warp,
}

const COAST: usize = 0;
const CREST: usize = 1;
const MASSIF: usize = 2;
const PLATEAU: usize = 3;

impl Country {
    /// `map_scale` is in metres to a model metre.
    pub fn new(setup: &Setup, land: &Land, map_scale: f64) -> Self {
        let (seed, simd) = (setup.seed.named("country"), setup.ground.simd);
        let breadth = (land.peak_height / NARROW_PEAKS).max(1.0);
        let spectra = [
            ("coast", 42_000.0, 3, 0.5),
            ("crest", 30_000.0 * breadth, 2, 0.35),
            ("massif", 17_000.0 * breadth, 2, 0.5),
            ("plateau", 15_000.0, 2, 0.45),
            ("hills", 9000.0, 2, 0.55),
        ];
        let detail = Spectrum {
            wavelength: 3900.0,
            amplitude: 0.9,
            octaves: 4,
            lacunarity: 2.13,
            gain: 0.55,
        };
        let broad = spectra.map(|(name, wavelength, octaves, gain)| {
            let spectrum = Spectrum { wavelength, amplitude: 1.0, octaves, lacunarity: 2.13, gain };
            Noise::new(seed.named(name), NoiseKind::Simplex, Fractal::Fbm, spectrum)
        });
        let mut country = Self {
            simd,
            land: land.clone(),
            breadth: breadth as f32,
            broad,
            detail: Noise::new(seed.named("detail"), NoiseKind::Perlin, Fractal::Fbm, detail),
            thresholds: [0.0; 3],
            home: [0; 2],
            seaward: [1.0, 0.0],
            warp: Warp::new(simd, seed.named("warp")),
            guides: Guides::new(setup, map_scale),
        };
        country.thresholds = country.find_thresholds();
        if land.start != Start::Anywhere {
            (country.home, country.seaward) = country.find_home();
        }
        country
    }

    /// One of the broad noises on a square of samples.
    fn sample(&self, which: usize, first: [i64; 2], stride: i64, side: usize) -> Vec<f32> {
        let first = if which == COAST { [0, 1].map(|i| first[i] + self.home[i]) } else { first };
        square(&self.broad[which], self.simd, first, stride, side)
    }

    /// A place that suits the start, and the way to its sea. No share has a say in it, so that
    /// changing one moves the coast and not the whole country.
    fn find_home(&self) -> ([i64; 2], [f32; 2]) {
        const SIDE: usize = 48;
        const STRIDE: i64 = 4500;
        /// The noise at the coast when a quarter of the world is sea.
        const SHORE: f32 = -0.3;
        let values = self.sample(COAST, [0; 2], STRIDE, SIDE);
        let value = |[x, z]: [usize; 2]| values[z * SIDE + x];
        let fall = |[x, z]: [usize; 2]| {
            [value([x - 2, z]) - value([x + 2, z]), value([x, z - 2]) - value([x, z + 2])]
        };
        let merit = |place: [usize; 2]| match self.land.start {
            Start::Coast => length(fall(place)) - 3.0 * (value(place) - SHORE - 0.25).abs(),
            _ => value(place),
        };
        let places = (2..SIDE - 2).flat_map(|z| (2..SIDE - 2).map(move |x| [x, z]));
        let best = places.max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or([2; 2]);
        (
            best.map(|c| c as i64 * STRIDE),
            fall(best).map(|part| part / greater(length(fall(best)), 1e-6)),
        )
    }

    /// From a sample of the noises, so that each landform takes its share.
    fn find_thresholds(&self) -> [f32; 3] {
        const SIDE: usize = 48;
        let sample = |which: usize| self.sample(which, [0; 2], 31_013, SIDE);
        let uplifts = sample(CREST).into_iter().zip(sample(MASSIF)).map(|(a, b)| uplift(a, b));
        let Land { sea, mountains, plateaus, .. } = self.land;
        [(sample(COAST), 1.0 - sea), (uplifts.collect(), mountains), (sample(PLATEAU), plateaus)]
            .map(|(mut all, share)| {
                all.truncate(SIDE * SIDE);
                all.sort_unstable_by(|a, b| b.total_cmp(a));
                match share {
                    ..=0.0 => 4.0,
                    1.0.. => -4.0,
                    _ => all[(share * all.len() as f64) as usize],
                }
            })
    }

    /// A broad noise at the middle of each cell. Fine levels blend it from a coarse lattice.
    fn broad_over(&self, which: usize, frame: &Frame) -> Vec<f32> {
        /// In model metres.
        const STRIDE: i64 = 1024;
        let (cell, first) = (frame.cell() as i64, frame.first_middle());
        if cell >= STRIDE {
            return self.sample(which, first, cell, frame.side);
        }
        let (corner, side) = (
            first.map(|c| c - c.rem_euclid(STRIDE)),
            frame.side * cell as usize / STRIDE as usize + 3,
        );
        let coarse = self.sample(which, corner, STRIDE, side);
        let taps = |axis: usize| {
            let offsets =
                (0..frame.side as i64).map(move |line| first[axis] - corner[axis] + line * cell);
            offsets.map(|offset| {
                ((offset / STRIDE) as usize, (offset % STRIDE) as f32 / STRIDE as f32)
            })
        };
        let across = |row: usize| {
            Vec::from_iter(
                taps(0).map(|(at, t)| mix(coarse[row * side + at], coarse[row * side + at + 1], t)),
            )
        };
        let (rows, mut out) =
            (Vec::from_iter((0..side).map(across)), Vec::with_capacity(frame.len() + 2 * RUN));
        for (row, t) in taps(1) {
            out.extend(
                rows[row].iter().zip(&rows[row + 1]).map(|(&north, &south)| mix(north, south, t)),
            );
        }
        out.extend([0.0; 2 * RUN]);
        out
    }

    /// At the middle of each cell of `frame`.
    pub async fn terrain(&self, frame: &Frame) -> Terrain {
        let (cell, first, len) = (frame.cell(), frame.first_middle(), frame.len());
        let [coast, crest, massif, plateau, hills] =
            std::array::from_fn(|which| self.broad_over(which, frame));
        pause().await;
        let detail = square(&self.detail, self.simd, first, cell as i64, frame.side);
        let [xs, zs, outlets] = self.positions(frame);
        let inputs = [&coast, &crest, &massif, &plateau, &hills, &detail, &xs, &zs, &outlets]
            .map(|own| &own[..]);
        let mut forms = vectorised!(
            self.simd,
            planes::map(
                len,
                inputs,
                #[inline(always)]
                |own| self.forms(own)
            )
        );
        let guides = self.guides.near(&warped(frame));
        // Guides hold where the cells end up.
        let (shifts, strays) = match guides.is_empty() {
            true => Default::default(),
            false => (self.warp.shifts(frame), self.guides.strays(frame)),
        };
        for at in 0..if guides.is_empty() { 0 } else { len } {
            if at % 256 == 0 {
                pause().await;
            }
            let [inland, hills, range, plateau, stature] = forms.each_ref().map(|plane| plane[at]);
            let (mut own, point) = (
                Forms { inland, hills, range, plateau, stature },
                [0, 1].map(|i| {
                    (frame.cell_of(at)[i] as f64 + 0.5) * f64::from(cell) + f64::from(shifts[i][at])
                }),
            );
            guides.apply(point, cell.into(), [strays[0][at], strays[1][at]], &mut own);
            if keeps_outlet(frame.cell_of(at).map(|c| (c * cell as i64).div_euclid(BASIN))) {
                own.inland = own.inland.min(inland.max(outlets[at].sqrt() - 1.5 * OUTLET));
            }
            let values = [own.inland, own.hills, own.range, own.plateau, own.stature];
            forms.iter_mut().zip(values).for_each(|(plane, value)| plane[at] = value);
        }
        let inputs =
            [&forms[1], &forms[2], &forms[3], &massif, &forms[4], &detail].map(|own| &own[..]);
        let [steepness, walls, caps, lifts, floors] = vectorised!(
            self.simd,
            planes::map(
                len,
                inputs,
                #[inline(always)]
                |own| self.slopes(own, cell)
            )
        );
        let [inland, ..] = forms;
        Terrain { inland, steepness, walls, caps, lifts, floors }
    }

    /// Whether a guide may put some sea in `frame`.
    pub fn has_guided_sea(&self, frame: &Frame) -> bool {
        self.guides.near(&warped(frame)).has_sea()
    }

    /// Each cell's x and z, and the square of its distance from the outlet of its basin.
    fn positions(&self, frame: &Frame) -> [Vec<f32>; 3] {
        let (cell, first, mut outlets) =
            (frame.cell() as i64, frame.first_middle(), FxHashMap::default());
        let [columns, rows] =
            first.map(|c| Vec::from_iter((0..frame.side as i64).map(|line| c + line * cell)));
        let [mut xs, mut zs, mut squares] =
            [(); 3].map(|()| Vec::with_capacity(frame.len() + 2 * RUN));
        let basin = |c: &i64| c.div_euclid(BASIN);
        let (line, mut across) = (Vec::from_iter(columns.iter().map(|&x| x as f32)), Vec::new());
        for band in rows.chunk_by(|a, b| basin(a) == basin(b)) {
            across.clear();
            across.extend(columns.iter().map(|x| {
                let key = [basin(x), basin(&band[0])];
                let outlet: [i64; 2] = *outlets.entry(key).or_insert_with(|| self.outlet(key));
                [(x - outlet[0]) as f32, (band[0] - outlet[1]) as f32]
            }));
            for &z in band {
                let south = (z - band[0]) as f32;
                xs.extend(&line);
                zs.resize(xs.len(), z as f32);
                squares.extend(across.iter().map(|[x, z]| x * x + (z + south) * (z + south)));
            }
        }
        [xs, zs, squares].map(|plane| planes::padded(plane.into_iter()))
    }

    /// It lies well inside its square, where that is nearest to having a sea anyway. It is in the
    /// middle of a top cell, so that the top level finds it.
    fn outlet(&self, basin: [i64; 2]) -> [i64; 2] {
        const SIDE: usize = 4;
        let (first, stride) = (basin.map(|c| c * BASIN + 5 * TOP_CELL as i64 / 2), TOP_CELL as i64);
        let values = self.sample(COAST, first, stride, SIDE);
        let lowest = (0..SIDE * SIDE).min_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0);
        [first[0] + (lowest % SIDE) as i64 * stride, first[1] + (lowest / SIDE) as i64 * stride]
    }

    /// The fields of `Forms`, before any guide.
    #[inline(always)]
    fn forms(
        &self,
        [coast, crest, massif, plateau, hills, detail, x, z, outlet]: [f32; 9],
    ) -> [f32; 5] {
        let [shore, foot, rim] = self.thresholds;
        let (inland, range) =
            ((coast - shore) * INLAND, (uplift(crest, massif) - foot) * 2.4 + 0.12);
        let radius = (x * x + z * z).sqrt();
        let home = smooth((11_000.0 - radius) * (1.0 / 6000.0));
        let [on_coast, on_land] =
            [f32::from(self.land.start == Start::Coast), f32::from(self.land.start == Start::Land)];
        let seaward = x * self.seaward[0] + z * self.seaward[1] + 900.0 * hills;
        let inland = mix(
            inland,
            3300.0 + 5.0 * lesser(self.land.inlet_depth as f32, 200.0) - seaward - 900.0 * hills,
            home * on_coast,
        );
        let inland = mix(inland, greater(inland, 3000.0), home * on_land);
        // In the widths of a narrow range, from its foot.
        let behind = |distance: f32| 2300.0 + (distance - 2300.0) * (1.0 / self.breadth);
        let own_range = 1.45 - (behind(-seaward) - 5900.0).abs() * (1.0 / 2500.0);
        let range_home = smooth((11_000.0 - behind(radius)) * (1.0 / 5000.0));
        let lowland = smooth(2.0 - 3.0 * self.land.mountains as f32);
        let has_ranges = unit(20.0 * self.land.mountains as f32);
        let range = mix(
            range,
            greater(own_range, mix(range, -0.2, lowland)),
            range_home * on_coast * has_ranges,
        );
        // A country that is mostly mountains starts in a basin among them, and likewise with plateaus.
        let basin = smooth((2300.0 - radius + 1100.0 * detail) * (1.0 / 1700.0));
        let range = mix(
            range,
            greater(range, 0.85) * (1.0 - 0.9 * basin),
            home * on_land * (1.0 - lowland),
        );
        let tabled = smooth(4.0 * self.land.plateaus as f32 - 1.0) * home * on_land;
        let plateau = mix(plateau, rim + 0.25 * (plateau - rim) + 0.14 - 0.26 * basin, tabled);
        [
            lesser(
                inland + 2000.0 * detail,
                outlet.sqrt() - OUTLET
                    + 1200.0 * (hills + detail) * unit(outlet / (OUTLET * OUTLET)),
            ),
            smooth(0.62 + 0.7 * hills + 0.25 * detail + 0.25 * home),
            smooth(range + 0.12 * detail),
            unit((plateau + 0.1 * detail - rim) * 6.0 + 0.6),
            smooth(
                0.5 + 0.8 * hills
                    + 0.25 * detail
                    + 0.5 * range_home * on_coast
                    + 0.25 * home * on_land,
            ),
        ]
    }

    /// The fields of `Terrain`, from the forms and three of the noises.
    #[inline(always)]
    fn slopes(
        &self,
        [hilliness, range, plateau, massif, stature, detail]: [f32; 6],
        cell: f32,
    ) -> [f32; 5] {
        let (tallest, hills) = (self.land.peak_height as f32, self.land.hill_height as f32);
        let (peaks, plateau) = (tallest * (0.72 + 0.6 * stature * range), plateau * (1.0 - range));
        // The cap holds before the walls begin, or a plateau would have a raised rim.
        let (capped, scarp) = (smooth(2.5 * plateau), smooth(2.0 * plateau - 0.8));
        let lowland = hills * HILL_STEEPNESS * mix(PLAIN, 1.0, hilliness);
        // The highest ranges stand on high valleys.
        let highland = RANGE_STEEPNESS * peaks / (peaks * peaks + 1e6).sqrt();
        // Coarse levels leave room for what the finer ones add.
        let open = greater(tallest * (0.63 + 100.0 / cell), 3.0 * hills);
        let table = self.land.plateau_height as f32 * (1.0 + 0.12 * massif);
        let narrowing = mix(1.0, 0.7, greater(range, scarp)) * greater(1.0 - 0.6 * detail, 0.4);
        [
            mix(
                mix(lowland, table * TABLE_STEEPNESS, scarp),
                highland * (1.0 + 0.18 * detail),
                range,
            ),
            scarp * scarp * WALLS,
            mix(open, table, capped),
            range
                * greater(
                    peaks - RANGE_RELIEF * highland - 2.0 * self.land.inlet_depth as f32,
                    0.0,
                ),
            0.5 * self.land.floodplain_width as f32 * narrowing,
        ]
    }

    /// In model metres below the mouths of the valleys.
    pub fn seabed(&self, inland: f32) -> f32 {
        let out = greater(-inland, 0.0) * (1.0 / 1500.0);
        self.land.sea_depth as f32 * out / (1.0 + out)
    }
}

/// Whether no guide may fill a basin's sea. The top level follows a river for only about two basins,
/// so one in three does along each axis. They are as far as can be from the origin.
fn keeps_outlet(basin: [i64; 2]) -> bool {
    basin.iter().all(|c| c.rem_euclid(3) == 1)
}

/// In model metres: all that the warp may move a frame's cells to.
fn warped(frame: &Frame) -> Rect {
    let [min, max] =
        [0, frame.side as i64].map(|cells| frame.origin.map(|c| (c + cells) * frame.cell() as i64));
    Rect { min, max }.grown(warp::FURTHEST as i64)
}

/// Highest along winding lines, which break where there is no massif.
#[inline(always)]
fn uplift(crest: f32, massif: f32) -> f32 {
    0.55 * massif - 1.2 * (crest * crest + 0.01).sqrt()
}
