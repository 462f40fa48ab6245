//! The navmesh, paths and crowds. `terrane::nav` and `terrane::agents` introduce them. Each module
//! imports only from those before it:
//!
//! - `settings` describes walkers, and `mesh` a tile of polygons.
//! - `build` makes a tile from the world, and `cache` keeps tiles up to date.
//! - `query` finds points and walks straight lines, and `search` finds paths.
//! - `navmesh` is the public handle, which `crowd` and then `agents` use.

#![warn(missing_docs, clippy::disallowed_methods)]

pub mod agents;
mod build;
mod cache;
mod crowd;
mod mesh;
mod navmesh;
mod query;
mod search;
mod settings;

pub use self::build::obstacle::{Obstacle, ObstacleId};
pub use self::crowd::{Agent, AgentId, AgentSettings, AgentState, Crowd};
pub use self::navmesh::{NavStats, Navmesh, StraightWalk};
pub use self::search::path::{Path, PathQuery, PathStatus};
pub use self::search::tracked::PathId;
pub use self::settings::{NavSettings, Walker, within};
