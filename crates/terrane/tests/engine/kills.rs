//! Saves by another process, which is killed or finds the disk full. `TERRANE_KILLS=N` kills each kind of save
//! N times.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};

use terrane::side::{self, Shape, Terrain};
use terrane::{Anchor, Area, Edit, MarkerId, NewProp, Simd, StructureId, World};

use crate::format_2::{edits, fixture};
use crate::saves::place;
use crate::support::{Random, loaded, lod, settings_for};

/// What the other process saves.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Job {
    /// Changes to each shelf of edits, in a save that has every shelf.
    Changes,
    /// The same, written whole over its own file.
    Whole,
    /// The first records of format 2, in a save from the first release.
    Upgrade,
    /// Side view has only format 1.
    Side,
}

const JOBS: [Job; 4] = [Job::Changes, Job::Whole, Job::Upgrade, Job::Side];

/// A save's format, the hash of what it opens as, and its records but for the cache.
type State = (u8, u64, Vec<(String, Vec<u8>, Vec<u8>, Vec<u8>)>);

enum Ground {
    World(World),
    Side(Box<Terrain>),
}

impl Ground {
    fn open(job: Job, path: &Path) -> Self {
        match job {
            Job::Side => Self::Side(Terrain::open(path).unwrap().into()),
            _ => Self::World(World::open_with(path, &settings_for(0, Simd::Auto)).unwrap()),
        }
    }

    fn hash(&self) -> u64 {
        match self {
            Self::World(world) => world.hash(),
            Self::Side(terrain) => terrain.hash(),
        }
    }

    fn edit(&mut self, job: Job) {
        // It fills many pages, so that a kill can come between two of them.
        let random = &mut Random(1);
        let ballast = Vec::from_iter((0..40_000).flat_map(|_| random.bits().to_le_bytes()));
        match self {
            Self::World(world) => {
                let mut edits = if job == Job::Upgrade { edits() } else { later_edits() };
                // That world has no material to paint with.
                edits.retain(|own| {
                    job != Job::Upgrade || !matches!(own, Edit::PaintMaterial { .. })
                });
                edits.iter().for_each(|edit| drop(world.apply(edit).unwrap()));
                world.set_data("ballast", Some(&ballast)).unwrap();
                world.keep_explored(1 << 20);
                loaded(world, lod(&[0.0], Some(1.0)), [32.0, 0.0, 32.0]);
            }
            Self::Side(terrain) => {
                let [width, height] = terrain.size().map(f64::from);
                let cut = Shape::capsule([0.0, 0.6 * height], [width, 0.8 * height], 9.0);
                terrain.apply(side::Edit::carve(cut)).unwrap();
                terrain.apply(side::Edit::Step { count: 3 }).unwrap();
                terrain.set_data("ballast", Some(&ballast)).unwrap();
            }
        }
    }

    fn save(&self, job: Job, path: &Path) -> terrane::Result<()> {
        match self {
            Self::World(world) if job == Job::Whole => world.save_as(path),
            Self::World(world) => world.save(),
            Self::Side(terrain) => terrain.save(),
        }
    }
}

fn later_edits() -> Vec<Edit> {
    vec![
        Edit::crater([32.0, 12.0], 6.0),
        Edit::AddNumberedProp { prop: NewProp::new("rock", [9.0; 2]), number: 5 },
        Edit::RemoveStructure(StructureId::new(2)),
        Edit::SetOpen { marker: MarkerId(12), open_to: 0 },
        Edit::Attach { to: Anchor::Ground([50.0; 2]), data: Some(vec![9; 300]) },
        Edit::Dig { from: [25.0, 24.0, 28.0], to: Some([50.0, 12.0, 20.0]), radius: 2.0 },
        Edit::PaintMaterial {
            at: [30.0; 2],
            radius: 7.0,
            material: Some("clay".into()),
            strength: 1.0,
        },
        Edit::Pour { at: [32.0, 12.0], volume: 20.0 },
        Edit::Flow { seconds: 0.11 },
    ]
}

