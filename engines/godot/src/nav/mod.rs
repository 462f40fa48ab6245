//! Paths and agents.

use crate::terrain::Terrane3D;

/// What a terrain keeps for its paths and agents.
#[derive(Default)]
pub struct Navigation {}

impl Terrane3D {
    /// Called once in each physics frame of a game.
    pub(crate) fn navigate(&mut self, _seconds: f64) {}

    /// Called when `world()` is another world. With `keeps_edits` only its recipe has changed.
    pub(crate) fn renew_navigation(&mut self, _keeps_edits: bool) {}
}
