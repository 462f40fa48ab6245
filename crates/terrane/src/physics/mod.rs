//! Adapters that keep a Rapier world in step with the ground.

#[cfg(feature = "rapier2d")]
pub mod rapier2d;
#[cfg(feature = "rapier3d")]
pub mod rapier3d;
