//! Maps of the ground from above.

use bytemuck::{Pod, Zeroable};
use terrane::map::{Map, MapColours, MapSettings};

use crate::axes::TerraneArea;
use crate::call::{Failure, TerraneBool, TerraneStatus, call};
use crate::pointers::{Out, Settings, slice_mut};
use crate::world::TerraneWorld;

/// The ground's own materials, pictures and paint.
pub const TERRANE_MAP_COLOURS_NATURAL: u32 = 0;
/// One hue for each biome.
pub const TERRANE_MAP_COLOURS_BIOMES: u32 = 1;

/// What a map shows. By default every switch is on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneMapSettings {
    pub size: u32,
    /// One of `TERRANE_MAP_COLOURS`.
    pub colours: u32,
    pub relief: TerraneBool,
    pub water: TerraneBool,
    pub props: TerraneBool,
    /// Whether to read the ground around the area too, so that neighbouring maps join.
    pub seamless: TerraneBool,
}

impl Default for TerraneMapSettings {
    fn default() -> Self {
        Self { relief: 1, water: 1, props: 1, seamless: 1, ..Zeroable::zeroed() }
    }
}

impl Settings for TerraneMapSettings {}

/// `size` is `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_map_settings_init(
    settings: *mut TerraneMapSettings,
    size: u32,
) -> TerraneStatus {
    call(|| unsafe { Settings::init(settings, size) })
}

/// Draws `area` from above, with `pixels` (1 to 4096) along its longer side. It takes longer than a
/// frame, so call it from another thread.
///
/// `rgba` gets `4 * width * height` bytes of sRGB and alpha, row by row from the north-west corner
/// in any axes. It is clear outside a bounded world. `capacity` is in bytes: with 0, only `width`
/// and `height` are set, and any other that is too small is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_draw_map(
    world: TerraneWorld,
    area: TerraneArea,
    pixels: u32,
    settings: *const TerraneMapSettings,
    rgba: *mut u8,
    capacity: u32,
    width: *mut u32,
    height: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (width, height) = unsafe { (Out::new(width, "width")?, Out::new(height, "height")?) };
        let (given, state) = (unsafe { TerraneMapSettings::load(settings) }?, world.get()?);
        let rgba = unsafe { slice_mut(rgba, capacity as usize, "rgba") }?;
        let mut settings = MapSettings::new(state.axes.import_area(area), pixels);
        settings.colours = match given.colours {
            TERRANE_MAP_COLOURS_NATURAL => MapColours::Natural,
            TERRANE_MAP_COLOURS_BIOMES => MapColours::Biomes,
            other => return Err(Failure::unknown(other, "TERRANE_MAP_COLOURS")),
        };
        [settings.relief, settings.water, settings.props, settings.seamless] =
            [given.relief, given.water, given.props, given.seamless].map(|flag| flag != 0);
        let size = settings.size()?;
        let needed = 4 * size[0] * size[1];
        if capacity >= needed {
            for (out, byte) in rgba.iter_mut().zip(Map::draw(&state.world, settings)?.rgba) {
                out.write(byte);
            }
        } else if capacity > 0 {
            let problem = format!("the map needs {needed} bytes, and `capacity` is {capacity}");
            return Err(Failure::argument(problem));
        }
        width.set(size[0]).and(height.set(size[1]))
    })
}
