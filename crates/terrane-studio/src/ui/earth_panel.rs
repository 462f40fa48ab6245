//! The settings of digging, levelling and water, and what has been dug.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Slider, Ui};
use bevy_terrane::prelude::*;

use super::fields::choose;
use super::layout::{Layout, Named};
use super::theme::section;
use crate::input::Action;
use crate::land::{Brush, CaveSearch, History, Lamp, Leveller, Tool, Water};

#[derive(SystemParam)]
pub struct EarthPanel<'w> {
    leveller: ResMut<'w, Leveller>,
    water: ResMut<'w, Water>,
    lamp: ResMut<'w, Lamp>,
    search: Res<'w, CaveSearch>,
}

fn metres<'a>(value: &'a mut f64, range: std::ops::RangeInclusive<f64>, name: &str) -> Slider<'a> {
    Slider::new(value, range).max_decimals(1).suffix(" m").text(name)
}

fn material(ui: &mut Ui, name: &mut String, known: &[terrane::Material]) {
    if known.is_empty() {
        ui.weak("This recipe has no materials.");
    } else {
        choose(ui, name, known.iter().map(|own| &*own.name));
    }
}

impl EarthPanel<'_> {
    pub fn tool_settings(&mut self, ui: &mut Ui, brush: &mut Brush, world: &terrane::World) {
        if brush.tool.has_ball() {
            ui.add(metres(&mut brush.ball, brush.balls.clone(), "Radius")).named("Radius");
        }
        match brush.tool {
            Tool::Fill => material(ui, &mut brush.filling, world.underground_materials()),
            Tool::Material => material(ui, &mut brush.material, world.materials()),
            Tool::Pour => {
                let bucket = Slider::new(&mut brush.bucket, 0.1..=1000.0).logarithmic(true);
                ui.add(bucket.suffix(" m³").text("At once"));
            }
            Tool::Level => self.level(ui, &mut brush.material, world),
            _ => {}
        }
    }

    fn level(&mut self, ui: &mut Ui, name: &mut String, world: &terrane::World) {
        let own = &mut *self.leveller;
        ui.horizontal(|ui| {
            ui.checkbox(&mut own.is_polygon, "Polygon").named("Polygon");
            ui.checkbox(&mut own.is_ramp, "Ramp").named("Ramp");
        });
        ui.add(metres(&mut own.depth, -10.0..=10.0, "Sunk by")).named("Sunk by");
        ui.add_enabled(!own.is_polygon, metres(&mut own.width, 1.0..=40.0, "Width"));
        ui.add(metres(&mut own.edge, 0.0..=20.0, "Banks"));
        ui.checkbox(&mut own.keeps_props, "Keep props");
        own.paints &= !world.materials().is_empty();
        ui.add_enabled(
            !world.materials().is_empty(),
            egui::Checkbox::new(&mut own.paints, "Lay a material"),
        );
        if own.paints {
            material(ui, name, world.materials());
        }
        own.is_finished |=
            ui.add_enabled(own.has_enough(), egui::Button::new("Apply")).named("Apply").clicked();
    }

    pub fn water_and_caves(
        &mut self,
        ui: &mut Ui,
        world: &terrane::World,
        actions: &mut MessageWriter<Action>,
    ) {
        section(ui, "Water and caves");
        ui.checkbox(&mut self.water.flows, "Water flows (P)").named("Water flows");
        ui.add(
            Slider::new(&mut self.water.speed, 1.0..=20.0)
                .max_decimals(0)
                .suffix("×")
                .text("Speed"),
        );
        ui.checkbox(&mut self.lamp.is_on, "Lamp underground (L)").named("Lamp");
        let label = if self.search.is_busy() { "Searching…" } else { "Go to a cave" };
        let button = ui.add_enabled(world.recipe().caves.is_some(), egui::Button::new(label));
        if button.on_disabled_hover_text("This recipe has no caves").named("Go to a cave").clicked()
        {
            actions.write(Action::GoToCave);
        }
    }
}

/// Lists what has been dug in a corner of the view, while a tool that digs or fills is in hand.
pub fn dug(
    (mut contexts, layout): (EguiContexts, Res<Layout>),
    (brush, history, ground): (Res<Brush>, Res<History>, TerrainQuery),
) -> Result {
    let Some(world) = ground.world().filter(|_| brush.tool.has_ball()) else { return Ok(()) };
    let painter = layout.painter(contexts.ctx_mut()?);
    let mut corner = layout.free.left_top() + egui::vec2(30.0, 14.0);
    for (name, volume) in history.dug() {
        let known = world.underground_materials().iter().find(|own| own.name == name);
        let [red, green, blue] = known.map_or([128; 3], |own| own.colour.0);
        let text = format!("{volume:.1} m³ {}", name.replace('_', " "));
        let text = painter.layout_no_wrap(text, egui::FontId::proportional(13.0), Color32::WHITE);
        let rect = Align2::LEFT_TOP.anchor_size(corner, text.size());
        painter.rect_filled(
            rect.with_min_x(rect.left() - 18.0).expand(4.0),
            4.0,
            Color32::from_black_alpha(150),
        );
        painter.circle_filled(
            rect.left_center() - egui::vec2(11.0, 0.0),
            6.0,
            Color32::from_rgb(red, green, blue),
        );
        painter.galley(rect.min, text, Color32::WHITE);
        corner.y += rect.height() + 10.0;
    }
    Ok(())
}
