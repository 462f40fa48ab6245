//! An entity for each structure that an edit has placed in range, and one mesh for each of their models.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use rustc_hash::FxHashMap;
use terrane::{Model, Structure, StructureId};

use super::frame::{Frame, visibility};
use super::models::PropMaterial;
use crate::observers::ObserverState;
use crate::parts::{OwnLook, TerrainStructure};
use crate::vertices::mesh_of_model;

/// The updates for which the entity of a moved structure waits for the stream to add it again.
const PATIENCE: u32 = 120;

enum Look {
    Making(Task<Mesh>),
    Ready(Handle<Mesh>),
}

#[derive(Default)]
struct Shared {
    users: usize,
    /// `None` until an entity needs it.
    look: Option<Look>,
}

pub(super) struct Structures {
    world: terrane::World,
    shown: FxHashMap<StructureId, (Entity, Structure)>,
    /// Removed by the stream because they have moved, each with the updates that it has left.
    moved: FxHashMap<StructureId, u32>,
    /// By the hash of the model.
    meshes: FxHashMap<u64, Shared>,
    /// Those that have no mesh yet. With no camera they stay so.
    bare: VecDeque<StructureId>,
    has_camera: bool,
    is_revealed: bool,
}

fn placement(structure: &Structure, frame: &Frame) -> impl Bundle + use<> {
    let (position, transform) = frame.place(structure.position);
    let turned = transform.with_rotation(Quat::from_array(structure.rotation));
    (position, turned.with_scale(structure.scale.into()), TerrainStructure(structure.clone()))
}

impl Structures {
    pub fn new(world: &terrane::World) -> Self {
        Self {
            world: world.clone(),
            shown: default(),
            moved: default(),
            meshes: default(),
            bare: default(),
            has_camera: false,
            is_revealed: false,
        }
    }

    pub fn follow(&mut self, located: &[ObserverState]) {
        self.has_camera = located.iter().any(|observer| !observer.is_body);
    }

    pub fn add(&mut self, structure: Structure, frame: &mut Frame) {
        self.moved.remove(&structure.id);
        if self.relocate(&structure, frame) {
            return;
        }
        self.discard(structure.id, frame);
        let own = (placement(&structure, frame), visibility(self.is_revealed));
        let entity = frame.ecs.spawn((own, ChildOf(frame.terrain))).id();
        self.meshes.entry(structure.model.hash()).or_default().users += 1;
        self.bare.push_back(structure.id);
        self.shown.insert(structure.id, (entity, structure));
    }

    /// Moves the entity of the same structure, and says whether there is one.
    fn relocate(&mut self, now: &Structure, frame: &mut Frame) -> bool {
        let is_same =
            |own: &Structure| (&own.model_name, &own.model) == (&now.model_name, &now.model);
        let Some((entity, known)) = self.shown.get_mut(&now.id).filter(|own| is_same(&own.1))
        else {
            return false;
        };
        known.clone_from(now);
        let place = placement(now, frame);
        frame.ecs.get_entity_mut(*entity).map(|mut own| _ = own.insert(place)).is_ok()
    }

    pub fn remove(&mut self, id: StructureId, frame: &mut Frame) {
        let (now, known) = (self.world.structure(id).ok().flatten(), self.shown.get(&id));
        let now = now.filter(|now| known.is_some_and(|(_, known)| known != now));
        if now.is_some_and(|now| self.relocate(&now, frame)) {
            self.moved.insert(id, PATIENCE);
        } else {
            self.discard(id, frame);
        }
    }

    fn discard(&mut self, id: StructureId, frame: &mut Frame) {
        self.moved.remove(&id);
        let Some((entity, structure)) = self.shown.remove(&id) else { return };
        frame.despawn(entity);
        let hash = structure.model.hash();
        self.meshes.entry(hash).and_modify(|shared| shared.users -= 1);
        if self.meshes[&hash].users == 0 {
            self.meshes.remove(&hash);
        }
        if self.bare.len() > 2 * self.shown.len() {
            self.bare.retain(|id| self.shown.contains_key(id));
        }
    }

    /// Drops those that have moved out of range.
    pub fn end_update(&mut self, is_complete: bool, frame: &mut Frame) {
        let has_left = |_: &StructureId, left: &mut u32| {
            *left -= 1;
            is_complete || *left == 0
        };
        for (id, _) in Vec::from_iter(self.moved.extract_if(has_left)) {
            self.discard(id, frame);
        }
    }

    pub fn has_deferred(&self) -> bool {
        self.has_camera && !self.bare.is_empty()
    }

    /// Gives one its mesh, unless that is still being made, and says whether it did.
    pub fn step_deferred(&mut self, frame: &mut Frame) -> bool {
        let Some(id) = self.bare.pop_front_if(|_| self.has_camera) else { return false };
        let Some((entity, Structure { model, .. })) = self.shown.get(&id) else { return true };
        let is_drawn = |own: EntityRef| own.contains::<OwnLook>() || own.contains::<Mesh3d>();
        if frame.ecs.get_entity(*entity).ok().is_none_or(is_drawn) {
            return true;
        }
        let shared = self.meshes.entry(model.hash()).or_default();
        let look = shared.look.get_or_insert_with(|| Look::Making(make(model, frame.ecs)));
        if let Look::Making(task) = look
            && let Some(mesh) = check_ready(task)
        {
            *look = Look::Ready(frame.ecs.add_asset(mesh));
        }
        match look {
            Look::Making(_) => self.bare.push_back(id),
            Look::Ready(mesh) => dress(*entity, mesh.clone(), model, frame.ecs),
        }
        matches!(look, Look::Ready(_))
    }

    pub fn reveal(&mut self, frame: &mut Frame) {
        self.is_revealed = true;
        self.shown.values().for_each(|&(entity, _)| frame.set(entity, Visibility::Inherited));
    }

    pub fn retire(self, frame: &mut Frame) {
        self.shown.into_values().for_each(|(entity, _)| frame.retire(entity));
    }
}

/// A model may have 100,000 triangles, so its mesh is made off the frame.
#[cfg_attr(
    not(feature = "render"),
    expect(unused_variables, reason = "only the renderer reads it")
)]
fn make(model: &Model, ecs: &World) -> Task<Mesh> {
    let (model, pool) = (model.clone(), AsyncComputeTaskPool::get());
    #[cfg(feature = "render")]
    if ecs.contains_resource::<crate::render::PropMeshes>() {
        return pool.spawn(async move { crate::render::structure_mesh(&model) });
    }
    pool.spawn(async move { mesh_of_model(&model) })
}

#[cfg_attr(
    not(feature = "render"),
    expect(unused_variables, reason = "only the renderer reads it")
)]
fn dress(entity: Entity, mesh: Handle<Mesh>, model: &Model, ecs: &mut World) {
    #[cfg(feature = "render")]
    if let Some(style) = crate::render::structure_style(ecs, model) {
        ecs.entity_mut(entity).insert((Mesh3d(mesh), style));
        return;
    }
    ecs.entity_mut(entity).insert_if_new((Mesh3d(mesh), PropMaterial::default()));
}
