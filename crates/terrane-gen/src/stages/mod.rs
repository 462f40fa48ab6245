//! The stages that generators are made of. Each has an `add`, for a generator's list.

pub mod continents;
pub mod curvature;
pub mod curve;
pub mod drainage;
pub mod dunes;
pub mod falloff;
pub mod guide;
pub mod gullies;
pub mod heightmap;
pub mod noise;
pub mod roads;
pub mod sea;
pub mod simulation;
pub mod strengths;
pub mod terraces;
