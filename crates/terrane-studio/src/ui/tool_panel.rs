//! The tools, their settings and the overlays.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, Slider, Ui};
use bevy_terrane::Tint;
use bevy_terrane::prelude::*;

use super::earth_panel::EarthPanel;
use super::fields::choose;
use super::layout::{Layout, Named};
use super::play_panel::PlayPanel;
use super::theme::{choice, section};
use crate::args::{Overlay, Quality};
use crate::input::{Action, FilePurpose, Overlays};
use crate::land::{Brush, Builder, Graphics, Tool};
use crate::side::{SideBrush, SideTool};

const WIDTH: f32 = 224.0;

fn panel(layout: &mut Layout, context: &egui::Context, show: impl FnOnce(&mut Ui)) {
    layout.within(context, "tools", |ui| {
        egui::Panel::left("tool panel").exact_size(WIDTH).resizable(false).show(ui, |ui| {
            ui.spacing_mut().slider_width = 72.0;
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, show);
        });
    });
}

/// Two columns of tools, the first ten with their keys, and what the chosen one does.
fn tools<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, all: &[(T, &str, &str)]) {
    section(ui, "Tools");
    egui::Grid::new("tools").min_col_width(88.0).spacing([4.0, 3.0]).show(ui, |ui| {
        for (at, &(tool, name, _)) in all.iter().enumerate() {
            let key = if at < 10 { ((at + 1) % 10).to_string() } else { String::new() };
            if choice(ui, 101.0, *chosen == tool, name, &key).named(name).clicked() {
                *chosen = tool;
            }
            if at % 2 == 1 {
                ui.end_row();
            }
        }
    });
    ui.add_space(2.0);
    if let Some((.., hint)) = all.iter().find(|(tool, _, hint)| tool == chosen && !hint.is_empty())
    {
        ui.weak(*hint);
    }
}

fn overlays(ui: &mut Ui, overlays: &mut Overlays, all: &[(Overlay, &str)]) {
    section(ui, "Overlays");
    for &(overlay, name) in all {
        if ui.checkbox(&mut overlays.has(overlay), name).named(&format!("Show {name}")).changed() {
            overlays.toggle(overlay);
        }
    }
}

fn legend(ui: &mut Ui, names: impl Iterator<Item = String>) {
    ui.horizontal_wrapped(|ui| {
        for (number, name) in names.enumerate() {
            let [red, green, blue] = Tint::colour(number).to_u8_array_no_alpha();
            let swatch = egui::RichText::new(format!(" {name} ")).color(Color32::BLACK);
            ui.add(
                egui::Label::new(swatch.background_color(Color32::from_rgb(red, green, blue)))
                    .extend(),
            );
        }
    });
}

pub fn land(
    (mut contexts, mut layout): (EguiContexts, ResMut<Layout>),
    (mut brush, mut shown, mut graphics): (ResMut<Brush>, ResMut<Overlays>, ResMut<Graphics>),
    (ground, chunks): (TerrainQuery, Query<&TerrainChunk>),
    (mut play, mut earth, mut builder): (PlayPanel, EarthPanel, ResMut<Builder>),
    mut actions: MessageWriter<Action>,
) -> Result {
    let mut chosen = graphics.clone();
    panel(&mut layout, contexts.ctx_mut()?, |ui| {
        tools(ui, &mut brush.tool, &Tool::ALL);
        let Some(world) = ground.world() else { return };
        brush_settings(ui, &mut brush, world, &mut actions);
        match brush.tool {
            Tool::Agent => play.foragers(ui),
            Tool::Path => play.route(ui),
            Tool::Walkers => play.walkers(ui),
            Tool::Build => super::build_panel::show(ui, &mut builder, &mut actions),
            _ => earth.tool_settings(ui, &mut brush, world),
        }
        earth.water_and_caves(ui, world, &mut actions);
        let all = [
            (Overlay::Quadtree, "Quadtree levels"),
            (Overlay::Biomes, "Biomes"),
            (Overlay::Wireframe, "Wireframe"),
            (Overlay::Colliders, "Colliders"),
            (Overlay::Navmesh, "Navmesh"),
        ];
        overlays(ui, &mut shown, &all);
        if shown.has(Overlay::Quadtree) {
            let top = chunks.iter().map(|chunk| chunk.mesh().level()).max().unwrap_or_default();
            legend(ui, (0..=top).map(|level| level.to_string()));
        } else if shown.has(Overlay::Biomes) {
            legend(ui, world.biome_names().iter().cloned());
        }
        view_settings(ui, &mut chosen);
    });
    graphics.set_if_neq(chosen);
    Ok(())
}

