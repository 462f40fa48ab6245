//! Bridges, and the structures that edits have placed.

use std::rc::{Rc, Weak};

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use terrane::{Change, Structure, StructureId};
use terrane_look::art::Model;
use terrane_look::live::{Stage, Task, collect};

use super::canvas::{Canvas, Handle, Instance, Material, server};
use super::mesh::MeshData;
use super::own_art::OwnProp;
use super::scenes::{Placement, Scenes};
use super::shaders::Shaders;

/// Fields are dropped in order, so each comes before what it draws with.
pub struct Structures {
    /// By id.
    drawn: FxHashMap<String, (Instance, Rc<Handle>)>,
    /// Those that the project's scenes stand for.
    held: FxHashSet<StructureId>,
    /// Removed by the stream. One that has moved is added again, and keeps its node and its mesh.
    leaving: (Vec<StructureId>, Vec<Rc<Handle>>),
    /// By the hash of a model. A mesh is empty until its task has ended.
    meshes: FxHashMap<u64, Weak<Handle>>,
    making: Vec<(Rc<Handle>, Option<Task<MeshData>>)>,
    material: Material,
}

impl Structures {
    pub fn new(shaders: &Shaders) -> Self {
        let (drawn, held, leaving, meshes, making) = Default::default();
        Self {
            drawn,
            held,
            leaving,
            meshes,
            making,
            material: Material::new(shaders.prop.get_rid()),
        }
    }

    /// Acts on a change if it concerns them.
    pub fn apply(
        &mut self,
        change: &Change,
        (stage, owns): (&Stage, &[OwnProp]),
        (canvas, scenes): (&Canvas, &mut Scenes),
    ) {
        match change {
            Change::AddBridge { bridge, .. } => {
                let (own, placement) = (
                    bridge.clone(),
                    Placement { position: bridge.ends[0], basis: Basis::IDENTITY },
                );
                let mesh = self.make(stage, move || Model::of_masonry(&own.mesh(), true));
                self.draw(bridge.id.clone(), mesh, placement, canvas);
            }
            Change::RemoveBridge { bridge, .. } => drop(self.drawn.remove(&bridge.id)),
            Change::AddStructure { structure, .. } => {
                let Structure { id, position, rotation, scale, model, model_name, .. } =
                    structure.clone();
                let placement = Placement::new(position, rotation, scale);
                if let Some(own) = owns.iter().find(|own| *own.kind == *model_name) {
                    if let Some(scene) = own.scenes.first() {
                        scenes.hold(id.to_string(), scene.clone(), placement);
                        self.held.insert(id);
                    }
                    return;
                }
                let (hash, known) =
                    (model.hash(), self.meshes.get(&model.hash()).and_then(Weak::upgrade));
                let mesh =
                    known.unwrap_or_else(|| self.make(stage, move || Model::of_structure(&model)));
                self.meshes.insert(hash, Rc::downgrade(&mesh));
                self.draw(id.to_string(), mesh, placement, canvas);
            }
            Change::RemoveStructure { structure, .. } => {
                self.leaving.0.extend(self.held.take(structure));
                self.leaving.1.extend(self.drawn.remove(&structure.to_string()).map(|own| own.1));
            }
            _ => {}
        }
    }

    fn make(
        &mut self,
        stage: &Stage,
        model: impl FnOnce() -> Model + Send + 'static,
    ) -> Rc<Handle> {
        let mesh = Rc::new(Handle(server().mesh_create()));
        let task = stage.spawner.spawn(|| {
            let model = model();
            MeshData::prop(&model, &model.near)
        });
        self.making.push((mesh.clone(), Some(task)));
        mesh
    }

    fn draw(&mut self, id: String, mesh: Rc<Handle>, placement: Placement, canvas: &Canvas) {
        let instance = canvas.add(placement.position, placement.basis);
        instance.draw(mesh.0).paint(self.material.rid());
        self.drawn.insert(id, (instance, mesh));
    }

    /// `is_streamed` says that no structure is still on its way.
    pub fn update(&mut self, stage: &mut Stage, scenes: &mut Scenes, is_streamed: bool) {
        for (mesh, task) in self.making.iter_mut().take_while(|_| stage.may_upload()) {
            collect(task).into_iter().for_each(|data| data.write(mesh));
        }
        self.making.retain(|own| own.1.is_some());
        stage.awaits_textures |= !self.making.is_empty();
        let world = stage.shown.as_ref().map(|own| &own.world);
        let exists = |id| world.is_some_and(|own| matches!(own.structure(id), Ok(Some(_))));
        let gone = self.leaving.0.extract_if(.., |id| is_streamed || !exists(*id));
        gone.for_each(|id| scenes.release(&id.to_string()));
        if is_streamed || self.leaving.1.len() > 64 {
            self.leaving.1.clear();
            self.meshes.retain(|_, own| own.strong_count() > 0);
        }
    }
}
