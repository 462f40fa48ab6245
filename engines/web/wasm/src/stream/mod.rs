//! A stream whose changes are plain arrays, in packets that can cross from a worker.

mod collider;
mod packet;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use terrane::{
    Change, ChunkId, ChunkMesh, Collider, ColliderId, Indices, Observer, ObserverId, PropBatch,
    Stitch, Stream, StreamSettings, VolumeMesh,
};
use wasm_bindgen::prelude::*;

pub use self::packet::Packet;
use crate::given::{self, GivenArea, overlay, read};
use crate::host::Outcome;
use crate::value::{list, object, typed};
use crate::world::RawWorld;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Settings {
    lod_distances: Option<Vec<f64>>,
    detail: Option<f64>,
    screen_error: Option<f64>,
    focal_length: Option<f64>,
    view_range: Option<f64>,
    area: Option<GivenArea>,
    cache_bytes: Option<usize>,
    morph: Option<bool>,
    collision_reach: Option<f64>,
    look_ahead: Option<f64>,
    prop_detail: Option<f64>,
    prop_bytes: Option<usize>,
    site_range: Option<f64>,
    structure_range: Option<f64>,
    volumes: Option<bool>,
}

pub fn settings(value: &JsValue) -> terrane::Result<StreamSettings> {
    let given: Settings = read("the options", value)?;
    let mut settings = StreamSettings::default();
    (settings.area, settings.water_updates) = (given.area.map(Into::into), true);
    overlay! {
        settings, given, lod_distances, detail, screen_error, focal_length, view_range, cache_bytes, morph,
        collision_reach, look_ahead, prop_detail, prop_bytes, site_range, structure_range, volumes
    }
    Ok(settings)
}

#[derive(Deserialize)]
struct GivenObserver {
    id: u32,
    kind: ObserverKind,
    position: [f64; 3],
    velocity: [f64; 3],
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum ObserverKind {
    Camera,
    Body,
}

#[wasm_bindgen]
pub struct RawStream {
    stream: Stream,
    observers: FxHashMap<u32, ObserverId>,
    held: Held,
}

/// What the host has, as far as later changes need it.
#[derive(Default)]
struct Held {
    bodies: Vec<(u32, [f64; 3])>,
    /// Each with the stitch that it is shown with.
    chunks: FxHashMap<ChunkId, (ChunkMesh, Stitch)>,
    colliders: FxHashMap<ColliderId, Collider>,
    /// The collider that was removed last. Its successor comes next, if it has one.
    replaced: Option<Collider>,
}

#[wasm_bindgen]
impl RawStream {
    #[wasm_bindgen(constructor)]
    pub fn new(world: &RawWorld, options: &JsValue) -> Outcome<Self> {
        let stream = Stream::new(&world.0, settings(options)?)?;
        Ok(Self { stream, observers: FxHashMap::default(), held: Held::default() })
    }

    /// Makes these all of its observers.
    pub fn follow(&mut self, observers: &JsValue) -> Outcome<()> {
        let all: Vec<GivenObserver> = read("the observers", observers)?;
        let wanted = rustc_hash::FxHashSet::from_iter(all.iter().map(|own| own.id));
        for (_, id) in self.observers.extract_if(|number, _| !wanted.contains(number)) {
            self.stream.remove_observer(id)?;
        }
        self.held.bodies.clear();
        for GivenObserver { id: number, kind, position, velocity } in all {
            let id = match (self.observers.get(&number), kind) {
                (Some(&known), _) => known,
                (None, ObserverKind::Camera) => {
                    self.stream.add_observer(Observer::camera(position))?
                }
                (None, ObserverKind::Body) => self.stream.add_observer(Observer::body(position))?,
            };
            self.observers.insert(number, id);
            self.stream.move_observer(id, position)?;
            self.stream.set_velocity(id, velocity)?;
            self.held.bodies.extend((kind == ObserverKind::Body).then_some((number, position)));
        }
        Ok(())
    }

