//! A save on a thread of its own.

use std::thread::JoinHandle;

use crate::{Error, ErrorKind, Result};

/// A save that is being written on a thread of its own. Dropping it waits for the end.
#[derive(Debug)]
#[must_use = "only `wait` tells whether the save succeeded"]
pub struct Saving(Option<JoinHandle<Result<()>>>);

impl Saving {
    /// Not on a worker, which would build no ground while it waited for the disk.
    #[doc(hidden)]
    pub fn start(write: impl FnOnce() -> Result<()> + Send + 'static) -> Result<Self> {
        let thread = std::thread::Builder::new().name("terrane-save".into()).spawn(write);
        thread.map(|thread| Self(Some(thread))).map_err(|cause| {
            Error::new(
                ErrorKind::Io,
                format!("cannot start a thread ({cause}); call `save` instead"),
            )
        })
    }

    /// Whether [`Saving::wait`] would return at once.
    pub fn is_done(&self) -> bool {
        self.0.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Blocks until it has ended. After `Ok`, the save survives a kill or a power cut.
    pub fn wait(mut self) -> Result<()> {
        let ended = self.0.take().map_or(Ok(Ok(())), JoinHandle::join);
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Saving {
    fn drop(&mut self) {
        drop(self.0.take().map(JoinHandle::join));
    }
}
