//! Working memory for a plan that samples the ground. A fill may be under way when one is needed, and
//! that plan may need another, so each thread keeps a few.

use std::cell::RefCell;

use terrane_base::grid::Axes;

use crate::kernels::shading::Shading;
use crate::samples::{Samples, Scratch};

#[derive(Default)]
pub(crate) struct Buffers {
    pub axes: Axes,
    pub scratch: Scratch,
    pub samples: Samples,
    pub shading: Shading,
}

thread_local! {
    static SPARE: RefCell<Vec<Buffers>> = RefCell::default();
}

impl Buffers {
    pub fn with<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        let mut buffers = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        let result = work(&mut buffers);
        SPARE.with_borrow_mut(|spare| spare.push(buffers));
        result
    }
}
