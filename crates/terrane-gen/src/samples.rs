//! The plain data that stages hand on.

use std::any::Any;

use terrane_base::grid::{Plane, Weights};
use terrane_base::noise::NoiseScratch;

/// The level of the water where there is none: far below any ground.
pub const NO_WATER: f32 = -1e30;

/// How far a pad, a site or a causeway stands above water, in metres.
pub(crate) const FREEBOARD: f32 = 0.6;

/// A value that a sample has besides its height. Like that, it is the same at every LOD.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channel {
    /// From -1 in hollows to 1 on crests.
    Curvature,
    /// From 0 on bedrock to 1.
    Sediment,
    /// From 0 to 1.
    Wetness,
    /// The level that water stands at, which may be below the ground.
    Water,
    /// From 0 to 1. This and those after it are generator 2's.
    Temperature,
    /// From 0 to 1.
    Moisture,
    /// In metres from a river, a lake or the sea, up to 500.
    WaterDistance,
    /// Half the width of the river that is near, in metres, or 0.
    RiverWidth,
}

pub const CHANNELS: usize = Channel::RiverWidth as usize + 1;

/// The ground at the samples of a grid.
#[derive(Default)]
pub struct Samples {
    pub heights: Plane,
    pub weights: Weights,
    /// By [`Channel`]. Those that nothing in the world reads are empty.
    pub channels: [Plane; CHANNELS],
}

impl Samples {
    /// `None` if the world has no water.
    #[inline]
    pub fn water(&self) -> Option<&[f32]> {
        Some(&*self.channels[Channel::Water as usize]).filter(|levels| !levels.is_empty())
    }

    #[inline]
    pub fn water_level(&self, at: usize) -> f32 {
        self.water().map_or(NO_WATER, |levels| levels[at])
    }
}

/// The level of the water over a cell, from those at its corners. A corner that the water does not
/// know of takes the level of the others, or the ground's if that is lower.
#[inline]
pub fn water_corners(levels: [f32; 4], ground: [f32; 4]) -> [f32; 4] {
    let highest = levels.into_iter().fold(NO_WATER, f32::max);
    [0, 1, 2, 3].map(|at| if levels[at] > NO_WATER { levels[at] } else { highest.min(ground[at]) })
}

/// Working memory, reused between calls.
#[derive(Default)]
pub struct Scratch {
    pub(crate) noise: NoiseScratch,
    /// They hold nothing from one stage to the next.
    pub(crate) planes: [Plane; 3],
    /// One value of each type that has been borrowed.
    own: Vec<Box<dyn Any + Send>>,
}

impl Scratch {
    /// Lends out its one `T`, as the last borrower left it.
    pub(crate) fn with<T: Any + Send + Default, R>(
        &mut self,
        work: impl FnOnce(&mut T, &mut Self) -> R,
    ) -> R {
        let held = self.own.iter().position(|own| own.is::<T>()).map(|at| self.own.swap_remove(at));
        let mut own: Box<T> = held.and_then(|own| own.downcast().ok()).unwrap_or_default();
        let result = work(&mut own, self);
        self.own.push(own);
        result
    }
}
