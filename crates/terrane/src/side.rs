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

#[cfg(feature = "formats")]
pub use terrane_side::OpenSettings;
pub use terrane_side::{
    Anchoring, Change, Cover, Cursor, Edit, EditReport, FloatingIslands, Fragment, FragmentId, Hit,
    Layer, Leaf, Mass, Material, Memory, Mesh, Outline, Pattern, Phase, Pixel, Placement, Pool,
    Pose, Recipe, Region, Scorch, Settings, Shape, Spikes, Sprite, Stratum, TILE_SIDE, Terrain,
    TileId, Tunnel, Vein, View,
};
