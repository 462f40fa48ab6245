//! Maps, viewpoints and pictures, drawn on the CPU. `terrane::map` introduces maps.

mod bilinear;
mod light;
pub mod map;
#[cfg(feature = "tools")]
pub mod overlay;
mod relief;
#[cfg(feature = "tools")]
pub mod view;
