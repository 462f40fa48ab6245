//! Widgets for the keys of a recipe's tables.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, DragValue, Slider, SliderClamping, Ui};
use toml::{Table, Value};

use super::layout::Named;

/// Keys whose values are one of a few words.
const CHOICES: [(&str, &[&str]); 7] = [
    ("kind", &["perlin", "simplex"]),
    ("kind", &["sea", "land", "plain", "hills", "plateau", "range"]),
    ("start", &["land", "coast", "anywhere"]),
    ("fractal", &["fbm", "ridged", "billow"]),
    (
        "model",
        &[
            "bush", "cactus", "grass", "house", "palm", "pine", "reed", "rock", "tent", "tower",
            "tree",
        ],
    ),
    ("raw_order", &["little", "big"]),
    ("raw_type", &["u8", "u16", "i16", "u24", "u32", "i32", "f32", "f64"]),
];

/// One table of the recipe. It notes the keys that get a widget, so that [`Form::advanced`] can
/// offer all the others.
pub struct Form<'a> {
    pub table: &'a mut Table,
    shown: Vec<&'static str>,
}

pub fn label_of(key: &str) -> String {
    let words = key.replace('_', " ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A slider whose range is only the usual one: any value can be typed.
pub fn slider<'a, T: egui::emath::Numeric>(
    value: &'a mut T,
    range: RangeInclusive<T>,
) -> Slider<'a> {
    let is_wide = range.start().to_f64() >= 0.0 && range.end().to_f64() > 50.0;
    Slider::new(value, range)
        .logarithmic(is_wide)
        .smallest_positive(1.0)
        .clamping(SliderClamping::Never)
}

impl<'a> Form<'a> {
    pub fn new(table: &'a mut Table) -> Self {
        Self { table, shown: Vec::new() }
    }

    /// The key's text, or an empty one.
    pub fn text(&self, key: &str) -> String {
        self.table.get(key).and_then(Value::as_str).unwrap_or_default().into()
    }

    /// Keeps keys out of the advanced ones.
    pub fn hide(&mut self, keys: &[&'static str]) {
        self.shown.extend(keys);
    }

    pub fn slider(&mut self, ui: &mut Ui, key: &'static str, range: RangeInclusive<f64>) {
        self.shown.push(key);
        let label = label_of(key);
        let widget = match self.table.get_mut(key) {
            Some(Value::Float(number)) => slider(number, range),
            Some(Value::Integer(number)) => {
                slider(number, *range.start() as i64..=*range.end() as i64)
            }
            _ => return,
        };
        ui.add(widget.text(&label)).named(&label);
    }

    /// A tick box for a key that may be left out. Ticking it sets `usual`.
    pub fn switch(&mut self, ui: &mut Ui, label: &str, key: &'static str, usual: impl Into<Value>) {
        let mut is_on = self.table.contains_key(key);
        if ui.checkbox(&mut is_on, label).named(label).changed() {
            if is_on {
                self.table.insert(key.into(), usual.into());
            } else {
                self.table.remove(key);
            }
        }
    }

    /// Whatever widget suits the key's value.
    pub fn field(&mut self, ui: &mut Ui, key: &'static str) {
        self.shown.push(key);
        if let Some(value) = self.table.get_mut(key) {
            any(ui, key, value);
        }
    }

    /// The form of a table within this one, if there is one.
    pub fn inner(&mut self, key: &'static str) -> Option<Form<'_>> {
        self.shown.push(key);
        self.table.get_mut(key)?.as_table_mut().map(Form::new)
    }

    /// A list of tables, each shown by `show`, which says whether to remove it.
    pub fn list(
        &mut self,
        ui: &mut Ui,
        key: &'static str,
        mut show: impl FnMut(&mut Ui, usize, Form) -> bool,
    ) {
        self.shown.push(key);
        let Some(list) = self.table.get_mut(key).and_then(Value::as_array_mut) else { return };
        let mut places = 0..;
        list.retain_mut(|item| {
            let (at, table) = (places.next().unwrap_or_default(), item.as_table_mut());
            !table.is_some_and(|table| {
                ui.push_id((key, at), |ui| show(ui, at, Form::new(table))).inner
            })
        });
    }

    pub fn push(&mut self, key: &str, item: Table) {
        if let Value::Array(list) = self.table.entry(key).or_insert(Value::Array(Vec::new())) {
            list.push(item.into());
        }
    }

    /// Every key that has had no widget, folded away.
    pub fn advanced(self, ui: &mut Ui) {
        let is_left = |key: &str, value: &Value| {
            !self.shown.contains(&key) && value.as_array().is_none_or(|list| !list.is_empty())
        };
        if self.table.iter().any(|(key, value)| is_left(key, value)) {
            ui.collapsing("Advanced", |ui| {
                for (key, value) in self.table.iter_mut().filter(|(key, value)| is_left(key, value))
                {
                    any(ui, key, value);
                }
            });
        }
    }
}

fn any(ui: &mut Ui, key: &str, value: &mut Value) {
    let label = label_of(key);
    match value {
        Value::Table(table) => {
            ui.collapsing(label, |ui| {
                table.iter_mut().for_each(|(key, value)| any(ui, key, value))
            });
        }
        Value::Array(list) if list.iter().any(|item| item.is_table() || item.is_array()) => {
            ui.collapsing(&label, |ui| {
                for (item, number) in list.iter_mut().zip(1..) {
                    let name = item.get("name").and_then(Value::as_str).map(str::to_owned);
                    ui.push_id(number, |ui| any(ui, &name.unwrap_or(number.to_string()), item));
                }
            });
        }
        _ => {
            ui.push_id(key, |ui| ui.horizontal(|ui| (plain(ui, key, value), ui.label(label))));
        }
    }
}

fn plain(ui: &mut Ui, key: &str, value: &mut Value) {
    match value {
        Value::Float(number) => {
            let speed = (number.abs() * 0.01).max(0.005);
            ui.add(DragValue::new(number).speed(speed));
        }
        Value::Integer(number) => drop(ui.add(DragValue::new(number).speed(0.1))),
        Value::Boolean(flag) => drop(ui.checkbox(flag, "")),
        Value::Array(list) => {
            for (at, item) in list.iter_mut().enumerate() {
                ui.push_id(at, |ui| plain(ui, key, item));
            }
        }
        Value::String(text) => words(ui, key, text),
        Value::Table(_) | Value::Datetime(_) => {}
    }
}

fn words(ui: &mut Ui, key: &str, text: &mut String) {
    if let Some((_, choices)) =
        CHOICES.iter().find(|(own, all)| *own == key && all.contains(&&**text))
    {
        choose(ui, text, choices.iter().copied());
    } else if let (true, Ok(colour)) = (key.ends_with("colour"), egui::Color32::from_hex(text)) {
        let mut channels = [colour.r(), colour.g(), colour.b()];
        if ui.color_edit_button_srgb(&mut channels).changed() {
            *text = terrane::recipe::Colour(channels).to_string();
        }
    } else {
        ui.add(egui::TextEdit::singleline(text).desired_width(110.0));
    }
}

pub fn choose<'a>(ui: &mut Ui, text: &mut String, choices: impl Iterator<Item = &'a str>) {
    egui::ComboBox::from_id_salt("choice").selected_text(&*text).width(80.0).show_ui(ui, |ui| {
        for choice in choices {
            ui.selectable_value(text, choice.into(), choice);
        }
    });
}
