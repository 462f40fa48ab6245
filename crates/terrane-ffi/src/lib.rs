//! Terrane's C API. `include/terrane.h` is generated from it, and states the rules for pointers,
//! threads and buffers that every function here relies on.

#![allow(unsafe_code, reason = "C hands over raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the header states the one contract of all")]

mod attached;
mod axes;
mod call;
mod costs;
mod crowd;
mod digging;
mod edits;
mod features;
mod handles;
mod kept_paths;
mod last_edit;
mod levelling;
mod map;
mod markers;
mod meshes;
mod models;
mod navigation;
mod planes;
mod pointers;
mod props;
mod rays;
mod saves;
mod side;
mod sites;
mod stages;
mod stream;
mod structures;
mod volumes;
mod water;
mod world;
