//! The row of controls over the 3D view.

use godot::classes::{
    Button, ColorPickerButton, Control, EditorInterface, EditorSpinSlider, HBoxContainer,
    OptionButton,
};
use godot::obj::NewAlloc;
use godot::prelude::*;
use terrane::World;
use terrane::recipe::Colour;

use super::brush::{Brush, Tool};

/// In spacings: the usual radius and the widest. Edits can be wider, but would hold up the frame.
const RADII: [f64; 2] = [12.0, 256.0];
/// The same in voxels, for the tools that work in three dimensions.
const BALLS: [f64; 2] = [3.0, 16.0];

pub struct Toolbar {
    pub row: Gd<HBoxContainer>,
    pub go: Gd<Button>,
    pub clear: Gd<Button>,
    tool: Gd<OptionButton>,
    radius: Gd<EditorSpinSlider>,
    ball: Gd<EditorSpinSlider>,
    strength: Gd<EditorSpinSlider>,
    colour: Gd<ColorPickerButton>,
    choice: Gd<OptionButton>,
    /// What the sliders' ranges and the choices were last made for.
    spacing: f64,
    choices: Vec<String>,
}

impl Toolbar {
    pub fn new() -> Self {
        let mut row = HBoxContainer::new_alloc();
        row.set_name("TerraneToolbar");
        row.hide();
        let mut tool: Gd<OptionButton> = add(&mut row, "Brush", 0.0, "");
        for (index, (_, name, help)) in (0..).zip(Tool::ALL) {
            tool.add_item(name);
            tool.set_item_tooltip(index, help);
        }
        let mut slider = |name, label, help| {
            let mut own: Gd<EditorSpinSlider> = add(&mut row, name, 130.0, help);
            own.set_label(label);
            own
        };
        let [radius, ball] = ["Radius", "Ball"].map(|name| {
            let mut own = slider(name, "Radius", "The keys [ and ] change it.");
            own.set_suffix("m");
            own.set_exp_ratio(true);
            own
        });
        let mut strength = slider("Strength", "Strength", "How much each dab does.");
        set_range(&mut strength, [0.01, 1.0], 0.5);
        let mut colour: Gd<ColorPickerButton> = add(&mut row, "Color", 40.0, "The color to paint.");
        colour.set_edit_alpha(false);
        colour.set_pick_color(Color::from_rgba8(176, 138, 86, 255));
        let choice = add(&mut row, "Choice", 0.0, "The material, or the kind of prop.");
        let [go, clear] = [
            ("Go", "Go to Ground", "Takes the camera to open ground near the world's middle."),
            ("Clear", "Clear Edits", "Removes all that brushes have done. It can be undone."),
        ]
        .map(|(name, text, help)| {
            let mut own: Gd<Button> = add(&mut row, name, 0.0, help);
            own.set_text(text);
            own.set_theme_type_variation("FlatButton");
            own
        });
        Self {
            row,
            go,
            clear,
            tool,
            radius,
            ball,
            strength,
            colour,
            choice,
            spacing: 0.0,
            choices: Vec::new(),
        }
    }

    pub fn tool(&self) -> Tool {
        Tool::ALL.get(self.tool.get_selected() as usize).map_or(Tool::Select, |own| own.0)
    }

    pub fn put_down(&mut self) {
        self.tool.select(Tool::Select as i32);
    }

    pub fn resize(&mut self, factor: f64) {
        let mut own = self.size();
        let (value, step) = (own.get_value(), own.get_step());
        own.set_value(value * factor + step.copysign(factor - 1.0));
    }

    pub fn brush(&self, has_shift: bool) -> Brush {
        let colour = self.colour.get_pick_color();
        Brush {
            tool: self.tool(),
            radius: self.size().get_value(),
            strength: self.strength.get_value(),
            colour: Colour([colour.r8(), colour.g8(), colour.b8()]),
            choice: self.choice.get_text().to_string(),
            has_shift,
        }
    }

    /// Shows what the tool uses, with the world's own lengths and names.
    pub fn fit_to(&mut self, world: Option<&World>) {
        let tool = self.tool();
        self.tool.set_tooltip_text(Tool::ALL[tool as usize].2);
        self.tool.set_disabled(world.is_none());
        self.go.set_disabled(world.is_none());
        self.radius.set_visible(tool != Tool::Select && !tool.has_ball());
        self.ball.set_visible(tool.has_ball());
        self.strength.set_visible(tool.has_strength());
        self.colour.set_visible(tool == Tool::Paint);
        let names = world.map(|world| tool.choices(world)).unwrap_or_default();
        self.choice.set_visible(!names.is_empty());
        if !names.is_empty() && names != self.choices {
            let liked = [&self.choice.get_text().to_string(), "dirt", "tree", "rock"]
                .iter()
                .find_map(|liked| names.iter().position(|own| own == liked));
            self.choice.clear();
            names.iter().for_each(|name| self.choice.add_item(*name));
            self.choice.select(liked.unwrap_or_default() as i32);
            self.choices = names.into_iter().map(String::from).collect();
        }
        if let Some(spacing) = world.map(World::spacing).filter(|own| *own != self.spacing) {
            // A voxel is about a metre, but for a finer world's, which is its spacing.
            for (slider, unit, [usual, widest]) in
                [(&mut self.radius, spacing, RADII), (&mut self.ball, spacing.min(1.0), BALLS)]
            {
                set_range(slider, [unit, widest * unit], usual * unit);
            }
            self.spacing = spacing;
        }
    }

    fn size(&self) -> Gd<EditorSpinSlider> {
        if self.tool().has_ball() { &self.ball } else { &self.radius }.clone()
    }
}

fn add<T: NewAlloc + Inherits<Control>>(
    row: &mut Gd<HBoxContainer>,
    name: &str,
    width: f32,
    help: &str,
) -> Gd<T> {
    let own = T::new_alloc();
    let mut control = own.clone().upcast::<Control>();
    control.set_name(name);
    control.set_tooltip_text(help);
    control.set_custom_minimum_size(
        Vector2::RIGHT * width * EditorInterface::singleton().get_editor_scale(),
    );
    row.add_child(&control);
    own
}

fn set_range(slider: &mut Gd<EditorSpinSlider>, [least, greatest]: [f64; 2], value: f64) {
    slider.set_step(if least < 1.0 { 0.01 } else { 0.1 });
    slider.set_min(least);
    slider.set_max(greatest);
    slider.set_value(value);
}