    /// With no limit on the budget, it waits for all that the observers want.
    pub fn step(&mut self, budget: f64) -> Outcome {
        let (mut packet, world) = (Packet::default(), self.stream.world().clone());
        let changes = match budget.is_infinite() {
            true => self.stream.load(),
            false => self.stream.update(given::budget(budget)?),
        };
        changes.for_each(|change| self.held.take(change, &world, &mut packet));
        let (stats, is_complete) = (self.stream.stats(), self.stream.is_complete());
        let status = object! {
            "chunksShown": stats.chunks_shown, "chunksQueued": stats.chunks_queued, "meshBytes": stats.mesh_bytes,
        };
        Ok(packet.finish(is_complete, is_complete, status))
    }
}

impl Held {
    fn take(&mut self, change: Change, world: &terrane::World, packet: &mut Packet) {
        let record = match change {
            Change::AddChunk { chunk, mesh, .. } => {
                self.chunks.insert(chunk, (mesh.compact(), Stitch::default()));
                return packet
                    .upload(object! { "type": "addChunk", "chunk": chunk.0, "mesh": mesh });
            }
            Change::ShowChunk { chunk, indices, morph, .. } => object! {
                "type": "showChunk", "chunk": chunk.0, "indices": indices, "morph": morph,
                "water": self.water(chunk, Some(indices.stitch())),
            },
            Change::Restitch { chunk, indices, .. } => object! {
                "type": "restitch", "chunk": chunk.0, "indices": indices,
                "water": self.water(chunk, Some(indices.stitch())),
            },
            Change::UpdateWater { chunk, mesh, .. } => {
                self.chunks.entry(chunk).and_modify(|own| own.0 = mesh.compact());
                object! { "type": "updateWater", "chunk": chunk.0, "water": self.water(chunk, None) }
            }
            Change::HideChunk { chunk, .. } => object! { "type": "hideChunk", "chunk": chunk.0 },
            Change::RemoveChunk { chunk, .. } => {
                self.chunks.remove(&chunk);
                object! { "type": "removeChunk", "chunk": chunk.0 }
            }
            Change::Morph { chunk, morph, .. } => {
                object! { "type": "morph", "chunk": chunk.0, "morph": morph }
            }
            Change::AddProps { batch, props, .. } => {
                object! { "type": "addProps", "batch": batch.0, "props": prop_batch(world, &props) }
            }
            Change::RemoveProps { batch, .. } => {
                object! { "type": "removeProps", "batch": batch.0 }
            }
            Change::AddCollider { collider, shape, .. } => {
                self.colliders.insert(collider, shape.clone());
                let before = self.replaced.take().filter(|own| own.area() == shape.area());
                let lift = |&(id, position): &(u32, _)| {
                    let by =
                        Some(shape.rise_from(before.as_ref()?, position)).filter(|&by| by > 0.0)?;
                    Some(object! { "observer": id, "by": by })
                };
                object! {
                    "type": "addCollider", "collider": collider.0, "area": shape.area(),
                    "shapes": collider::shapes(&shape), "lifts": list(self.bodies.iter().filter_map(lift)),
                }
            }
            Change::RemoveCollider { collider, .. } => {
                self.replaced = self.colliders.remove(&collider);
                object! { "type": "removeCollider", "collider": collider.0 }
            }
            Change::AddSite { site, .. } => object! { "type": "addSite", "site": site },
            Change::RemoveSite { site, .. } => object! { "type": "removeSite", "site": site },
            Change::AddBridge { bridge, .. } => object! { "type": "addBridge", "bridge": bridge },
            Change::RemoveBridge { bridge, .. } => {
                object! { "type": "removeBridge", "bridge": bridge }
            }
            Change::AddStructure { structure, .. } => {
                object! { "type": "addStructure", "structure": structure }
            }
            Change::RemoveStructure { structure, .. } => {
                object! { "type": "removeStructure", "structure": structure }
            }
            Change::AddVolume { volume, chunk, mesh, .. } => {
                object! { "type": "addVolume", "volume": volume.0, "chunk": chunk.0, "mesh": mesh }
            }
            Change::RemoveVolume { volume, .. } => {
                object! { "type": "removeVolume", "volume": volume.0 }
            }
            Change::Failed { error, .. } => return packet.fail(&error),
            _ => return,
        };
        packet.commit(record);
    }

    /// With a new stitch, or the one that it has.
    fn water(&mut self, chunk: ChunkId, stitch: Option<Stitch>) -> Option<terrane::WaterMesh> {
        let (mesh, known) = self.chunks.get_mut(&chunk)?;
        *known = stitch.unwrap_or(*known);
        mesh.water(*known).filter(|own| !own.indices.is_empty())
    }
}

crate::records::records! {
    Indices: |own| own.shared().map_or_else(|| typed(own), |stitch| stitch.number().js());
    ChunkMesh: |own| object! {
        "level": own.level(), "origin": own.origin(), "side": own.side(), "area": own.area(),
        "heightRange": own.height_range(), "positions": typed(own.positions()), "normals": typed(own.normals()),
        "uvs": typed(own.uvs()), "colours": typed(own.colours()), "parentHeights": typed(own.parent_heights()),
        "materials": list(own.material_weights().map(|(at, weights)| object! { "material": at, "weights": typed(weights) })),
    };
    VolumeMesh: |own| object! {
        "origin": own.origin(), "positions": typed(own.positions()), "normals": typed(own.normals()),
        "colours": typed(own.colours()), "materials": typed(own.materials()), "daylight": typed(own.daylight()),
        "parentHeights": typed(own.parent_heights()), "indices": typed(own.triangles()),
    };
}

fn prop_batch(world: &terrane::World, batch: &PropBatch) -> JsValue {
    let each = || batch.instances().iter();
    object! {
        "kind": world.prop_kinds()[batch.kind()].name, "area": batch.area(), "origin": batch.origin(),
        "ids": batch.ids(), "positions": typed(&Vec::from_iter(each().map(|own| own.position))),
        "rotations": typed(&Vec::from_iter(each().map(|own| own.rotation))),
        "scales": typed(&Vec::from_iter(each().map(|own| own.scale))),
        "variants": typed(&Vec::from_iter(each().map(|own| own.variant))),
    }
}
