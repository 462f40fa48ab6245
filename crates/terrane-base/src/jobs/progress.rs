//! How far a long job has come.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use crate::{Error, ErrorKind, Result};

#[derive(Debug, Default)]
struct Shared {
    /// The bits of a float.
    fraction: AtomicU32,
    is_cancelled: AtomicBool,
    listener: Option<fn(f32)>,
}

/// Follows the opening of a world, or an export, from another thread. Clones share one count.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

impl Progress {
    /// For a host with one thread: the job itself calls `listener` with each fraction.
    #[doc(hidden)]
    pub fn calling(listener: fn(f32)) -> Self {
        Self(Arc::new(Shared { listener: Some(listener), ..Shared::default() }))
    }

    /// From 0 to 1. Of an opening, only simulated erosion and drainage take long enough to be counted.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.fraction.load(Relaxed))
    }

    /// Has the job end soon, with an error of the kind [`ErrorKind::Cancelled`].
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }

    #[doc(hidden)]
    pub fn report(&self, fraction: f64) -> Result<()> {
        self.0.fraction.store((fraction as f32).to_bits(), Relaxed);
        self.0.listener.iter().for_each(|listener| listener(fraction as f32));
        if self.0.is_cancelled.load(Relaxed) {
            return Err(Error::new(ErrorKind::Cancelled, "the job was cancelled"));
        }
        Ok(())
    }
}
