//! The shape of generated ground, as bits.

use terrane_base::grid::bits::{BIT_SIDE, BitTile};
use terrane_base::noise::hash::Seed;

use super::noise::{NoiseField, Sampler, depth_weight};
use super::recipe::Recipe;
use crate::ground::{Brush, Ground};
use crate::types::Shape;

/// Decides which pixels are ground.
pub(crate) struct Sculptor<'a> {
    recipe: &'a Recipe,
    seed: Seed,
    layers: Vec<NoiseField>,
    tunnels: Vec<NoiseField>,
    keels: NoiseField,
}

impl<'a> Sculptor<'a> {
    pub fn new(recipe: &'a Recipe, seed: Seed) -> Self {
        let nth = |name: &str, at: usize| seed.named(name).with(at as u64);
        let layers = recipe.noise.iter().enumerate();
        let tunnels = recipe.tunnels.iter().enumerate();
        Self {
            recipe,
            seed,
            layers: layers
                .map(|(at, layer)| NoiseField::new(nth("noise", at), layer, recipe.stretch))
                .collect(),
            tunnels: tunnels
                .map(|(at, t)| {
                    NoiseField::plain(nth("tunnel", at), t.wavelength, 4, recipe.stretch)
                })
                .collect(),
            keels: NoiseField::plain(seed.named("keel"), 44.0, 3, 0.35),
        }
    }

    fn profile(&self, depth: f64) -> f32 {
        let points = &self.recipe.profile;
        let after = points.partition_point(|point| point[0] <= depth);
        let [a, b] = [after.saturating_sub(1), after.min(points.len() - 1)].map(|at| points[at]);
        let share = if b[0] > a[0] { (depth - a[0]) / (b[0] - a[0]) } else { 0.0 };
        (a[1] + (b[1] - a[1]) * share) as f32
    }

    pub fn tile(&self, origin: [i32; 2], sampler: &mut Sampler) -> BitTile {
        let [width, height] = self.recipe.size.map(f64::from);
        let depth = |y: usize| f64::from(origin[1] + y as i32) / height;
        let sides: [f32; BIT_SIDE] = std::array::from_fn(|x| {
            let x = f64::from(origin[0] + x as i32);
            let nearness = (1.0 - x.min(width - 1.0 - x) * 8.0 / width).max(0.0);
            (self.recipe.sides * nearness * nearness) as f32
        });
        let mut sums: Vec<[f32; BIT_SIDE]> = (0..BIT_SIDE)
            .map(|y| self.profile(depth(y)))
            .map(|row| sides.map(|side| side + row))
            .collect();
        for layer in &self.layers {
            let values = sampler.tile(layer, origin);
            sums.as_flattened_mut().iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        }
        let mut ground = BitTile::from_cells(|x, y| sums[y][x] > 0.0);
        for (field, tunnel) in self.tunnels.iter().zip(&self.recipe.tunnels) {
            let (values, half) =
                (sampler.tile(field, origin), (tunnel.width / tunnel.wavelength) as f32);
            let limits: [f32; BIT_SIDE] =
                std::array::from_fn(|y| half * depth_weight(tunnel.depths, depth(y)).sqrt());
            ground = ground
                .without(&BitTile::from_cells(|x, y| values[y * BIT_SIDE + x].abs() < limits[y]));
        }
        &ground | &self.floating(origin, sampler)
    }

    fn floating(&self, origin: [i32; 2], sampler: &mut Sampler) -> BitTile {
        let (islands, [width, height]) = (&self.recipe.floating, self.recipe.size.map(f64::from));
        let count = if islands.spacing > 0.0 { (width / islands.spacing).floor() } else { 0.0 };
        if count == 0.0 {
            return BitTile::EMPTY;
        }
        let between = |[low, high]: [f64; 2], share: f64| low + (high - low) * share;
        // For each column: the island's top and keel there, and how ragged they are.
        let columns: [_; BIT_SIDE] = std::array::from_fn(|x| {
            let (x, slot_width) = (f64::from(origin[0] + x as i32), width / count);
            let slot = (x / slot_width).floor();
            let seed = self.seed.named("floating").with(slot as u64);
            let ([size, place], [level, lean]) = (seed.unit_pair(), seed.with(1).unit_pair());
            let span = between(islands.widths, size);
            let across = (x - slot * slot_width - (slot_width - span) * place) / span * 2.0 - 1.0;
            let (dome, middle) = (1.0 - across * across, height * between(islands.depths, level));
            let taper = (1.0 - (across - (lean - 0.5) * 0.6 * dome).abs()).max(0.0);
            let keel = span * (0.16 * dome.max(0.0).sqrt() + 0.34 * taper * taper);
            (middle - span * 0.07 * dome, middle + keel, dome.max(0.0) * span)
        });
        let rows = f64::from(origin[1])..f64::from(origin[1] + BIT_SIDE as i32);
        if !columns
            .iter()
            .any(|&(top, keel, rag)| rag > 0.0 && top - rag < rows.end && keel + rag > rows.start)
        {
            return BitTile::EMPTY;
        }
        let values = sampler.tile(&self.keels, origin);
        BitTile::from_cells(|x, y| {
            let ((top, keel, rag), row) = (columns[x], rows.start + y as f64);
            let shift = f64::from(values[y * BIT_SIDE + x]) * rag;
            rag > 0.0 && row > top + shift * 0.015 && row < keel + shift * 0.2
        })
    }
}

