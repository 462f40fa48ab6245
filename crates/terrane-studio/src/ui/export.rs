//! Writes the ground for other engines and tools, off the frame.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, DragValue, Ui};
use bevy_terrane::prelude::*;
use terrane::export::{Export, ExportSettings, Target};
use terrane::{Area, Progress};

use super::layout::Named;
use crate::document::Document;
use crate::input::Action;
use crate::land::Rig;

pub struct Exporter {
    is_open: bool,
    settings: ExportSettings,
    /// The side of the square around the camera, in metres; `None` for all of a bounded world.
    side: Option<f64>,
    folder: String,
    job: Option<(Progress, Task<terrane::Result<String>>)>,
    /// How to import the last export, or why it failed.
    outcome: Option<terrane::Result<String>>,
}

impl Default for Exporter {
    fn default() -> Self {
        let (settings, folder) = (ExportSettings::new(Target::Unity), String::new());
        Self { is_open: false, settings, side: None, folder, job: None, outcome: None }
    }
}

/// A tick box for a setting that may be left to its default, and its value if it is not.
fn optional<T: egui::emath::Numeric>(ui: &mut Ui, label: &str, value: &mut Option<T>, usual: T) {
    ui.horizontal(|ui| {
        let mut is_set = value.is_some();
        ui.checkbox(&mut is_set, label);
        *value = is_set.then(|| value.unwrap_or(usual));
        if let Some(value) = value {
            ui.add(DragValue::new(value).speed(usual.to_f64() / 100.0).range(0.0..=f64::MAX));
        }
    });
}

impl Exporter {
    /// Says whether to start.
    fn form(&mut self, ui: &mut Ui, world: &terrane::World) -> bool {
        ui.horizontal_wrapped(|ui| {
            for &target in Target::ALL {
                ui.selectable_value(&mut self.settings.target, target, target.name())
                    .named(target.name());
            }
        });
        let usual_side = 1008.0 * world.spacing();
        optional(ui, "Only a square around the camera, in metres", &mut self.side, usual_side);
        if world.bounds().is_none() {
            self.side.get_or_insert(usual_side);
        }
        optional(ui, "Samples along the longer side", &mut self.settings.size, 1025);
        if self.settings.target.is_mesh() {
            let usual = 0.1 * world.spacing();
            optional(ui, "Greatest error, in metres", &mut self.settings.max_error, usual);
        }
        ui.checkbox(&mut self.settings.props, "Props");
        if self.settings.props && self.settings.target == Target::Gltf {
            ui.checkbox(&mut self.settings.prop_nodes, "Props as nodes, for Godot and Unreal");
        }
        if !matches!(self.settings.target, Target::Png | Target::Exr) {
            ui.checkbox(&mut self.settings.textures, "Textures");
        }
        ui.horizontal(|ui| (ui.label("Folder"), ui.text_edit_singleline(&mut self.folder)));
        ui.button("Write the files").named("Write the files").clicked()
    }

    fn start(&mut self, world: terrane::World, camera: [f64; 2]) {
        let (mut settings, folder) = (self.settings, PathBuf::from(self.folder.trim()));
        settings.area = self.side.map(|side| Area::around(camera, side / 2.0));
        settings.max_error = settings.max_error.filter(|_| settings.target.is_mesh());
        let progress = Progress::default();
        let shared = progress.clone();
        let task = IoTaskPool::get().spawn(async move {
            let export = Export::new(&world, settings)?;
            let stale = export.warning_of_stale_tiles(&folder);
            export.write(folder, &shared)?;
            Ok([export.warnings(), stale.as_slice(), &[export.instructions()]].concat().join("\n"))
        });
        (self.job, self.outcome) = (Some((progress, task)), None);
    }

    fn report(&self, ui: &mut Ui) {
        if let Some((progress, _)) = &self.job {
            ui.add(egui::ProgressBar::new(progress.fraction()).show_percentage());
            if ui.button("Cancel").clicked() {
                progress.cancel();
            }
        }
        match &self.outcome {
            Some(Ok(text)) => {
                egui::ScrollArea::vertical()
                    .max_height(200.0)
                    .show(ui, |ui| ui.monospace(text).named("Instructions"));
            }
            Some(Err(error)) => {
                drop(ui.colored_label(ui.visuals().error_fg_color, error.to_string()))
            }
            None => {}
        }
    }
}

pub fn show(
    mut contexts: EguiContexts,
    (document, camera): (Res<Document>, Single<&Transform, With<Rig>>),
    (ground, mut navigator): (TerrainQuery, Navigator),
    mut actions: MessageReader<Action>,
    mut exporter: Local<Exporter>,
) -> Result {
    if actions.read().filter(|action| matches!(action, Action::Export)).count() > 0 {
        let folder = PathBuf::from(format!("{}-export", document.name));
        exporter.folder = std::path::absolute(&folder).unwrap_or(folder).to_string_lossy().into();
        (exporter.is_open, exporter.outcome) = (!exporter.is_open, None);
    }
    if let Some(outcome) = exporter.job.as_mut().and_then(|(_, task)| check_ready(task)) {
        (exporter.job, exporter.outcome, exporter.is_open) = (None, Some(outcome), true);
    }
    let (Some(world), mut is_open) = (ground.world(), exporter.is_open) else { return Ok(()) };
    let window = egui::Window::new("Export").collapsible(false).resizable(false);
    window.default_pos([230.0, 50.0]).open(&mut is_open).show(contexts.ctx_mut()?, |ui| {
        ui.set_width(360.0);
        if ui.add_enabled_ui(exporter.job.is_none(), |ui| exporter.form(ui, world)).inner {
            navigator.regrow();
            exporter.start(world.clone(), ground.origin().on_map(camera.translation));
        }
        exporter.report(ui);
    });
    exporter.is_open = is_open;
    Ok(())
}
