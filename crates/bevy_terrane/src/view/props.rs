//! An entity for each prop, under one for each batch. Bevy draws those of one mesh as instances.

use std::collections::VecDeque;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{BatchId, PropBatch, PropId};

use super::frame::{Frame, visibility};
use super::models::Models;
use crate::observers::ObserverState;

/// Props that one deferred step spawns or brings up to date.
const STEP_PROPS: usize = 16;
/// A batch turns distant this much further out than it turns near.
const HYSTERESIS: f64 = 1.1;

/// A tree, a rock or a tuft. It keeps its entity while it is in range, also when its ground moves.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TerrainProp {
    /// Its permanent id, as [`Edit::RemoveProp`](terrane::Edit::RemoveProp) takes it.
    pub id: PropId,
    /// Its place in [`terrane::World::prop_kinds`].
    pub kind: usize,
    /// Which of its kind's shapes it has, from 0.
    pub variant: u32,
}

struct Batch {
    entity: Entity,
    props: PropBatch,
    /// One for each instance.
    members: Vec<Option<Entity>>,
    /// How many of them are up to date.
    done: usize,
    is_distant: bool,
}

pub(super) struct Props {
    models: Models,
    batches: FxHashMap<BatchId, Batch>,
    /// Removed in this update. A successor may still take over their entities.
    leaving: Vec<Batch>,
    unfinished: VecDeque<BatchId>,
    cameras: Vec<[f64; 2]>,
    is_revealed: bool,
}

impl Props {
    pub fn new(world: &terrane::World, frame: &Frame) -> Self {
        Self {
            models: Models::new(world, frame),
            batches: default(),
            leaving: Vec::new(),
            unfinished: VecDeque::new(),
            cameras: Vec::new(),
            is_revealed: false,
        }
    }

    pub fn count(&self) -> usize {
        self.batches.values().map(|batch| batch.members.len()).sum()
    }

    /// Whether no camera is within `heights` times the height of the batch's kind.
    fn is_beyond(models: &Models, cameras: &[[f64; 2]], props: &PropBatch, heights: f64) -> bool {
        let (area, reach) = (props.area(), heights * models.height(props.kind()));
        cameras.iter().all(|camera| {
            let [x, z] = [0, 1].map(|i| camera[i] - camera[i].clamp(area.min[i], area.max[i]));
            x * x + z * z > reach * reach
        })
    }

    pub fn follow(&mut self, located: &[ObserverState], heights: f64) {
        let cameras = located.iter().filter(|observer| !observer.is_body);
        self.cameras = cameras.map(|camera| [camera.position[0], camera.position[2]]).collect();
        for (&id, batch) in &mut self.batches {
            let heights = if batch.is_distant { heights } else { heights * HYSTERESIS };
            let is_distant = Self::is_beyond(&self.models, &self.cameras, &batch.props, heights);
            if is_distant != batch.is_distant {
                (batch.is_distant, batch.done) = (is_distant, 0);
                self.unfinished.push_back(id);
            }
        }
    }

    pub fn add(&mut self, id: BatchId, props: PropBatch, frame: &mut Frame) {
        let is_distant =
            Self::is_beyond(&self.models, &self.cameras, &props, frame.settings.distant_props);
        let same_place =
            |old: &Batch| old.props.kind() == props.kind() && old.props.area() == props.area();
        let (entity, members) = if let Some(at) = self.leaving.iter().position(same_place) {
            let old = self.leaving.swap_remove(at);
            let mut alive: FxHashMap<_, _> = old.props.ids().iter().zip(old.members).collect();
            let members = props.ids().iter().map(|id| alive.remove(id).flatten()).collect();
            alive.into_values().flatten().for_each(|gone| frame.despawn(gone));
            self.unfinished.push_front(id);
            (old.entity, members)
        } else {
            let batch =
                (frame.place(props.origin()), visibility(self.is_revealed), ChildOf(frame.terrain));
            self.unfinished.push_back(id);
            (frame.ecs.spawn(batch).id(), vec![None; props.ids().len()])
        };
        self.batches.insert(id, Batch { entity, props, members, done: 0, is_distant });
    }

    pub fn remove(&mut self, id: BatchId) {
        self.leaving.extend(self.batches.remove(&id));
    }

    pub fn end_update(&mut self, frame: &mut Frame) {
        self.leaving.drain(..).for_each(|batch| frame.retire(batch.entity));
    }

    pub fn has_deferred(&self) -> bool {
        !self.unfinished.is_empty()
    }

    pub fn step_deferred(&mut self, frame: &mut Frame) -> bool {
        let Some(id) = self.unfinished.pop_front() else { return false };
        let batch = self.batches.get_mut(&id);
        let Some(batch) = batch.filter(|batch| frame.ecs.get_entity(batch.entity).is_ok()) else {
            return true;
        };
        let end = batch.members.len().min(batch.done + STEP_PROPS);
        for at in batch.done..end {
            let (kind, instance) = (batch.props.kind(), batch.props.instances()[at]);
            let transform = Transform {
                translation: instance.position.into(),
                rotation: Quat::from_array(instance.rotation),
                scale: Vec3::splat(instance.scale),
            };
            let model = self.models.get(kind, instance.variant, frame.ecs);
            if let Some(entity) = batch.members[at] {
                frame.set(entity, transform);
                if let Some(model) = model {
                    frame.set(entity, model.mesh(batch.is_distant));
                }
                continue;
            }
            let prop = TerrainProp { id: batch.props.ids()[at], kind, variant: instance.variant };
            let bare = (prop, transform, Visibility::Inherited, ChildOf(batch.entity));
            batch.members[at] = Some(match model {
                Some(model) => frame.ecs.spawn((bare, model.bundle(batch.is_distant))).id(),
                None => frame.ecs.spawn(bare).id(),
            });
        }
        batch.done = end;
        if end < batch.members.len() {
            self.unfinished.push_front(id);
        }
        true
    }

    pub fn reveal(&mut self, frame: &mut Frame) {
        self.is_revealed = true;
        self.batches.values().for_each(|batch| frame.set(batch.entity, Visibility::Inherited));
    }

    pub fn retire(self, frame: &mut Frame) {
        self.batches.into_values().for_each(|batch| frame.retire(batch.entity));
    }
}
