//! A stream whose observers are nodes.

use std::time::Duration;

use glam::DVec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{Change, Observer, ObserverId, Stream, StreamSettings, World};
use terrane_look::live::Spawner;

/// In metres a second. Anything faster has teleported, and needs no ground along its way.
const FASTEST: f64 = 2000.0;

#[derive(Clone, Copy)]
pub struct Located {
    pub node: InstanceId,
    /// In the world.
    pub position: [f64; 3],
}

pub struct Feed {
    /// It is `None` only while this is dropped.
    stream: Option<Box<Stream>>,
    observer: fn([f64; 3]) -> Observer,
    known: FxHashMap<InstanceId, (ObserverId, [f64; 3])>,
    /// The changes that scripts hear of, until the terrain takes them.
    pub events: Vec<Change>,
    /// The last failure, which the stream repeats in every update.
    failure: Option<terrane::Error>,
    spawner: Spawner,
}

impl Feed {
    pub fn new(
        world: &World,
        settings: StreamSettings,
        observer: fn([f64; 3]) -> Observer,
        spawner: Spawner,
    ) -> terrane::Result<Self> {
        let (stream, (known, events, failure)) =
            (Stream::new(world, settings)?, Default::default());
        Ok(Self { stream: Some(stream.into()), observer, known, events, failure, spawner })
    }

    pub fn stream(&self) -> &Stream {
        self.stream.as_deref().expect("it has a stream until it is dropped")
    }

    /// With some `seconds` since the last call, the observers get velocities. A node that is nowhere in the
    /// world, or past the stream's limit on their number, gets no ground.
    pub fn follow(&mut self, located: &[Located], seconds: f64) {
        let Some(stream) = self.stream.as_deref_mut() else { return };
        let mut old = std::mem::take(&mut self.known);
        for &Located { node, position } in located {
            let known = old.remove(&node);
            let Some((id, before)) = known
                .or_else(|| Some((stream.add_observer((self.observer)(position)).ok()?, position)))
            else {
                continue;
            };
            self.known.insert(node, (id, position));
            let step = DVec3::from(position) - DVec3::from(before);
            if stream.move_observer(id, position).is_ok() && seconds > 0.0 {
                let velocity =
                    if step.length() < FASTEST * seconds { step / seconds } else { DVec3::ZERO };
                _ = stream.set_velocity(id, velocity.into());
            }
        }
        old.into_values().for_each(|(id, _)| _ = stream.remove_observer(id));
    }

    /// Hands over a frame's changes. With no budget, it waits for all that the observers want.
    pub fn take(&mut self, budget: Option<Duration>, mut apply: impl FnMut(&Change)) {
        let Some(stream) = self.stream.as_deref_mut() else { return };
        let before = self.failure.take();
        let changes = match budget {
            Some(budget) => stream.update(budget),
            None => stream.load(),
        };
        for change in changes {
            apply(&change);
            match &change {
                Change::Failed { error, .. } => {
                    self.failure = Some(error.clone());
                    self.events.extend((self.failure != before).then_some(change));
                }
                Change::AddSite { .. }
                | Change::RemoveSite { .. }
                | Change::AddStructure { .. }
                | Change::RemoveStructure { .. } => self.events.push(change),
                _ => {}
            }
        }
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        // Freeing its meshes takes longer than a frame has.
        self.spawner.discard(self.stream.take());
    }
}
