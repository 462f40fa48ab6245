//! Plain values: coordinates, materials, settings, shapes, sprites and edits.

pub(crate) mod edit;
pub(crate) mod frame;
pub(crate) mod material;
pub(crate) mod settings;
pub(crate) mod shape;
pub(crate) mod sprite;
