//! Peers that are programs of their own, in `peers`. Each is built when its row runs.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::timing::{ROUNDS, Times, alternate, timed};

#[path = "../peers/quick-noise/src/jobs.rs"]
pub mod quick_noise;

/// With what building it needs.
#[derive(Debug)]
pub struct Unbuilt(pub &'static str);

impl std::fmt::Display for Unbuilt {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "its peer could not be built, and needs {}", self.0)
    }
}

pub struct Program {
    child: Child,
    requests: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(name)
}

/// Beside this program.
fn output(name: &str) -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(format!("peer-{name}")))
}

fn build(command: &mut Command, needs: &'static str) -> Result<()> {
    let is_built = command.status().is_ok_and(|status| status.success());
    ensure!(is_built, Unbuilt(needs));
    Ok(())
}

impl Program {
    /// One that answers each empty line with a line.
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (requests, answers) =
            child.stdin.take().zip(child.stdout.take()).context("the peer has no pipes")?;
        Ok(Self { child, requests, answers: BufReader::new(answers).lines() })
    }

    /// `first` and `numbers` are its first line.
    fn start(path: &Path, first: &str, numbers: &[f32]) -> Result<Self> {
        let (mut program, numbers) = (
            Self::spawn(&mut Command::new(path))?,
            Vec::from_iter(numbers.iter().map(f32::to_string)),
        );
        writeln!(program.requests, "{first} {}", numbers.join(" "))?;
        Ok(program)
    }

    pub fn recast(numbers: &[f32]) -> Result<Self> {
        Self::start(&Self::compile("recast")?, "", numbers)
    }

    pub fn detour(job: &str, numbers: &[f32]) -> Result<Self> {
        Self::start(&Self::compile("detour")?, job, numbers)
    }

    fn compile(name: &str) -> Result<PathBuf> {
        let (program, mut compiler) = (output(name)?, Command::new("c++"));
        compiler
            .args(["-O3", "-march=native", "-o"])
            .arg(&program)
            .arg(source(&format!("{name}.cpp")));
        build(
            compiler.args(["-lRecast", "-lDetour"]),
            "a C++ compiler and Recast, which on Debian is librecast-dev",
        )?;
        Ok(program)
    }

    fn native_quick_noise(job: &str, numbers: &[f32]) -> Result<Self> {
        let (folder, mut cargo) = (output("quick-noise")?, Command::new("cargo"));
        cargo.args(["build", "--release", "--quiet", "--target-dir"]).arg(&folder);
        build(
            cargo.current_dir(source("quick-noise")).env("RUSTFLAGS", "-C target-cpu=native"),
            "Cargo",
        )?;
        Self::start(&folder.join("release/terrane-bench-quick-noise"), job, numbers)
    }

    pub fn ask(&mut self) -> Result<String> {
        writeln!(self.requests)?;
        Ok(self.answers.next().context("the peer stopped")??)
    }

    /// Of one run of its job.
    pub fn seconds(&mut self) -> Result<f64> {
        Ok(self.ask()?.parse()?)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // It may have stopped already.
        drop((self.child.kill(), self.child.wait()));
    }
}

/// Against whichever build of a job is faster: the default one, or the one for this very processor.
pub fn against_quick_noise<T>(
    ours: impl FnMut(usize) -> T,
    job: &str,
    numbers: &[f32],
) -> Result<Times> {
    let mut native = Program::native_quick_noise(job, numbers)?;
    let (mut ours, mut portable) = (timed(ours), timed(quick_noise::named(job, numbers.to_vec())));
    let [ours, portable, native] =
        alternate(ROUNDS, || Ok([ours(), portable(), native.seconds()?]))?;
    Ok(Times { ours, peer: portable.min(native) })
}
