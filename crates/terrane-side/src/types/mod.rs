//! Plain values: coordinates, materials, settings, shapes, sprites and edits.

mod edit;
mod frame;
mod material;
mod settings;
mod shape;
mod sprite;

pub use self::edit::{Edit, EditReport, FragmentId, Scorch};
pub(crate) use self::edit::{MAX_SCORCH, MAX_SPEED, MAX_STEPS, stale_id};
pub(crate) use self::frame::{Frame, Rotation, add, dot, normalised, subtract};
pub use self::frame::{Placement, Pose, Region};
pub use self::material::{Material, Phase, Pixel};
pub(crate) use self::material::{keyed_by, rubble_of};
pub use self::settings::{Anchoring, Settings};
pub use self::shape::Shape;
pub(crate) use self::shape::{check_length, check_point, check_range};
pub use self::sprite::Sprite;
pub(crate) use self::sprite::check_size;
