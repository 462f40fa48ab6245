//! A world: its edits, queries, meshes and streams, and opening and saving it.

#![warn(clippy::disallowed_methods)]
#![cfg_attr(
    not(feature = "formats"),
    allow(dead_code, reason = "saves are the only users of some")
)]

pub mod edit;
pub mod mesh;
mod open;
#[cfg(feature = "formats")]
mod save;
#[cfg(feature = "formats")]
pub mod scene;
pub mod stream;
pub mod world;

pub use open::OpenSettings;
