//! Edits the recipe while the world is on screen.

use std::hash::{BuildHasher, RandomState};

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, CollapsingHeader, Ui};
use bevy_terrane::prelude::*;
use toml::{Table, Value, toml};

use super::country_panel::{self, ALL_CONDITIONS, BIOME_CONDITIONS, conditions, members};
use super::fields::{Form, choose, slider};
use super::layout::{Layout, Named};
use super::sites_panel;
use super::theme;
use super::underground_panel;
use crate::input::{Action, FilePurpose};
use crate::land::{Graphics, Rig};
use crate::recipe::Draft;

pub fn show(
    (mut contexts, mut layout): (EguiContexts, ResMut<Layout>),
    (mut draft, mut graphics): (If<ResMut<Draft>>, ResMut<Graphics>),
    mut terrain: Single<&mut Terrain>,
    (camera, origin): (Single<&Transform, With<Rig>>, Res<TerrainOrigin>),
    mut actions: MessageWriter<Action>,
) -> Result {
    let Some(world) = terrain.world().cloned() else { return Ok(()) };
    let (before, mut chosen) = (draft.table.clone(), graphics.clone());
    let panel = |ui: &mut Ui| {
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.label(theme::heading("Recipe"));
            let own =
                draft.file().map_or("To a new file".into(), |path| path.display().to_string());
            if ui.button("Write").on_hover_text(own).named("Write").clicked() {
                actions.write(Action::WriteRecipe(None));
            }
            if ui.button("Write as").clicked() {
                actions.write(Action::ChooseFile(FilePurpose::WriteRecipe));
            }
        });
        if let Some(problem) = &draft.problem {
            ui.colored_label(ui.visuals().error_fg_color, problem);
        }
        ui.separator();
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let mut recipe = Form::new(&mut draft.table);
            sections(ui, &mut recipe, &world, origin.on_map(camera.translation));
            section(ui, "Levels of detail", false, |ui| lod_settings(ui, &mut chosen, &world));
            recipe.hide(&["format", "generator", "reader"]);
            recipe.advanced(ui);
        });
    };
    layout.within(contexts.ctx_mut()?, "recipe", |ui| {
        egui::Panel::right("recipe panel").default_size(300.0).show(ui, panel);
    });
    graphics.set_if_neq(chosen);
    if draft.table != before
        && let Some(recipe) = draft.accept()
    {
        terrain.set_recipe(recipe);
    }
    Ok(())
}

fn section(ui: &mut Ui, title: &str, is_open: bool, show: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title).default_open(is_open).show(ui, show).header_response.named(title);
}

fn is_generator_2(world: &terrane::World) -> bool {
    world.recipe().generator >= 2
}

/// The camera is at `here`.
fn sections(ui: &mut Ui, recipe: &mut Form, world: &terrane::World, here: [f64; 2]) {
    ui.horizontal(|ui| {
        recipe.field(ui, "seed");
        if ui.button("Another").named("Another").clicked() {
            let seed = RandomState::new().hash_one(0) % 1_000_000;
            recipe.table.insert("seed".into(), (seed as i64).into());
        }
    });
    // A folded section shows none of its keys, but they are still not advanced.
    recipe.hide(&[
        "heightmap",
        "biome",
        "biome_map",
        "noise",
        "erosion",
        "simulation",
        "water",
        "scatter",
    ]);
    if let Some(heightmap) = recipe.inner("heightmap") {
        section(ui, "Heightmap or picture", true, |ui| picture(ui, heightmap, world));
    }
    let (is_new, is_generated) = (is_generator_2(world), world.recipe().heightmap.is_none());
    if is_new && is_generated {
        recipe.hide(&["land", "guide"]);
        section(ui, "Land", true, |ui| country_panel::land(ui, recipe));
        section(ui, "Guides", false, |ui| country_panel::guides(ui, recipe, here));
    }
    section(ui, "Biomes", !is_new, |ui| biomes(ui, recipe, world));
    if is_new {
        recipe.hide(&["material"]);
        section(ui, "Materials", false, |ui| country_panel::materials(ui, recipe, world));
    }
    let is_all = world.recipe().biomes.is_empty() && is_generated;
    section(ui, "Relief under every biome", is_all, |ui| noise(ui, recipe));
    section(ui, "Erosion", false, |ui| erosion(ui, recipe, world));
    section(ui, "Water", false, |ui| water(ui, recipe, world));
    if is_new {
        recipe.hide(&["site", "road_network"]);
        section(ui, "Sites", false, |ui| sites_panel::sites(ui, recipe, world, here));
        section(ui, "Roads between sites", false, |ui| sites_panel::roads(ui, recipe));
    }
    let title = if is_new { "Props" } else { "Props in every biome" };
    section(ui, title, false, |ui| scatter(ui, recipe, world));
    recipe.hide(&["underground", "caves"]);
    section(ui, "Underground", false, |ui| underground_panel::underground(ui, recipe, world));
    if is_new {
        section(ui, "Caves", false, |ui| underground_panel::caves(ui, recipe));
    }
}

