//! Layers that reshape the height at each sample, from that height and its position alone.

mod continents;
mod curve;
mod dunes;
mod falloff;
mod terraces;

pub(super) use continents::Continents;
pub(super) use curve::Curve;
pub(super) use dunes::Dunes;
pub(super) use falloff::Falloff;
pub(super) use terraces::Terraces;
