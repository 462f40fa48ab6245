//! Goal-oriented action planning (Orkin, 2006), and foragers built on it.
//!
//! A [`Planner`] holds a game's actions and goals, and finds the cheapest plan from some [`Facts`].
//! A [`Mind`] carries plans out for one agent, and plans again when the facts change. [`Claims`]
//! shares props between agents. [`Foragers`] joins these to a [`Crowd`](crate::nav::Crowd).

mod claims;
mod facts;
mod forager;
mod foragers;
mod mind;
mod planner;

pub use self::claims::{Claim, Claims, Harvest};
pub use self::facts::{Action, Facts, Goal, Values};
pub use self::forager::Forager;
pub use self::foragers::{Food, ForagerSettings, Foragers};
pub use self::mind::Mind;
pub use self::planner::{NoPlan, Plan, Planner};
