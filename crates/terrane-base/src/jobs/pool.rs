//! Worker threads that always take the most urgent job of any queue.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::JoinHandle;

use crate::{Error, ErrorKind, Result};

/// Lower runs first: by class, then by distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    class: u8,
    distance_bits: u32,
}

impl Priority {
    /// Ground for a body that is `distance` metres away.
    pub fn collision(distance: f64) -> Self {
        Self::new(0, distance)
    }

    /// Work that brings the picture up to date with edits.
    pub fn refresh(distance: f64) -> Self {
        Self::new(1, distance)
    }

    /// Other work for the picture.
    pub fn render(distance: f64) -> Self {
        Self::new(2, distance)
    }

    fn new(class: u8, distance: f64) -> Self {
        // The bits of floats that are not negative sort as the floats do.
        Self { class, distance_bits: (distance as f32).abs().to_bits() }
    }
}

/// A source of jobs.
pub(super) trait Backlog: Send + Sync {
    fn next_priority(&self) -> Option<Priority>;
    /// Runs the most urgent job, and says whether there was one.
    fn run_next(&self) -> bool;
}

/// Jobs catch their own panics and no lock is held while one runs, so poison means nothing.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Board {
    backlogs: Vec<Weak<dyn Backlog>>,
    busy_workers: usize,
}

pub(super) struct Pool {
    threads: rayon::ThreadPool,
    board: Arc<Mutex<Board>>,
    pub handles: Mutex<Vec<JoinHandle<()>>>,
}

impl Pool {
    pub fn new(workers: usize) -> Result<Self> {
        let mut handles = Vec::new();
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(workers)
            .spawn_handler(|worker| {
                let named = std::thread::Builder::new().name(format!("terrane-{}", worker.index()));
                named.spawn(|| worker.run()).map(|handle| handles.push(handle))
            })
            .build()
            .map_err(|cause| {
                let message = format!("cannot start {workers} threads ({cause}); ask for fewer");
                Error::new(ErrorKind::Io, message)
            })?;
        Ok(Self { threads, board: Arc::default(), handles: handles.into() })
    }

    pub fn threads(&self) -> &rayon::ThreadPool {
        &self.threads
    }

    pub fn register(&self, backlog: Weak<dyn Backlog>) {
        let mut board = lock(&self.board);
        board.backlogs.retain(|backlog| backlog.strong_count() > 0);
        board.backlogs.push(backlog);
    }

    /// Sets up to `jobs` idle workers going.
    pub fn wake(&self, jobs: usize) {
        let mut board = lock(&self.board);
        let woken = jobs.min(self.threads.current_num_threads() - board.busy_workers);
        board.busy_workers += woken;
        drop(board);
        for _ in 0..woken {
            let board = Arc::clone(&self.board);
            self.threads.spawn(move || while take_turn(&board) {});
        }
    }
}

/// Runs one job, or signs the worker off if there is none.
fn take_turn(board: &Mutex<Board>) -> bool {
    let mut state = lock(board);
    let live = state.backlogs.iter().filter_map(Weak::upgrade);
    let ranked = live.filter_map(|backlog| Some((backlog.next_priority()?, backlog)));
    let Some((_, backlog)) = ranked.min_by_key(|(priority, _)| *priority) else {
        state.busy_workers -= 1;
        return false;
    };
    drop(state);
    backlog.run_next();
    drop(backlog);
    // A parallel loop may be waiting for this thread.
    rayon::yield_now();
    true
}
