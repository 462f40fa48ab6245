//! What every part of Terrane stands on: errors, grids, jobs, noise, the cache and the save file.

#![warn(clippy::disallowed_methods)]

#[cfg(feature = "formats")]
mod atomic;
mod cache;
pub mod colour;
mod error;
#[cfg(feature = "formats")]
pub mod glb;
pub mod grid;
pub mod jobs;
pub mod noise;
pub mod store;

#[cfg(feature = "formats")]
pub use atomic::write_whole;
pub use cache::Cache;
pub use error::{Error, ErrorKind, Result};
