//! What a script can ask of a terrain, and do to it.

use crate::terrain::Terrane3D;

/// What those calls keep between frames.
#[derive(Default)]
pub struct Calls {}

impl Terrane3D {
    /// Called once in each physics frame of a game.
    pub(crate) fn poll_calls(&mut self, _seconds: f64) {}
}
