//! A navmesh that follows the ground, shortest paths on it, and crowds that walk them.
//!
//! Make a [`Navmesh`] of a world, and ask it for a [`Path`]. Its tiles are built where they are
//! needed, and again wherever the world is edited. Points on the map are `[x, z]`, in metres.

pub use terrane_nav::{
    Agent, AgentId, AgentSettings, AgentState, Costs, CostsId, Crossing, Crowd, NavSettings,
    NavStats, Navmesh, Obstacle, ObstacleId, Path, PathId, PathLink, PathQuery, PathStatus,
    StraightWalk, Walker,
};
