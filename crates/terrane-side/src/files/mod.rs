//! Opening, saving and glTF.

mod glb;
mod open;
mod save;

pub use open::OpenSettings;
