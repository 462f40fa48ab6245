//! Arithmetic that any generator may use. Generator 1's bits depend on most of it.

pub mod box_tree;
pub mod coarse;
pub mod contour;
pub mod corridor;
pub mod grade;
pub mod near_lines;
pub mod planes;
pub mod point;
pub mod priority_flood;
pub mod ramp;
pub mod shading;
pub mod spline;
pub mod stream_power;
