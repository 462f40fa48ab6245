//! The bars above and below the view, and the keys and notices that float over it.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, RichText};
use bevy_terrane::prelude::*;

use super::layout::{Layout, Named};
use crate::document::Document;
use crate::files::Opening;
use crate::input::{Action, FilePurpose};
use crate::land::{Mode, Rig};
use crate::notices::Notices;

pub fn top(
    (mut contexts, mut layout): (EguiContexts, ResMut<Layout>),
    document: Res<Document>,
    mut rig: Query<&mut Rig>,
    land: Query<&Terrain>,
    mut actions: MessageWriter<Action>,
) -> Result {
    let buttons = [
        ("Start", "The presets, and unsaved work", Action::Close),
        ("Open", "Ctrl+O, or drop a file on the window", Action::ChooseFile(FilePurpose::Open)),
        ("Save", "Ctrl+S", Action::Save(None)),
        ("Save as", "Ctrl+Shift+S", Action::ChooseFile(FilePurpose::Save)),
        ("Undo", "Ctrl+Z", Action::Undo),
        ("Redo", "Ctrl+Y", Action::Redo),
    ];
    let bar = |ui: &mut egui::Ui| {
        for (name, hint, action) in buttons {
            if ui.button(name).on_hover_text(hint).named(name).clicked() {
                actions.write(action);
            }
        }
        if let Ok(mut rig) = rig.single_mut() {
            if ui.button("Export").named("Export").clicked() {
                actions.write(Action::Export);
            }
            ui.separator();
            for (mode, name, _) in Mode::ALL {
                ui.selectable_value(&mut rig.mode, mode, name).named(name);
            }
        }
        ui.separator();
        ui.strong(&document.name);
        if document.has_unsaved_work() {
            ui.weak("unsaved");
        }
        if land.iter().any(Terrain::is_opening) {
            ui.spinner();
        }
    };
    layout.within(contexts.ctx_mut()?, "top", |ui| {
        let frame =
            egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(8, 6));
        egui::Panel::top("top bar").frame(frame).show(ui, |ui| ui.horizontal(bar));
    });
    Ok(())
}

fn count(number: usize) -> String {
    match number {
        0..10_000 => number.to_string(),
        10_000..1_000_000 => format!("{}k", number / 1000),
        _ => format!("{:.2}M", number as f64 / 1e6),
    }
}

fn megabytes(bytes: usize) -> String {
    format!("{:.0} MB", bytes as f64 / 1e6)
}

pub fn status(
    (mut contexts, mut layout): (EguiContexts, ResMut<Layout>),
    (time, origin): (Res<Time<Real>>, Res<TerrainOrigin>),
    (land, side): (Query<&Terrain>, Query<&SideTerrain>),
    camera: Query<&Transform, With<Rig>>,
    mut frame_time: Local<f32>,
) -> Result {
    // It settles within half a second, however long frames are.
    *frame_time = frame_time.lerp(time.delta_secs(), (time.delta_secs() * 4.0).min(1.0));
    let mut figures = vec![("Frame", format!("{:.1} ms", *frame_time * 1e3))];
    if let Ok(terrain) = land.single() {
        let (all, world) =
            (terrain.stats(), terrain.world().map(terrane::World::stats).unwrap_or_default());
        let stream = all.stream;
        let memory = stream.mesh_bytes + stream.prop_bytes + world.ground_bytes + world.edit_bytes;
        figures.extend([
            ("Streaming", format!("{:.1} ms", all.update_time.as_secs_f64() * 1e3)),
            ("Triangles", count(all.triangles)),
            ("Chunks", count(stream.chunks_shown)),
            ("Props", count(all.props)),
            ("Impostors", count(all.impostors)),
            ("Queue", count(stream.chunks_queued + stream.props_queued + stream.colliders_queued)),
            (
                "Cache",
                format!("{}, {} hits", megabytes(stream.cache_bytes), count(stream.cache_hits)),
            ),
            ("Memory", megabytes(memory + world.undo_bytes)),
        ]);
    }
    if let Ok(camera) = camera.single() {
        let [x, y, z] = origin.to_world(camera.translation);
        figures.push(("At", format!("{x:.0}, {y:.0}, {z:.0}")));
    }
    if let Ok(map) = side.single() {
        let (memory, [width, height]) = (map.memory(), map.size());
        figures.extend([
            ("Map", format!("{width} × {height}")),
            ("Tiles", count(map.tiles().count())),
            ("Fragments", count(map.fragments().len())),
            ("Grains", count(map.grains().len())),
            ("Memory", megabytes(memory.solidity + memory.colours + memory.other)),
        ]);
    }
    let bar = |ui: &mut egui::Ui| {
        for (name, value) in figures {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.weak(name);
            ui.label(value);
            ui.add_space(8.0);
        }
    };
    layout.within(contexts.ctx_mut()?, "bottom", |ui| {
        egui::Panel::bottom("figures").show(ui, |ui| ui.horizontal(bar));
    });
    Ok(())
}

pub fn keys(mut contexts: EguiContexts, layout: Res<Layout>, rig: Query<&Rig>) -> Result {
    let moving = match rig.single().map(|rig| (rig.mode, rig.speed)) {
        Ok((Mode::Fly, speed)) => {
            format!("WASD fly · Q E down, up · Right drag look · Wheel speed ({speed:.0} m/s)")
        }
        Ok((Mode::Orbit, _)) => "Right drag orbit · WASD or middle drag move · Wheel zoom".into(),
        Ok((Mode::Walk, _)) => "WASD walk · Space jump · Right drag look".into(),
        Err(_) => "WASD or right drag move · Wheel zoom · F whole map".into(),
    };
    let modes = if rig.is_empty() {
        ""
    } else {
        "F fly · O orbit · G walk · B build · T dig, fill · "
    };
    let text = format!(
        "{moving} · Shift faster\n{modes}1 to 0 tools · [ ] radius\n\
         Ctrl+Z undo · Ctrl+S save · Ctrl+Q quit · F1 hide panels · F12 screenshot"
    );
    let painter = layout.painter(contexts.ctx_mut()?);
    let font = egui::FontId::proportional(11.5);
    let text = painter.layout(text, font, Color32::from_gray(235), layout.free.width() - 24.0);
    let rect = Align2::LEFT_BOTTOM
        .anchor_size(layout.free.left_bottom() + egui::vec2(12.0, -10.0), text.size());
    painter.rect_filled(rect.expand(6.0), 6.0, Color32::from_black_alpha(150));
    painter.galley(rect.min, text, Color32::WHITE);
    Ok(())
}

pub fn notices(
    mut contexts: EguiContexts,
    mut notices: ResMut<Notices>,
    opening: Res<Opening>,
) -> Result {
    if notices.0.is_empty() && opening.name().is_none() {
        return Ok(());
    }
    let area = egui::Area::new("notices".into()).anchor(Align2::CENTER_TOP, [0.0, 36.0]);
    area.fade_in(false).show(contexts.ctx_mut()?, |ui| {
        ui.set_max_width(420.0);
        if let Some(name) = opening.name() {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                ui.horizontal(|ui| (ui.spinner(), ui.label(format!("Opening {name}"))));
            });
        }
        notices.0.retain(|notice| {
            let shown = egui::Frame::popup(ui.style()).show(ui, |ui| {
                let colour = if notice.is_problem {
                    Color32::from_rgb(255, 150, 130)
                } else {
                    Color32::WHITE
                };
                ui.label(RichText::new(&notice.text).color(colour));
                notice.is_problem && ui.button("Dismiss").named("Dismiss").clicked()
            });
            !shown.inner
        });
    });
    Ok(())
}
