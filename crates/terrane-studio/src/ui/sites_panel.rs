//! The parts of the recipe panel for sites and the roads between them.

use bevy_egui::egui::{self, Ui};
use toml::{Table, toml};

use super::country_panel::{ALL_CONDITIONS, conditions, members};
use super::fields::Form;
use super::layout::Named;

/// A new unique site goes under the camera, which is at `here`.
pub fn sites(ui: &mut Ui, recipe: &mut Form, world: &terrane::World, here: [f64; 2]) {
    let mut names = Vec::new();
    recipe.list(ui, "site", |ui, at, mut kind| {
        let name = kind.text("name");
        let body = egui::CollapsingHeader::new(&name).id_salt(at).show(ui, |ui| {
            kind.slider(ui, "spacing", 500.0..=16_000.0);
            kind.slider(ui, "radius", 5.0..=250.0);
            kind.slider(ui, "share", 0.0..=1.0);
            kind.slider(ui, "paved", 0.0..=1.0);
            kind.field(ui, "roads");
            kind.switch(ui, "Terraced", "terrace_step", 3.0);
            kind.slider(ui, "terrace_step", 1.0..=10.0);
            kind.field(ui, "props");
            conditions(ui, &mut kind, ALL_CONDITIONS);
            members(ui, &mut kind, "biomes", world.biome_names().iter().map(String::as_str));
            members(ui, &mut kind, "materials", world.materials().iter().map(|own| &*own.name));
            kind.advanced(ui);
            ui.button("Remove this kind").clicked()
        });
        names.push(name);
        body.body_returned == Some(true)
    });
    ui.horizontal(|ui| {
        let kinds = [
            ("Add a kind", toml! { radius = 25.0 paved = 0.3 props = { house = 4 } }),
            ("Add one here", toml! { unique = true spacing = 500.0 roads = true paved = 0.3 props = { house = 8, tower = 1 } }),
        ];
        for (label, mut kind) in kinds {
            if ui.button(label).named(label).clicked() {
                let mut unused = (1..).map(|number| format!("site {number}"));
                let name = unused.find(|own| !names.contains(own));
                kind.insert("name".into(), name.unwrap_or_default().into());
                if kind.contains_key("unique") {
                    kind.insert("near".into(), here.map(f64::round).to_vec().into());
                }
                recipe.push("site", kind);
            }
        }
    });
}

pub fn roads(ui: &mut Ui, recipe: &mut Form) {
    let Some(mut roads) = recipe.inner("road_network") else {
        if ui.button("Shape the roads").clicked() {
            recipe.table.insert("road_network".into(), Table::new().into());
        }
        return;
    };
    roads.slider(ui, "width", 2.0..=15.0);
    roads.slider(ui, "max_grade", 0.04..=0.3);
    roads.slider(ui, "detour", 0.0..=1.0);
    roads.slider(ui, "longest_bridge", 0.0..=1000.0);
    roads.advanced(ui);
}
