//! Tests of the public API. One binary, so that it is linked once.

mod elevation;
mod golden;
mod heightmaps;
mod host;
mod meshes;
mod pictures;
mod props;
mod recipes;
mod streaming;
mod support;
