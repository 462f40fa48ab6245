//! A map like those of strategy games: ragged cliffs and lakes, with rocks strewn between them.

use std::collections::BTreeMap;

use fastnoise_lite::{FastNoiseLite, FractalType};
use image::{GrayImage, Luma};

/// A linear congruential generator.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: i32) -> i32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as i32 % limit
    }
}

/// Its free pixels are all joined, and no two walls meet at just a corner, which the peer's mesh
/// cannot hold.
pub struct ObstacleMap {
    side: i32,
    free: Vec<bool>,
}

impl ObstacleMap {
    pub fn new(side: i32) -> Self {
        let mut noise = FastNoiseLite::with_seed(3);
        noise.set_frequency(Some(0.011));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(4));
        let free = (0..side * side)
            .map(|at| noise.get_noise_2d((at % side) as f32, (at / side) as f32) < 0.2)
            .collect();
        let (mut map, mut random) = (Self { side, free }, Random(1));
        for _ in 0..1500 {
            let (x, z, size) = (random.below(side), random.below(side), 1 + random.below(4));
            (0..size * size).for_each(|at| map.block(x + at % size, z + at / size));
        }
        while map.close_pinches() {}
        map.keep_widest(&mut random);
        map
    }

    fn is_free(&self, x: i32, z: i32) -> bool {
        x.min(z) >= 0 && x.max(z) < self.side && self.free[(z * self.side + x) as usize]
    }

    fn block(&mut self, x: i32, z: i32) {
        if self.is_free(x, z) {
            self.free[(z * self.side + x) as usize] = false;
        }
    }

    fn pixels(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let side = self.side;
        (0..side * side).map(move |at| (at % side, at / side))
    }

    fn close_pinches(&mut self) -> bool {
        let mut any = false;
        for (x, z) in self.pixels() {
            let [nw, ne, sw, se] =
                [(x, z), (x + 1, z), (x, z + 1), (x + 1, z + 1)].map(|(x, z)| self.is_free(x, z));
            if nw == se && ne == sw && nw != ne {
                self.block(x + i32::from(ne), z);
                any = true;
            }
        }
        any
    }

    fn keep_widest(&mut self, random: &mut Random) {
        loop {
            let [x, z] = self.free_point(random).map(|c| c as i32);
            let (mut joined, mut open) = (vec![false; self.free.len()], vec![(x, z)]);
            while let Some((x, z)) = open.pop() {
                if self.is_free(x, z)
                    && !std::mem::replace(&mut joined[(z * self.side + x) as usize], true)
                {
                    open.extend([(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)]);
                }
            }
            if joined.iter().filter(|&&is_joined| is_joined).count() > joined.len() / 2 {
                return self.free = joined;
            }
        }
    }

    /// The middle of a free pixel.
    pub fn free_point(&self, random: &mut Random) -> [f32; 2] {
        loop {
            let [x, z] = [random.below(self.side), random.below(self.side)];
            if self.is_free(x, z) {
                return [x as f32 + 0.5, z as f32 + 0.5];
            }
        }
    }

    pub fn picture(&self) -> GrayImage {
        GrayImage::from_fn(self.side as u32, self.side as u32, |x, z| {
            Luma([255 * u8::from(self.is_free(x as i32, z as i32))])
        })
    }

    /// The corners around the free ground, and then around each obstacle in it.
    pub fn outlines(&self) -> Vec<Vec<[f32; 2]>> {
        let mut onward = BTreeMap::new();
        for (x, z) in self.pixels().filter(|&(x, z)| self.is_free(x, z)) {
            let corners = [[x, z], [x + 1, z], [x + 1, z + 1], [x, z + 1]];
            for (side, (east, south)) in [(0, -1), (1, 0), (0, 1), (-1, 0)].into_iter().enumerate()
            {
                if !self.is_free(x + east, z + south) {
                    onward.insert(corners[side], corners[(side + 1) % 4]);
                }
            }
        }
        let mut outlines = Vec::new();
        while let Some((start, second)) = onward.pop_first() {
            let (mut before, mut at, mut corners) = (start, second, vec![start]);
            while let Some(after) = onward.remove(&at) {
                corners.extend((before[0] != after[0] && before[1] != after[1]).then_some(at));
                (before, at) = (at, after);
            }
            outlines.push(corners.into_iter().map(|corner| corner.map(|c| c as f32)).collect());
        }
        outlines
    }
}
