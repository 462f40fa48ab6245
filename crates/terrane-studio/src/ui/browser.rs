//! Chooses a file to open or to write.

use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Key};
use clap::ValueEnum;
use terrane::internals::flags::{ImageKind, OpenFlags};

use super::layout::Named;
use crate::document::Document;
use crate::input::{Action, FilePurpose};

/// Of a folder with more, only so many are listed. Any can still be typed.
const MAX_LISTED: usize = 10_000;

pub struct Browser {
    purpose: FilePurpose,
    folder: PathBuf,
    /// Each name, and whether it is a folder. Folders come first.
    entries: Vec<(String, bool)>,
    /// A name in `folder`, or a whole path.
    typed: String,
    read_as: Option<ImageKind>,
    needs_focus: bool,
    /// The file that the user has been asked about replacing.
    to_replace: Option<PathBuf>,
}

impl Browser {
    fn new(purpose: FilePurpose, folder: PathBuf, name: &str) -> Self {
        let typed = Self::extension(purpose).map_or(String::new(), |own| format!("{name}.{own}"));
        let mut browser = Self {
            purpose,
            folder: PathBuf::new(),
            entries: Vec::new(),
            typed,
            read_as: None,
            needs_focus: true,
            to_replace: None,
        };
        browser.enter(folder);
        browser
    }

