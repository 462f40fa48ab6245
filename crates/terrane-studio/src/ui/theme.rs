//! The colours, sizes and headings that all panels share.

use bevy_egui::egui::{self, Color32, CornerRadius, FontId, RichText, Stroke, TextStyle, Ui, vec2};

const PANEL: Color32 = Color32::from_rgb(0x1b, 0x1f, 0x24);
const WELL: Color32 = Color32::from_rgb(0x12, 0x15, 0x19);
const CONTROL: Color32 = Color32::from_rgb(0x2b, 0x31, 0x39);
const HOVERED: Color32 = Color32::from_rgb(0x3a, 0x43, 0x4e);
const TEXT: Color32 = Color32::from_rgb(0xd3, 0xd9, 0xe0);
const ACCENT: Color32 = Color32::from_rgb(0x3c, 0x7d, 0x5a);
const HEADING: Color32 = Color32::from_rgb(0x8f, 0xc9, 0xa4);

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        for own in [TextStyle::Body, TextStyle::Button] {
            style.text_styles.insert(own, FontId::proportional(13.0));
        }
        let spacing = &mut style.spacing;
        (spacing.slider_width, spacing.slider_rail_height) = (92.0, 4.0);
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(8.0, 3.0));
        spacing.interact_size = vec2(46.0, 20.0);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        (visuals.window_stroke, visuals.window_corner_radius) =
            (Stroke::new(1.0, HOVERED), CornerRadius::same(8));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (ACCENT, Color32::WHITE);
        (visuals.slider_trailing_fill, visuals.indent_has_left_vline) = (true, false);
        (visuals.collapsing_header_frame, visuals.handle_shape) =
            (true, egui::style::HandleShape::Rect { aspect_ratio: 0.55 });
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) =
            (TEXT, CONTROL);
        widgets.inactive.fg_stroke.color = TEXT;
        for (own, fill) in [
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.open, CONTROL),
            (&mut widgets.hovered, HOVERED),
            (&mut widgets.active, ACCENT),
        ] {
            (own.bg_fill, own.weak_bg_fill, own.bg_stroke, own.corner_radius) =
                (fill, fill, Stroke::NONE, CornerRadius::same(4));
        }
    });
}

/// Starts a group of controls.
pub fn section(ui: &mut Ui, name: &str) {
    ui.add_space(8.0);
    ui.label(heading(name));
}

pub fn heading(name: &str) -> RichText {
    RichText::new(name.to_uppercase()).size(11.0).extra_letter_spacing(1.2).color(HEADING)
}

/// A button that fills `width`, and shows whether it is the one chosen.
pub fn choice(ui: &mut Ui, width: f32, is_chosen: bool, name: &str, key: &str) -> egui::Response {
    let key = RichText::new(key).size(10.5).color(TEXT.gamma_multiply(0.55));
    ui.add(egui::Button::new(name).right_text(key).selected(is_chosen).min_size(vec2(width, 22.0)))
}
