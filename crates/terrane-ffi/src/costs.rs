//! What a kind of walker pays for a metre of ground.

use std::ffi::c_char;

use terrane::nav::Costs;

use crate::call::{Failure, TerraneStatus, call};
use crate::navigation::TerraneNavmesh;
use crate::pointers::{Out, slice, text};

/// Where the material `name` is the strongest.
pub const TERRANE_COST_MATERIAL: u32 = 0;
/// Where the biome `name` is the strongest.
pub const TERRANE_COST_BIOME: u32 = 1;
/// In any zone of this `name`.
pub const TERRANE_COST_ZONE: u32 = 2;
/// On ground that is steeper than `degrees`, up or down. Of several, only the steepest applies.
pub const TERRANE_COST_SLOPE: u32 = 3;
/// On roads, pads and sites' paving, in place of the factors of the material and the biome.
pub const TERRANE_COST_ROAD: u32 = 4;
/// In water of any depth.
pub const TERRANE_COST_WATER: u32 = 5;

/// A metre of ground costs the product of the factors that apply, so 1 where none does.
#[repr(C)]
pub struct TerraneCost {
    /// One of `TERRANE_COST`, which says whether `name` or `degrees` is read.
    pub kind: u32,
    /// From 0.01 to 1000, or infinite where the walker never goes.
    pub factor: f64,
    pub name: *const c_char,
    pub degrees: f64,
}

/// Checks up to 256 factors, and gives the id that goes in a walker's `costs`. A navmesh takes 64 different
/// sets. Equal ones have the same id, on every navmesh that they were added to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_nav_add_costs(
    navmesh: TerraneNavmesh,
    costs: *const TerraneCost,
    count: u32,
    id: *mut u64,
) -> TerraneStatus {
    call(|| {
        let (given, out) = unsafe { (slice(costs, count as usize, "costs")?, Out::new(id, "id")?) };
        let costs = given.iter().try_fold(Costs::new(), |costs, own| {
            let name = || unsafe { text(own.name, "name") };
            match own.kind {
                TERRANE_COST_MATERIAL => Ok(costs.material(name()?, own.factor)),
                TERRANE_COST_BIOME => Ok(costs.biome(name()?, own.factor)),
                TERRANE_COST_ZONE => Ok(costs.zone(name()?, own.factor)),
                TERRANE_COST_SLOPE => Ok(costs.slope(own.degrees, own.factor)),
                TERRANE_COST_ROAD => Ok(costs.road(own.factor)),
                TERRANE_COST_WATER => Ok(costs.water(own.factor)),
                other => Err(Failure::unknown(other, "TERRANE_COST")),
            }
        })?;
        navmesh.with(|own| out.set(own.nav.add_costs(&costs)?.to_bits()))
    })
}
