//! Where the world has lately changed. Each consumer polls it with a cursor of its own.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};

use terrane_base::grid::{Area, Rect};
use terrane_base::jobs::lock;

/// A consumer that falls further behind than this many changes starts afresh.
const LENGTH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Changed {
    /// Samples of the finest LOD. Props may have changed anywhere within a cell of them.
    pub rect: Rect,
    /// The coarsest LOD whose ground changed; `None` if only props did.
    pub top_level: Option<u8>,
    /// The kinds of the props that came or went, each as its `kind_bit`.
    pub kinds: u128,
    pub subject: Subject,
}

/// What has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// Or its props.
    Ground,
    Structure,
    Marker,
    /// Only whom a door is open to.
    Door,
    /// Dug or filled voxels, from the lowest layer to the highest.
    Volume([i64; 2]),
    /// Flowing water. It shows at every LOD up to this one. No ground has changed.
    Water(u8),
    /// The game's data, or a model. Nothing is built from those, so consumers are not told.
    Data,
}

impl Changed {
    pub(super) fn anything_in(area: &Area, spacing: f64) -> Self {
        let all = Self::of(Subject::Ground, Rect::covering(area, spacing));
        Self { top_level: Some(u8::MAX), kinds: u128::MAX, ..all }
    }

    /// No ground and no prop has changed.
    pub(super) fn of(subject: Subject, rect: Rect) -> Self {
        Self { rect, top_level: None, kinds: 0, subject }
    }
}

/// What has changed since a cursor.
pub enum Changes {
    Known(Vec<Changed>),
    /// The cursor has fallen too far behind, so anything may have.
    Unknown,
}

impl Changes {
    /// Whether the ground itself may have changed at a sample of `rect`.
    pub(crate) fn moves_ground(&self, rect: &Rect) -> bool {
        let Self::Known(changes) = self else { return true };
        changes.iter().any(|own| own.top_level.is_some() && own.rect.shared(rect).is_some())
    }

    /// Whether a sample within `margin` steps of `rect` may have changed, or a prop on one.
    pub fn touches(&self, rect: &Rect, margin: i64) -> bool {
        match self {
            Self::Known(changes) => {
                changes.iter().any(|changed| changed.rect.grown(margin).shared(rect).is_some())
            }
            Self::Unknown => true,
        }
    }
}

#[derive(Default)]
struct Recent {
    /// Each with the revision that it led to.
    changes: VecDeque<(u64, Changed)>,
    /// That of the last change that was dropped.
    forgotten: u64,
}

#[derive(Default)]
pub(super) struct Journal {
    recent: Mutex<Recent>,
    /// Changes ever made. It rises only under the lock.
    revision: AtomicU64,
}

/// A locked journal. No edit is made while another thread holds it.
pub(super) struct Recorder<'a> {
    recent: MutexGuard<'a, Recent>,
    journal: &'a Journal,
}

impl Journal {
    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::Acquire)
    }

    pub fn lock(&self) -> Recorder<'_> {
        Recorder { recent: lock(&self.recent), journal: self }
    }
}

impl Recorder<'_> {
    pub fn revision(&self) -> u64 {
        self.journal.revision()
    }

    pub fn record(&mut self, changes: &[Changed]) {
        let numbered = (self.revision() + 1..).zip(changes.iter().copied());
        for entry in numbered.filter(|(_, changed)| changed.subject != Subject::Data) {
            if self.recent.changes.len() == LENGTH
                && let Some((revision, _)) = self.recent.changes.pop_front()
            {
                self.recent.forgotten = revision;
            }
            self.recent.changes.push_back(entry);
        }
        self.journal.revision.fetch_add(changes.len() as u64, Ordering::Release);
    }

    /// The changes after revision `from`, up to and including `to`.
    pub fn between(&self, from: u64, to: u64) -> Changes {
        let Recent { changes, forgotten } = &*self.recent;
        if from < *forgotten {
            return Changes::Unknown;
        }
        let [start, end] = [from, to].map(|limit| changes.partition_point(|own| own.0 <= limit));
        Changes::Known(changes.range(start..end).map(|own| own.1).collect())
    }
}
