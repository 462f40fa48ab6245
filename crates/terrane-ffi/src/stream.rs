//! Observers, and the changes of each update.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use terrane::{
    BatchId, Bridge, Change, ChunkId, ChunkMesh, Collider, ColliderId, Indices, Observer,
    ObserverId, PropBatch, Stitch, Stream, StreamSettings, Structure, StructureId, VolumeId,
    VolumeMesh,
};

use crate::axes::{Axes, TerraneVec3, reverse_winding};
use crate::call::{Failure, Result, TERRANE_ERROR_STALE, TerraneBool, TerraneStatus, budget, call};
use crate::handles::{self, Exclusive, IdMap};
use crate::meshes::LentBuffers;
use crate::pointers::{Out, Settings, to_field};
use crate::sites::{Id, TerraneSite};
use crate::world::{TerraneWorld, bytes};

/// Upload `terrane_stream_chunk`, and keep it hidden.
pub const TERRANE_CHANGE_ADD_CHUNK: u32 = 0;
/// Draw the chunk with `indices` and `morph`.
pub const TERRANE_CHANGE_SHOW_CHUNK: u32 = 1;
/// Stop drawing it, and keep it.
pub const TERRANE_CHANGE_HIDE_CHUNK: u32 = 2;
pub const TERRANE_CHANGE_REMOVE_CHUNK: u32 = 3;
/// Draw it with other `indices`.
pub const TERRANE_CHANGE_RESTITCH: u32 = 4;
/// Blend it towards its parent's values by `morph`.
pub const TERRANE_CHANGE_MORPH: u32 = 5;
/// Draw `terrane_stream_props`.
pub const TERRANE_CHANGE_ADD_PROPS: u32 = 6;
pub const TERRANE_CHANGE_REMOVE_PROPS: u32 = 7;
/// Make `terrane_stream_collider` solid.
pub const TERRANE_CHANGE_ADD_COLLIDER: u32 = 8;
pub const TERRANE_CHANGE_REMOVE_COLLIDER: u32 = 9;
/// Build on `terrane_stream_site`. This and the next three come only with a `site_range`.
pub const TERRANE_CHANGE_ADD_SITE: u32 = 10;
pub const TERRANE_CHANGE_REMOVE_SITE: u32 = 11;
/// Draw `terrane_stream_bridge`.
pub const TERRANE_CHANGE_ADD_BRIDGE: u32 = 12;
pub const TERRANE_CHANGE_REMOVE_BRIDGE: u32 = 13;
/// Draw `terrane_stream_structure`. This and the next come only with a `structure_range`. A structure that
/// moves is removed and added again.
pub const TERRANE_CHANGE_ADD_STRUCTURE: u32 = 14;
pub const TERRANE_CHANGE_REMOVE_STRUCTURE: u32 = 15;
/// Draw `terrane_stream_volume`. This and the next come only with `volumes`. A volume is removed before its
/// chunk is hidden.
pub const TERRANE_CHANGE_ADD_VOLUME: u32 = 16;
pub const TERRANE_CHANGE_REMOVE_VOLUME: u32 = 17;
/// Replace the water of a chunk, which may be hidden, with `terrane_stream_chunk_water`. It comes only with
/// `water_updates`.
pub const TERRANE_CHANGE_UPDATE_WATER: u32 = 18;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TerraneStream {
    pub id: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerraneStreamSettings {
    pub size: u32,
    /// Whether to send `TERRANE_CHANGE_MORPH`. It is off by default, since it needs a shader.
    pub morph: TerraneBool,
    /// Multiplies every distance of the levels of detail.
    pub detail: f64,
    /// In metres; 0 is 8192 spacings, or all of a bounded world.
    pub view_range: f64,
    /// Multiplies every prop's draw distance; 0 streams none.
    pub prop_detail: f64,
    /// A body has colliders within this share of the finest level's distance,
    pub collision_reach: f64,
    /// and along its velocity for this many seconds.
    pub look_ahead: f64,
    /// Caps on memory, in bytes: for meshes that are no longer shown, and for props that are.
    pub cache_bytes: u64,
    pub prop_bytes: u64,
    /// An update ends once it has added this many chunks, volumes, colliders and batches of props, since the
    /// time that you spend on them is outside its budget. 16 by default; 0 is no limit.
    pub uploads_per_update: u64,
    /// Sites and bridges are sent within this many metres of any observer. 0, the default, sends none.
    pub site_range: f64,
    /// In pixels. Above 0, levels of detail are chosen by how wrong they would look.
    pub screen_error: f64,
    /// For that: half the picture's rows, over the tangent of half its vertical field of view.
    pub focal_length: f64,
    /// Structures that edits have placed are sent within about this many metres of any observer, up to
    /// 4000. 0, the default, sends none. Colliders have them in any case.
    pub structure_range: f64,
    /// Whether you take tunnels, arches and caves, as changes and in colliders. If not, which is the default,
    /// you get the uncut top of the ground.
    pub volumes: TerraneBool,
    /// Whether you take `TERRANE_CHANGE_UPDATE_WATER`. If not, a chunk whose water has moved is replaced.
    pub water_updates: TerraneBool,
}

impl Default for TerraneStreamSettings {
    fn default() -> Self {
        let StreamSettings {
            detail,
            prop_detail,
            collision_reach,
            look_ahead,
            cache_bytes,
            prop_bytes,
            focal_length,
            ..
        } = StreamSettings::default();
        let [cache_bytes, prop_bytes] = [cache_bytes, prop_bytes].map(|cap| cap as u64);
        Self {
            detail,
            prop_detail,
            collision_reach,
            look_ahead,
            cache_bytes,
            prop_bytes,
            focal_length,
            uploads_per_update: 16,
            ..Zeroable::zeroed()
        }
    }
}

impl Settings for TerraneStreamSettings {}

/// One thing for the host to do. Skip a kind that you do not know.
#[repr(C)]
pub struct TerraneChange {
    /// One of `TERRANE_CHANGE`.
    pub kind: u32,
    /// Which of the 16 tables `indices` is, so that each need be uploaded only once; -1 if the chunk has
    /// holes or the mouth of a volume, and so indices of its own.
    pub table: i32,
    /// Of the chunk, the collider, the batch of props, the site, the bridge, the structure or the volume.
    pub id: u64,
    /// From 0 to 1, at the chunk's first vertex, the end of its first row, the start of its last row and
    /// its last vertex.
    pub morph: [f32; 4],
    pub indices: *const u16,
    pub index_count: u32,
}

// SAFETY: its pointer is to a static table, or into the `LentBuffers` that moves with it.
unsafe impl Send for TerraneChange {}

#[repr(C)]
pub struct TerraneChanges {
    pub items: *const TerraneChange,
    pub count: u32,
    /// Whether the host now has all that the observers want.
    pub is_complete: TerraneBool,
}

/// What the last update added.
pub(crate) enum Added {
    Chunk(ChunkMesh),
    Collider(Collider),
    Props(PropBatch),
    Site(TerraneSite),
    Bridge(Bridge),
    Structure(Structure),
    Volume { chunk: u64, mesh: VolumeMesh },
}

pub(crate) struct StreamState {
    stream: Stream,
    pub axes: Axes,
    max_uploads: u64,
    observers: IdMap<ObserverId>,
    chunks: IdMap<ChunkId>,
    colliders: IdMap<ColliderId>,
    batches: IdMap<BatchId>,
    /// And bridges.
    sites: IdMap<Id>,
    structures: IdMap<StructureId>,
    volumes: IdMap<VolumeId>,
    changes: Vec<TerraneChange>,
    pub added: FxHashMap<u64, Added>,
    pub lent: LentBuffers,
    /// Held back until the changes before it have been given out.
    failure: Option<terrane::Error>,
}

impl TerraneStream {
    pub(crate) fn with<T>(self, work: impl FnOnce(&mut StreamState) -> Result<T>) -> Result<T> {
        handles::with(self.id, "stream", work)
    }
}

fn clockwise_table(stitch: Stitch) -> &'static [u16] {
    static TABLES: [OnceLock<Vec<u16>>; 16] = [const { OnceLock::new() }; 16];
    TABLES[stitch.number()].get_or_init(|| {
        let mut table = stitch.indices().to_vec();
        reverse_winding(&mut table);
        table
    })
}

