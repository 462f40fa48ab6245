//! Tests that run the `terrane` command. One binary, so that it is linked once.

mod building;
mod carving;
mod digging;
mod editing;
mod everywhere;
mod export_art;
mod export_engines;
mod exporting;
mod importing;
mod limits;
mod mesh_files;
mod navigating;
mod rivers;
mod storeys;
mod structures;
mod support;
