//! The parts of the recipe panel for what lies under the surface.

use bevy_egui::egui::{self, Ui};
use toml::{Table, Value, toml};

use super::country_panel::members;
use super::fields::{Form, choose, label_of};
use super::layout::Named;

fn material(ui: &mut Ui, form: &mut Form, key: &'static str, label: &str, world: &terrane::World) {
    form.hide(&[key]);
    if let Some(Value::String(name)) = form.table.get_mut(key) {
        let known = world.underground_materials().iter().map(|own| &*own.name);
        ui.push_id(key, |ui| ui.horizontal(|ui| (choose(ui, name, known), ui.label(label))));
    }
}

pub fn underground(ui: &mut Ui, recipe: &mut Form, world: &terrane::World) {
    recipe.switch(ui, "Soil, strata and ore", "underground", Table::new());
    let Some(mut own) = recipe.inner("underground") else { return };
    material(ui, &mut own, "rock", "Bedrock", world);
    own.slider(ui, "undulation", 0.0..=50.0);
    own.switch(ui, "A floor that cannot be dug", "floor_depth", 100.0);
    own.slider(ui, "floor_depth", 1.0..=1000.0);
    for (key, new) in [
        ("soil", toml! { material = "dirt" }),
        ("stratum", toml! { material = "dirt" share = 0.2 }),
        ("vein", toml! { material = "dirt" }),
    ] {
        own.list(ui, key, |ui, at, rule| layer(ui, (key, at), rule, world));
        let label = format!("Add {key}");
        if ui.small_button(&label).named(&label).clicked() {
            own.push(key, new);
        }
    }
    own.advanced(ui);
}

/// One soil, stratum or vein. It says whether to remove that.
fn layer(ui: &mut Ui, (key, at): (&str, usize), mut rule: Form, world: &terrane::World) -> bool {
    let name = rule.text("material");
    let title = format!("{} of {name}", label_of(key));
    let body = egui::CollapsingHeader::new(title).id_salt(at).show(ui, |ui| {
        material(ui, &mut rule, "material", "Material", world);
        rule.slider(ui, "share", 0.0..=if key == "vein" { 0.5 } else { 1.0 });
        rule.slider(ui, "thickness", if key == "soil" { 0.0..=20.0 } else { 0.5..=30.0 });
        if key != "soil" {
            rule.switch(ui, "Only at some depths", "depths", vec![5.0, 100.0]);
            rule.field(ui, "depths");
        }
        rule.switch(ui, "Only at some heights", "heights", vec![0.0, 300.0]);
        rule.field(ui, "heights");
        members(ui, &mut rule, "biomes", world.biome_names().iter().map(String::as_str));
        rule.advanced(ui);
        ui.button("Remove").clicked()
    });
    body.body_returned == Some(true)
}

pub fn caves(ui: &mut Ui, recipe: &mut Form) {
    recipe.switch(ui, "Natural caves", "caves", Table::new());
    if let Some(mut caves) = recipe.inner("caves") {
        caves.slider(ui, "spacing", 250.0..=10_000.0);
        caves.slider(ui, "scale", 0.25..=2.0);
        caves.field(ui, "lengths");
        caves.advanced(ui);
    }
}
