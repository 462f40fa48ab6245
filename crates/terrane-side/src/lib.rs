//! Side-view terrain. `terrane::side` introduces it. Each folder imports only from those before it:
//!
//! - `types` has plain values, and `ground` the pixels in their tiles.
//! - `output` reads meshes, outlines and hits off a ground.
//! - `flow` moves sand and water, and `fragments` has the pieces that come loose.
//! - `edits` changes all of those, and `generate` makes a ground.
//! - `terrain` is the public handle, and `files` opens, saves and exports it.

#![warn(missing_docs, clippy::disallowed_methods)]
#![cfg_attr(
    not(feature = "formats"),
    allow(dead_code, reason = "saves are the only users of some")
)]

mod edits;
#[cfg(feature = "formats")]
mod files;
mod flow;
mod fragments;
mod generate;
mod ground;
mod output;
mod terrain;
mod types;

#[cfg(feature = "formats")]
pub use files::OpenSettings;
pub use fragments::{Fragment, Mass};
pub use generate::recipe::{
    Cover, FloatingIslands, Pattern, Pool, Recipe, Spikes, Stratum, Tunnel, Vein, View,
};
pub use ground::Leaf;
pub use output::{Hit, Mesh, Outline};
pub use terrain::changes::{Change, Cursor, TILE_SIDE, TileId};
pub use terrain::{Layer, Memory, Terrain};
pub use types::{
    Anchoring, Edit, EditReport, FragmentId, Material, Phase, Pixel, Placement, Pose, Region,
    Scorch, Settings, Shape, Sprite,
};
