//! Levelling the ground, and painting its material.

use bytemuck::{Pod, Zeroable};
use terrane::{Edit, Level};

use crate::axes::TerraneVec2;
use crate::call::{TerraneBool, TerraneStatus, call};
use crate::digging::material_name;
use crate::edits::{TerraneEditReport, apply_to};
use crate::pointers::{Out, Settings, slice};
use crate::world::TerraneWorld;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneLevelSettings {
    pub size: u32,
    /// Whether the points are a polygon, rather than a line.
    pub is_polygon: TerraneBool,
    pub keep_props: TerraneBool,
    /// Paints it with one of `TERRANE_LIST_MATERIALS` too; -1, the default, does not.
    pub material: i32,
    /// At the first point. With NaN, the default, that of the ground there.
    pub height: f64,
    /// Makes a ramp, which has this height at a line's last point, or at the corner of a polygon that is
    /// farthest from its first. With NaN, the default, it is level.
    pub end_height: f64,
    /// The width of a bank that blends into the ground outside. With 0 the edge is crisp.
    pub edge: f64,
}

impl Default for TerraneLevelSettings {
    fn default() -> Self {
        Self { material: -1, height: f64::NAN, end_height: f64::NAN, ..Zeroable::zeroed() }
    }
}

impl Settings for TerraneLevelSettings {}

/// `size` is `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_level_settings_init(
    settings: *mut TerraneLevelSettings,
    size: u32,
) -> TerraneStatus {
    call(|| unsafe { Settings::init(settings, size) })
}

/// Levels or ramps a strip of `width` along a line, or a polygon grown by half of that, and clears its
/// props. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_level(
    world: TerraneWorld,
    points: *const TerraneVec2,
    count: u32,
    width: f64,
    settings: *const TerraneLevelSettings,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    apply_to(world, unsafe { Out::optional(report) }, |state| {
        let (points, given): (_, TerraneLevelSettings) =
            unsafe { (slice(points, count as usize, "points")?, Settings::load(settings)?) };
        let [height, end_height] =
            [given.height, given.end_height].map(|own| (!own.is_nan()).then_some(own));
        Ok(Edit::Level(Level {
            points: points.iter().map(|&own| state.axes.import_stored_point(own)).collect(),
            width,
            height,
            end_height,
            polygon: given.is_polygon != 0,
            edge: given.edge,
            keep_props: given.keep_props != 0,
            material: material_name(state.world.materials(), given.material)?,
        }))
    })
}

/// Covers a circle with one of `TERRANE_LIST_MATERIALS`, or with -1 brings back the recipe's. Queries and the
/// costs of paths follow. `strength` is from 0 to 1, and `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_paint_material(
    world: TerraneWorld,
    at: TerraneVec2,
    radius: f64,
    material: i32,
    strength: f64,
    report: *mut TerraneEditReport,
) -> TerraneStatus {
    apply_to(world, unsafe { Out::optional(report) }, |state| {
        let material = material_name(state.world.materials(), material)?;
        Ok(Edit::PaintMaterial {
            at: state.axes.import_stored_point(at),
            radius,
            material,
            strength,
        })
    })
}