fn picture(ui: &mut Ui, mut heightmap: Form, world: &terrane::World) {
    heightmap.slider(ui, "height_scale", 0.0..=4.0);
    heightmap.field(ui, "height_range");
    heightmap.field(ui, "smooth");
    let choices: [(&str, &str, toml::Value); 5] = [
        ("Heights from one channel", "channel", "1".into()),
        ("A value means missing data", "nodata", (-9999.0).into()),
        ("Set the raw type", "raw_type", "u16".into()),
        ("Set the raw byte order", "raw_order", "little".into()),
        ("Set the raw channels", "raw_channels", 1.into()),
    ];
    heightmap.hide(&choices.each_ref().map(|choice| choice.1));
    section(ui, "Reading the file", false, |ui| {
        for assumption in world.assumptions() {
            ui.add(egui::Label::new(egui::RichText::new(assumption).weak()).wrap());
        }
        for (label, key, usual) in choices {
            heightmap.switch(ui, label, key, usual);
            heightmap.field(ui, key);
        }
    });
    if let Some(mut picture) = heightmap.inner("picture") {
        section(ui, "Read as a picture", true, |ui| {
            ui.weak("Which pixels count as painted props:");
            picture.slider(ui, "min_saturation", 0.0..=1.0);
            picture.slider(ui, "min_value", 0.0..=1.0);
            ui.weak("How far white stands above black:");
            picture.slider(ui, "brightness", 0.0..=500.0);
            picture.advanced(ui);
        });
    }
    heightmap.hide(&["file", "tiles"]);
    heightmap.advanced(ui);
}

fn biomes(ui: &mut Ui, recipe: &mut Form, world: &terrane::World) {
    let (mut names, is_new) = (Vec::new(), is_generator_2(world));
    recipe.list(ui, "biome", |ui, at, mut biome| {
        let name = biome.text("name");
        let header = CollapsingHeader::new(&name).id_salt(at).default_open(at == 0);
        names.push(name);
        let body = header.show(ui, |ui| {
            if !is_new {
                biome.slider(ui, "share", 0.1..=5.0);
                biome.slider(ui, "height", -200.0..=600.0);
                noise(ui, &mut biome);
            } else {
                biome.hide(&["share", "height"]);
                biome.field(ui, "colour");
                // The first takes whatever the others leave.
                if at > 0 {
                    biome.slider(ui, "share", 0.0..=1.0);
                    conditions(ui, &mut biome, BIOME_CONDITIONS);
                }
                biome.switch(ui, "Swamp", "pools", 0.5);
                biome.slider(ui, "pools", 0.0..=1.0);
            }
            biome.hide(&["scatter"]);
            section(ui, "Props", false, |ui| scatter(ui, &mut biome, world));
            biome.advanced(ui);
            ui.button("Remove biome").named("Remove biome").clicked()
        });
        body.body_returned == Some(true)
    });
    if ui.button("Add biome").named("Add biome").clicked() {
        let name = (names.len() + 1..)
            .map(|number| format!("biome {number}"))
            .find(|own| !names.contains(own));
        let mut biome = match is_new {
            true => toml! { share = 0.3 colour = "#a89860" },
            false => toml! { noise = [{}] },
        };
        biome.insert("name".into(), name.unwrap_or_default().into());
        recipe.push("biome", biome);
    }
    if let Some(mut map) = recipe.inner("biome_map") {
        section(ui, "Layout", false, |ui| {
            map.slider(ui, "size", 100.0..=20_000.0);
            map.slider(ui, "blend", 10.0..=20_000.0);
            map.slider(ui, "wander", 0.0..=1.0);
            map.slider(ui, "cooling", 0.0..=1.5);
        });
    }
}

fn noise(ui: &mut Ui, owner: &mut Form) {
    owner.list(ui, "noise", |ui, at, mut layer| {
        let heading =
            ui.horizontal(|ui| (ui.weak(format!("Noise {}", at + 1)), ui.small_button("Remove")));
        layer.slider(ui, "wavelength", 10.0..=20_000.0);
        layer.slider(ui, "amplitude", 0.0..=1500.0);
        layer.slider(ui, "octaves", 1.0..=16.0);
        layer.advanced(ui);
        heading.inner.1.clicked()
    });
    if ui.small_button("Add noise").clicked() {
        owner.push("noise", Table::new());
    }
}