/// The ground's shape, before it has materials. `layout` only places the tiles.
pub(crate) struct Draft<'a> {
    pub layout: &'a Ground,
    pub bits: Vec<BitTile>,
}

impl Draft<'_> {
    fn is_open(&self, at: [i32; 2]) -> bool {
        self.layout.locate(at).is_some_and(|(index, cell)| !self.bits[index].get(cell))
    }

    fn air(&self, index: usize) -> BitTile {
        self.layout.inside(index).without(&self.bits[index])
    }

    /// Seeded places, `frequency` for each million pixels.
    pub fn places(
        &self,
        seed: Seed,
        frequency: f64,
    ) -> impl Iterator<Item = (Seed, [i32; 2])> + use<> {
        let size = self.layout.size.map(f64::from);
        (0..(frequency * size[0] * size[1] / 1e6).round() as u64).map(move |at| {
            let shares = seed.with(at).unit_pair();
            (seed.with(at), [0, 1].map(|axis| (shares[axis] * size[axis]) as i32))
        })
    }

    /// The last open pixel straight up (-1) or down (1) from an open one, if ground ends the way.
    pub fn last_open(&self, [x, y]: [i32; 2], way: i32) -> Option<[i32; 2]> {
        let steps =
            (0..1024).find(|step| !self.is_open([x, y + step * way])).filter(|&steps| steps > 0)?;
        self.layout.locate([x, y + steps * way]).map(|_| [x, y + (steps - 1) * way])
    }

    pub fn add_spikes(&mut self, recipe: &Recipe, seed: Seed) {
        let mut spikes = Vec::new();
        for (seed, place) in self.places(seed, recipe.spikes.frequency) {
            let [Some(ceiling), Some(floor)] = [-1, 1].map(|way| self.last_open(place, way)) else {
                continue;
            };
            let [size, kind] = seed.with(1).unit_pair();
            let (root, way, share) = if kind < 0.75 { (ceiling, 1, 1.0) } else { (floor, -1, 0.6) };
            let length = (recipe.spikes.length * share * (0.3 + 0.7 * size * size))
                .min(f64::from(floor[1] - ceiling[1]) * 0.45);
            let half = 3.0 + length * 0.2;
            // On a steep wall, the base would stand out as a shelf.
            if [-half, half]
                .iter()
                .any(|&side| self.is_open([root[0] + side as i32, root[1] - way * 8]))
            {
                continue;
            }
            let outline =
                [[-1.0, 0.0], [-0.45, 0.4], [-0.1, 1.0], [0.1, 1.0], [0.45, 0.4], [1.0, 0.0]];
            let point = |[across, along]: [f64; 2]| {
                [
                    f64::from(root[0]) + across * half,
                    f64::from(root[1]) + f64::from(way) * (along * (length + 8.0) - 8.0),
                ]
            };
            spikes.push(Shape::Polygon { points: outline.map(point).into() });
        }
        for brush in spikes.iter().map(Brush::new) {
            for index in self.layout.tiles_within(brush.bounds(0.0)) {
                self.bits[index] = &self.bits[index]
                    | &(&brush.mask(self.layout.origin(index)) & &self.air(index));
            }
        }
    }

    /// Removes small islands, then fills small hollows.
    pub fn remove_small_features(&mut self, smallest: u32) {
        for (index, cell) in
            self.layout.components(|index| self.bits[index].clone()).smaller_than(smallest.into())
        {
            self.bits[index] =
                self.bits[index].without(&self.bits[index].flood(&BitTile::single(cell)));
        }
        for (index, cell) in
            self.layout.components(|index| self.air(index)).smaller_than(smallest.into())
        {
            self.bits[index] = &self.bits[index] | &self.air(index).flood(&BitTile::single(cell));
        }
    }
}
