//! Work that is done off the frame, on threads that the host provides.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use terrane_base::jobs::lock;

pub type Work = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub struct Spawner(Arc<dyn Fn(Work) + Send + Sync>);

/// Dropping it cancels work that has not begun.
pub struct Task<T>(Arc<Mutex<Option<T>>>);

impl Spawner {
    pub fn new(start: impl Fn(Work) + Send + Sync + 'static) -> Self {
        Self(Arc::new(start))
    }

    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let task = Task(Arc::new(Mutex::new(None)));
        let result = Arc::downgrade(&task.0);
        self.0(Box::new(move || {
            if let Some(result) = result.upgrade() {
                // The panic's message is already printed, and the host's thread must go on.
                let value = catch_unwind(AssertUnwindSafe(work)).ok();
                *lock(&result) = value;
            }
        }));
        task
    }

    /// Frees something that would take a frame too long.
    pub fn discard(&self, value: impl Send + 'static) {
        self.0(Box::new(|| drop(value)));
    }
}

/// The result of a task that has finished, which is then cleared.
pub fn collect<T>(task: &mut Option<Task<T>>) -> Option<T> {
    let result = lock(&task.as_ref()?.0).take()?;
    *task = None;
    Some(result)
}