fn scatter(ui: &mut Ui, owner: &mut Form, world: &terrane::World) {
    owner.list(ui, "scatter", |ui, _, mut rule| {
        let heading = ui.horizontal(|ui| {
            if let Some(Value::String(kind)) = rule.table.get_mut("prop") {
                choose(ui, kind, world.prop_kinds().iter().map(|kind| &*kind.name));
            }
            ui.small_button("Remove").clicked()
        });
        rule.hide(&["prop"]);
        rule.slider(ui, "density", 0.0..=2000.0);
        rule.slider(ui, "clumping", 0.0..=1.0);
        if is_generator_2(world) {
            conditions(ui, &mut rule, ALL_CONDITIONS);
            members(ui, &mut rule, "biomes", world.biome_names().iter().map(String::as_str));
            members(ui, &mut rule, "materials", world.materials().iter().map(|own| &*own.name));
        }
        rule.advanced(ui);
        heading.inner
    });
    if ui.small_button("Add props").clicked() {
        owner.push("scatter", toml! { prop = "tree" });
    }
}

fn erosion(ui: &mut Ui, recipe: &mut Form, world: &terrane::World) {
    recipe.switch(ui, "Gullies and ridges", "erosion", Table::new());
    if let Some(mut erosion) = recipe.inner("erosion") {
        ui.push_id("gullies", |ui| {
            erosion.slider(ui, "strength", 0.0..=2.0);
            erosion.slider(ui, "size", 20.0..=2000.0);
            erosion.slider(ui, "octaves", 1.0..=12.0);
            erosion.advanced(ui);
        });
    }
    if is_generator_2(world) {
        return;
    }
    ui.add_enabled_ui(world.bounds().is_some(), |ui| {
        recipe.switch(ui, "Simulated (bounded worlds)", "simulation", Table::new());
    });
    if let Some(mut simulation) = recipe.inner("simulation") {
        simulation.slider(ui, "strength", 0.0..=2.0);
        simulation.advanced(ui);
    }
}

fn water(ui: &mut Ui, recipe: &mut Form, world: &terrane::World) {
    let mut table = recipe.inner("water").map(|water| water.table.clone()).unwrap_or_default();
    let mut water = Form::new(&mut table);
    let is_new = is_generator_2(world);
    water.switch(ui, if is_new { "Move the sea" } else { "Sea" }, "sea_level", 0.0);
    water.slider(ui, "sea_level", -200.0..=600.0);
    let bounded = if is_new { "" } else { " (bounded worlds)" };
    ui.add_enabled_ui(is_new || world.bounds().is_some(), |ui| {
        water.switch(ui, &format!("Rivers{bounded}"), "rivers", 40.0);
        water.slider(ui, "rivers", 2.0..=1000.0);
        water.slider(ui, "river_width", 0.5..=20.0);
        water.switch(ui, &format!("Lakes{bounded}"), "lakes", 1.0);
        water.slider(ui, "lakes", 0.1..=50.0);
    });
    if is_new {
        for (label, key, usual, most) in [
            ("Set how many lakes", "lake_density", 4.0, 50.0),
            ("Set the winding", "meanders", 0.8, 1.0),
        ] {
            if !water.table.contains_key(key) {
                water.switch(ui, label, key, usual);
            }
            water.slider(ui, key, 0.0..=most);
        }
    }
    water.field(ui, "colour");
    water.advanced(ui);
    if !table.is_empty() {
        recipe.table.insert("water".into(), table.into());
    }
}

/// These are settings of the view, and no part of the recipe.
fn lod_settings(ui: &mut Ui, graphics: &mut Graphics, world: &terrane::World) {
    let spacing = world.spacing();
    ui.add(egui::Slider::new(&mut graphics.detail, 0.1..=3.0).text("Ground"));
    ui.add(egui::Slider::new(&mut graphics.prop_detail, 0.0..=3.0).text("Props"));
    if let Some(range) = &mut graphics.view_range {
        ui.add(slider(range, 500.0 * spacing..=100_000.0 * spacing).text("View range"));
    }
    let mut is_by_error = graphics.screen_error.is_some();
    if ui.checkbox(&mut is_by_error, "Choose levels by screen error").changed() {
        graphics.screen_error = is_by_error.then_some(2.0);
    }
    if let Some(pixels) = &mut graphics.screen_error {
        ui.add(egui::Slider::new(pixels, 0.5..=16.0).text("Pixels"));
    }
    let usual = |level: u32| 192.0 * spacing * f64::from(1 << level);
    let mut is_own = graphics.distances.is_some();
    if ui.checkbox(&mut is_own, "Set each level's distance").changed() {
        graphics.distances = is_own.then(|| (0..7).map(usual).collect());
    }
    for (distance, level) in graphics.distances.iter_mut().flatten().zip(0..) {
        let usual = usual(level);
        ui.add(slider(distance, usual / 8.0..=usual * 4.0).text(format!("Level {level}")));
    }
}
