//! Which tiles are to be built, and in what order.
//!
//! Tiles that work waits for are built first come, first served, so one that changes in every frame
//! goes to the back of the line each time.

use rustc_hash::FxHashMap;
use terrane_base::jobs::Priority;

use crate::tiles::Key;

/// A tile that nobody has asked for again in this many rounds is no longer built.
pub(super) const WISH_ROUNDS: u64 = 120;
/// After this many tiles from the line, one that is only wished for joins it.
const PROMOTE_EVERY: u64 = 4;

struct Wish {
    /// From where work is, in metres.
    distance: f64,
    /// Its place in the line, if it is in it.
    ticket: Option<u64>,
    /// In which it was last asked for.
    round: u64,
}

#[derive(Default)]
pub(super) struct Wishes {
    all: FxHashMap<Key, Wish>,
    /// Calls on the navmesh so far.
    pub round: u64,
    /// Tickets handed out, and served.
    issued: u64,
    served: u64,
}

impl Wishes {
    fn renew(&mut self, key: Key, distance: f64) -> &mut Wish {
        let wish = self.all.entry(key).or_insert(Wish { distance, ticket: None, round: 0 });
        (wish.distance, wish.round) = (wish.distance.min(distance), self.round);
        wish
    }

    /// For a tile that may soon be needed.
    pub fn wish(&mut self, key: Key, distance: f64) {
        self.renew(key, distance);
    }

    /// Puts a tile in the line, unless it is there.
    pub fn need(&mut self, key: Key) {
        self.issued += 1;
        let ticket = self.issued;
        self.renew(key, 0.0).ticket.get_or_insert(ticket);
    }

    /// Puts a tile at the head of the line, for a call that blocks on it.
    pub fn need_now(&mut self, key: Key) {
        self.renew(key, 0.0).ticket = Some(0);
    }

    /// Notes that a tile's job has ended, and says whether it was in the line.
    pub fn grant(&mut self, key: &Key) -> bool {
        let was_in_line = self.all.remove(key).is_some_and(|wish| wish.ticket.is_some());
        self.served += u64::from(was_in_line);
        if was_in_line && self.served.is_multiple_of(PROMOTE_EVERY) {
            let others = self.all.values_mut().filter(|wish| wish.ticket.is_none());
            if let Some(nearest) = others.min_by(|a, b| a.distance.total_cmp(&b.distance)) {
                self.issued += 1;
                nearest.ticket = Some(self.issued);
            }
        }
        was_in_line
    }

    pub fn end_round(&mut self) {
        self.round += 1;
        self.all.retain(|_, wish| wish.round + WISH_ROUNDS > self.round);
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn jobs(&self) -> Vec<(Priority, Key)> {
        // A millimetre for each place keeps the line ahead of a stream's meshes.
        const PLACE: f64 = 1e-3;
        let (mut line, mut jobs) = (Vec::new(), Vec::with_capacity(self.all.len()));
        for (&key, wish) in &self.all {
            match wish.ticket {
                Some(ticket) => line.push((ticket, key)),
                None => jobs.push((Priority::render(wish.distance), key)),
            }
        }
        line.sort_unstable();
        let places = (0..).map(|place| Priority::refresh(f64::from(place) * PLACE));
        jobs.extend(places.zip(line.into_iter().map(|(_, key)| key)));
        jobs
    }
}
