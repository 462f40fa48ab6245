//! The navmesh, paths and crowds. `terrane::nav` and `terrane::agents` introduce them. Each module
//! imports only from those before it:
//!
//! - `costs` and `settings` describe walkers, `floors` where they can stand, and `mesh` a tile of polygons.
//! - `build` makes a tile from the world, and `cache` keeps tiles up to date.
//! - `query` finds points and walks straight lines, and `search` finds paths.
//! - `navmesh` is the public handle, which `crowd` and then `agents` use. `saving` wraps their state.

#![warn(missing_docs, clippy::disallowed_methods)]

pub mod agents;
mod build;
mod cache;
mod costs;
mod crowd;
mod floors;
mod mesh;
mod navmesh;
mod query;
mod saving;
mod search;
mod settings;

pub use self::build::obstacle::{Obstacle, ObstacleId};
pub use self::costs::{Costs, CostsId};
pub use self::crowd::{Agent, AgentId, AgentSettings, AgentState, Crossing, Crowd};
pub use self::navmesh::{NavStats, Navmesh, StraightWalk};
pub use self::search::path::{Path, PathLink, PathQuery, PathStatus};
pub use self::search::tracked::PathId;
pub use self::settings::{NavSettings, Walker, within};
