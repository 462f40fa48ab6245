//! The planner, minds, claims on props, and foragers.

mod claims;
mod facts;
mod forager;
mod foragers;
mod mind;
mod planner;
mod saved;

pub use self::claims::{Claim, Claims, Harvest};
pub use self::facts::{Action, Facts, Goal, Values};
pub use self::forager::Forager;
pub use self::foragers::{Food, ForagerSettings, Foragers};
pub use self::mind::Mind;
pub use self::planner::{NoPlan, Plan, Planner};
