//! Keyed background jobs whose owner keeps saying which are still wanted.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::Poll;

use rustc_hash::FxHashSet;

use super::pool::Backlog;
use super::{Budget, Priority, Runtime, Steps, advance, lock};

/// Each holds its working memory. Past this many, the least urgent goes back to wait, and starts again.
const MOST_PAUSED: usize = 4;

struct State<K, T> {
    /// Most urgent last.
    waiting: Vec<(Priority, K)>,
    /// Begun by a step, which only a queue with no workers takes.
    paused: Vec<(Priority, K, Steps<'static, T>)>,
    /// Running, paused, or finished and not yet collected.
    started: FxHashSet<K>,
    /// Oldest first, so that a job that is redone in every frame buries no other.
    finished: VecDeque<(K, std::thread::Result<T>)>,
    /// Each running job holds a copy. `None` once the queue is dropped.
    work: Option<Arc<dyn Fn(K) -> Steps<'static, T> + Send + Sync>>,
}

struct Shared<K, T> {
    state: Mutex<State<K, T>>,
    job_finished: Condvar,
}

/// Turns keys into results on the workers, most urgent first.
pub struct Queue<K, T> {
    shared: Arc<Shared<K, T>>,
    runtime: Runtime,
}

impl<K: Copy + Ord + Hash + Send + 'static, T: Send + 'static> Queue<K, T> {
    /// `work` must only make the job, which does nothing until it is run.
    pub fn new<F>(runtime: &Runtime, work: impl Fn(K) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = T> + Send + 'static,
    {
        let state = State {
            waiting: Vec::new(),
            paused: Vec::new(),
            started: Default::default(),
            finished: VecDeque::new(),
            work: Some(Arc::new(move |key| Box::pin(work(key)))),
        };
        let shared = Arc::new(Shared { state: Mutex::new(state), job_finished: Condvar::new() });
        if let Some(pool) = &runtime.pool {
            let backlog: Arc<dyn Backlog> = shared.clone();
            pool.register(Arc::downgrade(&backlog));
        }
        Self { shared, runtime: runtime.clone() }
    }

    /// Makes `jobs` the whole waiting list, less those already started, and empties it. A paused job
    /// that is not among them is dropped.
    pub fn replace(&self, jobs: &mut Vec<(Priority, K)>) {
        jobs.sort_unstable_by_key(|&job| Reverse(job));
        let mut state = lock(&self.shared.state);
        let State { paused, started, .. } = &mut *state;
        paused.retain_mut(|(priority, key, _)| match jobs.iter().find(|job| job.1 == *key) {
            Some(job) => {
                *priority = job.0;
                true
            }
            None => !started.remove(key),
        });
        jobs.retain(|(_, key)| !state.started.contains(key));
        std::mem::swap(&mut state.waiting, jobs);
        let waiting = state.waiting.len();
        drop(state);
        jobs.clear();
        if let Some(pool) = &self.runtime.pool {
            pool.wake(waiting);
        }
    }

    /// Takes the oldest finished result. A panic in its job continues here.
    pub fn collect(&self) -> Option<(K, T)> {
        let mut state = lock(&self.shared.state);
        let (key, outcome) = state.finished.pop_front()?;
        state.started.remove(&key);
        drop(state);
        Some((key, outcome.unwrap_or_else(|panic| resume_unwind(panic))))
    }

    /// Jobs that no thread has started.
    pub fn waiting(&self) -> usize {
        lock(&self.shared.state).waiting.len()
    }

    pub fn has_paused(&self) -> bool {
        !lock(&self.shared.state).paused.is_empty()
    }

    /// Whether no job is waiting, running, or finished and not collected.
    pub fn is_idle(&self) -> bool {
        let state = lock(&self.shared.state);
        state.waiting.is_empty() && state.started.is_empty()
    }

    /// Runs the most urgent job on this thread, and says whether there was one.
    pub fn run_here(&self) -> bool {
        self.shared.run(None)
    }

    /// The same, but within a budget it takes only one step of that job.
    pub fn step_here(&self, budget: &Budget) -> bool {
        self.shared.run(budget.slice())
    }

    /// Blocks until there is a result to collect, unless no job is running.
    pub fn wait(&self) {
        let pending = |state: &mut State<K, T>| {
            state.finished.is_empty() && state.started.len() > state.paused.len()
        };
        let waited = self.shared.job_finished.wait_while(lock(&self.shared.state), pending);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }
}

/// Waits for the running jobs, so that no worker keeps a world, and with it an open save, alive.
impl<K, T> Drop for Queue<K, T> {
    fn drop(&mut self) {
        let mut state = lock(&self.shared.state);
        state.waiting.clear();
        let is_running = |state: &mut State<K, T>| {
            state.started.len() > state.finished.len() + state.paused.len()
        };
        let waited = self.shared.job_finished.wait_while(state, is_running);
        let work = waited.unwrap_or_else(PoisonError::into_inner).work.take();
        drop(work);
    }
}

impl<K: Copy + Eq + Hash + Send, T: Send> Backlog for Shared<K, T> {
    fn next_priority(&self) -> Option<Priority> {
        lock(&self.state).waiting.last().map(|&(priority, _)| priority)
    }

