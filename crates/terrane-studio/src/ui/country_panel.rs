//! The parts of the recipe panel that only generator 2 has: its land, guides and conditions.

use bevy_egui::egui::{self, Ui};
use toml::{Table, Value, toml};

use super::fields::{Form, label_of};
use super::layout::Named;

/// Each condition, with the range that it starts from.
const CONDITIONS: [(&str, [f64; 2]); 9] = [
    ("heights", [0.0, 300.0]),
    ("slopes", [0.0, 30.0]),
    ("temperature", [0.0, 0.5]),
    ("moisture", [0.5, 1.0]),
    ("wetness", [0.5, 1.0]),
    ("water_distance", [0.0, 30.0]),
    ("water_depth", [0.01, 0.5]),
    ("curvature", [0.0, 1.0]),
    ("sediment", [0.5, 1.0]),
];
/// How many of them a biome takes. It is laid before there is water or fine relief.
pub const BIOME_CONDITIONS: usize = 6;
pub const ALL_CONDITIONS: usize = CONDITIONS.len();

pub fn land(ui: &mut Ui, recipe: &mut Form) {
    let Some(mut land) = recipe.inner("land") else {
        if ui.button("Shape the land").clicked() {
            recipe.table.insert("land".into(), Table::new().into());
        }
        return;
    };
    for (key, range) in [
        ("scale", 0.1..=4.0),
        ("peak_height", 100.0..=5000.0),
        ("hill_height", 10.0..=1000.0),
        ("sea", 0.0..=1.0),
        ("mountains", 0.0..=1.0),
        ("plateaus", 0.0..=1.0),
        ("plateau_height", 50.0..=3000.0),
        ("floodplain_width", 0.0..=2000.0),
        ("inlet_depth", 0.0..=500.0),
    ] {
        land.slider(ui, key, range);
    }
    land.field(ui, "start");
    land.advanced(ui);
}

/// New points go under the camera, which is at `here`.
pub fn guides(ui: &mut Ui, recipe: &mut Form, here: [f64; 2]) {
    let here = || Value::from(here.map(f64::round).to_vec());
    recipe.list(ui, "guide", |ui, _, mut guide| {
        let heading = ui.horizontal(|ui| (guide.field(ui, "kind"), ui.small_button("Remove")));
        guide.slider(ui, "width", 100.0..=20_000.0);
        guide.slider(ui, "wander", 0.0..=1.0);
        guide.field(ui, "filled");
        guide.field(ui, "points");
        if let Some(Value::Array(points)) = guide.table.get_mut("points") {
            ui.horizontal(|ui| {
                if ui.small_button("Add a point here").named("Add a point here").clicked() {
                    points.push(here());
                }
                if points.len() > 1 && ui.small_button("Remove the last").clicked() {
                    points.pop();
                }
            });
        }
        ui.separator();
        heading.inner.1.clicked()
    });
    ui.weak("Fly to a place, and add:");
    ui.horizontal_wrapped(|ui| {
        for kind in ["range", "sea", "plain", "hills", "plateau"] {
            let label = label_of(kind);
            if ui.small_button(&label).named(&format!("Add {kind}")).clicked() {
                let guide = [("kind", kind.into()), ("points", vec![here()].into())];
                recipe
                    .push("guide", guide.map(|(key, own)| (key.into(), own)).into_iter().collect());
            }
        }
    });
}

/// Those of the first `count` conditions that a rule has, and a menu of the others.
pub fn conditions(ui: &mut Ui, rule: &mut Form, count: usize) {
    for &(key, _) in &CONDITIONS[..count] {
        if rule.table.contains_key(key) {
            ui.horizontal(|ui| {
                rule.field(ui, key);
                if ui.small_button("×").on_hover_text("Remove this condition").clicked() {
                    rule.table.remove(key);
                }
            });
        }
    }
    let menu = egui::ComboBox::from_id_salt("conditions").selected_text("Add a condition");
    menu.show_ui(ui, |ui| {
        for &(key, range) in &CONDITIONS[..count] {
            if !rule.table.contains_key(key) && ui.button(label_of(key)).clicked() {
                rule.table.insert(key.into(), range.to_vec().into());
            }
        }
    });
}

/// The biomes or materials that a rule keeps to. With none chosen, it holds in all.
pub fn members<'a>(
    ui: &mut Ui,
    rule: &mut Form,
    key: &'static str,
    known: impl Iterator<Item = &'a str>,
) {
    rule.hide(&[key]);
    let mut chosen = rule.table.get(key).and_then(Value::as_array).cloned().unwrap_or_default();
    ui.horizontal_wrapped(|ui| {
        ui.weak(format!("Only these {key}:"));
        for name in known {
            let place = chosen.iter().position(|own| own.as_str() == Some(name));
            if ui.selectable_label(place.is_some(), name).clicked() {
                match place {
                    Some(place) => drop(chosen.remove(place)),
                    None => chosen.push(name.into()),
                }
                rule.table.insert(key.into(), chosen.clone().into());
            }
        }
    });
}

pub fn materials(ui: &mut Ui, recipe: &mut Form, world: &terrane::World) {
    recipe.list(ui, "material", |ui, at, mut rule| {
        let name = rule.text("name");
        let body = egui::CollapsingHeader::new(name).id_salt(at).show(ui, |ui| {
            rule.field(ui, "colour");
            conditions(ui, &mut rule, ALL_CONDITIONS);
            members(ui, &mut rule, "biomes", world.biome_names().iter().map(String::as_str));
            rule.advanced(ui);
            ui.button("Remove material").clicked()
        });
        body.body_returned == Some(true)
    });
    if ui.button("Add material").clicked() {
        recipe.push("material", toml! { name = "mud" colour = "#5a4a38" wetness = [0.8, 1.0] });
    }
}
