//! Gives generated ground its materials and colours, lit from the top left.

use terrane_base::grid::bits::{BIT_SIDE, BitTile};
use terrane_base::noise::hash::Seed;

use super::noise::{NoiseField, Sampler, depth_weight};
use super::recipe::{Pattern, Recipe, Stratum, Vein};
use crate::ground::{Ground, Tile, rings};
use crate::types::Phase;

/// Shading deepens over this many pixels from the air.
const SHADED: usize = 30;
/// Veins keep this many pixels from the air, which seals loose ones in.
const SEAL: u8 = 9;
/// The dark rim of a vein, in the units of its noise.
const VEIN_RIM: f32 = 0.02;
/// The width and height of a stone's cell, which divide a tile.
const STONE: [usize; 2] = [32, 16];
/// The rows and columns of stones that can reach into a tile.
const STONES: [usize; 2] = [BIT_SIDE / STONE[0] + 2, BIT_SIDE / STONE[1] + 2];

type PerPixel<T> = [[T; BIT_SIDE]; BIT_SIDE];

#[derive(Clone, Copy)]
struct Coat {
    material: u8,
    pattern: Pattern,
}

/// The cell of a Voronoi diagram that a pixel is in.
struct Stone {
    /// From its middle to the pixel.
    offset: [f32; 2],
    /// To the nearest joint, in pixels.
    margin: f32,
    /// Its own number from 0 to 1.
    tone: f32,
}

/// The middle, in the tile's pixels, and the tone of each stone.
struct Stones([[([f32; 2], f32); STONES[0]]; STONES[1]]);

impl Stones {
    fn new(seed: Seed, origin: [i32; 2]) -> Self {
        let stone = |cell: [usize; 2]| {
            let [column, row] =
                [0, 1].map(|axis| origin[axis] / STONE[axis] as i32 + cell[axis] as i32);
            let seed = seed.with(column as u64).with(row as u64);
            let middle = [0, 1]
                .map(|i| (cell[i] as f32 - 1.0 + seed.unit_pair()[i] as f32) * STONE[i] as f32);
            (middle, seed.with(1).unit_pair()[0] as f32)
        };
        Self(std::array::from_fn(|row| std::array::from_fn(|column| stone([column, row]))))
    }

    fn at(&self, [x, y]: [usize; 2]) -> Stone {
        let (mut nearest, mut second) = (f32::MAX, f32::MAX);
        let mut stone = Stone { offset: [0.0; 2], margin: 0.0, tone: 0.0 };
        for row in &self.0[y / STONE[1]..][..3] {
            for &(middle, tone) in &row[x / STONE[0]..][..3] {
                let offset = [x as f32 - middle[0], y as f32 - middle[1]];
                let distance = offset[0] * offset[0] * 0.4 + offset[1] * offset[1];
                second = second.min(distance.max(nearest));
                if distance < nearest {
                    (nearest, stone.offset, stone.tone) = (distance, offset, tone);
                }
            }
        }
        Stone { margin: second.sqrt() - nearest.sqrt(), ..stone }
    }
}

pub(crate) struct Painter<'a> {
    recipe: &'a Recipe,
    seed: Seed,
    layout: &'a Ground,
    bits: &'a [BitTile],
    /// Slow waves that bend the strata, and quicker patches of light and dark.
    waves: NoiseField,
    patches: NoiseField,
    pockets: Vec<NoiseField>,
    strata: Vec<Coat>,
    covers: Vec<Coat>,
    veins: Vec<Coat>,
}

impl<'a> Painter<'a> {
    pub fn new(recipe: &'a Recipe, seed: Seed, layout: &'a Ground, bits: &'a [BitTile]) -> Self {
        let coat = |name: &str, pattern| Coat {
            material: recipe.settings.material(name).unwrap_or(0),
            pattern,
        };
        let pockets =
            |vein: &Vein| NoiseField::plain(seed.named(&vein.material), vein.wavelength, 3, 1.7);
        Self {
            recipe,
            seed: seed.named("paint"),
            layout,
            bits,
            waves: NoiseField::plain(seed.named("waves"), 520.0, 3, 1.0),
            patches: NoiseField::plain(seed.named("patches"), 56.0, 4, 1.0),
            pockets: recipe.veins.iter().map(pockets).collect(),
            strata: recipe.strata.iter().map(|bed| coat(&bed.material, bed.pattern)).collect(),
            covers: recipe
                .covers
                .iter()
                .map(|cover| coat(&cover.material, cover.pattern))
                .collect(),
            veins: recipe.veins.iter().map(|vein| coat(&vein.material, vein.pattern)).collect(),
        }
    }

