//! Side-view terrain, against a plain array of pixels.

mod buried;
mod edits;
mod flow;
mod fragments;
mod generated;
mod outlines;
mod plain;
mod queries;
mod saves;
mod snapshots;
#[allow(dead_code, reason = "the engine's tests share it")]
#[path = "../../../terrane/tests/engine/support.rs"]
mod support;
