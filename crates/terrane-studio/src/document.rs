//! The world that is open, and what Studio knows about it.

use std::path::PathBuf;
use std::time::SystemTime;

use bevy::prelude::*;

use crate::recovery::Slot;

/// It is absent on the start screen.
#[derive(Resource)]
pub struct Document {
    pub name: String,
    pub kind: Kind,
    pub save: Option<SaveFile>,
    /// Where its unsaved work is kept, once it has any.
    pub slot: Option<Slot>,
    /// Rises with whatever the user changes.
    pub revision: u64,
    /// The revisions that `save` and `slot` hold.
    pub saved: u64,
    pub backed_up: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Land,
    Side,
}

/// The `.terrane` file that the user chose.
#[derive(Clone)]
pub struct SaveFile {
    pub path: PathBuf,
    /// When Studio last knew it to be written.
    modified: Option<SystemTime>,
}

impl SaveFile {
    /// Notes when the file was last written.
    pub fn new(path: PathBuf) -> Self {
        let path = std::path::absolute(&path).unwrap_or(path);
        Self { modified: path.metadata().and_then(|facts| facts.modified()).ok(), path }
    }

    /// Whether another program has written to it since.
    pub fn is_modified_elsewhere(&self) -> bool {
        let now = Self::new(self.path.clone()).modified;
        now.is_some() && now != self.modified
    }
}

impl Document {
    pub fn has_unsaved_work(&self) -> bool {
        self.revision != self.saved
    }
}

/// An entity that is despawned when the document is closed.
#[derive(Component, Default)]
pub struct DocumentScoped;

/// The camera that shows the world, between the panels.
#[derive(Component)]
#[require(DocumentScoped)]
pub struct WorldCamera;

/// A condition for systems that work on one kind of world.
pub fn is_open(kind: Kind) -> impl Fn(Option<Res<Document>>) -> bool + Clone {
    move |document| document.is_some_and(|document| document.kind == kind)
}
