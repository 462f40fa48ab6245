//! Writes the document: when asked, every few seconds to the recovery folder, and on exit.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::tasks::{IoTaskPool, Task, block_on};
use bevy_terrane::prelude::*;

use crate::document::{Document, SaveFile};
use crate::input::{Action, FilePurpose};
use crate::land::Rig;
use crate::notices::Notices;
use crate::recipe::Draft;
use crate::recovery::{Note, Recovery, Slot};

/// Keys of the game's data in a save: the recipe with its comments, the camera, and walkers and foragers.
pub const RECIPE_KEY: &str = "studio/recipe";
pub const POSE_KEY: &str = "studio/camera";
pub const AGENTS_KEY: &str = "studio/agents";
/// The most work that a crash loses.
const BACKUP_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Resource, Default)]
pub struct Saving {
    job: Option<Job>,
    last_backup: Option<Instant>,
}

impl Saving {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }
}

struct Job {
    /// `None` for a backup.
    chosen: Option<PathBuf>,
    revision: u64,
    /// Gives whether edits were lost.
    task: Task<terrane::Result<bool>>,
}

#[derive(SystemParam)]
pub struct Saver<'w, 's> {
    document: Option<ResMut<'w, Document>>,
    saving: ResMut<'w, Saving>,
    recovery: Res<'w, Recovery>,
    notices: ResMut<'w, Notices>,
    land: TerrainQuery<'w, 's>,
    navigator: Navigator<'w>,
    draft: Option<ResMut<'w, Draft>>,
    rig: Query<'w, 's, (&'static Rig, &'static Transform)>,
    side: Query<'w, 's, &'static SideTerrain>,
}

impl Saver<'_, '_> {
    /// Starts a save to `chosen`, or a backup.
    fn start(&mut self, chosen: Option<PathBuf>) -> Result<()> {
        // A backup that failed is no reason not to save elsewhere.
        self.wait().unwrap_or_else(|error| self.notices.problem(error));
        let document = self.document.as_mut().context("no world is open")?;
        let (revision, own) = (document.revision, document.save.as_ref());
        let path = if let Some(path) = &chosen {
            ensure!(
                !own.is_some_and(|own| own.path == *path && own.is_modified_elsewhere()),
                "{}: another program has written to it; save under another name",
                path.display()
            );
            path.clone()
        } else {
            let note = Note {
                name: document.name.clone(),
                save: own.map(|own| own.path.clone()),
                recipe_file: self.draft.as_ref().and_then(|draft| draft.file().map(Into::into)),
            };
            self.saving.last_backup = Some(Instant::now());
            let slot = document.slot.take().map_or_else(|| self.recovery.new_slot(), Ok)?;
            let slot = document.slot.insert(slot);
            slot.write_note(&note)?;
            slot.path.clone()
        };
        self.saving.job = Some(Job { chosen, revision, task: self.write(path)? });
        Ok(())
    }

    fn write(&mut self, path: PathBuf) -> Result<Task<terrane::Result<bool>>> {
        if let Ok(SideTerrain(map)) = self.side.single() {
            let map = map.clone();
            return Ok(IoTaskPool::get().spawn(async move { map.save_as(path).map(|()| false) }));
        }
        let world = self.land.world().context("the world is still opening")?;
        if let Some(draft) = &self.draft {
            world.set_data(RECIPE_KEY, Some(draft.text().as_bytes()))?;
        }
        if let Ok((rig, transform)) = self.rig.single() {
            world.set_data(POSE_KEY, Some(&rig.pose(transform, self.land.origin()).to_bytes()))?;
        }
        world.set_data(AGENTS_KEY, self.navigator.save_agents().as_deref())?;
        let (lost, saving, world) = (world.lost_areas(), world.start_save_as(path)?, world.clone());
        Ok(IoTaskPool::get()
            .spawn(async move { saving.wait().map(|()| world.lost_areas() != lost) }))
    }

    /// Blocks until the job that is under way has ended, if there is one.
    fn wait(&mut self) -> Result<()> {
        let (Some(job), Some(document)) = (self.saving.job.take(), &mut self.document) else {
            return Ok(());
        };
        if block_on(job.task)? {
            self.notices.problem(anyhow!("another program overwrote some of your saved edits of the ground; the rest are kept"));
        }
        document.backed_up = job.revision;
        if let Some(path) = job.chosen {
            self.notices.info(format!("Saved {}", path.display()));
            document.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            (document.save, document.saved) = (Some(SaveFile::new(path)), job.revision);
            if let Some(slot) = document.slot.take() {
                slot.discard();
            }
        }
        Ok(())
    }

