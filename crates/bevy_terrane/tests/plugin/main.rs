//! The plugin in a headless app.

mod assets;
#[path = "../../examples/common/avian.rs"]
mod avian;
mod bodies;
mod editing;
mod imports;
#[cfg(feature = "render")]
mod look;
#[cfg(feature = "render")]
mod maps;
mod navigation;
#[cfg(feature = "render")]
mod on_screen;
#[cfg(feature = "render")]
mod rivers;
mod side;
mod sites;
mod storeys;
mod streaming;
mod structures;
mod support;
mod volumes;
mod water;
#[cfg(feature = "render")]
mod webgl;