pub(crate) fn not_added(noun: &str) -> Failure {
    Failure(TERRANE_ERROR_STALE, format!("the stream's last update added no such {noun}"))
}

impl StreamState {
    pub fn chunk(&self, id: u64) -> Result<ChunkMesh> {
        match self.added.get(&id) {
            Some(Added::Chunk(chunk)) => Ok(chunk.clone()),
            _ => Err(not_added("chunk")),
        }
    }

    pub fn collider(&self, id: u64) -> Result<Collider> {
        match self.added.get(&id) {
            Some(Added::Collider(collider)) => Ok(collider.clone()),
            _ => Err(not_added("collider")),
        }
    }

    pub fn bridge(&self, id: u64) -> Result<&Bridge> {
        match self.added.get(&id) {
            Some(Added::Bridge(bridge)) => Ok(bridge),
            _ => Err(not_added("bridge")),
        }
    }

    pub fn structure(&self, id: u64) -> Result<&Structure> {
        match self.added.get(&id) {
            Some(Added::Structure(structure)) => Ok(structure),
            _ => Err(not_added("structure")),
        }
    }

    fn update(&mut self, seconds: f64) -> Result {
        let (budget, max_uploads) =
            (budget(seconds)?, if seconds.is_finite() { self.max_uploads } else { 0 });
        let Self {
            stream,
            axes,
            chunks,
            colliders,
            batches,
            sites,
            structures,
            volumes,
            changes,
            added,
            lent,
            failure,
            ..
        } = self;
        changes.clear();
        added.clear();
        lent.reclaim();
        failure.take().map_or(Ok(()), Err)?;
        let world = stream.world().clone();
        let mut update = if seconds.is_finite() { stream.update(budget) } else { stream.load() };
        while let Some(change) = update.next() {
            let (mut drawn_with, mut factors) = (None::<Indices>, [0.0; 4]);
            let mut add = |id: u64, thing| {
                added.insert(id, thing);
                id
            };
            let (kind, id) = match change {
                Change::AddChunk { chunk, mesh, .. } => {
                    (TERRANE_CHANGE_ADD_CHUNK, add(chunks.number(chunk), Added::Chunk(mesh)))
                }
                Change::ShowChunk { chunk, indices, morph, .. } => {
                    (drawn_with, factors) = (Some(indices), morph);
                    (TERRANE_CHANGE_SHOW_CHUNK, chunks.number(chunk))
                }
                Change::HideChunk { chunk, .. } => {
                    (TERRANE_CHANGE_HIDE_CHUNK, chunks.number(chunk))
                }
                Change::RemoveChunk { chunk, .. } => {
                    (TERRANE_CHANGE_REMOVE_CHUNK, chunks.forget(chunk))
                }
                Change::Restitch { chunk, indices, .. } => {
                    drawn_with = Some(indices);
                    (TERRANE_CHANGE_RESTITCH, chunks.number(chunk))
                }
                Change::Morph { chunk, morph, .. } => {
                    factors = morph;
                    (TERRANE_CHANGE_MORPH, chunks.number(chunk))
                }
                Change::AddProps { batch, props, .. } => {
                    (TERRANE_CHANGE_ADD_PROPS, add(batches.number(batch), Added::Props(props)))
                }
                Change::RemoveProps { batch, .. } => {
                    (TERRANE_CHANGE_REMOVE_PROPS, batches.forget(batch))
                }
                Change::AddCollider { collider, shape, .. } => (
                    TERRANE_CHANGE_ADD_COLLIDER,
                    add(colliders.number(collider), Added::Collider(shape)),
                ),
                Change::RemoveCollider { collider, .. } => {
                    (TERRANE_CHANGE_REMOVE_COLLIDER, colliders.forget(collider))
                }
                Change::AddSite { site, .. } => {
                    let site = TerraneSite::new(&site, &world, *axes);
                    (TERRANE_CHANGE_ADD_SITE, add(sites.number(site.id), Added::Site(site)))
                }
                Change::RemoveSite { site, .. } => {
                    (TERRANE_CHANGE_REMOVE_SITE, sites.forget(to_field(&site.id)))
                }
                Change::AddBridge { bridge, .. } => (
                    TERRANE_CHANGE_ADD_BRIDGE,
                    add(sites.number(to_field(&bridge.id)), Added::Bridge(bridge)),
                ),
                Change::RemoveBridge { bridge, .. } => {
                    (TERRANE_CHANGE_REMOVE_BRIDGE, sites.forget(to_field(&bridge.id)))
                }
                Change::AddStructure { structure, .. } => (
                    TERRANE_CHANGE_ADD_STRUCTURE,
                    add(structures.number(structure.id), Added::Structure(structure)),
                ),
                Change::RemoveStructure { structure, .. } => {
                    (TERRANE_CHANGE_REMOVE_STRUCTURE, structures.forget(structure))
                }
                Change::AddVolume { volume, chunk, mesh, .. } => {
                    let piece = Added::Volume { chunk: chunks.number(chunk), mesh };
                    (TERRANE_CHANGE_ADD_VOLUME, add(volumes.number(volume), piece))
                }
                Change::RemoveVolume { volume, .. } => {
                    (TERRANE_CHANGE_REMOVE_VOLUME, volumes.forget(volume))
                }
                Change::UpdateWater { chunk, mesh, .. } => {
                    (TERRANE_CHANGE_UPDATE_WATER, add(chunks.number(chunk), Added::Chunk(mesh)))
                }
                Change::Failed { error, .. } => {
                    *failure = Some(error);
                    continue;
                }
                _ => continue,
            };
            let table = drawn_with.as_ref().and_then(Indices::shared);
            let (indices, count) = match (&drawn_with, table) {
                (Some(own), None) => (lent.indices(own, *axes), own.len()),
                (_, Some(stitch)) => (
                    if axes.is_clockwise() { clockwise_table(stitch) } else { stitch.indices() }
                        .as_ptr(),
                    stitch.indices().len(),
                ),
                _ => (std::ptr::null(), 0),
            };
            changes.push(TerraneChange {
                kind,
                table: table.map_or(-1, |stitch| stitch.number() as i32),
                id,
                morph: factors,
                indices,
                index_count: count as u32,
            });
            if max_uploads > 0 && added.len() as u64 >= max_uploads {
                update.wind_up();
            }
        }
        failure.take_if(|_| changes.is_empty()).map_or(Ok(()), |error| Err(error.into()))
    }
}

