//! Timing two jobs so that drift in the machine's speed falls on both alike.

use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;

pub const ROUNDS: usize = 21;
/// A short job is repeated for at least this long in each round.
const ROUND_TIME: Duration = Duration::from_millis(25);

/// Seconds for one run of each job.
#[derive(Clone, Copy)]
pub struct Times {
    pub ours: f64,
    pub peer: f64,
}

impl Times {
    pub fn speedup(&self) -> f64 {
        self.peer / self.ours
    }
}

impl fmt::Display for Times {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [ours, peer] = [self.ours, self.peer].map(Duration::from_secs_f64);
        write!(out, "{ours:>9.1?} against {peer:>9.1?}")
    }
}

/// The median of alternating rounds, after one to warm up. Each job is told its run's number.
pub fn compare<A, B>(ours: impl FnMut(usize) -> A, peer: impl FnMut(usize) -> B) -> Times {
    compare_for(ROUNDS, ours, peer)
}

/// Like `compare`, for jobs too long for the usual number of rounds.
pub fn compare_for<A, B>(
    rounds: usize,
    ours: impl FnMut(usize) -> A,
    peer: impl FnMut(usize) -> B,
) -> Times {
    let (mut ours, mut peer) = (timed(ours), timed(peer));
    let [ours, peer] = alternate(rounds, || Ok([ours(), peer()])).expect("neither can fail");
    Times { ours, peer }
}

/// The median of each of a round's times, after one round to warm up.
pub fn alternate<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let times = (0..=rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|side| {
        let mut times = Vec::from_iter(times[1..].iter().map(|all| all[side]));
        *times.select_nth_unstable_by(rounds / 2, f64::total_cmp).1
    }))
}

/// Each call repeats a job for one round, and gives the seconds of one run.
pub fn timed<T>(mut job: impl FnMut(usize) -> T) -> impl FnMut() -> f64 {
    let mut runs = 0;
    move || {
        let (started, first) = (Instant::now(), runs);
        loop {
            black_box(job(runs));
            runs += 1;
            let elapsed = started.elapsed();
            if elapsed >= ROUND_TIME {
                return elapsed.as_secs_f64() / (runs - first) as f64;
            }
        }
    }
}
