//! The order of the plugin's systems.

use bevy::prelude::SystemSet;

/// The plugin's systems. They run in this order in `PostUpdate`, before transforms propagate, so
/// what a game asks for in `Update` is drawn in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TerraneSystems {
    /// Moves the origin, and everything with it.
    ShiftOrigin,
    /// Applies edits, and starts and ends saves.
    Edit,
    /// Opens worlds, and brings chunks, props, colliders and side-view tiles up to date.
    Stream,
    /// Finds paths and moves agents.
    Navigate,
    /// Gives new entities their materials and inherited components, and draws maps.
    Dress,
}

/// The look's systems. They spawn entities, which then inherit from the terrain in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Drawing;
