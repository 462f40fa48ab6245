//! Rays against the ground, props and structures.

use terrane::Ray;

use crate::axes::TerraneVec3;
use crate::call::{Result, TerraneBool, TerraneStatus, call};
use crate::pointers::Out;
use crate::props::TerranePropId;
use crate::structures::TerraneStructureId;
use crate::world::{TerraneWorld, WorldState};

#[derive(Default)]
#[repr(C)]
pub struct TerraneHit {
    pub is_hit: TerraneBool,
    /// Whether it was `prop` that was hit, not the ground.
    pub is_prop: TerraneBool,
    pub distance: f64,
    pub position: TerraneVec3,
    pub normal: TerraneVec3,
    pub prop: TerranePropId,
}

#[derive(Default)]
#[repr(C)]
pub struct TerraneStructureHit {
    pub hit: TerraneHit,
    /// Whether it was `structure` that was hit. One of the recipe's buildings is a prop too.
    pub is_structure: TerraneBool,
    pub structure: TerraneStructureId,
}

fn cast(
    world: TerraneWorld,
    [origin, direction]: [TerraneVec3; 2],
    length: f64,
    [hits_props, hits_structures]: [TerraneBool; 2],
) -> Result<TerraneStructureHit> {
    let WorldState { world, axes, .. } = &*world.get()?;
    let mut ray = Ray::new(axes.import(origin), axes.import(direction), length);
    (ray.hits_props, ray.hits_structures) = (hits_props != 0, hits_structures != 0);
    let found = world.raycast(&ray)?.map(|hit| TerraneStructureHit {
        hit: TerraneHit {
            is_hit: 1,
            is_prop: hit.prop.is_some().into(),
            distance: hit.distance,
            position: axes.export(hit.position),
            normal: axes.export(hit.normal),
            prop: hit.prop.map(Into::into).unwrap_or_default(),
        },
        is_structure: hit.structure.is_some().into(),
        structure: hit.structure.map(Into::into).unwrap_or_default(),
    });
    Ok(found.unwrap_or_default())
}

/// The first ground or structure on a ray, loaded or not. `length` may be infinite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_raycast(
    world: TerraneWorld,
    origin: TerraneVec3,
    direction: TerraneVec3,
    length: f64,
    hits_props: TerraneBool,
    hit: *mut TerraneHit,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(hit, "hit") }?;
        out.set(cast(world, [origin, direction], length, [hits_props, 1])?.hit)
    })
}

/// The same, but it says which structure it hit, or passes through them. The recipe's buildings stop
/// only a ray that hits both props and structures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_raycast_structures(
    world: TerraneWorld,
    origin: TerraneVec3,
    direction: TerraneVec3,
    length: f64,
    hits_props: TerraneBool,
    hits_structures: TerraneBool,
    hit: *mut TerraneStructureHit,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(hit, "hit") }?;
        out.set(cast(world, [origin, direction], length, [hits_props, hits_structures])?)
    })
}

/// Whether no ground, prop or structure is between two positions. They may lie on the ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_line_of_sight(
    world: TerraneWorld,
    from: TerraneVec3,
    to: TerraneVec3,
    is_clear: *mut TerraneBool,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, axes, .. }) =
            (unsafe { Out::new(is_clear, "is_clear") }?, &*world.get()?);
        out.set(world.line_of_sight(axes.import(from), axes.import(to))?.into())
    })
}
