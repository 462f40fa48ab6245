//! Which tiles are to be built, and in what order.
//!
//! Tiles that a caller waits for are built first come, first served, so one that changes in every
//! frame goes to the back of the queue each time.

use rustc_hash::FxHashMap;
use terrane_base::jobs::Priority;

use super::Key;

/// A tile that is not requested again in this many rounds is no longer built.
pub(super) const REQUEST_ROUNDS: u64 = 120;
/// After this many needed tiles, the nearest prefetched one joins the queue.
const PROMOTE_EVERY: u64 = 4;

struct Request {
    /// In metres. Nearer prefetches are built first.
    distance: f64,
    /// Its place in the queue of needed tiles; `None` for a prefetch.
    ticket: Option<u64>,
    /// The round in which it was last requested.
    round: u64,
}

#[derive(Default)]
pub(super) struct Requests {
    all: FxHashMap<Key, Request>,
    /// Calls on the navmesh so far, less those in which a tile was under way and none was finished.
    pub round: u64,
    /// Tickets handed out, and served.
    issued: u64,
    served: u64,
}

impl Requests {
    fn renew(&mut self, key: Key, distance: f64) -> &mut Request {
        let request = self.all.entry(key).or_insert(Request { distance, ticket: None, round: 0 });
        (request.distance, request.round) = (request.distance.min(distance), self.round);
        request
    }

    /// For a tile that may soon be needed.
    pub fn prefetch(&mut self, key: Key, distance: f64) {
        self.renew(key, distance);
    }

    /// Queues a tile that a caller waits for, unless it is queued.
    pub fn need(&mut self, key: Key) {
        self.issued += 1;
        let ticket = self.issued;
        self.renew(key, 0.0).ticket.get_or_insert(ticket);
    }

    /// Puts a tile at the head of the queue, for a call that blocks on it.
    pub fn need_now(&mut self, key: Key) {
        self.renew(key, 0.0).ticket = Some(0);
    }

    /// Ends a tile's request, and says whether it was needed and not only prefetched.
    pub fn finish(&mut self, key: &Key) -> bool {
        let was_needed = self.all.remove(key).is_some_and(|request| request.ticket.is_some());
        self.served += u64::from(was_needed);
        if was_needed && self.served.is_multiple_of(PROMOTE_EVERY) {
            let others = self.all.values_mut().filter(|request| request.ticket.is_none());
            if let Some(nearest) = others.min_by(|a, b| a.distance.total_cmp(&b.distance)) {
                self.issued += 1;
                nearest.ticket = Some(self.issued);
            }
        }
        was_needed
    }

    pub fn end_round(&mut self) {
        self.round += 1;
        self.all.retain(|_, request| request.round + REQUEST_ROUNDS > self.round);
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn jobs(&self) -> Vec<(Priority, Key)> {
        // A millimetre for each place keeps the queue ahead of a stream's meshes.
        const PLACE: f64 = 1e-3;
        let (mut queued, mut jobs) = (Vec::new(), Vec::with_capacity(self.all.len()));
        for (&key, request) in &self.all {
            match request.ticket {
                Some(ticket) => queued.push((ticket, key)),
                None => jobs.push((Priority::render(request.distance), key)),
            }
        }
        queued.sort_unstable();
        let places = (0..).map(|place| Priority::refresh(f64::from(place) * PLACE));
        jobs.extend(places.zip(queued.into_iter().map(|(_, key)| key)));
        jobs
    }
}
