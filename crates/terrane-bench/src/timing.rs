//! Timing two jobs so that drift in the machine's speed falls on both alike.

use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 21;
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
    mut ours: impl FnMut(usize) -> A,
    mut peer: impl FnMut(usize) -> B,
) -> Times {
    let mut runs = [0; 2];
    let times: Vec<[f64; 2]> = (0..=rounds)
        .map(|_| [round(&mut runs[0], &mut ours), round(&mut runs[1], &mut peer)])
        .collect();
    let [ours, peer] = [0, 1].map(|side| {
        let mut times: Vec<f64> = times[1..].iter().map(|pair| pair[side]).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    Times { ours, peer }
}

fn round<T>(runs: &mut usize, job: &mut impl FnMut(usize) -> T) -> f64 {
    let (started, first) = (Instant::now(), *runs);
    loop {
        black_box(job(*runs));
        *runs += 1;
        let elapsed = started.elapsed();
        if elapsed >= ROUND_TIME {
            return elapsed.as_secs_f64() / (*runs - first) as f64;
        }
    }
}
