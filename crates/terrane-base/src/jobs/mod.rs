//! Where work runs: the SIMD level, and one pool of threads for all background work.

mod budget;
mod pool;
mod progress;
mod queue;
mod runtime;
mod simd;
mod steps;

pub use budget::{Budget, StepCost, USABLE_SHARE};
pub use pool::{Priority, lock};
pub use progress::Progress;
pub use queue::Queue;
pub use runtime::Runtime;
pub use simd::{Simd, lanes};
pub use steps::{Steps, advance, finish, is_sliced, pause};

pub use crate::vectorised;
