//! Tests of the public API. One binary, so that it is linked once.

mod ambiguity;
mod attached;
#[cfg(feature = "rapier3d")]
mod collision;
mod country;
mod drainage;
mod edits;
mod elevation;
mod erosion;
mod files;
mod golden;
mod heightmaps;
mod held_brush;
mod host;
mod limits;
mod maps;
mod materials;
mod meshes;
mod old_readings;
mod own_art;
mod pictures;
mod planes;
mod players;
mod props;
mod rays;
mod real_places;
mod recipes;
mod recovery;
mod regions;
mod rivers;
mod roads;
mod saves;
mod shaping;
#[cfg(feature = "rapier2d")]
mod side_physics;
mod site_roads;
mod sites;
mod soak;
mod stages;
mod steps;
mod streaming;
mod structures;
mod support;
mod surveys;
mod undo;
mod water;
