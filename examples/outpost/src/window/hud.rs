//! The map, the stock, health and messages.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, EguiTextureHandle};
use bevy_terrane::{MapDrawn, TerrainMap};
use outpost::client::Client;
use terrane::Area;
use terrane::map::MapSettings;

use super::controls::HELP;
use super::figures::colour_of;

/// In metres from the middle of the map to its edge, and the steps in which it follows the player.
const MAP_REACH: f64 = 320.0;
const MAP_STEP: f64 = 64.0;
const MAP_PIXELS: u16 = 256;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_map)
        .add_systems(Update, move_map)
        .add_systems(EguiPrimaryContextPass, (show_map, show_state));
}

fn map_around(feet: DVec3) -> MapSettings {
    let middle = (feet.xz() / MAP_STEP).round() * MAP_STEP;
    MapSettings::new(Area::around(middle.into(), MAP_REACH), MAP_PIXELS.into())
}

fn spawn_map(client: NonSend<Client>, images: Res<Assets<Image>>, mut commands: Commands) {
    commands.spawn(TerrainMap::new(map_around(client.body.feet), images.reserve_handle()));
}

fn move_map(client: NonSend<Client>, mut map: Single<&mut TerrainMap>) {
    let wanted = map_around(client.body.feet);
    if map.settings != wanted {
        map.settings = wanted;
    }
}

fn panel(contexts: &mut EguiContexts, corner: Align2, add: impl FnOnce(&mut egui::Ui)) -> Result {
    let frame =
        egui::Frame::NONE.fill(Color32::from_black_alpha(170)).inner_margin(6.0).outer_margin(8.0);
    egui::Area::new(egui::Id::new(corner)).anchor(corner, [0.0; 2]).show(
        contexts.ctx_mut()?,
        |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.visuals_mut().override_text_color = Some(Color32::WHITE);
            frame.corner_radius(4.0).show(ui, add)
        },
    );
    Ok(())
}

fn show_map(
    (client, eye): (NonSend<Client>, Single<&Transform, With<Camera3d>>),
    (map, mut drawn, mut area): (Single<&TerrainMap>, MessageReader<MapDrawn>, Local<Option<Area>>),
    mut contexts: EguiContexts,
) -> Result {
    *area = drawn.read().last().map(|own| own.area).or(*area);
    let Some(area) = *area else { return Ok(()) };
    let texture = contexts.add_image(EguiTextureHandle::Weak(map.image.id()));
    panel(&mut contexts, Align2::RIGHT_TOP, |ui| {
        let picture = ui.image((texture, egui::Vec2::splat(MAP_PIXELS.into()))).rect;
        let on_map = |feet: DVec3| {
            let share = (feet.xz() - DVec2::from(area.min)) / (2.0 * MAP_REACH);
            picture.lerp_inside(egui::Vec2::from(
                share.clamp(DVec2::ZERO, DVec2::ONE).as_vec2().to_array(),
            ))
        };
        for &(figure, feet) in &client.view.figures {
            let [red, green, blue] = colour_of(figure);
            ui.painter().circle_filled(on_map(feet), 3.0, Color32::from_rgb(red, green, blue));
        }
        let (own, ahead) =
            (on_map(client.body.feet), eye.forward().xz().normalize_or_zero() * 12.0);
        ui.painter().circle_filled(own, 3.5, Color32::WHITE);
        ui.painter().line_segment([own, own + ahead.to_array().into()], (2.0, Color32::WHITE));
    })
}

fn show_state(client: NonSend<Client>, mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    let painter = context.layer_painter(egui::LayerId::background());
    painter.circle_filled(context.viewport_rect().center(), 2.0, Color32::WHITE);
    panel(&mut contexts, Align2::LEFT_TOP, |ui| {
        let view = &client.view;
        ui.heading(format!("{:02}:{:02}", view.hour as u32, (view.hour.fract() * 60.0) as u32));
        ui.add(egui::ProgressBar::new(view.health as f32).desired_width(110.0).text("health"));
        for (what, amount) in view.stock.iter().filter(|own| *own.1 >= 1.0) {
            ui.label(format!("{} {}", amount.floor(), what.replace('_', " ")));
        }
    })?;
    panel(&mut contexts, Align2::LEFT_BOTTOM, |ui| {
        if let Some(Err(why)) = &client.answer {
            ui.heading(why.replace('_', " "));
        }
        ui.label(HELP);
    })
}
