//! The centres of biome regions: one at a random place in each cell of a coarse grid.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use terrane_base::grid::round_down;
use terrane_base::noise::hash::Seed;

use super::climate::Climate;

/// The height that biomes are placed by, at a point given in steps.
pub(super) type Altitude<'a> = &'a dyn Fn([f64; 2]) -> f64;

/// The part of its cell that a centre can fall in. Under 1, so that no two centres coincide.
const JITTER: f64 = 0.9;

/// Cells whose biomes are remembered. It is a power of two, and more than the biomes.
const REMEMBERED: u64 = 2048;

#[derive(Clone, Copy)]
pub(super) struct Centre {
    seed: Seed,
    /// In lattice steps.
    pub position: [f64; 2],
}

pub(super) struct Cells {
    seed: Seed,
    /// The side of a cell, in lattice steps.
    pub cell: f64,
    /// The seed and share of each biome.
    bidders: Vec<(Seed, f64)>,
    climate: Option<Climate>,
    /// A centre's place here is the low bits of its seed. The entry is the rest of that seed, with
    /// one more than its biome in those bits.
    known: Box<[AtomicU64]>,
}

impl Cells {
    pub fn new(
        seed: Seed,
        cell: f64,
        biomes: &[terrane_recipe::Biome],
        climate: Option<Climate>,
    ) -> Self {
        let bidders = biomes.iter().map(|biome| (seed.named(&biome.name), biome.share)).collect();
        let known = (0..REMEMBERED).map(|_| AtomicU64::new(0)).collect();
        Self { seed, cell, bidders, climate, known }
    }

    pub fn biome_count(&self) -> usize {
        self.bidders.len()
    }

    /// The centres of every cell within `reach` of `point`, always north to south, west to east.
    pub fn around(&self, point: [f64; 2], reach: f64) -> impl Iterator<Item = Centre> + '_ {
        let cells =
            |c: f64| round_down((c - reach) / self.cell)..round_down((c + reach) / self.cell) + 1;
        let [xs, zs] = point.map(cells);
        zs.flat_map(move |z| xs.clone().map(move |x| self.centre([x, z])))
    }

    #[inline]
    fn centre(&self, cell: [i64; 2]) -> Centre {
        let seed = self.seed.with(cell[0] as u64).with(cell[1] as u64);
        let within = seed.unit_pair().map(|unit| 0.5 + (unit - 0.5) * JITTER);
        Centre { seed, position: [0, 1].map(|axis| (cell[axis] as f64 + within[axis]) * self.cell) }
    }

    pub fn biome(&self, centre: &Centre, altitude: Altitude) -> usize {
        let place = centre.seed.0 % REMEMBERED;
        let (entry, rest) = (&self.known[place as usize], centre.seed.0 - place);
        if let known @ 1..REMEMBERED = entry.load(Relaxed) ^ rest {
            return known as usize - 1;
        }
        let biome = self.highest_bidder(centre, altitude);
        entry.store(rest | (biome as u64 + 1), Relaxed);
        biome
    }

    /// Weighted rendezvous hashing: each biome bids for the centre by its name alone, so a new
    /// biome takes some centres and changes no other. In a climate, only those that fit it best may bid.
    fn highest_bidder(&self, centre: &Centre, altitude: Altitude) -> usize {
        let bid = |&(seed, share): &(Seed, f64)| {
            share / -libm::log(seed.with(centre.seed.0).unit_pair()[0])
        };
        let bids = self.bidders.iter().map(bid).enumerate();
        let Some(climate) = &self.climate else {
            return bids.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(biome, _)| biome);
        };
        let suited = bids.zip(climate.misfits(centre.position, altitude(centre.position)));
        let best = suited
            .filter(|((_, bid), _)| *bid > 0.0)
            .max_by(|a, b| b.1.total_cmp(&a.1).then(a.0.1.total_cmp(&b.0.1)));
        best.map_or(0, |((biome, _), _)| biome)
    }
}
