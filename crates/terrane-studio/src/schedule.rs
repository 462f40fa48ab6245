//! The order of Studio's systems.

use bevy::prelude::SystemSet;

/// In this order, in `Update`. The panels are laid out afterwards, in `PostUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StudioSet {
    Input,
    Files,
    Move,
    Tools,
    Draw,
}