    fn extension(purpose: FilePurpose) -> Option<&'static str> {
        match purpose {
            FilePurpose::Save => Some("terrane"),
            FilePurpose::WriteRecipe => Some("toml"),
            FilePurpose::Open | FilePurpose::Stamp | FilePurpose::Model => None,
        }
    }

    fn enter(&mut self, folder: PathBuf) {
        let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten().take(MAX_LISTED);
        let wanted = Self::extension(self.purpose);
        self.entries = entries
            .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path().is_dir()))
            .filter(|(name, is_folder)| {
                !name.starts_with('.')
                    && (*is_folder || wanted.is_none_or(|own| name.ends_with(own)))
            })
            .collect();
        self.entries.sort_by_cached_key(|(name, is_folder)| (!is_folder, name.to_lowercase()));
        self.folder = folder;
    }

    /// Goes into a folder, asks before replacing a file, or gives the answer.
    fn confirm(&mut self) -> Option<Action> {
        let (typed, mut path) = (self.typed.trim(), self.folder.join(self.typed.trim()));
        self.needs_focus = true;
        if path.is_dir() {
            self.typed.clear();
            self.enter(path.canonicalize().unwrap_or(path));
            return None;
        }
        if let Some(extension) = Self::extension(self.purpose) {
            if !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
                path.add_extension(extension);
            }
            if path.exists() && self.to_replace.replace(path.clone()).as_ref() != Some(&path) {
                return None;
            }
        }
        Some(match self.purpose {
            FilePurpose::Open => {
                // A bare name that is no file may be a preset's.
                let is_name = !path.exists() && Path::new(typed).extension().is_none();
                let mut flags = OpenFlags::default();
                flags.read_as = self.read_as;
                Action::Open(if is_name { typed.into() } else { path }, flags)
            }
            FilePurpose::Save => Action::Save(Some(path)),
            FilePurpose::WriteRecipe => Action::WriteRecipe(Some(path)),
            FilePurpose::Stamp => Action::UseStamp(path),
            FilePurpose::Model => Action::UseModel(path),
        })
    }

    /// Says whether a file was double-clicked.
    fn list(&mut self, ui: &mut egui::Ui) -> bool {
        let (mut entered, mut is_chosen) = (None, false);
        ui.horizontal(|ui| {
            if ui.button("Up").clicked() {
                entered = self.folder.parent().map(Path::to_owned);
            }
            ui.add(egui::Label::new(self.folder.to_string_lossy()).truncate());
        });
        let height = (ui.ctx().viewport_rect().height() - 220.0).clamp(60.0, 320.0);
        let area = egui::ScrollArea::vertical()
            .auto_shrink(false)
            .max_height(height)
            .min_scrolled_height(height);
        area.show_rows(ui, ui.spacing().interact_size.y, self.entries.len(), |ui, rows| {
            for (name, is_folder) in &self.entries[rows] {
                let label = format!("{name}{}", if *is_folder { MAIN_SEPARATOR_STR } else { "" });
                let row = ui.selectable_label(self.typed == *name, label);
                if row.clicked() && *is_folder {
                    entered = Some(self.folder.join(name));
                } else if row.clicked() {
                    is_chosen = row.double_clicked() && self.typed == *name;
                    self.typed.clone_from(name);
                }
            }
        });
        if let Some(folder) = entered {
            self.enter(folder);
        }
        is_chosen
    }

    /// Gives the answer if there is one, and says whether the user has cancelled.
    fn ask(&mut self, ui: &mut egui::Ui) -> (Option<Action>, bool) {
        let (title, verb) = match self.purpose {
            FilePurpose::Open => ("Open a recipe, a save, elevation data or a picture", "Open"),
            FilePurpose::Save => ("Save the world", "Save"),
            FilePurpose::WriteRecipe => ("Write the recipe", "Write"),
            FilePurpose::Stamp => ("Choose a picture to stamp", "Choose"),
            FilePurpose::Model => ("Choose an OBJ or glTF model", "Choose"),
        };
        ui.set_width(460.0);
        ui.strong(title);
        ui.separator();
        let mut is_chosen = self.list(ui);
        ui.separator();
        let field =
            egui::TextEdit::singleline(&mut self.typed).hint_text("A name, or a whole path");
        let mut field = field.desired_width(f32::INFINITY).show(ui);
        is_chosen |= field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if field.response.has_focus() {
            egui::Response::clone(&field.response).named("File name");
        }
        // A dialog cannot hold the focus in its first frames.
        self.needs_focus &= !field.response.has_focus();
        if self.needs_focus {
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.typed.chars().count()));
            field.state.cursor.set_char_range(Some(all));
            field.state.store(ui.ctx(), field.response.id);
            field.response.request_focus();
        }
        if field.response.changed() {
            self.to_replace = None;
        }
        if self.to_replace.is_some() {
            ui.colored_label(ui.visuals().warn_fg_color, "That file exists. Replace it?");
        }
        let mut is_cancelled = false;
        ui.horizontal(|ui| {
            is_chosen |=
                ui.button(if self.to_replace.is_some() { "Replace" } else { verb }).clicked();
            is_cancelled = ui.button("Cancel").clicked();
            if self.purpose == FilePurpose::Open {
                self.choose_image_kind(ui);
            }
        });
        (is_chosen.then(|| self.confirm()).flatten(), is_cancelled)
    }

    fn choose_image_kind(&mut self, ui: &mut egui::Ui) {
        let name = |kind: Option<ImageKind>| {
            kind.and_then(|kind| kind.to_possible_value())
                .map_or("it looks".into(), |own| own.get_name().to_owned())
        };
        ui.label("Read an image as");
        egui::ComboBox::from_id_salt("reading").selected_text(name(self.read_as)).show_ui(
            ui,
            |ui| {
                for kind in
                    [None].into_iter().chain(ImageKind::value_variants().iter().copied().map(Some))
                {
                    ui.selectable_value(&mut self.read_as, kind, name(kind));
                }
            },
        );
    }
}

pub fn show(
    mut contexts: EguiContexts,
    document: Option<Res<Document>>,
    mut actions: MessageReader<Action>,
    (mut browser, mut last_folder): (Local<Option<Browser>>, Local<Option<PathBuf>>),
    mut commands: Commands,
) -> Result {
    for action in actions.read() {
        if let &Action::ChooseFile(purpose) = action
            && (purpose == FilePurpose::Open || document.is_some())
        {
            let own =
                document.as_ref().and_then(|own| own.save.as_ref()?.path.parent().map(Into::into));
            let folder = last_folder.clone().or(own).or_else(|| std::env::current_dir().ok());
            let name = document.as_ref().map_or("", |document| &document.name);
            *browser = Some(Browser::new(purpose, folder.unwrap_or_default(), name));
        }
    }
    let Some(open) = browser.as_mut() else { return Ok(()) };
    let modal = egui::Modal::new("browser".into()).show(contexts.ctx_mut()?, |ui| open.ask(ui));
    if modal.should_close() || modal.inner.1 || modal.inner.0.is_some() {
        *last_folder = browser.take().map(|browser| browser.folder);
    }
    if let Some(action) = modal.inner.0 {
        commands.write_message(action);
    }
    Ok(())
}
