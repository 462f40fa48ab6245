//! Outpost: gather and mine by day, and be behind a moat when the wolves come.
//!
//! A [`Server`](server::Server) owns the world and the rules. Each [`Client`](client::Client) has a copy of the world,
//! which it keeps the same by applying the server's edits.

pub mod body;
pub mod bot;
pub mod client;
pub mod land;
pub mod protocol;
pub mod server;
