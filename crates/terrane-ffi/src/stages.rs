//! A game's own code in the generator.

use std::ffi::{c_char, c_void};
use std::panic::resume_unwind;
use std::sync::Arc;

use terrane::stage::{Candidate, Places, Stage};

use crate::axes::{Axes, TerraneArea, TerraneVec2, TerraneVec3};
use crate::call::{Failure, Result, TerraneStatus, call};
use crate::handles;
use crate::pointers::{Out, c_text, read_growing_array, slice, text};
use crate::world::TerraneWorld;

/// Stages to open worlds with: put its `id` in `TerraneWorldSettings`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TerraneStages {
    pub id: u64,
}

/// Samples lie at each crossing of a column and a row, row by row. Those may be any distance apart,
/// and may repeat, so a sample's neighbours mean nothing.
#[repr(C)]
pub struct TerranePlaces {
    /// The first coordinate on the map of each column, from west to east.
    pub xs: *const f64,
    /// The second of each row, from north to south.
    pub ys: *const f64,
    pub columns: u32,
    pub rows: u32,
    /// The world's.
    pub seed: u64,
}

#[repr(C)]
pub struct TerraneHeightGrid {
    pub places: TerranePlaces,
    /// For you to change.
    pub heights: *mut f32,
    /// From a river, a lake or the sea, up to 500.
    pub water_distances: *const f32,
}

#[repr(C)]
pub struct TerraneMaterialGrid {
    pub places: TerranePlaces,
    pub heights: *const f32,
    /// For you to change: the first material's weight at each sample, then the second's, and so on.
    /// None may be below 0, and each sample needs some. Afterwards they are scaled to sum to one.
    pub weights: *mut f32,
    pub material_names: *const *const c_char,
    pub material_count: u32,
}

/// A site or a prop that the recipe would place.
#[repr(C)]
pub struct TerraneCandidate {
    /// The name of its kind.
    pub kind: *const c_char,
    pub position: TerraneVec3,
    /// The world's.
    pub seed: u64,
}

/// Code of yours that a `[[stage]]` of a recipe names. Leave null what you do not need.
///
/// Each function gets `user`. It is called from any thread, several at once, and any number of times
/// for one place, and what it gives for a sample must depend on that sample alone. It must not call
/// the library, throw or jump out. What it is given lasts until it returns.
///
/// If one returns NaN or an error, or breaks its bounds, all later work on that world's ground fails
/// with `TERRANE_ERROR_STAGE`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TerraneStage {
    /// Set it to `sizeof` the struct.
    pub size: u32,
    /// Raise it whenever its results change.
    pub version: u32,
    pub name: *const c_char,
    /// The names of its fields, which the recipe's conditions can test.
    pub field_names: *const *const c_char,
    pub field_count: u32,
    /// The least and the most that `heights` adds to any height.
    pub least_move: f32,
    pub most_move: f32,
    pub user: *mut c_void,
    /// These two return 0, or else an error of your own.
    pub heights:
        Option<unsafe extern "C" fn(user: *mut c_void, grid: *const TerraneHeightGrid) -> i32>,
    pub materials:
        Option<unsafe extern "C" fn(user: *mut c_void, grid: *const TerraneMaterialGrid) -> i32>,
    /// The value of a field, by its place in `field_names`.
    pub field: Option<
        unsafe extern "C" fn(user: *mut c_void, field: u32, x: f64, y: f64, seed: u64) -> f32,
    >,
    /// 0 is a veto, 1 changes nothing, and more draws a site there.
    pub site_score:
        Option<unsafe extern "C" fn(user: *mut c_void, site: *const TerraneCandidate) -> f32>,
    /// The chance that a prop stays.
    pub prop_score:
        Option<unsafe extern "C" fn(user: *mut c_void, prop: *const TerraneCandidate) -> f32>,
    /// Called once, from any thread, when the list and all that was made from it are destroyed.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void)>,
}

/// A stage with its names copied.
struct Foreign {
    own: TerraneStage,
    name: String,
    fields: Vec<String>,
}

// SAFETY: the header says that its functions are called with `user` from any thread.
unsafe impl Send for Foreign {}
unsafe impl Sync for Foreign {}

impl Drop for Foreign {
    fn drop(&mut self) {
        if let Some(release) = self.own.release {
            // SAFETY: the caller's contract, as for each call of its functions below.
            unsafe { release(self.own.user) };
        }
    }
}

/// Calls a function of a grid. Its error unwinds as a Rust stage's panic would, but prints nothing.
fn on_grid(places: Places, axes: Axes, call: impl FnOnce(TerranePlaces) -> i32) {
    let ys = Vec::from_iter(places.zs.iter().map(|&z| axes.flip_on_map([0.0, z])[1]));
    let (xs, [columns, rows]) = (places.xs.as_ptr(), [places.xs.len() as u32, ys.len() as u32]);
    match call(TerranePlaces { xs, ys: ys.as_ptr(), columns, rows, seed: places.seed }) {
        0 => {}
        error => resume_unwind(Box::new(format!("it returned the error {error}"))),
    }
}