fn view_settings(ui: &mut Ui, graphics: &mut Graphics) {
    section(ui, "Sky");
    let clock = |hour: f64, _| format!("{:02}:{:02}", hour as u32, (hour.fract() * 60.0) as u32);
    let hour = Slider::new(&mut graphics.sky.hour, 0.0..=24.0)
        .custom_formatter(clock)
        .custom_parser(|text| {
            let (hours, minutes) = text.split_once(':').unwrap_or((text, "0"));
            Some(hours.trim().parse::<f64>().ok()? + minutes.trim().parse::<f64>().ok()? / 60.0)
        });
    ui.add(hour.text("Time")).named("Time");
    ui.add(
        Slider::new(&mut graphics.sky.turn, 0.0..=360.0)
            .max_decimals(0)
            .suffix("°")
            .text("Sun's path"),
    );
    ui.add(Slider::new(&mut graphics.sky.clouds, 0.0..=1.0).text("Clouds"));
    ui.add(Slider::new(&mut graphics.sky.haze, 0.0..=8.0).text("Haze"));
    ui.add(Slider::new(&mut graphics.wind, 0.0..=15.0).max_decimals(1).text("Wind, m/s"));
    section(ui, "Graphics");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (quality, name) in
            [(Quality::Low, "Low"), (Quality::Medium, "Medium"), (Quality::High, "High")]
        {
            let button = egui::Button::new(name).selected(graphics.quality() == quality);
            if ui.add_sized([66.0, 22.0], button).named(name).clicked() {
                graphics.set_quality(quality);
            }
        }
    });
    ui.checkbox(&mut graphics.sky.shadows, "Shadow maps").named("Shadows");
    ui.checkbox(&mut graphics.textures, "Textures and ground cover");
    ui.checkbox(&mut graphics.smooth_edges, "Smooth edges");
}

fn brush_settings(
    ui: &mut Ui,
    brush: &mut Brush,
    world: &terrane::World,
    actions: &mut MessageWriter<Action>,
) {
    if brush.tool.has_radius() {
        let radius = Slider::new(&mut brush.radius, brush.radii.clone()).logarithmic(true);
        ui.add(radius.suffix(" m").text("Radius")).named("Radius");
    }
    if brush.tool.has_strength() {
        ui.add(Slider::new(&mut brush.strength, 0.01..=1.0).text("Strength"));
    }
    match brush.tool {
        Tool::Paint => drop(ui.color_edit_button_srgb(&mut brush.colour)),
        Tool::Stamp => {
            ui.add(Slider::new(&mut brush.angle, 0.0..=360.0).suffix("°").text("Angle"));
            if ui.button("Choose a picture").clicked() {
                actions.write(Action::ChooseFile(FilePurpose::Stamp));
            }
        }
        Tool::AddProp => {
            choose(ui, &mut brush.kind, world.prop_kinds().iter().map(|kind| &*kind.name))
        }
        _ => {}
    }
}

pub fn side(
    (mut contexts, mut layout): (EguiContexts, ResMut<Layout>),
    (mut brush, mut shown): (ResMut<SideBrush>, ResMut<Overlays>),
) -> Result {
    panel(&mut layout, contexts.ctx_mut()?, |ui| {
        tools(ui, &mut brush.tool, &SideTool::ALL);
        let radius = Slider::new(&mut brush.radius, SideBrush::RADII).logarithmic(true);
        ui.add(radius.fixed_decimals(0).suffix(" px").text("Radius")).named("Radius");
        overlays(
            ui,
            &mut shown,
            &[(Overlay::Quadtree, "Quadtree"), (Overlay::Colliders, "Outlines")],
        );
    });
    Ok(())
}
