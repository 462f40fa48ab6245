//! Tests of the public API. One binary, so that it is linked once.

#[cfg(feature = "rapier3d")]
mod collision;
mod edits;
mod elevation;
mod golden;
mod heightmaps;
mod host;
mod meshes;
mod nav;
mod pictures;
mod props;
mod rays;
mod recipes;
mod saves;
mod side;
mod streaming;
mod support;
