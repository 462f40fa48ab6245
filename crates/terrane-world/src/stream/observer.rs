//! The points that ground is loaded around.

use terrane_base::grid::{Area, check_position};
use terrane_base::{Error, ErrorKind, Result};

const MAX_OBSERVERS: usize = 4096;
/// In metres a second.
const MAX_SPEED: f64 = 1e6;

/// Something that needs ground around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Observer {
    position: [f64; 3],
    /// In metres a second.
    pub(super) velocity: [f64; 3],
    pub(super) is_body: bool,
}

impl Observer {
    /// A viewpoint, in metres. It gets meshes, finer the nearer they are.
    pub fn camera(position: [f64; 3]) -> Self {
        Self { position, velocity: [0.0; 3], is_body: false }
    }

    /// Something that stands on the ground or may hit it, in metres. It gets colliders, and no
    /// meshes. Give it a velocity with [`Stream::set_velocity`](super::Stream::set_velocity).
    pub fn body(position: [f64; 3]) -> Self {
        Self { is_body: true, ..Self::camera(position) }
    }

    pub(super) fn on_map(&self) -> [f64; 2] {
        [self.position[0], self.position[2]]
    }
}

/// Names an observer of one stream. It is never used twice, so a stale one is detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObserverId {
    number: u64,
    pub(super) is_body: bool,
}

#[derive(Default)]
pub(super) struct Observers {
    /// Sorted by id.
    list: Vec<(ObserverId, Observer)>,
    /// Rises with every change.
    pub revision: u64,
    /// Whether they may be deep under the ground, and need the volumes around them.
    may_burrow: bool,
}

impl Observers {
    pub fn new(may_burrow: bool) -> Self {
        Self { may_burrow, ..Self::default() }
    }

    pub fn add(&mut self, observer: Observer) -> Result<ObserverId> {
        check_position(&observer.position)?;
        if self.list.len() == MAX_OBSERVERS {
            return Err(Error::limit(format!(
                "a stream takes at most {MAX_OBSERVERS} cameras and as many bodies"
            )));
        }
        self.revision += 1;
        let id = ObserverId { number: self.revision, is_body: observer.is_body };
        self.list.push((id, observer));
        Ok(id)
    }

    pub fn move_to(&mut self, id: ObserverId, position: [f64; 3]) -> Result<()> {
        check_position(&position)?;
        let index = self.index_of(id)?;
        let before = std::mem::replace(&mut self.list[index].1.position, position);
        self.revision += u64::from(before != position);
        Ok(())
    }

    pub fn set_velocity(&mut self, id: ObserverId, velocity: [f64; 3]) -> Result<()> {
        if !velocity.iter().all(|part| part.abs() <= MAX_SPEED) {
            return Err(Error::argument(format!(
                "the velocity is {velocity:?}; use finite values up to {MAX_SPEED} m/s"
            )));
        }
        let index = self.index_of(id)?;
        let before = std::mem::replace(&mut self.list[index].1.velocity, velocity);
        self.revision += u64::from(before != velocity);
        Ok(())
    }

    pub fn remove(&mut self, id: ObserverId) -> Result<()> {
        self.list.remove(self.index_of(id)?);
        self.revision += 1;
        Ok(())
    }

    fn index_of(&self, id: ObserverId) -> Result<usize> {
        self.list.binary_search_by_key(&id, |(id, _)| *id).map_err(|_| {
            Error::new(ErrorKind::StaleId, "the observer was removed, or belongs to another stream")
        })
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn get(&self, index: usize) -> Option<&Observer> {
        self.list.get(index).map(|(_, observer)| observer)
    }

    /// From the nearest observer to a box; infinite if there is none.
    pub fn distance(&self, area: &Area, heights: [f32; 2]) -> f64 {
        let [low, high] = heights.map(f64::from);
        self.nearest(|observer| {
            let (y, aside) = (observer.position[1], area.distance_squared(observer.on_map()));
            // Ground that is steeply overhead counts as no higher than it is far.
            let under = if self.may_burrow { (low - y).min(aside.sqrt()) } else { low - y };
            let above = (y - high).max(under).max(0.0);
            aside + above * above
        })
    }

    /// From the nearest observer to `area`, as seen from above.
    pub fn distance_on_map(&self, area: &Area) -> f64 {
        self.nearest(|observer| area.distance_squared(observer.on_map()))
    }

    fn nearest(&self, squared: impl Fn(&Observer) -> f64) -> f64 {
        self.list.iter().map(|(_, observer)| squared(observer)).fold(f64::INFINITY, f64::min).sqrt()
    }
}
