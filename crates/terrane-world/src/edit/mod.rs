//! Edits as values, and what each would do to a world.

mod attach;
mod brush;
mod build;
mod effect;
mod value;

use self::brush::Brush;

pub use self::effect::EditReport;
pub(crate) use self::effect::Target;
pub use self::value::Edit;
pub use terrane_raster::Stamp;
