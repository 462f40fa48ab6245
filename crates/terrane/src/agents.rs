//! Goal-oriented action planning (Orkin, 2006), and foragers built on it.
//!
//! A [`Planner`] holds a game's actions and goals, and finds the cheapest plan from some [`Facts`].
//! A [`Mind`] carries plans out for one agent, and plans again when the facts change. [`Claims`]
//! shares props between agents. [`Foragers`] joins these to a [`Crowd`](crate::nav::Crowd).

pub use terrane_nav::agents::{
    Action, Claim, Claims, Facts, Food, Forager, ForagerSettings, Foragers, Goal, Harvest, Mind,
    NoPlan, Plan, Planner, Values,
};
