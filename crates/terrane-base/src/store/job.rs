//! One save, from its snapshot to the file. Saves are written in the order that they were asked
//! for, whichever threads they run on.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use super::file::{SaveFile, SaveKind, is_same_file};
use super::slot::{Data, Pending, SlotState, data_records};
use super::{Attachment, Record, SaveSlot};
use crate::jobs::lock;
use crate::{Error, ErrorKind, Result};

/// How often a save starts again because another program keeps overwriting the old file.
const MOST_RETRIES: usize = 8;

/// A snapshot of the ground to be saved.
pub trait Contents {
    const KIND: SaveKind;

    /// With `whole`, all that a new save needs. Otherwise what the attached save lacks, besides the
    /// records that are queued in the slot.
    fn records(&self, whole: bool) -> impl Iterator<Item = Result<Record>>;

    /// Called once `save` holds the records. If that is a new file, `previous` is the old one.
    fn written(&self, _save: &Attachment, _previous: Option<&Attachment>) {}

    /// Called after a write has failed.
    fn repair(&self) -> Result<Repair> {
        Ok(Repair::None)
    }

    /// Takes a new snapshot, after a repair.
    fn retake(&mut self, _whole: bool) {}
}

/// What was done about a failed write.
pub enum Repair {
    /// The failure stands.
    None,
    TryAgain,
    /// The ground has changed, so the snapshot must be taken again.
    Retake,
}

/// The slot as it was when the snapshot was taken.
struct SlotSnapshot {
    /// Empty unless the save is whole.
    data: Data,
    pending: Pending,
    clock: u64,
    retakes: u64,
}

impl SlotSnapshot {
    fn new(state: &SlotState, whole: bool) -> Self {
        let data = if whole { state.data.clone() } else { Data::new() };
        Self { data, pending: state.pending.clone(), clock: state.clock, retakes: state.retakes }
    }
}

/// Completion signal of the previous save.
struct Previous(Option<Receiver<()>>);

impl Previous {
    fn wait(&self) {
        self.0.iter().flatten().for_each(|()| {});
    }
}

/// A save whose thread could not start must not let the next overtake the one before.
impl Drop for Previous {
    fn drop(&mut self) {
        self.wait();
    }
}

pub struct SaveJob<C> {
    slot: SaveSlot,
    path: Option<PathBuf>,
    contents: C,
    snapshot: SlotSnapshot,
    previous: Previous,
    /// Dropping it is this save's completion signal. It is dropped after `previous`.
    _running: Sender<()>,
}

impl<C: Contents> SaveJob<C> {
    /// A save to `path`, or with `None` to the slot's own file. `take` takes the snapshot while the
    /// slot is locked.
    pub fn new(
        slot: &SaveSlot,
        path: Option<&Path>,
        take: impl FnOnce(&mut SlotState) -> C,
    ) -> Self {
        let (mut state, (running, ended)) = (lock(&slot.0), channel());
        Self {
            slot: slot.clone(),
            path: path.map(Into::into),
            contents: take(&mut state),
            snapshot: SlotSnapshot::new(&state, path.is_some()),
            previous: Previous(state.last_job.replace(ended)),
            _running: running,
        }
    }

    /// Runs it on a thread of its own, since a worker would build no ground while it waited for the disk.
    pub fn start(self) -> Result<Saving>
    where
        C: Send + 'static,
    {
        let thread = std::thread::Builder::new().name("terrane-save".into()).spawn(|| self.run());
        thread.map(|thread| Saving(Some(thread))).map_err(|cause| {
            Error::new(
                ErrorKind::Io,
                format!("cannot start a thread ({cause}); call `save` instead"),
            )
        })
    }

    pub fn run(mut self) -> Result<()> {
        self.previous.wait();
        // A save must not be older than the one before it.
        if lock(&self.slot.0).retakes != self.snapshot.retakes {
            self.retake();
        }
        lock(&self.slot.0).is_writing = true;
        let written = self.write_with_repairs();
        lock(&self.slot.0).is_writing = false;
        written
    }

    fn write_with_repairs(&mut self) -> Result<()> {
        for _ in 0..MOST_RETRIES {
            let Err(error) = self.write() else { return Ok(()) };
            match self.contents.repair()? {
                Repair::None => return Err(error),
                Repair::TryAgain => {}
                Repair::Retake => self.retake(),
            }
        }
        self.write()
    }

    fn retake(&mut self) {
        let (mut state, whole) = (lock(&self.slot.0), self.path.is_some());
        state.retakes += 1;
        self.contents.retake(whole);
        self.snapshot = SlotSnapshot::new(&state, whole);
    }

    fn write(&self) -> Result<()> {
        let (attached, SlotSnapshot { data, pending, clock, .. }) =
            (self.slot.attachment(), &self.snapshot);
        let is_own =
            |path: &&PathBuf| attached.as_ref().is_some_and(|own| is_same_file(&own.path, path));
        let (save, previous) = match (self.path.as_ref().filter(|path| !is_own(path)), &attached) {
            (Some(path), previous) => {
                let mut records = self.contents.records(true).chain(data_records(data.clone()));
                (SaveFile::create(path, C::KIND, &mut records)?.attach(), previous.as_ref())
            }
            (None, Some(own)) => {
                let pending = pending.iter().map(|((shelf, key), (_, body))| {
                    Ok(Record::new(shelf, key.clone(), body.as_deref().map(Into::into)))
                });
                own.store.write(&mut self.contents.records(false).chain(pending))?;
                (own.clone(), None)
            }
            (None, None) => {
                let problem =
                    format!("this {} has no save yet; call `save_as` first", C::KIND.noun);
                return Err(Error::argument(problem));
            }
        };
        self.contents.written(&save, previous);
        let mut state = lock(&self.slot.0);
        state.attachment = Some(save);
        state.pending.retain(|_, (changed_at, _)| *changed_at > *clock);
        Ok(())
    }
}

/// A save that is being written on a thread of its own. Dropping it waits for the end.
#[derive(Debug)]
#[must_use = "only `wait` tells whether the save succeeded"]
pub struct Saving(Option<JoinHandle<Result<()>>>);

impl Saving {
    /// Whether [`Saving::wait`] would return at once.
    pub fn is_done(&self) -> bool {
        self.0.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Blocks until it has ended. After `Ok`, the save survives a kill or a power cut.
    pub fn wait(mut self) -> Result<()> {
        let ended = self.0.take().map_or(Ok(Ok(())), JoinHandle::join);
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Saving {
    fn drop(&mut self) {
        drop(self.0.take().map(JoinHandle::join));
    }
}
