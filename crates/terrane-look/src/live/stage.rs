//! What the look is of in this frame, and whether all of it is there.

use std::sync::Arc;
use std::time::Duration;

use terrane_base::grid::{Area, MAX_COORDINATE};
use terrane_base::jobs::Budget;
use terrane_world::stream::StreamSettings;
use terrane_world::world::World;

use super::{Edited, Limits, MAX_EYES, Packer, Spawner, Watcher};

/// In frames: the longest that finer work waits for a first view, which a fast camera may never have.
const PATIENCE: u32 = 90;

/// What a host has on screen.
pub struct Seen<'a> {
    pub world: &'a World,
    /// Whether that was another in the last frame.
    pub is_new_world: bool,
    pub stream: &'a StreamSettings,
    /// Whether the stream has all that the eyes want.
    pub is_streamed: bool,
    pub eyes: &'a [[f64; 3]],
    pub quality: Limits,
    pub is_natural: bool,
}

pub struct Shown {
    pub world: World,
    pub packer: Arc<Packer>,
    watcher: Watcher,
    /// The ground that may be shown, and how far from an eye, in metres.
    pub limits: Area,
    pub range: f64,
    pub has_props: bool,
}

pub struct Stage {
    pub spawner: Spawner,
    /// `None` until a camera looks at a terrain.
    pub shown: Option<Shown>,
    /// Whether that is another world than in the last frame, or none.
    pub is_new_world: bool,
    /// Likewise, or whether its range or its quality has changed.
    pub is_new: bool,
    pub quality: Limits,
    /// Whether the ground has its own colours.
    pub is_natural: bool,
    /// Whether the first view has arrived. Finer work waits for it.
    pub has_ground: bool,
    /// Of the world, in frames.
    age: u32,
    /// In the world's metres.
    pub eyes: Vec<[f64; 3]>,
    pub edits: Vec<Edited>,
    /// Around the water that has moved since the last frame.
    pub flooded: Option<Area>,
    /// The parts of the look set these in each frame that they have work left.
    pub awaits_textures: bool,
    pub is_refining: bool,
    uploads: Budget,
}

impl Stage {
    pub fn new(spawner: Spawner, quality: Limits) -> Self {
        Self {
            spawner,
            shown: None,
            is_new_world: false,
            is_new: false,
            quality,
            is_natural: false,
            has_ground: false,
            age: 0,
            eyes: Vec::new(),
            edits: Vec::new(),
            flooded: None,
            awaits_textures: false,
            is_refining: false,
            uploads: Budget::UNLIMITED,
        }
    }

    /// Starts a frame.
    pub fn follow(&mut self, seen: Option<Seen>) {
        (self.awaits_textures, self.is_refining) = (false, false);
        let Some(Seen { world, is_new_world, stream, is_streamed, eyes, quality, is_natural }) =
            seen
        else {
            self.is_new_world = self.shown.take().is_some();
            self.is_new = self.is_new_world;
            self.eyes.clear();
            return;
        };
        let old = self.shown.take().filter(|_| !is_new_world);
        let everywhere = world.reachable().area(world.spacing());
        let limits = stream.area.and_then(|area| area.overlap(&everywhere)).unwrap_or(everywhere);
        // The stream refuses any other range.
        let given = stream.view_range.filter(|range| range.is_finite() && *range > 0.0);
        let range = given.unwrap_or_else(|| Self::usual_range(world, stream.area.map(|_| limits)));
        let has_props = stream.prop_detail > 0.0;
        let is_alike =
            |old: &Shown| (old.limits, old.range, old.has_props) == (limits, range, has_props);
        self.is_new_world = old.is_none();
        self.is_new = self.quality != quality || !old.as_ref().is_some_and(is_alike);
        self.age = if self.is_new_world { 0 } else { self.age.saturating_add(1) };
        self.has_ground =
            is_streamed || self.age > PATIENCE || self.has_ground && !self.is_new_world;
        let (packer, mut watcher) = old.map_or_else(
            || (Arc::new(Packer::new(world)), Watcher::new(world)),
            |old| (old.packer, old.watcher),
        );
        (self.edits, self.quality, self.is_natural) = (watcher.poll(world), quality, is_natural);
        self.flooded = watcher.flooded;
        let is_valid = |eye: &[f64; 3]| eye.iter().all(|own| own.abs() <= MAX_COORDINATE);
        self.eyes = eyes.iter().copied().filter(is_valid).take(MAX_EYES).collect();
        self.shown =
            Some(Shown { world: world.clone(), packer, watcher, limits, range, has_props });
    }

    /// Starts a frame, for a host that makes a new stage for each world and quality.
    pub fn advance(
        &mut self,
        world: &World,
        stream: &StreamSettings,
        eyes: &[[f64; 3]],
        is_streamed: bool,
    ) {
        self.follow(Some(Seen {
            world,
            is_new_world: false,
            stream,
            is_streamed,
            eyes,
            quality: self.quality,
            is_natural: true,
        }));
    }

    /// In metres: how far a stream reaches that names no range, and shows `area` or all of the world.
    pub fn usual_range(world: &World, area: Option<Area>) -> f64 {
        // With room for a camera that looks on from outside.
        let across = |own: Area| 1.6 * own.size()[0].hypot(own.size()[1]);
        area.or(world.bounds()).map_or(8192.0 * world.spacing(), across)
    }

    /// For a host that uploads on its main thread: none starts after this long from now.
    pub fn limit_uploads(&mut self, time: Duration) {
        self.uploads = Budget::new(time);
    }

    pub fn may_upload(&self) -> bool {
        !self.uploads.is_spent()
    }

    /// From the nearest eye, as seen from above.
    pub fn distance_to(&self, area: &Area) -> f64 {
        self.eyes
            .iter()
            .map(|&[x, _, z]| area.distance_squared([x, z]))
            .fold(f64::INFINITY, f64::min)
            .sqrt()
    }
}
