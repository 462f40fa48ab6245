//! Side-view terrain: opening, asking and saving.

mod edits;
mod output;

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use terrane::recipe::Colour;
use terrane::side::{Anchoring, Cursor, OpenSettings, Sprite, Terrain};

use self::output::Buffers;
use crate::axes::TerraneVec2;
use crate::call::{Failure, Result, TerraneBool, TerraneStatus, call};
use crate::handles::{self, Exclusive};
use crate::pointers::{List, Out, Settings, optional_text, slice, text};

/// The terrain's own, or else `TERRANE_ANCHORING_LARGEST`.
pub const TERRANE_ANCHORING_DEFAULT: u32 = 0;
/// After a cut, the largest side stays.
pub const TERRANE_ANCHORING_LARGEST: u32 = 1;
/// Pieces that reach the last row stay.
pub const TERRANE_ANCHORING_BOTTOM: u32 = 2;
/// Pieces that reach any border stay.
pub const TERRANE_ANCHORING_BORDERS: u32 = 3;
/// Nothing falls.
pub const TERRANE_ANCHORING_EVERYTHING: u32 = 4;

/// Ground that is seen from the side. Edits and regions count in pixels, with x right and y down.
/// Meshes, outlines, rays and poses are in world units, with y up.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TerraneSide {
    pub id: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneSideSettings {
    pub size: u32,
    /// Whether triangles are clockwise, as Unity wants them.
    pub is_clockwise: TerraneBool,
    /// One of `TERRANE_ANCHORING`.
    pub anchoring: u32,
    /// Whether `seed` replaces a recipe's.
    pub has_seed: TerraneBool,
    pub seed: u64,
    /// 0 keeps the terrain's own, which is 100 at first.
    pub pixels_per_unit: f64,
    /// The world's origin, from 0, 0 at the bottom left to 1, 1. NaN keeps the terrain's own: the middle.
    pub pivot: TerraneVec2,
    /// How far outlines and convex parts may stray from the pixels; 1 turns staircases into slopes.
    pub tolerance: f64,
    /// Whether a sprite's pixels of the colour `key`, as 0xRRGGBB, are empty.
    pub has_key: TerraneBool,
    pub key: u32,
}

impl Default for TerraneSideSettings {
    fn default() -> Self {
        Self { pivot: [f64::NAN; 2].into(), tolerance: 1.0, ..Zeroable::zeroed() }
    }
}

impl Settings for TerraneSideSettings {}

#[repr(C)]
pub struct TerraneSideInfo {
    /// In pixels.
    pub width: u32,
    pub height: u32,
    pub pixels_per_unit: f64,
    /// The middle of the top left pixel, in world units.
    pub first_pixel: TerraneVec2,
    pub fragment_count: u32,
    /// Whether no sand or water moves.
    pub is_at_rest: TerraneBool,
}

#[derive(Default)]
#[repr(C)]
pub struct TerraneSideHit {
    pub is_hit: TerraneBool,
    pub material: u32,
    pub distance: f64,
    pub point: TerraneVec2,
    pub normal: TerraneVec2,
}

pub(crate) struct Side {
    terrain: Terrain,
    cursor: Cursor,
    is_clockwise: bool,
    tolerance: f64,
    buffers: Buffers,
}

impl TerraneSide {
    fn with<T>(self, work: impl FnOnce(&mut Side) -> Result<T>) -> Result<T> {
        handles::with(self.id, "side-view terrain", work)
    }
}

fn open(
    given: TerraneSideSettings,
    make: impl FnOnce(&OpenSettings) -> terrane::Result<Terrain>,
) -> Result<TerraneSide> {
    let mut own = OpenSettings::default();
    own.anchoring = match given.anchoring {
        TERRANE_ANCHORING_DEFAULT => None,
        TERRANE_ANCHORING_LARGEST => Some(Anchoring::Largest),
        TERRANE_ANCHORING_BOTTOM => Some(Anchoring::Bottom),
        TERRANE_ANCHORING_BORDERS => Some(Anchoring::Borders),
        TERRANE_ANCHORING_EVERYTHING => Some(Anchoring::Everything),
        other => return Err(Failure::unknown(other, "TERRANE_ANCHORING")),
    };
    own.seed = (given.has_seed != 0).then_some(given.seed);
    own.pixels_per_unit = (given.pixels_per_unit != 0.0).then_some(given.pixels_per_unit);
    let [_, key @ ..] = given.key.to_be_bytes();
    own.key = (given.has_key != 0).then_some(Colour(key));
    own.pivot = (!given.pivot.x.is_nan()).then_some(given.pivot.into());
    if !(0.0..=64.0).contains(&given.tolerance) {
        return Err(Failure::argument(format!(
            "the tolerance is {}; use 0 to 64 pixels",
            given.tolerance
        )));
    }
    let side = Side {
        terrain: make(&own)?,
        cursor: Cursor::default(),
        is_clockwise: given.is_clockwise != 0,
        tolerance: given.tolerance,
        buffers: Buffers::default(),
    };
    Ok(TerraneSide { id: handles::add(Exclusive::new(side)) })
}

/// `size` is `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_settings_init(
    settings: *mut TerraneSideSettings,
    size: u32,
) -> TerraneStatus {
    call(|| unsafe { Settings::init(settings, size) })
}

/// Opens a side-view preset by its name, or a recipe, a sprite or a save by its path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_open(
    name: *const c_char,
    settings: *const TerraneSideSettings,
    side: *mut TerraneSide,
) -> TerraneStatus {
    call(|| {
        let (name, settings, out) =
            unsafe { (text(name, "name")?, Settings::load(settings)?, Out::new(side, "side")?) };
        out.set(open(settings, |own| Terrain::open_with(name, own))?)
    })
}

