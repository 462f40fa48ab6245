//! The kinds of sparse state. A new one is a file here that implements `Kind`, and a line of `KINDS`.

pub mod attached;
pub mod bricks;
pub mod built;
pub mod cover;
pub mod ground;
pub mod props;
#[cfg(all(test, feature = "formats"))]
mod tests;
pub mod water;

use super::{Registered, register};

/// Regions hold them in this order, so a new one goes last.
pub(super) const KINDS: &[Registered] = &[
    register::<ground::GroundEdits>(),
    register::<props::PropEdits>(),
    register::<built::Built>(),
    register::<attached::Attached>(),
    register::<bricks::Bricks>(),
    register::<cover::Cover>(),
    register::<water::FlowingWater>(),
    #[cfg(all(test, feature = "formats"))]
    register::<tests::Notes>(),
];
