//! The simulation of loose material: what is awake, and the order of a step.

use super::grains::{Grain, to_fixed};
use super::ground::Ground;
use super::{Pixel, Terrain};

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Flow {
    /// Steps in which anything was awake. It seeds every random choice.
    pub clock: u64,
    /// In 256ths of a pixel a step.
    pub wind: i32,
    /// The tiles whose loose pixels may be able to move.
    pub awake: std::collections::BTreeSet<usize>,
    pub grains: Vec<Grain>,
}

impl Flow {
    pub fn wake_all(&mut self, ground: &Ground) {
        self.awake =
            ground.tiles().filter(|(_, tile)| tile.has_loose()).map(|(at, _)| at).collect();
    }

    pub fn wake_around(&mut self, ground: &Ground, changed: &[usize]) {
        for &index in changed {
            let [column, row] = ground.place(index).map(|part| part as i32);
            let around =
                (0..9).filter_map(|at| ground.index([column + at % 3 - 1, row + at / 3 - 1]));
            self.awake
                .extend(around.filter(|&at| ground.tile(at).is_some_and(|tile| tile.has_loose())));
        }
    }

    pub fn set_wind(&mut self, speed: f64) {
        self.wind = to_fixed(speed);
    }

    /// Returns the number of moves.
    pub fn run(&mut self, ground: &mut Ground, steps: u32) -> u64 {
        let mut total = 0;
        for _ in 0..steps {
            if self.awake.is_empty() && self.grains.is_empty() {
                break;
            }
            self.clock = self.clock.wrapping_add(1);
            let awake: Vec<usize> = std::mem::take(&mut self.awake).into_iter().collect();
            let moves = self.fall(ground, &awake) + ground.level(&awake) + self.fly(ground);
            let changed = ground.commit();
            self.wake_around(ground, &changed);
            total += moves;
            // Only grains with no room left in the map can be neither moving nor at rest.
            if moves == 0 && self.awake.is_empty() {
                break;
            }
        }
        total
    }
}

impl Terrain {
    /// Whether [`Edit::Step`](super::Edit::Step) has nothing to do.
    pub fn is_at_rest(&self) -> bool {
        self.flow.awake.is_empty() && self.flow.grains.is_empty()
    }

    /// The loose pixels that are in flight, with their centres in world units. They are in no tile
    /// until they land, so the host draws them as particles.
    pub fn grains(&self) -> impl ExactSizeIterator<Item = ([f64; 2], Pixel)> + '_ {
        let frame = self.frame();
        self.flow.grains.iter().map(move |grain| (frame.to_world(grain.corners()), grain.pixel()))
    }
}
