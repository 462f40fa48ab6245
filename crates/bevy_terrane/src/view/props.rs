//! An entity for each prop, under one for each batch. Bevy draws those of one mesh as instances.

use std::collections::VecDeque;

use bevy::math::DVec3;
use bevy::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{BatchId, PropBatch};

use super::frame::{Frame, visibility};
use super::models::{Detail, Models, Target};
use crate::observers::ObserverState;
use crate::opening::Textured;
use crate::parts::TerrainProp;

/// One deferred step spawns or changes at most this many props, and looks at at most this many.
const STEP_CHANGES: usize = 16;
const STEP_PROPS: usize = 256;
/// A prop turns distant this much further out than it turns near.
const HYSTERESIS: f64 = 1.1;
/// In metres: the least that the cameras move before a batch is looked at again.
const LEAST_SLACK: f64 = 3.0;

struct Batch {
    entity: Entity,
    props: PropBatch,
    /// One for each instance.
    members: Vec<Option<(Entity, Detail)>>,
    /// How many of them are up to date.
    done: usize,
    /// Whether their places may have changed.
    has_moved: bool,
    /// None needs another mesh until the cameras have travelled this far.
    valid_until: f64,
}

pub(super) struct Props {
    models: Models,
    batches: FxHashMap<BatchId, Batch>,
    /// Removed in this update. A successor may still take over their entities.
    leaving: Vec<Batch>,
    unfinished: VecDeque<BatchId>,
    cameras: Vec<DVec3>,
    /// In metres: the sum over all frames of the most that a camera moved.
    travelled: f64,
    is_revealed: bool,
}

impl Props {
    pub fn new(world: &terrane::World, textured: Textured, frame: &mut Frame) -> Self {
        Self {
            models: Models::new(world, textured, frame),
            batches: default(),
            leaving: Vec::new(),
            unfinished: VecDeque::new(),
            cameras: Vec::new(),
            travelled: 0.0,
            is_revealed: false,
        }
    }

    pub fn count(&self) -> usize {
        self.batches.values().map(|batch| batch.members.len()).sum()
    }

    pub fn follow(&mut self, located: &[ObserverState], frame: &mut Frame) {
        let cameras = located
            .iter()
            .filter(|observer| !observer.is_body)
            .map(|own| DVec3::from(own.position));
        let before =
            std::mem::replace(&mut self.cameras, cameras.filter(|own| own.is_finite()).collect());
        let is_stale =
            self.models.follow(frame, self.is_revealed) || before.len() != self.cameras.len();
        self.travelled += before
            .iter()
            .zip(&self.cameras)
            .map(|(then, now)| then.distance(*now).min(1e6))
            .fold(0.0, f64::max);
        for (&id, batch) in &mut self.batches {
            if is_stale {
                batch.valid_until = f64::NEG_INFINITY;
            }
            if batch.done == batch.members.len() && batch.valid_until < self.travelled {
                (batch.done, batch.valid_until) = (0, f64::INFINITY);
                self.unfinished.push_front(id);
            }
        }
    }

    pub fn add(&mut self, id: BatchId, props: PropBatch, frame: &mut Frame) {
        let same_place =
            |old: &Batch| old.props.kind() == props.kind() && old.props.area() == props.area();
        let (entity, members) = if let Some(at) = self.leaving.iter().position(same_place) {
            let old = self.leaving.swap_remove(at);
            let mut alive: FxHashMap<_, _> = old.props.ids().iter().zip(old.members).collect();
            let members = props.ids().iter().map(|id| alive.remove(id).flatten()).collect();
            alive.into_values().flatten().for_each(|(gone, _)| frame.despawn(gone));
            self.unfinished.push_front(id);
            (old.entity, members)
        } else {
            let batch =
                (frame.place(props.origin()), visibility(self.is_revealed), ChildOf(frame.terrain));
            self.unfinished.push_back(id);
            (frame.ecs.spawn(batch).id(), vec![None; props.ids().len()])
        };
        self.batches.insert(
            id,
            Batch { entity, props, members, done: 0, has_moved: true, valid_until: f64::INFINITY },
        );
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
        let (kind, origin) = (batch.props.kind(), DVec3::from(batch.props.origin()));
        let ((ranges, axes), end, mut changes) =
            (self.models.ranges(kind), batch.members.len().min(batch.done + STEP_PROPS), 0);
        while batch.done < end && changes < STEP_CHANGES {
            let (member, instance) =
                (&mut batch.members[batch.done], batch.props.instances()[batch.done]);
            let prop =
                TerrainProp { id: batch.props.ids()[batch.done], kind, variant: instance.variant };
            batch.done += 1;
            let foot = origin + Vec3::from(instance.position).as_dvec3();
            let distance = self
                .cameras
                .iter()
                .map(|camera| ((camera - foot) * axes).length_squared())
                .fold(f64::MAX, f64::min)
                .sqrt();
            let (detail, slack) = detail_at(distance, ranges, member.map(|(_, detail)| detail));
            batch.valid_until = batch.valid_until.min(self.travelled + slack.max(LEAST_SLACK));
            let transform = Transform {
                translation: instance.position.into(),
                rotation: Quat::from_array(instance.rotation),
                scale: Vec3::splat(instance.scale),
            };
            if let Some((entity, _)) = member.filter(|_| batch.has_moved) {
                frame.set(entity, transform);
                changes += 1;
            }
            if member.is_none_or(|(_, known)| known != detail) {
                let target = member.map_or(Target::New(transform, batch.entity), |(entity, _)| {
                    Target::Known(entity)
                });
                *member = Some((self.models.dress(prop, detail, target, frame.ecs), detail));
                changes += 1;
            }
        }
        if batch.done < batch.members.len() {
            self.unfinished.push_front(id);
        } else {
            batch.has_moved = false;
        }
        true
    }

    pub fn reveal(&mut self, frame: &mut Frame) {
        self.is_revealed = true;
        self.models.reveal(frame);
        self.batches.values().for_each(|batch| frame.set(batch.entity, Visibility::Inherited));
    }

    pub fn retire(self, frame: &mut Frame) {
        self.batches.into_values().for_each(|batch| frame.retire(batch.entity));
    }
}

/// What a prop at `distance` should have, and how far that is from changing.
fn detail_at(distance: f64, ranges: [f64; 2], present: Option<Detail>) -> (Detail, f64) {
    let limit = |range: f64, within: Detail| {
        if present.is_some_and(|own| own <= within) { range * HYSTERESIS } else { range }
    };
    let [near, end] = [limit(ranges[0], Detail::Near), limit(ranges[1], Detail::Distant)];
    if distance <= near {
        (Detail::Near, near - distance)
    } else if distance <= end {
        (Detail::Distant, (distance - ranges[0]).min(end - distance))
    } else {
        (Detail::Bare, distance - ranges[1])
    }
}
