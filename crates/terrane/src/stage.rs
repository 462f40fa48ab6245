//! A game's own code in the generator: stages that change the ground, fields that the recipe tests,
//! and scores for sites and props. `docs/reference/stages.md` is the guide.

pub use terrane_gen::game::{Candidate, HeightGrid, MaterialGrid, Places, Stage};
