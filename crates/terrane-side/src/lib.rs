//! Side-view terrain. `terrane::side` introduces it.

#![warn(missing_docs, clippy::disallowed_methods)]
#![cfg_attr(
    not(feature = "formats"),
    allow(dead_code, reason = "saves are the only users of some")
)]

mod apply;
mod brush;
mod cargo;
mod carve;
mod changes;
mod codec;
mod cut;
mod edit;
#[cfg(feature = "formats")]
mod files;
mod flow;
mod fragment;
mod frame;
mod generate;
mod grains;
mod ground;
mod halo;
mod landing;
mod material;
mod merge;
mod mesh;
mod nearby;
mod outline;
mod paint;
mod pieces;
mod quadtree;
mod query;
mod read;
mod recipe;
mod sand;
mod save_state;
mod sculpt;
mod settings;
mod settle;
mod shape;
mod snapshot;
mod sprite;
mod terrain;
mod texture;
mod tile;
mod water;

pub use changes::{Change, Cursor, TILE_SIDE, TileId};
pub use edit::{Edit, EditReport, Scorch};
pub use fragment::{Fragment, FragmentId, Mass};
pub use frame::{Placement, Pose, Region};
pub use material::{Material, Phase};
pub use mesh::Mesh;
pub use outline::Outline;
pub use quadtree::Leaf;
pub use query::Hit;
pub use recipe::{
    Cover, FloatingIslands, Pattern, Pool, Recipe, Spikes, Stratum, Tunnel, Vein, View,
};
pub use settings::{Anchoring, Settings};
pub use shape::Shape;
pub use sprite::Sprite;
pub use terrain::{Layer, Memory, Terrain};
pub use tile::Pixel;

#[cfg(feature = "formats")]
pub use crate::files::OpenSettings;