impl Foreign {
    fn stage(self: &Arc<Self>, axes: Axes) -> Stage {
        let (own, mut stage) = (self.own, Stage::new(&self.name, self.own.version));
        if let Some(change) = own.heights {
            let foreign = Arc::clone(self);
            stage = stage.heights([own.least_move, own.most_move], move |grid| {
                let (heights, water_distances) =
                    (grid.heights.as_mut_ptr(), grid.water_distances.as_ptr());
                on_grid(grid.places, axes, |places| unsafe {
                    change(
                        foreign.own.user,
                        &TerraneHeightGrid { places, heights, water_distances },
                    )
                });
            });
        }
        if let Some(change) = own.materials {
            let foreign = Arc::clone(self);
            stage = stage.materials(move |grid| {
                let names = Vec::from_iter(grid.names.iter().map(|name| c_text(name)));
                let names = Vec::from_iter(names.iter().map(|name| name.as_ptr()));
                on_grid(grid.places, axes, |places| {
                    let grid = TerraneMaterialGrid {
                        places,
                        heights: grid.heights.as_ptr(),
                        weights: grid.weights.as_mut_ptr(),
                        material_names: names.as_ptr(),
                        material_count: names.len() as u32,
                    };
                    unsafe { change(foreign.own.user, &grid) }
                });
            });
        }
        for ((name, number), value) in
            self.fields.iter().zip(0..).zip(own.field.iter().copied().cycle())
        {
            let foreign = Arc::clone(self);
            stage = stage.field(name, move |point, seed| {
                let TerraneVec2 { x, y } = axes.export_point(point);
                unsafe { value(foreign.own.user, number, x, y, seed) }
            });
        }
        let scorer = |score: unsafe extern "C" fn(*mut c_void, *const TerraneCandidate) -> f32| {
            let foreign = Arc::clone(self);
            move |&Candidate { kind, position, seed, .. }: &Candidate| {
                let (kind, position) = (c_text(kind), axes.export(position));
                unsafe {
                    score(
                        foreign.own.user,
                        &TerraneCandidate { kind: kind.as_ptr(), position, seed },
                    )
                }
            }
        };
        let stage = own.site_score.map(scorer).into_iter().fold(stage, Stage::sites);
        own.prop_score.map(scorer).into_iter().fold(stage, Stage::props)
    }
}

/// Those of a list, for a world with these axes. An id of 0 is no list.
pub(crate) fn listed(id: u64, axes: Axes) -> Result<Vec<Stage>> {
    let list =
        (id != 0).then(|| handles::get::<Vec<Arc<Foreign>>>(id, "list of stages")).transpose()?;
    Ok(list.iter().flat_map(|list| list.iter()).map(|foreign| foreign.stage(axes)).collect())
}

/// Copies some stages. The list may be destroyed as soon as a world has opened with it. If this fails,
/// no `release` is called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stages_create(
    list: *const TerraneStage,
    count: u32,
    stages: *mut TerraneStages,
) -> TerraneStatus {
    call(|| {
        let (list, out) = unsafe {
            (read_growing_array(list, count as usize, "list")?, Out::new(stages, "stages")?)
        };
        let names = |own: &TerraneStage| {
            if own.field.is_none() && own.field_count > 0 {
                return Err(Failure::argument("a stage has `field_names`, but no `field`"));
            }
            let fields =
                unsafe { slice(own.field_names, own.field_count as usize, "field_names") }?;
            let fields = fields
                .iter()
                .map(|&name| unsafe { text(name, "a field's name") }.map(String::from));
            Ok((
                unsafe { text(own.name, "a stage's name") }?.into(),
                fields.collect::<Result<_>>()?,
            ))
        };
        let names = list.iter().map(names).collect::<Result<Vec<_>>>()?;
        let all = list
            .iter()
            .zip(names)
            .map(|(&own, (name, fields))| Arc::new(Foreign { own, name, fields }));
        out.set(TerraneStages { id: handles::add(Vec::from_iter(all)) })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_stages_destroy(stages: TerraneStages) -> TerraneStatus {
    call(|| handles::remove::<Vec<Arc<Foreign>>>(stages.id, "list of stages"))
}

/// Tests that the world's stages depend on position alone, over an area that they change. It fails
/// with `TERRANE_ERROR_STAGE`, and names the stage and a place.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_world_check_stages(
    world: TerraneWorld,
    area: TerraneArea,
) -> TerraneStatus {
    call(|| {
        let state = world.get()?;
        Ok(state.world.check_stages(state.axes.import_area(area))?)
    })
}
