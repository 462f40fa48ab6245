//! Errors go to Godot's log, and the call that met them gives an empty answer.

use std::fmt::Display;

use godot::prelude::*;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub fn log(error: impl Display) {
    godot_error!("Terrane: {error}");
}

pub fn logged<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(log).ok()
}
