//! The pieces of the Build tool, and their settings.

use bevy::prelude::*;
use bevy_egui::egui::{self, Slider, Ui};

use super::layout::Named;
use super::theme::section;
use crate::input::{Action, FilePurpose};
use crate::land::{Builder, Piece};

pub fn show(ui: &mut Ui, builder: &mut Builder, actions: &mut MessageWriter<Action>) {
    section(ui, "Build");
    egui::Grid::new("pieces").spacing([4.0, 3.0]).show(ui, |ui| {
        for row in Piece::ALL.chunks(3) {
            for &(piece, name, _) in row {
                let button = egui::Button::new(name).selected(builder.piece == piece);
                if ui.add_sized([66.0, 22.0], button).named(name).clicked() {
                    builder.choose(piece);
                }
            }
            ui.end_row();
        }
    });
    let piece = builder.piece;
    ui.weak(Piece::ALL.iter().find(|own| own.0 == piece).map_or("", |own| own.2));
    if matches!(piece, Piece::House | Piece::Box | Piece::Door | Piece::Model | Piece::Move) {
        let turn = Slider::new(&mut builder.angle, 0.0..=360.0).max_decimals(0);
        ui.add(turn.suffix("°").text("Turn")).named("Turn");
    }
    match piece {
        Piece::Box => {
            for (side, name) in builder.box_size.iter_mut().zip(["Length", "Height", "Width"]) {
                ui.add(Slider::new(side, 0.1..=50.0).logarithmic(true).suffix(" m").text(name));
            }
        }
        Piece::Link => drop(ui.checkbox(&mut builder.both_ways, "Both ways")),
        Piece::Door => {
            ui.add(Slider::new(&mut builder.door_width, 0.8..=8.0).suffix(" m").text("Width"));
            ui.checkbox(&mut builder.is_open, "Starts open");
        }
        Piece::Zone => {
            let radius = Slider::new(&mut builder.zone_radius, 1.0..=100.0).logarithmic(true);
            ui.add(radius.suffix(" m").text("Radius"));
        }
        Piece::Model => {
            ui.add(Slider::new(&mut builder.scale, 0.001..=100.0).logarithmic(true).text("Scale"));
            if ui.button("Choose a model").named("Choose a model").clicked() {
                actions.write(Action::ChooseFile(FilePurpose::Model));
            }
            if let Some((name, model)) = &builder.model {
                let [min, max] = model.bounds().map(Vec3::from);
                let Vec3 { x, y, z } = (max - min) * builder.scale;
                ui.label(format!("{name}: {x:.1} × {y:.1} × {z:.1} m"));
            }
        }
        _ => {}
    }
    if matches!(piece, Piece::House | Piece::Model | Piece::Move) {
        ui.checkbox(&mut builder.levels, "Level and clear the plot");
    }
}
