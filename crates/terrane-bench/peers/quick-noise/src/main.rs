//! Reads a job's name and its numbers from the first line. For each later line it runs the job for a
//! while, and prints the seconds that one run took.

mod jobs;

use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut lines = std::io::stdin().lines();
    let first = lines.next().ok_or("no job was named")??;
    let mut words = first.split_whitespace();
    let name = words.next().ok_or("no job was named")?;
    let numbers: Result<Vec<f32>, _> = words.map(str::parse::<f32>).collect();
    let (mut job, mut runs) = (jobs::named(name, numbers?), 0);
    for _ in lines {
        let (started, before) = (Instant::now(), runs);
        while started.elapsed() < Duration::from_millis(25) {
            job(runs);
            runs += 1;
        }
        println!("{}", started.elapsed().as_secs_f64() / (runs - before) as f64);
    }
    Ok(())
}