    /// The open pixels of a tile nearby. Beyond the map there are none.
    fn air(&self, index: usize, step: [i32; 2]) -> BitTile {
        let place = self.layout.coords(index);
        let other = self.layout.index([0, 1].map(|axis| place[axis] as i32 + step[axis]));
        other.map_or(BitTile::EMPTY, |other| self.layout.inside(other).without(&self.bits[other]))
    }

    /// Each pixel's distance to the air: in any direction, and straight up.
    fn distances(&self, index: usize) -> [PerPixel<u8>; 2] {
        let [mut around, mut above] = [[[SHADED as u8 + 1; BIT_SIDE]; BIT_SIDE]; 2];
        for (ring, distance) in rings(|step| self.air(index, step), SHADED).zip(1..) {
            ring.cells().for_each(|[x, y]| around[y][x] = distance);
        }
        let mut run = [BIT_SIDE as u8; BIT_SIDE];
        for air in [self.air(index, [0, -1]), self.air(index, [0, 0])] {
            for (row, out) in air.0.iter().zip(&mut above) {
                run = std::array::from_fn(|x| {
                    if row >> x & 1 == 1 { 0 } else { (run[x] + 1).min(BIT_SIDE as u8) }
                });
                *out = run;
            }
        }
        [around, above]
    }

    pub fn tile(&self, index: usize, sampler: &mut Sampler) -> Option<Box<Tile>> {
        let cells = Some(&self.bits[index]).filter(|cells| !cells.is_empty())?;
        let (origin, materials) = (self.layout.origin(index), &self.recipe.settings.materials);
        let mut sample = |field: &NoiseField| sampler.tile(field, origin).to_vec();
        let (waves, patches) = (sample(&self.waves), sample(&self.patches));
        let pockets: Vec<_> = self.pockets.iter().map(sample).collect();
        let ([around, above], stones) = (self.distances(index), Stones::new(self.seed, origin));
        let height = self.recipe.size[1] as f32;
        let (mut tile, mut by_material) = (Tile::default(), vec![BitTile::EMPTY; materials.len()]);
        let colours = tile.colours.rows_mut();
        for (y, &row) in cells.0.iter().enumerate().filter(|(_, row)| **row != 0) {
            let depth = f64::from(origin[1] + y as i32) / f64::from(height);
            let threshold = |vein: &Vein| {
                0.8 * (1.0 - vein.richness as f32) + 1.0 - depth_weight(vein.depths, depth)
            };
            let thresholds: Vec<f32> = self.recipe.veins.iter().map(threshold).collect();
            for x in terrane_base::grid::bits::ones(row) {
                let (at, stone) = (y * BIT_SIDE + x, stones.at([x, y]));
                let spot = PixelContext {
                    pixel: [origin[0] + x as i32, origin[1] + y as i32],
                    wave: waves[at],
                    patch: patches[at],
                    around: around[y][x],
                    above: above[y][x],
                };
                let thinning = f32::from(SHADED as u8 + 1 - spot.around) * 0.008;
                let excess = |vein: usize| pockets[vein][at] - thresholds[vein] - thinning;
                let vein = (0..pockets.len())
                    .rfind(|&vein| excess(vein) > -VEIN_RIM)
                    .map(|vein| (excess(vein), vein));
                let (coat, light) = self.cover(&spot).unwrap_or_else(|| {
                    let bed = self.stratum(&spot, &stone, height);
                    match vein.filter(|_| {
                        spot.around > SEAL && !materials[usize::from(bed.material)].indestructible
                    }) {
                        Some((excess, vein)) if excess > 0.0 => (self.veins[vein], 1.0),
                        Some(_) => (bed, 0.6 * spot.shade()),
                        None => (bed, spot.shade()),
                    }
                });
                let material = &materials[usize::from(coat.material)];
                by_material[usize::from(coat.material)].0[y] |= 1 << x;
                colours[y][x] = material.rgba();
                if material.phase != Phase::Liquid {
                    let light = light * self.texture(coat.pattern, &spot, &stone);
                    // Shadows lean to blue, and highlights to yellow.
                    let gains = [light * 1.06 - 0.06, light, light * 0.84 + 0.16];
                    (0..3).for_each(|i| {
                        colours[y][x][i] = (f32::from(material.colour.0[i]) * gains[i]) as u8
                    });
                }
            }
        }
        for (cells, material) in
            by_material.iter().zip(0..=u8::MAX).filter(|(cells, _)| !cells.is_empty())
        {
            tile.add(cells, material, materials);
        }
        tile.finished()
    }