    fn run_next(&self) -> bool {
        self.run(None)
    }
}

impl<K: Copy + Eq + Hash, T> State<K, T> {
    fn take_most_urgent(&mut self) -> Option<(Priority, K, Steps<'static, T>)> {
        self.paused.sort_by_key(|job| Reverse(job.0));
        let next = self.waiting.last().map(|job| job.0);
        if let Some(job) = self.paused.pop_if(|job| next.is_none_or(|next| job.0 <= next)) {
            return Some(job);
        }
        if self.paused.len() == MOST_PAUSED {
            let (priority, key, _) = self.paused.remove(0);
            self.started.remove(&key);
            self.waiting
                .insert(self.waiting.partition_point(|job| job.0 > priority), (priority, key));
        }
        let (priority, key) = self.waiting.pop()?;
        let job = self.work.as_ref()?(key);
        self.started.insert(key);
        Some((priority, key, job))
    }
}

impl<K: Copy + Eq + Hash, T> Shared<K, T> {
    fn run(&self, slice: Option<Budget>) -> bool {
        let Some((priority, key, mut job)) = lock(&self.state).take_most_urgent() else {
            return false;
        };
        let outcome = match catch_unwind(AssertUnwindSafe(|| advance(job.as_mut(), slice))) {
            Ok(Poll::Pending) => {
                lock(&self.state).paused.push((priority, key, job));
                return true;
            }
            Ok(Poll::Ready(result)) => Ok(result),
            Err(panic) => Err(panic),
        };
        drop(job);
        lock(&self.state).finished.push_back((key, outcome));
        self.job_finished.notify_all();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jobs::Simd;

    fn jobs(keys: &[u32]) -> Vec<(Priority, u32)> {
        keys.iter().map(|&key| (Priority::render(key.into()), key)).collect()
    }

    #[test]
    fn nearest_runs_first_and_unwanted_work_is_dropped() {
        let queue =
            Queue::new(&Runtime::new(0, Simd::Auto).unwrap(), |key: u32| async move { key * 2 });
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
    fn a_paused_job_gives_way_goes_on_where_it_was_or_is_dropped() {
        let log = Arc::new(Mutex::new(Vec::new()));
        let (own, budget) = (Arc::clone(&log), Budget::new(std::time::Duration::ZERO));
        let queue = Queue::new(&Runtime::new(0, Simd::Auto).unwrap(), move |key: u32| {
            let log = Arc::clone(&own);
            async move {
                for step in 0..2 {
                    lock(&log).push(key + step);
                    std::thread::sleep(std::time::Duration::from_millis(1));
                    crate::jobs::pause().await;
                }
            }
        });
        for wanted in [&[30][..], &[30, 20], &[10, 20]] {
            queue.replace(&mut jobs(wanted));
            queue.step_here(&budget);
        }
        queue.wait();
        while queue.run_here() {}
        assert_eq!(*lock(&log), [30, 20, 10, 11, 21]);
        assert!(queue.collect().is_some() && queue.collect().is_some() && queue.is_idle());
    }

    #[test]
    fn a_dropped_queue_leaves_nothing_with_a_worker() {
        let (runtime, held) = (Runtime::new(2, Simd::Auto).unwrap(), Arc::new(()));
        let (copy, (began, has_begun)) = (Arc::clone(&held), std::sync::mpsc::channel());
        let queue = Queue::new(&runtime, move |_: u32| {
            let (began, copy) = (began.clone(), Arc::clone(&copy));
            async move {
                began.send(()).unwrap();
                std::thread::sleep(std::time::Duration::from_millis(30));
                Arc::strong_count(&copy)
            }
        });
        queue.replace(&mut jobs(&[1, 2, 3, 4]));
        has_begun.recv().unwrap();
        drop(queue);
        assert_eq!(Arc::strong_count(&held), 1);
    }

    #[test]
    fn workers_run_every_job_once() {
        let queue =
            Queue::new(&Runtime::new(3, Simd::Auto).unwrap(), |key: u32| async move { key });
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
