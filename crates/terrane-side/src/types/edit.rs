//! Edits and their reports: plain values that can be stored and sent.

use serde::{Deserialize, Serialize};
use terrane_base::{Error, ErrorKind, Result};
use terrane_recipe::Colour;

use super::frame::{Placement, Region};
use super::material::Pixel;
use super::shape::{Shape, check_length, check_point, check_range};

/// The fastest that a grain flies, in pixels a step.
pub(crate) const MAX_SPEED: f64 = 32.0;
pub(crate) const MAX_STEPS: u32 = 100_000;

/// The widest scorched rim, in pixels.
pub(crate) const MAX_SCORCH: usize = 32;

/// Names a fragment. A terrain never uses one twice, and the same edits give the same ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FragmentId(pub u64);

pub(crate) fn stale_id(id: FragmentId) -> Error {
    let message = format!("fragment {} is gone: it was merged, discarded or carved away", id.0);
    Error::new(ErrorKind::StaleId, message)
}

/// A burnt rim round a carved shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Scorch {
    /// In pixels, up to 32. The burn fades across it.
    pub width: u8,
    /// What the ground's colours are blended towards.
    pub colour: Colour,
}

impl Scorch {
    /// A rim of soot.
    pub fn new(width: u8) -> Self {
        Self { width, colour: Colour([0x1c, 0x14, 0x12]) }
    }
}

/// A change to a terrain, in pixels. The same edits in the same order give the same bits on every
/// machine. Whatever lies past the map's border is clipped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Edit {
    /// Removes rigid ground and powder from the map. Liquids and indestructible ground stay.
    Carve {
        /// Where.
        shape: Shape,
        /// A rim to burn into the ground that is left.
        #[serde(default)]
        scorch: Option<Scorch>,
        /// Leaves pieces that come loose in place, until [`Edit::Release`] or a carve near them.
        #[serde(default)]
        hold: bool,
    },
    /// Adds a material where there is no ground. A solid replaces liquid.
    Fill {
        /// Where.
        shape: Shape,
        /// Its number; see [`Settings::material`](crate::Settings::material).
        material: u8,
        /// By default a stencil's own colours, or else the material's. Its alpha must not be 0.
        #[serde(default)]
        colour: Option<[u8; 4]>,
    },
    /// Turns rigid ground into the loose material that it crumbles to, keeping its colours.
    Crumble {
        /// Where.
        shape: Shape,
        /// As for [`Edit::Carve`].
        #[serde(default)]
        hold: bool,
    },
    /// Removes a liquid.
    Drain {
        /// Where.
        shape: Shape,
    },
    /// Throws powder and liquid outwards, as grains, as a blast does. It removes nothing.
    Throw {
        /// What they fly away from.
        centre: [f64; 2],
        /// How far it reaches.
        radius: f64,
        /// At the middle, in pixels a step, up to 32.
        speed: f64,
    },
    /// Blows the top layer of powder and liquid away, as grains.
    Gust {
        /// Where.
        shape: Shape,
        /// In pixels a step, each part up to 32.
        velocity: [f64; 2],
    },
    /// Sets a steady wind, which carries grains and slants whatever is falling.
    Wind {
        /// In pixels a step, to the right, from -32 to 32.
        speed: f64,
    },
    /// Advances sand, water and grains. It stops early once they are all at rest.
    Step {
        /// Up to 100,000. Sand falls about one pixel in each.
        count: u32,
    },
    /// Lets go of every piece that [`Edit::Carve`] was told to hold.
    Release,
    /// Carves a fragment. [`Terrain::fragment_cuts`](crate::Terrain::fragment_cuts) makes these.
    CarveFragment {
        /// Which.
        fragment: FragmentId,
        /// Where the fragment is taken to be.
        placement: Placement,
        /// In pixels of the map.
        shape: Shape,
        /// A rim to burn into what is left.
        #[serde(default)]
        scorch: Option<Scorch>,
    },
    /// Makes a fragment part of the map again.
    Merge {
        /// Which.
        fragment: FragmentId,
        /// Where; see [`Terrain::placement`](crate::Terrain::placement).
        placement: Placement,
    },
    /// Removes a fragment, as when it has fallen out of the world.
    Discard {
        /// Which.
        fragment: FragmentId,
    },
}

impl Edit {
    /// A plain [`Edit::Carve`].
    pub fn carve(shape: Shape) -> Self {
        Self::Carve { shape, scorch: None, hold: false }
    }

    /// An [`Edit::Fill`] in the usual colours.
    pub fn fill(shape: Shape, material: u8) -> Self {
        Self::Fill { shape, material, colour: None }
    }

    /// An [`Edit::Crumble`] that holds nothing.
    pub fn crumble(shape: Shape) -> Self {
        Self::Crumble { shape, hold: false }
    }

    pub(crate) fn check(&self, materials: usize) -> Result<()> {
        let check_speed = |speed| check_range("speed", speed, -MAX_SPEED, MAX_SPEED);
        match self {
            Self::Carve { shape, scorch, .. } | Self::CarveFragment { shape, scorch, .. } => {
                let width = scorch.map_or(0.0, |scorch| scorch.width.into());
                check_range("scorch's width", width, 0.0, MAX_SCORCH as f64)?;
                shape.check()
            }
            Self::Fill { shape, material, colour } => {
                check_range("colour's alpha", colour.map_or(1.0, |own| own[3].into()), 1.0, 255.0)?;
                if usize::from(*material) >= materials {
                    let last = materials - 1;
                    let problem =
                        format!("the material is {material}; use a number from 0 to {last}");
                    return Err(Error::argument(problem));
                }
                shape.check()
            }
            Self::Crumble { shape, .. } | Self::Drain { shape } => shape.check(),
            Self::Throw { centre, radius, speed } => {
                check_point("throw's centre", *centre)?;
                check_length("throw's radius", *radius)?;
                check_speed(*speed)
            }
            Self::Gust { shape, velocity } => {
                velocity.iter().copied().try_for_each(check_speed)?;
                shape.check()
            }
            Self::Wind { speed } => check_speed(*speed),
            Self::Step { count } => {
                check_range("count of steps", (*count).into(), 0.0, MAX_STEPS.into())
            }
            Self::Release | Self::Merge { .. } | Self::Discard { .. } => Ok(()),
        }
    }
}

/// What an edit did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EditReport {
    /// Pixels that were removed, for each material by its number.
    pub removed: Vec<u64>,
    /// Pixels that were added, likewise. Crumbling removes one material and adds another.
    pub added: Vec<u64>,
    /// The pixels of the map that were carved, filled, crumbled, drained or merged lie in here.
    pub region: Option<Region>,
    /// The fragments that came loose.
    pub fragments: Vec<FragmentId>,
    /// The pixels of loose pieces too small to be fragments, and where in the map they were.
    pub debris: Vec<([i32; 2], Pixel)>,
    /// Moves that powder, liquid and grains made.
    pub moved: u64,
}

impl EditReport {
    pub(crate) fn new(materials: usize) -> Self {
        Self { removed: vec![0; materials], added: vec![0; materials], ..Self::default() }
    }

    pub(crate) fn cover(&mut self, region: Option<Region>) {
        self.region = self.region.into_iter().chain(region).reduce(Region::union);
    }
}
