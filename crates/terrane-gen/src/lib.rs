//! From a recipe to ground and props.

#![warn(clippy::disallowed_methods)]

pub mod field;
pub mod props;
