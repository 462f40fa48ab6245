//! Opening a world, and asking about its ground.

use std::ffi::c_char;
use std::sync::{Arc, Mutex};

use bytemuck::{Pod, Zeroable};
use terrane::{OpenSettings, ReadAs, Recipe, Runtime, Saving, Simd, World};

use crate::axes::{Axes, TerraneArea, TerraneVec2, TerraneVec3};
use crate::call::{Failure, Result, TerraneBool, TerraneStatus, call};
use crate::handles;
use crate::pointers::{List, Out, Settings, slice, text};

/// Grey pictures are heightmaps, and coloured ones pictures.
pub const TERRANE_READ_AS_AUTO: u32 = 0;
pub const TERRANE_READ_AS_HEIGHTMAP: u32 = 1;
pub const TERRANE_READ_AS_PICTURE: u32 = 2;
pub const TERRANE_READ_AS_TERRAIN_RGB: u32 = 3;
pub const TERRANE_READ_AS_TERRARIUM: u32 = 4;
pub const TERRANE_READ_AS_WALKABLE: u32 = 5;

/// Lists whose members have names and are numbered from 0.
pub const TERRANE_LIST_BIOMES: u32 = 0;
pub const TERRANE_LIST_MATERIALS: u32 = 1;
pub const TERRANE_LIST_PROP_KINDS: u32 = 2;
pub const TERRANE_LIST_SITE_KINDS: u32 = 3;
/// What can be dug and filled: `TERRANE_LIST_MATERIALS` with the same numbers, and then any others.
pub const TERRANE_LIST_UNDERGROUND_MATERIALS: u32 = 4;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TerraneWorld {
    pub id: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneWorldSettings {
    pub size: u32,
    /// One of `TERRANE_AXES`.
    pub axes: u32,
    /// Background threads. With -1, the default, all worlds share one fewer than there are cores.
    pub workers: i32,
    /// Whether `seed` replaces the recipe's.
    pub has_seed: TerraneBool,
    pub seed: u64,
    /// Metres between samples; 0 keeps the world's own.
    pub spacing: f64,
    /// For a heightmap without units, the heights of 0 and of full scale; equal values leave it to us.
    pub lowest: f64,
    pub highest: f64,
    /// For a picture, one of `TERRANE_READ_AS`.
    pub read_as: u32,
    /// Whether to remove the terraces of an 8-bit heightmap.
    pub smooth: TerraneBool,
    /// Caps on memory, in bytes: for edited ground, for undo, and for the finest ground in use.
    pub edit_bytes: u64,
    pub undo_bytes: u64,
    pub ground_bytes: u64,
    /// And for the rivers, valleys, sites and roads that generator 2 has worked out. It takes at least 16 MiB.
    pub plan_bytes: u64,
    /// The `id` of a `TerraneStages`, for the stages that the recipe names; 0 is none.
    pub stages: u64,
    /// The cap on memory, in bytes, for attached data. The rest is paged out, as edits are.
    pub data_bytes: u64,
    /// And for volumes: half for what was dug and filled, which pages too, and half for their triangles.
    pub volume_bytes: u64,
}

impl Default for TerraneWorldSettings {
    fn default() -> Self {
        let caps = terrane::MemoryCaps::default();
        let [edit_bytes, undo_bytes, ground_bytes, plan_bytes, data_bytes] =
            [caps.edits, caps.undo, caps.ground, caps.plans, caps.data].map(|cap| cap as u64);
        Self {
            workers: -1,
            edit_bytes,
            undo_bytes,
            ground_bytes,
            plan_bytes,
            data_bytes,
            volume_bytes: caps.volumes as u64,
            ..Zeroable::zeroed()
        }
    }
}

impl Settings for TerraneWorldSettings {}

#[repr(C)]
pub struct TerraneWorldInfo {
    /// Metres between the finest samples.
    pub spacing: f64,
    /// Where there is ground, unless it is endless.
    pub bounds: TerraneArea,
    pub is_endless: TerraneBool,
    pub has_water: TerraneBool,
    /// Of deep water, as 0xRRGGBB.
    pub water_colour: u32,
    pub biome_count: u32,
    pub material_count: u32,
    pub prop_kind_count: u32,
}

#[derive(Default)]
#[repr(C)]
pub struct TerraneGround {
    /// False outside a bounded world, and in a hole. Then the rest is 0.
    pub is_found: TerraneBool,
    /// The strongest there. `material` is -1 in a world that has none.
    pub biome: u32,
    pub material: i32,
    pub slope_degrees: f32,
    pub height: f64,
    pub water_depth: f64,
    pub normal: TerraneVec3,
}

pub(crate) struct WorldState {
    pub world: World,
    pub axes: Axes,
    pub saving: Mutex<Option<Saving>>,
    /// Whose edits those through this handle are.
    pub player: Option<u32>,
}

impl TerraneWorld {
    pub(crate) fn get(self) -> Result<Arc<WorldState>> {
        handles::get(self.id, "world")
    }
}

pub(crate) fn bytes(count: u64) -> usize {
    count.try_into().unwrap_or(usize::MAX)
}

pub(crate) fn pack_rgb([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

fn open(
    given: TerraneWorldSettings,
    make: impl FnOnce(&mut OpenSettings) -> terrane::Result<World>,
) -> Result<TerraneWorld> {
    let (axes, mut settings) = (Axes::new(given.axes)?, OpenSettings::default());
    settings.read_as = match given.read_as {
        TERRANE_READ_AS_AUTO => None,
        TERRANE_READ_AS_HEIGHTMAP => Some(ReadAs::Heightmap),
        TERRANE_READ_AS_PICTURE => Some(ReadAs::Picture),
        TERRANE_READ_AS_TERRAIN_RGB => Some(ReadAs::TerrainRgb),
        TERRANE_READ_AS_TERRARIUM => Some(ReadAs::Terrarium),
        TERRANE_READ_AS_WALKABLE => Some(ReadAs::Walkable),
        other => return Err(Failure::unknown(other, "TERRANE_READ_AS")),
    };
    settings.seed = (given.has_seed != 0).then_some(given.seed);
    settings.spacing = (given.spacing != 0.0).then_some(given.spacing);
    settings.height_range =
        (given.lowest != given.highest).then_some([given.lowest, given.highest]);
    settings.stages = crate::stages::listed(given.stages, axes)?;
    settings.smooth = given.smooth != 0;
    settings.runtime = usize::try_from(given.workers)
        .ok()
        .map(|workers| Runtime::new(workers, Simd::Auto))
        .transpose()?;
    let caps = &mut settings.memory;
    [caps.edits, caps.undo, caps.ground, caps.plans] =
        [given.edit_bytes, given.undo_bytes, given.ground_bytes, given.plan_bytes].map(bytes);
    [caps.data, caps.volumes] = [given.data_bytes, given.volume_bytes].map(bytes);
    Ok(TerraneWorld {
        id: handles::add(WorldState {
            world: make(&mut settings)?,
            axes,
            saving: Mutex::default(),
            player: None,
        }),
    })
}

/// `size` is `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_settings_init(
    settings: *mut TerraneWorldSettings,
    size: u32,
) -> TerraneStatus {
    call(|| unsafe { Settings::init(settings, size) })
}

/// Opens a preset by its name, or a recipe, elevation data, a picture or a save by its path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_open(
    name: *const c_char,
    settings: *const TerraneWorldSettings,
    world: *mut TerraneWorld,
) -> TerraneStatus {
    call(|| {
        let (name, settings, out) =
            unsafe { (text(name, "name")?, Settings::load(settings)?, Out::new(world, "world")?) };
        out.set(open(settings, |settings| World::open_with(name, settings))?)
    })
}

/// Opens elevation data with the detail, water, materials and props of a preset of generator 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_open_like(
    path: *const c_char,
    preset: *const c_char,
    settings: *const TerraneWorldSettings,
    world: *mut TerraneWorld,
) -> TerraneStatus {
    call(|| {
        let (path, preset) = unsafe { (text(path, "path")?, text(preset, "preset")?) };
        let (settings, out) = unsafe { (Settings::load(settings)?, Out::new(world, "world")?) };
        out.set(open(settings, |settings| {
            settings.like = Some(preset.into());
            World::open_with(path, settings)
        })?)
    })
}

