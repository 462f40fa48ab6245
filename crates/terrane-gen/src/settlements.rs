//! Sites, the roads between them and their bridges, as a game reads them.

use crate::kernels::point::{moved, towards};

/// A place of one of the recipe's kinds, such as a village. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// Its name for good: on every machine, and from any area.
    pub id: String,
    /// The name of its kind.
    pub kind: String,
    /// Its middle, on the unedited ground.
    pub position: [f64; 3],
    /// Within this of its middle, the ground is levelled or terraced, and cleared.
    pub radius: f64,
    /// The way that it faces, in degrees clockwise from north. That is downhill, and so towards the
    /// water on a shore.
    pub heading: f64,
    /// For the game to vary what it builds there.
    pub seed: u32,
}

impl Site {
    /// Its middle, as `[x, z]`.
    pub fn on_map(&self) -> [f64; 2] {
        [self.position[0], self.position[2]]
    }

    /// A unit quaternion, as `[x, y, z, w]`, that turns north (-Z) to its heading.
    pub fn rotation(&self) -> [f32; 4] {
        let (sine, cosine) = libm::sincos(-0.5 * self.heading.to_radians());
        [0.0, sine as f32, 0.0, cosine as f32]
    }
}

/// A road from one site to a neighbour. Roads that merge have the same points where they do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SiteRoad {
    /// The same from any area.
    pub id: String,
    /// The id of the site that it starts at.
    pub from: String,
    /// And of the one that it ends at.
    pub to: String,
    /// The middle of its surface, from the middle of one site to that of the other, at most 50 m
    /// apart. On a bridge they are on the deck. At a stamped site they stop just within its radius.
    pub points: Vec<[f64; 3]>,
    /// In metres.
    pub width: f64,
    /// In order.
    pub bridges: Vec<Bridge>,
}

/// A straight deck that carries a road over water or a ravine. The ground beneath is left as it is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bridge {
    /// The same for every road that crosses it.
    pub id: String,
    /// The middle of each end of its deck, where that meets the ground.
    pub ends: [[f64; 3]; 2],
    /// Of its deck, in metres.
    pub width: f64,
    /// The most that its deck is above the ground, in metres.
    pub height: f64,
}

impl Bridge {
    /// The corners of its deck, counter-clockwise from above.
    pub fn deck(&self) -> [[f64; 3]; 4] {
        let [from, to] = self.ends.map(|[x, _, z]| [x, z]);
        let [east, south] = towards(from, to);
        [(0, 0.5), (1, 0.5), (1, -0.5), (0, -0.5)].map(|(end, side)| {
            let [x, z] = moved([from, to][end], [-south, east], side * self.width);
            [x, self.ends[end][1], z]
        })
    }

    /// The middle of its deck, as `[x, z]`.
    pub fn on_map(&self) -> [f64; 2] {
        [0, 2].map(|axis| 0.5 * (self.ends[0][axis] + self.ends[1][axis]))
    }
}
