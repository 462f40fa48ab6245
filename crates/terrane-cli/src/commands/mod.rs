//! One file for each command.

pub mod build;
pub mod fly;
pub mod info;
pub mod new;
pub mod sample;
