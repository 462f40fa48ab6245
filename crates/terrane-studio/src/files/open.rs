//! Opens a world off the frame. The present one stays until the new one is ready.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use terrane::internals::flags::OpenFlags;
use terrane::side;

use super::save::{self, AGENTS_KEY, POSE_KEY, RECIPE_KEY};
use crate::args::Args;
use crate::document::{Document, DocumentScoped, Kind, SaveFile};
use crate::input::Action;
use crate::land::{CameraStart, Pose};
use crate::notices::Notices;
use crate::recipe::{Draft, read_text};
use crate::recovery::{Note, Recovery, Slot};

#[derive(Resource, Default)]
pub struct Opening {
    /// The name of what is being opened. The task gives `None` for the start screen.
    task: Option<(String, Task<Result<Option<Loaded>>>)>,
    has_opened_before: bool,
}

impl Opening {
    pub fn name(&self) -> Option<&str> {
        self.task.as_ref().map(|(name, _)| &**name)
    }
}

struct Loaded {
    document: Document,
    content: Content,
}

enum Content {
    Land { world: terrane::World, draft: Box<Result<Draft>>, pose: Pose },
    Side(Box<side::Terrain>),
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

pub fn start(mut actions: MessageReader<Action>, mut opening: ResMut<Opening>, args: Res<Args>) {
    for action in actions.read().cloned() {
        let name = match &action {
            Action::Open(path, _) => name_of(path),
            Action::Recover(_) => "unsaved work".into(),
            Action::Close => "the start screen".into(),
            _ => continue,
        };
        // The flags that place the camera are about the world on the command line.
        let is_first = !std::mem::replace(&mut opening.has_opened_before, true);
        let start =
            CameraStart { at: args.at.filter(|_| is_first), look: args.look.filter(|_| is_first) };
        let task = IoTaskPool::get().spawn(async move {
            match action {
                Action::Open(path, flags) => load(&path, &flags, start).map(Some),
                Action::Recover(path) => recover(path, start).map(Some),
                _ => Ok(None),
            }
        });
        opening.task = Some((name, task));
    }
}

fn load(path: &Path, flags: &OpenFlags, start: CameraStart) -> Result<Loaded> {
    let preset = terrane::Recipe::preset_toml(&path.to_string_lossy()).ok();
    let (kind, save, content) = if flags.is_side_view(path) {
        let terrain = side::Terrain::open_with(path, &flags.side_settings())?;
        (Kind::Side, terrain.save_path(), Content::Side(terrain.into()))
    } else {
        // So that a recipe written elsewhere, or a save, still names the right files.
        let path =
            if preset.is_none() && path.exists() { &std::path::absolute(path)? } else { path };
        let world = terrane::World::open_with(path, &flags.settings()?)?;
        let is_recipe = preset.is_none()
            && world.save_path().is_none()
            && world.recipe().heightmap.as_ref().is_none_or(|own| own.file != path);
        let text = match (preset, world.data(RECIPE_KEY)) {
            (Some(text), _) => Some(text.into()),
            (_, Some(bytes)) => String::from_utf8(bytes).ok(),
            _ if is_recipe => Some(read_text(path)?),
            _ => None,
        };
        let draft = Draft::new(world.recipe(), text, is_recipe.then(|| path.into())).into();
        let saved_pose = world.data(POSE_KEY).and_then(|bytes| Pose::from_bytes(&bytes));
        let pose = start.pose(&world, saved_pose)?;
        (Kind::Land, world.save_path(), Content::Land { world, draft, pose })
    };
    let save = save.map(SaveFile::new);
    let name = name_of(path);
    let document = Document { name, kind, save, slot: None, revision: 0, saved: 0, backed_up: 0 };
    Ok(Loaded { document, content })
}

fn recover(path: PathBuf, start: CameraStart) -> Result<Loaded> {
    let mut slot = Slot::hold(path)?;
    let Note { name, save, recipe_file } = slot.read_note();
    let Loaded { document, mut content } = load(&slot.path, &OpenFlags::default(), start)?;
    if let Content::Land { draft, .. } = &mut content
        && let Ok(draft) = &mut **draft
    {
        draft.adopt(recipe_file);
    }
    // A save that was written after this work must not be replaced by it unasked.
    let modified = |path: &Path| path.metadata().and_then(|facts| facts.modified()).ok();
    let save = save.filter(|save| modified(save) <= modified(&slot.path)).map(SaveFile::new);
    let document = Document { name, save, slot: Some(slot), revision: 1, backed_up: 1, ..document };
    Ok(Loaded { document, content })
}

pub fn finish(ecs: &mut World) {
    let mut opening = ecs.resource_mut::<Opening>();
    let Some(outcome) = opening.task.as_mut().and_then(|(_, task)| check_ready(task)) else {
        return;
    };
    opening.task = None;
    let outcome = outcome.and_then(|loaded| {
        let kept = ecs.run_system_once(save::before_closing).map_err(|error| anyhow!("{error}"))?;
        kept.0.map(|()| loaded)
    });
    match outcome {
        Ok(loaded) => replace_document(ecs, loaded),
        Err(error) => {
            ecs.resource_mut::<Notices>().problem(error);
            if ecs.resource::<Args>().screenshot.is_some() {
                ecs.write_message(AppExit::error());
            }
        }
    }
}

fn replace_document(ecs: &mut World, loaded: Option<Loaded>) {
    ecs.remove_resource::<Document>();
    ecs.remove_resource::<Draft>();
    ecs.resource_mut::<Recovery>().rescan();
    ecs.resource_mut::<Notices>().0.retain(|notice| !notice.is_problem);
    let entities: Vec<_> = ecs.query_filtered::<Entity, With<DocumentScoped>>().iter(ecs).collect();
    for entity in entities {
        ecs.despawn(entity);
    }
    let Some(Loaded { document, content }) = loaded else { return };
    ecs.insert_resource(document);
    match content {
        Content::Land { world, draft, pose } => {
            let mut notices = ecs.resource_mut::<Notices>();
            let assumed = world.assumptions().iter().filter(|_| world.save_path().is_none());
            // The plugin reports art that cannot be read.
            let is_own = |note: &&String| !world.field().rasters.art.problems.contains(note);
            assumed.chain(world.warnings()).filter(is_own).for_each(|note| notices.info(note));
            match *draft {
                Ok(draft) => ecs.insert_resource(draft),
                Err(error) => notices.problem(error.context("its recipe cannot be edited here")),
            }
            if let Some(bytes) = world.data(AGENTS_KEY) {
                ecs.write_message(bevy_terrane::RestoreAgents(bytes));
            }
            crate::land::spawn(ecs, world, pose);
        }
        Content::Side(terrain) => crate::side::spawn(ecs, *terrain),
    }
}
