//! Keyed background jobs whose owner keeps saying which are still wanted.

use std::cmp::Reverse;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::pool::Backlog;
use super::{Priority, Runtime, lock};

struct State<K, T> {
    /// Most urgent last.
    waiting: Vec<(Priority, K)>,
    /// Running, or finished and not yet collected.
    started: FxHashSet<K>,
    finished: Vec<(K, std::thread::Result<T>)>,
}

struct Shared<K, T> {
    state: Mutex<State<K, T>>,
    job_finished: Condvar,
    work: Box<dyn Fn(K) -> T + Send + Sync>,
}

/// Turns keys into results on the workers, most urgent first.
pub(crate) struct Queue<K, T> {
    shared: Arc<Shared<K, T>>,
    runtime: Runtime,
}

impl<K: Copy + Ord + Hash + Send + 'static, T: Send + 'static> Queue<K, T> {
    pub fn new(runtime: &Runtime, work: impl Fn(K) -> T + Send + Sync + 'static) -> Self {
        let state =
            State { waiting: Vec::new(), started: Default::default(), finished: Vec::new() };
        let shared = Arc::new(Shared {
            state: Mutex::new(state),
            job_finished: Condvar::new(),
            work: Box::new(work),
        });
        if let Some(pool) = &runtime.pool {
            let backlog: Arc<dyn Backlog> = shared.clone();
            pool.register(Arc::downgrade(&backlog));
        }
        Self { shared, runtime: runtime.clone() }
    }

    /// Makes `jobs` the whole waiting list, less those already started, and empties it.
    pub fn replace(&self, jobs: &mut Vec<(Priority, K)>) {
        jobs.sort_unstable_by_key(|&job| Reverse(job));
        let mut state = lock(&self.shared.state);
        jobs.retain(|(_, key)| !state.started.contains(key));
        std::mem::swap(&mut state.waiting, jobs);
        let waiting = state.waiting.len();
        drop(state);
        jobs.clear();
        if let Some(pool) = &self.runtime.pool {
            pool.wake(waiting);
        }
    }

    /// Takes one finished result. A panic in its job continues here.
    pub fn collect(&self) -> Option<(K, T)> {
        let mut state = lock(&self.shared.state);
        let (key, outcome) = state.finished.pop()?;
        state.started.remove(&key);
        drop(state);
        Some((key, outcome.unwrap_or_else(|panic| resume_unwind(panic))))
    }

    /// Jobs that no thread has started.
    pub fn waiting(&self) -> usize {
        lock(&self.shared.state).waiting.len()
    }

    /// Whether no job is waiting, running, or finished and not collected.
    pub fn is_idle(&self) -> bool {
        let state = lock(&self.shared.state);
        state.waiting.is_empty() && state.started.is_empty()
    }

    /// Runs the most urgent job on this thread, and says whether there was one.
    pub fn run_here(&self) -> bool {
        self.shared.run_next()
    }

    /// Blocks until there is a result to collect, unless no job is running.
    pub fn wait(&self) {
        let pending =
            |state: &mut State<K, T>| state.finished.is_empty() && !state.started.is_empty();
        let waited = self.shared.job_finished.wait_while(lock(&self.shared.state), pending);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }
}

impl<K: Copy + Eq + Hash + Send, T: Send> Backlog for Shared<K, T> {
    fn next_priority(&self) -> Option<Priority> {
        lock(&self.state).waiting.last().map(|&(priority, _)| priority)
    }

    fn run_next(&self) -> bool {
        let mut state = lock(&self.state);
        let Some((_, key)) = state.waiting.pop() else { return false };
        state.started.insert(key);
        drop(state);
        let outcome = catch_unwind(AssertUnwindSafe(|| (self.work)(key)));
        lock(&self.state).finished.push((key, outcome));
        self.job_finished.notify_all();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Simd;

    fn jobs(keys: &[u32]) -> Vec<(Priority, u32)> {
        keys.iter().map(|&key| (Priority::render(key.into()), key)).collect()
    }

    #[test]
    fn nearest_runs_first_and_unwanted_work_is_dropped() {
        let queue = Queue::new(&Runtime::new(0, Simd::Auto).unwrap(), |key: u32| key * 2);
        queue.replace(&mut jobs(&[30, 10, 20]));
        queue.run_here();
        queue.replace(&mut jobs(&[10, 50, 40]));
        let mut results = Vec::from_iter(queue.collect());
        while queue.run_here() {
            results.extend(queue.collect());
        }
        assert_eq!(results, [(10, 20), (40, 80), (50, 100)]);
    }

    #[test]
    fn workers_run_every_job_once() {
        let queue = Queue::new(&Runtime::new(3, Simd::Auto).unwrap(), |key: u32| key);
        let keys: Vec<u32> = (0..200).collect();
        queue.replace(&mut jobs(&keys));
        let mut done = Vec::new();
        while done.len() < keys.len() {
            queue.wait();
            done.extend(queue.collect().map(|(key, _)| key));
        }
        done.sort_unstable();
        assert_eq!(done, keys);
    }
}
