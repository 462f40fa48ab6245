//! A small picture of each preset, drawn from the preset itself while the start screen is up.

use anyhow::Result;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy_egui::egui::{self, Color32, ColorImage};
use terrane::{Area, Recipe, side};

use crate::land::Pose;

/// In pixels.
pub const SIZE: [usize; 2] = [240, 140];
/// How far a picture sees, in spacings.
const REACH: f64 = 4000.0;
const HAZE: Vec3 = vec3(191.0, 212.0, 235.0);
const SKY: Vec3 = vec3(110.0, 155.0, 222.0);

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
        let names = Recipe::preset_names().into_iter().chain(side::Recipe::preset_names());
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

fn pixel(colour: Vec3) -> Color32 {
    Color32::from_rgb(colour.x as u8, colour.y as u8, colour.z as u8)
}

fn rgb([red, green, blue]: [u8; 3]) -> Vec3 {
    vec3(red.into(), green.into(), blue.into())
}

fn side_view(name: &str) -> Result<ColorImage> {
    let map = side::Terrain::open(name)?;
    let scale =
        (0..2).map(|axis| map.size()[axis] as f32 / SIZE[axis] as f32).fold(f32::MAX, f32::min);
    let sample = |at: Vec2| {
        let [red, green, blue, alpha] =
            map.pixel((at * scale).as_ivec2().to_array()).map_or([0; 4], |own| own.colour);
        HAZE.midpoint(SKY).lerp(rgb([red, green, blue]), f32::from(alpha) / 255.0)
    };
    let average = |at: usize| {
        let corner = vec2((at % SIZE[0]) as f32, (at / SIZE[0]) as f32);
        pixel(sample(corner + 0.25).midpoint(sample(corner + 0.75)))
    };
    Ok(ColorImage::new(SIZE, (0..SIZE[0] * SIZE[1]).map(average).collect()))
}

/// Each column is filled upwards, from near to far, with whatever rises above what came before.
fn landscape(name: &str) -> Result<ColorImage> {
    let world = terrane::World::open(name)?;
    let (pose, reach) = (Pose::with_a_view(&world)?, REACH * world.spacing());
    let ([x, y, z], [width, height]) = (pose.position, SIZE);
    let ahead = vec2(pose.heading.sin() as f32, -pose.heading.cos() as f32);
    let centre = [x + f64::from(ahead.x) * reach / 2.0, z + f64::from(ahead.y) * reach / 2.0];
    let land = world.patch(Area::around(centre, 0.75 * reach), reach / 400.0)?;
    let eye = vec2((x - land.area.min[0]) as f32, (z - land.area.min[1]) as f32);
    // Above all but the peaks, or in mountains the picture would be of one slope.
    let mut heights = land.heights.clone();
    let lofty = heights.len() * 9 / 10;
    let lofty = *heights.select_nth_unstable_by(lofty, f32::total_cmp).1;
    let (eye_height, reach) = (lofty.max((y + 0.05 * reach) as f32), reach as f32);
    let water = rgb(world.water_colour().0);
    let look_at = |at: usize| {
        let depth = land.water_depths.get(at).copied().unwrap_or_default().max(0.0);
        let light = 0.42 + 0.8 * Vec3::from(land.normals[at]).dot(vec3(-0.62, 0.56, 0.55)).max(0.0);
        let [red, green, blue, _] = land.colours[at];
        (rgb([red, green, blue]) * light)
            .lerp(water * 1.2, (depth / 3.0).min(1.0))
            .extend(land.heights[at] + depth)
    };
    let sky =
        |at: usize| pixel(SKY.lerp(HAZE, ((at / width) as f32 / (0.35 * height as f32)).min(1.0)));
    let mut pixels: Vec<Color32> = (0..width * height).map(sky).collect();
    for column in 0..width {
        let direction = ahead + ahead.perp() * (column as f32 / width as f32 - 0.5) * 1.1;
        let (mut top, mut distance) = (height, 0.04 * reach);
        while distance < reach {
            let cell = (eye + direction * distance) / land.step as f32;
            if cell.min_element() < 0.0
                || cell.x + 1.0 >= land.size[0] as f32
                || cell.y + 1.0 >= land.size[1] as f32
            {
                break;
            }
            let first = cell.y as usize * land.size[0] + cell.x as usize;
            let along = |at: usize| look_at(at).lerp(look_at(at + 1), cell.x.fract());
            let ground = along(first).lerp(along(first + land.size[0]), cell.y.fract());
            let row = 0.3 * height as f32 - (ground.w - eye_height) / distance * width as f32 / 1.1;
            let colour = pixel(ground.truncate().lerp(HAZE, (distance / reach).powi(2) * 0.8));
            while top > row.max(0.0) as usize {
                top -= 1;
                pixels[top * width + column] = colour;
            }
            distance *= 1.012;
        }
    }
    Ok(ColorImage::new(SIZE, pixels))
}
