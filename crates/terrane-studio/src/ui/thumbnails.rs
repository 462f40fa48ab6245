//! A small picture of each preset, drawn from the preset itself while the start screen is up.

use std::cmp::Reverse;

use anyhow::Result;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy_egui::egui::{self, Color32, ColorImage};
use terrane::map::{Map, MapSettings};
use terrane::{Area, Recipe, side};

/// In pixels.
pub const SIZE: [usize; 2] = [240, 140];
/// The width of an endless world's map, in spacings.
const MAP_WIDTH: f64 = 7200.0;
const SKY: Vec3 = vec3(150.5, 183.5, 228.5);

pub struct Card {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub picture: Option<egui::TextureHandle>,
}

#[derive(Resource)]
pub struct Gallery {
    pub cards: Vec<Card>,
    /// How many of them have been painted.
    done: usize,
    task: Option<Task<Result<ColorImage>>>,
}

impl Default for Gallery {
    fn default() -> Self {
        let card = |name: &'static str| {
            // A preset starts with `# Title: description`.
            let text = Recipe::preset_toml(name).or_else(|_| side::Recipe::preset_toml(name));
            let first = text.unwrap_or_default().lines().next().unwrap_or_default();
            let (title, description) =
                first.trim_start_matches("# ").split_once(": ").unwrap_or((name, ""));
            Card { name, title, description, picture: None }
        };
        // The newest generator comes first.
        let mut names = Recipe::preset_names();
        names.sort_by_key(|name| Reverse(Recipe::preset(name).map_or(0, |own| own.generator)));
        let names = names.into_iter().chain(side::Recipe::preset_names());
        Self { cards: names.map(card).collect(), done: 0, task: None }
    }
}

impl Gallery {
    pub fn is_complete(&self) -> bool {
        self.done == self.cards.len()
    }

    /// One at a time, so that opening a world never waits behind them all.
    pub(super) fn paint_next(&mut self, context: &egui::Context) {
        let Some(card) = self.cards.get_mut(self.done) else { return };
        let name = card.name;
        let task = self.task.get_or_insert_with(|| {
            let paint = if side::Terrain::is_side_view(name) { side_view } else { landscape };
            AsyncComputeTaskPool::get().spawn(async move { paint(name) })
        });
        if let Some(outcome) = check_ready(task) {
            card.picture = outcome.ok().map(|own| context.load_texture(name, own, default()));
            (self.task, self.done) = (None, self.done + 1);
        }
    }
}

fn side_view(name: &str) -> Result<ColorImage> {
    let map = side::Terrain::open(name)?;
    let scale =
        (0..2).map(|axis| map.size()[axis] as f32 / SIZE[axis] as f32).fold(f32::MAX, f32::min);
    let sample = |at: Vec2| {
        let [red, green, blue, alpha] =
            map.pixel((at * scale).as_ivec2().to_array()).map_or([0; 4], |own| own.colour);
        SKY.lerp(vec3(red.into(), green.into(), blue.into()), f32::from(alpha) / 255.0)
    };
    let average = |at: usize| {
        let corner = vec2((at % SIZE[0]) as f32, (at / SIZE[0]) as f32);
        let colour = sample(corner + 0.25).midpoint(sample(corner + 0.75));
        Color32::from_rgb(colour.x as u8, colour.y as u8, colour.z as u8)
    };
    Ok(ColorImage::new(SIZE, (0..SIZE[0] * SIZE[1]).map(average).collect()))
}

/// A map of the middle of the world.
fn landscape(name: &str) -> Result<ColorImage> {
    let world = terrane::World::open(name)?;
    let bounds =
        world.bounds().unwrap_or(Area::around([0.0; 2], MAP_WIDTH * world.spacing() / 2.0));
    let pixel = (bounds.size()[0] / SIZE[0] as f64).min(bounds.size()[1] / SIZE[1] as f64);
    let [min, max] =
        [-0.5, 0.5].map(|side| [0, 1].map(|i| bounds.centre()[i] + side * pixel * SIZE[i] as f64));
    let map = Map::draw(&world, MapSettings::new(Area { min, max }, SIZE[0] as u32))?;
    Ok(ColorImage::from_rgba_unmultiplied(map.size.map(|side| side as usize), &map.rgba))
}
