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
}

impl Changed {
    pub(super) fn anything_in(area: &Area, spacing: f64) -> Self {
        Self { rect: Rect::covering(area, spacing), top_level: Some(u8::MAX), kinds: u128::MAX }
    }
}

/// What has changed since a cursor.
pub enum Changes {
    Known(Vec<Changed>),
    /// The cursor has fallen too far behind, so anything may have.
    Unknown,
}

impl Changes {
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
pub(super) struct Journal {
    recent: Mutex<VecDeque<Changed>>,
    /// Changes ever made. It rises only under the lock.
    revision: AtomicU64,
}

/// A locked journal. No edit is made while another thread holds it.
pub(super) struct Recorder<'a> {
    recent: MutexGuard<'a, VecDeque<Changed>>,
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
        for &changed in changes {
            if self.recent.len() == LENGTH {
                self.recent.pop_front();
            }
            self.recent.push_back(changed);
        }
        self.journal.revision.fetch_add(changes.len() as u64, Ordering::Release);
    }

    /// The changes after revision `from`, up to and including `to`.
    pub fn between(&self, from: u64, to: u64) -> Changes {
        let oldest = self.revision() - self.recent.len() as u64;
        from.checked_sub(oldest).map_or(Changes::Unknown, |start| {
            Changes::Known(
                self.recent.range(start as usize..(to - oldest) as usize).copied().collect(),
            )
        })
    }
}
