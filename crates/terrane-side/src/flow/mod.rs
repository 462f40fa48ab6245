//! The simulation of loose material: what is awake, and the order of a step.

mod buried;
pub(crate) mod grains;
mod landing;
mod nearby;
mod sand;
mod water;

use self::grains::{Grain, Grains, to_fixed};
use crate::ground::Ground;

/// Fields are stored in this order, by [`Flow::encode`].
#[derive(Clone, Default, serde::Deserialize)]
pub(crate) struct Flow {
    /// Steps in which anything was awake. It seeds every random choice.
    pub clock: u64,
    /// In 256ths of a pixel a step.
    pub wind: i32,
    /// The tiles whose loose pixels may be able to move.
    pub awake: std::collections::BTreeSet<usize>,
    pub grains: Grains,
}

impl Flow {
    /// Appends its postcard form to `out`. Serde could not reuse the bytes of buried grains.
    pub fn encode(&self, out: Vec<u8>) -> Vec<u8> {
        let head = (self.clock, self.wind, &self.awake, self.grains.len());
        let out = postcard::to_extend(&head, out).unwrap_or_default();
        let mut out = Grain::encode_all(&self.grains.flying, out);
        self.grains.buried.encode(&mut out);
        out
    }

    pub fn wake_all(&mut self, ground: &Ground) {
        self.awake =
            ground.tiles().filter(|(_, tile)| tile.has_loose()).map(|(at, _)| at).collect();
    }

    pub fn wake_around(&mut self, ground: &Ground, changed: &[usize]) {
        self.grains.buried.wake_near(ground, changed, &mut self.grains.flying);
        for &index in changed {
            let around = ground.coords_around(index).filter_map(|tile| ground.index(tile));
            self.awake
                .extend(around.filter(|&at| ground.tile(at).is_some_and(|tile| tile.has_loose())));
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.awake.is_empty() && self.grains.flying.is_empty()
    }

    pub fn set_wind(&mut self, speed: f64) {
        self.wind = to_fixed(speed);
    }

    /// Returns the number of moves. `lost` is as in [`Flow::fly`].
    pub fn run(&mut self, ground: &mut Ground, steps: u32, lost: &mut [u64]) -> u64 {
        let mut total = 0;
        for _ in 0..steps {
            if self.is_at_rest() {
                break;
            }
            self.clock = self.clock.wrapping_add(1);
            let awake: Vec<usize> = std::mem::take(&mut self.awake).into_iter().collect();
            let moves =
                self.fall(ground, &awake) + ground.level_liquid(&awake) + self.fly(ground, lost);
            let changed = ground.commit();
            self.wake_around(ground, &changed);
            if self.is_at_rest() {
                self.grains.buried.wake_in_open_bodies(ground, &mut self.grains.flying);
            }
            total += moves;
        }
        total
    }
}
