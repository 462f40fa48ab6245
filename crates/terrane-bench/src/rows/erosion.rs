//! Simulated erosion at two sizes, on two threads.

use anyhow::Result;
use terrane::Recipe;

use super::{Outcome, Setup};
use crate::timing::{Times, compare_for};

/// Metres along the side of a cell.
const CELL: usize = 12;

/// The same country at both sizes, so that the larger has longer rivers as well as more cells.
fn hills(cells: usize) -> Result<Recipe> {
    let side = cells * CELL;
    Ok(Recipe::from_toml(&format!(
        "size = [{side}, {side}]
        noise = [{{ wavelength = 3000, amplitude = 300, octaves = 6 }}]
        simulation = {{ cell = {CELL} }}"
    ))?)
}

/// Times are for one cell, from the recipe to an open world.
pub fn scale(setup: &Setup) -> Result<Outcome> {
    let (large, small) = (hills(2048)?, hills(512)?);
    setup.world(small.clone(), 2)?;
    let whole =
        compare_for(3, |_| setup.world(large.clone(), 2), |_| setup.world(small.clone(), 2));
    Ok(Outcome {
        times: Times { ours: whole.ours / (2048.0 * 2048.0), peer: whole.peer / (512.0 * 512.0) },
        details: vec![("seconds_2048", whole.ours), ("seconds_512", whole.peer)],
    })
}
