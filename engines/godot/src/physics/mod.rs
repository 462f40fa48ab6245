//! Keeps the ground solid around bodies, in Godot Physics or Jolt.

mod body;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use terrane::{Change, Collider, ColliderId, Observer, StreamSettings, World};
use terrane_look::live::Spawner;

use self::body::Body;
use crate::feed::{Feed, Located};
use crate::origin::Origin;

pub use self::body::{Style, surface_of};

/// In metres. A frame waits for the ground of a body that is lower over it than this.
const URGENT_HEIGHT: f64 = 16.0;
/// In metres. A body's origin may be at its feet, so its floor is looked for from this far above.
const PROBE_HEIGHT: f64 = 0.5;

/// In metres. In another world a body is buried if it is deeper than the first, and is lifted no higher than the second.
const BURIAL: [f64; 2] = [0.1, 2.0];

/// The bits of a tile's corner.
type Key = [u64; 2];

struct Tile {
    shape: Collider,
    ground: Body,
    /// By the id of each part.
    volumes: FxHashMap<u64, Body>,
}

/// The ground that bodies had before their colliders were dropped.
#[derive(Default)]
pub struct Former(FxHashMap<Key, Collider>);

pub struct Solid {
    pub feed: Feed,
    style: Style,
    tiles: FxHashMap<Key, Tile>,
    keys: FxHashMap<ColliderId, Key>,
    /// The first is built part by part, and takes its tile's place all at once.
    waiting: VecDeque<Collider>,
    /// Its volumes so far. They are on no layer yet.
    staged: FxHashMap<u64, Body>,
    former: Former,
}

/// What happened to the ground under a body.
pub struct Disturbed {
    pub body: Located,
    /// In metres: how far it must rise not to be buried. A collider has no inside, so it would fall for ever.
    pub rise: f64,
}

fn key_of(shape: &Collider) -> Key {
    shape.area().min.map(f64::to_bits)
}

impl Solid {
    pub fn new(
        world: &World,
        settings: StreamSettings,
        style: Style,
        (spawner, former): (Spawner, Former),
    ) -> terrane::Result<Self> {
        let (tiles, keys, waiting, staged) = Default::default();
        Ok(Self {
            feed: Feed::new(world, settings, Observer::body, spawner)?,
            style,
            tiles,
            keys,
            waiting,
            staged,
            former,
        })
    }

    pub fn into_former(self) -> Former {
        Former(self.tiles.into_iter().map(|(key, own)| (key, own.shape)).collect())
    }

    pub fn set_origin(&mut self, origin: Origin) {
        self.set_style(Style { origin, ..self.style });
    }

    pub fn set_style(&mut self, style: Style) {
        if std::mem::replace(&mut self.style, style) != style {
            let bodies =
                self.tiles.values().flat_map(|own| own.volumes.values().chain([&own.ground]));
            bodies.for_each(|own| own.set_style(&style));
        }
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// With no budget, or if a body is about to miss its ground, it waits for all that the bodies want.
    pub fn update(
        &mut self,
        (bodies, seconds): (&[Located], f64),
        budget: Option<Duration>,
    ) -> Vec<Disturbed> {
        let started = Instant::now();
        self.feed.follow(bodies, seconds);
        let budget = budget.filter(|_| !bodies.iter().any(|own| self.is_urgent(own.position)));
        let mut leaving = Vec::new();
        self.feed.take(budget.map(|own| own / 2), |change| match change {
            Change::RemoveCollider { collider, .. } => {
                let key = self.keys.remove(collider);
                self.waiting.retain(|own| Some(key_of(own)) != key);
                leaving.extend(key);
            }
            Change::AddCollider { collider, shape, .. } => {
                leaving.retain(|&own| own != key_of(shape));
                self.keys.insert(*collider, key_of(shape));
                self.waiting.push_back(shape.clone());
            }
            _ => {}
        });
        leaving.iter().for_each(|key| drop(self.tiles.remove(key)));

        // One step is taken in any case, so that a tiny budget still gets there.
        let mut disturbed = Vec::new();
        while let Some(shape) = self.waiting.front().cloned() {
            disturbed.extend(self.build_step(shape, bodies));
            if budget.is_some_and(|own| started.elapsed() > own / 2) {
                break;
            }
        }
        disturbed
    }

    fn is_urgent(&self, [x, y, z]: [f64; 3]) -> bool {
        let (stream, is_unbuilt) = (self.feed.stream(), |own: &Collider| {
            own.area().contains([x, z]) && !self.tiles.contains_key(&key_of(own))
        });
        (!stream.is_solid_at([x, z]) || self.waiting.iter().any(is_unbuilt))
            && matches!(stream.world().height([x, z]), Ok(Some(ground)) if y < ground + URGENT_HEIGHT)
    }

    fn build_step(&mut self, shape: Collider, bodies: &[Located]) -> Vec<Disturbed> {
        let (key, old) = (key_of(&shape), self.tiles.get(&key_of(&shape)));
        let is_built = |id| {
            self.staged.contains_key(&id) || old.is_some_and(|own| own.volumes.contains_key(&id))
        };
        if let Some(part) = shape.volumes().iter().find(|own| !is_built(own.id())) {
            let body = Body::of_volume(part, &shape);
            body.set_style(&Style { layer: 0, ..self.style });
            self.staged.insert(part.id(), body);
            return Vec::new();
        }
        self.waiting.pop_front();
        let (ground, mut old) = (Body::of_ground(&shape), self.tiles.remove(&key));
        let mut staged = std::mem::take(&mut self.staged);
        staged.values().chain([&ground]).for_each(|own| own.set_style(&self.style));
        let mut take =
            |id| Some((id, staged.remove(&id).or_else(|| old.as_mut()?.volumes.remove(&id))?));
        let volumes = shape.volumes().iter().filter_map(|own| take(own.id())).collect();

        let area = shape.area().grown(2.0);
        let near = bodies.iter().filter(|own| area.contains([own.position[0], own.position[2]]));
        let former = self.former.0.remove(&key);
        let disturbed = near.filter_map(|&body| {
            let rise = match &old {
                Some(old) => rise_after_edit(&old.shape, &shape, body.position),
                None => rise_in_new_world(former.as_ref()?, &shape, body.position),
            };
            // Two tiles have their edge, and only one may lift what stands on it.
            let is_own =
                body.position[0] < shape.area().max[0] && body.position[2] < shape.area().max[1];
            Some(Disturbed { body, rise: rise.filter(|_| is_own).unwrap_or(0.0) })
        });
        let disturbed = disturbed.collect();
        self.tiles.insert(key, Tile { shape, ground, volumes });
        disturbed
    }
}

/// A body keeps its height over the floor that it had, unless it is well clear of the new one.
fn rise_after_edit(before: &Collider, after: &Collider, [x, y, z]: [f64; 3]) -> Option<f64> {
    let floor = before.floor([x, y + PROBE_HEIGHT, z])?;
    Some(after.surface_over([x, floor.midpoint(y).max(floor + 0.01), z])? - floor)
}

/// The game may have put a body in its place for this world already, so only one that is buried rises.
fn rise_in_new_world(before: &Collider, after: &Collider, [x, y, z]: [f64; 3]) -> Option<f64> {
    let clearance = y - before.floor([x, y + PROBE_HEIGHT, z])?;
    Some(after.surface_over([x, y + BURIAL[0], z])? - y + clearance.clamp(0.0, BURIAL[1]))
}
