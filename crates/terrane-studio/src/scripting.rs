//! Screenshots, and the state that scripts can watch.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bevy::diagnostic::FrameCount;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_terrane::prelude::*;
use serde_json::json;
use terrane::internals::write_whole;

use crate::args::Args;
use crate::document::{Document, WorldCamera};
use crate::files::{Opening, Saving};
use crate::input::Action;
use crate::land::{History, Rig};
use crate::notices::Notices;
use crate::ui::{Gallery, Layout};

/// Frames that the view must stay complete for. Morphing eases in over ten.
const SETTLING_FRAMES: u32 = 15;
/// The world is drawn only in the last of those, which is much quicker with no GPU.
const DRAWN_FRAMES: u32 = 3;

pub fn plugin(app: &mut App) {
    app.add_systems(Last, (screenshot_when_complete, screenshot_on_request, write_status));
}

#[derive(SystemParam)]
struct Progress<'w, 's> {
    document: Option<Res<'w, Document>>,
    opening: Res<'w, Opening>,
    gallery: Res<'w, Gallery>,
    land: Query<'w, 's, &'static Terrain>,
}

impl Progress<'_, '_> {
    fn is_complete(&self) -> bool {
        self.opening.name().is_none()
            && self.land.iter().all(Terrain::is_complete)
            && (self.document.is_some() || self.gallery.is_complete())
    }
}

fn write_png(image: &Image, path: &Path) -> Result<()> {
    let picture = image.clone().try_into_dynamic()?.to_rgb8();
    let format = ImageFormat::Png.as_image_crate_format().context("Bevy was built without PNG")?;
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format)?;
    Ok(write_whole(path, |file| file.write_all(bytes.get_ref()))?)
}

fn capture(commands: &mut Commands, path: PathBuf, then_exit: bool) {
    commands.spawn(Screenshot::primary_window()).observe(
        move |shot: On<ScreenshotCaptured>,
              mut notices: ResMut<Notices>,
              mut exit: MessageWriter<AppExit>| {
            let outcome = write_png(&shot.image, &path);
            if then_exit {
                exit.write(if outcome.is_ok() { AppExit::Success } else { AppExit::error() });
            }
            match outcome {
                Ok(()) => notices.info(format!("Wrote {}", path.display())),
                Err(error) => notices.problem(error),
            }
        },
    );
}

fn screenshot_when_complete(
    (args, progress): (Res<Args>, Progress),
    mut notices: ResMut<Notices>,
    mut viewers: Query<&mut Camera, With<WorldCamera>>,
    mut settled: Local<u32>,
    mut commands: Commands,
) {
    let Some(path) = args.screenshot.as_ref().filter(|_| *settled <= SETTLING_FRAMES) else {
        return;
    };
    notices.0.retain(|notice| notice.is_problem);
    let is_refined = progress.is_complete() && progress.land.iter().all(Terrain::is_refined);
    *settled = if is_refined { *settled + 1 } else { 0 };
    for mut camera in &mut viewers {
        camera.is_active = *settled > SETTLING_FRAMES - DRAWN_FRAMES;
    }
    if *settled > SETTLING_FRAMES {
        capture(&mut commands, path.clone(), true);
    }
}

fn screenshot_on_request(mut actions: MessageReader<Action>, mut commands: Commands) {
    if actions.read().filter(|action| matches!(action, Action::Screenshot)).count() > 0 {
        let names = (1..).map(|number| PathBuf::from(format!("screenshot-{number}.png")));
        let path = names.into_iter().find(|path| !path.exists()).unwrap_or_default();
        capture(&mut commands, std::path::absolute(&path).unwrap_or(path), false);
    }
}

fn write_status(
    (args, frame, progress): (Res<Args>, Res<FrameCount>, Progress),
    (layout, saving, mut notices): (Res<Layout>, Res<Saving>, ResMut<Notices>),
    side: Query<&SideTerrain>,
    (walkers, origin): (Query<&Transform, With<NavAgent>>, Res<TerrainOrigin>),
    (camera, history): (Query<&Transform, With<Rig>>, Option<Res<History>>),
) {
    let Some(path) = &args.status else { return };
    let (land, document) = (progress.land.single().ok(), progress.document.as_ref());
    let land_hash = land.and_then(Terrain::world).map(terrane::World::hash);
    let hash = land_hash.or_else(|| side.single().ok().map(|map| map.hash()));
    let rects = layout.widgets.iter().map(|(name, own)| {
        (name.clone(), json!([own.min.x, own.min.y, own.width(), own.height()]))
    });
    let problems = notices.0.iter().filter(|notice| notice.is_problem).map(|notice| &notice.text);
    let status = json!({
        "frame": frame.0,
        "name": document.map(|document| &document.name),
        "hash": hash.map(|hash| format!("{hash:016x}")),
        "complete": progress.is_complete(),
        "triangles": land.map(|terrain| terrain.stats().triangles),
        "unsaved": document.is_some_and(|document| document.has_unsaved_work()),
        "backed_up": !saving.is_busy() && document.is_none_or(|own| own.backed_up == own.revision),
        "problems": problems.collect::<Vec<_>>(),
        "walkers": Vec::from_iter(walkers.iter().map(|at| origin.to_world(at.translation))),
        "camera": camera.single().ok().map(|at| origin.to_world(at.translation)),
        "dug": history.as_ref().filter(|_| land.is_some()).map(|own| own.dug()),
        "widgets": rects.collect::<serde_json::Map<_, _>>(),
    });
    // Renamed into place, so that a reader never sees half of it.
    let partial = path.with_added_extension("partial");
    let written =
        std::fs::write(&partial, status.to_string()).and_then(|()| std::fs::rename(&partial, path));
    if let Err(error) = written.with_context(|| path.display().to_string()) {
        notices.problem(error);
    }
}
