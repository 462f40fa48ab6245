//! Long work besides tiles, which searches leave to the workers.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use terrane_base::jobs::{Budget, Priority, Queue, Runtime, Steps, lock};

use super::TileError;

/// Where an errand leaves its result. Dropping it cancels one that has not begun.
pub(crate) struct Errand<T>(Arc<Mutex<Option<T>>>);

pub(crate) struct Errands {
    queue: Queue<u64, ()>,
    unstarted: Arc<Mutex<BTreeMap<u64, Steps<'static>>>>,
    /// Those that have not ended, each with its result's place.
    open: BTreeMap<u64, Weak<dyn Any + Send + Sync>>,
    issued: u64,
    has_workers: bool,
}

impl Errands {
    pub fn new(runtime: &Runtime) -> Self {
        let unstarted = Arc::<Mutex<BTreeMap<u64, Steps>>>::default();
        let source = Arc::clone(&unstarted);
        let queue = Queue::new(runtime, move |key| {
            let work = lock(&source).remove(&key);
            async move {
                if let Some(work) = work {
                    work.await;
                }
            }
        });
        Self {
            queue,
            unstarted,
            open: BTreeMap::new(),
            issued: 0,
            has_workers: runtime.workers() > 0,
        }
    }

    pub fn start<T: Send + 'static>(
        &mut self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Errand<T> {
        let (result, key) = (Arc::new(Mutex::new(None)), self.issued);
        let (place, work) = (Arc::downgrade(&result), Box::pin(work));
        self.open.insert(key, place.clone());
        self.open.retain(|_, place| place.strong_count() > 0);
        self.issued += 1;
        let mut unstarted = lock(&self.unstarted);
        unstarted.retain(|key, _| self.open.contains_key(key));
        unstarted.insert(
            key,
            Box::pin(async move {
                let value = work.await;
                if let Some(place) = place.upgrade() {
                    *lock(&place) = Some(value);
                }
            }),
        );
        drop(unstarted);
        self.collect();
        self.queue
            .replace(&mut self.open.keys().map(|&key| (Priority::refresh(0.0), key)).collect());
        Errand(result)
    }

    fn collect(&mut self) {
        while let Some((key, ())) = self.queue.collect() {
            self.open.remove(&key);
        }
    }

    /// Gives its result once. Until then, it works on errands if no worker will do so in time.
    pub fn poll<T>(&mut self, errand: &Errand<T>, budget: &Budget) -> Result<Option<T>, TileError> {
        self.collect();
        if let Some(result) = lock(&errand.0).take() {
            return Ok(Some(result));
        }
        if self.has_workers && budget.is_limited() {
            return Err(TileError::Pending);
        }
        if !self.queue.step_here(budget) {
            self.queue.wait();
        }
        Ok(None)
    }
}