/// The other process. It saves each time that it reads a line, and answers on standard error.
#[test]
fn writer() {
    let Some(path) = std::env::var_os("TERRANE_WRITER_PATH").map(PathBuf::from) else { return };
    let name = std::env::var("TERRANE_WRITER_JOB").unwrap();
    let job = JOBS.into_iter().find(|job| format!("{job:?}") == name).unwrap();
    let mut ground = Ground::open(job, &path);
    ground.edit(job);
    eprintln!("ready");
    for _ in std::io::stdin().lines() {
        let answer =
            ground.save(job, &path).map_or_else(|own| own.to_string(), |()| "saved".into());
        eprintln!("{answer}");
    }
}

struct Writer {
    child: Child,
    answers: BufReader<ChildStderr>,
}

impl Writer {
    /// `command` runs this test binary.
    fn start(mut command: Command, job: Job, path: &Path) -> Self {
        command.args(["kills::writer", "--exact", "--nocapture", "--test-threads", "1"]);
        command.env("TERRANE_WRITER_PATH", path).env("TERRANE_WRITER_JOB", format!("{job:?}"));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut writer = Self { answers: BufReader::new(child.stderr.take().unwrap()), child };
        let mut answer = writer.answer();
        if answer != "ready" {
            writer.answers.read_to_string(&mut answer).unwrap();
            panic!("{answer}");
        }
        writer
    }

    fn order_save(&mut self) {
        self.child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
    }

