//! The stages that only generator 2 has.

pub mod banks;
pub mod biomes;
pub mod channels;
pub mod climate;
pub mod game_stage;
pub mod land;
mod near_rivers;
pub mod pools;
pub mod shores;
mod spread;
pub mod waterside;
