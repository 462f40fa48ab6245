//! The navmesh, paths and crowds. `terrane::nav` and `terrane::agents` introduce them.

#![warn(missing_docs, clippy::disallowed_methods)]

pub mod agents;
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
pub use self::settings::within;
pub use self::settings::{NavSettings, Walker};
pub(crate) use self::tiles::Halt;