    /// Empty if it has died.
    fn answer(&mut self) -> String {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        line.trim().into()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn this_binary() -> Command {
    Command::new(std::env::current_exe().unwrap())
}

fn journal(path: &Path) -> PathBuf {
    path.with_extension("terrane-journal")
}

/// SQLite counts transactions in the first page, which it writes first.
fn header(path: &Path) -> [u8; 28] {
    let mut bytes = [0; 28];
    std::fs::File::open(path).unwrap().read_exact(&mut bytes).unwrap();
    bytes
}

/// Terrane opens it first, and so is the one to deal with a journal.
fn state(job: Job, path: &Path) -> State {
    let ground = Ground::open(job, path);
    if let Ground::World(world) = &ground {
        world.region(Area::around([0.0; 2], 1e6)).unwrap();
    }
    let file = rusqlite::Connection::open(path).unwrap();
    let all = "SELECT shelf, key, summary, body FROM records WHERE shelf != 'cache' ORDER BY 1, 2";
    let mut query = file.prepare(all).unwrap();
    let records = query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect();
    (std::fs::read(path).unwrap()[63], ground.hash(), records)
}

/// One kind of save, as it goes when nothing interrupts it.
struct Trial {
    job: Job,
    file: Vec<u8>,
    before: State,
    after: State,
    /// The length of the file after.
    length: u64,
    /// It only spreads the kills.
    usual: Duration,
}

impl Trial {
    fn new(job: Job) -> Self {
        let (name, formats) = match job {
            Job::Changes | Job::Whole => ("format-2-simulated.terrane", [2, 2]),
            Job::Upgrade => ("format-1.terrane", [1, 2]),
            Job::Side => ("side-1.terrane", [1, 1]),
        };
        let ((_folder, path), file) = (place(), fixture(name));
        std::fs::write(&path, &file).unwrap();
        let (before, mut ground) = (state(job, &path), Ground::open(job, &path));
        ground.edit(job);
        let started = Instant::now();
        ground.save(job, &path).unwrap();
        let (usual, after) = (started.elapsed(), state(job, &path));
        assert!([before.0, after.0] == formats && after.1 == ground.hash() && after.1 != before.1);
        Self { job, file, before, after, length: path.metadata().unwrap().len(), usual }
    }

    fn slot(&self) -> (tempfile::TempDir, PathBuf) {
        let (folder, path) = place();
        std::fs::write(&path, &self.file).unwrap();
        (folder, path)
    }

    /// Says whether the kill left a journal, whether it left the file half written, and whether the save stood.
    fn kill(&self, random: &mut Random) -> [bool; 3] {
        let (folder, path) = self.slot();
        let mut writer = Writer::start(this_binary(), self.job, &path);
        writer.order_save();
        // Writing is a small part of a save, so most kills wait for the journal or for the first page.
        let give_up = Instant::now() + Duration::from_secs(20);
        let is_written = || header(&path) != self.file[..28];
        let (has_come, spread): (&dyn Fn() -> bool, _) = match random.bits() % 3 {
            0 => (&|| true, self.usual.mul_f64(1.2)),
            1 => (&|| journal(&path).exists() || is_written(), self.usual / 2),
            _ => (&is_written, Duration::from_micros(200)),
        };
        while !has_come() && Instant::now() < give_up {
            std::thread::sleep(Duration::from_micros(20));
        }
        std::thread::sleep(spread.mul_f64(random.between(0.0, 1.0)));
        writer.child.kill().unwrap();
        writer.child.wait().unwrap();
        let (answer, has_journal) = (writer.answer(), journal(&path).exists());
        let is_changed = std::fs::read(&path).unwrap() != self.file;

        let found = state(self.job, &path);
        let stands = found == self.after;
        if !(stands && "saved".starts_with(&answer) || found == self.before && answer.is_empty()) {
            panic!("{:?} answered {answer:?}, and left {:?}", self.job, folder.keep());
        }
        // What a kill leaves must not stop the next save.
        if has_journal && !stands && random.one_in(4) {
            let mut ground = Ground::open(self.job, &path);
            ground.edit(self.job);
            ground.save(self.job, &path).unwrap();
            assert!(state(self.job, &path) == self.after);
        }
        [has_journal, is_changed && !stands, stands]
    }
}

#[test]
fn a_killed_save_opens_as_exactly_the_state_before_or_after() {
    let least = std::env::var("TERRANE_KILLS").map_or(6, |count| count.parse().unwrap());
    for (seed, job) in (1..).zip(JOBS) {
        let (trial, random) = (Trial::new(job), &mut Random(seed));
        let (mut kills, mut counts) = (0, [0; 3]);
        while kills < least || counts[0] == 0 {
            assert!(kills < least + 500, "no kill came during a write");
            counts.iter_mut().zip(trial.kill(random)).for_each(|(sum, is)| *sum += u32::from(is));
            kills += 1;
        }
        let [journals, torn, saved] = counts;
        println!("{job:?}: {kills} kills, {journals} journals, {torn} half written, {saved} saved");
    }
}

/// A limit on the size of files stands in for the disk. It also stops SQLite from putting pages back.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_keeps_the_save_and_the_edits_until_there_is_room() {
    for job in JOBS {
        let trial = Trial::new(job);
        let (before, after) = (trial.file.len() as u64, trial.length);
        for room in [0, 5000, before - 4096, before, before.midpoint(after)] {
            let ((_folder, path), mut shell) = (trial.slot(), Command::new("sh"));
            shell.args(["-c", r#"trap '' XFSZ; exec "$0" "$@""#]).arg(this_binary().get_program());
            let mut writer = Writer::start(shell, job, &path);
            let mut save_within = |bytes: &str| {
                let limit = [format!("--pid={}", writer.child.id()), format!("--fsize={bytes}:")];
                assert!(Command::new("prlimit").args(limit).status().unwrap().success());
                writer.order_save();
                writer.answer()
            };
            let answer = save_within(&room.to_string());
            assert!(answer.contains("disk"), "{job:?} in {room} bytes: {answer}");
            let (_other, copy) = place();
            std::fs::copy(&path, &copy).unwrap();
            let _ = std::fs::copy(journal(&path), journal(&copy));
            assert!(state(job, &copy) == trial.before, "{job:?} in {room} bytes");
            assert_eq!(save_within("unlimited"), "saved", "{job:?} in {room} bytes");
            assert!(state(job, &path) == trial.after, "{job:?} in {room} bytes");
        }
    }
}