    /// The cover at a pixel, if any, and the light on it.
    fn cover(&self, spot: &PixelContext) -> Option<(Coat, f32)> {
        if usize::from(spot.above) >= BIT_SIDE {
            return None;
        }
        let [x, y] = spot.pixel;
        let surface = f64::from(y - i32::from(spot.above)) / f64::from(self.recipe.size[1])
            + f64::from(spot.wave) * 0.02;
        let fringe = self.seed.with((x / 2) as u64).unit_pair()[0] as f32;
        let (below, mut start) = (f32::from(spot.above), 0.0);
        for (cover, &coat) in self.recipe.covers.iter().zip(&self.covers) {
            let [from, to] = cover.depths;
            if (from > 0.0 && surface < from) || (to < 1.0 && surface > to) {
                continue;
            }
            let end =
                start + cover.thickness as f32 * (1.0 + 0.5 * spot.patch) + fringe * fringe * 4.0;
            if below <= end {
                let share = (below - start) / (end - start);
                let light = if start == 0.0 {
                    1.22 - 0.42 * share
                } else {
                    (0.62 + (below - start) * 0.1).min(1.0)
                };
                return Some((
                    coat,
                    if spot.around == 1 && spot.above > 2 { light * 0.65 } else { light },
                ));
            }
            start = end;
        }
        None
    }

    /// A stone is wholly in one stratum, which makes the borders between them rough.
    fn stratum(&self, spot: &PixelContext, stone: &Stone, height: f32) -> Coat {
        let row = spot.pixel[1] as f32 - stone.offset[1] + (stone.tone - 0.5) * 26.0;
        let reached = |bed: &Stratum| {
            // Beds near the bottom wave less, so that the last one is never broken.
            let wave = spot.wave * 0.09f32.min((1.0 - bed.depth as f32) * 0.5);
            bed.depth == 0.0
                || row.max(spot.pixel[1] as f32 - 8.0) / height + wave >= bed.depth as f32
        };
        let bed = self.recipe.strata.iter().rposition(reached);
        bed.map_or(Coat { material: 0, pattern: Pattern::Speckled }, |bed| self.strata[bed])
    }

    fn texture(&self, pattern: Pattern, spot: &PixelContext, stone: &Stone) -> f32 {
        let [x, y] = spot.pixel;
        let random = |a: i32, b: i32| {
            (Seed(self.seed.0 ^ a as u64).with(b as u64).0 & 255) as f32 / 255.0 - 0.5
        };
        let facing = -(stone.offset[0] * 0.3 + stone.offset[1]);
        let figure = match pattern {
            Pattern::Speckled => random(x / 3, y / 2) * 0.1 + random(x, y) * 0.05,
            Pattern::Stones if stone.margin < 1.3 => -0.36,
            Pattern::Stones => {
                let bevel =
                    if stone.margin < 3.6 { (facing * 0.04).clamp(-0.16, 0.16) } else { 0.0 };
                (stone.tone - 0.5) * 0.26 + facing * 0.007 + bevel + random(x / 2, y / 2) * 0.05
            }
            Pattern::Banded => {
                let bed = (y as f32 + spot.wave * 70.0 + spot.patch * 5.0) / 9.0;
                let within = bed - bed.floor();
                random(0, bed.floor() as i32) * 0.3
                    + if within < 0.14 { -0.2 } else { 0.1 - within * 0.14 }
                    + random(x / 3, y) * 0.05
            }
            Pattern::Crystal => {
                let facet = random((x + y * 2).div_euclid(11), (x * 2 - y).div_euclid(13));
                facet * 0.6 + if facet > 0.44 { 0.3 } else { 0.0 }
            }
        };
        1.0 + figure + spot.patch * 0.1
    }
}

/// What is known about one pixel of ground.
struct PixelContext {
    pixel: [i32; 2],
    wave: f32,
    patch: f32,
    /// Pixels to the air, in any direction and straight up.
    around: u8,
    above: u8,
}

impl PixelContext {
    /// A dark outline, a lit rim within it, and darker shade deeper in.
    fn shade(&self) -> f32 {
        let inwards = f32::from(self.around) / (SHADED + 1) as f32;
        match self.around {
            1 => 0.5,
            _ if self.above <= 4 => 1.25,
            _ => 0.74 + 0.36 * (1.0 - inwards) * (1.0 - inwards) + self.wave * 0.1,
        }
    }
}
