//! Bridges, and the structures that edits have placed.

use rustc_hash::FxHashMap;
use terrane::Change;
use terrane_look::art::Model;
use terrane_look::live::enclosing;

use super::geometry;
use crate::stream::Packet;
use crate::value::object;

#[derive(Default)]
pub struct Structures {
    /// The name of each one's model, by its id.
    drawn: FxHashMap<String, String>,
    /// How many use each model. One that has moved is added again, so an unused model stays for a while.
    users: FxHashMap<String, usize>,
}

impl Structures {
    /// Acts on a change if it concerns them.
    pub fn apply(&mut self, change: &Change, packet: &mut Packet) {
        match change {
            Change::AddBridge { bridge, .. } => {
                self.hold(
                    &bridge.id,
                    &bridge.id,
                    || Model::of_masonry(&bridge.mesh(), true),
                    packet,
                );
                packet.commit(object! {
                    "type": "addStructure", "id": bridge.id, "model": bridge.id, "position": bridge.ends[0],
                    "rotation": [0, 0, 0, 1], "scale": [1; 3],
                });
            }
            Change::AddStructure { structure: own, .. } => {
                let (id, model) = (own.id.to_string(), own.model.hash().to_string());
                self.hold(&id, &model, || Model::of_structure(&own.model), packet);
                packet.commit(object! {
                    "type": "addStructure", "id": id, "model": model, "modelName": &*own.model_name,
                    "position": own.position, "rotation": own.rotation, "scale": own.scale,
                });
            }
            Change::RemoveBridge { bridge, .. } => self.release(&bridge.id, packet),
            Change::RemoveStructure { structure, .. } => {
                self.release(&structure.to_string(), packet)
            }
            _ => {}
        }
    }

    fn hold(&mut self, id: &str, name: &str, make: impl FnOnce() -> Model, packet: &mut Packet) {
        self.drawn.insert(id.into(), name.into());
        *self.users.entry(name.into()).or_insert_with(|| {
            let model = make();
            packet.upload(object! {
                "type": "addModel", "model": name, "geometry": geometry::prop(&model, &model.near),
                "bounds": enclosing(model.vertices.iter().map(|own| own.position)),
            });
            0
        }) += 1;
    }

    fn release(&mut self, id: &str, packet: &mut Packet) {
        if let Some(users) = self.drawn.remove(id).and_then(|name| self.users.get_mut(&name)) {
            *users -= 1;
            packet.commit(object! { "type": "removeStructure", "id": id });
        }
    }

    /// `is_streamed` says that no structure is still on its way.
    pub fn update(&mut self, is_streamed: bool, packet: &mut Packet) {
        const MAX_UNUSED: usize = 64;
        if is_streamed || self.users.len() > self.drawn.len() + MAX_UNUSED {
            for (name, _) in self.users.extract_if(|_, users| *users == 0) {
                packet.commit(object! { "type": "removeModel", "model": name });
            }
        }
    }
}
