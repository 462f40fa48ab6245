//! Side-view terrain, against a plain array of pixels.

mod buried;
mod edits;
mod flow;
mod fragments;
mod generated;
mod outlines;
#[cfg(feature = "rapier2d")]
mod physics;
mod plain;
mod queries;
#[cfg(feature = "formats")]
mod saves;
mod snapshots;
