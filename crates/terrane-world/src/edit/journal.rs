//! Where the world has lately changed. Each consumer polls it with a cursor of its own.

use std::collections::VecDeque;

use terrane_base::grid::Rect;

/// A consumer that falls further behind than this many changes starts afresh.
const LENGTH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Changed {
    /// Samples of the finest level. Props may have changed anywhere within a cell of them.
    pub rect: Rect,
    /// The coarsest level whose marks changed; `None` if only props did.
    pub top_level: Option<u8>,
    /// The kinds of the props that came or went, each as its `kind_bit`.
    pub kinds: u128,
}

/// What has changed since a cursor.
pub enum News {
    These(Vec<Changed>),
    Anything,
}

impl News {
    /// Whether a sample within `margin` steps of `rect` may have changed, or a prop on one.
    pub fn touches(&self, rect: &Rect, margin: i64) -> bool {
        match self {
            Self::These(changes) => {
                changes.iter().any(|changed| changed.rect.grown(margin).shared(rect).is_some())
            }
            Self::Anything => true,
        }
    }
}

#[derive(Default)]
pub(super) struct Journal {
    recent: VecDeque<Changed>,
    /// Changes ever made.
    pub revision: u64,
}

impl Journal {
    pub fn record(&mut self, changed: Changed) {
        if self.recent.len() == LENGTH {
            self.recent.pop_front();
        }
        self.recent.push_back(changed);
        self.revision += 1;
    }

    /// The changes after revision `from`, up to and including `to`.
    pub fn between(&self, from: u64, to: u64) -> News {
        let oldest = self.revision - self.recent.len() as u64;
        match from.checked_sub(oldest) {
            Some(start) => News::These(
                self.recent.range(start as usize..(to - oldest) as usize).copied().collect(),
            ),
            None => News::Anything,
        }
    }
}