    fn own_file(&self) -> Option<PathBuf> {
        Some(self.document.as_ref()?.save.as_ref()?.path.clone())
    }

    fn needs_backup(&self) -> bool {
        self.document
            .as_ref()
            .is_some_and(|own| own.has_unsaved_work() && own.revision != own.backed_up)
    }

    fn back_up_now(&mut self) -> Result<()> {
        self.wait().unwrap_or_else(|error| self.notices.problem(error));
        if self.document.as_ref().is_some_and(|document| document.has_unsaved_work()) {
            self.start(None).and_then(|()| self.wait()).context("unsaved work cannot be kept")?;
        }
        Ok(())
    }

    fn write_recipe(&mut self, path: &Path) -> Result<()> {
        self.draft.as_mut().context("this world has no recipe to write")?.write(path)?;
        self.notices.info(format!("Wrote {}", path.display()));
        self.wait()?;
        // A world that has no edits and no save is all in its recipe.
        let everywhere = terrane::Area::around([0.0; 2], terrane::MAX_COORDINATE);
        let is_unedited =
            self.land.world().is_some_and(|world| world.region_hash(everywhere) == Ok(0));
        if let Some(document) =
            self.document.as_mut().filter(|own| is_unedited && own.save.is_none())
        {
            document.saved = document.revision;
            document.slot.take().into_iter().for_each(Slot::discard);
        }
        Ok(())
    }
}

pub fn on_request(mut actions: MessageReader<Action>, mut saver: Saver, mut commands: Commands) {
    for action in actions.read().filter(|_| saver.document.is_some()).cloned().collect::<Vec<_>>() {
        let mut ask = |purpose: FilePurpose| {
            commands.write_message(Action::ChooseFile(purpose));
            Ok(())
        };
        let outcome = match action {
            Action::Save(path) => match path.or_else(|| saver.own_file()) {
                Some(path) => saver.start(Some(path)),
                None => ask(FilePurpose::Save),
            },
            Action::WriteRecipe(path) => {
                match path.or_else(|| Some(saver.draft.as_ref()?.file()?.into())) {
                    Some(path) => saver.write_recipe(&path),
                    None => ask(FilePurpose::WriteRecipe),
                }
            }
            _ => Ok(()),
        };
        outcome.unwrap_or_else(|error| saver.notices.problem(error));
    }
}

pub fn back_up(mut saver: Saver) {
    let is_due = saver.saving.last_backup.is_none_or(|last| last.elapsed() >= BACKUP_INTERVAL);
    let outcome = match &saver.saving.job {
        Some(job) if job.task.is_finished() => saver.wait(),
        None if is_due && saver.needs_backup() => {
            saver.start(None).context("unsaved work cannot be kept")
        }
        _ => Ok(()),
    };
    outcome.unwrap_or_else(|error| saver.notices.problem(error));
}

/// Whether the document may be closed. Bevy would handle a bare `Result` from a system itself.
pub struct CanClose(pub Result<()>);

pub fn before_closing(mut saver: Saver) -> CanClose {
    let outcome = saver.back_up_now();
    if let (Ok(()), Some(document)) = (&outcome, &saver.document)
        && document.has_unsaved_work()
    {
        let text = format!("Your unsaved work on {} is kept on the start screen.", document.name);
        saver.notices.info(text);
    }
    CanClose(outcome)
}

/// Work goes to its own file if it has one that can be written, and else to the recovery folder.
pub fn on_exit(mut exits: MessageReader<AppExit>, mut saver: Saver) {
    if exits.read().count() == 0 {
        return;
    }
    saver.wait().unwrap_or_else(|error| saver.notices.problem(error));
    let has_work = saver.document.as_ref().is_some_and(|document| document.has_unsaved_work());
    if let Some(path) = saver.own_file().filter(|_| has_work) {
        let outcome = saver.start(Some(path)).and_then(|()| saver.wait());
        outcome.unwrap_or_else(|error| saver.notices.problem(error));
    }
    saver.back_up_now().unwrap_or_else(|error| saver.notices.problem(error));
}
