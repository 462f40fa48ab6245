//! A terrain engine for games: a recipe or a heightmap becomes a world that streams without end.
//!
//! Lengths are in metres. Y is up, X east and Z south, as in glTF.
//!
//! Open a [`World`], make a [`Stream`] of it, add an [`Observer`], and apply the [`Change`]s that
//! [`Stream::update`] yields each frame. [`nav`] has paths and crowds, and [`side`] is ground for 2D
//! games.
//!
//! The `formats` feature, on by default, adds pictures, elevation data, saves and exports. `rapier2d`
//! and `rapier3d` add physics adapters.

#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "formats"),
    allow(dead_code, reason = "saves are the only users of some")
)]

mod error;
mod grid;
mod jobs;
mod noise;
pub mod recipe;
mod store;

pub mod agents;
mod edit;
mod field;
mod mesh;
pub mod nav;
mod props;
pub mod side;
mod stream;
mod world;

#[cfg(feature = "formats")]
mod formats;
mod open;
#[cfg(any(feature = "rapier2d", feature = "rapier3d"))]
pub mod physics;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;

pub use edit::{Edit, Stamp};
pub use error::{Error, ErrorKind, Result};
pub use field::layers::RasterInfo;
pub use field::{Material, RiverPoint};
#[cfg(feature = "formats")]
pub use formats::{GlbSummary, Saving, export};
pub use grid::{Area, MAX_COORDINATE};
pub use jobs::{Progress, Runtime, Simd};
pub use mesh::{ChunkMesh, Collider, Indices, Stitch, WaterMesh};
pub use open::OpenSettings;
pub use props::{NewProp, Prop, PropId, PropKind, PropMesh};
pub use recipe::{ByteOrder, Files, PropModel, RawType, ReadAs, Recipe, Source};
pub use stream::{
    BatchId, Change, ChunkId, ColliderId, Observer, ObserverId, PropBatch, PropInstance,
    ShownChunk, Stream, StreamSettings, StreamStats, Update,
};
pub use world::{
    EditReport, Footprint, Ground, Hit, MemoryCaps, Patch, Ray, SplatMaps, World, WorldStats,
};

/// Compiles and runs the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/getting-started.md")]
#[doc = include_str!("../../../docs/landscapes.md")]
#[doc = include_str!("../../../docs/water-and-roads.md")]
#[doc = include_str!("../../../docs/materials.md")]
#[doc = include_str!("../../../docs/props.md")]
#[doc = include_str!("../../../docs/editing.md")]
#[doc = include_str!("../../../docs/saves.md")]
#[doc = include_str!("../../../docs/navigation.md")]
#[doc = include_str!("../../../docs/agents.md")]
#[doc = include_str!("../../../docs/side-view.md")]
struct Manual;
