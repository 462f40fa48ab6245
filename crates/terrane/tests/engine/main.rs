//! Tests of the public API. One binary, so that it is linked once.

mod golden;
mod heightmaps;
mod host;
mod meshes;
mod props;
mod recipes;
mod streaming;
mod support;
