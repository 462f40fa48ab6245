//! Keeps things that are edited in every frame from taking every turn to be built.
//!
//! Each is built again once in a round, and then goes behind the others. A round ends when something
//! is built for the first time, or when only those that have had their turn are left.

/// The round in which a thing was last built again.
#[derive(Clone, Copy, Default)]
pub(super) struct Turn(Option<u64>);

#[derive(Default)]
pub(super) struct RoundRobin {
    round: u64,
}

impl RoundRobin {
    pub fn has_had(&self, turn: Turn) -> bool {
        turn.0 == Some(self.round)
    }

    /// Notes that a build has been handed over.
    pub fn take(&mut self, turn: &mut Turn, is_first_build: bool) {
        self.round += u64::from(is_first_build || self.has_had(*turn));
        turn.0 = (!is_first_build).then_some(self.round);
    }
}
