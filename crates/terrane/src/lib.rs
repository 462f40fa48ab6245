//! A terrain engine for games: a recipe or a heightmap becomes a world that streams without end.
//!
//! Lengths are in metres. Y is up, X east and Z south, as in glTF.
//!
//! ```
//! use std::time::Duration;
//! use terrane::{Change, Observer, Stream, StreamSettings, World};
//!
//! let world = World::open("highlands")?;
//! let mut stream = Stream::new(&world, StreamSettings::default())?;
//! let camera = stream.add_observer(Observer::camera([0.0, 400.0, 0.0]))?;
//! for frame in 0..60 {
//!     stream.move_observer(camera, [f64::from(frame), 400.0, 0.0])?;
//!     for change in stream.update(Duration::from_millis(2)) {
//!         match change {
//!             Change::AddChunk { chunk, mesh, .. } => { /* upload mesh.positions() */ }
//!             Change::ShowChunk { chunk, stitch, .. } => { /* draw it with stitch.indices() */ }
//!             _ => { /* hide, remove, restitch or morph */ }
//!         }
//!     }
//! }
//! # Ok::<(), terrane::Error>(())
//! ```

#![warn(missing_docs)]

mod error;
mod grid;
mod jobs;
mod noise;
pub mod recipe;

mod field;
mod mesh;
mod stream;
mod world;

#[cfg(feature = "formats")]
mod formats;
mod open;

#[cfg(feature = "bench-internals")]
#[doc(hidden)]
pub mod bench_internals;

pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "formats")]
pub use formats::{GlbSummary, write_glb};
pub use grid::{Area, MAX_COORDINATE};
pub use jobs::{Runtime, Simd};
pub use mesh::{ChunkMesh, Stitch};
pub use open::OpenSettings;
pub use recipe::Recipe;
pub use stream::{
    Change, ChunkId, Observer, ObserverId, ShownChunk, Stream, StreamSettings, StreamStats, Update,
};
pub use world::{Ground, Patch, RasterInfo, World};