/// Makes ground of the pixels that are not clear. `rgba` has four bytes a pixel, with the top row first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_from_pixels(
    rgba: *const u8,
    width: u32,
    height: u32,
    settings: *const TerraneSideSettings,
    side: *mut TerraneSide,
) -> TerraneStatus {
    call(|| {
        let (settings, out) = unsafe { (Settings::load(settings)?, Out::new(side, "side")?) };
        // This refuses a size that is past the limit, before any pixel is read.
        Terrain::empty([width, height], Default::default())?;
        let pixels =
            unsafe { slice(rgba.cast::<[u8; 4]>(), width as usize * height as usize, "rgba") }?;
        out.set(open(settings, |own| {
            let mut settings = terrane::side::Settings::default();
            settings.anchoring = own.anchoring.unwrap_or(settings.anchoring);
            settings.pixels_per_unit = own.pixels_per_unit.unwrap_or(settings.pixels_per_unit);
            settings.pivot = own.pivot.unwrap_or(settings.pivot);
            let mut sprite = Sprite::new([width, height], pixels.to_vec())?;
            if let Some(key) = own.key {
                sprite = sprite.without_colour(key);
            }
            Terrain::from_sprite(&sprite, settings)
        })?)
    })
}

/// It does not save.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_side_destroy(side: TerraneSide) -> TerraneStatus {
    call(|| handles::remove::<Exclusive<Side>>(side.id, "side-view terrain"))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_info(
    side: TerraneSide,
    info: *mut TerraneSideInfo,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(info, "info") }?;
        side.with(|Side { terrain, .. }| {
            out.set(TerraneSideInfo {
                width: terrain.size()[0],
                height: terrain.size()[1],
                pixels_per_unit: terrain.settings().pixels_per_unit,
                first_pixel: terrain.to_world([0.0; 2]).into(),
                fragment_count: terrain.fragments().len() as u32,
                is_at_rest: terrain.is_at_rest().into(),
            })
        })
    })
}

/// From world units to pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_to_pixels(
    side: TerraneSide,
    point: TerraneVec2,
    pixels: *mut TerraneVec2,
) -> TerraneStatus {
    call(|| {
        unsafe { Out::new(pixels, "pixels") }?
            .set(side.with(|side| Ok(side.terrain.to_pixels(point.into()).into()))?)
    })
}

/// Terrains with the same hash have the same pixels and fragments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_hash(side: TerraneSide, hash: *mut u64) -> TerraneStatus {
    call(|| unsafe { Out::new(hash, "hash") }?.set(side.with(|side| Ok(side.terrain.hash()))?))
}

/// Moves a circle, or with a radius of 0 a point, until it meets the map's solid pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_sweep_circle(
    side: TerraneSide,
    start: TerraneVec2,
    radius: f64,
    direction: TerraneVec2,
    length: f64,
    hit: *mut TerraneSideHit,
) -> TerraneStatus {
    call(|| {
        let (out, start, direction) =
            (unsafe { Out::new(hit, "hit") }?, start.into(), direction.into());
        let found = side.with(|Side { terrain, .. }| {
            Ok(if radius == 0.0 {
                terrain.raycast(start, direction, length)
            } else {
                terrain.sweep_circle(start, radius, direction, length)
            }?)
        })?;
        let found = found.map(|hit| TerraneSideHit {
            is_hit: 1,
            material: hit.material.into(),
            distance: hit.distance,
            point: hit.point.into(),
            normal: hit.normal.into(),
        });
        out.set(found.unwrap_or_default())
    })
}

/// Saves to `path`, or with null only what has changed to the save that the terrain has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_save(
    side: TerraneSide,
    path: *const c_char,
) -> TerraneStatus {
    call(|| {
        let path = unsafe { optional_text(path, "path") }?;
        side.with(|Side { terrain, .. }| {
            Ok(path.map_or_else(|| terrain.save(), |path| terrain.save_as(path))?)
        })
    })
}

/// Keeps bytes of the game's own with the terrain, in the same transaction. A count of 0 removes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_set_data(
    side: TerraneSide,
    key: *const c_char,
    bytes: *const u8,
    count: u32,
) -> TerraneStatus {
    call(|| {
        let (key, bytes) = unsafe { (text(key, "key")?, slice(bytes, count as usize, "bytes")?) };
        side.with(|side| Ok(side.terrain.set_data(key, (count > 0).then_some(bytes))?))
    })
}

/// A key that has none gives a count of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_data(
    side: TerraneSide,
    key: *const c_char,
    buffer: *mut u8,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (key, out) = unsafe { (text(key, "key")?, List::new(buffer, capacity, count)?) };
        out.fill(side.with(|side| Ok(side.terrain.data(key).unwrap_or_default()))?)
    })
}

/// All of it as compact bytes, for a player who joins late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_snapshot(
    side: TerraneSide,
    buffer: *mut u8,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        unsafe { List::new(buffer, capacity, count) }?
            .fill(side.with(|side| Ok(side.terrain.snapshot()))?)
    })
}

/// Makes it as it was in a snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_side_restore(
    side: TerraneSide,
    bytes: *const u8,
    count: u32,
) -> TerraneStatus {
    call(|| {
        let bytes = unsafe { slice(bytes, count as usize, "bytes") }?;
        side.with(|side| Ok(side.terrain.restore(bytes)?))
    })
}