/// Makes a world from the text of a recipe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_from_recipe(
    toml: *const c_char,
    settings: *const TerraneWorldSettings,
    world: *mut TerraneWorld,
) -> TerraneStatus {
    call(|| {
        let (toml, settings, out) =
            unsafe { (text(toml, "toml")?, Settings::load(settings)?, Out::new(world, "world")?) };
        out.set(open(settings, |settings| {
            World::from_recipe_with(Recipe::from_toml(toml)?, settings)
        })?)
    })
}

/// Another handle to the same world, for one player. Every edit through it also joins that player's own
/// history, and `terrane_world_undo` and `terrane_world_redo` on it step through that history alone. A
/// region is no player's edit, and a save is polled on the handle that started it. Destroy the handle like
/// any world; the history stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_as_player(
    world: TerraneWorld,
    player: u32,
    players_world: *mut TerraneWorld,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(players_world, "players_world") }?, world.get()?);
        let (world, axes, player) = (state.world.clone(), state.axes, Some(player));
        let id = handles::add(WorldState { world, axes, saving: Mutex::default(), player });
        out.set(TerraneWorld { id })
    })
}

/// Waits for a save that is under way. It does not save.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_world_destroy(world: TerraneWorld) -> TerraneStatus {
    call(|| handles::remove::<WorldState>(world.id, "world"))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_info(
    world: TerraneWorld,
    info: *mut TerraneWorldInfo,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, axes, .. }) =
            (unsafe { Out::new(info, "info") }?, &*world.get()?);
        out.set(TerraneWorldInfo {
            spacing: world.spacing(),
            bounds: world.bounds().map(|bounds| axes.export_area(bounds)).unwrap_or_default(),
            is_endless: world.bounds().is_none().into(),
            has_water: world.has_water().into(),
            water_colour: pack_rgb(world.water_colour().0),
            biome_count: world.biome_names().len() as u32,
            material_count: world.materials().len() as u32,
            prop_kind_count: world.prop_kinds().len() as u32,
        })
    })
}

