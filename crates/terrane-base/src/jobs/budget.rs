//! The time that one frame gives to a call, and what its steps cost.

use std::time::Duration;

use web_time::Instant;

/// The rest of a budget is a margin for a step that runs over.
pub const USABLE_SHARE: f64 = 0.85;

/// A span of time that has begun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// `None` if it has no limit, so that the clock is never read.
    started: Option<Instant>,
    length: Duration,
}

impl Budget {
    pub const UNLIMITED: Self = Self { started: None, length: Duration::MAX };

    /// It begins now.
    pub fn new(length: Duration) -> Self {
        Self { started: Some(Instant::now()), length }
    }

    /// The usable share of `length`, from now. A day or more is no limit.
    pub fn with_margin(length: Duration) -> Self {
        const DAY: Duration = Duration::from_secs(86_400);
        if length < DAY { Self::new(length.mul_f64(USABLE_SHARE)) } else { Self::UNLIMITED }
    }

    /// The first half of what is left.
    pub fn half_of_rest(self) -> Self {
        if self.is_limited() { Self::new(self.left() / 2) } else { self }
    }

    /// The time for one step of work that can pause, from now. The step ends at the next pause after it.
    pub fn slice(&self) -> Option<Self> {
        self.is_limited().then(|| Self::new(Duration::from_micros(100)))
    }

    /// What to leave for such a step. Their lengths vary too much for the last ones to tell.
    pub fn room_for_a_step(length: Duration) -> Duration {
        (length / 5).min(Duration::from_micros(600))
    }

    pub fn is_limited(&self) -> bool {
        self.started.is_some()
    }

    pub fn length(&self) -> Duration {
        self.length
    }

    /// Zero if it has no limit.
    #[inline]
    pub fn spent(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    #[inline]
    pub fn left(&self) -> Duration {
        self.length.saturating_sub(self.spent())
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left().is_zero()
    }
}

/// What one kind of step has lately taken. It errs on the long side.
#[derive(Clone, Copy, Default)]
pub struct StepCost(pub Duration);

impl StepCost {
    /// It follows a rise quickly and a fall slowly. One step can at most double it, since a thread
    /// that lost its core says nothing about the next step.
    pub fn record(&mut self, took: Duration) {
        let ceiling = if self.0.is_zero() { took } else { self.0 * 2 };
        self.0 = took.min(ceiling).max(self.0 * 15 / 16);
    }
}
