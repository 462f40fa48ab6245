//! Where work runs: the SIMD level, and one pool of threads for all background work.

mod pool;
mod progress;
mod queue;
mod runtime;
mod simd;

pub use pool::{Priority, lock};
pub use progress::Progress;
pub use queue::Queue;
pub use runtime::Runtime;
pub use simd::Simd;
pub use simd::lanes;

pub use crate::vectorised;
