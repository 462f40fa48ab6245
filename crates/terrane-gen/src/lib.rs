//! From a recipe to ground and props.
//!
//! A [`Field`](field::Field) is the unedited ground. It has one generator, which is a list of
//! `stages` over shared `kernels`. `props` scatters props on any field.

#![warn(clippy::disallowed_methods)]

pub mod caves;
mod conditions;
mod features;
pub mod field;
pub mod game;
mod gen1;
mod gen2;
mod generator;
mod habitat;
mod kernels;
mod no_go;
mod pipeline;
pub mod props;
mod samples;
mod settlements;
mod stages;
mod surface;
pub mod underground;
