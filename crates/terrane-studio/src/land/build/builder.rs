//! The pieces of the Build tool, and its settings.

use std::path::Path;

use bevy::prelude::*;
use terrane::{Marker, Model, Structure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    House,
    Bridge,
    Box,
    Link,
    Door,
    Zone,
    Model,
    Move,
    Remove,
}

impl Piece {
    /// With its name and what it does.
    pub const ALL: [(Self, &str, &str); 9] = [
        (Self::House, "House", "Click to place a house of two storeys. R turns it."),
        (Self::Bridge, "Bridge", "Click one end, then the other."),
        (Self::Box, "Box", "Click to place a box. R turns it."),
        (Self::Link, "Link", "Click where a jump starts, then where it ends."),
        (Self::Door, "Door", "Click a threshold. Click a door to open or shut it."),
        (Self::Zone, "Zone", "Click to mark ground for walkers to avoid."),
        (Self::Model, "Model", "Click to place an OBJ or glTF model. R turns it."),
        (Self::Move, "Move", "Click what to move, then its new place. R turns it."),
        (Self::Remove, "Remove", "Click a structure, a link, a door or a zone."),
    ];
}

/// What a click can pick.
#[derive(Clone)]
pub(super) enum Thing {
    Structure(Structure),
    Marker(Marker),
}

#[derive(Resource)]
pub struct Builder {
    pub piece: Piece,
    /// In degrees, clockwise as seen from above.
    pub angle: f64,
    /// Whether a house or a model gets level ground, with no props on it.
    pub levels: bool,
    /// In metres.
    pub box_size: [f32; 3],
    pub door_width: f64,
    pub zone_radius: f64,
    pub is_open: bool,
    pub both_ways: bool,
    /// The one that was imported, with its name.
    pub model: Option<(String, Model)>,
    pub scale: f32,
    pub(super) house: Model,
    /// The first end of a bridge or a link, in the world.
    pub(super) start: Option<[f64; 3]>,
    /// What is being moved.
    pub(super) held: Option<Thing>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            piece: Piece::House,
            angle: 0.0,
            levels: true,
            box_size: [2.0, 0.4, 2.0],
            door_width: 2.0,
            zone_radius: 5.0,
            is_open: false,
            both_ways: false,
            model: None,
            scale: 1.0,
            house: Model::house(),
            start: None,
            held: None,
        }
    }
}

impl Builder {
    pub fn choose(&mut self, piece: Piece) {
        if std::mem::replace(&mut self.piece, piece) != piece {
            self.angle = 0.0;
        }
        self.cancel();
    }

    /// Forgets the first of two clicks.
    pub fn cancel(&mut self) {
        (self.start, self.held) = (None, None);
    }

    pub(super) fn import(&mut self, path: &Path) -> terrane::Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.model = Some((name.into(), Model::from_file(path)?));
        self.choose(Piece::Model);
        Ok(())
    }
}
