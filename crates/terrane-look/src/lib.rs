//! How a world looks. `art` is generated textures and models, and `live` is what an engine draws them
//! with. The rest is maps, viewpoints and pictures, drawn on the CPU. `terrane::map` introduces maps.

pub mod art;
mod bilinear;
mod light;
pub mod live;
pub mod map;
#[cfg(feature = "tools")]
pub mod overlay;
mod relief;
mod structures;
#[cfg(feature = "tools")]
pub mod view;
