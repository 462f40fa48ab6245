//! One step of undo or redo, in memory or in a temporary file.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use terrane_base::store::{Record, Spill, Store};
use terrane_base::{Error, ErrorKind, Result};

use super::Delta;
use super::delta::ReadDiffs;
use super::players::Ticket;

const SHELF: &str = "undo";

/// Shared by all worlds, since a history that is taken over shares its store.
static NEXT_KEY: AtomicU64 = AtomicU64::new(0);

/// A correction to the deltas of every step.
pub(super) type Amendment = Arc<dyn Fn(&mut Delta) + Send + Sync>;

/// A `Delta` in a store. Dropping it deletes the record.
struct Spilled {
    store: Arc<dyn Store>,
    key: [u8; 8],
    readers: Vec<ReadDiffs>,
}

#[derive(Clone)]
enum Part {
    Held(Delta),
    /// With what must be done to it when it is read back, in order.
    Spilled(Arc<Spilled>, Vec<Amendment>),
}

/// What takes the world from one state to the next, in parts that are put in place in order.
#[derive(Clone, Default)]
pub(crate) struct Step {
    parts: Vec<Part>,
    /// The size of the parts since the last `spill`, and that of those before it.
    held: usize,
    spilled: usize,
    /// The entry that it made in a player's own history.
    pub(super) ticket: Option<Ticket>,
}

impl From<Delta> for Step {
    fn from(delta: Delta) -> Self {
        let mut step = Self::default();
        step.push(delta);
        step
    }
}

impl Step {
    /// Adds a part that comes before the others.
    pub(super) fn push(&mut self, delta: Delta) {
        if delta.0.is_empty() {
            return;
        }
        self.held += delta.bytes();
        self.parts.reserve_exact(1);
        self.parts.insert(0, Part::Held(delta));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub(super) fn held_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.parts[..]) + self.held
    }

    /// Before compression.
    pub(super) fn spilled_bytes(&self) -> usize {
        self.spilled
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = Result<Delta>> {
        self.parts.iter().map(|part| match part {
            Part::Held(delta) => Ok(delta.clone()),
            Part::Spilled(spilled, amendments) => {
                let mut delta = spilled.read()?;
                amendments.iter().for_each(|amend| amend(&mut delta));
                Ok(delta)
            }
        })
    }

    /// A part that cannot be written stays in memory, and counts as spilled: none is dropped.
    pub(super) fn spill(&mut self, spill: &mut Spill) {
        self.spilled += std::mem::take(&mut self.held);
        for part in &mut self.parts {
            if let Part::Held(delta) = part
                && let Ok(spilled) = Spilled::write(delta, spill)
            {
                *part = Part::Spilled(Arc::new(spilled), Vec::new());
            }
        }
    }

    pub(super) fn amend(&mut self, amend: &Amendment) {
        for part in &mut self.parts {
            match part {
                Part::Held(delta) => amend(delta),
                Part::Spilled(_, amendments) => amendments.push(Arc::clone(amend)),
            }
        }
    }
}

impl Spilled {
    fn write(delta: &Delta, spill: &mut Spill) -> Result<Self> {
        let (key, mut body) = (NEXT_KEY.fetch_add(1, Relaxed).to_be_bytes(), Vec::new());
        let readers = delta.0.iter().map(|diffs| diffs.write(&mut body)).collect();
        spill.write(Record::new(SHELF, key, Some(body)))?;
        Ok(Self { store: Arc::clone(spill.store()), key, readers })
    }

    fn read(&self) -> Result<Delta> {
        let (body, mut delta) =
            (self.store.read(SHELF, &self.key)?.ok_or_else(unreadable)?, Delta::default());
        let rest = self.readers.iter().try_fold(&body[..], |rest, read| read(rest, &mut delta));
        rest.map(|_| delta).ok_or_else(unreadable)
    }
}

impl Drop for Spilled {
    fn drop(&mut self) {
        let _ = self.store.write(&mut [Ok(Record::new(SHELF, self.key, None))].into_iter());
    }
}

fn unreadable() -> Error {
    Error::new(ErrorKind::Io, "the temporary file of the undo history cannot be read back")
}
