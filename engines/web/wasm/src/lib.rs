//! Terrane for JavaScript. The TypeScript in `../src` is its only caller, and documents each call.
//!
//! Each world has an instance of this module to itself, so no call can meet a handle of another.

#[cfg(feature = "full")]
mod bench;
#[cfg(feature = "full")]
mod files;
mod given;
mod host;
mod nav;
mod records;
#[cfg(feature = "full")]
mod side;
mod stream;
mod value;
mod view;
mod world;
