//! Pictures, drawn on the CPU.

mod camera;
mod canopy;
mod light;
mod map;
mod navigation;
mod pen;
mod props;
mod rasteriser;
mod relief;
mod scene;
mod shadow;
mod sky;
mod texture;
mod view;
mod viewpoint;
mod water;

pub use map::{MapKind, map};
pub use navigation::{Trail, paths, trails, walkable};
pub use view::view;
pub use viewpoint::Spot;
