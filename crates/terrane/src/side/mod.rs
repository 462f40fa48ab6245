//! Side-view terrain: pixel-exact ground that breaks, falls and flows.
//!
//! Edits are in pixels, with y down. Meshes, outlines, queries and poses are in world units, with
//! y up. [`Terrain::to_pixels`] and [`Terrain::to_world`] convert.
//!
//! ```
//! use terrane::side::{Change, Cursor, Edit, Mesh, Settings, Shape, Sprite, Terrain};
//!
//! let sprite = Sprite::new([300, 200], vec![[120, 90, 60, 255]; 300 * 200])?;
//! let mut terrain = Terrain::from_sprite(&sprite, Settings::default())?;
//! let (mut cursor, mut mesh) = (Cursor::default(), Mesh::default());
//!
//! if let Some(hit) = terrain.raycast([0.0, 5.0], [0.0, -1.0], 10.0)? {
//!     let crater = Shape::circle(terrain.to_pixels(hit.point), 30.0);
//!     terrain.apply(Edit::carve(crater))?;
//! }
//! for change in terrain.changes(&mut cursor) {
//!     if let Change::Tile { tile, mesh: true, .. } = change {
//!         terrain.mesh(tile, &mut mesh); // upload mesh.positions, mesh.uvs and mesh.indices
//!     }
//! }
//! # Ok::<(), terrane::Error>(())
//! ```

mod apply;
mod brush;
mod cargo;
mod carve;
mod changes;
mod codec;
mod cut;
mod edit;
mod flow;
mod fragment;
mod frame;
mod generate;
mod grains;
mod ground;
mod halo;
pub(crate) mod keeping;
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
pub use crate::formats::SideOpenSettings as OpenSettings;
