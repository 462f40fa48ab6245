//! Where work runs: the SIMD level, and one pool of threads for all background work.

mod pool;
mod progress;
mod queue;
mod runtime;
mod simd;

pub(crate) use pool::{Priority, lock};
pub use progress::Progress;
pub(crate) use queue::Queue;
pub use runtime::Runtime;
pub use simd::Simd;
pub(crate) use simd::{lanes, vectorised};
