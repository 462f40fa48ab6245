//! A navmesh that follows the ground, shortest paths on it, and crowds that walk them.
//!
//! Make a [`Navmesh`] of a world, and ask it for a [`Path`]. Its tiles are built where they are
//! needed, and again wherever the world is edited. Points on the map are `[x, z]`, in metres.

mod build;
mod crowd;
mod drape;
mod geometry;
mod kept;
mod layout;
mod navmesh;
mod nearest;
mod obstacle;
mod path;
mod path_index;
mod queries;
mod reach;
mod search;
mod settings;
mod supply;
mod tile;
mod tiles;
mod view;
mod walk;
mod wishes;

pub use self::crowd::{Agent, AgentId, AgentSettings, AgentState, Crowd};
pub use self::kept::PathId;
pub use self::navmesh::{NavStats, Navmesh};
pub use self::obstacle::{Obstacle, ObstacleId};
pub use self::path::{Path, PathQuery, PathStatus};
pub use self::queries::StraightWalk;
pub(crate) use self::reach::Surroundings;
pub(crate) use self::settings::within;
pub use self::settings::{NavSettings, Walker};
pub(crate) use self::tiles::{Deadline, Halt};
