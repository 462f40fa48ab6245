//! The panels, and the view between them.

mod bars;
mod browser;
mod build_panel;
mod country_panel;
mod earth_panel;
mod export;
mod fields;
mod layout;
mod play_panel;
mod recipe_panel;
mod sites_panel;
mod start;
mod theme;
mod thumbnails;
mod tool_panel;
mod underground_panel;

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, Viewport};
use bevy::prelude::*;
use bevy::render::render_resource::BlendState;
use bevy_egui::egui::{self, PointerButton};
use bevy_egui::{EguiContexts, EguiGlobalSettings, EguiPrimaryContextPass, PrimaryEguiContext};

pub use layout::Layout;
pub use thumbnails::Gallery;

use self::layout::{Named, Names};
use crate::args::Args;
use crate::document::{Document, Kind, WorldCamera, is_open};
use crate::input::{Action, Pointer};
use crate::land::{Brush, Tool};

/// Points of scrolling in one notch of a wheel.
const NOTCH: f32 = 40.0;

pub fn plugin(app: &mut App) {
    let has_panels = !app.world().resource::<Args>().no_panels;
    let is_shown = |layout: Res<Layout>| layout.has_panels;
    let has_document = resource_exists::<Document>;
    let panels = (
        bars::top,
        bars::status,
        tool_panel::land.run_if(is_open(Kind::Land)),
        tool_panel::side.run_if(is_open(Kind::Side)),
        recipe_panel::show,
    );
    let systems = (
        begin,
        panels.chain().run_if(has_document).run_if(is_shown),
        (
            view,
            play_panel::plans,
            earth_panel::dug.run_if(is_open(Kind::Land)),
            bars::keys.run_if(is_shown),
        )
            .chain()
            .run_if(has_document),
        start::show.run_if(not(has_document)),
        export::show.run_if(is_open(Kind::Land)),
        bars::notices,
        browser::show,
        end,
    );
    app.insert_resource(Layout { free: egui::Rect::ZERO, has_panels, widgets: Vec::new() })
        .init_resource::<Gallery>()
        .add_systems(PreStartup, spawn_camera)
        .add_systems(EguiPrimaryContextPass, systems.chain());
}

/// The panels have a camera of their own, since the world's comes and goes, and has a smaller view.
fn spawn_camera(mut settings: ResMut<EguiGlobalSettings>, mut commands: Commands) {
    settings.auto_create_primary_context = false;
    let output_mode = CameraOutputMode::Write {
        blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
    commands.spawn((
        (PrimaryEguiContext, Camera2d, Msaa::Off, RenderLayers::none()),
        Camera { order: 1, output_mode, clear_color: Color::NONE.into(), ..default() },
        // Or it would share its texture with a world's camera that has no smoothing, and clear it.
        bevy::camera::CameraMainTextureUsages::default()
            .with(bevy::render::render_resource::TextureUsages::COPY_DST),
    ));
}

fn begin(
    mut contexts: EguiContexts,
    mut layout: ResMut<Layout>,
    mut actions: MessageReader<Action>,
    mut is_styled: Local<bool>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if !std::mem::replace(&mut *is_styled, true) {
        theme::apply(context);
    }
    layout.has_panels ^=
        actions.read().filter(|own| matches!(own, Action::TogglePanels)).count() % 2 == 1;
    layout.free = context.viewport_rect();
    Ok(())
}

fn end(mut contexts: EguiContexts, mut layout: ResMut<Layout>) -> Result {
    let names = |data: &mut egui::util::IdTypeMap| data.remove_temp::<Names>(egui::Id::NULL);
    layout.widgets = contexts.ctx_mut()?.data_mut(names).unwrap_or_default();
    Ok(())
}

/// Fits the world's camera between the panels, and notes what the mouse does there.
fn view(
    mut contexts: EguiContexts,
    mut layout: ResMut<Layout>,
    (mut camera, window): (Single<&mut Camera, With<WorldCamera>>, Single<&Window>),
    (document, brush): (Res<Document>, Res<Brush>),
    mut pointer: ResMut<Pointer>,
) -> Result {
    let (context, rect) = (contexts.ctx_mut()?, layout.free);
    let sense = egui::Sense::CLICK | egui::Sense::DRAG;
    let response = layout
        .within(context, "view", |ui| ui.interact(rect, ui.id().with(0), sense))
        .named("view");
    let to_bevy = |point: egui::Vec2| vec2(point.x, point.y) * context.zoom_factor();
    let drag = |button: PointerButton| {
        if response.dragged_by(button) { to_bevy(response.drag_delta()) } else { Vec2::ZERO }
    };
    let only_looks = document.kind == Kind::Land && brush.tool == Tool::Look;
    let (is_over, is_grabbed) = (response.contains_pointer(), response.is_pointer_button_down_on());
    let turn =
        drag(PointerButton::Secondary) + drag(PointerButton::Primary) * f32::from(only_looks);
    let pan = drag(PointerButton::Middle);
    *pointer = context.input(|input| Pointer {
        position: input.pointer.latest_pos().filter(|_| is_over).map(|at| vec2(at.x, at.y)),
        has_pressed: is_over && input.pointer.primary_pressed(),
        is_held: is_grabbed && input.pointer.primary_down(),
        turn,
        pan,
        zoom: if is_over { input.smooth_scroll_delta.y / NOTCH } else { 0.0 },
    });
    pointer.position = pointer.position.map(|at| at * context.zoom_factor());

    let whole = window.physical_size().max(UVec2::ONE);
    let to_pixels =
        |at: egui::Pos2| (to_bevy(at.to_vec2()) * window.scale_factor()).round().as_uvec2();
    let physical_position = to_pixels(rect.min).min(whole - 1);
    let physical_size = to_pixels(rect.max).clamp(physical_position + 1, whole) - physical_position;
    camera.viewport = Some(Viewport { physical_position, physical_size, ..default() });
    Ok(())
}