/// Dry, gentle ground near the middle of the world, to put a player on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_start(
    world: TerraneWorld,
    point: *mut TerraneVec2,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(point, "point") }?, world.get()?);
        out.set(state.axes.export_point(state.world.start()?))
    })
}

/// The name of a member of one of `TERRANE_LIST`. `count` includes the 0 that ends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_name(
    world: TerraneWorld,
    list: u32,
    number: u32,
    buffer: *mut c_char,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, .. }) =
            (unsafe { List::new(buffer, capacity, count) }?, &*world.get()?);
        let name = match list {
            TERRANE_LIST_BIOMES => world.biome_names().get(number as usize),
            TERRANE_LIST_MATERIALS => {
                world.materials().get(number as usize).map(|material| &material.name)
            }
            TERRANE_LIST_PROP_KINDS => {
                world.prop_kinds().get(number as usize).map(|kind| &kind.name)
            }
            TERRANE_LIST_SITE_KINDS => {
                world.recipe().sites.get(number as usize).map(|kind| &kind.name)
            }
            TERRANE_LIST_UNDERGROUND_MATERIALS => {
                world.underground_materials().get(number as usize).map(|material| &material.name)
            }
            _ => return Err(Failure::unknown(list, "TERRANE_LIST")),
        };
        let name =
            name.ok_or_else(|| Failure::argument(format!("the list has no number {number}")))?;
        export_text(out, capacity, name)
    })
}

/// What its files left open and what was odd about them or its recipe, to show to whoever chose
/// them. Each line starts with `note: ` or `warning: `, and names the recipe's key that settles it.
/// `count` includes the 0 that ends the text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_notes(
    world: TerraneWorld,
    buffer: *mut c_char,
    capacity: u32,
    count: *mut u32,
) -> TerraneStatus {
    call(|| {
        let (out, WorldState { world, .. }) =
            (unsafe { List::new(buffer, capacity, count) }?, &*world.get()?);
        let notes = world.assumptions().iter().map(|own| format!("note: {own}\n"));
        let warnings = world.warnings().iter().map(|own| format!("warning: {own}\n"));
        export_text(out, capacity, &notes.chain(warnings).collect::<String>())
    })
}

/// Text that is cut short still ends.
fn export_text(out: List<c_char>, capacity: u32, text: &str) -> Result {
    let ended = |at: usize| {
        if at + 1 == capacity as usize {
            0
        } else {
            text.as_bytes().get(at).map_or(0, |&byte| byte as c_char)
        }
    };
    out.fill((0..text.len() + 1).map(ended))
}

/// Worlds with the same hash have the same ground and props, whatever their axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_hash(world: TerraneWorld, hash: *mut u64) -> TerraneStatus {
    call(|| unsafe { Out::new(hash, "hash") }?.set(world.get()?.world.hash()))
}

/// The same, but it fails if a source file of over 64 MiB has changed or gone, rather than leave it out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_try_hash(
    world: TerraneWorld,
    hash: *mut u64,
) -> TerraneStatus {
    call(|| unsafe { Out::new(hash, "hash") }?.set(world.get()?.world.try_hash()?))
}

/// The height at each of `count` points, loaded or not; NaN where there is no ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_heights(
    world: TerraneWorld,
    points: *const TerraneVec2,
    count: u32,
    heights: *mut f64,
) -> TerraneStatus {
    call(|| {
        let (points, state) = (unsafe { slice(points, count as usize, "points") }?, world.get()?);
        points.iter().enumerate().try_for_each(|(at, &point)| {
            unsafe { Out::new(heights, "heights") }?;
            unsafe { Out::optional(heights.add(at)) }
                .set(state.world.height(state.axes.import_point(point))?.unwrap_or(f64::NAN))
        })
    })
}

/// All that is known of the ground at a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_world_ground(
    world: TerraneWorld,
    point: TerraneVec2,
    ground: *mut TerraneGround,
) -> TerraneStatus {
    call(|| {
        let (out, state) = (unsafe { Out::new(ground, "ground") }?, world.get()?);
        let strongest = |weights: &[(usize, f64)]| {
            weights.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|&(number, _)| number)
        };
        let found =
            state.world.ground(state.axes.import_point(point))?.map(|ground| TerraneGround {
                is_found: 1,
                biome: strongest(&ground.biomes).unwrap_or(0) as u32,
                material: strongest(&ground.materials).map_or(-1, |material| material as i32),
                slope_degrees: ground.slope() as f32,
                height: ground.height,
                water_depth: ground.water_depth,
                normal: state.axes.export(ground.normal),
            });
        out.set(found.unwrap_or_default())
    })
}
