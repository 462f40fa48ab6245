//! A terrain engine for games: a recipe or a heightmap becomes a world that streams without end.
//!
//! Lengths are in metres. Y is up, X east and Z south, as in glTF.
//!
//! Open a [`World`], make a [`Stream`] of it, add an [`Observer`], and apply the [`Change`]s that
//! [`Stream::update`] yields each frame. [`nav`] has paths and crowds, [`map`] draws maps, and
//! [`side`] is ground for 2D games.
//!
//! The `formats` feature, on by default, adds pictures, elevation data, saves and exports. `rapier2d`
//! and `rapier3d` add physics adapters.

#![warn(missing_docs, clippy::disallowed_methods)]

pub mod agents;
#[cfg(feature = "formats")]
pub mod export;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
pub mod map;
pub mod nav;
#[cfg(any(feature = "rapier2d", feature = "rapier3d"))]
pub mod physics;
pub mod recipe;
pub mod side;
pub mod stage;

pub use terrane_base::grid::{Area, MAX_COORDINATE};
pub use terrane_base::jobs::{Progress, Runtime, Simd};
#[cfg(feature = "formats")]
pub use terrane_base::store::Saving;
pub use terrane_base::{Error, ErrorKind, Result};
pub use terrane_gen::field::{
    Bridge, Cave, Features, Lake, Material, Reach, ReachEnd, RiverPoint, Site, SiteRoad,
};
pub use terrane_gen::props::{NewProp, Prop, PropId, PropKind, PropMesh};
pub use terrane_raster::RasterInfo;
pub use terrane_recipe::{ByteOrder, Files, PropModel, RawType, ReadAs, Recipe, Source};
pub use terrane_world::edit::{Edit, EditReport, Level, Stamp};
pub use terrane_world::ground::{Ground, Patch, SplatMaps};
pub use terrane_world::mesh::{
    ChunkMesh, ChunkPlanes, Collider, Indices, MaterialPlanes, Stitch, VolumeMesh, WaterMesh,
};
pub use terrane_world::props::Footprint;
pub use terrane_world::ray::{Hit, Ray};
#[cfg(feature = "formats")]
pub use terrane_world::scene::GlbSummary;
pub use terrane_world::stream::{
    BatchId, Change, ChunkId, ColliderId, Observer, ObserverId, PropBatch, PropInstance,
    ShownChunk, Stream, StreamSettings, StreamStats, Update, VolumeId,
};
pub use terrane_world::structure::{
    Anchor, Door, Link, Marker, MarkerId, Model, NewStructure, Structure, StructureId,
    StructurePart, Zone,
};
pub use terrane_world::volume::VolumePart;
pub use terrane_world::world::{MemoryCaps, OpenSettings, World, WorldStats};

/// Compiles and runs the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/guide/first-game.md")]
#[doc = include_str!("../../../docs/reference/landscapes.md")]
#[doc = include_str!("../../../docs/reference/water.md")]
#[doc = include_str!("../../../docs/reference/sites.md")]
#[doc = include_str!("../../../docs/reference/caves.md")]
#[doc = include_str!("../../../docs/reference/stages.md")]
#[doc = include_str!("../../../docs/reference/materials.md")]
#[doc = include_str!("../../../docs/reference/underground.md")]
#[doc = include_str!("../../../docs/reference/props.md")]
#[doc = include_str!("../../../docs/reference/editing.md")]
#[doc = include_str!("../../../docs/reference/volumes.md")]
#[doc = include_str!("../../../docs/reference/structures.md")]
#[doc = include_str!("../../../docs/reference/saves.md")]
#[doc = include_str!("../../../docs/reference/maps.md")]
#[doc = include_str!("../../../docs/reference/navigation.md")]
#[doc = include_str!("../../../docs/reference/agents.md")]
#[doc = include_str!("../../../docs/reference/side-view.md")]
struct Manual;
