//! Sparse changes on top of the field. Edits are folded into tiles when they are applied, so
//! reading never replays history.

mod brush;
mod history;
mod journal;
mod layer;
mod pager;
mod plots;
mod pyramid;
mod reader;
mod region;
mod salvage;
mod stamp;
#[cfg(feature = "formats")]
mod stamp_file;
mod step;
mod tile;
mod value;
mod window;

pub(crate) use brush::Brush;
pub(crate) use history::History;
pub use journal::{Changed, News};
#[cfg(feature = "formats")]
pub(crate) use layer::Backlog;
pub(crate) use layer::{Delta, Layer, Snapshot};
pub(crate) use pager::SpillFactory;
pub(crate) use reader::Reader;
pub(crate) use region::Region;
#[cfg(feature = "formats")]
pub(crate) use salvage::is_loss;
pub use stamp::Stamp;
pub(crate) use tile::{EditKey, Mark, Summary, Tile};
pub use value::Edit;
pub(crate) use window::Window;
