//! Long work that can stop and go on later, so that a frame's budget can hold a part of it.
//!
//! Such work is an `async fn` that awaits nothing but [`pause`]. There is no executor: a worker runs
//! it to its end, and a budgeted call runs it for one slice of time.

use std::cell::Cell;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use super::Budget;

/// Work that can pause, behind a pointer.
pub type Steps<'a, T = ()> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

thread_local! {
    /// `None` while work runs to its end.
    static SLICE: Cell<Option<Budget>> = const { Cell::new(None) };
}

/// Puts back the slice of the work around, after a panic too.
struct Outer(Option<Budget>);

impl Drop for Outer {
    fn drop(&mut self) {
        SLICE.set(self.0);
    }
}

/// Runs `work` to the first pause at which `slice` is spent, or with no slice to its end.
pub fn advance<F: Future + ?Sized>(work: Pin<&mut F>, slice: Option<Budget>) -> Poll<F::Output> {
    let _outer = Outer(SLICE.replace(slice));
    work.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs `work` to its end.
pub fn finish<F: Future>(work: F) -> F::Output {
    match advance(pin!(work), None) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("with no slice, nothing pauses"),
    }
}

/// Whether the work under way may pause.
pub fn is_sliced() -> bool {
    SLICE.get().is_some()
}

/// A place where work may stop. Have one after every few tenths of a millisecond.
pub fn pause() -> impl Future<Output = ()> {
    let mut has_stopped = false;
    std::future::poll_fn(move |_| {
        let is_due = !has_stopped && SLICE.get().is_some_and(|slice| slice.is_spent());
        has_stopped = true;
        if is_due { Poll::Pending } else { Poll::Ready(()) }
    })
}
