//! The threads and instruction set that a world works with.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use fearless_simd::Level;

use super::pool::Pool;
use super::{Simd, lock};
use crate::{Error, Result};

const MAX_WORKERS: usize = 1024;

/// Worker threads and a SIMD level. Clones share the threads. Neither changes any result.
///
/// The default is shared by the whole process, and leaves one core to the calling thread.
#[derive(Clone)]
pub struct Runtime {
    pub(super) pool: Option<Arc<Pool>>,
    level: Level,
}

impl Runtime {
    /// Starts `workers` background threads, at most 1024. With none, work is done by the calls
    /// that need it, within their budgets.
    pub fn new(workers: usize, simd: Simd) -> Result<Self> {
        let level = simd.level().ok_or_else(|| {
            let names: Vec<_> = Simd::available().iter().map(Simd::to_string).collect();
            Error::argument(format!("this processor has no {simd}; it has {}", names.join(", ")))
        })?;
        if workers > MAX_WORKERS {
            let message = format!("{workers} worker threads are past the limit of {MAX_WORKERS}");
            return Err(Error::limit(message));
        }
        let pool = (workers > 0).then(|| Pool::new(workers).map(Arc::new)).transpose()?;
        Ok(Self { pool, level })
    }

    /// The number of background threads.
    pub fn workers(&self) -> usize {
        self.pool.as_ref().map_or(0, |pool| pool.threads().current_num_threads())
    }

    #[doc(hidden)]
    pub fn simd_level(&self) -> Level {
        self.level
    }

    /// Its threads, which end once no clone is left. A host that unloads the library must wait for them.
    #[doc(hidden)]
    pub fn into_threads(self) -> Vec<std::thread::JoinHandle<()>> {
        self.pool.map(|pool| std::mem::take(&mut *lock(&pool.handles))).unwrap_or_default()
    }

    /// Runs `work` on every item, on the workers and the calling thread together.
    #[doc(hidden)]
    pub fn for_each<I>(&self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: ExactSizeIterator + Send,
    {
        let helpers = self.workers().min(items.len().saturating_sub(1));
        let Some(pool) = self.pool.as_ref().filter(|_| helpers > 0) else {
            return items.for_each(work);
        };
        let items = Mutex::new(items);
        let drain = || std::iter::from_fn(|| lock(&items).next()).for_each(&work);
        pool.threads().in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| drain());
            }
            drain();
        });
    }
}

impl Default for Runtime {
    fn default() -> Self {
        static SHARED: OnceLock<Runtime> = OnceLock::new();
        let start = || {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            Self::new(cores - 1, Simd::Auto).unwrap_or(Self { pool: None, level: Level::new() })
        };
        SHARED.get_or_init(start).clone()
    }
}

impl fmt::Debug for Runtime {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let workers = self.workers();
        out.debug_struct("Runtime").field("workers", &workers).field("simd", &self.level).finish()
    }
}