/// `size` is `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_settings_init(
    settings: *mut TerraneStreamSettings,
    size: u32,
) -> TerraneStatus {
    call(|| unsafe { Settings::init(settings, size) })
}

/// A stream shows nothing until it has an observer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_create(
    world: TerraneWorld,
    settings: *const TerraneStreamSettings,
    stream: *mut TerraneStream,
) -> TerraneStatus {
    call(|| {
        let (given, out): (TerraneStreamSettings, _) =
            unsafe { (Settings::load(settings)?, Out::new(stream, "stream")?) };
        let (state, mut own) = (world.get()?, StreamSettings::default());
        (own.morph, own.detail, own.prop_detail) =
            (given.morph != 0, given.detail, given.prop_detail);
        (own.collision_reach, own.look_ahead) = (given.collision_reach, given.look_ahead);
        (own.cache_bytes, own.prop_bytes) = (bytes(given.cache_bytes), bytes(given.prop_bytes));
        (own.site_range, own.focal_length) = (given.site_range, given.focal_length);
        own.structure_range = given.structure_range;
        (own.volumes, own.water_updates) = (given.volumes != 0, given.water_updates != 0);
        own.screen_error = (given.screen_error != 0.0).then_some(given.screen_error);
        own.view_range = (given.view_range != 0.0).then_some(given.view_range);
        let state = StreamState {
            stream: Stream::new(&state.world, own)?,
            axes: state.axes,
            max_uploads: given.uploads_per_update,
            observers: IdMap::new("observer"),
            chunks: IdMap::new("chunk"),
            colliders: IdMap::new("collider"),
            batches: IdMap::new("batch"),
            sites: IdMap::new("site"),
            structures: IdMap::new("structure"),
            volumes: IdMap::new("volume"),
            changes: Vec::new(),
            added: Default::default(),
            lent: LentBuffers::default(),
            failure: None,
        };
        out.set(TerraneStream { id: handles::add(Exclusive::new(state)) })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_stream_destroy(stream: TerraneStream) -> TerraneStatus {
    call(|| handles::remove::<Exclusive<StreamState>>(stream.id, "stream"))
}

/// A camera gets meshes and props around it, and a body gets colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_add_observer(
    stream: TerraneStream,
    is_body: TerraneBool,
    position: TerraneVec3,
    observer: *mut u64,
) -> TerraneStatus {
    call(|| {
        let (out, new) = (
            unsafe { Out::new(observer, "observer") }?,
            if is_body != 0 { Observer::body } else { Observer::camera },
        );
        stream.with(|state| {
            out.set(
                state
                    .observers
                    .number(state.stream.add_observer(new(state.axes.import(position)))?),
            )
        })
    })
}

/// With its `velocity`, in metres a second, a body has its ground before it gets there.
#[unsafe(no_mangle)]
pub extern "C" fn terrane_stream_move_observer(
    stream: TerraneStream,
    observer: u64,
    position: TerraneVec3,
    velocity: TerraneVec3,
) -> TerraneStatus {
    call(|| {
        stream.with(|StreamState { stream, axes, observers, .. }| {
            stream.set_velocity(observers.id(observer)?, axes.import(velocity))?;
            Ok(stream.move_observer(observers.id(observer)?, axes.import(position))?)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn terrane_stream_remove_observer(
    stream: TerraneStream,
    observer: u64,
) -> TerraneStatus {
    call(|| {
        stream.with(|state| Ok(state.stream.remove_observer(state.observers.take(observer)?)?))
    })
}

/// Works for `budget_seconds`, and lists what the host must do, in order, before it next draws. With an
/// infinite budget it waits until all is loaded. If it fails there is nothing to do, what is shown
/// stays whole, and the next update tries again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrane_stream_update(
    stream: TerraneStream,
    budget_seconds: f64,
    changes: *mut TerraneChanges,
) -> TerraneStatus {
    call(|| {
        let out = unsafe { Out::new(changes, "changes") }?;
        stream.with(|state| {
            state.update(budget_seconds)?;
            out.set(TerraneChanges {
                items: state.changes.as_ptr(),
                count: state.changes.len() as u32,
                is_complete: state.stream.is_complete().into(),
            })
        })
    })
}
