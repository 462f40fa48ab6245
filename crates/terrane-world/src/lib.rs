//! A world: its edits, queries, meshes and streams, and opening and saving it.

#![warn(clippy::disallowed_methods)]
#![cfg_attr(
    not(feature = "formats"),
    allow(dead_code, unused_imports, reason = "saves are the only users of some")
)]

pub mod edit;
mod flow;
pub mod ground;
mod identity;
pub mod mesh;
pub mod props;
pub mod ray;
mod recipe_hash;
#[cfg(feature = "formats")]
pub mod resample;
mod save;
#[cfg(feature = "formats")]
pub mod scene;
pub mod sparse;
pub mod stream;
pub mod structure;
pub mod volume;
pub mod world;
