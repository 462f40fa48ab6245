//! Recycles the memory of chunks, and counts it.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use bytemuck::Zeroable;
use terrane_base::jobs::lock;

/// Of all the pools of one stream.
#[derive(Default)]
pub(crate) struct Usage {
    pub allocations: AtomicUsize,
    /// Free or in use.
    pub bytes: AtomicUsize,
    pub peak_bytes: AtomicUsize,
}

pub(super) struct Pool<T> {
    free: Mutex<Vec<Box<T>>>,
    /// Any more are given back to the system.
    most_free: usize,
    usage: Arc<Usage>,
}

/// It goes back to its pool when it is dropped, on whichever thread.
pub(super) struct Pooled<T> {
    /// Taken only on drop.
    own: Option<Box<T>>,
    pool: Arc<Pool<T>>,
}

impl<T: Zeroable> Pool<T> {
    pub fn new(most_free: usize, usage: &Arc<Usage>) -> Arc<Self> {
        Arc::new(Self { free: Mutex::default(), most_free, usage: Arc::clone(usage) })
    }

    /// It holds whatever its last user left.
    pub fn take(self: &Arc<Self>) -> Pooled<T> {
        let recycled = lock(&self.free).pop();
        let own = recycled.unwrap_or_else(|| {
            let Usage { allocations, bytes, peak_bytes } = &*self.usage;
            allocations.fetch_add(1, Relaxed);
            peak_bytes
                .fetch_max(bytes.fetch_add(size_of::<T>(), Relaxed) + size_of::<T>(), Relaxed);
            bytemuck::zeroed_box()
        });
        Pooled { own: Some(own), pool: Arc::clone(self) }
    }

    pub fn free_count(&self) -> usize {
        lock(&self.free).len()
    }
}

impl<T> Drop for Pooled<T> {
    fn drop(&mut self) {
        let mut free = lock(&self.pool.free);
        if free.len() < self.pool.most_free {
            free.extend(self.own.take());
        } else {
            self.pool.usage.bytes.fetch_sub(size_of::<T>(), Relaxed);
        }
    }
}

impl<T> Deref for Pooled<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.own.as_ref().expect("it leaves only on drop")
    }
}

impl<T> DerefMut for Pooled<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.own.as_mut().expect("it leaves only on drop")
    }
}
