//! Edits as values, and what each would do to a world.

mod attach;
mod brush;
mod build;
mod check;
mod earthworks;
mod effect;
mod level;
mod outline;
mod paint_material;
mod props;
mod sculpt;
mod shape;
mod value;
mod water;

use self::brush::Brush;

pub(crate) use self::check::unit_rotation;
pub use self::effect::EditReport;
pub(crate) use self::effect::Target;
pub(crate) use self::sculpt::material_of;
pub use self::value::{Edit, Level};
pub use terrane_raster::Stamp;
