//! The start screen: the presets, and work that was left unsaved.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, RichText, Ui};
use terrane::internals::flags::OpenFlags;

use super::fields::label_of;
use super::layout::{Layout, Named};
use super::thumbnails::{Card, Gallery, SIZE};
use crate::files::Opening;
use crate::input::{Action, FilePurpose};
use crate::recovery::{Recovery, Slot};

const GAP: f32 = 14.0;

pub fn show(
    (mut contexts, mut layout): (EguiContexts, ResMut<Layout>),
    (mut gallery, mut recovery, opening): (ResMut<Gallery>, ResMut<Recovery>, Res<Opening>),
    mut actions: MessageWriter<Action>,
    mut to_delete: Local<Option<PathBuf>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if opening.name().is_none() {
        gallery.paint_next(context);
    }
    let page = |ui: &mut Ui| {
        ui.add_space(24.0);
        ui.label(RichText::new("Terrane Studio").size(28.0).color(Color32::WHITE));
        ui.horizontal_wrapped(|ui| {
            ui.label("Pick a preset, drop a file on this window, or");
            if ui.button("Open a file").named("Open").clicked() {
                actions.write(Action::ChooseFile(FilePurpose::Open));
            }
            ui.weak("Recipes, saves, elevation data and pictures all open.");
        });
        ui.add_space(GAP);
        actions.write_batch(unsaved_work(ui, &mut recovery, &mut to_delete));
        let columns =
            ((ui.available_width() + GAP + 1.0) / (SIZE[0] as f32 + GAP)).max(1.0) as usize;
        for row in gallery.cards.chunks(columns) {
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for card in row.iter().filter(|own| card(ui, own)) {
                    actions.write(Action::Open(card.name.into(), OpenFlags::default()));
                }
            });
            ui.add_space(GAP);
        }
    };
    layout.within(context, "start", |ui| {
        let margin = ((ui.available_width() - 4.0 * (SIZE[0] as f32 + GAP)) / 2.0).max(GAP);
        egui::CentralPanel::default().show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let rect = ui.max_rect().shrink2(egui::vec2(margin - 8.0, 0.0));
                ui.scope_builder(egui::UiBuilder::new().max_rect(rect), page);
            });
        });
    });
    Ok(())
}

/// Says whether it was clicked.
fn card(ui: &mut Ui, card: &Card) -> bool {
    let size = egui::vec2(SIZE[0] as f32, SIZE[1] as f32);
    let column = ui.vertical(|ui| {
        ui.set_width(size.x);
        let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
        ui.painter().rect_filled(rect, 6.0, Color32::from_gray(45));
        if let Some(picture) = &card.picture {
            egui::Image::new(picture).corner_radius(6.0).paint_at(ui, rect);
        }
        ui.label(RichText::new(card.title).size(16.0).color(Color32::WHITE));
        ui.label(label_of(card.description));
        rect
    });
    let whole = ui.interact(column.response.rect, egui::Id::new(card.name), egui::Sense::click());
    if whole.hovered() {
        ui.painter().rect_stroke(
            column.inner,
            6.0,
            (2.0, Color32::WHITE),
            egui::StrokeKind::Outside,
        );
    }
    whole.on_hover_cursor(egui::CursorIcon::PointingHand).named(card.name).clicked()
}

/// `to_delete` is the work that the user has been asked about deleting.
fn unsaved_work(
    ui: &mut Ui,
    recovery: &mut Recovery,
    to_delete: &mut Option<PathBuf>,
) -> Option<Action> {
    let (mut action, mut has_deleted) = (None, false);
    for found in &recovery.found {
        ui.horizontal(|ui| {
            if ui.button("Recover").named("Recover").clicked() {
                action = Some(Action::Recover(found.path.clone()));
            }
            ui.strong(&found.note.name);
            ui.label(format!(
                "was left unsaved {}",
                ago(found.modified.elapsed().unwrap_or_default())
            ));
            if to_delete.as_ref() != Some(&found.path) {
                if ui.small_button("Delete").clicked() {
                    *to_delete = Some(found.path.clone());
                }
            } else if ui.small_button("Keep it").clicked() {
                *to_delete = None;
            } else if ui.small_button("Delete it for good").clicked() {
                has_deleted = true;
                // It cannot be held if another Studio has recovered it meanwhile.
                Slot::hold(found.path.clone()).into_iter().for_each(Slot::discard);
            }
        });
    }
    if !recovery.found.is_empty() {
        ui.add_space(GAP);
    }
    if has_deleted {
        recovery.rescan();
    }
    action
}

fn ago(time: Duration) -> String {
    match time.as_secs() / 60 {
        0..2 => "just now".into(),
        minutes @ 2..120 => format!("{minutes} minutes ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
