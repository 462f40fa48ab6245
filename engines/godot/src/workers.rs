//! The threads of one node. They end with it, so that Godot can unload the library.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use terrane::{Runtime, Simd};
use terrane_look::live::{Spawner, Work};
use thread_priority::ThreadPriority;

/// The longest that freeing a node waits for work that cannot be cancelled.
const PATIENCE: Duration = Duration::from_secs(30);
/// Out of 99: a little under the usual. At the lowest, a busy game would wait long for a map or a new world.
const PRIORITY: u8 = 30;

/// Drop it after every world that has its runtime.
pub struct Workers {
    runtime: Option<Runtime>,
    /// With `None` a thread ends.
    queue: Sender<Option<Work>>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    /// The world gets all cores but one. Half as many threads again do the work that may take seconds.
    pub fn new() -> Result<Self, String> {
        let cores = std::thread::available_parallelism().map_or(2, usize::from).max(2);
        let runtime = Runtime::new(cores - 1, Simd::Auto).map_err(|error| error.to_string())?;
        let (queue, waiting) = channel::<Option<Work>>();
        let waiting = Arc::new(Mutex::new(waiting));
        let start = |index: usize| {
            let waiting = Arc::clone(&waiting);
            let next = move || waiting.lock().ok()?.recv().ok()?;
            std::thread::Builder::new().name(format!("terrane-task-{index}")).spawn(move || {
                // There are more threads than cores, and these must not take the frame's.
                _ = PRIORITY
                    .try_into()
                    .map(|own| ThreadPriority::Crossplatform(own).set_for_current());
                std::iter::from_fn(next).for_each(|work| work());
            })
        };
        let threads = (0..(cores / 2).max(2)).map(start).collect::<Result<_, _>>();
        let threads = threads.map_err(|cause| format!("cannot start a thread: {cause}"))?;
        Ok(Self { runtime: Some(runtime), queue, threads })
    }

    pub fn runtime(&self) -> Option<Runtime> {
        self.runtime.clone()
    }

    pub fn spawner(&self) -> Spawner {
        let queue = self.queue.clone();
        Spawner::new(move |work| _ = queue.send(Some(work)))
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.threads.iter().for_each(|_| _ = self.queue.send(None));
        self.threads.extend(self.runtime.take().into_iter().flat_map(Runtime::into_threads));
        let started = Instant::now();
        while !self.threads.is_empty() && started.elapsed() < PATIENCE {
            self.threads.extract_if(.., |own| own.is_finished()).for_each(|own| _ = own.join());
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}
